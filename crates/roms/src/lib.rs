//! Finds chip images in folders and archives, says which set they are and what is wrong with them,
//! and puts them in a board's sockets.
//!
//! The work is a pipeline, with a module to each stage:
//!
//! 1. `source` reads a folder, archive or file into a `pool` of dumps.
//! 2. `images` finds known chips in the dumps by checksum, however they are cut, joined or padded.
//! 3. `fitting` fills one set's sockets with those, and `leftovers` finds places for the rest.
//! 4. `diagnosis` says what is wrong with a chip that is not good.
//! 5. `survey` picks the sets that explain the pool best.
//!
//! [`verify`] reports the result and [`load`] runs it. Neither ever changes a file.

mod archive;
mod catalog;
mod diagnosis;
mod error;
mod export;
mod fitting;
mod hashes;
mod homebrew;
mod images;
mod intel_hex;
mod leftovers;
mod load;
mod manifest;
mod names;
mod pool;
mod record;
mod repair;
mod report;
mod seven_zip_index;
mod sockets;
mod source;
mod survey;

pub use catalog::Catalog;
pub use diagnosis::{Diagnosis, Fault};
pub use error::Error;
pub use export::export;
pub use hashes::Hashes;
pub use homebrew::{load_homebrew, replace_chip, replace_chip_bytes};
pub use load::{Loaded, load};
pub use record::manifest_text;
pub use report::{ChipReport, Report, Status, verify};
pub use source::Source;
