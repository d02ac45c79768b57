//! Files as people really have them: bounded reads, text in any encoding, and writes
//! that never destroy an input and leave either the old file or the whole new one.

mod atomic;
mod error;
mod format;
mod gate;
mod kind;
mod store;
mod target;
mod text;
mod walk;

pub use atomic::{AtomicFile, create_folder, encode_png, write};
pub use error::{Cause, Error};
pub use format::{
    Format, HEAD_SIZE, PROGRAM_ENDINGS, SOURCE_ENDINGS, has_ending, is_text, may_be_text,
};
pub use gate::{Booking, Gate, is_same_file};
pub use kind::Kind;
pub use store::{Files, Stream};
pub use target::is_standard_output;
pub use text::{decode_text, parse_hex, printable, read_lines, shown, size, strip_hex_mark};
pub use walk::Found;
