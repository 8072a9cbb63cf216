//! Finds the word that someone wrote, or says what they may have meant.

use super::suggest::{same_letters, suggest};
use crate::error::{Cause, Excerpt, PolicyError};
use crate::vocabulary::{Dialect, Field, Kind, Place, Word};

impl Word {
    /// The top-level option called `written`.
    #[inline]
    pub fn option(written: &str, dialect: Dialect) -> Result<Self, PolicyError> {
        let place = Place::Options(dialect);
        place.find(written, Self::all().filter(|word| place.admits(*word)), Self::name)
    }
}

impl Kind {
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
    /// The key of a flat table called `written`. `None` is `kind`.
    #[cfg(feature = "serde")]
    #[inline]
    pub(super) fn key(written: &str) -> Result<Option<Self>, PolicyError> {
        let keys = Self::ALL.iter().copied().map(Some).chain([None]);
        Place::Table.find(written, keys, |key| key.map_or("kind", Self::name))
    }
}

impl Place {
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
                None => {
                    let (meant, note) = suggest(written, self);
                    let written = Excerpt::of(written);
                    PolicyError::without_field(Cause::Unknown { written, place: self, meant, note })
                }
            }
        })
    }
}
