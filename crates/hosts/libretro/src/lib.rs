//! pacboard as a libretro core, for RetroArch and its kin.
//!
//! The front end keeps time, rewinds and draws the menu, so the core runs a bare machine.
//!
//! | Module | Job |
//! |---|---|
//! | `game` | Starting a program, and running a frame |
//! | `board` | The machine, with its practice options |
//! | `memory` | The RAM as the front end sees it, and cheats |
//! | `high_score` | The high score, as save RAM |
//! | `pads` | From the RetroPad to the cabinet's contacts |
//! | `monitor` | The picture, upright or as the beam draws it |
//! | `options` | The switches and practice options, as core options |
//! | `state` | States of one size |

mod board;
mod game;
mod high_score;
mod memory;
mod monitor;
mod options;
mod pads;
mod state;

use std::path::PathBuf;

use libretro::{
    CheatCode, CheatIndex, ContentContract, Core, CoreMemory, Environment, GameInfo, MemoryRegion,
    PixelFormat, Runtime, SystemAvInfo, SystemInfo,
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
        let path = content.and_then(|content| content.path.map(path_of));
        let path = path.filter(|path| !path.as_os_str().is_empty());
        self.game = Game::start(path, runtime).inspect_err(|error| tell(runtime, error)).ok();
        self.game.is_some()
    }

    fn unload_game(&mut self) {
        self.game = None;
    }

    fn reset(&mut self) {
        if let Some(game) = &mut self.game
            && let Err(error) = game.restart()
        {
            game.messages.push(error);
        }
    }

    fn run(&mut self, runtime: &mut Runtime) {
        if let Some(game) = &mut self.game {
            game.run_frame(runtime);
        }
    }

    fn memory_region(&mut self, region: MemoryRegion) -> Option<CoreMemory<'_>> {
        let game = self.game.as_mut()?;
        Some(CoreMemory::read_write(match region {
            MemoryRegion::SystemRam => &mut game.memory.mirror[..],
            MemoryRegion::SaveRam => &mut game.high_score.as_mut()?.save_ram,
            _ => return None,
        }))
    }

    fn cheat_reset(&mut self) {
        if let Some(game) = &mut self.game {
            game.memory.clear_cheats();
        }
    }

    fn cheat_set(&mut self, index: CheatIndex, is_on: bool, code: Option<CheatCode>) {
        let Some(game) = &mut self.game else { return };
        let code = code.filter(|_| is_on).map(|code| code.as_c_str().to_string_lossy());
        let outcome = game.memory.set_cheat(index.get(), code.as_deref(), &game.board.machine);
        game.messages.extend(outcome.err());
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

/// A Unix path may be any bytes. Elsewhere, RetroArch gives UTF-8.
fn path_of(text: &std::ffi::CStr) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(text.to_bytes()).into();
    #[cfg(not(unix))]
    return text.to_string_lossy().into_owned().into();
}
