//! What a board and all its copies were loaded from.

use std::collections::BTreeSet;
use std::ffi::OsString;

use pacboard_files::{Files, Gate};
use pacboard_launch::{Launch, Loaded, Options};
use pacboard_session::Session;
use pyo3::prelude::*;

use crate::refused;

/// The largest file that a pickle carries. Only an archive of many sets is larger.
const PICKLED_FILE_LIMIT: usize = 16 << 20;

pub(crate) type NamedBytes = Vec<(OsString, Vec<u8>)>;

pub(super) struct Origin {
    pub(super) launch: Launch,
    pub(super) gate: Gate,
    /// For a pickle. They are read now, because a build may replace them.
    files: Result<NamedBytes, String>,
}

impl Origin {
    pub(super) fn start(
        mut options: Options,
        files: Option<NamedBytes>,
    ) -> PyResult<(Self, Session)> {
        if let Some(files) = files {
            options.chips.files =
                Files::in_memory(files.into_iter().map(|(path, bytes)| (path.into(), bytes)));
        }
        let (mut launch, session) = Launch::start(options).map_err(refused)?;
        let (options, gate) = (launch.options().clone(), Gate::default());
        launch.protect_with(&gate);
        // A replay of the run so far would lack the file's comments and its later lines.
        options.inputs.iter().for_each(|path| gate.add_input(path));

        let own = &launch.loaded().files;
        let mut paths = BTreeSet::from_iter(own.iter().chain(session.symbols().files()));
        // An archive brings what is in it.
        paths.retain(|path| {
            !own.iter().any(|archive| archive != *path && path.starts_with(archive))
        });
        let files = paths.into_iter().map(|path| {
            match options.chips.files.read(path, PICKLED_FILE_LIMIT) {
                Ok(bytes) => Ok((path.into(), bytes)),
                Err(error) => {
                    Err(format!("a pickle has to carry the program's files, but {error}"))
                }
            }
        });
        let files = files.collect();
        Ok((Self { launch, gate, files }, session))
    }

    pub(super) fn program(&self) -> PyResult<(Option<OsString>, NamedBytes)> {
        let Loaded { member, path, .. } = self.launch.loaded();
        let path = member.as_ref().or(path.as_ref()).or(self.launch.options().roms.as_ref());
        Ok((path.map(OsString::from), self.files.clone().map_err(refused)?))
    }
}
