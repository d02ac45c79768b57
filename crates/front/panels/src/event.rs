//! What a host tells the workbench, and what it is told back. None of it belongs to a platform.

use egui::{CursorIcon, Key, PointerButton};

/// Something that the user has done.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants' own lines explain their fields")]
pub enum Event {
    /// A character was typed.
    Text(char),
    /// A key went down, repeated, or came up.
    Key { key: Key, pressed: bool },
    /// These modifiers are held from now on.
    Modifiers(Modifiers),
    /// The pointer is this many pixels from the top left.
    PointerMoved { x: f32, y: f32 },
    /// The pointer has left.
    PointerGone,
    /// A button of the mouse went down or came up.
    Button { button: PointerButton, pressed: bool },
    /// The wheel turned by this many notches. A positive `y` scrolls towards the top.
    Wheel { x: f32, y: f32 },
    /// Everything is to be drawn larger or smaller.
    Zoom(Zoom),
    /// The selection is to be copied. It comes back in [`Update::copied`].
    Copy,
    /// The selection is to be copied, and removed.
    Cut,
    /// This text was pasted.
    Paste(String),
}

/// A change of the zoom, by one step or back to none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Zoom {
    In,
    Out,
    Reset,
}

/// The key that a browser or a desktop calls `name`, if the panels have a use for it: one that edits
/// or moves, F1 to F12, or a letter in a shortcut. Any other key only types.
pub fn key_named(name: &str) -> Option<Key> {
    use Key::*;
    Key::from_name(name).filter(|key| {
        matches!(key, Enter | Tab | Escape | Backspace | Delete | Home | End | PageUp | PageDown)
            || matches!(key, ArrowLeft | ArrowRight | ArrowUp | ArrowDown)
            || (F1..=F12).contains(key)
            || (A..=Z).contains(key)
    })
}

/// The keys that change what others do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Modifiers {
    pub shift: bool,
    pub alt: bool,
    pub ctrl: bool,
    /// The Command key of a Mac.
    pub command: bool,
}

/// What a host has to do after an update.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Update {
    /// The pixels are new, and should be shown.
    pub redrawn: bool,
    /// Text for the clipboard.
    pub copied: Option<String>,
    /// The pointer's shape.
    pub cursor: CursorIcon,
    /// The user has pressed F12 to close the debugger.
    pub wants_to_close: bool,
}
