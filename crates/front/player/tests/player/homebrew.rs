//! Programs to load: builds of a small one, and Tidepool's chips.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use pacboard_launch::{Launch, LooseFiles, Options};
use pacboard_session::Program;

/// Names that Tidepool has too, so that a note would fit any program that it strayed to.
pub const SYMBOLS: [&str; 3] = ["attract", "add_points", "own_score"];

/// A program that only kicks the watchdog. Each build has its routines at other addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Build(pub u16);

impl Build {
    pub fn files(self) -> [(&'static str, Vec<u8>); 2] {
        let [low, high] = self.0.to_le_bytes();
        let mut code = vec![0x32, 0xC0, 0x50, 0x18, 0xFB];
        code.resize(code.len() + usize::from(self.0 % 100), 0);
        let start = code.len();
        // `ld hl,BUILD` and `ret`; `inc a`, `dec b` and `ret`.
        code.extend([0x21, low, high, 0xC9, 0x3C, 0x05, 0xC9]);
        let symbols = SYMBOLS.iter().zip([0, start, start + 4]);
        let text = String::from_iter(symbols.map(|(name, at)| format!("{name} EQU 0{at:04X}H\n")));
        [("main.bin", code), ("main.sym", text.into())]
    }

    /// Builds it in `folder`, and returns the program's path.
    pub fn write(self, folder: &Path) -> PathBuf {
        fs::create_dir_all(folder).unwrap();
        for (name, bytes) in self.files() {
            fs::write(folder.join(name), bytes).unwrap();
            // Two builds must not look alike, however quickly one follows the other.
            let time = SystemTime::UNIX_EPOCH + Duration::from_secs(self.0.into());
            File::options()
                .write(true)
                .open(folder.join(name))
                .unwrap()
                .set_modified(time)
                .unwrap();
        }
        folder.join("main.bin")
    }
}

/// As when `files` are dropped on the page. `folder` is empty, or ends with a slash.
pub fn dropped(folder: &str, files: impl IntoIterator<Item = (&'static str, Vec<u8>)>) -> Options {
    let mut loose = LooseFiles::default();
    for (name, bytes) in files {
        loose.add(&format!("{folder}{name}"), bytes);
    }
    let mut options = loose.options();
    options.without_source = true;
    options
}

pub fn on_disk(path: &Path) -> Options {
    let mut options = Options::default();
    options.roms = Some(path.into());
    options
}

/// The chips of what `options` name, as `export` writes them.
pub fn chips_of(options: Options) -> Vec<(&'static str, Vec<u8>)> {
    let (_, session) = Launch::start(options).unwrap();
    let Program::Board(roms) = &session.setup().program else { panic!("it has no chips") };
    let program = ["pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j"].into_iter();
    let others: [(_, &[u8]); 5] = [
        ("pacman.5e", &roms.video.tiles),
        ("82s123.7f", &roms.video.palette),
        ("82s126.4a", &roms.video.lookup),
        ("82s126.1m", &roms.waveforms),
        ("pacman.5f", &roms.video.sprites),
    ];
    let all = program.zip(roms.program.chunks(0x1000)).chain(others);
    all.map(|(name, bytes)| (name, bytes.into())).collect()
}

/// Tidepool's chips, with one byte of a sprite changed.
pub fn repainted() -> Vec<(&'static str, Vec<u8>)> {
    let mut chips = chips_of(Options::default());
    chips.last_mut().unwrap().1[100] ^= 1;
    chips
}
