//! Buttons as words: `left+start1`, `button1`, `IN1:10` or `none`.

use pacboard_files::{parse_hex, printable};
use pacboard_machine::{Button, Buttons, Controls, ExtraButton};

const BUTTONS: [(&str, Button); 14] = [
    ("up", Button::Up),
    ("down", Button::Down),
    ("left", Button::Left),
    ("right", Button::Right),
    ("coin1", Button::Coin1),
    ("coin2", Button::Coin2),
    ("start1", Button::Start1),
    ("start2", Button::Start2),
    ("service", Button::Service),
    ("test", Button::Test),
    ("up2", Button::Up2),
    ("down2", Button::Down2),
    ("left2", Button::Left2),
    ("right2", Button::Right2),
];

/// Reads `left+start1` or `none`. `PORT:MASK` moves those bits of an input port from their default.
pub fn parse_buttons(text: &str) -> Result<Buttons, String> {
    let words = text
        .split(|c: char| c.is_whitespace() || "+,;".contains(c))
        .map(|word| word.trim_matches('"'))
        .filter(|word| !word.is_empty());
    match Vec::from_iter(words)[..] {
        [] => Err("a button is missing. Write one such as left, or none".into()),
        [word] if word.eq_ignore_ascii_case("none") => Ok(Buttons::NONE),
        ref words => {
            words.iter().try_fold(Buttons::NONE, |held, word| Ok(held | parse_word(word)?))
        }
    }
}

fn parse_word(word: &str) -> Result<Buttons, String> {
    if let Some((port, mask)) = word.split_once(':') {
        return parse_hex(mask)
            .and_then(|mask| Buttons::NONE.with_port_bits(port, mask))
            .ok_or_else(|| {
                format!(
                    "`{}` is not a port and a byte in hex. Write one such as IN1:10",
                    excerpt(word)
                )
            });
    }
    let found = named().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|(_, button)| button).ok_or_else(|| {
        let names = Vec::from_iter(named().map(|(name, _)| name)).join(" ");
        format!("`{}` is not a button. Write none, or some of: {names}", excerpt(word))
    })
}

/// Each button's name, and that button alone.
fn named() -> impl Iterator<Item = (&'static str, Buttons)> {
    let usual = BUTTONS.into_iter().map(|(name, button)| (name, Buttons::NONE.with(button)));
    let extra =
        ExtraButton::ALL.iter().map(|&button| (button.name(), Buttons::NONE.with_extra(button)));
    usual.chain(extra)
}

/// The start of `text`, fit for a message.
pub(crate) fn excerpt(text: &str) -> String {
    printable(&text.chars().take(40).collect::<String>())
}

/// The words for `buttons`.
pub(crate) fn words(buttons: Buttons) -> impl Iterator<Item = String> {
    let held = named().filter(move |&(_, button)| buttons | button == buttons);
    let port_bits = buttons.port_bits().map(|(port, mask)| format!("{port}:{mask:02X}"));
    held.map(|(name, _)| name.to_owned()).chain(port_bits)
}

/// Whether `word` is one of player 2's controls, which a replay keeps off its plain lines.
pub(crate) fn is_of_player_2(word: &str) -> bool {
    ["up2", "down2", "left2", "right2"].contains(&word) || word.starts_with("p2-")
}

/// The names of those of `buttons` that a cabinet with these `controls` lacks.
pub(crate) fn missing_buttons(buttons: Buttons, controls: Controls) -> Vec<&'static str> {
    let usual =
        BUTTONS.iter().filter(|&&(_, button)| buttons.contains(button) && !controls.has(button));
    let extra = ExtraButton::ALL.iter();
    let extra =
        extra.filter(|&&button| buttons.contains_extra(button) && !controls.has_extra(button));
    usual.map(|&(name, _)| name).chain(extra.map(|button| button.name())).collect()
}
