//! One board under a debugger. `pacboard.Board` is written round it.

mod origin;
mod report;
mod work;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pacboard_debugger::{Debugger, Error, Goal, Kept, StopReason, SuspendedRun};
use pacboard_files::{Files, Kind, encode_png, shown};
use pacboard_machine::{Buttons, Register, Registers, Time};
use pacboard_session::{Edit, Replay, Session, parse_buttons};
use pyo3::prelude::*;
use pyo3::sync::MutexExt;

use crate::listener::{Listener, Printed, Slice};
use crate::options::Keywords;
use crate::refused;
use crate::screen::Screen;
use origin::{NamedBytes, Origin};
pub(crate) use report::Report;
use report::{DecisionRow, decision_row};
use work::Work;

/// What errors call a state that came as bytes.
const BYTES: &str = "these bytes";
const NEVER: Time = Time(u64::MAX);

#[pyclass(frozen, module = "pacboard._core")]
pub(crate) struct Core {
    origin: Arc<Origin>,
    /// The labels and comments that it has from the board that it is a copy of.
    inherited_notes: Vec<String>,
    state: Mutex<State>,
}

struct State {
    debugger: Debugger,
    listener: Listener,
    screen: Screen<3>,
    /// Runs that have been set aside, each with any registers to put back.
    suspended: Vec<(SuspendedRun, Option<Registers>)>,
}

impl State {
    fn session(&self) -> &Session {
        self.debugger.session()
    }

    fn start(&mut self, line: &str) -> Result<(), Error> {
        let stops = self.debugger.stop_count();
        self.debugger.start(line, &mut ())?;
        self.note_any_jump(stops);
        self.debugger
            .shortfall()
            .filter(|_| self.debugger.stop_count() != stops)
            .map_or(Ok(()), Err)
    }

    fn load(&mut self, name: &str, bytes: &[u8]) -> PyResult<()> {
        self.debugger.load_state(name, bytes).map_err(refused)?;
        self.debugger.take_output();
        self.listener.printed.forget_after(Time(0));
        Ok(())
    }

    /// The console shows only what has led to the present. `stops` is the debugger's count before.
    fn note_any_jump(&mut self, stops: u64) {
        if self.debugger.stop_count() == stops {
            return;
        }
        let is_loaded = self.debugger.stop_reasons().contains(&StopReason::Loaded);
        let since = if is_loaded { Time(0) } else { self.session().now() };
        self.listener.printed.forget_after(since);
    }

    /// The width, and the screen as far as the beam has drawn it.
    fn rgb(&mut self) -> (usize, &[u8]) {
        let session = self.debugger.session();
        let machine = session.machine();
        let (width, _) = machine.picture().size();
        if session.is_at_frame_start() {
            (width, self.screen.bytes_of(machine.picture()))
        } else {
            (width, self.screen.bytes_of(&machine.picture_so_far()))
        }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        // A trace gets its name only when it is closed. Nobody is left to hear of a failure.
        let _ = self.debugger.execute("trace off", &mut ());
    }
}

impl Core {
    fn with(origin: Arc<Origin>, session: Session, inherited_notes: Vec<String>) -> Self {
        let mut debugger = origin.launch.debugger(session, None);
        // A reset gives a warning, and the run goes on.
        debugger.execute("catch watchdog off", &mut ()).expect("it is a command");
        let (listener, screen) = Default::default();
        let state = Mutex::new(State { debugger, listener, screen, suspended: Vec::new() });
        Self { origin, inherited_notes, state }
    }

    /// A board with the same program, which runs `session`.
    pub(crate) fn sibling(&self, py: Python, session: Session) -> Self {
        Self::with(self.origin.clone(), session, self.notes(py))
    }

    pub(crate) fn fork_unwatched(&self, py: Python) -> Session {
        self.state(py).session().fork_unwatched()
    }

    fn notes(&self, py: Python) -> Vec<String> {
        [self.inherited_notes.clone(), self.state(py).debugger.kept().notes].concat()
    }

    fn state(&self, py: Python) -> MutexGuard<'_, State> {
        self.state.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner)
    }

    /// Does something slow, while Python's other threads run.
    fn detached<T: Send>(&self, py: Python, work: impl FnOnce(&mut State) -> T + Send) -> T {
        py.detach(|| work(&mut self.state.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    fn write(&self, path: Option<PathBuf>, kind: Kind, bytes: &[u8]) -> PyResult<()> {
        path.map_or(Ok(()), |path| self.origin.gate.write(&path, kind, bytes).map_err(refused))
    }
}

#[pymethods]
impl Core {
    /// With `files`, it reads those and not the disk.
    #[new]
    fn new(py: Python, keywords: Keywords, files: Option<NamedBytes>) -> PyResult<Self> {
        let options = keywords.into_options()?;
        let (origin, session) = py.detach(|| Origin::start(options, files))?;
        Ok(Self::with(Arc::new(origin), session, Vec::new()))
    }

    fn copy(&self, py: Python) -> Self {
        let state = self.state(py);
        let (session, printed) = (state.session().clone(), state.listener.printed.clone());
        let work = work::of(&state.debugger);
        drop(state);
        let copy = self.sibling(py, session);
        work::restore(&mut copy.state(py).debugger, work);
        copy.state(py).listener.printed = printed;
        copy
    }

    /// Where the program was found, and its files as they were then.
    fn program(&self) -> PyResult<(Option<OsString>, NamedBytes)> {
        self.origin.program()
    }

    /// The state, the inputs that are still to come, and the labels and comments.
    fn pack(&self, py: Python) -> (Vec<u8>, String, Vec<String>) {
        let notes = self.notes(py);
        let state = self.state(py);
        (state.session().state(), state.session().replay_with_future().to_string(), notes)
    }

    fn unpack(&self, py: Python, bytes: &[u8], inputs: &str, notes: Vec<String>) -> PyResult<()> {
        self.load_state(py, bytes)?;
        let debugger = &mut self.state(py).debugger;
        debugger.session_mut().play(Replay::parse(BYTES, inputs).map_err(refused)?.journal());
        if !notes.is_empty() {
            debugger.restore(&Kept { notes, ..Kept::default() });
        }
        Ok(())
    }

    fn work(&self, py: Python) -> Work {
        work::of(&self.state(py).debugger)
    }

    fn set_work(&self, py: Python, work: Work) {
        work::restore(&mut self.state(py).debugger, work);
    }

    /// The console's bytes, and the verdict.
    fn printed(&self, py: Python) -> (Vec<u8>, Option<bool>) {
        let printed = &self.state(py).listener.printed;
        (printed.bytes().collect(), printed.verdict())
    }

    fn set_printed(&self, py: Python, console: &[u8], verdict: Option<bool>) {
        let mut state = self.state(py);
        state.listener.printed = Printed::at(state.session().now(), console, verdict);
    }

    fn title(&self) -> String {
        self.origin.launch.title()
    }

    fn load_warnings(&self) -> Vec<String> {
        self.origin.launch.notes().into()
    }

    // Running.

    fn hold(&self, py: Python, buttons: Vec<String>) -> PyResult<()> {
        let add = |held, text: &String| parse_buttons(text).map(|more| held | more);
        let held = buttons.iter().try_fold(Buttons::NONE, add).map_err(refused)?;
        self.state(py).debugger.session_mut().hold(held);
        Ok(())
    }

    /// Starts a debugger's command, which `proceed` goes on with.
    fn start(&self, py: Python, line: &str) -> PyResult<()> {
        self.detached(py, |state| state.start(line)).map_err(refused)
    }

    /// A command that has to arrive somewhere may take this many frames.
    fn allow(&self, py: Python, frames: u64) {
        self.state(py).debugger.allow_each_run(frames);
    }

    /// Runs towards the frame `end`, or else goes on with the command. It returns after a slice of
    /// time, or when there is something for Python to do.
    fn proceed(&self, py: Python, end: Option<u64>) -> PyResult<Report> {
        let report = self.detached(py, |state| {
            let stops = state.debugger.stop_count();
            if end.is_some() {
                // This goal is never reached, because describing a stop would slow short runs.
                state.debugger.pursue(Goal::Time(NEVER))?;
            }
            let mut slice = Slice::new(&mut state.listener);
            state.debugger.run(end.map_or(NEVER, Time::of_frame), &mut slice)?;
            let report = Report::new(&mut state.debugger, slice, stops);
            state.note_any_jump(stops);
            Ok::<_, Error>(report)
        });
        report.map_err(refused)
    }

    /// Ends any run or search, and drops what the debugger had yet to say.
    fn pause(&self, py: Python) {
        let debugger = &mut self.state(py).debugger;
        debugger.pause();
        debugger.take_output();
        debugger.take_hook_hits();
    }

    /// Sets the run aside. Returns a number for `restore`.
    fn suspend(&self, py: Python, with_registers: bool) -> usize {
        let state = &mut *self.state(py);
        let registers = with_registers.then(|| state.session().machine().registers());
        state.suspended.push((state.debugger.suspend_run(), registers));
        state.suspended.len() - 1
    }

    fn restore(&self, py: Python, number: usize) {
        let state = &mut *self.state(py);
        state.suspended.truncate(number + 1);
        let Some((run, registers)) = state.suspended.pop() else { return };
        if let Some(registers) = registers.filter(|it| *it != state.session().machine().registers())
        {
            state.debugger.session_mut().edit(Edit::Registers(registers));
        }
        state.debugger.restore_run(run);
    }

    fn rewind(&self, py: Python, frame: u64) -> PyResult<()> {
        self.detached(py, |state| {
            let earliest = state.session().earliest();
            let first = earliest.frame();
            if frame < first {
                return Err(refused(format!("history goes back only to frame {first}")));
            }
            // A loaded state is a few T-states into its frame.
            let Time(tstates) = Time::of_frame(frame).max(earliest);
            state.start(&format!("goto {tstates}")).map_err(refused)?;
            state.debugger.take_output();
            state.debugger.session_mut().forget_future();
            state.debugger.resume_inputs();
            Ok(())
        })
    }

    // Hooks.

    fn add_hook(&self, py: Python, command: &str) -> PyResult<usize> {
        self.state(py).debugger.add_hook(command).map_err(refused)
    }

    fn remove_hook(&self, py: Python, number: usize) {
        self.state(py).debugger.remove_hook(number);
    }

    fn want_turns(&self, py: Python, frames: bool, decisions: bool) {
        let listener = &mut self.state(py).listener;
        (listener.wants_frames, listener.wants_decisions) = (frames, decisions);
    }

    // Memory and registers.

    fn address(&self, py: Python, text: &str) -> PyResult<u16> {
        self.state(py).debugger.address(text).map_err(refused)
    }

    fn evaluate(&self, py: Python, text: &str) -> PyResult<i64> {
        self.state(py).debugger.evaluate(text).map_err(refused)
    }

    fn symbols(&self, py: Python) -> Vec<(String, u16)> {
        let state = self.state(py);
        state.session().symbols().all().iter().map(|it| (it.name.clone(), it.value)).collect()
    }

    fn peek(&self, py: Python, first: u16, count: usize) -> Vec<u8> {
        let state = self.state(py);
        let machine = state.session().machine();
        (first..=u16::MAX).take(count).map(|address| machine.peek(address)).collect()
    }

    fn poke(&self, py: Python, first: u16, bytes: &[u8]) -> PyResult<()> {
        self.state(py).debugger.write_bytes(first, bytes).map_err(refused)
    }

    fn registers(&self, py: Python) -> Vec<u16> {
        let registers = self.state(py).session().machine().registers();
        Register::all().map(|(_, register)| registers.get(register)).collect()
    }

    // What is seen and heard.

    fn frame(&self, py: Python) -> u64 {
        self.state(py).session().machine().frame()
    }

    fn tstates(&self, py: Python) -> u64 {
        self.state(py).session().now().0
    }

    fn screen<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let mut state = self.state(py);
        let (width, rgb) = state.rgb();
        let (array, height) = (PyArray1::from_slice(py, rgb), rgb.len() / (3 * width));
        drop(state);
        array.reshape([height, width, 3])
    }

    fn png(&self, py: Python, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        let png = self.detached(py, |state| {
            let (width, rgb) = state.rgb();
            encode_png(width, rgb).map_err(refused)
        })?;
        self.write(path, Kind::Screenshot, &png).map(|()| png)
    }

    fn sound<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i16>> {
        let samples = self.state(py).session().machine().sound().to_vec();
        PyArray1::from_vec(py, samples)
    }

    /// Starts or stops recording the sound, and returns what had been recorded.
    fn record<'py>(&self, py: Python<'py>, is_on: bool) -> Bound<'py, PyArray1<i16>> {
        let samples =
            std::mem::replace(&mut self.state(py).listener.recorder.samples, is_on.then(Vec::new));
        PyArray1::from_vec(py, samples.unwrap_or_default())
    }

    fn console(&self, py: Python) -> String {
        self.state(py).listener.printed.text()
    }

    fn verdict(&self, py: Python) -> Option<bool> {
        self.state(py).listener.printed.verdict()
    }

    /// The latest `count`, newest first. It fails if the program lacks the ghosts' symbols.
    fn decisions(&self, py: Python, count: usize) -> PyResult<Vec<DecisionRow>> {
        let debugger = &mut self.state(py).debugger;
        debugger.session_mut().watch_ghosts().map_err(refused)?;
        Ok(debugger.session().decisions().take(count).map(decision_row).collect())
    }

    // States and replays.

    fn save_state(&self, py: Python, path: Option<PathBuf>) -> PyResult<Vec<u8>> {
        let bytes = self.detached(py, |state| state.session().state());
        self.write(path, Kind::State, &bytes).map(|()| bytes)
    }

    fn load_state(&self, py: Python, bytes: &[u8]) -> PyResult<()> {
        self.detached(py, |state| state.load(BYTES, bytes))
    }

    fn load_state_file(&self, py: Python, path: PathBuf) -> PyResult<()> {
        let bytes =
            py.detach(|| Files::DISK.read_state(&path, Session::STATE_LIMIT)).map_err(refused)?;
        self.detached(py, |state| state.load(&shown(&path), &bytes))
    }

    fn save_replay(&self, py: Python, path: Option<PathBuf>) -> PyResult<String> {
        let text = self.state(py).session().replay().to_string();
        self.write(path, Kind::Replay, text.as_bytes()).map(|()| text)
    }
}
