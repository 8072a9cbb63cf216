use std::cell::Cell;
use std::io::{self, Read};

use reattempt::{Policy, retrying};
use tokio::task::yield_now;

use crate::support::{run, third_time};

#[test]
fn the_body_and_the_hooks_change_the_same_state() {
    let mut log = Vec::new();
    let result = retrying!(
        resume(log),
        fixed("0"),
        attempt = n,
        on_retry = |_| log.push(0),
        on_finish = |_| log.push(9),
        || {
            log.push(n);
            if n < 3 {
                return Err(n);
            }
            Ok(n)
        },
    );
    assert_eq!((result, log), (Ok(3), vec![1, 0, 2, 0, 3, 9]));
}

#[tokio::test]
async fn the_body_and_the_hooks_change_the_same_state_in_a_spawned_task() {
    let mut log = Vec::new();
    let call = retrying!(
        resume(log),
        fixed("0"),
        on_retry = async |_| log.push("hook"),
        async move || {
            log.push("body");
            yield_now().await;
            (log.len() == 5).then(|| log.join(" "))
        }
    );
    assert_eq!(tokio::spawn(call).await.unwrap().unwrap(), "body hook body hook body");
}

#[test]
fn a_question_mark_ends_the_attempt() {
    let (mut calls, mut reader, mut buffer) = (0, &b"abc"[..], [0; 8]);
    let size = retrying!(fixed("0"), || -> io::Result<usize> {
        third_time(&mut calls).map_err(|_| io::Error::other("busy"))?;
        reader.read(&mut buffer)
    });
    assert_eq!((size.unwrap(), calls), (3, 3));
}

#[test]
fn every_async_form_does_nothing_until_polled() {
    macro_rules! check { ($calls:ident, $($closure:tt)*) => {{
        let (mut $calls, mut reads) = (0, 0);
        drop(retrying!(once(_key = reads += 1), fixed("0"), $($closure)*));
        assert_eq!(($calls, reads), (0, 0));
        assert_eq!(run(retrying!(once(_key = reads += 1), fixed("0"), $($closure)*)), Ok(3));
        assert_eq!(($calls, reads), (3, 1));
    }}}

    check!(calls, async || third_time(&mut calls));
    check!(calls, || async { third_time(&mut calls) });
    check!(calls, || {
        let result = third_time(&mut calls);
        async move { result }
    });
}

#[test]
fn a_move_future_is_send_if_what_is_not_sync_is_listed_in_once_or_clone() {
    #[derive(Clone)]
    struct Link(Cell<u32>);

    impl Link {
        fn call(&self) -> Option<u32> {
            self.0.set(self.0.get() + 1);
            Some(self.0.get()).filter(|calls| *calls == 3)
        }

        fn into_future(self, policy: Policy) -> impl Future<Output = Option<u32>> {
            retrying!(
                policy = policy,
                once(this = self),
                on_retry = |_| assert!(this.0.get() < 3),
                async move || {
                    yield_now().await;
                    this.call()
                }
            )
        }
    }

    fn lent(link: &Link) -> Option<u32> {
        link.call()
    }

    let [second, third, fourth] = [0, 2, 0].map(|calls| Link(Cell::new(calls)));
    let first = Cell::new(0);
    let call = retrying!(
        fixed("0"),
        clone(third),
        once(first = first, second = second, fourth = fourth),
        || async move {
            yield_now().await;
            first.set(first.get() + 1);
            let all = [Some(first.get()), lent(&second), third.call(), fourth.call()];
            all.into_iter().sum::<Option<u32>>()
        }
    );
    assert_eq!(run(call), Some(12));
    assert_eq!(run(Link(Cell::new(0)).into_future("fixed(0)".parse().unwrap())), Some(3));
}

#[test]
fn move_takes_only_the_fields_that_are_used() {
    let pair = ("a".to_owned(), "b".to_owned());
    let call = retrying!(async move || pair.0.chars().next());
    assert_eq!((run(call), &*pair.1), (Some('a'), "b"));
    let mut calls = 0;
    assert_eq!((retrying!(fixed("0"), move || third_time(&mut calls)), calls), (Ok(3), 0));
}

#[test]
fn clone_names_locals_and_leaves_them_usable() {
    let list = vec![1];
    let longer = retrying!(fixed("0"), clone(list), attempt = n, || {
        list.push(n);
        (n == 3).then_some(list)
    });
    let consumed = run(retrying!(clone(list), async || Some(list)));
    assert_eq!((longer, consumed, list), (Some(vec![1, 3]), Some(vec![1]), vec![1]));
}

#[test]
fn the_errors_type_may_come_from_later_code_and_needs_no_traits() {
    struct Opaque;

    let sync: Result<u8, Opaque> = retrying!(|| Ok(1));
    let later: Result<u8, Opaque> = run(retrying!(on_retry = |_| {}, async || Ok(2)));
    let converted: Result<u8, String> = run(retrying!(fixed("0"), async || Err("no".into())));
    assert!(matches!((sync, later, converted), (Ok(1), Ok(2), Err(_))));
}

#[test]
fn expressions_nest_and_may_return_borrows() {
    let (words, mut calls) = (["a".to_owned()], 0);
    let first = retrying!(fixed("0"), max_attempts = 2, || {
        retrying!(fixed("0"), max_attempts = 2, || third_time(&mut calls)).map(|_| &words[0])
    });
    assert_eq!((first, calls), (Ok(&words[0]), 3));
    let mut reader = &b"abc"[..];
    assert_eq!(retrying!(resume(reader), || io::BufRead::fill_buf(&mut reader)).unwrap(), b"abc");
}

#[tokio::test(start_paused = true)]
async fn each_way_out_of_a_nested_result_does_what_the_error_says() {
    let connect = |attempt| if attempt < 3 { Err(std::io::Error::other("refused")) } else { Ok(3) };

    let limited = retrying!(timeout = "10s", attempt = n, async || connect(n)).await;
    assert_eq!(limited.unwrap(), 3);

    let flattened =
        retrying!(attempt = n, async || tokio::task::spawn_blocking(move || connect(n)).await?);
    assert_eq!(flattened.await.unwrap(), 3);

    let inner_is_final = retrying!(retry_if = Result::is_err, attempt = n, async || {
        tokio::task::spawn_blocking(move || connect(n)).await
    });
    assert!(inner_is_final.await.unwrap().is_err());
}

#[test]
fn the_check_for_a_nested_result_decides_no_type_and_spares_a_written_one() {
    let whole: Option<Vec<u8>> = retrying!(|| [Some(1)].into_iter().collect());
    let value: Result<u8, _> = retrying!(|| "2".parse());
    let written = retrying!(|| -> Result<Result<u8, u8>, ()> { Ok(Err(3)) });
    assert_eq!((whole, value, written), (Some(vec![1]), Ok(2), Ok(Err(3))));
}
