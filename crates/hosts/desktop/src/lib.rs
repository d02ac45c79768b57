//! Playing on a desktop: the game's window, the debugger's, pads, sound and folders.
//!
//! What happens is decided by `pacboard-player` and `pacboard-panels`. This crate only connects
//! those to the outside.
//!
//! | Module | Job |
//! |---|---|
//! | `host` | The loop: events in, a tick, pictures and sound out, and sleep |
//! | `debugger` | The panels in a window, with a clipboard |
//! | `window` | minifb, and all that works round it |
//! | `pads`, `audio` | gilrs and cpal |
//! | `folders` | Where things are kept |

mod audio;
mod debugger;
mod folders;
mod host;
#[cfg(feature = "gamepad")]
mod pads;
mod window;

pub use folders::{Folders, NumberedFile, rom_path, save_screenshot};
pub use host::{BetweenTicks, NoDisplay, play};
pub use window::{prepare_process, show_last_words};
