//! The conversation with an editor, from `initialize` to `disconnect`.

use std::io::{BufReader, Read, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{anyhow, bail};
use pacboard_debugger::{Back, Debugger, Event, Goal, Line, Script, StopReason};
use pacboard_machine::Time;
use pacboard_session::Host;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::breakpoints::Breakpoints;
use crate::variables::Variables;
use crate::wire::{self, Message, Request};
use crate::{Client, memory, stack};

/// The Z80.
const THREAD: u32 = 1;
/// How many messages are read before they are needed.
const READ_AHEAD: usize = 64;
const POLL_INTERVAL: Duration = Duration::from_millis(50);
const CAPABILITIES: [&str; 16] = [
    "supportsCompletionsRequest",
    "supportsConditionalBreakpoints",
    "supportsConfigurationDoneRequest",
    "supportsDataBreakpoints",
    "supportsDisassembleRequest",
    "supportsEvaluateForHovers",
    "supportsFunctionBreakpoints",
    "supportsHitConditionalBreakpoints",
    "supportsInstructionBreakpoints",
    "supportsLogPoints",
    "supportsReadMemoryRequest",
    "supportsSetExpression",
    "supportsSetVariable",
    "supportsStepBack",
    "supportsSteppingGranularity",
    "supportsWriteMemoryRequest",
];

/// What the editor wants to debug.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct LaunchRequest {
    /// What to run. With none, it is the built-in game.
    pub program: Option<String>,
    /// The options of `pacboard debug`.
    pub args: Vec<String>,
    /// The folder in which relative paths start.
    pub cwd: Option<PathBuf>,
    stop_on_entry: bool,
}

/// Serves one editor.
pub struct Adapter {
    client: Client,
    inbox: Receiver<Message>,
    /// A message that has been waited for, and not yet dealt with.
    next: Option<Message>,
    has_editor: bool,
    takes_invalidation: bool,
    /// The `launch` request, until it has been answered.
    launch: Option<Request>,
    /// This is answered last, when the run's files are whole, as the editor may then end the process.
    disconnect: Option<Request>,
    stops_on_entry: bool,
    /// The editor has set its breakpoints, so the program may run.
    is_configured: bool,
    script: Option<Script>,
    told: Told,
    breakpoints: Breakpoints,
    variables: Variables,
}

/// What the editor knows of the run.
#[derive(Default)]
struct Told {
    is_running: bool,
    /// Helix steps only a thread that it has been told of since the last `continued`.
    has_thread: bool,
    stop_count: u64,
    /// `None` until the first run has begun.
    restart_count: Option<u64>,
    now: Time,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Initialize {
    lines_start_at1: Option<bool>,
    supports_invalidated_event: Option<bool>,
}

#[derive(Deserialize)]
struct Step {
    granularity: Option<String>,
}

impl Adapter {
    /// Starts to listen. A thread waits for the input, so that the game need not.
    pub fn new(input: impl Read + Send + 'static, output: impl Write + Send + 'static) -> Self {
        let (sender, inbox) = mpsc::sync_channel(READ_AHEAD);
        std::thread::spawn(move || {
            let mut input = BufReader::new(input);
            while wire::read(&mut input).is_some_and(|message| sender.send(message).is_ok()) {}
        });
        Self {
            client: Client::new(Box::new(output)),
            inbox,
            next: None,
            has_editor: true,
            takes_invalidation: false,
            launch: None,
            disconnect: None,
            stops_on_entry: false,
            is_configured: false,
            script: None,
            told: Told::default(),
            breakpoints: Breakpoints::default(),
            variables: Variables::default(),
        }
    }

    /// Where the run's own output is to go.
    pub fn client(&self) -> Client {
        self.client.clone()
    }

    /// Returns when a message has come, or after `time`.
    pub fn wait(&mut self, time: Duration) {
        if self.next.is_none() {
            let received = self.inbox.recv_timeout(time);
            self.has_editor &= !matches!(received, Err(RecvTimeoutError::Disconnected));
            self.next = received.ok();
        }
    }

    /// The next request, if one comes in `time`. Those that need no program are answered here.
    fn next_request(&mut self, time: Duration) -> Option<Request> {
        while self.has_editor {
            self.wait(time);
            match self.next.take()? {
                Err((request, error)) => self.client.respond(&request, Err(error)),
                Ok(request) if request.command == "initialize" => {
                    let reply = self.initialize(&request);
                    self.client.respond(&request, reply);
                }
                Ok(request) if request.command == "disconnect" => {
                    (self.disconnect, self.has_editor) = (Some(request), false);
                }
                Ok(request) => return Some(request),
            }
        }
        None
    }

    fn initialize(&mut self, request: &Request) -> anyhow::Result<Value> {
        let editor: Initialize = request.arguments()?;
        self.client.count_lines_from(editor.lines_start_at1.unwrap_or(true).into());
        self.takes_invalidation = editor.supports_invalidated_event == Some(true);
        Ok(Value::from_iter(CAPABILITIES.map(|name| (name, true))))
    }

    /// Answers the editor until it asks for a program, or goes, or the host is interrupted.
    pub fn wait_for_launch(&mut self, is_interrupted: fn() -> bool) -> Option<LaunchRequest> {
        while self.has_editor && !is_interrupted() {
            let Some(request) = self.next_request(POLL_INTERVAL) else { continue };
            let launch = match request.command.as_str() {
                "launch" => request.arguments::<LaunchRequest>(),
                "attach" => {
                    Err(anyhow!("pacboard runs the program itself. Use a `launch` request"))
                }
                _ => Err(anyhow!("no program has been launched")),
            };
            match launch {
                Ok(launch) => {
                    (self.launch, self.stops_on_entry) = (Some(request), launch.stop_on_entry);
                    return Some(launch);
                }
                Err(error) => self.client.respond(&request, Err(error)),
            }
        }
        if let Some(request) = self.disconnect.take() {
            self.client.respond(&request, Ok(json!({})));
        }
        None
    }

    /// Gives commands to carry out at the start, in place of running the program.
    pub fn set_script(&mut self, script: Option<Script>) {
        self.script = script;
    }

    /// Says that the run has ended, or could not start. The editor may then launch another.
    pub fn finish(&mut self, failure: Option<String>, exit_status: u8) {
        if let Some(request) = self.launch.take() {
            return self.client.respond(&request, Err(anyhow!(failure.unwrap_or_default())));
        }
        if let Some(failure) = failure {
            self.client.print(&format!("{failure}\n"));
        }
        if self.has_editor {
            self.client.end_line();
            self.client.event("exited", json!({ "exitCode": exit_status }));
            self.client.event("terminated", json!({}));
        }
        (self.is_configured, self.told, self.breakpoints) = Default::default();
    }

    /// Tells the editor what has happened, and does what it has asked.
    pub fn turn(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        debugger.stop_quietly();
        if let Some(request) = self.launch.take() {
            debugger.pause();
            self.client.respond(&request, Ok(json!({})));
            self.client.event("initialized", json!({}));
        }
        self.report(debugger, host);
        while !debugger.is_finished()
            && let Some(request) = self.next_request(Duration::ZERO)
        {
            let reply = self.answer(&request, debugger, host);
            self.client.respond(&request, reply);
            self.report(debugger, host);
        }
        if !self.has_editor {
            debugger.quit();
        }
    }

    fn answer(
        &mut self,
        request: &Request,
        debugger: &mut Debugger,
        host: &mut dyn Host,
    ) -> anyhow::Result<Value> {
        let client = &self.client;
        match request.command.as_str() {
            "setBreakpoints"
            | "setFunctionBreakpoints"
            | "setInstructionBreakpoints"
            | "setDataBreakpoints" => return self.breakpoints.set(request, debugger, client),
            "threads" => return Ok(json!({ "threads": [{ "id": THREAD, "name": "Z80" }] })),
            "stackTrace" => return stack::trace(request, debugger, client),
            "source" => return stack::source(request, debugger),
            "scopes" => return self.variables.scopes(request, debugger),
            "variables" => return self.variables.list(request, debugger),
            "dataBreakpointInfo" => return self.variables.data_breakpoint(request, debugger),
            "completions" => return Variables::complete(request, debugger),
            "readMemory" => return memory::read(request, debugger),
            "disassemble" => return memory::disassemble(request, debugger, client),
            "evaluate" => return self.variables.evaluate(request, debugger, host),
            "setVariable" | "setExpression" => return self.variables.assign(request, debugger),
            "writeMemory" => {
                self.variables.are_stale = true;
                return memory::write(request, debugger);
            }
            "setExceptionBreakpoints" => {}
            "configurationDone" => self.is_configured = true,
            "pause" => {
                self.script = None;
                debugger.pause();
            }
            "continue" | "next" | "stepIn" | "stepOut" | "stepBack" | "reverseContinue" => {
                go(request, debugger)?;
                self.told.is_running = true;
            }
            "launch" | "attach" => bail!("a program has been launched already"),
            other => bail!("pacboard has no request `{other}`"),
        }
        Ok(json!({}))
    }

    /// Tells the editor whatever has changed, whoever changed it: the window has keys too.
    fn report(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        self.print_output(debugger);
        self.breakpoints.report_changes(debugger, &self.client);
        if !self.is_configured {
            self.told.stop_count = debugger.stop_count();
            return;
        }
        let has_restarted = self.told.restart_count != Some(debugger.restart_count());
        let is_at_entry = has_restarted
            && (self.told.stop_count == debugger.stop_count()
                || debugger.stop_reasons() == [StopReason::Reloaded]);
        if is_at_entry && !debugger.is_running() && !self.stops_on_entry && self.script.is_none() {
            debugger.set_out();
        }
        let was_in_script = self.script.is_some();
        self.follow_script(debugger, host);

        let has_moved = self.told.stop_count != debugger.stop_count()
            || self.told.now != debugger.session().now();
        if debugger.is_running() {
            // A search for something to print is no run.
            if debugger.progress().is_some() {
                return;
            }
            if !std::mem::replace(&mut self.told.is_running, true) {
                self.told.has_thread = false;
                self.client.event("continued", json!({ "threadId": THREAD }));
            }
        } else if has_moved || has_restarted || was_in_script || self.told.is_running {
            self.report_stop(debugger, is_at_entry && !was_in_script);
        } else if std::mem::take(&mut self.variables.are_stale) && self.takes_invalidation {
            self.client.event("invalidated", json!({}));
        }
        self.told.stop_count = debugger.stop_count();
        self.told.restart_count = Some(debugger.restart_count());
        self.told.now = debugger.session().now();
    }

    fn follow_script(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        // The host that runs the debugger has printed the cause.
        self.script.take_if(|script| script.is_under_way() && debugger.has_run_failed());
        while !debugger.is_running()
            && let Some(script) = &mut self.script
        {
            let outcome = script.step(debugger, |debugger, line| debugger.start(line, host));
            self.print_output(debugger);
            match outcome {
                Some(Ok(())) => {}
                Some(Err(error)) => self.client.print(&format!("{error}\n")),
                None => self.script = None,
            }
        }
    }

    fn print_output(&self, debugger: &mut Debugger) {
        for Line::Result(text) | Line::Note(text) in debugger.take_output() {
            self.client.print(&format!("{text}\n"));
        }
    }

    fn report_stop(&mut self, debugger: &Debugger, is_at_entry: bool) {
        self.client.end_line();
        self.variables.forget();
        self.told.is_running = false;
        let is_news = self.told.stop_count != debugger.stop_count();
        let reasons = if is_news { debugger.stop_reasons() } else { &[] };
        let hits = reasons.iter().filter_map(|reason| match reason {
            StopReason::Hit(hit) => Some(hit.number),
            _ => None,
        });
        let hits = Vec::from_iter(hits);
        let reason = match reasons.first() {
            _ if is_at_entry => "entry",
            None | Some(StopReason::Returned { .. } | StopReason::HistoryStart) => "step",
            Some(StopReason::Hit(hit)) => self.breakpoints.kind_of(hit.number),
            Some(StopReason::Assertion(_) | StopReason::Watchdog { .. }) => "exception",
            Some(StopReason::Verdict { passed: false }) => "exception",
            Some(_) => "pause",
        };
        let mut body = json!({ "reason": reason, "threadId": THREAD, "hitBreakpointIds": hits });
        body["allThreadsStopped"] = true.into();
        let is_plain = |reason: &StopReason| match reason {
            StopReason::Hit(hit) => hit.event == Event::Breakpoint && hit.condition_error.is_none(),
            other => matches!(other, StopReason::Paused | StopReason::Reloaded),
        };
        if !reasons.iter().all(is_plain) {
            self.client.print(&format!("{}\n", debugger.describe_stop()));
            body["text"] = debugger.describe_stop().into();
        }
        if !std::mem::replace(&mut self.told.has_thread, true) {
            self.client.event("thread", json!({ "reason": "started", "threadId": THREAD }));
        }
        self.client.event("stopped", body);
    }
}

/// Sets out forwards or backwards. A program with no source goes by instructions.
fn go(request: &Request, debugger: &mut Debugger) -> anyhow::Result<()> {
    let step: Step = request.arguments()?;
    let has_source = !debugger.session().symbols().sources().files().is_empty();
    let by_line = has_source && step.granularity.as_deref() != Some("instruction");
    let goal = match request.command.as_str() {
        "stepIn" if by_line => Goal::Statements(1),
        "stepIn" => Goal::Steps(1),
        "next" if by_line => Goal::Over(1),
        "next" => Goal::Next(1),
        "stepOut" => Goal::Finish,
        "continue" => Goal::Continue,
        command => {
            let by_step = if by_line { Back::Line } else { Back::Step };
            debugger.go_back(if command == "stepBack" { by_step } else { Back::Hit });
            return Ok(());
        }
    };
    if matches!(goal, Goal::Over(_) | Goal::Finish) {
        while debugger.survey() {}
    }
    Ok(debugger.pursue(goal)?)
}
