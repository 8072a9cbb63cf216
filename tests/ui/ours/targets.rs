use std::time::Duration;

use reattempt::retry;

#[retry]
struct Client;

#[retry]
impl Client {
    fn get(&self) {}
}

trait Store {
    #[retry]
    fn put(&self) -> Option<()>;
}

#[retry]
const fn constant() -> Option<()> {
    None
}

#[retry]
fn nothing() {}

#[retry(clone(requets), attempt = n)]
fn send(request: String) -> Result<String, u32> {
    if n == 1 { Err(n) } else { Ok(request) }
}

#[retry(attempt = id)]
fn hides(id: u32) -> Option<u32> {
    Some(id)
}

#[retry(delays(interval))]
fn configurable(interval: Duration) -> Option<Duration> {
    Some(interval)
}

fn _put(store: &dyn Store) {
    store.put();
}

#[retry]
fn lines() -> impl futures::Stream<Item = Result<String, u16>> {
    futures::stream::empty()
}

fn main() {
    Client.get();
    nothing();
    let _ = (constant(), send(String::new()), hides(1), configurable(Duration::ZERO));
}
