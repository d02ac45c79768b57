//! What a window needs: typed stops, jobs, reloading, and keeping the user's work.

use std::sync::Arc;

use pacboard_debugger::{Event, Goal, Kept, StopReason};
use pacboard_machine::{Model, Time};
use pacboard_session::Replay;
use pacboard_symbols::Symbols;

use crate::rig::{CLOCKWORK, Rig, listed, maze};

fn strings(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.into()).collect()
}

fn addresses(rig: &Rig) -> Vec<u16> {
    rig.debugger.points().iter().filter_map(|point| point.address()).collect()
}

#[test]
fn a_stop_has_its_reasons_as_values() {
    let mut rig = Rig::clockwork();
    rig.run("watch 4C00; break counted; continue");
    let [StopReason::Hit(write), StopReason::Hit(arrival)] = rig.debugger.stop_reasons() else {
        panic!("{:?}", rig.debugger.stop_reasons());
    };
    assert!(
        matches!(write.event, Event::Access { access, by } if access.data == 1 && by.pc == 0x33)
    );
    assert_eq!((arrival.number, arrival.event), (2, Event::Breakpoint));

    rig.debugger.pursue(Goal::Finish).unwrap();
    rig.debugger.run(Time(u64::MAX), &mut ()).unwrap();
    assert_eq!((rig.debugger.stop_reasons(), rig.machine().pc()), (&[][..], 0x25));
    rig.run("delete; continue");
    assert_eq!(rig.debugger.stop_reasons(), [StopReason::FrameLimit]);
}

#[test]
fn a_debugger_that_is_not_attached_stops_for_nothing() {
    let mut rig = Rig::clockwork();
    rig.run("break count");
    rig.debugger.set_attached(false);
    assert_eq!(rig.run("frame 5; assert frame == 5"), "");
    rig.debugger.set_attached(true);
    rig.says("continue; assert frame == 5", "Breakpoint 1");
}

#[test]
fn a_long_search_shows_progress_and_can_be_cancelled() {
    let mut rig = Rig::new(listed(CLOCKWORK, Model::Board), 1000);
    rig.run("frame 500; break start");
    let now = rig.now();
    for command in ["who 4D00", "reverse-continue", "coverage", "profile 500", "xref 4C00"] {
        rig.debugger.start(command, &mut ()).unwrap();
        let before = rig.debugger.progress().unwrap().fraction;
        rig.debugger.run(Time(u64::MAX), &mut ()).unwrap();
        let after = rig.debugger.progress().unwrap().fraction;
        assert!(0.0 < before && before < after && after < 1.0, "{command}: {before}, {after}");
        rig.debugger.pause();
        assert!(!rig.debugger.is_running() && rig.now() == now);
        rig.says("", "cancelled");
    }
}

#[test]
fn after_a_rebuild_a_symbol_is_followed_and_any_other_place_stays() {
    let mut rig = Rig::clockwork();
    rig.run("until count; break pc; break inner + 1; break kick; break 0020; label 4C00 ticks");
    let moved = CLOCKWORK.replace("inner:", "").replace("handler:", "inner:").replace("kick:", "");
    let rebuild = |rig: &mut Rig, listing: &str| {
        let build = listed(listing, Model::Mame);
        rig.debugger.rebuilt(build.setup().clone(), build.symbols().clone()).unwrap();
    };
    rebuild(&mut rig, &moved);
    assert_eq!(addresses(&rig), [0x33, 0x39, 0x20]);
    rig.says("assert frame == 0 && ticks == $4C00", "`break kick` is kept, but not set");
    rig.run("disable 3");
    rebuild(&mut rig, CLOCKWORK);
    assert_eq!(addresses(&rig), [0x33, 0x31, 0x0F, 0x20]);
    rig.says("points", "3: break kick, at $000F (kick), disabled");
}

#[test]
fn a_note_that_has_no_place_in_a_new_build_is_listed_until_it_is_dropped() {
    let mut rig = Rig::clockwork();
    rig.run("comment kick the watchdog");
    let other = maze(Model::Mame);
    rig.debugger.rebuilt(other.setup().clone(), Arc::default()).unwrap();
    rig.says("", "1 note is set aside");
    rig.says("notes", "# set aside: comment $000F the watchdog");
    assert_eq!(rig.run("notes drop; notes").trim(), "");
}

#[test]
fn new_symbols_change_only_the_names() {
    let mut rig = Rig::clockwork();
    rig.run("frame 3; break kick; asm count nop; label 4C00 ticks");
    let renamed = listed(&CLOCKWORK.replace("kick:", "feed:"), Model::Mame);
    rig.debugger.set_symbols(Arc::clone(renamed.symbols()));
    rig.run("continue; assert pc == feed && frame == 3 && [count] == 0 && ticks == $4C00");
}

#[test]
fn the_inputs_go_on_after_a_state_is_loaded() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().join("state").display().to_string();
    let mut rig = Rig::new(maze(Model::Board), 1000);
    let inputs = Replay::parse("inputs", "60 coin1\n64 none\n").unwrap();
    rig.debugger.set_inputs(inputs.journal().clone());
    rig.run(&format!("frame 50; save {state}; load {state}; frame 35; assert [credits] == 1"));
}

#[test]
fn kept_work_comes_back_and_does_not_pile_up() {
    let script =
        "label 4C00 ticks; watch ticks; break kick; disable last; display hl; data 100..10F";
    let mut stored = Kept::default();
    for restores_first in [true, true, false] {
        let mut rig = Rig::clockwork();
        if !restores_first {
            rig.run(script);
        }
        rig.debugger.restore(&stored);
        if restores_first {
            rig.run(&script.replace("; disable last", "; disable 2"));
        }
        assert_eq!(rig.debugger.points().len(), 2);
        stored = Kept::merge(&stored, &rig.debugger.kept(), &stored);
        assert_eq!(stored.commands, ["watch ticks", "break kick", "disable last", "display hl"]);
        assert_eq!(stored.notes, ["label $4C00 ticks", "data $0100..$010F bytes"]);
    }
}

#[test]
fn two_windows_lose_none_of_each_others_work() {
    let kept = |commands, notes| Kept {
        commands: strings(commands),
        notes: strings(notes),
        ..Kept::default()
    };
    let before = kept(&["break 1", "break 2", "break 3"], &["label $0001 old"]);
    let first = kept(&["break 2", "break 3", "break 4"], &["label $0001 old", "comment $0002 A"]);
    let second = kept(&["break 1", "break 2", "disable last", "break 3"], &["label $0001 new"]);
    let stored = Kept::merge(&before, &second, &Kept::merge(&before, &first, &before));
    let both = kept(
        &["break 3", "break 4", "break 2", "disable last"],
        &["label $0001 new", "comment $0002 A"],
    );
    assert_eq!(stored, both);
    assert_eq!(Kept::merge(&first, &first, &stored), both);
}

#[test]
fn stored_text_can_only_set_things_up() {
    let mut rig = Rig::clockwork();
    let commands = strings(&["disable last", "set a = 9", "quit", "break nowhere", "break kick"]);
    rig.debugger.restore(&Kept { commands, notes: strings(&["nonsense"]), ..Kept::default() });
    rig.run("assert a != 9");
    assert!(!rig.debugger.is_finished());
    assert_eq!(rig.debugger.kept().commands, ["break kick", "break nowhere"]);
    rig.run("label 20 nowhere");
    assert_eq!(addresses(&rig), [0x20, 0x0F]);
}

#[test]
fn a_breakpoint_can_be_for_ghosts_at_junctions_and_be_narrowed() {
    let mut rig = Rig::new(maze(Model::Board), 3000);
    rig.run("break 2966 for ghosts at junctions");
    for _ in 0..10 {
        rig.run("continue; assert pc == pick_exit");
        let turn = rig.debugger.turn().unwrap();
        assert!(turn.ghost().is_some() && turn.open_exits().count() >= 2);
    }
    rig.says("narrow 1 for pinky", "1: break 2966 for pinky, at");
    while rig.debugger.turn().is_none_or(|turn| turn.is_real_choice()) {
        rig.says("continue; why", "Pinky");
    }
    // In a corridor, a name still gives that ghost's latest choice between exits.
    let decisions = Vec::from_iter(rig.debugger.session().decisions().cloned());
    let choice = decisions.iter().find(|it| it.ghost.name() == "blinky" && it.is_real_choice());
    assert_eq!(rig.run("why blinky"), choice.unwrap().explain().join("\n"));
}

fn pace_symbols(change: fn(&str) -> String) -> Arc<Symbols> {
    let mut symbols = Symbols::default();
    let names = include_str!("../../../symbols/tests/fixtures/toolchains/pace.noi");
    let records = include_str!("../../../symbols/tests/fixtures/toolchains/pace.cdb");
    symbols.add_text(names, &|_| None);
    symbols.add_text(&change(records), &|_| None);
    Arc::new(symbols)
}

#[test]
fn a_point_on_a_line_follows_when_only_the_lines_have_moved() {
    let mut rig = Rig::clockwork();
    rig.debugger.set_symbols(pace_symbols(str::to_owned));
    rig.run("break pace.c:8; break pace.c:9");
    let [eighth, ninth] = addresses(&rig)[..] else { panic!("{}", rig.run("points")) };
    assert_ne!(eighth, ninth);
    let one_later = |text: &str| text.replace("c$9$", "c$10$").replace("c$8$", "c$9$");
    rig.debugger.set_symbols(pace_symbols(one_later));
    assert_eq!(addresses(&rig)[1], eighth);
}

#[test]
fn a_c_variables_address_is_not_compared_with_a_value() {
    let mut rig = Rig::clockwork();
    rig.debugger.set_symbols(pace_symbols(str::to_owned));
    rig.refuses("assert xpos > 5", "write `[xpos]`");
    rig.refuses("break 0 if a == 1 && xpos != 0", "write `[xpos]`");
    rig.run("assert [xpos] < 256 && xpos >= $4000 && hl != xpos + 9");
}
