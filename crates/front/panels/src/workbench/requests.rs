//! Carrying out what the panels ask for.

use pacboard_debugger::{Debugger, Goal};
use pacboard_machine::{CPU_HZ, Use};
use pacboard_session::Host;

use super::Workbench;
use crate::panel::Panel;
use crate::theme;
use crate::view::Request;

/// How far a hurried run goes at once. Tidepool's first demonstration starts well within it.
const HURRIED_TSTATES: u64 = 30 * CPU_HZ;

impl Workbench {
    /// Whatever follows the start of a run waits for the next call.
    pub(super) fn apply_requests(&mut self, debugger: &mut Debugger, host: &mut dyn Host) {
        let was_running = debugger.is_running();
        while debugger.is_running() == was_running
            && let Some(request) = self.next_request(debugger)
        {
            self.has_news = true;
            self.apply(request, debugger, host);
        }
    }

    /// During a search of history, commands wait for its end, as they would in a script.
    fn next_request(&mut self, debugger: &Debugger) -> Option<Request> {
        let has_job = debugger.progress().is_some();
        let index = self.requests.iter().position(|request| !(has_job && request.is_command()))?;
        self.requests.remove(index)
    }

    fn apply(&mut self, request: Request, debugger: &mut Debugger, host: &mut dyn Host) {
        match request {
            Request::Command(line) => self.execute(&line, debugger, host),
            Request::Hurry => {
                self.execute("continue", debugger, host);
                if let Err(error) = debugger.run(debugger.session().now() + HURRIED_TSTATES, host) {
                    self.complain(&error.to_string());
                }
                self.drain_output(debugger);
            }
            Request::RunTo(time) => {
                if let Err(error) = debugger.pursue(Goal::Moment(time)) {
                    self.complain(&error.to_string());
                }
            }
            Request::Complain(error) => self.complain(&error),
            Request::Pause => {
                if debugger.progress().is_some() {
                    self.requests.retain(|request| !request.is_command());
                }
                debugger.pause();
            }
            Request::Ask(question) => self.question.insert(question).open(&self.context),
            Request::EditRoutine(address) => self.editor.open(address, debugger, &self.context),
            Request::Assemble(address, text) => {
                let outcome = debugger.write_routine(address, &text);
                self.drain_output(debugger);
                if let Err(error) = outcome {
                    self.complain(&error.to_string());
                }
            }
            Request::DownloadPatch => self.wants_patch = true,
            Request::Show(panel) => self.bring_forward(panel),
            Request::ShowCode(address) => {
                self.place
                    .jump_to(debugger.session().machine().first_mirror(address, Use::Execute));
                self.show_cursor(debugger);
            }
            Request::ShowEarlierCode => {
                self.place.go_back();
                self.show_cursor(debugger);
            }
            Request::ShowMemory(address) => {
                self.panels.memory.reveal(address);
                self.bring_forward(Panel::Memory);
            }
            Request::Layout(name) => self.choose_layout(name),
        }
    }

    /// Brings the disassembly forward, unless the source is being read and has the cursor's line.
    fn show_cursor(&mut self, debugger: &Debugger) {
        let sources = debugger.session().symbols().sources();
        let has_source = self.place.cursor.is_some_and(|cursor| sources.around(cursor).is_some());
        if !(has_source && self.is_in_source()) {
            self.bring_forward(Panel::Disassembly);
        }
    }

    fn execute(&mut self, line: &str, debugger: &mut Debugger, host: &mut dyn Host) {
        self.panels.console.echo(line);
        let outcome = debugger.start(line, host);
        // Otherwise the buttons' commands would be taken for lines of it.
        if let Some(address) = debugger.abandon_routine() {
            self.editor.open(address, debugger, &self.context);
        }
        self.drain_output(debugger);
        if let Err(error) = outcome {
            self.complain(&error.to_string());
        }
    }

    fn complain(&mut self, error: &str) {
        self.say(&format!("error: {error}"), theme::RED);
        self.bring_forward(Panel::Console);
    }
}
