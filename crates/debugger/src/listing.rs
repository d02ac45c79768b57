//! Instructions as people read them: with labels, costs and the hardware's names.

use std::fmt;

use pacboard_machine::{Machine, Use};
use pacboard_session::{Session, Step};
use pacboard_symbols::Symbols;

const LATCH: [&str; 8] = [
    "IRQ_ENABLE",
    "SOUND_ENABLE",
    "LATCH_2",
    "FLIP_SCREEN",
    "LAMP_1",
    "LAMP_2",
    "COIN_LOCKOUT",
    "COIN_COUNTER",
];

/// One line of a listing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    /// Where the instruction starts.
    pub address: u16,
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// Its text.
    pub text: String,
    /// Its T-states: `4`, or `7/12` if it can branch.
    pub cost: String,
}

impl Row {
    /// The address of the instruction after it.
    pub fn next(&self) -> u16 {
        self.address.wrapping_add(self.bytes.len() as u16)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let bytes: Vec<_> = self.bytes.iter().map(|byte| format!("{byte:02X}")).collect();
        write!(f, "{:04X}  {:11}  {:30} ; {}", self.address, bytes.join(" "), self.text, self.cost)
    }
}

/// The instruction at `address`.
pub fn row(machine: &Machine, symbols: &Symbols, address: u16) -> Row {
    let instruction = machine.instruction(address);
    let kind = if instruction.text(|_| None).starts_with("ld (") { Use::Write } else { Use::Read };
    let text = instruction.text(|word| match word {
        _ if instruction.uses_address() => address_name(machine, symbols, word, kind)
            .filter(|name| word >= 0x4000 || !name.contains('+')),
        // A small constant is more often a count than an address.
        0x100.. => symbols.at(word).map(|symbol| symbol.name.clone()),
        _ => None,
    });
    let cost = match instruction.tstates() {
        (least, most) if least == most => least.to_string(),
        (least, most) => format!("{least}/{most}"),
    };
    Row { address, bytes: instruction.bytes().into(), text, cost }
}

/// An address `count` instructions before `address`, from which a listing falls into step with it.
pub fn listing_before(machine: &Machine, address: u16, count: usize) -> u16 {
    let in_step = |back: u16| {
        let start = address.checked_sub(back)?;
        let next = |&at: &u16| at.checked_add(machine.instruction(at).bytes().len() as u16);
        let starts: Vec<u16> =
            std::iter::successors(Some(start), next).take_while(|&at| at <= address).collect();
        (starts.last() == Some(&address)).then(|| starts[starts.len().saturating_sub(count + 1)])
    };
    (0..=4 * count as u16 + 8).rev().find_map(in_step).unwrap_or(address)
}

/// The name of a hardware register, or else the label at or just before `address`.
pub fn address_name(
    machine: &Machine,
    symbols: &Symbols,
    address: u16,
    kind: Use,
) -> Option<String> {
    let first = machine.first_mirror(address, kind);
    if machine.is_bare_cpu() || first & 0xFF00 != 0x5000 {
        let is_close = |symbol: &&pacboard_symbols::Symbol| {
            first < 0x4000 || symbol.value >= 0x4000 && first - symbol.value < 64
        };
        return symbols.nearest(first).filter(is_close).and_then(|_| symbols.label(first));
    }
    let low = usize::from(first & 0xFF);
    Some(match (kind, low) {
        (Use::Write, 0x00..0x08) => LATCH[low].into(),
        (Use::Write, 0x40..0x60) => {
            let (voice, nibble) = if low % 16 == 0 {
                (1, 0)
            } else {
                ((low % 16 - 1) / 5 + 1, (low % 16 - 1) % 5 + 1)
            };
            match (low < 0x50, nibble) {
                (true, 5) => format!("VOICE{voice}_WAVE"),
                (false, 5) => format!("VOICE{voice}_VOLUME"),
                (true, _) => format!("VOICE{voice}_PHASE{nibble}"),
                (false, _) => format!("VOICE{voice}_PITCH{nibble}"),
            }
        }
        (Use::Write, 0x60..0x70) => format!("SPRITE{}_{}", low % 16 / 2, ["Y", "X"][low % 2]),
        (Use::Write, 0xA0) => "TEST_CONSOLE".into(),
        (Use::Write, 0xA1) => "TEST_VERDICT".into(),
        (Use::Write, 0xC0) => "WATCHDOG".into(),
        (Use::Write, _) => return None,
        _ => ["IN0", "IN1", "DSW1", "DSW2"][low / 64].into(),
    })
}

/// What a step is, in a line.
pub(crate) fn step_line(session: &Session, step: &Step) -> String {
    let text = match (step.is_interrupt, step.is_idle) {
        (true, _) => format!("{:04X}  (interrupt)", step.pc),
        (_, true) => format!("{:04X}  (waiting)", step.pc),
        _ => row(session.machine(), session.symbols(), step.pc).to_string(),
    };
    format!("{:>10}  {text}", step.time.0)
}

/// A step that is about to be made, with the registers before it.
pub(crate) fn trace_line(session: &Session, step: &Step) -> String {
    let r = session.machine().registers();
    let line = step_line(session, step);
    format!(
        "{line:69} AF={:04X} BC={:04X} DE={:04X} HL={:04X} IX={:04X} IY={:04X} SP={:04X}",
        r.af, r.bc, r.de, r.hl, r.ix, r.iy, r.sp
    )
}
