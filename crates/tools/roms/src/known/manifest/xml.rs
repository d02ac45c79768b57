//! The XML of ROM managers (Logiqx) and of `mame -listxml`.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::dat::{GAME_TAGS, Game, Games, Rom};
use crate::known::set::Set;
use crate::{Error, Mistake};

const TEXT_TAGS: [&str; 3] = ["description", "year", "manufacturer"];
const DEPTH_LIMIT: usize = 32;

pub(super) fn recognise(text: &str) -> bool {
    text.trim_start_matches('\u{FEFF}').trim_start().starts_with('<')
}

pub(super) fn parse(path: &str, stream: impl BufRead, built_in: &[Set]) -> Result<Vec<Set>, Error> {
    let mut reader = Reader::from_reader(LineCounter { stream, line: 1 });
    reader.config_mut().expand_empty_elements = true;
    let mut games = Games::new(built_in);
    read_games(&mut reader, &mut games).map_err(|it| it.at(path, reader.get_ref().line))?;
    games.finish(path)
}

fn read_games(reader: &mut Reader<impl BufRead>, games: &mut Games) -> Result<(), Mistake> {
    let damaged = |error| Mistake::damaged(format!("the XML is damaged ({error})"));
    let mut buffer = Vec::new();
    let mut game: Option<Game> = None;
    // The text since the last tag, with its `&amp;` and the like still in it.
    let mut text = String::new();
    let mut depth = 0;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(_) if depth == DEPTH_LIMIT => return Err(Mistake::TooDeep(DEPTH_LIMIT)),
            Event::Start(tag) => {
                depth += 1;
                text.clear();
                start(&tag, &mut game)?;
            }
            Event::Text(piece) => text += &String::from_utf8_lossy(&piece),
            Event::GeneralRef(name) => text += &format!("&{};", String::from_utf8_lossy(&name)),
            Event::End(tag) => {
                depth -= 1;
                let name = name_of(tag.name());
                if let Some(game) = game.take_if(|_| GAME_TAGS.contains(&&*name)) {
                    games.add(game)?;
                } else if let Some(game) = game.as_mut().filter(|_| TEXT_TAGS.contains(&&*name)) {
                    game.set_field(&name, &unescaped(&text));
                }
            }
            Event::Eof if depth > 0 => return Err(Mistake::damaged("it is cut short")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

fn start(tag: &BytesStart, game: &mut Option<Game>) -> Result<(), Mistake> {
    let name = name_of(tag.name());
    if GAME_TAGS.contains(&&*name) {
        let game = game.insert(Game::default());
        each_attribute(tag, |key, value| game.set_field(key, value))?;
    } else if let Some(game) = game.as_mut().filter(|_| name == "rom") {
        let mut rom = Rom::default();
        each_attribute(tag, |key, value| rom.set_field(key, value))?;
        game.add_rom(&rom)?;
    }
    Ok(())
}

fn each_attribute(tag: &BytesStart, mut take: impl FnMut(&str, &str)) -> Result<(), Mistake> {
    // The check for a repeated attribute takes time that grows with the square of their number.
    for attribute in tag.attributes().with_checks(false) {
        let attribute =
            attribute.map_err(|error| Mistake::damaged(format!("a tag is damaged ({error})")))?;
        take(&name_of(attribute.key), &unescaped(&String::from_utf8_lossy(&attribute.value)));
    }
    Ok(())
}

fn name_of(name: QName<'_>) -> Cow<'_, str> {
    String::from_utf8_lossy(name.into_inner())
}

/// An entity that XML itself does not define stays as it is written.
fn unescaped(text: &str) -> Cow<'_, str> {
    unescape(text).unwrap_or(text.into())
}

/// Counts the lines that have been read, for messages.
struct LineCounter<R> {
    stream: R,
    line: usize,
}

impl<R: BufRead> Read for LineCounter<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

impl<R: BufRead> BufRead for LineCounter<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.stream.fill_buf()
    }

    fn consume(&mut self, count: usize) {
        let consumed = self.stream.fill_buf().unwrap_or_default().iter().take(count);
        self.line += consumed.filter(|&&byte| byte == b'\n').count();
        self.stream.consume(count);
    }
}
