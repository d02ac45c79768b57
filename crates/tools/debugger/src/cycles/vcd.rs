//! The pins as a value change dump (IEEE 1364), which GTKWave and PulseView open.
//!
//! Every wire is one bit wide, and the body has no comment, because sigrok would read nothing.

use std::io::{self, Write};

use super::{BusStep, Pins};

/// Half a T-state, rounded so that a viewer can take one sample for each.
const HALF_TSTATE_PICOSECONDS: u64 = 162_760;
/// The name of the first wire in the file's body. The others follow it in ASCII.
const FIRST_CODE: u8 = b'A';

/// What has been written so far.
pub(crate) struct Vcd {
    /// The file's time only goes forwards, even if the debugger goes back.
    halves: u64,
    levels: Vec<Option<bool>>,
    /// A bus that nothing drives keeps its last byte.
    data: u8,
}

fn names() -> impl Iterator<Item = String> {
    let bus = |letter, width| (0..width).map(move |bit| format!("{letter}{bit}"));
    let controls = Pins::default().controls().map(|(name, _)| name);
    let others = controls.into_iter().chain(["vblank", "hblank"]).map(String::from);
    ["clk".into()].into_iter().chain(bus('a', 16)).chain(bus('d', 8)).chain(others)
}

/// In the order of [`names`].
fn levels(pins: &Pins, data: u8) -> impl Iterator<Item = bool> {
    let bus = |value: u16, width| (0..width).map(move |bit| value >> bit & 1 == 1);
    let controls = pins.controls().map(|(_, is_active)| !is_active);
    let buses = bus(pins.address, 16).chain(bus(data.into(), 8));
    [pins.clk].into_iter().chain(buses).chain(controls).chain([pins.vblank, pins.hblank])
}

impl Vcd {
    pub(crate) fn begin(file: &mut impl Write) -> io::Result<Self> {
        writeln!(file, "$version pacboard $end\n$timescale 1 ps $end\n$scope module board $end")?;
        for (name, code) in names().zip(FIRST_CODE..) {
            writeln!(file, "$var wire 1 {} {name} $end", char::from(code))?;
        }
        writeln!(file, "$upscope $end\n$enddefinitions $end")?;
        Ok(Self { halves: 0, levels: vec![None; names().count()], data: 0 })
    }

    pub(crate) fn add(&mut self, step: &BusStep, file: &mut impl Write) -> io::Result<()> {
        for pins in step.pins() {
            self.write_time(file)?;
            self.halves += 1;
            self.data = pins.data.unwrap_or(self.data);
            let wires = self.levels.iter_mut().zip(FIRST_CODE..);
            for (level, (written, code)) in levels(&pins, self.data).zip(wires) {
                if written.replace(level) != Some(level) {
                    file.write_all(&[b'0' + u8::from(level), code, b'\n'])?;
                }
            }
        }
        Ok(())
    }

    /// How long it is so far.
    pub(crate) fn tstates(&self) -> u64 {
        self.halves / 2
    }

    /// At the end of the file, this gives the last levels their length.
    pub(crate) fn write_time(&self, file: &mut impl Write) -> io::Result<()> {
        writeln!(file, "#{}", self.halves * HALF_TSTATE_PICOSECONDS)
    }
}
