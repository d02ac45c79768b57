//! A decision as a line of the ghost log.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};
use serde_json::{Map, Value, json};

use crate::{Decision, Point};

impl Decision {
    /// One line of the ghost log.
    pub fn to_json(&self) -> String {
        let pair = |point: Point| [point.x, point.y];
        // In the order in which ties are won.
        let mut exits: Vec<_> = self.open_exits().collect();
        exits.reverse();
        let exits: Map<String, Value> =
            exits.into_iter().map(|(way, distance)| (way.name().into(), distance.into())).collect();
        let entry = json!({
            "frame": self.time.frame(),
            "ghost": self.ghost.name(),
            "mode": self.mode.name(),
            "tile": pair(self.tile),
            "heading": self.heading.name(),
            "target": self.target.map(pair),
            "player": pair(self.player),
            "player_heading": self.player_heading.name(),
            "blinky": pair(self.blinky),
            "exits": exits,
            "choice": self.choice.name(),
        });
        let mut line = Vec::new();
        entry
            .serialize(&mut Serializer::with_formatter(&mut line, Spaced))
            .expect("writing to memory cannot fail");
        String::from_utf8(line).expect("JSON is UTF-8")
    }
}

/// JSON on one line, with a space after each comma and colon. Scripts search the log as text.
struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(b", ") }
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
