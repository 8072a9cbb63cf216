use reattempt::retry;

#[retry(otherwise = Some)]
fn without_until() -> Option<u32> {
    Some(0)
}

#[retry(until = |rows| *rows > 0, otherwise = 0)]
fn no_closure() -> Option<u32> {
    Some(0)
}

#[retry(until = |rows| *rows > 0, otherwise = async |rows| Some(rows))]
async fn awaited() -> Option<u32> {
    Some(0)
}

struct Table;

#[retry(otherwise = Some)]
impl Table {
    #[retry(until = |rows| *rows > 0)]
    fn count() -> Option<u32> {
        Some(0)
    }
}

fn main() {}
