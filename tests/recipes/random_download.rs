//! The download recipe, against a server that draws its redirects, validators, ranges, cuts and changes of version.

use std::cell::Cell;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::download::{contents, run};
use crate::server::{Answer, Request, answer};

/// Only the first tells the versions apart for certain. The server's `Last-Modified` never does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Tag {
    Strong,
    Weak,
    SameWeak,
    Missing,
}

#[derive(Clone, Copy, Debug)]
enum Framing {
    Length,
    Chunked,
    Close,
}

/// How the server answers one request.
#[derive(Clone, Copy, Debug)]
struct Step {
    version: usize,
    /// Where a request for `/` is sent instead. Each place numbers its versions in its own way.
    redirect: Option<usize>,
    tag: Tag,
    is_down: bool,
    serves_ranges: bool,
    reads_if_range: bool,
    tells_length: bool,
    /// By how much a range starts after the byte that was asked for.
    shift: isize,
    longest_range: usize,
    framing: Framing,
    cut: usize,
}

const PLACES: [&str; 4] = ["/", "/mirror", "/mirror?file=a", "/mirror?file=b"];

const TAGS: &[Tag] = &[Tag::Strong, Tag::Strong, Tag::Weak, Tag::SameWeak, Tag::Missing];

/// A server mostly keeps to its `usual` kind of tag.
fn step(usual: Tag) -> impl Strategy<Value = Step> {
    use prop::bool::weighted;
    let tag = prop_oneof![5 => Just(usual), 1 => select(TAGS)];
    let framing = select(&[Framing::Length, Framing::Chunked, Framing::Close][..]);
    let size = || prop_oneof![1..100_usize, Just(1000)];
    let shift = prop_oneof![4 => Just(0), 1 => -10..10_isize];
    let habits = (weighted(0.1), weighted(0.8), any::<bool>(), weighted(0.7));
    let place = (select(&[0, 0, 0, 1, 2][..]), prop::option::weighted(0.2, 1..PLACES.len()));
    (place, tag, habits, shift, size(), framing, size()).prop_map(
        |((version, redirect), tag, habits, shift, longest_range, framing, cut)| {
            let (is_down, serves_ranges, reads_if_range, tells_length) = habits;
            Step {
                version,
                redirect,
                tag,
                is_down,
                serves_ranges,
                reads_if_range,
                tells_length,
                shift,
                longest_range,
                framing,
                cut,
            }
        },
    )
}

/// Two of the versions have the same length.
fn file(version: usize) -> Vec<u8> {
    contents(version, [100, 100, 60][version])
}

impl Step {
    fn answer(&self, request: &Request) -> Answer {
        let place = PLACES.iter().position(|place| *place == request.path()).unwrap();
        if let Some(other) = self.redirect.filter(|_| place == 0) {
            return answer(302, "").header("location", PLACES[other]);
        }
        let (file, strong) = (file((self.version + place) % 3), format!("\"{}\"", self.version));
        let is_stale =
            self.reads_if_range && request.header("if-range").is_some_and(|tag| tag != strong);
        let asked = request.header("range").filter(|_| self.serves_ranges && !is_stale);
        let start = asked
            .map(|range| range["bytes=".len()..].trim_end_matches('-').parse::<usize>().unwrap());
        let mut reply = match start {
            _ if self.is_down => answer(503, "down"),
            None => answer(200, &file),
            Some(start) if start >= file.len() => {
                answer(416, "").header("content-range", format!("bytes */{}", file.len()))
            }
            Some(start) => {
                let first = start.saturating_add_signed(self.shift).min(file.len() - 1);
                let end = file.len().min(first + self.longest_range);
                let length =
                    if self.tells_length { file.len().to_string() } else { "*".to_owned() };
                answer(206, &file[first..end])
                    .header("content-range", format!("bytes {first}-{}/{length}", end - 1))
            }
        };
        reply = match self.tag {
            Tag::Strong => reply.header("etag", strong),
            Tag::Weak => reply.header("etag", format!("W/{strong}")),
            Tag::SameWeak => reply.header("etag", "W/\"same\""),
            Tag::Missing => reply,
        };
        reply = match self.framing {
            Framing::Length => reply,
            Framing::Chunked => reply.chunked_as("chunked"),
            Framing::Close => reply.without_length(),
        };
        reply.header("last-modified", "Thu, 01 Jan 2026 00:00:00 GMT").cut_after(self.cut)
    }
}

#[test]
fn the_result_is_one_whole_version_or_an_error() {
    const CASES: u32 = 1000;
    let config = Config {
        cases: CASES,
        rng_seed: RngSeed::Fixed(0x5EED),
        failure_persistence: None,
        ..Config::default()
    };
    let scripts = select(TAGS).prop_flat_map(|usual| prop::collection::vec(step(usual), 1..8));
    let after_retries = Cell::new(0);
    let outcome = TestRunner::new(config).run(&scripts, |steps| {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let respond =
            move |request: &Request, number: usize| steps[number % steps.len()].answer(request);
        let (Some(received), requests) = runtime.block_on(run(respond)) else { return Ok(()) };
        prop_assert!((0..3).any(|version| received == file(version)), "{received:?}");
        after_retries.set(after_retries.get() + u32::from(requests > 1));
        Ok(())
    });
    outcome.unwrap();
    // A recipe that gave up at every cut would pass the rest.
    assert!(after_retries.get() > CASES / 5, "{after_retries:?}");
}
