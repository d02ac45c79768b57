//! The value of the C variable under the pointer.

use pacboard_symbols::SourceFile;

use crate::view::View;

/// `players[i].x = 42`, for what is at this byte of a line of `file`, counted from 1.
pub(super) fn describe(view: &View, file: &SourceFile, number: usize, at: usize) -> Option<String> {
    let pc = view.stopped_at()?;
    let expression = expression_at(file.lines.get(number - 1)?, at)?;

    // On a line of another function, the same name may be another variable.
    let symbols = view.symbols();
    let name = expression.split(|c| !is_in_name(c)).next()?;
    let variable_at = |address: u16| {
        let function = symbols.function(address).map(|function| *function.addresses.start());
        symbols.c_program().variable(name, function, address)
    };
    let line_address = file.addresses.range(number..).next().map_or(pc, |(_, &address)| address);
    if !std::ptr::eq(variable_at(line_address)?, variable_at(pc)?) {
        return None;
    }
    Some(match view.debugger.show(expression) {
        Ok(value) => format!("{expression} = {value}"),
        Err(error) => format!("{expression}: {error}"),
    })
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The name at this byte of `line`, with whatever it is a field of. On a closing bracket, it is
/// the element.
fn expression_at(line: &str, at: usize) -> Option<&str> {
    let (_, rest) = line.split_at_checked(at)?;
    let length = match rest.starts_with(']') {
        true => 1,
        false => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
    };
    if length == 0 {
        return None;
    }
    let end = at + length;
    let mut before = &line[..end];
    loop {
        while before.ends_with(']') {
            before = &before[..opening_bracket(before)?];
        }
        before = before.trim_end_matches(is_in_name);
        match before.strip_suffix('.').or_else(|| before.strip_suffix("->")) {
            Some(owner) => before = owner,
            None => return Some(&line[before.len()..end]),
        }
    }
}

/// Where the partner is of the bracket with which `text` ends.
fn opening_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.rfind(|c| {
        depth += i32::from(c == ']') - i32::from(c == '[');
        depth == 0
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_comes_with_its_owner() {
        let line = "  é += team->players[order[i]].x + 1; oops]";
        let under = |marker: &str| expression_at(line, line.find(marker).unwrap());
        assert_eq!(under("eam"), Some("team"));
        assert_eq!(under("players"), Some("team->players"));
        assert_eq!(under("i]"), Some("i"));
        assert_eq!(under("]]"), Some("order[i]"));
        assert_eq!(under("].x"), Some("team->players[order[i]]"));
        assert_eq!(under("x +"), Some("team->players[order[i]].x"));
        assert_eq!(under("+="), None);
        assert_eq!(expression_at(line, line.len() - 1), None);
        assert_eq!(expression_at(line, line.find('é').unwrap() + 1), None);
    }
}
