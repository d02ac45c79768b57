//! Wayland with no X server. minifb names each key by what it types, and drops those it cannot name.

use minifb::Window;
use pacboard_player::{Event, Key};

use crate::window::platform::{Input, Placement, Platform};

/// What the keys for coins and starts type on French, Belgian, Czech and Lithuanian keyboards.
const TOP_ROW: [(&str, &str); 5] =
    [("1", "&+ą"), ("2", "éěč"), ("5", "(řį"), ("6", "§žš"), ("9", "çí")];

pub(super) struct Wayland;

impl Platform for Wayland {
    fn key_events(&mut self, inputs: &[Input]) -> Vec<Event> {
        let mut events = Vec::new();
        for (index, input) in inputs.iter().enumerate() {
            events.extend(input.game_event());
            let Input::Typed(character) = *input else { continue };
            // A key that minifb can name comes straight after its character.
            let next = inputs.get(index + 1).and_then(Input::game_event);
            if !matches!(next, Some(Event::Key { down: true, .. }))
                && let Some((name, _)) = TOP_ROW.iter().find(|(_, typed)| typed.contains(character))
                && let Some(key) = Key::named(name)
            {
                events.extend([true, false].map(|down| Event::Key { key, down }));
            }
        }
        events
    }

    /// Wayland does not tell a program where its windows are.
    fn monitor(&self, _: &Window) -> Option<Placement> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_character_is_a_digit_key_only_if_no_named_key_typed_it() {
        let [five, nine] = ["5", "9"].map(|name| Key::named(name).unwrap());
        let tap = [true, false].map(|down| Event::Key { key: five, down });
        assert_eq!(Wayland.key_events(&[Input::Typed('(')]), tap);
        let shift_nine = [Input::Typed('('), Input::Key { key: minifb::Key::Key9, down: true }];
        assert_eq!(Wayland.key_events(&shift_nine), [Event::Key { key: nine, down: true }]);
    }
}
