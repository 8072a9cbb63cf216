//! Random trees of nested calls, of every kind, against a model that passes the allowances down by hand.

use proptest::option;
use proptest::prelude::*;
use reattempt::test_util::VirtualTime;
use reattempt::{FixedBackOff, Reason, Retrier, retrying};

use crate::support::{run, secs, seeded};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sync,
    /// Only under async calls; elsewhere it runs as `Sync`.
    Async,
    /// It cannot have `total_retries` of its own.
    Retrier,
}

/// Each attempt calls all the children in turn, and fails if one does or if it is too early.
#[derive(Clone, Debug)]
struct Call {
    kind: Kind,
    max_retries: u32,
    total: Option<u32>,
    succeeds_from: u32,
    is_throttled: bool,
    children: Vec<Call>,
}

fn tree() -> impl Strategy<Value = Call> {
    fn call(children: impl Strategy<Value = Vec<Call>>) -> impl Strategy<Value = Call> {
        let kind = prop::sample::select(&[Kind::Sync, Kind::Async, Kind::Async, Kind::Retrier][..]);
        (kind, 0..3_u32, option::of(0..9_u32), 1..5_u32, prop::bool::weighted(0.1), children)
            .prop_map(|(kind, max_retries, total, succeeds_from, is_throttled, children)| {
                let total = total.filter(|_| kind != Kind::Retrier);
                Call { kind, max_retries, total, succeeds_from, is_throttled, children }
            })
    }
    call(Just(Vec::new()))
        .prop_recursive(3, 12, 2, |child| call(prop::collection::vec(child, 1..3)))
}

/// The attempts and the reason of every call, in the order in which they ended.
type Ends = Vec<(u32, Reason)>;

/// What one `total_retries` has left.
struct Total {
    retries: u32,
    has_hint: bool,
}

fn model(call: &Call, left: &mut Vec<Total>, ends: &mut Ends) -> bool {
    let outer = left.len();
    left.extend(call.total.map(|retries| Total { retries, has_hint: false }));
    let mut attempt = 0;
    let reason = loop {
        attempt += 1;
        let failures = call.children.iter().filter(|child| !model(child, left, ends)).count();
        let is_used_up = left.iter().any(|total| total.retries == 0);
        if failures == 0 && attempt >= call.succeeds_from {
            break Reason::Succeeded;
        } else if attempt > call.max_retries {
            left.iter_mut().for_each(|total| total.has_hint |= call.is_throttled);
            break Reason::Exhausted;
        } else if call.is_throttled || (!is_used_up && left.iter().any(|total| total.has_hint)) {
            left.iter_mut().for_each(|total| total.retries = 0);
            break Reason::HintTooLong;
        } else if is_used_up {
            break Reason::TotalRetries;
        }
        left.iter_mut().for_each(|total| total.retries -= 1);
    };
    left.truncate(outer);
    ends.push((attempt, reason));
    reason == Reason::Succeeded
}

/// Runs `$attempt` as `$call` says, with `total_retries` written only if the call has it.
macro_rules! nest {
    ($call:ident, $ends:ident, $n:ident, [$($await:tt)*], $($attempt:tt)*) => {
        match $call.total {
            Some(total) => nest!(@ $call, $ends, $n, total_retries = total, $($attempt)*)$($await)*,
            None => nest!(@ $call, $ends, $n, $($attempt)*)$($await)*,
        }
    };
    (@ $call:ident, $ends:ident, $n:ident, $($rest:tt)*) => {
        retrying!(
            fixed("1s"),
            resume($ends),
            max_retries = $call.max_retries,
            retry_after = |_| $call.is_throttled.then_some(secs(3600)),
            on_finish = |end| $ends.push((end.attempts(), end.reason())),
            attempt = $n,
            $($rest)*
        )
    };
}

fn attempt(call: &Call, number: u32, ends: &mut Ends) -> Option<()> {
    let failures = call.children.iter().filter(|child| play(child, ends).is_none()).count();
    (failures == 0 && number >= call.succeeds_from).then_some(())
}

fn play(call: &Call, ends: &mut Ends) -> Option<()> {
    if call.kind != Kind::Retrier {
        return nest!(call, ends, n, [], || attempt(call, n, ends));
    }
    let mut retrier = Retrier::new(FixedBackOff::default().max_retries(call.max_retries));
    while attempt(call, retrier.failures() + 1, ends).is_none() {
        if let Err(reason) = retrier.failed("", call.is_throttled.then_some(secs(3600))) {
            ends.push((retrier.failures(), reason));
            return None;
        }
    }
    ends.push((retrier.failures() + 1, Reason::Succeeded));
    Some(())
}

#[async_recursion::async_recursion]
async fn play_async(call: &Call, ends: &mut Ends) -> Option<()> {
    if call.kind != Kind::Async {
        return play(call, ends);
    }
    nest!(call, ends, n, [.await], async || {
        let mut has_failed = false;
        for child in &call.children {
            has_failed |= play_async(child, ends).await.is_none();
        }
        (!has_failed && n >= call.succeeds_from).then_some(())
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn every_call_ends_as_in_the_model(tree in tree()) {
        let (_time, mut actual, mut expected) = (VirtualTime::start(), Ends::new(), Ends::new());
        run(play_async(&tree, &mut actual));
        model(&tree, &mut Vec::new(), &mut expected);
        prop_assert_eq!(actual, expected);
    }
}
