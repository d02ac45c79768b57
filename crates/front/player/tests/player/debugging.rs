//! The debugger beside the game, and what is kept of it.

use pacboard_debugger::Script;
use pacboard_player::{Item, ScriptResult, Storage};

use crate::rig::{MemoryStorage, Rig, stored};

const ITEM: Item = Item::Notebook("maze");

fn debug(storage: &MemoryStorage, commands: &[&str]) -> Rig {
    let mut rig = Rig::start(storage, |_, start| {
        let commands = commands.iter().map(|&command| command.into()).collect();
        start.script = Some(Script::of_commands(commands));
    });
    rig.wait(1);
    rig
}

#[test]
fn the_first_version_of_a_notebook_opens_whole() {
    let storage = MemoryStorage::default();
    storage.write(ITEM, include_bytes!("../../fixtures/notebook-1.json")).unwrap();
    let commands = debug(&storage, &[]).player.debugger().kept().commands;
    assert_eq!(commands, ["break pick_exit if a == 2", "disable last", "display hl"]);
}

#[test]
fn two_windows_lose_none_of_each_others_work_and_nothing_piles_up() {
    let storage = MemoryStorage::default();
    debug(&storage, &["break 1000", "break 2000"]).finish();
    let mut first = debug(&storage, &["delete 1", "label 4C10 one", "break 3000"]);
    let mut second = debug(&storage, &["label 4C20 two", "break 3000", "watch 4C20"]);
    second.wait(100);
    first.wait(100);
    second.command("comment 4C20 late");
    first.finish();
    second.finish();

    let rig = debug(&storage, &[]);
    let points = rig.player.debugger().points();
    assert_eq!(points.len(), 3, "{}", stored(&storage, ITEM));
    assert!(points.iter().all(|point| !point.text.contains("1000")));
    let addresses = ["one", "two"].map(|name| rig.player.debugger().address(name).ok());
    assert_eq!(addresses, [Some(0x4C10), Some(0x4C20)]);
    let text = stored(&storage, ITEM);
    assert!(text.contains("late"));

    for _ in 0..3 {
        debug(&storage, &["break 3000", "label 4C10 one"]).finish();
    }
    assert_eq!(stored(&storage, ITEM).len(), text.len(), "{}", stored(&storage, ITEM));
}

#[test]
fn a_script_says_how_it_ended() {
    for (commands, expected) in [
        (&["frame 3", "assert frame == 3"][..], ScriptResult::Done),
        (&["frame 3", "assert frame == 4", "print 1"], ScriptResult::Wrong),
        (&["nonsense"], ScriptResult::CommandFailed),
        (&["frame 3", "asm 3F00 halt", "call 3F00", "print 1"], ScriptResult::CommandFailed),
        (&["frame 99", "print 1"], ScriptResult::Unfinished),
    ] {
        let mut rig = debug(&MemoryStorage::default(), commands);
        rig.wait(10);
        assert_eq!(rig.player.finish().script, expected, "{commands:?}");
    }
}

#[test]
fn a_failure_names_its_line_whatever_came_before_the_file() {
    let mut rig = Rig::start(&MemoryStorage::default(), |_, start| {
        let lines = ["print 1", "nonsense"].map(|line| Ok(line.into())).into_iter();
        start.script = Some(Script::of_lines("mine", lines).after(vec!["break 38".into()]));
    });
    rig.wait(2);
    assert!(rig.player.take_console_text().contains("mine, line 2: "));
    assert_eq!(rig.player.debugger().points().len(), 1);
}

#[test]
fn a_command_that_fails_after_going_through_history_ends_its_script() {
    let mut rig = debug(&MemoryStorage::default(), &["frame 200", "show nothing", "break 38"]);
    rig.wait(220);
    assert!(rig.player.take_console_text().contains("show nothing: there are no C variables"));
    assert!(rig.player.debugger().points().is_empty());
    assert_eq!(rig.player.finish().script, ScriptResult::CommandFailed);
}
