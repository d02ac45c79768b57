//! Each bench fault on every line that it can be on. A repair must give the very chip.

use std::path::Path;

use fastrand::Rng;
use pacboard_roms::{Catalog, Diagnosis, Fault, Source, Status};

use crate::bench::*;

/// One chip of each size, in a set of its own.
struct Socket {
    catalog: Catalog,
    name: String,
    good: Vec<u8>,
    /// How many data lines and address lines it has.
    width: u8,
    lines: u8,
}

fn sockets() -> Vec<Socket> {
    let (pacman, puckman) = (set("pacman"), set("puckman"));
    let socket = |chip: &Chip| {
        let set = Set {
            name: "mine".into(),
            parent: String::new(),
            board: "plain".into(),
            chips: vec![chip.clone()],
        };
        let mut catalog = Catalog::default();
        let files =
            pacboard_files::Files::in_memory([("mine.tsv".into(), manifest(&[set]).into())]);
        catalog.add_manifest(&files, Path::new("mine.tsv")).unwrap();
        let size = chip.bytes.len();
        let width = if size == 256 { 4 } else { 8 };
        Socket {
            catalog,
            name: chip.name.clone(),
            good: chip.bytes.clone(),
            width,
            lines: size.ilog2() as u8,
        }
    };
    [&pacman.chips[1], &puckman.chips[0], &pacman.chips[6], &pacman.chips[7]].map(socket).into()
}

impl Socket {
    fn diagnose(&self, read: Vec<u8>) -> Diagnosis {
        let files = pacboard_files::Files::in_memory([(self.name.clone().into(), read)]);
        let sources = Source::list(&files, &[&self.name]).unwrap();
        let mut reports = pacboard_roms::verify(&sources[0], &self.catalog, Some("mine")).unwrap();
        assert!(!reports[0].passed && reports[0].chips[0].status == Status::Bad);
        reports[0].chips.remove(0).diagnosis.unwrap()
    }

    #[track_caller]
    fn assert_shows(&self, read: Vec<u8>, fault: Fault) {
        let found = self.diagnose(read);
        assert_eq!((found.fault, found.repaired), (fault, None), "{}", self.name);
    }

    #[track_caller]
    fn assert_repairs(&self, read: Vec<u8>, fault: Fault) {
        let found = self.diagnose(read);
        assert_eq!(found.fault, fault, "{}", self.name);
        assert!(found.repaired.as_ref() == Some(&self.good), "{}: {fault:?}", self.name);
    }

    fn with_data(&self, change: impl Fn(u8) -> u8) -> Vec<u8> {
        self.good.iter().map(|&byte| change(byte)).collect()
    }

    fn with_addresses(&self, change: impl Fn(usize) -> usize) -> Vec<u8> {
        (0..self.good.len()).map(|address| self.good[change(address)]).collect()
    }
}

fn pairs(count: u8) -> impl Iterator<Item = (u8, u8)> {
    (0..count).flat_map(|high| (0..high).map(move |low| (low, high)))
}

#[test]
fn every_two_stuck_or_bridged_data_lines() {
    let mut rng = Rng::with_seed(1);
    for socket in sockets() {
        for (low, high) in pairs(socket.width) {
            let mask = (1 << low) | (1 << high);
            let levels = rng.u8(..) & mask;
            socket.assert_shows(
                socket.with_data(|it| it & !mask | levels),
                Fault::StuckDataBits(mask),
            );
            let low_wins = |byte: u8| if byte & mask == mask { byte } else { byte & !mask };
            let high_wins = |byte: u8| if byte & mask == 0 { byte } else { byte | mask };
            for read in [socket.with_data(low_wins), socket.with_data(high_wins)] {
                socket.assert_shows(read, Fault::BridgedDataLines(low, high));
            }
        }
    }
}

#[test]
fn every_two_stuck_or_swapped_address_lines() {
    let mut rng = Rng::with_seed(2);
    for socket in sockets() {
        for (low, high) in pairs(socket.lines) {
            let mask: usize = (1 << low) | (1 << high);
            let levels = rng.usize(..) & mask;
            let stuck = socket.with_addresses(|it| it & !mask | levels);
            socket.assert_shows(stuck, Fault::StuckAddressLines(mask as u32));
            let swap = |it: usize| if (it & mask).count_ones() == 1 { it ^ mask } else { it };
            socket
                .assert_repairs(socket.with_addresses(swap), Fault::SwappedAddressLines(low, high));
        }
    }
}

#[test]
fn every_line_that_blanks_or_reorders_a_chip() {
    for socket in sockets() {
        let outputs = u8::MAX >> (8 - socket.width);
        for line in 0..socket.lines {
            for level in [0, 1] {
                let byte_at =
                    |at: usize| if (at >> line) & 1 == level { outputs } else { socket.good[at] };
                socket.assert_shows(
                    (0..socket.good.len()).map(byte_at).collect(),
                    Fault::HalfBlank(line),
                );
            }
            socket.assert_repairs(socket.with_addresses(|it| it ^ (1 << line)), Fault::Reordered);
        }
        socket.assert_repairs(socket.good.iter().rev().copied().collect(), Fault::Reordered);
        socket.assert_repairs(socket.with_data(|it| !it), Fault::Inverted);
        socket.assert_repairs(socket.with_data(|it| it ^ outputs), Fault::Inverted);
    }
}

#[test]
fn two_changed_bits_on_every_two_lines() {
    let mut rng = Rng::with_seed(3);
    for socket in sockets() {
        let last = socket.good.len() - 1;
        for (first_bit, second_bit) in
            (0..socket.width).flat_map(|a| (0..socket.width).map(move |b| (a, b)))
        {
            let first = if first_bit == 0 { 0 } else { rng.usize(..last) };
            let second = if second_bit == 0 { last } else { rng.usize(first + 1..=last) };
            let mut read = socket.good.clone();
            read[first] ^= 1 << first_bit;
            read[second] ^= 1 << second_bit;
            socket.assert_repairs(read, Fault::ChangedBits(first, second));
        }
    }
}

#[test]
fn a_changed_bit_at_every_place_in_the_proms() {
    for socket in sockets().iter().filter(|socket| socket.good.len() <= 256) {
        for offset in 0..socket.good.len() {
            let mut read = socket.good.clone();
            read[offset] ^= 1 << (offset as u8 % socket.width);
            socket.assert_repairs(read, Fault::ChangedByte(offset));
        }
    }
}

#[test]
fn a_fault_is_found_in_a_chip_that_was_read_twice_over_or_padded() {
    let socket = &sockets()[0];
    let inverted = socket.with_data(|it| !it);
    let stuck = socket.with_data(|it| it | 0xC0);
    let padded = |read: &[u8], padding| [read, &[padding; 4096]].concat();
    for padding in [0x00, 0x1A, 0xFF] {
        socket.assert_repairs(padded(&inverted, padding), Fault::Inverted);
        socket.assert_shows(padded(&stuck, padding), Fault::StuckDataBits(0xC0));
    }
    socket.assert_repairs(inverted.repeat(2), Fault::Inverted);
    socket.assert_shows(stuck.repeat(2), Fault::StuckDataBits(0xC0));
}

#[test]
fn random_damage_gets_no_answer() {
    let mut rng = Rng::with_seed(4);
    for socket in sockets() {
        for _ in 0..40 {
            let mut read = socket.good.clone();
            let most = if rng.bool() { 6 } else { read.len() };
            let count = rng.usize(3..=most);
            for offset in rng.choose_multiple(0..read.len(), count) {
                read[offset] ^= rng.u16(1..1 << socket.width) as u8;
            }
            socket.assert_shows(read, Fault::Unknown);
        }
    }
}
