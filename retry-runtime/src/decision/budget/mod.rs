mod tokens;

use core::sync::atomic::AtomicUsize;

use crate::PolicyError;
use crate::policy::rules;
use tokens::Tokens;

/// Tokens are counted in thousandths, so that sums are exact.
const SCALE: usize = 1000;

/// Stops retries while most calls fail, so that they do not pile onto a service that is down.
///
/// It follows gRPC's retry throttling. It starts full. A retryable failure takes one token, and a
/// success gives back `token_ratio`. If a failure leaves half or less, that call ends. First
/// attempts always run. It takes no lock, and a success writes nothing while it is full.
///
/// Share one among all calls to a service, in a `static`, a field or an `Arc`:
///
/// ```
/// use reattempt::{Budget, retry};
///
/// static BUDGET: Budget = Budget::new(4, 0.1);
///
/// #[retry(fixed("1ms"), forever, budget = BUDGET, attempt = n)]
/// fn call() -> Result<(), u32> {
///     Err(n)
/// }
///
/// assert_eq!(call(), Err(2));
/// assert_eq!(call(), Err(1));
/// assert_eq!(BUDGET.tokens(), 1.0);
/// ```
#[derive(Debug)]
pub struct Budget(Tokens<AtomicUsize>);

impl Budget {
    /// A full budget. Three decimals of `token_ratio` count.
    ///
    /// # Panics
    ///
    /// If `max_tokens` is 0 (or over 4,294,967 on a 32-bit target), or `token_ratio` is neither 0
    /// nor a finite number of at least 0.001.
    #[track_caller]
    pub const fn new(max_tokens: u32, token_ratio: f64) -> Self {
        rules::enforce(rules::budget(max_tokens, token_ratio));
        let max = max_tokens as usize * SCALE;
        // The nudge keeps 1.001, which is stored as 1.000999.., from losing its last decimal.
        let refund = (token_ratio * SCALE as f64 + 1e-6) as usize;
        Self(Tokens { count: AtomicUsize::new(max), max, cost: SCALE, refund })
    }

    /// The fallible form of [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// Where `new` would panic.
    pub fn try_new(max_tokens: u32, token_ratio: f64) -> Result<Self, PolicyError> {
        rules::budget(max_tokens, token_ratio)?;
        Ok(Self::new(max_tokens, token_ratio))
    }

    /// How many tokens there are now.
    pub fn tokens(&self) -> f64 {
        self.0.count() as f64 / SCALE as f64
    }

    /// For a loop of your own: gives back `token_ratio`.
    #[inline]
    pub fn record_success(&self) {
        self.0.deposit();
    }

    /// For a loop of your own: takes a token, and says whether a retry is still allowed.
    #[must_use]
    pub fn record_failure(&self) -> bool {
        self.0.withdraw()
    }
}

/// Finds the budget behind any reference or smart pointer.
#[inline]
pub const fn budget(budget: &Budget) -> &Budget {
    budget
}

/// The same for one that is named like an item. rustc shows the comment below in its error.
#[inline]
pub const fn static_budget<'a>(budget: &'a Budget) -> &'a Budget
where
    'a: 'static, // Declare the budget `static`: each use of a `const` is a new, full copy.
{
    budget
}
