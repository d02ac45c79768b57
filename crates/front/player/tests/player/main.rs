//! Playing with no display, clock or sleep.

mod debugging;
mod high_scores;
mod menu;
mod playing;
mod rig;
mod trainer;
