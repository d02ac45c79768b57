//! Finds chip images in folders and archives, says which set they are and what is wrong
//! with them, and puts them in a board's sockets.
//!
//! Each job has a folder, which uses only those above it:
//!
//! | Folder | Job |
//! |---|---|
//! | `known` | The [`Catalog`] of sets, and manifests |
//! | `reading` | A [`Source`]'s files, unpacked and decoded |
//! | `identifying` | Which sets those are |
//! | `loading` | [`load`]: the chips on a board |
//! | `diagnosing` | [`verify`]: what is wrong with them |
//! | `writing` | [`export_to`] and [`Record`]. Nothing else changes a file |
//! | `patching` | [`ChipSet`]: comparing chips, and making and applying patches |

mod diagnosing;
mod error;
mod identifying;
mod known;
mod limits;
mod loading;
mod names;
mod patching;
mod reading;
mod writing;

pub use diagnosing::fault::{Diagnosis, Fault};
pub use diagnosing::report::{ChipReport, OtherRead, Report, Status};
pub use diagnosing::verify::verify;
pub use error::{ArchiveProblem, Clue, Error, Mistake, Unfit};
pub use known::catalog::Catalog;
pub use known::hashes::Hashes;
pub use known::set::Checksums;
pub use loading::{Loaded, load, replace_chip};
pub use names::MANIFEST;
pub use pacboard_art::Chip as Art;
pub use patching::{ChipChange, ChipSet, PatchFormat, PatchProblem};
pub use reading::archive::unpack;
pub use reading::source::Source;
pub use writing::export::{
    Contents, Exported, as_exported, export_chips, export_files, export_set, export_to,
};
pub use writing::record::{OldManifest, Record};
