use reattempt::retry;

#[retry(cooldown = Cooldown::new())]
fn made_here() -> Option<u8> {
    Some(1)
}

#[retry(cooldown = "30s")]
fn a_duration() -> Option<u8> {
    Some(1)
}

#[retry(cool_down = COOLDOWN)]
fn misspelt() -> Option<u8> {
    Some(1)
}

#[retry(time_left = "5s")]
fn a_limit() -> Option<u8> {
    Some(1)
}

#[retry(time_left)]
fn no_name() -> Option<u8> {
    Some(1)
}

#[retry(time_left = limit)]
fn hides(limit: u8) -> Option<u8> {
    Some(limit)
}

#[retry(attempt = n, time_left = n)]
fn twice() -> Option<u32> {
    Some(n)
}

#[retry(max_atempts = 3, time_left = left)]
fn still_declared() -> Option<u64> {
    Some(left?.as_secs())
}

fn main() {
    let _ = (made_here(), a_duration(), misspelt(), a_limit(), no_name());
    let _ = (hides(1), twice(), still_declared());
}
