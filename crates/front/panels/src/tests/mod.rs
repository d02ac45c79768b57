//! The window without its display: events in, and pixels and commands out.

mod drawing;
mod fitting;
mod hacking;
mod layouts;
mod reading;
mod stopping;
mod teaching;
mod typing;

/// By now the built-in game is playing its demonstration.
const DEMO_FRAME: u64 = 700;
