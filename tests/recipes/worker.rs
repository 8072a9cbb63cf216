recipe!("A worker on a queue");

use reattempt::test_util::VirtualTime;
use tokio::time::Instant;

use crate::server::{Answer, Server, answer, hang, hang_up, http};

/// The jobs that have failed, and those that were sent, of `a`, `b` and `c`.
async fn run<const N: usize>(script: [Answer; N]) -> (String, String) {
    let (_time, server, cooldown) =
        (VirtualTime::start(), Server::scripted(script).await, Cooldown::new());
    let (client, queue) = (http(), ["a", "b", "c"].map(String::from).into());
    // The worker's own sleep is not virtual, so the clock is hurried through each ban.
    let hurry = async {
        loop {
            tokio::time::sleep(Duration::from_millis(1)).await;
            if let Some(left) = cooldown.remaining() {
                tokio::time::pause();
                tokio::time::advance(left).await;
                tokio::time::resume();
            }
        }
    };
    let failed = tokio::select! {
        failed = work(&client, &server.url, &cooldown, queue) => failed,
        () = hurry => unreachable!(),
    };
    (failed.concat(), server.requests().into_iter().map(|request| request.body).collect())
}

#[tokio::test]
async fn a_ban_that_outlasts_the_deadline_fails_no_job() {
    let (ban, started) = (answer(429, "").header("retry-after", 30), Instant::now());
    assert_eq!(run([ban, answer(200, "")]).await, (String::new(), "aabc".into()));
    assert!(started.elapsed() >= Duration::from_secs(30));
}

#[tokio::test]
async fn a_job_that_is_always_banned_or_is_refused_holds_up_no_other() {
    let [ban, ok] = [answer(429, "").header("retry-after", 6), answer(200, "")];
    let script =
        [ban.clone(), ban.clone(), ban.clone(), ban, answer(400, ""), hang_up(), hang(), ok];
    assert_eq!(run(script).await, ("ab".into(), "aaaabccc".into()));
}

#[tokio::test]
async fn a_429_that_names_no_time_is_a_ban_too() {
    assert_eq!(run([answer(429, ""), answer(200, "")]).await, (String::new(), "aabc".into()));
}

#[tokio::test(start_paused = true)]
async fn with_no_job_left_it_waits_for_no_ban() {
    let (cooldown, started) = (Cooldown::new(), Instant::now());
    cooldown.extend(Duration::from_secs(3600));
    assert!(work(&http(), "", &cooldown, VecDeque::new()).await.is_empty());
    assert_eq!(started.elapsed(), Duration::ZERO);
}
