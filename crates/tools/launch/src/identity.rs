//! Which program this is. A program is its bytes, wherever they were found.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use pacboard_builtin::{Edition, Program as Builtin};
use pacboard_session::Program;
use sha2::{Digest, Sha256};

use crate::{ChipOptions, Loaded, loose};

/// How many hex digits of a hash make a key.
const KEY_LENGTH: usize = 16;

/// The names, each fit for a file, by which what is kept about a program is found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// Its own: see [`key_of`].
    pub key: String,
    /// That of its path, which its other builds share. Loose chips have none, and a built-in
    /// program has only that of its patch or its art.
    pub place: Option<String>,
    /// That of its code and of its files' paths, if they are on a disk. Builds share it only when
    /// their art has been edited in place.
    pub sources: Option<String>,
    /// The key that 0.2.0 gave it, and maybe others too. If it has the code of a built-in program,
    /// this is that program's key.
    pub shared_key: String,
}

/// The key of the program whose SHA-256 this is, in hex. All editions of a built-in program have its
/// name, since each opens the states of the others.
pub fn key_of(sha256: &str) -> String {
    static BUILT_IN: LazyLock<Vec<(String, Builtin)>> = LazyLock::new(|| {
        let hash = |roms| hex::encode(Program::Board(Box::new(roms)).sha256());
        let editions = Edition::released();
        let all = editions.iter().flat_map(|it| Builtin::ALL.iter().map(move |&own| (it, own)));
        all.map(|(edition, builtin)| (hash(edition.roms(builtin)), builtin)).collect()
    });
    match BUILT_IN.iter().find(|(hash, _)| hash == sha256) {
        Some((_, builtin)) => builtin.name().into(),
        // The hash may come from a file, and the key names one.
        None => sha256.chars().filter(char::is_ascii_hexdigit).take(KEY_LENGTH).collect(),
    }
}

impl Identity {
    /// Whether it is a built-in program, byte for byte.
    pub fn is_built_in(&self) -> bool {
        Builtin::ALL.iter().any(|builtin| builtin.name() == self.key)
    }

    pub(crate) fn of(loaded: &Loaded, options: &ChipOptions) -> Self {
        let files = &options.files;
        let key = key_of(&hex::encode(loaded.program.sha256()));
        let key_of_path = |path: &Path| {
            let real = files.is_disk().then(|| path.canonicalize().ok()).flatten();
            let bytes = real.as_deref().unwrap_or(path).as_os_str().as_encoded_bytes();
            hex::encode(Sha256::digest(bytes))[..KEY_LENGTH].to_owned()
        };
        let path = loaded.path.as_deref();
        let shared_key = match (loaded.builtin, &loaded.set, path) {
            (Some(builtin), _, _) => builtin.name().into(),
            (None, None, Some(path)) => key_of_path(path),
            _ => key.clone(),
        };
        let name = if files.is_disk() { path } else { path.and_then(loose::own_name) };
        let place = name.map(key_of_path).or_else(|| {
            let changes = place_of_changes(loaded, options)?;
            Some(key_of_path(&changes.join(loaded.builtin?.name())))
        });
        let sources = place.as_ref().filter(|_| files.is_disk()).map(|place| {
            let paths = options.patches.iter().chain(options.art.iter().map(|(_, path)| path));
            let paths = String::from_iter(paths.map(|path| key_of_path(path)));
            let hash = Sha256::new_with_prefix(loaded.program.code_sha256());
            hex::encode(hash.chain_update(place).chain_update(paths).finalize())[..KEY_LENGTH]
                .into()
        });
        Self { key, place, sources, shared_key }
    }
}

/// The patch that is applied, or else the folder of the art that is put in.
fn place_of_changes(loaded: &Loaded, options: &ChipOptions) -> Option<PathBuf> {
    if !options.files.is_disk() {
        // A browser gives each download of a patch another name.
        return options.patches.first().map(|_| "patched".into());
    }
    if let Some(patch) = options.patches.first() {
        return patch.canonicalize().ok();
    }
    let (_, art) = options.art.iter().find(|(_, path)| loaded.files.contains(path))?;
    Some(art.canonicalize().ok()?.parent()?.into())
}
