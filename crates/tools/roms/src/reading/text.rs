//! Tells text from a chip's bytes.

use pacboard_files::decode_text;

/// The start of a file says what it is.
pub(crate) const HEAD_SIZE: usize = 1024;

fn is_plain(character: char) -> bool {
    character.is_ascii_graphic() || character.is_ascii_whitespace()
}

/// Whether a file's start is mostly ASCII, which a chip's seldom is. Zeros count for neither.
pub(crate) fn may_be_text(bytes: &[u8]) -> bool {
    let telling = || bytes.iter().take(HEAD_SIZE).copied().filter(|&byte| byte != 0);
    let plain = || telling().filter(|&byte| is_plain(byte.into())).count();
    !telling().any(|byte| byte <= 0x08) && 2 * plain() > telling().count()
}

/// Whether `bytes` start as lines of text.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    if !may_be_text(bytes) {
        return false;
    }
    let head = Vec::from_iter(decode_text(bytes).chars().take(HEAD_SIZE));
    head.contains(&'\n')
        && head.iter().all(|&c| !c.is_ascii_control() || is_plain(c))
        && head.iter().filter(|&&c| is_plain(c)).count() * 4 >= head.len() * 3
}
