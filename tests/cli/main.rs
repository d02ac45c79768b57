//! The command line, as scripts rely on it.

#[path = "../common/mod.rs"]
mod common;

mod cabinet;
mod checking;
mod debugging;
mod homebrew;
mod recording;
mod reversing;
mod running;
mod testing;
mod window;
