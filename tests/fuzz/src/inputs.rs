//! Inputs files: read, written and read again, and then played.

use std::sync::LazyLock;

use pacboard_files::decode_text;
use pacboard_machine::{Model, Time};
use pacboard_session::{Replay, Session};

use crate::rig::{self, RECORDING};

static GAME: LazyLock<Session> = LazyLock::new(|| rig::game(Model::Board, 0));

pub fn seeds() -> Vec<Vec<u8>> {
    let texts = [
        &RECORDING[..RECORDING[..400].rfind('\n').unwrap()],
        include_str!("../../../crates/tools/session/tests/fixtures/format-1.inputs"),
        "#! settings model=mame cocktail ram=random:7 level=3 collision=box\n0,\"UP\"; test # a note",
        "#! at 9 poke 5003 1\n#! at 9 reset\n#! at 50688 registers 0 1 2 3 4 5 6 7 8 9 A B C D E 2 1 1 1 0 0",
        "18446744073709551615 up\n#! at 18446744073709551615 reset",
    ];
    texts.map(Vec::from).into()
}

pub fn run(input: &[u8]) {
    let Some(replay) = rig::accepted(Replay::parse("inputs", &decode_text(input))) else { return };
    assert_eq!(Replay::parse("copy", &replay.to_string()).unwrap(), replay);

    let play = |replay: &Replay| {
        let mut session = GAME.clone();
        session.play(replay.journal());
        session.run_until(Time::of_frame(1) + 1000, &mut ());
        session
    };
    // Playing is slow, and only edits can do in it what a player cannot.
    if replay.to_string().contains("#! at") {
        let played = play(&replay);
        let again = play(&played.replay());
        assert!(again.machine() == played.machine(), "the run's own recording plays differently");
    }
}
