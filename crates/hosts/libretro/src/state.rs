//! States of one size, as rewinding needs. A state file of the desktop's would grow with the run,
//! because it has the whole replay in it.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 16 | `pacboard core 1` and a new line. The number is the format's version |
//! | 32 | The SHA-256 of the ROMs |
//! | 32 | The pads' buttons that are down, oldest first, and then `$FF`s |
//! | 4, and that many | The machine, as [`Machine::save`](pacboard_machine::Machine::save) gives it |
//! | The rest | Zeros |

use crate::game::Game;

const MAGIC: &[u8; 16] = b"pacboard core 1\n";
const NOT_HELD: u8 = 0xFF;
const MOST_HELD: usize = 32;
/// More than any board's machine needs.
pub(crate) const SIZE: usize = 96 << 10;

pub(crate) fn save(game: &Game, room: &mut [u8]) -> Option<()> {
    let mut held = game.pads.held.clone();
    held.resize(MOST_HELD, NOT_HELD);
    let machine = game.machine.save();
    let length = (machine.len() as u32).to_le_bytes();
    let bytes = [&MAGIC[..], &game.roms_sha256, &held, &length, &machine].concat();
    let (used, rest) = room.split_at_mut_checked(bytes.len())?;
    used.copy_from_slice(&bytes);
    rest.fill(0);
    Some(())
}

/// If `bytes` are not a state of these ROMs, nothing changes.
pub(crate) fn load(game: &mut Game, bytes: &[u8]) -> Option<()> {
    let rest = bytes.strip_prefix(MAGIC)?.strip_prefix(&game.roms_sha256)?;
    let (held, rest) = rest.split_first_chunk::<MOST_HELD>()?;
    let (length, rest) = rest.split_first_chunk()?;
    game.machine = game.machine.restored(rest.get(..u32::from_le_bytes(*length) as usize)?)?;
    game.pads.held = held.iter().copied().take_while(|&place| place != NOT_HELD).collect();
    Some(())
}
