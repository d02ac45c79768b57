//! What a program's code shows about a value: whether it is the address of something.

use std::cell::Cell;
use std::collections::HashSet;
use std::sync::Arc;

use pacboard_machine::Instruction;

const INTERRUPT_HANDLER: u16 = 0x38;
/// Values below this are often counts, bits or offsets.
const SMALL: u16 = 0x100;

const EI: u8 = 0xFB;
const JP: u8 = 0xC3;
const JR: u8 = 0x18;
const RET: u8 = 0xC9;
const JP_HL: u8 = 0xE9;

/// A program's code.
#[derive(Clone, Debug)]
pub(crate) struct Program {
    code: Arc<[u8]>,
    origin: u16,
}

impl Program {
    pub(crate) fn new(code: &[u8], origin: u16) -> Self {
        Self { code: code.into(), origin }
    }

    fn byte(&self, address: u16) -> Option<u8> {
        self.code.get(usize::from(address.checked_sub(self.origin)?)).copied()
    }

    /// The addresses that its chips cover.
    pub(crate) fn addresses(&self) -> std::ops::Range<u16> {
        self.origin..self.address_of(self.code.len())
    }

    /// The address after its last byte that is not erased.
    pub(crate) fn end(&self) -> u16 {
        self.address_of(self.code.iter().rposition(|&byte| byte != 0xFF).map_or(0, |last| last + 1))
    }

    fn address_of(&self, offset: usize) -> u16 {
        self.origin.saturating_add(offset.try_into().unwrap_or(u16::MAX))
    }

    /// The length of the instruction at `address`.
    pub(crate) fn length_at(&self, address: u16) -> u16 {
        Instruction::decode(address, |at| self.byte(at).unwrap_or(0)).bytes().len() as u16
    }

    /// Follows every jump and call from the program's start.
    pub(crate) fn trace(&self) -> Evidence {
        let mut evidence = Evidence { entries: [self.origin, INTERRUPT_HANDLER], ..<_>::default() };
        let mut to_visit = vec![self.origin];
        while let Some(address) = to_visit.pop() {
            if self.byte(address).is_none() || !evidence.instructions.insert(address) {
                continue;
            }
            let instruction = Instruction::decode(address, |at| self.byte(at).unwrap_or(0));
            let bytes = instruction.bytes();
            let next = address.wrapping_add(bytes.len() as u16);
            evidence.operands.extend(address.saturating_add(1)..next);

            match (word_operand(&instruction), bytes) {
                (Some(target), &[opcode, ..]) if is_branch(opcode) => {
                    evidence.targets.insert(target);
                    to_visit.push(target);
                }
                (Some(word), _) => _ = evidence.words.insert(word),
                (None, &[opcode, byte]) if takes_byte(opcode) => {
                    evidence.bytes.insert(byte.into());
                }
                (None, [EI]) => to_visit.push(INTERRUPT_HANDLER),
                (None, _) => {}
            }
            if never_goes_on(&instruction) {
                evidence.block_ends.insert(next);
            } else {
                to_visit.push(next);
            }
        }
        evidence
    }
}

/// What the instructions that can be reached do with each value.
#[derive(Default)]
pub(crate) struct Evidence {
    /// Where the CPU goes by itself.
    entries: [u16; 2],
    /// The first byte of each instruction.
    instructions: HashSet<u16>,
    /// The other bytes of each instruction.
    operands: HashSet<u16>,
    /// The addresses just after a jump or return.
    block_ends: HashSet<u16>,
    /// Where jumps and calls go.
    targets: HashSet<u16>,
    /// Other 16-bit operands.
    words: HashSet<u16>,
    /// 8-bit operands.
    bytes: HashSet<u16>,
}

impl Evidence {
    /// Whether a name with this value is a label, if the code shows it.
    pub(crate) fn is_label(&self, value: u16) -> Option<bool> {
        let follows_code = self.block_ends.contains(&value);
        let is_pointed_at = self.words.contains(&value) && (value >= SMALL || follows_code);
        let is_operand = self.operands.contains(&value);
        if self.targets.contains(&value) {
            Some(true)
        } else if is_pointed_at {
            // It is data, unless it falls in code: then it may as well be a length.
            (!is_operand && !self.instructions.contains(&value)).then_some(true)
        } else if is_operand {
            Some(false)
        } else if follows_code || self.entries.contains(&value) {
            None
        } else {
            self.bytes.contains(&value).then_some(false)
        }
    }
}

fn word_operand(instruction: &Instruction) -> Option<u16> {
    let operand = Cell::new(None);
    instruction.text(|word| {
        operand.set(Some(word));
        None
    });
    operand.get()
}

/// DJNZ, JR, JP and CALL, with or without a condition.
fn is_branch(opcode: u8) -> bool {
    matches!(opcode, 0x10 | JR | 0x20 | 0x28 | 0x30 | 0x38 | JP | 0xCD)
        || matches!(opcode & 0xC7, 0xC2 | 0xC4)
}

/// `ld r,n`, and arithmetic on A and n.
fn takes_byte(opcode: u8) -> bool {
    matches!(opcode & 0xC7, 0x06 | 0xC6)
}

fn never_goes_on(instruction: &Instruction) -> bool {
    match instruction.bytes() {
        [JP | JR | RET | JP_HL, ..] | [0xDD | 0xFD, JP_HL] => true,
        [0xED, _] => instruction.is_return(),
        _ => false,
    }
}
