//! Loading a program and its symbols.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use pacboard_builtin::{Edition, Program as Builtin};
use pacboard_files::{Files, Format, Gate, PROGRAM_ENDINGS, has_ending, shown};
use pacboard_machine::{Controls, VideoRoms};
use pacboard_roms::{Catalog, ChipSet, PatchProblem};
use pacboard_session::Program;
use pacboard_symbols::{Finder, Symbols};

use crate::project::{self, Project};
use crate::{Art, ChipOptions, Error, rom_path};

const READS_FILES: bool = !cfg!(feature = "built-in-only");
const BUILTIN: &str = "builtin:";
/// A `.com` file can fill no more than a Z80's memory.
const COM_LIMIT: usize = 64 << 10;

/// The known sets, and those of the `manifests`.
pub fn catalog(files: &Files, manifests: &[PathBuf]) -> Result<Catalog, Error> {
    let mut catalog = Catalog::default();
    if READS_FILES {
        for manifest in manifests {
            catalog.add_manifest(files, manifest)?;
        }
    }
    Ok(catalog)
}

/// Loads programs, all with the same options.
pub struct Loader {
    options: ChipOptions,
    catalog: Catalog,
    finder: Finder,
    /// The built-in programs, and the artwork that stands in for a bare program's.
    pub(crate) edition: Edition,
}

/// A program, and what is known about it.
#[derive(Clone)]
pub struct Loaded {
    /// The chips, or the CP/M program.
    pub program: Program,
    /// It is one file that someone has built, and not a set of chips.
    pub is_single_file: bool,
    /// A chip of a known set is bad or unknown, as the last of the notes says.
    pub is_faulty: bool,
    /// The chips of a known set that are stand-ins or have been filled up, and so are not to be burnt.
    pub made_up: Vec<Art>,
    /// What the user should hear about, a line each.
    pub notes: Vec<String>,
    /// The files that its bytes came from, and those that said which set it is.
    pub files: Vec<PathBuf>,
    /// Where it came from, unless it is built in.
    pub path: Option<PathBuf>,
    /// `PATH#NAME`, if it is a program in a project.
    pub member: Option<PathBuf>,
    pub(crate) set: Option<String>,
    pub(crate) controls: Controls,
    pub(crate) builtin: Option<Builtin>,
    has_original_chooser: bool,
    /// For a program in a project: the files, and the path whose symbols go with it.
    project: Option<(Files, PathBuf)>,
}

impl Loader {
    /// Reads the manifests.
    pub fn new(options: &ChipOptions) -> Result<Self, Error> {
        let catalog = catalog(&options.files, &options.manifests)?;
        let finder = Finder::new(options.files.clone());
        Ok(Self { options: options.clone(), catalog, finder, edition: Edition::current() })
    }

    /// Loads what `roms` names, or else the built-in game.
    pub fn load(&self, roms: Option<&Path>) -> Result<Loaded, Error> {
        let path = roms.unwrap_or("builtin:maze".as_ref());
        if !READS_FILES {
            return self.load_builtin(shown(path).trim_start_matches(BUILTIN));
        }
        let mut loaded = if let Some(name) = shown(path).strip_prefix(BUILTIN) {
            self.load_builtin(name)?
        } else if let Some((root, name)) = project::split(&self.options.files, path) {
            self.load_path(&root, Some(&name))?
        } else {
            self.load_path(&self.locate(path), None)?
        };
        loaded.files.extend_from_slice(&self.options.manifests);
        let mut unpatched = (!self.options.patches.is_empty()).then(|| loaded.program.clone());
        for path in &self.options.patches {
            let mut chips = self.chip_set(&loaded).ok_or_else(|| PatchProblem::NoChips.at(path))?;
            let names = chips.apply(&self.options.files, path, &mut loaded.files)?.join(", ");
            // A note about a faulty chip has to stay the last.
            let at = loaded.notes.len() - usize::from(loaded.is_faulty && !loaded.notes.is_empty());
            loaded.notes.insert(at, format!("patched {names} with {}", shown(path)));
            loaded.program = Program::Board(Box::new(chips.roms().clone()));
        }
        if let Program::Board(roms) = &mut loaded.program {
            for (art, path) in &self.options.art {
                if let Some(Program::Board(before)) = &mut unpatched
                    && art.bytes_mut(before) != art.bytes_mut(roms)
                {
                    let (path, chip) = (shown(path), art.name());
                    let note = format!("{path} takes the place of the patch's {chip}");
                    loaded.notes.insert(0, note);
                }
                if let Some(name) = shown(path).strip_prefix(BUILTIN) {
                    let video = with_builtin_art(roms.descrambled_video(), *art, name)?;
                    roms.set_descrambled_video(&video);
                } else {
                    let note = pacboard_roms::replace_chip(roms, *art, &self.options.files, path)?;
                    loaded.notes.extend(note);
                    loaded.files.push(path.clone());
                }
                loaded.made_up.retain(|chip| chip != art);
            }
        }
        Ok(loaded)
    }

    /// The chips of a program for the board, as the files of its set.
    pub fn chip_set(&self, loaded: &Loaded) -> Option<ChipSet> {
        let Program::Board(roms) = &loaded.program else { return None };
        Some(ChipSet::new(roms, &loaded.made_up, &self.catalog, loaded.set.as_deref()))
    }

    fn locate(&self, path: &Path) -> PathBuf {
        let is_name = self.options.files.is_disk() && !path.exists();
        let found = is_name.then(|| rom_path::find(path, &self.options.rom_path));
        found.flatten().unwrap_or_else(|| path.into())
    }

    fn load_builtin(&self, name: &str) -> Result<Loaded, Error> {
        let is_named = |builtin: &&Builtin| builtin.name().eq_ignore_ascii_case(name);
        let &builtin = Builtin::ALL.iter().find(is_named).ok_or(Error::NoBuiltin(name.into()))?;
        Ok(Loaded {
            builtin: Some(builtin),
            ..Loaded::plain(Program::Board(Box::new(self.edition.roms(builtin))))
        })
    }

    /// Loads a set or a program, or else the program in a project: its only one, or `member`.
    fn load_path(&self, path: &Path, member: Option<&str>) -> Result<Loaded, Error> {
        use pacboard_roms::Error::{NoChips, UnknownSet};

        let as_set = self.load_file(&self.options.files, path);
        let is_at_top = |chip: &PathBuf| chip.parent() == Some(path);
        let is_settled = match &as_set {
            // Chips further down may be an old export of a program that is also there.
            Ok(set) => member.is_none() && (set.set.is_some() || set.files.iter().any(is_at_top)),
            Err(error) => matches!(error, Error::Roms(UnknownSet { .. })),
        };
        if is_settled {
            return as_set;
        }
        // What is wrong with an archive has been found already.
        let Ok(Some(project)) = Project::at(&self.options.files, path) else { return as_set };
        let has_no_chips = matches!(as_set, Err(Error::Roms(NoChips { .. })));

        if let Some(file) = member.map(|name| project.file(name)) {
            project.files.size(&file)?;
            // A playlist names a set by its archive and any one of its chips.
            let is_program =
                has_no_chips || project.is_built && has_ending(&file, &PROGRAM_ENDINGS);
            return if is_program { self.load_member(path, &project, &file) } else { as_set };
        }
        let is_project = project.is_built || has_no_chips && !project.may_be_dump;
        match (project.programs(), as_set) {
            (programs, as_set) if programs.is_empty() || !is_project => as_set,
            ([only], Err(_)) => self.load_member(path, &project, only),
            (programs, as_set) => {
                let set = if project.is_archive {
                    let unpacked = as_set.and_then(|_| self.load_file(&project.files, path));
                    unpacked.ok().and_then(|set| Some(project.name_of(set.files.first()?)))
                } else {
                    as_set.ok().and_then(|set| {
                        let chip = set.files.first()?;
                        let is_archive = has_ending(chip, &["zip", "7z"]);
                        Some(if is_archive { chip } else { chip.parent()? }.into())
                    })
                };
                let programs = programs.iter().map(|program| project.name_of(program));
                Err(Error::Several(shown(path), programs.chain(set).collect()))
            }
        }
    }

    fn load_member(&self, root: &Path, project: &Project, program: &Path) -> Result<Loaded, Error> {
        let mut loaded = self.load_file(&project.files, program)?;
        if let Program::Board(roms) = &mut loaded.program {
            let mut art = project.art_for(program);
            art.retain(|(own, _)| self.options.art.iter().all(|(given, _)| given != own));
            for (art, path) in &art {
                pacboard_roms::replace_chip(roms, *art, &project.files, path)?;
                loaded.files.push(path.clone());
            }
            let names = Vec::from_iter(art.iter().map(|(_, path)| shown(path)));
            loaded.notes.extend((!art.is_empty()).then(|| format!("using {}", names.join(", "))));
        }
        if project.is_archive {
            loaded.files = vec![root.into()];
        }
        loaded.member = Some(project.name_of(program));
        loaded.project = Some((project.files.clone(), project.symbols_for(program)));
        Ok(loaded)
    }

    fn load_file(&self, files: &Files, path: &Path) -> Result<Loaded, Error> {
        let is_cpm = has_ending(path, &["com"]) && !files.is_folder(path);
        if is_cpm { load_cpm(files, path) } else { self.load_chips(files, path) }
    }

    fn load_chips(&self, files: &Files, path: &Path) -> Result<Loaded, Error> {
        let ChipOptions { set, origin, .. } = &self.options;
        let stand_ins = self.edition.artwork();
        let found =
            pacboard_roms::load(files, path, &self.catalog, set.as_deref(), stand_ins, *origin)?;
        let has_same_code =
            |builtin: &&Builtin| self.edition.roms(**builtin).program == found.roms.program;
        Ok(Loaded {
            builtin: Builtin::ALL.iter().find(has_same_code).copied(),
            program: Program::Board(Box::new(found.roms)),
            path: Some(path.into()),
            files: [found.files, found.manifests].concat(),
            is_single_file: found.is_bare,
            is_faulty: found.is_faulty,
            made_up: found.made_up,
            notes: found.notes,
            set: found.set.or(set.as_ref().map(|name| name.to_lowercase())),
            controls: found.controls,
            has_original_chooser: found.has_original_chooser,
            member: None,
            project: None,
        })
    }

    /// Has `gate` protect the files that the options name and the symbols beside `program`, without
    /// loading any of them.
    pub fn protect_files_for(&self, program: &Path, gate: &Gate) {
        let ChipOptions { manifests, symbols, patches, art, .. } = &self.options;
        let beside = self.finder.symbol_files_beside(program);
        let art = art.iter().map(|(_, path)| path);
        for path in manifests.iter().chain(symbols).chain(patches).chain(art).chain(&beside) {
            gate.add_input(path);
        }
    }

    /// Whether `loaded` has a symbol file of the kind that can hold assertions.
    pub fn may_have_checks(&self, loaded: &Loaded) -> bool {
        let mut beside = loaded.path.iter().flat_map(|path| self.finder.symbol_files_beside(path));
        let is_sld = |path: PathBuf| shown(&path).to_lowercase().contains(".sld");
        loaded.project.is_some() || beside.any(is_sld)
    }

    /// The symbols that were asked for, and then those that come with the program.
    pub fn symbols(&self, loaded: &Loaded, with_source: bool) -> Result<Arc<Symbols>, Error> {
        let mut symbols = Symbols::default();
        for path in &self.options.symbols {
            match shown(path).as_str() {
                "builtin:pacman" => symbols.add_original(),
                "builtin:maze" => {
                    self.add_builtin_symbols(&mut symbols, Builtin::Maze, with_source)
                }
                _ => symbols.add_file(path, &self.finder)?,
            }
        }
        if let Some((files, path)) = &loaded.project {
            symbols.add_beside(path, &Finder::new(files.clone()));
        } else if let Some(path) = &loaded.path {
            symbols.add_beside(path, &self.finder);
        }
        if let Some(builtin) = loaded.builtin {
            self.add_builtin_symbols(&mut symbols, builtin, with_source);
        }
        if loaded.has_original_chooser {
            symbols.add_original();
        }
        let (code, origin) = loaded.program.code();
        symbols.examine_program(code, origin);
        Ok(Arc::new(symbols))
    }

    fn add_builtin_symbols(&self, symbols: &mut Symbols, builtin: Builtin, with_source: bool) {
        // Only today's source is built in, and its lines would not fit an earlier edition.
        if with_source && self.edition.roms(builtin).program == builtin.roms().program {
            symbols.add_text(builtin.debug_output(), &|name| builtin.source(name));
        }
        symbols.add_text(self.edition.symbols(builtin), &|_| None);
    }
}

fn load_cpm(files: &Files, path: &Path) -> Result<Loaded, Error> {
    let format = Format::of(path, &files.head(path)?);
    if format.is_other() {
        return Err(pacboard_roms::Unfit::Foreign(format).at(path).into());
    }
    let program = Program::cpm(path, files.read(path, COM_LIMIT)?)?;
    Ok(Loaded {
        path: Some(path.into()),
        files: vec![path.into()],
        is_single_file: true,
        ..Loaded::plain(program)
    })
}

fn with_builtin_art(video: VideoRoms, art: Art, name: &str) -> Result<VideoRoms, Error> {
    let is_arcade = name.eq_ignore_ascii_case("arcade");
    let (palette, lookup) = pacboard_builtin::arcade_colours();
    match art {
        Art::Tiles if is_arcade => {
            Ok(VideoRoms { tiles: pacboard_builtin::arcade_font(), ..video })
        }
        Art::Palette if is_arcade => Ok(VideoRoms { palette, ..video }),
        Art::Lookup if is_arcade => Ok(VideoRoms { lookup, ..video }),
        _ => Err(Error::NoBuiltinArt(name.into(), art)),
    }
}

impl Loaded {
    fn plain(program: Program) -> Self {
        Self {
            program,
            is_single_file: false,
            is_faulty: false,
            made_up: Vec::new(),
            notes: Vec::new(),
            files: Vec::new(),
            path: None,
            set: None,
            controls: Controls::default(),
            builtin: None,
            has_original_chooser: false,
            member: None,
            project: None,
        }
    }

    /// Has `gate` protect every file of the program and of its `symbols`.
    pub fn protect(&self, symbols: &Symbols, gate: &Gate) {
        for path in self.files.iter().chain(symbols.files()) {
            gate.add_input(path);
        }
    }

    /// Whether nobody but its author knows this program, so that advice on it may be welcome.
    pub fn is_homebrew(&self) -> bool {
        self.builtin.is_none() && self.set.is_none()
    }
}
