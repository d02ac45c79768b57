//! Why a command did not succeed.

use crate::assembler::AssemblyError;
use crate::c_values::CError;
use crate::language::{ArgumentError, ValueError};

/// Why a script's command did not arrive. Each has the frame at which it ended.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Shortfall {
    #[error(
        "it had not arrived by the frame limit, {0}. Allow more frames, or use `frame N` to run \
         for a time"
    )]
    FrameLimit(u64),
    #[error("that time is before the history, which starts in frame {0}")]
    History(u64),
    #[error("it was paused in frame {0}, before it had arrived")]
    Paused(u64),
    #[error("the program ended in frame {0}, before it had arrived")]
    End(u64),
    #[error(
        "it had not arrived when the watchdog ran out, in frame {0}. To run through resets, give \
         `catch watchdog off`"
    )]
    Watchdog(u64),
}

/// A command did not succeed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("assertion failed: {0}")]
    Assertion(String),
    #[error("{0}")]
    SourceAssertion(String),
    #[error(transparent)]
    CutShort(Shortfall),
    #[error("a command may have {0} characters. Shorten it")]
    LineTooLong(usize),
    /// A host did not pass it on.
    #[error("not carried out, because {0}")]
    Withheld(&'static str),
    #[error("there is no command `{0}`. `help` lists them")]
    UnknownCommand(String),
    #[error("there is no command `{word}`. Did you mean `{closest}`?")]
    MisspeltCommand { word: String, closest: &'static str },
    #[error("write `{0}`")]
    Usage(&'static str),
    #[error("there may be {0} points. Delete some")]
    TooManyPoints(usize),
    #[error("there is no point `{0}`. `points` lists them")]
    UnknownPoint(String),
    #[error("point {0} is not set in this build. `points` says why")]
    DormantPoint(usize),
    #[error("history has frames {first} to {last}. Ask for one of those")]
    NoSuchFrame { first: u64, last: u64 },
    #[error("only {0} expressions are displayed")]
    FewerDisplays(usize),
    #[error(
        "no source lines are known here. Give the assembler's listing or debug file as symbols"
    )]
    NoSource,
    #[error("this is line {line} of {file}, which is not beside the symbol file. Put it there")]
    SourceNotFound { file: String, line: usize },
    #[error("${0:04X} has no label of yours to remove. Write `label ADDR NAME` to give it one")]
    NoLabel(u16),
    #[error(
        "`{0}` cannot be a label. Use letters, digits and _, start with a letter, and avoid the \
         registers' names"
    )]
    BadLabel(String),
    #[error("`{name}` is ${address:04X} already. Choose another name")]
    LabelTaken { name: String, address: u16 },
    #[error("`{0}` is not a kind of data. Write bytes, words or text")]
    UnknownContent(String),
    #[error("{0} does not fit in {1}. `search start word` or `search start bcd` looks for more")]
    TooLargeToSearch(i64, &'static str),
    #[error("there is nothing to compare with. Use `search start` first, and run on")]
    NoSearch,
    #[error("{value} does not fit in {target}, which holds 0 to {most}")]
    DoesNotFit { value: i64, target: String, most: u16 },
    #[error("`{0}` cannot be set. Name a register, or write [{0}] for the byte there")]
    NotSettable(String),
    #[error("${0:04X} is not ROM or RAM. Check the address")]
    NotMemory(u16),
    #[error("{0} is not patched. `patches` lists what is")]
    NotPatched(String),
    #[error(
        "that would write over the patch at {0}, which is switched off. `patches on` puts it in, \
         and `unpatch {0}` drops it"
    )]
    PatchIsOff(String),
    #[error("a CP/M program has no reset button. `goto 0` goes back to its start")]
    NoResetButton,
    #[error("a CP/M program has no chips to export. `save` keeps it with its changes")]
    NoChips,
    #[error("no chip of this set can hold the patch at {0}. Move it, or `unpatch` it")]
    NoChipFor(String),
    #[error("line {line} of the routine, `{text}`: {cause}")]
    InRoutine { line: usize, text: String, cause: AssemblyError },
    #[error("a routine may have {0} lines. Split it")]
    TooManyLines(usize),
    #[error("the routine has no instructions, so nothing was written")]
    EmptyRoutine,
    #[error("the routine at ${0:04X} has no `end`, so it was not written. Add that line")]
    NoEnd(u16),
    #[error(
        "that is {size} bytes, and ${address:04X} has room for {room}. `space` lists the spare ROM"
    )]
    NoRoom { address: u16, size: usize, room: usize },
    #[error("{0} is not raw bytes. Name a file such as an assembler's .bin, or one from `dump`")]
    NotRawBytes(String),
    #[error("${0:04X} is not two bytes of one program chip. `space` lists the spare ROM")]
    NotTwoOfAChip(u16),
    #[error("the program uses ${0:04X}. `space` lists the spare ROM")]
    InUse(u16),
    #[error("${0:04X} is not RAM. To change ROM, use `set`")]
    NotRam(u16),
    #[error("${0:04X} is not frozen. `freeze` lists what is")]
    NotFrozen(u16),
    #[error("this board has no {0} {1}")]
    NoShape(&'static str, i64),
    #[error("no restart goes to ${0:04X}. Write $00, $08, and so on to $38")]
    NotARestart(u16),
    #[error(
        "SP is ${0:04X}, where there is no RAM for a return address. Run the program until it has \
         a stack, or set sp"
    )]
    NoStack(u16),
    #[error("the routine does not return: {0}")]
    NoReturn(crate::NoReturn),
    #[error(
        "a trace of the pins may have {0} frames, so its file ends here. To go on, start another"
    )]
    TraceFull(u64),
    #[error(
        "`save` writes a state. For a range of bytes, write `dump FILE ADDR..ADDR`; for a state \
         with commas in its name, put the name in double quotes"
    )]
    SaveOfBytes,
    #[error("{path}, {cause}")]
    Notes { path: String, cause: pacboard_symbols::NotesError },
    #[error(transparent)]
    Argument(#[from] ArgumentError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Assembly(#[from] AssemblyError),
    #[error(transparent)]
    C(#[from] CError),
    #[error(transparent)]
    Buttons(#[from] pacboard_session::ButtonsError),
    #[error(transparent)]
    Unfit(#[from] pacboard_ghosts::Unfit),
    #[error(
        "left out {0}, as the set has no whole chip for that. Add a good read, and export again"
    )]
    LeftOut(String),
    #[error(transparent)]
    File(#[from] pacboard_files::Error),
    #[error(transparent)]
    Roms(#[from] pacboard_roms::Error),
    #[error(transparent)]
    Session(#[from] pacboard_session::Error),
}
