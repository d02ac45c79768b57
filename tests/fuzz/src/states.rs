//! State files, with the checksum made right so that the body is reached. What loads is then run.
//!
//! Most of a saved machine is RAM, picture and sound, where any byte will do. So an input is a
//! choice of session, the state's replay, a zero, and then patches to that session's machine.

use std::ops::Range;
use std::sync::LazyLock;

use pacboard_ghosts::SceneReader;
use pacboard_machine::{FRAME_TSTATES, Model};
use pacboard_session::{Edit, Session};
use sha2::{Digest, Sha256};

use crate::rig;

/// The magic, the version and a flag. The replay's length follows.
const HEADER: usize = 21;
/// Roughly where the chips' fields are: before RAM, before the picture, and after it.
const FIELDS: [Range<usize>; 3] = [0..60, 3128..3156, 35408..35560];

/// Each session, and its saved machine.
static BASES: LazyLock<[(Session, Vec<u8>); 4]> = LazyLock::new(|| {
    let [board, mame] = rig::MODELS.map(|model| rig::game(model, 500));
    let sessions =
        [(board, 20_000), (mame, 900), (rig::game(Model::Board, 1), 0), (rig::cpm(), 99)];
    sessions.map(|(mut session, tstates)| {
        session.edit(Edit::Poke(0x3FFF, 1));
        session.run_until(session.now() + tstates, &mut ());
        let machine = session.machine().save();
        (session, machine)
    })
});

pub fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for (choice, (session, machine)) in (0..).zip(&*BASES) {
        let replay = session.replay().to_string();
        let replay = replay.split_once('\n').unwrap().1;
        let practice = replay.replace("dsw1", "level=9 invincible bugfix collision=box dsw1");
        for (replay, fields) in [replay, &practice, replay].into_iter().zip(FIELDS) {
            // This patch changes nothing, until the fuzzer changes it.
            let ([low, high], length) = ((fields.start as u16).to_le_bytes(), fields.len() as u8);
            let patch = [0, low, high, length, length];
            seeds.push([&[choice], replay.as_bytes(), &patch, &machine[fields]].concat());
        }
    }
    seeds
}

pub fn run(input: &[u8]) {
    let Some((&choice, input)) = input.split_first() else { return };
    let (base, machine) = &BASES[usize::from(choice) % BASES.len()];
    let (replay, patches) = rig::halves(input);
    let mut state = base.state()[..HEADER].to_vec();
    state[HEADER - 1] ^= choice >> 7;
    state.extend((replay.len() as u32).to_le_bytes().iter().chain(replay));
    state.extend(patched(machine.clone(), patches));
    state.extend(Sha256::digest(&state));

    let mut session = base.clone();
    if rig::accepted(session.restore_state("state", &state)).is_none() {
        return assert!(session.machine() == base.machine(), "a refused state changed the machine");
    }
    let (mut copy, saved) = (base.clone(), session.state());
    copy.restore_state("copy", &saved).unwrap();
    assert!(copy.state() == saved, "a state changed on being loaded and saved");

    _ = session.watch_ghosts();
    session.watch_console();
    session.keep_history();
    session.run_until(session.now() + FRAME_TSTATES, &mut ());
    session.decisions().for_each(|decision| _ = decision.explain());
    if let Ok(reader) = SceneReader::new(session.symbols()) {
        reader.read(session.machine());
    }
    session.machine().picture_so_far();
}

/// A patch is an offset, how many bytes to take out there, how many to put in, and those bytes.
fn patched(mut machine: Vec<u8>, mut patches: &[u8]) -> Vec<u8> {
    while let [low, high, old, new, rest @ ..] = patches {
        let Some((bytes, rest)) = rest.split_at_checked(usize::from(*new)) else { break };
        let start = usize::from(u16::from_le_bytes([*low, *high])).min(machine.len());
        let end = machine.len().min(start + usize::from(*old));
        machine.splice(start..end, bytes.iter().copied());
        patches = rest;
    }
    machine
}
