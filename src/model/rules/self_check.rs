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
    &VIEW_MISSING,
    &VIEW_MARKERS,
    &VIEW_STALE,
    &BAKED_NON_SKILL,
    &COMPONENT_MISSING,
    &PHRASE_MISSING,
    &BOUNDARY_MISSING,
    &NATIVE_STEP_MISSING,
    &SUGGESTION_MISSING,
    &ORPHAN_PHRASE,
    &ORPHAN_SUGGESTION,
    &ORPHAN_NATIVE_STEP,
    &BOUNDARY_REQUIRED,
    &RETIRED_GATE_TOKEN,
    &ALIAS_RULING,
    &UNGATED_PRESENCE,
    &VERSION_UNKNOWN,
    &VERSION_UNRECORDED,
    &VERSION_DRIFT,
    &UPSTREAM_UNCHECKED,
    &UPSTREAM_DRIFT,
];

pub const INVALID_STORE: Rule = Rule {
    id: "invalid-store",
    severity: Severity::Error,
    summary: "The store cannot be read",
    cause: "It is not JSON, has merge-conflict markers or a duplicate key, is of a newer schema, or its top level is not an object with `schema` 1 and an array `rows`. skillvet never overwrites such a file or reads it as empty.",
    fix: "Correct the file, or restore it from git.",
    confirmed_on: None,
};

pub const INVALID_ENTRY: Rule = Rule {
    id: "invalid-entry",
    severity: Severity::Error,
    summary: "An entry of the store lacks a field, or has a wrong value",
    cause: "Every field is checked against the store format. `rows` and `dismissals` also keep to the Python tool's limits on names, kinds and lengths.",
    fix: "Correct the field, or delete the entry and rule again.",
    confirmed_on: None,
};

pub const DUPLICATE_RULING: Rule = Rule {
    id: "duplicate-ruling",
    severity: Severity::Error,
    summary: "Two entries are about the same thing",
    cause: "Nobody can tell which one holds. This usually comes from a merge by lines.",
    fix: "Delete one of them, and set up `skillvet merge`.",
    confirmed_on: None,
};

pub const RULED_AND_DISMISSED: Rule = Rule {
    id: "ruled-and-dismissed",
    severity: Severity::Error,
    summary: "A pair has both a verdict and a dismissal",
    cause: "One says that the pair overlaps, and the other that it does not.",
    fix: "Delete one of them.",
    confirmed_on: None,
};

pub const SOURCE_WITHOUT_COMMIT: Rule = Rule {
    id: "source-without-commit",
    severity: Severity::Error,
    summary: "An `upstream-source` observation names no commit",
    cause: "Source moves on, so only a commit says what was read.",
    fix: "Put the commit, 8 to 40 lowercase hex digits, in `observation.detail`.",
    confirmed_on: None,
};

pub const DATE_AS_TRIGGER: Rule = Rule {
    id: "date-as-trigger",
    severity: Severity::Error,
    summary: "A recheck trigger is only a date",
    cause: "A date passes whether or not anything changed. Dates in words, such as `March 2027`, are warnings.",
    fix: "Name an event that someone could observe, such as a release that changes the surface.",
    confirmed_on: None,
};

pub const LIVE_ROSTER_BAKED: Rule = Rule {
    id: "live-roster-baked",
    severity: Severity::Error,
    summary: "A `live-roster` row is baked",
    cause: "The surface was seen in one session, so other users would be sent to something they may not have. A Native step or suggest sentence alone is a warning.",
    fix: "Remove the baked text and clear the flags, or observe the surface in a build.",
    confirmed_on: None,
};

pub const ILLEGAL_INTEGRATION: Rule = Rule {
    id: "illegal-integration",
    severity: Severity::Error,
    summary: "A row's integration does not fit its verdict or class",
    cause: "Only a surface that the model can invoke can be wrapped, only one that a person types can be suggested, and `defer` always takes `route`.",
    fix: "Choose an integration that the row allows.",
    confirmed_on: None,
};

pub const NO_INVOCATION_EVIDENCE: Rule = Rule {
    id: "no-invocation-evidence",
    severity: Severity::Error,
    summary: "A `wrap` or `suggest` row does not say who can invoke the surface",
    cause: "Both integrations rest on that fact.",
    fix: "Add an evidence line such as `model invocation: enabled`.",
    confirmed_on: None,
};

pub const BAKED_AGAINST_INTEGRATION: Rule = Rule {
    id: "baked-against-integration",
    severity: Severity::Error,
    summary: "A baked flag does not fit the integration",
    cause: "A Native step belongs to `wrap`, and a suggest sentence to `suggest`.",
    fix: "Change the integration, or remove that text and clear its flag.",
    confirmed_on: None,
};

pub const PHRASE_FOR_USER_ONLY: Rule = Rule {
    id: "phrase-for-user-only",
    severity: Severity::Error,
    summary: "A description routes to a skill that only a person can invoke",
    cause: "The model reads the description, and cannot follow it.",
    fix: "Remove the phrase and clear its flag; use a suggest sentence.",
    confirmed_on: None,
};

pub const DEFERRED_BAKED: Rule = Rule {
    id: "deferred-baked",
    severity: Severity::Warning,
    summary: "A `defer` row is baked",
    cause: "The component acts on a ruling that has not been made.",
    fix: "Give the row a verdict, or remove the baked text and clear the flags.",
    confirmed_on: None,
};

pub const SESSION_SKILL_VERDICT: Rule = Rule {
    id: "session-skill-verdict",
    severity: Severity::Warning,
    summary: "A session-provided skill has a verdict other than `defer`",
    cause: "Only some hosted sessions have such a skill, and nothing says which.",
    fix: "Change the verdict to `defer`.",
    confirmed_on: None,
};

pub const IMPOSSIBLE_DATE: Rule = Rule {
    id: "impossible-date",
    severity: Severity::Warning,
    summary: "A date is in no calendar",
    cause: "It has the form of a date, as `2026-13-45` does, and so is probably a slip.",
    fix: "Write it as year, month, day.",
    confirmed_on: None,
};

pub const MISSPELT_KEY: Rule = Rule {
    id: "misspelt-key",
    severity: Severity::Warning,
    summary: "An unknown key looks like a known one",
    cause: "Unknown keys are kept and ignored, so what this one says has no effect.",
    fix: "Correct the spelling.",
    confirmed_on: None,
};

pub const INTERRUPTED_CHANGE: Rule = Rule {
    id: "interrupted-change",
    severity: Severity::Error,
    summary: "A change to several files was cut short",
    cause: "skillvet was killed while writing. Commands that only read report this and repair nothing.",
    fix: "Run `skillvet generate`; like every command that writes, it first rolls the change back, or finishes it if git already has part of it.",
    confirmed_on: None,
};

pub const VIEW_MISSING: Rule = Rule {
    id: "view-missing",
    severity: Severity::Error,
    summary: "The view does not exist",
    cause: "Reviewers read rulings in the view, so a store always has one.",
    fix: "Run `skillvet generate`.",
    confirmed_on: None,
};

pub const VIEW_MARKERS: Rule = Rule {
    id: "view-markers",
    severity: Severity::Error,
    summary: "The view cannot be read, or its markers are wrong",
    cause: "It needs one start marker and then one end marker, of one form. Otherwise skillvet cannot tell which text is its own.",
    fix: "Repair the markers, or delete the view and run `skillvet generate`.",
    confirmed_on: None,
};

pub const VIEW_STALE: Rule = Rule {
    id: "view-stale",
    severity: Severity::Error,
    summary: "The view differs from the store",
    cause: "One of them was edited without the other.",
    fix: "Run `skillvet generate`.",
    confirmed_on: None,
};

pub const BAKED_NON_SKILL: Rule = Rule {
    id: "baked-non-skill",
    severity: Severity::Error,
    summary: "A row on an agent or command has a baked flag",
    cause: "Only skills are baked.",
    fix: "Clear the row's baked flags.",
    confirmed_on: None,
};

pub const COMPONENT_MISSING: Rule = Rule {
    id: "component-missing",
    severity: Severity::Error,
    summary: "A row's component is gone",
    cause: "It was deleted, renamed or cannot be read. For a row with no baked flag this is a warning.",
    fix: "Re-point, retire or delete the row in `skillvet review`.",
    confirmed_on: None,
};

pub const PHRASE_MISSING: Rule = Rule {
    id: "phrase-missing",
    severity: Severity::Error,
    summary: "A row claims a description phrase that is not there",
    cause: "The model is not told which job goes where. A phrase that names only some other surface is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.description_phrase`.",
    confirmed_on: None,
};

pub const BOUNDARY_MISSING: Rule = Rule {
    id: "boundary-missing",
    severity: Severity::Error,
    summary: "A row claims a Boundary section that is not there",
    cause: "No `## Boundary` section names the surface in backticks. One that exists only in a code fence or a comment is a warning.",
    fix: "Run `skillvet apply PLUGIN`.",
    confirmed_on: None,
};

pub const NATIVE_STEP_MISSING: Rule = Rule {
    id: "native-step-missing",
    severity: Severity::Error,
    summary: "A row claims a Native step that is not there",
    cause: "The body has no heading `## Native step: NAME (CLASS)`. One in a code fence, or with another class, is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.native_step`.",
    confirmed_on: None,
};

pub const SUGGESTION_MISSING: Rule = Rule {
    id: "suggestion-missing",
    severity: Severity::Error,
    summary: "A row claims a suggest sentence that is not there",
    cause: "The body has no `If /NAME is available in your session (`. One that exists only in a code fence or a comment is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.suggest_sentence`.",
    confirmed_on: None,
};

pub const ORPHAN_PHRASE: Rule = Rule {
    id: "orphan-phrase",
    severity: Severity::Error,
    summary: "A description has a gate phrase that no row claims",
    cause: "The skill routes to a surface with no ruling behind it. Beside a phrase that is claimed, this is a warning.",
    fix: "Rule on the pair and set `baked.description_phrase`, or remove the phrase.",
    confirmed_on: None,
};

pub const ORPHAN_SUGGESTION: Rule = Rule {
    id: "orphan-suggestion",
    severity: Severity::Error,
    summary: "A skill has a suggest sentence that no row claims",
    cause: "The skill recommends a surface with no ruling behind it. A wrapped or backticked sentence is a warning.",
    fix: "Rule on the pair and set `baked.suggest_sentence`, or remove the sentence.",
    confirmed_on: None,
};

pub const ORPHAN_NATIVE_STEP: Rule = Rule {
    id: "orphan-native-step",
    severity: Severity::Warning,
    summary: "A skill has a Native step that no row claims",
    cause: "The skill calls a surface with no ruling behind it.",
    fix: "Rule on the pair and set `baked.native_step`, or remove the section.",
    confirmed_on: None,
};

pub const BOUNDARY_REQUIRED: Rule = Rule {
    id: "boundary-required",
    severity: Severity::Error,
    summary: "A ruled skill has no Boundary section",
    cause: "A verdict on a surface seen in a build has to reach the model that runs the skill.",
    fix: "Run `skillvet apply PLUGIN`.",
    confirmed_on: None,
};

pub const RETIRED_GATE_TOKEN: Rule = Rule {
    id: "retired-gate-token",
    severity: Severity::Warning,
    summary: "A description uses the old gate wording",
    cause: "`resolves in your session` was replaced by `resolves in this session`, which is what the checks look for.",
    fix: "Write `resolves in this session`.",
    confirmed_on: None,
};

pub const ALIAS_RULING: Rule = Rule {
    id: "alias-ruling",
    severity: Severity::Warning,
    summary: "A ruling names a surface by its alias",
    cause: "One capability can end up with two rulings that disagree.",
    fix: "Keep one ruling, under the surface's own name.",
    confirmed_on: None,
};

pub const UNGATED_PRESENCE: Rule = Rule {
    id: "ungated-presence",
    severity: Severity::Warning,
    summary: "A description depends on a native surface without the gate wording",
    cause: "`when the bundled skill is available` is a claim that no row tracks. An advisory, except where only backticks hid it from the Python tool.",
    fix: "Reword it with `resolves in this session` and rule on the pair.",
    confirmed_on: None,
};

pub const VERSION_UNKNOWN: Rule = Rule {
    id: "version-unknown",
    severity: Severity::Warning,
    summary: "The current Claude Code version is unknown",
    cause: "Without it nothing says whether the rows are current. An advisory.",
    fix: "Pass `--cli-version`, or put `claude` on PATH. `--deny-new` and `check` go by the pin, which `skillvet inventory --pin` writes.",
    confirmed_on: None,
};

pub const VERSION_UNRECORDED: Rule = Rule {
    id: "version-unrecorded",
    severity: Severity::Warning,
    summary: "No row says which version it was observed in",
    cause: "Rows observed in a build should name it in `observation.detail`. An advisory.",
    fix: "Re-verify the rows in `skillvet review`.",
    confirmed_on: None,
};

pub const VERSION_DRIFT: Rule = Rule {
    id: "version-drift",
    severity: Severity::Warning,
    summary: "Rows were last checked against another Claude Code version",
    cause: "A row is current as of the version it records, and as of the pin's version while its surface is unchanged there. An advisory.",
    fix: "Run `skillvet inventory --pin`, then re-verify what `skillvet review` lists for recheck.",
    confirmed_on: None,
};

pub const UPSTREAM_UNCHECKED: Rule = Rule {
    id: "upstream-unchecked",
    severity: Severity::Warning,
    summary: "Rows rest on upstream commits that were not compared",
    cause: "`--upstream-sha` was not given, or is not 8 to 40 hex digits. An advisory.",
    fix: "Pass `--upstream-sha` with the head commit of each upstream repository.",
    confirmed_on: None,
};

pub const UPSTREAM_DRIFT: Rule = Rule {
    id: "upstream-drift",
    severity: Severity::Warning,
    summary: "An upstream repository has moved past a recorded commit",
    cause: "The source that the row was ruled on may have changed. An advisory.",
    fix: "Read the new source, then record its commit in `observation.detail`.",
    confirmed_on: None,
};
