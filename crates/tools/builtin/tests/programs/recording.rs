//! A whole recorded game, here and in MAME.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::process::Command;

use pacboard_builtin::Program;
use pacboard_machine::{Button, Buttons, Inputs, Model};

use crate::game::{Game, at};
use crate::{bot, inputs};

/// Plays the recording, and shows `watch` every frame.
fn replay(model: Model, mut watch: impl FnMut(&Game)) -> Game {
    let mut game = Game::boot(model, Inputs::default());
    for (frame, held) in inputs::recording() {
        while game.machine.frame() < frame {
            game.frame();
            watch(&game);
        }
        game.machine.hold(held);
    }
    game
}

/// RAM, less what the stack has left behind.
fn without_stack(ram: &[u8]) -> Vec<u8> {
    let top = usize::from(at("STACK_TOP") - 0x4000);
    [&ram[..top - 0x40], &ram[top..]].concat()
}

/// Whether a game has cleared level 1, eaten a pursuer, eaten a treasure, and ended.
#[derive(Default)]
struct Milestones([bool; 4]);

impl Milestones {
    fn watch(&mut self, game: &Game) {
        self.0[0] |= game.byte("dots_eaten") == 244 && game.byte("level_index") == 0;
        self.0[1] |= game.byte("ghost_caught") != 0;
        self.0[2] |= game.word("bonus_left") == 100 && game.shows("+100");
        self.0[3] |= game.byte("round_step") == 4 && game.shows("GAME  OVER");
    }
}

#[test]
fn the_recording_is_a_whole_game() {
    let mut milestones = Milestones::default();
    let game = replay(Model::Board, |game| milestones.watch(game));
    assert_eq!(milestones.0, [true; 4], "docs/tidepool.md says how to record it again");
    assert_eq!(game.byte("lives"), 0);
    assert_eq!((game.byte("machine_mode"), game.byte("level_index")), (1, 1));
    assert!(game.shows("INSERT A COIN"));
    assert!(game.score("score_p1") >= 240 * 10 + 4 * 50 + 200 + 100);
    assert!(game.shows(&format!("{0:06}    {0:06}", game.score("score_p1"))), "the high score");
}

#[test]
fn it_plays_the_same_twice_and_under_both_models() {
    let history = |model| {
        let mut frames = Vec::new();
        replay(model, |game| frames.push(*game.machine.ram()));
        frames
    };
    let board = history(Model::Board);
    assert!(board == history(Model::Board));
    assert!(board == history(Model::Mame));
}

/// The bot's game, if it is a whole one. Dawdling at the start makes it a different game.
fn record(dawdle: u64) -> Option<String> {
    let mut milestones = Milestones::default();
    let mut text = String::from(
        "# Tidepool, played by a bot with the default switches. It clears level 1, eating a crab and\n\
         # a treasure, and lets go on level 2. At the last line the title is back.\n",
    );
    let mut game = Game::boot(Model::Board, Inputs::default());
    while game.byte("machine_mode") != 1 || game.score("score_p1") == 0 {
        let (frame, before) = (game.machine.frame(), game.machine.inputs().held);
        match frame {
            60..64 => game.hold(Button::Coin1),
            90..94 => game.hold(Button::Start1),
            _ if frame < 350 + dawdle => game.machine.hold(Buttons::NONE),
            _ if game.playing() && game.byte("level_index") == 0 => bot::steer(&mut game),
            _ => game.machine.hold(Buttons::NONE),
        }
        if game.machine.inputs().held != before {
            text += &inputs::line(frame, game.machine.inputs().held);
        }
        game.frame();
        milestones.watch(&game);
        if frame > 10_000 {
            return None;
        }
    }
    text += &inputs::line(game.machine.frame() + 30, Buttons::NONE);
    (milestones.0 == [true; 4]).then_some(text)
}

#[test]
#[ignore = "the bot may need many games"]
fn the_recording_is_how_the_bot_plays() {
    let text = (0..50).find_map(|attempt| record(7 * attempt)).expect("the bot never won");
    if std::env::var_os("RECORD_TIDEPOOL").is_some() {
        fs::write(inputs::RECORDING, &text).unwrap();
    }
    let recorded = fs::read_to_string(inputs::RECORDING).unwrap().replace('\r', "");
    assert!(recorded == text, "the game has changed: run this again with RECORD_TIDEPOOL=1");
}

#[test]
#[ignore = "needs MAME"]
fn mame_shows_the_same_pixels_and_holds_the_same_ram() {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/mame-oracle/mame-oracle");
    let oracle = std::env::var_os("MAME_ORACLE").unwrap_or_else(|| own.into());
    let mut samples = BTreeMap::new();
    replay(Model::Mame, |Game { machine }| {
        // A prime, so that the samples meet every phase of every animation.
        if machine.frame() % 13 == 0 {
            let sample = (without_stack(machine.ram()), machine.picture().clone());
            samples.insert(machine.frame(), sample);
        }
    });

    let folder = tempfile::tempdir().unwrap();
    let (set, out) = (folder.path().join("set"), folder.path().join("out"));
    fs::create_dir(&set).unwrap();
    for (name, bytes) in pacboard_roms::export_set(&Program::Maze.roms()).1 {
        fs::write(set.join(name), bytes).unwrap();
    }
    let frames: Vec<_> = samples.keys().map(u64::to_string).collect();
    let mut command = Command::new(oracle);
    command.arg(&set).arg("--out").arg(&out).args(["--inputs", inputs::RECORDING]);
    command.args(["--frames", frames.last().unwrap(), "--dump-frames", &frames.join(",")]);
    assert!(command.status().expect("mame-oracle needs python3").success());

    for (frame, (ram, picture)) in samples {
        let theirs = fs::read(out.join(format!("ram-{frame:06}.bin"))).unwrap();
        assert!(without_stack(&theirs) == ram, "RAM differs at frame {frame}");
        let file = File::open(out.join(format!("frame-{frame:06}.png"))).unwrap();
        let mut reader = png::Decoder::new(BufReader::new(file)).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert!(pixels == picture.to_rgb(), "the picture differs at frame {frame}");
    }
}
