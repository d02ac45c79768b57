//! `asm`, `patches` and `unpatch`.

use pacboard_debugger::row;
use pacboard_machine::{Instruction, Model};

use crate::rig::{Rig, listed};

#[test]
fn every_disassembled_instruction_assembles_to_one_that_disassembles_the_same() {
    let mut rig = Rig::new(listed("0000 00 start:", Model::Board), 1);
    let mut rng = fastrand::Rng::with_seed(3);
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x80], &[0xFD, 0xCB, 0x7F]];
    for prefix in prefixes {
        for opcode in 0..=u8::MAX {
            for operand in [0x00, 0x7F, 0x80, 0xFF, rng.u8(..)] {
                let address = [0, 0x1234, 0x4D00][rng.usize(..3)];
                let bytes = [prefix, &[opcode, operand, rng.u8(..), 0]].concat();
                let original = Instruction::decode(address, |at| bytes[usize::from(at - address)]);
                let text = original.text(|_| None);
                rig.run(&format!("asm {address:04X} {text}"));

                let machine = rig.machine();
                let made = (address..).map(|at| machine.peek(at)).take(original.bytes().len());
                if original.is_usual_encoding() || text.starts_with("defb") {
                    assert_eq!(Vec::from_iter(made), original.bytes(), "{text}");
                } else {
                    assert_eq!(machine.instruction(address).text(|_| None), text);
                }
            }
        }
    }
}

#[test]
fn asm_takes_what_people_type() {
    let mut rig = Rig::clockwork();
    let cases: [(&str, &[u8]); 17] = [
        ("LD A, 3 ;lives", &[0x3E, 3]),
        ("ld a,';'", &[0x3E, b';']),
        ("ld a,-1", &[0x3E, 0xFF]),
        ("ld a,(3+4)*2", &[0x3E, 14]),
        ("ld a,( 4E14h )", &[0x3A, 0x14, 0x4E]),
        ("ld (WATCHDOG),a", &[0x32, 0xC0, 0x50]),
        ("ld (ix),0ffh", &[0xDD, 0x36, 0, 0xFF]),
        ("ld (iy - 2), b", &[0xFD, 0x70, 0xFE]),
        ("call c, inner + 1", &[0xDC, 0x31, 0]),
        ("jr $", &[0x18, 0xFE]),
        ("djnz $+2", &[0x10, 0]),
        ("jp hl", &[0xE9]),
        ("add b", &[0x80]),
        ("cp a,5", &[0xFE, 5]),
        ("rst 8", &[0xCF]),
        ("db 1,\"A B\"", &[1, b'A', b' ', b'B']),
        ("dw outer", &[0x20, 0]),
    ];
    for (text, bytes) in cases {
        rig.run(&format!("asm 1000 {text}"));
        let made = (0x1000..).map(|at| rig.machine().peek(at)).take(bytes.len());
        assert_eq!(Vec::from_iter(made), bytes, "{text}");
    }
    for (text, error) in [
        ("ld a,256", "does not fit in a byte"),
        ("ld (ix+128),a", "-128 to 127"),
        ("jr start", "too far"),
        ("ld a,(hl+1)", "the Z80 has no"),
        ("ld a,b+1", "not a constant"),
        ("ld hl,de", "the Z80 has no"),
        ("bit 8,a", "the Z80 has no"),
        ("djzn start", "Did you mean `djnz`?"),
        ("nop nop", "not a symbol"),
    ] {
        rig.refuses(&format!("asm 2000 {text}"), error);
    }
    rig.refuses("asm 5000 nop", "not ROM or RAM");
    assert_eq!(rig.machine().peek(0x2000), 0);
    rig.says("asm 2000 jp 2966", "For hex, write $2966");
    rig.says("asm kick nop", "2 of the old instruction's bytes are left at $0010");
}

#[test]
fn patches_are_listed_and_undone() {
    let mut rig = Rig::clockwork();
    rig.run("frame; asm count dec (hl); set [8034] = $C8; set [4C00] = 1; set [0] = $31");
    assert_eq!(rig.run("patches"), "$0033 (count): 35 C8, was 34 C9");
    rig.run("frame; asm outer ld a,1; unpatch counted");
    assert_eq!(rig.run("patches"), "$0021 (outer+1): 01, was 76");
    assert_eq!(row(rig.machine(), rig.debugger.session().symbols(), 0x33).text, "inc (hl)");
    rig.refuses("unpatch count", "is not patched");
    rig.says("unpatch; patches", "no patches");
}
