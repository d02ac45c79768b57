//! minifb's keyboard and mouse as events, with the ways round its faults on each platform.

use std::cell::RefCell;
use std::ops::RangeInclusive;
use std::rc::Rc;

use minifb::{InputCallback, Key as WindowKey, MouseButton, MouseMode, Window};

use crate::event::{Button, Event, Key, Modifiers};

const BUTTONS: [(MouseButton, Button); 2] =
    [(MouseButton::Left, Button::Left), (MouseButton::Right, Button::Right)];
/// macOS types one of these for each arrow and function key.
const MAC_KEY_CHARACTERS: RangeInclusive<char> = '\u{F700}'..='\u{F8FF}';

/// Turns keys into events. A paste is left empty, for the window to fill from the clipboard.
#[derive(Default)]
struct Keyboard {
    events: Vec<Event>,
    /// Left and right are kept apart, because macOS reports both at each change.
    held_modifiers: Vec<WindowKey>,
}

impl Keyboard {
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
        self.events.pop_if(|event| {
            use Event::{Copy, Cut, Paste};
            matches!(event, Copy | Cut | Paste(_) | Event::Key { key: Key::Letter(_), .. })
        });
        self.events.push(Event::Text(character));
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
        let event = match own_key(key) {
            None => return,
            Some(Key::Letter(_)) if !(pressed && (ctrl || command)) => return,
            Some(Key::Letter('C')) => Event::Copy,
            Some(Key::Letter('X')) => Event::Cut,
            Some(Key::Letter('V')) => Event::Paste(String::new()),
            Some(key) => Event::Key { key, pressed },
        };
        self.events.push(event);
    }

    fn release_modifiers(&mut self) {
        self.held_modifiers.clear();
        self.events.push(Event::Modifiers(Modifiers::default()));
    }
}

fn own_key(key: WindowKey) -> Option<Key> {
    // minifb numbers its letters in order, and its function keys too.
    let place_after = |first: WindowKey| key as u8 - first as u8;
    Some(match key {
        WindowKey::Enter | WindowKey::NumPadEnter => Key::Enter,
        WindowKey::Tab => Key::Tab,
        WindowKey::Escape => Key::Escape,
        WindowKey::Backspace => Key::Backspace,
        WindowKey::Delete => Key::Delete,
        WindowKey::Home => Key::Home,
        WindowKey::End => Key::End,
        WindowKey::PageUp => Key::PageUp,
        WindowKey::PageDown => Key::PageDown,
        WindowKey::Left => Key::Left,
        WindowKey::Right => Key::Right,
        WindowKey::Up => Key::Up,
        WindowKey::Down => Key::Down,
        _ if (WindowKey::A..=WindowKey::Z).contains(&key) => {
            Key::Letter((b'A' + place_after(WindowKey::A)).into())
        }
        _ if (WindowKey::F1..=WindowKey::F12).contains(&key) => {
            Key::Function(1 + place_after(WindowKey::F1))
        }
        _ => return None,
    })
}

struct Callback(Rc<RefCell<Keyboard>>);

impl InputCallback for Callback {
    fn add_char(&mut self, code: u32) {
        let Self(keyboard) = self;
        if let Some(character) = char::from_u32(code) {
            keyboard.borrow_mut().add_character(character);
        }
    }

    fn set_key_state(&mut self, key: WindowKey, pressed: bool) {
        let Self(keyboard) = self;
        keyboard.borrow_mut().set_key(key, pressed);
    }
}

/// A window's keyboard and mouse.
pub(super) struct Devices {
    keyboard: Rc<RefCell<Keyboard>>,
    pointer: Option<(f32, f32)>,
    held: [bool; BUTTONS.len()],
    was_active: bool,
    units_per_notch: f32,
    /// The wheel's movement that has been reported since the window's last update.
    wheel: Option<(f32, f32)>,
}

impl Devices {
    pub(super) fn attach(window: &mut Window) -> Self {
        let keyboard = Rc::<RefCell<Keyboard>>::default();
        window.set_input_callback(Box::new(Callback(keyboard.clone())));
        Self {
            keyboard,
            pointer: None,
            held: [false; BUTTONS.len()],
            was_active: false,
            units_per_notch: units_per_notch(),
            wheel: None,
        }
    }

    /// The window has been updated, which makes it forget the wheel's movement.
    pub(super) fn window_was_updated(&mut self) {
        self.wheel = None;
    }

    /// What has happened since the last call.
    pub(super) fn take_events(&mut self, window: &mut Window) -> Vec<Event> {
        // Keys that are let go in another window are never reported. On macOS `is_active` is wrong.
        let is_active = cfg!(target_os = "macos") || window.is_active();
        if self.was_active && !is_active {
            self.keyboard.borrow_mut().release_modifiers();
        }
        self.was_active = is_active;
        let mut events = std::mem::take(&mut self.keyboard.borrow_mut().events);

        let wheel = window.get_scroll_wheel();
        let turned = wheel.filter(|_| wheel != self.wheel);
        self.wheel = wheel;
        let buttons_down = BUTTONS.map(|(button, _)| window.get_mouse_down(button));
        if buttons_down != self.held {
            // On X11, minifb asks where the pointer is before it reads the buttons' events. So a
            // click could land where the pointer was before. Another update asks again.
            window.update();
            self.window_was_updated();
        }

        let mode = if self.held.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let pointer = window.get_mouse_pos(mode);
        if pointer != self.pointer {
            self.pointer = pointer;
            events.push(pointer.map_or(Event::PointerGone, |(x, y)| Event::PointerMoved { x, y }));
        }
        for (index, (_, button)) in BUTTONS.into_iter().enumerate() {
            let pressed = buttons_down[index];
            if pointer.is_some() && pressed != self.held[index] {
                self.held[index] = pressed;
                events.push(Event::Button { button, pressed });
            }
        }
        if let Some((x, y)) = turned {
            events.push(Event::Wheel { x: x / self.units_per_notch, y: y / self.units_per_notch });
        }
        events
    }
}

/// What minifb reports for one notch of the wheel, away from the user.
fn units_per_notch() -> f32 {
    if cfg!(windows) {
        12.0
    } else if cfg!(target_os = "macos") {
        3.0
    } else if std::env::var_os("WAYLAND_DISPLAY").is_some() {
        // minifb tries Wayland first, and has its wheel the wrong way round.
        -10.0
    } else {
        // X11 gives a press and a release, and minifb counts both.
        2.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The events of `key` and the character that it types, while `modifier` is held.
    fn chord(modifier: WindowKey, key: WindowKey, character: char) -> Vec<Event> {
        let mut keyboard = Keyboard::default();
        keyboard.set_key(modifier, true);
        keyboard.events.clear();
        keyboard.set_key(key, true);
        keyboard.add_character(character);
        keyboard.events
    }

    #[test]
    fn alt_gr_types_although_windows_reports_it_as_ctrl() {
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::V, '@'), [Event::Text('@')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::Key8, '['), [Event::Text('[')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::A, 'ą'), [Event::Text('ą')]);
        assert_eq!(chord(WindowKey::LeftCtrl, WindowKey::C, '\u{3}'), [Event::Copy]);
    }

    #[test]
    fn a_macs_function_keys_type_nothing() {
        let key = Event::Key { key: Key::Function(11), pressed: true };
        assert_eq!(chord(WindowKey::LeftShift, WindowKey::F11, '\u{F70E}'), [key]);
    }

    #[test]
    fn a_modifier_is_held_while_either_of_its_keys_is() {
        let mut keyboard = Keyboard::default();
        keyboard.set_key(WindowKey::LeftShift, true);
        keyboard.set_key(WindowKey::RightShift, false);
        assert!(keyboard.modifiers().shift);
        keyboard.set_key(WindowKey::LeftShift, false);
        assert!(!keyboard.modifiers().shift);
    }
}
