//! From the command line's words to the options of [`pacboard_launch`].

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use pacboard_files::{Files, Gate, shown};
use pacboard_launch::{Art, BoardOptions, ChipOptions, Launch, Loaded, Loader, Options};
use pacboard_machine::Model;
use pacboard_session::{Program, Session};
use pacboard_solver::Route;
use pacboard_view::Overlays;

use crate::args::{self, BoardArgs, ChipArgs, Collision, PracticeArgs, RunArgs, ViewArgs};
use crate::terminal;

/// What a session is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only to run, so it needs no source lines.
    Running,
    /// A debugger may be opened on it.
    Debugging,
}

/// Starts the session for `run` or `debug`, and has `gate` protect its files.
pub fn start(args: &RunArgs, gate: &Gate, purpose: Purpose) -> anyhow::Result<(Launch, Session)> {
    let mut options = args.chips.launch_options();
    options.roms = args.roms.clone();
    if !args.headless {
        options.chips.rom_path.extend(pacboard_desktop::rom_path());
    }
    options.board = args.board.options(&args.practice);
    options.inputs = args.follow.clone().or(args.board.inputs.clone());
    options.follow = args.follow.is_some();
    options.load_state = args.load_state.clone();
    options.lint = args.lint;
    options.allow = args.homebrew.allow.clone();
    options.coverage = args.homebrew.lcov.is_some();
    options.watch = args.watch;
    options.without_source = purpose == Purpose::Running && !args.lint && !options.coverage;

    let (mut launch, mut session) = Launch::start(options)?;
    launch.protect_with(gate);
    terminal::notes(&with_remarks(launch.notes(), launch.options(), launch.loaded()));
    warn_of_window_options(args);
    if let (Some(path), Some(text)) = (&args.follow, launch.pattern()) {
        Route::trace(&session, text).with_context(|| format!("cannot follow {}", shown(path)))?;
        if args.headless {
            terminal::note("with --headless, nobody can follow the pattern, so it plays by itself");
        }
    }

    let frame = session.machine().frame();
    if let Some(state) = &args.load_state
        && let Some(last) = args.frames.iter().chain(&args.dump_frames).find(|&&last| last < frame)
    {
        let state = shown(state);
        bail!(
            "{state} is at frame {frame}, which is after frame {last}. Frames count from power-on"
        );
    }
    if args.ghost_log.is_some() {
        session.watch_ghosts()?;
    }
    args.view.overlays().prepare(&mut session)?;
    Ok((launch, session))
}

/// Loads a program that is to be looked at and not run, and tells the user its notes.
pub fn load(options: &Options, roms: Option<&Path>) -> anyhow::Result<(Loader, Loaded)> {
    let loader = Loader::new(&options.chips)?;
    let loaded = loader.load(roms)?;
    terminal::notes(&with_remarks(&loaded.notes, options, &loaded));
    Ok((loader, loaded))
}

/// A program's `notes`, with what only a command line has to add.
pub fn with_remarks(notes: &[String], options: &Options, loaded: &Loaded) -> Vec<String> {
    let with_advice = |note: &String| match &loaded.path {
        Some(path) if loaded.is_faulty && loaded.notes.last() == Some(note) => {
            format!("{note}; `pacboard verify {}` says more", shown(path))
        }
        _ => note.clone(),
    };
    notes.iter().map(with_advice).chain(ignored_flags(options, loaded)).collect()
}

fn ignored_flags(options: &Options, loaded: &Loaded) -> Vec<String> {
    let (chips, board) = (&options.chips, &options.board);
    let mut flags = vec![
        ("--set", chips.set.is_some()),
        ("--manifest", !chips.manifests.is_empty()),
        ("--origin", chips.origin.is_some()),
    ];
    match (&loaded.program, &loaded.path) {
        (Program::Cpm(_), _) => {
            let art = Vec::from_iter(chips.art.iter().map(|(art, _)| format!("--{}", art.name())));
            let mut flags = flags;
            flags.extend(art.iter().map(|flag| (flag.as_str(), true)));
            flags.extend([
                ("--model", board.model.is_some()),
                ("--dip", !board.dip.is_empty()),
                ("--ram", board.ram.is_some()),
                ("--lint", options.lint),
            ]);
            terminal::ignored(&flags, "a CP/M program")
        }
        (_, None) => {
            let has_files =
                !loaded.files.is_empty() || !chips.symbols.is_empty() || options.inputs.is_some();
            flags.push(("--watch", options.watch && !has_files));
            terminal::ignored(&flags, "a built-in program")
        }
        _ => Vec::new(),
    }
}

fn warn_of_window_options(args: &RunArgs) {
    if !args.headless {
        return;
    }
    let view = &args.view;
    let for_a_window = [
        ("--mute", view.mute),
        ("--fullscreen", view.fullscreen),
        ("--windowed", view.windowed),
        ("--speed", view.speed.is_some()),
        ("--latency", view.latency.is_some()),
        ("--pause-unfocused", view.pause_unfocused),
        ("--stick", view.stick.is_some()),
        ("--ui-scale", view.ui_scale.is_some()),
    ];
    terminal::warn_of_ignored(&for_a_window, "a run with --headless");
    if view.record.is_none() {
        let for_a_picture = [
            ("--scale", view.scale.is_some()),
            ("--size", view.size.is_some()),
            ("--rotate", view.rotate.is_some()),
            ("--fit", view.fit.is_some()),
            ("--scan-lines", view.scan_lines),
            ("--show-targets", view.show_targets),
            ("--hide-path", view.hide_path),
            ("--show-tiles", view.show_tiles),
        ];
        terminal::warn_of_ignored(&for_a_picture, "a run with --headless and no --record");
    }
}

impl ChipArgs {
    pub fn launch_options(&self) -> Options {
        let mut options = Options::default();
        options.chips = self.options();
        options
    }

    pub fn options(&self) -> ChipOptions {
        let art = [
            (Art::Tiles, &self.tiles),
            (Art::Sprites, &self.sprites),
            (Art::Palette, &self.palette),
            (Art::Lookup, &self.lookup),
            (Art::Waveforms, &self.waveforms),
        ];
        let file = |(art, path): (Art, &Option<PathBuf>)| {
            let is_arcade =
                self.arcade_art && matches!(art, Art::Tiles | Art::Palette | Art::Lookup);
            // A file may give only a part of its chip, and is laid over the rest.
            let arcade = is_arcade.then(|| PathBuf::from("builtin:arcade"));
            arcade.into_iter().chain(path.clone()).map(move |path| (art, path))
        };
        let folders = std::env::var_os("PACBOARD_ROMPATH");
        ChipOptions {
            files: Files::DISK,
            rom_path: folders.iter().flat_map(std::env::split_paths).collect(),
            set: self.set.clone(),
            manifests: self.manifest.clone(),
            symbols: self.symbols.clone(),
            origin: self.origin,
            patches: self.patch.clone(),
            art: art.into_iter().flat_map(file).collect(),
        }
    }
}

impl BoardArgs {
    /// The options of a command that has no practice options.
    pub fn launch_options(&self, chips: &ChipArgs) -> Options {
        let mut options = chips.launch_options();
        options.board = self.options(&PracticeArgs::default());
        options.inputs = self.inputs.clone();
        options
    }

    pub fn options(&self, practice: &PracticeArgs) -> BoardOptions {
        let model = self.model.map(|model| match model {
            args::Model::Board => Model::Board,
            args::Model::Mame => Model::Mame,
        });
        let mut options =
            BoardOptions { model, dip: self.dip.clone(), ram: self.ram, ..Default::default() };
        options.practice.level = practice.level;
        options.practice.invincible = practice.invincible;
        options.practice.no_ghosts = practice.no_ghosts;
        options.practice.infinite_lives = practice.infinite_lives;
        options.practice.bugfix = practice.bugfix;
        options.practice.box_collision = practice.collision == Some(Collision::Box);
        options.tile_collision = practice.collision == Some(Collision::Tile);
        options
    }
}

impl ViewArgs {
    pub fn overlays(&self) -> Overlays {
        Overlays {
            targets: self.show_targets,
            path: !self.hide_path,
            tiles: self.show_tiles,
            fps: self.show_fps,
            only: None,
        }
    }
}
