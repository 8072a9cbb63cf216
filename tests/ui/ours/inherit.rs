use reattempt::retry;

struct Client;

#[retry(inherit, max_attempts = 5)]
impl Client {
    #[retry]
    fn alone(&self) -> Option<()> {
        None
    }
}

#[retry(max_attempts = 5)]
mod functions {
    #[retry(inherit)]
    pub fn marked() -> Option<()> {
        reattempt::retrying!(inherit, || None)
    }
}

#[retry(max_atempts = 5)]
mod reported_once {
    #[retry(inherit)]
    impl super::Client {
        #[retry]
        fn first(&self) -> Option<()> {
            None
        }
    }
}

#[retry(timeout = "5s")]
mod misfit {
    #[retry(inherit)]
    impl super::Client {
        #[retry]
        fn blocking(&self) -> Option<()> {
            None
        }
    }

    #[retry(inherit)]
    impl super::Client {
        fn unmarked(&self) {}
    }
}

fn main() {}
