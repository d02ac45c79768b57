//! Loading a program and its symbols.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use pacboard_builtin::{Edition, Program as Builtin};
use pacboard_files::{Gate, shown};
use pacboard_machine::{Controls, Roms, VideoRoms};
use pacboard_roms::{Catalog, Source};
use pacboard_session::Program;
use pacboard_symbols::{FileStore, Symbols};
use sha2::{Digest, Sha256};

use crate::{Art, ChipOptions, Error, rom_path};

const BUILTIN: &str = "builtin:";
/// Larger than any chip, picture or manifest that a host would hand over.
const IN_MEMORY_LIMIT: usize = 64 << 20;
/// A `.com` file can fill no more than a Z80's memory.
const COM_LIMIT: usize = 64 << 10;

/// The known sets, and those of the `manifests` on disk.
pub fn catalog(manifests: &[PathBuf]) -> Result<Catalog, Error> {
    let mut catalog = Catalog::default();
    for manifest in manifests {
        catalog.add_manifest(manifest)?;
    }
    Ok(catalog)
}

/// Loads programs, all with the same options.
pub struct Loader {
    options: ChipOptions,
    /// Only chips from files need it.
    catalog: OnceLock<Catalog>,
    symbol_store: FileStore,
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
    /// What the user should hear about, a line each.
    pub notes: Vec<String>,
    /// The files that its bytes came from, and those that said which set it is.
    pub files: Vec<PathBuf>,
    /// Where it came from, unless it is built in.
    pub(crate) path: Option<PathBuf>,
    pub(crate) set: Option<String>,
    pub(crate) controls: Controls,
    pub(crate) builtin: Option<Builtin>,
    has_original_chooser: bool,
}

impl Loader {
    /// Reads the manifests.
    pub fn new(options: &ChipOptions) -> Result<Self, Error> {
        let catalog = if options.manifests.is_empty() {
            OnceLock::new()
        } else if options.files.is_disk() {
            catalog(&options.manifests)?.into()
        } else {
            let mut catalog = Catalog::default();
            for path in &options.manifests {
                catalog.add_manifest_bytes(
                    &shown(path),
                    &options.files.read(path, IN_MEMORY_LIMIT)?,
                )?;
            }
            catalog.into()
        };
        let symbol_store = options.files.symbol_store();
        Ok(Self { options: options.clone(), catalog, symbol_store, edition: Edition::current() })
    }

    /// Loads what `roms` names, or else the built-in game.
    pub fn load(&self, roms: Option<&Path>) -> Result<Loaded, Error> {
        let path = roms.unwrap_or("builtin:maze".as_ref());
        let mut loaded = if let Some(name) = shown(path).strip_prefix(BUILTIN) {
            self.load_builtin(name)?
        } else if is_com_file(path) {
            self.load_cpm(path)?
        } else {
            self.load_chips(&self.locate(path))?
        };
        loaded.files.extend_from_slice(&self.options.manifests);
        if let Program::Board(roms) = &mut loaded.program {
            for (art, path) in &self.options.art {
                if let Some(name) = shown(path).strip_prefix(BUILTIN) {
                    let tiles = builtin_tiles(*art, name)?;
                    roms.set_descrambled_video(&VideoRoms { tiles, ..roms.descrambled_video() });
                } else {
                    self.replace_art(roms, *art, path)?;
                    loaded.files.push(path.clone());
                }
            }
        }
        Ok(loaded)
    }

    fn locate(&self, path: &Path) -> PathBuf {
        let is_name = self.options.files.is_disk() && !path.exists();
        let found = is_name.then(|| rom_path::find(path, &self.options.rom_path));
        found.flatten().unwrap_or_else(|| path.into())
    }

    fn load_builtin(&self, name: &str) -> Result<Loaded, Error> {
        let is_named = |builtin: &&Builtin| builtin.name().eq_ignore_ascii_case(name);
        let Some(&builtin) = Builtin::ALL.iter().find(is_named) else {
            return Err(Error::Option(format!(
                "there is no builtin:{name}. The built-in programs are builtin:maze and builtin:testcard"
            )));
        };
        Ok(Loaded {
            builtin: Some(builtin),
            notes: not_applying(self.options_for_chips(), "a built-in program"),
            ..Loaded::plain(Program::Board(Box::new(self.edition.roms(builtin))))
        })
    }

    fn load_cpm(&self, path: &Path) -> Result<Loaded, Error> {
        let program = Program::cpm(path, self.options.files.read(path, COM_LIMIT)?)?;
        let art = self.options.art.iter().map(|(art, _)| art.option());
        Ok(Loaded {
            path: Some(path.into()),
            files: vec![path.into()],
            is_single_file: true,
            notes: not_applying(self.options_for_chips().chain(art), "a CP/M program"),
            ..Loaded::plain(program)
        })
    }

    fn load_chips(&self, path: &Path) -> Result<Loaded, Error> {
        let ChipOptions { files, set, origin, .. } = &self.options;
        let (catalog, stand_ins) =
            (self.catalog.get_or_init(Catalog::default), self.edition.artwork());
        let found = if files.is_disk() {
            pacboard_roms::load_homebrew(path, catalog, set.as_deref(), stand_ins, *origin)?
        } else {
            let sources = Source::from_bytes(path, files.at_or_below(path))?;
            pacboard_roms::load_homebrew_from(
                path,
                sources,
                catalog,
                set.as_deref(),
                stand_ins,
                *origin,
            )?
        };
        let has_same_code =
            |builtin: &&Builtin| self.edition.roms(**builtin).program == found.roms.program;
        Ok(Loaded {
            builtin: Builtin::ALL.iter().find(has_same_code).copied(),
            program: Program::Board(Box::new(found.roms)),
            path: Some(path.into()),
            files: [found.files, found.manifests].concat(),
            is_single_file: found.is_bare,
            notes: found.notes,
            set: found.set.or(set.as_ref().map(|name| name.to_lowercase())),
            controls: found.controls,
            has_original_chooser: found.has_original_chooser,
        })
    }

    /// The options that were given and only say how to read chips from files.
    fn options_for_chips(&self) -> impl Iterator<Item = String> {
        let options = [
            ("--set", self.options.set.is_some()),
            ("--manifest", !self.options.manifests.is_empty()),
            ("--origin", self.options.origin.is_some()),
        ];
        options.into_iter().filter(|(_, is_given)| *is_given).map(|(name, _)| name.into())
    }

    fn replace_art(&self, roms: &mut Roms, art: Art, path: &Path) -> Result<(), Error> {
        if self.options.files.is_disk() {
            pacboard_roms::replace_chip(roms, art.socket(), path)?;
        } else {
            let bytes = self.options.files.read(path, IN_MEMORY_LIMIT)?;
            pacboard_roms::replace_chip_bytes(roms, art.socket(), path, &bytes)?;
        }
        Ok(())
    }

    /// Has `gate` protect the files that the options name and the symbols beside `program`, without
    /// loading any of them.
    pub fn protect_files_for(&self, program: &Path, gate: &Gate) {
        let ChipOptions { manifests, symbols, art, .. } = &self.options;
        let beside = self.symbol_store.symbol_files_beside(program);
        let art = art.iter().map(|(_, path)| path);
        for path in manifests.iter().chain(symbols).chain(art).chain(&beside) {
            gate.add_input(path);
        }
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
                _ => symbols.add_from(path, &self.symbol_store)?,
            }
        }
        if let Some(path) = &loaded.path {
            symbols.add_beside(path, &self.symbol_store);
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

fn builtin_tiles(art: Art, name: &str) -> Result<[u8; 0x1000], Error> {
    if art == Art::Tiles && name.eq_ignore_ascii_case("arcade") {
        return Ok(pacboard_builtin::arcade_font());
    }
    Err(Error::Option(format!(
        "there is no builtin:{name} for {}. Name a file, or write --tiles builtin:arcade",
        art.option()
    )))
}

fn is_com_file(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("com")) && !path.is_dir()
}

/// A warning for each of `options`, which does not apply to `subject`.
pub fn not_applying(options: impl IntoIterator<Item = String>, subject: &str) -> Vec<String> {
    let warn = |option| format!("warning: {option} does not apply to {subject}, and is ignored");
    options.into_iter().map(warn).collect()
}

impl Loaded {
    fn plain(program: Program) -> Self {
        Self {
            program,
            is_single_file: false,
            notes: Vec::new(),
            files: Vec::new(),
            path: None,
            set: None,
            controls: Controls::default(),
            builtin: None,
            has_original_chooser: false,
        }
    }

    /// A name for what is kept about this program. Homebrew keeps its name as it is rebuilt.
    pub(crate) fn key(&self) -> String {
        let short = |hash: &[u8]| hex::encode(&hash[..8]);
        match (self.builtin, &self.set, &self.path) {
            (Some(builtin), _, _) => builtin.name().into(),
            (None, None, Some(path)) => {
                let place = path.canonicalize().unwrap_or_else(|_| path.clone());
                short(&Sha256::digest(place.as_os_str().as_encoded_bytes()))
            }
            _ => short(&self.program.sha256()),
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
