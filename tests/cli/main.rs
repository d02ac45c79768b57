//! The command line, as scripts rely on it.

#[path = "../common/mod.rs"]
mod common;

mod builds;
mod cabinet;
mod checking;
mod cycles;
mod debugging;
mod family;
mod hacks;
mod homebrew;
mod kinds;
mod misreading;
mod outputs;
#[cfg(target_os = "linux")]
mod pads;
mod patterns;
mod recording;
mod release;
mod reversing;
mod running;
mod signals;
mod sjasmplus;
mod sound;
mod testing;
mod truth;
mod watching;
mod window;
mod wine;
