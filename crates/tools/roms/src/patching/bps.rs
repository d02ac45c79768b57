//! BPS: `BPS1`, the sizes of the source, the target and the metadata, the metadata, actions, and
//! the CRC-32s of the source, the target and the patch.
//!
//! A number has seven bits to a byte, lowest first, and bit 7 marks its last byte. Each further byte
//! adds its own place value. An action is a length, less one, above two bits that give its kind.

use crc32fast::hash as crc32;

use super::PatchProblem::{self, Damaged};
use super::differing_runs;

pub(super) const SIGNATURE: &[u8] = b"BPS1";

const SOURCE_READ: usize = 0;
const TARGET_READ: usize = 1;
const SOURCE_COPY: usize = 2;

/// A patch whose own checksum is right.
pub(super) struct Bps<'a> {
    pub(super) source_size: usize,
    pub(super) source_crc32: u32,
    target_size: usize,
    pub(super) target_crc32: u32,
    actions: &'a [u8],
}

pub(super) fn make(old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut patch = SIGNATURE.to_vec();
    for size in [old.len(), new.len(), 0] {
        write_number(&mut patch, size);
    }
    let act = |patch: &mut Vec<u8>, kind: usize, length: usize| {
        if length > 0 {
            write_number(patch, (length - 1) << 2 | kind);
        }
    };
    let mut done = 0;
    for run in differing_runs(old, new) {
        act(&mut patch, SOURCE_READ, run.start - done);
        act(&mut patch, TARGET_READ, run.len());
        done = run.end;
        patch.extend(&new[run]);
    }
    act(&mut patch, SOURCE_READ, new.len() - done);
    patch.extend(crc32(old).to_le_bytes());
    patch.extend(crc32(new).to_le_bytes());
    patch.extend(crc32(&patch).to_le_bytes());
    patch
}

impl<'a> Bps<'a> {
    pub(super) fn parse(patch: &'a [u8]) -> Result<Self, PatchProblem> {
        let last_crc32 = |bytes: &'a [u8]| {
            let (rest, last) = bytes.split_last_chunk().ok_or(Damaged)?;
            Ok((rest, u32::from_le_bytes(*last)))
        };
        let (rest, own_crc32) = last_crc32(patch)?;
        if crc32(rest) != own_crc32 {
            return Err(Damaged);
        }
        let (rest, target_crc32) = last_crc32(rest)?;
        let (rest, source_crc32) = last_crc32(rest)?;
        let mut rest = rest.strip_prefix(SIGNATURE).ok_or(Damaged)?;
        let (source_size, target_size) = (read_number(&mut rest)?, read_number(&mut rest)?);
        let metadata_size = read_number(&mut rest)?;
        let actions = rest.get(metadata_size..).ok_or(Damaged)?;
        Ok(Self { source_size, source_crc32, target_size, target_crc32, actions })
    }

    pub(super) fn apply(&self, old: &[u8]) -> Result<Vec<u8>, PatchProblem> {
        if self.target_size != old.len() {
            return Err(PatchProblem::WrongSize(old.len()));
        }
        let (mut rest, mut new) = (self.actions, Vec::new());
        // Where the last copy from each one ended.
        let (mut in_old, mut in_new) = (0, 0);
        while !rest.is_empty() {
            let action = read_number(&mut rest)?;
            let length = (action >> 2) + 1;
            if length > old.len() - new.len() {
                return Err(Damaged);
            }
            match action & 3 {
                SOURCE_READ => new.extend(&old[new.len()..][..length]),
                TARGET_READ => new.extend(rest.split_off(..length).ok_or(Damaged)?),
                SOURCE_COPY => {
                    in_old = moved(in_old, &mut rest)?;
                    new.extend(old.get(in_old..in_old + length).ok_or(Damaged)?);
                    in_old += length;
                }
                _ => {
                    in_new = moved(in_new, &mut rest)?;
                    // It may overlap what it writes.
                    for _ in 0..length {
                        new.push(*new.get(in_new).ok_or(Damaged)?);
                        in_new += 1;
                    }
                }
            }
        }
        if new.len() == old.len() && crc32(&new) == self.target_crc32 {
            Ok(new)
        } else {
            Err(Damaged)
        }
    }
}

/// `offset`, moved by the next number, whose lowest bit is its sign.
fn moved(offset: usize, rest: &mut &[u8]) -> Result<usize, PatchProblem> {
    match read_number(rest)? {
        number if number & 1 == 0 => Ok(offset + (number >> 1)),
        number => offset.checked_sub(number >> 1).ok_or(Damaged),
    }
}

fn write_number(patch: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        patch.push(number as u8 & 0x7F);
        number = (number >> 7) - 1;
    }
    patch.push(number as u8 | 0x80);
}

/// Four bytes hold any number that a patch for a chip needs, and cannot overflow.
fn read_number(rest: &mut &[u8]) -> Result<usize, PatchProblem> {
    let mut number = 0;
    for place in [0, 7, 14, 21] {
        let byte = usize::from(*rest.split_off_first().ok_or(Damaged)?);
        number += (byte & 0x7F) << place;
        if byte & 0x80 != 0 {
            return Ok(number);
        }
        number += 0x80 << place;
    }
    Err(Damaged)
}
