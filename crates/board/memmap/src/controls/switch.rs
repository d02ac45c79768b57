//! A switch with a name, and names for its settings.

use super::{COCKTAIL, Contacts, Controls, RACK_TEST, TEST};
use crate::{Inputs, Port};

/// In a list of values, this stands for a setting that has no meaning of its own.
const UNUSED: &str = "-";

/// One or more DIP switches or jumpers that choose one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch {
    name: &'static str,
    place: Place,
    /// The name of each setting from 0 up, with spaces between.
    values: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
    Dsw1 {
        mask: u8,
    },
    Dsw2 {
        mask: u8,
    },
    /// It is off or on, and its place depends on the cabinet.
    Contact(Contacts),
}

impl Switch {
    pub(super) const CONTACTS: [Self; 3] = [
        Self { name: "cabinet", place: Place::Contact(COCKTAIL), values: "upright cocktail" },
        Self { name: "rack-test", place: Place::Contact(RACK_TEST), values: "off on" },
        Self { name: "service-mode", place: Place::Contact(TEST), values: "off on" },
    ];

    pub(super) const fn dsw1(name: &'static str, mask: u8, values: &'static str) -> Self {
        Self { name, place: Place::Dsw1 { mask }, values }
    }

    pub(super) const fn dsw2(name: &'static str, mask: u8, values: &'static str) -> Self {
        Self { name, place: Place::Dsw2 { mask }, values }
    }

    pub(super) fn is_wired_in(&self, controls: Controls) -> bool {
        match self.place {
            Place::Contact(contact) => controls.is_wired(contact),
            Place::Dsw1 { .. } | Place::Dsw2 { .. } => true,
        }
    }

    /// Its name, such as `lives`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The names of its settings.
    pub fn values(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.values.split_whitespace().filter(|&value| value != UNUSED)
    }

    /// The name of its setting in `inputs`, if that has one.
    pub fn get(&self, inputs: &Inputs) -> Option<&'static str> {
        let field = |byte: u8, mask: u8| (byte & mask) >> mask.trailing_zeros();
        let number = match self.place {
            Place::Dsw1 { mask } => field(inputs.dsw1, mask),
            Place::Dsw2 { mask } => field(inputs.dsw2, mask),
            Place::Contact(contact) => inputs.is_on(contact).into(),
        };
        self.values.split_whitespace().nth(number.into()).filter(|&value| value != UNUSED)
    }

    /// `inputs` with this switch set to `value`, or `None` if that is not one of its values.
    #[must_use]
    pub fn set(&self, mut inputs: Inputs, value: &str) -> Option<Inputs> {
        let mut values = self.values.split_whitespace();
        let number = values.position(|own| own == value && own != UNUSED)? as u8;
        let with_field = |byte: u8, mask: u8| byte & !mask | number << mask.trailing_zeros();
        match self.place {
            Place::Dsw1 { mask } => inputs.dsw1 = with_field(inputs.dsw1, mask),
            Place::Dsw2 { mask } => inputs.dsw2 = with_field(inputs.dsw2, mask),
            Place::Contact(contact) => {
                // If it is in a DIP bank, the bank's byte may have had it on.
                for (port, byte) in [(Port::Dsw1, &mut inputs.dsw1), (Port::Dsw2, &mut inputs.dsw2)]
                {
                    let wiring = inputs.controls.wiring(port);
                    let mask = wiring.bits(contact);
                    *byte = *byte & !mask | wiring.default & mask;
                }
                let flag = match contact {
                    COCKTAIL => &mut inputs.cocktail,
                    RACK_TEST => &mut inputs.rack_test,
                    _ => &mut inputs.service_mode,
                };
                *flag = number == 1;
            }
        }
        Some(inputs)
    }
}
