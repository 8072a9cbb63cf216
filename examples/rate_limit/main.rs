//! 100 callers on one rate limit: `cargo run --example rate_limit --features http`.

mod client;
mod crowd;
#[path = "../support/loopback.rs"]
mod loopback;

// On one thread, no request can begin between the audit's note of a ban and the cooldown's.
#[tokio::main(flavor = "current_thread")]
async fn main() -> anyhow::Result<()> {
    let http = reqwest::Client::builder().no_proxy().build()?;
    for (name, is_shared) in [("without", false), ("with", true)] {
        let crowd::Tally { served, begun_in_a_ban } = crowd::run(http.clone(), is_shared).await?;
        println!(
            "{name} a cooldown: {begun_in_a_ban} requests began during a ban, and {served} of {} calls succeeded",
            crowd::CALLERS
        );
    }
    Ok(())
}
