//! The one engine behind the debugger's window, its prompt and its scripts. It draws
//! nothing.
//!
//! [`Debugger::execute`] carries out a command. One that runs the program only sets a [`Goal`],
//! which [`Debugger::run`] then pursues: to the end for a script, or a frame at a time for a window.
//! A run ends with its [`StopReason`]s.
//!
//! A window calls [`Debugger::start`] instead, so that a long search through history is left as a
//! job. `run` then does that in slices, and [`Debugger::progress`] says how far it has come.
//!
//! | Module | Job |
//! |---|---|
//! | `debugger` | Holds the parts below, and keeps them in step |
//! | `commands`, `jobs` | The table of commands, and those that replay history in slices |
//! | `language`, `c_values`, `inspection`, `assembler` | Reading what is typed |
//! | `points`, `checks`, `displays`, `notes`, `finding`, `patches` | What the user has set up; `kept` stores it, and `anchors` takes it to another build |
//! | `workshop`, `sums` | Writing routines into the program, and keeping its self-test happy |
//! | `running`, `goal`, `calling`, `stop`, `trace` | Running forwards, and saying why that ended |
//! | `survey`, `listing`, `profile`, `waiting` | What history says of the code |
//! | `timeline`, `cycles` | What it says of one frame, and of the bus |

mod anchors;
mod assembler;
mod c_values;
mod calling;
mod checks;
mod commands;
mod cycles;
mod debugger;
mod displays;
mod error;
mod finding;
mod goal;
mod inspection;
mod jobs;
mod kept;
mod language;
mod listing;
mod notes;
mod output;
mod patches;
mod placed;
mod points;
mod profile;
mod running;
mod script;
mod stop;
mod sums;
mod survey;
mod timeline;
mod trace;
mod waiting;
mod workshop;

pub use assembler::AssemblyError;
pub use c_values::CError;
pub use calling::NoReturn;
pub use checks::Checks;
pub use commands::complete;
pub use cycles::{BusStep, Cycle, CycleKind, Pins, TILE_TSTATES};
pub use debugger::{Back, Debugger, Download};
pub use error::{Error, Shortfall};
pub use finding::Candidate;
pub use goal::Goal;
pub use inspection::{Inspection, names_in};
pub use jobs::Progress;
pub use kept::Kept;
pub use language::{ArgumentError, ValueError};
pub use listing::{How, Listing, Reference, Row, address_name, hex_bytes, row};
pub use output::Line;
pub use pacboard_session::PatchStatus;
pub use patches::{Patch, describe_shape};
pub use placed::Placed;
pub use points::{Dormant, GhostFilter, HitCount, Point, Rule, Trigger};
pub use profile::{Profile, Routine};
pub use running::SuspendedRun;
pub use script::{Script, ScriptError, ScriptResult};
pub use stop::{Accessor, Event, Hit, StopReason};
pub use sums::Upset;
pub use timeline::{Activity, Mark, MarkKind, Timeline};
pub use workshop::Fit;
