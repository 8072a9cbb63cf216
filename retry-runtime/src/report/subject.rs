//! Which function or supervisor a report is about.

use core::marker::PhantomData;
#[cfg(any(feature = "tracing", feature = "metrics"))]
use std::{string::ToString, sync::Arc};

/// A call's `name`, and the path of its function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Names<'a> {
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    both: (&'a str, &'static str),
    lifetime: PhantomData<&'a ()>,
}

/// A call's [`Names`], kept from its last failure so that a success has no need to read them.
#[derive(Debug, Default)]
pub(crate) struct Subject {
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    pub(super) name: Arc<str>,
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    pub(super) function: &'static str,
}

#[cfg(any(feature = "tracing", feature = "metrics"))]
const _: () = {
    impl<'a> Names<'a> {
        #[inline]
        pub(crate) fn new(name: &'a str, function: &'static str) -> Self {
            Self { both: (name, function), lifetime: PhantomData }
        }
    }

    impl Subject {
        pub(crate) fn update(&mut self, Names { both: (name, function), .. }: Names<'_>) {
            if *self.name != *name {
                self.name = crate::escape::Escaped(name).to_string().into();
            }
            let function = function.strip_suffix("::__here").unwrap_or(function);
            self.function = function.trim_end_matches("::{{closure}}");
        }
    }
};

#[cfg(not(any(feature = "tracing", feature = "metrics")))]
const _: () = {
    impl Names<'_> {
        #[inline]
        pub(crate) fn new(_: &str, _: &'static str) -> Self {
            Self { lifetime: PhantomData }
        }
    }

    impl Subject {
        pub(crate) fn update(&mut self, _: Names<'_>) {}
    }
};

/// The path of an item declared on the spot, which starts with that of the enclosing function.
#[cfg(any(feature = "tracing", feature = "metrics"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __function_path {
    () => {{
        fn __here() {}
        ::core::any::type_name_of_val(&__here)
    }};
}

#[cfg(not(any(feature = "tracing", feature = "metrics")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __function_path {
    () => {
        ""
    };
}
