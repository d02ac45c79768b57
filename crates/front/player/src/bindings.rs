//! What can be done by a key or a pad, and which control does it.

use pacboard_machine::{Button, Controls};

use crate::keys::{Control, Device, PadButton};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Press(Button),
    TestSwitch,
    Reset,
    Menu,
    Pause,
    Advance,
    SlowMotion,
    FastForward,
    Rewind,
    Mute,
    NextSlot,
    Save,
    Load,
    Clip,
    Screenshot,
    FullScreen,
    Targets,
    Path,
    OneGhost,
    Tiles,
    Fps,
    Debugger,
    Help,
    Quit,
}

impl Action {
    pub(crate) const COIN: Self = Self::Press(Button::Coin1);
    pub(crate) const START: Self = Self::Press(Button::Start1);

    /// Whether it needs a window of our own, which a web page does not give us.
    fn needs_window(self) -> bool {
        matches!(self, Self::Clip | Self::FullScreen | Self::Debugger | Self::Quit)
    }

    /// What player 2's pad does with the button that does this on player 1's.
    pub(crate) fn for_player_2(self) -> Self {
        match self {
            Self::COIN => Self::Press(Button::Coin2),
            Self::START => Self::Press(Button::Start2),
            Self::Press(contact) => Self::Press(contact.of_player_2().unwrap_or(contact)),
            _ => self,
        }
    }
}

/// The actions that mean something on this cabinet and host.
pub(crate) fn actions_for(
    cabinet: Controls,
    is_embedded: bool,
) -> impl Iterator<Item = &'static ActionInfo> {
    ACTIONS.iter().filter(move |info| match info.action {
        Action::Press(contact) => cabinet.has(contact),
        action => !(is_embedded && action.needs_window()),
    })
}

/// The action that a settings file calls `name`.
pub(crate) fn action_named(name: &str) -> Option<&'static ActionInfo> {
    ACTIONS.iter().find(|info| info.name == name)
}

/// An action, as the user knows it.
pub(crate) struct ActionInfo {
    pub(crate) action: Action,
    /// Its name in a settings file.
    pub(crate) name: &'static str,
    pub(crate) label: &'static str,
    usual_keys: &'static str,
    usual_pad_buttons: &'static str,
}

const fn info(
    action: Action,
    name: &'static str,
    label: &'static str,
    usual_keys: &'static str,
    usual_pad_buttons: &'static str,
) -> ActionInfo {
    ActionInfo { action, name, label, usual_keys, usual_pad_buttons }
}

/// The numbered buttons are where an arcade stick that the system does not know usually has them.
#[rustfmt::skip]
pub(crate) const ACTIONS: &[ActionInfo] = {
    use {Action::*, Button::*};
    &[
        info(Press(Up),        "up",           "Up",                "Up W",            "Up"),
        info(Press(Down),      "down",         "Down",              "Down S",          "Down"),
        info(Press(Left),      "left",         "Left",              "Left A",          "Left"),
        info(Press(Right),     "right",        "Right",             "Right D",         "Right"),
        info(Press(Button1),   "button1",      "Button 1",          "LeftCtrl Space",  "South Button288"),
        info(Press(Button2),   "button2",      "Button 2",          "X",               "East Button289"),
        info(Press(Button3),   "button3",      "Button 3",          "C",               "L2 Button290"),
        info(Press(Button4),   "button4",      "Button 4",          "V",               ""),
        info(Press(Button5),   "button5",      "Button 5",          "B",               ""),
        info(Press(Button6),   "button6",      "Button 6",          "H",               ""),
        info(Press(Coin1),     "coin1",        "Coin",              "5 NumPad5",       "Select Button296"),
        info(Press(Coin2),     "coin2",        "Second coin slot",  "6 NumPad6",       ""),
        info(Press(Coin3),     "coin3",        "Third coin slot",   "7",               ""),
        info(Press(Start1),    "start1",       "One player",        "1 Enter NumPad1 NumPadEnter", "Start Button297"),
        info(Press(Start2),    "start2",       "Two players",       "2 NumPad2",       "R2"),
        info(Press(Up2),       "up2",          "Player 2 up",       "Home",            ""),
        info(Press(Down2),     "down2",        "Player 2 down",     "End",             ""),
        info(Press(Left2),     "left2",        "Player 2 left",     "Delete",          ""),
        info(Press(Right2),    "right2",       "Player 2 right",    "PageDown",        ""),
        info(Press(P2Button1), "p2-button1",   "Player 2 button 1", "RightCtrl",       ""),
        info(Press(P2Button2), "p2-button2",   "Player 2 button 2", "RightShift",      ""),
        info(Press(P2Button3), "p2-button3",   "Player 2 button 3", "",                ""),
        info(Press(P2Button4), "p2-button4",   "Player 2 button 4", "",                ""),
        info(Press(P2Button5), "p2-button5",   "Player 2 button 5", "",                ""),
        info(Press(P2Button6), "p2-button6",   "Player 2 button 6", "",                ""),
        info(Press(Service),   "service",      "Service credit",    "9",               ""),
        info(Press(Tilt),      "tilt",         "Tilt",              "8",               ""),
        info(TestSwitch,       "test",         "Service switch",    "F2",              ""),
        info(Reset,            "reset",        "Reset",             "F3",              ""),
        info(Menu,             "menu",         "Menu",              "F10 Menu",        "North Mode Button291"),
        info(Pause,            "pause",        "Pause",             "P",               "West"),
        info(Advance,          "advance",      "Next frame",        "N",               ""),
        info(SlowMotion,       "slow-motion",  "Slow motion",       "Z",               ""),
        info(FastForward,      "fast-forward", "Fast-forward",      "Tab",             "R1"),
        info(Rewind,           "rewind",       "Rewind",            "Backspace",       "L1"),
        info(Mute,             "mute",         "Mute",              "M",               ""),
        info(NextSlot,         "next-slot",    "Next state slot",   "F5",              ""),
        info(Save,             "save",         "Save state",        "F6",              ""),
        info(Load,             "load",         "Load state",        "F7",              ""),
        info(Clip,             "clip",         "Record a clip",     "F8",              ""),
        info(Screenshot,       "screenshot",   "Screenshot",        "F9",              ""),
        info(FullScreen,       "fullscreen",   "Full screen",       "F11",             ""),
        info(Targets,          "targets",      "Ghosts' targets",   "T",               ""),
        info(Path,             "path",         "Path ahead",        "L",               ""),
        info(OneGhost,         "one-ghost",    "One ghost alone",   "O",               ""),
        info(Tiles,            "tiles",        "Grid and zones",    "G",               ""),
        info(Fps,              "fps",          "Speeds",            "F",               ""),
        info(Debugger,         "debugger",     "Debugger",          "F12",             ""),
        info(Help,             "help",         "List of keys",      "F1",              ""),
        info(Quit,             "quit",         "Quit",              "Escape",          ""),
    ]
};

/// What a control does in the menu.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Move {
    Up,
    Down,
    Left,
    Right,
    Choose,
    Back,
    Close,
}

impl Move {
    /// The usual controls always work, so that no binding can lock the user out.
    pub(crate) fn of(control: Control, action: Option<Action>) -> Option<Self> {
        let name = match control {
            Control::Key(key) => key.name(),
            Control::Pad(PadButton::Named(name)) => name,
            Control::Pad(PadButton::Numbered(_)) => "",
        };
        Some(match (name, action) {
            ("Up", _) => Self::Up,
            ("Down", _) => Self::Down,
            ("Left", _) => Self::Left,
            ("Right", _) => Self::Right,
            ("Enter" | "NumPadEnter" | "South", _) => Self::Choose,
            ("Escape" | "East", _) => Self::Back,
            (_, Some(Action::Menu | Action::Help)) => Self::Close,
            (_, Some(Action::Press(button))) => match button {
                Button::Up | Button::Up2 => Self::Up,
                Button::Down | Button::Down2 => Self::Down,
                Button::Left | Button::Left2 => Self::Left,
                Button::Right | Button::Right2 => Self::Right,
                Button::Start1 | Button::Start2 | Button::Button1 | Button::P2Button1 => {
                    Self::Choose
                }
                _ => Self::Back,
            },
            ("Backspace", _) => Self::Back,
            ("Space", _) => Self::Choose,
            // An arcade stick's buttons may all be unknown.
            (_, None) if matches!(control, Control::Pad(PadButton::Numbered(_))) => Self::Choose,
            _ => return None,
        })
    }

    pub(crate) fn repeats(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Binding {
    control: Control,
    action: Action,
}

/// Which control does what. No control has two jobs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Bindings {
    list: Vec<Binding>,
}

impl Default for Bindings {
    fn default() -> Self {
        let mut bindings = Self { list: Vec::new() };
        for info in ACTIONS {
            for (device, names) in
                [(Device::Keyboard, info.usual_keys), (Device::Pad, info.usual_pad_buttons)]
            {
                let controls = names.split(' ').filter_map(|name| Control::named(device, name));
                bindings.set(info.action, device, &Vec::from_iter(controls));
            }
        }
        bindings
    }
}

impl Bindings {
    pub(crate) fn action(&self, control: Control) -> Option<Action> {
        self.list.iter().find(|binding| binding.control == control).map(|binding| binding.action)
    }

    /// The names of the controls of `device` that do `action`.
    pub(crate) fn names(&self, action: Action, device: Device) -> Vec<String> {
        self.list
            .iter()
            .filter(|binding| binding.action == action && binding.control.device() == device)
            .map(|binding| binding.control.to_string())
            .collect()
    }

    pub(crate) fn first_name(&self, action: Action, device: Device) -> Option<String> {
        self.names(action, device).into_iter().next()
    }

    /// Makes `controls` the only ones of `device` that do `action`. They lose their other jobs.
    pub(crate) fn set(&mut self, action: Action, device: Device, controls: &[Control]) {
        self.list.retain(|old| old.action != action || old.control.device() != device);
        self.list.retain(|old| !controls.contains(&old.control));
        self.list.extend(controls.iter().map(|&control| Binding { control, action }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_usual_control_exists_and_has_one_job() {
        let bindings = Bindings::default();
        for info in ACTIONS {
            assert_eq!(bindings.names(info.action, Device::Keyboard).join(" "), info.usual_keys);
            assert_eq!(bindings.names(info.action, Device::Pad).join(" "), info.usual_pad_buttons);
        }
    }
}
