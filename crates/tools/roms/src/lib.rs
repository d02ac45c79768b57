//! Finds chip images in folders and archives, says which set they are and what is wrong
//! with them, and puts them in a board's sockets.
//!
//! The work is a pipeline, with a module to each stage:
//!
//! 1. `source` reads a folder, archive or file into a `pool` of dumps.
//! 2. `search` finds known chips in the dumps by checksum, however they are cut, joined or padded.
//! 3. `fitting` fills one set's sockets with those, and `leftovers` finds places for the rest.
//! 4. `survey` picks the sets that explain the pool best.
//! 5. `diagnosis` says what is wrong with a chip that is not good, from a `repair` that proves it
//!    or from its `symptoms`.
//!
//! [`verify`] reports the result and [`load`] runs it. Neither ever changes a file.

mod archive;
mod board;
mod catalog;
mod collection;
mod diagnosis;
mod dump;
mod error;
mod export;
mod fault;
mod fitting;
mod hashes;
mod homebrew;
mod image;
mod indexes;
mod input;
mod intel_hex;
mod leftovers;
mod limits;
mod load;
mod manifest;
mod names;
mod pins;
mod pool;
mod reads;
mod record;
mod repair;
mod report;
mod search;
mod set;
mod sockets;
mod source;
mod steps;
mod subfolders;
mod survey;
mod symptoms;
mod text;
mod typed_hex;
mod verify;
mod wording;

pub use catalog::Catalog;
pub use error::Error;
pub use export::{Contents, Exported, export, export_files, export_set, export_to};
pub use fault::{Diagnosis, Fault};
pub use hashes::Hashes;
pub use homebrew::{load_homebrew, load_homebrew_from, replace_chip, replace_chip_bytes};
pub use load::{Loaded, load};
pub use record::{Record, manifest_text};
pub use report::{ChipReport, OtherRead, Report, Status};
pub use set::Checksums;
pub use source::Source;
pub use verify::verify;
