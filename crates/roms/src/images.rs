//! Finds known chips inside dumps, however they have been cut, joined or padded.

use std::collections::HashMap;
use std::ops::Range;

use crate::pool::Dump;
use crate::{Catalog, Hashes};

/// Chips in a joined file start at multiples of the smallest chip's size.
const STEP: usize = 32;
/// Larger files are searched only where a chip of each size would be aligned.
const JOINED_LIMIT: usize = 0x10000;
/// Enough for any real pool, and few enough that a contrived one is still quick.
const IMAGE_LIMIT: usize = 2048;
/// Bytes to check in one pool, for the same reason.
const SEARCH_LIMIT: usize = 256 << 20;
/// Without a CRC to go on, every pair of this many halves is tried.
const PAIRING_LIMIT: usize = 24;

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
        let bytes = bytes_of(dumps, pieces);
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
        let mut steps =
            Vec::from_iter(dump.hex_span.is_some().then(|| "decoded from Intel HEX".to_owned()));
        if let [_, (second, _)] = self.pieces[..] {
            steps.push(format!("joined with {}", dumps[second].name));
        } else if range.len() == dump.bytes.len() || range.is_empty() {
        } else if rest().all(|&byte| byte == 0xFF) {
            steps.extend(dump.hex_span.is_none().then(|| "padding of $FF removed".to_owned()));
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

pub(crate) fn bytes_of(dumps: &[Dump], pieces: &[Piece]) -> Vec<u8> {
    let parts = pieces.iter().map(|(dump, range)| &dumps[*dump].bytes[range.clone()]);
    parts.collect::<Vec<_>>().concat()
}

pub(crate) fn overlap(a: &Piece, b: &Piece) -> bool {
    a == b || a.0 == b.0 && a.1.start < b.1.end && b.1.start < a.1.end
}

/// Whether every byte is the same.
pub(crate) fn is_uniform(bytes: &[u8]) -> bool {
    bytes.is_empty() || bytes[1..] == bytes[..bytes.len() - 1]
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
    let mut search = Search { dumps, catalog, images: Vec::new(), effort: 0 };
    // Whole files come first, so that a limit can cost only the less usual layouts.
    for (index, dump) in dumps.iter().enumerate().filter(|(_, dump)| !dump.bytes.is_empty()) {
        search.look_at((index, 0..dump.bytes.len()), true);
    }
    for (index, dump) in dumps.iter().enumerate() {
        for &size in catalog.sizes.range(..dump.bytes.len()) {
            search.look_inside(index, size);
        }
    }
    for &size in catalog.sizes.iter().filter(|&&size| size >= 0x1000 && size.is_power_of_two()) {
        search.join_halves(size);
    }
    search.images
}

struct Search<'a> {
    dumps: &'a [Dump],
    catalog: &'a Catalog,
    images: Vec<Image>,
    /// Roughly how many bytes have been checked.
    effort: usize,
}

impl Search<'_> {
    /// Looks for chips of `size` in a file that is padded, repeated or joined.
    fn look_inside(&mut self, dump: usize, size: usize) {
        if self.effort > SEARCH_LIMIT {
            return;
        }
        let bytes = &self.dumps[dump].bytes;
        self.effort += bytes.len();
        let trimmed = trim(self.dumps, &(dump, 0..bytes.len()), size).map(|piece| piece.1.start);
        let step = if bytes.len() <= JOINED_LIMIT { STEP } else { size };
        let stepped =
            (0..=bytes.len() - size).step_by(step).filter(|&start| Some(start) != trimmed);
        for start in trimmed.into_iter().chain(stepped) {
            let is_expected = Some(start) == trimmed || start.is_multiple_of(size);
            self.effort += size.max(256);
            // A run of one byte is everywhere, so it is a chip only where one is expected.
            if is_expected || !is_uniform(&bytes[start..start + size]) {
                // The four PROMs together can push a joined chip this far out of line.
                self.look_at((dump, start..start + size), is_expected || start % 0x800 <= 800);
            }
        }
    }

    /// Keeps `piece` if it is a known chip. Only a `thorough` look finds chips that have no CRC.
    fn look_at(&mut self, piece: Piece, thorough: bool) {
        if self.images.len() >= IMAGE_LIMIT {
            return;
        }
        let dumps = self.dumps;
        let bytes = &dumps[piece.0].bytes[piece.1.clone()];
        if self.is_known(bytes, thorough) {
            self.images.push(Image::new(dumps, &[piece]));
        } else if let Ok(prom) = <[u8; 256]>::try_from(bytes) {
            let fits = |high: &u8| self.is_known(&prom.map(|byte| byte & 0x0F | high), thorough);
            let high = [0x00, 0xF0].into_iter().find(fits);
            self.images.extend(high.map(|high| Image::new(dumps, &[piece]).with_high_nibble(high)));
        }
    }

    fn is_known(&mut self, bytes: &[u8], thorough: bool) -> bool {
        if self.catalog.crcs.contains(&(bytes.len(), crc32fast::hash(bytes))) {
            return true;
        }
        let chips = &self.catalog.without_crc;
        if !thorough || !chips.iter().any(|chip| [0, bytes.len()].contains(&chip.size)) {
            return false;
        }
        self.effort += 4 * (bytes.len() + chips.len());
        let hashes = Hashes::of(bytes);
        chips.iter().any(|chip| chip.agrees(&hashes))
    }

    /// Looks for chips of `size` whose halves are two files.
    fn join_halves(&mut self, size: usize) {
        let dumps = self.dumps;
        let half = |(index, dump): (usize, &Dump)| {
            let piece = trim(dumps, &(index, 0..dump.bytes.len()), size / 2)?;
            Some((crc32fast::hash(&dump.bytes[piece.1.clone()]), piece))
        };
        let halves: Vec<_> = dumps.iter().enumerate().filter_map(half).collect();
        let mut by_crc: HashMap<u32, Vec<&Piece>> = HashMap::new();
        for (crc, piece) in &halves {
            by_crc.entry(*crc).or_default().push(piece);
        }
        let wholes = self.catalog.crcs.iter().filter(|key| key.0 == size).map(|key| key.1);
        let wholes: Vec<u32> = wholes.collect();
        let tries_all = halves.len() <= PAIRING_LIMIT && !self.catalog.without_crc.is_empty();

        let limit = self.images.len() + IMAGE_LIMIT;
        for (crc, first) in &halves {
            // CRCs are linear: the whole's is the first half's, shifted, XOR the second half's.
            let mut shifted = crc32fast::Hasher::new_with_initial(*crc);
            shifted.combine(&crc32fast::Hasher::new_with_initial_len(0, size as u64 / 2));
            let shifted = shifted.finalize();
            let partners = wholes.iter().filter_map(|whole| by_crc.get(&(whole ^ shifted)));
            let mut seconds: Vec<&Piece> = match tries_all {
                true => halves.iter().map(|half| &half.1).collect(),
                false => partners.flatten().copied().collect(),
            };
            seconds.sort_by_key(|second| second.0.abs_diff(first.0));
            for second in
                seconds.into_iter().filter(|second| second.0 != first.0).take(PAIRING_LIMIT)
            {
                let pieces = [first.clone(), second.clone()];
                self.effort += 8 * size;
                let may_go_on = self.images.len() < limit && self.effort < 2 * SEARCH_LIMIT;
                if may_go_on && self.is_known(&bytes_of(dumps, &pieces), true) {
                    self.images.push(Image::new(dumps, &pieces));
                }
            }
        }
    }
}
