//! From a program chip's bytes to those that the CPU reads. These are pure functions, which are
//! applied once, when a machine is made.

mod graphics;
mod jr_pacman;
mod sega;

use pacboard_memmap::rewire;

pub(crate) use graphics::GraphicsOrder;
pub(crate) use sega::{SEGA_315_5007, SEGA_315_5010};

use crate::Use;

/// The chip's pins that feed the CPU's D7 to D0.
type DataLines = [usize; 8];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cipher {
    None,
    DataLines(DataLines),
    /// In `1000-1FFF`, where A3 is low, A0 and A1 are exchanged.
    ExchangedA0A1,
    InvertedA7ToA0,
    Midway(&'static MidwayKey),
    Epos(&'static EposKeys),
    Sega(&'static sega::Key),
    JrPacMan,
}

/// One of the ways in which a cipher can decode the same byte. Most ciphers have only one.
pub(crate) type View = usize;

// Sega's two views.
pub(crate) const DATA: View = 0;
pub(crate) const OPCODES: View = 1;

impl Cipher {
    /// Whether it has more than one view.
    pub(crate) fn has_views(self) -> bool {
        matches!(self, Self::Sega(_) | Self::Epos(_))
    }

    /// The view that a use of the program gets at power-on.
    pub(crate) fn view(self, kind: Use) -> View {
        match self {
            Self::Sega(_) if kind == Use::Execute => OPCODES,
            Self::Epos(keys) => keys.view_at_reset(),
            _ => 0,
        }
    }

    /// Where in the chips the byte for `address` is.
    pub(crate) fn offset(self, address: usize) -> usize {
        match self {
            Self::ExchangedA0A1 if address & 0xF008 == 0x1000 => {
                address & !3 | rewire(address, &[0, 1])
            }
            Self::InvertedA7ToA0 => address ^ 0xFF,
            _ => address,
        }
    }

    /// What the CPU reads at `address`, if the chip gives `byte`. No two bytes decode alike.
    pub(crate) fn decode(self, view: View, address: usize, byte: u8) -> u8 {
        match self {
            Self::None | Self::ExchangedA0A1 | Self::InvertedA7ToA0 => byte,
            Self::DataLines(lines) => reorder(byte, &lines),
            Self::Midway(key) => key.decode(address, byte),
            Self::Epos(keys) => reorder(byte ^ keys.keys[view].xor, &keys.keys[view].lines),
            Self::Sega(key) => key.decode(view == OPCODES, address, byte),
            Self::JrPacMan => jr_pacman::decode(address, byte),
        }
    }

    /// The byte that [decodes](Self::decode) to `data`.
    pub(crate) fn encode(self, view: View, address: usize, data: u8) -> u8 {
        let mut bytes = std::iter::once(data).chain(0..=u8::MAX);
        let byte = bytes.find(|&byte| self.decode(view, address, byte) == data);
        byte.expect("no two bytes decode alike, so each value has one")
    }
}

fn reorder(byte: u8, lines: &DataLines) -> u8 {
    rewire(byte.into(), lines) as u8
}

/// Some data lines exchanged, and some inverted.
#[derive(PartialEq, Eq)]
struct Step {
    lines: DataLines,
    xor: u8,
}

const fn step(lines: DataLines, xor: u8) -> Step {
    Step { lines, xor }
}

/// Midway's module in the Z80's socket. The address picks one of six methods.
#[derive(PartialEq, Eq)]
pub(crate) struct MidwayKey {
    /// A method's number for each value of A9 A7 A5 A2 A0. A11 inverts its lowest bit.
    choices: [u8; 32],
    methods: [Step; 6],
}

impl MidwayKey {
    fn decode(&self, address: usize, byte: u8) -> u8 {
        let choice = usize::from(self.choices[rewire(address, &[9, 7, 5, 2, 0])] - b'0');
        let method = &self.methods[choice ^ rewire(address, &[11])];
        reorder(byte, &method.lines) ^ method.xor
    }
}

pub(crate) static PAC_MAN_PLUS: MidwayKey = MidwayKey {
    choices: *b"02424042202240422240424004044242",
    methods: [
        step([7, 6, 5, 4, 3, 2, 1, 0], 0x00),
        step([7, 6, 5, 4, 3, 2, 1, 0], 0x28),
        step([6, 1, 3, 2, 5, 7, 0, 4], 0x96),
        step([6, 1, 5, 2, 3, 7, 0, 4], 0xBE),
        step([0, 3, 7, 6, 4, 2, 1, 5], 0xD5),
        step([0, 3, 4, 6, 7, 2, 1, 5], 0xDD),
    ],
};

pub(crate) static JUMP_SHOT: MidwayKey = MidwayKey {
    choices: *b"02444202202442025351535315155353",
    methods: [
        step([7, 6, 5, 4, 3, 2, 1, 0], 0x00),
        step([7, 6, 3, 4, 5, 2, 1, 0], 0x20),
        step([5, 0, 4, 3, 7, 1, 2, 6], 0xA4),
        step([5, 0, 4, 3, 7, 1, 2, 6], 0x8C),
        step([2, 3, 1, 7, 4, 6, 0, 5], 0x6E),
        step([2, 3, 4, 7, 1, 6, 0, 5], 0x4E),
    ],
};

/// Epos's add-on. A counter that the program steps picks one of four keys, each a view.
#[derive(PartialEq, Eq)]
pub(crate) struct EposKeys {
    pub(crate) count_at_reset: u8,
    keys: [Step; 4],
}

impl EposKeys {
    /// The count that picks the first key.
    pub(crate) const FIRST_COUNT: u8 = 8;

    pub(crate) fn view_at_reset(&self) -> View {
        (self.count_at_reset - Self::FIRST_COUNT).into()
    }
}

pub(crate) static THE_GLOB: EposKeys = EposKeys {
    count_at_reset: 0xA,
    keys: [
        step([3, 7, 0, 6, 4, 1, 2, 5], 0xFC),
        step([1, 7, 0, 3, 4, 6, 2, 5], 0xF6),
        step([3, 0, 4, 6, 7, 1, 2, 5], 0x7D),
        step([1, 0, 4, 3, 7, 6, 2, 5], 0x77),
    ],
};

pub(crate) static ATLANTIC_CITY: EposKeys = EposKeys {
    count_at_reset: 0xB,
    keys: [
        step([1, 6, 7, 3, 4, 0, 2, 5], 0xB5),
        step([7, 6, 1, 3, 4, 0, 2, 5], 0xA7),
        step([1, 0, 7, 6, 4, 3, 2, 5], 0xFC),
        step([7, 0, 1, 6, 4, 3, 2, 5], 0xEE),
    ],
};

pub(crate) static EEEKK: EposKeys = EposKeys {
    count_at_reset: 0x9,
    keys: [
        step([7, 6, 1, 3, 0, 4, 2, 5], 0xFD),
        step([7, 1, 4, 3, 0, 6, 2, 5], 0xBF),
        step([7, 6, 1, 0, 3, 4, 2, 5], 0x75),
        step([7, 1, 4, 0, 3, 6, 2, 5], 0x37),
    ],
};
