use std::thread;
use std::time::Duration;

use futures::executor::block_on;
use futures::future::join;
use reattempt::test_util::VirtualTime;
use reattempt::{FixedBackOff, retry};

use crate::support::{Log, ms, secs};

#[retry(fixed("1h", jitter = full))]
fn jittered() -> Option<()> {
    None
}

#[retry(policy = FixedBackOff::new(interval), deadline = "10.5h", attempt = n)]
async fn until_the_deadline(interval: Duration) -> Result<(), u32> {
    Err(n)
}

#[test]
fn jitter_is_seeded_and_still_differs_between_calls() {
    let waits = |seed| {
        let time = VirtualTime::with_seed(seed);
        jittered();
        jittered();
        time.waits()
    };
    assert_eq!(waits(1), waits(1));
    assert_ne!(waits(1), waits(2));
    assert_ne!(waits(1)[..2], waits(1)[2..]);
}

#[test]
fn other_threads_and_later_code_are_untouched() {
    #[retry(fixed("1ms"), sleep = |delay| *slept += delay)]
    fn sleeps(slept: &mut Duration) -> Option<()> {
        None
    }

    let (time, mut slept) = (VirtualTime::start(), Duration::ZERO);
    sleeps(&mut slept);
    assert_eq!((slept, time.elapsed()), (ms(0), ms(2)));
    thread::scope(|scope| drop(scope.spawn(|| sleeps(&mut slept))));
    assert_eq!((slept, time.elapsed()), (ms(2), ms(2)));
    drop(time);
    sleeps(&mut slept);
    assert_eq!(slept, ms(4));
}

#[test]
fn guards_nest_and_may_be_dropped_in_any_order() {
    let (outer, middle, inner) = (VirtualTime::start(), VirtualTime::start(), VirtualTime::start());
    drop(middle);
    jittered();
    assert_eq!((outer.waits().len(), inner.waits().len()), (0, 2));
    drop(inner);
    jittered();
    assert_eq!(outer.waits().len(), 2);
}

#[test]
fn concurrent_calls_keep_their_own_deadlines() {
    let time = VirtualTime::start();
    let calls = join(until_the_deadline(secs(5 * 3600)), until_the_deadline(secs(3600)));
    assert_eq!((block_on(calls), time.elapsed()), ((Err(3), Err(11)), secs(10 * 3600)));
}

#[tokio::test(flavor = "multi_thread")]
async fn it_can_be_shared_with_threads_and_tasks() {
    let time = VirtualTime::start();
    let task = tokio::spawn(time.share().scope(until_the_deadline(secs(3600))));
    assert_eq!(task.await.unwrap(), Err(11));
    let shared = time.share();
    let thread = thread::spawn(move || {
        let _time = shared.enter();
        jittered()
    });
    assert_eq!((thread.join().unwrap(), time.waits().len()), (None, 12));
}

#[test]
fn a_failed_outcome_is_dropped_before_the_wait() {
    struct Lease<'a>(&'a VirtualTime, &'a Log<usize>);

    impl Drop for Lease<'_> {
        fn drop(&mut self) {
            self.1.push(self.0.waits().len());
        }
    }

    #[retry(fixed("1s"))]
    fn fails<'a>(time: &'a VirtualTime, waits_before: &'a Log<usize>) -> Result<(), Lease<'a>> {
        Err(Lease(time, waits_before))
    }

    let (time, waits_before) = (VirtualTime::start(), Log::new());
    drop(fails(&time, &waits_before));
    assert_eq!(waits_before.take(), [0, 1, 2]);
}
