//! The real window under Xvfb.

use crate::common::desktop::{Desktop, Game, wait_until};
use crate::common::{Image, Ran};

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
        .map(|(name, ..)| name)
        .collect()
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn keys_work_the_stick_and_the_picture_is_sharp_at_any_size() {
    let desktop = Desktop::new();
    let process = desktop.start("builtin:testcard --scale 2 --record-inputs keys.txt");
    let window = desktop.focus_game();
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
    // The coin's pulse lasts four frames.
    let coin_in = Game::new(&desktop, "builtin:testcard").value("frame");
    Game::new(&desktop, "builtin:testcard").wait_for(&format!("frame > {coin_in} + 5"));
    desktop.xdotool("key p F9");
    wait_until("the screenshot", || {
        desktop.sandbox.path("pacboard-0001.png").metadata().ok().filter(|file| file.len() > 0)
    });
    let own = Image::read(&desktop.sandbox.path("pacboard-0001.png"));
    // 700 x 900 holds the picture three times over, with 14 and 18 pixels to spare on each side.
    desktop.xdotool(&format!("windowmove {window} 0 0 windowsize --sync {window} 700 900"));
    // The word "Paused" is at the top.
    let shows = |picture: &Image| {
        let shown = desktop.screenshot(&window);
        shown.size() == (700, 900)
            && (672 * 100..672 * 864).all(|at| {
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

    desktop.xdotool("key Escape Down Return");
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
    desktop.focus_game();
    let game = Game::new(&desktop, "builtin:maze");
    game.start("space", "1");
    desktop.xdotool("keydown Tab keydown Up");
    game.wait_for("frame > 500");
    desktop.xdotool("keyup Tab keyup Up key F3 sleep 0.1 key F7 keydown Right sleep 0.3");
    desktop.xdotool(
        "keydown BackSpace sleep 0.1 keyup BackSpace sleep 0.1 keyup Right key Escape Down Return",
    );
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
#[ignore = "needs Xvfb and xdotool"]
fn a_lost_display_or_window_still_completes_the_files() {
    for is_whole_display in [true, false] {
        let mut desktop = Desktop::new();
        let process =
            desktop.start("--scale 1 --record-inputs moves --save-state end --record run.gif");
        let window = desktop.focus_game();
        let game = Game::new(&desktop, "builtin:maze");
        desktop.xdotool("key F8");
        game.start("5", "1");
        if is_whole_display {
            desktop.server.signal("TERM");
        } else {
            desktop.xdotool(&format!("windowclose {window}"));
        }
        process.finish().ends(2, &["the display was lost"]);

        let sandbox = &desktop.sandbox;
        assert!(sandbox.text("moves").contains("start1"));
        sandbox
            .run_with_input("debug --headless --load-state end", "assert [machine_mode] == 3")
            .ends(0, &[]);
        for name in ["run.gif", "pacboard-0001.gif"] {
            assert!(sandbox.read(name).ends_with(b"\0;"), "{name} has no trailer");
        }
        let mut names = sandbox.list(".");
        names.retain(|name| !["config", "data"].contains(&name.as_str()));
        assert_eq!(names, ["end", "moves", "pacboard-0001.gif", "run.gif"]);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn the_debugger_opens_beside_the_game_and_f12_closes_it() {
    let desktop = Desktop::of_size(2400, 1200).with_window_manager();
    let process = desktop.start("--mute");
    let game = desktop.focus_game();
    for window_for_f12 in ["pacboard debugger", "pacboard - .*"] {
        desktop.focus_game();
        desktop.xdotool("key F12");
        let debugger = desktop.focus("pacboard debugger");
        wait_until("the windows to stand side by side", || {
            let (game_left, (game_width, _)) = desktop.geometry(&game);
            let (left, (width, _)) = desktop.geometry(&debugger);
            let gap = left - game_left - game_width as i32;
            ((0..40).contains(&gap) && game_left >= 0 && left + width as i32 <= 2410).then_some(())
        });
        desktop.focus(window_for_f12);
        desktop.xdotool("key F12");
        wait_until("the debugger to close", || {
            desktop.try_xdotool(&["search", "--name", "pacboard debugger"]).is_none().then_some(())
        });
    }
    desktop.focus_game();
    Game::new(&desktop, "builtin:maze").wait_for("frame > 60");
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ffmpeg"]
fn a_video_clip_has_sound_and_says_its_colour_space() {
    let desktop = Desktop::new();
    desktop.sandbox.write("config/pacboard/settings.toml", "clip-format = \"mp4\"\n");
    let process = desktop.start("builtin:testcard --scale 2");
    let window = desktop.focus_game();
    let game = Game::new(&desktop, "builtin:testcard");
    game.wait_for("frame > 240");
    desktop.xdotool("key F8");
    game.wait_for(&format!("frame > {} + 10", game.value("frame")));
    desktop.xdotool("key F8");
    let shown = desktop.screenshot(&window);
    desktop.xdotool("key Escape");
    process.finish().ends(0, &["pacboard-0001.mp4"]);

    let run = |program: &str, arguments: &str| {
        let output = desktop.program(program).args(arguments.split(' ')).output().unwrap();
        Ran::from(output).ends(0, &[])
    };
    let tags = [
        "color_space=bt709",
        "color_primaries=bt709",
        "color_range=tv",
        "codec_type=audio",
        "width=448",
    ];
    run("ffprobe", "-show_streams pacboard-0001.mp4").ends(0, &tags);
    // A decoder that believes the tags must get the window's colours back.
    run(
        "ffmpeg",
        "-i pacboard-0001.mp4 -sws_flags accurate_rnd+full_chroma_int -frames:v 1 first.png",
    );
    let decoded = Image::read(&desktop.sandbox.path("first.png"));
    let is_flat = |&(x, y): &(usize, usize)| {
        (0..144).all(|at| shown.at(x + at % 12 - 6, y + at / 12 - 6) == shown.at(x, y))
    };
    let spots = (1..55).flat_map(|x| (8..71).map(move |y| (8 * x, 8 * y))).filter(is_flat);
    let coloured = Vec::from_iter(spots.filter(|&(x, y)| shown.at(x, y) != 0));
    assert!(coloured.len() > 10);
    for (x, y) in coloured {
        let [ours, theirs] = [&shown, &decoded].map(|image| image.at(x, y).to_be_bytes());
        assert!(
            ours.iter().zip(theirs).all(|(a, b)| a.abs_diff(b) <= 8),
            "{ours:?}, {theirs:?} at {x}, {y}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and xwininfo"]
fn the_first_window_fits_a_small_screen_unless_a_size_is_asked_for() {
    for (arguments, expected) in [("builtin:maze", (448, 576)), ("--scale 3", (672, 864))] {
        let desktop = Desktop::of_size(1366, 768);
        let _process = desktop.start(arguments);
        assert_eq!(desktop.geometry(&desktop.focus_game()).1, expected, "{arguments}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and xwininfo"]
fn it_keeps_its_shape_where_a_window_manager_cuts_windows_down() {
    let desktop = Desktop::of_size(1366, 641).with_window_manager();
    let _process = desktop.start("builtin:maze");
    assert_eq!(desktop.geometry(&desktop.focus_game()).1, (448, 576));
}
