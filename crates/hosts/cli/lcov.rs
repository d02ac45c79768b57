//! `--lcov`: a session's coverage, with paths that hold wherever the report is made.

use anyhow::ensure;
use pacboard_session::Session;
use pacboard_symbols::SourceFile;

/// Refuses a program that would give an empty file.
pub fn check(session: &Session) -> anyhow::Result<()> {
    let has_source = session.symbols().sources().files().iter().any(|file| !file.lines.is_empty());
    ensure!(
        has_source,
        "--lcov needs the program's source lines, and none were found. Build it with `pasmo -d`, `sjasmplus --sld` or `sdcc --debug`"
    );
    Ok(())
}

pub fn tracefile(session: &Session) -> String {
    let path_of = |file: &SourceFile| {
        let path =
            file.path.as_deref().and_then(|path| pacboard_files::Files::DISK.real_path(path));
        path.map_or(file.name.clone(), |path| pacboard_files::shown(&path))
    };
    session.lcov(&path_of).unwrap_or_default()
}
