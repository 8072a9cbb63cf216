//! `#[instrument]` moves the arguments into a closure or an async block of its own.

use std::pin::Pin;

use reattempt::retry;
use tracing::instrument;

use crate::support::third_time;

macro_rules! tests { ($($async:ident)?) => {
    #[derive(Debug)]
    struct Client(u32);

    impl Client {
        #[instrument]
        #[retry(fixed("0"))]
        $($async)? fn above(&mut self, mut calls: u32, text: String) -> Result<usize, u32> {
            self.0 += 1;
            third_time(&mut calls).and(Ok(text.len()))
        }

        #[instrument(err, ret)]
        #[retry(fixed("0"))]
        $($async)? fn above_and_logged(&mut self, mut calls: u32, text: String) -> Result<usize, u32> {
            self.0 += 1;
            third_time(&mut calls).and(Ok(text.len()))
        }

        #[retry(fixed("0"))]
        #[instrument(err)]
        $($async)? fn below(&mut self, mut calls: u32, text: String) -> Result<usize, u32> {
            self.0 += 1;
            third_time(&mut calls).and(Ok(text.len()))
        }
    }

    #[test]
    fn above_and_below() {
        let mut client = Client(0);
        assert_eq!(run(client.above(0, "a".to_owned())), Ok(1));
        assert_eq!(run(client.above_and_logged(0, "a".to_owned())), Ok(1));
        assert_eq!(run(client.below(0, "a".to_owned())), Ok(1));
        assert_eq!(client.0, 9);
    }
}}

in_sync_and_async!(tests);

#[test]
fn above_a_returned_future() {
    type Boxed = Pin<Box<dyn Future<Output = Result<u32, u32>> + Send>>;

    #[instrument]
    #[retry(fixed("0"))]
    fn plain(mut calls: u32) -> Boxed {
        Box::pin(async move { third_time(&mut calls) })
    }

    #[instrument(err)]
    #[retry(fixed("0"))]
    fn logged(mut calls: u32) -> Boxed {
        Box::pin(async move { third_time(&mut calls) })
    }

    assert_eq!([plain(0), logged(0)].map(crate::support::run), [Ok(3); 2]);
}
