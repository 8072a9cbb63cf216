//! Shows an error in logs if its type allows, without requiring that it does.
//!
//! Method lookup tries the receiver with the most references first, so a call on `&&&Probe` picks
//! `Display`, then `Debug`, then nothing. That only works where the type is written out, hence the
//! macro. The method's name is long so that no trait of the user's has it too.

use core::fmt::{self, Debug, Display};
use core::marker::PhantomData;

use super::Fallible;

/// A value for a log field. Without `tracing` it is nothing, and costs nothing to pass.
#[derive(Clone, Copy)]
pub struct Description<'a> {
    #[cfg(feature = "tracing")]
    pub(super) shown: Option<Shown<'a>>,
    lifetime: PhantomData<&'a ()>,
}

#[derive(Clone, Copy)]
pub(crate) enum Shown<'a> {
    Display(&'a dyn Display),
    Debug(&'a dyn Debug),
}

impl<'a> Description<'a> {
    /// There is no value, or it cannot be shown.
    pub const NONE: Self = Self::new(None);

    #[cfg_attr(not(feature = "tracing"), expect(unused_variables, reason = "nothing is logged"))]
    pub(crate) const fn new(shown: Option<Shown<'a>>) -> Self {
        Self {
            #[cfg(feature = "tracing")]
            shown,
            lifetime: PhantomData,
        }
    }
}

impl Debug for Description<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Description").finish_non_exhaustive()
    }
}

impl Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Display(value) => Display::fmt(value, f),
            Self::Debug(value) => Debug::fmt(value, f),
        }
    }
}

/// The outcome whose error is to be described.
#[derive(Debug)]
pub struct Probe<'a, O>(pub &'a O);

macro_rules! via {
    ($via:ident, $format:ident, $receiver:ty) => {
        /// One step of the lookup.
        pub trait $via<'a> {
            /// The error, if there is one.
            fn describe_for_retry_log(self) -> Description<'a>;
        }

        impl<'a, O: Fallible<Error: $format>> $via<'a> for $receiver {
            fn describe_for_retry_log(self) -> Description<'a> {
                Description::new(self.0.error().map(|error| Shown::$format(error)))
            }
        }
    };
}

via!(ViaDisplay, Display, &&&Probe<'a, O>);
via!(ViaDebug, Debug, &&Probe<'a, O>);

/// The last step of the lookup.
pub trait ViaNothing<'a>: Sized {
    /// Nothing.
    fn describe_for_retry_log(self) -> Description<'a> {
        Description::NONE
    }
}

impl<'a, O> ViaNothing<'a> for &Probe<'a, O> {}

#[cfg(feature = "tracing")]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_error {
    ($outcome:ident) => {{
        use $crate::__private::describe::{ViaDebug as _, ViaDisplay as _, ViaNothing as _};
        (&&&$crate::__private::describe::Probe(&$outcome)).describe_for_retry_log()
    }};
}

#[cfg(not(feature = "tracing"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __describe_error {
    ($outcome:ident) => {
        $crate::__private::describe::Description::NONE
    };
}
