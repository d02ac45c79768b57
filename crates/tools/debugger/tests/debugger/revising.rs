//! A routine's later versions, among states, steps back and its neighbours.

use crate::hacking::habits;
use crate::rig::Rig;

const TWO_ROUTINES: &str =
    "frame; asm 300; one: ld a,1; ld b,2; ret; end; asm 305; two: ld c,7; ret; end";

fn bytes(rig: &Rig, size: u16) -> Vec<u8> {
    (0x300..0x300 + size).map(|address| rig.machine().peek(address)).collect()
}

#[test]
fn a_state_never_mixes_two_versions() {
    let random = &mut fastrand::Rng::with_seed(7);
    let mut version = || {
        // Half of the bytes are the same as the filling.
        let mut bytes = vec![0x3E];
        bytes.extend((0..random.usize(..8)).map(|_| random.u8(..) | [0, 0xFF][random.usize(..2)]));
        let list = Vec::from_iter(bytes.iter().map(u8::to_string)).join(",");
        bytes.resize(8, 0xFF);
        (format!("asm 300; defb {list}; end"), bytes)
    };
    for _ in 0..20 {
        let ((write_old, old), (write_new, new)) = (version(), version());
        let mut rig = habits();
        rig.run(&write_old);
        let state = rig.debugger.session().state();
        rig.run(&write_new);
        assert_eq!(rig.debugger.all_patches().len(), 1, "{write_new}");
        for (before, expected) in [("patches", &new), ("patches off", &old), ("patches on", &new)] {
            rig.run(before);
            rig.debugger.load_state("old", &state).unwrap();
            assert_eq!(bytes(&rig, 8), *expected, "{write_old}, {write_new}, {before}");
        }
        rig.says("unpatch 300; patches", "no patches");
        rig.debugger.load_state("old", &state).unwrap();
        assert_eq!(bytes(&rig, 8), old, "{write_old}, {write_new}");
        rig.says("", "The state brings");
    }
}

#[test]
fn a_routine_keeps_its_bounds_whatever_has_happened_since() {
    for since in ["asm 302 ld b,9", "back", "goto 0", "set [300] = $FF", "patches off; patches on"]
    {
        let mut rig = habits();
        rig.run(&format!("{TWO_ROUTINES}; {since}"));
        rig.refuses("asm 300; ld a,1; ld b,2; ld c,3; ret; end", "room for 5");
        rig.refuses("asm 302; ld b,2; ld c,3; ret; end", "room for 3");
        rig.run("asm 300; ret; end");
        assert_eq!(bytes(&rig, 8), [0xC9, 0xFF, 0xFF, 0xFF, 0xFF, 0x0E, 7, 0xC9], "{since}");
    }
}

#[test]
fn a_routine_or_an_instruction_is_one_patch() {
    let mut rig = habits();
    rig.says(&format!("{TWO_ROUTINES}; patches"), "3E 01 06 02 C9, was FF FF FF FF FF\n$0305");
    rig.says("unpatch; asm 300; ld a,$FF; jp $FF00; end; patches", "3E FF C3 00 FF, was");
    rig.refuses("patches off; set [301] = 0", "`unpatch $0301`");
    rig.says("unpatch 301; patches", "no patches");
    // `ld sp,$4FC0` has the same low byte.
    rig.says("asm 1 ld hl,$12C0; patches", "21 C0 12, was 31 C0 4F");
    rig.says("unpatch 1; patches", "no patches");
}

#[test]
fn a_change_during_a_replay_leaves_the_replays_own_changes() {
    let mut recorded = habits();
    recorded.run("frame 5; set [4F00] = 9; asm 300 nop; freeze 4F01 = 8; frame 5");
    for change in ["set [4F80] = 1", "asm 400 nop", "patches off", "asm 400 nop; unpatch"] {
        let mut rig = habits();
        rig.debugger.session_mut().play(recorded.debugger.session().replay().journal());
        // The user's own later change goes, as that future does not come.
        rig.run(&format!("frame 3; set [4F02] = 7; goto 50688; {change}; frame 9"));
        let bytes = [0x4F00, 0x300, 0x4F01, 0x4F02].map(|address| rig.machine().peek(address));
        assert_eq!(bytes, [9, 0, 8, 0], "{change}");
    }
}

#[test]
fn a_label_that_moves_or_is_taken_is_reported() {
    let mut rig = habits();
    rig.run("asm 300; hook: djnz hook; ret; end; asm 400; jp hook; end");
    let said = rig.run("asm 500; hook: djnz hook; ret; end");
    assert!(said.contains("at $0400 still names $0300") && !said.contains("at $0300"), "{said}");

    let mut rig = Rig::new(crate::rig::maze(pacboard_machine::Model::Board), 10);
    rig.says("asm 3000; is_demo: ret; end", "has is_demo at $01E1, so it is $3000 only inside");
}

#[test]
fn a_hook_is_warned_of_after_its_routine_has_been_taken_out() {
    let mut rig = habits();
    rig.run("asm 300; hook: ret; end; asm 400; jp hook; end; unpatch 300");
    rig.says("asm 500; hook: ret; end", "at $0400 still names $0300");
}

#[test]
fn the_users_patch_wins_over_a_replays() {
    let mut recorded = habits();
    recorded.run("frame 5; set word[300] = $0102; frame 5");
    let replay = recorded.debugger.session().replay();
    for [before, after] in
        [["set [300] = 7", ""], ["", "set [300] = 7"], ["set [300] = 7; patches off", "patches on"]]
    {
        let mut rig = habits();
        rig.run(before);
        rig.debugger.session_mut().play(replay.journal());
        rig.run(&format!("{after}; frame 9"));
        assert_eq!(bytes(&rig, 2), [7, 1], "{before}, {after}");
    }
}

#[test]
fn a_routine_in_a_small_gap_is_a_routine() {
    for neighbours in [
        "asm 2FD; ret; defb $FF,$FF; end; asm 306; ret; end",
        "asm 2FC; ret; end; asm 306; ret; end",
        "asm 2FF; ret; defs 6,$FF; end; asm 306; ret; end; asm 2FF; ret; end",
    ] {
        let mut rig = habits();
        rig.says(&format!("{neighbours}; asm 300; ld a,1; ld c,2; ret; end"), "with 1 left");
        rig.run("asm 300; ret; end");
        assert_eq!(bytes(&rig, 7), [0xC9, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xC9], "{neighbours}");
        rig.run("unpatch 300");
        assert_eq!(rig.debugger.all_patches().len(), 2, "{neighbours}");
    }
}

#[test]
fn a_tweak_makes_its_routine_longer_and_spares_the_next() {
    let mut rig = habits();
    rig.run(TWO_ROUTINES);
    rig.refuses("asm 304 jp 0", "room for 1");
    rig.run("asm 307 jp 0; asm two; ret; end");
    assert_eq!(bytes(&rig, 10)[5..], [0xC9, 0xFF, 0xFF, 0xFF, 0xFF]);
}
