//! Expressions that are shown at every stop, and C variables by their types.

use pacboard_symbols::is_name;

use crate::c_values;
use crate::language::{Arguments, Expression};
use crate::{Debugger, Error};

pub(crate) struct Display {
    pub(crate) text: String,
    /// `None` if it is not one of the debugger's own expressions. It is then tried as C.
    expression: Option<Expression>,
}

impl Debugger {
    /// Each watched expression, and its value now.
    pub fn displays(&self) -> impl Iterator<Item = (&str, String)> {
        self.displays.iter().map(|display| (display.text.as_str(), self.value_of(display)))
    }

    /// The value of a C expression such as `players[1].x`, as C would write it.
    pub fn show(&self, text: &str) -> Result<String, Error> {
        let shown = self.show_c(text)?;
        Ok(match shown.caveat {
            Some(caveat) => format!("{} ({caveat})", shown.value),
            None => shown.value,
        })
    }

    pub(crate) fn show_c(&self, text: &str) -> Result<c_values::Shown, String> {
        c_values::show(text, self.session.machine(), self.session.symbols(), &|| self.trail())
    }

    /// Refuses what is neither one of the debugger's expressions nor one of C's.
    pub(crate) fn check_display(&self, text: &str) -> Result<(), String> {
        let mut arguments = Arguments::new(text);
        let own = arguments.formula(self.session.symbols()).and_then(|_| arguments.end());
        own.or_else(|error| match text.strip_prefix("show ") {
            Some(c_text) => self.show_c(c_text).map(drop),
            None => self.show_c(text).map(drop).map_err(|_| error),
        })
    }

    pub(crate) fn add_display(&mut self, text: &str) {
        self.displays.retain(|display| display.text != text);
        let mut arguments = Arguments::new(text);
        let formula = arguments.formula(self.session.symbols()).ok();
        let expression = formula.filter(|_| arguments.is_empty()).map(|it| it.expression);
        self.displays.push(Display { text: text.into(), expression });
        self.kept_revision += 1;
    }

    pub(crate) fn look_up_displays_again(&mut self) {
        for display in std::mem::take(&mut self.displays) {
            self.add_display(&display.text);
        }
    }

    fn value_of(&self, Display { text, expression }: &Display) -> String {
        let has_c = !self.session.symbols().c_program().is_empty();
        let Some(expression) = expression else {
            let c_text = text.strip_prefix("show ").unwrap_or(text);
            return match self.evaluate(text) {
                Err(error) if !has_c => error.to_string(),
                _ => self.show(c_text).unwrap_or_else(|error| error.to_string()),
            };
        };
        let value = expression.show(self.session.machine());
        // A variable's name stands for its address, but its contents are what is wanted.
        let is_symbol = is_name(text) && expression.constant().is_some();
        match (has_c && is_symbol).then(|| self.show(text)) {
            Some(Ok(contents)) => format!("{value}, holds {contents}"),
            _ => value,
        }
    }
}
