//! Symbol files and listings. What follows a zero byte is the source that they name.

use pacboard_builtin::Program::Testcard;
use pacboard_files::decode_text;
use pacboard_symbols::Symbols;

use crate::rig::{self, assert_printable};

pub fn seeds() -> Vec<Vec<u8>> {
    let lines = |text: &str, count| String::from_iter(text.split_inclusive('\n').take(count));
    let source = Testcard.source("").unwrap().1;
    let texts = [
        &lines(Testcard.symbols(), 10),
        &format!("{}\0{}", lines(Testcard.debug_output(), 100), lines(&source, 60)),
        &lines(include_str!("../../../crates/tools/symbols/original.tsv"), 5),
        include_str!("../../../crates/tools/symbols/tests/fixtures/z80asm.lst"),
        "0000:\t\tlabel start\n0000:F3\t\tDI\nExpanding MACRO two\n0001:00\t\tNOP\n\t\tENDM\n\
            \t\tREPT 2\n0002:3C\t\tINC A\n\t\tENDM\n\t\tLEFT EQU 0040\n0003:C9\t\tRET\0\
            two macro\n nop\n endm\nstart di\n two\n rept 2\n inc a\n endm\n include \"b.asm\"\n ret",
        "turn:\tequ $2966\nLEFT: EQU 0x00000040\nwalk = #4C00 ; const, local",
        "turn = $2966 ; addr, local, , module, section, walker.asm:60",
        "DEF l__CODE 0x2966\nDEF turn 0x2966\nDEF C$pace.c$5$0_0$2 0x100\nLOAD pace.ihx",
        "00002966 T turn\n00000040 a LEFT\n         U other",
        "ASxxxx Linker\n     00002966  A$pace$60   pace\n     00002966  turn   | 0040 _left",
        "ASxxxx Assembler\n      002966 3A 01 4C         [13]   60 turn:   ld a,(xdir)\n\
            \x20                          000040     7 LEFT = 0x40\n\
            Symbol Table\n    LEFT    =  000040     |   3 turn       002966 GR  |",
        "M:pace\nL:G$turn$0$0:2966\nL:Fpace$own$0$0:10\nL:C$pace.c$2$1_0$4:107\0int\n\tmain()",
        "|SLD.data.version|1\na.asm|1:3:9||0|0|16|T|\na.asm|60||0|-1|10598|L|m,turn,,+equ\0 nop",
        "Meaning,Name,Address\n\"Turns, at last; once\",turn,\u{A0}$2966",
    ];
    texts.map(Vec::from).into()
}

pub fn run(input: &[u8]) {
    let (text, source) = rig::halves(input);
    let source = decode_text(source);
    // An included file that included itself again would only make the run slow.
    let included = source.to_lowercase().replace("include", "");
    let read = |name: &str| match name {
        "" => Some(("main.asm".into(), source.clone())),
        _ => Some((name.into(), included.clone())),
    };
    let mut symbols = Symbols::default();
    symbols.add_text(&decode_text(text), &read);

    for symbol in symbols.all() {
        assert_printable(&symbol.meaning);
        assert_printable(&symbol.name);
        assert_eq!(symbols.value(&symbol.name), Some(symbol.value));
        assert_printable(&symbols.describe(symbol.value.wrapping_add(1)));
    }
    let sources = symbols.sources();
    for file in sources.files() {
        file.lines.iter().chain([&file.name]).for_each(|line| assert_printable(line));
        assert!(file.addresses.values().all(|&address| sources.around(address).is_some()));
    }
}
