//! The rules that a store holds its own entries to. The self-check reports them.

use crate::model::{Rule, Severity};

pub const ALL: &[&Rule] = &[
    &INVALID_STORE,
    &INVALID_ENTRY,
    &DUPLICATE_RULING,
    &RULED_AND_DISMISSED,
    &SOURCE_WITHOUT_COMMIT,
    &DATE_AS_TRIGGER,
    &LIVE_ROSTER_BAKED,
    &ILLEGAL_INTEGRATION,
    &NO_INVOCATION_EVIDENCE,
    &BAKED_AGAINST_INTEGRATION,
    &PHRASE_FOR_USER_ONLY,
    &DEFERRED_BAKED,
    &SESSION_SKILL_VERDICT,
    &IMPOSSIBLE_DATE,
    &MISSPELT_KEY,
    &INTERRUPTED_CHANGE,
];

pub const INVALID_STORE: Rule = Rule {
    id: "invalid-store",
    severity: Severity::Error,
    summary: "The file of rulings cannot be read",
    cause: "It is not JSON, has merge-conflict markers or a duplicate key, is of a newer schema, or its top level is not an object with `schema` 1 and an array `rows`. skillvet never overwrites such a file or reads it as empty.",
    fix: "Correct the file, or restore it from git.",
    ..Rule::TO_FIX
};

pub const INVALID_ENTRY: Rule = Rule {
    id: "invalid-entry",
    severity: Severity::Error,
    summary: "An entry in the file of rulings lacks a field, or has a wrong value",
    cause: "Every field is checked against the store format. `rows` and `dismissals` also keep to the Python tool's limits on names, kinds and lengths.",
    fix: "Correct the field and run `skillvet generate`, or delete the entry and rule again.",
    ..Rule::TO_FIX
};

pub const DUPLICATE_RULING: Rule = Rule {
    id: "duplicate-ruling",
    severity: Severity::Error,
    summary: "Two entries are about the same thing",
    cause: "Nobody can tell which one holds. This usually comes from a merge by lines.",
    fix: "Delete one of them, then run `skillvet generate`. To have git merge rulings whole from now on, run `skillvet merge --install`.",
    ..Rule::TO_FIX
};

pub const RULED_AND_DISMISSED: Rule = Rule {
    id: "ruled-and-dismissed",
    severity: Severity::Error,
    summary: "A pair has both a verdict and a dismissal",
    cause: "One says that the pair overlaps, and the other that it does not.",
    fix: "Delete one of them. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const SOURCE_WITHOUT_COMMIT: Rule = Rule {
    id: "source-without-commit",
    severity: Severity::Error,
    summary: "An `upstream-source` observation names no commit",
    cause: "Source moves on, so only a commit says what was read.",
    fix: "Put the commit, 8 to 40 lowercase hex digits, in `observation.detail`. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const DATE_AS_TRIGGER: Rule = Rule {
    id: "date-as-trigger",
    severity: Severity::Error,
    summary: "A recheck trigger is only a date",
    cause: "A date passes whether or not anything changed. Dates in words, such as `March 2027`, are warnings.",
    fix: "Name an event that someone could observe, such as a release that changes the built-in. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const LIVE_ROSTER_BAKED: Rule = Rule {
    id: "live-roster-baked",
    severity: Severity::Error,
    summary: "A `live-roster` ruling is baked",
    cause: "The built-in was seen in one session, so other users would be sent to something they may not have. A Native step or suggest sentence alone is a warning.",
    fix: "Remove the baked text and clear the flags, or observe the built-in in a build. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const ILLEGAL_INTEGRATION: Rule = Rule {
    id: "illegal-integration",
    severity: Severity::Error,
    summary: "A ruling's integration does not fit its verdict or class",
    cause: "Only a built-in that the model can invoke can be wrapped, only one that a person types can be suggested, and `defer` always takes `route`.",
    fix: "Choose an integration that the ruling allows. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const NO_INVOCATION_EVIDENCE: Rule = Rule {
    id: "no-invocation-evidence",
    severity: Severity::Error,
    summary: "A `wrap` or `suggest` ruling does not say who can invoke the built-in",
    cause: "Both integrations rest on that fact.",
    fix: "Add an evidence line such as `model invocation: enabled`. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const BAKED_AGAINST_INTEGRATION: Rule = Rule {
    id: "baked-against-integration",
    severity: Severity::Error,
    summary: "A baked flag does not fit the integration",
    cause: "A Native step belongs to `wrap`, and a suggest sentence to `suggest`.",
    fix: "Change the integration, or remove that text and clear its flag. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const PHRASE_FOR_USER_ONLY: Rule = Rule {
    id: "phrase-for-user-only",
    severity: Severity::Error,
    summary: "A description routes to a skill that only a person can invoke",
    cause: "The model reads the description, and cannot follow it.",
    fix: "Remove the phrase and clear its flag; use a suggest sentence. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const DEFERRED_BAKED: Rule = Rule {
    id: "deferred-baked",
    severity: Severity::Warning,
    summary: "A `defer` ruling is baked",
    cause: "The component acts on a ruling that has not been made.",
    fix: "Choose another verdict, or remove the baked text and clear the flags. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const SESSION_SKILL_VERDICT: Rule = Rule {
    id: "session-skill-verdict",
    severity: Severity::Warning,
    summary: "A session-provided skill has a verdict other than `defer`",
    cause: "Only some hosted sessions have such a skill, and nothing says which.",
    fix: "Change the verdict to `defer` and the integration to `route`, remove any baked text and clear the flags. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const IMPOSSIBLE_DATE: Rule = Rule {
    id: "impossible-date",
    severity: Severity::Warning,
    summary: "A date is in no calendar",
    cause: "It has the form of a date, as `2026-13-45` does, and so is probably a slip.",
    fix: "Write it as year, month, day. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const MISSPELT_KEY: Rule = Rule {
    id: "misspelt-key",
    severity: Severity::Warning,
    summary: "An unknown key looks like a known one",
    cause: "Unknown keys are kept and ignored, so what this one says has no effect.",
    fix: "Correct the spelling. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const INTERRUPTED_CHANGE: Rule = Rule {
    id: "interrupted-change",
    severity: Severity::Error,
    summary: "A change to several files was cut short",
    cause: "skillvet was killed while writing. Commands that only read report this and repair nothing.",
    fix: "Run `skillvet generate`; like every command that writes, it first rolls the change back, or finishes it if git already has part of it.",
    ..Rule::TO_FIX
};
