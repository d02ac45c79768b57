//! Chips as files for MAME or a programmer, and as the rows of a manifest.

pub(crate) mod export;
pub(crate) mod record;
