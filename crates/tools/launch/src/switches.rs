//! The DIP switches, by name.

use pacboard_files::{parse_hex, printable};
use pacboard_machine::{self as machine, Controls, Inputs};

use crate::Error;

/// A setting that the operator makes with switches or solder pads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Switch {
    /// What `--dip` calls it.
    pub name: &'static str,
    /// The names of its values.
    pub values: Vec<&'static str>,
    wired: machine::Switch,
}

impl Switch {
    /// The value that it has in `inputs`, which is `unknown` if its bits have no known meaning.
    pub fn current(&self, inputs: &Inputs) -> &'static str {
        self.wired.get(inputs).unwrap_or("unknown")
    }
}

/// One set's switches.
pub(crate) struct Panel {
    pub(crate) controls: Controls,
}

impl Panel {
    pub(crate) fn switches(&self) -> Vec<Switch> {
        let describe = |wired: machine::Switch| Switch {
            name: wired.name(),
            values: wired.values().collect(),
            wired,
        };
        self.controls.switches().map(describe).collect()
    }

    /// Makes one `NAME=VALUE` change to `inputs`.
    pub(crate) fn change(&self, inputs: &mut Inputs, change: &str) -> Result<(), Error> {
        let change = printable(change).to_lowercase();
        let refuse = |advice: String| Error::Switch(change.clone(), advice);
        let (name, value) = change.split_once('=').unwrap_or((&change, ""));
        let (name, value) = (name.trim(), value.trim());
        if self.banks().contains(&name) {
            let bank = if name == "dsw1" { &mut inputs.dsw1 } else { &mut inputs.dsw2 };
            *bank = parse_hex(value)
                .ok_or_else(|| refuse(format!("write a byte in hex, as in {name}=C9")))?;
            return Ok(());
        }
        let Some(switch) = self.find(name) else {
            let names =
                Vec::from_iter(self.controls.switches().map(|switch| switch.name())).join(", ");
            let banks = self.banks().join(" and ");
            return Err(refuse(format!("this set's switches are {names} and {banks}")));
        };
        let values = || Vec::from_iter(switch.values()).join(", ");
        *inputs = switch
            .set(*inputs, value)
            .ok_or_else(|| refuse(format!("`{name}` can be {}", values())))?;
        Ok(())
    }

    fn find(&self, name: &str) -> Option<machine::Switch> {
        // Ms. Pac-Man ignores Pac-Man's `names`, but it has always been accepted there.
        let inherited = (self.controls.name() == "mspacman").then(Controls::default);
        let mut switches =
            [self.controls].into_iter().chain(inherited).flat_map(Controls::switches);
        switches.find(|switch| switch.name() == name)
    }

    /// The names by which a whole bank is set.
    fn banks(&self) -> &'static [&'static str] {
        if self.controls.factory_inputs().dsw2 == 0 { &["dsw1"] } else { &["dsw1", "dsw2"] }
    }

    /// The bits of each bank that no switch has a name for.
    pub(crate) fn unnamed_bits(&self, inputs: &Inputs) -> [u8; 2] {
        let clear = |rest: Inputs, switch: machine::Switch| {
            switch.values().next().and_then(|first| switch.set(rest, first)).unwrap_or(rest)
        };
        let rest = self.controls.switches().fold(*inputs, clear);
        [rest.dsw1, rest.dsw2]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(controls: &str, changes: &[&str]) -> Option<Inputs> {
        let panel = Panel { controls: Controls::named(controls).unwrap() };
        let mut inputs = panel.controls.factory_inputs();
        changes.iter().try_for_each(|change| panel.change(&mut inputs, change)).ok()?;
        Some(inputs)
    }

    fn dsw1(controls: &str, changes: &[&str]) -> Option<u8> {
        changed(controls, changes).map(|inputs| inputs.dsw1)
    }

    #[test]
    fn each_set_has_its_own_defaults_and_meanings() {
        assert_eq!(
            ["pacman", "pacmanpe", "pacuman"].map(|set| dsw1(set, &[])),
            [0xC9, 0xCC, 0xC8].map(Some)
        );
        assert_eq!(
            dsw1("pacman", &["Lives=5", "coinage=free", "bonus=20000", "difficulty=hard"]),
            Some(0xAC)
        );
        assert_eq!(dsw1("pacman", &["dsw1=0FFh", "lives=1"]), Some(0xF3));
        assert_eq!(dsw1("pacman", &["dsw2=1"]), None);
        assert_eq!(dsw1("mspacman", &["names=alternate"]), Some(0x49));
        assert_eq!(
            dsw1("pacmanpe", &["lives=2", "difficulty=hard", "coinage=2c1c-1c1c"]),
            Some(0x8B)
        );
        assert_eq!(dsw1("pacmanpe", &["lives=5"]), None);
        assert!(changed("pacmanpe", &[]).unwrap().coins_swapped);
        assert_eq!(changed("pengo", &["lives=5", "difficulty=easy"]).unwrap().dsw2, 0xE0);
    }

    #[test]
    fn the_last_word_on_a_cabinet_switch_in_a_bank_counts() {
        let is_cocktail = |changes| changed("eyes", changes).unwrap().is_cocktail();
        assert!(is_cocktail(&["dsw1=BB"]));
        assert!(is_cocktail(&["dsw1=BB", "cabinet=cocktail"]));
        assert!(!is_cocktail(&["dsw1=BB", "cabinet=upright"]));
    }
}
