//! What stands between the parentheses of `#[retry(..)]`.

mod callback;
mod control;
mod entry;
mod literal;
mod pattern;
mod read;

use retry_runtime::__language::{Control, Draft, Field, Kind, Setting};
use syn::{Expr, Ident, Path};

pub(crate) use callback::Callback;
pub(crate) use pattern::Pattern;

#[derive(Default)]
pub(crate) struct Options {
    /// The policy as the runtime's rules see it. Expressions are opaque to it.
    pub(crate) draft: Draft<proc_macro2::Span>,
    pub(crate) schedule: Schedule,
    /// The counts, `max_elapsed`, `deadline` and `seed`.
    pub(crate) limits: Vec<(Field, Given)>,
    /// The name of each control as it was written, even if its value was refused.
    names: Vec<(Control, Ident)>,

    pub(crate) policy: Option<Expr>,
    pub(crate) on: Option<Pattern>,
    pub(crate) except: Option<Pattern>,
    pub(crate) when: Option<Callback>,
    pub(crate) until: Option<Callback>,
    pub(crate) retry_after: Option<Callback>,
    pub(crate) max_retry_after: Option<Given>,
    pub(crate) timeout: Option<Given>,
    pub(crate) on_timeout: Option<Callback>,
    pub(crate) budget: Option<Expr>,
    pub(crate) cancel: Option<Expr>,
    pub(crate) on_retry: Option<Callback>,
    pub(crate) on_finish: Option<Callback>,
    pub(crate) recover: Option<Callback>,
    pub(crate) clone: Vec<Ident>,
    pub(crate) attempt: Option<Ident>,
    pub(crate) sleep: Option<Callback>,
    pub(crate) name: Option<Expr>,
    pub(crate) krate: Option<Path>,
}

#[derive(Default)]
pub(crate) struct Schedule {
    /// `None` if the default applies.
    pub(crate) kind: Option<(Kind, Ident)>,
    /// In the order written. `delays` has one for each wait.
    pub(crate) arguments: Vec<(Field, Given)>,
}

/// A value as it was written, and what it means if it is a literal.
pub(crate) struct Given {
    pub(crate) expr: Expr,
    pub(crate) setting: Setting,
}

impl Given {
    pub(crate) fn is_literal(&self) -> bool {
        self.setting != Setting::Opaque
    }
}

impl Options {
    pub(crate) fn written(&self, control: Control) -> Option<&Ident> {
        self.names.iter().find_map(|(written, name)| (*written == control).then_some(name))
    }

    pub(crate) fn limit(&self, field: Field) -> Option<&Given> {
        self.limits.iter().find_map(|(written, given)| (*written == field).then_some(given))
    }
}

impl Schedule {
    /// The arguments that are not literals.
    pub(crate) fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.arguments.iter().filter(|(_, given)| !given.is_literal()).map(|(_, given)| &given.expr)
    }
}
