//! Why a file is not fit for its chip. A `noun` is a tile, sprite, ink, colour or waveform.

/// A file is not fit for its chip. The message gives the cause and the next step.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum Error {
    #[error("it is not a PNG. Save the {noun}s as a PNG")]
    NotPng { noun: &'static str },
    #[error("the PNG is damaged ({0}). Save it again")]
    Damaged(String),
    #[error(
        "it is {width} x {height} pixels, so {misfit}. Each {noun} is {side} x {side}: make the picture 128 x 128"
    )]
    Size { width: usize, height: usize, misfit: String, noun: &'static str, side: usize },
    #[error(
        "it has {colours}, but there are only 4 pens. {slip} is in {noun} ${code:02X}, at x {x}, y {y}. Paint over it or another colour, and turn off smoothing"
    )]
    Colours { colours: String, slip: String, noun: &'static str, code: usize, x: usize, y: usize },
    #[error("it is a picture, but {noun}s are text, with lines like `{example}`")]
    NotText { noun: &'static str, example: &'static str },
    #[error("it has no {noun}s. Write lines like `{example}`")]
    Empty { noun: &'static str, example: &'static str },
    #[error("line {line}: `{word}` cannot be read. Write a line like `{example}`")]
    Word { line: usize, word: String, example: &'static str },
    #[error("line {line}: {noun} ${number:02X} has {values}. Write a line like `{example}`")]
    Count { line: usize, noun: &'static str, number: usize, values: String, example: &'static str },
    #[error("line {line}: there is no {noun} ${number:02X}. The last is ${last:02X}")]
    Number { line: usize, noun: &'static str, number: usize, last: usize },
    #[error("line {line}: {noun} ${number:02X} is given twice. Remove one of the two")]
    Twice { line: usize, noun: &'static str, number: usize },
}
