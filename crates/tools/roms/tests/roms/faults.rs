//! Each fault is put in every socket, with and without the right file names.

use fastrand::Rng;
use pacboard_roms::{Diagnosis, Fault, Status};

use crate::bench::*;

/// The diagnosis of chip `index` when `bytes` take its place, if the report finds no other fault.
fn diagnose(bench: &Bench, set: &Set, index: usize, bytes: Vec<u8>, named: bool) -> Diagnosis {
    let mut files = set.files();
    files[index].1 = bytes;
    let folder = bench.folder(&if named { files } else { anonymous(files, index as u64) });
    let report = bench.verify(&folder);
    let expected = vec![(&*set.chips[index].name, Status::Bad)];
    assert_eq!(
        (report.set.as_ref(), faulty(&report)),
        (Some(&set.name), expected),
        "named: {named}"
    );
    assert!(!report.passed && !report.complete);
    report.chips[index].diagnosis.clone().unwrap()
}

/// `damage` is given a chip's bytes and their width in bits, and returns the fault that it made.
fn assert_diagnosed(damage: impl Fn(&mut Rng, &mut Vec<u8>, u8) -> Fault) {
    let sets = ["pacman", "puckman", "mspacman"].map(set);
    let mut rng = Rng::with_seed(7);
    for set in &sets {
        let bench = Bench::knowing(std::slice::from_ref(set));
        for (index, chip) in set.chips.iter().enumerate() {
            for named in [true, false, true, false] {
                let mut bytes = chip.bytes.clone();
                let fault =
                    damage(&mut rng, &mut bytes, if chip.bytes.len() == 256 { 4 } else { 8 });
                // Nothing says that a short file with no name is the chip that need not be there.
                if named || fault != Fault::Truncated || !chip.name.ends_with("3m") {
                    assert_eq!(
                        diagnose(&bench, set, index, bytes, named).fault,
                        fault,
                        "{}",
                        chip.name
                    );
                }
            }
        }
    }
}

fn swap_bits(bytes: &mut [u8], a: u8, b: u8) {
    for byte in bytes {
        *byte = *byte & !(1 << a | 1 << b) | (*byte >> a & 1) << b | (*byte >> b & 1) << a;
    }
}

#[test]
fn a_blank_chip() {
    assert_diagnosed(|rng, bytes, _| {
        bytes.fill(if rng.bool() { 0xFF } else { 0 });
        Fault::Blank
    });
}

#[test]
fn a_stuck_data_bit() {
    assert_diagnosed(|rng, bytes, width| {
        let (bit, level) = (rng.u8(..width), rng.u8(..2));
        bytes.iter_mut().for_each(|byte| *byte = *byte & !(1 << bit) | level << bit);
        Fault::StuckDataBit(bit)
    });
}

#[test]
fn a_stuck_address_line() {
    assert_diagnosed(|rng, bytes, _| {
        let (line, level) = (rng.u8(..bytes.len().ilog2() as u8), rng.usize(..2));
        *bytes = (0..bytes.len()).map(|at| bytes[at & !(1 << line) | level << line]).collect();
        Fault::StuckAddressLine(line)
    });
}

#[test]
fn swapped_data_lines() {
    assert_diagnosed(|rng, bytes, width| {
        let high = rng.u8(1..width);
        let low = rng.u8(..high);
        swap_bits(bytes, low, high);
        Fault::SwappedDataLines(low, high)
    });
}

#[test]
fn one_changed_byte() {
    assert_diagnosed(|rng, bytes, width| {
        let offset = [0, bytes.len() - 1, rng.usize(..bytes.len())][rng.usize(..6).min(2)];
        bytes[offset] ^= rng.u16(1..1 << width) as u8;
        Fault::ChangedByte(offset)
    });
}

#[test]
fn a_file_cut_short() {
    assert_diagnosed(|rng, bytes, _| {
        let size = bytes.len();
        bytes.truncate([0, size / 2, size - 1, rng.usize(..size)][rng.usize(..4)]);
        Fault::Truncated
    });
}

#[test]
fn random_damage_is_called_unknown() {
    assert_diagnosed(|rng, bytes, width| {
        let most = if rng.bool() { 4 } else { bytes.len() };
        let count = rng.usize(3..=most);
        for offset in rng.choose_multiple(0..bytes.len(), count) {
            bytes[offset] ^= rng.u16(1..1 << width) as u8;
        }
        Fault::Unknown
    });
}

#[test]
fn a_nearly_empty_chip_is_not_accused_of_a_pattern() {
    let mut set = set("pacman");
    set.chips[3].bytes = [vec![0x7E, 0x7F], vec![0x7F; 4094]].concat();
    let damaged = [vec![0x01, 0x7F, 0x00], vec![0x7F; 4093]].concat();
    let bench = Bench::knowing(std::slice::from_ref(&set));
    assert_eq!(diagnose(&bench, &set, 3, damaged, true).fault, Fault::Unknown);
}

#[test]
fn a_chip_from_another_set() {
    let (pacman, hangly, bench) = (set("pacman"), set("hangly"), Bench::knowing(&family()));
    for (index, named) in (0..4).flat_map(|index| [(index, true), (index, false)]) {
        let found = diagnose(&bench, &pacman, index, hangly.chips[index].bytes.clone(), named);
        assert_eq!(found.fault, Fault::OtherSet);
        assert!(found.text.contains("hangly"), "{}", found.text);
    }
}

#[test]
fn one_chip_saved_twice() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    for (index, copied) in [(2, 0), (0, 3)] {
        let text = diagnose(&bench, &set, index, set.chips[copied].bytes.clone(), true).text;
        assert!(text.contains(&format!("second copy of {}", set.chips[copied].name)), "{text}");
    }
}

#[test]
fn advice_names_the_pin_on_the_data_sheet() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    for (index, bit, pin) in [(0, 3, "D3 (pin 13)"), (6, 7, "D7 (pin 9)"), (7, 0, "D0 (pin 12)")] {
        let bytes = set.chips[index].bytes.iter().map(|byte| byte | 1 << bit).collect();
        assert!(diagnose(&bench, &set, index, bytes, true).text.contains(pin));
    }
}

#[test]
fn a_repair_tells_which_of_two_revisions_a_damaged_chip_is() {
    let bench = Bench::knowing(&family());
    for set in ["pacman", "pacmanf"].map(set) {
        let mut bytes = set.chips[1].bytes.clone();
        bytes[0x123] ^= 0x40;
        assert_eq!(diagnose(&bench, &set, 1, bytes, false).fault, Fault::ChangedByte(0x123));
    }
}

#[test]
fn a_miswired_adapter_is_found_with_no_good_eprom_to_go_on() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let mut files = set.files();
    files[..6].iter_mut().for_each(|file| swap_bits(&mut file.1, 2, 5));
    let report = bench.verify(&bench.folder(&anonymous(files, 1)));
    assert_eq!(report.set.as_deref(), Some("pacman"));
    for chip in &report.chips[..6] {
        assert_eq!(chip.diagnosis.as_ref().unwrap().fault, Fault::SwappedDataLines(2, 5));
    }
}

#[test]
fn damage_is_found_through_other_treatment() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let damaged = |index: usize| {
        let mut bytes = set.chips[index].bytes.clone();
        bytes[77] ^= 2;
        bytes
    };
    let cases = [
        (0, damaged(0).repeat(2)),
        (2, [damaged(2), vec![0xFF; 4096]].concat()),
        (3, intel_hex(0x3000, &damaged(3))),
        (7, damaged(7).iter().map(|byte| byte | 0xF0).collect()),
    ];
    for (index, bytes) in cases {
        assert_eq!(diagnose(&bench, &set, index, bytes, false).fault, Fault::ChangedByte(77));
    }
}

#[test]
fn damage_in_a_joined_file_does_not_pass() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    for (index, mask, fault) in [(0, 0x10, Fault::StuckDataBit(4)), (3, 0xFF, Fault::Blank)] {
        let mut program: Vec<u8> =
            set.chips[..4].iter().flat_map(|chip| chip.bytes.clone()).collect();
        program[0x1000 * index..][..0x1000].iter_mut().for_each(|byte| *byte |= mask);
        let report = bench.verify(&bench.file("program.bin", &program));
        assert!(!report.passed);
        assert_eq!(report.chips[index].diagnosis.as_ref().unwrap().fault, fault);
    }
}

#[test]
fn a_single_damaged_chip_is_diagnosed() {
    let (set, bench) = (set("pacman"), Bench::knowing(&family()));
    let fault = |bytes: &[u8]| {
        let report = bench.verify(&bench.file("read.bin", bytes));
        assert!(!report.passed);
        report.chips[0].diagnosis.as_ref().unwrap().fault
    };
    let mut bytes = set.chips[0].bytes.clone();
    bytes[5] ^= 1;
    assert_eq!(fault(&bytes), Fault::ChangedByte(5));
    assert_eq!(fault(&Vec::from_iter(bytes.iter().map(|byte| byte | 4))), Fault::StuckDataBit(2));
    assert_eq!(fault(&[0xFF; 4096]), Fault::Blank);
    assert_eq!(fault(&random(1, 4096)), Fault::Unknown);
}

#[test]
fn a_bad_chip_runs_with_one_warning() {
    let (mut set, bench) = (set("pacman"), Bench::knowing(&family()));
    set.chips[2].bytes[0] ^= 1;
    set.chips[5].bytes.fill(0xFF);
    let loaded = bench.load(&bench.folder(&set.files())).unwrap();
    set.assert_in(&loaded.roms);
    assert!(loaded.notes.len() == 1 && loaded.notes[0].contains("pacman.6h, pacman.5f"));
}

#[test]
fn empty_stretches_of_a_damaged_chip_are_not_taken_for_a_blank_prom() {
    let mut set = set("pacman");
    for chip in &mut set.chips {
        match chip.bytes.len() {
            0x1000 => chip.bytes[0x400..0xF00].fill(0),
            _ if chip.name.ends_with("3m") => chip.bytes.fill(0),
            _ => {}
        }
    }
    let bench = Bench::knowing(std::slice::from_ref(&set));
    for (index, named) in (0..6).flat_map(|index| [(index, true), (index, false)]) {
        let mut bytes = set.chips[index].bytes.clone();
        let short = diagnose(&bench, &set, index, bytes[..0x900].into(), named);
        assert!(short.text.contains("has 2304 of"), "{short:?}");
        bytes[291] ^= 0x10;
        assert_eq!(diagnose(&bench, &set, index, bytes, named).fault, Fault::ChangedByte(291));
    }
}
