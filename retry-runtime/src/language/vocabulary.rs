//! The words of the language, and where each may stand.

use super::error::{Cause, Excerpt, PolicyError};
use super::suggest::{same_letters, suggest};

/// An enum whose variants are words.
macro_rules! words {
    ($(#[$doc:meta])* $words:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $words {
            $(#[doc = $name] $variant,)*
        }

        impl $words {
            /// Every word, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word as it is written.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

words! {
    /// A schedule.
    Kind {
        Exponential = "exponential",
        Fixed = "fixed",
        Linear = "linear",
        Fibonacci = "fibonacci",
        Decorrelated = "decorrelated",
        Delays = "delays",
    }
}

words! {
    /// A part of a policy that has a value.
    Field {
        Initial = "initial",
        Multiplier = "multiplier",
        Step = "step",
        Max = "max",
        Interval = "interval",
        Jitter = "jitter",
        Delays = "delays",
        MaxAttempts = "max_attempts",
        MaxRetries = "max_retries",
        MaxElapsed = "max_elapsed",
        Deadline = "deadline",
        Forever = "forever",
        Seed = "seed",
    }
}

words! {
    /// An option that holds code, so only the attribute has it.
    Control {
        Policy = "policy",
        On = "on",
        Except = "except",
        When = "when",
        Until = "until",
        RetryAfter = "retry_after",
        MaxRetryAfter = "max_retry_after",
        Timeout = "timeout",
        OnTimeout = "on_timeout",
        Budget = "budget",
        Cancel = "cancel",
        OnRetry = "on_retry",
        OnFinish = "on_finish",
        Recover = "recover",
        Clone = "clone",
        Attempt = "attempt",
        Sleep = "sleep",
        Name = "name",
        Crate = "crate",
    }
}

impl Kind {
    /// What may stand between the schedule's parentheses.
    pub const fn arguments(self) -> &'static [Field] {
        use Field::{Delays, Initial, Interval, Jitter, Max, Multiplier, Step};
        match self {
            Self::Exponential => &[Initial, Multiplier, Max, Jitter],
            Self::Fixed => &[Interval, Jitter],
            Self::Linear => &[Initial, Step, Max, Jitter],
            Self::Fibonacci => &[Initial, Max, Jitter],
            Self::Decorrelated => &[Initial, Max],
            Self::Delays => &[Delays],
        }
    }

    /// The argument called `written`.
    #[inline]
    pub fn argument(self, written: &str, dialect: Dialect) -> Result<Field, PolicyError> {
        let arguments = self.arguments().iter().copied();
        Place::Arguments(self, dialect).find(written, arguments, Field::name)
    }

    #[cfg(feature = "serde")]
    #[inline]
    pub(super) fn find(written: &str) -> Result<Self, PolicyError> {
        let kind = Place::KindValue.find(written, Self::ALL.iter().copied(), Self::name);
        kind.map_err(|error| error.in_field("kind"))
    }
}

impl Field {
    /// The options that end the retries.
    pub(super) const LIMITS: [Self; 4] =
        [Self::MaxAttempts, Self::MaxRetries, Self::MaxElapsed, Self::Deadline];

    /// The first schedule that takes this as an argument, unless it is an option.
    #[inline]
    pub fn schedule(self) -> Option<Kind> {
        Kind::ALL.iter().copied().find(|kind| kind.arguments().contains(&self))
    }

    /// The key of a flat table called `written`. `None` is `kind`.
    #[cfg(feature = "serde")]
    #[inline]
    pub(super) fn key(written: &str) -> Result<Option<Self>, PolicyError> {
        let keys = Self::ALL.iter().copied().map(Some).chain([None]);
        Place::Table.find(written, keys, |key| key.map_or("kind", Self::name))
    }
}

/// Who wrote a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A programmer, in Rust. Spelling is exact.
    Attribute,
    /// An operator, in a file or a variable. Letter case, `-` and `_` do not matter.
    Data,
}

/// Any word of the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word {
    /// A schedule.
    Schedule(Kind),
    /// A schedule's argument, or a limit.
    Field(Field),
    /// An option of the attribute alone.
    Control(Control),
}

impl Word {
    /// The top-level option called `written`.
    #[inline]
    pub fn option(written: &str, dialect: Dialect) -> Result<Self, PolicyError> {
        let place = Place::Options(dialect);
        place.find(written, Self::all().filter(|word| place.admits(*word)), Self::name)
    }

    /// Whether `written` is a word of the language, in any place.
    #[inline]
    pub fn is_known(written: &str) -> bool {
        Self::all().any(|word| word.name() == written)
    }

    /// The word as it is written.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Schedule(kind) => kind.name(),
            Self::Field(field) => field.name(),
            Self::Control(control) => control.name(),
        }
    }

    /// Walks the three lists by index, which compiles to far less than a chain of iterators.
    #[inline]
    pub(super) fn all() -> impl Iterator<Item = Self> + Clone {
        const FIELDS: usize = Kind::ALL.len();
        const CONTROLS: usize = FIELDS + Field::ALL.len();
        (0..CONTROLS + Control::ALL.len()).map(|index| match index {
            ..FIELDS => Self::Schedule(Kind::ALL[index]),
            FIELDS..CONTROLS => Self::Field(Field::ALL[index - FIELDS]),
            _ => Self::Control(Control::ALL[index - CONTROLS]),
        })
    }
}

/// Where a word was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only serde reads tables"))]
pub(super) enum Place {
    Options(Dialect),
    Arguments(Kind, Dialect),
    Table,
    KindValue,
}

impl Place {
    #[inline]
    pub(super) fn admits(self, word: Word) -> bool {
        match (self, word) {
            (Self::Options(_), Word::Field(field)) => field.schedule().is_none(),
            (Self::Arguments(kind, _), Word::Field(field)) => kind.arguments().contains(&field),
            (Self::Options(_) | Self::KindValue, Word::Schedule(_))
            | (Self::Options(Dialect::Attribute), Word::Control(_))
            | (Self::Table, Word::Field(_)) => true,
            _ => false,
        }
    }

    #[inline]
    pub(super) fn dialect(self) -> Dialect {
        match self {
            Self::Options(dialect) | Self::Arguments(_, dialect) => dialect,
            Self::Table | Self::KindValue => Dialect::Data,
        }
    }

    fn find<T: Copy>(
        self,
        written: &str,
        mut admitted: impl Iterator<Item = T>,
        name: fn(T) -> &'static str,
    ) -> Result<T, PolicyError> {
        let is_written = |name: &str| match self.dialect() {
            Dialect::Attribute => name == written,
            Dialect::Data => same_letters(name, written),
        };
        admitted.find(|word| is_written(name(*word))).ok_or_else(|| {
            match Word::all().find(|word| is_written(word.name())) {
                Some(word) => PolicyError::new(word.name(), Cause::Misplaced(word, self)),
                None => PolicyError::without_field(Cause::Unknown {
                    written: Excerpt::of(written),
                    place: self,
                    meant: suggest(written, self),
                }),
            }
        })
    }
}
