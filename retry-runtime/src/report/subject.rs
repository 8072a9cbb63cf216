//! Which function or supervisor a report is about.

#[cfg(any(feature = "tracing", feature = "metrics"))]
use std::{string::ToString, sync::Arc};

/// A call's names. They are kept from its first failure, so that a success has no need to read them.
#[derive(Debug, Default)]
pub(crate) struct Subject {
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    pub(super) name: Arc<str>,
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    pub(super) function: &'static str,
}

impl Subject {
    #[cfg(any(feature = "tracing", feature = "metrics"))]
    pub(crate) fn update(&mut self, name: &str, function: &'static str) {
        if *self.name != *name {
            self.name = crate::escape::Escaped(name).to_string().into();
        }
        let function = function.strip_suffix("::__here").unwrap_or(function);
        self.function = function.trim_end_matches("::{{closure}}");
    }

    #[cfg(not(any(feature = "tracing", feature = "metrics")))]
    pub(crate) fn update(&mut self, _: &str, _: &'static str) {}
}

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
