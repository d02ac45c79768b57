//! The switches and practice options, as core options.

use libretro::{CoreOptionDefinition, CoreOptionValue, Environment};
use pacboard_ghosts::{Practice, Traps};
use pacboard_launch::Launch;
use pacboard_session::Session;

const PICTURE: &str = "pacboard_picture";
const FROM_RESTART: &str = "It counts from the next Restart.";

/// A practice option. Its first value is the one that changes nothing.
struct PracticeOption {
    /// As [`Practice::set`] knows it.
    name: &'static str,
    label: &'static str,
    values: &'static [&'static str],
}

const OFF_ON: &[&str] = &["off", "on"];
/// All the levels from 21 to 255 play alike.
const LEVELS: &[&str] = &[
    "1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12", "13", "14", "15", "16", "17",
    "18", "19", "20", "21", "255", "256",
];
static PRACTICE: [PracticeOption; 6] = [
    PracticeOption { name: "level", label: "first level", values: LEVELS },
    PracticeOption { name: "invincible", label: "invincible", values: OFF_ON },
    PracticeOption { name: "no-ghosts", label: "no ghosts", values: OFF_ON },
    PracticeOption { name: "infinite-lives", label: "infinite lives", values: OFF_ON },
    PracticeOption { name: "bugfix", label: "fix the bugs", values: OFF_ON },
    PracticeOption { name: "collision", label: "collisions by", values: &["tile", "box"] },
];

impl PracticeOption {
    fn key(&self) -> String {
        format!("pacboard_practice_{}", self.name.replace('-', "_"))
    }

    fn set(&self, value: &str, practice: &mut Practice) {
        match value {
            _ if value == self.values[0] => None,
            "on" => practice.set(self.name),
            _ => practice.set(&format!("{}={value}", self.name)),
        };
    }

    /// Whether the program has the symbols that it needs.
    fn fits(&self, session: &Session) -> bool {
        let mut practice = Practice::default();
        self.set(self.values[1], &mut practice);
        Traps::new(practice, session.symbols()).is_ok()
    }
}

/// What the options ask of the next Restart.
#[derive(Clone, PartialEq)]
pub(crate) struct Choices {
    /// Each switch that the user has changed, as `NAME=VALUE`.
    pub(crate) switches: Vec<String>,
    pub(crate) practice: Practice,
}

struct SwitchOption {
    key: String,
    name: &'static str,
    factory_value: &'static str,
}

pub(crate) struct CoreOptions {
    switches: Vec<SwitchOption>,
    practice: Vec<&'static PracticeOption>,
}

fn define(
    key: &str,
    label: &str,
    values: &[&str],
    usual: &str,
    info: &str,
) -> CoreOptionDefinition {
    let values = values.iter().map(|&value| CoreOptionValue::new(value));
    CoreOptionDefinition::new(key, label, usual).with_values(values).with_info(info)
}

impl CoreOptions {
    /// Tells the front end of them. `session` has its switches as they leave the factory.
    pub(crate) fn declare(
        launch: &Launch,
        session: &Session,
        environment: &mut Environment,
    ) -> Self {
        let mut definitions = vec![define(
            PICTURE,
            "Picture",
            &["upright", "raster"],
            "upright",
            "With raster, the front end turns the picture, so that a shader's scan lines run as \
            they did on the cabinet's monitor.",
        )];
        let mut switches = Vec::new();
        // A front end keeps one list for all games, and a switch's values differ between sets.
        let set = launch.set_name().unwrap_or("homebrew");
        for switch in launch.switches() {
            let factory_value = switch.current(&session.machine().inputs());
            if !switch.values.contains(&factory_value) {
                continue;
            }
            let key = format!("pacboard_{set}_{}", switch.name.replace('-', "_"));
            let label = format!("Switch: {}", switch.name);
            definitions.push(define(&key, &label, &switch.values[..], factory_value, FROM_RESTART));
            switches.push(SwitchOption { key, name: switch.name, factory_value });
        }
        let practice = Vec::from_iter(PRACTICE.iter().filter(|option| option.fits(session)));
        for option @ PracticeOption { label, values, .. } in &practice {
            let label = format!("Practice: {label}");
            definitions.push(define(&option.key(), &label, values, values[0], FROM_RESTART));
        }
        // A front end without options plays with the factory's.
        _ = environment.set_core_options(&libretro::CoreOptions::new(definitions));
        Self { switches, practice }
    }

    pub(crate) fn read(&self, environment: &mut Environment) -> Choices {
        let mut practice = Practice::default();
        for option in &self.practice {
            if let Some(value) = environment.get_variable(&option.key()) {
                option.set(&value, &mut practice);
            }
        }
        let changed = self.switches.iter().filter_map(|switch| {
            let value = environment.get_variable(&switch.key)?;
            (value != switch.factory_value).then(|| format!("{}={value}", switch.name))
        });
        Choices { switches: changed.collect(), practice }
    }
}

/// Whether the user wants the front end to turn the picture.
pub(crate) fn wants_raster(environment: &mut Environment) -> bool {
    environment.get_variable(PICTURE).is_some_and(|value| value == "raster")
}
