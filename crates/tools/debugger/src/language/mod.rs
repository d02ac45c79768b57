//! Reading what the user types. One tokenizer serves every command, and an expression goes on for
//! as long as it can, so `log pick_exit + 3, hl` needs no rule of its own.

mod arguments;
mod error;
mod expression;
mod parser;
mod tokens;
mod words;

pub(crate) use arguments::{Arguments, Formula, evaluate};
pub use error::{ArgumentError, ValueError};
pub(crate) use expression::{Expression, apply, show};
pub(crate) use parser::BINARY;
pub(crate) use tokens::TokenKind;
pub(crate) use words::{closest, vocabulary};
