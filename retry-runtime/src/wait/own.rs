//! Waiting with the user's own `sleep`.

use core::future::{Ready, ready};
use core::time::Duration;

use super::yield_once::YieldOnce;
#[cfg(feature = "test-util")]
use crate::platform::timeline::Timeline;

/// What a sleeper or a hook returns in an async function. `Pace` keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this must return `()` or a future of `()`, but it returns `{Self}`",
    label = "its result would be ignored",
    note = "to discard a value, end with a semicolon: `|x| {{ call(x); }}`"
)]
pub trait Step<Pace> {
    /// The part that is left to await.
    type Rest: Future<Output = ()>;

    /// Gives that part.
    fn rest(self) -> Self::Rest;
}

/// The pace of a step that is done when it returns.
#[derive(Debug, Default)]
pub struct Now;

/// The pace of a step that returns a future.
#[derive(Debug, Default)]
pub struct Later;

#[diagnostic::do_not_recommend]
impl Step<Now> for () {
    type Rest = Ready<()>;

    fn rest(self) -> Ready<()> {
        ready(())
    }
}

#[diagnostic::do_not_recommend]
impl<F: Future<Output = ()>> Step<Later> for F {
    type Rest = F;

    fn rest(self) -> F {
        self
    }
}

/// Names `!` on stable Rust, for `sleep = |_| panic!()`.
pub trait Function {
    type Output;
}

impl<R> Function for fn() -> R {
    type Output = R;
}

#[diagnostic::do_not_recommend]
impl Step<Now> for <fn() -> ! as Function>::Output {
    type Rest = Ready<()>;

    fn rest(self) -> Ready<()> {
        self
    }
}

/// Calls `sleeper`, unless time is virtual.
pub fn block_with(delay: Duration, sleeper: impl FnOnce(Duration)) {
    #[cfg(feature = "test-util")]
    if let Some(timeline) = Timeline::current() {
        return timeline.block(delay);
    }
    sleeper(delay);
}

/// Calls and awaits `sleeper`, unless time is virtual. The future does not hold on to `sleeper`.
pub fn sleep_with<F, R, Pace>(delay: Duration, sleeper: F) -> impl Future<Output = ()>
where
    F: FnOnce(Duration) -> R,
    R: Step<Pace>,
{
    #[cfg(feature = "test-util")]
    let rest = Timeline::current().map_or_else(|| Ok(sleeper(delay).rest()), Err);
    #[cfg(not(feature = "test-util"))]
    let rest = sleeper(delay).rest();
    async move {
        #[cfg(feature = "test-util")]
        let rest = match rest {
            Ok(rest) => rest,
            Err(timeline) => return timeline.sleep(delay).await,
        };
        rest.await;
        // A sleeper may return at once, and other tasks must still get a turn.
        if delay.is_zero() {
            YieldOnce::default().await;
        }
    }
}
