use std::cell::Cell;
use std::sync::Arc;

use async_trait::async_trait;
use reattempt::{FixedBackOff, retry};

use crate::support::{ms, run, third_time};

#[async_trait]
trait Store: Send {
    fn calls(&mut self) -> &mut u32;
    async fn put(&mut self, key: String, value: Vec<u8>, scratch: Cell<u8>) -> Result<usize, u32>;
    async fn sum(self: Box<Self>, pair: (u32, u32), _: u8, count: &mut u32) -> Result<u32, u32>;

    #[retry(fixed("1s"))]
    async fn provided(&mut self) -> Result<u32, u32> {
        third_time(self.calls())
    }
}

#[async_trait]
trait Named {
    async fn name(&self) -> Result<&str, Box<dyn std::error::Error>>;
    async fn checked(self: Arc<Self>) -> Result<u32, ()>;
}

struct Memory {
    policy: FixedBackOff,
    calls: u32,
    reconnects: Cell<u32>,
}

#[async_trait]
impl Store for Memory {
    fn calls(&mut self) -> &mut u32 {
        &mut self.calls
    }

    #[retry(
        policy = self.policy,
        when = |error| *error == self.calls,
        on_retry = async |_| self.reconnects.set(self.reconnects.get() + 1),
        clone(value),
    )]
    async fn put(&mut self, key: String, value: Vec<u8>, scratch: Cell<u8>) -> Result<usize, u32> {
        scratch.set(1);
        tokio::task::yield_now().await;
        third_time(&mut self.calls)?;
        Ok(key.len() + value.into_boxed_slice().len())
    }

    #[retry(policy = self.policy, max_attempts = a + b)]
    #[tracing::instrument(skip_all)]
    async fn sum(self: Box<Self>, (a, b): (u32, u32), _: u8, count: &mut u32) -> Result<u32, u32> {
        Ok(third_time(count)? + a + b + self.calls)
    }
}

#[async_trait]
impl Named for String {
    #[retry(fixed("1s"), attempt = n)]
    async fn name(&self) -> Result<&str, Box<dyn std::error::Error>> {
        if n < 3 { Err("not yet".into()) } else { Ok(self) }
    }

    #[tracing::instrument(skip_all, err(Debug), ret)]
    #[retry(fixed("1s"), attempt = n)]
    async fn checked(self: Arc<Self>) -> Result<u32, ()> {
        if n as usize == self.len() { Ok(n) } else { Err(()) }
    }
}

fn memory() -> Memory {
    Memory { policy: FixedBackOff::new(ms(1)), calls: 0, reconnects: Cell::new(0) }
}

#[test]
fn unique_receivers_owned_arguments_and_options_on_self() {
    let mut store = memory();
    assert_eq!(run(store.put("key".to_owned(), vec![1, 2], Cell::new(0))), Ok(5));
    assert_eq!(store.reconnects.get(), 2);
    assert_eq!(run(Box::new(memory()).sum((1, 2), 0, &mut 0)), Ok(6));
    assert_eq!(run(memory().provided()), Ok(3));
}

#[test]
fn shared_receivers() {
    assert_eq!(run("a".to_owned().name()).unwrap(), "a");
    assert_eq!(run(Arc::new("abc".to_owned()).checked()), Ok(3));
}
