//! Which sets some dumps are.
//!
//! 1. `search` finds known chips by checksum, however they are cut, joined or padded.
//! 2. `fitting` fills one set's sockets with those.
//! 3. `leftovers` finds places for the rest: by a `repair`, a vote among `reads`, or their names.
//! 4. `survey` picks the sets that explain the dumps best.

pub(crate) mod collection;
pub(crate) mod fitting;
pub(crate) mod image;
pub(crate) mod leftovers;
pub(crate) mod reads;
pub(crate) mod repair;
pub(crate) mod search;
pub(crate) mod subfolders;
pub(crate) mod survey;
