//! `pacboard manpages`.

use std::path::Path;

use clap::CommandFactory;
use clap_mangen::Man;
use pacboard_files::{self as files, Gate, Kind};

use crate::args::Cli;

pub fn write(folder: &Path, gate: &Gate) -> anyhow::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let mut pages = Vec::new();
    for command in command.get_subcommands().chain([&command]) {
        let page = Man::new(command.clone());
        let booking = gate.book(&folder.join(page.get_filename()), Kind::ManPage)?;
        pages.push((page, booking));
    }
    files::create_folder(folder)?;
    for (page, booking) in pages {
        let mut text = Vec::new();
        page.render(&mut text)?;
        booking.write(&text)?;
    }
    Ok(())
}
