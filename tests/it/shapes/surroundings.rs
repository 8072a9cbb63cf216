use reattempt::retry;

use crate::support::{run, third_time};

macro_rules! tests { ($($async:ident)?) => {
    #[test]
    #[expect(unsafe_code, reason = "the shape under test")]
    fn unsafe_functions() {
        #[retry(fixed("0"))]
        $($async)? unsafe fn raw(calls: *mut u32) -> Result<u32, u32> {
            third_time(unsafe { &mut *calls })
        }

        assert_eq!(run_local(unsafe { raw(&mut 0) }), Ok(3));
    }

    #[test]
    fn inner_attributes() {
        #[retry(fixed("0"))]
        $($async)? fn lax(calls: &mut u32, Unused: u8) -> Result<u32, u32> {
            #![allow(unused_variables, non_snake_case)]
            third_time(calls)
        }

        assert_eq!(run(lax(&mut 0, 0)), Ok(3));
    }

    #[test]
    fn parts_from_macro_rules() {
        macro_rules! make { ($name:ident($argument:ident: $ty:ty) -> $output:ty, $wait:expr, $count:literal, $body:block) => {
            #[retry(fixed($wait), max_attempts = $count)]
            $($async)? fn $name($argument: $ty) -> $output $body
        }}
        make!(made(calls: &mut u32) -> Result<u32, u32>, "0", 2, { third_time(calls) });

        assert_eq!(run(made(&mut 0)), Err(2));
    }

    mod bare {
        #![no_implicit_prelude]
        #![allow(dead_code, non_camel_case_types, non_upper_case_globals)]

        use ::reattempt as renamed;

        struct Ok;
        struct Err;
        struct Some;
        struct None;
        struct Option;
        struct Result;
        struct Duration;
        struct u32;
        mod core {}
        mod reattempt {}
        const delay: () = ();
        const outcome: () = ();

        #[renamed::retry(
            crate = renamed, fixed("0", jitter = full), max_attempts = count, deadline = "1h", timeout = None, attempt = n, clone(count),
            on = 1..=9, when = |_| true, until = |_| false, otherwise = ::core::result::Result::Ok, retry_after = |_| ::core::option::Option::None,
            on_retry = |_| {}, on_finish = |_| {}, recover = ::core::result::Result::Ok,
        )]
        pub $($async)? fn call(count: ::core::primitive::u32) -> ::core::result::Result<::core::primitive::u32, ::core::primitive::u32> {
            ::core::result::Result::Err(n + count)
        }
    }

    #[test]
    fn no_prelude_shadowed_names_and_a_renamed_crate() {
        assert_eq!(run(bare::call(4)), Ok(8));
    }

    #[test]
    fn stacked_attributes_multiply() {
        #[retry(fixed("0"), max_attempts = 2)]
        #[retry(fixed("0"), max_attempts = 3)]
        $($async)? fn twice(calls: &mut u32) -> Option<()> {
            *calls += 1;
            None
        }

        let mut calls = 0;
        assert_eq!((run(twice(&mut calls)), calls), (None, 6));
    }

    /// Each `expect` fails the build if its warning is lost.
    #[expect(dead_code)]
    #[retry]
    $($async)? fn warns(#[expect(unused_variables)] unused: String, #[expect(unused_variables)] hidden: &mut u8) -> Option<u8> {
        let hidden = (1, 2);
        #[expect(unused_variables)]
        let local = 1;
        Some(hidden.0)
    }
}}

in_sync_and_async!(tests);

#[test]
fn recursion() {
    #[retry(fixed("0"), max_attempts = 2)]
    fn descend(depth: u32, leaves: &mut u32) -> Option<()> {
        *leaves += u32::from(depth == 0);
        descend(depth.checked_sub(1)?, leaves)
    }

    #[retry(fixed("0"), max_attempts = 2)]
    async fn descend_async(depth: u32, leaves: &mut u32) -> Option<()> {
        *leaves += u32::from(depth == 0);
        Box::pin(descend_async(depth.checked_sub(1)?, leaves)).await
    }

    let mut leaves = 0;
    descend(2, &mut leaves);
    run(descend_async(2, &mut leaves));
    assert_eq!(leaves, 16);
}

#[tokio::test]
#[retry(fixed("0"), attempt = n)]
async fn under_tokio_test() -> Result<(), u32> {
    if n < 3 { Err(n) } else { Ok(()) }
}

#[retry(fixed("0"), attempt = n)]
#[tokio::test]
async fn over_tokio_test() -> Result<(), u32> {
    if n < 3 { Err(n) } else { Ok(()) }
}

#[test]
fn a_panic_would_report_the_line_in_the_body() {
    use std::panic::Location;

    #[retry]
    fn blocking() -> Option<(u32, u32)> {
        Some((Location::caller().line(), line!()))
    }

    let future = reattempt::retrying!(async || Some((Location::caller().line(), line!())));
    for (reported, written) in [blocking(), crate::support::run(future)].map(Option::unwrap) {
        assert_eq!(reported, written);
    }
}
