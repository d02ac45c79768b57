//! What an editor adds to a point: a condition in C, a count, or a message in place of a stop.

use pacboard_files::printable;
use pacboard_session::Session;

use crate::Error;
use crate::inspection::{inspect, number};

/// When a point counts as hit, and what happens then. The default adds nothing.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// An expression in which a C variable's name means its value.
    pub condition: Option<String>,
    /// Which of the hits count.
    pub count: Option<HitCount>,
    /// A line to print instead of stopping. An expression in braces is replaced by its value.
    pub message: Option<String>,
}

/// Which hits of a point count, from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitCount {
    /// `5` or `== 5`.
    Only(u64),
    /// `> 4` or `>= 5`.
    After(u64),
    /// `% 5`.
    Every(u64),
}

impl HitCount {
    /// Reads one of the ways of writing it.
    pub fn parse(text: &str) -> Option<Self> {
        let (sign, digits) = text.split_at(text.find(|c: char| c.is_ascii_digit())?);
        let count: u64 = digits.trim().parse().ok()?;
        match sign.trim() {
            ">" => Some(Self::After(count)),
            _ if count == 0 => None,
            "" | "=" | "==" => Some(Self::Only(count)),
            ">=" => Some(Self::After(count - 1)),
            "%" => Some(Self::Every(count)),
            _ => None,
        }
    }

    pub(super) fn includes(self, hit: u64) -> bool {
        match self {
            Self::Only(count) => hit == count,
            Self::After(count) => hit > count,
            Self::Every(count) => hit.is_multiple_of(count),
        }
    }
}

impl Rule {
    pub(super) fn holds(&self, session: &Session) -> Result<bool, Error> {
        let Some(condition) = &self.condition else { return Ok(true) };
        Ok(number(condition, session, &|| session.trail())? != 0)
    }

    pub(super) fn log_line(&self, session: &Session) -> Option<String> {
        let mut rest = self.message.as_deref()?;
        let mut line = String::new();
        while let Some((before, after)) = rest.split_once('{')
            && let Some((expression, after)) = after.split_once('}')
        {
            let value = inspect(expression.trim(), session, &|| session.trail());
            line += before;
            line += &value.map_or_else(|error| format!("({error})"), |value| value.text);
            rest = after;
        }
        Some(printable(&(line + rest)))
    }
}
