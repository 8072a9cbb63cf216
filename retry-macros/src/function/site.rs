//! Finds the block to retry. It is the function's body, unless the function returns an async block
//! or a macro that ran earlier has wrapped the body.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::Signature;

use super::rename_self;
use super::tokens::{back, contains_ident, inside, is_group, is_ident, is_punct, regroup, ungroup};

/// Methods that turn a future into another with the same output.
const FUTURE_ADAPTERS: [&str; 6] =
    ["boxed", "boxed_local", "fuse", "instrument", "in_current_span", "with_current_subscriber"];

#[derive(Clone)]
pub(crate) struct Site {
    pub(crate) body: Group,
    pub(crate) is_async: bool,
    pub(super) kind: Kind,
    /// The groups round `body`, outermost first.
    frames: Vec<Frame>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// The function runs the body itself.
    Direct,
    /// A plain function returns it as an async block.
    Future,
    /// The same, written by `#[async_trait]`, which first moves the arguments into locals.
    AsyncTrait,
}

#[derive(Clone)]
struct Frame {
    group: Group,
    before: Vec<TokenTree>,
    after: Vec<TokenTree>,
}

impl Site {
    pub(super) fn find(signature: &Signature, body: Group) -> Self {
        let is_async = signature.asyncness.is_some();
        let mut site = Self { body, is_async, kind: Kind::Direct, frames: Vec::new() };
        if !is_async && site.enter_returned_block() {
            site.is_async = true;
            site.kind = Kind::Future;
            if site.enter_where(async_trait_body) {
                site.kind = Kind::AsyncTrait;
            } else if site.enter_where(instrumented_future) {
                site.enter_where(logged_future);
            }
        } else {
            site.enter_where(instrumented_body);
        }
        site
    }

    /// Whether the function returns before the attempts begin.
    pub(crate) fn is_returned_future(&self) -> bool {
        self.kind == Kind::Future
    }

    /// Makes options that mention `self` work at the site.
    pub(crate) fn adopt(&self, options: TokenStream) -> TokenStream {
        if self.kind == Kind::AsyncTrait { rename_self(options) } else { options }
    }

    /// The tokens that run once before the site and may declare what it captures.
    pub(super) fn preamble(&mut self) -> Option<&mut Vec<TokenTree>> {
        let frame = match self.kind {
            Kind::Direct => None,
            Kind::Future => self.frames.first_mut(),
            Kind::AsyncTrait => self.frames.last_mut(),
        };
        frame.map(|frame| &mut frame.before)
    }

    /// The function's body, with `statements` at the site.
    pub(super) fn replace(&self, statements: TokenStream) -> Group {
        let mut inner = regroup(&self.body, statements);
        for Frame { group, before, after } in self.frames.iter().rev() {
            inner = regroup(group, code!(#(#before)* #inner #(#after)*));
        }
        inner
    }

    fn enter(&mut self, mut tokens: Vec<TokenTree>, index: usize) -> bool {
        let Some(TokenTree::Group(inner)) = tokens.get(index).cloned().map(ungroup) else {
            return false;
        };
        let after = tokens.split_off(index + 1);
        tokens.pop();
        let group = std::mem::replace(&mut self.body, inner);
        self.frames.push(Frame { group, before: tokens, after });
        true
    }

    fn leave(&mut self) {
        if let Some(frame) = self.frames.pop() {
            self.body = frame.group;
        }
    }

    /// Enters the first group, at any depth, that `pick` points out among its siblings.
    fn enter_where(&mut self, pick: fn(&[TokenTree]) -> Option<usize>) -> bool {
        let tokens = inside(&self.body);
        if let Some(index) = pick(&tokens) {
            return self.enter(tokens, index);
        }
        for (index, token) in tokens.iter().enumerate() {
            if let TokenTree::Group(group) = token {
                if holds(group, pick) && self.enter(tokens.clone(), index) {
                    return self.enter_where(pick);
                }
            }
        }
        false
    }

    /// Enters the async block that the body ends in, boxed or not.
    fn enter_returned_block(&mut self) -> bool {
        let mut tokens = inside(&self.body);
        let Some(mut last) = tail(&tokens) else { return false };
        if is_group(tokens.get(last), Delimiter::Brace) {
            // Options may use arguments that the block alone would not have captured.
            if is_ident(back(&tokens, last, 1), "async") {
                tokens.insert(last, Ident::new("move", Span::call_site()).into());
                last += 1;
            }
            return is_async_move(&tokens, last) && self.enter(tokens, last);
        }
        if !is_wrapper(&tokens, last) || !self.enter(tokens, last) {
            return false;
        }
        self.enter_returned_block() || {
            self.leave();
            false
        }
    }
}

fn holds(group: &Group, pick: fn(&[TokenTree]) -> Option<usize>) -> bool {
    let tokens = inside(group);
    pick(&tokens).is_some()
        || tokens.iter().any(|token| matches!(token, TokenTree::Group(inner) if holds(inner, pick)))
}

/// The last token of the value that `tokens` end in, less any future adapters.
fn tail(tokens: &[TokenTree]) -> Option<usize> {
    let mut last = tokens.len().checked_sub(1)?;
    let mut last_statement =
        tokens[..last].iter().rev().take_while(|token| !is_punct(Some(token), ';'));
    let is_return =
        is_punct(tokens.last(), ';') && last_statement.any(|token| is_ident(Some(token), "return"));
    if is_return || is_punct(tokens.last(), ',') {
        last = last.checked_sub(1)?;
    }
    while is_punct(back(tokens, last, 2), '.')
        && FUTURE_ADAPTERS.iter().any(|name| is_ident(back(tokens, last, 1), name))
    {
        last = last.checked_sub(3)?;
    }
    Some(last)
}

/// Whether the group at `index` passes a future on. `block_on(..)` and `Ok(..)` do not.
fn is_wrapper(tokens: &[TokenTree], index: usize) -> bool {
    let is_call_of = |(owner, function)| {
        is_ident(back(tokens, index, 4), owner) && is_ident(back(tokens, index, 1), function)
    };
    let wrappers = [
        ("Box", "pin"),
        ("Box", "new"),
        ("Box", "into_pin"),
        ("Pin", "from"),
        ("FutureExt", "boxed"),
    ];
    is_group(tokens.get(index), Delimiter::Parenthesis) && wrappers.into_iter().any(is_call_of)
}

fn is_async_move(tokens: &[TokenTree], index: usize) -> bool {
    is_ident(back(tokens, index, 2), "async") && is_ident(back(tokens, index, 1), "move")
}

/// `let __ret: T = BODY;`
fn async_trait_body(tokens: &[TokenTree]) -> Option<usize> {
    let start = declaration(tokens, "__ret")?;
    (start..tokens.len()).find(|&index| {
        is_punct(tokens.get(index + 1), ';') && is_punct(back(tokens, index, 1), '=')
    })
}

/// `if false { let __tracing_attr_fake_return .. } { BODY }`, from `#[instrument]`.
fn instrumented_body(tokens: &[TokenTree]) -> Option<usize> {
    match tokens {
        [.., condition, TokenTree::Group(edge), TokenTree::Group(_)]
            if is_ident(Some(condition), "false") =>
        {
            declaration(&inside(edge), "__tracing_attr_fake_return").map(|_| tokens.len() - 1)
        }
        _ => None,
    }
}

/// `let __tracing_instrument_future = async move BODY;`, from `#[instrument]` on a returned block.
fn instrumented_future(tokens: &[TokenTree]) -> Option<usize> {
    Some(declaration(tokens, "__tracing_instrument_future")? + 4)
        .filter(|&index| is_async_move(tokens, index))
}

/// `async move BODY.await` and then an event, from `#[instrument(err)]` or `(ret)` on the same.
fn logged_future(tokens: &[TokenTree]) -> Option<usize> {
    let index = (0..6).find(|&index| is_async_move(tokens, index))?;
    let follows = |name| contains_ident(tokens.iter().skip(index + 1).cloned(), name);
    ["await", "tracing", "event", "target"].into_iter().all(follows).then_some(index)
}

/// Where `name` stands in `let name`.
fn declaration(tokens: &[TokenTree], name: &str) -> Option<usize> {
    (1..tokens.len())
        .find(|&index| is_ident(tokens.get(index), name) && is_ident(tokens.get(index - 1), "let"))
}
