//! pacboard in a browser: the WebAssembly behind the page in `site/`.
//!
//! `.ci/web` builds it twice. The small module plays the built-in programs. The large one, with
//! the feature `tools`, also reads the user's files and has the debugger's panels. It takes over
//! the running game when either is first wanted.
//!
//! | Module | Job |
//! |---|---|
//! | `page` | What the page does for us: pixels, sound, storage and downloads |
//! | `emulator` | The player, and what the page's controls call |
//! | `status` | What those controls show |
//! | `dropped`, `report` | Files from the user, and what `verify` says of them |
//! | `moments` | Jumping to a frame or to a ghost's choice, and from one module to the other |
//! | `panels` | The debugger's panels |

#[cfg(feature = "tools")]
mod dropped;
mod emulator;
mod moments;
mod page;
#[cfg(feature = "tools")]
mod panels;
#[cfg(feature = "tools")]
mod report;
mod status;
