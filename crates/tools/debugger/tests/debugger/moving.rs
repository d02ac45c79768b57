//! Running forwards by steps, calls, lines and frames.

use pacboard_machine::{FRAME_TSTATES, Model, Time};
use pacboard_session::Program;
use pacboard_symbols::Symbols;

use crate::rig::{CLOCKWORK, MODELS, Rig, listed, maze, session};

#[test]
fn a_wait_and_an_interrupt_are_one_step_each() {
    let mut rig = Rig::clockwork();
    rig.run("step; assert pc == 3 && tstates == 10; step 4; assert pc == sleep");
    rig.says("step", "waiting for the next frame");
    rig.says("step", "an interrupt comes next");
    rig.run("assert frame == 1; step; assert pc == handler");
}

#[test]
fn a_run_in_slices_counts_the_same_steps() {
    let (mut whole, mut sliced) = (Rig::clockwork(), Rig::clockwork());
    whole.run("step 50");
    sliced.debugger.execute("step 50", &mut ()).unwrap();
    while sliced.debugger.is_running() {
        sliced.debugger.run(sliced.machine().now() + 1000, &mut ()).unwrap();
    }
    assert!(sliced.machine().save() == whole.machine().save());
}

#[test]
fn next_goes_over_halts_calls_and_interrupts() {
    for model in MODELS {
        let mut rig = Rig::new(listed(CLOCKWORK, model), 10);
        rig.run("until sleep; next; assert pc == woken && frame == 1 && sp == $4FC0");
        rig.run("next; assert pc == kick && [4c00] == 1; next 3; assert pc == woken && frame == 2");
        rig.run("frame; next; assert pc == woken && frame == 3");
        // The byte before `nested` looks like a HALT, and an interrupt is made to wait there.
        rig.run("frame; set pc = nested; next; assert pc == mirrored && frame == 4");
    }
}

#[test]
fn next_goes_over_repeats_and_calls_with_inline_arguments() {
    let program = "
        0000 31C04F           ld sp,$4FC0
        0003 011000           ld bc,16
        0006 11004C           ld de,$4C00
        0009 EDB0    copy:    ldir
        000B EF      restart: rst $28
        000C 2A               defb 42
        000D CD1000  locate:  call $+3
        0010 E1      located: pop hl
        0028 E1               pop hl
        0029 7E               ld a,(hl)
        002A 23               inc hl
        002B E9               jp (hl)";
    let mut rig = Rig::new(listed(program, Model::Board), 2);
    rig.run("until copy; step; assert pc == copy && bc == 15; next; assert pc == restart && !bc");
    rig.run("next; assert pc == locate && a == 42; next; assert pc == located");
}

#[test]
fn finish_leaves_this_call_and_no_other() {
    let mut rig = Rig::clockwork();
    rig.run("until count; finish; assert pc == mirrored; finish; assert pc == kick");
    rig.run("until outer; finish; assert pc == kick && frame == 2");
    rig.run("until handler; step; finish; assert pc == woken && frame == 3");
    rig.run("frame; set sp = sp - 2; set word[sp] = kick; set pc = counted");
    rig.run("finish; assert pc == kick && frame == 4");
}

#[test]
fn until_waits_for_the_instruction_to_be_next() {
    let mut rig = Rig::clockwork();
    rig.run("until woken; step; assert pc == outer; until 8033; assert pc == count");
    rig.says("break kick; until sleep", "Breakpoint 1");
}

#[test]
fn frames_and_lines_end_at_their_boundaries() {
    let mut rig = Rig::clockwork();
    rig.run("step 2; frame 2; assert frame == 2 && tstates - 2 * 50688 < 4; frame");
    rig.run("assert frame == 3; line 41; assert scanline == 41 && tstates % 192 < 4");
    rig.run("goto 50688 * 7; assert frame == 7");
}

#[test]
fn the_frames_limit_stops_any_run() {
    for command in ["continue", "frame 50", "step 100000", "finish", "until 3000", "next 9999"] {
        let mut rig = Rig::new(listed(CLOCKWORK, Model::Board), 4);
        rig.says(command, "the frame limit");
        rig.run("assert frame == 4; continue; assert frame == 4; frame; assert frame == 5");
    }
}

#[test]
fn a_host_can_interrupt() {
    struct Impatient;
    impl pacboard_session::Host for Impatient {
        fn interrupted(&self) -> bool {
            true
        }
    }
    let mut rig = Rig::clockwork();
    rig.run("frame 30; break 0");
    for command in ["continue", "back 500", "reverse-continue"] {
        rig.debugger.execute(command, &mut Impatient).unwrap();
        rig.debugger.run(Time(u64::MAX), &mut Impatient).unwrap();
        rig.says("assert frame == 30", "Interrupted");
    }
}

#[test]
fn a_run_stops_just_before_a_watchdog_reset_and_can_go_through_it() {
    let busy = "0000 32C050 start: ld ($50C0),a\n0003 23 spin: inc hl\n0004 18FD jr spin";
    let halted = "0000 32C050 start: ld ($50C0),a\n0003 76 spin: halt";
    for (model, edge) in [(Model::Board, 15), (Model::Mame, 16)] {
        for program in [busy, halted] {
            let mut rig = Rig::new(listed(program, model), 40);
            rig.says("continue", "the last kick came from $0000 (start) in frame 0");
            assert_eq!((rig.heard.frames, rig.heard.resets), (edge - 1, 0));
            rig.run(&format!("assert pc >= spin; step; assert frame == {edge} && pc == 0"));
            rig.says("back; break start; continue", "about to reset");
            rig.says("continue", "Breakpoint 1");
            assert_eq!(rig.now() / FRAME_TSTATES, 16);
            rig.says("step 2; reverse-continue", "Breakpoint 1, at $0000");
            rig.says("delete; continue", "about to reset");
            rig.says("catch watchdog off; continue", "the frame limit");
            assert_eq!(rig.heard.resets, 3);
        }
    }
}

#[test]
fn a_kick_at_the_last_moment_is_no_reason_to_stop() {
    let mut rig = Rig::new(listed("0000 18FE spin: jr spin\n0010 32C050 ld", Model::Mame), 20);
    rig.run("goto 16 * 50688 - 24; set pc = $10; set word[13] = $FE18");
    rig.says("continue", "the frame limit");
}

#[test]
fn statement_steps_by_source_line() {
    let mut rig = Rig::new(maze(Model::Board), 2000);
    rig.says("until pick_exit; statement 2; source", "ld (pick_best_dir),a    ; with no exit");
    rig.run("assert pc == pick_exit + 7");
}

#[test]
fn a_cpm_program_is_debugged_up_to_its_verdict() {
    // LD E,'A'; LD C,2; CALL 5; LD ($5000),A; RET
    let code = vec![0x1E, b'A', 0x0E, 2, 0xCD, 5, 0, 0x32, 0x00, 0x50, 0xC9];
    let mut session = session(Program::Cpm(code), Model::Board, Symbols::default());
    session.watch_console();
    let mut rig = Rig::new(session, 100);
    rig.run("assert pc == $100; watch 7000; next 3; assert pc == $107");
    rig.says("continue", "The program passed");
    assert_eq!(rig.heard.console, b"A");
    rig.says("who 5000", "by $0107, `ld ($5000),a`, in frame 0, with $41");
    rig.refuses("reset", "no reset button");
    rig.says("continue", "the frame limit");
    rig.run("break 104; reverse-continue; assert pc == $104; back 2; assert tstates == 0");
}
