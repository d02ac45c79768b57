//! Playing a session: events in, pictures and sound out.
//!
//! A [`Player`] has no window, clock, thread or files. Its host calls [`Player::tick`] with what
//! the user did and the time, and shows what [`Player::draw`] and [`Player::sound`] return.
//! Notes, screenshots and clips leave through a [`Frontend`], and what is kept between runs goes
//! through a [`Storage`].
//!
//! | Module | Job |
//! |---|---|
//! | `player` | The tick, which passes things between the parts below |
//! | `person` | What the user has chosen, whatever they play: preferences and overlays |
//! | `program` | What is kept for one program: slots, switches, a notebook and a high score; and its parent |
//! | `run` | One run: the machine, whether its score counts, and the trainer |
//! | `input` | Which controls are down, and the contacts that they close |
//! | `keys`, `bindings` | The names of keys and pad buttons, and what each does |
//! | `menu`, `key_list` | The menu's pages and how they look, and the list of keys |
//! | `output`, `screen`, `pace` | Where a run's frames go, what the window shows, and real time |
//! | `storage` | Reading and writing what is kept |

mod bindings;
mod error;
mod input;
mod key_list;
mod keys;
mod menu;
mod output;
mod pace;
mod person;
mod player;
mod program;
mod run;
mod screen;
mod storage;

pub use error::{Error, HostError};
pub use input::{Event, Gesture};
pub use keys::{Key, PadButton};
pub use output::Frontend;
pub use pacboard_debugger::ScriptResult;
pub use pace::FRAME;
pub use person::{ClipFormat, Preferences, StickRule};
pub use player::{Finished, Player, Start};
pub use program::ScorePlaces;
pub use screen::Screen;
pub use storage::{Item, Storage};
