//! Commands for the user's labels, comments and ranges.

use pacboard_files::{Files, Kind, printable, shown};
use pacboard_machine::{Region, Register, Use};
use pacboard_symbols::{Content, Inline, NotedRange, Notes, is_name};

use super::Outcome;
use crate::anchors::note_of;
use crate::language::{ArgumentError, Arguments};
use crate::notes::{add_all, add_range, to_lines};
use crate::{Debugger, Error};

const FILE_LIMIT: usize = 8 << 20;

/// Reads an address, as the listing has it.
fn read_address(debugger: &Debugger, arguments: &mut Arguments) -> Result<u16, Error> {
    let address = arguments.address_before_text(&debugger.session)?;
    let machine = debugger.session.machine();
    let is_memory = machine.region(address) != Region::Registers;
    Ok(if is_memory { machine.first_mirror(address, Use::Read) } else { address })
}

pub(super) fn label(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let address = read_address(debugger, arguments)?;
    let name = arguments.take_rest().trim_end_matches(':');
    let symbols = debugger.session.symbols();
    if name.is_empty() {
        if !symbols.own_notes().labels.contains_key(&address) {
            return Err(Error::NoLabel(address));
        }
        debugger.change_notes(|notes| _ = notes.labels.remove(&address));
        return Ok(());
    }
    if !is_name(name) || Register::named(name).is_some() {
        return Err(Error::BadLabel(name.into()));
    }
    if let Some(other) = symbols.all().iter().find(|it| it.name == name && it.value != address) {
        return Err(Error::LabelTaken { name: name.into(), address: other.value });
    }
    debugger.change_notes(|notes| _ = notes.labels.insert(address, name.into()));
    Ok(())
}

pub(super) fn comment(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let address = read_address(debugger, arguments)?;
    debugger.change_notes(|notes| match arguments.take_free_text().trim() {
        "" => _ = notes.comments.remove(&address),
        text => _ = notes.comments.insert(address, text.into()),
    });
    Ok(())
}

pub(super) fn data(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (range, _) = arguments.range(&debugger.session)?;
    let content = match arguments.take_rest().to_lowercase().as_str() {
        "" | "bytes" => Content::Bytes,
        "words" => Content::Words,
        "text" => Content::Text,
        other => return Err(Error::UnknownContent(other.into())),
    };
    let (first, last) = range.into_inner();
    note_range(debugger, NotedRange { first, last, content });
    Ok(())
}

fn note_range(debugger: &mut Debugger, range: NotedRange) {
    debugger.survey.forget_assembled(range.first..=range.last);
    debugger.change_notes(|notes| add_range(notes, range));
}

pub(super) fn code(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let (range, _) = arguments.range(&debugger.session)?;
    arguments.end()?;
    let (first, last) = range.into_inner();
    note_range(debugger, NotedRange { first, last, content: Content::Code });
    Ok(())
}

pub(super) fn rst(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    if arguments.is_empty() {
        let noted = &debugger.session.symbols().own_notes().restarts;
        let line = |(restart, inline): (&u16, &Inline)| {
            let source = if noted.contains_key(restart) { "your note" } else { "seen" };
            format!("rst ${restart:02X} {inline}  # {source}")
        };
        let lines = Vec::from_iter(debugger.listing().restarts().iter().map(line));
        if lines.is_empty() {
            debugger.output.note("No restart is known to take the bytes after it.".into());
        }
        debugger.output.say_all(lines);
        return Ok(());
    }
    let restart = arguments.address(&debugger.session)?;
    if !Inline::is_restart(restart) {
        return Err(Error::NotARestart(restart));
    }
    let inline = if arguments.take("table") {
        Some(Inline::Table)
    } else if arguments.take("bytes") {
        let value = arguments.value(&debugger.session)?;
        let count = value.try_into().map_err(|_| ArgumentError::OutOfRange { value, limit: 256 });
        Some(Inline::Bytes(count?))
    } else if arguments.is_empty() {
        None
    } else {
        return Err(arguments.unexpected("`bytes COUNT` or `table`").into());
    };
    arguments.end()?;
    debugger.change_notes(|notes| match inline {
        Some(inline) => _ = notes.restarts.insert(restart, inline),
        None => _ = notes.restarts.remove(&restart),
    });
    Ok(())
}

pub(super) fn notes(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let notes = debugger.session.symbols().own_notes();
    if arguments.is_empty() {
        debugger.output.say_all(to_lines(notes));
        for line in &debugger.set_aside {
            debugger.output.say(format!("# set aside: {}", printable(note_of(line))));
        }
    } else if arguments.take("drop") {
        arguments.end()?;
        debugger.set_aside.clear();
        debugger.change_notes(|_| {});
    } else if arguments.take("save") {
        debugger.files.gate.write(
            arguments.take_path()?,
            Kind::Notes,
            notes.to_string().as_bytes(),
        )?;
        if !debugger.set_aside.is_empty() {
            debugger
                .output
                .note("The file lacks the notes that are set aside. `notes` lists them".into());
        }
    } else if arguments.take("load") {
        let path = arguments.take_path()?;
        let loaded = Notes::parse(&Files::DISK.read_text(path, FILE_LIMIT)?);
        let loaded = loaded.map_err(|cause| Error::Notes { path: shown(path), cause })?;
        debugger.files.gate.add_updatable_input(path, Kind::Notes);
        debugger.change_notes(|notes| add_all(notes, &loaded));
    } else {
        return Err(ArgumentError::Usage(
            "`notes`, `notes save FILE`, `notes load FILE` or `notes drop`",
        )
        .into());
    }
    Ok(())
}
