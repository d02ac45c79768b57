//! The results as JUnit XML.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::trial::Trial;
use crate::Outcome;

type Xml = Writer<Vec<u8>>;

pub fn report(trials: &[Trial]) -> io::Result<Vec<u8>> {
    let count = |outcome| trials.iter().filter(|trial| trial.outcome == outcome).count();
    let seconds: f64 = trials.iter().map(|trial| trial.time.as_secs_f64()).sum();
    let totals = [
        ("tests", trials.len().to_string()),
        ("failures", count(Outcome::Wrong).to_string()),
        ("errors", count(Outcome::Unusable).to_string()),
        ("time", format!("{seconds:.3}")),
    ];
    let totals = || totals.iter().map(|(name, value)| (*name, value.as_str()));
    let mut xml = Xml::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals()).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attribute(("name", "pacboard"));
        let cases = |xml: &mut Xml| trials.iter().try_for_each(|trial| write_case(xml, trial));
        suite.with_attributes(totals()).write_inner_content(cases).map(drop)
    })?;
    Ok([xml.into_inner(), b"\n".into()].concat())
}

fn write_case(xml: &mut Xml, trial: &Trial) -> io::Result<()> {
    let time = format!("{:.3}", trial.time.as_secs_f64());
    let attributes = [("classname", "pacboard"), ("name", &trial.name), ("time", &time)];
    xml.create_element("testcase").with_attributes(attributes).write_inner_content(|xml| {
        if trial.outcome != Outcome::Success {
            xml.create_element(if trial.outcome == Outcome::Wrong { "failure" } else { "error" })
                .with_attribute(("message", &*spelt_out(&trial.reason)))
                .write_text_content(BytesText::new(&spelt_out(&trial.details.join("\n"))))?;
        }
        for (tag, text) in [("system-out", &trial.output), ("system-err", &trial.notes.join("\n"))]
        {
            if !text.is_empty() {
                xml.create_element(tag).write_text_content(BytesText::new(&spelt_out(text)))?;
            }
        }
        Ok(())
    })?;
    Ok(())
}

/// XML has no way to write most control characters.
fn spelt_out(text: &str) -> String {
    let line =
        |line: &str| Vec::from_iter(line.split('\t').map(pacboard_files::printable)).join("\t");
    Vec::from_iter(text.split('\n').map(line)).join("\n")
}
