//! From the words of `break`, `watch`, `log` and `catch` to a [`Point`].

use pacboard_ghosts::{Ghost, Tracker};
use pacboard_machine::{FRAME_LINES, LINE_TSTATES, Use};
use pacboard_session::Session;

use super::{GhostFilter, Point, Trigger};
use crate::language::{ArgumentError, Arguments, Formula, TokenKind};

/// A board decodes only the low byte of a port.
const PORTS: u16 = 0x100;

impl Point {
    /// The point that a whole command sets, as its [`text`](Self::text) gives it.
    pub(crate) fn of_command(command: &str, session: &Session) -> Result<Self, ArgumentError> {
        let mut arguments = Arguments::new(command);
        match arguments.take_until_space() {
            "break" => Self::read_break(&mut arguments, session),
            "watch" => Self::read_watch(&mut arguments, session),
            "log" => Self::read_log(&mut arguments, session),
            "catch" => Self::read_catch(&mut arguments, session),
            _ => Err(ArgumentError::Usage("`break`, `watch`, `log` or `catch`")),
        }
    }

    pub(crate) fn read_break(
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        let place = arguments.place(session)?;
        let subject = format!("break {}", place.text);
        let point = Self::read_ending(subject, Trigger::Execute(place.address), arguments, session);
        Ok(Self { expansions: place.expansions, ..point? })
    }

    pub(crate) fn read_watch(
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        let (mode, kinds) = if arguments.take("r") {
            ("r ", vec![Use::Read])
        } else if arguments.take("rw") || arguments.take("wr") {
            ("rw ", vec![Use::Read, Use::Write])
        } else if arguments.take("w") {
            ("w ", vec![Use::Write])
        } else {
            ("", vec![Use::Write])
        };
        arguments.knows_access = true;
        if take_io(arguments) {
            let (range, text) = arguments.range(session)?;
            if *range.end() >= PORTS {
                let (value, limit) = ((*range.end()).into(), PORTS.into());
                return Err(ArgumentError::OutOfRange { value, limit });
            }
            let kinds = match mode {
                "r " => vec![Use::Input],
                "w " => vec![Use::Output],
                _ => vec![Use::Input, Use::Output],
            };
            let subject = format!("watch {mode}io {text}");
            return Self::read_ending(subject, Trigger::Port { kinds, range }, arguments, session);
        }
        let (range, text) = arguments.range(session)?;
        let subject = format!("watch {mode}{text}");
        Self::read_ending(subject, Trigger::Access { kinds, range }, arguments, session)
    }

    pub(crate) fn read_log(
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        let place = arguments.place(session)?;
        arguments.take(",");
        if is_at_ending(arguments) {
            return Err(ArgumentError::NothingToLog);
        }
        arguments.elapsed = None;
        let start = arguments.position();
        let mut logged = vec![arguments.formula(session.symbols())?];
        while arguments.take(",") {
            logged.push(arguments.formula(session.symbols())?);
        }
        let subject = format!("log {}, {}", place.text, arguments.text_since(start));
        let point = Self::read_ending(subject, Trigger::Execute(place.address), arguments, session);
        Ok(Self { logged, expansions: place.expansions, ..point? })
    }

    pub(crate) fn read_catch(
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        if arguments.take("interrupt") || arguments.take("irq") {
            let subject = "catch interrupt".into();
            return Self::read_ending(subject, Trigger::Interrupt, arguments, session);
        }
        if !arguments.take("beam") {
            return Err(ArgumentError::Usage(
                "`catch interrupt`, `catch beam LINE [T]`, or `catch watchdog on` or `off`",
            ));
        }
        let line = read_below(FRAME_LINES, arguments, session)?;
        let mut subject = format!("catch beam {line}");
        let mut offset = line * LINE_TSTATES;
        if !is_at_ending(arguments) {
            let tstate = read_below(LINE_TSTATES, arguments, session)?;
            subject += &format!(" {tstate}");
            offset += tstate;
        }
        Self::read_ending(subject, Trigger::Beam(offset), arguments, session)
    }

    /// Reads what any point may end with: `[for GHOSTS] [at junctions] [if EXPR]`.
    fn read_ending(
        subject: String,
        trigger: Trigger,
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        let filter = GhostFilter::read(arguments, session)?;
        arguments.elapsed = None;
        let condition: Option<Formula> =
            arguments.take("if").then(|| arguments.formula(session.symbols())).transpose()?;
        arguments.end()?;
        let mut point = Self {
            number: 0,
            text: String::new(),
            enabled: true,
            hits: 0,
            hits_to_ignore: 0,
            is_restored: false,
            subject,
            trigger,
            expansions: Vec::new(),
            filter: GhostFilter::default(),
            condition,
            logged: Vec::new(),
        };
        point.set_filter(filter);
        Ok(point)
    }
}

impl GhostFilter {
    pub(crate) fn read(
        arguments: &mut Arguments,
        session: &Session,
    ) -> Result<Self, ArgumentError> {
        let mut filter = Self::default();
        loop {
            if arguments.take("for") {
                filter.ghosts.extend(read_ghosts(arguments)?);
                while arguments.take(",") {
                    filter.ghosts.extend(read_ghosts(arguments)?);
                }
            } else if arguments.take("at") {
                if !arguments.take("junction") {
                    arguments.expect("junctions")?;
                }
                filter.at_junctions = true;
            } else {
                break;
            }
        }
        if filter != Self::default() {
            Tracker::new(session.symbols())?;
        }
        Ok(filter)
    }
}

fn read_ghosts(arguments: &mut Arguments) -> Result<Vec<Ghost>, ArgumentError> {
    if arguments.take("ghosts") {
        return Ok(Ghost::ALL.into());
    }
    Ok(vec![arguments.ghost().map_err(|error| ArgumentError::NotGhosts(error.into()))?])
}

/// Takes the word `io` if a port follows it. Otherwise it is the name of a symbol.
fn take_io(arguments: &mut Arguments) -> bool {
    let start = arguments.position();
    let is_port = arguments.take("io")
        && !is_at_ending(arguments)
        && arguments
            .peek()
            .is_some_and(|next| matches!(next.kind, TokenKind::Word) || next.is("("));
    if !is_port {
        arguments.go_back_to(start);
    }
    is_port
}

fn is_at_ending(arguments: &Arguments) -> bool {
    arguments.peek().is_none_or(|token| token.is("for") || token.is("at") || token.is("if"))
}

fn read_below(
    limit: u64,
    arguments: &mut Arguments,
    session: &Session,
) -> Result<u64, ArgumentError> {
    let value = arguments.value(session)?;
    let in_range = u64::try_from(value).ok().filter(|&value| value < limit);
    in_range.ok_or(ArgumentError::OutOfRange { value, limit })
}
