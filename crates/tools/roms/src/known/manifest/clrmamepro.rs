//! The text DAT of clrmamepro and other ROM managers:
//!
//! ```text
//! game ( name mine description "My game" rom ( name mine.6e size 4096 crc 3cd004af ) )
//! ```

use super::dat::{GAME_TAGS, Game, Games, Rom};
use crate::known::set::Set;
use crate::{Error, Mistake};

const HEADER_TAGS: [&str; 2] = ["clrmamepro", "emulator"];

pub(super) fn recognise(text: &str) -> bool {
    let mut words = Words::new(text);
    let first = words.next().unwrap_or_default();
    (HEADER_TAGS.contains(&first) || GAME_TAGS.contains(&first)) && words.next() == Some("(")
}

pub(super) fn parse(path: &str, text: &str, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    let mut words = Words::new(text);
    let mut games = Games::new(built_in);
    read_games(&mut words, &mut games).map_err(|mistake| mistake.at(path, words.line()))?;
    games.finish(path)
}

fn read_games(words: &mut Words, games: &mut Games) -> Result<(), Mistake> {
    while let Some(tag) = words.next() {
        if words.next() != Some("(") {
            return Err(Mistake::damaged("expected a block such as `game ( ... )`"));
        } else if GAME_TAGS.contains(&tag) {
            games.add(read_game(words)?)?;
        } else {
            words.skip_block()?;
        }
    }
    Ok(())
}

fn read_game(words: &mut Words) -> Result<Game, Mistake> {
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

fn read_rom(words: &mut Words) -> Result<Rom, Mistake> {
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

    fn next_in_block(&mut self) -> Result<&'a str, Mistake> {
        self.next().ok_or_else(|| Mistake::damaged("a bracket or quote is not closed"))
    }

    /// The next key and its value, or `None` at the end of the block.
    fn field(&mut self) -> Result<Option<(&'a str, &'a str)>, Mistake> {
        match self.next_in_block()? {
            ")" => Ok(None),
            // These two flags have no value.
            flag @ ("baddump" | "nodump") => Ok(Some((flag, ""))),
            key => match self.next_in_block()? {
                ")" => Err(Mistake::damaged("a field has no value")),
                value => Ok(Some((key, value.trim_matches('"')))),
            },
        }
    }

    fn skip_block(&mut self) -> Result<(), Mistake> {
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next_in_block()? {
                "(" => depth += 1,
                ")" => depth -= 1,
                _ => {}
            }
        }
        Ok(())
    }
}
