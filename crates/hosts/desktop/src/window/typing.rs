//! Keys as text and shortcuts, for the debugger's panels.

use std::ops::RangeInclusive;

use minifb::Key as WindowKey;
use pacboard_panels::{Event, Key, Modifiers, Zoom, key_named};

use super::keyboard::Input;

const LETTERS: RangeInclusive<Key> = Key::A..=Key::Z;
/// macOS types one of these for each arrow and function key.
const MAC_KEY_CHARACTERS: RangeInclusive<char> = '\u{F700}'..='\u{F8FF}';

/// Turns keys into events. A paste is left empty, for the window to fill from the clipboard.
#[derive(Default)]
pub(super) struct Typing {
    events: Vec<Event>,
    /// Left and right are kept apart, because macOS reports both at each change.
    held_modifiers: Vec<WindowKey>,
}

impl Typing {
    pub(super) fn events(&mut self, inputs: &[Input], has_lost_focus: bool) -> Vec<Event> {
        for &input in inputs {
            match input {
                Input::Key { key, down } => self.set_key(key, down),
                Input::Typed(character) => self.add_character(character),
            }
        }
        // Keys that are let go in another window are never reported.
        if has_lost_focus {
            self.held_modifiers.clear();
            self.events.push(Event::Modifiers(Modifiers::default()));
        }
        std::mem::take(&mut self.events)
    }

    fn modifiers(&self) -> Modifiers {
        use WindowKey::*;
        let either = |left, right| {
            self.held_modifiers.contains(&left) || self.held_modifiers.contains(&right)
        };
        Modifiers {
            shift: either(LeftShift, RightShift),
            alt: either(LeftAlt, RightAlt),
            ctrl: either(LeftCtrl, RightCtrl),
            command: cfg!(target_os = "macos") && either(LeftSuper, RightSuper),
        }
    }

    fn add_character(&mut self, character: char) {
        if character.is_control()
            || MAC_KEY_CHARACTERS.contains(&character)
            || self.modifiers().command
        {
            return;
        }
        // Windows reports AltGr as Ctrl. A real Ctrl and a letter type only a control character,
        // so the key that has just typed this one was no shortcut.
        self.events.pop_if(|event| match event {
            Event::Key { key, .. } => LETTERS.contains(key),
            _ => matches!(event, Event::Copy | Event::Cut | Event::Paste(_) | Event::Zoom(_)),
        });
        // On X11 these do type with Ctrl, and so they are found on any layout.
        self.events.push(match character {
            '=' | '+' if self.modifiers().ctrl => Event::Zoom(Zoom::In),
            '-' if self.modifiers().ctrl => Event::Zoom(Zoom::Out),
            '0' if self.modifiers().ctrl => Event::Zoom(Zoom::Reset),
            _ => Event::Text(character),
        });
    }

    fn set_key(&mut self, key: WindowKey, pressed: bool) {
        use WindowKey::*;
        if let LeftShift | RightShift | LeftAlt | RightAlt | LeftCtrl | RightCtrl | LeftSuper
        | RightSuper = key
        {
            self.held_modifiers.retain(|&other| other != key);
            self.held_modifiers.extend(pressed.then_some(key));
            self.events.push(Event::Modifiers(self.modifiers()));
            return;
        }
        let Modifiers { ctrl, command, .. } = self.modifiers();
        let zoom = match key {
            Equal | NumPadPlus => Some(Zoom::In),
            Minus | NumPadMinus => Some(Zoom::Out),
            Key0 | NumPad0 => Some(Zoom::Reset),
            _ => None,
        };
        self.events.extend(zoom.filter(|_| pressed && (ctrl || command)).map(Event::Zoom));
        let key = if key == NumPadEnter { Enter } else { key };
        let event = match key_named(&format!("{key:?}")) {
            None => return,
            Some(key) if LETTERS.contains(&key) && !(pressed && (ctrl || command)) => return,
            Some(Key::C) => Event::Copy,
            Some(Key::X) => Event::Cut,
            Some(Key::V) => Event::Paste(String::new()),
            Some(key) => Event::Key { key, pressed },
        };
        self.events.push(event);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The events of `key` and the character that it types, while `modifier` is held.
    fn chord(modifier: WindowKey, key: WindowKey, character: char) -> Vec<Event> {
        let mut typing = Typing::default();
        typing.set_key(modifier, true);
        typing.events.clear();
        typing.set_key(key, true);
        typing.add_character(character);
        typing.events
    }

    #[test]
    fn alt_gr_types_although_windows_reports_it_as_ctrl() {
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::V, '@'), [Event::Text('@')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::Key8, '['), [Event::Text('[')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::A, 'ą'), [Event::Text('ą')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::C, '\u{3}'), [Event::Copy]);
    }

    #[test]
    fn ctrl_and_plus_zooms_once_whether_or_not_it_types() {
        for character in ['=', '+', '\0'] {
            assert_eq!(
                chord(WindowKey::LeftCtrl, WindowKey::Equal, character),
                [Event::Zoom(Zoom::In)]
            );
        }
        assert_eq!(chord(WindowKey::LeftShift, WindowKey::Equal, '+'), [Event::Text('+')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::Key0, '}'), [Event::Text('}')]);
    }

    #[test]
    fn a_macs_function_keys_type_nothing() {
        let key = Event::Key { key: Key::F11, pressed: true };
        assert_eq!(chord(WindowKey::LeftShift, WindowKey::F11, '\u{F70E}'), [key]);
    }

    #[test]
    fn a_modifier_is_held_while_either_of_its_keys_is() {
        let mut typing = Typing::default();
        typing.set_key(WindowKey::LeftShift, true);
        typing.set_key(WindowKey::RightShift, false);
        assert!(typing.modifiers().shift);
        typing.set_key(WindowKey::LeftShift, false);
        assert!(!typing.modifiers().shift);
    }
}
