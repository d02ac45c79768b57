//! Only what is known is claimed, and what its owner means is what runs.

use fastrand::Rng;
use pacboard_builtin::Program;
use pacboard_roms::{Art, Diagnosis, Fault, Source, Status};

use crate::bench::*;

/// Chips as people have them: programs with room to spare, a font, two-colour art, and PROMs.
fn realistic_chips() -> Vec<(usize, Vec<u8>)> {
    let (maze, card) = (Program::Maze.roms(), Program::Testcard.roms());
    let half_empty = [&maze.program[..0x800], &[0xFF; 0x800]].concat();
    vec![
        (0, maze.program[..0x1000].into()),
        (0, card.program[..0x1000].into()),
        (1, half_empty),
        (2, maze.program[0x1000..0x1800].repeat(2)),
        (4, pacboard_builtin::arcade_font().into()),
        (4, maze.video.tiles.map(|byte| (byte | byte >> 4) & 0x0F).into()),
        (5, maze.video.sprites.into()),
        (5, maze.video.sprites.map(|byte| (byte & 0x0F) * 0x11).into()),
        (6, maze.video.palette.into()),
        (7, maze.video.lookup.into()),
        (8, maze.waveforms.into()),
    ]
}

/// Damages a chip, and returns the fault, unless that is decay.
fn damage(rng: &mut Rng, bytes: &mut Vec<u8>) -> Option<Fault> {
    let width = if bytes.len() == 256 { 4 } else { 8 };
    let (bit, line) = (rng.u8(..width), rng.u8(..bytes.len().ilog2() as u8));
    let level = rng.u8(..2);
    match rng.u8(..5) {
        0 => {
            bytes.iter_mut().for_each(|byte| *byte = *byte & !(1 << bit) | level << bit);
            Some(Fault::StuckDataBit(bit))
        }
        1 => {
            let read = |at: usize| bytes[at & !(1 << line) | usize::from(level) << line];
            *bytes = (0..bytes.len()).map(read).collect();
            Some(Fault::StuckAddressLine(line))
        }
        2 => {
            let offset = rng.usize(..bytes.len());
            bytes[offset] ^= 1 << bit;
            Some(Fault::ChangedByte(offset))
        }
        _ => {
            let count = rng.usize(3..9);
            for offset in rng.choose_multiple(0..bytes.len(), count) {
                bytes[offset] ^= 1 << rng.u8(..width);
            }
            None
        }
    }
}

#[test]
fn no_diagnosis_of_a_realistic_chip_states_a_wrong_cause() {
    let mut rng = Rng::with_seed(24);
    let (mut patterns, mut found) = (0, 0);
    for (socket, good) in realistic_chips() {
        let mut set = set("pacman");
        set.chips = vec![Chip { bytes: good.clone(), ..set.chips[socket].clone() }];
        let (name, bench) = (&set.chips[0].name, Bench::knowing(std::slice::from_ref(&set)));
        let mut with_copy = bench.catalog.clone();
        with_copy
            .add_good_copies(&Source::list(&DISK, &[bench.file("good", &good)]).unwrap()[0])
            .unwrap();
        for _ in 0..12 {
            let mut read = good.clone();
            let cause = damage(&mut rng, &mut read);
            if read == good {
                continue;
            }
            let source = &Source::list(&DISK, &[bench.file(name, &read)]).unwrap()[0];
            let [alone, compared] = [&bench.catalog, &with_copy].map(|catalog| {
                let mut reports = pacboard_roms::verify(source, catalog, None).unwrap();
                reports[0].chips.remove(0).diagnosis.unwrap()
            });
            for Diagnosis { text, repaired, .. } in [&alone, &compared] {
                match repaired {
                    Some(repaired) => assert!(*repaired == good, "{name}: {text}"),
                    None => assert!(text.contains(" may ") && !text.contains("solder"), "{text}"),
                }
            }
            match cause {
                Some(fault @ Fault::ChangedByte(_)) => assert_eq!(alone.fault, fault),
                Some(fault) if compared.repaired.is_none() => {
                    patterns += 1;
                    found += usize::from(compared.fault == fault);
                }
                // Decay makes no pattern, and a good copy shows that the chip had it before.
                None => assert!(matches!(compared.fault, Fault::Unknown), "{}", compared.text),
                _ => {}
            }
        }
    }
    assert!(patterns > 30 && found * 4 >= patterns * 3, "{found} of {patterns} were found");
}

#[test]
fn the_rest_of_a_kits_eproms_is_not_cut_into_chips() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let join = |chips: &[Chip]| Vec::from_iter(chips.iter().flat_map(|chip| chip.bytes.clone()));
    let program = [random(1, 0x10000), join(&set.chips[..4]), random(2, 0x2C000)].concat();
    let graphics = [join(&set.chips[4..6]), random(3, 0x2000)].concat();
    let files = [("program.bin".into(), program), ("graphics.bin".into(), graphics)];
    for (count, first_missing) in [(2, 6), (1, 4)] {
        let report = bench.verify(&bench.folder(&files[..count].into()));
        let missing = set.chips[first_missing..].iter().map(|it| (&*it.name, Status::Missing));
        assert_eq!(faulty(&report), Vec::from_iter(missing));
    }
}

#[test]
fn a_large_chip_that_differs_in_both_halves_fills_its_two_sockets() {
    let bench = Bench::knowing(&[set("pacman")]);
    for changes in [1, 50] {
        let mut set = set("pacman");
        for chip in &mut set.chips[2..4] {
            chip.bytes[0x100..][..changes].iter_mut().for_each(|byte| *byte ^= 0x55);
        }
        let pair =
            |first: usize| [&set.chips[first].bytes[..], &set.chips[first + 1].bytes].concat();
        let mut files = set.files().split_off(4);
        files.extend([("pac.a".into(), pair(0)), ("pac.b".into(), pair(2))]);
        let folder = bench.folder(&files);
        let report = bench.verify(&folder);
        assert_eq!(faulty(&report), [("pacman.6h", Status::Bad), ("pacman.6j", Status::Bad)]);
        assert_eq!(report.chips[3].good_image.is_some(), changes == 1);
        set.assert_in(&bench.load(&folder).unwrap().roms);
    }
}

#[test]
fn an_edit_runs_and_not_its_backup_but_verify_takes_the_good_read() {
    let (good, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut edited = good.clone();
    edited.chips[2].bytes[0xFF0..][..3].copy_from_slice(&[1, 2, 3]);
    for (edit, backup, runs) in [
        ("pacman.6h", "pacman.6h.bak", &edited),
        ("pacman.6h", "pacman.6h~", &edited),
        ("pacman.6h", "backup/pacman.6h", &edited),
        ("pacman.6h", "Copy of it", &edited),
        ("game.6h", "game.6h.orig", &edited),
        ("try/pacman.6h", "pacman.6h", &good),
        ("6h_read1.bin", "6h_read2.bin", &good),
    ] {
        let mut files = edited.files();
        files[2].0 = edit.into();
        files.push((backup.into(), good.chips[2].bytes.clone()));
        let folder = bench.folder(&files);
        let loaded = bench.load(&folder).unwrap();
        runs.assert_in(&loaded.roms);
        let names_both = |note: &String| note.contains(edit) && note.contains(backup);
        assert!(backup == "pacman.6h" || loaded.notes.iter().any(names_both), "{:?}", loaded.notes);
        assert!(bench.verify(&folder).complete);
    }
}

#[test]
fn a_prom_that_is_missing_or_short_is_made_up() {
    let bench = Bench::knowing(&[set("pacman")]);
    let mut files = set("pacman").files();
    files[7].1.truncate(128);
    files.remove(6);
    let folder = bench.folder(&files);
    assert_eq!(bench.load(&folder).unwrap().made_up, [Art::Palette, Art::Lookup]);
    assert_eq!(Bench::new().load(&folder).unwrap().made_up, []);
}
