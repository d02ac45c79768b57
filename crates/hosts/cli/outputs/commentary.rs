//! What a run says on the terminal: the program's own output, its verdict, and what goes wrong.

use pacboard_session::{Notice, Session, Transcript, describe_reset};

use crate::terminal;

/// Resets beyond these are counted, and reported only at each power of ten.
const RESETS_IN_FULL: u64 = 3;

#[derive(Default)]
pub struct Commentary {
    transcript: Transcript,
    is_mid_line: bool,
    resets: u64,
    verdict: Option<bool>,
}

impl Commentary {
    pub fn notice(&mut self, notice: &Notice, session: &Session) {
        if terminal::editor().is_some_and(|editor| editor.show(notice, session)) {
            return;
        }
        match notice {
            Notice::Console(byte) => {
                let text = self.transcript.text(*byte);
                if !text.is_empty() {
                    self.is_mid_line = !text.ends_with('\n');
                }
                terminal::print_now(&text);
            }
            Notice::Verdict(passed) if self.verdict != Some(*passed) => {
                self.verdict = Some(*passed);
                let verb = if *passed { "passed" } else { "failed" };
                self.note(&format!("the program {verb} in frame {}", session.machine().frame()));
            }
            Notice::Watchdog(reset) => {
                self.resets += 1;
                let (count, frame) = (self.resets, reset.frame);
                if count <= RESETS_IN_FULL {
                    self.note(&describe_reset(reset, session.symbols()));
                } else if count == 10_u64.pow(count.ilog10()) {
                    self.note(&format!(
                        "{count} watchdog resets so far, the latest at frame {frame}"
                    ));
                }
            }
            _ => {
                if let Some(mut text) = notice.describe(session.symbols()) {
                    if let Notice::HiddenSprite(_) = notice {
                        text += ". That is --model mame";
                    }
                    self.note(&text);
                }
            }
        }
    }

    fn note(&mut self, text: &str) {
        self.end_line();
        terminal::note(text);
    }

    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.is_mid_line) {
            terminal::print("\n");
        }
    }

    pub fn finish(mut self) {
        self.end_line();
        if self.resets > RESETS_IN_FULL {
            terminal::note(&format!("{} watchdog resets in all", self.resets));
        }
    }
}
