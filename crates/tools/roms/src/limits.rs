//! How much is read. `docs/roms.md` lists the same limits.

/// No chip is larger, even read many times over or written out as text.
pub(crate) const DUMP_LIMIT: usize = 1 << 20;
/// Bytes in one archive, or in the loose files of one folder.
pub(crate) const POOL_BYTE_LIMIT: usize = 32 << 20;
/// Files in one archive, or loose files in one folder.
pub(crate) const POOL_FILE_LIMIT: usize = 4096;
