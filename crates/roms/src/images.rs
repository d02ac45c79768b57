//! Finds known chips inside dumps, however they have been cut, joined or padded.

use std::collections::HashMap;
use std::ops::Range;

use crate::source::{Dump, file_name};
use crate::{Catalog, Hashes};

/// Chips in a joined file start at multiples of the smallest chip's size.
const STEP: usize = 32;
/// Larger files are searched only where a chip of each size would be aligned.
const JOINED_LIMIT: usize = 0x10000;
/// Enough for any real pool, and few enough that a contrived one is still quick.
const IMAGE_LIMIT: usize = 2048;

/// A stretch of one dump: the dump's index, and the bytes' range.
pub(crate) type Piece = (usize, Range<usize>);

/// The contents of one chip, and where they came from.
#[derive(Clone)]
pub(crate) struct Image {
    pub(crate) bytes: Vec<u8>,
    pub(crate) hashes: Hashes,
    pub(crate) pieces: Vec<Piece>,
    /// The unused high half of each byte was reset.
    pub(crate) masked: bool,
}

impl Image {
    pub(crate) fn new(dumps: &[Dump], pieces: &[Piece]) -> Self {
        let bytes: Vec<u8> = pieces
            .iter()
            .flat_map(|(dump, range)| &dumps[*dump].bytes[range.clone()])
            .copied()
            .collect();
        Self { hashes: Hashes::of(&bytes), bytes, pieces: pieces.into(), masked: false }
    }

    /// The image of a 4-bit PROM, with `high` in place of whatever the idle pins read as.
    pub(crate) fn with_high_nibble(&self, high: u8) -> Self {
        let bytes: Vec<u8> = self.bytes.iter().map(|byte| byte & 0x0F | high).collect();
        Self {
            hashes: Hashes::of(&bytes),
            masked: bytes != self.bytes,
            bytes,
            pieces: self.pieces.clone(),
        }
    }

    pub(crate) fn first_dump<'a>(&self, dumps: &'a [Dump]) -> &'a Dump {
        &dumps[self.pieces[0].0]
    }

    /// Whether it is a whole file, unchanged.
    pub(crate) fn is_plain(&self, dumps: &[Dump]) -> bool {
        !self.masked
            && self.pieces.len() == 1
            && self.first_dump(dumps).bytes.len() == self.bytes.len()
    }

    /// What was done to get it from the files, if anything.
    pub(crate) fn treatment(&self, dumps: &[Dump]) -> Option<String> {
        let (dump, range) = (self.first_dump(dumps), &self.pieces[0].1);
        let rest = || dump.bytes[..range.start].iter().chain(&dump.bytes[range.end..]);
        let mut steps = Vec::from_iter(dump.was_hex.then(|| "decoded from Intel HEX".to_owned()));
        if let [_, (second, _)] = self.pieces[..] {
            steps.push(format!("joined with {}", file_name(&dumps[second].path)));
        } else if range.len() == dump.bytes.len() || range.is_empty() {
        } else if rest().all(|&byte| byte == 0xFF) {
            steps.extend((!dump.was_hex).then(|| "padding of $FF removed".to_owned()));
        } else if is_repeats(&dump.bytes, range.len()) {
            steps
                .push(format!("read {} times over; one copy used", dump.bytes.len() / range.len()));
        } else {
            steps.push(format!("taken from offset ${:04X}", range.start));
        }
        steps.extend(self.masked.then(|| "unused high 4 bits ignored".to_owned()));
        (!steps.is_empty()).then(|| steps.join("; "))
    }
}

fn is_repeats(bytes: &[u8], size: usize) -> bool {
    bytes.chunks(size).all(|chunk| chunk == &bytes[..size])
}

/// The `size` bytes of a piece that are left once repeats and padding are dropped.
pub(crate) fn trim(dumps: &[Dump], (dump, range): &Piece, size: usize) -> Option<Piece> {
    let bytes = &dumps[*dump].bytes[range.clone()];
    let spare = bytes.len().checked_sub(size).filter(|_| size > 0)?;
    let lead = bytes.iter().take_while(|&&byte| byte == 0xFF).count().min(spare);
    let is_all = |start: &usize| {
        bytes[..*start].iter().chain(&bytes[start + size..]).all(|&byte| byte == 0xFF)
    };
    let start = if is_repeats(bytes, size) {
        0
    } else {
        [0, spare, lead / size * size, lead].into_iter().find(is_all)?
    };
    Some((*dump, range.start + start..range.start + start + size))
}

/// Every image in `dumps` that has the CRC of a known chip, or the hash of one without a CRC.
pub(crate) fn find(dumps: &[Dump], catalog: &Catalog) -> Vec<Image> {
    let mut images = Vec::new();
    let wanted = |bytes: &[u8], likely: bool| {
        catalog.crcs.contains(&(bytes.len(), crc32fast::hash(bytes)))
            || likely && known_without_crc(catalog, bytes)
    };
    for (index, dump) in dumps.iter().enumerate() {
        let length = dump.bytes.len();
        let odd_size = (length > 0 && !catalog.sizes.contains(&length)).then_some(length);
        for size in catalog.sizes.range(..=length).copied().chain(odd_size) {
            let step = if length <= JOINED_LIMIT { STEP } else { size };
            let trimmed = trim(dumps, &(index, 0..length), size).map(|(_, range)| range.start);
            let stepped = (0..=length - size).step_by(step).filter(|&start| Some(start) != trimmed);
            for start in trimmed.into_iter().chain(stepped) {
                let bytes = &dump.bytes[start..start + size];
                let whole = Some(start) == trimmed;
                let likely = whole || start % size == 0;
                // A run of one byte is everywhere, so it is a chip only where one is expected.
                if images.len() >= IMAGE_LIMIT || !likely && bytes[1..] == bytes[..size - 1] {
                    continue;
                }
                let image = || Image::new(dumps, &[(index, start..start + size)]);
                if wanted(bytes, likely) {
                    images.push(image());
                } else if let Ok(prom) = <[u8; 256]>::try_from(bytes) {
                    let high = [0x00, 0xF0]
                        .into_iter()
                        .find(|high| wanted(&prom.map(|byte| byte & 0x0F | high), whole));
                    images.extend(high.map(|high| image().with_high_nibble(high)));
                }
            }
        }
    }
    for &size in catalog.sizes.iter().filter(|&&size| size >= 0x1000) {
        images.extend(joined_halves(dumps, catalog, size).take(IMAGE_LIMIT));
    }
    images
}

fn known_without_crc(catalog: &Catalog, bytes: &[u8]) -> bool {
    let mut candidates = catalog
        .without_crc
        .iter()
        .filter(|chip| chip.size == 0 || chip.size == bytes.len())
        .peekable();
    candidates.peek().is_some() && {
        let hashes = Hashes::of(bytes);
        candidates.any(|chip| chip.agrees(&hashes))
    }
}

/// Known chips of `size` whose halves are two files.
fn joined_halves<'a>(
    dumps: &'a [Dump],
    catalog: &'a Catalog,
    size: usize,
) -> impl Iterator<Item = Image> {
    let halves = (0..dumps.len())
        .filter_map(|index| trim(dumps, &(index, 0..dumps[index].bytes.len()), size / 2));
    let mut by_crc: HashMap<u32, Vec<Piece>> = HashMap::new();
    let halves: Vec<_> = halves
        .map(|piece| (crc32fast::hash(&dumps[piece.0].bytes[piece.1.clone()]), piece))
        .collect();
    for (crc, piece) in &halves {
        by_crc.entry(*crc).or_default().push(piece.clone());
    }
    let mut wholes: Vec<u32> =
        catalog.crcs.iter().filter(|key| key.0 == size).map(|key| key.1).collect();
    wholes.sort_unstable();

    halves.into_iter().flat_map(move |(crc, first)| {
        // CRCs are linear: that of the whole is the first half's, shifted, XOR the second half's.
        let mut shifted = crc32fast::Hasher::new_with_initial(crc);
        shifted.combine(&crc32fast::Hasher::new_with_initial_len(0, size as u64 / 2));
        let shifted = shifted.finalize();
        let seconds = wholes.iter().filter_map(|whole| by_crc.get(&(whole ^ shifted))).flatten();
        let seconds = seconds.filter(|second| second.0 != first.0);
        seconds
            .take(16)
            .map(|second| Image::new(dumps, &[first.clone(), second.clone()]))
            .collect::<Vec<_>>()
    })
}
