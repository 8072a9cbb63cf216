/// A return type that can say whether the attempt succeeded.
///
/// `Result` and `Option` implement it, under any alias. Implement it to retry a function that
/// returns a type of your own:
///
/// ```
/// use reattempt::{Outcome, retry};
///
/// struct ExitCode(i32);
///
/// impl Outcome for ExitCode {
///     type Value = Self;
///
///     fn value(&self) -> Option<&Self> {
///         (self.0 == 0).then_some(self)
///     }
/// }
///
/// #[retry(fixed("1ms"), attempt = n)]
/// fn run() -> ExitCode {
///     ExitCode(if n < 3 { 1 } else { 0 })
/// }
///
/// assert_eq!(run().0, 0);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot fail, so there is nothing to retry",
    label = "not a `Result` or an `Option`",
    note = "return a `Result` or an `Option`, or implement `reattempt::Outcome` for this type",
    note = "a function that returns a future must be an `async fn` or end in an `async` block",
    note = "in `retrying!`, await a future in an async closure: `async || fetch().await`"
)]
pub trait Outcome {
    /// What a success holds, and `until` sees.
    type Value;

    /// The value of a success, or `None` for a failure.
    fn value(&self) -> Option<&Self::Value>;

    /// The `error_type` of a failure in logs.
    #[doc(hidden)]
    fn error_type(&self) -> Option<&'static str> {
        self.value().is_none().then(core::any::type_name::<Self>)
    }
}

/// An [`Outcome`] whose failures hold an error, as `on`, `except`, `when`, `recover` and `timeout`
/// need. `Result` implements it.
///
/// ```
/// use reattempt::{Fallible, Outcome, retry};
///
/// #[derive(Debug, PartialEq)]
/// struct Status(u16);
///
/// impl Outcome for Status {
///     type Value = u16;
///
///     fn value(&self) -> Option<&u16> {
///         (self.0 < 400).then_some(&self.0)
///     }
/// }
///
/// impl Fallible for Status {
///     type Error = u16;
///
///     fn error(&self) -> Option<&u16> {
///         (self.0 >= 400).then_some(&self.0)
///     }
///
///     fn into_error(self) -> Result<u16, Self> {
///         self.error().copied().ok_or(self)
///     }
///
///     fn from_error(code: u16) -> Self {
///         Self(code)
///     }
/// }
///
/// #[retry(fixed("1ms"), on = 503, attempt = n)]
/// fn get() -> Status {
///     Status(if n == 1 { 503 } else { 404 })
/// }
///
/// assert_eq!(get(), Status(404));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no error for this option to work with",
    label = "needs a function that returns a `Result`",
    note = "every `None` is retried; return a `Result` to tell failures apart, or use `until` to test a value",
    note = "for a type of your own, implement `reattempt::Fallible`"
)]
pub trait Fallible: Outcome + Sized {
    /// What a failure holds.
    type Error;

    /// The error of a failure, or `None` for a success.
    fn error(&self) -> Option<&Self::Error>;

    /// Takes the error out of a failure.
    ///
    /// # Errors
    ///
    /// Gives a success back as it is.
    fn into_error(self) -> Result<Self::Error, Self>;

    /// The failure that holds `error`.
    fn from_error(error: Self::Error) -> Self;
}

#[diagnostic::do_not_recommend]
impl<T> Outcome for Option<T> {
    type Value = T;

    fn value(&self) -> Option<&T> {
        self.as_ref()
    }

    fn error_type(&self) -> Option<&'static str> {
        None
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Outcome for Result<T, E> {
    type Value = T;

    // These two are compiled again for each return type, and so would be every method that they called.
    fn value(&self) -> Option<&T> {
        let Ok(value) = self else { return None };
        Some(value)
    }

    fn error_type(&self) -> Option<&'static str> {
        let Err(_) = self else { return None };
        Some(core::any::type_name::<E>())
    }
}

#[diagnostic::do_not_recommend]
impl<T, E> Fallible for Result<T, E> {
    type Error = E;

    fn error(&self) -> Option<&E> {
        self.as_ref().err()
    }

    fn into_error(self) -> Result<E, Self> {
        match self {
            Err(error) => Ok(error),
            success => Err(success),
        }
    }

    fn from_error(error: E) -> Self {
        Err(error)
    }
}

/// Names `!` on stable Rust.
pub(crate) type Never = <fn() -> ! as Function>::Output;

/// A function pointer.
pub trait Function {
    /// What it returns.
    type Output;
}

impl<R> Function for fn() -> R {
    type Output = R;
}
