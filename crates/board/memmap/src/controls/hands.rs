//! What a person's hands can do on a cabinet: the sticks' gates, and taking turns.

use crate::{Button, Buttons, Inputs};

/// The cabinets in which both players play at once, each with a stick of their own.
const TWO_AT_ONCE: [&str; 3] = ["jumpshot", "jumpshotp", "lizwiz"];

impl Inputs {
    /// The contacts that close on this cabinet, when keys or pads ask for `wanted`.
    ///
    /// Of two directions that a stick cannot take at once, the earlier in the list wins. Unless
    /// `has_second_player`, player 1's controls work both sides of a table.
    pub fn closed_by(&self, wanted: &[Button], has_second_player: bool) -> Buttons {
        let other_side = |button: Button| {
            if TWO_AT_ONCE.contains(&self.controls.name()) {
                None
            } else if self.is_cocktail() {
                button.of_player_2().filter(|_| !has_second_player)
            } else {
                // An upright cabinet has only player 1's side.
                button.of_player_1()
            }
        };
        let both_sides = wanted.iter().flat_map(|&button| [Some(button), other_side(button)]);
        let wanted = Vec::from_iter(both_sides.flatten());

        // A 4-way stick goes one way at most. An 8-way stick goes one way on each of its two axes.
        let rivals = if self.controls.is_eight_way() { 2 } else { 4 };
        let gates = Button::STICK.chunks(rivals).chain(Button::STICK_2.chunks(rivals));
        let directions = gates.filter_map(|gate| wanted.iter().find(|way| gate.contains(way)));
        let others = wanted.iter().filter(|button| !button.is_direction());
        // Pac-Man's buttons are recorded on any cabinet, and the others only where they are wired.
        let counts = |&button: &Button| button < Button::Button1 || self.controls.has(button);
        directions.chain(others).copied().filter(counts).collect()
    }
}

#[cfg(test)]
mod tests {
    use Button::*;

    use super::*;
    use crate::Controls;

    fn closed(cabinet: &str, wanted: &[Button]) -> Buttons {
        Controls::named(cabinet).unwrap().factory_inputs().closed_by(wanted, true)
    }

    #[test]
    fn each_cabinet_gets_its_own_kind_of_stick_and_only_its_own_buttons() {
        let held = |cabinet| closed(cabinet, &[Button1, Left, Up, Right, Up2]);
        assert_eq!(held("pacman"), Buttons::from_iter([Left, Up2]));
        assert_eq!(held("pengo"), Buttons::from_iter([Left, Up2, Button1]));
        assert_eq!(held("jumpshot"), Buttons::from_iter([Left, Up, Up2, Button1]));
    }

    #[test]
    fn where_two_play_at_once_neither_moves_the_other() {
        for cabinet in TWO_AT_ONCE {
            assert_eq!(closed(cabinet, &[Up2]), Buttons::NONE.with(Up2), "{cabinet}");
        }
    }
}
