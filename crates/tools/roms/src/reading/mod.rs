//! From a folder, archive or file to the dumps in it: `source` reads a `pool` of them.

pub(crate) mod archive;
pub(crate) mod dump;
pub(crate) mod intel_hex;
pub(crate) mod pool;
pub(crate) mod source;
pub(crate) mod typed_hex;
