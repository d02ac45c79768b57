//! From a first patch to a published hack.

mod oracles;

use crate::common::{Sandbox, repository};

/// A hack of `habits.bin`, which has no symbols: a new routine makes the speed 3.
const FASTER: &str = "frame 40
asm 300
faster: ld a,SPEED      ; a label that comes later
        ld ($4C03),a
        ret
SPEED   equ 3
end
asm 200
        call faster
        nop
        nop
end
";

/// `habits.bin` as chips, in `clean`.
fn habits() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/programs/habits.bin");
    sandbox.run("export habits.bin clean").ends(0, &[]);
    sandbox
}

/// Those, with the hack in `unbalanced` and `hacked`.
fn hacked_habits() -> Sandbox {
    let sandbox = habits();
    let debug = |script: String| sandbox.run_with_input("debug clean --headless", &script);
    let warning = "the sums of $0000..$0FFF are no longer zero";
    debug(format!("{FASTER}export unbalanced"))
        .ends(0, &[warning, "`balance 0FFC`", "6 bytes, with 3320 left"]);
    let balanced = debug(format!("{FASTER}balance 0FFC\nsum 0..FFF\nexport hacked"));
    assert!(!balanced.ends(0, &["even $00, odd $00"]).stderr.contains(warning));
    sandbox
}

/// The verdict of the self-test and the speed, after 40 frames.
fn verdict_and_speed(sandbox: &Sandbox, arguments: &str) -> [u8; 2] {
    sandbox.run(&format!("{arguments} --headless --frames 40 --out run")).ends(0, &[]);
    let ram = sandbox.read("run/ram-000040.bin");
    [ram[0xC00], ram[0xC03]]
}

fn zip(sandbox: &Sandbox, folder: &str, name: &str) {
    use std::io::Write;
    let mut zip = zip::ZipWriter::new(std::fs::File::create(sandbox.path(name)).unwrap());
    for file in sandbox.list(folder) {
        zip.start_file(format!("hack/{file}"), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&sandbox.read(&format!("{folder}/{file}"))).unwrap();
    }
    zip.finish().unwrap();
}

#[test]
fn a_balanced_hack_is_published_and_passes_the_self_test() {
    let sandbox = hacked_habits();
    assert_eq!(verdict_and_speed(&sandbox, "clean"), [0x55, 1]);
    assert_eq!(verdict_and_speed(&sandbox, "unbalanced"), [0xEE, 0]);
    sandbox.run("diff clean hacked --out ips").ends(0, &["pacman.6e.ips, pacman.dat"]);
    sandbox.run("diff clean hacked --out bps --format bps").ends(0, &["pacman.6e.bps"]);
    sandbox.run("diff clean hacked --out both").ends(0, &[]);
    sandbox.run("diff clean hacked --out both --format bps").ends(0, &[]);
    zip(&sandbox, "ips", "hack.zip");
    sandbox.write("nameless.ips", sandbox.read("ips/pacman.6e.ips"));
    sandbox.write("nameless.bps", sandbox.read("bps/pacman.6e.bps"));
    let ways =
        "ips bps both hack.zip ips/pacman.dat ips/pacman.6e.ips nameless.bps 6E=nameless.ips";
    let clean = sandbox.read("clean/pacman.6e");
    for way in ways.split(' ') {
        assert_eq!(
            verdict_and_speed(&sandbox, &format!("clean --patch {way}")),
            [0x55, 3],
            "{way}"
        );
        sandbox.run(&format!("diff hacked clean --patch {way}")).ends(0, &["are the same"]);
    }
    assert_eq!(sandbox.read("clean/pacman.6e"), clean);
    // Thirteen bytes in three records.
    assert_eq!(sandbox.read("nameless.ips").len(), 5 + 3 * 5 + 13 + 3);
}

#[test]
fn diff_names_the_chip_the_address_and_the_routine() {
    let sandbox = hacked_habits();
    let expected = [
        "pacman.6e: 13 bytes differ",
        "  $0200, in sub_0200\n  - 0200  3E 01        ld a,$01\n",
        "  + 0200  CD 00 03     call sub_0300\n",
        "  $0300, in sub_0300\n  - 0300  FF FF FF FF FF FF\n  + 0300  3E 03        ld a,$03\n",
    ];
    sandbox.run("diff clean hacked").ends(1, &expected);
    sandbox.run("diff habits.bin clean").ends(0, &[]);

    let script = "paint sprite 5 0 0 3\npaint tile $41 7 7 2\nset [pick_exit] = 0\nexport art";
    sandbox.run_with_input("debug --headless", script).ends(0, &[]);
    sandbox.run("diff builtin:maze art").ends(1, &["  sprite $05", "  tile $41", "in pick_exit"]);
    sandbox.run("diff builtin:maze art --out c --format cheat").ends(2, &["pacman.5e differs too"]);

    sandbox.write("a.com", [0x3E, 1, 0xC9]);
    sandbox.write("b.com", [0x3E, 2, 0xC9]);
    sandbox.run("diff a.com b.com").ends(1, &["- 0100  3E 01", "+ 0100  3E 02"]);
    sandbox.run("diff a.com clean").ends(2, &["CP/M"]);
}

#[test]
fn a_patched_set_keeps_its_symbols_under_every_command() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("debug --headless", "set [3000] = $42\nexport hack").ends(0, &[]);
    sandbox.run("diff builtin:maze hack --out p --format bps").ends(0, &[]);
    let script = "assert [3000] == $42\nprint lives\nbreak pick_exit for inky\npatches";
    sandbox.run_with_input("debug --headless --patch p", script).ends(0, &["no patches"]);
    sandbox.run("disasm --patch p --from 3000 --to 3000").ends(0, &["3000  42"]);
    sandbox.run("export builtin:maze again --patch p").ends(0, &["patched pacman.6j with p"]);
    assert_eq!(sandbox.read("again/pacman.6j"), sandbox.read("hack/pacman.6j"));
    sandbox.run("--patch p --headless --frames 2 --invincible --ghost-log log").ends(0, &[]);
    sandbox
        .run("--patch p --headless --frames 2 --save-state p/pacman.6j.bps --force")
        .ends(2, &[]);
    sandbox.run("p/pacman.6j.bps --headless --frames 1").ends(2, &["add --patch"]);
}

#[test]
fn a_patch_for_other_chips_or_a_damaged_one_is_refused() {
    let sandbox = hacked_habits();
    sandbox.run("diff clean hacked --out p").ends(0, &[]);
    sandbox.run("diff clean hacked --out p --format bps").ends(0, &[]);
    let (ips, mut bps) = (sandbox.read("p/pacman.6e.ips"), sandbox.read("p/pacman.6e.bps"));
    bps[12] ^= 1;
    sandbox.write("bad.bps", bps);
    sandbox.write("cut.6e.ips", &ips[..ips.len() - 4]);
    sandbox.write("nameless.ips", &ips);
    sandbox.write("long.6e.ips", b"PATCH\0\x10\0\0\x01\x42EOF");
    sandbox.write("huge.6e.ips", [&b"PATCH"[..], &[0; 2 << 20]].concat());
    sandbox.write("two/a.dat", sandbox.read("p/pacman.dat"));
    sandbox.write("two/b.dat", sandbox.read("p/pacman.dat"));
    sandbox.write("two/pacman.6e.ips", &ips);
    let cases = [
        ("builtin:maze", "p/pacman.6e.bps", "which this pacman set does not have"),
        ("builtin:maze", "p/pacman.dat", "which this pacman set does not have"),
        ("hacked", "p/pacman.6e.bps", "has this patch in it already"),
        ("hacked", "p/pacman.dat", "has this patch in it already"),
        ("clean", "bad.bps", "bad.bps: the patch is damaged"),
        ("clean", "cut.6e.ips", "damaged or cut short"),
        ("clean", "nameless.ips", "--patch 6e=FILE"),
        ("clean", "u7=nameless.ips", "no chip called u7"),
        ("clean", "long.6e.ips", "does not fit a chip of 4 KiB"),
        ("clean", "huge.6e.ips", "1 MiB"),
        ("clean", "habits.bin", "not an IPS or BPS patch"),
        ("clean", "hacked", "has no IPS or BPS patch"),
        ("clean", "two", "several hacks"),
    ];
    for (set, patch, reason) in cases {
        sandbox.run(&format!("export {set} out --patch {patch}")).ends(2, &[reason]);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn a_list_is_read_as_people_write_it() {
    let sandbox = hacked_habits();
    sandbox.run("diff clean hacked --out p").ends(0, &[]);
    sandbox.write("ips/shared/My Hack.ips", sandbox.read("p/pacman.6e.ips"));
    let list =
        "\u{FEFF}# A hack\r\n\r\n\"PACMAN.6E\"  \"shared\\my hack\"\r\n[en_US]\r\nIt is faster";
    sandbox.write("ips/pacman/hack.dat", list);
    sandbox.run("diff hacked clean --patch ips/pacman/hack.dat").ends(0, &[]);
}

#[test]
fn a_second_patch_leaves_nothing_of_the_first() {
    let sandbox = hacked_habits();
    sandbox.run_with_input("debug hacked --headless", "set [1000] = 0\nexport more").ends(0, &[]);
    sandbox.run("diff clean more --out p --format bps").ends(0, &["pacman.6f.bps"]);
    sandbox.run("diff clean hacked --out p --format bps").ends(0, &["removed pacman.6f.bps"]);
    sandbox.run("diff hacked clean --patch p").ends(0, &[]);
    // Nor of one in another format, as the folder's files are applied together.
    sandbox.run("diff clean more --out p").ends(0, &["pacman.6f.ips"]);
    sandbox.run("diff clean hacked --out p --format bps").ends(0, &["removed", "pacman.6f.ips"]);
    sandbox.run("diff hacked clean --patch p").ends(0, &[]);
    // One patch may build on another.
    sandbox.run("diff hacked more --out q --format bps").ends(0, &[]);
    sandbox.run("diff more clean --patch p --patch q").ends(0, &[]);
}

#[test]
fn art_that_replaces_a_patchs_is_named() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("debug --headless", "paint tile $10 2 2 1\nexport hack").ends(0, &[]);
    sandbox.run("diff builtin:maze hack --out patch");
    sandbox.run("export builtin:maze art --art").ends(0, &[]);
    let art = "--tiles art/tiles.png --sprites art/sprites.png";
    let ran = sandbox.run(&format!("--headless --frames 1 --patch patch {art}"));
    let ran = ran.ends(0, &["art/tiles.png takes the place of the patch's tiles"]);
    assert!(!ran.stderr.contains("sprites"), "{}", ran.stderr);
}

#[test]
fn what_follows_a_restart_is_data_at_every_use() {
    let sandbox = habits();
    let listing = sandbox.run("disasm clean").ends(0, &[]).stdout;
    let has = |address: &str, text: &str| {
        let row = listing.lines().find(|line| line.trim_start().starts_with(address));
        assert!(row.is_some_and(|row| row.contains(text)), "no `{text}` at {address}:\n{listing}");
    };
    // The table that ran, with an entry that did not.
    has("0214 ", "defw loc_0220");
    // The arguments and the table that never ran.
    has("0223 ", "defb $04,$01");
    has("0225 ", "ld ($4C02),a");
    has("0229 ", "defw $022D");
    assert!(!listing.contains("_022D"), "{listing}");
}

#[test]
fn no_routine_is_invented_in_a_blank_chip_and_what_is_assembled_there_is_code() {
    let sandbox = Sandbox::new();
    sandbox.run("export builtin:maze set").ends(0, &[]);
    let mut chip = sandbox.read("set/pacman.6j");
    chip[4000] = 1;
    sandbox.write("set/pacman.6j", chip);
    let listing = sandbox.run("disasm set").ends(0, &[]).stdout;
    assert!(!listing.contains("\nsub_3") && !listing.contains("\nloc_3"));
    let said = sandbox.run_with_input("debug set --headless", "asm 3013 push af\ndis 3013 2");
    assert!(said.ends(0, &[]).stdout.contains("push af"));
}

#[test]
fn a_script_that_leaves_a_routine_open_fails() {
    let said = Sandbox::new().run_with_input("debug --headless", "asm 3000\nret\n");
    said.ends(2, &["the routine at $3000 has no `end`"]);
}

#[test]
fn the_manuals_hack_is_as_it_says() {
    let manual = std::fs::read_to_string(repository("docs/hacking.md")).unwrap();
    let manual = manual.replace("\r\n", "\n");
    let blocks = |kind: &str| {
        let blocks = manual.split("```").filter_map(|block| block.strip_prefix(kind));
        Vec::from_iter(blocks.flat_map(str::lines).filter(|line| !line.is_empty()))
    };
    let sandbox = Sandbox::new();
    let script = blocks("pacboard\n").join("\n");
    let mut said = sandbox.run_with_input("debug --headless", &script).ends(0, &[]);
    for command in blocks("sh\n") {
        let arguments = command.strip_prefix("pacboard ").unwrap();
        let is_run = arguments.starts_with("builtin:");
        let ran = sandbox
            .run(&format!("{arguments} {}", if is_run { "--headless --frames 9" } else { "" }));
        assert!(ran.status < 2, "{ran:?}");
        said.stdout += &ran.stdout;
    }
    said.ends(0, &blocks("text\n"));
}
