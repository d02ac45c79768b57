//! Variables, registers and expressions, and the commands of the debug console.

use std::collections::HashMap;

use anyhow::{Context, ensure};
use pacboard_debugger::{ArgumentError, Debugger, Error, Inspection, Line, complete, names_in};
use pacboard_machine::Register;
use pacboard_session::Host;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::memory;
use crate::wire::Request;

const INNERMOST: usize = 1;
const BYTE_REGISTERS: [&str; 7] = ["a", "b", "c", "d", "e", "h", "l"];

/// What the editor can open, until the next stop.
#[derive(Default)]
pub(crate) struct Variables {
    /// A `variablesReference` is a position here, plus 1.
    lists: Vec<List>,
    /// For some outer frames, the moment of their call.
    callers: HashMap<usize, Option<Debugger>>,
    /// Something has been changed that the editor may be showing.
    pub(crate) are_stale: bool,
}

#[derive(Clone)]
struct List {
    frame: usize,
    /// A name and an expression for each.
    members: Vec<(String, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Arguments {
    frame_id: Option<usize>,
    variables_reference: Option<usize>,
    #[serde(default, alias = "name", alias = "text")]
    expression: String,
    value: Option<String>,
    context: Option<String>,
}

impl Variables {
    pub(crate) fn forget(&mut self) {
        *self = Self::default();
    }

    /// Keeps a list, and returns its reference. 0 means that there is nothing to open.
    fn keep(&mut self, frame: usize, members: Vec<(String, String)>) -> usize {
        if members.is_empty() {
            return 0;
        }
        self.lists.push(List { frame, members });
        self.lists.len()
    }

    fn find(&self, reference: Option<usize>) -> anyhow::Result<&List> {
        let list = reference.and_then(|reference| self.lists.get(reference.checked_sub(1)?));
        list.context("those variables are from before the latest stop")
    }

    /// The debugger that shows a frame's locals. For a caller, that is at the moment of its call.
    fn view<'a>(
        &'a mut self,
        frame: usize,
        debugger: &'a Debugger,
    ) -> anyhow::Result<&'a Debugger> {
        let Some(outwards) = frame.checked_sub(INNERMOST + 1) else { return Ok(debugger) };
        let at_call = || debugger.at_call(debugger.trail().calls.get(outwards)?);
        let caller = self.callers.entry(frame).or_insert_with(at_call);
        caller.as_ref().context("history does not reach back to that call")
    }

    /// The frame in which to work out an expression: the one asked for only if it has a local in it.
    fn frame_for(&mut self, arguments: &Arguments, debugger: &Debugger) -> usize {
        let frame = arguments.frame_id.unwrap_or(INNERMOST).max(INNERMOST);
        let mut locals = debugger.locals();
        locals.extend(self.view(frame, debugger).map(Debugger::locals).unwrap_or_default());
        let has_local =
            names_in(&arguments.expression).any(|name| locals.iter().any(|it| it == name));
        if has_local { frame } else { INNERMOST }
    }

    /// The frame and expression that a request means: a member of a list, or else an expression.
    fn subject(
        &mut self,
        arguments: &Arguments,
        debugger: &Debugger,
    ) -> anyhow::Result<(usize, String)> {
        if arguments.variables_reference.unwrap_or(0) == 0 {
            return Ok((self.frame_for(arguments, debugger), arguments.expression.clone()));
        }
        let list = self.find(arguments.variables_reference)?;
        let member = list.members.iter().find(|(name, _)| *name == arguments.expression);
        let (_, expression) = member.context("there is no such variable")?;
        Ok((list.frame, expression.clone()))
    }

    /// A value as the protocol gives it, with its text under `key`.
    fn describe(&mut self, key: &str, frame: usize, value: Inspection) -> Value {
        let mut body =
            json!({ key: value.text, "variablesReference": self.keep(frame, value.parts) });
        if let Some(bytes) = value.bytes {
            body["memoryReference"] = memory::reference(*bytes.start()).into();
        }
        body
    }

    pub(crate) fn scopes(
        &mut self,
        request: &Request,
        debugger: &Debugger,
    ) -> anyhow::Result<Value> {
        let frame = request.arguments::<Arguments>()?.frame_id.context("there is no `frameId`")?;
        let has_c = !debugger.session().symbols().c_program().is_empty();
        let view = has_c.then(|| self.view(frame, debugger).ok()).flatten();
        let locals = view.map(Debugger::locals).unwrap_or_default();
        let locals = locals.into_iter().map(|name| (name.clone(), name)).collect();
        let register = |name: &str| (name.to_owned(), format!("%{name}"));
        let whole = Register::WHOLE.map(|(name, _)| name);
        let registers = BYTE_REGISTERS.into_iter().chain(whole).map(register).collect();
        let flags = Register::FLAGS.map(|(name, _)| register(name)).into();
        let scopes = [
            (
                if frame > INNERMOST { "Locals, at the call" } else { "Locals" },
                self.keep(frame, locals),
            ),
            ("Globals", self.keep(INNERMOST, debugger.globals())),
            ("Registers", self.keep(INNERMOST, registers)),
            ("Flags", self.keep(INNERMOST, flags)),
        ];
        let scopes = scopes.into_iter().filter(|&(_, reference)| reference > 0).map(|(name, reference)| {
            json!({ "name": name, "variablesReference": reference, "expensive": false })
        });
        Ok(json!({ "scopes": Vec::from_iter(scopes) }))
    }

    pub(crate) fn list(&mut self, request: &Request, debugger: &Debugger) -> anyhow::Result<Value> {
        let reference = request.arguments::<Arguments>()?.variables_reference;
        let List { frame, members } = self.find(reference)?.clone();
        let mut variables = Vec::new();
        for (name, expression) in members {
            let view = self.view(frame, debugger)?;
            let mut variable = match view.inspect(&expression) {
                Ok(value) => self.describe("value", frame, value),
                Err(error) => {
                    json!({ "value": format!("unknown ({error})"), "variablesReference": 0 })
                }
            };
            // A wide register may be a pointer.
            let register = expression.strip_prefix('%').and_then(Register::named);
            if let Some(register @ Register::Word(_)) = register {
                let address = debugger.session().machine().registers().get(register);
                variable["memoryReference"] = memory::reference(address).into();
            }
            (variable["name"], variable["evaluateName"]) = (name.into(), expression.into());
            variables.push(variable);
        }
        Ok(json!({ "variables": variables }))
    }

    pub(crate) fn assign(
        &mut self,
        request: &Request,
        debugger: &mut Debugger,
    ) -> anyhow::Result<Value> {
        let arguments: Arguments = request.arguments()?;
        let (frame, target) = self.subject(&arguments, debugger)?;
        ensure!(
            frame <= INNERMOST,
            "a caller's locals are shown as they were. Step out to change one"
        );
        let value = arguments.value.context("there is no `value`")?;
        debugger.assign(&target, &value)?;
        self.are_stale = true;
        Ok(self.describe("value", frame, debugger.inspect(&target)?))
    }

    /// In the debug console, a line is a command if it starts with one, unless it is only the name
    /// of a C variable: `n` or `d` would otherwise step, or delete every point.
    pub(crate) fn evaluate(
        &mut self,
        request: &Request,
        debugger: &mut Debugger,
        host: &mut dyn Host,
    ) -> anyhow::Result<Value> {
        let arguments: Arguments = request.arguments()?;
        let frame = self.frame_for(&arguments, debugger);
        let name = arguments.expression.trim();
        let is_variable = names_in(name).eq([name])
            && !debugger.is_in_routine()
            && self.view(frame, debugger).is_ok_and(|view| view.show(name).is_ok());
        let mut as_command = None;
        if arguments.context.as_deref() == Some("repl") && !is_variable {
            match carry_out(&arguments.expression, debugger, host) {
                Ok(result) => {
                    self.are_stale = true;
                    return Ok(json!({ "result": result, "variablesReference": 0 }));
                }
                Err(error) if is_no_command(&error) => as_command = Some(error),
                Err(error) => return Err(error.into()),
            }
        }
        let value = self.view(frame, debugger)?.inspect(&arguments.expression);
        let value = value.map_err(|error| match error {
            Error::Argument(_) => as_command.unwrap_or(error),
            _ => error,
        })?;
        Ok(self.describe("result", frame, value))
    }

    pub(crate) fn complete(request: &Request, debugger: &Debugger) -> anyhow::Result<Value> {
        let line = request.arguments::<Arguments>()?.expression;
        let (_, words) = complete(&line, debugger.session().symbols());
        Ok(json!({ "targets": Vec::from_iter(words.iter().map(|word| json!({ "label": word }))) }))
    }

    /// A data breakpoint's `dataId` is its range, as `watch` takes it.
    pub(crate) fn data_breakpoint(
        &mut self,
        request: &Request,
        debugger: &Debugger,
    ) -> anyhow::Result<Value> {
        let (frame, expression) = self.subject(&request.arguments()?, debugger)?;
        let Some(bytes) = self.view(frame, debugger)?.inspect(&expression)?.bytes else {
            return Ok(json!({ "dataId": null, "description": "Only memory can be watched" }));
        };
        // A variable is watched by its name, so that it is found again in the next build.
        let is_local = self
            .view(frame, debugger)?
            .locals()
            .iter()
            .any(|it| names_in(&expression).any(|name| name == it));
        let symbol = debugger.session().symbols().nearest(*bytes.start()).filter(|_| !is_local);
        let place = |address: &u16| match symbol {
            Some(symbol) => format!("\"{}\"+${:X}", symbol.name, address - symbol.value),
            None => format!("${address:04X}"),
        };
        Ok(json!({
            "dataId": format!("{}..{}", place(bytes.start()), place(bytes.end())),
            "description": expression,
            "accessTypes": ["read", "write", "readWrite"],
            "canPersist": symbol.is_some(),
        }))
    }
}

/// Carries out each line, and returns what they say.
fn carry_out(text: &str, debugger: &mut Debugger, host: &mut dyn Host) -> Result<String, Error> {
    for line in text.lines() {
        debugger.start(line, host)?;
    }
    let lines = debugger.take_output().into_iter().map(|(Line::Result(it) | Line::Note(it))| it);
    Ok(Vec::from_iter(lines).join("\n"))
}

fn is_no_command(error: &Error) -> bool {
    matches!(
        error,
        Error::UnknownCommand(_)
            | Error::MisspeltCommand { .. }
            | Error::Usage(_)
            | Error::Argument(ArgumentError::Ambiguous { .. })
    )
}
