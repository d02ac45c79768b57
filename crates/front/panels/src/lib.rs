//! The debugger's dockable panels, over a [`Debugger`](pacboard_debugger::Debugger).
//!
//! A [`Workbench`] takes [`Event`]s and the time, and gives pixels. It has no window, clock or
//! clipboard: its host supplies those.
//!
//! Panels only look. To change anything they queue a command, which is echoed in the console and
//! carried out as if it had been typed there.
//!
//! | Module | Job |
//! |---|---|
//! | `event`, `input` | The host's events, and the same as egui's |
//! | `workbench` | When to redraw, and carrying out what the panels ask for |
//! | `toolbar`, `dock`, `panels` | What is drawn |
//! | `widgets`, `scroll_bar`, `question`, `theme` | The parts of which that is made |
//! | `view`, `place` | What each panel is given |
//! | `renderer` | egui's shapes, and the game's exact pixels, into a buffer |
//! | `panel`, `layout` | Which panels there are, their arrangement, and its stored form |

mod dock;
mod event;
mod input;
mod layout;
mod panel;
mod panels;
mod place;
mod question;
mod renderer;
mod routine;
mod scroll_bar;
mod theme;
mod toolbar;
mod view;
mod widgets;
mod workbench;

pub use egui::{CursorIcon, Key, PointerButton};
pub use event::{Event, Modifiers, Update, Zoom, key_named};
pub use layout::accepts_layout;
pub use workbench::Workbench;

#[cfg(test)]
mod tests;
