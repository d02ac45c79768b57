//! Cutting a line into words, quoted text and signs.

const TWO_CHARACTER_SIGNS: [&str; 9] = ["||", "&&", "==", "!=", "<=", ">=", "<<", ">>", ".."];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    /// A number, a name or a register, such as `$2966`, `pick_exit` or `af'`.
    Word,
    /// One character between single quotes.
    Character(u8),
    /// Text between double quotes. A backslash is no escape, as Windows' paths are full of them.
    Quoted,
    /// A double quote with no partner, and the rest of the line.
    UnclosedQuote,
    Sign,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub(crate) kind: TokenKind,
    /// As it was typed, with any quotes.
    pub(crate) text: &'a str,
    /// Where it is in the line.
    pub(crate) start: usize,
}

impl<'a> Token<'a> {
    pub(crate) fn end(self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is this sign or this word, in any letter case.
    pub(crate) fn is(self, text: &str) -> bool {
        self.text.eq_ignore_ascii_case(text)
    }

    /// What is between its quotes, if it has them.
    pub(crate) fn quoted(self) -> Option<&'a str> {
        (self.kind == TokenKind::Quoted).then(|| self.text.trim_matches('"'))
    }
}

/// The tokens of `line`, as far as a comment. That starts with a `#` or `;` which is outside
/// quotes, and at the start of the line or after a space.
pub(crate) fn tokenize(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = line.len() - rest.len();
        let follows_space = start == 0 || line[..start].ends_with(char::is_whitespace);
        let (kind, length) = match *rest.as_bytes() {
            [b'#' | b';', ..] if follows_space => break,
            [b'\'', character @ b' '..=b'~', b'\'', ..] => (TokenKind::Character(character), 3),
            [b'"', ..] => match rest[1..].find('"') {
                Some(inside) => (TokenKind::Quoted, inside + 2),
                None => (TokenKind::UnclosedQuote, rest.len()),
            },
            _ if TWO_CHARACTER_SIGNS.iter().any(|sign| rest.starts_with(sign)) => {
                (TokenKind::Sign, 2)
            }
            _ if is_word_character(first) => (TokenKind::Word, word_length(rest)),
            _ => (TokenKind::Sign, first.len_utf8()),
        };
        tokens.push(Token { kind, text: &rest[..length], start });
        rest = rest[length..].trim_start();
    }
    tokens
}

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || "_.$@".contains(c)
}

/// A word ends before the `..` of a range, and after the `'` of an alternate register.
fn word_length(text: &str) -> usize {
    let ends_word =
        |&(at, c): &(usize, char)| !is_word_character(c) || text[at..].starts_with("..");
    match text.char_indices().find(ends_word) {
        Some((at, '\'')) => at + 1,
        Some((at, _)) => at,
        None => text.len(),
    }
}
