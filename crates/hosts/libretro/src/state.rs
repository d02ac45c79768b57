//! States of one size, as rewinding needs. A state file of the desktop's would grow with the run,
//! because it has the whole replay in it.
//!
//! | Bytes | Contents |
//! |---|---|
//! | 16 | `pacboard core 2` and a new line. The number is the format's version |
//! | 32 | The SHA-256 of the ROMs, which also names the edition of any built-in ones |
//! | 32 | The pads' buttons that are down, oldest first, and then `$FF`s |
//! | A part | The machine, as [`Machine::save`](pacboard_machine::Machine::save) gives it |
//! | A part | The resampler |
//! | A part | The practice options, by their names |
//! | A part | The two bytes of the high score's [`Progress`] |
//! | The rest | Zeros |
//!
//! A part is a length in 4 bytes, and then that many. Version 1 ends after the machine.

use pacboard_ghosts::Practice;
use pacboard_machine::Resampler;

use crate::board::Board;
use crate::game::{Game, SAMPLE_HZ};
use crate::high_score::Progress;

const MAGIC: &[u8; 16] = b"pacboard core 2\n";
const MAGIC_1: &[u8; 16] = b"pacboard core 1\n";
const NOT_HELD: u8 = 0xFF;
const MOST_HELD: usize = 32;
/// More than any board's machine needs.
pub(crate) const SIZE: usize = 96 << 10;

pub(crate) fn save(game: &Game, room: &mut [u8]) -> Option<()> {
    let mut held = game.pads.held.clone();
    held.resize(MOST_HELD, NOT_HELD);
    let mut bytes = [&MAGIC[..], &game.board.roms_sha256, &held].concat();
    let practice = game.board.practice().names().join(" ").into_bytes();
    let progress = vec![game.progress.settled_frames, game.progress.is_helped.into()];
    for part in [game.board.machine.save(), game.resampler.save(), practice, progress] {
        bytes.extend((part.len() as u32).to_le_bytes());
        bytes.extend(part);
    }
    let (used, rest) = room.split_at_mut_checked(bytes.len())?;
    used.copy_from_slice(&bytes);
    rest.fill(0);
    Some(())
}

/// If `bytes` are not a state of this content, nothing changes.
pub(crate) fn load(game: &mut Game, bytes: &[u8]) -> Option<()> {
    let (magic, rest) = bytes.split_first_chunk()?;
    let (sha256, rest) = rest.split_first_chunk::<32>()?;
    let (held, mut rest) = rest.split_first_chunk::<MOST_HELD>()?;
    let machine = take_part(&mut rest)?;
    let (resampler, practice, mut progress) = match magic {
        MAGIC => (
            game.resampler.restored(take_part(&mut rest)?)?,
            read_practice(take_part(&mut rest)?)?,
            read_progress(take_part(&mut rest)?)?,
        ),
        MAGIC_1 => (Resampler::new(SAMPLE_HZ), Practice::default(), Progress::RUNNING),
        _ => return None,
    };

    let frame_before = game.board.machine.frame();
    if (*sha256, practice) == (game.board.roms_sha256, game.board.practice()) {
        game.board.machine = game.board.machine.restored(machine)?;
    } else {
        let board = Board::of_state(&game.content, sha256, practice)?;
        let machine = board.machine.restored(machine)?;
        game.board = board;
        game.board.machine = machine;
    }
    // Rewinding and run-ahead never give a state of version 1.
    let frames_away =
        if magic == MAGIC { game.board.machine.frame().abs_diff(frame_before) } else { u64::MAX };
    progress.is_helped |= game.high_score.as_ref().is_some_and(|it| it.is_at_risk(frames_away));
    (game.resampler, game.progress) = (resampler, progress);
    game.pads.held = held.iter().copied().take_while(|&place| place != NOT_HELD).collect();
    game.state_was_loaded();
    Some(())
}

fn take_part<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?);
    bytes.split_off(..length as usize)
}

fn read_practice(names: &[u8]) -> Option<Practice> {
    let mut practice = Practice::default();
    str::from_utf8(names).ok()?.split_whitespace().try_for_each(|name| practice.set(name))?;
    Some(practice)
}

fn read_progress(bytes: &[u8]) -> Option<Progress> {
    let &[settled_frames, is_helped] = bytes else { return None };
    Some(Progress { settled_frames, is_helped: is_helped != 0 })
}
