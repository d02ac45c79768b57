//! From key presses to the cabinet's contacts, a frame at a time.

use pacboard_machine::{Button, Buttons};

/// Programs debounce coins and start buttons, so a tap closes one for this many frames.
const PULSE_FRAMES: u8 = 4;

const STICK: [(Button, Button); 4] = [
    (Button::Up, Button::Up2),
    (Button::Down, Button::Down2),
    (Button::Left, Button::Left2),
    (Button::Right, Button::Right2),
];

/// Which direction the 4-way stick takes when two keys are down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stick {
    /// The one pressed last.
    #[default]
    Newest,
    /// The one pressed first.
    Oldest,
}

struct Press {
    button: Button,
    is_down: bool,
    /// Frames for which it still counts even if it has been let go.
    owed: u8,
}

#[derive(Default)]
pub(crate) struct Controls {
    stick: Stick,
    /// Oldest first.
    presses: Vec<Press>,
    pub(crate) test_switch: bool,
}

fn is_direction(button: Button) -> bool {
    STICK.iter().any(|directions| directions.0 == button)
}

impl Controls {
    pub(crate) fn new(stick: Stick) -> Self {
        Self { stick, ..Self::default() }
    }

    pub(crate) fn set(&mut self, button: Button, down: bool) {
        if down {
            self.presses.retain(|press| press.is_down || press.button != button);
            self.presses.push(Press {
                button,
                is_down: true,
                owed: if is_direction(button) { 1 } else { PULSE_FRAMES },
            });
        } else if let Some(press) =
            self.presses.iter_mut().find(|press| press.is_down && press.button == button)
        {
            press.is_down = false;
        }
    }

    /// The contacts for the next frame. At a table, the same keys work both players' sticks.
    pub(crate) fn next_frame(&mut self, both_sticks: bool) -> Buttons {
        self.presses.retain(|press| press.is_down || press.owed > 0);
        self.presses.iter_mut().for_each(|press| press.owed = press.owed.saturating_sub(1));
        let pressed = self.presses.iter().map(|press| press.button);
        let mut directions = pressed.clone().filter(|&button| is_direction(button));
        let direction =
            if self.stick == Stick::Newest { directions.next_back() } else { directions.next() };
        let second = STICK
            .iter()
            .find(|directions| both_sticks && Some(directions.0) == direction)
            .map(|directions| directions.1);
        pressed
            .filter(|&button| !is_direction(button))
            .chain(direction)
            .chain(second)
            .chain(self.test_switch.then_some(Button::Test))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use Button::*;

    use super::*;

    fn frames(stick: Stick, script: &[&[(Button, bool)]]) -> Vec<Buttons> {
        let mut controls = Controls::new(stick);
        let frame = |events: &&[(Button, bool)]| {
            events.iter().for_each(|&(button, down)| controls.set(button, down));
            controls.next_frame(false)
        };
        script.iter().map(frame).collect()
    }

    fn only(button: Button) -> Buttons {
        Buttons::NONE.with(button)
    }

    #[test]
    fn the_newest_direction_wins_and_release_returns_to_the_one_still_held() {
        let script: [&[_]; 4] = [&[(Left, true)], &[(Up, true)], &[(Up, false)], &[(Left, false)]];
        assert_eq!(
            frames(Stick::Newest, &script),
            [only(Left), only(Up), only(Left), Buttons::NONE]
        );
        assert_eq!(
            frames(Stick::Oldest, &script),
            [only(Left), only(Left), only(Left), Buttons::NONE]
        );
    }

    #[test]
    fn a_tap_within_one_frame_counts() {
        let script: [&[_]; 3] = [&[(Left, true)], &[(Up, true), (Up, false)], &[]];
        assert_eq!(frames(Stick::Newest, &script), [only(Left), only(Up), only(Left)]);
        let coin = frames(Stick::Newest, &[&[(Coin1, true), (Coin1, false)], &[], &[], &[], &[]]);
        assert_eq!(coin, [only(Coin1), only(Coin1), only(Coin1), only(Coin1), Buttons::NONE]);
    }

    #[test]
    fn two_keys_for_one_direction_hold_it_until_both_are_up() {
        let script: [&[_]; 3] = [&[(Left, true), (Left, true)], &[(Left, false)], &[(Left, false)]];
        assert_eq!(frames(Stick::Newest, &script), [only(Left), only(Left), Buttons::NONE]);
    }
}
