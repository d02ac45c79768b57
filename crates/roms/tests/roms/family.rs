//! All 75 sets: the table itself, telling them apart, and which of them run.

use std::collections::BTreeSet;
use std::process::Command;

use pacboard_roms::{Error, load};

use crate::bench::*;

fn contents(set: &Set) -> BTreeSet<Vec<u8>> {
    set.files().into_iter().map(|file| file.1).collect()
}

#[test]
fn each_set_is_told_from_the_others_by_content_alone() {
    let family = family();
    let bench = Bench::knowing(&family);
    for set in &family {
        let report = bench.verify(&bench.folder(&anonymous(set.files(), 1)));
        let found = family.iter().find(|found| Some(&found.name) == report.set.as_ref()).unwrap();
        assert!(
            report.complete && contents(found) == contents(set),
            "{} as {}",
            set.name,
            found.name
        );
    }
}

#[test]
fn a_merged_archive_holds_every_set_of_its_family() {
    let family = family();
    let bench = Bench::knowing(&family);
    for parent in ["puckman", "mspacman"].map(set) {
        let mut files = parent.files();
        let clones = Vec::from_iter(family.iter().filter(|set| set.parent == parent.name));
        for clone in &clones {
            for (name, bytes) in clone.files() {
                if files.iter().all(|file| file.1 != bytes) {
                    files.push((format!("{}/{name}", clone.name), bytes));
                }
            }
        }
        let path = bench.file(&format!("{}.zip", parent.name), &zip(&files));
        let reports = bench.reports(&[&path]).unwrap();
        assert!(reports.iter().all(|report| report.complete));
        // A set whose chips are all among another's is not reported apart.
        let content_of = |name: &str| contents(family.iter().find(|set| set.name == name).unwrap());
        let reported = reports.iter().map(|report| content_of(report.set.as_ref().unwrap()));
        let reported = BTreeSet::from_iter(reported);
        assert_eq!(reported.len(), reports.len());
        for set in clones.iter().copied().chain([&parent]) {
            assert!(reported.iter().any(|found| contents(set).is_subset(found)), "{}", set.name);
        }

        parent.assert_in(&bench.load(&path).unwrap().roms);
        for clone in clones.iter().filter(|clone| clone.board != "other").step_by(4) {
            clone.assert_in(&load(&path, &bench.catalog, Some(&clone.name)).unwrap().roms);
        }
        assert_refused(
            bench.load(&bench.file("merged.zip", &zip(&files))),
            &["--set", &parent.name],
        );
    }
}

#[test]
fn forty_four_sets_load_by_their_file_names() {
    let bench = Bench::new();
    let runnable = Vec::from_iter(family().into_iter().filter(|set| set.board != "other"));
    assert_eq!(runnable.len(), 44);
    for set in runnable {
        let folder = bench.folder(&set.files());
        for name in [Some(&*set.name), None] {
            set.assert_in(&load(&folder, &bench.catalog, name).unwrap().roms);
        }
    }
}

#[test]
fn the_other_thirty_one_are_refused_with_their_reason() {
    let (bench, knowing) = (Bench::new(), Bench::knowing(&family()));
    let others = Vec::from_iter(family().into_iter().filter(|set| set.board == "other"));
    assert_eq!(others.len(), 31);
    for set in others {
        let reason = match &*set.name {
            "ghostmun" | "komemokos" | "pac90" => "another game's board",
            name if name.starts_with("pacmanbl") => "another game's board",
            "pacmansp" | "mschamp" | "mschamps" => "one large program chip",
            name if name.starts_with("mspacmanb") => "one large program chip",
            _ => "wiring, scrambling or protection",
        };
        let folder = bench.folder(&set.files());
        assert_refused(load(&folder, &bench.catalog, Some(&set.name)), &[&set.name, reason]);
        assert!(matches!(knowing.load(&folder), Err(Error::Unsupported { .. })), "{}", set.name);
    }
}

#[test]
#[ignore = "needs MAME 0.251"]
fn the_table_agrees_with_mame() {
    let mame = |arguments: &[&str]| {
        let run = |program| Command::new(program).args(arguments).output();
        let output = run("mame").or_else(|_| run("/usr/games/mame")).expect("MAME is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let clones = mame(&["-listclones", "puckman"]) + &mame(&["-listclones", "mspacman"]);
    let names =
        clones.lines().filter(|line| !line.starts_with("Name:")).flat_map(str::split_whitespace);
    let names = BTreeSet::from_iter(names);
    assert_eq!(names.len(), 75);

    let xml = mame(&Vec::from_iter(["-listxml"].into_iter().chain(names.iter().copied())));
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&xml, options).unwrap();
    let mut expected = BTreeSet::new();
    for rom in
        document.descendants().filter(|node| node.has_tag_name("rom") && node.has_attribute("crc"))
    {
        let machine = rom.parent().unwrap();
        let text = |tag| machine.children().find(|node| node.has_tag_name(tag))?.text();
        let offset = format!("0x{:0>4}", rom.attribute("offset").unwrap());
        let cells = [
            [machine.attribute("name"), machine.attribute("cloneof")].as_slice(),
            &["description", "year", "manufacturer"].map(text),
            &[rom.attribute("region"), Some(&offset)],
            &["size", "name", "crc", "sha1"].map(|name| rom.attribute(name)),
        ]
        .concat();
        if names.contains(cells[0].unwrap()) {
            expected.insert(
                Vec::from_iter(cells.into_iter().map(Option::unwrap_or_default)).join("\t"),
            );
        }
    }
    let without_board = |row: &str| row.rsplit_once('\t').unwrap().0.to_owned();
    let ours: BTreeSet<_> = KNOWN_SETS.lines().skip(1).map(without_board).collect();
    assert_eq!(Vec::from_iter(ours.symmetric_difference(&expected)), [""; 0]);
}
