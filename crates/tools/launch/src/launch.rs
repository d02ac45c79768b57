//! Starting a program, and starting it again.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use pacboard_debugger::Debugger;
use pacboard_files::{Gate, Kind, shown};
use pacboard_roms::{Catalog, ChipSet, PatchFormat, PatchProblem};
use pacboard_session::{Replay, Session, Settings, Setup};
use pacboard_symbols::{Finder, Symbols};

use crate::editions::load_with_hash;
use crate::rom_path::builtin_title;
use crate::switches::Panel;
use crate::watch::Watch;
use crate::{Error, Identity, Loaded, Loader, Options, Switch};

/// A program that has been started: what it is, and how to start it again.
pub struct Launch {
    options: Options,
    build: Build,
    gate: Gate,
    watch: Option<Watch>,
}

/// What [`Launch::poll`] has loaded again.
#[derive(Debug)]
pub enum Reload {
    /// The program, which has started again from power-on.
    Program,
    /// Only the symbols. The run goes on.
    Names,
    /// Nothing. The last build stays loaded.
    Failed(Error),
}

/// Everything that the options name, as it was read at one moment.
struct Build {
    loaded: Loaded,
    symbols: Arc<Symbols>,
    setup: Setup,
    replay: Option<Replay>,
    /// The text of the inputs file, if it is to be followed.
    pattern: Option<String>,
    notes: Vec<String>,
}

impl Build {
    fn read(options: &Options, mut loader: Loader) -> Result<Self, Error> {
        let roms = options.roms.as_deref();
        let mut loaded = loader.load(roms)?;
        let (replay, text) = options.read_inputs()?.unzip();
        let pattern = text.filter(|_| options.follow);
        if let Some(wanted) = replay.as_ref().and_then(Replay::roms_sha256)
            && wanted != hex::encode(loaded.program.sha256())
            && let Some(edition) = load_with_hash(&options.chips, roms, wanted)
        {
            (loader, loaded) = edition;
        }
        let symbols = loader.symbols(&loaded, !options.without_source)?;
        let setup = loaded.setup(&options.board, replay.as_ref(), &symbols)?;
        let notes = [loaded.notes.clone(), symbols.notes()].concat();
        Ok(Self { loaded, symbols, setup, replay, pattern, notes })
    }

    fn new_session(&mut self, options: &Options) -> Result<Session, Error> {
        let (replay, symbols) = (self.replay.as_ref(), self.symbols.clone());
        let mut session = self.loaded.start(options, replay, symbols, &mut self.notes)?;
        if self.loaded.is_single_file {
            session.watch_console();
        }
        if self.loaded.is_homebrew() && !options.lint {
            session.watch_for_hidden_sprites();
        }
        Ok(session)
    }
}

impl Launch {
    /// Loads what `options` name. The session is at power-on, or at the state that they name.
    pub fn start(options: Options) -> Result<(Self, Session), Error> {
        let loader = Loader::new(&options.chips)?;
        Self::start_with(options, loader)
    }

    fn start_with(options: Options, loader: Loader) -> Result<(Self, Session), Error> {
        let mut build = Build::read(&options, loader)?;
        let session = build.new_session(&options)?;
        let mut launch = Self { options, build, gate: Gate::default(), watch: None };
        launch.adopt_files();
        Ok((launch, session))
    }

    /// Has `gate` protect every file that was read, now and after each reload.
    pub fn protect_with(&mut self, gate: &Gate) {
        self.gate = gate.clone();
        self.adopt_files();
    }

    /// A debugger for `session`, which writes through the gate and knows the inputs file.
    pub fn debugger(&self, session: Session, last_frame: Option<u64>) -> Debugger {
        let mut debugger = Debugger::new(session, last_frame);
        self.inform(&mut debugger);
        debugger
    }

    fn inform(&self, debugger: &mut Debugger) {
        debugger.set_gate(self.gate.clone());
        debugger.set_made_up_chips(self.build.loaded.made_up.clone());
        debugger.set_inputs(self.build.replay.clone().unwrap_or_default().journal().clone());
    }

    /// Starts what `options` name beside this one, behind the same gate.
    pub fn start_another(&self, options: Options) -> Result<(Self, Debugger), Error> {
        let (mut launch, session) = Self::start(options)?;
        launch.protect_with(&self.gate);
        let debugger = launch.debugger(session, None);
        Ok((launch, debugger))
    }

    /// Reads the same files again, and starts from power-on with other options for the board or
    /// the inputs. If loading fails, nothing changes.
    pub fn restart(&mut self, options: Options, debugger: &mut Debugger) -> Result<(), Error> {
        let build = Build::read(&options, Loader::new(&options.chips)?)?;
        self.rebuilt(build, &options, debugger)?;
        self.options = options;
        self.adopt_files();
        Ok(())
    }

    fn rebuilt(
        &mut self,
        mut build: Build,
        options: &Options,
        debugger: &mut Debugger,
    ) -> Result<(), Error> {
        debugger.rebuilt(build.setup.clone(), build.symbols.clone())?;
        debugger.session_mut().forget_future();
        if let Some((replay, path)) = build.replay.as_ref().zip(options.inputs.as_ref()) {
            build.notes.extend(build.loaded.play(replay, path, debugger.session_mut()));
        }
        self.build = build;
        self.inform(debugger);
        Ok(())
    }

    /// With [`Options::watch`], loads what has been rebuilt into `debugger`. Call it often, with
    /// the time on any steady clock.
    pub fn poll(&mut self, now: Duration, debugger: &mut Debugger) -> Option<Reload> {
        if !self.watch.as_mut()?.is_due(now) {
            return None;
        }
        let paths = self.watched_files();
        let changed = self.watch.as_mut()?.changes(&paths);
        if changed.is_empty() {
            return None;
        }
        let is_symbols = |path: &PathBuf| !self.build.loaded.files.contains(path);
        let has_new_inputs =
            self.options.inputs.as_ref().is_some_and(|path| changed.contains(path));
        let may_be_names_only = !has_new_inputs && changed.iter().any(is_symbols);
        Some(self.reload(may_be_names_only, debugger).unwrap_or_else(Reload::Failed))
    }

    /// What the user should hear about the latest `reload`, a line each.
    pub fn report(&self, reload: &Reload) -> Vec<String> {
        let name = self.options.roms.as_deref().map(shown).unwrap_or_default();
        let first = match reload {
            Reload::Program => format!("reloaded {name}"),
            Reload::Names => format!("reloaded the symbols of {name}"),
            Reload::Failed(error) => return vec![format!("{error}; the last build stays loaded")],
        };
        [&[first], self.notes()].concat()
    }

    fn reload(
        &mut self,
        may_be_names_only: bool,
        debugger: &mut Debugger,
    ) -> Result<Reload, Error> {
        let build = Build::read(&self.options, Loader::new(&self.options.chips)?)?;
        // An assembler writes the program again, with the same bytes, when only a name is new.
        let is_same_program = build.setup.program.sha256() == self.build.setup.program.sha256();
        let reload = if may_be_names_only && is_same_program {
            debugger.set_symbols(build.symbols.clone());
            self.build = build;
            Reload::Names
        } else {
            self.rebuilt(build, &self.options.clone(), debugger)?;
            Reload::Program
        };
        self.adopt_files();
        Ok(reload)
    }

    /// The symbol files are listed afresh, because a build may make one for the first time.
    fn watched_files(&self) -> Vec<PathBuf> {
        let (options, loaded) = (&self.options, &self.build.loaded);
        let finder = Finder::new(options.chips.files.clone());
        let beside = loaded.path.iter().flat_map(|path| finder.symbol_files_beside(path));
        let named = loaded.files.iter().chain(&options.chips.symbols).chain(&options.inputs);
        named.cloned().chain(beside).collect()
    }

    /// Protects and watches the files of the build that has just been read.
    fn adopt_files(&mut self) {
        if !self.options.chips.files.is_disk() {
            return;
        }
        self.build.loaded.protect(&self.build.symbols, &self.gate);
        match &self.options.inputs {
            Some(path) if self.options.follow => self.gate.add_input(path),
            Some(path) => self.gate.add_updatable_input(path, Kind::Replay),
            None => {}
        }
        if let Some(path) = &self.options.load_state {
            self.gate.add_updatable_input(path, Kind::State);
        }
        if self.options.watch {
            let paths = self.watched_files();
            self.watch.get_or_insert_with(|| Watch::new(&paths)).follow(&paths);
        } else {
            self.watch = None;
        }
    }

    /// The names and bytes of the BPS files that turn the set, with no patch, into what `debugger`
    /// has made of it.
    pub fn patch_files(&self, debugger: &Debugger) -> Result<Vec<(String, Vec<u8>)>, Error> {
        let new = ChipSet::new(&*debugger.patched_roms()?, &[], &Catalog::default(), None);
        let mut chips = self.options.chips.clone();
        chips.patches.clear();
        let loader = Loader::new(&chips)?;
        let old = loader.chip_set(&loader.load(self.options.roms.as_deref())?);
        let files = old
            .ok_or(PatchProblem::NoChips)
            .and_then(|old| old.patch_to(&new, PatchFormat::Bps, ""));
        Ok(files.map_err(|problem| problem.at(self.title().as_ref()))?)
    }

    /// The program, and what is known about it.
    pub fn loaded(&self) -> &Loaded {
        &self.build.loaded
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// With [`Options::follow`], the text of the pattern's file.
    pub fn pattern(&self) -> Option<&str> {
        self.build.pattern.as_deref()
    }

    /// What the user should hear about the latest load, a line each: a bad chip, for example.
    pub fn notes(&self) -> &[String] {
        &self.build.notes
    }

    /// Which program this is.
    pub fn identity(&self) -> Identity {
        Identity::of(&self.build.loaded, &self.options.chips)
    }

    /// The settings that the options ask for. A state that is loaded brings its own.
    pub fn settings(&self) -> Settings {
        self.build.setup.settings
    }

    /// The short name of the set or built-in program, if it is a known one.
    pub fn set_name(&self) -> Option<&str> {
        let loaded = &self.build.loaded;
        loaded.builtin.map(|builtin| builtin.name()).or(loaded.set.as_deref())
    }

    /// What to call the program in a window's title.
    pub fn title(&self) -> String {
        let remark = if self.options.chips.patches.is_empty() { "" } else { ", patched" };
        self.unpatched_title() + remark
    }

    fn unpatched_title(&self) -> String {
        let loaded = &self.build.loaded;
        if let Some(builtin) = loaded.builtin {
            return builtin_title(builtin).into();
        }
        let catalog = Catalog::default();
        let known = loaded.set.as_deref().map(|set| catalog.runnable_title(set).unwrap_or(set));
        let file = loaded.path.as_deref().map(|path| path.file_name().map_or(path, Path::new));
        known.map(pacboard_files::printable).or(file.map(shown)).unwrap_or_default()
    }

    /// The set's switches.
    pub fn switches(&self) -> Vec<Switch> {
        let mut switches = Panel { controls: self.build.loaded.controls }.switches();
        // A front end has a key for this one.
        switches.retain(|switch| switch.name != "service-mode");
        switches
    }
}

#[cfg(test)]
mod tests {
    use pacboard_builtin::Edition;

    use super::*;
    use crate::Files;

    /// Starts as a later pacboard would, whose Tidepool has changed.
    fn start_later(options: Options) -> (Launch, Session) {
        let mut loader = Loader::new(&options.chips).unwrap();
        loader.edition = Edition::current().with_changed_byte(0x1000);
        Launch::start_with(options, loader).unwrap()
    }

    #[test]
    fn a_restart_of_the_same_program_plays_a_new_inputs_file() {
        let (mut launch, session) = Launch::start(Options::default()).unwrap();
        let mut debugger = launch.debugger(session, None);
        let mut options = Options { inputs: Some("coin".into()), ..Options::default() };
        options.chips.files = options.chips.files.with_file("coin".into(), "60 coin1".into());
        launch.restart(options, &mut debugger).unwrap();
        assert!(debugger.session().has_inputs_ahead());
    }

    #[test]
    fn a_state_or_replay_brings_back_the_edition_that_it_was_made_with() {
        let state = include_bytes!("../../../../tests/fixtures/release-1/practice.state");
        let replay = include_bytes!("../../../../tests/fixtures/release-1/practice.inputs");
        let mut options = Options::default();
        options.chips.files =
            Files::in_memory([("state".into(), state.into()), ("replay".into(), replay.into())]);
        let hash = |session: &Session| hex::encode(session.setup().program.sha256());
        let released = "5785f4f935ae1b72046e788f9638f2f6bfda0a0e4caebe82c2b7a7ffccd7a747";

        let (_, mut session) = start_later(options.clone());
        assert_ne!(hash(&session), released);
        session.restore_state("state", state).unwrap();
        assert_eq!(hash(&session), released);

        let (launch, session) = start_later(Options { inputs: Some("replay".into()), ..options });
        assert_eq!((hash(&session).as_str(), launch.notes()), (released, &[][..]));
        assert_eq!(session.setup().settings.practice.level, Some(5));
    }
}
