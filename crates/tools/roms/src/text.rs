//! Tells text from a chip's bytes.

use pacboard_files::decode_text;

/// Only so much of a file is looked at.
const HEAD_SIZE: usize = 1024;

fn head(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(HEAD_SIZE)]
}

fn is_plain(character: char) -> bool {
    character.is_ascii_graphic() || character.is_ascii_whitespace()
}

/// A first look that rules out nearly every chip, as decoding one is slow. UTF-16 has NULs.
pub(crate) fn may_be_text(bytes: &[u8]) -> bool {
    let without_nuls = || head(bytes).iter().copied().filter(|&byte| byte != 0);
    let plain = || without_nuls().filter(|&byte| is_plain(byte.into())).count();
    !without_nuls().any(|byte| byte <= 0x08) && 2 * plain() > without_nuls().count()
}

/// Whether `bytes` start as lines of text.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    if !may_be_text(bytes) {
        return false;
    }
    let text = decode_text(head(bytes));
    text.contains('\n')
        && text.chars().all(|c| !c.is_ascii_control() || is_plain(c))
        && text.chars().filter(|&c| is_plain(c)).count() * 4 >= text.chars().count() * 3
}
