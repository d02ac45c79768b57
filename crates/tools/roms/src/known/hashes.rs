//! The checksums by which chips are known.

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256};

/// The checksums of one chip's image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hashes {
    /// The image's length in bytes.
    pub size: usize,
    /// CRC-32, as zip and MAME use it.
    pub crc32: u32,
    /// SHA-1.
    pub sha1: [u8; 20],
    /// SHA-256.
    pub sha256: [u8; 32],
    pub(crate) md5: [u8; 16],
    /// The low 16 bits of the sum of the bytes, which EPROM programmers show.
    pub sum: u16,
}

impl Hashes {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Self {
            size: bytes.len(),
            crc32: crc32fast::hash(bytes),
            sha1: Sha1::digest(bytes).into(),
            sha256: Sha256::digest(bytes).into(),
            md5: Md5::digest(bytes).into(),
            sum: bytes.iter().fold(0, |sum, &byte| sum.wrapping_add(byte.into())),
        }
    }
}
