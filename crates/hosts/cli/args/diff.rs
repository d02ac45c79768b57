//! The options of `diff`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::{ChipArgs, OutputArgs};

#[derive(Args)]
#[command(after_help = "--patch and the options for your own art change NEW alone.\n\n\
    Without --out, the exit status is 1 if anything differs.")]
pub struct DiffArgs {
    /// The set or program as it was
    pub old: PathBuf,
    /// The set or program as it is
    pub new: PathBuf,
    /// Write a patch into this folder, in place of the list
    #[arg(long, value_name = "OUTDIR")]
    pub out: Option<PathBuf>,
    /// The patch's format [default: ips]
    #[arg(long, ignore_case = true, requires = "out")]
    pub format: Option<PatchFormat>,
    #[command(flatten)]
    pub output: OutputArgs,
    #[command(flatten)]
    pub chips: ChipArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PatchFormat {
    /// An IPS file for each chip, and FBNeo's .dat
    Ips,
    /// A BPS file for each chip
    Bps,
    /// MAME's cheat file
    Cheat,
}
