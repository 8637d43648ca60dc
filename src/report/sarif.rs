//! Findings as SARIF 2.1.0, within what GitHub's code scanning takes. It refuses a whole file for one
//! result that breaks a limit.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use crate::model::{Finding, Rule, Scorer};
use crate::ops::Checkout;
use crate::sys::text;

/// As many as code scanning keeps of a run. Past 25,000 it refuses the file.
const RESULTS: usize = 5_000;
/// As many as it keeps of a result. Past 1,000 it refuses the file.
const LOCATIONS: usize = 100;
/// Of all results, without indentation. They fit its 10 MB of gzip however badly they compress.
const RESULT_BYTES: usize = 9_000_000;

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// A drive's letter keeps its colon.
const ESCAPED_IN_FILE_URI: &AsciiSet = &ESCAPED_IN_URI.remove(b':');

pub struct Sarif {
    pub text: String,
    /// What was left out, as the file says too.
    pub notices: Vec<String>,
}

/// The most severe come first, and are the ones kept. Those of one severity stay in their order.
pub fn render(findings: &[Finding], scorer: Option<Scorer>, checkout: &Checkout) -> Sarif {
    let mut hashed: Vec<(&Finding, String)> = findings.iter().zip(line_hashes(findings)).collect();
    hashed.sort_by_key(|(finding, _)| finding.severity);

    let mut locator = Locator { checkout, line_lengths: FxHashMap::default() };
    let (mut results, mut rules) = (Vec::new(), Vec::<&Rule>::new());
    let (mut bytes, mut without_file) = (0, Vec::new());
    for (finding, hash) in hashed {
        let Some(result) = result(finding, &hash, &mut locator) else {
            without_file.push(finding.rule.id);
            continue;
        };
        bytes += result.to_string().len();
        if results.len() == RESULTS || bytes > RESULT_BYTES {
            break;
        }
        results.push(result);
        rules.push(finding.rule);
    }
    rules.sort_by_key(|rule| rule.id);
    rules.dedup_by_key(|rule| rule.id);

    let mut notices = Vec::new();
    if results.len() + without_file.len() < findings.len() {
        notices.push(format!(
            "the SARIF has the {} most severe of {} findings, as code scanning takes no more; --format json has all",
            text::thousands(results.len()),
            text::thousands(findings.len()),
        ));
    }
    if !without_file.is_empty() {
        let rules = text::quoted(text::distinct(without_file.into_iter()));
        notices.push(format!("the SARIF leaves out {rules}, as there is no file to show it on"));
    }
    let notification = |notice: &String| json!({ "level": "warning", "message": { "text": notice } });
    let text = super::json::pretty(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillvet",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(rule).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": true,
                "toolExecutionNotifications": notices.iter().map(notification).collect::<Value>(),
            }],
            "columnKind": "utf16CodeUnits",
            "results": results,
            "properties": { "scorer": scorer },
        }],
    }));
    Sarif { text, notices }
}

/// What code scanning knows each finding by. Left to itself it hashes the line, which makes one alert of
/// two findings there, and a new alert of every edit. These hold no line and no wording, and no two are equal.
fn line_hashes(findings: &[Finding]) -> Vec<String> {
    // Not the name, which grows when a namesake turns up.
    let identity = |finding: &Finding| {
        let file = finding.places.first().map(|place| text::slashed(&place.path));
        json!([finding.rule.id, finding.subject, finding.distinction, file]).to_string()
    };
    let mut identities: Vec<String> = findings.iter().map(identity).collect();
    let mut holders: FxHashMap<String, usize> = FxHashMap::default();
    identities.iter().for_each(|identity| *holders.entry(identity.clone()).or_default() += 1);
    for (identity, finding) in identities.iter_mut().zip(findings) {
        if holders[identity] > 1 {
            *identity += &finding.name;
        }
    }
    let mut seen: FxHashMap<String, usize> = FxHashMap::default();
    let numbered = |identity: String| {
        let hash = text::digest(identity.as_bytes())[..16].to_owned();
        let count = seen.entry(hash.clone()).and_modify(|count| *count += 1).or_insert(1);
        format!("{hash}:{count}")
    };
    identities.into_iter().map(numbered).collect()
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.id,
        "shortDescription": { "text": rule.summary },
        "fullDescription": { "text": rule.cause },
        "help": { "text": rule.fix },
        "defaultConfiguration": { "level": rule.severity },
    })
}

/// `None` where there is no file to show it on.
fn result(finding: &Finding, line_hash: &str, locator: &mut Locator) -> Option<Value> {
    let checkout = locator.checkout;
    let mut message = format!("{}: {}", finding.name, finding.detail);
    let first = finding.places.first();
    let primary = match first.and_then(|place| Some((checkout.file(&place.path)?, place.line))) {
        Some((file, line)) => locator.location(file, line),
        None => {
            let path = first.map(|place| place.path.as_path());
            if let Some(shown) = path.map(|path| text::slashed(&checkout.shown(path))) {
                message += &format!(" This is about {}.", if shown.is_empty() { "the root" } else { &shown });
            }
            locator.location(checkout.nearest_file(path)?, None)
        }
    };
    let others = finding.places.iter().enumerate().skip(1);
    let mut others = others.filter_map(|(id, place)| Some((id, checkout.file(&place.path)?, place.line)));
    let related = others.by_ref().take(LOCATIONS - 1).map(|(id, file, line)| {
        let mut related = locator.location(file, line);
        related["id"] = json!(id);
        related
    });
    let related: Value = related.collect();
    if others.next().is_some() {
        message +=
            &format!(" {LOCATIONS} of its {} places are given.", text::thousands(finding.places.len()));
    }
    // A SARIF message reads `[a](b)` as a link and `{0}` as a placeholder.
    let message = text::one_line(&format!("{message} Fix: {}", finding.whole_fix()));
    let message = message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let message = message.replace('{', "{{").replace('}', "}}");
    Some(json!({
        "ruleId": finding.rule.id,
        "level": finding.severity,
        "message": { "text": message },
        "locations": [primary],
        "relatedLocations": related,
        "partialFingerprints": {
            "name/v1": text::fingerprint(&finding.name),
            "primaryLocationLineHash": line_hash,
        },
    }))
}

/// Makes locations, and reads each file once for them.
struct Locator<'a> {
    checkout: &'a Checkout,
    line_lengths: FxHashMap<PathBuf, Vec<usize>>,
}

impl Locator<'_> {
    /// The whole of one line: code scanning asks for both of its ends.
    fn location(&mut self, file: PathBuf, line: Option<usize>) -> Value {
        let uri = uri(&file);
        let lengths =
            self.line_lengths.entry(file).or_insert_with_key(|file| self.checkout.line_lengths(file));
        let line = line.unwrap_or(1).clamp(1, lengths.len().max(1));
        let end = lengths.get(line - 1).unwrap_or(&0) + 1;
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri },
            "region": { "startLine": line, "startColumn": 1, "endLine": line, "endColumn": end },
        } })
    }
}

fn uri(file: &Path) -> String {
    let slashed = text::slashed(file);
    if file.is_absolute() {
        format!("file:///{}", utf8_percent_encode(slashed.trim_start_matches('/'), ESCAPED_IN_FILE_URI))
    } else {
        utf8_percent_encode(&slashed, ESCAPED_IN_URI).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::rules;
    use crate::model::{Facts, Severity};
    use crate::ops::Audience;

    /// The results and the notices for `findings`, in a repository that has the file `a.md`.
    fn rendered(findings: &[Finding]) -> (Vec<Value>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.md"), "text\n").unwrap();
        let checkout = Checkout::around(&dunce::canonicalize(folder.path()).unwrap(), Audience::Anyone);
        let Sarif { text, notices } = render(findings, None, &checkout);
        let sarif: Value = serde_json::from_str(&text).unwrap();
        assert!(sarif.to_string().len() < 10_000_000);
        assert!(notices.iter().all(|notice| text.contains(notice)));
        (sarif["runs"][0]["results"].as_array().unwrap().clone(), notices)
    }

    fn finding(subject: impl ToString, detail: &str) -> Finding {
        Finding::new(rules::all().next().unwrap(), subject.to_string(), Facts::none(), detail).at("a.md", 1)
    }

    #[test]
    fn every_rule_has_the_texts_that_code_scanning_requires() {
        for rule in rules::all() {
            for text in [rule.summary, rule.cause] {
                assert!((1..=1024).contains(&text.encode_utf16().count()), "{}", rule.id);
            }
            assert!(!rule.fix.is_empty() && (1..=255).contains(&rule.id.len()), "{}", rule.id);
        }
    }

    #[test]
    fn too_many_results_are_cut_to_the_most_severe() {
        let notes = (0..5_000).map(|number| finding(number, "").severity(Severity::Note));
        let findings: Vec<Finding> = notes.chain([finding("last", "").severity(Severity::Error)]).collect();
        let (results, notices) = rendered(&findings);
        assert_eq!((results.len(), &results[0]["level"]), (5_000, &json!("error")));
        assert!(notices[0].contains("5,000 most severe of 5,001"), "{notices:?}");
        assert!(rendered(&findings[1..]).1.is_empty());
    }

    #[test]
    fn too_many_bytes_are_cut_too() {
        let findings: Vec<Finding> = (0..11).map(|number| finding(number, &"x".repeat(1_000_000))).collect();
        let (results, notices) = rendered(&findings);
        assert_eq!(results.len(), 8);
        assert!(notices[0].contains("8 most severe of 11"), "{notices:?}");
    }

    #[test]
    fn a_line_hash_outlasts_wording_lines_and_namesakes_and_is_never_shared() {
        let alone = line_hashes(&[finding("a", "Old words.")]);
        let mut reworded = finding("a", "New words.");
        reworded.places[0].line = Some(9);
        let mut findings = [finding("a", "").told_apart_by("other"), reworded];
        Finding::name_apart(&mut findings);
        let among = line_hashes(&findings);
        assert!(among[1] == alone[0] && among[0] != alone[0], "{alone:?} {among:?}");

        let twins = line_hashes(&[finding("a", ""), finding("a", "")]);
        assert_ne!(twins[0], twins[1]);
    }
}
