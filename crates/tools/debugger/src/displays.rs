//! Expressions that are shown at every stop, and C variables by their types.

use pacboard_session::Session;
use pacboard_symbols::{Symbols, is_name};

use crate::Error;
use crate::c_values::{self, CError};
use crate::language::{Arguments, Expression, evaluate, show};
use crate::survey::Survey;

#[derive(Default)]
pub(crate) struct Displays {
    list: Vec<Display>,
    revision: u64,
}

struct Display {
    text: String,
    /// `None` if it has to be read afresh each time: it is C, or has `elapsed` in it.
    expression: Option<Expression>,
}

impl Displays {
    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.list.iter().map(|display| display.text.as_str())
    }

    /// Each text, and its value now.
    pub(crate) fn values(
        &self,
        session: &Session,
        survey: &Survey,
        elapsed: u64,
    ) -> impl Iterator<Item = (&str, String)> {
        self.list.iter().map(move |it| (it.text.as_str(), it.value(session, survey, elapsed)))
    }

    /// A number that goes up with each change.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn add(&mut self, text: &str, symbols: &Symbols) {
        self.list.retain(|display| display.text != text);
        let mut arguments = Arguments::new(text);
        let formula = arguments.formula(symbols).ok();
        let expression = formula.filter(|_| arguments.is_empty()).map(|it| it.expression);
        self.list.push(Display { text: text.into(), expression });
        self.revision += 1;
    }

    /// Removes the one with this number, counted from 1.
    pub(crate) fn remove(&mut self, number: u64) -> Result<(), Error> {
        if number > self.list.len() as u64 {
            return Err(Error::FewerDisplays(self.list.len()));
        }
        self.list.remove(number as usize - 1);
        self.revision += 1;
        Ok(())
    }

    pub(crate) fn clear(&mut self) {
        self.list.clear();
        self.revision += 1;
    }

    pub(crate) fn look_up_again(&mut self, symbols: &Symbols) {
        for display in std::mem::take(&mut self.list) {
            self.add(&display.text, symbols);
        }
    }
}

impl Display {
    fn value(&self, session: &Session, survey: &Survey, elapsed: u64) -> String {
        let text = &self.text;
        let has_c = !session.symbols().c_program().is_empty();
        let as_c = |text| show_c(text, session, survey);
        let Some(expression) = &self.expression else {
            return match evaluate(text, session, elapsed) {
                Ok(value) => show(value),
                Err(error) if !has_c => error.to_string(),
                _ => as_c(text.strip_prefix("show ").unwrap_or(text))
                    .unwrap_or_else(|error| error.to_string()),
            };
        };
        let value = expression.show(session.machine());
        // A variable's name stands for its address, but its contents are what is wanted.
        let is_symbol = is_name(text) && expression.constant().is_some();
        match (has_c && is_symbol).then(|| as_c(text)) {
            Some(Ok(contents)) => format!("{value}, holds {contents}"),
            _ => value,
        }
    }
}

/// Refuses what is neither one of the debugger's expressions nor one of C's.
pub(crate) fn check(text: &str, session: &Session, survey: &Survey) -> Result<(), Error> {
    let mut arguments = Arguments::new(text);
    arguments.elapsed = Some(0);
    let own = arguments.formula(session.symbols()).and_then(|_| arguments.end());
    own.or_else(|error| match text.strip_prefix("show ") {
        Some(c_text) => Ok(show_c(c_text, session, survey).map(drop)?),
        None => show_c(text, session, survey).map(drop).map_err(|_| error.into()),
    })
}

pub(crate) fn show_c(text: &str, session: &Session, survey: &Survey) -> Result<String, CError> {
    c_values::show(text, session, &|| survey.trail(session))
}
