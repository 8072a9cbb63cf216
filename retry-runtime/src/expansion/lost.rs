//! The hook for `VirtualTime::lose_first_success`. Without `test-util` it is nothing.

/// Whether a test has asked for any success to be lost. It is asked first, so that an ordinary
/// success does not evaluate its `name`.
#[cfg(feature = "test-util")]
pub fn are_any_lost() -> bool {
    let timeline = crate::platform::virtual_time::Timeline::current();
    timeline.is_some_and(|timeline| !timeline.state().lossy_names.is_empty())
}

/// Whether a test has asked for the first success of `name` to be lost.
#[cfg(feature = "test-util")]
pub fn is_lossy(name: &str) -> bool {
    let timeline = crate::platform::virtual_time::Timeline::current();
    timeline.is_some_and(|timeline| timeline.state().lossy_names.iter().any(|lossy| lossy == name))
}

/// Runs `$run_again` if this success is to be lost.
#[cfg(feature = "test-util")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_lost {
    ($engine:ident, $name:expr, $run_again:expr) => {
        if $crate::__private::are_any_lost()
            && $crate::__private::is_lossy($name)
            && $engine.lose_success()
        {
            $run_again
        }
    };
}

#[cfg(not(feature = "test-util"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_lost {
    ($($ignored:tt)*) => {};
}
