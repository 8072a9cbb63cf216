use std::sync::mpsc;
use std::thread;

use reattempt::{CancelToken, Reason, retry};

use crate::support::{ms, secs};

macro_rules! tests { ($($async:ident)?) => { tests!(@ [$($async)?] ours: CancelToken);
    #[cfg(feature = "tokio-util")]
    tests!(@ [$($async)?] tokio_utils: tokio_util::sync::CancellationToken);
};
(@ [$($async:ident)?] $name:ident: $token:ty) => { mod $name {
    use super::*;

    struct Worker {
        stop: $token,
        waiting: mpsc::Sender<()>,
        end: Option<(u32, Reason)>,
    }

    impl Worker {
        fn announce(&mut self) {
            self.waiting.send(()).unwrap();
        }

        #[retry(
            fixed(std::time::Duration::MAX),
            cancel = self.stop,
            attempt = n,
            on_retry = |_| self.announce(),
            on_finish = |end| self.end = Some((end.attempts(), end.reason())),
        )]
        $($async)? fn work(&mut self) -> Result<(), u32> {
            Err(n)
        }
    }

    #[test]
    fn cancelling_ends_the_wait_and_returns_the_last_error() {
        let (waiting, is_waiting) = mpsc::channel();
        let mut worker = Worker { stop: <$token>::new(), waiting, end: None };
        let stop = worker.stop.clone();
        thread::scope(|scope| {
            let call = scope.spawn(|| $({ stringify!($async); futures::executor::block_on })?(worker.work()));
            is_waiting.recv().unwrap();
            thread::sleep(ms(5));
            stop.cancel();
            assert_eq!(call.join().unwrap(), Err(1));
        });
        assert_eq!(worker.end, Some((1, Reason::Cancelled)));
    }

    #[test]
    fn a_token_that_is_cancelled_already_allows_one_attempt_and_no_hook() {
        let (waiting, is_waiting) = mpsc::channel();
        let mut worker = Worker { stop: <$token>::new(), waiting, end: None };
        worker.stop.cancel();
        assert_eq!((run(worker.work()), worker.end), (Err(1), Some((1, Reason::Cancelled))));
        assert!(is_waiting.try_recv().is_err());
    }

    #[test]
    fn a_wait_runs_its_course_if_nobody_cancels() {
        #[retry(fixed("1ms"), cancel = stop, attempt = n)]
        $($async)? fn work(stop: Option<std::sync::Arc<$token>>) -> Result<(), u32> {
            Err(n)
        }

        assert_eq!([None, Some(<$token>::new().into())].map(|stop| run(work(stop))), [Err(3); 2]);
    }

    #[test]
    fn an_own_sleeper_is_followed_by_no_attempt_once_cancelled() {
        #[retry(cancel = stop, sleep = |delay| { assert_eq!(delay, secs(2)); stop.cancel() }, attempt = n)]
        $($async)? fn work(stop: &$token) -> Result<(), u32> {
            Err(n)
        }

        assert_eq!(run(work(&<$token>::new())), Err(1));
    }
}}}

in_sync_and_async!(tests);
