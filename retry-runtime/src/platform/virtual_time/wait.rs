//! Skipping a wait.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use super::lane::Lane;
use super::queue::{Place, Ticket};
use super::timeline::Timeline;
use crate::platform::host::{self, Timer};

/// How long, in real time, a wait stays behind an earlier one whose future nobody is polling.
const PATIENCE: Duration = Duration::from_millis(100);
/// The same in polls, for an executor that polls without being woken.
const PATIENCE_IN_POLLS: u32 = 256;

/// Inside a call that has a lane, this moves that call's time. Elsewhere it moves everyone's.
pub(crate) fn advance(timeline: &Timeline, by: Duration) {
    let lane = Lane::current(timeline);
    if lane.is_none() {
        let mut state = timeline.state();
        state.advanced = state.advanced.saturating_add(by);
    } else {
        lane.reach(lane.after(by, timeline), timeline);
    }
}

pub(crate) fn block(timeline: &Timeline, delay: Duration) {
    timeline.state().waits.push(delay);
    let lane = Lane::current(timeline);
    lane.reach(lane.after(delay, timeline), timeline);
}

/// Concurrent waits overlap and end in order, as real ones would.
pub(crate) fn sleep(timeline: Timeline, delay: Duration) -> Timer {
    timeline.state().waits.push(delay);
    let lane = Lane::current(&timeline);
    let end = lane.after(delay, &timeline);
    let ticket = timeline.state().queue.join(end);
    Timer::new(Wait { timeline, lane, ticket, has_yielded: false, blocker: None })
}

struct Wait {
    timeline: Timeline,
    lane: Lane,
    ticket: Ticket,
    has_yielded: bool,
    blocker: Option<Blocker>,
}

/// The first wait in the queue, and how long it has been first.
struct Blocker {
    ticket: Ticket,
    polls: u32,
    patience: Timer,
}

impl Future for Wait {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        let place = self.timeline.state().queue.place(self.ticket, cx.waker());
        match place {
            // Other calls get a turn first, to begin waits that may end sooner.
            _ if !self.has_yielded => {
                self.has_yielded = true;
                cx.waker().wake_by_ref();
            }
            Place::Behind(first) => self.wait_behind(first, cx),
            Place::First | Place::Overtaken => {
                self.lane.reach(self.ticket.0, &self.timeline);
                return Poll::Ready(());
            }
        }
        Poll::Pending
    }
}

impl Wait {
    /// Sleeps until woken by the wait before it, so that a crowd of waits costs linear time.
    fn wait_behind(&mut self, first: Ticket, cx: &mut Context<'_>) {
        self.blocker.take_if(|blocker| blocker.ticket != first);
        let blocker = self.blocker.get_or_insert_with(|| Blocker {
            ticket: first,
            polls: 0,
            patience: if host::HAS_CLOCK {
                host::timer_without_tokio(PATIENCE)
            } else {
                Timer::new(crate::platform::YieldOnce::default())
            },
        });
        blocker.polls += 1;
        if blocker.polls > PATIENCE_IN_POLLS || Pin::new(&mut blocker.patience).poll(cx).is_ready()
        {
            self.blocker = None;
            let wakers = self.timeline.state().queue.leave(first);
            wakers.into_iter().flatten().for_each(Waker::wake);
            cx.waker().wake_by_ref();
        }
    }
}

impl Drop for Wait {
    fn drop(&mut self) {
        let [_own, next] = self.timeline.state().queue.leave(self.ticket);
        next.into_iter().for_each(Waker::wake);
    }
}
