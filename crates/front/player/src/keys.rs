//! The names of keys and pad buttons.

use std::fmt;

const KEY_NAMES: &str = "0 1 2 3 4 5 6 7 8 9 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z \
    F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Down Left Right Up \
    Apostrophe Backquote Backslash Comma Equal LeftBracket Minus Period RightBracket Semicolon Slash \
    Backspace Delete End Enter Escape Home Insert Menu PageDown PageUp Pause Space Tab \
    LeftShift RightShift LeftCtrl RightCtrl LeftAlt RightAlt \
    NumPad0 NumPad1 NumPad2 NumPad3 NumPad4 NumPad5 NumPad6 NumPad7 NumPad8 NumPad9 \
    NumPadDot NumPadSlash NumPadAsterisk NumPadMinus NumPadPlus NumPadEnter";

const PAD_NAMES: &str =
    "Up Down Left Right South East West North C Z Select Start Mode L1 R1 L2 R2 L3 R3";

fn find(names: &'static str, text: &str) -> Option<&'static str> {
    names.split(' ').find(|name| name.eq_ignore_ascii_case(text.trim()))
}

/// A place on the keyboard, named for what a US keyboard has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    name: &'static str,
}

impl Key {
    /// The key with this name in a settings file, in any letter case.
    pub fn named(text: &str) -> Option<Self> {
        find(KEY_NAMES, text).map(|name| Self { name })
    }

    pub(crate) fn name(self) -> &'static str {
        self.name
    }
}

/// A button on a pad, or a direction of its d-pad or stick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PadButton {
    /// One whose place is known. [`PadButton::named`] makes these.
    Named(&'static str),
    /// Any other, as on many arcade sticks, by the number that the system gives it.
    Numbered(u32),
}

impl PadButton {
    /// The button with this name in a settings file, in any letter case.
    pub fn named(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().strip_prefix("button") {
            Some(number) => number.parse().ok().map(Self::Numbered),
            None => find(PAD_NAMES, text).map(Self::Named),
        }
    }
}

/// A kind of thing that has controls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Keyboard,
    Pad,
}

/// Anything that can be pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Key(Key),
    Pad(PadButton),
}

impl Control {
    pub(crate) fn named(device: Device, text: &str) -> Option<Self> {
        match device {
            Device::Keyboard => Key::named(text).map(Self::Key),
            Device::Pad => PadButton::named(text).map(Self::Pad),
        }
    }

    pub(crate) fn device(self) -> Device {
        match self {
            Self::Key(_) => Device::Keyboard,
            Self::Pad(_) => Device::Pad,
        }
    }

    /// Its name, if it is a key.
    pub(crate) fn key_name(self) -> Option<&'static str> {
        match self {
            Self::Key(key) => Some(key.name()),
            Self::Pad(_) => None,
        }
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Key(Key { name }) | Self::Pad(PadButton::Named(name)) => f.write_str(name),
            Self::Pad(PadButton::Numbered(number)) => write!(f, "Button{number}"),
        }
    }
}
