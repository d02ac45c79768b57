//! From the text of one instruction to its bytes.
//!
//! There is no table of opcodes here. Every opcode is disassembled once, and what is typed is
//! matched against those texts, so the two directions cannot disagree.

mod routine;

use std::sync::LazyLock;

use pacboard_files::parse_hex;
use pacboard_machine::{Instruction, Machine, Register, Use};
use pacboard_session::Session;
use pacboard_symbols::Content;

use crate::language::{ArgumentError, Arguments, TokenKind, ValueError, closest};
pub(crate) use routine::{LINE_LIMIT, Lines, assemble_lines};

/// The byte that stands for any operand while the forms are made, and how it is then written.
const FILLER: u8 = 0x55;
const ANY_BYTE: &str = "$55";
const ANY_WORD: &str = "nn";

const CONDITIONS: [&str; 8] = ["nz", "z", "nc", "c", "po", "pe", "p", "m"];

/// An instruction could not be assembled.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum AssemblyError {
    #[error("`{0}` is not a Z80 instruction. Write one such as `ld a,3`, or end a label with `:`")]
    UnknownMnemonic(String),
    #[error("`{word}` is not a Z80 instruction. Did you mean `{closest}`?")]
    MisspeltMnemonic { word: String, closest: &'static str },
    #[error("the Z80 has no `{0}`. Check its operands")]
    WrongOperands(String),
    #[error("`{0}` is not a constant. Write a number or a symbol, or $ for here")]
    NotConstant(String),
    #[error("{0} does not fit in a byte")]
    NotAByte(i64),
    #[error("{0} does not fit in 16 bits")]
    NotAWord(i64),
    #[error("the offset {0} is not from -128 to 127")]
    NotAnOffset(i64),
    #[error("${target:04X} is {distance} bytes away, too far for a relative jump. Use `jp`")]
    TooFar { target: i64, distance: i16 },
    #[error("{0} is not a count of bytes from 1 to 65535")]
    NotACount(i64),
    #[error("`{0}` cannot be a label. Start with a letter, and avoid the registers' names")]
    BadLabel(String),
    #[error("`{0}` is defined twice. Rename one")]
    LabelTwice(String),
    #[error("its size depends on a label that depends on its size. Write a number")]
    Unsettled,
    #[error("it runs past $FFFF. Start lower")]
    PastTheEnd,
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error(transparent)]
    Value(#[from] ValueError),
}

/// What one line has become.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) bytes: Vec<u8>,
    pub(crate) content: Content,
}

impl Statement {
    /// Each byte, and how the CPU takes it.
    pub(crate) fn uses(&self) -> impl Iterator<Item = (u8, Use)> {
        let opcodes = match self.bytes[..] {
            _ if self.content != Content::Code => 0,
            [0xCB | 0xDD | 0xED | 0xFD, ..] => 2,
            _ => 1,
        };
        let kind = move |index| if index < opcodes { Use::Execute } else { Use::Read };
        self.bytes.iter().enumerate().map(move |(index, &byte)| (byte, kind(index)))
    }

    pub(crate) fn is_at(&self, address: u16, machine: &Machine) -> bool {
        (address..=u16::MAX).zip(self.uses()).all(|(at, (byte, kind))| match kind {
            Use::Execute => machine.peek_opcode(at) == byte,
            _ => machine.peek(at) == byte,
        })
    }
}

/// An opcode, and its text.
struct Form {
    /// The bytes before the operands, and the one that `DD CB` and `FD CB` put after them.
    before: Vec<u8>,
    after: Option<u8>,
    mnemonic: String,
    operands: Vec<String>,
}

/// The shortest way to write an instruction comes first.
static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for prefix in [&[][..], &[0xCB], &[0xED], &[0xDD], &[0xFD]] {
        let is_prefix = |opcode: &u8| {
            matches!(prefix, [] | [0xDD | 0xFD]) && matches!(opcode, 0xCB | 0xDD | 0xED | 0xFD)
        };
        let opcodes = (0..=u8::MAX).filter(|opcode| !is_prefix(opcode));
        forms.extend(opcodes.map(|opcode| Form::new([prefix, &[opcode]].concat(), None)));
    }
    for index in [0xDD, 0xFD] {
        // Eight opcodes test each bit. The documented one has the number of (HL) in its low bits.
        let (documented, others): (Vec<u8>, _) = (0..=u8::MAX).partition(|opcode| opcode & 7 == 6);
        let opcodes = documented.into_iter().chain(others);
        forms.extend(opcodes.map(|opcode| Form::new(vec![index, 0xCB], Some(opcode))));
    }
    forms
});

enum Operand {
    /// A register or a condition, or a register in brackets.
    Name(String),
    Number(i64),
    /// `(ADDRESS)`.
    Memory(i64),
    /// `(ix+OFFSET)`.
    Indexed {
        register: String,
        offset: i64,
    },
}

/// Assembles the rest of `arguments`, to run at `address`.
pub(crate) fn assemble(
    arguments: &mut Arguments,
    address: u16,
    session: &Session,
) -> Result<Statement, AssemblyError> {
    arguments.dollar = Some(address);
    let start = arguments.position();
    let mnemonic = arguments.take_token("an instruction")?.text.to_lowercase();
    let (bytes, content) = match mnemonic.as_str() {
        "defb" | "db" | "defm" => (read_data(arguments, session, byte)?, Content::Bytes),
        "defw" | "dw" => (read_data(arguments, session, word)?, Content::Words),
        "defs" | "ds" => (read_filling(arguments, session)?, Content::Bytes),
        _ => (instruction(mnemonic, start, arguments, address, session)?, Content::Code),
    };
    Ok(Statement { bytes, content })
}

/// Reads the operands of `mnemonic`, which was at the position `start`.
fn instruction(
    mnemonic: String,
    start: usize,
    arguments: &mut Arguments,
    address: u16,
    session: &Session,
) -> Result<Vec<u8>, AssemblyError> {
    let forms = Vec::from_iter(FORMS.iter().filter(|form| form.mnemonic == mnemonic));
    if forms.is_empty() {
        return Err(match closest(&mnemonic, FORMS.iter().map(|form| form.mnemonic.as_str())) {
            Some(closest) => AssemblyError::MisspeltMnemonic { word: mnemonic, closest },
            None => AssemblyError::UnknownMnemonic(mnemonic),
        });
    }
    let mut operands = read_operands(&mnemonic, arguments, session)?;
    allow_other_spellings(&mnemonic, &mut operands);

    let mut first_error = None;
    for form in forms.into_iter().filter(|form| form.takes(&operands)) {
        match form.encode(&operands, address) {
            Ok(bytes) => return Ok(bytes),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    Err(first_error
        .unwrap_or_else(|| AssemblyError::WrongOperands(arguments.text_since(start).into())))
}

impl Form {
    fn new(before: Vec<u8>, after: Option<u8>) -> Self {
        let bytes = [&before[..], &[FILLER, after.unwrap_or(FILLER)]].concat();
        let read = |address: u16| bytes.get(usize::from(address)).copied().unwrap_or(FILLER);
        let text = Instruction::decode(0, read).text(|_| Some(ANY_WORD.into()));
        let (mnemonic, operands) = text.split_once(' ').unwrap_or((&text, ""));
        let operands = operands.split_terminator(',').map(String::from).collect();
        Self { before, after, mnemonic: mnemonic.into(), operands }
    }

    fn takes(&self, operands: &[Operand]) -> bool {
        let fits = |(pattern, operand): (&String, &Operand)| match operand {
            Operand::Name(name) => {
                pattern == name || *pattern == name.replace(')', &format!("+{ANY_BYTE})"))
            }
            Operand::Number(number) => {
                pattern == ANY_BYTE || pattern == ANY_WORD || fixed_number(pattern) == Some(*number)
            }
            Operand::Memory(_) => {
                *pattern == format!("({ANY_BYTE})") || *pattern == format!("({ANY_WORD})")
            }
            Operand::Indexed { register, .. } => *pattern == format!("({register}+{ANY_BYTE})"),
        };
        self.operands.len() == operands.len() && self.operands.iter().zip(operands).all(fits)
    }

    fn encode(&self, operands: &[Operand], address: u16) -> Result<Vec<u8>, AssemblyError> {
        let is_relative = self.mnemonic == "jr" || self.mnemonic == "djnz";
        let mut bytes = self.before.clone();
        for (pattern, operand) in self.operands.iter().zip(operands) {
            match *operand {
                // `(ix)` is `(ix+0)`.
                Operand::Name(_) => bytes.extend(pattern.contains(ANY_BYTE).then_some(0)),
                Operand::Indexed { offset, .. } => {
                    let error = AssemblyError::NotAnOffset(offset);
                    bytes.push(i8::try_from(offset).map_err(|_| error)?.cast_unsigned());
                }
                Operand::Number(target) if is_relative => {
                    let next = address.wrapping_add(bytes.len() as u16 + 1);
                    bytes.push(relative(target, next)?);
                }
                Operand::Number(value) | Operand::Memory(value) => {
                    if pattern.contains(ANY_BYTE) {
                        bytes.extend(byte(value)?);
                    } else if pattern.contains(ANY_WORD) {
                        bytes.extend(word(value)?);
                    }
                }
            }
        }
        bytes.extend(self.after);
        Ok(bytes)
    }
}

/// The number in `bit 7`, `im 2` or `rst $38`, which is a part of the opcode.
fn fixed_number(pattern: &str) -> Option<i64> {
    parse_hex(pattern).filter(|_| pattern.starts_with(|c: char| c == '$' || c.is_ascii_digit()))
}

fn byte(value: i64) -> Result<Vec<u8>, AssemblyError> {
    match value {
        -0x80..=0xFF => Ok(vec![value as u8]),
        _ => Err(AssemblyError::NotAByte(value)),
    }
}

fn word(value: i64) -> Result<Vec<u8>, AssemblyError> {
    match value {
        -0x8000..=0xFFFF => Ok((value as u16).to_le_bytes().into()),
        _ => Err(AssemblyError::NotAWord(value)),
    }
}

fn relative(target: i64, next: u16) -> Result<u8, AssemblyError> {
    word(target)?;
    let distance = (target as u16).wrapping_sub(next).cast_signed();
    i8::try_from(distance)
        .map(i8::cast_unsigned)
        .map_err(|_| AssemblyError::TooFar { target, distance })
}

fn read_data(
    arguments: &mut Arguments,
    session: &Session,
    encode: fn(i64) -> Result<Vec<u8>, AssemblyError>,
) -> Result<Vec<u8>, AssemblyError> {
    let mut bytes = Vec::new();
    loop {
        match arguments.peek().and_then(|token| token.quoted()) {
            Some(text) => {
                bytes.extend(text.bytes());
                arguments.take_token("text")?;
            }
            None => bytes.extend(encode(read_constant(arguments, session)?)?),
        }
        if !arguments.take(",") {
            arguments.end()?;
            return Ok(bytes);
        }
    }
}

/// `COUNT`, or `COUNT, BYTE`.
fn read_filling(arguments: &mut Arguments, session: &Session) -> Result<Vec<u8>, AssemblyError> {
    let count = read_constant(arguments, session)?;
    let filler = if arguments.take(",") { read_constant(arguments, session)? } else { 0 };
    arguments.end()?;
    match count {
        1..=0xFFFF => Ok(byte(filler)?.repeat(count as usize)),
        _ => Err(AssemblyError::NotACount(count)),
    }
}

fn read_operands(
    mnemonic: &str,
    arguments: &mut Arguments,
    session: &Session,
) -> Result<Vec<Operand>, AssemblyError> {
    let mut operands = Vec::new();
    if !arguments.is_empty() {
        operands.push(read_operand(mnemonic, arguments, session)?);
        while arguments.take(",") {
            operands.push(read_operand(mnemonic, arguments, session)?);
        }
    }
    arguments.end()?;
    Ok(operands)
}

fn read_operand(
    mnemonic: &str,
    arguments: &mut Arguments,
    session: &Session,
) -> Result<Operand, AssemblyError> {
    let start = arguments.position();
    let is_branch = matches!(mnemonic, "jp" | "jr" | "call" | "djnz");
    let first = arguments.take_token("an operand")?.text.to_lowercase();
    let is_before_comma = arguments.peek().is_some_and(|next| next.is(","));
    let is_condition =
        CONDITIONS.contains(&first.as_str()) && (mnemonic == "ret" || is_branch && is_before_comma);
    if is_condition || is_register(&first) && is_at_operand_end(arguments) {
        return Ok(Operand::Name(first));
    }
    if first == "(" {
        let operand = read_brackets(arguments, session)?;
        arguments.expect(")")?;
        // Otherwise it only began an expression, as in `(3+4)*2`.
        if is_at_operand_end(arguments) {
            return Ok(operand);
        }
    }
    arguments.go_back_to(start);
    if is_branch {
        arguments.warn_if_next_is_meant_as_hex();
    }
    read_constant(arguments, session).map(Operand::Number)
}

fn read_brackets(arguments: &mut Arguments, session: &Session) -> Result<Operand, AssemblyError> {
    let name =
        arguments.peek().filter(|token| token.kind == TokenKind::Word && is_register(token.text));
    let Some(register) = name.map(|token| token.text.to_lowercase()) else {
        arguments.warn_if_next_is_meant_as_hex();
        return read_constant(arguments, session).map(Operand::Memory);
    };
    arguments.take_token("a register")?;
    if arguments.peek().is_some_and(|next| next.is("+") || next.is("-")) {
        return Ok(Operand::Indexed { register, offset: read_constant(arguments, session)? });
    }
    Ok(Operand::Name(format!("({register})")))
}

fn read_constant(arguments: &mut Arguments, session: &Session) -> Result<i64, AssemblyError> {
    let formula = arguments.formula(session.symbols())?;
    formula.expression.constant().ok_or(AssemblyError::NotConstant(formula.text))?;
    // Where a register is depends on the board.
    Ok(formula.expression.evaluate(session.machine())?)
}

fn is_register(word: &str) -> bool {
    Register::named(word).is_some()
}

fn is_at_operand_end(arguments: &Arguments) -> bool {
    arguments.peek().is_none_or(|next| next.is(","))
}

/// Assemblers differ on whether the accumulator is named, and on the brackets of `jp (hl)`.
fn allow_other_spellings(mnemonic: &str, operands: &mut Vec<Operand>) {
    match (mnemonic, &mut operands[..]) {
        ("add" | "adc" | "sbc", [_]) => operands.insert(0, Operand::Name("a".into())),
        ("sub" | "and" | "xor" | "or" | "cp", [Operand::Name(first), _]) if first == "a" => {
            operands.remove(0);
        }
        ("jp", [Operand::Name(name)]) if !name.starts_with('(') => *name = format!("({name})"),
        ("ex", [_, Operand::Name(name)]) if name == "af" => name.push('\''),
        _ => {}
    }
}
