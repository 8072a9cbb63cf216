use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use retry_runtime::__language::Control;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Pat, Result, Token};

use crate::syntax::expr::{is_call_of, sole_expression, ungroup};

/// The value of an option that is called with one argument, or for `recover` one or two.
pub(crate) enum Callback {
    /// A path, a variable, or any other expression that gives a function.
    Function(Expr),
    Closure(ExprClosure),
    /// `async |x| ..` or `|x| async { .. }`, taken apart to be inlined.
    Async {
        keyword: Token![async],
        parameters: Vec<Pat>,
        body: TokenStream,
    },
}

impl Callback {
    pub(super) fn read(name: &str, example: &str, expr: &Expr) -> Result<Self> {
        let refuse = |fault| {
            Error::new_spanned(expr, format!("`{name}` takes {fault}, as in `{name} = {example}`"))
        };
        let closure = match ungroup(expr) {
            Expr::Closure(closure) => closure,
            Expr::Lit(_) | Expr::Async(_) => return Err(refuse("a closure or a function")),
            _ => return Ok(Self::Function(expr.clone())),
        };
        match (closure.inputs.len(), name == Control::Recover.name()) {
            (1, _) | (2, true) => {}
            (_, true) => return Err(refuse("a closure with `|error|` or `|error, end|`")),
            (_, false) => return Err(refuse("a closure with one parameter")),
        }
        let parameters = closure.inputs.iter().cloned().collect();
        Ok(match (closure.asyncness, sole_expression(&closure.body)) {
            (Some(keyword), _) => {
                Self::Async { keyword, parameters, body: closure.body.to_token_stream() }
            }
            (None, Expr::Async(block)) => Self::Async {
                keyword: block.async_token,
                parameters,
                body: block.block.to_token_stream(),
            },
            (None, _) => Self::Closure(closure.clone()),
        })
    }

    /// Whether only its type can tell if it returns a future.
    pub(crate) fn may_return_future(&self) -> bool {
        match self {
            Self::Function(_) => true,
            Self::Closure(closure) => match sole_expression(&closure.body) {
                // `Default::default()` takes its type from us, so we must not wait for it to tell.
                call @ Expr::Call(_) => !is_call_of(call, "Default", "default"),
                body => matches!(body, Expr::MethodCall(_)),
            },
            Self::Async { .. } => false,
        }
    }

    pub(crate) fn parameter_count(&self) -> usize {
        match self {
            Self::Function(_) => 1,
            Self::Closure(closure) => closure.inputs.len(),
            Self::Async { parameters, .. } => parameters.len(),
        }
    }

    pub(crate) fn span(&self) -> Span {
        match self {
            Self::Function(function) => function.span(),
            Self::Closure(closure) => closure.span(),
            Self::Async { keyword, .. } => keyword.span,
        }
    }
}
