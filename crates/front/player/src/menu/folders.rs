//! The page on which the user looks through their folders for games.

use std::path::{Path, PathBuf};

use pacboard_files::shown;
use pacboard_launch::{Listing, games};

use super::Choice;
use super::pages::{Effect, Row};
use crate::person::Preferences;

#[derive(Default)]
pub(super) struct Folder {
    pub(super) path: PathBuf,
    pub(super) name: String,
    listing: Listing,
    /// How many things in it have the name of a set.
    known_games: usize,
}

fn name_of(path: &Path) -> String {
    shown(path.file_name().map_or(path, Path::new))
}

impl Folder {
    pub(super) fn at(path: PathBuf) -> Self {
        let known_games = games(std::slice::from_ref(&path)).len() - games(&[]).len();
        Self { name: name_of(&path), listing: Listing::of(&path), known_games, path }
    }

    pub(super) fn rows(&self, preferences: &Preferences) -> Vec<Row> {
        let row = |label: &str, hint, choice| Row::new(label, hint, Effect::Choose(choice));
        let here = || self.path.clone();
        let mut rows = Vec::new();
        if self.listing.has_chips {
            let hint = "This folder seems to hold one game's chips.";
            rows.push(row("Play these chips", hint, Choice::PlayFound(here())));
        }
        if self.known_games > 0 {
            let hint = "Its games go in the list, now and next time.";
            let keep = row("Use this folder", hint, Choice::KeepFolder(here(), true));
            rows.push(keep.with_value(format!("{} found", self.known_games)));
        }
        if let Some(parent) = self.path.parent() {
            rows.push(row(
                "Up one folder",
                "Go to the folder that holds this one.",
                Choice::Browse(parent.into()),
            ));
        }
        for folder in &self.listing.folders {
            rows.push(row(
                &name_of(folder),
                "Look in this folder.",
                Choice::Browse(folder.clone()),
            ));
        }
        for file in &self.listing.files {
            let hint = "Play this, and remember the folder.";
            rows.push(row(&name_of(file), hint, Choice::PlayFound(file.clone())));
        }
        if preferences.rom_path.contains(&self.path) {
            let hint = "Its games leave the list. No file is touched.";
            rows.push(row("Forget this folder", hint, Choice::KeepFolder(here(), false)));
        }
        rows
    }
}
