//! Reading and rewriting the user's code as raw tokens.

mod mention;
mod rename;
pub(crate) mod tokens;

pub(crate) use mention::{Mention, mentions};
pub(crate) use rename::rename_self;
