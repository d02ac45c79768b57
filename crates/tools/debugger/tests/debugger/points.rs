//! Breakpoints, watchpoints, log points and catches.

use pacboard_machine::{Machine, Model, Time};
use pacboard_session::Session;

use crate::rig::{MODELS, Rig, chaos, maze, play_recording};

/// The time and address of every instruction up to `frames`, from a machine that only steps.
fn instructions(mut machine: Machine, frames: u64) -> Vec<(u64, u16)> {
    let mut instructions = Vec::new();
    while machine.frame() < frames {
        machine.finish_reset();
        if !machine.takes_interrupt() && !machine.is_idle() {
            instructions.push((machine.now().0, machine.pc()));
        }
        machine.step();
    }
    instructions
}

/// Some addresses that a program runs a few times each, and all the times at which it does.
fn targets(session: &Session, rng: &mut fastrand::Rng) -> (Vec<u16>, Vec<u64>) {
    let first = |pc| session.machine().first_mirror(pc, pacboard_machine::Use::Execute);
    let mut run = instructions(session.machine().clone(), FRAMES);
    run.iter_mut().for_each(|(_, pc)| *pc = first(*pc));
    // The instructions on either side of a frame boundary are the likeliest to be lost.
    let is_edge = |pair: &&[(u64, u16)]| Time(pair[0].0).frame() != Time(pair[1].0).frame();
    let edges = run.windows(2).filter(is_edge).flat_map(|pair| [pair[0].1, pair[1].1]);
    let mut chosen: Vec<u16> = edges.chain((0..9).map(|_| run[rng.usize(..run.len())].1)).collect();
    chosen.push(0);
    chosen.sort_unstable();
    chosen.dedup();
    chosen.retain(|&address| run.iter().filter(|(_, pc)| *pc == address).count() < 30);
    let times = run.iter().filter(|(time, pc)| *time > 0 && chosen.contains(pc));
    let times = times.map(|(time, _)| *time).collect();
    (chosen, times)
}

const FRAMES: u64 = 35;

#[test]
fn every_hit_is_reported_once_in_both_directions() {
    let (mut rng, mut hits) = (fastrand::Rng::with_seed(4), 0);
    for (seed, model) in (0..12).zip(MODELS.into_iter().cycle()) {
        let mut rig = Rig::new(chaos(seed, model), FRAMES);
        let (addresses, times) = targets(rig.debugger.session(), &mut rng);
        addresses.iter().for_each(|address| drop(rig.run(&format!("break ${address:X}"))));
        let mut forwards = Vec::new();
        while rig.machine().frame() < FRAMES {
            let is_hit = rig.run("continue").contains("Breakpoint");
            forwards.extend((is_hit && rig.machine().frame() < FRAMES).then(|| rig.now()));
        }
        assert_eq!(forwards, times, "seed {seed}");
        for &time in times.iter().rev().take(60) {
            rig.says("reverse-continue", "Breakpoint");
            assert_eq!(rig.now(), time, "seed {seed}");
        }
        hits += times.len();
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn however_a_run_is_cut_up_a_log_point_misses_nothing() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (seed, model) in (0..12).zip(MODELS.into_iter().cycle()) {
        let mut rig = Rig::new(chaos(seed, model), FRAMES);
        let (addresses, times) = targets(rig.debugger.session(), &mut rng);
        addresses.iter().for_each(|address| drop(rig.run(&format!("log ${address:X}, tstates"))));
        let mut logged = Vec::new();
        while rig.machine().frame() < FRAMES {
            let commands = ["step", "step 30", "line 9", "frame", "set wz = wz", "until 38"];
            let said = rig.run(rng.choice(commands).unwrap());
            let lines = said.lines().filter(|line| line.contains("tstates = "));
            logged
                .extend(lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()));
        }
        logged.retain(|&time| Time(time).frame() < FRAMES);
        assert_eq!(logged, times, "seed {seed}");
    }
}

#[test]
fn conditions_counts_and_switches() {
    let mut rig = Rig::clockwork();
    rig.run("break count if [4c00] % 3 == 2; continue; assert pc == count && [4c00] == 2");
    rig.run("ignore 1 2; continue; assert [4c00] == 11");
    rig.says("points", "hit 4 times");
    rig.run("disable 1; frame 5; enable 1; continue; assert [4c00] == 17");
    rig.run("reverse-continue; assert [4c00] == 14; delete 1; break kick if(frame == 20)");
    rig.says("continue; assert frame == 20", "Breakpoint 2, at $000F (kick)");
    rig.says("break sleep if 1 / (frame - 20); continue", "division by zero");
    rig.says("delete; continue", "the frame limit");
}

#[test]
fn a_watchpoint_stops_after_an_access_through_any_mirror() {
    let mut rig = Rig::clockwork();
    rig.says("watch cc01; continue", "$0025 (mirrored) wrote $76 to $6C01");
    rig.run("assert pc == mirrored + 3; delete; watch r 4c00..4c01 if frame == 4");
    rig.says("continue; assert pc == counted", "(count) read $03 from $4C00");
    rig.says("delete; watch rw 4c00; continue; continue; assert frame == 6", "Watchpoint 3");
    rig.run("reverse-continue; assert frame == 5 && pc == counted");
    rig.says("delete; watch 50ff; continue", "to $50C0 (WATCHDOG)");
    rig.says("delete; watch 4fbf; continue; assert pc == handler", "an interrupt at $000C");
}

#[test]
fn hits_that_fall_together_are_one_stop() {
    let mut rig = Rig::clockwork();
    let said = rig.run("watch 4c00; break counted; break 8034; continue");
    assert!(["Watchpoint 1", "Breakpoint 2", "Breakpoint 3"].iter().all(|hit| said.contains(hit)));
    rig.run("continue; assert frame == 2");
    rig.says("delete; break outer; until woken; step", "Breakpoint 4");
}

#[test]
fn interrupts_and_the_beam_are_caught() {
    let mut rig = Rig::clockwork();
    rig.run("catch interrupt if frame > 1; continue; assert pc == handler && frame == 2");
    rig.run("continue; assert frame == 3; reverse-continue; assert pc == handler && frame == 2");
    rig.run("delete; catch beam 100 20; continue; continue");
    rig.run("assert frame == 3 && (tstates % 50688 - 19220) >> 2 == 0");
    rig.run("reverse-continue; assert frame == 2 && scanline == 100");
    rig.run("delete; catch beam 0; continue; continue; assert frame == 4 && scanline == 0");
}

#[test]
fn a_breakpoint_can_be_for_one_ghost_anywhere_in_the_chooser() {
    let mut rig = Rig::new(maze(Model::Board), 3000);
    for place in ["2966", "pick_exit_done"] {
        rig.run(&format!("delete; break {place} for pinky"));
        for command in ["continue", "continue", "continue", "reverse-continue"] {
            rig.says(command, "Breakpoint");
            rig.run("assert word[sp] == pinky_scatter_picked");
        }
    }
}

#[test]
fn a_breakpoint_where_a_practice_trap_jumps_to_is_hit() {
    let plain = maze(Model::Board);
    let mut setup = plain.setup().clone();
    setup.settings.practice.infinite_lives = true;
    let mut session = Session::new(setup, plain.symbols().clone()).unwrap();
    play_recording(&mut session);
    let mut rig = Rig::new(session, 3000);
    rig.run("frame 400; hold none; break spend_life; break spend_life_done");
    rig.says("continue", "Breakpoint 1");
    rig.says("continue; assert [lives] == 3", "Breakpoint 2");
}

#[test]
fn points_are_set_up_again_by_label() {
    let mut rig = Rig::clockwork();
    rig.run("break inner if a; watch rw 4c00; disable 2; display hl; catch watchdog off");
    let mut kept = rig.debugger.kept();
    let mut other = Rig::clockwork();
    other.debugger.restore(&kept);
    assert_eq!(other.debugger.kept(), kept);
    other.says("continue; assert pc == inner", "hl = ");
    kept.commands.splice(1..1, ["break gone", "disable last", "quit"].map(String::from));
    other.debugger.clear_points();
    other.debugger.restore(&kept);
    assert_eq!(other.debugger.dormant_points()[0].number, 2);
    assert!(other.debugger.points()[0].enabled && !other.debugger.is_finished());
}
