//! Linux and the BSDs, where a window is X11's or Wayland's.

mod wayland;
mod x11;

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use minifb::Window;
use x11rb::connection::Connection;

use super::Platform;

const NO_INPUT_METHOD: &str = "@im=none";

/// minifb takes two things from the environment, which safe Rust can change only for a new program.
pub(super) fn prepare_process() {
    // It crashes if this names an input method that is not running. One that is may eat keys.
    let has_input_method = env::var_os("XMODIFIERS")
        .is_some_and(|value| !value.is_empty() && value != NO_INPUT_METHOD);
    // It tries Wayland first, where it has no title bar, full screen or key positions.
    let prefers_x11 = is_wayland_offered() && x11rb::connect(None).is_ok();
    if (has_input_method || prefers_x11)
        && let Ok(program) = env::current_exe()
    {
        let mut arguments = env::args_os();
        let mut command = Command::new(program);
        command.arg0(arguments.next().unwrap_or_default()).args(arguments);
        command.env("XMODIFIERS", NO_INPUT_METHOD);
        if prefers_x11 {
            command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        }
        // This returns only if it fails, and then there is nothing better to do than to go on.
        let _ = command.exec();
    }
}

fn is_wayland_offered() -> bool {
    env::var_os("WAYLAND_DISPLAY").is_some()
}

/// The connection lasts until `open` is done, as an X server starts afresh when its last client goes.
pub(crate) fn with_screen_size<T>(open: impl FnOnce(Option<(usize, usize)>) -> T) -> T {
    let x11 = x11rb::connect(None).ok();
    let screen =
        x11.as_ref().and_then(|(connection, number)| connection.setup().roots.get(*number));
    open(screen.map(|it| (it.width_in_pixels.into(), it.height_in_pixels.into())))
}

pub(crate) fn attach(window: &mut Window) -> Box<dyn Platform> {
    match x11::X11::attach(window) {
        Ok(x11) => Box::new(x11),
        Err(_) => Box::new(wayland::Wayland),
    }
}
