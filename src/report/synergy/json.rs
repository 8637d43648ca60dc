use serde_json::{Value, json};

use super::{Pairing, Report};
use crate::audit::synergy::transplant::{Quotation, Track, Transplant};
use crate::audit::synergy::{Evidence, Pair};
use crate::model::Decision;
use crate::ops::synergy::{Registry, Scan, Sorted, Transplants};
use crate::report::{self, findings};
use crate::sys::text;

/// What was not measured has no key, so that it cannot be read as none.
pub fn json(report: &Report) -> String {
    let mut document = match &report.pairing {
        Pairing::Run(scan, sorted) => run(scan, sorted, report.shown()),
        Pairing::HarnessError(cause) => {
            json!({ "status": "harness-error", "error": cause, "registry": { "status": "harness-error" } })
        }
        Pairing::NotAsked => json!({ "status": "tracks-only" }),
    };
    document["schema"] = json!(1);
    document["remarks"] = json!(report.remarks());
    document["transplants"] = transplants(report.transplants);
    report::json::pretty(document)
}

fn run(scan: &Scan, sorted: &Sorted, shown: &[&Pair]) -> Value {
    let decided = sorted.decided.iter().map(|(decided, ruling)| {
        let mut object = pair(decided);
        object["ruling"] =
            json!({ "decision": ruling.decision, "reason": ruling.reason, "date": ruling.date });
        object["note"] = json!(decided.note().filter(|_| ruling.decision != Decision::Rejected));
        object
    });
    let mut document = json!({
        "status": if scan.is_alone() { "nothing-to-pair" } else { "run" },
        "scope": scan.scope,
        "read": scan.read,
        "scorer": scan.scorer,
        "plugins": scan.plugins,
        "pairs": shown.iter().map(|one| pair(one)).collect::<Value>(),
        "decided": decided.collect::<Value>(),
        "held_back": sorted.held_back,
        "registry": registry(&scan.registry),
    });
    if let Some(new) = &scan.new_plugins {
        document["new"] = json!({ "plugins": new.names, "has_baseline": new.has_baseline });
    }
    findings::members(&sorted.findings).into_iter().for_each(|(key, value)| document[key] = value);
    document
}

fn pair(pair: &Pair) -> Value {
    json!({
        "name": pair.name(),
        "a": pair.a.name,
        "b": pair.b.name,
        "a_kind": pair.a.callee.to_string(),
        "b_kind": pair.b.callee.to_string(),
        "a_copies": pair.a.copies,
        "b_copies": pair.b.copies,
        "grade": pair.grade.to_string(),
        "summary": pair.summary,
        "evidence": pair.evidence.iter().map(evidence).collect::<Value>(),
        "avoid": pair.avoid,
    })
}

fn evidence(evidence: &Evidence) -> Value {
    json!({
        "kind": evidence.basis,
        "claim": evidence.claim,
        "path": text::slashed(&evidence.place.path),
        "line": evidence.place.line,
        "quote": evidence.quote,
    })
}

fn registry(registry: &Registry) -> Value {
    let status = registry.status();
    match registry {
        Registry::Run { path, entries, new } => {
            json!({ "status": status, "path": text::slashed(path), "entries": entries, "new": new })
        }
        Registry::NotConfigured => json!({ "status": status }),
        Registry::HarnessError(cause) => json!({ "status": status, "error": cause }),
    }
}

fn transplants(transplants: &Transplants) -> Value {
    let track = |track: &Track| {
        let read = track.read.iter().map(
            |canon| json!({ "path": text::slashed(&canon.path), "depth": "whole", "lines": canon.lines() }),
        );
        json!({ "name": track.name, "read": read.collect::<Value>(), "unverified": track.unverified })
    };
    let quotation = |said: &Quotation| json!({ "track": said.track, "path": text::slashed(&said.place.path), "line": said.place.line, "quote": said.quote });
    let transplant = |one: &Transplant| json!({ "mechanism": one.mechanism, "problem": one.mechanism.problem(), "from": quotation(&one.from), "to": quotation(&one.to) });
    json!({
        "status": transplants.status(),
        "tracks": transplants.tracks.iter().map(track).collect::<Value>(),
        "pairs": transplants.pairs.iter().map(transplant).collect::<Value>(),
    })
}
