//! Ctrl-C, and the other signals that ask for a stop. They only set a flag, so that a run's files
//! can be completed.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, Once, PoisonError};
use std::time::{Duration, Instant};

use crate::Outcome;

/// A second request to stop ends the process at once, unless it comes sooner than this. One press
/// of Ctrl-C can arrive twice: from the terminal, and from a program that started ours.
const PATIENCE: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

static CTRL_C: AtomicBool = AtomicBool::new(false);
static TERMINATED: AtomicBool = AtomicBool::new(false);
static FIRST_REQUEST: Mutex<Option<Instant>> = Mutex::new(None);

/// From now on, a signal asks for an orderly stop.
pub fn catch() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(install_handler);
}

/// Whether a stop has been asked for.
pub fn is_interrupted() -> bool {
    CTRL_C.load(Relaxed) || TERMINATED.load(Relaxed)
}

/// At the debugger's prompt, Ctrl-C stops only the command. Other signals still end the program.
pub fn forget_ctrl_c() {
    if CTRL_C.swap(false, Relaxed) {
        *FIRST_REQUEST.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

/// Waits for what another thread sends, unless that thread ends or a stop is asked for.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    while !is_interrupted() {
        match receiver.recv_timeout(POLL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {}
            received => return received.ok(),
        }
    }
    None
}

fn request_stop(flag: &AtomicBool) {
    let mut first_request = FIRST_REQUEST.lock().unwrap_or_else(PoisonError::into_inner);
    if first_request.get_or_insert_with(Instant::now).elapsed() > PATIENCE {
        std::process::exit(Outcome::Interrupted as i32);
    }
    flag.store(true, Relaxed);
}

#[cfg(unix)]
fn install_handler() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let hang_up = (!is_hang_up_ignored()).then_some(SIGHUP);
    let wanted = [SIGINT, SIGTERM].into_iter().chain(hang_up);
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in signals.forever() {
            match signal {
                SIGINT => request_stop(&CTRL_C),
                SIGTERM => request_stop(&TERMINATED),
                _ => TERMINATED.store(true, Relaxed),
            }
        }
    });
}

/// Whether we were started by `nohup`, or in some other way that ignores SIGHUP.
#[cfg(unix)]
fn is_hang_up_ignored() -> bool {
    use std::io::IsTerminal;

    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    match mask.and_then(|mask| pacboard_files::parse_hex::<u64>(mask.trim())) {
        Some(ignored) => ignored & 1 << (signal_hook::consts::SIGHUP - 1) != 0,
        // Only Linux says. `nohup` also takes standard error away from the terminal.
        None => !std::io::stderr().is_terminal(),
    }
}

#[cfg(not(unix))]
fn install_handler() {
    let _ = ctrlc::set_handler(|| request_stop(&CTRL_C));
}
