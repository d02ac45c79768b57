//! Which programs `test` is to run. Whatever it leaves out, it says so.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::bail;
use pacboard_files::{Files, Found, Gate, PROGRAM_ENDINGS, has_ending, shown};
use pacboard_launch::Loader;

const ARCHIVE_ENDINGS: [&str; 2] = ["zip", "7z"];
/// A folder with a chip for this socket is a set, and so one program.
const FIRST_SOCKET: &str = "6e";
const DEPTH_LIMIT: usize = 16;

#[derive(Default)]
pub struct Suite {
    pub programs: Vec<PathBuf>,
    /// A line for each thing that may be a program, and is run only if it is named.
    pub left_out: Vec<String>,
}

impl Suite {
    /// Finds the programs in `paths`, and has `gate` protect their files.
    pub fn find(paths: &[PathBuf], loader: &Loader, gate: &Gate) -> anyhow::Result<Self> {
        let mut suite = Self::default();
        for path in paths {
            let count_before = suite.programs.len();
            if path.is_dir() {
                suite.search(path, loader, gate)?;
            } else {
                suite.programs.push(path.clone());
            }
            if suite.programs.len() == count_before {
                let endings = PROGRAM_ENDINGS.join(", .");
                bail!("{} holds no programs. They end in .{endings}", shown(path));
            }
        }
        for program in &suite.programs {
            gate.add_input(program);
        }
        Ok(suite)
    }

    fn search(&mut self, root: &Path, loader: &Loader, gate: &Gate) -> anyhow::Result<()> {
        let mut found = Vec::new();
        let mut sets = BTreeSet::new();
        for entry in Files::DISK.walk(root, DEPTH_LIMIT)? {
            match entry {
                Found::File(path) if has_ending(&path, &[FIRST_SOCKET]) => {
                    sets.extend(path.parent().map(PathBuf::from));
                }
                Found::File(path) if is_program(&path) => found.push(path),
                Found::File(path) if has_ending(&path, &ARCHIVE_ENDINGS) => {
                    self.leave_out(&path, "an archive");
                }
                Found::Hidden(path) if holds_programs(&path) => self.leave_out(&path, "hidden"),
                // Trying to run it reports the cause, and the other programs still run.
                Found::Skipped { path, .. } if is_program(&path) && !path.exists() => {
                    found.push(path);
                }
                Found::Skipped { path, reason } if is_program(&path) || is_new_folder(&path) => {
                    bail!("{reason}. Name it directly, or move it out of {}", shown(root));
                }
                Found::Skipped { path, .. } if !path.exists() => {
                    self.leave_out(&path, "a link that leads nowhere");
                }
                _ => {}
            }
        }

        // A set's own chips may have the endings of programs.
        for chip in sets.iter().flat_map(|set| loader.load(Some(set))).flat_map(|set| set.files) {
            gate.add_input(&chip);
            found.retain(|program| *program != chip);
        }
        found.extend(sets);
        found.sort();
        self.programs.extend(found);
        Ok(())
    }

    fn leave_out(&mut self, path: &Path, what: &str) {
        self.left_out.push(format!("{} is {what}, so it is run only if it is named", shown(path)));
    }
}

fn is_program(path: &Path) -> bool {
    // macOS keeps a file's attributes in another, named `._NAME`.
    let holds_attributes =
        path.file_name().unwrap_or_default().as_encoded_bytes().starts_with(b"._");
    has_ending(path, &PROGRAM_ENDINGS) && !holds_attributes
}

fn holds_programs(path: &Path) -> bool {
    let is_runnable = |path: &Path| is_program(path) || has_ending(path, &[FIRST_SOCKET]);
    match Files::DISK.walk(path, DEPTH_LIMIT) {
        Ok(mut below) => {
            below.any(|entry| matches!(entry, Found::File(path) if is_runnable(&path)))
        }
        Err(_) => path.is_file() && is_program(path),
    }
}

/// Whether it is a folder, and not a link back to one that it is in.
fn is_new_folder(path: &Path) -> bool {
    let is_same = |above: &Path| pacboard_files::is_same_file(above, path);
    path.is_dir() && !path.ancestors().skip(1).any(is_same)
}
