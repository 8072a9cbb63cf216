use reattempt::retry;

#[retry(fixed(5))]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("5"))]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed(5s))]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("5 parsecs"))]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1M"))]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(deadline = "99999999999999999999d")]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(deadline = true)]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(multiplier = 0.5))]
fn f8() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(multiplier = 1e999))]
fn f9() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(multiplier = "2"))]
fn f10() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(jitter = 1.5))]
fn f11() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(jitter = ful))]
fn f12() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = 0)]
fn f13() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = "5")]
fn f14() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_retries = -1)]
fn f15() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(initial = "10s", max = "1s"))]
fn f16() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(initial = "1m"))]
fn f17() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("0"), max_elapsed = "1s")]
fn f18() -> Result<u8, u8> {
    Ok(1)
}

#[retry(delays())]
fn f19() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(), f8(), f9(), f10(), f11(), f12(), f13(), f14(), f15(), f16(), f17(), f18(), f19(),);
}
