//! What a host tells the workbench, and what it is told back. None of it belongs to a platform.

/// Something that the user has done.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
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
    Button { button: Button, pressed: bool },
    /// The wheel turned by this many notches. A positive `y` scrolls towards the top.
    Wheel { x: f32, y: f32 },
    /// The selection is to be copied. It comes back in [`Update::copied`].
    Copy,
    /// The selection is to be copied, and removed.
    Cut,
    /// This text was pasted.
    Paste(String),
}

/// A key that does something other than type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Key {
    Enter,
    Tab,
    Escape,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Left,
    Right,
    Up,
    Down,
    /// F1 to F12.
    Function(u8),
    /// A letter in a shortcut, such as Ctrl+A.
    Letter(char),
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

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Button {
    Left,
    Right,
}

/// The shape that the pointer should have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Cursor {
    #[default]
    Arrow,
    Text,
    ResizeAcross,
    ResizeUpAndDown,
    Grabbing,
}

/// What a host has to do after an update.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update {
    /// The pixels are new, and should be shown.
    pub redrawn: bool,
    /// Text for the clipboard.
    pub copied: Option<String>,
    /// The pointer's shape.
    pub cursor: Cursor,
    /// The user has pressed F12 to close the debugger.
    pub wants_to_close: bool,
}
