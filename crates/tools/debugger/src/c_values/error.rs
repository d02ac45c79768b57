//! Why a C expression cannot be shown.

/// A C expression could not be understood, or has no value here.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum CError {
    #[error("a C expression may have {0} characters. Shorten it")]
    TooLong(usize),
    #[error("expected {0} at the end")]
    Missing(String),
    #[error("expected {expected} before `{found}`")]
    Unexpected { expected: String, found: String },
    #[error("`{0}` is not a number. Write 12 or 0x0C")]
    NotANumber(String),
    #[error(
        "there are no C variables. Build the program with `sdcc --debug`, which writes their \
         types in a .cdb file"
    )]
    NoVariables,
    #[error("there is no C variable `{0}`. Check its spelling")]
    UnknownVariable(String),
    #[error("`{0}` is a local variable of another function or block. Stop inside that")]
    OutOfScope(String),
    #[error(
        "the .cdb file has no type for `{name}`, as SDCC leaves out const data. `memory \
         ${address:04X}` shows its bytes"
    )]
    Untyped { name: String, address: u16 },
    #[error("`{0}` is not on the stack at this instruction. Go on to a line of its function")]
    NotOnStack(String),
    #[error("the compiler gave `{0}` no place of its own. Make it volatile to see it")]
    NoPlace(String),
    /// The expression is sound, but any number for it might be wrong.
    #[error("unknown ({0})")]
    Unknown(&'static str),
    #[error("that value is not in memory, so it has no address. Leave out `&`")]
    NoAddress,
    #[error("the array has no element {index}. Its last is {last}")]
    NoElement { index: i64, last: i64 },
    #[error("only an array or a pointer can take `[]` or `*`. Leave that out")]
    NotAnArray,
    #[error("what comes before `{0}` is not a structure. Show it alone")]
    NotAStructure(String),
    #[error("there is no field `{name}`. The fields are {}", .fields.join(", "))]
    NoField { name: String, fields: Vec<String> },
    #[error("only whole numbers can be worked with, or be an index. Show each part alone")]
    NotAnInteger,
    #[error("that is not one number. Name one of its fields or elements")]
    NotOneNumber,
    #[error("that value is not in memory. Change its registers, or make it volatile")]
    NotInMemory,
    #[error("only a whole number fits there")]
    NotWhole,
    #[error("that does not fit in {0} bits. Give a smaller number")]
    TooWide(u32),
    #[error(transparent)]
    Value(#[from] crate::ValueError),
}
