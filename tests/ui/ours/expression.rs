use std::time::Duration;

use reattempt::retrying;

async fn fetch() -> Option<u8> {
    None
}

fn read() -> Option<u8> {
    None
}

async fn mistakes(interval: Duration) -> Option<u8> {
    retrying!(fixed("1s"))?;
    retrying!(fixed("1s"), read())?;
    retrying!(async { fetch().await }).await?;
    retrying!(|attempt| read())?;
    retrying!(|| fetch().await)?;
    retrying!(|| read(), max_attempts = 5)?;
    retrying!(max_atempts = 5, || read())?;
    retrying!(timeout = "1s", || read())?;
    retrying!(on_retry = async |_| {}, || read())?;
    retrying!(delays(interval), || read())
}

fn main() {
    let _ = mistakes(Duration::ZERO);
}
