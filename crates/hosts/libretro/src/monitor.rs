//! The picture, upright or as the beam draws it.

use libretro::{Environment, GameGeometry, Runtime, VideoRotation};
use pacboard_machine::{Picture, Turn};

use crate::options::wants_raster;

pub(crate) struct Monitor {
    upright_size: (usize, usize),
    /// What is left for the front end to do.
    turn: Turn,
    /// The front end may go on reading these after a frame has returned.
    pixels: Vec<u32>,
}

impl Monitor {
    /// Agrees with the front end which of the two turns the picture.
    pub(crate) fn new(picture: &Picture, environment: &mut Environment) -> Self {
        let wanted = if wants_raster(environment) { picture.turn() } else { Turn::Level };
        let is_agreed = environment.set_rotation(match wanted {
            Turn::Clockwise => VideoRotation::CounterClockwise270,
            Turn::Anticlockwise => VideoRotation::CounterClockwise90,
            _ => VideoRotation::Clockwise0,
        });
        let turn = if is_agreed { wanted } else { Turn::Level };
        Self { upright_size: picture.size(), turn, pixels: Vec::new() }
    }

    pub(crate) fn usual_geometry() -> GameGeometry {
        let upright_size = (Picture::WIDTH, Picture::HEIGHT);
        Self { upright_size, turn: Turn::Level, pixels: Vec::new() }.geometry()
    }

    pub(crate) fn geometry(&self) -> GameGeometry {
        let (width, height) = self.size();
        let (upright_width, upright_height) = self.upright_size;
        GameGeometry {
            base_width: width as u32,
            base_height: height as u32,
            max_width: width.max(height) as u32,
            max_height: width.max(height) as u32,
            // The tube is 4 by 3, whichever way up it is mounted.
            aspect_ratio: if upright_width > upright_height { 4.0 / 3.0 } else { 3.0 / 4.0 },
        }
    }

    fn size(&self) -> (usize, usize) {
        let (width, height) = self.upright_size;
        if self.turn == Turn::Level { (width, height) } else { (height, width) }
    }

    pub(crate) fn show(&mut self, picture: &Picture, runtime: &Runtime) {
        let (width, height) = self.size();
        let turn = self.turn;
        self.pixels.clear();
        for y in 0..height {
            self.pixels.extend((0..width).map(|x| match turn {
                Turn::Clockwise => picture.pixel(height - 1 - y, x),
                Turn::Anticlockwise => picture.pixel(y, width - 1 - x),
                _ => picture.pixel(x, y),
            }));
        }
        let pitch = width * size_of::<u32>();
        runtime.video_refresh_frame(&self.pixels, width as u32, height as u32, pitch);
    }
}
