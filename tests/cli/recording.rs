//! Overlays, the ghost log and `--record`.

use std::fs::File;

use serde_json::Value;

use crate::common::desktop::{Process, wait_until};
use crate::common::{Image, Ran, Sandbox};

const GAME: &str = "--headless --inputs tidepool.inputs";
/// The overlays' colours for the four ghosts, which the game's palette does not have.
const GHOST_COLOURS: [u32; 4] = [0xFF4840, 0xFF9CE8, 0x40F0FF, 0xFFB040];

fn with_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/fixtures/tidepool.inputs");
    sandbox
}

/// A GIF's length in hundredths of a second, and its last picture.
fn play_gif(sandbox: &Sandbox, name: &str) -> (u32, Vec<u32>) {
    let mut decoder =
        gif::DecodeOptions::new().read_info(File::open(sandbox.path(name)).unwrap()).unwrap();
    let width = usize::from(decoder.width());
    let (mut time, mut pixels) = (0, vec![0; width * usize::from(decoder.height())]);
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        time += u32::from(frame.delay);
        let palette = frame.palette.as_ref().unwrap().as_chunks::<3>().0;
        for (pixel, &index) in
            pixels[usize::from(frame.top) * width..].iter_mut().zip(&*frame.buffer)
        {
            let [red, green, blue] = palette[usize::from(index)];
            *pixel = if Some(index) == frame.transparent {
                *pixel
            } else {
                u32::from_be_bytes([0, red, green, blue])
            };
        }
    }
    (time, pixels)
}

#[test]
fn overlays_and_the_log_change_neither_ram_nor_dumps() {
    let sandbox = with_game();
    sandbox.run(&format!("{GAME} --frames 1420 --out plain")).ends(0, &[]);
    let overlays =
        "--show-targets --show-tiles --show-fps --ghost-log log --record film --record-from 1415";
    sandbox
        .run(&format!("{GAME} --frames 1420 --out shown {overlays}"))
        .ends(0, &["mean tiles/s", "recorded 5 frames"]);
    for name in sandbox.list("plain") {
        assert!(
            sandbox.read(&format!("plain/{name}")) == sandbox.read(&format!("shown/{name}")),
            "{name}"
        );
    }
}

#[test]
fn each_target_is_drawn_where_the_log_says_it_is() {
    let sandbox = with_game();
    sandbox.run(&format!("{GAME} --frames 600 --ghost-log log --show-targets --scale 2 --record film.png --record-from 599")).ends(0, &[]);
    let picture = Image::read(&sandbox.path("film-000600.png"));
    assert_eq!(picture.size(), (576, 704));
    let log: Vec<Value> =
        sandbox.text("log").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (ghost, colour) in ["blinky", "pinky"].into_iter().zip(GHOST_COLOURS) {
        let target = &log.iter().rfind(|line| line["ghost"] == ghost).unwrap()["target"];
        let (column, row) =
            (0x3B - target[0].as_i64().unwrap(), target[1].as_i64().unwrap() - 0x1E);
        let [x, y] = [column, row].map(|cell| 2 * (32 + 8 * cell + 4) as usize);
        assert_eq!(picture.at(x, y), colour, "{ghost}");
    }
}

#[test]
fn practice_options_are_visible_and_any_size_can_be_drawn() {
    let sandbox = with_game();
    let film = |options: &str| {
        sandbox
            .run(&format!("{GAME} --frames 500 --record-from 499 --record film {options}"))
            .ends(0, &[]);
        Image::read(&sandbox.path("film/frame-000500.png"))
    };
    assert_eq!(film("").count(0xFFE060), 0);
    assert!(film("--infinite-lives").count(0xFFE060) > 100);
    for (width, height) in [(1, 1), (3, 2000), (2000, 7)] {
        assert_eq!(
            film(&format!(
                "--size {width}x{height} --show-targets --show-tiles --show-fps --bugfix"
            ))
            .size(),
            (width, height)
        );
    }
}

#[test]
fn pngs_have_every_frame_and_a_gif_has_the_right_length() {
    let sandbox = Sandbox::new();
    sandbox
        .run("builtin:testcard --headless --frames 199 --record film --out out")
        .ends(0, &["frames recorded"]);
    assert_eq!(sandbox.list("film").len(), 199);
    let last = Image::read(&sandbox.path("out/frame-000199.png"));
    assert!(Image::read(&sandbox.path("film/frame-000199.png")) == last);
    sandbox.run("builtin:testcard --headless --frames 199 --record film.gif").ends(0, &[]);
    assert!(play_gif(&sandbox, "film.gif") == (330, last.pixels), "200 frames last 3.3 s");
}

#[test]
#[cfg(unix)]
fn ctrl_c_leaves_a_whole_recording_and_no_litter() {
    let sandbox = Sandbox::new();
    let mut process = Process::start(
        &mut sandbox
            .command("--headless --frames 99999999 --record film.gif --out out --dump-frames 40"),
    );
    wait_until("the run to start", || sandbox.path("out/regs-000040.json").exists().then_some(()));
    process.signal("INT");
    process.finish().ends(130, &["recorded"]);
    assert!(play_gif(&sandbox, "film.gif").0 >= 66);
    assert_eq!(sandbox.list("."), ["film.gif", "out"]);
}

#[test]
fn a_video_without_ffmpeg_is_refused_before_the_run() {
    let sandbox = Sandbox::new();
    Ran::from(
        sandbox
            .command("--headless --frames 9 --record film.mp4")
            .env("PATH", "")
            .output()
            .unwrap(),
    )
    .ends(2, &["needs ffmpeg"]);
    assert_eq!(sandbox.list("."), [""; 0]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_video_has_every_frame_and_sound() {
    let sandbox = Sandbox::new();
    sandbox
        .run("builtin:testcard --headless --frames 200 --scale 1 --record film.mp4")
        .ends(0, &[]);
    let arguments = "-v error -count_frames -show_entries stream=codec_type,nb_read_frames,duration -of json film.mp4";
    let probe = sandbox.program("ffprobe").args(arguments.split(' ')).output().unwrap();
    let streams = &serde_json::from_slice::<Value>(&probe.stdout).unwrap()["streams"];
    assert_eq!(
        (&streams[0]["nb_read_frames"], &streams[1]["codec_type"]),
        (&"200".into(), &"audio".into())
    );
    for stream in streams.as_array().unwrap() {
        assert!(
            (stream["duration"].as_str().unwrap().parse::<f64>().unwrap() - 3.3).abs() < 0.03,
            "{stream}"
        );
    }
}
