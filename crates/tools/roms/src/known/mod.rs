//! What is known of each set: its board, its chips and their checksums, from MAME's table and from
//! the user's manifests.

pub(crate) mod board;
pub(crate) mod catalog;
pub(crate) mod hashes;
pub(crate) mod manifest;
pub(crate) mod set;
pub(crate) mod sockets;
pub(crate) mod steps;
