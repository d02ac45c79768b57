//! The results as JUnit XML.

use super::trial::Trial;
use crate::Outcome;

pub fn report(trials: &[Trial]) -> String {
    let count = |outcome| trials.iter().filter(|trial| trial.outcome == outcome).count();
    let seconds: f64 = trials.iter().map(|trial| trial.time.as_secs_f64()).sum();
    let totals = format!(
        r#"tests="{}" failures="{}" errors="{}" time="{seconds:.3}""#,
        trials.len(),
        count(Outcome::Wrong),
        count(Outcome::Unusable)
    );
    let cases: String = trials.iter().map(case).collect();
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n<testsuite name=\"pacboard\" {totals}>\n{cases}</testsuite>\n</testsuites>\n"
    )
}

fn case(trial: &Trial) -> String {
    let (message, details) = (escape(&trial.reason), escape(&trial.details.join("\n")));
    let verdict = match trial.outcome {
        Outcome::Success => String::new(),
        Outcome::Wrong => format!("<failure message=\"{message}\">{details}</failure>"),
        _ => format!("<error message=\"{message}\"/>"),
    };
    let stream = |tag: &str, text: &str| {
        if text.is_empty() { String::new() } else { format!("<{tag}>{}</{tag}>", escape(text)) }
    };
    let streams =
        stream("system-out", &trial.output) + &stream("system-err", &trial.notes.join("\n"));
    format!(
        "<testcase classname=\"pacboard\" name=\"{}\" time=\"{:.3}\">{verdict}{streams}</testcase>\n",
        escape(&trial.name),
        trial.time.as_secs_f64()
    )
}

/// XML has no way to write most control characters, so they are spelt out first.
fn escape(text: &str) -> String {
    let lines = text
        .split('\n')
        .map(|line| Vec::from_iter(line.split('\t').map(pacboard_files::printable)).join("\t"));
    Vec::from_iter(lines)
        .join("\n")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
