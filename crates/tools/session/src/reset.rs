//! Explaining a watchdog reset.

use pacboard_machine::{WatchdogReset, map};
use pacboard_symbols::Symbols;

/// A line that says when the watchdog ran out, where the program was, and when it last kicked.
pub fn describe_reset(reset: &WatchdogReset, symbols: &Symbols) -> String {
    let place = symbols.describe(reset.registers.pc);
    let halted = if reset.registers.halt { ", halted" } else { "" };
    let kick = describe_last_kick(reset.last_kick, symbols);
    format!("watchdog reset at frame {}, with PC at {place}{halted}; {kick}", reset.frame)
}

/// Where the watchdog was last kicked from, or how to kick it if it never was.
pub fn describe_last_kick(kick: Option<pacboard_machine::Kick>, symbols: &Symbols) -> String {
    match kick {
        Some(kick) => {
            let place = symbols.describe(kick.pc);
            format!("the last kick came from {place} in frame {}", kick.time.frame())
        }
        None => {
            format!("it was never kicked: write to ${:04X} in every frame", map::PAC_MAN.watchdog)
        }
    }
}
