//! `--watch`: starting again when the program has been rebuilt.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use pacboard_debugger::Debugger;
use pacboard_files::shown;
use pacboard_symbols::Symbols;

use crate::args::RunArgs;
use crate::launch::{self, Loader};
use crate::terminal;

/// The files are looked at this often, and must look the same twice running to be loaded.
const INTERVAL: Duration = Duration::from_millis(150);

type Stamps = Vec<(PathBuf, u64, Option<SystemTime>)>;

pub struct Reloader<'a> {
    args: &'a RunArgs,
    loaded: Stamps,
    seen: Stamps,
    seen_at: Instant,
    /// Breakpoints whose labels are not in this build. They may be in the next.
    dormant: Vec<String>,
}

impl<'a> Reloader<'a> {
    pub fn new(args: &'a RunArgs) -> Self {
        Self {
            args,
            loaded: stamps(args),
            seen: stamps(args),
            seen_at: Instant::now(),
            dormant: Vec::new(),
        }
    }

    /// Returns whether it has started `debugger` again with a new build.
    pub fn poll(&mut self, debugger: &mut Debugger) -> bool {
        if self.seen_at.elapsed() < INTERVAL {
            return false;
        }
        let earlier = std::mem::replace(&mut self.seen, stamps(self.args));
        self.seen_at = Instant::now();
        if self.seen != earlier || self.seen == self.loaded {
            return false;
        }
        self.loaded = earlier;
        let outcome = self.reload(debugger);
        outcome
            .inspect_err(|error| terminal::note(&format!("{error:#}; the last build stays loaded")))
            .is_ok()
    }

    fn reload(&mut self, debugger: &mut Debugger) -> anyhow::Result<()> {
        let (args, loader) = (self.args, Loader::new(&self.args.chips)?);
        let loaded = loader.load(args.roms.as_deref())?;
        let commands = [debugger.setup_commands(), self.dormant.clone()].concat();
        let session = debugger.session_mut();
        session
            .restart(loaded.setup(&args.board, &args.practice)?, loader.symbols(&loaded, true)?)?;
        terminal::note(&format!(
            "reloaded {}",
            shown(args.roms.as_deref().unwrap_or(Path::new("")))
        ));
        if let Some(Err(error)) =
            args.board.inputs.as_ref().map(|path| launch::play_inputs(session, path))
        {
            terminal::note(&format!("{error:#}"));
        }
        self.dormant.clear();
        for (command, error) in debugger.set_up(&commands) {
            terminal::note(&format!("`{command}` is kept, but not set: {error}"));
            self.dormant.push(command);
        }
        Ok(())
    }
}

/// The size and age of every file that a build may write.
fn stamps(args: &RunArgs) -> Stamps {
    let chips = &args.chips;
    let program = args.roms.iter().flat_map(|path| match std::fs::read_dir(path) {
        Ok(entries) => entries.flatten().map(|entry| entry.path()).collect(),
        Err(_) => [vec![path.clone()], Symbols::files_beside(path)].concat(),
    });
    let art = [&chips.tiles, &chips.sprites, &chips.palette, &chips.lookup, &chips.waveforms]
        .into_iter()
        .flatten();
    let paths = program.chain(art.chain(&chips.symbols).cloned());
    // What pacboard itself is writing has a hidden name until it is finished.
    let paths = paths.filter(|path| {
        !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
    });
    let stamp = |path: PathBuf| {
        path.metadata()
            .ok()
            .filter(|data| data.is_file())
            .map(|data| (path, data.len(), data.modified().ok()))
    };
    let mut stamps: Stamps = paths.filter_map(stamp).collect();
    stamps.sort();
    stamps
}
