//! Finding which parts of a picture have changed.

use pacboard_view::Area;

/// Pictures are compared in blocks of this many pixels each way.
const BLOCK: usize = 32;

/// The pixels that the window shows, and the parts that it has yet to be sent.
#[derive(Default)]
pub(super) struct Shown {
    pub(super) pixels: Vec<u32>,
    pub(super) size: (usize, usize),
    pub(super) changes: Vec<Area>,
}

impl Shown {
    pub(super) fn update(&mut self, pixels: &[u32], size @ (width, height): (usize, usize)) {
        if size != self.size {
            let whole = Area { left: 0, top: 0, width, height };
            *self = Self { pixels: pixels.into(), size, changes: vec![whole] };
            return;
        }
        let bands = self.pixels.chunks_mut(width * BLOCK).zip(pixels.chunks(width * BLOCK));
        for (index, (old_band, new_band)) in bands.enumerate() {
            let (mut left, mut right) = (width, 0);
            for (old, new) in old_band.chunks_mut(width).zip(new_band.chunks(width)) {
                if old == new {
                    continue;
                }
                while old[..left] != new[..left] {
                    left = (left - 1) / BLOCK * BLOCK;
                }
                while old[right..] != new[right..] {
                    right = width.min(right + BLOCK);
                }
                old[left..right].copy_from_slice(&new[left..right]);
            }
            if left < right {
                let height = new_band.len() / width;
                self.changes.push(Area { left, top: index * BLOCK, width: right - left, height });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_changed_pixel_is_sent_and_few_others() {
        let size @ (width, height) = (101, 70);
        let mut pixels = vec![0; width * height];
        let mut shown = Shown::default();
        shown.update(&pixels, size);
        for (x, y) in [(0, 0), (100, 69), (31, 32), (32, 31), (96, 5)] {
            shown.changes.clear();
            pixels[y * width + x] += 1;
            shown.update(&pixels, size);
            let [area] = shown.changes[..] else { panic!("{:?}", shown.changes) };
            assert_eq!((area.left, area.top), (x / 32 * 32, y / 32 * 32));
            assert_eq!(
                (area.width, area.height),
                (32.min(width - area.left), 32.min(height - area.top))
            );
            assert_eq!(shown.pixels, pixels);
        }
    }
}
