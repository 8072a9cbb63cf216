//! The methods that builders share. They are macros because trait methods cannot be `const`.

/// Limits and conversions, for a builder with a `common` field and a `schedule` method.
macro_rules! policy_methods {
    ($builder:ident) => {
        impl $builder {
            /// Stops after this many waits, so after one more call than that. Unlimited by default.
            pub const fn max_retries(mut self, retries: u32) -> Self {
                self.common.limits.max_retries = Some(retries);
                self
            }

            /// Stops once the waits handed out add up to `total` or more. Unlimited by default.
            pub const fn max_elapsed(mut self, total: core::time::Duration) -> Self {
                self.common.limits.max_elapsed = Some(total);
                self
            }

            /// The same policy as data: `Policy::from`, for use in a `const`.
            #[inline]
            pub const fn into_policy(self) -> crate::Policy {
                self.common.with(self.schedule())
            }
        }

        impl From<$builder> for crate::Policy {
            fn from(builder: $builder) -> Self {
                builder.into_policy()
            }
        }

        impl crate::policy::BuiltIn for $builder {
            #[inline]
            fn copy(&self) -> crate::Policy {
                self.into_policy()
            }
        }

        impl crate::BackOff for $builder {
            type Execution = crate::PolicyExecution;

            #[inline]
            fn start(&self) -> Self::Execution {
                crate::BackOff::start(&self.into_policy())
            }

            #[inline]
            fn to_policy(&self) -> Option<crate::Policy> {
                Some(self.into_policy())
            }
        }
    };
}

/// `initial` and `max`, for a builder with a `bounds` field.
macro_rules! bounds_methods {
    ($builder:ident) => {
        impl $builder {
            /// The wait that the schedule starts from, 2 s by default. It is clamped to `max`.
            pub const fn initial(mut self, initial: core::time::Duration) -> Self {
                self.bounds.initial = initial;
                self
            }

            /// The longest wait, jitter included, 30 s by default.
            pub const fn max(mut self, max: core::time::Duration) -> Self {
                self.bounds.max = max;
                self
            }

            /// Holds `const` expressions to a rule that the macro can only check for literals.
            #[doc(hidden)]
            #[track_caller]
            pub const fn require_ordered(self) -> Self {
                crate::policy::rules::enforce(crate::policy::rules::ordered(self.bounds));
                self
            }
        }
    };
}

macro_rules! jitter_methods {
    ($builder:ident) => {
        impl $builder {
            /// Spreads each wait at random. None by default.
            ///
            /// The `Platform` bound holds wherever the target has random numbers. Elsewhere, use
            /// [`seeded_jitter`](Self::seeded_jitter).
            ///
            /// # Panics
            ///
            /// If a fraction is outside 0 to 1.
            #[track_caller]
            pub const fn jitter(mut self, jitter: crate::Jitter) -> Self
            where
                for<'a> crate::platform::Platform<'a>: crate::platform::HasEntropy,
            {
                crate::policy::rules::enforce(crate::policy::rules::jitter(jitter));
                self.common.jitter = jitter;
                self
            }

            /// The fallible form of [`jitter`](Self::jitter), with the same `Platform` bound.
            ///
            /// # Errors
            ///
            /// If a fraction is outside 0 to 1.
            pub fn try_jitter(self, jitter: crate::Jitter) -> Result<Self, crate::PolicyError>
            where
                for<'a> crate::platform::Platform<'a>: crate::platform::HasEntropy,
            {
                crate::policy::rules::jitter(jitter)?;
                Ok(self.jitter(jitter))
            }

            /// Like [`jitter`](Self::jitter), but every run draws the same numbers, from `seed`.
            /// On a target with no random numbers, pass a seed that differs between devices.
            ///
            /// # Panics
            ///
            /// If a fraction is outside 0 to 1.
            #[track_caller]
            pub const fn seeded_jitter(mut self, jitter: crate::Jitter, seed: u64) -> Self {
                crate::policy::rules::enforce(crate::policy::rules::jitter(jitter));
                self.common.jitter = jitter;
                self.common.seed = Some(seed);
                self
            }
        }
    };
}
