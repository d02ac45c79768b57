//! The whole board, running the Z80 programs in `tests/programs`.
//!
//! The ignored tests run the same chips on MAME too, through `tests/mame-oracle` or the script that
//! `MAME_ORACLE` names.

/// What pasmo made of `tests/programs/NAME.asm`.
macro_rules! program {
    ($name:literal) => {
        include_bytes!(concat!("../../../../../tests/programs/", $name, ".bin"))
    };
}

// Tools
mod chips;
mod compare;
mod oracle;
mod script;

// Tests
mod add_ons;
mod checks;
mod family;
mod fpga;
mod instructions;
mod relatives;
mod sound;
mod video;
mod wiring;

/// The path in an environment variable. Cargo runs tests in the crate's folder, but whoever set a
/// relative path meant it from the top of the repository.
fn path_from(variable: &str) -> std::path::PathBuf {
    let path = std::env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set"));
    let path = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../..")).join(path);
    path.canonicalize().unwrap_or_else(|error| panic!("{variable}: {}: {error}", path.display()))
}

fn load_set(folder: &std::path::Path, set: &str) -> pacboard_roms::Loaded {
    let (disk, catalog, blank) =
        (Default::default(), Default::default(), pacboard_machine::Roms::blank());
    pacboard_roms::load(&disk, folder, &catalog, Some(set), &blank, None).unwrap()
}
