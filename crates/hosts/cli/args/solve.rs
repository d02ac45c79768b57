//! The options of `solve`.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

use super::{BoardArgs, ChipArgs, OutputArgs, PracticeArgs};

#[derive(Args)]
#[command(args_override_self = true)]
pub struct SolveArgs {
    /// The game to play [default: the built-in one]
    pub roms: Option<PathBuf>,
    /// Write the pattern, as an inputs file that plays from power-on
    #[arg(long, value_name = "OUTFILE")]
    pub out: PathBuf,
    /// Clear the level as soon as can be, or for the most points
    #[arg(long, default_value = "clear", ignore_case = true)]
    pub goal: Goal,
    /// How early or late each move of the stick may be
    #[arg(long, value_name = "FRAMES", default_value_t = 2, value_parser = value_parser!(u8).range(0..=30))]
    pub slack: u8,
    /// Draw the route as a PNG, to print
    #[arg(long, value_name = "OUTFILE")]
    pub map: Option<PathBuf>,
    /// How hard to search, from 1 to 100. Time and memory grow in step with it
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u8).range(1..=100))]
    pub effort: u8,
    /// How many cores to use, which does not change the answer [default: all]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// Start from a saved state, with its model, switches and practice options
    #[arg(long, value_name = "FILE", conflicts_with = "level")]
    pub load_state: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub practice: PracticeArgs,
    #[command(flatten)]
    pub chips: ChipArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Goal {
    Clear,
    Score,
}
