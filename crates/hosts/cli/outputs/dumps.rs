//! What `--out` writes: pictures, RAM and registers by frame, and the sound of the whole run.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use pacboard_files::{Booking, Files, Gate, Kind, encode_png};
use pacboard_machine::{Machine, Register};
use serde::Serialize;

use crate::args::RunArgs;
use crate::wav::Wav;

/// The files of `--out`, which have passed the gate and are not yet made.
pub struct DumpPlan {
    folder: PathBuf,
    gate: Gate,
    listed_frames: Vec<u64>,
    files: BTreeMap<u64, FrameFiles>,
    sound: Booking,
}

pub struct Dumps {
    plan: DumpPlan,
    wav: Wav,
}

impl DumpPlan {
    pub fn new(folder: &Path, args: &RunArgs, gate: &Gate) -> anyhow::Result<Self> {
        let mut plan = Self {
            folder: folder.into(),
            gate: gate.clone(),
            listed_frames: args.dump_frames.clone(),
            files: BTreeMap::new(),
            sound: gate.book(&folder.join("audio.wav"), Kind::Sound)?,
        };
        // The run may stop at any frame, so each file that a dump could replace is checked now.
        let other_outputs =
            [&args.save_state, &args.record_inputs, &args.ghost_log, &args.homebrew.lcov];
        let paths = Files::DISK
            .entries(folder)
            .into_iter()
            .chain(other_outputs.into_iter().flatten().cloned());
        let known_frames = args.dump_frames.iter().chain(&args.frames).copied();
        for frame in known_frames.chain(paths.filter_map(|path| frame_of(&path))) {
            plan.files_of(frame)?;
        }
        Ok(plan)
    }

    pub fn start(self, machine: &Machine) -> anyhow::Result<Dumps> {
        let mut dumps = Dumps { wav: Wav::start(self.sound.start()?)?, plan: self };
        dumps.dump_if_listed(machine)?;
        Ok(dumps)
    }

    fn files_of(&mut self, frame: u64) -> anyhow::Result<&FrameFiles> {
        if !self.files.contains_key(&frame) {
            let book = |name: &str, ending: &str, kind| {
                self.gate.book(&self.folder.join(format!("{name}-{frame:06}.{ending}")), kind)
            };
            let files = FrameFiles {
                picture: book("frame", "png", Kind::Picture)?,
                ram: book("ram", "bin", Kind::Memory)?,
                registers: book("regs", "json", Kind::Registers)?,
            };
            self.files.insert(frame, files);
        }
        Ok(&self.files[&frame])
    }
}

/// The frame in a file's name, if it is named as a dump is.
fn frame_of(path: &Path) -> Option<u64> {
    let (name, number) = path.file_stem()?.to_str()?.split_once('-')?;
    number.parse().ok().filter(|_| ["frame", "ram", "regs"].contains(&name))
}

impl Dumps {
    pub fn add_frame(&mut self, machine: &Machine) -> anyhow::Result<()> {
        self.wav.add_frame(machine)?;
        self.dump_if_listed(machine)
    }

    pub fn finish(mut self, machine: &Machine) -> anyhow::Result<()> {
        self.wav.finish()?;
        self.plan.files_of(machine.frame())?.write(machine)
    }

    fn dump_if_listed(&mut self, machine: &Machine) -> anyhow::Result<()> {
        if self.plan.listed_frames.contains(&machine.frame()) {
            self.plan.files_of(machine.frame())?.write(machine)?;
        }
        Ok(())
    }
}

struct FrameFiles {
    picture: Booking,
    ram: Booking,
    registers: Booking,
}

impl FrameFiles {
    fn write(&self, machine: &Machine) -> anyhow::Result<()> {
        let picture = machine.picture_so_far();
        let (width, _) = picture.size();
        self.picture.write(&encode_png(width, &picture.to_rgb())?)?;
        self.ram.write(&Vec::from_iter(
            machine.map().ram.clone().map(|address| machine.peek(address)),
        ))?;
        // This comes last, so that a script which waits for it finds the other two.
        Ok(self.registers.write(&registers_as_json(machine)?)?)
    }
}

fn registers_as_json(machine: &Machine) -> serde_json::Result<Vec<u8>> {
    let mut object = serde_json::Map::new();
    object.insert("frame".into(), machine.frame().into());
    object.insert("tstates".into(), machine.now().0.into());
    let registers = machine.registers();
    for (name, register) in Register::WHOLE {
        object.insert(name.replace('\'', "2"), registers.get(register).into());
    }
    object.insert("halt".into(), u8::from(registers.halt).into());

    let mut json = Vec::new();
    object.serialize(&mut serde_json::Serializer::with_formatter(&mut json, OneSpacedLine))?;
    json.push(b'\n');
    Ok(json)
}

/// JSON as the MAME oracle writes it, so that the two files can be compared byte for byte.
struct OneSpacedLine;

impl serde_json::ser::Formatter for OneSpacedLine {
    fn begin_object_key<W: io::Write + ?Sized>(
        &mut self,
        to: &mut W,
        first: bool,
    ) -> io::Result<()> {
        if first { Ok(()) } else { to.write_all(b", ") }
    }

    fn begin_object_value<W: io::Write + ?Sized>(&mut self, to: &mut W) -> io::Result<()> {
        to.write_all(b": ")
    }
}
