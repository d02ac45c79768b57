//! From key presses to the cabinet's contacts, a frame at a time.

use pacboard_machine::{Button, Buttons};

/// Programs debounce coins and start buttons, so a tap closes one for this many frames.
const PULSE_FRAMES: u8 = 4;

/// One direction, on each player's stick.
pub(crate) struct Direction {
    pub(crate) first: Button,
    pub(crate) second: Button,
}

pub(crate) const DIRECTIONS: [Direction; 4] = [
    Direction { first: Button::Up, second: Button::Up2 },
    Direction { first: Button::Down, second: Button::Down2 },
    Direction { first: Button::Left, second: Button::Left2 },
    Direction { first: Button::Right, second: Button::Right2 },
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
    frames_owed: u8,
}

/// Turns presses into contacts. A [`Player`](crate::Player) has one; a host may use one alone.
#[derive(Default)]
pub struct Controls {
    rule: Stick,
    /// Oldest first.
    presses: Vec<Press>,
    /// Player 2 has controls of their own, so player 1's leave the second stick alone.
    has_second_stick: bool,
    pub(crate) test_switch: bool,
}

fn is_direction(button: Button) -> bool {
    DIRECTIONS.iter().any(|direction| direction.first == button || direction.second == button)
}

impl Controls {
    /// Controls with nothing pressed.
    pub fn new(rule: Stick) -> Self {
        Self { rule, ..Self::default() }
    }

    /// Something that closes `button` has gone down or up. Several things may close one.
    pub fn set(&mut self, button: Button, down: bool) {
        if down {
            self.has_second_stick |= DIRECTIONS.iter().any(|direction| direction.second == button);
            self.presses.retain(|press| press.is_down || press.button != button);
            let frames_owed = if is_direction(button) { 1 } else { PULSE_FRAMES };
            self.presses.push(Press { button, is_down: true, frames_owed });
        } else if let Some(press) =
            self.presses.iter_mut().find(|press| press.is_down && press.button == button)
        {
            press.is_down = false;
        }
    }

    /// The contacts for the next frame.
    pub fn next_frame(&mut self, is_cocktail: bool) -> Buttons {
        self.presses.retain(|press| press.is_down || press.frames_owed > 0);
        for press in &mut self.presses {
            press.frames_owed = press.frames_owed.saturating_sub(1);
        }

        let mut first = self.direction(|direction| direction.first);
        let mut second = self.direction(|direction| direction.second);
        if !is_cocktail {
            // In an upright cabinet, both players take turns at the first stick.
            first = first.or(second);
        } else if !self.has_second_stick {
            second = first;
        }
        let pressed = self.presses.iter().map(|press| press.button);
        pressed
            .filter(|&button| !is_direction(button))
            .chain(first.map(|direction| direction.first))
            .chain(second.map(|direction| direction.second))
            .chain(self.test_switch.then_some(Button::Test))
            .collect()
    }

    /// The one direction that a 4-way stick takes. `contact` picks the stick.
    fn direction(&self, contact: fn(&Direction) -> Button) -> Option<&'static Direction> {
        let mut pressed = self.presses.iter().filter_map(|press| {
            DIRECTIONS.iter().find(|direction| contact(direction) == press.button)
        });
        match self.rule {
            Stick::Newest => pressed.next_back(),
            Stick::Oldest => pressed.next(),
        }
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

    #[test]
    fn a_table_has_two_sticks_and_an_upright_cabinet_one() {
        let mut controls = Controls::default();
        controls.set(Left, true);
        assert_eq!(controls.next_frame(true), only(Left).with(Left2));
        controls.set(Up2, true);
        assert_eq!(controls.next_frame(true), only(Left).with(Up2));
        controls.set(Left, false);
        assert_eq!(controls.next_frame(true), only(Up2));
        assert_eq!(controls.next_frame(false), only(Up).with(Up2));
    }
}
