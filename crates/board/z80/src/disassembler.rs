//! From bytes to assembly language, in the syntax that pasmo reads.

use pacboard_bus::{Bus, Clock, Time};

use crate::{Cpu, Registers};

const CONDITIONS: [&str; 8] = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];
const ARITHMETIC: [&str; 8] = ["add a,", "adc a,", "sub ", "sbc a,", "and ", "xor ", "or ", "cp "];
const SHIFTS: [&str; 8] = ["rlc", "rrc", "rl", "rr", "sla", "sra", "sll", "srl"];
const BLOCKS: [&str; 16] = [
    "ldi", "cpi", "ini", "outi", "ldd", "cpd", "ind", "outd", "ldir", "cpir", "inir", "otir",
    "lddr", "cpdr", "indr", "otdr",
];

/// Stands for the 16-bit operand in an instruction's text.
const WORD: &str = "{}";

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    bytes: Vec<u8>,
    template: String,
    word: Option<u16>,
}

impl Instruction {
    /// Decodes the instruction at `address`.
    pub fn decode(address: u16, read: impl Fn(u16) -> u8) -> Self {
        let mut decoder =
            Decoder { read: &read, address, bytes: Vec::new(), index: None, word: None };
        let template = decoder.instruction();
        Self { bytes: decoder.bytes, template, word: decoder.word }
    }

    /// Its bytes, prefixes included.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its text, with `name` asked for a better way to write an address or 16-bit constant.
    pub fn text(&self, name: impl Fn(u16) -> Option<String>) -> String {
        let word = self.word.map(|word| name(word).unwrap_or_else(|| format!("${word:04X}")));
        self.template.replace(WORD, &word.unwrap_or_default())
    }

    /// Whether its 16-bit operand is a place that it reads, writes or jumps to, and not a constant.
    pub fn uses_address(&self) -> bool {
        self.word.is_some() && (self.template.contains('(') || !self.template.starts_with("ld"))
    }

    /// Its 16-bit operand. For a relative jump, that is the address that it jumps to.
    pub fn word(&self) -> Option<u16> {
        self.word
    }

    /// Whether it stores a register at the address in its 16-bit operand.
    pub fn writes_address(&self) -> bool {
        self.word.is_some() && self.template.starts_with("ld (")
    }

    /// Whether it loads or stores 16 bits at the address in its operand, and not just A.
    pub fn moves_a_pair(&self) -> bool {
        let is_load = self.template.starts_with("ld") && self.uses_address();
        is_load && !self.template.starts_with("ld a,") && !self.template.ends_with(",a")
    }

    /// Whether an assembler gives these bytes for its text. Many undocumented opcodes have the
    /// same text as a documented one, or a text that assemblers do not know.
    pub fn is_usual_encoding(&self) -> bool {
        match self.bytes[..] {
            [0xDD | 0xFD, 0xCB, _, opcode] => opcode & 7 == 6,
            [0xDD | 0xFD, ..] => self.template.contains("ix") || self.template.contains("iy"),
            [0xED, 0x63 | 0x6B | 0x70 | 0x71, ..] => false,
            // The first of each of NEG, RETN and IM, and RETI.
            [0xED, 0x44 | 0x45 | 0x46 | 0x4D | 0x56 | 0x5E] => true,
            [0xED, opcode] => !matches!(fields(opcode), (1, _, 4..=6)),
            _ => true,
        }
    }

    /// Where it can jump or call to, if the instruction itself says.
    pub fn branch_target(&self) -> Option<u16> {
        if self.template.starts_with("rst") {
            return self.bytes.last().map(|opcode| u16::from(opcode & 0x38));
        }
        self.word.filter(|_| !self.template.starts_with("ld"))
    }

    /// Whether the instruction after it can run next. A call is taken to return.
    pub fn falls_through(&self) -> bool {
        let (mnemonic, operands) = self.template.split_once(' ').unwrap_or((&self.template, ""));
        match mnemonic {
            "jp" | "jr" => operands.contains(','),
            "ret" | "reti" | "retn" => !operands.is_empty(),
            _ => true,
        }
    }

    /// Whether it is CALL or RST.
    pub fn is_call(&self) -> bool {
        self.template.starts_with("call") || self.template.starts_with("rst")
    }

    /// Whether it is RET, RETI or RETN.
    pub fn is_return(&self) -> bool {
        self.template.starts_with("ret")
    }

    /// Whether it can run again without PC moving on: a repeating block instruction, or HALT.
    pub fn can_repeat(&self) -> bool {
        self.template == "halt" || BLOCKS[8..].contains(&self.template.as_str())
    }

    /// Its least and greatest time in T-states, without wait states. They differ if it can branch.
    pub fn tstates(&self) -> (u64, u64) {
        if self.bytes.len() == 1 && matches!(self.bytes[0], 0xDD | 0xFD) {
            return (4, 4);
        }
        // Between them, these take and skip every branch and every repeat.
        let [first, second] = [(0x5500, 0x0001), (0x55FF, 0x0100)].map(|(af, bc)| {
            let mut cpu = Cpu::new(&Registers { af, bc, hl: 0x8000, ..Registers::default() });
            let Time(end) = cpu.run(&mut TimingBus { code: &self.bytes }, &[], Time(0), Time(1));
            end
        });
        (first.min(second), first.max(second))
    }
}

/// A bus with one instruction on it, for timing that instruction.
struct TimingBus<'a> {
    code: &'a [u8],
}

impl Bus for TimingBus<'_> {
    fn read(&mut self, address: u16, _: &Clock) -> u8 {
        self.code.get(usize::from(address)).copied().unwrap_or(0)
    }
    fn write(&mut self, _: u16, _: u8, _: &Clock) {}
    fn input(&mut self, _: u16, _: &Clock) -> u8 {
        0
    }
    fn output(&mut self, _: u16, _: u8, _: &Clock) {}
    fn interrupt(&self) -> bool {
        false
    }
    fn acknowledge(&mut self, _: &Clock) -> u8 {
        0
    }
}

struct Decoder<'a> {
    read: &'a dyn Fn(u16) -> u8,
    address: u16,
    bytes: Vec<u8>,
    /// The register that a prefix puts in HL's place.
    index: Option<&'static str>,
    word: Option<u16>,
}

/// An opcode's fields x, y and z: bits 7-6, 5-3 and 2-0. Mostly x chooses a group, and y and z
/// choose the operation and its registers.
fn fields(opcode: u8) -> (u8, usize, usize) {
    (opcode >> 6, usize::from(opcode >> 3 & 7), usize::from(opcode & 7))
}

impl Decoder<'_> {
    fn instruction(&mut self) -> String {
        match self.next() {
            prefix @ (0xDD | 0xFD) if matches!((self.read)(self.here()), 0xDD | 0xED | 0xFD) => {
                format!("defb ${prefix:02X}")
            }
            prefix @ (0xDD | 0xFD) => {
                self.index = Some(if prefix == 0xDD { "ix" } else { "iy" });
                let opcode = self.next();
                self.main(opcode)
            }
            opcode => self.main(opcode),
        }
    }

    fn main(&mut self, opcode: u8) -> String {
        let (x, y, z) = fields(opcode);
        let (hl, pair) = (self.pair(2), self.pair(y / 2));
        let stacked = if y / 2 == 3 { "af" } else { pair };
        match (x, y, z) {
            (0, 0, 0) => "nop".into(),
            (0, 1, 0) => "ex af,af'".into(),
            (0, 2, 0) => format!("djnz {}", self.relative()),
            (0, 3, 0) => format!("jr {}", self.relative()),
            (0, _, 0) => format!("jr {},{}", CONDITIONS[y - 4], self.relative()),
            (0, 0 | 2 | 4 | 6, 1) => format!("ld {pair},{}", self.word()),
            (0, _, 1) => format!("add {hl},{pair}"),
            (0, 0..4, 2) => load("a", &format!("({pair})"), y),
            (0, _, 2) => load(if y < 6 { hl } else { "a" }, &format!("({})", self.word()), y),
            (0, _, 3) => format!("{} {pair}", ["inc", "dec"][y % 2]),
            (0, _, 4 | 5) => format!("{} {}", ["inc", "dec"][z - 4], self.register(y)),
            (0, _, 6) => format!("ld {},{}", self.register(y), self.byte()),
            (0, _, _) => ["rlca", "rrca", "rla", "rra", "daa", "cpl", "scf", "ccf"][y].into(),
            (1, 6, 6) => "halt".into(),
            (1, 6, _) => format!("ld {},{}", self.register(6), plain_register(z)),
            (1, _, 6) => format!("ld {},{}", plain_register(y), self.register(6)),
            (1, _, _) => format!("ld {},{}", self.register(y), self.register(z)),
            (2, _, _) => format!("{}{}", ARITHMETIC[y], self.register(z)),
            (_, _, 0) => format!("ret {}", CONDITIONS[y]),
            (_, 1, 1) => "ret".into(),
            (_, 3, 1) => "exx".into(),
            (_, 5, 1) => format!("jp ({hl})"),
            (_, 7, 1) => format!("ld sp,{hl}"),
            (_, _, 1) => format!("pop {stacked}"),
            (_, _, 2) => format!("jp {},{}", CONDITIONS[y], self.word()),
            (_, 0, 3) => format!("jp {}", self.word()),
            (_, 1, 3) => self.bits(),
            (_, 2, 3) => format!("out ({}),a", self.byte()),
            (_, 3, 3) => format!("in a,({})", self.byte()),
            (_, 4, 3) => format!("ex (sp),{hl}"),
            (_, _, 3) => ["ex de,hl", "di", "ei"][y - 5].into(),
            (_, _, 4) => format!("call {},{}", CONDITIONS[y], self.word()),
            (_, 1, 5) => format!("call {}", self.word()),
            (_, 5, 5) => self.extended(),
            (_, _, 5) => format!("push {stacked}"),
            (_, _, 6) => format!("{}{}", ARITHMETIC[y], self.byte()),
            _ => format!("rst ${:02X}", 8 * y),
        }
    }

    /// The CB opcodes. With an index prefix, most also copy their result to a register.
    fn bits(&mut self) -> String {
        let indexed = self.index.map(|_| self.register(6));
        let (x, y, z) = fields(self.next());
        let operand = match indexed {
            Some(memory) if z == 6 || x == 1 => memory,
            Some(memory) => format!("{memory},{}", plain_register(z)),
            None => plain_register(z).into(),
        };
        match x {
            0 => format!("{} {operand}", SHIFTS[y]),
            _ => format!("{} {y},{operand}", ["bit", "res", "set"][usize::from(x) - 1]),
        }
    }

    /// The ED opcodes.
    fn extended(&mut self) -> String {
        let opcode = self.next();
        let (x, y, z) = fields(opcode);
        let pair = self.pair(y / 2);
        match (x, y, z) {
            (1, 6, 0) => "in f,(c)".into(),
            (1, _, 0) => format!("in {},(c)", plain_register(y)),
            (1, 6, 1) => "out (c),0".into(),
            (1, _, 1) => format!("out (c),{}", plain_register(y)),
            (1, _, 2) => format!("{} hl,{pair}", ["sbc", "adc"][y % 2]),
            (1, _, 3) => load(pair, &format!("({})", self.word()), y),
            (1, _, 4) => "neg".into(),
            (1, _, 5) => if y == 1 { "reti" } else { "retn" }.into(),
            (1, _, 6) => format!("im {}", [0, 0, 1, 2][y % 4]),
            (1, 0..6, 7) => ["ld i,a", "ld r,a", "ld a,i", "ld a,r", "rrd", "rld"][y].into(),
            (2, 4.., 0..4) => BLOCKS[4 * (y - 4) + z].into(),
            _ => format!("defb $ED,${opcode:02X}"),
        }
    }

    fn pair(&self, number: usize) -> &'static str {
        ["bc", "de", self.index.unwrap_or("hl"), "sp"][number]
    }

    fn register(&mut self, number: usize) -> String {
        match (self.index, number) {
            (Some(index), 4 | 5) => format!("{index}{}", plain_register(number)),
            (Some(index), 6) => {
                let offset = self.next() as i8;
                format!(
                    "({index}{}${:02X})",
                    if offset < 0 { '-' } else { '+' },
                    offset.unsigned_abs()
                )
            }
            _ => plain_register(number).into(),
        }
    }

    fn here(&self) -> u16 {
        self.address.wrapping_add(self.bytes.len() as u16)
    }

    fn next(&mut self) -> u8 {
        let byte = (self.read)(self.here());
        self.bytes.push(byte);
        byte
    }

    fn byte(&mut self) -> String {
        format!("${:02X}", self.next())
    }

    fn word(&mut self) -> &'static str {
        self.word = Some(u16::from_le_bytes([self.next(), self.next()]));
        WORD
    }

    fn relative(&mut self) -> &'static str {
        let offset = self.next() as i8;
        self.word = Some(self.here().wrapping_add_signed(offset.into()));
        WORD
    }
}

fn plain_register(number: usize) -> &'static str {
    ["b", "c", "d", "e", "h", "l", "(hl)", "a"][number]
}

/// Even opcodes store, and odd ones load.
fn load(register: &str, memory: &str, y: usize) -> String {
    if y.is_multiple_of(2) {
        format!("ld {memory},{register}")
    } else {
        format!("ld {register},{memory}")
    }
}
