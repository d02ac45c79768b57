//! Turns the text in `art/` into chip images, and lists the Z80 source for the debugger.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=art");
    println!("cargo::rerun-if-changed=z80");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let (palette, lookup) = colours("colours");
    let (arcade_palette, arcade_lookup) = colours("arcade-colours");
    let chips = [
        ("tiles", graphics("tiles", &[&[8, 0]])),
        ("sprites", graphics("sprites", &[&[8, 16, 24, 0], &[40, 48, 56, 32]])),
        ("palette", palette),
        ("lookup", lookup),
        ("arcade-palette", arcade_palette),
        ("arcade-lookup", arcade_lookup),
        ("waveforms", waveforms()),
        ("sources.rs", sources().into()),
    ];
    for (name, bytes) in chips {
        fs::write(out.join(name), bytes).expect("OUT_DIR can be written");
    }
}

/// The words of each line that has any, and the line's place for a message.
fn lines(name: &str) -> Vec<(String, Vec<String>)> {
    let path = format!("art/{name}.txt");
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let words = |line: &str| {
        line.split(';').take(1).flat_map(str::split_whitespace).map(String::from).collect()
    };
    let numbered = (1..).zip(text.trim_start_matches('\u{FEFF}').lines());
    let lines = numbered.map(|(number, line)| (format!("{path}:{number}"), words(line)));
    lines.filter(|(_, words): &(_, Vec<_>)| !words.is_empty()).collect()
}

fn hex(place: &str, word: &str) -> usize {
    usize::from_str_radix(word, 16).unwrap_or_else(|_| panic!("{place}: `{word}` is not hex"))
}

/// `groups` says where in an object's bytes each 4 pixels along a scan line are, for each 8 lines.
fn graphics(name: &str, groups: &[&[usize]]) -> Vec<u8> {
    let side = 8 * groups.len();
    let mut rom = vec![0; 0x1000];
    let (mut first_code, mut row) = (0, 0);
    for (place, words) in lines(name) {
        if words[0] == "=" {
            (first_code, row) = (hex(&place, &words[1..].concat()), 0);
            continue;
        }
        for (code, pens) in (first_code..).zip(words) {
            let base = code * side * side / 4;
            assert!(pens.len() == side && row < side, "{place}: {name} are {side} x {side}");
            assert!(base < rom.len(), "{place}: there is no code {code:02X}");
            for (column, pen) in pens.chars().enumerate() {
                let pen =
                    ".+o#".find(pen).unwrap_or_else(|| panic!("{place}: the pens are . + o #"));
                // The monitor lies on its side, so a column of the picture is a scan line.
                let (u, v) = (row, side - 1 - column);
                rom[base + groups[v / 8][u / 4] + v % 8] |=
                    [0x00, 0x08, 0x80, 0x88][pen] >> (u % 4);
            }
        }
        row += 1;
    }
    rom
}

fn colours(file: &str) -> (Vec<u8>, Vec<u8>) {
    let (mut names, mut palette, mut lookup) = (Vec::new(), vec![0; 32], vec![0; 256]);
    for (place, words) in lines(file) {
        match &words[..] {
            [kind, name, guns @ ..] if kind == "ink" && guns.len() == 3 && names.len() < 16 => {
                let [red, green, blue] = [0, 1, 2].map(|gun| hex(&place, &guns[gun]));
                assert!(red < 8 && green < 8 && blue < 4, "{place}: the brightest ink is 7 7 3");
                palette[names.len()] = (red | green << 3 | blue << 6) as u8;
                names.push(name.clone());
            }
            [kind, code, inks @ ..]
                if kind == "colour" && inks.len() == 4 && hex(&place, code) < 32 =>
            {
                for (pen, ink) in inks.iter().enumerate() {
                    let index = names.iter().position(|name| name == ink);
                    let index = index.unwrap_or_else(|| panic!("{place}: there is no ink `{ink}`"));
                    lookup[4 * hex(&place, code) + pen] = index as u8;
                }
            }
            _ => panic!("{place}: expected one of 16 inks, or a colour from 00 to 1F"),
        }
    }
    (palette, lookup)
}

fn waveforms() -> Vec<u8> {
    let mut samples = Vec::new();
    for (place, words) in lines("waveforms") {
        assert_eq!(words.concat().len(), 32, "{place}: a waveform has 32 samples");
        samples.extend(words.concat().chars().map(|digit| hex(&place, &digit.to_string()) as u8));
    }
    assert_eq!(samples.len(), 256, "art/waveforms.txt: there are 8 waveforms");
    samples
}

/// An array of each source file's name and text.
fn sources() -> String {
    let mut files = Vec::new();
    for folder in ["", "maze/"] {
        for entry in fs::read_dir(format!("z80/{folder}")).expect("z80/ can be read").flatten() {
            if let Ok(text) = fs::read_to_string(entry.path()) {
                files.push((format!("{folder}{}", entry.file_name().display()), text));
            }
        }
    }
    files.sort();
    format!("{files:?}")
}
