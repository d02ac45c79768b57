//! What keys can do, and their names.

use minifb::Key::{self, *};
use pacboard_machine::Button;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Press(Button),
    TestSwitch,
    Pause,
    Advance,
    FastForward,
    Rewind,
    Reset,
    Mute,
    NextSlot,
    Save,
    Load,
    Screenshot,
    Targets,
    Path,
    Tiles,
    Fps,
    Debugger,
    Help,
    Quit,
}

/// Each action's name in the settings file, its usual keys, and its line in the help.
#[rustfmt::skip]
pub(crate) const ACTIONS: [(&str, Action, &[Key], &str); 27] = [
    ("up", Action::Press(Button::Up), &[Up, W], "up"),
    ("down", Action::Press(Button::Down), &[Down, S], "down"),
    ("left", Action::Press(Button::Left), &[Left, A], "left"),
    ("right", Action::Press(Button::Right), &[Right, D], "right"),
    ("coin1", Action::Press(Button::Coin1), &[Key5], "coin"),
    ("coin2", Action::Press(Button::Coin2), &[Key6], "second coin slot"),
    ("start1", Action::Press(Button::Start1), &[Key1], "one player"),
    ("start2", Action::Press(Button::Start2), &[Key2], "two players"),
    ("service", Action::Press(Button::Service), &[Key9], "service credit"),
    ("test", Action::TestSwitch, &[F2], "service switch"),
    ("reset", Action::Reset, &[F3], "reset"),
    ("pause", Action::Pause, &[P], "pause"),
    ("advance", Action::Advance, &[N], "next frame"),
    ("fast-forward", Action::FastForward, &[Tab], "fast-forward"),
    ("rewind", Action::Rewind, &[Backspace], "rewind"),
    ("mute", Action::Mute, &[M], "mute"),
    ("next-slot", Action::NextSlot, &[F5], "next state slot"),
    ("save", Action::Save, &[F6], "save state"),
    ("load", Action::Load, &[F7], "load state"),
    ("screenshot", Action::Screenshot, &[F9], "screenshot"),
    ("targets", Action::Targets, &[T], "ghosts' targets"),
    ("path", Action::Path, &[L], "path ahead"),
    ("tiles", Action::Tiles, &[G], "grid and zones"),
    ("fps", Action::Fps, &[F], "speeds"),
    ("debugger", Action::Debugger, &[F12], "debugger"),
    ("help", Action::Help, &[F1], "these keys"),
    ("quit", Action::Quit, &[Escape], "quit"),
];

#[rustfmt::skip]
const KEYS: [Key; 98] = [
    Key0, Key1, Key2, Key3, Key4, Key5, Key6, Key7, Key8, Key9,
    A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
    F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, Down, Left, Right, Up,
    Apostrophe, Backquote, Backslash, Comma, Equal, LeftBracket, Minus, Period, RightBracket, Semicolon, Slash,
    Backspace, Delete, End, Enter, Escape, Home, Insert, Menu, PageDown, PageUp, Pause, Space, Tab,
    LeftShift, RightShift, LeftCtrl, RightCtrl, LeftAlt, RightAlt,
    NumPad0, NumPad1, NumPad2, NumPad3, NumPad4, NumPad5, NumPad6, NumPad7, NumPad8, NumPad9,
    NumPadDot, NumPadSlash, NumPadAsterisk, NumPadMinus, NumPadPlus, NumPadEnter,
];

pub(crate) fn name(key: Key) -> String {
    format!("{key:?}").trim_start_matches("Key").into()
}

pub(crate) fn named(text: &str) -> Option<Key> {
    KEYS.into_iter().find(|&key| name(key).eq_ignore_ascii_case(text.trim()))
}
