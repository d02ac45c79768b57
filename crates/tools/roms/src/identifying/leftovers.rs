//! Finds sockets for the files that are not good chips, on the best evidence that there is.

use std::collections::HashMap;
use std::mem;

use crate::identifying::fitting::{Evidence, Filling, Fitting};
use crate::identifying::image::{Image, Piece, bytes_of, is_uniform};
use crate::identifying::reads::{self, Vote, resembles};
use crate::identifying::repair::{Reach, Suspect};
use crate::known::set::Chip;
use crate::known::sockets;
use crate::reading::dump::Dump;
use crate::{Catalog, Checksums, Hashes};
use pacboard_files::is_text;

/// Proofs are tried on no more leftovers than this, as each costs a search.
const REPAIR_LIMIT: usize = 24;
/// Bytes to search in all, which only a contrived source reaches.
const EFFORT_LIMIT: usize = 256 << 20;
/// Pairs are tried among no more halves than this.
const PAIR_LIMIT: usize = 4;
/// The slow search for two changed bits is tried on no more leftovers than this.
const SLOW_REPAIR_LIMIT: usize = 4;
/// So few files are single chips, and not a set.
pub(crate) const LONE_FILES: usize = 2;
/// No more files than this are compared for one socket's name.
const NAMESAKE_LIMIT: usize = 8;

/// One way to fill a socket: a piece, or two halves.
type Candidate = Vec<Piece>;

/// Which candidates can be repaired into which chips. Many sets share chips, so this is kept.
#[derive(Default)]
pub(crate) struct Repairs {
    suspects: Vec<(Candidate, Suspect)>,
    verdicts: HashMap<(usize, Checksums, Reach), bool>,
    votes: Option<Vec<Vote>>,
    /// How many bytes have been searched.
    effort: usize,
}

impl Repairs {
    fn is_possible(
        &mut self,
        dumps: &[Dump],
        pieces: &Candidate,
        chip: &Chip,
        reach: Reach,
    ) -> bool {
        if self.effort > EFFORT_LIMIT {
            return false;
        }
        let known = self.suspects.iter().position(|(candidate, _)| candidate == pieces);
        let index = known.unwrap_or_else(|| {
            self.effort += Suspect::COST * chip.size;
            self.suspects.push((pieces.clone(), Suspect::new(bytes_of(dumps, pieces))));
            self.suspects.len() - 1
        });
        *self.verdicts.entry((index, chip.checksums, reach)).or_insert_with(|| {
            let (_, suspect) = &self.suspects[index];
            self.effort += reach.cost() * chip.size;
            suspect.repair(chip, reach).is_some()
        })
    }
}

impl Fitting<'_> {
    /// Fills empty sockets with leftovers that one repair would make good.
    pub(crate) fn fill_by_repair(&mut self, known: &mut Repairs) {
        if self.leftovers.len() > REPAIR_LIMIT {
            return;
        }
        self.cut_at_repairs(known);
        // An unknown program has no repairs, and is loaded often. So until a chip shows that the
        // set is there, only one file is searched further: a wrong adapter spoils them all alike.
        let mut has_searched_further = false;
        self.fill(Evidence::Repairable, |this, chip| {
            let is_there = this.count(Evidence::Repairable) > 0;
            let is_alone = this.dumps.len() <= LONE_FILES;
            let can_be_repaired = |pieces: &Candidate| {
                let is_named = this.dumps[pieces[0].dump].is_meant_for(chip);
                let reach = if is_there && is_named {
                    // Its name will place it, and the diagnosis will search further.
                    Reach::Near
                } else if is_there && this.leftovers.len() <= SLOW_REPAIR_LIMIT
                    || is_alone && is_named
                {
                    Reach::Far
                } else if is_there
                    || is_alone
                    || is_named && !mem::replace(&mut has_searched_further, true)
                {
                    Reach::Addresses
                } else {
                    Reach::Near
                };
                known.is_possible(this.dumps, pieces, chip, reach)
            };
            // Where two chips are alike, a file that is named for the other is the other's.
            let is_free = |pieces: &Candidate| {
                let dump = &this.dumps[pieces[0].dump];
                let mut twins =
                    this.empty_sockets().filter(|other| other.checksums == chip.checksums);
                dump.is_meant_for(chip) || !twins.any(|twin| dump.is_meant_for(twin))
            };
            let candidates = this.of_size(chip.size).chain(this.pairs(chip.size));
            Vec::from_iter(candidates.filter(is_free).find(can_be_repaired))
        });
    }

    /// Cuts a leftover that is several chips long into those chips, if one of them can be repaired.
    fn cut_at_repairs(&mut self, known: &mut Repairs) {
        let (dumps, is_there) = (self.dumps, self.count(Evidence::Good) > 0);
        let wanted = Vec::from_iter(self.missing().filter(|chip| is_there && !chip.is_prom()));
        let mut cut = |piece: &Piece, chip: &Chip| {
            let parts = piece.parts(dumps, chip.size)?;
            let is_proved =
                |part: &Piece| known.is_possible(dumps, &vec![part.clone()], chip, Reach::Near);
            parts.iter().any(is_proved).then_some(parts)
        };
        for piece in mem::take(&mut self.leftovers) {
            let parts = wanted.iter().find_map(|chip| cut(&piece, chip));
            self.leftovers.extend(parts.unwrap_or(vec![piece]));
        }
    }

    /// On a board with larger chips: fills a row of empty sockets from the only file that is as
    /// large as they are together, and as the file that their neighbours are in.
    fn fill_from_larger_chip(&mut self) {
        let dumps = self.dumps;
        let is_empty =
            |&index: &usize| self.sockets[index].is_none() && self.set.chips[index].is_program();
        let empty = Vec::from_iter((0..self.sockets.len()).filter(is_empty));
        let chips = Vec::from_iter(empty.iter().map(|&index| &self.set.chips[index]));
        let size: usize = chips.iter().map(|chip| chip.size).sum();
        let is_row = chips
            .windows(2)
            .all(|two| two[0].size == two[1].size && two[0].offset + two[0].size == two[1].offset);
        let is_neighbour = |(chip, filling): (&Chip, &Filling)| {
            chip.is_program()
                && filling.evidence <= Evidence::Repairable
                && self.file(filling).bytes.len() == size
        };
        let is_whole_file =
            |piece: &&Piece| piece.len() == size && dumps[piece.dump].bytes.len() == size;
        let files = Vec::from_iter(self.leftovers.iter().filter(is_whole_file).cloned());
        let [file] = &files[..] else { return };
        let parts = chips.first().and_then(|chip| file.parts(dumps, chip.size));
        let Some(parts) = parts.filter(|_| is_row && self.filled().any(is_neighbour)) else {
            return;
        };
        self.leftovers.retain(|piece| piece != file);
        for (index, part) in empty.into_iter().zip(parts) {
            let image = Image::new(dumps, &[part]);
            self.sockets[index] = Some(Filling { image, evidence: Evidence::Likely, rival: None });
        }
    }

    /// Fills empty sockets with the first of several reads whose vote gives the chip.
    pub(crate) fn fill_by_vote(&mut self, known: &mut Repairs) {
        if self.missing().next().is_none() {
            return;
        }
        let votes =
            known.votes.get_or_insert_with(|| reads::votes(self.dumps, self.leftovers.clone()));
        self.fill(Evidence::Repairable, |this, chip| {
            let is_free = |vote: &&Vote| this.leftovers.iter().any(|it| it.overlaps(&vote.first));
            let vote = votes.iter().filter(is_free).find(|vote| chip.agrees(&vote.hashes));
            Vec::from_iter(vote.map(|vote| vec![vote.first.clone()]))
        });
    }

    /// Fills empty sockets from a file in which the set's other chips lie in order.
    pub(crate) fn fill_by_position(&mut self) {
        self.fill(Evidence::Likely, |this, chip| Vec::from_iter(this.place_in_joined_file(chip)));
        self.fill_from_larger_chip();
    }

    /// Fills empty sockets with leftovers that are named for them.
    pub(crate) fn fill_by_name(&mut self) {
        // A second copy of one chip may have been saved under the name of the next.
        let wholes = self.explained.iter().map(|&dump| Piece::whole(self.dumps, dump));
        let is_misnamed_copy = |piece: &Piece| {
            !self.is_seated(piece)
                && self.empty_sockets().any(|chip| self.dumps[piece.dump].is_meant_for(chip))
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
            let rival = rival.map(|other| other[0].dump);
            self.leftovers.retain(|left| !best.iter().any(|used| used.overlaps(left)));
            let evidence = if chip.agrees(&image.hashes) { Evidence::Good } else { evidence };
            self.sockets[index] = Some(Filling { image, evidence, rival });
        }
    }

    /// The least deeply nested leftovers whose names pass `test`, trimmed or joined to `chip`'s size.
    fn named(&self, chip: &Chip, test: impl Fn(&Dump) -> bool) -> Vec<Candidate> {
        let depth = |piece: &&Piece| self.dumps[piece.dump].depth();
        let named = || self.leftovers.iter().filter(|piece| test(&self.dumps[piece.dump]));
        let least = named().map(|piece| depth(&piece)).min();
        let shape = |piece: &Piece| {
            let whole = || vec![piece.trimmed(self.dumps, chip.size).unwrap_or(piece.clone())];
            self.with_upper_half(chip, piece).unwrap_or_else(whole)
        };
        named()
            .filter(|piece| Some(depth(piece)) == least)
            .take(NAMESAKE_LIMIT)
            .map(shape)
            .collect()
    }

    /// `lower` and the nearest file that is named for the socket of `chip`'s upper half.
    fn with_upper_half(&self, chip: &Chip, lower: &Piece) -> Option<Candidate> {
        let label = sockets::upper_half(chip.label()?, chip.size)?;
        let is_upper = |upper: &&Piece| {
            upper.dump != lower.dump && sockets::mentions(&self.dumps[upper.dump].name, label)
        };
        let is_elsewhere =
            |upper: &&Piece| self.dumps[upper.dump].folder() != self.dumps[lower.dump].folder();
        let upper = self.leftovers.iter().filter(is_upper).min_by_key(is_elsewhere)?;
        [lower, upper].into_iter().map(|half| half.trimmed(self.dumps, chip.size / 2)).collect()
    }

    /// Where `chip` would be in a file that has at least two of the others in their places.
    fn place_in_joined_file(&self, chip: &Chip) -> Option<Candidate> {
        let position = |chip: &Chip| -> usize {
            let earlier = self.set.chips.iter().take_while(|other| !std::ptr::eq(*other, chip));
            earlier.map(|other| other.size).sum()
        };
        // The place in a file that each good chip implies for this one.
        let implied = self.filled().filter_map(|(other, filling)| {
            let [Piece { dump, range }] = &filling.image.pieces[..] else { return None };
            let start = (range.start + position(chip)).checked_sub(position(other))?;
            let is_landmark =
                filling.evidence <= Evidence::Repairable && !is_uniform(&filling.image.bytes);
            is_landmark.then_some((other, Piece { dump: *dump, range: start..start + chip.size }))
        });
        let implied: Vec<_> = implied.collect();
        implied.iter().find_map(|(_, piece)| {
            let bytes = self.dumps[piece.dump].bytes.get(piece.range.clone())?;
            let witnesses =
                || implied.iter().filter(|(_, place)| place == piece).map(|&(other, _)| other);
            // Padding after the last region in the file is not a blank chip.
            let is_inside =
                |other: &Chip| other.region == chip.region || position(other) > position(chip);
            let is_chip = !is_uniform(bytes) || witnesses().any(is_inside) && !chip.is_optional();
            // Whatever else a kit's EPROM holds is no chip, so something must close the row.
            let ends_file = |last: &Chip| {
                let end = piece.range.start + position(last) + last.size;
                position(last) >= position(chip)
                    && end - position(chip) == self.dumps[piece.dump].bytes.len()
            };
            let is_in_row = witnesses().any(|other| other.region == chip.region)
                || witnesses().any(|other| position(other) > position(chip))
                    && (piece.range.start == position(chip)
                        || witnesses().any(|other| position(other) < position(chip)))
                || self.set.chips.iter().any(|last| last.region == chip.region && ends_file(last))
                || self.set.chips.last().is_some_and(ends_file);
            (witnesses().count() >= 2 && is_chip && is_in_row && !self.is_seated(piece))
                .then(|| vec![piece.clone()])
        })
    }

    /// The one leftover that fits `chip`, if no other empty socket could claim it.
    fn only_fit(&self, chip: &Chip) -> Option<Candidate> {
        let others: Vec<_> = self.missing().filter(|other| !std::ptr::eq(*other, chip)).collect();
        let fitting = Vec::from_iter(self.of_size(chip.size).take(NAMESAKE_LIMIT));
        if let Some((first, rest)) = fitting.split_first() {
            let bytes = |pieces: &Candidate| pieces[0].bytes(self.dumps);
            let are_reads_of_one = rest.iter().all(|other| resembles(bytes(first), bytes(other)));
            let is_contested = others.iter().any(|other| other.size == chip.size);
            return (are_reads_of_one && !is_contested).then(|| first.clone());
        }
        if !others.is_empty() || chip.is_optional() || self.leftovers.len() > REPAIR_LIMIT {
            return None;
        }
        let is_short =
            |piece: &&Piece| piece.len() < chip.size && !is_text(piece.bytes(self.dumps));
        let short: Candidate = self.leftovers.iter().filter(is_short).cloned().collect();
        let are_halves = short.len() == 2 && short.iter().all(|half| half.len() * 2 == chip.size);
        (short.len() == 1 || are_halves).then_some(short)
    }

    fn of_size(&self, size: usize) -> impl Iterator<Item = Candidate> {
        // A blank file can be trimmed to any size, so it fits only the size that it has.
        let is_blank = |piece: &Piece| is_uniform(piece.bytes(self.dumps));
        let pieces =
            self.leftovers.iter().filter(move |piece| piece.len() == size || !is_blank(piece));
        pieces.filter_map(move |piece| piece.trimmed(self.dumps, size)).map(|piece| vec![piece])
    }

    /// Each way of making `size` bytes from two leftovers.
    fn pairs(&self, size: usize) -> Vec<Candidate> {
        let halves: Vec<_> = self.leftovers.iter().filter(|half| half.len() * 2 == size).collect();
        if halves.len() > PAIR_LIMIT {
            return Vec::new();
        }
        let pairs =
            halves.iter().flat_map(|&a| halves.iter().map(move |&b| vec![a.clone(), b.clone()]));
        pairs.filter(|pair| pair[0] != pair[1]).collect()
    }
}
