//! A private X server, driven by xdotool and photographed by ImageMagick.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::{Image, Ran, Sandbox};

/// A process that does not outlive a failed test.
pub struct Process(Option<Child>);

impl Process {
    pub fn start(command: &mut Command) -> Self {
        Self(Some(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}"))))
    }

    pub fn child(&mut self) -> &mut Child {
        self.0.as_mut().unwrap()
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
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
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
    _server: Process,
}

impl Desktop {
    pub fn new() -> Self {
        let arguments =
            ["-displayfd", "1", "-screen", "0", "2000x1200x24", "-nolisten", "tcp", "-noreset"];
        let mut server = Process::start(
            Command::new("Xvfb").args(arguments).stdout(Stdio::piped()).stderr(Stdio::null()),
        );
        let mut number = String::new();
        BufReader::new(server.child().stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { sandbox: Sandbox::new(), display: format!(":{}", number.trim()), _server: server }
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
        let output = self
            .sandbox
            .program("xdotool")
            .env("DISPLAY", &self.display)
            .args(arguments)
            .output()
            .expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// Runs xdotool with arguments that are separated by spaces.
    pub fn xdotool(&self, arguments: &str) -> String {
        self.try_xdotool(&Vec::from_iter(arguments.split(' ')))
            .unwrap_or_else(|| panic!("xdotool {arguments} failed"))
    }

    /// Waits for the window with exactly this title, gives it the keyboard, and returns its id.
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
            self.sandbox
                .program("import")
                .env("DISPLAY", &self.display)
                .args(arguments)
                .status()
                .expect("ImageMagick is installed")
                .success()
        );
        Image::read(&self.sandbox.path("window.png"))
    }
}
