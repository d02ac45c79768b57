//! The options of `disasm`.

use std::path::PathBuf;

use clap::Args;

use super::ChipArgs;

#[derive(Args)]
pub struct DisasmArgs {
    /// What to list [default: the built-in game]
    pub roms: Option<PathBuf>,
    /// The first address, or a label
    #[arg(long, value_name = "ADDR")]
    pub from: Option<String>,
    /// The last [default: the end of the program]
    #[arg(long, value_name = "ADDR")]
    pub to: Option<String>,
    /// Print source that pasmo assembles to the same bytes
    #[arg(long)]
    pub source: bool,
    #[command(flatten)]
    pub chips: ChipArgs,
}
