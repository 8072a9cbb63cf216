//! Reads `budget = EXPR`.

use crate::engine::Budget;

/// Finds the budget behind any reference or smart pointer.
#[inline]
pub const fn budget(budget: &Budget) -> &Budget {
    budget
}

/// Like `budget`, but refuses a `const`, which would be a new budget at each use. rustc shows the
/// comment below in its error.
#[inline]
pub const fn static_budget<'a>(budget: &'a Budget) -> &'a Budget
where
    'a: 'static, // Declare the budget `static`: each use of a `const` is a new, full copy.
{
    budget
}
