use reattempt::retry;

#[retry(when = true)]
fn f1() -> Result<u8, u8> {
    Ok(1)
}

#[retry(when = |error, attempt| true)]
fn f2() -> Result<u8, u8> {
    Ok(1)
}

#[retry(when = async |error| true)]
fn f3() -> Result<u8, u8> {
    Ok(1)
}

#[retry(on = |error| *error > 1)]
fn f4() -> Result<u8, u8> {
    Ok(1)
}

#[retry(on = is_transient)]
fn f5() -> Result<u8, u8> {
    Ok(1)
}

#[retry(timeout = "1s")]
fn f6() -> Result<u8, u8> {
    Ok(1)
}

#[retry(on_retry = async |_| {})]
fn f7() -> Result<u8, u8> {
    Ok(1)
}

#[retry(budget = Budget::new(10, 0.1))]
fn f8() -> Result<u8, u8> {
    Ok(1)
}

#[retry(policy = "fixed(1s)")]
fn f9() -> Result<u8, u8> {
    Ok(1)
}

#[retry(attempt = 3)]
fn f10() -> Result<u8, u8> {
    Ok(1)
}

#[retry(name = 3)]
fn f11() -> Result<u8, u8> {
    Ok(1)
}

#[retry(crate = 3)]
fn f12() -> Result<u8, u8> {
    Ok(1)
}

#[retry(clone())]
fn f13() -> Result<u8, u8> {
    Ok(1)
}

fn main() {
    let _ = (f1(), f2(), f3(), f4(), f5(), f6(), f7(), f8(), f9(), f10(), f11(), f12(), f13(),);
}
