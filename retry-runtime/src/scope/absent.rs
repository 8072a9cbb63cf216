//! Without `std` there are no thread-locals, so no scope is ever in force.

use super::{Allowance, MaybeTotal, Scope};

/// The `HasStd` bound keeps generated code from making one.
#[derive(Clone, Debug)]
pub struct Total;

impl Total {
    pub(crate) fn new(_: Allowance) -> Self {
        Self
    }

    pub(crate) fn update(&self, _: impl FnOnce(&mut Allowance)) {}
}

/// Has nothing to put back.
#[derive(Debug)]
pub struct Entered;

impl Entered {
    pub(super) fn new(_: &Scope<impl MaybeTotal>) -> Self {
        Self
    }
}

pub(crate) fn for_each_allowance(_: Option<&Total>, _: &mut dyn FnMut(&mut Allowance)) {}
