//! A board's chips as files, under MAME's names.

use pacboard_machine::{AddOn, Roms};

/// The name of the MAME set that has the same sockets as `roms`, and each of its files.
///
/// MAME insists on the 3M timing PROM but never reads it, so zeros stand in if there is none.
pub fn export(roms: &Roms) -> (&'static str, Vec<(&'static str, &[u8])>) {
    const PACMAN: [&str; 4] = ["pacman.6e", "pacman.6f", "pacman.6h", "pacman.6j"];
    const BOOTLEG: [&str; 6] = ["boot1", "boot2", "boot3", "boot4", "boot5", "boot6"];
    let program = roms.program.chunks(0x1000);
    let (set, mut files, graphics): (_, Vec<_>, _) = match &roms.add_on {
        Some(AddOn::Auxiliary { u5, u6, u7 }) => {
            let added = [("u5", &u5[..]), ("u6", &u6[..]), ("u7", &u7[..])];
            ("mspacman", PACMAN.into_iter().zip(program).chain(added).collect(), ["5e", "5f"])
        }
        Some(AddOn::HighRom(high)) => (
            "mspacmab",
            BOOTLEG.into_iter().zip(program.chain(high.chunks(0x1000))).collect(),
            ["5e", "5f"],
        ),
        _ => ("pacman", PACMAN.into_iter().zip(program).collect(), ["pacman.5e", "pacman.5f"]),
    };
    files.extend([
        (graphics[0], &roms.video.tiles[..]),
        (graphics[1], &roms.video.sprites),
        ("82s123.7f", &roms.video.palette),
        ("82s126.4a", &roms.video.lookup),
        ("82s126.1m", &roms.waveforms),
        ("82s126.3m", roms.timing.as_ref().unwrap_or(&[0; 256])),
    ]);
    (set, files)
}
