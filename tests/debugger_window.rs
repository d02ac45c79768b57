//! The debugger as its manual shows it, and its window under real keys and clicks.

mod common;

use common::desktop::{Desktop, Process, wait_until};
use common::{Sandbox, repository};

// Places in the layouts that open, at a scale of 1.
const DISASSEMBLY_TAB: Spot = (45, 45);
const GO_TO_BOX: Spot = (90, 71);
const STEP_BUTTON: Spot = (130, 16);
const DE_REGISTER: Spot = (505, 119);
const GUTTER_X: usize = 14;

// The backgrounds of a selection, and of the next instruction.
const SELECTED: u32 = 0x27416B;
const CURRENT: u32 = 0x48401A;
/// The edge of the box that has the keyboard.
const FOCUSED: u32 = 0x7DB8FF;

type Spot = (usize, usize);

/// Someone at the debugger's window.
struct User<'a> {
    desktop: &'a Desktop,
    pacboard: Process,
    window: String,
}

impl<'a> User<'a> {
    fn start(desktop: &'a Desktop) -> Self {
        let pacboard = desktop.start("debug builtin:maze --mute");
        let user = Self { desktop, pacboard, window: desktop.focus("pacboard debugger") };
        user.line_in(CURRENT);
        user
    }

    fn press(&self, key: &str) {
        self.desktop.xdotool(&format!("key {key}"));
    }

    fn enter(&self, line: &str) {
        self.desktop.try_xdotool(&["type", line]).unwrap();
        self.press("Return");
    }

    /// The mouse is polled, so its button is held until `wait` has seen the window respond.
    fn hold_button(&self, (x, y): Spot, wait: impl FnOnce()) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y} mousedown 1", self.window));
        wait();
        self.desktop.xdotool("mouseup 1");
    }

    fn click(&self, spot: Spot) {
        self.hold_button(spot, || self.save());
    }

    fn go_to(&self, address: &str) {
        self.hold_button(GO_TO_BOX, || self.await_colour(GO_TO_BOX, FOCUSED));
        self.enter(address);
    }

    /// Saves `now.state` from the console, and so waits for all that was typed before.
    fn save(&self) {
        let path = self.desktop.sandbox.path("now.state");
        let _ = std::fs::remove_file(&path);
        self.enter("save now.state");
        wait_until("the state to be saved", || path.exists().then_some(()));
    }

    /// Waits until an expression is true of the window's machine.
    fn expect(&self, expression: &str) {
        wait_until(expression, || {
            self.save();
            let arguments = "debug builtin:maze --headless --load-state now.state";
            let ran =
                self.desktop.sandbox.run_with_input(arguments, &format!("assert {expression}"));
            assert!(ran.status < 2, "{ran:#?}");
            (ran.status == 0).then_some(())
        });
    }

    /// Waits for a line of code with this background, and returns its height in the window.
    fn line_in(&self, colour: u32) -> usize {
        wait_until("a marked line", || {
            let image = self.desktop.screenshot(&self.window);
            (84..560).find(|&y| image.at(420, y) == colour).map(|top| top + 8)
        })
    }

    /// Waits for a colour just above `spot`, where there is no text.
    fn await_colour(&self, (x, y): Spot, colour: u32) {
        wait_until("a colour", || {
            let image = self.desktop.screenshot(&self.window);
            (y - 12..y - 6).any(|y| image.at(x, y) == colour).then_some(())
        });
    }

    fn quit(self) {
        self.enter("quit");
        self.pacboard.finish().ends(0, &[]);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and ImageMagick"]
fn a_breakpoint_is_set_reached_stepped_from_and_kept() {
    let desktop = Desktop::new();
    let user = User::start(&desktop);
    user.click(DISASSEMBLY_TAB);
    user.save();
    user.go_to("2966");
    user.click((GUTTER_X, user.line_in(SELECTED)));
    user.save();
    user.press("F5");
    user.expect("pc == $2966");

    // The chooser opens with instructions of three and four bytes.
    user.press("F11");
    user.expect("pc == $2969");
    user.click(STEP_BUTTON);
    user.expect("pc == $296D && word[pick_target] == de");
    user.press("F8");
    user.expect("pc == $2969 && word[pick_target] != de");

    user.hold_button(DE_REGISTER, || user.await_colour(DE_REGISTER, SELECTED));
    user.await_colour(DE_REGISTER, FOCUSED);
    user.enter("abcd");
    user.expect("pc == $2969 && de == $ABCD");
    user.press("F5");
    user.expect("pc == $2966 && word[pick_target] == $ABCD");
    user.quit();

    // The breakpoint comes back, and so does the disassembly, with its box, in front of the source.
    let user = User::start(&desktop);
    user.expect("pc == 0");
    user.press("F5");
    user.expect("pc == $2966");
    user.go_to("0");
    user.line_in(SELECTED);
    user.quit();
}

#[test]
#[ignore = "needs Xvfb, openbox, xdotool and ImageMagick"]
fn a_large_scale_fits_the_screen_and_the_games_window_passes_keys_on_after_a_stop() {
    let desktop = Desktop::of_size(1920, 1080).with_window_manager();
    let pacboard = desktop.start("debug builtin:maze --mute --ui-scale 1.5 --break 2966");
    let user = User { desktop: &desktop, pacboard, window: desktop.focus("pacboard debugger") };
    let (_, (width, height)) = desktop.geometry(&user.window);
    let (_, (game_width, _)) = desktop.geometry(&desktop.focus_game());
    assert!(width + game_width <= 1920 && height <= 1040, "{width} x {height}");

    let pixels_in_current_line = || desktop.screenshot(&user.window).count(CURRENT);
    desktop.focus("pacboard debugger");
    user.expect("pc == $2966");
    desktop.focus_game();
    user.press("F10");
    user.expect("pc == $2969");
    // The zoom types nothing, or the next command would fail.
    let before = pixels_in_current_line();
    (0..4).for_each(|_| user.press("ctrl+minus"));
    wait_until("smaller lines", || (pixels_in_current_line() < before * 3 / 4).then_some(()));
    user.press("ctrl+equal");
    user.quit();
}

fn manual() -> String {
    std::fs::read_to_string(repository("docs/debugger.md")).unwrap().replace('\r', "")
}

#[test]
fn the_walk_through_in_the_manual_is_true() {
    let (manual, sandbox) = (manual(), Sandbox::new());
    let blocks =
        manual.split("```pacboard\n").skip(1).map(|rest| rest.split("```").next().unwrap());
    let script: String = blocks.collect();
    assert!(script.matches("assert ").count() >= 5, "{script}");
    sandbox.write("walk.txt", script);
    let said = ["Pinky, in chase mode", "Pinky goes right", "was last written by"];
    sandbox.run("debug builtin:maze --headless --script walk.txt").ends(0, &said);
}

#[test]
fn the_manual_lists_every_command() {
    let help = Sandbox::new().run_with_input("debug builtin:maze --headless", "help").ends(0, &[]);
    let commands = help.stdout.lines().filter(|line| line.starts_with(char::is_lowercase));
    let names: Vec<_> = commands.filter_map(|line| line.split(' ').next()).collect();
    assert!(names.contains(&"reverse-continue"), "{help:#?}");
    let manual = manual();
    for name in names {
        let has_row = |after| manual.contains(&format!("\n| `{name}{after}"));
        assert!(has_row(' ') || has_row('`'), "docs/debugger.md does not list `{name}`");
    }
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_script_in_a_window_prints_its_results_and_fails_if_it_is_cut_short() {
    let desktop = Desktop::new();
    desktop.sandbox.write("script", "frame 2\nprint frame\nuntil 3ff0\nprint 7\n");
    let pacboard = desktop.start("debug --mute --frames 5 --script script");
    let user = User { desktop: &desktop, pacboard, window: desktop.focus("pacboard debugger") };
    user.expect("frame == 5");
    user.enter("quit");
    let ran = user.pacboard.finish().ends(1, &["script, line 3", "frame limit"]);
    assert_eq!(ran.stdout, "$0002 2\n");
}
