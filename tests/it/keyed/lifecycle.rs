use std::future::pending;
use std::sync::Arc;

use reattempt::LinearBackOff;
use reattempt::keyed::{CancellationToken, RunError, State};

use super::{failing, pass, serving, watch};
use crate::support::{Log, ms, secs};

#[tokio::test(start_paused = true)]
async fn two_quick_restarts_never_overlap_runs() {
    let (builder, runs) = serving(ms(200));
    let keyed = builder.build();
    keyed.insert("a");
    for _ in 0..2 {
        pass(10).await;
        keyed.restart("a");
    }
    pass(1000).await;
    assert_eq!(runs.all(), [("start", 0), ("end", 210), ("start", 210)]);
    let status = keyed.status("a").unwrap();
    assert_eq!((status.state(), status.last_error().is_none()), (State::Running, true));
}

#[tokio::test(start_paused = true)]
async fn a_key_inserted_again_starts_when_its_old_run_has_ended() {
    let (builder, runs) = serving(ms(200));
    let keyed = builder.build();
    keyed.insert("a");
    pass(10).await;
    assert!(keyed.remove("a") && keyed.insert("a"));
    pass(1000).await;
    assert_eq!(runs.all(), [("start", 0), ("end", 210), ("start", 210)]);
}

#[tokio::test(start_paused = true)]
async fn a_routine_that_ignores_its_token_is_aborted() {
    static ABORTED: Log<bool> = Log::new();
    let (builder, runs) = watch(|_, _| pending());
    let keyed = builder
        .grace_period(ms(100))
        .on_exit(|exit| ABORTED.push(matches!(exit.error(), Some(RunError::Aborted))))
        .build();
    keyed.insert("a");
    pass(1000).await;
    keyed.restart("a");
    pass(1000).await;
    keyed.remove("a");
    keyed.insert("a");
    pass(1000).await;
    keyed.shutdown().await;
    let expected = [
        ("start", 0),
        ("end", 1100),
        ("start", 1100),
        ("end", 2100),
        ("start", 2100),
        ("end", 3100),
    ];
    assert_eq!((runs.all(), ABORTED.take()), (expected.to_vec(), vec![true; 3]));
}

#[tokio::test(start_paused = true)]
async fn resume_starts_only_what_was_running_or_waiting() {
    let (builder, runs) = watch(|key, stop| async move {
        if key == "running" {
            stop.cancelled().await;
        }
        if key == "waiting" { Err("down") } else { Ok(()) }
    });
    let keyed = builder.retry(LinearBackOff::new().initial(ms(100))).build();
    keyed.sync(["finished", "running", "waiting"]);
    pass(50).await;
    keyed.pause();
    keyed.insert("new");
    pass(950).await;
    let states =
        ["finished", "new", "running", "waiting"].map(|key| keyed.status(key).unwrap().state());
    assert_eq!(states, [State::Finished, State::Paused, State::Paused, State::Paused]);
    assert_eq!(runs.starts(), [("finished", 0), ("running", 0), ("waiting", 0)]);

    keyed.resume();
    pass(250).await;
    assert_eq!(
        runs.starts(),
        [("new", 1000), ("running", 1000), ("waiting", 1000), ("waiting", 1200)]
    );
}

#[tokio::test(start_paused = true)]
async fn shutdown_waits_for_every_routine_and_takes_no_more_keys() {
    let (builder, runs) = serving(ms(200));
    let keyed = builder.release_delay(secs(60)).build();
    keyed.insert("a");
    pass(10).await;
    tokio::join!(keyed.shutdown(), keyed.shutdown());
    assert_eq!(runs.all(), [("start", 0), ("end", 210)]);
    let _guard = keyed.acquire("b");
    assert!(!keyed.insert("c") && keyed.sync(["d"]).added.is_empty() && keyed.keys().is_empty());
}

#[tokio::test(start_paused = true)]
async fn the_parent_token_or_the_last_handle_stops_everything() {
    for cancel_parent in [true, false] {
        let parent = CancellationToken::new();
        let (builder, runs) = serving(ms(5));
        let keyed = builder.parent(&parent).build();
        let _guard = keyed.acquire("a");
        drop(keyed.clone());
        pass(10).await;
        let _kept = cancel_parent.then(|| {
            parent.cancel();
            keyed
        });
        pass(10).await;
        assert_eq!(runs.all(), [("start", 0), ("end", 15)]);
        assert_eq!(parent.is_cancelled(), cancel_parent);
        assert_eq!(tokio::runtime::Handle::current().metrics().num_alive_tasks(), 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_runs_token_is_cancelled_when_the_run_ends() {
    let tokens = Arc::new(Log::new());
    let seen = Arc::clone(&tokens);
    let (builder, _) = watch(move |_, stop| {
        seen.push(stop);
        async { Ok(()) }
    });
    let keyed = builder.build();
    keyed.insert("a");
    pass(1).await;
    assert!(tokens.take()[0].is_cancelled());
}

#[test]
fn the_handle_outlives_its_runtime() {
    let keyed = crate::support::run_local(async {
        let keyed = failing().0.retry(LinearBackOff::new()).release_delay(secs(1)).build();
        keyed.insert("a");
        pass(1).await;
        keyed
    });
    assert!(!keyed.insert("b") && keyed.is_closed() && keyed.status("b").is_none());
    futures::executor::block_on(keyed.shutdown());
    assert!(keyed.keys().is_empty());
}
