//! The two addresses through which a test program reports. A real board ignores both.

use pacboard_machine::{Access, Machine, Marks, Use};

use crate::Notice;

/// The console's address. The verdict's is the next.
fn address(machine: &Machine) -> u16 {
    if machine.is_bare_cpu() { 0xFFF0 } else { 0x50A0 }
}

pub(crate) fn mark(machine: &Machine, marks: &mut Marks) {
    let console = address(machine);
    let pages = (0..=0xFF_u16).map(|page| page << 8 | console & 0xFF);
    for mirror in pages.filter(|&mirror| machine.first_mirror(mirror, Use::Write) == console) {
        marks.set(mirror, Use::Write);
        marks.set(mirror + 1, Use::Write);
    }
}

pub(crate) fn notice(machine: &Machine, access: &Access) -> Option<Notice> {
    let register = machine.first_mirror(access.address, Use::Write).wrapping_sub(address(machine));
    match (access.kind, register, access.data) {
        (Use::Write, 0, 1..) => Some(Notice::Console(access.data)),
        (Use::Write, 1, b'P' | b'F') => Some(Notice::Verdict(access.data == b'P')),
        _ => None,
    }
}

/// Turns a program's console bytes into text that is safe in a terminal, JSON or XML.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// The line-ending byte that has just been printed, if it may yet have a partner.
    ending: Option<u8>,
}

impl Transcript {
    /// The text for the next byte. CR, LF, CR LF and LF CR are each one new line.
    pub fn text(&mut self, byte: u8) -> String {
        match (self.ending.take(), byte) {
            (Some(b'\r'), b'\n') | (Some(b'\n'), b'\r') => String::new(),
            (_, b'\r' | b'\n') => {
                self.ending = Some(byte);
                "\n".into()
            }
            (_, b'\t' | b' '..=b'~') => char::from(byte).into(),
            _ => format!("\\x{byte:02X}"),
        }
    }
}
