//! The buttons that run the program, their keys, and why it has stopped.

use egui::{Align, Button, Key, Label, Modifiers, ProgressBar, RichText, TextWrapMode, Ui, vec2};
use pacboard_debugger::{Event, Progress, StopReason};

use crate::layout::{Layout, Named};
use crate::panels::run_to_next_choice;
use crate::theme;
use crate::view::{Request, View};

#[derive(Clone, Copy)]
enum Shortcut {
    None,
    Plain(Key),
    Shift(Key),
}

enum Action {
    Command(&'static str),
    Breakpoint,
    ToCursor,
    NextChoice,
}

/// A button that gives a command.
struct Tool {
    title: &'static str,
    action: Action,
    shortcut: Shortcut,
    help: &'static str,
}

const STEP: Tool = Tool {
    title: "Step",
    action: Action::Command("step"),
    shortcut: Shortcut::Plain(Key::F11),
    help: "Run one instruction",
};
const OVER_INSTRUCTION: Tool = Tool {
    title: "Over",
    action: Action::Command("next"),
    shortcut: Shortcut::Plain(Key::F10),
    help: "Step, but over a call or a repeat",
};
const OVER_SOURCE_LINE: Tool = Tool {
    action: Action::Command("over"),
    help: "Run to this function's next source line",
    ..OVER_INSTRUCTION
};
const OUT: Tool = Tool {
    title: "Out",
    action: Action::Command("finish"),
    shortcut: Shortcut::Shift(Key::F11),
    help: "Run out of this call",
};
const BACK: Tool = Tool {
    title: "Back",
    action: Action::Command("back"),
    shortcut: Shortcut::Plain(Key::F8),
    help: "Undo one instruction",
};
const REVERSE: Tool = Tool {
    title: "Reverse",
    action: Action::Command("reverse-continue"),
    shortcut: Shortcut::Shift(Key::F5),
    help: "Run backwards to the latest hit",
};
const LINE: Tool = Tool {
    title: "Line",
    action: Action::Command("line"),
    shortcut: Shortcut::None,
    help: "Run to the next scan line",
};
const FRAME: Tool = Tool {
    title: "Frame",
    action: Action::Command("frame"),
    shortcut: Shortcut::None,
    help: "Run to the next frame boundary",
};
const BREAKPOINT: Tool = Tool {
    title: "Breakpoint",
    action: Action::Breakpoint,
    shortcut: Shortcut::Plain(Key::F9),
    help: "Set or clear a breakpoint at the line that was clicked, or else the next",
};
const TO_CURSOR: Tool = Tool {
    title: "To cursor",
    action: Action::ToCursor,
    shortcut: Shortcut::Plain(Key::F4),
    help: "Run to the line that was clicked, or else round to this one again",
};
const NEXT_CHOICE: Tool = Tool {
    title: "Next choice",
    action: Action::NextChoice,
    shortcut: Shortcut::Plain(Key::F2),
    help: "Run to the next junction of a ghost that is ticked in the Ghosts panel, or of any",
};
const NEXT_EXIT: Tool = Tool {
    title: "Next exit",
    action: Action::Command("next-exit"),
    shortcut: Shortcut::Plain(Key::F3),
    help: "Run until the chooser has judged its next exit",
};

/// In a narrower window, the rarer tools are in a menu.
const WIDTH_FOR_ALL: f32 = 1150.0;
/// With less room than this beside the tools, the status goes under them.
const STATUS_WIDTH: f32 = 240.0;

/// `is_in_source` says that the user is reading the source, and not the disassembly.
pub(crate) fn show(ui: &mut Ui, view: &mut View, layout: &Layout, is_in_source: bool) {
    let has_source = view.symbols().sources().around(view.machine().pc()).is_some();
    let over = if is_in_source && has_source { OVER_SOURCE_LINE } else { OVER_INSTRUCTION };
    let usual = [STEP, over, OUT, BACK];
    let rare = [REVERSE, LINE, FRAME, BREAKPOINT, TO_CURSOR];
    let has_ghosts = view.debugger.session().tracker().is_some();
    let for_ghosts: &[Tool] = if has_ghosts { &[NEXT_CHOICE, NEXT_EXIT] } else { &[] };
    for tool in usual.iter().chain(&rare).chain(for_ghosts) {
        if tool.shortcut.is_pressed(ui) {
            tool.act(view);
        }
    }

    let has_room_for_all = ui.available_width() >= WIDTH_FOR_ALL;
    let has_shown_status = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        start_or_stop(ui, view);
        ui.add_space(8.0);
        buttons(ui, view, &usual);
        if has_room_for_all {
            buttons(ui, view, &rare);
        } else {
            ui.menu_button("More", |ui| buttons(ui, view, &rare));
        }
        buttons(ui, view, for_ghosts);
        layouts(ui, view, layout);
        let room = ui.available_size_before_wrap();
        if room.x >= STATUS_WIDTH {
            let from_right = egui::Layout::right_to_left(Align::Center);
            ui.allocate_ui_with_layout(room, from_right, |ui| status(ui, view));
        }
        room.x >= STATUS_WIDTH
    });
    if !has_shown_status.inner {
        ui.horizontal(|ui| status(ui, view));
    }
}

fn buttons(ui: &mut Ui, view: &mut View, tools: &[Tool]) {
    for tool in tools {
        let button = Button::new(tool.title).wrap_mode(TextWrapMode::Extend);
        if ui.add(button).on_hover_text(tool.shortcut.after(tool.help)).clicked() {
            tool.act(view);
        }
    }
}

impl Tool {
    fn act(&self, view: &mut View) {
        let address = view.place.cursor.unwrap_or(view.machine().pc());
        match self.action {
            Action::Command(line) => view.command(line),
            Action::Breakpoint => view.toggle_breakpoint(address),
            Action::ToCursor => view.command(format!("until {}", view.spell(address))),
            Action::NextChoice => run_to_next_choice(view),
        }
    }
}

fn start_or_stop(ui: &mut Ui, view: &mut View) {
    let has_job = view.debugger.progress().is_some();
    let (title, colour, help, request) = if has_job {
        ("⏹ Cancel", theme::RED, "Give up, and stay here. Escape does it too", Request::Pause)
    } else if view.debugger.is_running() {
        ("⏸ Pause", theme::ACCENT, "Stop where it is", Request::Pause)
    } else {
        ("▶ Continue", theme::GREEN, "Run on", Request::Command("continue".into()))
    };
    let button = Button::new(RichText::new(title).color(colour)).min_size(vec2(92.0, 0.0));
    let is_escaped = has_job && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Escape));
    let shortcut = Shortcut::Plain(Key::F5);
    let is_clicked = ui.add(button).on_hover_text(shortcut.after(help)).clicked();
    if is_clicked || shortcut.is_pressed(ui) || is_escaped {
        view.ask(request);
    }
}

fn layouts(ui: &mut Ui, view: &mut View, layout: &Layout) {
    let choices = Named::ALL.map(Some).into_iter().chain(layout.has_own().then_some(None));
    let menu = ui.menu_button("Layout", |ui| {
        for choice in choices {
            let title = choice.map_or("Your own", Named::title);
            if ui.selectable_label(choice == layout.name(), title).clicked() {
                view.ask(Request::Layout(choice));
            }
        }
    });
    menu.response.on_hover_text("Arrange the panels for a job. Drag a tab to make your own");
}

fn status(ui: &mut Ui, view: &View) {
    let label = |text, colour| Label::new(RichText::new(text).monospace().color(colour)).truncate();
    if let Some(Progress { task, fraction, .. }) = view.debugger.progress() {
        let width = (ui.available_width() / 3.0).min(160.0);
        let bar = ProgressBar::new(fraction).desired_width(width).desired_height(10.0);
        ui.add(bar.fill(theme::BLUE).corner_radius(2));
        ui.add(label(format!("{task}: {:.0}%", 100.0 * fraction), theme::BLUE));
    } else if let Some(pc) = view.stopped_at() {
        let why = view.debugger.stop_reasons().iter().find_map(short_reason);
        let why = why.unwrap_or("Stopped".into());
        ui.add(label(format!("{why} at {}", view.symbols().describe(pc)), theme::ACCENT));
    } else {
        ui.add(label("Running".into(), theme::GREEN));
    }
}

/// The console has the whole reason.
fn short_reason(reason: &StopReason) -> Option<String> {
    Some(match reason {
        StopReason::Hit(hit) => match hit.event {
            Event::Breakpoint => format!("Breakpoint {}", hit.number),
            Event::Access { .. } => format!("Watchpoint {}, stopped", hit.number),
            _ => format!("Catch {}", hit.number),
        },
        StopReason::Watchdog { .. } => "Watchdog reset comes next,".into(),
        StopReason::Verdict { passed: true } => "Test passed".into(),
        StopReason::Verdict { passed: false } => "Test failed".into(),
        StopReason::Reloaded => "Reloaded, and stopped".into(),
        StopReason::HistoryStart => "History starts".into(),
        _ => return None,
    })
}

impl Shortcut {
    fn is_pressed(self, ui: &Ui) -> bool {
        let is_own = |event: &egui::Event| {
            let egui::Event::Key { key, pressed: true, modifiers, .. } = *event else {
                return false;
            };
            let matches = match self {
                Self::None => false,
                Self::Plain(own) => key == own && !modifiers.shift,
                Self::Shift(own) => key == own && modifiers.shift,
            };
            matches && !modifiers.alt
        };
        ui.input(|input| input.events.iter().any(is_own))
    }

    /// `help`, and then the key.
    fn after(self, help: &str) -> String {
        match self {
            Self::None => help.into(),
            Self::Plain(key) => format!("{help} ({})", key.name()),
            Self::Shift(key) => format!("{help} (Shift+{})", key.name()),
        }
    }
}
