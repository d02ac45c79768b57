//! All 156 sets: the table itself, telling them apart, and which of them run.

use std::collections::BTreeSet;
use std::process::Command;

use pacboard_machine::{Controls, Port, Switch, Use};
use pacboard_roms::{Error, export_set};
use roxmltree::Node;

use crate::bench::*;

fn contents(set: &Set) -> BTreeSet<Vec<u8>> {
    set.files().into_iter().map(|file| file.1).collect()
}

#[test]
fn each_set_is_told_from_the_others_by_content_alone() {
    let family = every_set();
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
        for clone in clones.iter().filter(|clone| clone.can_run()).step_by(4) {
            clone.assert_in(&load(&path, &bench.catalog, Some(&clone.name)).unwrap().roms);
        }
        assert_refused(
            bench.load(&bench.file("merged.zip", &zip(&files))),
            &["several sets", &parent.name],
        );
    }
}

#[test]
fn a_hundred_and_seventeen_sets_load_by_their_file_names_and_export_as_they_came() {
    let bench = Bench::new();
    let runnable = Vec::from_iter(every_set().into_iter().filter(Set::can_run));
    assert_eq!(runnable.len(), 117);
    for set in runnable {
        let folder = bench.folder(&set.files());
        let roms = load(&folder, &bench.catalog, Some(&set.name)).unwrap().roms;
        set.assert_in(&roms);
        if roms.origin.is_some() {
            let (name, files) = pacboard_roms::export_set(&roms);
            assert_eq!(name, set.name);
            assert!(
                set.chips.iter().all(|chip| files.contains(&(&chip.name, chip.bytes.clone()))),
                "{name}"
            );
        } else {
            // No relative with the same file names is taken for one of the usual sets.
            set.assert_in(&bench.load(&folder).unwrap().roms);
        }
    }
}

#[test]
fn a_change_to_a_relative_survives_export_with_or_without_its_files() {
    let bench = Bench::new();
    for name in ["jrpacman", "pengo", "mspacmanbi", "mspackpls", "eyes", "maketrax"] {
        let mut roms =
            load(&bench.folder(&set(name).files()), &bench.catalog, Some(name)).unwrap().roms;
        roms.write_program(0x1234, 0x56, Use::Read);
        roms.video.palette[3] ^= 0xFF;
        roms.video.sprites[9] ^= 0xFF;
        for origin in [roms.origin.clone(), None].into_iter().take(if roms.variant().is_usual() {
            1
        } else {
            2
        }) {
            roms.origin = origin;
            let (exported, files) = export_set(&roms);
            let files = files.into_iter().map(|(name, bytes)| (name.into(), bytes)).collect();
            let again = load(&bench.folder(&files), &bench.catalog, Some(exported)).unwrap().roms;
            assert!(
                again.chips() == roms.chips() && again.turn == roms.turn,
                "{name} as {exported}"
            );
        }
    }
}

#[test]
fn a_relative_is_guessed_from_its_file_names_and_recorded_whole() {
    let (bench, jr) = (Bench::new(), set("jrpacman"));
    let folder = bench.folder(&jr.files());
    let guessed = bench.load(&folder).unwrap();
    assert!(guessed.notes.concat().ends_with("were loaded by name, as jrpacman"));

    let source = &pacboard_roms::Source::list(&DISK, &[&folder]).unwrap()[0];
    let text =
        pacboard_roms::Record::new(source, &bench.catalog, Some("mine")).unwrap().text().unwrap();
    let known = Bench::with_manifest(&text).unwrap().load(&folder).unwrap();
    assert_eq!((known.set.as_deref(), known.controls.name()), (Some("mine"), "jrpacman"));
    assert!(known.roms.chips() == guessed.roms.chips());
    for (wrong, words) in [("0+20@0:up", "`load`"), ("f0+20@0:hi", "within the file")] {
        assert_refused(Bench::with_manifest(&text.replace("0+20@0:hi", wrong)), &[wrong, words]);
    }
}

#[test]
fn the_other_thirty_nine_are_refused_with_their_reason() {
    let others = Vec::from_iter(every_set().into_iter().filter(|set| !set.can_run()));
    let (bench, knowing) = (Bench::new(), Bench::knowing(&others));
    assert_eq!(others.len(), 39);
    for set in others {
        let reason = match &*set.name {
            "ghostmun" | "komemokos" | "pac90" => "another game's board",
            name if name.starts_with("pacmanbl") => "Galaxian",
            "mschamp" | "mschamps" | "crush5" => "one large program chip",
            "porky" => "Signetics 2650",
            "vanvan" => "SN76496",
            "bigbucks" | "rocktrv2" => "question ROMs",
            "alibaba" => "mystery item",
            _ => "not",
        };
        let folder = bench.folder(&set.files());
        assert_refused(load(&folder, &bench.catalog, Some(&set.name)), &[&set.name, reason]);
        assert!(matches!(knowing.load(&folder), Err(Error::Unsupported { .. })), "{}", set.name);
    }
}

fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}

/// Whether one of our names for a switch's value is MAME's `label`, written short.
fn is_short_for(word: &str, label: &str) -> bool {
    let label = label.split(" (").next().unwrap().replace("Free Play", "free").to_lowercase();
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    digits(word) == digits(&label) && (label.contains('/') || word == label.replace(' ', "-"))
}

fn assert_controls_are_mames(controls: Controls, machine: Node) {
    let (set, factory) = (machine.attribute("name").unwrap(), controls.factory_inputs());
    let mut unmatched = Vec::from_iter(controls.switches());
    for dip in children(machine, "dipswitch").chain(children(machine, "configuration")) {
        let number = |node: Node, name| node.attribute(name).unwrap().parse::<u8>().unwrap();
        let (name, mask) = (dip.attribute("name").unwrap(), number(dip, "mask"));
        let port = match dip.attribute("tag").unwrap() {
            "IN0" | "P1" => Port::In0,
            "IN1" | "P2" => Port::In1,
            "DSW1" | "DSW" => Port::Dsw1,
            _ => Port::Dsw2,
        };
        let values = Vec::from_iter(children(dip, "dipvalue").chain(children(dip, "confsetting")));
        let default = values.iter().find(|value| value.attribute("default") == Some("yes"));
        assert_eq!(factory.read(port) & mask, number(*default.unwrap(), "value"), "{set}: {name}");
        if ["Unknown", "Unused"].contains(&name) {
            continue;
        }
        // Each of our values sets the bits that MAME has under that label, and each label is offered.
        let is_it = |switch: &Switch| {
            let sets = |word, value: &Node| {
                let expected = factory.read(port) & !mask | number(*value, "value");
                is_short_for(word, value.attribute("name").unwrap())
                    && switch.set(factory, word).unwrap().read(port) == expected
            };
            let labels = BTreeSet::from_iter(values.iter().map(|value| value.attribute("name")));
            name.to_lowercase().replace(' ', "-").contains(switch.name())
                && switch.values().count() == labels.len()
                && switch.values().all(|word| values.iter().any(|value| sets(word, value)))
        };
        let found = unmatched.iter().position(is_it);
        unmatched.remove(found.unwrap_or_else(|| panic!("{set}: {name}")));
    }
    // MAME makes a button of this one in a few sets.
    assert!(unmatched.iter().all(|switch| switch.name() == "service-mode"), "{set}: {unmatched:?}");

    let first =
        children(machine, "input").flat_map(|input| children(input, "control")).next().unwrap();
    let buttons = pacboard_machine::Button::NUMBERED.into_iter().filter(|&it| controls.has(it));
    assert_eq!(first.attribute("buttons").unwrap_or("0"), buttons.count().to_string(), "{set}");
    let is_eight_way =
        first.attribute("ways") == Some("8") || first.attribute("type") == Some("trackball");
    assert_eq!(controls.is_eight_way(), is_eight_way, "{set}");
}

#[test]
#[ignore = "needs MAME 0.251"]
fn the_tables_agree_with_mame() {
    let mame = |arguments: &[&str]| {
        let run = |program| Command::new(program).args(arguments).output();
        let output = run("mame").or_else(|_| run("/usr/games/mame")).expect("MAME is installed");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    // Every set of the family's four drivers, and Puck Man's clones on other boards.
    let (sources, clones) = (mame(&["-listsource"]), mame(&["-listclones", "puckman"]));
    let drivers = ["/pacman.cpp", "/jrpacman.cpp", "/pengo.cpp", "/schick.cpp"];
    let lines = sources.lines().filter(|line| drivers.iter().any(|driver| line.ends_with(driver)));
    let lines = lines.chain(clones.lines().skip(1));
    let names = BTreeSet::from_iter(lines.filter_map(|line| line.split_whitespace().next()));
    assert_eq!(names.len(), 156);

    let xml = mame(&Vec::from_iter(["-listxml"].into_iter().chain(names.iter().copied())));
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&xml, options).unwrap();
    let ours =
        Vec::from_iter(KNOWN_SETS.lines().skip(1).map(|row| Vec::from_iter(row.split('\t'))));
    let mut expected = BTreeSet::new();
    let machines = children(document.root_element(), "machine");
    for machine in machines.filter(|machine| names.contains(machine.attribute("name").unwrap())) {
        let text = |tag| children(machine, tag).next()?.text();
        for rom in children(machine, "rom").filter(|rom| rom.has_attribute("crc")) {
            let offset = format!("0x{:0>4}", rom.attribute("offset").unwrap());
            let cells = [
                [machine.attribute("name"), machine.attribute("cloneof")].as_slice(),
                &["description", "year", "manufacturer"].map(text),
                &[rom.attribute("region"), Some(&offset)],
                &["size", "name", "crc", "sha1"].map(|name| rom.attribute(name)),
            ]
            .concat();
            expected.insert(
                Vec::from_iter(cells.into_iter().map(Option::unwrap_or_default)).join("\t"),
            );
        }
        let row = ours.iter().find(|row| Some(row[0]) == machine.attribute("name")).unwrap();
        let [.., board, _, rotate, inputs] = row[..] else { panic!() };
        assert_eq!(children(machine, "display").next().unwrap().attribute("rotate"), Some(rotate));
        if pacboard_machine::Variant::named(board).is_some() {
            assert_controls_are_mames(Controls::named(inputs).unwrap(), machine);
        }
    }
    let ours = BTreeSet::from_iter(ours.iter().map(|row| row[..11].join("\t")));
    assert_eq!(Vec::from_iter(ours.symmetric_difference(&expected)), [""; 0]);
}
