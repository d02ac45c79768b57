//! Scripts of debugger commands. Each line is also tried as an expression, an address and
//! something to complete. The first byte chooses the program.

use std::env;
use std::sync::LazyLock;

use pacboard_debugger::{Debugger, Line};
use pacboard_machine::{Model, Roms, Time};
use pacboard_session::{Program, Session};
use pacboard_symbols::Symbols;

use crate::rig::{self, Scratch, accepted, assert_printable};

/// A script is cut short after this many lines, and may run on this far.
const LINES: usize = 8;
const TSTATES: u64 = 6000;

/// Each is just short of something worth debugging.
static SESSIONS: LazyLock<[Session; 4]> = LazyLock::new(|| {
    let starved = |model: Model, frame| {
        let mut roms = Roms::blank();
        // ld sp,$4FC0; call $0008; jr $-6; inc (hl); ret
        roms.program[..10].copy_from_slice(b"\x31\xC0\x4F\xCD\x08\x00\x18\xF8\x34\xC9");
        let mut session = rig::session(Program::Board(Box::new(roms)), model, Symbols::default());
        session.run_until(Time(Time::of_frame(frame).0 - 500), &mut ());
        session
    };
    let mut game = rig::game(Model::Board, 500);
    game.watch_ghosts().unwrap();
    while game.ghost_in_chooser().is_none() {
        game.advance(Time(u64::MAX), &mut ());
    }
    [game, starved(Model::Board, 15), starved(Model::Mame, 16), rig::cpm()]
});

pub fn seeds() -> Vec<Vec<u8>> {
    let scripts = [
        "print (a + 2966h) * -word[hl] / 3 % 7 << 0b10 >> 1\np !~'x' ^ %pc & @pick_exit | [4d00]",
        "assert frame >= 0 && tstates != 1 || scanline < 0x10 ? af' : $2\nassert zf == 2 # no",
        "break pick_exit for pinky if b <= 4\nb maze.asm:20\nignore 1 2\ncontinue\npoints",
        "watch rw 4000..50ff if sp > 1\nc\ndisable 1\nstep 3\nenable last\nreverse-continue\ndelete 1",
        "log 8, hl, de if 1\ncatch beam 0 9\ncatch interrupt\ncatch watchdog off\nframe\nd",
        "next 2\nfinish\nuntil 8\nback 5\nline 1\ngoto tstates - 99\nwho sp - 2",
        "statement 2\nsource\nwhy\nline 9\ndecisions 2\nstack\nrecent 4",
        "display [ix+1]\nregisters\nmemory 4c00 20\ndisassemble pc, 3\nundisplay 1\nhelp set",
        "set pc = 8\nset word[5062] = -1\nset [pc] = $76\nhold left+up2\ns 2\nreset\nback",
        "save a\ntrace \"b\"\ns 9\ntrace off\nprofile 1\nload a\ncoverage\nquit",
        "screenshot c",
        "asm 100\nx: djnz y ; z\nn equ 2\ndefs n\ny: defw x\nend\nspace\nbalance 200\nsum 0..fff\nrst 8 table",
        "freeze 4c00 = 1\nfill 10..20 3\ndump d 0..9\ninsert d 30\npaint tile 1 2 3 1\nsearch bcd == 12\npatches",
    ];
    let with_each = |script: &str| b"0123".map(|choice| [&[choice], script.as_bytes()].concat());
    scripts.into_iter().flat_map(with_each).collect()
}

pub fn run(input: &[u8]) {
    let Some((&choice, script)) = input.split_first() else { return };
    let session = SESSIONS[usize::from(choice) % SESSIONS.len()].clone();
    let end = session.now() + TSTATES;
    let mut debugger = Debugger::new(session, None);
    let (home, scratch) = (env::current_dir().unwrap(), Scratch::new());
    env::set_current_dir(&scratch.0).unwrap();

    for line in String::from_utf8_lossy(script).lines().take(LINES) {
        let (start, _) = pacboard_debugger::complete(line, debugger.session().symbols());
        assert!(line.is_char_boundary(start));
        _ = (debugger.evaluate(line), debugger.address(line));
        accepted(debugger.execute(&confined(line), &mut ()));
        accepted(debugger.run(end, &mut ()));
        debugger.pause();
        for Line::Result(text) | Line::Note(text) in debugger.take_output() {
            assert_printable(&text);
        }
    }
    let kept = debugger.kept();
    debugger.clear_points();
    debugger.restore(&kept);
    accepted(debugger.into_session());
    env::set_current_dir(home).unwrap();
}

/// Without a slash, the file that a command names is in the scratch folder. Only `print` may divide.
fn confined(line: &str) -> String {
    if line.starts_with("print ") { line.into() } else { line.replace('/', "%") }
}
