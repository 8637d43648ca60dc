//! The rules of the self-check. It also reports those in `store::rules`.

use crate::model::{Rule, Severity};

pub const ALL: &[&Rule] = &[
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

pub const VIEW_MISSING: Rule = Rule {
    id: "view-missing",
    severity: Severity::Error,
    summary: "The page of rulings does not exist",
    cause: "Reviewers read rulings on this page, so it is always generated.",
    fix: "Run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const VIEW_MARKERS: Rule = Rule {
    id: "view-markers",
    severity: Severity::Error,
    summary: "The page of rulings cannot be read, or its markers are wrong",
    cause: "It needs one start marker and then one end marker, of one form. Otherwise skillvet cannot tell which text is its own.",
    fix: "Repair the markers, or delete the page and run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const VIEW_STALE: Rule = Rule {
    id: "view-stale",
    severity: Severity::Error,
    summary: "The page of rulings is out of date",
    cause: "One of them was edited without the other.",
    fix: "Run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const BAKED_NON_SKILL: Rule = Rule {
    id: "baked-non-skill",
    severity: Severity::Error,
    summary: "A ruling on an agent or command has a baked flag",
    cause: "Only skills are baked.",
    fix: "Clear the ruling's baked flags. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const COMPONENT_MISSING: Rule = Rule {
    id: "component-missing",
    severity: Severity::Error,
    summary: "A ruling's component is gone",
    cause: "It was deleted, renamed or cannot be read. For a ruling with no baked flag this is a warning.",
    fix: "If it was renamed, run `skillvet rename PLUGIN:OLD PLUGIN:NEW`. Otherwise retire or delete the ruling in `skillvet review`.",
    ..Rule::TO_FIX
};

pub const PHRASE_MISSING: Rule = Rule {
    id: "phrase-missing",
    severity: Severity::Error,
    summary: "A ruling claims a description phrase that is not there",
    cause: "The model is not told which job goes where. A phrase that names only some other built-in is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.description_phrase` and run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const BOUNDARY_MISSING: Rule = Rule {
    id: "boundary-missing",
    severity: Severity::Error,
    summary: "A ruling claims a Boundary section that is not there",
    cause: "No `## Boundary` section names the built-in in backticks. One that exists only in a code fence or a comment is a warning.",
    fix: "Run `skillvet apply PLUGIN`.",
    ..Rule::TO_FIX
};

pub const NATIVE_STEP_MISSING: Rule = Rule {
    id: "native-step-missing",
    severity: Severity::Error,
    summary: "A ruling claims a Native step that is not there",
    cause: "The body has no heading `## Native step: NAME (CLASS)`. One in a code fence, or with another class, is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.native_step` and run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const SUGGESTION_MISSING: Rule = Rule {
    id: "suggestion-missing",
    severity: Severity::Error,
    summary: "A ruling claims a suggest sentence that is not there",
    cause: "The body has no `If /NAME is available in your session (`. One that exists only in a code fence or a comment is a warning.",
    fix: "Run `skillvet apply PLUGIN`, or clear `baked.suggest_sentence` and run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const ORPHAN_PHRASE: Rule = Rule {
    id: "orphan-phrase",
    severity: Severity::Error,
    summary: "A description has a gate phrase that no ruling claims",
    cause: "The skill routes to a built-in with no ruling behind it. Beside a phrase that is claimed, this is a warning.",
    fix: "Rule on the pair, set `baked.description_phrase` and run `skillvet generate`; or remove the phrase.",
    ..Rule::TO_FIX
};

pub const ORPHAN_SUGGESTION: Rule = Rule {
    id: "orphan-suggestion",
    severity: Severity::Error,
    summary: "A skill has a suggest sentence that no ruling claims",
    cause: "The skill recommends a built-in with no ruling behind it. A wrapped or backticked sentence is a warning.",
    fix: "Rule on the pair, set `baked.suggest_sentence` and run `skillvet generate`; or remove the sentence.",
    ..Rule::TO_FIX
};

pub const ORPHAN_NATIVE_STEP: Rule = Rule {
    id: "orphan-native-step",
    severity: Severity::Warning,
    summary: "A skill has a Native step that no ruling claims",
    cause: "The skill calls a built-in with no ruling behind it.",
    fix: "Rule on the pair, set `baked.native_step` and run `skillvet generate`; or remove the section.",
    ..Rule::TO_FIX
};

pub const BOUNDARY_REQUIRED: Rule = Rule {
    id: "boundary-required",
    severity: Severity::Error,
    summary: "A ruled skill has no Boundary section",
    cause: "Under `bake = \"on-rule\"`, the default, a verdict has to reach the model that runs the skill. A generated skill and a verdict ruled with `--no-bake` are exempt.",
    fix: "Run `skillvet apply PLUGIN`, or set `bake` to `on-apply` or `never` in .skillvet.toml.",
    ..Rule::TO_FIX
};

pub const RETIRED_GATE_TOKEN: Rule = Rule {
    id: "retired-gate-token",
    severity: Severity::Warning,
    summary: "A description uses the old gate wording",
    cause: "`resolves in your session` was replaced by `resolves in this session`, which is what the checks look for.",
    fix: "Write `resolves in this session`.",
    ..Rule::TO_FIX
};

pub const ALIAS_RULING: Rule = Rule {
    id: "alias-ruling",
    severity: Severity::Warning,
    summary: "A ruling names a built-in by its alias",
    cause: "One capability can end up with two rulings that disagree.",
    fix: "Run `skillvet reverify --native ALIAS --component PLUGIN:NAME`, which moves the ruling to the built-in's own name. If that name has a ruling already, delete one of the two in `skillvet review`.",
    ..Rule::TO_FIX
};

pub const UNGATED_PRESENCE: Rule = Rule {
    id: "ungated-presence",
    severity: Severity::Warning,
    summary: "A description depends on a built-in without the gate wording",
    cause: "`when the bundled skill is available` is a claim that no ruling tracks. An advisory, except where only backticks hid it from the Python tool.",
    fix: "Reword it with `resolves in this session`, rule on the pair, set `baked.description_phrase` and run `skillvet generate`.",
    ..Rule::TO_FIX
};

pub const VERSION_UNKNOWN: Rule = Rule {
    id: "version-unknown",
    severity: Severity::Warning,
    summary: "The current Claude Code version is unknown",
    cause: "Without it nothing says whether the rulings are current. An advisory.",
    fix: "Pass `--cli-version`, or put `claude` on PATH. `--deny-new` and `check` go by the saved list of built-ins, which `skillvet inventory --pin` writes.",
    ..Rule::TO_FIX
};

pub const VERSION_UNRECORDED: Rule = Rule {
    id: "version-unrecorded",
    severity: Severity::Warning,
    summary: "No ruling says which version it was observed in",
    cause: "Rulings observed in a build should name it in `observation.detail`. An advisory.",
    fix: "Re-verify the rulings in `skillvet review`.",
    ..Rule::TO_FIX
};

pub const VERSION_DRIFT: Rule = Rule {
    id: "version-drift",
    severity: Severity::Warning,
    summary: "Rulings were last checked against another Claude Code version",
    cause: "A ruling is current as of the version it records, and as of the saved list's version while its built-in is unchanged there. An advisory.",
    fix: "Run `skillvet inventory --pin`, then re-verify what `skillvet review` lists for recheck.",
    ..Rule::TO_FIX
};

pub const UPSTREAM_UNCHECKED: Rule = Rule {
    id: "upstream-unchecked",
    severity: Severity::Warning,
    summary: "Rulings rest on upstream commits that were not compared",
    cause: "`--upstream-sha` was not given, or is not 8 to 40 hex digits. An advisory.",
    fix: "Pass `--upstream-sha` to `skillvet self-check`, with the head commit of each upstream repository.",
    ..Rule::TO_FIX
};

pub const UPSTREAM_DRIFT: Rule = Rule {
    id: "upstream-drift",
    severity: Severity::Warning,
    summary: "An upstream repository has moved past a recorded commit",
    cause: "The source that the ruling rests on may have changed. An advisory.",
    fix: "Read the new source, then record its commit in `observation.detail`. Then run `skillvet generate`.",
    ..Rule::TO_FIX
};
