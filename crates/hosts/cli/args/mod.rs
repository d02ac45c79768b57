//! The command line.
//!
//! A path that is written has the value name `OUTFILE` or `OUTDIR`, and one that is read has
//! another. The tests of the gate find every output by that.

mod diff;
mod disasm;
mod export;
mod solve;
mod verify;
mod view;

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use pacboard_launch::Ram;
use pacboard_session::Allowance;

pub use diff::*;
pub use disasm::*;
pub use export::*;
pub use solve::*;
pub use verify::*;
pub use view::*;

/// A cycle-level emulator of Namco's 1980 Pac-Man arcade board
#[derive(Parser)]
#[command(name = "pacboard", version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(
    after_help = "With no command, `run` is meant; with no ROMS, the built-in game. In the window, F1 shows the keys.\n\n\
    Exit status: 0 success; 1 what was checked is wrong; 2 the command or its input could not be used; 130 interrupted."
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args, Clone, Copy, Default)]
pub struct OutputArgs {
    /// Let an output replace a file of another kind, such as a chip or an archive
    #[arg(long)]
    pub force: bool,
}

impl OutputArgs {
    /// The gate through which every file of one command is written.
    pub fn gate(self) -> pacboard_files::Gate {
        pacboard_files::Gate::new(self.force)
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a ROM set or a program
    Run(RunArgs),
    /// Play under the debugger, in a window or from a script
    Debug(DebugArgs),
    /// Debug from an editor, through the Debug Adapter Protocol on standard input and output
    Dap,
    /// Say which set some chips are, whether each is good, and what to fix
    Verify(VerifyArgs),
    /// Run test programs and report their verdicts
    Test(TestArgs),
    /// Find moves of the stick that clear a level, and draw their route
    Solve(SolveArgs),
    /// Write chip files under MAME's names
    Export(ExportArgs),
    /// Say what differs between two sets, or write that as a patch
    Diff(DiffArgs),
    /// Print a labelled listing
    Disasm(DisasmArgs),
    /// Measure speed, drawing every frame and rendering all sound
    Bench(BenchArgs),
    /// Print the keys and preferences in force, as a settings file
    Settings,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Write the manual pages into a folder
    Manpages {
        #[arg(value_name = "OUTDIR")]
        folder: PathBuf,
        #[command(flatten)]
        output: OutputArgs,
    },
}

/// Which chips to take, and what to call their addresses.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Chips")]
pub struct ChipArgs {
    /// Which set to take from ROMS, where that is ambiguous
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// More known sets
    #[arg(long, value_name = "FILE")]
    pub manifest: Vec<PathBuf>,
    /// Names and source lines; builtin:pacman or builtin:maze forces that game's
    #[arg(long, value_name = "FILE")]
    pub symbols: Vec<PathBuf>,
    /// Where a raw binary goes, in hex
    #[arg(long, value_name = "ADDR", value_parser = hex_address)]
    pub origin: Option<u16>,
    /// A hack to apply: an IPS, BPS or .dat file, a folder or zip of them, or CHIP=FILE
    #[arg(long, value_name = "PATH")]
    pub patch: Vec<PathBuf>,
    /// For a program that expects the arcade's order of tiles and its colour numbers
    #[arg(long)]
    pub arcade_art: bool,
    /// Your own tiles (chip 5E): a PNG, a raw chip, or builtin:arcade for the arcade's order
    #[arg(long, value_name = "FILE")]
    pub tiles: Option<PathBuf>,
    /// Your own sprites (chip 5F): a PNG or a raw chip
    #[arg(long, value_name = "FILE")]
    pub sprites: Option<PathBuf>,
    /// Your own palette (chip 7F): text, a raw chip or builtin:arcade
    #[arg(long, value_name = "FILE")]
    pub palette: Option<PathBuf>,
    /// Your own colours (chip 4A): text, a raw chip or builtin:arcade
    #[arg(long, value_name = "FILE")]
    pub lookup: Option<PathBuf>,
    /// Your own waveforms (chip 1M): text or a raw chip
    #[arg(long, value_name = "FILE")]
    pub waveforms: Option<PathBuf>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Board")]
pub struct BoardArgs {
    /// The real board, or MAME 0.251's simplifications [default: board]
    #[arg(long, ignore_case = true)]
    pub model: Option<Model>,
    /// A switch: coinage, lives, bonus, difficulty, names, cabinet, rack-test, or dsw1 in hex
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    pub dip: Vec<String>,
    /// What RAM holds at power-on: zero, or random:SEED
    #[arg(long, value_name = "FILL")]
    pub ram: Option<Ram>,
    /// Play an inputs file
    #[arg(long, value_name = "FILE")]
    pub inputs: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    Board,
    Mame,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Practice")]
pub struct PracticeArgs {
    /// Start each game at this level
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256))]
    pub level: Option<u16>,
    /// Only frightened ghosts can be touched
    #[arg(long)]
    pub invincible: bool,
    /// Leave the ghosts out
    #[arg(long)]
    pub no_ghosts: bool,
    /// A death costs no life
    #[arg(long)]
    pub infinite_lives: bool,
    /// Mend the "up" overflow and level 256
    #[arg(long)]
    pub bugfix: bool,
    /// Touch by sharing a tile, or by overlapping boxes [default: tile]
    #[arg(long, value_name = "RULE")]
    pub collision: Option<Collision>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Collision {
    Tile,
    Box,
}

#[derive(Args, Clone)]
pub struct RunArgs {
    /// A folder, .zip or .7z; a program (.bin, .rom, .hex, .ihx, .com); builtin:maze or builtin:testcard
    pub roms: Option<PathBuf>,
    /// No window, no audio device, no pacing, and no settings read or written
    #[arg(long)]
    pub headless: bool,
    /// Stop at frame N, counted from power-on
    #[arg(long, value_name = "N", value_parser = frame())]
    pub frames: Option<u64>,
    /// Write the last frame's picture, RAM and registers, and all the sound, into a folder
    #[arg(long, value_name = "OUTDIR")]
    pub out: Option<PathBuf>,
    /// Dump these frames too
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = frame(), requires = "out")]
    pub dump_frames: Vec<u64>,
    /// Write an inputs file that replays this run
    #[arg(long, value_name = "OUTFILE")]
    pub record_inputs: Option<PathBuf>,
    /// Save a state on stopping
    #[arg(long, value_name = "OUTFILE")]
    pub save_state: Option<PathBuf>,
    /// Start from a saved state, with its model, switches and practice options
    #[arg(long, value_name = "FILE")]
    pub load_state: Option<PathBuf>,
    /// Learn a pattern from `pacboard solve`, or builtin:maze: see its route, and rewind on leaving it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["inputs", "load_state"])]
    pub follow: Option<PathBuf>,
    /// Write a line of JSON for each ghost decision
    #[arg(long, value_name = "OUTFILE")]
    pub ghost_log: Option<PathBuf>,
    /// Report what might not work on a real board
    #[arg(long)]
    pub lint: bool,
    #[command(flatten)]
    pub homebrew: HomebrewArgs,
    /// Start again whenever the program is rebuilt
    #[arg(long, requires = "roms")]
    pub watch: bool,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub view: ViewArgs,
    #[command(flatten)]
    pub practice: PracticeArgs,
    #[command(flatten)]
    pub chips: ChipArgs,
}

#[derive(Args, Clone)]
pub struct HomebrewArgs {
    /// Leave out a lint: KIND, KIND@PLACE or @PLACE, where PLACE is a label, FILE:LINE or an address
    #[arg(long, value_name = "KIND", requires = "lint")]
    pub allow: Vec<Allowance>,
    /// Write which lines of source have run, as an lcov tracefile
    #[arg(long, value_name = "OUTFILE")]
    pub lcov: Option<PathBuf>,
}

#[derive(Args)]
pub struct DebugArgs {
    /// Set a breakpoint, as the `break` command does. A window then runs to it
    #[arg(long = "break", value_name = "ADDR")]
    pub breaks: Vec<String>,
    /// Commands to carry out. With --headless, the default is standard input
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    #[command(flatten)]
    pub run: RunArgs,
}

#[derive(Args)]
pub struct TestArgs {
    /// Programs, or folders of them
    #[arg(required = true, value_name = "PROGRAM")]
    pub programs: Vec<PathBuf>,
    /// Fail with no verdict by this frame [default: 3600; 2000000 for .com]
    #[arg(long, value_name = "N", value_parser = frame())]
    pub frames: Option<u64>,
    /// Run to this frame and pass there, with no verdict needed
    #[arg(long, value_name = "FRAME", value_parser = frame(), conflicts_with = "frames")]
    pub at: Option<u64>,
    /// Text that must appear in the output
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub expect: Vec<String>,
    /// Text that must not [default for .com, with neither option: ERROR, FAILED]
    #[arg(long, value_name = "TEXT", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub reject: Vec<String>,
    /// What the picture must be at --at, or else in the first whole frame after the verdict
    #[arg(long, value_name = "PNG")]
    pub golden: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "OUTFILE")]
    pub junit: Option<PathBuf>,
    /// Fail on what might not work on a real board
    #[arg(long)]
    pub lint: bool,
    #[command(flatten)]
    pub homebrew: HomebrewArgs,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub chips: ChipArgs,
}

#[derive(Args)]
pub struct BenchArgs {
    /// What to run [default: the built-in game]
    pub roms: Option<PathBuf>,
    /// How many frames to run
    #[arg(long, value_name = "N", default_value_t = 18_000, value_parser = value_parser!(u64).range(1..1 << 40))]
    pub frames: u64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub chips: ChipArgs,
}

fn frame() -> clap::builder::RangedU64ValueParser {
    value_parser!(u64).range(0..1 << 40)
}

fn hex_address(text: &str) -> Result<u16, &'static str> {
    pacboard_files::parse_hex(text).ok_or("write an address in hex, such as 2000 or 0x2000")
}
