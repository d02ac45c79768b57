//! How a chip's file goes into its region, where that is not all in one piece.
//!
//! A manifest's `load` column lists the steps, in hex:
//!
//! | Step | Meaning |
//! |---|---|
//! | `800+400@1000` | 400 bytes from offset 800 of the file go to offset 1000 of the region |
//! | `0+20@0:lo`, `0+20@0:hi` | The same, but each byte's low nibble becomes that nibble of the region's |
//! | `18b5=4e` | Afterwards, that byte of the region is set, to mend a bad dump |
//! | `unused` | Another chip covers this one |

use std::fmt;
use std::ops::Range;

use pacboard_machine::Roms;

use crate::known::board;
use crate::limits::DUMP_LIMIT;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Copy(Span),
    Set { offset: usize, byte: u8 },
    Unused,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    from: usize,
    length: usize,
    to: usize,
    bits: Bits,
}

/// The part of the region's byte that a file's byte becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Bits {
    All,
    Low,
    High,
}

impl Step {
    /// The steps in a `load` cell, for a file of `size` bytes.
    pub(crate) fn parse_all(cell: &str, size: usize) -> Option<Vec<Self>> {
        cell.split_whitespace().map(|word| Self::parse(&word.to_ascii_lowercase(), size)).collect()
    }

    fn parse(word: &str, size: usize) -> Option<Self> {
        let number = |text| usize::from_str_radix(text, 16).ok().filter(|&it| it <= DUMP_LIMIT);
        if word == "unused" {
            return Some(Self::Unused);
        }
        if let Some((offset, byte)) = word.split_once('=') {
            return Some(Self::Set {
                offset: number(offset)?,
                byte: number(byte)?.try_into().ok()?,
            });
        }
        let (from, rest) = word.split_once('+')?;
        let (length, rest) = rest.split_once('@')?;
        let (to, bits) = match rest.split_once(':') {
            None => (rest, Bits::All),
            Some((to, "lo")) => (to, Bits::Low),
            Some((to, "hi")) => (to, Bits::High),
            Some(_) => return None,
        };
        let copy = Span { from: number(from)?, length: number(length)?, to: number(to)?, bits };
        (copy.from + copy.length <= size).then_some(Self::Copy(copy))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Copy(Span { from, length, to, bits }) => {
                let nibble = match bits {
                    Bits::All => "",
                    Bits::Low => ":lo",
                    Bits::High => ":hi",
                };
                write!(f, "{from:x}+{length:x}@{to:x}{nibble}")
            }
            Self::Set { offset, byte } => write!(f, "{offset:x}={byte:02x}"),
            Self::Unused => f.write_str("unused"),
        }
    }
}

impl Span {
    /// A whole file, at `offset`.
    pub(crate) fn whole(size: usize, offset: usize) -> Self {
        Self { from: 0, length: size, to: offset, bits: Bits::All }
    }

    /// What it fills of the region.
    pub(crate) fn target(self) -> Range<usize> {
        self.to..self.to + self.length
    }

    /// Where in the region the file's byte at `offset` goes, if it is one of these.
    pub(crate) fn place_of(self, offset: usize) -> Option<usize> {
        offset.checked_sub(self.from).filter(|&index| index < self.length).map(|it| self.to + it)
    }

    /// Copies from `file` to the board. Returns whether there was a place for every byte.
    pub(crate) fn load(self, file: &[u8], roms: &mut Roms, region: &str) -> bool {
        let visited = self.visit(roms, region, |from, cell| {
            *cell = match self.bits {
                Bits::All => file[from],
                Bits::Low => *cell & 0xF0 | file[from] & 0x0F,
                Bits::High => *cell & 0x0F | file[from] << 4,
            };
        });
        visited == self.length
    }

    /// The reverse: puts in `file` each byte in which `now` differs from `loaded`.
    pub(crate) fn save(self, file: &mut [u8], now: &mut Roms, loaded: &mut Roms, region: &str) {
        let mut before = Vec::new();
        self.visit(loaded, region, |_, cell| before.push(*cell));
        self.visit(now, region, |from, &mut cell| {
            if before.get(from - self.from) != Some(&cell) {
                file[from] = match self.bits {
                    Bits::All => cell,
                    Bits::Low => cell & 0x0F,
                    Bits::High => cell >> 4,
                };
            }
        });
    }

    /// Gives `action` each offset in the file with its byte of the board, as far as the board has
    /// sockets. Returns how many there were.
    fn visit(self, roms: &mut Roms, region: &str, mut action: impl FnMut(usize, &mut u8)) -> usize {
        let mut done = 0;
        while done < self.length
            && let Some(socket) = board::socket(roms, region, self.to + done)
        {
            for cell in socket.iter_mut().take(self.length - done) {
                action(self.from + done, cell);
                done += 1;
            }
        }
        done
    }
}
