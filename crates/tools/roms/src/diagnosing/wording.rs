//! The sentences of a report that every front end shows.

use crate::{ChipReport, Fault, Report, Status};

impl ChipReport {
    /// Its socket, or else its name.
    pub fn label(&self) -> &str {
        self.socket.as_deref().unwrap_or(&self.name)
    }
}

impl Report {
    /// The word for one of its chips in a table.
    pub fn verdict(&self, chip: &ChipReport) -> &'static str {
        match chip.status {
            Status::Good => "good",
            _ if self.set.is_none() => "unknown",
            Status::Bad => "BAD",
            Status::Missing if chip.optional => "absent",
            Status::Missing => "MISSING",
        }
    }

    /// A file's path within the report's folder or archive, and what was done to the file.
    pub fn file(&self, source: &str, treatment: Option<&str>) -> String {
        let rest = source.strip_prefix(self.path.trim_end_matches('/'));
        let path = rest.and_then(|rest| rest.strip_prefix('/')).unwrap_or(source);
        treatment.map_or(path.into(), |treatment| format!("{path} ({treatment})"))
    }

    /// A paragraph on each bad chip or read, and then the notes.
    pub fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for chip in &self.chips {
            if let Some(diagnosis) = &chip.diagnosis
                && (self.set.is_some() || diagnosis.fault != Fault::Unknown)
            {
                findings.push(format!("{}: {}", chip.name, diagnosis.text));
            }
            // The finding on unstable reads already compares them all.
            let is_compared =
                chip.diagnosis.as_ref().is_some_and(|it| it.fault == Fault::UnstableReads);
            for read in &chip.other_reads {
                let Some(diagnosis) = &read.diagnosis else { continue };
                let subject =
                    format!("{}, another read of {},", self.file(&read.source, None), chip.label());
                if Some(read.hashes) == chip.hashes {
                    findings.push(format!("{subject} is the same."));
                } else if !is_compared {
                    findings.push(format!("{subject} differs: {}", diagnosis.text));
                }
            }
        }
        findings.extend_from_slice(&self.notes);
        findings
    }

    /// What is amiss although every socket may have its good chip.
    pub fn doubts(&self) -> Vec<&'static str> {
        let mut reads = self.chips.iter().flat_map(|chip| &chip.other_reads);
        let doubts = [
            (reads.any(|read| read.diagnosis.is_some()), "another read is bad"),
            (self.chips.iter().any(|chip| chip.misplaced), "a chip is misplaced"),
            (self.unchecked > 0, "a file was not checked"),
            (self.unused > 0, "a file was not used"),
        ];
        doubts.into_iter().filter(|&(applies, _)| applies).map(|(_, doubt)| doubt).collect()
    }

    /// The last sentence.
    pub fn conclusion(&self) -> String {
        let count = |status| self.chips.iter().filter(|chip| chip.status == status).count();
        let [good, bad, missing] = [Status::Good, Status::Bad, Status::Missing].map(count);
        let doubts = self.doubts().join(", and ");
        if self.set.is_none() {
            "No chip is known.".into()
        } else if self.complete && doubts.is_empty() {
            format!("The set is complete, and all {good} chips are good.")
        } else if self.complete {
            format!("The set is complete, but {doubts}.")
        } else if self.passed && doubts.is_empty() {
            "That is good, as far as it goes: it is not a whole set.".into()
        } else if self.passed {
            format!("That chip is good, but {doubts}.")
        } else {
            format!("The set is faulty: {good} good, {bad} bad, {missing} missing.")
        }
    }
}
