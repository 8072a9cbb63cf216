//! Finds the block to retry. It is the function's body, unless the function returns async blocks
//! or a macro that ran earlier has wrapped the body.
//!
//! The way down to the block is kept as a list of frames, each with the tokens on either side. So the
//! function can be put together again with only that block replaced, and every span as it was.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::Signature;

use super::returned::{Path, is_async_move, returned_blocks};
use crate::syntax::rename_self;
use crate::syntax::tokens::{
    back, contains_ident, inside, is_ident, is_punct, may_contain, regroup, ungroup,
};

#[derive(Clone)]
pub(super) struct Body {
    pub(super) block: Group,
    pub(super) is_async: bool,
    pub(super) kind: Kind,
    /// The groups round `block`, outermost first.
    frames: Vec<Frame>,
    /// How many of the frames are round the returned async block. The rest are inside it.
    outer_frames: usize,
    /// How many returned blocks come before this one.
    earlier: usize,
}

/// Tokens that run once before the block, and may declare what it captures.
pub(super) struct Preamble<'a> {
    pub(super) tokens: &'a mut Vec<TokenTree>,
    /// They end in the head of an `if`, a match arm or a loop.
    pub(super) opens_branch: bool,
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

impl Body {
    /// A function has several bodies if it returns several async blocks. They are expanded last first,
    /// so that what comes before each is still the user's own code.
    pub(super) fn last(signature: &Signature, body: Group) -> Self {
        let is_async = signature.asyncness.is_some();
        let paths = if is_async { Vec::new() } else { returned_blocks(&inside(&body), true) };
        let Some(last) = paths.len().checked_sub(1) else {
            let mut found = Self::whole(body, is_async);
            if may_contain(&found.block, "__tracing_attr_fake_return") {
                found.enter_where(instrumented_body);
                found.disown_wrappers();
            }
            return found;
        };
        Self::returned(body, &paths[last], last)
    }

    pub(super) fn whole(body: Group, is_async: bool) -> Self {
        Self {
            block: body,
            is_async,
            kind: Kind::Direct,
            frames: Vec::new(),
            outer_frames: 0,
            earlier: 0,
        }
    }

    fn returned(body: Group, path: &Path, earlier: usize) -> Self {
        let mut found = Self {
            kind: Kind::Future,
            outer_frames: path.len(),
            earlier,
            ..Self::whole(body, true)
        };
        for &index in path {
            found.enter(inside(&found.block), index);
        }
        // Options may use arguments that the block alone would not have captured.
        if let Some(Frame { before, .. }) = found.frames.last_mut() {
            if is_ident(before.last(), "async") {
                before.push(Ident::new("move", Span::call_site()).into());
            }
        }
        if found.enter_where(async_trait_body) {
            found.kind = Kind::AsyncTrait;
        } else if found.enter_where(instrumented_future) {
            found.enter_where(logged_future);
            found.disown_wrappers();
        }
        found
    }

    /// The innermost braces round the block that the user has written, as far as the source shows.
    /// Another macro may have put the statements into braces of its own.
    pub(super) fn written_braces(&self) -> Option<&Group> {
        let is_written = |group: &Group| {
            group.span_open().source_text().is_some_and(|text| text.starts_with('{'))
        };
        if is_written(&self.block) {
            return Some(&self.block);
        }
        Some(&self.frames.iter().rfind(|frame| is_written(&frame.group))?.group)
    }

    /// rustc leaves out the name of a moved variable if a macro's async block has captured it. So the
    /// blocks that `#[instrument]` put round the body are made to look like the user's.
    fn disown_wrappers(&mut self) {
        let Some(span) = self.written_braces().map(Group::span) else { return };
        for index in self.outer_frames + 1..self.frames.len() {
            let (outer, inner) = self.frames.split_at_mut(index);
            let before = &mut outer[index - 1].before;
            if is_async_move(before, before.len()) {
                before.iter_mut().rev().take(2).for_each(|keyword| keyword.set_span(span));
                inner[0].group.set_span(span);
            }
        }
    }

    /// Whether the function returns before the attempts begin.
    pub(super) fn is_returned_future(&self) -> bool {
        self.kind == Kind::Future
    }

    /// Makes options that mention `self` work in the block.
    pub(super) fn adopt(&self, options: TokenStream) -> TokenStream {
        if self.kind == Kind::AsyncTrait { rename_self(options) } else { options }
    }

    /// Innermost first.
    pub(super) fn preambles(&mut self) -> Vec<Preamble<'_>> {
        let range = match self.kind {
            Kind::AsyncTrait => self.frames.len() - 1..self.frames.len(),
            Kind::Direct | Kind::Future => 0..self.outer_frames,
        };
        let (mut preambles, mut opens_branch) = (Vec::new(), false);
        for Frame { group, before, .. } in self.frames[range].iter_mut().rev() {
            preambles.push(Preamble { tokens: before, opens_branch });
            opens_branch = group.delimiter() == Delimiter::Brace;
        }
        preambles
    }

    /// Puts `statements` in the block. Returns `false` if there is no earlier block to move on to.
    pub(super) fn replace_and_move_on(&mut self, statements: TokenStream) -> bool {
        self.block = regroup(&self.block, statements);
        let Some(next) = self.earlier.checked_sub(1) else { return false };
        let body = self.whole_body();
        let Some(path) = returned_blocks(&inside(&body), true).into_iter().nth(next) else {
            return false;
        };
        *self = Self::returned(body, &path, next);
        true
    }

    /// The function's body.
    pub(super) fn whole_body(&self) -> Group {
        self.frames.iter().rfold(self.block.clone(), |inner, Frame { group, before, after }| {
            regroup(group, code!(#(#before)* #inner #(#after)*))
        })
    }

    fn enter(&mut self, mut tokens: Vec<TokenTree>, index: usize) -> bool {
        let Some(TokenTree::Group(inner)) = tokens.get(index).cloned().map(ungroup) else {
            return false;
        };
        let after = tokens.split_off(index + 1);
        tokens.pop();
        let group = std::mem::replace(&mut self.block, inner);
        self.frames.push(Frame { group, before: tokens, after });
        true
    }

    /// Enters the first group, at any depth, that `pick` points out among its siblings.
    fn enter_where(&mut self, pick: fn(&[TokenTree]) -> Option<usize>) -> bool {
        let tokens = inside(&self.block);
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
}

fn holds(group: &Group, pick: fn(&[TokenTree]) -> Option<usize>) -> bool {
    let tokens = inside(group);
    pick(&tokens).is_some()
        || tokens.iter().any(|token| matches!(token, TokenTree::Group(inner) if holds(inner, pick)))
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
    let follows = |name: &&str| contains_ident(tokens.get(index + 1..).unwrap_or_default(), name);
    ["await", "tracing", "event", "target"].iter().all(follows).then_some(index)
}

/// Where `name` stands in `let name`.
fn declaration(tokens: &[TokenTree], name: &str) -> Option<usize> {
    (1..tokens.len())
        .find(|&index| is_ident(tokens.get(index), name) && is_ident(tokens.get(index - 1), "let"))
}
