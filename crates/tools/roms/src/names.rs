//! What can be told from a file's name.

use std::path::Path;

use pacboard_files::{printable, shown};

/// The name of a manifest that is found automatically.
pub const MANIFEST: &str = "manifest.tsv";

/// The last part of a path that has been through `printable`.
pub(crate) fn file_name(path: &str) -> &str {
    // A backslash that `printable` wrote is not a separator.
    let is_escape = |rest: &str| match rest.as_bytes() {
        [b'x', high, low, ..] => high.is_ascii_hexdigit() && low.is_ascii_hexdigit(),
        rest => rest.starts_with(b"u{"),
    };
    let separator = |&(at, c): &(usize, char)| c == '/' || c == '\\' && !is_escape(&path[at + 1..]);
    path.char_indices().rfind(separator).map_or(path, |(at, _)| &path[at + 1..])
}

/// The file's name without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path.trim_end_matches('/'));
    name.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()).map_or(name, |(stem, _)| stem)
}

/// Whether the last extension is one of `endings`, in any letter case.
pub(crate) fn ends_in(path: &str, endings: &[&str]) -> bool {
    let ending = path.rsplit_once('.').map(|(_, ending)| ending);
    ending.is_some_and(|ending| endings.iter().any(|other| other.eq_ignore_ascii_case(ending)))
}

/// An archive entry's name, fit to be shown after its archive's.
pub(crate) fn entry_path(archive: &Path, name: &str) -> String {
    format!("{}/{}", shown(archive), printable(&name.replace('\\', "/")))
}

/// Whether a file has a chip's name, perhaps with `.bin` or the like after it.
pub(crate) fn is_chip_name(file: &str, chip: &str) -> bool {
    const ENDINGS: [&str; 6] = ["", ".bin", ".rom", ".hex", ".s19", ".srec"];
    file.split_at_checked(chip.len()).is_some_and(|(name, rest)| {
        name.eq_ignore_ascii_case(chip)
            && ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(rest))
    })
}

pub(crate) fn is_archive(path: &str) -> bool {
    ends_in(path, &["zip", "7z"])
}

pub(crate) fn is_manifest(path: &str) -> bool {
    file_name(path).eq_ignore_ascii_case(MANIFEST)
}

/// Whether any part of a path is a hidden file or folder.
pub(crate) fn is_hidden(path: &str) -> bool {
    path.split(['/', '\\']).any(|name| {
        name.starts_with('.') && name != "." && name != ".."
            || name.eq_ignore_ascii_case("__MACOSX")
    })
}

/// Whether a name is that of a note, a picture or source code.
pub(crate) fn is_document(path: &str) -> bool {
    const ENDINGS: &[&str] = &[
        "txt", "md", "nfo", "diz", "log", "pdf", "doc", "docx", "htm", "html", "url", "ini", "db",
        "xml", "json", "tsv", "csv", "sha256", "sha1", "md5", "sfv", "png", "jpg", "jpeg", "gif",
        "wav", "asm", "s", "c", "h", "inc", "lst", "sym", "lbl", "map", "noi", "cdb", "sld", "rel",
        "lk", "sh", "bat", "py", "inputs",
    ];
    const NAMES: &[&str] =
        &["readme", "license", "licence", "copying", "makefile", "sha256sums", "sha1sums"];
    ends_in(path, ENDINGS) || NAMES.iter().any(|name| name.eq_ignore_ascii_case(stem(path)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_backslash_separates_unless_it_spells_a_control_character() {
        assert_eq!(file_name(r"C:\roms\u5"), "u5");
        assert_eq!(file_name(r"roms/a\x1B\u{202e}.6e"), r"a\x1B\u{202e}.6e");
    }
}
