//! The inputs file. Plain lines are `FRAME BUTTON[+BUTTON...]` or `FRAME none`; what they cannot
//! say goes in `#!` lines, which other tools take for comments.
//!
//! Formats 1 and 2 are written alike. Format 1 is played with [`Timing::First`], as it was recorded.
//! Format 3 adds patches and freezes, and is written only for a run that has some. It says
//! `#! timing first` where it needs that. A file with no `#! format` line is a person's script, and gets the present timing.

use std::fmt;

use pacboard_files as files;
use pacboard_machine::{
    Button, Buttons, Controls, Register, Registers, RomByte, RomSpace, Time, Timing,
};

use crate::button_names::{self, excerpt, parse_buttons};
use crate::{Edit, Error, Journal, LineError, Settings, Setup};

const FORMAT: u32 = 3;
const DIRECTIVES: [&str; 6] = ["format", "timing", "roms", "settings", "also", "at"];
const PATCHES: [(&str, RomSpace); 4] = [
    ("patch", RomSpace::Program),
    ("patch-auxiliary", RomSpace::Auxiliary),
    ("patch-tiles", RomSpace::Tiles),
    ("patch-sprites", RomSpace::Sprites),
];
const HEADING: &str = "# A pacboard replay: each line holds its buttons from that frame on.";

/// A journal, and what it was recorded with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Replay {
    pub(crate) roms: Option<String>,
    pub(crate) settings: Option<Settings>,
    pub(crate) journal: Journal,
}

impl Replay {
    /// The size of the largest inputs file that is read.
    pub const FILE_LIMIT: usize = 64 << 20;

    pub(crate) fn of(setup: &Setup, mut journal: Journal) -> Self {
        journal.edits.retain(|(_, edit)| *edit != Edit::Pause);
        journal.needs_first_timing = setup.settings.timing == Timing::First;
        Self {
            roms: Some(hex::encode(setup.program.sha256())),
            settings: Some(setup.settings),
            journal,
        }
    }

    /// Reads the text of the inputs file at `path`.
    pub fn parse(path: &str, text: &str) -> Result<Self, Error> {
        let mut replay = Self::default();
        for (line, text) in (1..).zip(text.lines().map(str::trim)) {
            let outcome = match text.strip_prefix("#!") {
                Some(directive) => replay.directive(directive.trim()),
                None => replay.plain_line(text.split('#').next().unwrap_or_default()),
            };
            outcome.map_err(|cause| Error::Syntax { path: path.into(), line, cause })?;
        }
        if let Some(settings) = &mut replay.settings
            && replay.journal.needs_first_timing
        {
            settings.timing = Timing::First;
        }
        Ok(replay)
    }

    fn plain_line(&mut self, text: &str) -> Result<(), LineError> {
        let text = text.trim_matches(is_separator);
        if text.is_empty() {
            return Ok(());
        }
        let (frame, buttons) = text.split_once(is_separator).unwrap_or((text, ""));
        let frame: u64 = frame.parse().map_err(|_| LineError::NotAFrame(excerpt(frame)))?;
        if let Some(last) = self.journal.last_hold().filter(|&last| last >= frame) {
            return Err(LineError::OutOfOrder { frame, last });
        }
        self.journal.holds.insert(frame, parse_buttons(buttons.trim())?);
        Ok(())
    }

    fn directive(&mut self, text: &str) -> Result<(), LineError> {
        let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let understood = match word {
            "format" if rest.trim().parse().is_ok_and(|format: u32| format > FORMAT) => {
                return Err(LineError::Newer);
            }
            "format" => {
                self.journal.needs_first_timing = rest.trim() == "1";
                true
            }
            "timing" if rest.trim() == "first" => {
                self.journal.needs_first_timing = true;
                true
            }
            "roms" => self.roms.replace(rest.trim().to_lowercase()).is_none(),
            "settings" => {
                self.settings = Settings::parse(rest);
                self.settings.is_some()
            }
            "also" => {
                let extra = parse_buttons(rest)?;
                if let Some(last) = self.journal.holds.values_mut().next_back() {
                    *last = *last | extra;
                }
                !self.journal.holds.is_empty()
            }
            "at" => {
                let latest = self.journal.edits.last().map(|&(time, _)| time);
                let edit = parse_edit(rest).filter(|&(time, _)| latest <= Some(time));
                self.journal.edits.extend(edit);
                edit.is_some()
            }
            _ => true,
        };
        if understood { Ok(()) } else { Err(LineError::Damaged(word.into())) }
    }

    /// The buttons and edits.
    pub fn journal(&self) -> &Journal {
        &self.journal
    }

    /// The settings that it was recorded with, if it says.
    pub fn settings(&self) -> Option<Settings> {
        self.settings
    }

    /// The [`Program::sha256`](crate::Program::sha256) that it was recorded with, if it says.
    pub fn roms_sha256(&self) -> Option<&str> {
        self.roms.as_deref()
    }

    /// The text of the file, with the comments of `old_text` kept at their frames. So are its `#!`
    /// lines that a replay does not read, such as a pattern's.
    pub fn to_text_with_comments_of(&self, old_text: &str) -> String {
        let mut comments = comments(old_text).into_iter().peekable();
        let mut text = String::new();
        for line in self.to_string().lines() {
            if let Some(frame) = frame_of(line) {
                while let Some((_, comment)) = comments.next_if(|(before, _)| *before <= frame) {
                    text += &format!("{comment}\n");
                }
            }
            text += &format!("{line}\n");
        }
        comments.fold(text, |text, (_, comment)| text + comment + "\n")
    }

    /// The names of the buttons that it presses, and that a cabinet with these `controls` lacks.
    pub fn missing_buttons(&self, controls: Controls) -> Vec<&'static str> {
        let pressed = self.journal.holds.values().fold(Buttons::NONE, |all, &held| all | held);
        let is_missing = |&button: &Button| pressed.contains(button) && !controls.has(button);
        Button::all().filter(is_missing).map(Button::name).collect()
    }
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || ",;\"".contains(character)
}

/// The frame of a plain line.
fn frame_of(line: &str) -> Option<u64> {
    line.split(is_separator).find(|word| !word.is_empty())?.parse().ok()
}

/// A person's comments in `text`, each with the frame of the plain line that it is on or above.
fn comments(text: &str) -> Vec<(u64, &str)> {
    let mut comments = Vec::new();
    let mut frame = u64::MAX;
    for line in text.lines().rev() {
        frame = frame_of(line).unwrap_or(frame);
        let comment = line.find('#').map(|start| &line[start..]);
        let directive = line.trim().strip_prefix("#!").and_then(|it| it.split_whitespace().next());
        let is_ours = directive.is_some_and(|word| DIRECTIVES.contains(&word)) || line == HEADING;
        comments.extend(comment.filter(|_| !is_ours).map(|comment| (frame, comment)));
    }
    comments.reverse();
    comments
}

fn write_registers(registers: &Registers) -> String {
    let named = Register::WHOLE.map(|(_, register)| registers.get(register));
    let hidden = [registers.halt, registers.after_ei, registers.q].map(u16::from);
    Vec::from_iter(named.iter().chain(&hidden).map(|number| format!("{number:X}"))).join(" ")
}

fn parse_registers(numbers: &[u16]) -> Option<Registers> {
    let (named, &[halt, after_ei, q]) = numbers.split_at_checked(Register::WHOLE.len())? else {
        return None;
    };
    let mut registers =
        Registers { halt: halt != 0, after_ei: after_ei != 0, q: q != 0, ..Registers::default() };
    for ((_, register), &number) in Register::WHOLE.into_iter().zip(named) {
        if !matches!(register, Register::Word(_)) && number > u8::MAX.into() {
            return None;
        }
        registers.set(register, number);
    }
    Some(registers)
}

fn parse_edit(text: &str) -> Option<(Time, Edit)> {
    let mut words = text.split_whitespace();
    let (time, kind) = (Time(words.next()?.parse().ok()?), words.next()?);
    let numbers: Vec<u16> = words.map(files::parse_hex).collect::<Option<_>>()?;
    let edit = match (kind, &numbers[..]) {
        ("reset", []) => Edit::Reset,
        ("poke", &[address, data]) => Edit::Poke(address, data.try_into().ok()?),
        ("freeze", &[address, data]) => Edit::Freeze(address, data.try_into().ok()?),
        ("unfreeze", &[address]) => Edit::Unfreeze(address),
        ("registers", _) => Edit::Registers(parse_registers(&numbers)?),
        (_, &[address, data]) => {
            let (_, space) = PATCHES.into_iter().find(|&(word, _)| word == kind)?;
            Edit::Patch(RomByte { space, address }, data.try_into().ok()?)
        }
        _ => return None,
    };
    Some((time, edit))
}

/// The text of the file.
impl fmt::Display for Replay {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_new = |edit| matches!(edit, Edit::Patch(..) | Edit::Freeze(..) | Edit::Unfreeze(_));
        let has_new_edits = self.journal.edits.iter().any(|&(_, edit)| is_new(edit));
        let format = match (has_new_edits, self.journal.needs_first_timing) {
            (false, true) => "1",
            (false, false) => "2",
            (true, false) => "3",
            (true, true) => "3\n#! timing first",
        };
        writeln!(f, "{HEADING}\n#! format {format}")?;
        self.roms.iter().try_for_each(|roms| writeln!(f, "#! roms {roms}"))?;
        self.settings.iter().try_for_each(|settings| writeln!(f, "#! settings {settings}"))?;
        for (frame, &buttons) in &self.journal.holds {
            let [plain, second] = button_names::words(buttons);
            writeln!(
                f,
                "{frame} {}",
                if plain.is_empty() { "none".into() } else { plain.join("+") }
            )?;
            if !second.is_empty() {
                writeln!(f, "#! also {}", second.join("+"))?;
            }
        }
        for (Time(time), edit) in &self.journal.edits {
            match edit {
                Edit::Poke(address, data) => {
                    writeln!(f, "#! at {time} poke {address:04X} {data:02X}")
                }
                Edit::Patch(RomByte { space, address }, data) => {
                    let (kind, _) = PATCHES[*space as usize];
                    writeln!(f, "#! at {time} {kind} {address:04X} {data:02X}")
                }
                Edit::Freeze(address, data) => {
                    writeln!(f, "#! at {time} freeze {address:04X} {data:02X}")
                }
                Edit::Unfreeze(address) => writeln!(f, "#! at {time} unfreeze {address:04X}"),
                Edit::Reset => writeln!(f, "#! at {time} reset"),
                Edit::Registers(registers) => {
                    writeln!(f, "#! at {time} registers {}", write_registers(registers))
                }
                Edit::Pause => Ok(()),
            }?;
        }
        Ok(())
    }
}
