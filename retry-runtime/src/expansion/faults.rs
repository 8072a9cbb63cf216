//! The places in generated code where a test may inject a fault.
//!
//! Generated code cannot test this crate's features, so it calls a macro that has two definitions.
//! `$name` may be an expression of the user's, and is evaluated only if a test wants some fault.

#[cfg(feature = "test-util")]
#[doc(hidden)]
#[macro_export]
macro_rules! __fault {
    // After a success.
    (lose $call:ident, $name:expr, $run_again:expr) => {
        if $crate::__private::Fault::LostReply.is_wanted() && $call.loses_success($name) {
            $run_again
        }
    };
    // Before an attempt, since that may borrow the call and what the name is read from.
    (prepare $interruption:ident, $call:ident, $name:expr) => {
        let $interruption = if $crate::__private::Fault::Interruption.is_wanted()
            || $crate::__private::Fault::LostReply.is_wanted()
        {
            $call.interruption($name)
        } else {
            <$crate::__private::Interruption as ::core::default::Default>::default()
        };
    };
    // In place of `$attempt.await`.
    (interrupt $attempt:ident, $interruption:ident, $call:ident, $name:expr, $run_again:expr) => {{
        let __raced = $interruption.limit($attempt).await;
        match __raced {
            ::core::option::Option::Some(__output) => __output,
            ::core::option::Option::None => {
                $call.interrupted($name);
                $run_again
            }
        }
    }};
}

#[cfg(not(feature = "test-util"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fault {
    (interrupt $attempt:ident $($ignored:tt)*) => {
        $attempt.await
    };
    ($($ignored:tt)*) => {};
}
