use reattempt::retry;

#[retry(max_attempts = 2, max_attempts = 3)]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1s", interval = "2s"))]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(on = Error::Busy | Error::Http(e) if e.is_connect())]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1s"), exponential(initial = "1s"))]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1s"), policy = reattempt::Policy::default())]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = 2, max_retries = 3)]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(forever, deadline = "1m")]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = 2, forever)]
fn f8() -> Result<u8, u8> {
    Ok(1)
}

#[retry(delays("1s"), forever)]
fn f9() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_retry_after = "1m")]
fn f10() -> Result<u8, u8> {
    Ok(1)
}

#[retry(seed = 1)]
fn f11() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(), f8(), f9(), f10(), f11(),);
}
