//! Saved states.

use pacboard_machine::{FRAME_TSTATES, Model, RomRegion, Roms, Time, Variant};
use pacboard_session::{Edit, Program, Session, Setup};
use sha2::{Digest, Sha256};

use crate::rig::{MODELS, afresh, maze, play, poke, roms, run_to, session, settings};

/// Keeps the screen and the sound chip busy.
fn busy(model: Model) -> Session {
    session(roms(include_bytes!("../../../../../tests/programs/busy.bin")), settings(model, ""))
}

/// Shows bytes from an add-on board, while it works the auxiliary board's latch.
fn add_on(variant: &str, model: Model, rng: &mut fastrand::Rng) -> Session {
    #[rustfmt::skip]
    let mut roms = roms(&[
        0x21, 0x00, 0x30, 0xCD, 0x50, 0x00,     // loop: LD HL,$3000; CALL show
        0x3A, 0x38, 0x00, 0xCD, 0x50, 0x00,     // LD A,($0038), for the latch off; CALL show
        0x3A, 0xF8, 0x3F,                       // LD A,($3FF8), for the latch on
        0x21, 0x00, 0x88, 0xCD, 0x50, 0x00,     // LD HL,$8800; CALL show
        0x32, 0xC0, 0x50, 0x18, 0xE6,           // LD ($50C0),A; JR loop
    ]);
    // show: LD DE,$4200; LD BC,$300; LDIR; RET
    roms.program[0x50..0x59].copy_from_slice(&[0x11, 0, 0x42, 0x01, 0, 3, 0xED, 0xB0, 0xC9]);
    let mut session = session(with_noisy_add_on(roms, variant, rng), settings(model, ""));
    let mut registers = session.machine().registers();
    registers.sp = 0x4FC0;
    session.edit(Edit::Registers(registers));
    session
}

fn with_noisy_add_on(roms: Roms, variant: &str, rng: &mut fastrand::Rng) -> Roms {
    let mut roms = roms.moved_to(Variant::named(variant).unwrap());
    for offset in [0x8000, 0x9000, 0xB000] {
        rng.fill(roms.socket_mut(RomRegion::Program, offset).unwrap());
    }
    roms
}

fn noise<const N: usize>(rng: &mut fastrand::Rng) -> Box<[u8; N]> {
    Box::new(std::array::from_fn(|_| rng.u8(..)))
}

fn every_kind(model: Model, rng: &mut fastrand::Rng) -> Vec<Session> {
    let mut game = maze(settings(model, "level=3 invincible bugfix"));
    run_to(&mut game, 450);
    let mut chaos = roms(&[]);
    chaos.program = *noise(rng);
    let exerciser =
        Setup { program: Program::Cpm(noise::<999>(rng).to_vec()), settings: settings(model, "") };
    vec![
        game,
        busy(model),
        add_on("aux", model, rng),
        add_on("high-rom", model, rng),
        session(chaos, settings(model, "")),
        Session::new(exerciser, Default::default()).unwrap(),
    ]
}

#[test]
fn a_restored_run_is_the_unbroken_run() {
    let mut rng = fastrand::Rng::with_seed(8);
    for model in MODELS {
        for (kind, mut unbroken) in every_kind(model, &mut rng).into_iter().enumerate() {
            for _ in 0..10 {
                // ROM that the add-on program shows, and that the others never read.
                poke(&mut unbroken, rng.u16(0x3000..0x3600), &[rng.u8(..)]);
                unbroken.run_until(unbroken.now() + rng.u64(..5 * FRAME_TSTATES), &mut ());
                unbroken.forget_future();
                // The state brings its own settings.
                let setup = Setup { settings: Default::default(), ..unbroken.setup().clone() };
                let mut restored = Session::new(setup, unbroken.symbols().clone()).unwrap();
                restored.restore_state("a.state", &unbroken.state()).unwrap();
                assert!(restored.state() == unbroken.state());
                for _ in 0..3 {
                    let frame = unbroken.machine().frame() + 1;
                    run_to(&mut unbroken, frame);
                    run_to(&mut restored, frame);
                    let (a, b) = (unbroken.machine(), restored.machine());
                    let same =
                        [a.ram() == b.ram(), a.picture() == b.picture(), a.sound() == b.sound()];
                    assert_eq!(same, [true; 3], "{model:?}, kind {kind}, frame {frame}");
                    assert_eq!((a.now(), a.registers()), (b.now(), b.registers()));
                }
            }
        }
    }
}

fn sample() -> (Session, Vec<u8>) {
    let mut session = busy(Model::Board);
    play(&mut session, "1 up+up2\n#! at 900 poke 3F00 01\n#! at 9000 reset");
    session.run_until(Time::of_frame(3) + 20_000, &mut ());
    (afresh(&session), session.state())
}

fn damage_is_refused(stride: usize) {
    let (mut session, mut state) = sample();
    let (before, length) = (session.state(), state.len());
    for at in (0..length).filter(|&at| at < 300 || length - at < 40 || at % stride == 0) {
        assert!(session.restore_state("a.state", &state[..at]).is_err(), "cut at {at}");
        let change = 1 + (at % 255) as u8;
        state[at] ^= change;
        let refusal = session.restore_state("a.state", &state).unwrap_err().to_string();
        assert!(refusal.contains(if at < 16 { "not a pacboard state" } else { "damaged" }));
        state[at] ^= change;
    }
    assert!(session.state() == before);
    session.restore_state("a.state", &state).unwrap();
}

#[test]
fn a_damaged_state_is_refused_and_changes_nothing() {
    damage_is_refused(211);
}

#[test]
#[ignore = "hashes a state twice for each of its bytes"]
fn damage_at_every_byte_is_refused() {
    damage_is_refused(1);
}

fn reseal(state: &mut Vec<u8>) {
    state.truncate(state.len() - 32);
    state.extend(Sha256::digest(&state));
}

#[test]
fn other_roms_and_newer_formats_are_refused() {
    let (mut own, mut state) = sample();
    let refusal = maze(Default::default()).restore_state("a.state", &state).unwrap_err();
    assert!(refusal.to_string().starts_with("cannot load a.state: it was saved with other ROMs"));
    state[16] += 1;
    reseal(&mut state);
    assert!(own.restore_state("a.state", &state).unwrap_err().to_string().contains("newer"));
}

#[test]
fn a_state_holds_no_rom() {
    let mut rng = fastrand::Rng::with_seed(9);
    let roms = with_noisy_add_on(noisy_roms(&mut rng), "high-rom", &mut rng);
    let mut session = session(roms.clone(), Default::default());
    poke(&mut session, 0x2000, &[0]);
    run_to(&mut session, 5);
    let state = session.state();
    let held: std::collections::HashSet<_> = state.windows(8).collect();
    assert!(roms.chips().iter().flat_map(|chip| chip.windows(8)).all(|run| !held.contains(run)));
}

/// Every chip is noise, but for a HALT at the start.
fn noisy_roms(rng: &mut fastrand::Rng) -> Roms {
    let mut roms = roms(&[0x76]);
    rng.fill(&mut roms.program[1..]);
    (roms.video.tiles, roms.video.sprites, roms.waveforms) =
        (*noise(rng), *noise(rng), *noise(rng));
    (roms.video.palette, roms.video.lookup) = (*noise(rng), *noise(rng));
    roms
}

#[test]
fn a_forged_state_does_no_harm() {
    let (mut rng, mut accepted) = (fastrand::Rng::with_seed(10), 0);
    let sessions = MODELS.map(|model| every_kind(model, &mut rng)).concat();
    for round in 0..400 {
        let mut session = sessions[round % sessions.len()].clone();
        session.run_until(session.now() + rng.u64(..2 * FRAME_TSTATES), &mut ());
        let mut state = session.state();
        let machine = state.len() - 32 - session.machine().save().len();
        // The header and the replay; the CPU; the chips that follow RAM; the sound; anywhere.
        let places = [20..machine, machine..machine + 70, machine + 3100..machine + 4000];
        let places = [&places[..], &[state.len() - 7000..state.len(), 20..state.len()]].concat();
        let place = rng.choice(places).unwrap();
        for _ in 0..1 << rng.u32(..9) {
            state[rng.usize(place.clone())] = [0, 0xFF, b'9', 0x0F, rng.u8(..)][rng.usize(..5)];
        }
        reseal(&mut state);
        session.keep_history();
        if session.restore_state("forged", &state).is_ok() {
            accepted += 1;
            session.run_until(session.now() + 2 * FRAME_TSTATES, &mut ());
            session.edit(Edit::Reset);
            session.go_back_to(Time(session.now().0 - 100));
            session.machine().picture().to_rgb();
            afresh(&session).restore_state("again", &session.state()).unwrap();
        }
    }
    assert!(accepted > 130, "{accepted}");
}
