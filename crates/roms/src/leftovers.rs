//! Finds sockets for the files that are not good chips, on the best evidence that there is.

use std::collections::HashMap;

use crate::catalog::{Chip, Identity};
use crate::fitting::{Evidence, Filling, Fitting};
use crate::images::{Image, Piece, bytes_of, is_uniform, overlap, trim};
use crate::pool::{Dump, is_text};
use crate::repair::Suspect;
use crate::{Catalog, Hashes, sockets};

/// Proofs are tried on no more leftovers than this, as each costs a search.
const REPAIR_LIMIT: usize = 24;
/// Bytes to search in all, which only a contrived source reaches.
const EFFORT_LIMIT: usize = 64 << 20;
/// Pairs are tried among no more halves than this.
const PAIR_LIMIT: usize = 4;

/// One way to fill a socket: a piece, or two halves.
type Candidate = Vec<Piece>;

/// Which candidates can be repaired into which chips. Many sets share chips, so this is kept.
#[derive(Default)]
pub(crate) struct Repairs {
    suspects: HashMap<Candidate, Suspect>,
    verdicts: HashMap<(Candidate, Identity), bool>,
    /// How many bytes have been searched.
    effort: usize,
}

impl Repairs {
    fn is_possible(&mut self, dumps: &[Dump], pieces: &Candidate, chip: &Chip) -> bool {
        if self.effort > EFFORT_LIMIT {
            return false;
        }
        *self.verdicts.entry((pieces.clone(), chip.identity())).or_insert_with(|| {
            let suspect = self.suspects.entry(pieces.clone()).or_insert_with(|| {
                self.effort += 28 * chip.size;
                Suspect::new(bytes_of(dumps, pieces))
            });
            self.effort += chip.size;
            suspect.repair(chip).is_some()
        })
    }
}

impl Fitting<'_> {
    /// Fills empty sockets with leftovers that one repair would make good.
    pub(crate) fn fill_by_repair(&mut self, known: &mut Repairs) {
        if self.leftovers.len() > REPAIR_LIMIT {
            return;
        }
        self.fill(Evidence::Repairable, |this, chip| {
            let mends = |pieces: &Candidate| known.is_possible(this.dumps, pieces, chip);
            // Where two chips are alike, a file that is named for the other is the other's.
            let is_free = |pieces: &Candidate| {
                let dump = &this.dumps[pieces[0].0];
                let mut twins =
                    this.empty_sockets().filter(|other| other.identity() == chip.identity());
                dump.is_meant_for(chip) || !twins.any(|twin| dump.is_meant_for(twin))
            };
            let candidates = this.of_size(chip.size).chain(this.pairs(chip.size));
            Vec::from_iter(candidates.filter(is_free).find(mends))
        });
    }

    /// Fills empty sockets from a file in which the set's other chips lie in order.
    pub(crate) fn fill_by_position(&mut self) {
        self.fill(Evidence::Likely, |this, chip| Vec::from_iter(this.place_in_joined_file(chip)));
    }

    /// Fills empty sockets with leftovers that are named for them.
    pub(crate) fn fill_by_name(&mut self) {
        // A second copy of one chip may have been saved under the name of the next.
        let wholes = self.explained.iter().map(|&dump| (dump, 0..self.dumps[dump].bytes.len()));
        let is_misnamed_copy = |piece: &Piece| {
            !self.is_seated(piece)
                && self.empty_sockets().any(|chip| self.dumps[piece.0].is_meant_for(chip))
        };
        let copies: Vec<_> = wholes.filter(is_misnamed_copy).collect();
        self.leftovers.extend(copies);

        self.fill(Evidence::Name, |this, chip| this.named(chip, |dump| dump.has_name_of(chip)));
        self.fill(Evidence::Likely, |this, chip| this.named(chip, |dump| dump.has_label_of(chip)));
    }

    /// Fills empty sockets of a set that is known to be there with the only leftovers that could fit.
    pub(crate) fn fill_by_elimination(&mut self, catalog: &Catalog) {
        self.fill(Evidence::Likely, |this, chip| {
            let is_another_sets = |pieces: &Candidate| {
                let bytes = bytes_of(this.dumps, pieces);
                let mut owners = catalog.owners(Hashes::of(&bytes));
                !is_uniform(&bytes) && owners.any(|(_, other)| other.shares_socket(chip))
            };
            Vec::from_iter(this.of_size(chip.size).take(REPAIR_LIMIT).find(is_another_sets))
        });
        self.fill(Evidence::Likely, |this, chip| Vec::from_iter(this.only_fit(chip)));
    }

    /// Offers each empty socket to `candidates`, which lists the ways to fill it, best first.
    fn fill(
        &mut self,
        evidence: Evidence,
        mut candidates: impl FnMut(&Self, &Chip) -> Vec<Candidate>,
    ) {
        for (index, chip) in self.set.chips.iter().enumerate() {
            if self.sockets[index].is_some() {
                continue;
            }
            let candidates = candidates(self, chip);
            let Some((best, others)) = candidates.split_first() else { continue };
            let image = Image::new(self.dumps, best);
            let rival = others.iter().find(|other| bytes_of(self.dumps, other) != image.bytes);
            let rival = rival.map(|other| other[0].0);
            self.leftovers.retain(|left| !best.iter().any(|used| overlap(used, left)));
            let evidence = if chip.agrees(&image.hashes) { Evidence::Good } else { evidence };
            self.sockets[index] = Some(Filling { image, evidence, rival });
        }
    }

    /// The least deeply nested leftovers whose names pass `test`, trimmed or joined to `chip`'s size.
    fn named(&self, chip: &Chip, test: impl Fn(&Dump) -> bool) -> Vec<Candidate> {
        let depth = |piece: &&Piece| self.dumps[piece.0].folder().matches(['/', '\\']).count();
        let named = || self.leftovers.iter().filter(|piece| test(&self.dumps[piece.0]));
        let least = named().map(|piece| depth(&piece)).min();
        let shape = |piece: &Piece| {
            let whole = || vec![trim(self.dumps, piece, chip.size).unwrap_or(piece.clone())];
            self.with_upper_half(chip, piece).unwrap_or_else(whole)
        };
        named().filter(|piece| Some(depth(piece)) == least).take(8).map(shape).collect()
    }

    /// `lower` and the nearest file that is named for the socket of `chip`'s upper half.
    fn with_upper_half(&self, chip: &Chip, lower: &Piece) -> Option<Candidate> {
        let label = sockets::upper_half_of(chip)?;
        let is_upper = |upper: &&Piece| {
            upper.0 != lower.0 && sockets::mentions(&self.dumps[upper.0].name, label)
        };
        let is_elsewhere =
            |upper: &&Piece| self.dumps[upper.0].folder() != self.dumps[lower.0].folder();
        let upper = self.leftovers.iter().filter(is_upper).min_by_key(is_elsewhere)?;
        [lower, upper].into_iter().map(|half| trim(self.dumps, half, chip.size / 2)).collect()
    }

    /// Where `chip` would be in a file that has at least two of the others in their places.
    fn place_in_joined_file(&self, chip: &Chip) -> Option<Candidate> {
        let position = |chip: &Chip| -> usize {
            let earlier = self.set.chips.iter().take_while(|other| !std::ptr::eq(*other, chip));
            earlier.map(|other| other.size).sum()
        };
        // The place in a file that each good chip implies for this one.
        let implied = self.filled().filter_map(|(other, filling)| {
            let [(dump, range)] = &filling.image.pieces[..] else { return None };
            let start = (range.start + position(chip)).checked_sub(position(other))?;
            let is_landmark =
                filling.evidence <= Evidence::Repairable && !is_uniform(&filling.image.bytes);
            is_landmark.then_some((other, (*dump, start..start + chip.size)))
        });
        let implied: Vec<_> = implied.collect();
        implied.iter().find_map(|(_, piece)| {
            let bytes = self.dumps[piece.0].bytes.get(piece.1.clone())?;
            let witnesses =
                || implied.iter().filter(|other| other.1 == *piece).map(|other| other.0);
            // Padding after the last region in the file is not a blank chip.
            let is_inside =
                |other: &Chip| other.region == chip.region || position(other) > position(chip);
            let is_chip = !is_uniform(bytes) || witnesses().any(is_inside) && !chip.is_optional();
            (witnesses().count() >= 2 && is_chip && !self.is_seated(piece))
                .then(|| vec![piece.clone()])
        })
    }

    /// The one leftover that fits `chip`, if no other empty socket could claim it.
    fn only_fit(&self, chip: &Chip) -> Option<Candidate> {
        let others: Vec<_> = self.missing().filter(|other| !std::ptr::eq(*other, chip)).collect();
        let mut fitting: Vec<_> = self.of_size(chip.size).take(2).collect();
        if fitting.len() == 1 && others.iter().all(|other| other.size != chip.size) {
            return fitting.pop();
        }
        if !others.is_empty() || chip.is_optional() || self.leftovers.len() > REPAIR_LIMIT {
            return None;
        }
        let is_short = |piece: &&Piece| {
            piece.1.len() < chip.size && !is_text(&self.dumps[piece.0].bytes[piece.1.clone()])
        };
        let short: Candidate = self.leftovers.iter().filter(is_short).cloned().collect();
        let are_halves = short.len() == 2 && short.iter().all(|half| half.1.len() * 2 == chip.size);
        (fitting.is_empty() && (short.len() == 1 || are_halves)).then_some(short)
    }

    fn of_size(&self, size: usize) -> impl Iterator<Item = Candidate> {
        // A blank file can be trimmed to any size, so it fits only the size that it has.
        let is_blank = |piece: &Piece| is_uniform(&self.dumps[piece.0].bytes[piece.1.clone()]);
        let shapely =
            self.leftovers.iter().filter(move |piece| piece.1.len() == size || !is_blank(piece));
        shapely.filter_map(move |piece| trim(self.dumps, piece, size)).map(|piece| vec![piece])
    }

    /// Each way of making `size` bytes from two leftovers.
    fn pairs(&self, size: usize) -> Vec<Candidate> {
        let halves: Vec<_> =
            self.leftovers.iter().filter(|half| half.1.len() * 2 == size).collect();
        if halves.len() > PAIR_LIMIT {
            return Vec::new();
        }
        let pairs =
            halves.iter().flat_map(|&a| halves.iter().map(move |&b| vec![a.clone(), b.clone()]));
        pairs.filter(|pair| pair[0] != pair[1]).collect()
    }
}
