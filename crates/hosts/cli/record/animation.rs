//! An animated GIF. Viewers slow down delays under 2/100 s, so it has every second frame.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter, Write};

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use pacboard_files::AtomicFile;

/// Two frames last 33 ms.
const STEP_MS: u64 = 33;

pub struct Animation {
    file: AtomicFile,
    encoder: Encoder<BufWriter<File>>,
    width: usize,
    /// What the viewer is showing. Only what differs from it is written.
    shown: Vec<u32>,
    steps: u64,
}

fn failure(file: &AtomicFile, error: EncodingError) -> pacboard_files::Error {
    file.error(&if let EncodingError::Io(error) = error { error } else { io::Error::other(error) })
}

impl Animation {
    pub fn start(file: AtomicFile, (width, height): (usize, usize)) -> anyhow::Result<Self> {
        let encoder =
            Encoder::new(BufWriter::new(file.handle()?), width as u16, height as u16, &[]);
        let encoder =
            encoder.and_then(|mut encoder| encoder.set_repeat(Repeat::Infinite).map(|()| encoder));
        let encoder = encoder.map_err(|error| failure(&file, error))?;
        Ok(Self { file, encoder, width, shown: vec![u32::MAX; width * height], steps: 0 })
    }

    /// Whether the `number`th frame of a recording, counting from 1, goes in.
    pub fn takes(number: u64) -> bool {
        number % 2 == 1
    }

    pub fn add_frame(&mut self, pixels: &[u32]) -> anyhow::Result<()> {
        let differs = |at: &usize| pixels[*at] != self.shown[*at];
        let top = (0..pixels.len()).find(differs).unwrap_or(0) / self.width;
        let bottom = (0..pixels.len()).rfind(differs).unwrap_or(0) / self.width + 1;
        let rows = top * self.width..bottom * self.width;
        // Only the smooth edges of overlays can need more colours than a frame may have.
        let masks = [0xFFFFFF, 0xF8F8F8, 0xF0F0F0, 0xE0E0E0, 0xC0E0C0];
        let indexed = masks
            .into_iter()
            .find_map(|mask| index(&pixels[rows.clone()], &self.shown[rows.clone()], mask));
        let (buffer, palette) = indexed.expect("the last mask leaves 128 colours");
        self.shown.copy_from_slice(pixels);

        let hundredths = |steps: u64| (steps * STEP_MS + 5) / 10;
        self.steps += 1;
        let frame = Frame {
            delay: (hundredths(self.steps) - hundredths(self.steps - 1)) as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(0),
            top: top as u16,
            width: self.width as u16,
            height: (bottom - top) as u16,
            palette: Some(palette),
            buffer: buffer.into(),
            ..Frame::default()
        };
        Ok(self.encoder.write_frame(&frame).map_err(|error| failure(&self.file, error))?)
    }

    pub fn finish(self) -> anyhow::Result<()> {
        let mut writer = self.encoder.into_inner().map_err(|error| failure(&self.file, error))?;
        writer.flush().map_err(|error| self.file.error(&error))?;
        Ok(self.file.commit()?)
    }
}

/// Indices and a palette, where index 0 means "as shown"; or `None` if colours that differ under
/// `mask` are too many.
fn index(pixels: &[u32], shown: &[u32], mask: u32) -> Option<(Vec<u8>, Vec<u8>)> {
    let (mut indices, mut palette) = (HashMap::new(), vec![0; 3]);
    let index = |(&pixel, &old): (&u32, &u32)| {
        if pixel == old {
            return Some(0);
        }
        let index = *indices.entry(pixel & mask).or_insert_with(|| {
            palette.extend(&pixel.to_be_bytes()[1..]);
            palette.len() / 3 - 1
        });
        u8::try_from(index).ok()
    };
    let buffer = pixels.iter().zip(shown).map(index).collect::<Option<_>>()?;
    Some((buffer, palette))
}
