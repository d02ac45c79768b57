//! `run` and `debug` in a window.

use pacboard_debugger::{Debugger, Line, Script};
use pacboard_desktop::Folders;
use pacboard_editor::Adapter;
use pacboard_files::{Gate, shown};
use pacboard_launch::Launch;
use pacboard_player::{
    ClipFormat, Finished, Frontend, HostError, Preferences, ScriptResult, Start,
};
use pacboard_session::{Host, Notice, Session};
use pacboard_view::{Canvas, Overlays};

use crate::args::{RunArgs, ViewArgs};
use crate::outputs::Outputs;
use crate::record::Clip;
use crate::{Outcome, debug, signals, terminal};

/// Who has the debugger at the start.
pub enum Driver<'a> {
    /// Nobody: the game just plays.
    Player,
    /// The panels, which carry out this script.
    Panels(Script),
    Editor(&'a mut Adapter),
}

/// Plays in a window.
pub fn play(
    args: &RunArgs,
    launch: Launch,
    debugger: Debugger,
    driver: Driver,
    gate: &Gate,
) -> anyhow::Result<Outcome> {
    let (script, mut editor) = match driver {
        Driver::Player => (None, None),
        Driver::Panels(script) => (Some(script), None),
        Driver::Editor(adapter) => (None, Some(adapter)),
    };
    signals::catch();
    let outputs = Outputs::open(args, gate, debugger.session())?;
    let mut preferences = preferences(&args.view);
    // A full screen would hide the editor.
    preferences.fullscreen &= editor.is_none() || args.view.fullscreen;
    let start = Start {
        size: window_size(&args.view, &preferences, debugger.session()),
        may_shrink: args.view.size.is_none() && args.view.scale.is_none(),
        preferences,
        overlays: args.view.overlays(),
        last_frame: args.frames.filter(|_| script.is_none() && editor.is_none()),
        is_in_editor: editor.is_some(),
        script,
        ..Start::default()
    };
    let frontend = CommandLine { outputs, gate: gate.clone(), clip: None };
    let mut serve_editor = |debugger: &mut Debugger, host: &mut dyn Host| {
        if let Some(adapter) = &mut editor {
            adapter.turn(debugger, host);
        }
    };
    pacboard_desktop::play(
        launch,
        debugger,
        start,
        frontend,
        gate.clone(),
        &mut serve_editor,
        finish,
    )
}

fn finish(
    Finished { debugger, frontend, script }: Finished<CommandLine>,
) -> anyhow::Result<Outcome> {
    let finished = frontend.outputs.finish(debugger.session());
    debugger.into_session()?;
    finished?;
    if script == ScriptResult::Unfinished {
        terminal::note("the window was closed before the script had ended");
    }
    Ok(script.into())
}

/// The settings, and over them the options.
fn preferences(view: &ViewArgs) -> Preferences {
    let mut preferences = Preferences::load(&Folders::default()).unwrap_or_else(|error| {
        terminal::note(&format!("{error:#}. The usual settings are used until that is corrected"));
        Preferences::default()
    });
    preferences.scale = view.scale.map_or(preferences.scale, usize::from);
    preferences.ui_scale = view.ui_scale.unwrap_or(preferences.ui_scale);
    preferences.fullscreen = view.fullscreen || preferences.fullscreen && !view.windowed;
    preferences.rotation = view.rotate.unwrap_or(preferences.rotation);
    preferences.fit = view.fit.unwrap_or(preferences.fit);
    preferences.scan_lines |= view.scan_lines;
    preferences.speed = view.speed.unwrap_or(preferences.speed);
    preferences.latency = view.latency.unwrap_or(preferences.latency);
    preferences.pause_unfocused |= view.pause_unfocused;
    preferences.mute |= view.mute;
    preferences.stick = view.stick.unwrap_or(preferences.stick);
    preferences
}

/// Unless a scale is asked for, a large window gets no margin for targets: it might not fit.
fn window_size(
    view: &ViewArgs,
    preferences: &Preferences,
    session: &Session,
) -> Option<(usize, usize)> {
    let Preferences { scale, rotation, .. } = *preferences;
    let (width, height) = rotation.turn_size(session.machine().picture().size());
    view.size.or((view.scale.is_none() && scale > 2).then_some((width * scale, height * scale)))
}

/// The terminal and the run's files.
struct CommandLine {
    outputs: Outputs,
    gate: Gate,
    clip: Option<Clip>,
}

impl Host for CommandLine {
    fn notice(&mut self, notice: &Notice, session: &Session) {
        self.outputs.notice(notice, session);
    }

    fn interrupted(&self) -> bool {
        self.outputs.interrupted()
    }
}

impl Frontend for CommandLine {
    fn note(&mut self, text: &str) {
        self.outputs.end_line();
        terminal::note(text);
    }

    fn script_said(&mut self, line: &Line) {
        debug::print(line, &mut self.outputs);
    }

    fn save_screenshot(&mut self, width: usize, rgb: &[u8]) -> Result<(), HostError> {
        let path = pacboard_desktop::save_screenshot(&self.gate, width, rgb)?;
        self.note(&format!("saved {}", shown(&path)));
        Ok(())
    }

    fn start_clip(&mut self, format: ClipFormat, size: (usize, usize)) -> Result<(), HostError> {
        self.clip = Some(Clip::start(&self.gate, format, size)?);
        Ok(())
    }

    fn add_to_clip(&mut self, canvas: &Canvas, sound: Option<&[i16]>) -> bool {
        self.clip.as_ref().is_some_and(|clip| clip.add_frame(canvas, sound))
    }

    fn finish_clip(&mut self) -> Result<(), HostError> {
        if let Some(clip) = self.clip.take() {
            let path = clip.finish()?;
            self.note(&format!("saved {}", shown(&path)));
        }
        Ok(())
    }

    fn overlays_changed(&mut self, overlays: Overlays) {
        if let Some(recorder) = self.outputs.recorder() {
            recorder.set_overlays(overlays);
        }
    }

    fn restarted(&mut self, session: &Session) {
        self.outputs.restarted();
        if let Some(recorder) = self.outputs.recorder() {
            recorder.follow_program(session);
        }
    }
}
