//! What can be wrong with a command's arguments.

/// An argument could not be understood.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ArgumentError {
    #[error("expected {expected}, but found `{found}`")]
    Unexpected { expected: String, found: String },
    #[error("expected {0}, but the expression ends")]
    Missing(String),
    #[error("write {0}")]
    Usage(&'static str),
    #[error("a lone `=` does not compare. Write `==`, or use `set` to assign")]
    LoneEquals,
    #[error("`{0}` is the variable's address. For its value, write `[{0}]` or `word[{0}]`")]
    AddressForValue(String),
    #[error("a quote is not closed. Add a second one at the end of the text")]
    UnclosedQuote,
    #[error("an expression may nest {0} deep. Simplify it")]
    TooDeep(usize),
    #[error("an expression may have {0} operands. Simplify it")]
    TooManyOperands(usize),
    #[error("`{0}` is not a number. Write decimal as 42, and hex as $2A, 0x2A or 2Ah")]
    NotANumber(String),
    #[error("`{0}` is not a register")]
    NotARegister(String),
    #[error(
        "`{0}` is not a symbol or a register. Hex needs a $ in front, and a symbol file adds \
         names"
    )]
    UnknownName(String),
    #[error("`{word}` is not a symbol or a register. Did you mean `{closest}`?")]
    MisspeltName { word: String, closest: String },
    #[error("`{word}` could be {}", .readings.join(" or "))]
    Ambiguous { word: String, readings: Vec<String> },
    #[error("`{text}` is {value}, which is not a count. Write a number from 1 up")]
    NotACount { text: String, value: i64 },
    #[error("`{0}` is an address, and not a count. Write a number from 1 up")]
    LabelAsCount(String),
    #[error("`{text}` is {value}, and addresses run from $0000 to $FFFF")]
    NotAnAddress { text: String, value: i64 },
    #[error("{value} is out of range. Write a number below {limit}")]
    OutOfRange { value: i64, limit: u64 },
    #[error("the range ${0:04X}..${1:04X} runs backwards. Put the lower address first")]
    BackwardRange(u16, u16),
    #[error("`{0}` is not a ghost. Write blinky, pinky, inky or clyde")]
    NotAGhost(String),
    #[error("{0}; or `ghosts` for any of them")]
    NotGhosts(Box<Self>),
    #[error("say what to print after a comma, as in `log 2966, hl, de`")]
    NothingToLog,
    #[error("say what to find, as in `find 3E ?? 32` or `find \"READY\"`")]
    NothingToFind,
    #[error("`{0}` is not a byte in hex. Put text in double quotes")]
    NotHex(String),
    #[error("`{word}` is not one byte. For that 16-bit number, write `{low:02X} {high:02X}`")]
    NotOneByte { word: String, low: u8, high: u8 },
    #[error("the file's name is empty. Write one")]
    EmptyPath,
    #[error("`{0}` is not one name. Put double quotes round all of it")]
    NotOnePath(String),
    #[error("`{0}` is not a line number. Write FILE:LINE")]
    NotALineNumber(String),
    #[error("{file} has no code at or after line {line}")]
    NoCodeAtLine { file: String, line: usize },
    #[error("no source file is called {0}. Give the assembler's listing or debug file as symbols")]
    UnknownSource(String),
    #[error("{name} could be {}. Write more of its path", .files.join(" or "))]
    AmbiguousSource { name: String, files: [String; 2] },
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Unfit(#[from] pacboard_ghosts::Unfit),
}

/// An expression has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum ValueError {
    #[error("division by zero")]
    DivisionByZero,
    #[error("it is not a constant")]
    NotConstant,
    #[error("this board has no {0}")]
    NotOnThisBoard(&'static str),
    #[error(
        "${0:04X} is not a latch, sound or sprite position register. Write [${0:04X}] to read \
         memory"
    )]
    NotWriteOnly(u16),
    #[error("`{0}` has a meaning only after the `if` of a watchpoint")]
    NoAccess(&'static str),
    #[error("`elapsed` is known only when a run has stopped. In a point, use `tstates`")]
    NoElapsed,
}
