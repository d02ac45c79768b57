//! The editor's breakpoints. Each is one of the debugger's points, and has its number.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use pacboard_debugger::{Debugger, HitCount, Rule};
use pacboard_files::is_same_file;
use pacboard_symbols::{SourceFile, Symbols};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::wire::Request;
use crate::{Client, memory};

/// A request replaces all the breakpoints of its kind, or of its source file.
#[derive(Default)]
pub(crate) struct Breakpoints {
    groups: BTreeMap<Group, Vec<Breakpoint>>,
    /// The debugger's, when the editor was last told of them.
    revision: u64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    /// With the file's name, as `break` takes it.
    Lines(String),
    Functions,
    Instructions,
    Data,
}

struct Breakpoint {
    wish: Wish,
    number: usize,
    /// What the editor was last told of it.
    told: Value,
}

/// A breakpoint of any kind, as the editor asks for it.
#[derive(Clone, Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct Wish {
    line: Option<u32>,
    name: Option<String>,
    instruction_reference: Option<String>,
    offset: Option<i32>,
    data_id: Option<String>,
    access_type: Option<String>,
    condition: Option<String>,
    hit_condition: Option<String>,
    log_message: Option<String>,
}

#[derive(Deserialize)]
struct Arguments {
    source: Option<Source>,
    breakpoints: Option<Vec<Wish>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Source {
    path: Option<String>,
    source_reference: Option<usize>,
}

impl Breakpoints {
    pub(crate) fn set(
        &mut self,
        request: &Request,
        debugger: &mut Debugger,
        client: &Client,
    ) -> anyhow::Result<Value> {
        let Arguments { source, breakpoints } = request.arguments()?;
        let wishes = breakpoints.unwrap_or_default();
        let group = match request.command.as_str() {
            "setFunctionBreakpoints" => Group::Functions,
            "setInstructionBreakpoints" => Group::Instructions,
            "setDataBreakpoints" => Group::Data,
            _ => match source.context("there is no `source`")?.name(debugger.session().symbols()) {
                Ok(name) => Group::Lines(name),
                Err(error) => {
                    return Ok(json!({ "breakpoints": vec![refusal(&error); wishes.len()] }));
                }
            },
        };

        // One that is asked for again keeps its count of hits.
        let mut old = self.groups.remove(&group).unwrap_or_default();
        let (mut new, mut replies) = (Vec::new(), Vec::new());
        for wish in wishes {
            let same = old.iter().position(|it| it.wish == wish && exists(it.number, debugger));
            let kept = same.map(|position| Ok(old.swap_remove(position).number));
            match kept.unwrap_or_else(|| wish.add(&group, debugger, client)) {
                Ok(number) => {
                    let told = status(number, &wish, &group, debugger, client);
                    replies.push(told.clone());
                    new.push(Breakpoint { wish, number, told });
                }
                Err(error) => replies.push(refusal(&error)),
            }
        }
        for breakpoint in old {
            debugger.remove_point(breakpoint.number);
        }
        self.groups.insert(group, new);
        Ok(json!({ "breakpoints": replies }))
    }

    /// Tells the editor of each that a new build or a command has moved, woken or removed.
    pub(crate) fn report_changes(&mut self, debugger: &Debugger, client: &Client) {
        if std::mem::replace(&mut self.revision, debugger.kept_revision()) == self.revision {
            return;
        }
        for (group, breakpoints) in &mut self.groups {
            for Breakpoint { wish, number, told } in breakpoints {
                let status = status(*number, wish, group, debugger, client);
                if std::mem::replace(told, status) != *told {
                    client.event("breakpoint", json!({ "reason": "changed", "breakpoint": told }));
                }
            }
        }
    }

    /// The protocol's word for a stop at this point.
    pub(crate) fn kind_of(&self, number: usize) -> &'static str {
        let group = self.groups.iter().find(|(_, all)| all.iter().any(|it| it.number == number));
        match group {
            Some((Group::Functions, _)) => "function breakpoint",
            Some((Group::Instructions, _)) => "instruction breakpoint",
            Some((Group::Data, _)) => "data breakpoint",
            _ => "breakpoint",
        }
    }
}

impl Source {
    /// The name by which the debugger knows this file, or will in a build that has it.
    fn name(self, symbols: &Symbols) -> anyhow::Result<String> {
        let files = symbols.sources().files();
        if let Some(file) = self.source_reference.and_then(|it| files.get(it.checked_sub(1)?)) {
            return Ok(file.name.clone());
        }
        let path = self.path.context("the source has no path")?;
        let is_it = |file: &&SourceFile| {
            file.path.as_ref().is_some_and(|it| is_same_file(it, Path::new(&path)))
        };
        if let Some(file) = files.iter().find(is_it) {
            return Ok(file.name.clone());
        }
        let has_namesake = symbols.sources().named(&path).any(|file| file.path.is_some());
        ensure!(!has_namesake, "the program was built from another file of this name");
        Ok(path)
    }
}

impl Wish {
    fn add(
        &self,
        group: &Group,
        debugger: &mut Debugger,
        client: &Client,
    ) -> anyhow::Result<usize> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let count = given(&self.hit_condition).map(|text| {
            HitCount::parse(&text).ok_or(anyhow!("write a hit count as 5, >= 5 or % 5"))
        });
        let (condition, message) = (given(&self.condition), given(&self.log_message));
        let rule = Rule { condition, count: count.transpose()?, message };
        let command = self.command(group, client).context("it does not say where it is")?;
        Ok(debugger.add_point(&command, rule)?)
    }

    fn command(&self, group: &Group, client: &Client) -> Option<String> {
        Some(match group {
            Group::Lines(file) => format!("break \"{file}\":{}", client.line_in(self.line?)),
            Group::Functions => format!("break {}", self.name.as_ref()?),
            Group::Instructions => {
                let address =
                    memory::address(self.instruction_reference.as_ref()?, self.offset).ok()?;
                format!("break ${:04X}", u16::try_from(address).ok()?)
            }
            Group::Data => {
                let mode = match self.access_type.as_deref() {
                    Some("read") => "r",
                    Some("readWrite") => "rw",
                    _ => "w",
                };
                format!("watch {mode} {}", self.data_id.as_ref()?)
            }
        })
    }
}

fn exists(number: usize, debugger: &Debugger) -> bool {
    debugger.points().iter().any(|point| point.number == number)
}

fn refusal(error: &anyhow::Error) -> Value {
    json!({ "verified": false, "message": error.to_string() })
}

/// Whether a point is set and where, as the protocol says that.
fn status(
    number: usize,
    wish: &Wish,
    group: &Group,
    debugger: &Debugger,
    client: &Client,
) -> Value {
    let Some(point) = debugger.points().iter().find(|it| it.number == number && it.enabled) else {
        let dormant = debugger.dormant_points().iter().find(|point| point.number == number);
        let reason = dormant.map_or("a command has switched it off", |point| &point.reason);
        return json!({ "id": number, "verified": false, "message": reason });
    };
    let mut status = json!({ "id": number, "verified": true });
    if let Some(address) = point.address() {
        status["instructionReference"] = memory::reference(address).into();
    }
    if let (Group::Lines(name), Some(wanted)) = (group, wish.line)
        && let Some(file) = debugger.session().symbols().sources().named(name).next()
        && let Some((&line, _)) = file.addresses.range(client.line_in(wanted)..).next()
    {
        status["line"] = client.line_out(line).into();
    }
    status
}
