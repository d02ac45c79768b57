//! Finding when a program has finished its frame's work, if it then waits in a loop and not in a HALT.
//!
//! A loop only waits if a lap leaves the registers and the RAM as they were. It would then go on
//! until the next interrupt, so the moment at which it began can be found by halving.

use pacboard_machine::{Machine, Registers, Time};
use pacboard_session::Session;

/// In instructions.
const LONGEST_LAP: usize = 128;
/// How long before the end to look for such a loop, in T-states. A lap must fit in that.
const MARGINS: [u64; 2] = [1500, 150];

/// From when `session` would only wait in a loop, if it ran to `end` within this frame.
pub(crate) fn start_of_wait(session: &Session, end: Time) -> Option<Time> {
    let mut late = session.fork();
    let is_found = MARGINS.into_iter().any(|margin| {
        late.run_until(Time(end.0.saturating_sub(margin)), &mut ());
        is_waiting(late.machine())
    });
    if !is_found {
        return None;
    }
    let mut busy = session.fork();
    // An edit may have taken the program out of an earlier wait.
    if let Some((time, _)) = late.edits().next_back() {
        busy.run_until(time, &mut ());
    }
    if is_waiting(busy.machine()) {
        return Some(busy.now());
    }
    let mut waiting = late.now();
    while waiting.0 > busy.now().0 + 1 {
        let middle = Time(busy.now().0.midpoint(waiting.0));
        let mut trial = busy.fork();
        trial.run_until(middle, &mut ());
        if is_waiting(trial.machine()) { waiting = middle } else { busy = trial }
    }
    Some(busy.now())
}

fn is_waiting(machine: &Machine) -> bool {
    if machine.is_bare_cpu() || machine.is_idle() {
        return false;
    }
    let registers = |machine: &Machine| Registers { r: 0, ..machine.registers() };
    let (start, mut ahead) = (registers(machine), machine.clone());
    for _ in 0..LONGEST_LAP {
        if ahead.is_idle() || ahead.takes_interrupt() {
            break;
        }
        ahead.step();
        if ahead.pc() == start.pc && registers(&ahead) == start && ahead.ram() == machine.ram() {
            return true;
        }
    }
    false
}
