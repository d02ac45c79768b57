//! The options of `export`.

use std::path::PathBuf;

use clap::Args;

use super::{ChipArgs, OutputArgs};

#[derive(Args)]
pub struct ExportArgs {
    /// What to take the chips from
    pub roms: PathBuf,
    /// Where to write them
    #[arg(value_name = "OUTDIR")]
    pub dir: PathBuf,
    /// Write the graphics, colours and sounds as pictures and text that can be edited
    #[arg(long)]
    pub art: bool,
    /// Write each chip whose fault is proved as it should be, and leave out any other bad one
    #[arg(long, conflicts_with_all = ["art", "origin", "patch", "arcade_art", "tiles", "sprites", "palette", "lookup", "waveforms"])]
    pub repair: bool,
    #[command(flatten)]
    pub chips: ChipArgs,
    #[command(flatten)]
    pub output: OutputArgs,
}
