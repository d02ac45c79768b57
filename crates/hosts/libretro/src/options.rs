//! The switches, as core options.

use libretro::{CoreOptionDefinition, CoreOptionValue, Environment};
use pacboard_launch::Launch;
use pacboard_machine::Machine;

const PICTURE: &str = "pacboard_picture";

struct SwitchOption {
    key: String,
    name: &'static str,
    factory_value: &'static str,
}

pub(crate) struct CoreOptions {
    switches: Vec<SwitchOption>,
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
    /// Tells the front end of them. `machine` has its switches as they leave the factory.
    pub(crate) fn declare(
        launch: &Launch,
        machine: &Machine,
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
            let factory_value = switch.current(&machine.inputs());
            if !switch.values.contains(&factory_value) {
                continue;
            }
            let key = format!("pacboard_{set}_{}", switch.name.replace('-', "_"));
            let label = format!("Switch: {}", switch.name);
            let info = "It counts from the next Restart.";
            definitions.push(define(&key, &label, &switch.values[..], factory_value, info));
            switches.push(SwitchOption { key, name: switch.name, factory_value });
        }
        // A front end without options plays with the factory's.
        _ = environment.set_core_options(&libretro::CoreOptions::new(definitions));
        Self { switches }
    }

    /// Each switch that the user has changed, as `NAME=VALUE`.
    pub(crate) fn switches(&self, environment: &mut Environment) -> Vec<String> {
        let changed = self.switches.iter().filter_map(|switch| {
            let value = environment.get_variable(&switch.key)?;
            (value != switch.factory_value).then(|| format!("{}={value}", switch.name))
        });
        changed.collect()
    }
}

/// Whether the user wants the front end to turn the picture.
pub(crate) fn wants_raster(environment: &mut Environment) -> bool {
    environment.get_variable(PICTURE).is_some_and(|value| value == "raster")
}
