//! The crate as a dumper meets it, with seeded random bytes standing in for every chip.

mod bench;
mod boards;
mod claims;
mod collections;
mod dats;
mod example;
mod exporting;
mod family;
mod faults;
mod formats;
mod homebrew;
mod hostile;
mod layouts;
mod loading;
mod manifests;
mod repairs;
