use reattempt::retry;

struct Refused;

#[retry(until = |rows| *rows > 0)]
fn no_conversion() -> Result<u32, Refused> {
    Ok(0)
}

#[retry(until = |rows| *rows > 0, otherwise = |rows| rows)]
fn not_an_outcome() -> Result<u32, Refused> {
    Ok(0)
}

fn main() {}
