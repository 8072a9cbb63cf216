use reattempt::retry;

#[retry]
fn number() -> u32 {
    1
}

#[retry(until = |_| true, on_finish = |_| {})]
async fn text() -> String {
    String::new()
}

#[retry]
fn forwarded() -> std::future::Ready<Option<u8>> {
    std::future::ready(None)
}

fn main() {}
