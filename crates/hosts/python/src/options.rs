//! From Python's keywords to the options of [`pacboard_launch`].

use std::path::PathBuf;

use pacboard_files::printable;
use pacboard_launch::{Art, Options};
use pacboard_machine::Model;
use pyo3::prelude::*;

use crate::refused;

/// A dictionary with every key, which the package has filled in.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Keywords {
    roms: Option<PathBuf>,
    rom_path: Vec<PathBuf>,
    set: Option<String>,
    manifest: Vec<PathBuf>,
    symbols: Vec<PathBuf>,
    patch: Vec<PathBuf>,
    origin: Option<i64>,
    tiles: Option<PathBuf>,
    sprites: Option<PathBuf>,
    palette: Option<PathBuf>,
    lookup: Option<PathBuf>,
    waveforms: Option<PathBuf>,
    model: Option<String>,
    dip: Vec<String>,
    ram: Option<String>,
    inputs: Option<PathBuf>,
    load_state: Option<PathBuf>,
    lint: bool,
    level: Option<i64>,
    invincible: bool,
    no_ghosts: bool,
    infinite_lives: bool,
    bugfix: bool,
    collision: Option<String>,
}

impl Keywords {
    pub(crate) fn into_options(self) -> PyResult<Options> {
        let mut options = Options::default();
        options.roms = self.roms;
        options.inputs = self.inputs;
        options.load_state = self.load_state;
        options.lint = self.lint;

        let chips = &mut options.chips;
        chips.rom_path = self.rom_path;
        chips.set = self.set;
        chips.manifests = self.manifest;
        chips.symbols = self.symbols;
        chips.patches = self.patch;
        chips.origin = number("origin", self.origin, 0, u16::MAX)?;
        let art = [
            (Art::Tiles, self.tiles),
            (Art::Sprites, self.sprites),
            (Art::Palette, self.palette),
            (Art::Lookup, self.lookup),
            (Art::Waveforms, self.waveforms),
        ];
        chips.art = art.into_iter().filter_map(|(art, path)| Some((art, path?))).collect();

        let board = &mut options.board;
        board.model =
            choice("model", self.model, [("board", Model::Board), ("mame", Model::Mame)])?;
        board.dip = self.dip;
        if let Some(text) = self.ram {
            board.ram = Some(text.parse().map_err(|advice| bad_value("ram", &text, advice))?);
        }
        let uses_boxes = choice("collision", self.collision, [("tile", false), ("box", true)])?;
        board.tile_collision = uses_boxes == Some(false);
        board.practice.box_collision = uses_boxes == Some(true);
        board.practice.level = number("level", self.level, 1, 256)?;
        board.practice.invincible = self.invincible;
        board.practice.no_ghosts = self.no_ghosts;
        board.practice.infinite_lives = self.infinite_lives;
        board.practice.bugfix = self.bugfix;
        Ok(options)
    }
}

fn bad_value(keyword: &str, value: &str, advice: impl std::fmt::Display) -> PyErr {
    refused(format!("{keyword} cannot be `{}`: {advice}", printable(value)))
}

/// What the word that was given for `keyword` stands for.
pub(crate) fn choice<T: Copy, const N: usize>(
    keyword: &str,
    word: Option<String>,
    choices: [(&str, T); N],
) -> PyResult<Option<T>> {
    let Some(word) = word else { return Ok(None) };
    match choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&word)) {
        Some(&(_, meaning)) => Ok(Some(meaning)),
        None => {
            let names = choices.map(|(name, _)| name).join(" or ");
            Err(bad_value(keyword, &word, format!("write {names}")))
        }
    }
}

fn number(keyword: &str, value: Option<i64>, least: u16, most: u16) -> PyResult<Option<u16>> {
    let Some(value) = value else { return Ok(None) };
    match u16::try_from(value) {
        Ok(number) if (least..=most).contains(&number) => Ok(Some(number)),
        _ => Err(bad_value(keyword, &value.to_string(), format!("write {least} to {most}"))),
    }
}
