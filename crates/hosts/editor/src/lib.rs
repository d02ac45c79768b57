//! The debugger in an editor, through the Debug Adapter Protocol.
//!
//! An [`Adapter`] only translates. Its host loads the program that [`Adapter::wait_for_launch`] asks
//! for, runs the debugger as it would for anyone, and gives the adapter a [`turn`](Adapter::turn)
//! between frames.
//!
//! | Module | Job |
//! |---|---|
//! | `wire`, `client` | Messages in, and messages out |
//! | `adapter` | Passes each request on, and reports each stop |
//! | `breakpoints`, `stack`, `variables`, `memory` | The requests, by their subject |

mod adapter;
mod breakpoints;
mod client;
mod memory;
mod stack;
mod variables;
mod wire;

pub use adapter::{Adapter, LaunchRequest};
pub use client::Client;
