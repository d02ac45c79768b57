//! From the command line's ROMS and options to a session that is ready to run.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::bail;
use pacboard_builtin::Program as Builtin;
use pacboard_files::shown;
use pacboard_machine::Model;
use pacboard_roms::Catalog;
use pacboard_session::{Program, Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;
use sha2::{Digest, Sha256};

use crate::args::{self, BoardArgs, ChipArgs, Collision, PracticeArgs, RunArgs};
use crate::{switches, terminal};

pub fn catalog(manifests: &[PathBuf]) -> anyhow::Result<Catalog> {
    let mut catalog = Catalog::default();
    manifests.iter().try_for_each(|manifest| catalog.add_manifest(manifest))?;
    Ok(catalog)
}

/// Loads programs, all with the same options.
pub struct Loader<'a> {
    args: &'a ChipArgs,
    /// Only chips from files need it.
    catalog: OnceLock<Catalog>,
}

/// A program, and what is known about it.
pub struct Loaded {
    pub program: Program,
    /// Where it came from, unless it is built in.
    pub path: Option<PathBuf>,
    /// It is one file that someone has built, and not a set of chips.
    pub is_bare: bool,
    pub notes: Vec<String>,
    set: Option<String>,
    builtin: Option<Builtin>,
    has_original_chooser: bool,
}

impl<'a> Loader<'a> {
    pub fn new(args: &'a ChipArgs) -> anyhow::Result<Self> {
        let catalog = if args.manifest.is_empty() {
            OnceLock::new()
        } else {
            catalog(&args.manifest)?.into()
        };
        Ok(Self { args, catalog })
    }

    /// Loads ROMS, or else the built-in game.
    pub fn load(&self, roms: Option<&Path>) -> anyhow::Result<Loaded> {
        let (args, path) = (self.args, roms.unwrap_or("builtin:maze".as_ref()));
        let plain = |program| Loaded {
            program,
            path: None,
            is_bare: false,
            notes: Vec::new(),
            set: None,
            builtin: None,
            has_original_chooser: false,
        };
        let mut loaded = if let Some(name) = shown(path).strip_prefix("builtin:") {
            let Some(&builtin) =
                Builtin::ALL.iter().find(|builtin| builtin.name().eq_ignore_ascii_case(name))
            else {
                bail!(
                    "there is no builtin:{name}. The built-in programs are builtin:maze and builtin:testcard"
                );
            };
            Loaded { builtin: Some(builtin), ..plain(Program::Board(Box::new(builtin.roms()))) }
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("com"))
            && !path.is_dir()
        {
            Loaded { path: Some(path.into()), is_bare: true, ..plain(Program::read_cpm(path)?) }
        } else {
            let (catalog, stand_ins) =
                (self.catalog.get_or_init(Catalog::default), pacboard_builtin::artwork());
            let found = pacboard_roms::load_homebrew(
                path,
                catalog,
                args.set.as_deref(),
                &stand_ins,
                args.origin,
            )?;
            Loaded {
                builtin: Builtin::ALL
                    .iter()
                    .copied()
                    .find(|builtin| builtin.roms().program == found.roms.program),
                program: Program::Board(Box::new(found.roms)),
                path: Some(path.into()),
                is_bare: found.is_bare,
                notes: found.notes,
                set: found.set.or(args.set.as_ref().map(|name| name.to_lowercase())),
                has_original_chooser: found.has_original_chooser,
            }
        };
        let own = [
            ("5e", &args.tiles),
            ("5f", &args.sprites),
            ("7f", &args.palette),
            ("4a", &args.lookup),
            ("1m", &args.waveforms),
        ];
        for (socket, file) in own {
            if let (Program::Board(roms), Some(file)) = (&mut loaded.program, file) {
                pacboard_roms::replace_chip(roms, socket, file)?;
            }
        }
        Ok(loaded)
    }

    /// Like [`load`](Self::load), and tells the user its notes.
    pub fn load_aloud(&self, roms: Option<&Path>) -> anyhow::Result<Loaded> {
        self.load(roms).inspect(|loaded| loaded.notes.iter().for_each(|note| terminal::note(note)))
    }

    /// The symbols that were asked for, and then those that come with the program.
    pub fn symbols(&self, loaded: &Loaded, with_source: bool) -> anyhow::Result<Arc<Symbols>> {
        let mut symbols = Symbols::default();
        for path in &self.args.symbols {
            match shown(path).as_str() {
                "builtin:pacman" => symbols.add_original(),
                "builtin:maze" => add_builtin(&mut symbols, Builtin::Maze, with_source),
                _ => symbols.add_file(path)?,
            }
        }
        // A file that only looks like a symbol file is nobody's mistake.
        let beside = loaded.path.as_deref().map(Symbols::files_beside).unwrap_or_default();
        beside.iter().for_each(|file| _ = symbols.add_file(file));
        loaded.builtin.iter().for_each(|&builtin| add_builtin(&mut symbols, builtin, with_source));
        if loaded.has_original_chooser {
            symbols.add_original();
        }
        Ok(Arc::new(symbols))
    }
}

fn add_builtin(symbols: &mut Symbols, builtin: Builtin, with_source: bool) {
    if with_source {
        symbols.add_text(builtin.debug_output(), &|name| builtin.source(name));
    }
    symbols.add_text(builtin.symbols(), &|_| None);
}

impl Loaded {
    pub fn setup(&self, board: &BoardArgs, practice: &PracticeArgs) -> anyhow::Result<Setup> {
        let mut settings = Settings::default();
        settings.model =
            if matches!(board.model, Some(args::Model::Mame)) { Model::Mame } else { Model::Board };
        settings.inputs = switches::inputs(self.set.as_deref(), &board.dip)?;
        settings.ram_seed = board.ram.and_then(|fill| fill.0);
        let chosen = &mut settings.practice;
        (chosen.level, chosen.invincible, chosen.no_ghosts) =
            (practice.level, practice.invincible, practice.no_ghosts);
        (chosen.infinite_lives, chosen.bugfix) = (practice.infinite_lives, practice.bugfix);
        chosen.box_collision = practice.collision == Some(Collision::Box);
        Ok(Setup { program: self.program.clone(), settings })
    }

    /// A name for what is kept about this program. Homebrew keeps its name as it is rebuilt.
    pub fn key(&self) -> String {
        let short = |hash: &[u8]| hex::encode(&hash[..8]);
        match (self.builtin, &self.set, &self.path) {
            (Some(builtin), ..) => builtin.name().into(),
            (_, None, Some(path)) => short(&Sha256::digest(
                path.canonicalize().unwrap_or(path.clone()).as_os_str().as_encoded_bytes(),
            )),
            _ => short(&self.program.sha256()),
        }
    }
}

/// Has `session` play the inputs file at `path`, with a warning if it was recorded otherwise.
pub fn play_inputs(session: &mut Session, path: &Path) -> anyhow::Result<()> {
    let replay = Replay::read(path)?;
    for difference in replay.differences(session.setup()) {
        terminal::note(&format!(
            "warning: {} {difference}, so it may not play the same",
            shown(path)
        ));
    }
    session.play(replay.journal());
    Ok(())
}

/// The session for `run` or `debug`.
pub fn session(args: &RunArgs, with_source: bool) -> anyhow::Result<(Session, Loaded)> {
    let loader = Loader::new(&args.chips)?;
    let loaded = loader.load_aloud(args.roms.as_deref())?;
    let setup = loaded.setup(&args.board, &args.practice)?;
    let asked = setup.settings;
    let mut session = Session::new(setup, loader.symbols(&loaded, with_source)?)?;
    if let Some(path) = &args.load_state {
        session.load_state(path)?;
        let (saved, frame) = (session.setup().settings, session.machine().frame());
        if saved != asked {
            terminal::note(&format!("using the settings saved in {}: {saved}", shown(path)));
        }
        if let Some(last) = args.frames.iter().chain(&args.dump_frames).find(|&&last| last < frame)
        {
            bail!(
                "{} is at frame {frame}, which is after frame {last}. Frames count from power-on",
                shown(path)
            );
        }
    }
    args.board.inputs.iter().try_for_each(|path| play_inputs(&mut session, path))?;
    if args.ghost_log.is_some() {
        session.watch_ghosts()?;
    }
    if loaded.is_bare {
        session.watch_console();
    }
    if args.lint {
        session.watch_for_lint();
    }
    args.view.overlays().prepare(&mut session)?;
    Ok((session, loaded))
}

impl args::ViewArgs {
    pub fn overlays(&self) -> pacboard_view::Overlays {
        let mut overlays = pacboard_view::Overlays::default();
        (overlays.targets, overlays.path) = (self.show_targets, !self.hide_path);
        (overlays.tiles, overlays.fps) = (self.show_tiles, self.show_fps);
        overlays
    }
}
