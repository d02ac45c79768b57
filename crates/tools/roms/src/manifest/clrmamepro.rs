//! The text DAT of clrmamepro and other ROM managers:
//!
//! ```text
//! game ( name mine description "My game" rom ( name mine.6e size 4096 crc 3cd004af ) )
//! ```

use super::Mistake;
use super::dat::{GAME_TAGS, Game, Games, Rom};
use crate::set::Set;

const HEADER_TAGS: [&str; 2] = ["clrmamepro", "emulator"];
const CUT_SHORT: &str = "a bracket or quote is not closed. Make the file again";

pub(super) fn recognise(text: &str) -> bool {
    let mut words = Words::new(text);
    let first = words.next().unwrap_or_default();
    (HEADER_TAGS.contains(&first) || GAME_TAGS.contains(&first)) && words.next() == Some("(")
}

pub(super) fn parse(text: &str, built_in: &[Set]) -> Result<Vec<Set>, Mistake> {
    let mut words = Words::new(text);
    let mut games = Games::new(built_in);
    match read_games(&mut words, &mut games) {
        Ok(()) => games.finish(),
        Err(cause) => Err(Mistake::new(words.line(), cause)),
    }
}

fn read_games(words: &mut Words, games: &mut Games) -> Result<(), String> {
    while let Some(tag) = words.next() {
        if words.next() != Some("(") {
            return Err("expected a block such as `game ( ... )`. Make the file again".into());
        } else if GAME_TAGS.contains(&tag) {
            games.add(read_game(words)?)?;
        } else {
            words.skip_block()?;
        }
    }
    Ok(())
}

fn read_game(words: &mut Words) -> Result<Game, String> {
    let mut game = Game::default();
    while let Some(field) = words.field()? {
        match field {
            ("rom", "(") => game.add_rom(&read_rom(words)?)?,
            (_, "(") => words.skip_block()?,
            (key, value) => game.set_field(key, value),
        }
    }
    Ok(game)
}

fn read_rom(words: &mut Words) -> Result<Rom, String> {
    let mut rom = Rom::default();
    while let Some((key, value)) = words.field()? {
        rom.set_field(key, value);
    }
    Ok(rom)
}

/// Cuts a text at white space. Quotes keep a word together, and stay on it.
struct Words<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Words<'a> {
    fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    fn line(&self) -> usize {
        self.text[..self.text.len() - self.rest.len()].lines().count().max(1)
    }

    fn next(&mut self) -> Option<&'a str> {
        let rest = self.rest.trim_start();
        let length = match rest.chars().next()? {
            '"' => rest[1..].find('"').map(|inside| inside + 2),
            _ => rest.find(char::is_whitespace),
        };
        let word;
        (word, self.rest) = rest.split_at(length.unwrap_or(rest.len()));
        Some(word)
    }

    /// The next key and its value, or `None` at the end of the block.
    fn field(&mut self) -> Result<Option<(&'a str, &'a str)>, &'static str> {
        match self.next().ok_or(CUT_SHORT)? {
            ")" => Ok(None),
            // These two flags have no value.
            flag @ ("baddump" | "nodump") => Ok(Some((flag, ""))),
            key => match self.next().ok_or(CUT_SHORT)? {
                ")" => Err("a field has no value. Make the file again"),
                value => Ok(Some((key, value.trim_matches('"')))),
            },
        }
    }

    fn skip_block(&mut self) -> Result<(), &'static str> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next().ok_or(CUT_SHORT)? {
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}
