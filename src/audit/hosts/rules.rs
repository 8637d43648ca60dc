//! The rules about other hosts, for a repository and for a machine alike.

use crate::model::{Rule, Severity};

const HOSTS: Rule = Rule {
    confirmed_on: Some("Codex 0.177.3, Copilot 1.0.102, Gemini 0.72.0 and OpenCode 1.19.5"),
    ..Rule::ACCEPTABLE
};

pub const ALL: &[&Rule] =
    &[&REFUSED, &PLUGIN_GAP, &RENAMED, &SAME_NAME, &BUILTIN_NAME, &RUNS_USER_ONLY, &UNSEEN_DESCRIPTION];

pub const REFUSED: Rule = Rule {
    id: "host-refused",
    severity: Severity::Error,
    summary: "Another host refuses a skill",
    cause: "Each host reads frontmatter in its own way. Copilot wants valid YAML, fields of the right type and a description of at most 1,024 characters. Codex takes no byte-order mark. Gemini and OpenCode need a `name`, and refuse with no message.",
    fix: "Make the edit that the finding gives for each file.",
    ..HOSTS
};

pub const PLUGIN_GAP: Rule = Rule {
    id: "host-plugin-gap",
    severity: Severity::Error,
    summary: "Codex or Copilot does not get the skills of a plugin",
    cause: "Both install from a Claude Code marketplace, by rules of their own. They refuse some manifests, take a `skills` list in plugin.json in place of skills/ and not beside it, and mostly pass over a list in the marketplace entry. Codex follows no link, and finds no SKILL.md at a plugin's root.",
    fix: "Correct the manifest that the finding names.",
    ..HOSTS
};

pub const RENAMED: Rule = Rule {
    id: "host-renamed",
    severity: Severity::Note,
    summary: "Another host loads a skill under another name",
    cause: "Copilot turns spaces into hyphens, and Gemini such signs as `:` and `/`. Codex puts a plugin's name before that of any skill with a plugin.json in or above its folder. Instructions that give the name then miss.",
    fix: "Write `name` in lower-case letters, digits and hyphens.",
    ..HOSTS
};

pub const SAME_NAME: Rule = Rule {
    id: "host-same-name",
    severity: Severity::Warning,
    summary: "Another host finds two skills of one name",
    cause: "Codex lists both, and the name then runs neither. Copilot and Gemini keep the first, and OpenCode either. Codex and OpenCode also load a SKILL.md that lies inside another skill. It is a note where the copy that is kept does not matter, or where Copilot tells them apart by plugin.",
    fix: "Give each its own `name`, or delete the copy.",
    ..HOSTS
};

pub const BUILTIN_NAME: Rule = Rule {
    id: "host-builtin-name",
    severity: Severity::Warning,
    summary: "A skill has the name of another host's own skill or command",
    cause: "On Codex the name then runs neither skill. On the others yours replaces the host's skill, and loses to its command.",
    fix: "Give the skill another `name`.",
    ..HOSTS
};

pub const RUNS_USER_ONLY: Rule = Rule {
    id: "host-runs-user-only",
    severity: Severity::Warning,
    summary: "Another host lets the model run a skill that is meant for people only",
    cause: "Of the four, only Copilot honours `disable-model-invocation`. Codex has a switch of its own, in agents/openai.yaml. In Gemini and OpenCode a skill has no way to say so.",
    fix: "Have the skill ask before it acts, and accept this finding.",
    ..HOSTS
};

pub const UNSEEN_DESCRIPTION: Rule = Rule {
    id: "host-unseen-description",
    severity: Severity::Warning,
    summary: "Another host's model never sees a description, or part of it",
    cause: "OpenCode hides a skill that has no description, and ` #` in an unquoted one starts a comment. It is a note that no host shows `when_to_use`, that Codex shows no descriptions at all, and that Copilot has room for about 15,000 characters of them.",
    fix: "Say in `description`, in quotes, all that the model needs to choose the skill.",
    ..HOSTS
};
