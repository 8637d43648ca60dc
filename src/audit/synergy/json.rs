//! The synergy report for programs. What was not measured has no key, so that it cannot be read as none.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::outcome::{Pairing, Synergy};
use super::pair::{Chain, Evidence, Standing};
use super::rules;
use super::scan::Scan;
use super::transplant::{ProjectDoc, Track, Transplant};
use crate::audit::Settled;
use crate::audit::findings_json::{RulingJson, SCHEMA, SettledJson};
use crate::model::{Acceptance, Decision};
use crate::sys::text;

#[derive(Serialize, JsonSchema)]
pub struct SynergyJson<'a> {
    schema: u8,
    #[serde(flatten)]
    pairing: PairingJson<'a>,
    remarks: Vec<String>,
    transplants: TransplantsJson<'a>,
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "status", rename_all = "kebab-case")]
enum PairingJson<'a> {
    Run(ScanJson<'a>),
    NothingToPair(ScanJson<'a>),
    HarnessError { error: &'a str, registry: BTreeMap<&'a str, &'a str> },
    TracksOnly,
}

#[derive(Serialize, JsonSchema)]
struct ScanJson<'a> {
    #[serde(flatten)]
    scan: &'a Scan,
    /// The discovered pairs, best first, then those that are already wired.
    pairs: Vec<ChainJson<'a>>,
    decided: Vec<DecidedJson<'a>>,
    held_back: usize,
    #[serde(flatten)]
    risks: SettledJson<'a>,
}

#[derive(Serialize, JsonSchema)]
struct ChainJson<'a> {
    /// What a decision on the pair is filed under.
    name: String,
    /// The caller, or the one that runs first, as Claude Code names it.
    a: &'a str,
    b: &'a str,
    a_kind: String,
    b_kind: String,
    a_copies: &'a [String],
    b_copies: &'a [String],
    /// Whether one already names the other.
    wired: bool,
    grade: String,
    summary: &'a str,
    evidence: &'a [Evidence],
    avoid: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct DecidedJson<'a> {
    #[serde(flatten)]
    pair: ChainJson<'a>,
    ruling: RulingJson<'a>,
    /// For a kept ★★★ pair, Markdown on how to chain it.
    note: Option<String>,
}

#[derive(Serialize, JsonSchema)]
struct TransplantsJson<'a> {
    status: String,
    tracks: Vec<TrackJson<'a>>,
    pairs: Vec<TransplantJson<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct TrackJson<'a> {
    name: &'a str,
    read: Vec<ProjectDocJson>,
    unverified: &'a [String],
}

#[derive(Serialize, JsonSchema)]
struct ProjectDocJson {
    path: String,
    depth: &'static str,
    lines: usize,
}

#[derive(Serialize, JsonSchema)]
struct TransplantJson<'a> {
    #[serde(flatten)]
    transplant: &'a Transplant,
    problem: &'a str,
}

impl<'a> SynergyJson<'a> {
    pub fn of(synergy: &'a Synergy, findings: &'a Settled) -> SynergyJson<'a> {
        let sorted = synergy.sorted(findings);
        let decided = |&(pair, ruling): &(&'a Chain, &'a Acceptance)| DecidedJson {
            pair: chain(pair),
            ruling: RulingJson::of(ruling),
            note: pair.note().filter(|_| ruling.decision != Decision::Rejected),
        };
        let scanned = |scan| ScanJson {
            scan,
            pairs: sorted.proposed.iter().map(|&pair| chain(pair)).collect(),
            decided: sorted.decided.iter().map(decided).collect(),
            held_back: sorted.held_back,
            risks: findings.json().without(&rules::PAIR),
        };
        let pairing = match &synergy.pairing {
            Pairing::Run(scan) if scan.is_alone() => PairingJson::NothingToPair(scanned(scan)),
            Pairing::Run(scan) => PairingJson::Run(scanned(scan)),
            Pairing::HarnessError(error) => {
                PairingJson::HarnessError { error, registry: [("status", "harness-error")].into() }
            }
            Pairing::NotAsked => PairingJson::TracksOnly,
        };
        let file = |file: &ProjectDoc| ProjectDocJson {
            path: text::slashed(&file.path),
            depth: "whole",
            lines: file.lines(),
        };
        let track = |track: &'a Track| TrackJson {
            name: &track.name,
            read: track.read.iter().map(file).collect(),
            unverified: &track.unverified,
        };
        let transplant = |transplant: &'a Transplant| TransplantJson {
            transplant,
            problem: transplant.mechanism.problem(),
        };
        let transplants = TransplantsJson {
            status: synergy.transplant_status(),
            tracks: synergy.tracks.iter().map(track).collect(),
            pairs: synergy.transplants.iter().map(transplant).collect(),
        };
        SynergyJson { schema: SCHEMA, pairing, remarks: synergy.remarks(&sorted), transplants }
    }
}

fn chain(pair: &Chain) -> ChainJson<'_> {
    ChainJson {
        name: pair.name(),
        a: &pair.a.name,
        b: &pair.b.name,
        a_kind: pair.a.callee.to_string(),
        b_kind: pair.b.callee.to_string(),
        a_copies: &pair.a.copies,
        b_copies: &pair.b.copies,
        wired: pair.standing == Standing::Wired,
        grade: pair.grade.to_string(),
        summary: &pair.summary,
        evidence: &pair.evidence,
        avoid: &pair.avoid,
    }
}
