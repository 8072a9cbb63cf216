//! With other crates' attributes, in each order that the manual says works.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use async_recursion::async_recursion;
use cached::macros::{cached, once};
use reattempt::{retry, retrying};

use crate::support::{run, third_time};

macro_rules! tests { ($($async:ident)?) => {
    #[test]
    fn cached_in_either_order() {
        static CALLS: AtomicU32 = AtomicU32::new(0);

        fn fail(key: u8) -> Result<u8, u8> {
            CALLS.fetch_add(1, Relaxed);
            Err(key)
        }

        #[cached]
        #[retry(fixed("0"), max_attempts = 3)]
        $($async)? fn above(key: u8) -> Result<u8, u8> {
            fail(key)
        }

        #[retry(fixed("0"), max_attempts = 3)]
        #[cached]
        $($async)? fn below(key: u8) -> Result<u8, u8> {
            fail(key)
        }

        #[once]
        #[retry(fixed("0"), max_attempts = 3)]
        $($async)? fn single() -> Result<u8, u8> {
            fail(0)
        }

        let calls = |result: Result<u8, u8>| (result.is_err(), CALLS.swap(0, Relaxed));
        let all = [calls(run(above(1))), calls(run(above_prime_cache(1))), calls(run(below(1))), calls(run(single()))];
        assert_eq!(all, [(true, 3); 4]);
    }

    #[test]
    fn fastrace_in_either_order() {
        #[fastrace::trace]
        #[retry(fixed("0"))]
        $($async)? fn above(mut calls: u32, text: String) -> Result<usize, u32> {
            third_time(&mut calls).and(Ok(text.len()))
        }

        #[retry(fixed("0"))]
        #[fastrace::trace]
        $($async)? fn below(mut calls: u32, text: String) -> Result<usize, u32> {
            third_time(&mut calls).and(Ok(text.len()))
        }

        assert_eq!([run(above(0, "a".to_owned())), run(below(0, "a".to_owned()))], [Ok(1); 2]);
    }

    #[test]
    fn automock_on_a_trait_or_round_an_expression() {
        #[mockall::automock]
        trait Store {
            $($async)? fn get(&mut self) -> Result<u32, u32>;
        }

        struct Real(u32);

        impl Store for Real {
            #[retry(fixed("0"))]
            $($async)? fn get(&mut self) -> Result<u32, u32> {
                third_time(&mut self.0)
            }
        }

        struct Client(u32);

        #[mockall::automock]
        impl Client {
            $($async)? fn get(&mut self) -> Result<u32, u32> {
                retrying!(fixed("0"), || third_time(&mut self.0))
            }
        }

        let (mut store, mut client) = (MockStore::new(), MockClient::new());
        store.expect_get().times(1).returning(|| Err(7));
        client.expect_get().times(1).returning(|| Err(7));
        assert_eq!([run(Real(0).get()), run(Client(0).get())], [Ok(3); 2]);
        assert_eq!([run(store.get()), run(client.get())], [Err(7); 2]);
    }
}}

in_sync_and_async!(tests);

#[test]
fn async_recursion_in_either_order() {
    #[async_recursion]
    #[retry(fixed("0"), max_attempts = 2)]
    async fn above(depth: u32, leaves: &mut u32) -> Option<()> {
        *leaves += u32::from(depth == 0);
        above(depth.checked_sub(1)?, leaves).await
    }

    #[retry(fixed("0"), max_attempts = 2)]
    #[async_recursion]
    async fn below(depth: u32, leaves: &mut u32) -> Option<()> {
        *leaves += u32::from(depth == 0);
        below(depth.checked_sub(1)?, leaves).await
    }

    let mut leaves = 0;
    run(above(2, &mut leaves)).or(run(below(2, &mut leaves)));
    assert_eq!(leaves, 16);
}
