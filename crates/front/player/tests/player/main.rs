//! Playing with no display, clock or sleep.

mod debugging;
mod high_scores;
mod homebrew;
mod menu;
mod newcomers;
mod owners;
mod patches;
mod playing;
mod rig;
mod trainer;
mod visits;
mod wandering;
