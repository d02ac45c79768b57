//! Several boards in one folder, several reads of one chip, and chips in the wrong sockets.

use pacboard_roms::{Fault, Source, Status};

use crate::bench::*;

fn in_folder(folder: &str, files: Files) -> Files {
    files.into_iter().map(|(name, bytes)| (format!("{folder}/{name}"), bytes)).collect()
}

/// `bytes` with three of them changed, which is beyond any proof.
fn scratched(bytes: &[u8], first: usize) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    bytes[first..][..3].iter_mut().for_each(|byte| *byte ^= 0x11);
    bytes
}

#[test]
fn each_boards_folder_gets_its_own_report() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut bad = set.files();
    bad[1].1 = scratched(&bad[1].1, 0x100);
    let nested = [in_folder("b/prg", bad[..4].to_vec()), in_folder("b/rest", bad[4..].to_vec())];
    for second in [in_folder("b", bad.clone()), in_folder("b", anonymous(bad, 1)), nested.concat()]
    {
        for first in [in_folder("a", set.files()), set.files()] {
            let files = [first, second.clone()].concat();
            for path in [bench.folder(&files), bench.file("two.zip", &zip(&files))] {
                let reports = bench.reports(&[path]).unwrap();
                let [good, bad] = &reports[..] else { panic!("{} reports", reports.len()) };
                assert!(good.passed && bad.path.ends_with("/b"));
                assert_eq!(faulty(bad), [("pacman.6f", Status::Bad)]);
                let text = &bad.chips[1].diagnosis.as_ref().unwrap().text;
                assert!(
                    text.contains("3 bytes, at $0100, $0101 and $0102, on D0 and D4"),
                    "{text}"
                );
            }
        }
    }
}

#[test]
fn a_chip_that_one_board_lacks_is_not_taken_from_the_other() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    for whole in [in_folder("other", set.files()), set.files()] {
        let files = [whole, in_folder("pacman", set.files()[1..].to_vec())];
        let reports = bench.reports(&[bench.folder(&files.concat())]).unwrap();
        assert_eq!(
            Vec::from_iter(reports.iter().map(faulty)),
            [vec![], vec![("pacman.6e", Status::Missing)]]
        );
    }
}

#[test]
fn the_folders_of_a_split_collection_share_their_chips() {
    let (parent, clone) = (set("puckman"), set("pacman"));
    let files =
        [in_folder("puckman", parent.files()), in_folder("pacman", clone.files_beyond(&parent))];
    let bench = Bench::knowing(&[parent, clone]);
    let reports = bench.reports(&[bench.folder(&files.concat())]).unwrap();
    assert!(reports.len() == 2 && reports.iter().all(|report| report.complete));
}

#[test]
fn a_good_copy_from_elsewhere_shows_where_a_chip_differs() {
    let (set, mut bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let good = Source::list(&DISK, &[bench.file("good.zip", &zip(&set.files()))]).unwrap();
    bench.catalog.add_good_copies(&good[0]).unwrap();
    let report = bench.verify(&bench.file("pacman.5e", &scratched(&set.chips[4].bytes, 7)));
    assert!(report.chips[0].diagnosis.as_ref().unwrap().text.contains("$0007, $0008 and $0009"));
}

#[test]
fn a_second_read_is_compared() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let good = &set.chips[1].bytes;
    let reads = [
        ("a.6f", good.iter().map(|byte| byte | 8).collect(), Some(Fault::StuckDataBit(3))),
        ("b.6f", vec![0xFF; 4096], Some(Fault::Blank)),
        ("c.6f", good.repeat(2), None),
        ("unnamed", scratched(good, 0), Some(Fault::Unknown)),
    ];
    for (name, bytes, fault) in reads {
        let report =
            bench.verify(&bench.folder(&[set.files(), vec![(name.into(), bytes)]].concat()));
        let [read] = &report.chips[1].other_reads[..] else { panic!("{name}") };
        assert!(report.complete && read.source.ends_with(name) && report.unused == 0);
        assert_eq!(read.diagnosis.as_ref().map(|it| it.fault), fault);
    }
}

#[test]
fn reads_that_differ_are_put_to_a_vote() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let good = &set.chips[1].bytes;
    for (places, is_won) in [(&[0, 10, 20][..], true), (&[0, 10], false), (&[0, 0, 20], false)] {
        let mut files = set.files();
        files.remove(1);
        let read = |(index, &place)| (format!("6f_read{index}.bin"), scratched(good, place));
        files.extend(places.iter().enumerate().map(read));
        for files in [files.clone(), anonymous(files, 1)] {
            let report = bench.verify(&bench.folder(&files));
            assert_eq!(faulty(&report), [("pacman.6f", Status::Bad)]);
            let diagnosis = report.chips[1].diagnosis.as_ref().unwrap();
            assert_eq!(diagnosis.fault, Fault::UnstableReads);
            assert!(diagnosis.repaired.as_ref() == is_won.then_some(good), "{places:?}");
        }
    }
}

#[test]
fn chips_in_each_others_sockets_are_pointed_out() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut files = set.files();
    (files[0].0, files[4].0) = ("pacman.5e".into(), "pacman.6e".into());
    let report = bench.verify(&bench.folder(&files));
    let misplaced = report.chips.iter().filter(|chip| chip.misplaced).map(|chip| &*chip.name);
    assert_eq!(Vec::from_iter(misplaced), ["pacman.6e", "pacman.5e"]);
    assert!(report.passed && report.notes[0].contains("5E and 6E are in each other's sockets"));
}

#[test]
fn a_file_that_cannot_be_checked_is_no_pass() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let files = [set.files(), vec![("again.hex".into(), b":0100000011EF".into())]].concat();
    let report = bench.verify(&bench.folder(&files));
    assert!(report.complete && !report.passed && report.unchecked == 1);
}

#[test]
fn reads_of_one_chip_are_put_to_a_vote_without_the_rest_of_the_set() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let good = &set.chips[1].bytes;
    let reads = [0, 10, 20].map(|place| (format!("read{place}"), scratched(good, place)));
    let report = bench.verify(&bench.folder(&reads.into()));
    assert!(report.chips[1].good_image.as_ref() == Some(good));
}

#[test]
fn an_adapter_that_swaps_address_lines_is_found_with_no_good_chip_to_go_on() {
    let (set, bench) = (set("pacman"), Bench::knowing(&[set("pacman")]));
    let mut files = set.files()[..6].to_vec();
    for (_, bytes) in &mut files {
        bytes.chunks_mut(4).for_each(|four| four.swap(1, 2));
    }
    for chip in &bench.verify(&bench.folder(&files)).chips[..6] {
        assert_eq!(chip.diagnosis.as_ref().unwrap().fault, Fault::SwappedAddressLines(0, 1));
    }
}
