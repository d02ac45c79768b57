//! Sessions, and the ghost tracker and practice traps that run inside them.

mod ghosts;
mod lints;
mod original;
mod practice;
mod replays;
mod rig;
mod states;
