//! Seeds for the manifests that other tools write. They all describe the test card.

use crate::rig::MANIFEST;

pub fn list_seeds() -> Vec<Vec<u8>> {
    let forms = ["{sha1}  {file}\n", "SHA1 ({file}) = {sha1}\n", "; note\r\n{file} {crc32}\r\n"];
    forms.map(|form| chips(form).into()).into()
}

pub fn clrmamepro_seeds() -> Vec<Vec<u8>> {
    let roms = chips(" rom ( name \"{file}\" size {size} crc {crc32} flags baddump )\n");
    let game =
        |name| format!("game (\n name {name}\n cloneof puckman\n disk ( a ( b ) )\n{roms})\n");
    vec![game("mine").into(), format!("clrmamepro ( name \"a b\" )\n{}", game("pacman")).into()]
}

pub fn xml_seeds() -> Vec<Vec<u8>> {
    let logiqx = chips(r#"<rom name="{file}" size="{size}" crc="{crc32}"/>"#);
    let mame = chips(
        r#"<rom name="{file}" size="{size}" crc="{crc32}" region="{region}" offset="{offset}"/>"#,
    );
    let texts = [
        format!(
            r#"<?xml version="1.0"?><datafile><game name="a"><year>1&amp;&#65;</year>{logiqx}</game></datafile>"#
        ),
        format!(
            r#"<!DOCTYPE mame [<!ELEMENT a (b)>]><mame><machine name="pacman" sourcefile="p">{mame}</machine></mame>"#
        ),
    ];
    texts.map(String::into_bytes).into()
}

/// `form` once for each chip, with the manifest's cells in place of their columns' names.
fn chips(form: &str) -> String {
    let (header, rows) = MANIFEST.split_once('\n').unwrap();
    let fill = |row: &str| {
        let cells = header.split('\t').zip(row.split('\t'));
        cells.fold(form.to_owned(), |text, (column, cell)| {
            text.replace(&format!("{{{column}}}"), cell)
        })
    };
    rows.lines().map(fill).collect()
}
