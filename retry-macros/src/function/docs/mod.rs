//! Tells readers of a documented function how it retries, in rustdoc and on hover.

mod paragraph;

use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use crate::options::Options;
use crate::syntax::expr::ungroup;
use paragraph::{can_describe, paragraph};

pub(super) fn append(attributes: &mut Vec<Attribute>, inner: &[Attribute], options: &Options) {
    // A function with no docs gets none, so that `missing_docs` still fires. Text that a macro fills
    // in, or that follows ours, could turn our paragraph into code, or we could do that to it.
    let Some(docs) = attributes.iter().filter_map(doc).collect::<Option<Vec<_>>>() else { return };
    let lines = || docs.iter().flat_map(|doc| doc.lines()).filter(|line| !line.trim().is_empty());
    let has_inner_docs = inner.iter().any(|attribute| doc(attribute).is_some());
    if docs.is_empty() || has_inner_docs || ends_in_code(lines()) || !can_describe(options) {
        return;
    }
    // rustdoc strips the least indentation of all lines. Less here would turn the user's into code.
    let indent_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = " ".repeat(lines().map(indent_of).min().unwrap_or(0));
    let paragraph = format!("\n\n{indent}# Retries\n\n{indent}{}", paragraph(options));
    attributes.push(syn::parse_quote!(#[doc = #paragraph]));
}

/// For a doc attribute, its text, or `None` if a macro fills that in.
fn doc(attribute: &Attribute) -> Option<Option<String>> {
    match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(match ungroup(&doc.value) {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        }),
        _ => None,
    }
}

/// Whether a code fence is still open after `lines`.
fn ends_in_code<'a>(lines: impl Iterator<Item = &'a str>) -> bool {
    let mut open: Option<&str> = None;
    for line in lines.map(|line| line.trim_start_matches([' ', '\t', '*']).trim_end()) {
        let Some(mark) = line.chars().next().filter(|mark| ['`', '~'].contains(mark)) else {
            continue;
        };
        let (fence, after) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        open = match open {
            Some(opening) if fence.starts_with(opening) && after.is_empty() => None,
            None if fence.len() >= 3 && !after.contains('`') => Some(fence),
            unchanged => unchanged,
        };
    }
    open.is_some()
}
