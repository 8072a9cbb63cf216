//! The rules that span several fields.

use super::{Draft, Source};
use crate::error::{Cause, PolicyError};
use crate::language::value::Setting;
use crate::policy::rules;
use crate::vocabulary::{Dialect, Field, Kind, Place, Word};

impl<At: Copy> Draft<At> {
    /// The mistakes that show only once everything is read.
    pub fn faults(&self) -> impl Iterator<Item = (PolicyError, At)> {
        let rules = [
            Self::stray_argument,
            Self::initial_above_max,
            Self::unreachable_limit,
            Self::unused_seed,
        ];
        rules.into_iter().filter_map(|rule| rule(self))
    }

    /// A flat table lets any argument stand beside any `kind`.
    fn stray_argument(&self) -> Option<(PolicyError, At)> {
        let Source::Schedule(kind) = self.source() else { return None };
        let place = Place::Arguments(kind, Dialect::Data);
        let stray = Field::ALL.iter().find(|field| {
            let is_read = self.is_set(**field) && !self.is_opaque(**field);
            let is_written = is_read || (**field == Field::Delays && !self.delays.is_empty());
            is_written && field.schedule().is_some() && !place.admits(Word::Field(**field))
        });
        match (stray, self.source) {
            (Some(&field), _) => {
                self.blame(field, PolicyError::new(field.name(), Cause::WrongKind(field, kind)))
            }
            (None, Some((_, at))) if kind == Kind::Delays && !self.is_set(Field::Delays) => {
                Some((rules::delay_count(0).err()?.into(), at))
            }
            (None, _) => None,
        }
    }

    fn initial_above_max(&self) -> Option<(PolicyError, At)> {
        if self.is_opaque(Field::Initial) || self.is_opaque(Field::Max) {
            return None;
        }
        let error = PolicyError::from(rules::ordered(self.bounds()).err()?);
        self.blame(Field::Initial, error.clone()).or_else(|| self.blame(Field::Max, error))
    }

    fn unreachable_limit(&self) -> Option<(PolicyError, At)> {
        let total = self.sole_max_elapsed()?;
        let is_known = !Field::ALL.iter().any(|f| f.schedule().is_some() && self.is_opaque(*f));
        let violation = rules::reachable(self.policy().never_waits(), total).err()?;
        self.blame(Field::MaxElapsed, violation.into())
            .filter(|_| is_known && self.initial_above_max().is_none())
    }

    fn unused_seed(&self) -> Option<(PolicyError, At)> {
        let is_random = self.may_be_random() || self.has_random_case;
        let phrase = "has nothing to seed; it is for a schedule with `jitter`, or `decorrelated`";
        self.blame(Field::Seed, PolicyError::phrase("seed", phrase)).filter(|_| !is_random)
    }

    fn is_opaque(&self, field: Field) -> bool {
        self.get(field) == Some(Setting::Opaque)
    }

    fn blame(&self, field: Field, error: PolicyError) -> Option<(PolicyError, At)> {
        self.settings[field as usize].map(|(_, at)| (error, at))
    }
}
