//! From key presses to the cabinet's contacts, a frame at a time.

use pacboard_machine::{Button, Buttons, Inputs};

/// Programs debounce coins and start buttons, so a tap closes one for this many frames.
const PULSE_FRAMES: u8 = 4;

/// The cabinets in which both players play at once, each with a stick of their own.
const TWO_AT_ONCE: [&str; 3] = ["jumpshot", "jumpshotp", "lizwiz"];

fn is_direction(button: Button) -> bool {
    Button::STICK.contains(&button) || Button::STICK_2.contains(&button)
}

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
    contact: Button,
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
    /// Player 2 has controls of their own, so player 1's leave that side of a table alone.
    has_second_player: bool,
    pub(crate) test_switch: bool,
}

impl Controls {
    /// Controls with nothing pressed.
    pub fn new(rule: Stick) -> Self {
        Self { rule, ..Self::default() }
    }

    /// Something that closes `contact` has gone down or up. Several things may close one.
    pub fn set(&mut self, contact: Button, down: bool) {
        if down {
            self.has_second_player |= contact.of_player_1().is_some();
            self.presses.retain(|press| press.is_down || press.contact != contact);
            let frames_owed = if is_direction(contact) { 1 } else { PULSE_FRAMES };
            self.presses.push(Press { contact, is_down: true, frames_owed });
        } else if let Some(press) =
            self.presses.iter_mut().find(|press| press.is_down && press.contact == contact)
        {
            press.is_down = false;
        }
    }

    /// What to hold in the next frame, on the cabinet that has these `inputs`.
    pub fn next_frame(&mut self, inputs: &Inputs) -> Buttons {
        self.presses.retain(|press| press.is_down || press.frames_owed > 0);
        for press in &mut self.presses {
            press.frames_owed = press.frames_owed.saturating_sub(1);
        }
        let mut pressed = Vec::new();
        for press in &self.presses {
            pressed.push(press.contact);
            pressed.extend(self.also_pressed(press.contact, inputs));
        }
        if self.rule == Stick::Newest {
            pressed.reverse();
        }

        let mut closed = Vec::from_iter(pressed.iter().filter(|&&contact| !is_direction(contact)));
        // A 4-way stick goes one way at most. An 8-way stick goes one way on each of its two axes.
        let rivals = if inputs.controls.is_eight_way() { 2 } else { 4 };
        for directions in Button::STICK.chunks(rivals).chain(Button::STICK_2.chunks(rivals)) {
            closed.extend(pressed.iter().find(|contact| directions.contains(contact)));
        }
        let switches = Buttons::from_iter(self.test_switch.then_some(Button::Test));
        // Pac-Man's buttons are recorded on any cabinet, and the others only where they are wired.
        let counts = |&button: &Button| button < Button::Button1 || inputs.controls.has(button);
        switches | closed.into_iter().copied().filter(counts).collect()
    }

    /// The contact on the other player's side that goes with `contact`, where players take turns.
    fn also_pressed(&self, contact: Button, inputs: &Inputs) -> Option<Button> {
        if TWO_AT_ONCE.contains(&inputs.controls.name()) {
            None
        } else if inputs.is_cocktail() {
            contact.of_player_2().filter(|_| !self.has_second_player)
        } else {
            // An upright cabinet has only player 1's side.
            contact.of_player_1()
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
            controls.next_frame(&Inputs::default())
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
        let mut table = Inputs::default();
        table.cocktail = true;
        let mut controls = Controls::default();
        controls.set(Left, true);
        assert_eq!(controls.next_frame(&table), only(Left).with(Left2));
        controls.set(Up2, true);
        assert_eq!(controls.next_frame(&table), only(Left).with(Up2));
        controls.set(Left, false);
        assert_eq!(controls.next_frame(&table), only(Up2));
        assert_eq!(controls.next_frame(&Inputs::default()), only(Up).with(Up2));
    }

    #[test]
    fn each_cabinet_gets_its_own_kind_of_stick_and_only_its_own_buttons() {
        let held = |name: &str| {
            let mut controls = Controls::default();
            for button in [Up2, Right, Up, Left] {
                controls.set(button, true);
            }
            controls.set(Button1, true);
            controls.next_frame(&pacboard_machine::Controls::named(name).unwrap().factory_inputs())
        };
        assert_eq!(held("pacman"), only(Left).with(Up2));
        assert_eq!(held("pengo"), only(Left).with(Up2).with(Button1));
        assert_eq!(held("jumpshot"), only(Left).with(Up).with(Up2).with(Button1));
    }

    #[test]
    fn where_two_play_at_once_neither_moves_the_other() {
        for name in TWO_AT_ONCE {
            let inputs = pacboard_machine::Controls::named(name).unwrap().factory_inputs();
            let mut controls = Controls::default();
            controls.set(Up2, true);
            assert_eq!(controls.next_frame(&inputs), only(Up2), "{name}");
        }
    }
}
