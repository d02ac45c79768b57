//! The built-in programs, run on the emulated board. Expected values are the 1980 game's.

// Tools
mod bot;
mod game;
mod inputs;
mod rules;

// Tests
mod attract;
mod cabinet;
mod chooser;
mod house;
mod manners;
mod moods;
mod practice;
mod pursuit;
mod recording;
mod speeds;
mod symbols;
