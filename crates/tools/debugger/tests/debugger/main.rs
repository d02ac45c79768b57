//! The debugger, driven by its commands as a script would drive it.

mod assembling;
mod calls;
mod commands;
mod expressions;
mod family;
mod hacking;
mod hosting;
mod listing;
mod looking;
mod moving;
mod patching;
mod points;
mod revising;
mod rig;
mod routines;
mod searching;
mod timing;
mod travel;
