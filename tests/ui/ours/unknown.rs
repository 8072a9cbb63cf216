use reattempt::retry;

#[retry(max_atempts = 5)]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponental(initial = "1s"))]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(inital = "1s"))]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(factor = 2))]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(base = 2))]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed(delay = "1s"))]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(initial = "1m", max_interval = "5m"))]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_times = 3)]
fn f8() -> Result<u8, u8> {
    Ok(1)
}

#[retry(retries = 3)]
fn f9() -> Result<u8, u8> {
    Ok(1)
}

#[retry(tries = 3)]
fn f10() -> Result<u8, u8> {
    Ok(1)
}

#[retry(maxAttempts = 3)]
fn f11() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(colour = 1))]
fn f12() -> Result<u8, u8> {
    Ok(1)
}

#[retry(timout = "1s", on_timeout = |_| 0)]
fn f13() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(), f8(), f9(), f10(), f11(), f12(), f13(),);
}
