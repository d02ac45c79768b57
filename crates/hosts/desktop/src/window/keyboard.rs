//! What minifb reports of the keyboard, in the order in which it came.

use std::cell::RefCell;
use std::rc::Rc;

use minifb::InputCallback;
use pacboard_player::{Event, Key};

#[derive(Clone, Copy)]
pub(crate) enum Input {
    Key { key: minifb::Key, down: bool },
    Typed(char),
}

impl Input {
    /// The same for the game, if it is a key that can be bound.
    pub(super) fn game_event(&self) -> Option<Event> {
        let Self::Key { key, down } = *self else { return None };
        Some(Event::Key { key: Key::named(format!("{key:?}").trim_start_matches("Key"))?, down })
    }
}

#[derive(Clone, Default)]
pub(super) struct Listener {
    inputs: Rc<RefCell<Vec<Input>>>,
}

impl Listener {
    pub(super) fn take(&self) -> Vec<Input> {
        self.inputs.take()
    }
}

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        self.inputs.borrow_mut().extend(char::from_u32(code).map(Input::Typed));
    }

    fn set_key_state(&mut self, key: minifb::Key, down: bool) {
        self.inputs.borrow_mut().push(Input::Key { key, down });
    }
}
