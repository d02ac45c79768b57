//! Going back in time, exactly.

use pacboard_machine::{FRAME_TSTATES, Model, Time};
use pacboard_session::Session;

use crate::rig::{CLOCKWORK, MODELS, Rig, chaos, listed, maze, play_recording};

/// The recorded game, with practice traps that spring in every frame.
fn practice(model: Model) -> Session {
    let plain = maze(model);
    let mut setup = plain.setup().clone();
    for option in ["level=5", "invincible", "bugfix", "collision=box", "infinite-lives"] {
        setup.settings.practice.set(option).unwrap();
    }
    let mut session = Session::new(setup, plain.symbols().clone()).unwrap();
    play_recording(&mut session);
    session
}

/// Wanders, then takes some steps with meddling between them, and undoes them.
fn steps_are_undone(rig: &mut Rig, rng: &mut fastrand::Rng, meddling: &[&str]) {
    rig.run("catch watchdog off");
    for _ in 0..12 {
        rig.run(&format!("line {}", rng.u32(1..2000)));
        rig.run(rng.choice(meddling).unwrap());
        let (before, mut steps) = (rig.machine().save(), 0);
        for _ in 0..3 {
            let count = 1 << rng.u32(..13);
            rig.run(&format!("step {count}"));
            rig.run(rng.choice(meddling).unwrap());
            steps += count;
        }
        let after = rig.machine().save();
        rig.run(&format!("back {steps}"));
        assert!(rig.machine().save() == before, "back {steps} to {}", rig.now());
        rig.run(&format!("step {steps}"));
        assert!(rig.machine().save() == after, "step {steps} to {}", rig.now());
    }
}

const MEDDLING: [&str; 8] = [
    "",
    "",
    "set [4100] = r",
    "set word[5062] = $8080",
    "set [3f00] = r",
    "set de' = hl",
    "hold left+up2",
    "hold right",
];

#[test]
fn steps_in_the_game_are_undone() {
    let mut rng = fastrand::Rng::with_seed(6);
    for session in [maze(Model::Mame), practice(Model::Board)] {
        let mut rig = Rig::new(session, u64::MAX);
        rig.run("frame 500");
        steps_are_undone(&mut rig, &mut rng, &MEDDLING);
        steps_are_undone(&mut rig, &mut rng, &["", "", "reset"]);
    }
}

#[test]
fn steps_in_random_code_are_undone() {
    let mut rng = fastrand::Rng::with_seed(7);
    for (seed, model) in (0..6).zip(MODELS.into_iter().cycle()) {
        let meddling = [&MEDDLING[..], &["reset", "set pc = $100 + r"]].concat();
        steps_are_undone(&mut Rig::new(chaos(seed, model), u64::MAX), &mut rng, &meddling);
    }
}

#[test]
fn a_debugged_run_is_a_plain_run() {
    let games = [maze(Model::Board), practice(Model::Mame)].map(|game| (game, 550));
    let noise = (0..8).map(|seed| (chaos(seed, MODELS[seed as usize % 2]), 40));
    for (mut plain, frames) in games.into_iter().chain(noise) {
        let mut rig = Rig::new(plain.clone(), frames);
        rig.run("watch rw 4000..50ff if 0; catch beam 77 if 0; catch interrupt if 0");
        (0..20).for_each(|index| drop(rig.run(&format!("break ${:X} if 0", 1 + 497 * index))));
        rig.run("frame 12; line 100; step 3; stack; profile 2; who 4c00; back 1000");
        while rig.machine().frame() < frames {
            rig.run("continue");
        }
        plain.run_until(Time::of_frame(frames), &mut ());
        plain.finish_reset();
        assert!(rig.machine().save() == plain.machine().save());
        assert_eq!(rig.debugger.session().replay(), plain.replay());
    }
}

#[test]
fn a_change_in_the_past_replaces_the_future() {
    let mut rig = Rig::clockwork();
    rig.run("frame 25; set [4c10] = 1; frame 10; goto 50688 * 15; set [4c11] = 2; frame 30");
    rig.run("assert word[4c10] == $200; goto 50688 * 32; assert word[4c10] == $200");
    rig.run("goto 50688 * 14; assert word[4c10] == 0; hold up; frame 9; assert word[4c10] == 0");
    rig.says("back 99999; assert tstates == 0", "History goes back no further");
}

#[test]
fn who_names_the_last_writer() {
    let mut rig = Rig::clockwork();
    rig.says("who 4c00", "has not been written");
    rig.run("frame 30; watch 4c01; continue; set a = 0");
    rig.says("who 4c01", "by $0025 (mirrored), `ld ($6C01),a`, in frame 30, with $76");
    rig.says("back; who cc01", "in frame 29");
    rig.says("set [4c00] = 7; who 4c00", "with $1E. It has been poked to $07 since");
    rig.says("delete; until handler; who sp", "by an interrupt at $000C (woken), in frame 31");
}

#[test]
#[ignore = "runs for twelve emulated minutes"]
fn ten_minutes_are_kept_and_no_more_than_eleven() {
    const TEN_MINUTES: u64 = 600 * pacboard_machine::CPU_HZ;
    for session in [practice(Model::Board), listed(CLOCKWORK, Model::Mame)] {
        let mut rig = Rig::new(session, u64::MAX);
        rig.run("frame 3000; set [4100] = 9; set [3f00] = 1; frame 4000; line 150; step 2");
        let (then, before) = (rig.now(), rig.machine().save());
        rig.run(&format!("set [3f00] = 1; goto {}", then + TEN_MINUTES));
        let (end, after) = (rig.now(), rig.machine().save());
        rig.run(&format!("goto {then}"));
        assert!(rig.machine().save() == before);
        rig.says("goto 0; assert [3f00] == 1", "History goes back no further");
        assert!(end - rig.now() < TEN_MINUTES + 3636 * FRAME_TSTATES);
        rig.run(&format!("goto {end}"));
        assert!(rig.machine().save() == after);
    }
}
