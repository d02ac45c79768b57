//! From key presses to the cabinet's contacts, a frame at a time.

use pacboard_machine::{Button, Buttons, Inputs};

use crate::person::StickRule;

/// Programs debounce coins and start buttons, so a tap closes one for this many frames.
const PULSE_FRAMES: u8 = 4;

struct Press {
    contact: Button,
    is_down: bool,
    /// Frames for which it still counts even if it has been let go.
    frames_owed: u8,
}

#[derive(Default)]
pub(crate) struct Presses {
    /// Oldest first.
    presses: Vec<Press>,
    /// Player 2 has used controls of their own.
    has_second_player: bool,
    pub(crate) test_switch: bool,
}

impl Presses {
    /// Something that closes `contact` has gone down or up. Several things may close one.
    pub(super) fn set(&mut self, contact: Button, down: bool) {
        if down {
            self.has_second_player |= contact.of_player_1().is_some();
            self.presses.retain(|press| press.is_down || press.contact != contact);
            let frames_owed = if contact.is_direction() { 1 } else { PULSE_FRAMES };
            self.presses.push(Press { contact, is_down: true, frames_owed });
        } else if let Some(press) =
            self.presses.iter_mut().find(|press| press.is_down && press.contact == contact)
        {
            press.is_down = false;
        }
    }

    /// What to hold in the next frame, on the cabinet that has these `inputs`.
    pub(crate) fn next_frame(&mut self, inputs: &Inputs, rule: StickRule) -> Buttons {
        self.presses.retain(|press| press.is_down || press.frames_owed > 0);
        for press in &mut self.presses {
            press.frames_owed = press.frames_owed.saturating_sub(1);
        }
        let mut wanted = Vec::from_iter(self.presses.iter().map(|press| press.contact));
        if rule == StickRule::Newest {
            wanted.reverse();
        }
        wanted.extend(self.test_switch.then_some(Button::Test));
        inputs.closed_by(&wanted, self.has_second_player)
    }
}

#[cfg(test)]
mod tests {
    use Button::*;

    use super::*;

    fn frames(stick: StickRule, script: &[&[(Button, bool)]]) -> Vec<Buttons> {
        let mut presses = Presses::default();
        let frame = |events: &&[(Button, bool)]| {
            events.iter().for_each(|&(button, down)| presses.set(button, down));
            presses.next_frame(&Inputs::default(), stick)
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
            frames(StickRule::Newest, &script),
            [only(Left), only(Up), only(Left), Buttons::NONE]
        );
        assert_eq!(
            frames(StickRule::Oldest, &script),
            [only(Left), only(Left), only(Left), Buttons::NONE]
        );
    }

    #[test]
    fn a_tap_within_one_frame_counts() {
        let script: [&[_]; 3] = [&[(Left, true)], &[(Up, true), (Up, false)], &[]];
        assert_eq!(frames(StickRule::Newest, &script), [only(Left), only(Up), only(Left)]);
        let coin =
            frames(StickRule::Newest, &[&[(Coin1, true), (Coin1, false)], &[], &[], &[], &[]]);
        assert_eq!(coin, [only(Coin1), only(Coin1), only(Coin1), only(Coin1), Buttons::NONE]);
    }

    #[test]
    fn two_keys_for_one_direction_hold_it_until_both_are_up() {
        let script: [&[_]; 3] = [&[(Left, true), (Left, true)], &[(Left, false)], &[(Left, false)]];
        assert_eq!(frames(StickRule::Newest, &script), [only(Left), only(Left), Buttons::NONE]);
    }

    #[test]
    fn a_table_has_two_sticks_and_an_upright_cabinet_one() {
        let table = Inputs { cocktail: true, ..Inputs::default() };
        let mut presses = Presses::default();
        presses.set(Left, true);
        assert_eq!(presses.next_frame(&table, StickRule::Newest), only(Left).with(Left2));
        presses.set(Up2, true);
        assert_eq!(presses.next_frame(&table, StickRule::Newest), only(Left).with(Up2));
        presses.set(Left, false);
        assert_eq!(presses.next_frame(&table, StickRule::Newest), only(Up2));
        assert_eq!(presses.next_frame(&Inputs::default(), StickRule::Newest), only(Up).with(Up2));
    }
}
