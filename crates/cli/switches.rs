//! The DIP switches, by name.

use anyhow::{anyhow, bail};
use pacboard_files::printable;
use pacboard_machine::Inputs;

/// A switch's name, the lowest of its bits in DSW1, and the names of its values from 0 up.
type Switch = (&'static str, u8, &'static [&'static str]);

const BONUS: Switch = ("bonus", 4, &["10000", "15000", "20000", "none"]);
const LIVES: Switch = ("lives", 2, &["1", "2", "3", "5"]);
const USUAL: &[Switch] = &[
    ("coinage", 0, &["free", "1c1c", "1c2c", "2c1c"]),
    LIVES,
    BONUS,
    ("difficulty", 6, &["hard", "normal"]),
    ("names", 7, &["alternate", "normal"]),
];
/// These two bootlegs price each slot differently, which only `dsw1` can say.
const PACMANPE: &[Switch] = &[("lives", 2, &["2", "3"]), BONUS];
const PACUMAN: &[Switch] = &[LIVES, BONUS];

/// The switches of `set`, as it leaves the factory and then as `changes` say.
pub fn inputs(set: Option<&str>, changes: &[String]) -> anyhow::Result<Inputs> {
    let mut inputs = Inputs::default();
    let switches = match set {
        Some("pacmanpe") => {
            (inputs.dsw1, inputs.coins_swapped) = (0xCC, true);
            PACMANPE
        }
        Some("pacuman") => {
            inputs.dsw1 = 0xC8;
            PACUMAN
        }
        _ => USUAL,
    };
    for change in changes {
        let lower = printable(change).to_lowercase();
        let (name, value) = lower
            .split_once('=')
            .map_or((lower.as_str(), ""), |(name, value)| (name.trim(), value.trim()));
        let choose = |values: &[&str]| {
            let index = values.iter().position(|own| *own == value);
            index.ok_or_else(|| anyhow!("--dip {lower}: `{name}` can be {}", values.join(", ")))
        };
        match (name, switches.iter().find(|switch| switch.0 == name)) {
            (_, Some(&(_, shift, values))) => {
                inputs.dsw1 = inputs.dsw1 & !((values.len() as u8 - 1) << shift)
                    | (choose(values)? as u8) << shift;
            }
            ("cabinet", _) => inputs.cocktail = choose(&["upright", "cocktail"])? == 1,
            ("rack-test", _) => inputs.rack_test = choose(&["off", "on"])? == 1,
            ("dsw1", _) => {
                let byte =
                    u8::from_str_radix(value.trim_start_matches('$').trim_start_matches("0x"), 16);
                inputs.dsw1 =
                    byte.map_err(|_| anyhow!("--dip {lower}: write a byte in hex, as in dsw1=C9"))?;
            }
            _ => {
                let names: Vec<_> = switches.iter().map(|switch| switch.0).collect();
                bail!(
                    "--dip {lower}: this set's switches are {}, cabinet, rack-test and dsw1",
                    names.join(", ")
                );
            }
        }
    }
    Ok(inputs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_set_has_its_own_defaults_and_meanings() {
        let dsw1 = |set, changes: &[&str]| {
            inputs(set, &Vec::from_iter(changes.iter().map(|change| change.to_string())))
                .map(|inputs| inputs.dsw1)
                .ok()
        };
        assert_eq!(
            [None, Some("pacmanpe"), Some("pacuman")].map(|set| dsw1(set, &[])),
            [0xC9, 0xCC, 0xC8].map(Some)
        );
        assert_eq!(
            dsw1(None, &["Lives=5", "coinage=free", "bonus=20000", "difficulty=hard"]),
            Some(0xAC)
        );
        assert_eq!(dsw1(Some("pacmanpe"), &["lives=2"]), Some(0xC8));
        assert_eq!(dsw1(Some("pacmanpe"), &["lives=5"]), None);
        assert!(inputs(Some("pacmanpe"), &[]).unwrap().coins_swapped);
    }
}
