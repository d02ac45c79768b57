//! The options for the window and for recordings.

use std::path::PathBuf;

use clap::{Args, ValueEnum, value_parser};

#[derive(Args, Clone)]
#[command(next_help_heading = "Window and recording")]
pub struct ViewArgs {
    /// How many times its own size the picture is [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=16), conflicts_with = "size")]
    pub scale: Option<u8>,
    /// The size of the window or recording
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// How large the debugger's text is [default: 1]
    #[arg(long, value_name = "X", value_parser = ui_scale)]
    pub ui_scale: Option<f32>,
    /// Which direction wins when two keys are down [default: newest]
    #[arg(long, value_name = "RULE")]
    pub stick: Option<Stick>,
    /// Start without sound
    #[arg(long)]
    pub mute: bool,
    /// Show each ghost's target, choice, mood and path ahead
    #[arg(long)]
    pub show_targets: bool,
    /// Leave the path ahead out of that
    #[arg(long)]
    pub hide_path: bool,
    /// Show the grid, the zones and each actor's tile
    #[arg(long)]
    pub show_tiles: bool,
    /// Show the frame rate and each actor's speed
    #[arg(long)]
    pub show_fps: bool,
    /// Record a .gif, a video such as .mp4 (needs ffmpeg), or numbered PNGs (a folder or NAME.png)
    #[arg(long, value_name = "OUTFILE")]
    pub record: Option<PathBuf>,
    /// Leave the frames up to this one out of the recording
    #[arg(long, value_name = "FRAME", default_value_t = 0, requires = "record")]
    pub record_from: u64,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Stick {
    Newest,
    Oldest,
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |side: &str| side.parse().ok().filter(|side| (1..=8192).contains(side));
    let sides =
        text.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write a width and a height of 1 to 8192, as in 672x864")
}

fn ui_scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale| (0.5..=4.0).contains(scale))
        .ok_or("write a number from 0.5 to 4")
}
