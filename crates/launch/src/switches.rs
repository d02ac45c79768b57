//! The DIP switches, by name.

use pacboard_files::{parse_hex, printable};
use pacboard_machine::Inputs;

use crate::Error;

/// A setting that the operator makes with switches or solder pads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switch {
    /// What `--dip` calls it.
    pub name: &'static str,
    /// The names of its values, from 0 up.
    pub values: &'static [&'static str],
    wire: Wire,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wire {
    /// As many bits of DSW1 as the values need, from this one up.
    Dsw1 {
        shift: u8,
    },
    Cocktail,
    RackTest,
}

const COINAGE: Switch = Switch::in_dsw1("coinage", 0, &["free", "1c1c", "1c2c", "2c1c"]);
const LIVES: Switch = Switch::in_dsw1("lives", 2, &["1", "2", "3", "5"]);
const BONUS: Switch = Switch::in_dsw1("bonus", 4, &["10000", "15000", "20000", "none"]);
const DIFFICULTY: Switch = Switch::in_dsw1("difficulty", 6, &["hard", "normal"]);
const NAMES: Switch = Switch::in_dsw1("names", 7, &["alternate", "normal"]);
const TWO_OR_THREE_LIVES: Switch = Switch::in_dsw1("lives", 2, &["2", "3"]);
const CABINET: Switch =
    Switch { name: "cabinet", values: &["upright", "cocktail"], wire: Wire::Cocktail };
const RACK_TEST: Switch =
    Switch { name: "rack-test", values: &["off", "on"], wire: Wire::RackTest };

impl Switch {
    const fn in_dsw1(name: &'static str, shift: u8, values: &'static [&'static str]) -> Self {
        Self { name, values, wire: Wire::Dsw1 { shift } }
    }

    /// The value that it has in `inputs`.
    pub fn current(&self, inputs: &Inputs) -> &'static str {
        let index = match self.wire {
            Wire::Dsw1 { shift } => inputs.dsw1 >> shift & self.mask(),
            Wire::Cocktail => inputs.cocktail.into(),
            Wire::RackTest => inputs.rack_test.into(),
        };
        self.values[usize::from(index)]
    }

    fn set(&self, inputs: &mut Inputs, index: u8) {
        match self.wire {
            Wire::Dsw1 { shift } => {
                inputs.dsw1 = inputs.dsw1 & !(self.mask() << shift) | index << shift
            }
            Wire::Cocktail => inputs.cocktail = index == 1,
            Wire::RackTest => inputs.rack_test = index == 1,
        }
    }

    fn mask(&self) -> u8 {
        self.values.len() as u8 - 1
    }
}

/// One set's switches, and how they leave the factory.
pub(crate) struct Panel {
    pub(crate) switches: &'static [Switch],
    pub(crate) factory: Inputs,
}

impl Panel {
    pub(crate) fn of(set: Option<&str>) -> Self {
        let mut factory = Inputs::default();
        // Two bootlegs price each coin slot differently, which only `dsw1` can say.
        let switches: &[Switch] = match set {
            Some("pacmanpe") => {
                factory.dsw1 = 0xCC;
                factory.coins_swapped = true;
                &[TWO_OR_THREE_LIVES, BONUS, CABINET, RACK_TEST]
            }
            Some("pacuman") => {
                factory.dsw1 = 0xC8;
                &[LIVES, BONUS, CABINET, RACK_TEST]
            }
            _ => &[COINAGE, LIVES, BONUS, DIFFICULTY, NAMES, CABINET, RACK_TEST],
        };
        Self { switches, factory }
    }

    /// Makes one `NAME=VALUE` change to `inputs`.
    pub(crate) fn change(&self, inputs: &mut Inputs, change: &str) -> Result<(), Error> {
        let change = printable(change).to_lowercase();
        let refuse = |advice: String| Error::Option(format!("--dip {change}: {advice}"));
        let (name, value) = change.split_once('=').unwrap_or((&change, ""));
        let (name, value) = (name.trim(), value.trim());
        if name == "dsw1" {
            let byte = parse_hex(value);
            inputs.dsw1 =
                byte.ok_or_else(|| refuse("write a byte in hex, as in dsw1=C9".into()))?;
            return Ok(());
        }
        let Some(switch) = self.switches.iter().find(|switch| switch.name == name) else {
            let names: Vec<_> = self.switches.iter().map(|switch| switch.name).collect();
            return Err(refuse(format!("this set's switches are {} and dsw1", names.join(", "))));
        };
        let Some(index) = switch.values.iter().position(|own| *own == value) else {
            return Err(refuse(format!("`{name}` can be {}", switch.values.join(", "))));
        };
        switch.set(inputs, index as u8);
        Ok(())
    }

    /// The bits of DSW1 that no switch has a name for.
    pub(crate) fn unnamed_bits(&self, inputs: &Inputs) -> u8 {
        let mut rest = *inputs;
        for switch in self.switches {
            switch.set(&mut rest, 0);
        }
        rest.dsw1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dsw1(set: Option<&str>, changes: &[&str]) -> Option<u8> {
        let panel = Panel::of(set);
        let mut inputs = panel.factory;
        changes.iter().try_for_each(|change| panel.change(&mut inputs, change)).ok()?;
        Some(inputs.dsw1)
    }

    #[test]
    fn each_set_has_its_own_defaults_and_meanings() {
        assert_eq!(
            [None, Some("pacmanpe"), Some("pacuman")].map(|set| dsw1(set, &[])),
            [0xC9, 0xCC, 0xC8].map(Some)
        );
        assert_eq!(
            dsw1(None, &["Lives=5", "coinage=free", "bonus=20000", "difficulty=hard"]),
            Some(0xAC)
        );
        assert_eq!(dsw1(None, &["dsw1=0FFh", "lives=1"]), Some(0xF3));
        assert_eq!(dsw1(Some("pacmanpe"), &["lives=2"]), Some(0xC8));
        assert_eq!(dsw1(Some("pacmanpe"), &["lives=5"]), None);
        assert!(Panel::of(Some("pacmanpe")).factory.coins_swapped);
    }
}
