//! What a lint has found, how that is said, and what the author has allowed.

use std::ops::Range;
use std::str::FromStr;

use pacboard_files::{parse_hex, printable};
use pacboard_machine::{Map, Region};
use pacboard_symbols::Symbols;

use crate::watchers::describe_hidden_sprite;

/// How far below the sprite table the arcade game starts its stack.
const STACK_MARGIN: u16 = 0x30;
const KINDS: [&str; 8] = [
    "unwritten-ram",
    "rom-write",
    "hole",
    "absent-sprite",
    "stack",
    "wild-jump",
    "unacknowledged",
    "overrun",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    UnwrittenRam,
    RomWrite,
    Hole,
    AbsentSprite(u8),
    Stack(Region),
    WildJump(Way, Region),
    Unacknowledged,
    Overrun,
}

/// How the CPU came to where there is no code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    Jump,
    RunningOn,
    Interrupt,
    Start,
}

impl Fault {
    pub(super) fn kind(self) -> &'static str {
        match self {
            Self::UnwrittenRam => "unwritten-ram",
            Self::RomWrite => "rom-write",
            Self::Hole => "hole",
            Self::AbsentSprite(_) => "absent-sprite",
            Self::Stack(_) => "stack",
            Self::WildJump(..) => "wild-jump",
            Self::Unacknowledged => "unacknowledged",
            Self::Overrun => "overrun",
        }
    }
}

/// One lint, at one instruction.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(super) fault: Fault,
    /// The instruction.
    pub pc: u16,
    /// What the instruction touched, where that matters.
    pub(super) address: u16,
    pub(super) frame: u64,
    pub(super) map: &'static Map,
    /// No more of its kind will be reported.
    pub(super) is_last: bool,
}

impl Finding {
    /// The lint's name, such as `rom-write`.
    pub fn kind(&self) -> &'static str {
        self.fault.kind()
    }

    /// A line that gives the lint's name, the place, the frame and what to do.
    pub fn describe(&self, symbols: &Symbols) -> String {
        let place = describe_code(self.pc, symbols);
        let address = symbols.describe(self.address);
        let range = |range: &Range<u16>| format!("${:04X}-${:04X}", range.start, range.end - 1);
        let text = match self.fault {
            Fault::UnwrittenRam => format!(
                "{place} reads {address}, which was never written. Real RAM powers up as anything: clear it first"
            ),
            Fault::RomWrite => format!(
                "{place} writes to ROM at {address}. The write is lost: keep variables at {}",
                range(&self.map.work_ram)
            ),
            Fault::Hole if self.map.hole.is_empty() => {
                format!("{place} touches {address}. No chip is there")
            }
            Fault::Hole => format!(
                "{place} touches {address}, in the hole at {}. No chip is there",
                range(&self.map.hole)
            ),
            Fault::AbsentSprite(sprite) => format!("{place} {}", describe_hidden_sprite(sprite)),
            Fault::Stack(region) => format!(
                "{place} pushes to {address}, so the stack has run into {}. Start it at ${:04X}",
                describe_region(region),
                self.map.work_ram.end - STACK_MARGIN
            ),
            Fault::WildJump(way, region) => describe_wild_jump(&place, way, self.address, region),
            Fault::Unacknowledged => format!(
                "the interrupt taken to {place} is never acknowledged. Write 0 and then 1 to ${:04X} in its handler",
                self.map.latch.start
            ),
            Fault::Overrun => format!(
                "the interrupt handler at {place} overruns the frame. Move some of its work outside it"
            ),
        };
        let ending = if self.is_last { ". No more of this kind are listed" } else { "" };
        format!("lint {}: frame {}: {text}{ending}", self.kind(), self.frame)
    }
}

/// An instruction's address, with its label and source line where they are known.
fn describe_code(pc: u16, symbols: &Symbols) -> String {
    match symbols.sources().around(pc) {
        Some((file, line)) => format!("{}, {}:{line},", symbols.describe(pc), file.name),
        None => symbols.describe(pc),
    }
}

fn describe_region(region: Region) -> &'static str {
    match region {
        Region::Rom => "ROM",
        Region::TileCodes | Region::TileColours => "video RAM",
        Region::Hole => "addresses with no chip",
        Region::WorkRam => "work RAM",
        Region::Sprites => "the sprite table",
        Region::Registers => "the board's registers",
    }
}

fn describe_wild_jump(place: &str, way: Way, to: u16, region: Region) -> String {
    let event = match way {
        Way::Jump => format!("{place} jumps to"),
        Way::RunningOn => format!("{place} runs on to"),
        Way::Interrupt => format!("the interrupt at {place} goes to"),
        Way::Start => "the program starts at".into(),
    };
    let there = match region {
        Region::Rom => "ROM that was never filled",
        _ if region.is_ram() => "RAM that was never written",
        _ => describe_region(region),
    };
    format!("{event} ${to:04X}, in {there}. What follows from that is not reported")
}

/// Lints that are not to be reported. It is written `KIND`, `KIND@PLACE` or `@PLACE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    kind: Option<&'static str>,
    /// A routine's label, `FILE:LINE`, or an instruction's address in hex.
    place: Option<String>,
}

/// Some text is no [`Allowance`].
#[derive(Debug, thiserror::Error)]
#[error("write KIND, KIND@PLACE or @PLACE. The kinds are {}", KINDS.join(", "))]
pub struct NotAnAllowance;

impl FromStr for Allowance {
    type Err = NotAnAllowance;

    fn from_str(text: &str) -> Result<Self, NotAnAllowance> {
        let (word, place) = text.split_once('@').map_or((text, None), |(it, at)| (it, Some(at)));
        let kind = KINDS.into_iter().find(|kind| kind.eq_ignore_ascii_case(word));
        let is_any_kind = word.is_empty() && place.is_some();
        if place == Some("") || kind.is_none() && !is_any_kind {
            return Err(NotAnAllowance);
        }
        Ok(Self { kind, place: place.map(printable) })
    }
}

impl Allowance {
    /// A warning, if its place is not in the program.
    pub fn warning(&self, symbols: &Symbols) -> Option<String> {
        let place = self.place.as_ref()?;
        is_at(place, 0, symbols).is_none().then(|| {
            format!("warning: `{place}` is no label, line or address of this program, so it allows no lint")
        })
    }

    pub(super) fn covers(&self, fault: Fault, pc: u16, symbols: &Symbols) -> bool {
        self.kind.is_none_or(|kind| kind == fault.kind())
            && self.place.as_ref().is_none_or(|place| is_at(place, pc, symbols) == Some(true))
    }
}

/// Whether the instruction at `pc` is at `place`, if there is such a place.
fn is_at(place: &str, pc: u16, symbols: &Symbols) -> Option<bool> {
    if let Some(label) = symbols.value(place) {
        let is_nearest = symbols.nearest(pc).is_some_and(|nearest| nearest.value == label);
        let start = symbols.function(pc).map(|function| *function.addresses.start());
        return Some(is_nearest || start == Some(label));
    }
    let Some((name, line)) = place.rsplit_once(':') else {
        return parse_hex(place).map(|address: u16| address == pc);
    };
    let (sources, line) = (symbols.sources(), line.parse().ok()?);
    let file = sources.named(name).find(|file| file.addresses.contains_key(&line))?;
    let is_on_line = sources.around(pc).is_some_and(|(it, at)| it.name == file.name && at == line);
    Some(is_on_line || file.expansions.get(&line).is_some_and(|all| all.contains(&pc)))
}
