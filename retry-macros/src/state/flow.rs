//! Keeps the changes that may have been made on the way to each point of a body.

use quote::ToTokens;

use super::{Change, Hazard, Place};

/// What holds at one point, whichever way led there.
#[derive(Clone, Default)]
pub(super) struct Point {
    /// The indices of the changes on any of those ways.
    changes: Vec<usize>,
    /// The places that were reset on all of them, so that an earlier attempt has no bearing on them.
    reset: Vec<Place>,
}

pub(super) struct Flow<'a> {
    /// `None` where the code cannot be reached, as after a `return`.
    pub(super) here: Option<Point>,
    /// Each change, with the first step found that can fail after it.
    changes: Vec<(Change<'a>, Option<&'a dyn ToTokens>)>,
    /// The steps so far that can fail.
    pub(super) steps: Vec<&'a dyn ToTokens>,
    pub(super) reads: Vec<Place>,
}

impl<'a> Flow<'a> {
    pub(super) fn new() -> Self {
        let here = Some(Point::default());
        Self { here, changes: Vec::new(), steps: Vec::new(), reads: Vec::new() }
    }

    pub(super) fn change(&mut self, change: Change<'a>) {
        let Some(here) = &mut self.here else { return };
        if !here.reset.iter().any(|reset| reset.contains(&change.access.place)) {
            here.changes.push(self.changes.len());
            self.changes.push((change, None));
        }
    }

    /// Notes that the body overwrites `place`. That is no reset, and gives `false`, if it has read
    /// the place before.
    pub(super) fn reset(&mut self, place: &Place) -> bool {
        let is_unread = !self.reads.iter().any(|read| place.contains(read));
        if let Some(here) = self.here.as_mut().filter(|_| is_unread) {
            here.reset.push(place.clone());
        }
        is_unread
    }

    pub(super) fn can_fail(&mut self, step: &'a dyn ToTokens) {
        self.steps.push(step);
        for &index in self.here.iter().flat_map(|here| &here.changes) {
            self.changes[index].1.get_or_insert(step);
        }
    }

    pub(super) fn hazards(self) -> Vec<Hazard<'a>> {
        let hazard = |(change, step): (_, Option<_>)| Some(Hazard { change, step: step? });
        self.changes.into_iter().filter_map(hazard).collect()
    }
}

/// Makes `point` one that can also be reached from `other`.
pub(super) fn join(point: &mut Option<Point>, other: Option<Point>) {
    match (point.as_mut(), other) {
        (Some(point), Some(other)) => {
            point.changes.extend(other.changes);
            point.changes.sort_unstable();
            point.changes.dedup();
            point.reset.retain(|place| other.reset.iter().any(|reset| reset.contains(place)));
        }
        (None, other) => *point = other,
        (Some(_), None) => {}
    }
}
