//! Boards to run a program on.

use fastrand::Rng;
use pacboard_machine::Roms;

/// A bare program with the built-in artwork.
pub fn with_artwork(program: &[u8]) -> Roms {
    pacboard_builtin::artwork().with_program(program)
}

/// A program with random bytes after it, and in every other chip.
pub fn with_noise(program: &[u8], rng: &mut Rng) -> Roms {
    let mut roms = Roms::blank();
    rng.fill(&mut roms.program);
    rng.fill(&mut roms.video.tiles);
    rng.fill(&mut roms.video.sprites);
    rng.fill(&mut roms.video.palette);
    rng.fill(&mut roms.video.lookup);
    rng.fill(&mut roms.waveforms);
    roms.with_program(program)
}
