//! Routines, spare ROM, sums, freezes, paint and restarts.

use pacboard_machine::{Model, Roms, Time, Variant};
use pacboard_session::{Program, Replay, Session};
use pacboard_symbols::Symbols;

use crate::patching::{assert_exact, restart};
use crate::rig::{MODELS, Rig, maze, session};

fn rig_of(roms: Roms) -> Rig {
    Rig::new(session(Program::Board(Box::new(roms)), Model::Board, Symbols::default()), 1000)
}

pub fn habits() -> Rig {
    let mut roms = Roms::blank();
    roms.program.fill(0xFF);
    rig_of(roms.with_program(include_bytes!("../../../../../tests/programs/habits.bin")))
}

#[test]
fn a_routine_has_the_bytes_that_pasmo_gives() {
    let mut rig = habits();
    let routine = "asm 300; top: ld b,COUNT; ld hl,table; again:; add a,(hl);sum; inc hl; \
        djnz again; jr nz,done; jp top; COUNT equ done-table; table: defb 1,2,';'; defs 2,$AA; \
        defw again; done: ret; END";
    rig.says(routine, "22 bytes, with 3304 left");
    let bytes = Vec::from_iter((0x300..0x316).map(|address| rig.machine().peek(address)));
    let by_pasmo =
        b"\x06\x07\x21\x0E\x03\x86\x23\x10\xFC\x20\x0A\xC3\x00\x03\x01\x02;\xAA\xAA\x05\x03\xC9";
    assert_eq!(bytes, by_pasmo);
    rig.says("dis table 1", "defb $01,$02,$3B");
    restart(&mut rig);
    rig.says("dis top 1", "ld b,$07");

    // A second version has the first one's room, and leaves nothing of it.
    rig.says("asm 300; top: ret; end; assert [301] == $FF", "1 byte, with 3325 left");
    assert_eq!(rig.run("notes"), "label $0300 top");
    rig.says("patches", "$0300 (top): C9, was FF\n");
    rig.says("unpatch; dis 300 1", "data");
}

#[test]
fn an_error_in_any_line_changes_nothing() {
    let mut rig = habits();
    for (lines, reason) in [
        ("asm 300; nop; ld q,1; end", "line 2 of the routine, `ld q,1`"),
        ("asm 300; x: nop; x: nop; end", "`x` is defined twice"),
        ("asm 300; hl: nop; end", "cannot be a label"),
        ("asm 300; jr far; defs 200; far: ret; end", "too far"),
        ("asm 300; defs after-$300+1; after: ret; end", "line 1"),
        ("asm FFC; ld hl,0; end", "that is 3 bytes, and $0FFC has room for 2"),
        ("asm 3FFF; ld hl,0; end", "room for 1"),
        ("asm 300; end", "no instructions"),
        ("asm 5000", "not ROM or RAM"),
        ("fill 3FF0..4010 0", "room for 16"),
        ("fill 300..310 256", "does not fit"),
    ] {
        rig.refuses(lines, reason);
        assert_eq!(rig.run("notes; patches"), "The ROM has no patches.");
    }
}

#[test]
fn bytes_go_out_and_come_back_in() {
    let (mut rig, folder) = (habits(), tempfile::tempdir().unwrap());
    let file = folder.path().join("a.bin");
    rig.run(&format!("dump \"{}\" 0..3; insert \"{0}\" 400; fill 404..405 $12", file.display()));
    rig.says("patches", "$0400: F3 31 C0 4F 12 12, was FF");
    // F3 + C0 + 12, and 31 + 4F + 12.
    rig.says("sum 400..405", "all $0257, even $C5, odd $92");
}

#[test]
fn space_leaves_out_what_has_run_or_been_read() {
    let mut rig = habits();
    rig.says("frame 30; space", "$0231..$0FFD  3533 bytes of FF\n$1000..$3FFF  12288 bytes of FF");
    rig.run("asm 300; ld hl,$07FF; inc hl; ld a,(hl); ret; end; call 300");
    rig.says("space", "$0306..$07FF  1274 bytes of FF\n$0803..$0FFD");
}

#[test]
fn balance_gives_a_chip_its_old_sums_wherever_the_bytes_are() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut rig = habits();
    rig.run("frame 30");
    rig.refuses("balance 100", "the program uses $0100");
    rig.refuses("balance FFF", "not two bytes of one program chip");
    let spare = random.u16(0x900..0xA00) | 1;
    for round in 0..8 {
        rig.run(&format!("set [${:X}] = {}", 0x400 + round, random.u8(..0xFF)));
        let offer = rig.debugger.upsets()[0].spare;
        assert_eq!(offer, Some(if round == 0 { 0xFFC } else { spare }));
        rig.says(&format!("balance ${spare:X}; sum 0..FFF"), "even $00, odd $00");
        assert_eq!(rig.debugger.upsets(), []);
    }
    // This program sums its blank chips too. Tidepool sums nothing.
    rig.says("set [2000] = 0; patches", "`balance 2FFE`");
    let mut tidepool = Rig::new(maze(Model::Board), 10);
    tidepool.run("set [3000] = 0");
    assert_eq!(tidepool.debugger.upsets(), []);
}

#[test]
fn a_freeze_holds_at_each_frame_and_is_stored_exactly() {
    let mut rig = Rig::clockwork();
    rig.says("frame 3; step 3; freeze 6C00 = 7; frame 25; assert [4c00] == 7; freeze", "$4C00 = 7");
    rig.run("until counted; assert [4c00] == 8");
    assert_exact(&rig);
    rig.run("goto 50688 * 15; assert [4c00] == 7; frame; assert [4c00] == 7");
    // At a frame boundary, the order of these counts.
    rig.run("set [4c00] = 50; freeze 4d00 = 1; unfreeze 4c00");
    assert_exact(&rig);
    let state = rig.debugger.session().state();
    rig.run("frame 2; assert [4c00] == 52; unfreeze; goto 50688; assert [4c00] == 0");
    rig.says("freeze", "Nothing is frozen");
    rig.debugger.session_mut().restore_state("", &state).unwrap();
    rig.run("set [4d00] = 9; frame; assert [4d00] == 1");
    rig.refuses("freeze 100 = 1", "not RAM");
    rig.refuses("unfreeze 4c00", "not frozen");
}

#[test]
fn paint_changes_one_pixel_on_every_variant() {
    let random = &mut fastrand::Rng::with_seed(5);
    for variant in Variant::all() {
        let mut roms = Roms::blank_for(variant);
        roms.turn = random.choice([Default::default(), pacboard_machine::Turn::Level]).unwrap();
        roms.video.lookup[..4].copy_from_slice(&[0, 1, 2, 3]);
        roms.video.palette[..4].copy_from_slice(&[0, 1, 2, 3]);
        let mut rig = rig_of(roms);
        let (x, y, pen) = (random.usize(..16), random.usize(..16), random.usize(1..4));
        rig.run(&format!("paint sprite 9 {x} {y} {pen}; paint tile 9 {} {} {pen}", x % 8, y % 8));
        let video = rig.machine().video();
        let (_, ink) = video.pen(0, pen);
        for (u, v) in (0..16).flat_map(|u| (0..16).map(move |v| (u, v))) {
            assert_eq!(video.sprite_pixel(9 << 2, 0, u, v), ((u, v) == (x, y)).then_some(ink));
            assert_eq!(video.tile_pixel(9, 0, u, v) == ink, (u % 8, v % 8) == (x % 8, y % 8));
        }
        assert_eq!(rig.run("unpatch tile 9; patches"), "sprite $09: painted");
        rig.refuses("paint tile 512 0 0 0", "no tile 512");
    }
}

#[test]
fn paint_follows_the_beam_and_is_stored_exactly() {
    for model in MODELS {
        let mut rig = Rig::new(maze(model), 1000);
        rig.run("frame 100; line 150");
        let mut plain = rig.debugger.session().fork();
        for tile in 0..256 {
            rig.run(&format!("paint tile {tile} 3 3 3"));
        }
        rig.run("frame 2");
        plain.run_until(Time(rig.now()), &mut ());
        assert!(plain.machine().picture() != rig.machine().picture());
        rig.debugger.session_mut().forget_future();
        assert_exact(&rig);
        rig.run("unpatch; frame");
        plain.run_until(Time(rig.now()), &mut ());
        assert!(plain.machine().picture() == rig.machine().picture());
    }
}

#[test]
fn format_3_is_read_and_written_as_it_was() {
    let text = include_str!("../../../session/tests/fixtures/format-3.inputs").replace('\r', "");
    let ours = Rig::clockwork().debugger.session().clone();
    let mut replayed = Session::new(ours.setup().clone(), ours.symbols().clone()).unwrap();
    replayed.play(Replay::parse("", &text).unwrap().journal());
    replayed.run_until(Time::of_frame(6), &mut ());
    assert_eq!(replayed.replay().to_string(), text);
    let mut loaded = ours;
    loaded
        .restore_state("", include_bytes!("../../../session/tests/fixtures/format-3.state"))
        .unwrap();
    loaded.run_until(Time::of_frame(6), &mut ());
    assert!(loaded.machine() == replayed.machine());
    // It counts down from the 9 that it was frozen at until frame 4.
    assert_eq!([0x4C00, 0x4D00].map(|address| loaded.machine().peek(address)), [7, 5]);
    assert_eq!(loaded.patches().len(), 3);

    let with_first_timing = "#! format 3\n#! timing first\n#! at 5 freeze 4C00 01\n";
    assert!(Replay::parse("", with_first_timing).unwrap().to_string().ends_with(with_first_timing));
}

#[test]
fn an_enciphered_board_runs_what_its_exported_chips_would() {
    for name in ["pengo-5010", "theglobp", "aux"] {
        let (variant, folder) = (Variant::named(name).unwrap(), tempfile::tempdir().unwrap());
        let mut rig = rig_of(Roms::blank_for(variant));
        // On Epos's board, this changes the key.
        rig.run("asm 0 in a,(0); step; asm 2; ld a,$5A; set 0,a; end; step 2; assert a == $5B");
        rig.run(&format!("set [3100] = 7; export {}", folder.path().display()));
        let files = pacboard_files::Files::DISK;
        let set = pacboard_roms::export_set(&Roms::blank_for(variant)).0;
        let catalog = Default::default();
        let loaded =
            pacboard_roms::load(&files, folder.path(), &catalog, Some(set), &Roms::blank(), None);
        rig_of(loaded.unwrap().roms).run("step 3; assert a == $5B; assert [3100] == 7");
    }
}

#[test]
fn a_patch_where_the_set_has_no_chip_is_refused_by_its_address() {
    let folder = tempfile::tempdir().unwrap();
    let mut rig = rig_of(Roms::blank_for(Variant::named("high-rom").unwrap()));
    rig.refuses(&format!("set [B000] = 1; export {}", folder.path().display()), "patch at $B000");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn the_user_can_say_what_follows_a_restart() {
    let mut rig = habits();
    rig.says("dis 223 1", "inc b");
    rig.says("rst 10 bytes 2; dis 223 2", "ld ($4C02),a");
    rig.says("rst $20 table; dis 210 1", "defw $0216");
    assert_eq!(rig.debugger.kept().notes, ["rst $10 bytes 2", "rst $20 table"]);
    assert_eq!(rig.run("rst 10; rst"), "rst $20 table  # your note");
    rig.says("frame 30; rst", "rst $10 bytes 2  # seen");
    rig.says("rst 10 bytes 0; dis 223 1", "inc b");
    rig.refuses("rst 11 table", "no restart goes to $0011");
}

#[test]
fn searches_take_words_and_bcd() {
    let mut rig = Rig::clockwork();
    rig.run("label 4D00 score; set word[score] = $1290; set word[4D10] = 1290");
    rig.says("search == 1290", "$4D10 (score+16) is 1290");
    rig.says("search bcd == 1290", "$4D00 (score) is 1290, and was 1290\n1 address is left");
    rig.says(
        "set word[score] = $0010; set [score+2] = 1; search == 10010",
        "is 10010, and was 1290",
    );
    rig.says("search start bcd; set [score+1] = $99; search up", "(score) is 19910, and was 10010");
    rig.says("search word start; set word[4D10] = 1279; search down", "is 1279, and was 1290");
    assert_eq!(rig.run("find bcd 19910; find word 04FF"), "$4D00 (score)\n$4D10 (score+16)");
    rig.refuses("search byte up", "nothing to compare with");
    rig.refuses("search byte == 300", "does not fit in a byte");
}

#[test]
fn one_routine_does_not_spoil_another_in_silence() {
    let mut rig = habits();
    rig.run("asm 300; one: ld a,1; exit: ret; end; asm 303; two: ld b,2; ret; end");
    rig.says("unpatch two; patches", "3E 01 C9, was");

    rig.run("asm 400; jp exit; end");
    let longer = "asm 300; one: ld a,1; nop; exit: ret; end";
    rig.says(longer, "exit has moved to $0303, and the instruction at $0400 still names $0302");
    rig.says("asm 500; exit: ret; end", "The label exit has moved here from $0303");

    rig.run("patches off");
    rig.says("space", "..$02FF");
}

#[test]
fn nothing_writes_over_a_patch_that_is_switched_off() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("bytes.bin");
    std::fs::write(&file, [0xC9, 0xC9]).unwrap();
    let mut rig = habits();
    rig.run("asm 300; ld a,1; end; paint tile 1 0 0 1; paint tile 1 0 1 2");
    let patches = rig.debugger.patches();
    rig.run("patches off; set [400] = 1");
    for command in [
        "set [300] = 1",
        "set word[2FF] = 1",
        "asm 300 ret",
        "asm 2FF; nop; ret; end",
        "fill 2F0..310 $FF",
        &format!("insert \"{}\" 2FF", file.display()),
        "balance 300",
    ] {
        rig.refuses(command, "`unpatch $0300`");
    }
    rig.refuses("paint tile 1 0 0 3", "`unpatch tile $01`");
    rig.run("unpatch 400; patches on");
    assert_eq!(rig.debugger.all_patches(), patches);

    // A script that is run again writes the same bytes.
    rig.run("patches off; asm 300; ld a,1; end; paint tile 1 0 0 1; paint tile 1 0 1 2");
    assert_eq!(rig.debugger.all_patches(), patches);
}

#[test]
fn painting_in_the_past_keeps_what_was_painted_later() {
    let [at_once, in_the_past] = ["", "goto 0; "].map(|going_back| {
        let mut rig = habits();
        rig.run(&format!("frame 2; paint tile 1 0 0 1; {going_back}paint tile 1 0 1 2"));
        rig.debugger.patches()
    });
    assert_eq!(at_once[0].bytes.len(), 1, "the two pixels share a byte");
    assert_eq!(in_the_past, at_once);
}

#[test]
fn a_routines_room_is_the_same_without_space_and_the_second_time() {
    let mut rig = Rig::new(maze(Model::Board), 1000);
    rig.refuses("frame 700; asm 2AF8; defs 9,1; end", "room for 8");
    rig.refuses("asm 3A80; defs 20; end", "room for 10");
    rig.refuses("asm 3A80; ret; end; asm 3A80; defs 20; end", "room for 10");
}
