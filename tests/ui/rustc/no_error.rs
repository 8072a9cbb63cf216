use reattempt::retry;

#[retry(on = 1, except = 2)]
fn matched() -> Option<u8> {
    None
}

#[retry(recover = |_| Some(1))]
fn recovered() -> Option<u8> {
    None
}

struct Refused;

#[retry(timeout = "1s")]
async fn slow() -> Result<u8, Refused> {
    Err(Refused)
}

#[retry(deadline = "1m")]
async fn with_deadline() -> Result<u8, Refused> {
    Err(Refused)
}

#[retry(cooldown = cooldown)]
fn with_cooldown(cooldown: &reattempt::Cooldown) -> Result<u8, Refused> {
    Err(Refused)
}

struct Unprintable;

#[retry(log = errors)]
fn no_text() -> Result<(), Unprintable> {
    Err(Unprintable)
}

fn main() {}
