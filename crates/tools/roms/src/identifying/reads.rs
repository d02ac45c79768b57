//! Compares several reads of one chip, and puts them to a vote.

use crate::Hashes;
use crate::identifying::image::{Piece, commonest};
use crate::reading::dump::Dump;

/// Fewer reads have no majority.
pub(crate) const LEAST_VOTERS: usize = 3;
/// Votes are sought among no more files than this.
const VOTER_LIMIT: usize = 64;
/// How many of the places that differ are named.
const PLACES_SHOWN: usize = 4;

/// The result of a vote among files that are alike.
pub(crate) struct Vote {
    pub(crate) first: Piece,
    pub(crate) hashes: Hashes,
}

/// A vote for each group of `pieces` that look like reads of one chip.
pub(crate) fn votes(dumps: &[Dump], mut pieces: Vec<Piece>) -> Vec<Vote> {
    let mut votes = Vec::new();
    while (LEAST_VOTERS..=VOTER_LIMIT).contains(&pieces.len()) {
        let first = pieces.remove(0);
        let mut reads = vec![first.bytes(dumps)];
        let alike = pieces.extract_if(.., |it| resembles(first.bytes(dumps), it.bytes(dumps)));
        reads.extend(alike.map(|piece| piece.bytes(dumps)));
        if reads.len() >= LEAST_VOTERS {
            votes.push(Vote { hashes: Hashes::of(&majority(&reads)), first });
        }
    }
    votes
}

/// Each bit as most reads have it. They are all of one length.
pub(crate) fn majority(reads: &[&[u8]]) -> Vec<u8> {
    let byte_at = |offset: usize| {
        let wins = |&bit: &u8| {
            2 * reads.iter().filter(|read| read[offset] & bit != 0).count() > reads.len()
        };
        (0..8).map(|bit| 1 << bit).filter(wins).sum()
    };
    (0..reads[0].len()).map(byte_at).collect()
}

/// Whether two images agree in most places, not counting those that both leave empty.
pub(crate) fn resembles(one: &[u8], other: &[u8]) -> bool {
    if one.len() != other.len() {
        return false;
    }
    let pairs = || one.iter().zip(other);
    let unlike = pairs().filter(|(a, b)| a != b).count();
    if 2 * unlike > one.len() {
        return false;
    }
    let (filler, _) = commonest(one);
    pairs().filter(|&(&a, &b)| (a == b) & (a != filler)).count() >= unlike
}

/// Where reads of one length differ, as in "2 bytes, at $0007 and $0046, on D0 and D3".
pub(crate) fn differences(reads: &[&[u8]]) -> Option<String> {
    let bits_at =
        |offset: usize| reads.iter().fold(0, |bits, read| bits | (read[offset] ^ reads[0][offset]));
    let offsets = Vec::from_iter((0..reads[0].len()).filter(|&offset| bits_at(offset) != 0));
    let (first, last) = (offsets.first()?, offsets.last()?);
    let places = if offsets.len() <= PLACES_SHOWN {
        format!("at {}", list(offsets.iter().map(|offset| format!("${offset:04X}"))))
    } else {
        format!("from ${first:04X} to ${last:04X}")
    };
    let bits = offsets.iter().fold(0, |bits, &offset| bits | bits_at(offset));
    let lines = list((0..8).filter(|bit| (bits >> bit) & 1 == 1).map(|bit| format!("D{bit}")));
    let lines = if bits == u8::MAX { "every data line" } else { &lines };
    let count =
        if offsets.len() == 1 { "1 byte".into() } else { format!("{} bytes", offsets.len()) };
    Some(format!("{count}, {places}, on {lines}"))
}

/// `a`, `a and b`, or `a, b and c`.
pub(crate) fn list(items: impl IntoIterator<Item = String>) -> String {
    let mut items = Vec::from_iter(items);
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
