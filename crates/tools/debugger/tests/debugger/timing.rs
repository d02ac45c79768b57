//! The bus's cycles, a frame's timeline, and watchpoints that look at an access.

use pacboard_debugger::{Activity, BusStep, Timeline};
use pacboard_machine::{FRAME_TSTATES, Model, Time};

use crate::rig::{CLOCKWORK, MODELS, Rig, chaos, listed, maze};

const PORTS: &str = "
    0000 213412  start:  ld hl,$1234
    0003 22006C  word:   ld ($6C00),hl
    0006 3E07            ld a,7
    0008 D300    out:    out (0),a
    000A DB05    in:     in a,(5)
    000C 32C050  poll:   ld ($50C0),a
    000F 18FB            jr poll";

#[test]
fn a_watchpoint_tests_the_value_and_the_address_of_each_byte() {
    let mut rig = Rig::new(listed(PORTS, Model::Board), 1);
    rig.says("watch 4c00..4c0f if value == $12; continue", "wrote $12 to $6C01");
    rig.says("delete; goto 0; watch 4c00..4c0f if address == $4C01; c", "wrote $12 to $6C01");
    rig.says("delete; goto 0; watch cc00..cc0f if address == $CC01; c", "wrote $12 to $6C01");
    rig.says("delete; goto 0; watch 4c00..4c0f if value == $56; c", "frame limit");
}

#[test]
fn a_watchpoint_sees_ports() {
    let mut rig = Rig::new(listed(PORTS, Model::Board), 1);
    rig.says("watch io 0; continue", "$0008 (out) wrote $07 to port $00");
    rig.says("delete; goto 0; watch r io 0..ff if address == 5; c", "read $00 from port $05");
    rig.says("frame; reverse-continue; assert pc == poll", "port $05");
    assert_eq!(rig.debugger.kept().commands, ["watch r io 0..ff if address == 5"]);
    rig.refuses("watch io 100", "below 256");
    rig.refuses("break 0 if value == 1", "watchpoint");
    // A symbol wins over each of the three words.
    rig.run("delete; goto 0; label 4c00 io; label 3 value; assert value == 3");
    rig.says("watch io if value == 3; continue", "wrote $34");
}

#[test]
fn events_lists_what_the_clockwork_does_in_a_frame() {
    let mut rig = Rig::new(listed(CLOCKWORK, Model::Mame), 100);
    rig.run("frame 3; break count; watch 4c01");
    let said = rig.run("events");
    let lines = Vec::from_iter(said.lines().skip(1));
    let expected = [
        "an interrupt at $000C",
        "wrote $00 to $5000 (IRQ_ENABLE)",
        "wrote $01 to $5000 (IRQ_ENABLE)",
        "$0033 (count) ran (point 1)",
        "wrote $76 to $6C01 (point 2)",
        "to $50C0 (WATCHDOG)",
    ];
    assert_eq!(lines.len(), expected.len(), "{said}");
    assert!(lines.iter().zip(expected).all(|(line, part)| line.contains(part)), "{said}");
    assert_eq!(said, rig.run("events 2"));
    rig.says("events 3", "Frame 3 has 0 events so far");
    rig.refuses("events 4", "frames 0 to 3");
    rig.refuses("events -1", "frames 0 to 3");
}

#[test]
fn the_bands_give_each_routine_its_time_and_find_a_loop_that_waits() {
    let time_in = |rig: &Rig, activity| -> u64 {
        let bands = Timeline::of(rig.debugger.session(), &[], 2).unwrap().bands;
        assert!(bands.windows(2).all(|pair| pair[0].0.end == pair[1].0.start));
        let own = bands.iter().filter(|(_, doing)| *doing == activity);
        own.map(|(time, _)| time.end.0 - time.start.0).sum()
    };
    let mut rig = Rig::clockwork();
    rig.run("frame 3");
    // The listing has these T-states, and an interrupt in mode 1 takes 13.
    let [outer, inner, handler, outside] =
        [7 + 17 + 13 + 10, 10 + 11 + 10, 13 + 69, 4 + 17 + 13 + 12];
    let routines = [0x20, 0x30, 0x38].map(|address| time_in(&rig, Activity::Routine(address)));
    assert_eq!(routines, [outer, inner, handler]);
    assert_eq!(time_in(&rig, Activity::Idle), FRAME_TSTATES - outer - inner - handler - outside);

    let mut rig = Rig::new(listed(PORTS, Model::Board), 5);
    rig.run("frame 3");
    assert!(time_in(&rig, Activity::Idle) > FRAME_TSTATES - 50);
}

#[test]
fn the_cycles_of_any_program_fill_its_time_and_change_nothing() {
    for (seed, model) in (0..8).zip(MODELS.into_iter().cycle()) {
        let (mut rig, mut random) =
            (Rig::new(chaos(seed, model), 100), fastrand::Rng::with_seed(seed));
        rig.run("catch watchdog off");
        for _ in 0..6 {
            rig.run(&format!("goto {}", rig.now() + random.u64(1..4 * FRAME_TSTATES)));
            let before = rig.machine().save();
            let steps = BusStep::recent(rig.debugger.session(), 20);
            let mut time = steps[0].0.step.time;
            for cycle in steps.iter().flat_map(|(step, _)| &step.cycles) {
                assert_eq!(cycle.start, time, "seed {seed}");
                time = time + cycle.tstates;
            }
            assert_eq!(time, Time(rig.now()), "seed {seed}");
            rig.run("events; cycles");
            assert!(rig.machine().save() == before);
        }
    }
}

#[test]
fn next_exit_stops_as_each_way_is_judged_and_then_at_the_answer() {
    let mut rig = Rig::new(maze(Model::Board), 3000);
    rig.run("break pick_exit for ghosts at junctions; continue; delete");
    let turn = rig.debugger.turn().unwrap();
    for judged in 1..=4 {
        rig.run("next-exit");
        let progress = rig.debugger.session().tracker().unwrap().progress(rig.machine()).unwrap();
        let expected = (0..4).map(|way| Some(turn.exits[way]).filter(|_| way < judged));
        assert_eq!(progress.exits[..], Vec::from_iter(expected));
        assert_eq!(progress.trying.map(|way| way as usize), Some(judged - 1));
    }
    rig.run(&format!("next-exit; assert pc == pick_exit_done && a == {}", turn.choice as u8));
    rig.run("next-exit; assert pc == pick_exit");
}
