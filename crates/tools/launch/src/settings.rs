//! Settling how the board is set up: the factory's way, then an inputs file's, then the options'.

use std::path::Path;

use pacboard_files::shown;
use pacboard_ghosts::{Practice, Traps};
use pacboard_machine::Model;
use pacboard_session::{Program, Replay, Session, Settings, Setup};
use pacboard_symbols::Symbols;

use crate::loader::not_applying;
use crate::switches::Panel;
use crate::{BoardOptions, Error, Loaded, Ram};

impl Loaded {
    /// This program with the settings that `replay` was recorded with, where `options` give none.
    pub fn setup(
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

    /// A warning for each of `options` that this program has no board for.
    pub fn ignored_options(&self, options: &BoardOptions, lint: bool) -> Vec<String> {
        if !matches!(self.program, Program::Cpm(_)) {
            return Vec::new();
        }
        let options = [
            ("--model", options.model.is_some()),
            ("--dip", !options.dip.is_empty()),
            ("--ram", options.ram.is_some()),
            ("--lint", lint),
        ];
        let given = options.into_iter().filter(|(_, is_given)| *is_given);
        not_applying(given.map(|(name, _)| name.into()), "a CP/M program")
    }

    /// Has `session` play `replay`, which is the file at `path`. Returns a warning for each way in
    /// which it was recorded otherwise.
    pub fn play(&self, replay: &Replay, path: &Path, session: &mut Session) -> Vec<String> {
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
    pub(crate) fn difference(&self, these: &Settings, those: &Settings) -> Option<String> {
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
