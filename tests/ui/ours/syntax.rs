use reattempt::retry;

#[retry(max_attempts)]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts(3))]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed = "1s")]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(fixed("1s") max_attempts = 3)]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = 3 forever)]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(max_attempts = 3 +)]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(3)]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

#[retry(exponential(multiplier = 0.5, max = 5), tries = 3, deadline = "soon")]
fn f8() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(), f8(),);
}
