//! `call`, and a host's hooks.

use pacboard_debugger::{Event, Goal};
use pacboard_machine::{Model, Registers, Time};
use pacboard_session::Edit;

use crate::rig::{CLOCKWORK, Rig, listed};

fn with_routine(listing: &str) -> Rig {
    let mut rig = Rig::new(listed(&format!("{CLOCKWORK}\n{listing}"), Model::Mame), 100);
    rig.run("frame 3");
    rig
}

#[test]
fn a_call_takes_the_routines_own_time_and_comes_back() {
    // An interrupt is waiting at a frame boundary, and the CPU is halted soon after one.
    for start in ["frame 3", "frame 3; line 100"] {
        let mut rig = Rig::clockwork();
        rig.run(start);
        let (before, count) = (rig.machine().registers(), rig.machine().peek(0x4C00));
        // The listing gives 7 + 17 + (10 + 11 + 10) + 13 + 10.
        rig.says("call outer", "Returned after 78 T-states");
        let after = rig.machine().registers();
        assert_eq!(after.af >> 8, 0x76);
        assert_eq!(
            Registers { af: 0, r: 0, wz: 0, ..after },
            Registers { af: 0, r: 0, wz: 0, q: after.q, ..before }
        );
        assert_eq!(rig.machine().peek(0x4C00), count + 1);

        rig.run("frame 2");
        let mut replayed = listed(CLOCKWORK, Model::Mame);
        replayed.play(rig.debugger.session().replay().journal());
        replayed.run_until(Time(rig.now()), &mut ());
        assert_eq!(replayed.machine().save(), rig.machine().save());
    }
}

#[test]
fn a_call_that_a_point_stops_still_comes_back() {
    let mut rig = Rig::clockwork();
    rig.run("frame 3");
    let before = rig.machine().registers();
    rig.says("break inner; call outer", "Breakpoint 1");
    rig.says("step; back; continue", "Returned after 78 T-states");
    assert_eq!((rig.machine().pc(), rig.machine().registers().iff1), (before.pc, true));
}

#[test]
fn a_call_is_given_up_if_the_host_rewinds_resets_or_loads_a_state() {
    for key in ["rewind", "reset", "load"] {
        let mut rig = Rig::clockwork();
        rig.run("frame 3");
        let state = rig.debugger.session().state();
        rig.says("frame; break inner; call outer; delete", "Breakpoint 1");
        let session = rig.debugger.session_mut();
        match key {
            "rewind" => session.go_back_to(Time::of_frame(3)),
            "reset" => session.edit(Edit::Reset),
            _ => session.restore_state("", &state).unwrap(),
        }
        session.forget_future();
        // The program counts each interrupt.
        let count = rig.machine().peek(0x4C00);
        rig.run("frame 10");
        assert!(rig.machine().peek(0x4C00) >= count + 9, "after a {key}");
    }
}

#[test]
fn a_routine_cannot_let_an_interrupt_in() {
    let mut rig = with_routine("0100 FB eager: ei\n0101 00 nop\n0102 C9 ret");
    rig.says("call eager", "Returned after 18 T-states");
}

#[test]
fn a_call_that_cannot_return_says_why() {
    Rig::clockwork().refuses("call inner", "SP is $0000");
    let mut rig = with_routine("0100 18FE spin: jr spin");
    rig.refuses("call sleep", "it halts at $000B");
    rig.refuses("catch watchdog off; call spin", "the watchdog reset the board");
}

#[test]
fn a_hook_hears_once_of_each_instruction_and_leaves_the_goal() {
    let mut rig = Rig::clockwork();
    let hook = rig.debugger.add_hook("break count").unwrap();
    rig.run("delete");
    rig.debugger.pursue(Goal::Time(Time::of_frame(11))).unwrap();
    let mut counts = Vec::new();
    while rig.debugger.is_running() {
        rig.debugger.run(Time(u64::MAX), &mut ()).unwrap();
        for hit in rig.debugger.take_hook_hits() {
            assert_eq!((hit.number, hit.event), (hook, Event::Breakpoint));
            counts.push(rig.machine().peek(0x4C00));
            rig.debugger.session_mut().edit(Edit::Poke(0x4C10, 1));
        }
    }
    assert_eq!(counts, Vec::from_iter(0..10));
    assert!(rig.debugger.points().is_empty());
}

#[test]
fn a_point_and_a_hook_move_with_their_label() {
    let mut rig = Rig::clockwork();
    rig.run("frame 2; asm 300; one: ld a,1; exit: ret; end; break exit");
    rig.debugger.add_hook("break exit").unwrap();
    rig.run("asm 300; one: ld a,1; nop; exit: ret; end");
    rig.debugger.execute("call one", &mut ()).unwrap();
    rig.debugger.run(Time(u64::MAX), &mut ()).unwrap();
    assert_eq!((rig.debugger.take_hook_hits().len(), rig.machine().pc()), (1, 0x303));
    assert_eq!(rig.debugger.points()[0].address(), Some(0x303));
}
