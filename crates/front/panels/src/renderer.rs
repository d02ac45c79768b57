//! Turns egui's output into pixels. This is the only module that knows the software renderer.

use std::sync::Arc;

use egui::epaint::{ClippedPrimitive, PaintCallback, Primitive};
use egui::{Context, FullOutput, Rect, Shape, TexturesDelta};
use egui_software_backend::{BufferMutRef, ColorFieldOrder, EguiSoftwareRender};

/// The renderer leaves out anything that spans more than 8,192 pixels.
const SIDE_LIMIT: usize = 8000;
const OPAQUE: u32 = 0xFF00_0000;

/// Game pixels. As a texture they would be resampled, so they are copied in between egui's shapes.
pub(crate) struct Bitmap {
    pub(crate) size: [usize; 2],
    pixels: Vec<u32>,
}

impl Bitmap {
    /// `pixel` gives `0x00RRGGBB` for an x and a y.
    pub(crate) fn new(
        size @ [width, height]: [usize; 2],
        pixel: impl Fn(usize, usize) -> u32,
    ) -> Self {
        let pixels = (0..width * height).map(|index| pixel(index % width, index / width)).collect();
        Self { size, pixels }
    }

    pub(crate) fn of_canvas(canvas: &pacboard_view::Canvas) -> Self {
        Self { size: [canvas.width(), canvas.height()], pixels: canvas.pixels().into() }
    }

    /// A shape that fills `rect`, which is to be a whole multiple of its size in pixels.
    pub(crate) fn into_shape(self, rect: Rect) -> Shape {
        Shape::Callback(PaintCallback { rect, callback: Arc::new(self) })
    }
}

/// The window's pixels. The renderer sees each as four bytes, with blue the lowest.
pub(crate) struct Renderer {
    software: EguiSoftwareRender,
    size: [usize; 2],
    pixels: Vec<u32>,
}

impl Renderer {
    pub(crate) fn new(size: [usize; 2]) -> Self {
        let software = EguiSoftwareRender::new(ColorFieldOrder::Bgra).with_caching(false);
        let mut renderer = Self { software, size: [0, 0], pixels: Vec::new() };
        renderer.resize(size);
        renderer
    }

    /// Takes the nearest size that can be drawn, and returns whether that is a change.
    pub(crate) fn resize(&mut self, size: [usize; 2]) -> bool {
        let size @ [width, height] = size.map(|side| side.clamp(1, SIDE_LIMIT));
        self.pixels.resize(width * height, 0);
        std::mem::replace(&mut self.size, size) != size
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.size
    }

    /// `0xAARRGGBB`, row by row.
    pub(crate) fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    pub(crate) fn paint(&mut self, context: &Context, output: FullOutput) {
        bytemuck::fill_zeroes(&mut self.pixels);
        let scale = output.pixels_per_point;
        let TexturesDelta { set, free } = output.textures_delta;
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
    }

    fn render(&mut self, meshes: &[ClippedPrimitive], textures: &TexturesDelta, scale: f32) {
        let [width, height] = self.size;
        let mut buffer =
            BufferMutRef::new(bytemuck::cast_slice_mut(&mut self.pixels), width, height);
        self.software.render(&mut buffer, meshes, textures, scale);
    }

    fn copy(&mut self, bitmap: &Bitmap, to: Rect, clip: Rect) {
        let [width, _] = self.size;
        let [bitmap_width, _] = bitmap.size;
        let zoom = (to.width() / bitmap_width as f32).round().max(1.0) as usize;
        // Each visible place along an axis, in the window and in the bitmap.
        let places = |axis: usize| {
            let start = to.min[axis].round() as isize;
            let end = self.size[axis].min(clip.max[axis].round() as usize);
            let visible = clip.min[axis].round() as usize..end;
            (0..zoom * bitmap.size[axis]).filter_map(move |offset| {
                let place = offset.checked_add_signed(start)?;
                visible.contains(&place).then_some((place, offset / zoom))
            })
        };
        let [columns, rows] = [0, 1].map(|axis| Vec::from_iter(places(axis)));
        for (y, bitmap_y) in rows {
            for &(x, bitmap_x) in &columns {
                self.pixels[y * width + x] =
                    bitmap.pixels[bitmap_y * bitmap_width + bitmap_x] | OPAQUE;
            }
        }
    }
}
