//! Runs chips on MAME through `mame-oracle`, and reads back every frame.

use std::fs;
use std::io::Cursor;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::Command;

use pacboard_machine::{Button, Buttons, Register, Registers, Roms, Time};

/// What MAME did.
pub struct Recording {
    /// From frame 1 on.
    pub frames: Vec<Frame>,
    /// At 96 kHz.
    pub sound: Vec<i16>,
    /// What every address reads as after the last frame.
    pub space: Vec<u8>,
    /// The same for opcode fetches, on a board where they differ.
    pub opcodes: Option<Vec<u8>>,
}

/// MAME at the end of a frame.
pub struct Frame {
    pub time: Time,
    pub registers: Registers,
    pub ram: Vec<u8>,
    pub rgb: Vec<u8>,
}

/// Runs `frames` frames. `held[n]` is held from frame n on, and the last of them to the end.
pub fn record(roms: &Roms, frames: u64, held: &[Buttons]) -> Recording {
    record_frames(roms, 1..=frames, &inputs_file(held))
}

/// Runs to the last of `frames` with this inputs file, and keeps only those frames.
pub fn record_frames(roms: &Roms, frames: RangeInclusive<u64>, inputs: &str) -> Recording {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let (set, files) = pacboard_roms::export_set(roms);
    fs::create_dir(folder.join("roms")).unwrap();
    for (name, bytes) in files {
        fs::write(folder.join("roms").join(name), bytes).unwrap();
    }
    fs::write(folder.join("inputs"), inputs).unwrap();

    let every_frame: Vec<_> = frames.clone().map(|frame| frame.to_string()).collect();
    let output = Command::new("python3")
        .arg(script())
        .args(["roms", "--set", set, "--inputs", "inputs", "--out", ".", "--dump-space"])
        .args(["--frames", &frames.end().to_string(), "--dump-frames", &every_frame.join(",")])
        .current_dir(folder)
        .output()
        .expect("mame-oracle needs python3");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let mut frames: Vec<_> = frames.map(|frame| read_frame(folder, frame)).collect();
    count_from_power_on(&mut frames);
    Recording {
        frames,
        sound: read_sound(&folder.join("audio.wav")),
        space: fs::read(folder.join("space.bin")).unwrap(),
        opcodes: fs::read(folder.join("opcodes.bin")).ok(),
    }
}

fn script() -> PathBuf {
    match std::env::var_os("MAME_ORACLE") {
        Some(_) => crate::path_from("MAME_ORACLE"),
        None => {
            concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/mame-oracle/mame-oracle").into()
        }
    }
}

fn inputs_file(held: &[Buttons]) -> String {
    let line = |(frame, buttons): (usize, &Buttons)| {
        let pressed = Button::all().filter(|&button| buttons.contains(button));
        let names = Vec::from_iter(pressed.map(Button::name));
        format!("{frame} {}\n", if names.is_empty() { "none".into() } else { names.join("+") })
    };
    held.iter().enumerate().map(line).collect()
}

fn read_frame(folder: &Path, frame: u64) -> Frame {
    let read = |kind, extension| fs::read(folder.join(format!("{kind}-{frame:06}.{extension}")));
    let json: serde_json::Value = serde_json::from_slice(&read("regs", "json").unwrap()).unwrap();
    let number = |name: &str| json[name].as_u64().unwrap();
    let mut registers = Registers { halt: number("halt") != 0, ..Registers::default() };
    for (name, register) in Register::WHOLE {
        registers.set(register, number(&name.replace('\'', "2")) as u16);
    }
    let rgb = decode_png(&read("frame", "png").unwrap());
    Frame { time: Time(number("tstates")), registers, ram: read("ram", "bin").unwrap(), rgb }
}

/// The pixels of an RGB picture.
pub fn decode_png(file: &[u8]) -> Vec<u8> {
    let mut decoder = png::Decoder::new(Cursor::new(file));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut png = decoder.read_info().unwrap();
    let mut rgb = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut rgb).unwrap();
    rgb
}

/// MAME's count of T-states starts again at each watchdog reset, just after a frame is sampled.
fn count_from_power_on(frames: &mut [Frame]) {
    let (mut last_reset, mut previous) = (0, 0);
    for frame in frames {
        if last_reset + frame.time.0 < previous {
            last_reset = previous;
        }
        frame.time.0 += last_reset;
        previous = frame.time.0;
    }
}

fn read_sound(wav: &Path) -> Vec<i16> {
    const HEADER: usize = 44;
    let bytes = fs::read(wav).unwrap();
    bytes[HEADER..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).collect()
}
