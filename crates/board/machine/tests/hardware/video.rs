//! Tiles, sprites, flip and the colour PROMs against MAME, with random graphics.

use fastrand::Rng;
use pacboard_machine::{Inputs, Machine, Model};

use crate::compare::{agrees_with_mame, same_picture};
use crate::oracle;
use crate::script::Script;

/// Fills the screen with random tiles in random colours, flipped or not.
fn scatter_tiles(script: &mut Script, rng: &mut Rng) {
    script.copy(rng.u16(0x3000..0x3800), 0x4000, 0x800);
    script.write(0x5003, rng.u8(..));
}

/// Gives sprite `n` this place, and a random code, colour and pair of mirror bits.
fn place_sprite(script: &mut Script, rng: &mut Rng, n: u16, [y, x]: [u8; 2]) {
    script.write(0x4FF0 + 2 * n, rng.u8(..));
    script.write(0x4FF1 + 2 * n, rng.u8(..));
    script.write(0x5060 + 2 * n, y);
    script.write(0x5061 + 2 * n, x);
}

/// Compares a scene a frame, in which `place` gives each sprite's Y and X from the frame and the
/// sprite's number.
fn scenes_agree(seed: u64, frames: u8, mut place: impl FnMut(&mut Rng, u8, u8) -> [u8; 2]) {
    let rng = &mut Rng::with_seed(seed);
    let mut script = Script::new(rng);
    // One in 16 lookup entries is clear by chance, which would test little.
    script.roms.video.lookup.iter_mut().filter(|_| rng.u8(..4) == 0).for_each(|byte| *byte &= 0xF0);
    for frame in 0..frames {
        scatter_tiles(&mut script, rng);
        for n in 0..8 {
            let place = place(rng, frame, n);
            place_sprite(&mut script, rng, n.into(), place);
        }
        script.end_frame();
    }
    script.finish();
    agrees_with_mame(&script.roms, script.frames);
}

#[test]
#[ignore = "needs MAME"]
fn tiles_and_scattered_sprites_agree_with_mame() {
    for seed in 0..3 {
        scenes_agree(seed, 20, |rng, _, _| [rng.u8(..), rng.u8(..)]);
    }
}

#[test]
#[ignore = "needs MAME"]
fn overlapping_sprites_agree_with_mame() {
    scenes_agree(3, 20, |rng, _, _| [rng.u8(120..136), rng.u8(120..136)]);
}

#[test]
#[ignore = "needs MAME"]
fn sprites_crossing_the_ends_of_a_line_agree_with_mame() {
    scenes_agree(4, 40, |_, frame, n| [40 + 24 * n, frame.wrapping_sub(20)]);
}

#[test]
#[ignore = "needs MAME"]
fn sprites_crossing_the_first_and_last_lines_agree_with_mame() {
    scenes_agree(5, 56, |_, frame, n| [frame.wrapping_sub(20), 40 + 24 * n]);
}

#[test]
#[ignore = "needs MAME"]
fn sprites_in_the_corners_agree_with_mame() {
    scenes_agree(6, 40, |rng, _, _| [rng.u8(..56).wrapping_sub(20), rng.u8(..24).wrapping_sub(4)]);
}

#[test]
#[ignore = "needs MAME"]
fn the_board_model_draws_a_still_picture_as_mame_does() {
    let rng = &mut Rng::with_seed(7);
    let mut script = Script::new(rng);
    for _ in 0..20 {
        // Sprites 0 and 7 stay where they start, off the screen.
        for n in 1..=6 {
            let place = [rng.u8(..), rng.u8(..)];
            place_sprite(&mut script, rng, n, place);
        }
        scatter_tiles(&mut script, rng);
        script.end_frame();
        script.end_frame();
    }
    script.finish();
    let recording = oracle::record(&script.roms, script.frames, &[]);
    let mut machine = Machine::new(&script.roms, Model::Board, Inputs::default());
    for theirs in recording.frames.iter().skip(1).step_by(2) {
        machine.run_frame();
        machine.run_frame();
        same_picture(machine.picture(), theirs, machine.frame());
    }
}
