use reattempt::{Policy, retry};

struct Client {
    policy: Policy,
}

#[retry(max_attempts = 5)]
impl Client {
    fn unmarked(&self) {}
}

#[retry(max_atempts = 5, attempt = n)]
impl Client {
    #[retry]
    fn first(&self) -> Result<(), u32> {
        Err(n)
    }

    #[retry]
    fn second(&self) -> Result<(), u32> {
        Err(n)
    }
}

#[retry(policy = self.policy, timeout = "5s", when = |_| true)]
impl Client {
    #[retry]
    fn blocking(&self) -> std::io::Result<()> {
        Ok(())
    }

    #[retry]
    async fn connect() -> std::io::Result<()> {
        Ok(())
    }

    #[retry]
    async fn find(&self) -> Option<()> {
        None
    }

    #[retry(max_attempts = 0)]
    async fn own_mistake(&self) -> std::io::Result<()> {
        Ok(())
    }
}

#[retry(forever, clone(body), cancel = stop)]
mod requests {
    #[retry(delays("1s"))]
    pub fn listed(body: String, stop: reattempt::CancelToken) -> Option<String> {
        stop.is_cancelled().then_some(body)
    }

    #[retry]
    pub fn without_body(stop: reattempt::CancelToken) -> Option<()> {
        stop.is_cancelled().then_some(())
    }

    #[retry]
    pub fn without_token(body: String) -> Option<String> {
        Some(body)
    }
}

fn main() {}
