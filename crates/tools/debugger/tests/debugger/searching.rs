//! `xref`, `find` and `search`, and reading the registers that the CPU cannot.

use crate::rig::Rig;

#[test]
fn xref_lists_calls_jumps_reads_and_writes_through_registers_and_mirrors() {
    let mut rig = Rig::clockwork();
    rig.run("frame 3");
    assert_eq!(rig.run("xref inner"), "$0022 (nested)  calls   call inner");
    assert_eq!(rig.run("xref sleep"), "$0012 (kick+3)  jumps   jr sleep");
    assert!(rig.run("xref 4C01").starts_with("$0025 (mirrored)  writes"));
    assert_eq!(
        Vec::from_iter(rig.run("xref 4C00").lines()),
        [
            "$0030 (inner)  points  ld hl,$4C00",
            "$0033 (count)  reads   inc (hl)",
            "$0033 (count)  writes  inc (hl)"
        ]
    );
    assert_eq!(rig.run("xref IRQ_ENABLE").lines().count(), 3);
    rig.says("xref 4D00", "No instruction");
}

#[test]
fn find_takes_hex_text_and_gaps() {
    let mut rig = Rig::clockwork();
    for pattern in ["21 00 4c", "21004C", "$21, 0, 4Ch", "21 ?? 4C", "'!' 0 \"L\""] {
        assert_eq!(rig.run(&format!("find {pattern}")), "$0030 (inner)", "{pattern}");
    }
    assert_eq!(rig.run("find 32 00 50").lines().count(), 3);
    rig.run("asm 4D00 db \"A #1\"");
    assert_eq!(rig.run("find \"A #1\""), "$4D00");
    rig.says("find 1 2 3", "nowhere");
    rig.refuses("find $4C00", "write `00 4C`");
    rig.refuses("find READY", "double quotes");
    rig.refuses("find ??", "say what to find");
}

#[test]
fn search_narrows_from_one_stop_to_the_next() {
    let mut rig = Rig::clockwork();
    rig.refuses("search up", "`search start` first");
    rig.run("frame 3; set [4D00] = 9; search start; frame 2; set [4D00] = 8");
    rig.says("search changed", "$4C00 is 4, and was 2\n$4D00 is 8, and was 9\n2 addresses");
    rig.says("search same", "2 addresses");
    rig.says("frame; search up", "$4C00 is 5, and was 4\n1 address is left");
    rig.says("goto 0; search down", "$4C00 is 0");
    rig.says("search == 1", "No address is left");
    // Three chips of 1 KiB, and each address is listed.
    assert_eq!(rig.run("search start; search == 0").matches('$').count(), 3 * 1024);
    rig.refuses("search == 256", "does not fit");
}

#[test]
fn a_script_reads_what_was_written_to_the_hardware() {
    let mut rig = Rig::clockwork();
    rig.run("assert written[IRQ_ENABLE] == 0; until sleep; assert written[5000] == 1");
    rig.run("set [5055] = $AB; assert written[VOICE1_VOLUME] == $B");
    rig.run("set [5063] = 200; assert written[SPRITE1_X] == 200");
    rig.refuses("print written[4C00]", "to read memory");
}
