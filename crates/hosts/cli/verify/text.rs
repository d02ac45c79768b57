//! A report for a person, in lines that fit a terminal of 80 columns.

use pacboard_boot::{Boot, Verdict};
use pacboard_roms::{ChipReport, Hashes, Report, Status};

const WIDTH: usize = 80;
/// Where a chip's further lines start, past the column of sockets.
const DETAIL_INDENT: usize = 8;
/// A longer name does not widen its column.
const NAME_WIDTH_LIMIT: usize = 24;

/// One line: the path, the set and the verdict.
pub fn brief(report: &Report, boot: Option<&Result<Boot, String>>) -> String {
    let named = |status| {
        let chips = report.chips.iter().filter(|chip| chip.status == status && !chip.optional);
        Vec::from_iter(chips.map(ChipReport::label))
    };
    let mut parts = vec![report.set.clone().unwrap_or("no known set".into())];
    if report.passed {
        parts.push(if report.complete { "good" } else { "good, not a whole set" }.into());
    } else if report.set.is_some() {
        let bad = report
            .chips
            .iter()
            .filter(|chip| chip.status == Status::Bad)
            .map(ChipReport::label)
            .collect();
        for (word, labels) in [("BAD", bad), ("MISSING", named(Status::Missing))] {
            match labels.len() {
                0 => {}
                1..=3 => parts.push(format!("{word} {}", labels.join(" "))),
                count => parts.push(format!("{count} {word}")),
            }
        }
    }
    let doubts = report.doubts();
    parts.extend(doubts.iter().map(|doubt| doubt.to_string()));
    parts.extend(boot.map(|boot| match boot {
        Ok(boot) if boot.passed() => "boots".into(),
        _ => "DOES NOT BOOT".into(),
    }));
    let verdict = parts.join(", ");
    let room = WIDTH.saturating_sub(width(&verdict) + ": ".len()).max(NAME_WIDTH_LIMIT);
    format!("{}: {verdict}\n", last_part(&report.path, room))
}

/// The table of chips, what is wrong with them, and the result of any boot.
pub fn full(report: &Report, boot: Option<&Result<Boot, String>>) -> String {
    let mut page = Page::default();
    let set = report.set.as_deref().unwrap_or("no known set");
    // A built-in program has nothing but its boot.
    if !report.chips.is_empty() || boot.is_none() {
        let title =
            if report.title.is_empty() { String::new() } else { format!(" ({})", report.title) };
        page.paragraph(0, &format!("{}: {set}{title}", report.path));
        page.table(report);
        // Last, where the eye ends up.
        page.findings(report);
        let advice = if report.set.is_none() {
            " For a program of your own, --write-manifest records it."
        } else {
            ""
        };
        page.paragraph(2, &(report.conclusion() + advice));
        page.line("");
    }
    match boot {
        None => {}
        Some(Ok(boot)) if report.chips.is_empty() => page.boot(&report.path, boot),
        Some(Ok(boot)) => page.boot(&format!("{set}{}", bad_chips(report)), boot),
        Some(Err(cause)) => {
            page.paragraph(0, "It cannot be booted:");
            cause.lines().for_each(|line| page.paragraph(2, line));
            page.line("");
        }
    }
    page.text
}

fn bad_chips(report: &Report) -> String {
    let faulty = report.chips.iter().filter(|chip| chip.status != Status::Good && !chip.optional);
    let labels = Vec::from_iter(faulty.map(ChipReport::label));
    if report.set.is_none() || labels.is_empty() {
        return String::new();
    }
    format!(", with no good {}", labels.join(", "))
}

fn width(text: &str) -> usize {
    text.chars().count()
}

/// As much of the end of `path` as fits in `room`.
fn last_part(path: &str, room: usize) -> String {
    const DOTS: &str = "...";
    match width(path).checked_sub(room) {
        None | Some(0) => path.into(),
        Some(excess) => DOTS.chars().chain(path.chars().skip(excess + DOTS.len())).collect(),
    }
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn line(&mut self, line: &str) {
        self.text += line.trim_end();
        self.text.push('\n');
    }

    /// Wraps `text`, with its later lines set further in. A long word, such as a path, stays whole.
    fn paragraph(&mut self, indent: usize, text: &str) {
        self.wrap(" ".repeat(indent), indent + 2, text);
    }

    /// Wraps `text`, going on from the start of a `line`.
    fn wrap(&mut self, mut line: String, indent: usize, text: &str) {
        for word in text.split(' ') {
            if width(&line) + width(word) > WIDTH && !line.trim().is_empty() {
                self.line(&line);
                line = " ".repeat(indent);
            }
            line += word;
            line.push(' ');
        }
        self.line(&line);
    }

    fn table(&mut self, report: &Report) {
        let names = report.chips.iter().map(|chip| width(&chip.name));
        let column = names.fold("Chip".len(), usize::max).min(NAME_WIDTH_LIMIT);
        let start = |socket: &str, name: &str, verdict: &str, sums: &str| {
            format!("  {socket:6}  {name:column$}  {verdict:7}  {sums:14}  ")
        };
        let sums = |hashes: Hashes| format!("{:08x}  {:04X}", hashes.crc32, hashes.sum);
        let file =
            |source: &str, treatment: &Option<String>| report.file(source, treatment.as_deref());
        self.line(&(start("Socket", "Chip", "Verdict", "CRC32     Sum") + "File"));
        for chip in &report.chips {
            let verdict = report.verdict(chip);
            let socket = chip.socket.as_deref().unwrap_or("-");
            let row = start(socket, &chip.name, verdict, &chip.hashes.map_or("-".into(), sums));
            self.wrap(
                row,
                DETAIL_INDENT,
                &file(chip.source.as_deref().unwrap_or("-"), &chip.treatment),
            );
            self.checksums(chip);
            for read in &chip.other_reads {
                let verdict = if read.diagnosis.is_some() { "BAD" } else { "good" };
                let row = start("", "also read", verdict, &sums(read.hashes));
                self.wrap(row, DETAIL_INDENT, &file(&read.source, &read.treatment));
            }
        }
    }

    /// Those that were found, and then any that should have been.
    fn checksums(&mut self, chip: &ChipReport) {
        let mut detail = |name: &str, value: Option<String>| {
            if let Some(value) = value {
                self.line(&format!("{:DETAIL_INDENT$}{name:7} {value}", ""));
            }
        };
        detail("SHA-1", chip.hashes.map(|hashes| hex::encode(hashes.sha1)));
        detail("SHA-256", chip.hashes.map(|hashes| hex::encode(hashes.sha256)));
        if let Some(expected) = chip.expected.filter(|_| chip.status != Status::Good) {
            let crc32 = expected.crc32.map(|crc32| format!(" CRC32 {crc32:08x}"));
            let sha1 = expected.sha1.map(|sha1| format!(" SHA-1 {}", hex::encode(sha1)));
            let both = String::from_iter([crc32, sha1].into_iter().flatten());
            detail("Expected", Some(both.trim().into()));
            detail("SHA-256", expected.sha256.filter(|_| expected.sha1.is_none()).map(hex::encode));
            detail("MD5", expected.md5.filter(|_| expected.crc32.is_none()).map(hex::encode));
        }
    }

    fn findings(&mut self, report: &Report) {
        for finding in report.findings() {
            self.paragraph(2, &finding);
        }
        if report.chips.iter().any(|chip| chip.status == Status::Bad && chip.good_image.is_some()) {
            self.paragraph(
                2,
                "Where a fault is proved, `pacboard export --repair` writes the good chip.",
            );
        }
    }

    /// It has no path of the user's in it, so that it can be pasted in public.
    fn boot(&mut self, subject: &str, boot: &Boot) {
        let version = env!("CARGO_PKG_VERSION");
        self.paragraph(
            0,
            &format!("Boot test by pacboard {version}, {} frames: {subject}", boot.frames),
        );
        for check in &boot.checks {
            let verdict = match check.verdict {
                Verdict::Passed => "ok",
                Verdict::Failed => "FAILED",
                Verdict::NotRun => "not run",
            };
            let separator = if check.detail.is_empty() { "" } else { ": " };
            let start = format!("  {verdict:9}");
            let indent = start.len();
            self.wrap(start, indent, &format!("{}{separator}{}.", check.expectation, check.detail));
        }
        let conclusion = if boot.passed() {
            "It comes up."
        } else {
            "It does not come up as expected. If the chips are good, the expectation may be ours \
            to fix: we have never run the commercial programs. This test's lines have no ROM bytes \
            in them, so please paste them into a bug report."
        };
        self.wrap("  ".into(), 2, conclusion);
        self.line("");
    }
}
