//! The RAM as the front end sees it, and its cheats.

use std::collections::BTreeMap;

use libretro::{Environment, MemoryDescriptorFlag, MemoryMapDescriptor};
use pacboard_machine::Machine;

pub(crate) struct Memory {
    /// The front end keeps its address, and writes to it between frames. So it is only ever copied
    /// into, and lasts as long as the game.
    pub(crate) mirror: Box<[u8; 0x1000]>,
    /// The addresses and bytes of each cheat that is on, by its number.
    cheats: BTreeMap<u32, Vec<(u16, u8)>>,
}

impl Memory {
    /// Tells the front end where the CPU sees it.
    pub(crate) fn declare(machine: &Machine, environment: &mut Environment) -> Self {
        let mut mirror = Box::new(*machine.ram());
        let start = usize::from(machine.map().ram.start);
        let ram = MemoryMapDescriptor::from_slice(None, start, &mut mirror[..]);
        environment.set_memory_maps(&[ram.with_flags(MemoryDescriptorFlag::SystemRam.into())]);
        Self { mirror, cheats: BTreeMap::new() }
    }

    /// Call this whenever the machine has changed.
    pub(crate) fn show(&mut self, machine: &Machine) {
        self.mirror.copy_from_slice(machine.ram());
    }

    /// Makes the front end's writes, and the cheats'. Returns whether the RAM has changed.
    pub(crate) fn write_to(&self, machine: &mut Machine) -> bool {
        let before = *machine.ram();
        if *self.mirror != before {
            let bytes = machine.map().ram.clone().zip(self.mirror.iter().zip(&before));
            for (address, (&byte, _)) in bytes.filter(|(_, (new, old))| new != old) {
                machine.poke(address, byte);
            }
        }
        for &(address, byte) in self.cheats.values().flatten() {
            machine.poke(address, byte);
        }
        *machine.ram() != before
    }

    pub(crate) fn clear_cheats(&mut self) {
        self.cheats.clear();
    }

    /// Switches a cheat on with its `code`, or off with none.
    pub(crate) fn set_cheat(
        &mut self,
        number: u32,
        code: Option<&str>,
        machine: &Machine,
    ) -> Result<(), String> {
        self.cheats.remove(&number);
        let Some(code) = code.filter(|code| !code.trim().is_empty()) else { return Ok(()) };
        let ram = &machine.map().ram;
        let write = |text: &str| {
            let (address, byte) = text.split_once(':')?;
            let address =
                pacboard_files::parse_hex(address.trim()).filter(|it| ram.contains(it))?;
            Some((address, pacboard_files::parse_hex(byte.trim())?))
        };
        let writes = code.split('+').map(write).collect::<Option<_>>().ok_or_else(|| {
            let (first, last) = (ram.start, ram.end - 1);
            format!(
                "Cheat {number} is off. Write it as ADDRESS:BYTE in hex, with an address from \
                {first:04X} to {last:04X}"
            )
        })?;
        self.cheats.insert(number, writes);
        Ok(())
    }
}
