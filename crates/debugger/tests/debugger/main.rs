//! The debugger, driven by its commands as a script would drive it.

mod expressions;
mod looking;
mod moving;
mod points;
mod rig;
mod travel;
