//! pacboard.exe, from the zip that `.ci/package` makes, under Wine. `.ci/run` runs this after that.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use crate::common::desktop::{Desktop, Process, wait_until};
use crate::common::{Image, Ran, Sandbox, repository};

const EXE: &str = "pacboard/pacboard.exe";
/// A place in the source code, in the debugger's standard layout.
const IN_THE_SOURCE: (usize, usize) = (400, 300);
/// The background of the next instruction.
const CURRENT: u32 = 0x48401A;

/// A new Windows, with the zip unpacked in the sandbox.
struct Wine {
    desktop: Desktop,
}

impl Wine {
    fn new() -> Self {
        let wine = Self { desktop: Desktop::new().with_window_manager() };
        let sandbox = wine.sandbox();
        let dist = repository("target/dist");
        let zip = sandbox.list(&dist).into_iter().find(|name| name.ends_with(".zip"));
        let zip = File::open(format!("{dist}/{}", zip.expect(".ci/package made a zip"))).unwrap();
        let mut zip = zip::ZipArchive::new(zip).unwrap();
        zip.extract_unwrapped_root_dir(sandbox.path("pacboard"), |_| true).unwrap();

        wine.run_tool("wineboot", &["--init"]);
        let compiler = "x86_64-w64-mingw32-gcc";
        let library = "prefix/drive_c/windows/system32/bcryptprimitives.dll";
        let [prng, explorer] =
            ["prng", "explorer"].map(|it| repository(&format!("tests/wine/{it}.c")));
        wine.run_tool(compiler, &["-shared", &prng, "-ladvapi32", "-o", library]);
        wine.run_tool(compiler, &[&explorer, "-o", "explorer.exe"]);
        wine
    }

    fn sandbox(&self) -> &Sandbox {
        &self.desktop.sandbox
    }

    /// Wine's own services keep a pipe open, so what is printed goes to files.
    fn program(&self, program: &str) -> Command {
        let log = |name| File::create(self.sandbox().path(name)).unwrap();
        let mut command = self.desktop.program(program);
        command.env("WINEPREFIX", self.sandbox().path("prefix")).env("WINEDEBUG", "-all");
        // These would offer to download things, and add to the desktop's menus.
        command.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=;explorer.exe=n,b");
        command.stdout(log("stdout")).stderr(log("stderr"));
        command
    }

    fn run_tool(&self, program: &str, arguments: &[&str]) {
        let status = self.program(program).args(arguments).status().expect(program);
        assert!(status.success(), "{program}: {}", self.sandbox().text("stderr"));
    }

    fn start(&self, arguments: &str) -> Process {
        Process::start(self.program("wine").args(arguments.split(' ')))
    }

    fn finish(&self, process: Process) -> Ran {
        let status = process.finish().status;
        Ran { status, stdout: self.sandbox().text("stdout"), stderr: self.sandbox().text("stderr") }
    }

    fn run(&self, arguments: &str) -> Ran {
        self.finish(self.start(&format!("{EXE} {arguments}")))
    }
}

impl Drop for Wine {
    fn drop(&mut self) {
        for option in ["--kill", "--wait"] {
            let _ = self.program("wineserver").arg(option).status();
        }
    }
}

#[test]
#[ignore = "needs Wine, MinGW, Xvfb, openbox and the packages"]
fn the_windows_package_works() {
    // One test, because a new Windows takes long to make.
    let wine = Wine::new();
    runs_as_on_linux(&wine);
    wine.run("verify pacboard/roms.example").ends(0, &["The set is complete"]);
    wine.run("verify pacboard/roms.example --write-manifest PACBOARD\\ROMS.EXAMPLE\\TESTCARD.6E")
        .ends(2, &["would destroy"]);
    stops_in_its_window_where_the_wheel_scrolls(&wine);
    plays_a_zip_that_is_dropped_on_it(&wine);
}

fn runs_as_on_linux(wine: &Wine) {
    let sandbox = wine.sandbox();
    sandbox.copy("tests/fixtures/tidepool.inputs");
    let play = "--headless --inputs tidepool.inputs";
    sandbox.run(&format!("{play} --frames 700 --save-state middle")).ends(0, &[]);
    sandbox.run(&format!("{play} --frames 1500 --out linux")).ends(0, &[]);
    wine.run(&format!("{play} --frames 1500 --out replayed")).ends(0, &[]);
    wine.run(&format!("{play} --frames 1500 --load-state middle --out loaded")).ends(0, &[]);
    for name in ["ram-001500.bin", "regs-001500.json", "frame-001500.png"] {
        let read = |folder| sandbox.read(&format!("{folder}/{name}"));
        assert!(read("replayed") == read("linux") && read("loaded") == read("linux"), "{name}");
    }
    assert!(sandbox.read("replayed/audio.wav") == sandbox.read("linux/audio.wav"));
}

fn stops_in_its_window_where_the_wheel_scrolls(wine: &Wine) {
    let (desktop, sandbox) = (&wine.desktop, wine.sandbox());
    sandbox.write("script", "break 2966\r\ncontinue\r\nassert pc == $2966\r\nsave stopped\r\n");
    let pacboard = wine.start(&format!("{EXE} debug --mute --script script"));
    wait_until("the stop", || sandbox.path("stopped").exists().then_some(()));
    let window = desktop.focus("pacboard debugger");

    let (x, y) = IN_THE_SOURCE;
    let current_line = |image: Image| (84..560).find(|&y| image.at(x, y) == CURRENT);
    let before = wait_until("the current line", || current_line(desktop.screenshot(&window)));
    desktop.xdotool(&format!("mousemove --window {window} {x} {y}"));
    wait_until("the source to scroll", || {
        desktop.xdotool("click 5");
        current_line(desktop.screenshot(&window)).is_none_or(|now| now < before).then_some(())
    });

    desktop.xdotool("type quit");
    desktop.xdotool("key Return");
    wine.finish(pacboard).ends(0, &[]);
    let user = sandbox.list("prefix/drive_c/users").into_iter().find(|name| name != "Public");
    let kept = format!("prefix/drive_c/users/{}/AppData/Roaming/pacboard", user.unwrap());
    assert!(!sandbox.list(&kept).is_empty(), "the breakpoint is kept in the usual folder");
}

fn plays_a_zip_that_is_dropped_on_it(wine: &Wine) {
    let (desktop, sandbox) = (&wine.desktop, wine.sandbox());
    sandbox.run("export builtin:maze set").ends(0, &[]);
    let mut zip = zip::ZipWriter::new(File::create(sandbox.path("game.zip")).unwrap());
    for name in sandbox.list("set") {
        zip.start_file(&name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(&sandbox.read(&format!("set/{name}"))).unwrap();
    }
    zip.finish().unwrap();
    let dropped = format!("Z:{}", sandbox.path("game.zip").display()).replace('/', "\\");
    let drop_it = || wine.start(&format!("./explorer.exe {} {dropped}", EXE.replace('/', "\\")));

    let explorer = drop_it();
    let window = desktop.focus("pacboard - Tidepool");
    wait_until("a picture", || {
        let image = desktop.screenshot(&window);
        (image.count(0) < image.pixels.len() - 1000).then_some(())
    });
    desktop.xdotool("key alt+F4");
    wine.finish(explorer).ends(0, &[]);

    // Its console would close at once, so the error is shown in a box.
    fs::write(sandbox.path("game.zip"), "PK\x03\x04 and no more").unwrap();
    let explorer = drop_it();
    desktop.focus("pacboard cannot go on");
    desktop.xdotool("key Return");
    wine.finish(explorer).ends(2, &["damaged"]);
}
