//! A library's error names no flag or command. This adds the one that would help.

use pacboard_files::{self as files, Cause};
use pacboard_launch as launch;
use pacboard_roms::{self as roms, Mistake, PatchProblem, Unfit};

/// An error and its causes, and then what to type.
pub fn describe(error: &anyhow::Error) -> String {
    if let Some(launch::Error::Switch(..)) = error.downcast_ref() {
        return format!("--dip {error}");
    }
    match error.chain().find_map(for_any) {
        Some(advice) => format!("{error:#}. {advice}"),
        None => format!("{error:#}"),
    }
}

fn for_any(error: &(dyn std::error::Error + 'static)) -> Option<&'static str> {
    match error.downcast_ref() {
        Some(launch::Error::Roms(error)) => for_roms(error),
        Some(launch::Error::NoBuiltinArt(..)) => Some("--arcade-art gives all three"),
        _ => error.downcast_ref().and_then(for_roms).or(error.downcast_ref().and_then(for_file)),
    }
}

fn for_file(error: &files::Error) -> Option<&'static str> {
    matches!(error.cause, Cause::OtherKind(_)).then_some("Or add --force to replace it")
}

fn for_roms(error: &roms::Error) -> Option<&'static str> {
    Some(match error {
        roms::Error::File(error) => return for_file(error),
        roms::Error::UnknownSet { .. } => "--manifest adds your own",
        roms::Error::Incomplete { .. } => "`pacboard verify` shows what was found",
        roms::Error::Ambiguous { .. } => "Or choose one with --set NAME",
        roms::Error::Syntax { cause: Mistake::NoManifest, .. } => {
            "`pacboard verify --write-manifest` writes an example"
        }
        roms::Error::Patch {
            cause: PatchProblem::Unnamed { .. } | PatchProblem::Unclear(_),
            ..
        } => "Or say which, as in --patch 6e=FILE",
        roms::Error::Unfit { cause: Unfit::Foreign(files::Format::Patch(_)), .. } => {
            "To play a hack, name its set and add --patch FILE"
        }
        roms::Error::Unfit { cause, .. } => match cause {
            Unfit::OriginForSet | Unfit::OriginForRecords(_) => "Leave out --origin",
            Unfit::OriginTooHigh { .. } => "Choose a lower --origin",
            Unfit::ChipSize { .. } => "`pacboard export --art` writes an example",
            Unfit::LoneChip(_) => "`pacboard verify` checks it",
            Unfit::Cpm => "Use `pacboard test`",
            _ => return None,
        },
        _ => return None,
    })
}
