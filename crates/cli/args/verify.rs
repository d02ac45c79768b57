//! The options of `verify`.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct VerifyArgs {
    /// Folders, archives or single chips
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check against this set. With --write-manifest, also a name for a new one
    #[arg(long, value_name = "NAME")]
    pub set: Option<String>,
    /// More known sets: a manifest, or the output of sha256sum
    #[arg(long, value_name = "FILE")]
    pub manifest: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Record the chips as they are now, with SHA-256
    #[arg(long, value_name = "FILE")]
    pub write_manifest: Option<PathBuf>,
}
