//! The board's relatives, from the command line.

use pacboard_machine::{Roms, Turn, Use, Variant};

use crate::common::Sandbox;

/// A folder of chips whose program copies two ports to the start of RAM, again and again.
fn chips(variant: &str, turn: Turn, ports: [u16; 2], ram: u16) -> Sandbox {
    let mut roms = Roms::blank_for(Variant::named(variant).unwrap());
    roms.turn = turn;
    let [first, second] = ports;
    // LD A,(nn) and LD (nn),A for each, and JP 0
    let code = [(0x3A, first), (0x32, ram), (0x3A, second), (0x32, ram + 1), (0xC3, 0)];
    for (address, (opcode, word)) in (0..).step_by(3).zip(code) {
        let [low, high] = word.to_le_bytes();
        roms.write_program(address, opcode, Use::Execute);
        roms.write_program(address + 1, low, Use::Read);
        roms.write_program(address + 2, high, Use::Read);
    }
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("chips")).unwrap();
    for (name, bytes) in pacboard_roms::export_set(&roms).1 {
        sandbox.write(&format!("chips/{name}"), bytes);
    }
    sandbox
}

fn size_of_png(bytes: &[u8]) -> (u32, u32) {
    png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap().info().size()
}

#[test]
fn pengo_runs_with_its_own_buttons_switches_and_ram() {
    let sandbox = chips("pengo-5010", Turn::Clockwise, [0x90C0, 0x9040], 0x8000);
    sandbox.write("a.inputs", "1 down+button1+DSW0:01+service");
    let run = "chips --set pengo --headless --frames 3";
    sandbox
        .run(&format!("{run} --inputs a.inputs --dip lives=5 --out a --record-inputs b.inputs"))
        .ends(0, &["as pengo", "presses service, which this cabinet does not have"]);
    assert_eq!(sandbox.read("a/ram-000003.bin")[..2], [0x7D, 0xA1]);

    // The recording holds the switches, and an export is the same set.
    sandbox.run("export chips again --set pengo").ends(0, &["MAME's pengo set"]);
    sandbox.run("again --headless --frames 3 --inputs b.inputs --out b").ends(0, &[]);
    assert_eq!(sandbox.read("a/ram-000003.bin"), sandbox.read("b/ram-000003.bin"));
    sandbox.run(&format!("{run} --dip names=normal")).ends(2, &["coin-a", "dsw2"]);
}

#[test]
fn ponpokos_pictures_are_wide() {
    let sandbox = chips("ponpoko", Turn::Level, [0x5000, 0x50C0], 0x4000);
    let run = "chips --set ponpoko --headless --frames 2";
    sandbox.run(&format!("{run} --out a --record big.png --scale 2")).ends(0, &[]);
    assert_eq!(sandbox.read("a/ram-000002.bin")[..2], [0xE0, 0xB1]);
    sandbox.run_with_input(&format!("debug {run}"), "frame\nscreenshot b.png\n").ends(0, &[]);
    let size = |name| size_of_png(&sandbox.read(name));
    assert_eq!([size("a/frame-000002.png"), size("b.png")], [(288, 224); 2]);
    assert_eq!(size("big-000002.png"), (576, 448));
}

#[test]
fn a_patch_and_new_art_are_scrambled_on_their_way_into_the_chips() {
    let sandbox = chips("eyes", Turn::Clockwise, [0x5000, 0x5080], 0x4000);
    sandbox.run("export builtin:maze art --art").ends(0, &[]);
    let script = "asm 3 ld ($4008),a\nexport patched\n";
    sandbox.run_with_input("debug chips --headless --tiles art/tiles.png", script).ends(0, &[]);
    sandbox.run("disasm patched --to 5").ends(0, &["ld ($4008),a"]);
    assert_eq!(sandbox.read("patched/d7")[4], 0x20);
    sandbox.run("export patched again --art").ends(0, &[]);
    assert_eq!(sandbox.read("again/tiles.png"), sandbox.read("art/tiles.png"));
    sandbox.run("chips --headless --frames 1 --invincible").ends(2, &[]);
}
