//! A schedule's arguments that are known only at run time.

use std::time::Duration;

use proptest::prelude::*;
use reattempt::test_util::VirtualTime;
use reattempt::{DecorrelatedBackOff, ExponentialBackOff, Jitter, retry, retrying};

use crate::support::{ms, secs, seeded, waits};

fn waits_of<T>(call: impl FnOnce() -> T) -> Vec<Duration> {
    let time = VirtualTime::start();
    call();
    time.waits()
}

#[derive(Clone, Copy, Debug)]
struct Config {
    initial: Duration,
    factor: f64,
    max: Duration,
    jitter: f64,
}

const CONFIG: Config = Config { initial: secs(1), factor: 2.0, max: secs(5), jitter: 0.0 };

macro_rules! tests { ($($async:ident)?) => {
    struct Client(Config);

    impl Client {
        #[retry(
            exponential(initial = self.0.initial, multiplier = self.0.factor, max = self.0.max, jitter = self.0.jitter),
            max_retries = 4,
        )]
        $($async)? fn call(&mut self) -> Option<()> {
            self.0.initial = secs(999);
            None
        }

        const CAP: Duration = secs(100);

        #[retry(linear(initial = pause, step = self.0.initial, max = Self::CAP), case(2, fixed(pause * 2)), attempt = n)]
        $($async)? fn mixed(&self, pause: Duration) -> Result<(), u32> {
            Err(n)
        }
    }

    fn of(config: Config) -> Vec<Duration> {
        waits_of(|| run(Client(config).call()))
    }

    #[test]
    fn they_are_read_once_before_the_first_attempt() {
        assert_eq!(of(CONFIG), [1, 2, 4, 5].map(secs));
        assert_eq!(waits_of(|| run(Client(CONFIG).mixed(secs(40)))), [40, 80].map(secs));
    }

    #[test]
    fn a_bad_value_becomes_the_nearest_good_one() {
        for factor in [0.5, -1.0, f64::NAN, f64::NEG_INFINITY] {
            assert_eq!(of(Config { factor, ..CONFIG }), [secs(1); 4]);
        }
        assert_eq!(of(Config { factor: f64::INFINITY, ..CONFIG }), [1, 5, 5, 5].map(secs));
        assert_eq!(of(Config { initial: secs(60), ..CONFIG }), [secs(5); 4]);
        for jitter in [-0.5, f64::NAN] {
            assert_eq!(of(Config { jitter, ..CONFIG }), of(CONFIG));
        }
        assert_eq!(of(Config { jitter: 7.0, ..CONFIG }), of(Config { jitter: 1.0, ..CONFIG }));
        assert_ne!(of(Config { jitter: 1.0, ..CONFIG }), of(CONFIG));
    }

    #[test]
    fn an_unwritten_max_is_at_least_the_initial_wait() {
        #[retry(exponential(initial = first), max_attempts = 4)]
        $($async)? fn call(first: Duration) -> Option<()> {
            None
        }

        assert_eq!(waits_of(|| run(call(secs(60)))), [secs(60); 3]);
        assert_eq!(waits_of(|| run(call(secs(16)))), [16, 24, 30].map(secs));
    }

    #[test]
    fn a_constant_initial_wait_is_capped_only_by_the_max_that_is_read() {
        const HOUR: Duration = secs(3600);

        #[retry(fibonacci(initial = HOUR, max = cap), once(cap = secs(minutes * 60)))]
        $($async)? fn call(minutes: u64) -> Option<()> {
            None
        }

        assert_eq!([90, 1].map(|minutes| waits_of(|| run(call(minutes)))[0]), [HOUR, secs(60)]);
    }

    #[test]
    fn variables_may_have_the_names_of_options() {
        #[retry(fixed(timeout, jitter = jitter), seed = 7)]
        $($async)? fn call(timeout: Duration, jitter: Jitter) -> Option<()> {
            None
        }

        let expected = reattempt::FixedBackOff::new(secs(9)).seeded_jitter(Jitter::Equal, 7);
        assert_eq!(waits_of(|| run(call(secs(9), Jitter::Equal))), waits(expected, 2));
    }

    #[test]
    fn waits_of_zero_do_not_escape_a_limit_on_their_sum() {
        #[retry(fixed(pause), max_elapsed = "5s", attempt = n)]
        $($async)? fn call(pause: Duration) -> Option<()> {
            (n == 99).then_some(())
        }

        assert_eq!([0, 1].map(|pause| waits_of(|| run(call(secs(pause)))).len()), [2, 5]);
    }
}}

in_sync_and_async!(tests);

#[test]
fn an_expression_sees_local_variables() {
    let (config, millis, spread) = (CONFIG, 250_u32, ms(0));
    let call = || {
        retrying!(
            linear(initial = ms(millis as u64), step = config.initial, jitter = spread),
            || None::<()>
        )
    };
    assert_eq!(waits_of(call), [250, 1250].map(ms));
    let call = || {
        retrying!(
            decorrelated(multiplier = config.factor),
            seed = 3,
            max_retries = 9,
            || None::<()>
        )
    };
    assert_eq!(waits_of(call), waits(DecorrelatedBackOff::seeded(3).multiplier(2.0), 9));
}

#[test]
fn a_block_a_trait_and_a_returned_future_can_read_fields() {
    struct Client(Config);

    #[async_trait::async_trait]
    trait Call {
        async fn call(&self) -> Option<()>;
    }

    #[retry(fixed(self.0.max))]
    #[async_trait::async_trait]
    impl Call for Client {
        #[retry]
        async fn call(&self) -> Option<()> {
            None
        }
    }

    impl Client {
        #[retry(fixed(self.0.initial))]
        fn detached(&self) -> futures::future::BoxFuture<'static, Option<()>> {
            Box::pin(async { None })
        }
    }

    assert_eq!(waits_of(|| crate::support::run(Client(CONFIG).call())), [secs(5); 2]);
    let future = Client(CONFIG).detached();
    assert_eq!(waits_of(|| crate::support::run(future)), [secs(1); 2]);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_values_give_waits_up_to_the_max(
        [initial, max] in [any::<Duration>(), any::<Duration>()],
        [factor, jitter] in [prop::num::f64::ANY, prop::num::f64::ANY],
    ) {
        let call = || retrying!(exponential(initial = initial, multiplier = factor, max = max, jitter = jitter), max_retries = 9, || None::<()>);
        let all = waits_of(call);
        prop_assert!(all.len() == 9 && all.iter().all(|wait| *wait <= max));
    }

    #[test]
    fn good_values_give_what_the_builder_gives(millis in 0..9000_u64, factor in 1.0..4.0) {
        let call = || retrying!(exponential(initial = ms(millis), multiplier = factor), max_retries = 9, || None::<()>);
        let built = ExponentialBackOff::new().initial(ms(millis)).multiplier(factor);
        prop_assert_eq!(waits_of(call), waits(built, 9));
    }
}
