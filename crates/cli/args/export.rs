//! The options of `export`.

use std::path::PathBuf;

use clap::Args;

use super::ChipArgs;

#[derive(Args)]
pub struct ExportArgs {
    /// What to take the chips from
    pub roms: PathBuf,
    /// Where to write them
    pub dir: PathBuf,
    #[command(flatten)]
    pub chips: ChipArgs,
}
