//! Finds known chips inside dumps, however they have been cut, joined or padded.

use std::collections::HashMap;

use crate::identifying::image::{
    Image, NIBBLE_PROM_SIZE, Piece, bytes_of, is_uniform, with_high_nibble,
};
use crate::known::set::Chip;
use crate::reading::dump::{Dump, SMALLEST_CHIP};
use crate::{Catalog, Hashes};

/// Larger files are searched only where a chip of each size would be aligned.
const JOINED_LIMIT: usize = 0x10000;
/// Enough for any real pool, and few enough that a contrived one is still quick.
const IMAGE_LIMIT: usize = 2048;
/// Bytes to check in one pool, for the same reason.
const EFFORT_LIMIT: usize = 256 << 20;
/// Without a CRC to go on, every pair of this many halves is tried.
const PAIRING_LIMIT: usize = 24;
const SMALLEST_EPROM: usize = 0x800;
/// The four PROMs together, which is how far they can push a joined EPROM out of line.
const ALL_PROMS: usize = SMALLEST_CHIP + 3 * NIBBLE_PROM_SIZE;

/// Every image in `dumps` that has the CRC of a known chip, or the hash of one without a CRC.
pub(crate) fn find(dumps: &[Dump], catalog: &Catalog) -> Vec<Image> {
    let without_crc = catalog.chips_without_crc().collect();
    let mut search = Search { dumps, catalog, without_crc, images: Vec::new(), effort: 0 };
    let sizes = catalog.sizes();
    // Whole files come first, so that a limit can cost only the less usual layouts.
    for index in (0..dumps.len()).filter(|&index| !dumps[index].bytes.is_empty()) {
        search.look_at(Piece::whole(dumps, index), Look::Thorough);
    }
    for (index, dump) in dumps.iter().enumerate() {
        for &size in sizes.iter().take_while(|&&size| size < dump.bytes.len()) {
            search.look_inside(index, size);
        }
    }
    for &size in sizes.iter().filter(|&&size| size >= 2 * SMALLEST_EPROM && size.is_power_of_two())
    {
        search.join_halves(size);
    }
    search.images
}

#[derive(Clone, Copy, PartialEq)]
enum Look {
    /// By CRC only.
    Quick,
    /// By SHA too, which finds the chips that have no CRC.
    Thorough,
}

struct Search<'a> {
    dumps: &'a [Dump],
    catalog: &'a Catalog,
    without_crc: Vec<&'a Chip>,
    images: Vec<Image>,
    /// Roughly how many bytes have been checked.
    effort: usize,
}

impl Search<'_> {
    /// Looks for chips of `size` in a file that is padded, repeated or joined.
    fn look_inside(&mut self, dump: usize, size: usize) {
        if self.effort > EFFORT_LIMIT {
            return;
        }
        let bytes = &self.dumps[dump].bytes;
        self.effort += bytes.len();
        let trimmed = Piece::whole(self.dumps, dump).trimmed(self.dumps, size);
        let trimmed = trimmed.map(|piece| piece.range.start);
        let step = if bytes.len() <= JOINED_LIMIT { SMALLEST_CHIP } else { size };
        let stepped =
            (0..=bytes.len() - size).step_by(step).filter(|&start| Some(start) != trimmed);
        for start in trimmed.into_iter().chain(stepped) {
            let is_expected = Some(start) == trimmed || start.is_multiple_of(size);
            let is_likely = is_expected || start % SMALLEST_EPROM <= ALL_PROMS;
            self.effort += size.max(NIBBLE_PROM_SIZE);
            // A run of one byte is everywhere, so it is a chip only where one is expected.
            if is_expected || !is_uniform(&bytes[start..start + size]) {
                let look = if is_likely { Look::Thorough } else { Look::Quick };
                self.look_at(Piece { dump, range: start..start + size }, look);
            }
        }
    }

    /// Keeps `piece` if it is a known chip.
    fn look_at(&mut self, piece: Piece, look: Look) {
        if self.images.len() >= IMAGE_LIMIT {
            return;
        }
        let dumps = self.dumps;
        let bytes = piece.bytes(dumps);
        if self.is_known(bytes, look) {
            self.images.push(Image::new(dumps, &[piece]));
        } else if bytes.len() == NIBBLE_PROM_SIZE {
            let fits = |&high: &u8| self.is_known(&with_high_nibble(bytes, high), look);
            let high = [0x00, 0xF0].into_iter().find(fits);
            self.images.extend(high.map(|high| Image::new(dumps, &[piece]).with_high_nibble(high)));
        }
    }

    fn is_known(&mut self, bytes: &[u8], look: Look) -> bool {
        if self.catalog.has_crc(bytes.len(), crc32fast::hash(bytes)) {
            return true;
        }
        let chips = &self.without_crc;
        if look == Look::Quick || !chips.iter().any(|chip| chip.may_have_size(bytes.len())) {
            return false;
        }
        self.effort += 4 * (bytes.len() + chips.len());
        let hashes = Hashes::of(bytes);
        chips.iter().any(|chip| chip.agrees(&hashes))
    }

    /// Looks for chips of `size` whose halves are two files.
    fn join_halves(&mut self, size: usize) {
        let dumps = self.dumps;
        let half = |index| Piece::whole(dumps, index).trimmed(dumps, size / 2);
        let halves = Vec::from_iter((0..dumps.len()).filter_map(half));
        if halves.len() < 2 {
            return;
        }
        let crc = |half: &Piece| crc32fast::hash(half.bytes(dumps));
        let mut by_crc: HashMap<u32, Vec<&Piece>> = HashMap::new();
        for half in &halves {
            by_crc.entry(crc(half)).or_default().push(half);
        }
        let wholes = self.catalog.crcs_of_size(size);
        let tries_all = halves.len() <= PAIRING_LIMIT && !self.without_crc.is_empty();

        let image_limit = self.images.len() + IMAGE_LIMIT;
        for first in &halves {
            // CRCs are linear: the whole's is the first half's, shifted, XOR the second half's.
            let mut shifted = crc32fast::Hasher::new_with_initial(crc(first));
            shifted.combine(&crc32fast::Hasher::new_with_initial_len(0, size as u64 / 2));
            let shifted = shifted.finalize();
            let partners = wholes.iter().filter_map(|whole| by_crc.get(&(whole ^ shifted)));
            let mut seconds: Vec<&Piece> = match tries_all {
                true => halves.iter().collect(),
                false => partners.flatten().copied().collect(),
            };
            seconds.retain(|second| second.dump != first.dump);
            seconds.sort_by_key(|second| second.dump.abs_diff(first.dump));
            for second in seconds.into_iter().take(PAIRING_LIMIT) {
                let pieces = [first.clone(), second.clone()];
                self.effort += 8 * size;
                let may_go_on = self.images.len() < image_limit && self.effort < 2 * EFFORT_LIMIT;
                if may_go_on && self.is_known(&bytes_of(dumps, &pieces), Look::Thorough) {
                    self.images.push(Image::new(dumps, &pieces));
                }
            }
        }
    }
}
