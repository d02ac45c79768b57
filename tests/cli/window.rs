//! The real window under Xvfb, and the real sound path into a private PulseAudio server.

use crate::common::desktop::{Desktop, Process, wait_until};
use crate::common::{Image, pitch};

const YELLOW: u32 = 0xFFFF00;

/// The test card's words for the stick: each one's column and length, on row 23.
const STICK: [(&str, usize, usize); 4] =
    [("up", 1, 2), ("left", 4, 4), ("right", 9, 5), ("down", 15, 4)];

/// The directions that the test card, shown at twice its size, has lit.
fn lit(picture: &Image) -> Vec<&'static str> {
    let is_lit = |column: usize, length: usize| {
        (16 * column..16 * (column + length)).any(|x| picture.at(x, 16 * 23 + 6) == YELLOW)
    };
    STICK
        .into_iter()
        .filter(|&(_, column, length)| is_lit(column, length))
        .map(|word| word.0)
        .collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_work_the_stick_and_the_picture_is_sharp_at_any_size() {
    let desktop = Desktop::new();
    let process = desktop.start("builtin:testcard --scale 2 --record-inputs keys.txt");
    let window = desktop.focus("pacboard");
    for (keys, expected) in [
        ("keydown Left", &["left"][..]),
        ("keydown w", &["up"]),
        ("keyup w", &["left"]),
        ("keyup Left", &[]),
    ] {
        desktop.xdotool(keys);
        wait_until(keys, || (lit(&desktop.screenshot(&window)) == expected).then_some(()));
    }

    desktop.xdotool("key --delay 0 5");
    desktop.xdotool("sleep 0.3 key p F9");
    wait_until("the screenshot", || {
        desktop.sandbox.path("pacboard-0001.png").exists().then_some(())
    });
    let own = Image::read(&desktop.sandbox.path("pacboard-0001.png"));
    // 700 x 900 holds the picture three times over, with 14 and 18 pixels to spare on each side.
    desktop.xdotool(&format!("windowmove {window} 0 0 windowsize --sync {window} 700 900"));
    let shows = |picture: &Image| {
        let shown = desktop.screenshot(&window);
        shown.size() == (700, 900)
            && (0..672 * 700).all(|at| {
                shown.at(14 + at % 672, 18 + at / 672) == picture.at(at % 672 / 3, at / 672 / 3)
            })
    };
    wait_until("the paused picture, enlarged", || shows(&own).then_some(()));
    for (key, is_same) in [("F1", false), ("F1", true), ("n", false)] {
        desktop.xdotool(&format!("key {key}"));
        wait_until(key, || (shows(&own) == is_same).then_some(()));
    }
    for size in ["1 1", "1990 1190"] {
        desktop.xdotool(&format!("windowsize --sync {window} {size} sleep 0.2"));
    }

    desktop.xdotool("key Escape");
    let ran = process.finish().ends(0, &["playing without sound"]);
    assert_eq!(ran.stderr.lines().count(), 2, "{ran:?}");
    let text = desktop.sandbox.text("keys.txt");
    let held: Vec<_> = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split(' ').nth(1).unwrap())
        .collect();
    assert_eq!(held, ["left", "up", "left", "none", "coin1", "none"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_game_with_rewinds_and_states_replays_without_a_window() {
    let desktop = Desktop::new();
    desktop.sandbox.write("config/pacboard/settings.toml", "[keys]\ncoin1 = \"Space\"\n");
    let process =
        desktop.start("--scale 1 --show-targets --record-inputs game.txt --save-state played");
    desktop.focus("pacboard");
    desktop.xdotool("sleep 0.5 key space sleep 0.3 key 1 keydown Tab sleep 1.5 keyup Tab keydown Up sleep 0.3 key F6 keyup Up");
    desktop.xdotool("key F3 sleep 0.3 key F7 keydown Right sleep 0.5 keydown BackSpace sleep 0.2 keyup BackSpace sleep 0.3 keyup Right key Escape");
    process.finish().ends(0, &[]);
    assert_eq!(desktop.sandbox.list("data/pacboard/states"), ["maze-1.state"]);

    let sandbox = &desktop.sandbox;
    let frame = sandbox
        .run_with_input(
            "debug --headless --load-state played",
            "assert [machine_mode] == 3\nprint frame\n",
        )
        .ends(0, &[])
        .stdout;
    sandbox
        .run(&format!(
            "--headless --inputs game.txt --save-state replayed --frames {}",
            frame.split(' ').nth(1).unwrap()
        ))
        .ends(0, &[]);
    assert!(sandbox.read("played") == sandbox.read("replayed"));
}

#[test]
#[ignore = "needs Xvfb, PulseAudio and ALSA's plugins"]
fn the_tone_comes_out_at_its_pitch_and_play_outlives_the_device() {
    let desktop = Desktop::new();
    let (sandbox, socket) = (&desktop.sandbox, desktop.sandbox.path("pulse.socket"));
    let modules = [
        format!("module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()),
        "module-null-sink rate=44100".into(),
    ];
    let mut pulseaudio = sandbox.program("pulseaudio");
    pulseaudio.args([
        "-n",
        "--exit-idle-time=-1",
        "--disable-shm",
        "--use-pid-file=no",
        "-L",
        &modules[0],
        "-L",
        &modules[1],
    ]);
    let server = Process::start(&mut pulseaudio);
    wait_until("the sound server", || socket.exists().then_some(()));
    let address = format!("unix:{}", socket.display());
    sandbox.write("alsa.conf", format!("pcm.default {{ type pulse server \"{address}\" }}\n"));
    let arguments = [
        "-s",
        &address,
        "-d",
        "null.monitor",
        "--format=s16le",
        "--rate=44100",
        "--channels=1",
        "--latency-msec=20",
    ];
    let _recorder = Process::start(
        sandbox
            .program("parec")
            .args(arguments)
            .stdout(std::fs::File::create(sandbox.path("heard")).unwrap()),
    );

    // Sound on; voice 1 at the frequency $02000, which is 750 Hz, and full volume; kick for ever.
    let writes = [(0x01, 1), (0x53, 2), (0x55, 15), (0xC0, 0)]
        .map(|(register, value)| [0x3E, value, 0x32, register, 0x50]);
    sandbox.write("tone.bin", [writes.as_flattened(), &[0x18, 0xFB]].concat());
    // PulseAudio often gives its later clients a passing error as they start.
    for _ in 0..4 {
        let output = desktop.command("--scale 1 --frames 20 --mute").output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    }
    let errors = std::fs::File::create(sandbox.path("errors")).unwrap();
    let process = Process::start(desktop.command("tone.bin --scale 1").stderr(errors));
    // A busy machine makes gaps, so take the middle one of many short readings.
    let mut pitches = wait_until("four seconds of tone", || {
        let samples: Vec<i16> = sandbox
            .read("heard")
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| i16::from_le_bytes(bytes))
            .collect();
        let is_loud = |stretch: &&[i16]| {
            stretch.chunks(60).all(|cycle| cycle.iter().any(|&sample| sample > 2000))
        };
        let pitches: Vec<f64> = samples
            .chunks_exact(4200)
            .filter(is_loud)
            .map(|stretch| pitch(stretch, 44_100))
            .collect();
        (pitches.len() > 40).then_some(pitches)
    });
    pitches.sort_by(f64::total_cmp);
    assert!((pitches[pitches.len() / 2] / 750.0 - 1.0).abs() < 0.006, "{pitches:?}");

    drop(server);
    wait_until("the warning", || {
        sandbox.text("errors").contains("playing on without sound").then_some(())
    });
    desktop.focus("pacboard");
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
    assert_eq!(sandbox.text("errors").lines().count(), 1, "{}", sandbox.text("errors"));
}
