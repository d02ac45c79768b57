//! Commands that read and write files. Each output goes through the gate.

use pacboard_files::{Files, Kind, shown, size};
use pacboard_session::{PatchStatus, Program, Session};

use super::Outcome;
use crate::language::Arguments;
use crate::trace::Trace;
use crate::{Debugger, Download, Error};

pub(super) fn save(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let start = arguments.position();
    let path = arguments.take_path()?;
    // MAME's command is `save FILE,ADDRESS,LENGTH`.
    let text = arguments.text_since(start);
    if text.matches(',').count() >= 2 && !text.starts_with(['"', '\'']) {
        return Err(Error::SaveOfBytes);
    }
    debugger.files.gate.write(path, Kind::State, &debugger.session.state())?;
    debugger.run_is_saved();
    Ok(())
}

pub(super) fn dump(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let path = arguments.take_first_path()?;
    if arguments.is_empty() {
        return Err(Error::Usage("dump FILE ADDR..ADDR"));
    }
    let (range, _) = arguments.range(&debugger.session)?;
    arguments.end()?;
    let bytes = Vec::from_iter(range.map(|address| debugger.session.machine().peek(address)));
    debugger.files.gate.write(path, Kind::Memory, &bytes)?;
    debugger.output.note(format!("Wrote {} to {}.", size(bytes.len()), shown(path)));
    Ok(())
}

pub(super) fn load(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let path = arguments.take_path()?;
    debugger.load_state(&shown(path), &Files::DISK.read_state(path, Session::STATE_LIMIT)?)?;
    debugger.files.gate.add_updatable_input(path, Kind::State);
    Ok(())
}

pub(super) fn export(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let folder = arguments.take_path()?;
    let (off, patches): (Vec<_>, Vec<_>) =
        debugger.session.patches().into_iter().partition(|it| it.status == PatchStatus::Off);
    let roms = debugger.patched_roms()?;
    let crate::debugger::Files { made_up_chips, gate, downloads, .. } = &mut debugger.files;
    let (exported, place) = match downloads {
        Some(downloads) => {
            let (exported, chips) = pacboard_roms::export_chips(&roms, made_up_chips);
            downloads.push(Download { set: exported.set, chips });
            (exported, "a download".into())
        }
        None => (pacboard_roms::export_to(&roms, made_up_chips, folder, gate)?, shown(folder)),
    };
    debugger.files.exported.push(Program::Board(roms).sha256());
    if let Some(remark) = exported.remark_on_removed() {
        debugger.output.note(remark);
    }
    debugger.files.saved_patches.add(&patches);
    let patches = debugger.counted(&patches);
    let (chips, set) = (exported.chips, exported.set);
    debugger.output.note(format!("Wrote {chips} chips of {set} to {place}, with {patches}."));
    if !off.is_empty() {
        let off = debugger.counted(&off);
        debugger.output.note(format!("Left out {off} switched off. `patches on` puts all in."));
    }
    super::patching::warn_of_upsets(debugger);
    if exported.left_out.is_empty() {
        Ok(())
    } else {
        Err(crate::Error::LeftOut(exported.left_out.join(", ")))
    }
}

pub(super) fn screenshot(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let picture = debugger.session.machine().picture_so_far();
    let (width, _) = picture.size();
    let path = arguments.take_path()?;
    Ok(debugger.files.gate.write_png(path, Kind::Screenshot, width, &picture.to_rgb())?)
}

pub(super) fn trace(debugger: &mut Debugger, arguments: &mut Arguments) -> Outcome {
    let start = arguments.position();
    if arguments.take("off") && arguments.is_empty() {
        return debugger.close_trace();
    }
    arguments.go_back_to(start);
    let path = arguments.take_path()?;
    // If it is refused, the trace that is open goes on.
    debugger.files.gate.claim(path, Kind::Trace)?;
    debugger.close_trace()?;
    let file = debugger.files.gate.create(path, Kind::Trace)?;
    debugger.runner.trace = Some(Trace::new(file, pacboard_files::has_ending(path, &["vcd"]))?);
    Ok(())
}
