//! Settling how the board is set up: the factory's way, then an inputs file's, then the options'.

use std::path::Path;
use std::sync::Arc;

use pacboard_files::shown;
use pacboard_ghosts::{Practice, Traps};
use pacboard_machine::Model;
use pacboard_session::{Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;

use crate::editions::ReleasedEditions;
use crate::switches::Panel;
use crate::{BoardOptions, Error, Loaded, Options, Ram};

impl Loaded {
    /// A session of this program as `options` set it up. It plays `replay`, their inputs file. What
    /// the user should hear about is added to `notes`.
    pub fn start(
        &self,
        options: &Options,
        replay: Option<&Replay>,
        symbols: Arc<Symbols>,
        notes: &mut Vec<String>,
    ) -> Result<Session, Error> {
        let setup = self.setup(&options.board, replay, &symbols)?;
        let asked = setup.settings;
        let mut session = Session::new(setup, symbols)?;
        let (chips, roms) = (options.chips.clone(), options.roms.clone());
        session.set_editions(Arc::new(ReleasedEditions { options: chips, roms }));
        if let Some(path) = &options.load_state {
            let bytes = options.chips.files.read_state(path, Session::STATE_LIMIT)?;
            session.restore_state(&shown(path), &bytes)?;
            if let Some(difference) = self.difference(&session.setup().settings, &asked) {
                notes.push(format!("using the settings saved in {}: {difference}", shown(path)));
            }
        }
        if let Some((replay, path)) = replay.zip(options.inputs.as_ref()) {
            notes.extend(self.play(replay, path, &mut session));
        }
        if options.lint {
            session.watch_for_lint(&options.allow);
            notes.extend(options.allow.iter().filter_map(|it| it.warning(session.symbols())));
        }
        if options.coverage {
            session.watch_coverage();
        }
        Ok(session)
    }

    /// This program with the settings that `replay` was recorded with, where `options` give none.
    pub(crate) fn setup(
        &self,
        options: &BoardOptions,
        replay: Option<&Replay>,
        symbols: &Symbols,
    ) -> Result<Setup, Error> {
        let panel = Panel { controls: self.controls };
        let mut settings = Settings::default();
        let factory = self.controls.factory_inputs();
        settings.inputs = factory;
        if let Some(recorded) = replay.and_then(Replay::settings) {
            settings = recorded;
            // It may have been recorded with another program, which is wired or named otherwise.
            settings.inputs.coins_swapped = factory.coins_swapped;
            let hash = replay.and_then(Replay::roms_sha256);
            if recorded.inputs.controls != factory.controls
                && hash != Some(&hex::encode(self.program.sha256()))
            {
                settings.inputs = factory;
            }
            if Traps::new(recorded.practice, symbols).is_err() {
                settings.practice = Practice::default();
            }
        }

        settings.model = options.model.unwrap_or(settings.model);
        for change in &options.dip {
            panel.change(&mut settings.inputs, change)?;
        }
        match options.ram {
            Some(Ram::Zero) => settings.ram_seed = None,
            Some(Ram::Random(seed)) => settings.ram_seed = Some(seed),
            None => {}
        }
        settings.practice.box_collision &= !options.tile_collision;
        for name in options.practice.names() {
            settings.practice.set(&name);
        }
        Ok(Setup { program: self.program.clone(), settings })
    }

    /// Has `session` play `replay`, which is the file at `path`. Returns a warning for each way in
    /// which it was recorded otherwise.
    pub(crate) fn play(&self, replay: &Replay, path: &Path, session: &mut Session) -> Vec<String> {
        session.play(replay.journal());
        let setup = session.setup();
        let mut differences = Vec::new();
        if replay.roms_sha256().is_some_and(|hash| hash != hex::encode(setup.program.sha256())) {
            differences.push("ROMs".into());
        }
        if let Some(recorded) = replay.settings()
            && let Some(difference) = self.difference(&recorded, &setup.settings)
        {
            differences.push(format!("settings ({difference})"));
        }
        let path = shown(path);
        let warn = |what| {
            format!(
                "warning: {path} was recorded with different {what}, so it may not play the same"
            )
        };
        let missing = replay.missing_buttons(setup.settings.inputs.controls).join(", ");
        let unheard = (!missing.is_empty()).then(|| {
            format!("warning: {path} presses {missing}, which this cabinet does not have")
        });
        differences.into_iter().map(warn).chain(unheard).collect()
    }

    /// `lives=5, not lives=3`, if `these` settings are not `those`.
    fn difference(&self, these: &Settings, those: &Settings) -> Option<String> {
        let panel = Panel { controls: self.controls };
        let only_in = |one: &Settings, other: &Settings| {
            let mut words = words(&panel, one);
            words.retain(|word| !self::words(&panel, other).contains(word));
            if panel.unnamed_bits(&one.inputs) != panel.unnamed_bits(&other.inputs) {
                words.push(format!("dsw1={:02X}", one.inputs.dsw1));
                words.extend(
                    (one.inputs.dsw2 != 0).then(|| format!("dsw2={:02X}", one.inputs.dsw2)),
                );
            }
            words.join(" ")
        };
        match (only_in(these, those), only_in(those, these)) {
            (these, those) if these.is_empty() && those.is_empty() => None,
            (these, those) if those.is_empty() => Some(these),
            (these, those) if these.is_empty() => Some(format!("not {those}")),
            (these, those) => Some(format!("{these}, not {those}")),
        }
    }
}

/// Each setting, as the command line names it.
fn words(panel: &Panel, settings: &Settings) -> Vec<String> {
    let model = if settings.model == Model::Mame { "model=mame" } else { "model=board" };
    let ram = settings.ram_seed.map_or("ram=zero".into(), |seed| format!("ram=random:{seed}"));
    let switches = panel.switches().into_iter();
    let switches = switches.map(|it| format!("{}={}", it.name, it.current(&settings.inputs)));
    [model.into(), ram].into_iter().chain(switches).chain(settings.practice.names()).collect()
}
