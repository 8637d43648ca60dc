//! The notes that rest on transcripts. The collision and overlap audits raise them.

use crate::model::{Rule, Severity};

pub const ALL: &[&Rule] = &[&CONTRADICTED_BY_USE, &FAILED_CALL];

pub const CONTRADICTED_BY_USE: Rule = Rule {
    id: "contradicted-by-use",
    severity: Severity::Note,
    summary: "The side that one of your private rulings passes over is the one that runs",
    cause: "A ruling is only a record, and changes nothing in Claude Code. In your transcripts the other side ran at least twice, and more often than the one that you prefer.",
    fix: "Turn the other side off with `skillvet disable NAME`, or change the ruling in `skillvet review --installed`.",
    ..Rule::TO_FIX
};

pub const FAILED_CALL: Rule = Rule {
    id: "failed-call",
    severity: Severity::Note,
    summary: "The model called a skill or an agent on this machine, and the call failed",
    cause: "Usually a skill or a CLAUDE.md names something that is not installed, is switched off, or may be run only by a person. The note goes when Claude Code deletes those transcripts.",
    fix: "Install it or turn it on, or take its name out of whatever asks for it. `skillvet why /NAME` says what has that name today.",
    ..Rule::TO_FIX
};
