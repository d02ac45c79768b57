//! The state file. Numbers are little-endian.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 16 | `pacboard state`, a new line and a zero |
//! | 4 | The format's version |
//! | 1 | 1 if no instruction of this frame has run |
//! | 4, and that many | The run so far as a replay, which names the ROMs and holds the settings |
//! | The rest | The machine, as [`Machine::save`] gives it, with a version of its own |
//! | 32 | The SHA-256 of all the above |

use std::sync::Arc;

use pacboard_files as files;
use pacboard_ghosts::Traps;
use pacboard_machine::{Machine, Region};
use pacboard_symbols::Symbols;
use sha2::{Digest, Sha256};

use crate::journal::Frozen;
use crate::playhead::Playhead;
use crate::watchers::Jump;
use crate::{Edit, Error, LineError, Program, Refusal, Replay, Session, Setup};

const MAGIC: &[u8; 16] = b"pacboard state\n\0";
/// Version 1 is laid out alike, and holds version 1 of the replay and of the machine.
const VERSION: u32 = 2;

impl Session {
    /// The size of the largest state file that is read.
    pub const STATE_LIMIT: usize = Replay::FILE_LIMIT + (1 << 20);

    /// The bytes of a state file.
    pub fn state(&self) -> Vec<u8> {
        let replay = self.replay().to_string();
        let header = [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &[self.playhead.at_frame_start.into()],
            &(replay.len() as u32).to_le_bytes(),
        ];
        let mut bytes = [&header.concat(), replay.as_bytes(), &self.machine().save()].concat();
        bytes.extend(Sha256::digest(&bytes));
        bytes
    }

    /// Goes to the state in the `bytes` of the file at `path`, and takes its settings too. The
    /// program's patches are put in again. If it is refused, nothing changes.
    pub fn restore_state(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let refuse = |cause| Error::Refused { path: path.into(), cause };
        let Parts { at_frame_start, replay, machine } = Parts::of(bytes).map_err(refuse)?;
        let replay = Replay::parse(path, replay).map_err(|error| match error {
            Error::Syntax { cause: LineError::Newer, .. } => refuse(Refusal::Newer),
            _ => refuse(Refusal::Damaged),
        })?;
        let (Some(roms), Some(settings)) = (&replay.roms, replay.settings) else {
            return Err(refuse(Refusal::Damaged));
        };
        let Some((program, symbols)) = self.edition(roms) else {
            return Err(refuse(Refusal::OtherRoms(files::printable(roms))));
        };
        let setup = Setup { program, settings };
        let mut machine =
            setup.power_on().restored(machine).ok_or_else(|| refuse(Refusal::Damaged))?;
        if !replay.journal.is_over_by(machine.now()) {
            return Err(refuse(Refusal::Damaged));
        }
        // A state holds no ROM, so patches to it are made again.
        let mut frozen = Frozen::default();
        for &(_, edit) in &replay.journal.edits {
            frozen.follow(edit);
            match edit {
                Edit::Patch(place, data) => machine.patch(place, data),
                Edit::Poke(address, data) if machine.region(address) == Region::Rom => {
                    machine.poke(address, data);
                }
                _ => {}
            }
        }
        let fresh = Playhead::new(machine, Traps::new(settings.practice, &symbols)?);

        self.playhead = Playhead {
            edits_made: replay.journal.edits.len(),
            journal: Arc::new(replay.journal),
            frozen,
            at_frame_start,
            ..fresh
        };
        self.patches.change_program(&self.setup.program, &setup.program);
        self.setup = Arc::new(setup);
        self.patch_new_run();
        self.jumped(Jump::StateLoaded);
        self.set_symbols(symbols);
        self.gather_marks();
        if self.history.take().is_some() {
            self.keep_history();
        }
        Ok(())
    }

    /// The [`Program::sha256`], in hex, that the state file in `bytes` was saved with.
    pub fn program_of_state(bytes: &[u8]) -> Option<String> {
        Replay::parse("", Parts::of(bytes).ok()?.replay).ok()?.roms
    }

    /// Lets a state that was saved with another edition of the program bring that edition back.
    pub fn set_editions(&mut self, editions: Arc<dyn Editions>) {
        self.editions = Some(editions);
    }

    /// This program or another edition of it, by its [`Program::sha256`] in hex.
    pub fn edition(&self, sha256: &str) -> Option<(Program, Arc<Symbols>)> {
        if sha256 == hex::encode(self.setup.program.sha256()) {
            return Some((self.setup.program.clone(), self.symbols.clone()));
        }
        self.editions.as_ref()?.find(sha256)
    }
}

/// The other editions of a program: the same thing, as each release of pacboard has had it.
pub trait Editions: Send + Sync + std::panic::RefUnwindSafe {
    /// The edition whose [`Program::sha256`] is this, in hex, with its symbols.
    fn find(&self, sha256: &str) -> Option<(Program, Arc<Symbols>)>;
}

/// What a state file holds.
struct Parts<'a> {
    at_frame_start: bool,
    replay: &'a str,
    machine: &'a [u8],
}

impl<'a> Parts<'a> {
    fn of(bytes: &'a [u8]) -> Result<Self, Refusal> {
        if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
            return Err(Refusal::NotAState);
        }
        let (body, checksum) = bytes.split_last_chunk::<32>().ok_or(Refusal::Damaged)?;
        if Sha256::digest(body)[..] != *checksum {
            return Err(Refusal::Damaged);
        }
        let rest = body.strip_prefix(MAGIC).ok_or(Refusal::Damaged)?;
        let (version, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
        if !(1..=VERSION).contains(&u32::from_le_bytes(*version)) {
            return Err(Refusal::Newer);
        }
        let (&at_frame_start, rest) = rest.split_first().ok_or(Refusal::Damaged)?;
        let (length, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
        let length = u32::from_le_bytes(*length) as usize;
        let (replay, machine) = rest.split_at_checked(length).ok_or(Refusal::Damaged)?;
        if Machine::saved_version(machine).is_some_and(|it| it > Machine::SAVE_VERSION) {
            return Err(Refusal::Newer);
        }
        let replay = std::str::from_utf8(replay).map_err(|_| Refusal::Damaged)?;
        Ok(Self { at_frame_start: at_frame_start == 1, replay, machine })
    }
}
