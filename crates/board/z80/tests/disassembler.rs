//! The disassembler, against an assembler and another disassembler.

use std::fs;
use std::process::Command;

use pacboard_z80::Instruction;

fn decode(address: u16, bytes: &[u8]) -> Instruction {
    Instruction::decode(address, |at| {
        bytes.get(usize::from(at.wrapping_sub(address))).copied().unwrap_or(0)
    })
}

/// Every opcode, with operands, at consecutive addresses.
fn every_instruction() -> Vec<(u16, Instruction)> {
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x05], &[0xFD, 0xCB, 0xFB]];
    let mut address = 0x100;
    let mut all = Vec::new();
    for (prefix, opcode) in
        prefixes.into_iter().flat_map(|prefix| (0..=255).map(move |opcode| (prefix, opcode)))
    {
        let instruction = decode(
            address,
            &[prefix, &[opcode, if opcode & 8 == 0 { 0x12 } else { 0xEE }, 0x34]].concat(),
        );
        let is_prefix = prefix.is_empty() && [0xCB, 0xDD, 0xED, 0xFD].contains(&opcode);
        if instruction.bytes().len() > prefix.len() && !is_prefix {
            let length = instruction.bytes().len() as u16;
            all.push((address, instruction));
            address += length;
        }
    }
    all
}

#[test]
fn operands_can_be_named() {
    let call = decode(0, &[0xC4, 0x66, 0x29]);
    assert_eq!(call.text(|_| None), "call nz,$2966");
    assert_eq!(call.text(|_| Some("pick_exit".into())), "call nz,pick_exit");
    assert_eq!(call.tstates(), (10, 17));
    assert_eq!(decode(0x10, &[0x10, 0xFE]).text(|_| None), "djnz $0010");
    assert_eq!(decode(0, &[0xFD, 0x66, 0x80]).text(|_| None), "ld h,(iy-$80)");
}

/// pasmo must turn our text into the same bytes, or into a shorter or usual spelling of the same.
#[test]
#[ignore = "needs pasmo"]
fn pasmo_assembles_each_text_back() {
    let folder = tempfile::tempdir().unwrap();
    let (source, binary) = (folder.path().join("a.asm"), folder.path().join("a.bin"));
    let mut exact = std::collections::HashMap::new();
    for (address, instruction) in every_instruction() {
        let text = instruction.text(|_| None);
        fs::write(&source, format!(" org {address}\n {text}\n")).unwrap();
        if Command::new("pasmo")
            .args([&source, &binary])
            .output()
            .expect("pasmo is installed")
            .status
            .success()
        {
            let bytes = fs::read(&binary).unwrap();
            assert_eq!(decode(address, &bytes).text(|_| None), text);
            let is_relative = text.starts_with("jr") || text.starts_with("djnz");
            *exact.entry(text).or_insert(is_relative) |= bytes == instruction.bytes();
        } else {
            let copies_result = instruction.bytes().len() == 4 && instruction.bytes()[1] == 0xCB;
            assert!(
                copies_result || ["in f,(c)", "out (c),0"].contains(&text.as_str()),
                "pasmo refuses {text}"
            );
        }
    }
    assert!(exact.len() > 900);
    assert_eq!(exact.iter().find(|(_, exact)| !**exact), None);
}

/// Numbers as decimal, so that `$0A`, `00ah` and `10` compare equal.
fn normalise(text: &str) -> String {
    let word = |word: &str| {
        let digits = word
            .strip_prefix('$')
            .or(word.strip_suffix('h').filter(|_| word.starts_with(char::is_numeric)));
        digits
            .and_then(|digits| u16::from_str_radix(digits, 16).ok())
            .map_or(word.into(), |number| number.to_string())
    };
    let pieces = text.trim().split_inclusive([' ', ',', '(', ')', '+', '-']);
    let piece = |piece: &str| {
        let end = piece.trim_end_matches([' ', ',', '(', ')', '+', '-']).len();
        word(&piece[..end]) + &piece[end..]
    };
    pieces.map(piece).collect()
}

#[test]
#[ignore = "needs z80dasm"]
fn z80dasm_says_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let binary = folder.path().join("a.bin");
    let mut compared = 0;
    for (address, instruction) in every_instruction() {
        fs::write(&binary, instruction.bytes()).unwrap();
        let output =
            Command::new("z80dasm").args(["-u", "-g", &address.to_string()]).arg(&binary).output();
        let listing = String::from_utf8(output.expect("z80dasm is installed").stdout).unwrap();
        let mut lines = listing.lines().map(|line| line.split(';').next().unwrap().trim());
        let mut theirs =
            lines.find(|line| !line.is_empty() && !line.starts_with("org")).unwrap().to_owned();
        if theirs.starts_with("defb") {
            continue;
        }
        if let Some((start, offset)) = theirs.split_once('$') {
            theirs = format!("{start}{}", i32::from(address) + offset.parse::<i32>().unwrap());
        }
        // z80dasm has other spellings for the undocumented shift and the copies to a register.
        theirs = theirs.replace("sli", "sll");
        if let Some((operation, copy)) = theirs.clone().split_once(" & ld ") {
            // It also has BIT make a copy, which the vectors show that it does not.
            theirs = if operation.starts_with("bit") {
                operation.into()
            } else {
                format!("{operation},{}", &copy[..1])
            };
        }
        assert_eq!(
            normalise(&instruction.text(|_| None)),
            normalise(&theirs),
            "{:02X?}",
            instruction.bytes()
        );
        compared += 1;
    }
    assert!(compared > 780, "{compared}");
}
