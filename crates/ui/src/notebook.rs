//! What is kept of the debugger between runs of one program.

use std::path::{Path, PathBuf};

use pacboard_files::{self as files, shown};
use pacboard_panels::DebuggerWindow;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const FILE_LIMIT: usize = 8 << 20;

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Notebook {
    version: u32,
    /// The commands that set the breakpoints and watched expressions.
    pub(crate) commands: Vec<String>,
    pub(crate) layout: Option<String>,
}

impl Notebook {
    pub(crate) fn path(program_key: &str) -> anyhow::Result<PathBuf> {
        Ok(crate::settings::folders()?.0.join("programs").join(format!("{program_key}.json")))
    }

    /// Reads the file, if there is one. One that cannot be used is renamed, with a note.
    pub(crate) fn read(path: &Path) -> anyhow::Result<(Self, Option<String>)> {
        if !path.exists() {
            return Ok(Default::default());
        }
        let notebook = files::read_text(path, FILE_LIMIT)
            .ok()
            .and_then(|text| serde_json::from_str::<Self>(&text).ok());
        if let Some(notebook) = notebook.filter(|it| {
            it.version == VERSION && it.layout.as_deref().is_none_or(DebuggerWindow::accepts_layout)
        }) {
            return Ok((notebook, None));
        }
        let aside = (1..)
            .map(|number| path.with_extension(format!("json.damaged-{number}")))
            .find(|aside| !aside.exists())
            .unwrap_or_default();
        std::fs::rename(path, &aside).map_err(|error| files::Error::writing(&aside, &error))?;
        Ok((
            Self::default(),
            Some(format!(
                "{} is damaged or from a newer pacboard, and was set aside as {}",
                shown(path),
                shown(&aside)
            )),
        ))
    }

    pub(crate) fn write(&mut self, path: &Path) -> anyhow::Result<()> {
        self.version = VERSION;
        path.parent().map(files::create_folder).transpose()?;
        Ok(files::write(path, &serde_json::to_vec_pretty(self)?)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn version_1_opens_and_a_damaged_file_is_set_aside() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) =
            (folder.path().join("maze.json"), include_str!("../fixtures/notebook-1.json"));
        std::fs::write(&path, text).unwrap();
        assert_eq!(
            Notebook::read(&path).unwrap().0.commands,
            ["break pick_exit if a == 2", "disable last", "display hl"]
        );

        for number in 1..=2 {
            std::fs::write(&path, &text[..10 * number]).unwrap();
            let (notebook, note) = Notebook::read(&path).unwrap();
            assert!(notebook.commands.is_empty() && note.unwrap().contains("set aside"));
            assert_eq!(
                std::fs::read_to_string(path.with_extension(format!("json.damaged-{number}")))
                    .unwrap(),
                text[..10 * number]
            );
        }
    }
}
