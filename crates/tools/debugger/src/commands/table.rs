//! The table of commands, from which help, abbreviations, suggestions and completion all come.
//!
//! The start of a name stands for it while no other name starts so. If a new command would take
//! such a short form away, give the older command that form as an alias. A test lists them all.

use super::{
    Command, Outcome, annotating, changing, files, help, looking, moving, past, patching, quit,
    searching, stopping,
};
use crate::Debugger;
use crate::language::Arguments;

const fn command(
    usage: &'static str,
    aliases: &'static [&'static str],
    action: fn(&mut Debugger, &mut Arguments) -> Outcome,
    help: &'static str,
) -> Command {
    Command { usage, aliases, action, help, needs_survey: false }
}

impl Command {
    const fn after_survey(self) -> Self {
        Self { needs_survey: true, ..self }
    }
}

#[rustfmt::skip]
pub(super) static COMMANDS: &[Command] = &[
    command("break ADDR [for GHOST] [at junctions] [if EXPR]", &["b", "bp"], stopping::breakpoint, "Stop before the instruction at ADDR"),
    command("watch [r|w|rw] ADDR[..ADDR] | io PORT [if EXPR]", &["w", "wp"], stopping::watch, "Stop after an access, through any mirror. EXPR may use value and address"),
    command("log ADDR, EXPR[, EXPR...] [if EXPR]", &[], stopping::log, "Print values at ADDR, and run on"),
    command("catch interrupt | beam LINE [T] | watchdog on|off", &["ca"], stopping::catch, "Stop at an interrupt, at a beam position, or just before a reset"),
    command("points", &["info", "i"], stopping::list, "List all of those, with their hit counts"),
    command("delete [N]", &["d"], stopping::delete, "Remove one, or all"),
    command("disable N", &[], stopping::disable, "Switch one off"),
    command("enable N", &["e"], stopping::enable, "Switch one on"),
    command("ignore N COUNT", &[], stopping::ignore, "Pass over its next COUNT hits"),
    command("narrow N [for GHOST] [at junctions]", &[], stopping::narrow, "Change which ghosts it is for, and where"),

    command("continue", &["c", "go", "run"], moving::resume, "Run on"),
    command("step [N]", &["s"], moving::step, "Run N instructions"),
    command("next [N]", &["n", "ne", "nex"], moving::next, "Run N instructions, over calls, interrupts and repeats"),
    command("finish", &["out", "fi", "fin"], moving::finish, "Run out of this call").after_survey(),
    command("until ADDR", &["u"], moving::until, "Run to ADDR"),
    command("next-exit", &[], moving::next_exit, "Run until the chooser has judged its next exit, or else to its next call"),
    command("statement [N]", &[], moving::statement, "Run to the Nth next line of source"),
    command("over [N]", &[], moving::over, "Run to the Nth next line of this function, over calls and interrupts").after_survey(),
    command("call ADDR", &[], moving::call, "Run one routine with no interrupt, and come back with PC and SP as they were"),
    command("line [N]", &[], moving::line, "Run to the Nth next scan line"),
    command("frame [N]", &["f", "fr"], moving::frame, "Run to the Nth next frame boundary"),
    command("back [N]", &["ba"], moving::back, "Undo N instructions"),
    command("reverse-continue", &["rc"], moving::reverse, "Run backwards to the latest earlier hit"),
    command("goto TSTATES", &[], moving::goto, "Go back, or on, to a time"),

    command("print EXPR", &["p"], looking::print, "Show a value, in hex and decimal"),
    command("show EXPR", &[], looking::show, "Show a C variable by its type").after_survey(),
    command("assert EXPR", &["a", "as"], looking::assert, "Fail unless the value is true"),
    command("display EXPR", &[], looking::display, "Show a value at every stop"),
    command("undisplay [N]", &[], looking::undisplay, "Stop showing the Nth, or all"),
    command("registers", &["r", "regs"], looking::registers, "Show the registers, the beam and the watchdog"),
    command("memory ADDR [COUNT]", &["x", "m"], looking::memory, "Show bytes"),
    command("disassemble [ADDR] [COUNT]", &["dis", "disasm"], looking::disassemble, "Show instructions and data").after_survey(),
    command("source [ADDR]", &["list", "l"], looking::source, "Show the source around here, or there"),

    command("who ADDR", &[], past::who, "Show the last write to ADDR"),
    command("stack", &["bt", "backtrace"], past::stack, "Show the open calls and interrupts").after_survey(),
    command("recent [N]", &[], past::recent, "Show the last N instructions"),
    command("why [GHOST]", &[], past::why, "Explain the turn in progress or the latest, or a ghost's latest choice"),
    command("decisions [N]", &[], past::decisions, "List the ghosts' last N decisions, with times for `goto`"),
    command("events [FRAME]", &[], past::events, "List a frame's interrupts, and its accesses to registers, points and video RAM"),
    command("cycles", &[], past::cycles, "Show the machine cycles of the last instruction"),
    command("profile [FRAMES]", &[], past::profile, "Show T-states by routine and frame, over the last FRAMES"),
    command("coverage", &[], past::coverage, "Show which labels and source lines have not run"),

    command("xref ADDR", &[], searching::xref, "List the instructions that call, jump to, read or write ADDR").after_survey(),
    command("find BYTE... | \"TEXT\" | word N | bcd N", &[], searching::find, "List the addresses that hold these bytes, in hex; ?? is any byte"),
    command("search [byte|word|bcd] start | == N | changed | same | up | down", &[], searching::search, "Narrow down RAM addresses from one stop to the next"),
    command("label ADDR [NAME]", &[], annotating::label, "Name an address, or remove its name"),
    command("comment ADDR [TEXT]", &[], annotating::comment, "Comment on an address, or remove its comment"),
    command("data ADDR..ADDR [bytes|words|text]", &[], annotating::data, "Say that a range is data"),
    command("code ADDR..ADDR", &[], annotating::code, "Say that a range is code"),
    command("rst [N [bytes COUNT | table]]", &[], annotating::rst, "Say what follows each use of a restart, or list what is known").after_survey(),
    command("notes [save FILE | load FILE | drop]", &[], annotating::notes, "List, write or read the notes, or drop those set aside"),

    command("set TARGET = EXPR", &["se"], changing::set, "Change a register, [ADDR] or word[ADDR]; ROM too"),
    command("freeze [ADDR = BYTE]", &[], changing::freeze, "Set a byte of RAM at each frame, or list those that are"),
    command("unfreeze [ADDR]", &[], changing::unfreeze, "Leave that byte alone again, or all"),
    command("hold BUTTON[+BUTTON...] | none", &[], changing::hold, "Hold buttons, from the next frame boundary"),
    command("reset", &[], changing::reset, "Press the reset button"),

    command("asm ADDR [INSTRUCTION]", &[], patching::asm, "Assemble one instruction in place, or the lines that follow, up to `end`"),
    command("insert FILE ADDR", &[], patching::insert, "Put a file's bytes there"),
    command("fill ADDR..ADDR BYTE", &[], patching::fill, "Set each byte of a range"),
    command("paint tile|sprite N X Y PEN", &[], patching::paint, "Change one pixel in a graphics chip"),
    command("space", &[], patching::space, "List the ROM that is filling, and has not run or been read").after_survey(),
    command("sum ADDR..ADDR", &[], patching::sum, "Add up all, the even and the odd bytes"),
    command("balance ADDR", &[], patching::balance, "Set the two bytes there so that their chip has its old even and odd sums").after_survey(),
    command("patches [on|off]", &["pa"], patching::patches, "List the changes to ROM, or switch them"),
    command("unpatch [ADDR | tile N | sprite N]", &[], patching::unpatch, "Undo that one, or all"),

    command("save FILE", &[], files::save, "Write a state"),
    command("load FILE", &[], files::load, "Read a state"),
    command("dump FILE ADDR..ADDR", &[], files::dump, "Write those bytes, as the CPU reads them"),
    command("export DIR", &[], files::export, "Write the chips, with the patches").after_survey(),
    command("screenshot FILE", &[], files::screenshot, "Write the screen, as drawn so far, as a PNG"),
    command("trace FILE | off", &[], files::trace, "Log each instruction, with T-states and registers; or the pins, in a FILE.vcd"),

    command("help [COMMAND]", &["h", "?"], help, "Show this, or one line of it"),
    command("quit", &["q", "exit"], quit, "Leave the debugger"),
];
