//! A private X server, driven by xdotool and photographed by ImageMagick.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Image, Ran, Sandbox};

/// A process that does not outlive a failed test.
pub struct Process {
    child: Option<Child>,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self { child: Some(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"))) }
    }

    pub fn child(&mut self) -> &mut Child {
        self.child.as_mut().unwrap()
    }

    /// Sends a signal, such as `INT`.
    pub fn signal(&mut self, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", self.child().id()))
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for it to end by itself.
    pub fn finish(mut self) -> Ran {
        wait_until("the process to end", || self.child().try_wait().unwrap());
        self.child.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = (child.kill(), child.wait());
        }
    }
}

/// Tries again and again. The limit is only there so that a failure ends.
#[track_caller]
pub fn wait_until<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(90) {
        if let Some(result) = attempt() {
            return result;
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    panic!("gave up waiting for {what}");
}

pub struct Desktop {
    pub sandbox: Sandbox,
    display: String,
    pub server: Process,
    _window_manager: Option<Process>,
}

impl Desktop {
    pub fn new() -> Self {
        Self::of_size(2000, 1200)
    }

    pub fn of_size(width: usize, height: usize) -> Self {
        let screen = format!("{width}x{height}x24");
        let arguments =
            ["-displayfd", "1", "-screen", "0", &screen, "-nolisten", "tcp", "-noreset"];
        let mut server = Process::start(
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.child().stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        let display = format!(":{}", number.trim());
        Self { sandbox: Sandbox::new(), display, server, _window_manager: None }
    }

    pub fn with_window_manager(self) -> Self {
        let openbox = Process::start(self.program("openbox").args(["--startup", "touch managed"]));
        wait_until("openbox", || self.sandbox.path("managed").exists().then_some(()));
        Self { _window_manager: Some(openbox), ..self }
    }

    /// Any program, on this display.
    pub fn program(&self, program: &str) -> Command {
        let mut command = self.sandbox.program(program);
        command.env("DISPLAY", &self.display);
        command
    }

    /// pacboard, on this display.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.sandbox.command(arguments);
        command.env("DISPLAY", &self.display);
        command
    }

    pub fn start(&self, arguments: &str) -> Process {
        Process::start(&mut self.command(arguments))
    }

    /// Runs xdotool with these arguments, and returns what it prints if it succeeds.
    pub fn try_xdotool(&self, arguments: &[&str]) -> Option<String> {
        let output =
            self.program("xdotool").args(arguments).output().expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Runs xdotool with arguments that are separated by spaces.
    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(&Vec::from_iter(arguments.split(' ')))
            .unwrap_or_else(|| panic!("xdotool {arguments} failed"))
    }

    /// Waits for the game's window, gives it the keyboard, and returns its id.
    pub fn focus_game(&self) -> String {
        self.focus("pacboard - .*")
    }

    /// A window's left edge and its size.
    pub fn geometry(&self, window: &str) -> (i32, (usize, usize)) {
        let output = self.program("xwininfo").args(["-id", window]).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        let number = |label: &str| -> i32 {
            let line = text.lines().find_map(|line| line.trim().strip_prefix(label));
            line.unwrap().trim().parse().unwrap()
        };
        (number("Absolute upper-left X:"), (number("Width:") as usize, number("Height:") as usize))
    }

    /// Waits for the window whose whole title matches, gives it the keyboard, and returns its id.
    pub fn focus(&self, title: &str) -> String {
        let window = wait_until(title, || {
            self.try_xdotool(&["search", "--onlyvisible", "--name", &format!("^{title}$")])
        });
        self.xdotool(&format!("windowraise {window} windowfocus --sync {window}"));
        window
    }

    pub fn screenshot(&self, window: &str) -> Image {
        let arguments = ["-silent", "-window", window, "PNG24:window.png"];
        assert!(
            self.program("import")
                .args(arguments)
                .status()
                .expect("ImageMagick is installed")
                .success()
        );
        Image::read(&self.sandbox.path("window.png"))
    }
}

/// A game in a window that has the keyboard. It is looked into by saving a state.
pub struct Game<'a> {
    desktop: &'a Desktop,
    roms: &'a str,
}

impl<'a> Game<'a> {
    pub fn new(desktop: &'a Desktop, roms: &'a str) -> Self {
        Self { desktop, roms }
    }

    /// The value of a debugger's expression, after all the keys that were sent before.
    pub fn value(&self, expression: &str) -> i64 {
        let _ = std::fs::remove_file(self.desktop.sandbox.path(&self.slot()));
        self.desktop.xdotool("key F6");
        self.saved_value(expression)
    }

    /// The same, in the state that was saved last.
    pub fn saved_value(&self, expression: &str) -> i64 {
        let sandbox = &self.desktop.sandbox;
        wait_until("a saved state", || sandbox.path(&self.slot()).exists().then_some(()));
        let arguments = format!("debug {} --headless --load-state {}", self.roms, self.slot());
        let printed =
            sandbox.run_with_input(&arguments, &format!("print {expression}")).ends(0, &[]).stdout;
        printed.split_whitespace().find_map(|word| word.parse().ok()).expect(&printed)
    }

    fn slot(&self) -> String {
        format!("data/pacboard/states/{}-1.state", self.roms.trim_start_matches("builtin:"))
    }

    #[track_caller]
    pub fn wait_for(&self, condition: &str) {
        wait_until(condition, || (self.value(condition) != 0).then_some(()));
    }

    /// Starts a game of Tidepool, with one press of each key.
    pub fn start(&self, coin_key: &str, start_key: &str) {
        self.wait_for("frame > 30");
        self.desktop.xdotool(&format!("key {coin_key}"));
        self.wait_for("[credits] == 1 && [machine_mode] == 2");
        self.desktop.xdotool(&format!("key {start_key}"));
        self.wait_for("[machine_mode] == 3");
    }
}
