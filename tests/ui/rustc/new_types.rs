use reattempt::{retry, retrying};

async fn fetch() -> Result<u8, String> {
    Ok(1)
}

async fn returns_a_future() -> Result<u8, String> {
    retrying!(|| fetch()).await
}

#[retry(on_retry = |_| "1".parse::<u8>().map(drop))]
fn another_error() -> Result<u8, String> {
    Ok(1)
}

#[retry(case(1, fixed("1s")), on = 2)]
fn no_error() -> Option<u8> {
    None
}

struct Cursor;

#[retry(progress = cursor())]
fn not_comparable(cursor: fn() -> Cursor) -> Option<u8> {
    None
}

fn main() {}
