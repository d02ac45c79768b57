//! The layouts that have names. Each is cut afresh for the window's size, so that it always fits.

use egui::Vec2;
use serde::{Deserialize, Serialize};

use super::Node;
use crate::panel::Panel::{self, *};

/// A narrower window has only two groups of tabs.
const PHONE_WIDTH: f32 = 600.0;
/// Three columns need this width, and a window that is this many times as wide as it is high.
const WIDE_WIDTH: f32 = 900.0;
const WIDE_RATIO: f32 = 1.4;
/// The room that `standard.json` needs.
const STANDARD_SIZE: Vec2 = Vec2::new(1100.0, 660.0);

// What the panels need, with their tabs and margins.
const REGISTERS_HEIGHT: f32 = 186.0;
const REGISTERS_AND_BEAM_HEIGHT: f32 = 322.0;
const REGISTERS_WIDTH: f32 = 275.0;
const GHOSTS_HEIGHT: f32 = 215.0;
const GHOSTS_WIDTH: f32 = 335.0;
const BUS_HEIGHT: f32 = 235.0;
const TABS_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Named {
    Ghosts,
    Code,
    Hardware,
}

impl Named {
    pub(crate) const ALL: [Self; 3] = [Self::Ghosts, Self::Code, Self::Hardware];

    pub(crate) fn title(self) -> &'static str {
        ["Ghosts", "Code", "Hardware"][self as usize]
    }

    /// The panels that it is for.
    pub(super) fn leading_panels(self) -> &'static [Panel] {
        match self {
            Self::Ghosts => &[Screen, Ghosts],
            Self::Code => &[],
            Self::Hardware => &[Timeline, Bus],
        }
    }

    /// Its arrangement in `size` points. Any panel that it leaves out joins the console.
    pub(super) fn cut(self, size: Vec2) -> Node {
        if size.x < PHONE_WIDTH {
            self.for_phone(size)
        } else if self == Self::Code && size.x >= STANDARD_SIZE.x && size.y >= STANDARD_SIZE.y {
            super::standard()
        } else if size.x >= WIDE_WIDTH && size.x >= WIDE_RATIO * size.y {
            self.in_three_columns(size)
        } else {
            self.in_two_columns(size)
        }
    }

    fn in_three_columns(self, Vec2 { x: width, y: height }: Vec2) -> Node {
        let code = rows(height, [(tabs(CODE), REST), (tabs(&[Console]), console_height(height))]);
        let registers = (tabs(REGISTERS), registers_height(height));
        let middle = (0.3 * width).max(GHOSTS_WIDTH);
        match self {
            Self::Ghosts => {
                let maze = (0.82 * (height - TABS_HEIGHT)).min(0.34 * width);
                let detail = rows(height, [registers, (self.details(), REST)]);
                columns(width, [(code, REST), (detail, middle), (self.pictures(), maze)])
            }
            Self::Code => {
                let lists = rows(height, [(tabs(&[Registers]), registers.1), (tabs(LISTS), REST)]);
                let shown =
                    rows(height, [(self.pictures(), 0.55 * height), (self.details(), REST)]);
                columns(width, [(code, REST), (lists, REGISTERS_WIDTH), (shown, middle)])
            }
            Self::Hardware => {
                let state = rows(height, [registers, (tabs(PICTURES), REST)]);
                let beam =
                    rows(height, [(tabs(&[Timeline]), REST), (self.details(), bus_height(height))]);
                columns(width, [(code, REST), (state, REGISTERS_WIDTH), (beam, 0.42 * width)])
            }
        }
    }

    fn in_two_columns(self, Vec2 { x: width, y: height }: Vec2) -> Node {
        let console = (tabs(&[Console]), 0.8 * console_height(height));
        let left = rows(height, [(tabs(CODE), REST), (tabs(REGISTERS), REGISTERS_HEIGHT), console]);
        let right =
            rows(height, [(self.pictures(), REST), (self.details(), self.details_height(height))]);
        columns(width, [(left, REST), (right, (0.45 * width).max(GHOSTS_WIDTH))])
    }

    fn for_phone(self, Vec2 { y: height, .. }: Vec2) -> Node {
        let (upper, lower): (&[Panel], &[Panel]) = match self {
            Self::Ghosts => (&[Screen, Registers, Source, Disassembly], &[Ghosts, Console]),
            Self::Code => (&[Disassembly, Source, Screen, Memory], &[Registers, Console, Ghosts]),
            Self::Hardware => {
                (&[Timeline, Screen, Source, Disassembly], &[Bus, Console, Registers])
            }
        };
        rows(height, [(tabs(upper), REST), (tabs(lower), self.details_height(height))])
    }

    fn pictures(self) -> Node {
        match self {
            Self::Hardware => tabs(&[&[Timeline], PICTURES].concat()),
            _ => tabs(&[PICTURES, &[Timeline]].concat()),
        }
    }

    fn details(self) -> Node {
        tabs(match self {
            Self::Ghosts => &[Ghosts, Memory, Profiler, Voices, Bus],
            Self::Code => &[Memory, Ghosts, Profiler, Voices, Bus],
            Self::Hardware => &[Bus, Memory, Voices, Profiler, Ghosts],
        })
    }

    fn details_height(self, height: f32) -> f32 {
        if self == Self::Hardware { bus_height(height) } else { (0.35 * height).max(GHOSTS_HEIGHT) }
    }
}

const CODE: &[Panel] = &[Disassembly, Source];
const PICTURES: &[Panel] = &[Screen, TileMap, Tiles, Sprites, Palette];
const REGISTERS: &[Panel] = &[Registers, Breakpoints, CallStack, Watches, Recent, Patches];
const LISTS: &[Panel] = &[CallStack, Breakpoints, Watches, Recent, Patches];

fn console_height(height: f32) -> f32 {
    (0.28 * height).max(120.0)
}

fn registers_height(height: f32) -> f32 {
    if height < 680.0 { REGISTERS_HEIGHT } else { REGISTERS_AND_BEAM_HEIGHT }
}

fn bus_height(height: f32) -> f32 {
    (0.36 * height).max(BUS_HEIGHT)
}

fn tabs(panels: &[Panel]) -> Node {
    Node::Tabs { tabs: panels.iter().map(|it| Node::Panel(it.name().into())).collect(), active: 0 }
}

/// The length of the part that takes what the others leave.
const REST: f32 = 0.0;

fn rows<const N: usize>(height: f32, parts: [(Node, f32); N]) -> Node {
    let (rows, shares) = shared(height, parts);
    Node::Rows { rows, shares }
}

fn columns<const N: usize>(width: f32, parts: [(Node, f32); N]) -> Node {
    let (columns, shares) = shared(width, parts);
    Node::Columns { columns, shares }
}

/// From each part's length to its share of the `whole`.
fn shared<const N: usize>(whole: f32, parts: [(Node, f32); N]) -> (Vec<Node>, Vec<f32>) {
    let rest = (whole - parts.iter().map(|(_, length)| length).sum::<f32>()).max(whole / 5.0);
    let share = |length| N as f32 * if length == REST { rest } else { length } / whole;
    parts.into_iter().map(|(node, length)| (node, share(length))).unzip()
}
