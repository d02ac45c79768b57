//! The options of `verify`.

use std::path::PathBuf;

use clap::Args;

use super::OutputArgs;

#[derive(Args)]
pub struct VerifyArgs {
    /// Folders, archives or single chips
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check against this set. With --write-manifest, also a name for a new one
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// More known sets: a manifest, a list of checksums, or a DAT or XML file
    #[arg(long, value_name = "FILE")]
    pub manifest: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Print one line for each set
    #[arg(long, conflicts_with = "json")]
    pub brief: bool,
    /// Also run each set with no window, and report whether it comes up
    #[arg(long)]
    pub boot: bool,
    /// With --boot: names for the program's addresses, so that its ghosts can be checked
    #[arg(long, value_name = "FILE", requires = "boot")]
    pub symbols: Vec<PathBuf>,
    /// Record the chips as they are now, with SHA-256
    #[arg(long, value_name = "OUTFILE")]
    pub write_manifest: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}
