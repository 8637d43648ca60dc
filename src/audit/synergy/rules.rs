use crate::model::{Decision, Rule, Severity};

pub const ALL: &[&Rule] =
    &[&PAIR, &MISSING_CALL, &DISABLED_CALL, &USER_ONLY_CALL, &SHARED_WRITE, &COLLISION, &WORKING_FOLDER];

pub const PAIR: Rule = Rule {
    id: "synergy-pair",
    severity: Severity::Note,
    summary: "Two components of different plugins can be chained",
    cause: "One calls the other, hands it a file or an artefact, or works one stage earlier in the same domain. Nothing is wrong.",
    fix: "Keep the pair, or reject it with a reason; either way it is not proposed again.",
    decisions: &[Decision::Kept, Decision::Rejected],
    ..Rule::TO_FIX
};

pub const MISSING_CALL: Rule = Rule {
    id: "missing-call",
    severity: Severity::Warning,
    summary: "A component calls one that is not there",
    cause: "Its text tells the model to use a skill, agent or MCP tool by a qualified name that no plugin here provides. It is a note where the text allows for that, or where the plugin is outside the repository.",
    fix: "Install the plugin that has it, or correct the name.",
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
    cause: "The skill that it calls sets `disable-model-invocation`, so the model is never offered it.",
    fix: "Have the caller ask the user to run it, or remove `disable-model-invocation`.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const SHARED_WRITE: Rule = Rule {
    id: "pair-shared-write",
    severity: Severity::Warning,
    summary: "Components of two plugins write the same place",
    cause: "Both say that they write one file or folder, and it is not one that every project has. The second to run may overwrite the first's work.",
    fix: "Tell one of them to use another path, or commit between the two.",
    ..Rule::ACCEPTABLE
};

pub const COLLISION: Rule = Rule {
    id: "pair-collision",
    severity: Severity::Warning,
    summary: "Two components that chain also compete",
    cause: "They have one name or describe one job, so a request meant for one may start the other.",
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
