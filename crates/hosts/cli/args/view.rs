//! The options for the window and for recordings.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, value_parser};
use pacboard_player::{Preferences, StickRule};
use pacboard_view::{Fit, Rotation};

#[derive(Args, Clone)]
#[command(next_help_heading = "Window and recording")]
pub struct ViewArgs {
    /// How many times its own size the picture is [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(1..=16), conflicts_with = "size")]
    pub scale: Option<u8>,
    /// The size of the window or recording
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// Fill the monitor. Alt+Enter does this at any time
    #[arg(long)]
    pub fullscreen: bool,
    /// Start in a window, whatever the settings say
    #[arg(long, conflicts_with = "fullscreen")]
    pub windowed: bool,
    /// Turn the picture clockwise, for a monitor on its side [default: 0]
    #[arg(long, value_name = "DEGREES", value_parser = rotation())]
    pub rotate: Option<Rotation>,
    /// Enlarge the picture by a whole number, or until it fills the window [default: auto]
    #[arg(long, value_name = "HOW", value_parser = fit(), ignore_case = true)]
    pub fit: Option<Fit>,
    /// Darken the gaps between the monitor's scan lines
    #[arg(long, alias = "scanlines")]
    pub scan_lines: bool,
    /// How fast the game runs, from 5 to 1000 [default: 100]
    #[arg(long, value_name = "PERCENT", value_parser = speed)]
    pub speed: Option<u32>,
    /// How much sound is kept ready, unless the device needs more [default: 30]
    #[arg(long, value_name = "MS", value_parser = latency)]
    pub latency: Option<u32>,
    /// Pause while another window has the keyboard
    #[arg(long)]
    pub pause_unfocused: bool,
    /// How large the debugger's text is [default: 1]
    #[arg(long, value_name = "X", value_parser = ui_scale)]
    pub ui_scale: Option<f32>,
    /// Which direction wins when two keys are down [default: newest]
    #[arg(long, value_name = "RULE", value_parser = stick_rule())]
    pub stick: Option<StickRule>,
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

fn stick_rule() -> impl TypedValueParser<Value = StickRule> {
    PossibleValuesParser::new(["newest", "oldest"]).map(|name| {
        if name.eq_ignore_ascii_case("oldest") { StickRule::Oldest } else { StickRule::Newest }
    })
}

fn rotation() -> impl TypedValueParser<Value = Rotation> {
    PossibleValuesParser::new(["0", "90", "180", "270"])
        .map(|degrees| degrees.parse().ok().and_then(Rotation::from_degrees).unwrap_or_default())
}

fn fit() -> impl TypedValueParser<Value = Fit> {
    PossibleValuesParser::new(Fit::ALL.map(Fit::name))
        .map(|name| Fit::named(&name).unwrap_or_default())
}

fn speed(text: &str) -> Result<u32, String> {
    number_within(text.trim_end_matches('%'), Preferences::SPEEDS, "a percentage")
}

fn latency(text: &str) -> Result<u32, String> {
    number_within(text.trim_end_matches("ms"), Preferences::LATENCIES, "milliseconds")
}

fn number_within(text: &str, range: RangeInclusive<u32>, what: &str) -> Result<u32, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or(format!("write {what} from {} to {}", range.start(), range.end()))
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
