use reattempt::retry;

#[retry(initial = "1s")]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(factor = 2)]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(max_attempts = 5))]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1s", forever))]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed(multiplier = 2))]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(delays("1s", jitter = full))]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential("1s"))]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(),);
}
