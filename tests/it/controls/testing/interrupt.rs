//! `interrupt` drops a body at each of its pendings in turn.

use std::future::pending;
use std::io;
use std::pin::Pin;
use std::time::Duration;

use reattempt::test_util::VirtualTime;
use reattempt::{Reason, retry, retrying};
use tokio::task::yield_now;

use crate::support::{budget_without_refill, run};

fn interrupting(pattern: &str) -> VirtualTime {
    let time = VirtualTime::start();
    time.interrupt(pattern);
    time
}

/// Is pending `pendings` times, and notes in a new entry of `reached` how many it has got past.
async fn steps(pendings: u32, reached: &mut Vec<u32>) -> Option<()> {
    reached.push(0);
    for _ in 0..pendings {
        yield_now().await;
        *reached.last_mut()? += 1;
    }
    Some(())
}

#[retry(resume(reached))]
async fn function(pendings: u32, reached: &mut Vec<u32>) -> Option<()> {
    steps(pendings, reached).await
}

#[retry(resume(reached))]
fn returned(reached: &mut Vec<u32>) -> Pin<Box<dyn Future<Output = Option<()>> + Send + '_>> {
    Box::pin(async move { steps(3, reached).await })
}

struct Block;

#[retry(max_attempts = 1)]
impl Block {
    #[retry]
    async fn method(&self, reached: &mut Vec<u32>) -> Option<()> {
        steps(3, reached).await
    }
}

#[test]
fn each_run_of_each_form_is_dropped_one_pending_later() {
    let (_time, mut reached) = (interrupting("*"), [const { Vec::new() }; 4]);
    let [a, b, c, d] = &mut reached;
    let expression = retrying!(resume(d), async || steps(3, d).await);
    let outcomes = [run(function(3, a)), run(returned(b)), run(Block.method(c)), run(expression)];
    assert_eq!(outcomes, [Some(()); 4]);
    assert_eq!(reached, [[0, 1, 2, 3]; 4]);
}

#[test]
fn a_chatty_body_is_left_alone_after_128_runs() {
    let (_time, mut reached) = (interrupting("function"), Vec::new());
    run(function(5000, &mut reached));
    assert_eq!(reached, Vec::from_iter((0..128).chain([5000])));
}

#[test]
fn it_takes_no_wait_hook_limit_or_token_and_ends_with_the_first_run_that_completes() {
    let (time, budget) = (interrupting("*"), budget_without_refill(10, 0.5));
    let (mut reached, mut hooks, mut end) = (Vec::new(), Vec::new(), None);
    run(retrying!(
        resume(reached),
        max_attempts = 2,
        total_retries = 1,
        budget = budget,
        attempt = n,
        on_retry = |event| hooks.push(event.attempt()),
        on_finish = |event| end = Some((event.attempts(), event.reason())),
        async || steps(if n <= 3 { 2 } else { 5 }, &mut reached).await.filter(|()| n > 3)
    ));
    assert_eq!((reached, hooks, end), (vec![0, 1, 2, 5], vec![3], Some((4, Reason::Succeeded))));
    assert_eq!((time.waits().len(), budget.tokens()), (1, 9.5));
}

#[test]
fn a_lost_reply_follows_the_interruptions() {
    let (time, mut reached) = (interrupting("function"), Vec::new());
    time.lose_first_success("function");
    run(function(2, &mut reached));
    assert_eq!(reached, [0, 1, 2, 2]);
}

#[test]
fn once_is_kept_and_each_run_gets_a_fresh_clone() {
    #[retry(once(key = seen.len()), clone(batch), resume(seen))]
    async fn send(mut batch: Vec<u8>, seen: &mut Vec<(usize, Vec<u8>)>) -> Option<()> {
        seen.push((key, std::mem::take(&mut batch)));
        yield_now().await;
        Some(())
    }

    let (_time, mut seen) = (interrupting("send"), Vec::new());
    run(send(vec![1], &mut seen));
    assert_eq!(seen, [(0, vec![1]), (0, vec![1])]);
}

#[tokio::test(start_paused = true)]
async fn a_run_that_is_dropped_uses_none_of_the_calls_time() {
    #[retry(fixed("0"), timeout = "10s", deadline = "25s", time_left = left, resume(seen))]
    async fn hang(seen: &mut Vec<Option<Duration>>) -> io::Result<()> {
        seen.push(left);
        tokio::time::sleep(Duration::from_secs(8)).await;
        pending().await
    }

    let (_time, mut seen, started) =
        (interrupting("hang"), Vec::new(), tokio::time::Instant::now());
    assert_eq!(hang(&mut seen).await.unwrap_err().kind(), io::ErrorKind::TimedOut);
    // The runs are dropped at 0 s and 8 s, and the three that count take 25 s from there.
    assert_eq!(seen, [10, 10, 10, 10, 5].map(|seconds| Some(Duration::from_secs(seconds))));
    assert_eq!(started.elapsed().as_secs(), 8 + 25);
}

#[tokio::test(start_paused = true)]
async fn neither_fault_uses_up_the_time_of_a_slow_call_or_of_one_round_it() {
    #[retry(deadline = "10s")]
    async fn slow() -> io::Result<()> {
        for _ in 0..3 {
            tokio::time::sleep(Duration::from_secs(2)).await;
        }
        Ok(())
    }

    let time = interrupting("slow");
    time.lose_first_success("slow");
    slow().await.unwrap();
    retrying!(max_attempts = 1, deadline = "7s", name = "outer", async || slow().await)
        .await
        .unwrap();
    retrying!(max_attempts = 1, timeout = "7s", name = "outer", async || slow().await)
        .await
        .unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_timeout_round_calls_that_keep_having_faults_still_fires() {
    #[retry]
    async fn is_ready() -> io::Result<bool> {
        tokio::time::sleep(Duration::from_secs(1)).await;
        Ok(false)
    }

    let (time, mut polls) = (interrupting("is_ready"), 0);
    time.lose_first_success("is_ready");
    let poll = retrying!(max_attempts = 1, timeout = "10500ms", name = "outer", async || {
        while !is_ready().await? {
            polls += 1;
        }
        io::Result::Ok(())
    });
    assert_eq!((poll.await.unwrap_err().kind(), polls), (io::ErrorKind::TimedOut, 10));
}

#[test]
fn the_run_whose_result_is_kept_has_a_lost_reply_at_every_depth() {
    let time = VirtualTime::start();
    time.lose_first_success("*");
    let kept = retrying!(|| retrying!(|| retrying!(|| {
        let mut runs = 0;
        retrying!(|| {
            runs += 1;
            Some(runs)
        })
    })));
    assert_eq!(kept, Some(2));
}

#[test]
fn the_runs_of_inner_calls_do_not_keep_a_sweep_from_the_last_await() {
    let (_time, mut commits) = (interrupting("*"), 0);
    run(retrying!(async || {
        for _ in 0..10 {
            function(10, &mut Vec::new()).await?;
        }
        commits += 1;
        yield_now().await;
        Some(())
    }));
    assert_eq!(commits, 2);
}

#[test]
fn the_cost_of_both_faults_grows_gently_with_the_depth_of_a_recursion() {
    #[retry]
    fn down(depth: u32, leaves: &mut u32) -> Option<()> {
        *leaves += u32::from(depth == 0);
        depth.checked_sub(1).map_or(Some(()), |depth| down(depth, leaves))
    }

    #[retry]
    async fn ping(depth: u32, leaves: &mut u32) -> Option<()> {
        Box::pin(retrying!(async || {
            *leaves += u32::from(depth == 0);
            match depth {
                0 => steps(1, &mut Vec::new()).await,
                _ => ping(depth - 1, leaves).await,
            }
        }))
        .await
    }

    let (time, mut leaves) = (VirtualTime::start(), [0; 3]);
    time.lose_first_success("*");
    down(20, &mut leaves[0]);
    crate::support::run_local(ping(10, &mut leaves[1]));
    drop(time);
    let _time = interrupting("*");
    crate::support::run_local(ping(10, &mut leaves[2]));
    // Of 22 levels, any two may be the ones that run again, unless they are of the same site.
    assert_eq!(leaves, [1 + 21, 1 + 22 + 22 * 21 / 2 - 2 * 55, 4]);
}

#[test]
fn nested_sites_are_each_interrupted() {
    let (_time, mut reached, mut outer_runs) = (interrupting("*"), Vec::new(), 0);
    let outcome = run(retrying!(resume(reached), async || {
        outer_runs += 1;
        function(1, &mut reached).await
    }));
    assert_eq!((outcome, outer_runs, reached), (Some(()), 2, vec![0, 0, 0, 1]));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_shared_guard_reaches_a_spawned_task() {
    let time = interrupting("function");
    let task = time.share().scope(async {
        let mut reached = Vec::new();
        function(2, &mut reached).await.map(|()| reached)
    });
    assert_eq!(tokio::spawn(task).await.unwrap(), Some(vec![0, 1, 2]));
}

#[test]
fn a_site_or_a_block_can_refuse_both_faults() {
    #[retry(inject_faults = false)]
    mod careful {
        #[retry(resume(reached))]
        pub async fn inherits(reached: &mut Vec<u32>) -> Option<()> {
            super::steps(1, reached).await
        }

        #[retry(inject_faults = true, resume(reached))]
        pub async fn admits(reached: &mut Vec<u32>) -> Option<()> {
            super::steps(1, reached).await
        }
    }

    let (time, mut inherits, mut admits, mut runs) = (interrupting("*"), Vec::new(), Vec::new(), 0);
    time.lose_first_success("*");
    run(careful::inherits(&mut inherits)).and(run(careful::admits(&mut admits)));
    retrying!(inject_faults = false, || {
        runs += 1;
        Some(())
    });
    assert_eq!((inherits, admits, runs), (vec![1], vec![0, 1, 1], 1));
}

#[test]
fn a_pattern_that_interrupts_nothing_fails_the_test_and_lists_what_ran() {
    let test = || {
        let _time = interrupting("function");
        run(function(0, &mut Vec::new()));
    };
    let complaint: String = *std::panic::catch_unwind(test).unwrap_err().downcast().unwrap();
    assert_eq!(
        complaint,
        "`interrupt(\"function\")` interrupted nothing: no site that it picks has had an async body that \
         was pending under this guard\nThe sites that ran:\n  `it::controls::testing::interrupt::function`"
    );
}
