use std::borrow::BorrowMut;
use std::io::Write;
use std::pin::Pin;
use std::time::Duration;

use reattempt::retry;

use crate::support::{Log, third_time};

struct Point {
    x: u32,
    y: u32,
}

struct Marker;

struct Noisy<'a>(&'static str, &'a Log<&'static str>);

impl Drop for Noisy<'_> {
    fn drop(&mut self) {
        self.1.push(self.0);
    }
}

macro_rules! tests { ($($async:ident)?) => {
    #[test]
    fn changes_carry_over() {
        #[retry(fixed("0"), resume(seen))]
        $($async)? fn owned(mut calls: u32, mut seen: Vec<u32>) -> Result<Vec<u32>, u32> {
            seen.push(calls);
            third_time(&mut calls)?;
            Ok(seen.clone())
        }

        #[retry(fixed("0"))]
        $($async)? fn advancing(mut rest: &mut [u8]) -> Option<()> {
            rest.write_all(b"x").ok()?;
            rest.is_empty().then_some(())
        }

        assert_eq!(run(owned(0, Vec::new())), Ok(vec![0, 1, 2]));
        let mut buffer = [0; 3];
        assert_eq!((run(advancing(&mut buffer)), &buffer), (Some(()), b"xxx"));
    }

    #[test]
    fn unique_references_are_reborrowed() {
        fn generic(mut calls: impl BorrowMut<u32>) -> Result<u32, u32> {
            third_time(calls.borrow_mut())
        }

        #[retry(fixed("0"))]
        $($async)? fn each(a: &mut u32, b: Option<&mut u32>, c: Pin<&mut u32>, (d, _): (&mut u32, u8)) -> Result<u32, u32> {
            let all = [generic(a), generic(b.unwrap()), generic(c.get_mut()), generic(d)];
            all.into_iter().sum()
        }

        assert_eq!(run(each(&mut 0, Some(&mut 0), Pin::new(&mut 0), (&mut 0, 0))), Ok(12));
    }

    #[test]
    fn patterns() {
        #[retry(fixed("0"), attempt = n)]
        $($async)? fn sum(
            Point { x, y: renamed }: Point,
            (a, [b, ..]): &(u32, [u32; 2]),
            &c: &u32,
            (Point { y, .. }, mut calls): (&Point, u32),
            _: String,
            Marker: Marker,
        ) -> Result<u32, u32> {
            third_time(&mut calls)?;
            Ok(x + renamed + a + b + c + y + n)
        }

        let point = Point { x: 0, y: 6 };
        assert_eq!(run(sum(Point { x: 1, y: 2 }, &(3, [4, 0]), &5, (&point, 0), String::new(), Marker)), Ok(24));
    }

    #[test]
    fn generics() {
        #[retry(fixed(Duration::from_nanos(NANOS)), max_attempts = N as u32, resume(index))]
        $($async)? fn generic<'a, T, const N: usize, const NANOS: u64>(
            items: &'a [T; N],
            mut accept: impl FnMut(&T) -> bool,
            mut index: usize,
        ) -> Option<&'a T>
        where
            T: Sync,
        {
            index += 1;
            Some(&items[index - 1]).filter(|item| accept(item))
        }

        assert_eq!(run(generic::<_, 4, 0>(&[1, 2, 3, 4], |item| *item == 4, 0)), Some(&4));
    }

    #[test]
    fn attributes_on_parameters() {
        #[retry(fixed("0"))]
        $($async)? fn conditional(
            #[cfg(any())] absent: String,
            #[cfg(test)] calls: &mut u32,
            #[expect(unused_variables)] unused: u8,
        ) -> Result<u32, u32> {
            #[cfg(any())]
            drop(absent);
            third_time(calls)
        }

        assert_eq!(run(conditional(&mut 0, 0)), Ok(3));
    }

    #[test]
    fn listed_arguments_are_cloned_afresh() {
        #[retry(fixed("0"), clone(text, list), attempt = n)]
        $($async)? fn consume(text: String, mut list: Vec<String>) -> Result<Vec<String>, ()> {
            list.push(text);
            if n < 3 { Err(()) } else { Ok(list) }
        }

        assert_eq!(run(consume("a".to_owned(), Vec::new())), Ok(vec!["a".to_owned()]));
    }

    #[test]
    fn a_listed_clone_does_not_depend_on_the_body() {
        #[retry(fixed("0"), clone(list), attempt = n)]
        $($async)? fn hidden(mut list: Vec<u32>) -> Option<Vec<u32>> {
            #[cfg(any())]
            let list = Vec::new();
            list.push(n);
            (n == 3).then(|| list.to_vec())
        }

        assert_eq!(run(hidden(Vec::new())), Some(vec![3]));
    }

    #[test]
    fn a_named_argument_of_a_macro_is_no_assignment() {
        fn emit(mut writer: impl Write, text: &str) -> Option<()> {
            writer.write_all(text.as_bytes()).ok()
        }

        #[retry(fixed("0"), resume(w), attempt = n)]
        $($async)? fn write<W: Write>(w: &mut W) -> Option<()> {
            emit(w, &format!("{w}", w = n)).filter(|()| n == 2)
        }

        let mut written = Vec::new();
        assert_eq!((run(write(&mut written)), written), (Some(()), b"12".to_vec()));
    }

    #[test]
    fn names_like_the_macros_own_are_untouched() {
        #[retry(fixed("0"), max_attempts = __max_attempts, attempt = attempt)]
        $($async)? fn named(__outcome: u8, __delay: u8, __retrier: u8, __max_attempts: u32, delay: u8) -> Result<(), (u8, u32)> {
            Err((__outcome + __delay + __retrier + delay, attempt))
        }

        assert_eq!(run(named(1, 2, 3, 2, 4)), Err((10, 2)));
    }

    #[test]
    fn drop_order_is_unchanged() {
        macro_rules! function { ($name:ident, $attribute:meta) => {
            #[$attribute]
            $($async)? fn $name(a: Noisy<'_>, _: Noisy<'_>, (b, _): (Noisy<'_>, Noisy<'_>), _c: Noisy<'_>, d: Noisy<'_>) -> Option<()> {
                let _local = Noisy("local", d.1);
                Some(a.1.push(b.0))
            }
        }}
        function!(plain, inline);
        function!(retried, retry);

        let log = Log::new();
        let noisy = |name| Noisy(name, &log);
        run(plain(noisy("a"), noisy("_"), (noisy("b"), noisy("(_)")), noisy("c"), noisy("d")));
        let expected = log.take();
        run(retried(noisy("a"), noisy("_"), (noisy("b"), noisy("(_)")), noisy("c"), noisy("d")));
        assert_eq!((log.take(), 8), (expected.clone(), expected.len()));
    }
}}

in_sync_and_async!(tests);
