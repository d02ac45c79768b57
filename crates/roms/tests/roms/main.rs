//! The crate as a dumper meets it, with seeded random bytes standing in for every chip.

mod bench;
mod example;
mod family;
mod faults;
mod homebrew;
mod hostile;
mod layouts;
mod loading;
mod manifests;
