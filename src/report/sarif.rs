//! Findings as SARIF 2.1.0.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::model::{Finding, Place, Rule, Scorer};
use crate::sys::text;

const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub fn render(findings: &[Finding], scorer: Option<Scorer>) -> String {
    let mut rules: Vec<&Rule> = findings.iter().map(|finding| finding.rule).collect();
    rules.sort_by_key(|rule| rule.id);
    rules.dedup_by_key(|rule| rule.id);
    super::json::pretty(json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillvet",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": rules.into_iter().map(rule).collect::<Value>(),
            } },
            "results": findings.iter().map(result).collect::<Value>(),
            "properties": { "scorer": scorer },
        }],
    }))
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

fn result(finding: &Finding) -> Value {
    // A SARIF message reads `[a](b)` as a link and `{0}` as a placeholder.
    let message =
        text::one_line(&format!("{}: {} Fix: {}", finding.name, finding.detail, finding.whole_fix()));
    let message = message.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    let message = message.replace('{', "{{").replace('}', "}}");
    let related = finding.places.iter().enumerate().skip(1).map(|(id, place)| {
        let mut related = location(place);
        related["id"] = json!(id);
        related
    });
    json!({
        "ruleId": finding.rule.id,
        "level": finding.severity,
        "message": { "text": message },
        "locations": finding.places.iter().take(1).map(location).collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
        "partialFingerprints": { "name/v1": text::fingerprint(&finding.name) },
    })
}

fn location(place: &Place) -> Value {
    let uri = utf8_percent_encode(&text::slashed(&place.path), ESCAPED_IN_URI).to_string();
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri },
        "region": { "startLine": place.line.unwrap_or(1).max(1) },
    } })
}
