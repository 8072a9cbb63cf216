//! A sleeper or a hook in an async function may or may not return a future. Only its type tells.

use core::future::{Ready, ready};

use crate::outcome::Never;

/// What a sleeper or a hook returns in an async function. `Pace` keeps the impls apart.
#[diagnostic::on_unimplemented(
    message = "this must return `()` or a future of `()`, but it returns `{Self}`",
    label = "its result would be ignored",
    note = "to discard a value, end with a semicolon: `|x| {{ call(x); }}`",
    note = "`on_retry` may also return `Result<(), E>`, with the function's own error type"
)]
pub trait Step<Pace> {
    /// What it comes to.
    type Output;
    /// The part that is left to await.
    type Rest: Future<Output = Self::Output>;

    /// Gives that part.
    fn rest(self) -> Self::Rest;

    /// What it has come to already, if it is no future.
    fn done(self) -> Option<Self::Output>;
}

/// The pace of a step that is done when it returns.
#[derive(Debug, Default)]
pub struct Now;

/// The pace of a step that returns a future.
#[derive(Debug, Default)]
pub struct Later;

macro_rules! done_at_once {
    ($([$($generics:tt)*] $step:ty => $output:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Step<Now> for $step {
            type Output = $output;
            type Rest = Ready<$output>;

            fn rest(self) -> Self::Rest {
                ready(self)
            }

            fn done(self) -> Option<$output> {
                Some(self)
            }
        }
    )*};
}

done_at_once! {
    [] () => ();
    [E] Result<(), E> => Self;
}

/// For `|_| panic!()`.
#[diagnostic::do_not_recommend]
impl Step<Now> for Never {
    type Output = ();
    type Rest = Ready<()>;

    fn rest(self) -> Ready<()> {
        self
    }

    fn done(self) -> Option<()> {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<F: Future> Step<Later> for F {
    type Output = F::Output;
    type Rest = F;

    fn rest(self) -> F {
        self
    }

    fn done(self) -> Option<F::Output> {
        None
    }
}
