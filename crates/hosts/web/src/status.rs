//! What the page's controls show.

use pacboard_machine::Button;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::emulator::Emulator;

/// The actions whose keys the page names.
const NAMED_KEYS: &str = "up down left right coin1 start1 pause advance slow-motion fast-forward \
    rewind mute save load screenshot menu help";

#[wasm_bindgen]
impl Emulator {
    /// How many frames have been completed.
    pub fn frame(&self) -> f64 {
        self.session().machine().frame() as f64
    }

    /// What the running program's slots are kept under.
    pub fn program(&self) -> String {
        self.player.launch().identity().key
    }

    /// Whatever changes only now and then, as JSON. `Status` in `site/js/game.js` describes it.
    pub fn status(&self) -> String {
        let (player, session) = (&self.player, self.session());
        let preferences = player.preferences();
        let own = player.own_launch();
        let pc = session.machine().pc();
        let controls = session.machine().inputs().controls;
        let buttons = Button::NUMBERED.into_iter().filter(|&button| controls.has(button));
        json!({
            "title": player.launch().title(),
            "message": player.status().or(player.advice()),
            "isTraining": player.advice().is_some(),
            "isInMenu": player.is_in_menu(),
            "hasGameToLose": player.has_game_to_lose(),
            "hasFiles": own.loaded().path.is_some(),
            "keys": Vec::from_iter(NAMED_KEYS.split(' ').map(|it| json!([it, player.key_for(it)]))),
            "isPaused": player.is_paused(),
            "isDebugging": player.is_debugging(),
            "isReplaying": session.has_inputs_ahead(),
            "isBuiltIn": own.loaded().path.is_none()
                && own.options().chips.patches.is_empty()
                && own.set_name() == Some("maze"),
            "isVisiting": player.is_visiting(),
            "stoppedAt": player.is_stopped().then(|| session.symbols().describe(pc)),
            "overlays": self.overlay_names(),
            "switches": self.switches(),
            "practice": player.own_launch().settings().practice.names(),
            "areInForce": player.has_chosen_settings(),
            "buttons": Vec::from_iter(buttons.map(|button| button.name())),
            "slot": player.slot(),
            "speed": player.speed(),
            "mute": preferences.mute,
            "volume": preferences.volume,
            "scanLines": preferences.scan_lines,
        })
        .to_string()
    }
}

impl Emulator {
    fn overlay_names(&self) -> Vec<&'static str> {
        let overlays = self.player.overlays();
        let names = [
            overlays.targets.then_some("targets"),
            overlays.path.then_some("path"),
            overlays.tiles.then_some("tiles"),
            overlays.fps.then_some("fps"),
            overlays.only.map(|ghost| ghost.name()),
        ];
        names.into_iter().flatten().collect()
    }

    /// The user's own, whatever a replay or a state has brought.
    fn switches(&self) -> Vec<Value> {
        let inputs = self.player.own_launch().settings().inputs;
        let switches = self.player.own_launch().switches().into_iter();
        switches
            .map(|switch| {
                json!({"name": switch.name, "values": switch.values, "value": switch.current(&inputs)})
            })
            .collect()
    }
}
