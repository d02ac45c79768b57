//! Turns egui's output into pixels. This is the only module that knows the software renderer.

use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, PaintCallback, Primitive};
use egui::{Context, FullOutput, Rect, Shape, TexturesDelta};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};

/// The renderer leaves out anything that spans more than 8,192 pixels.
const SIDE_LIMIT: usize = 8000;

/// Game pixels. As a texture they would be resampled, so they are copied in between egui's shapes.
pub(crate) struct Bitmap {
    pub(crate) size: [usize; 2],
    pixels: Vec<u32>,
}

impl Bitmap {
    /// `pixel` gives `0x00RRGGBB` for an x and a y.
    pub(crate) fn new(size: [usize; 2], pixel: impl Fn(usize, usize) -> u32) -> Self {
        let pixels = (0..size[0] * size[1]).map(|at| pixel(at % size[0], at / size[0])).collect();
        Self { size, pixels }
    }

    /// A shape that fills `rect`, which is to be a whole multiple of its size in pixels.
    pub(crate) fn into_shape(self, rect: Rect) -> Shape {
        Shape::Callback(PaintCallback { rect, callback: Arc::new(self) })
    }
}

/// The window's pixels.
pub(crate) struct Canvas {
    renderer: EguiSoftwareRender,
    size: [usize; 2],
    bgra: Vec<[u8; 4]>,
    pixels: Vec<u32>,
}

impl Canvas {
    pub(crate) fn new() -> Self {
        let renderer = EguiSoftwareRender::new(ColorFieldOrder::Bgra).with_caching(false);
        Self { renderer, size: [0, 0], bgra: Vec::new(), pixels: Vec::new() }
    }

    /// The nearest size to a window's that can be drawn.
    pub(crate) fn size_for(window: [usize; 2]) -> [usize; 2] {
        window.map(|side| side.clamp(1, SIDE_LIMIT))
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.size
    }

    /// `0x00RRGGBB`, row by row.
    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn paint(&mut self, context: &Context, output: FullOutput, size: [usize; 2]) {
        self.size = size;
        self.bgra.clear();
        self.bgra.resize(size[0] * size[1], [0, 0, 0, 0xFF]);
        let (scale, TexturesDelta { set, free }) = (output.pixels_per_point, output.textures_delta);
        let primitives = context.tessellate(output.shapes, scale);

        self.render(&[], &TexturesDelta { set, free: Vec::new() }, scale);
        for clipped in &primitives {
            match &clipped.primitive {
                Primitive::Mesh(_) => {
                    self.render(std::slice::from_ref(clipped), &TexturesDelta::default(), scale);
                }
                Primitive::Callback(PaintCallback { rect, callback }) => {
                    if let Some(bitmap) = callback.downcast_ref() {
                        self.copy(bitmap, *rect * scale, clipped.clip_rect * scale);
                    }
                }
            }
        }
        self.render(&[], &TexturesDelta { set: Vec::new(), free }, scale);

        self.pixels.clear();
        self.pixels.extend(self.bgra.iter().map(|&bgra| u32::from_le_bytes(bgra) & 0xFF_FFFF));
    }

    fn render(&mut self, meshes: &[ClippedPrimitive], textures: &TexturesDelta, scale: f32) {
        let mut buffer = BufferMutRef::new(&mut self.bgra, self.size[0], self.size[1]);
        self.renderer.render(&mut buffer, meshes, textures, scale);
    }

    fn copy(&mut self, bitmap: &Bitmap, to: Rect, clip: Rect) {
        let zoom = (to.width() / bitmap.size[0] as f32).round().max(1.0) as usize;
        // Each visible place along an axis, on the canvas and in the bitmap.
        let places = |axis: usize| {
            let start = to.min[axis].round() as isize;
            let end = self.size[axis].min(clip.max[axis].round() as usize);
            let visible = clip.min[axis].round() as usize..end;
            (0..zoom * bitmap.size[axis]).filter_map(move |offset| {
                let place = offset.checked_add_signed(start)?;
                visible.contains(&place).then_some((place, offset / zoom))
            })
        };
        let (columns, rows) = (Vec::from_iter(places(0)), Vec::from_iter(places(1)));
        for (y, v) in rows {
            for &(x, u) in &columns {
                let pixel = bitmap.pixels[v * bitmap.size[0] + u] | 0xFF00_0000;
                self.bgra[y * self.size[0] + x] = pixel.to_le_bytes();
            }
        }
    }
}
