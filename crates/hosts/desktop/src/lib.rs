//! Playing on a desktop: the game's window, the debugger's, pads, sound and folders.
//!
//! What happens is decided by `pacboard-player`. This crate only connects that to the outside.
//!
//! | Module | Job |
//! |---|---|
//! | `host` | The loop: events in, a tick, pictures and sound out, and sleep |
//! | `window`, `platform` | minifb's window, and what it lacks on each platform |
//! | `pads`, `audio` | gilrs and cpal |
//! | `folders` | Where things are kept |
//! | `last_resort` | Completing a run's files when the display is lost |
//! | `shell`, `settings` | [`play`], for a program that has a session and wants a window |

mod audio;
mod folders;
mod host;
mod last_resort;
#[cfg(feature = "gamepad")]
mod pads;
mod platform;
mod settings;
mod shell;
mod window;

#[doc(hidden)]
pub use folders::{Folders, NumberedFile, rom_path, save_screenshot};
#[doc(hidden)]
pub use host::play_and_finish;
pub use platform::prepare_process;
#[doc(hidden)]
pub use platform::show_last_words;
pub use settings::{Settings, Stick};
pub use shell::{Options, Shell, play};
pub use window::NoDisplay;
