//! The command line, as scripts rely on it.

#[path = "../common/mod.rs"]
mod common;

mod checking;
mod debugging;
mod recording;
mod running;
mod testing;
mod window;
