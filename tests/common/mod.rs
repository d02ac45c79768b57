//! Running the real binary, each test in a folder and a home of its own.
#![allow(dead_code, reason = "each test binary uses a different part")]

pub mod desktop;

use std::fs;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

/// A path within the repository.
pub fn repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A program that prints `text`, writes `verdict`, and then kicks the watchdog for ever.
pub fn test_program(text: &[u8], verdict: u8) -> Vec<u8> {
    let prints = text.iter().flat_map(|&byte| [0x3E, byte, 0x32, 0xA0, 0x50]);
    prints.chain([0x3E, verdict, 0x32, 0xA1, 0x50, 0x32, 0xC0, 0x50, 0x18, 0xFB]).collect()
}

pub struct Sandbox(TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }
}

impl Ran {
    /// Asserts the exit status, and that each of `texts` was printed somewhere.
    #[track_caller]
    pub fn ends(self, status: i32, texts: &[&str]) -> Self {
        assert_eq!(self.status, status, "{self:#?}");
        for text in texts {
            assert!(
                self.stdout.contains(text) || self.stderr.contains(text),
                "no `{text}` in {self:#?}"
            );
        }
        self
    }
}

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Copies a file in from the repository, under its own name.
    pub fn copy(&self, path: &str) {
        fs::copy(repository(path), self.path(path.rsplit('/').next().unwrap())).unwrap();
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Any program, with no display, no sound, and all its folders in the sandbox.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "PULSE_SERVER", "PACBOARD_ROMPATH"] {
            command.env_remove(name);
        }
        command.envs(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, self.0.path())));
        command.env("XDG_CONFIG_HOME", self.path("config")).env("XDG_DATA_HOME", self.path("data"));
        command.env("ALSA_CONFIG_PATH", self.path("alsa.conf"));
        command
    }

    /// pacboard, with arguments that are separated by spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(env!("CARGO_BIN_EXE_pacboard"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Ran {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        child.wait_with_output().unwrap().into()
    }
}

/// A picture, as `0xRRGGBB`.
#[derive(PartialEq)]
pub struct Image {
    pub width: usize,
    pub pixels: Vec<u32>,
}

impl Image {
    pub fn read(path: &Path) -> Self {
        let mut decoder = png::Decoder::new(BufReader::new(fs::File::open(path).unwrap()));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels = bytes
            .chunks(frame.color_type.samples())
            .map(|p| u32::from_be_bytes([0, p[0], p[1 % p.len()], p[2 % p.len()]]));
        Self { width: frame.width as usize, pixels: pixels.collect() }
    }

    pub fn size(&self) -> (usize, usize) {
        (self.width, self.pixels.len() / self.width)
    }

    pub fn to_rgb(&self) -> Vec<u8> {
        self.pixels.iter().flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1)).collect()
    }

    pub fn at(&self, x: usize, y: usize) -> u32 {
        self.pixels[y * self.width + x]
    }

    pub fn count(&self, colour: u32) -> usize {
        self.pixels.iter().filter(|&&pixel| pixel == colour).count()
    }
}

/// The frequency of a tone, from the first to the last time that it rises through zero.
pub fn pitch(samples: &[i16], rate: u32) -> f64 {
    let (mut rises, mut is_low) = (Vec::new(), false);
    for (at, &sample) in samples.iter().enumerate() {
        rises.extend((is_low && sample > 300).then_some(at));
        is_low = sample < -300 || is_low && sample <= 300;
    }
    assert!(rises.len() > 20, "there is no tone");
    (rises.len() - 1) as f64 * f64::from(rate) / (rises[rises.len() - 1] - rises[0]) as f64
}
