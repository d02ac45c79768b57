//! pacboard as a libretro core, for RetroArch and its kin.
//!
//! The front end keeps time, rewinds and draws the menu, so the core runs a bare machine.
//!
//! | Module | Job |
//! |---|---|
//! | `game` | Starting a program, and running a frame |
//! | `pads` | From the RetroPad to the cabinet's contacts |
//! | `monitor` | The picture, upright or as the beam draws it |
//! | `options` | The switches, as core options |
//! | `state` | States of one size |

mod game;
mod monitor;
mod options;
mod pads;
mod state;

use std::path::PathBuf;

use libretro::{
    ContentContract, Core, Environment, GameInfo, PixelFormat, Runtime, SystemAvInfo, SystemInfo,
};

use game::Game;

// libretro-core catches a panic and logs it. An abort would take the front end with it.
#[cfg(not(panic = "unwind"))]
compile_error!("the core must be built with panic = \"unwind\"");

/// `pacboard_libretro.info` lists them too.
const ENDINGS: &str = "zip|7z|bin|rom|hex|ihx";
const MESSAGE_FRAMES: u32 = 360;

#[derive(Default)]
struct Pacboard {
    game: Option<Game>,
    wants_restart: bool,
}

/// We read an archive ourselves, and look beside it for its parent set.
fn content() -> ContentContract {
    ContentContract::new(ENDINGS)
        .with_need_fullpath(true)
        .with_block_extract(true)
        .with_support_no_game(true)
}

fn tell(runtime: &mut Runtime, text: &str) {
    runtime.logger().warn(text);
    runtime.set_message(text, MESSAGE_FRAMES);
}

impl Core for Pacboard {
    fn system_info(&self) -> SystemInfo {
        let mut info = SystemInfo::new("pacboard", env!("CARGO_PKG_VERSION"));
        content().apply_to_system_info(&mut info);
        info
    }

    fn av_info(&self) -> SystemAvInfo {
        game::av_info(self.game.as_ref())
    }

    fn on_set_environment(&mut self, environment: &mut Environment) {
        content().register_environment(environment);
    }

    fn load_game(&mut self, content: Option<GameInfo>, runtime: &mut Runtime) -> bool {
        if !runtime.environment().set_pixel_format(PixelFormat::Xrgb8888) {
            tell(runtime, "pacboard needs a front end that takes XRGB8888 pixels");
            return false;
        }
        let path = content.and_then(|content| Some(PathBuf::from(&*content.path_lossy()?)));
        let path = path.filter(|path| !path.as_os_str().is_empty());
        self.wants_restart = false;
        self.game = Game::start(path, runtime).inspect_err(|error| tell(runtime, error)).ok();
        self.game.is_some()
    }

    fn unload_game(&mut self) {
        self.game = None;
    }

    /// The options can be read only during a frame, so the restart waits for the next one.
    fn reset(&mut self) {
        self.wants_restart = true;
    }

    fn run(&mut self, runtime: &mut Runtime) {
        let Some(game) = &mut self.game else { return };
        if std::mem::take(&mut self.wants_restart) {
            game.restart(runtime).unwrap_or_else(|error| tell(runtime, &error));
        }
        game.run_frame(runtime);
    }

    fn serialize_size(&self) -> usize {
        state::SIZE
    }

    fn serialize(&self, bytes: &mut [u8]) -> bool {
        self.game.as_ref().and_then(|game| state::save(game, bytes)).is_some()
    }

    fn unserialize(&mut self, bytes: &[u8]) -> bool {
        self.game.as_mut().and_then(|game| state::load(game, bytes)).is_some()
    }
}

#[allow(missing_docs, reason = "libretro.h describes these functions")]
mod exports {
    libretro::export_core!(super::Pacboard::default());
}
