//! MAME's cheat file, with one cheat that changes the program as MAME has it in memory.

use pacboard_files::printable;
use pacboard_machine::{Inputs, Machine, Model, Roms, Use};
use quick_xml::escape::escape;

use super::PatchProblem;

/// Where MAME keeps what the CPU sees while the auxiliary board's latch is on.
const AUXILIARY_MAP: usize = 0x10000;

pub(super) fn write(old: &Roms, new: &Roms, title: &str) -> Result<String, PatchProblem> {
    if old.has_several_decodings() {
        return Err(PatchProblem::Enciphered);
    }
    let [old, new] = [old, new].map(|roms| Machine::new(roms, Model::Mame, Inputs::default()));
    let maps = if old.has_rom_banks() { &[0, AUXILIARY_MAP][..] } else { &[0] };
    let mut changes = Vec::new();
    for (latch, start) in maps.iter().enumerate() {
        for address in (0..=u16::MAX).filter(|&at| old.first_mirror(at, Use::Read) == at) {
            let Some(place) = old.rom_bytes(address).map(|places| places[latch]) else { continue };
            if old.peek_rom(place) != new.peek_rom(place) {
                let byte = format!("maincpu.mb@{:04X}", start + usize::from(address));
                changes.push((byte, new.peek_rom(place)));
            }
        }
    }

    // MAME remembers the old bytes, so that the file holds nothing of the original.
    let (mut on, mut off) = (String::new(), String::new());
    for (number, (byte, data)) in changes.iter().enumerate() {
        on += &format!("      <action>temp{number}={byte}</action>\n");
        on += &format!("      <action>{byte}={data:02X}</action>\n");
        off += &format!("      <action>{byte}=temp{number}</action>\n");
    }
    let (title, count) = (escape(printable(title)), changes.len());
    Ok(format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<mamecheat version="1">
  <cheat desc="{title}" tempvariables="{count}">
    <script state="on">
{on}    </script>
    <script state="off">
{off}    </script>
  </cheat>
</mamecheat>
"#
    ))
}
