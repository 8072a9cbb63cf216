use core::time::Duration;

use crate::policy::Jitter;

/// Turns the value of `jitter = CONST` into a [`Jitter`] by its type, as a `const` trait would.
/// The method's name is what a user reads when the type is wrong.
#[derive(Debug)]
pub struct JitterValue<T>(pub T);

impl JitterValue<Jitter> {
    /// The value itself.
    pub const fn duration_or_fraction_or_jitter(self) -> Jitter {
        self.0
    }
}

impl JitterValue<Duration> {
    /// Spring's jitter.
    pub const fn duration_or_fraction_or_jitter(self) -> Jitter {
        Jitter::Duration(self.0)
    }
}

impl JitterValue<f64> {
    /// A share of the wait.
    pub const fn duration_or_fraction_or_jitter(self) -> Jitter {
        Jitter::Fraction(self.0)
    }
}
