//! Playing every day: any keyboard, a full screen, the menu and a pad.

use crate::common::desktop::{Desktop, Game, Process, wait_until};
use crate::common::{Image, Sandbox};

/// X11's codes for the keys where a US keyboard has these.
const KEY_1: &str = "10";
const KEY_5: &str = "14";
const KEY_W: &str = "25";
const KEY_A: &str = "38";

/// The buttons of an inputs file, in the order in which they went down. Presses may overlap, as a
/// tap on a coin or start button lasts several frames.
pub fn presses(sandbox: &Sandbox, name: &str) -> Vec<String> {
    let text = sandbox.text(name);
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    let (mut presses, mut before) = (Vec::new(), Vec::new());
    for buttons in lines.filter_map(|line| line.split(' ').nth(1)) {
        let held = Vec::from_iter(buttons.split('+').filter(|&button| button != "none"));
        presses.extend(held.iter().filter(|it| !before.contains(*it)).map(|it| it.to_string()));
        before = held;
    }
    presses
}

#[test]
#[ignore = "needs Xvfb, openbox, setxkbmap and xdotool"]
fn a_game_starts_on_any_layout_and_with_an_absent_input_method() {
    let desktop = Desktop::new().with_window_manager();
    let game = Game::new(&desktop, "builtin:maze");
    for (layout, input_method, coin, start) in [
        ("us", "", KEY_5, KEY_1),
        ("fr", "", KEY_5, KEY_1),
        ("cz", "", KEY_5, KEY_1),
        ("ru", "", KEY_5, KEY_1),
        ("us", "@im=ibus", "84", "Return"),
    ] {
        assert!(desktop.program("setxkbmap").arg(layout).status().unwrap().success());
        let mut command = desktop.command("--scale 1 --record-inputs keys");
        let process = Process::start(command.env("XMODIFIERS", input_method));
        desktop.focus_game();
        game.start(coin, start);
        for key in [KEY_W, KEY_A] {
            desktop.xdotool(&format!("key {key}"));
            game.wait_for(&format!("frame > {} + 5", game.value("frame")));
        }
        desktop.xdotool("key Escape Down Return");
        process.finish().ends(0, &[]);
        let pressed = presses(&desktop.sandbox, "keys");
        assert_eq!(pressed, ["coin1", "start1", "up", "left"], "{layout} {input_method}");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_held_key_does_not_repeat() {
    let desktop = Desktop::new();
    let process = desktop.start("--scale 1");
    desktop.focus_game();
    let game = Game::new(&desktop, "builtin:maze");
    desktop.xdotool("key p");
    let paused = game.value("frame");
    // The server repeats a key after 660 ms.
    desktop.xdotool("keydown n sleep 1.2 keyup n");
    assert_eq!(game.value("frame"), paused + 1);
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
}

/// The first and last row that are not black.
fn lit_rows(image: &Image) -> Option<(usize, usize)> {
    let first = image.pixels.iter().position(|&pixel| pixel != 0)?;
    let last = image.pixels.iter().rposition(|&pixel| pixel != 0)?;
    Some((first / image.width, last / image.width))
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn the_picture_fills_the_screen_and_comes_back_with_or_without_a_window_manager() {
    for desktop in [Desktop::of_size(640, 480).with_window_manager(), Desktop::of_size(640, 480)] {
        let process = desktop.start("builtin:testcard --scale 1 --fullscreen --record-inputs keys");
        let window = desktop.focus_game();
        for size @ (_, height) in [(640, 480), (224, 288), (640, 480)] {
            wait_until(&format!("a picture of {size:?}"), || {
                let image = desktop.screenshot(&window);
                let (top, bottom) = lit_rows(&image)?;
                (image.size() == size && top < height / 16 && bottom > height * 15 / 16)
                    .then_some(())
            });
            desktop.xdotool("key alt+Return");
        }
        wait_until("the window", || (desktop.geometry(&window).1 == (224, 288)).then_some(()));
        desktop.xdotool("key Escape");
        process.finish().ends(0, &[]);
        assert_eq!(presses(&desktop.sandbox, "keys"), [""; 0]);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool"]
fn a_switch_and_the_high_score_are_there_after_a_restart() {
    let desktop = Desktop::new().with_window_manager();
    let game = Game::new(&desktop, "builtin:maze");
    let own_settings = "scale = 1 # mine\n";
    desktop.sandbox.write("config/pacboard/settings.toml", own_settings);

    let process = desktop.start("");
    desktop.focus("pacboard - Tidepool");
    // Switches, then Lives.
    desktop.xdotool("key F10 Down Down Return Down Right F10");
    game.start("5", "1");
    assert_eq!(game.value("[lives_per_game]"), 5);
    desktop.xdotool("keydown Tab");
    game.wait_for("[score_p1] + [score_p1 + 1] > 0");
    desktop.xdotool("keyup Tab key p");
    let best = "[high_score] + 256 * [high_score + 1]";
    let score = game.value(best);
    assert!(score > 0);
    desktop.xdotool("key Escape Down Return");
    process.finish().ends(0, &[]);

    let process = desktop.start("");
    desktop.focus_game();
    game.wait_for(&format!("{best} == {score} && [lives_per_game] == 5"));
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
    assert_eq!(desktop.sandbox.text("config/pacboard/settings.toml"), own_settings);

    let check = format!("frame 120\nassert {best} == 0 && [lives_per_game] == 3");
    desktop.sandbox.run_with_input("debug --headless", &check).ends(0, &[]);
}

/// A pad's events in evemu's form. The same round is played again and again, because a script
/// cannot wait for the game: coin, start, d-pad up, stick right, and in the menu "Save a state".
fn pad_script() -> String {
    const SELECT: &str = "0001 013a";
    const START: &str = "0001 013b";
    const SOUTH: &str = "0001 0130";
    const MODE: &str = "0001 013c";
    const STICK_X: &str = "0003 0000";
    const DPAD_Y: &str = "0003 0011";
    let down = (DPAD_Y, 1);
    let round = [
        [(SELECT, 1), (START, 1), (DPAD_Y, -1), (STICK_X, 32767), (MODE, 1)].as_slice(),
        &[down, down, down, down, (SOUTH, 1), (SOUTH, 1)],
    ];
    let mut script = String::from("# EVEMU 1.2\n");
    let mut milliseconds = 0;
    for (control, value) in round.concat().repeat(70) {
        for value in [value, 0] {
            let time = format!("{}.{:03}000", milliseconds / 1000, milliseconds % 1000);
            script += &format!("E: {time} {control} {value}\nE: {time} 0000 0000 0\n");
            milliseconds += if control == STICK_X { 150 } else { 50 };
        }
    }
    script
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_pad_alone_inserts_a_coin_starts_steers_and_works_the_menu() {
    let desktop = Desktop::new();
    desktop.sandbox.copy("tests/fixtures/pad/pad.umockdev");
    desktop.sandbox.copy("tests/fixtures/pad/pad.ioctl");
    desktop.sandbox.write("pad.events", pad_script());
    let mut command = desktop.program("umockdev-run");
    command.args(
        "-d pad.umockdev -i /dev/input/event9=pad.ioctl -e /dev/input/event9=pad.events --"
            .split(' '),
    );
    command.arg(env!("CARGO_BIN_EXE_pacboard")).args(["--scale", "1", "--record-inputs", "moves"]);
    let mut process = Process::start(&mut command);

    // Only the menu can have saved this. The player sets off to the left, and heading 0 is right.
    let game = Game::new(&desktop, "builtin:maze");
    let is_steered = "[machine_mode] == 3 && [score_p1] + [score_p1 + 1] > 0 && [pac_heading] == 0";
    wait_until("a steered game in slot 1", || (game.saved_value(is_steered) != 0).then_some(()));
    process.signal("TERM");
    process.finish();
    let pressed = presses(&desktop.sandbox, "moves");
    for button in ["coin1", "start1", "up", "right"] {
        assert!(pressed.iter().any(|own| own == button), "no {button} in {pressed:?}");
    }
}

#[test]
fn the_later_setting_wins_and_its_file_is_named() {
    let sandbox = Sandbox::new();
    let [own, menu] = ["settings", "menu"].map(|name| format!("config/pacboard/{name}.toml"));
    let shows = |lines: &[&str]| sandbox.run("settings").ends(0, lines);
    sandbox.write(&own, "volume = 80\n");
    // This is how 0.2.0 wrote it.
    sandbox.write(&menu, "version = 1\nvolume = 20\nmute = true\n");
    shows(&["volume = 20 # from menu.toml", "scale = 3\n"]);

    let file = std::fs::File::options().write(true).open(sandbox.path(&menu)).unwrap();
    file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    let printed = shows(&["volume = 80 # from settings.toml", "mute = true # from menu.toml"]);
    sandbox.write(&own, printed.stdout);
    shows(&["volume = 80", "mute = true"]);
}

#[test]
fn a_game_is_found_by_name_on_the_rom_path_of_the_settings_but_not_when_headless() {
    let sandbox = Sandbox::new();
    sandbox.write("config/pacboard/settings.toml", "rom-path = '~/Games'\n");
    sandbox.run("export builtin:maze Games/mine").ends(0, &[]);
    // With no display, a set that is found gets as far as the window.
    sandbox.run("mine").ends(2, &["no display"]);
    sandbox.run("mine --headless --frames 1").ends(2, &["no such file"]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn the_mouse_alone_opens_the_menu_and_changes_the_game() {
    let desktop = Desktop::new();
    let process = desktop.start("--scale 1");
    let window = desktop.focus_game();
    // Each press lasts until a frame has been drawn for it, as the window only looks at the buttons.
    let click = |button: u8, y: usize| {
        desktop.xdotool(&format!("mousemove --window {window} 100 {y}"));
        let before = desktop.screenshot(&window);
        let page_top = |image: &Image| image.pixels.iter().position(|&pixel| pixel == 0x0C1226);
        desktop.xdotool(&format!("mousedown {button}"));
        wait_until("another page", || {
            (page_top(&desktop.screenshot(&window)) != page_top(&before)).then_some(())
        });
        desktop.xdotool(&format!("mouseup {button} sleep 0.2"));
    };
    click(3, 10);
    // Games, and then the test card.
    click(1, 100);
    click(1, 143);
    desktop.focus("pacboard - Test card");
    desktop.xdotool("key Escape");
    process.finish().ends(0, &[]);
}
