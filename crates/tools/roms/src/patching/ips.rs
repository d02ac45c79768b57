//! IPS: `PATCH`, records, `EOF`, and perhaps the length to cut the file to.
//!
//! A record has a 3-byte offset, a 2-byte size and that many bytes. A size of 0 is followed by a
//! 2-byte count and one byte to repeat. Numbers are big-endian.

use super::{PatchProblem, differing_runs};

pub(super) const SIGNATURE: &[u8] = b"PATCH";
const END: &[u8] = b"EOF";

/// No chip is large enough for an offset to be spelt `EOF`.
pub(super) fn make(old: &[u8], new: &[u8]) -> Vec<u8> {
    const LONGEST: usize = u16::MAX as usize;
    let mut patch = SIGNATURE.to_vec();
    for run in differing_runs(old, new) {
        for (offset, bytes) in run.clone().step_by(LONGEST).zip(new[run].chunks(LONGEST)) {
            patch.extend(&(offset as u32).to_be_bytes()[1..]);
            patch.extend((bytes.len() as u16).to_be_bytes());
            patch.extend(bytes);
        }
    }
    patch.extend(END);
    patch
}

pub(super) fn apply(patch: &[u8], old: &[u8]) -> Result<Vec<u8>, PatchProblem> {
    let mut rest = patch.strip_prefix(SIGNATURE).ok_or(PatchProblem::NotAPatch)?;
    let mut new = old.to_vec();
    let wrong_size = || PatchProblem::WrongSize(old.len());
    while !rest.starts_with(END) {
        let offset = number(take(&mut rest, 3)?);
        let (length, bytes) = match number(take(&mut rest, 2)?) {
            0 => (number(take(&mut rest, 2)?), take(&mut rest, 1)?),
            length => (length, take(&mut rest, length)?),
        };
        match (new.get_mut(offset..offset + length).ok_or_else(wrong_size)?, bytes) {
            (target, &[byte]) => target.fill(byte),
            (target, _) => target.copy_from_slice(bytes),
        }
    }
    match &rest[END.len()..] {
        [] => Ok(new),
        length @ [_, _, _] if number(length) == old.len() => Ok(new),
        [_, _, _] => Err(wrong_size()),
        _ => Err(PatchProblem::Damaged),
    }
}

fn take<'a>(rest: &mut &'a [u8], count: usize) -> Result<&'a [u8], PatchProblem> {
    rest.split_off(..count).ok_or(PatchProblem::Damaged)
}

fn number(bytes: &[u8]) -> usize {
    bytes.iter().fold(0, |number, &byte| number << 8 | usize::from(byte))
}
