//! The state file. Numbers are little-endian.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 16 | `pacboard state`, a new line and a zero |
//! | 4 | The format's version |
//! | 1 | 1 if no instruction of this frame has run |
//! | 4, and that many | The run so far as a replay, which names the ROMs and holds the settings |
//! | The rest | The machine, as [`Machine::save`](pacboard_machine::Machine::save) gives it |
//! | 32 | The SHA-256 of all the above |

use std::path::Path;
use std::sync::Arc;

use pacboard_files as files;
use pacboard_ghosts::Traps;
use sha2::{Digest, Sha256};

use crate::playhead::Playhead;
use crate::{Edit, Error, Replay, Session, Setup};

const MAGIC: &[u8; 16] = b"pacboard state\n\0";
const VERSION: u32 = 1;
const FILE_LIMIT: usize = 65 << 20;
const DAMAGED: &str = "it is damaged or cut short. Use another copy";

impl Session {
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

    /// Writes a state file.
    pub fn save_state(&self, path: &Path) -> Result<(), Error> {
        Ok(files::write(path, &self.state())?)
    }

    /// Reads a state file, and takes its settings too. If it is refused, nothing changes.
    pub fn load_state(&mut self, path: &Path) -> Result<(), Error> {
        self.restore_state(&files::shown(path), &files::read(path, FILE_LIMIT)?)
    }

    /// Like [`load_state`](Self::load_state), for the bytes of the file at `path`.
    pub fn restore_state(&mut self, path: &str, bytes: &[u8]) -> Result<(), Error> {
        let refuse = |cause: &str| Error::Refused { path: path.into(), cause: cause.into() };
        let (at_frame_start, replay, machine) = split(bytes).map_err(refuse)?;
        let replay = Replay::parse(path, replay).map_err(|_| refuse(DAMAGED))?;
        let (Some(roms), Some(settings)) = (&replay.roms, replay.settings) else {
            return Err(refuse(DAMAGED));
        };
        if *roms != hex::encode(self.setup.program.sha256()) {
            let roms = files::printable(roms);
            return Err(refuse(&format!(
                "it was saved with other ROMs (SHA-256 {roms}). Name those ROMs to load it"
            )));
        }
        let setup = Setup { program: self.setup.program.clone(), settings };
        let mut machine = setup.power_on().restored(machine).ok_or_else(|| refuse(DAMAGED))?;
        if !replay.journal.is_over_by(machine.now()) {
            return Err(refuse(DAMAGED));
        }
        // A state holds no ROM, so patches to it are made again.
        for &(_, edit) in &replay.journal.edits {
            if let Edit::Poke(address, data) = edit
                && address & 0x4000 == 0
                && !machine.is_bare_cpu()
            {
                machine.poke(address, data);
            }
        }
        let fresh = Playhead::new(machine, Traps::new(settings.practice, &self.symbols)?);

        self.playhead = Playhead {
            edits_made: replay.journal.edits.len(),
            journal: Arc::new(replay.journal),
            at_frame_start,
            ..fresh
        };
        self.setup = Arc::new(setup);
        self.tracker.iter_mut().for_each(pacboard_ghosts::Tracker::clear);
        self.decisions.clear();
        self.forget_last_advance();
        if self.history.take().is_some() {
            self.keep_history();
        }
        match self.lint {
            Some(_) => self.watch_for_lint(),
            None => self.gather_marks(),
        }
        Ok(())
    }
}

fn split(bytes: &[u8]) -> Result<(bool, &str, &[u8]), &'static str> {
    if !bytes.starts_with(MAGIC) && !MAGIC.starts_with(bytes) {
        return Err("it is not a pacboard state. Name a file that --save-state wrote");
    }
    let (body, checksum) = bytes.split_last_chunk::<32>().ok_or(DAMAGED)?;
    let body = body
        .strip_prefix(MAGIC)
        .filter(|_| Sha256::digest(body)[..] == *checksum)
        .ok_or(DAMAGED)?;
    let (&[v0, v1, v2, v3, at_frame_start, l0, l1, l2, l3], rest) =
        body.split_first_chunk().ok_or(DAMAGED)?;
    if u32::from_le_bytes([v0, v1, v2, v3]) != VERSION {
        return Err("a newer pacboard saved it. Upgrade to load it");
    }
    let (replay, machine) =
        rest.split_at_checked(u32::from_le_bytes([l0, l1, l2, l3]) as usize).ok_or(DAMAGED)?;
    Ok((at_frame_start == 1, std::str::from_utf8(replay).map_err(|_| DAMAGED)?, machine))
}
