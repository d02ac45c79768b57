//! Buttons as words: `left+start1`, `button1`, `IN1:10` or `none`.

use pacboard_files::{parse_hex, printable};
use pacboard_machine::{Button, Buttons};

/// Some words are not buttons.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ButtonsError {
    #[error("a button is missing. Write one such as left, or none")]
    Missing,
    #[error("`{0}` is not a port and a byte in hex. Write one such as IN1:10")]
    NotPortBits(String),
    #[error("`{0}` is not a button. Write none, or some of: {names}", names = Vec::from_iter(Button::all().map(Button::name)).join(" "))]
    Unknown(String),
}

/// Reads `left+start1` or `none`. `PORT:MASK` moves those bits of an input port from their default.
pub fn parse_buttons(text: &str) -> Result<Buttons, ButtonsError> {
    let words = text
        .split(|c: char| c.is_whitespace() || "+,;".contains(c))
        .map(|word| word.trim_matches('"'))
        .filter(|word| !word.is_empty());
    match Vec::from_iter(words)[..] {
        [] => Err(ButtonsError::Missing),
        [word] if word.eq_ignore_ascii_case("none") => Ok(Buttons::NONE),
        ref words => {
            words.iter().try_fold(Buttons::NONE, |held, word| Ok(held | parse_word(word)?))
        }
    }
}

fn parse_word(word: &str) -> Result<Buttons, ButtonsError> {
    if let Some((port, mask)) = word.split_once(':') {
        return parse_hex(mask)
            .and_then(|mask| Buttons::NONE.with_port_bits(port, mask))
            .ok_or_else(|| ButtonsError::NotPortBits(excerpt(word)));
    }
    let found = Button::all().find(|button| button.name().eq_ignore_ascii_case(word));
    found
        .map(|button| Buttons::NONE.with(button))
        .ok_or_else(|| ButtonsError::Unknown(excerpt(word)))
}

/// The start of `text`, fit for a message.
pub(crate) fn excerpt(text: &str) -> String {
    printable(&text.chars().take(40).collect::<String>())
}

/// The words for `buttons`: those of a replay's plain line, and player 2's, which go on another.
pub(crate) fn words(buttons: Buttons) -> [Vec<String>; 2] {
    let [mut plain, mut second] = [Vec::new(), Vec::new()];
    for button in Button::all().filter(|&button| buttons.contains(button)) {
        let words = if button.of_player_1().is_some() { &mut second } else { &mut plain };
        words.push(button.name().to_owned());
    }
    plain.extend(buttons.port_bits().map(|(port, mask)| format!("{port}:{mask:02X}")));
    [plain, second]
}
