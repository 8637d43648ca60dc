//! The rules of the synergy audit. `check` reports those on calls too, where `declared` finds them.

use crate::model::{Decision, Rule, Severity};

pub const ALL: &[&Rule] = &[
    &PAIR,
    &MISSING_CALL,
    &CALL_TO_BUILTIN,
    &DISABLED_CALL,
    &USER_ONLY_CALL,
    &SHARED_WRITE,
    &COLLISION,
    &WORKING_FOLDER,
];

pub const PAIR: Rule = Rule {
    id: "synergy-pair",
    severity: Severity::Note,
    summary: "Two components of different plugins can be chained",
    cause: "One calls the other, hands it a file or an artefact, or works one stage earlier on the same subject. Nothing is wrong.",
    fix: "Keep the pair, or reject it with a reason; either way it is not proposed again.",
    decisions: &[Decision::Kept, Decision::Rejected],
    ..Rule::TO_FIX
};

pub const MISSING_CALL: Rule = Rule {
    id: "missing-call",
    severity: Severity::Warning,
    summary: "A component calls one that is not there",
    cause: "An agent's `skills:` list, a forking skill's `agent:` field or a call in the text names something that does not load under that name. Claude Code skips such a skill, and runs the general-purpose agent in place of such an agent. A plugin's agent needs its prefix even inside that plugin. `check` fails on the two fields. It is a note where the text allows for the lack or may mean something else, and where the plugin is outside the repository.",
    fix: "Install the plugin that has it, or correct the name.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const CALL_TO_BUILTIN: Rule = Rule {
    id: "call-to-builtin",
    severity: Severity::Warning,
    summary: "A plugin calls its own component by a bare name, which runs a built-in",
    cause: "Claude Code has a built-in of that name or alias, and a plugin's component never takes a bare name from one. `check` reports this too.",
    fix: "Put the plugin's name in front, as in `/plugin:name`.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const DISABLED_CALL: Rule = Rule {
    id: "disabled-call",
    severity: Severity::Warning,
    summary: "A component calls one that is switched off",
    cause: "The component that it calls is on disk, but its plugin is not enabled here or a setting turns it off, so the model is never offered it.",
    fix: "Enable it, or disable the caller too.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const USER_ONLY_CALL: Rule = Rule {
    id: "user-only-call",
    severity: Severity::Warning,
    summary: "A component tells the model to call a skill that only a person can start",
    cause: "The skill that it calls sets `disable-model-invocation`, so the model is never offered it, and an agent's `skills:` list cannot load it. `user-invocable-only` in `skillOverrides` keeps it from the model too.",
    fix: "Have the caller ask the user to run it, or remove `disable-model-invocation`.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const SHARED_WRITE: Rule = Rule {
    id: "pair-shared-write",
    severity: Severity::Warning,
    summary: "Components of different plugins write the same file",
    cause: "Each says that it writes one file, and it is not one that every project has, so the last to run overwrites the others' work. It is a note unless two plugins each write it whole without reading it.",
    fix: "Tell all but one of them to use another path, or commit between them.",
    ..Rule::ACCEPTABLE
};

pub const COLLISION: Rule = Rule {
    id: "pair-collision",
    severity: Severity::Note,
    summary: "Two components that chain also compete",
    cause: "One calls another of its own kind, and they have one name or describe one job, so a request meant for one may start the other.",
    fix: "Call both by their full names.",
    ..Rule::ACCEPTABLE
};

pub const WORKING_FOLDER: Rule = Rule {
    id: "pair-working-folder",
    severity: Severity::Note,
    summary: "Two components that chain work in different folders",
    cause: "Each names a fixed working folder, and the two differ, so a relative path from one means nothing to the other.",
    fix: "Change folder between the two, and hand files over by absolute path.",
    ..Rule::ACCEPTABLE
};
