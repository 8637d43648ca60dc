//! The rules of the collision audit.

use crate::model::Decision::{
    Complementary, Defer, Dismissed, Intended, PreferOther, PreferThis, Superseded,
};
use crate::model::{Rule, Severity};

/// Any of these may be ruled as a contest between components.
const CONTEST: Rule = Rule {
    decisions: &[Intended, Dismissed, PreferOther, PreferThis, Complementary, Superseded, Defer],
    ..Rule::TO_FIX
};
const OBSERVED: Rule = Rule { confirmed_on: Some("Claude Code 2.1.358"), ..CONTEST };

pub const ALL: &[&Rule] = &[
    &SHADOWED,
    &COMMAND_VS_SKILL,
    &DUPLICATE_IN_FOLDER,
    &SPELLING_TAKEN,
    &PLUGIN_DUPLICATE,
    &SAME_FILE,
    &BUILTIN_NAME,
    &SHORT_NAME,
    &INSTALL_CLASH,
    &NOT_LOADED,
    &STALE_BACKUP,
    &IGNORED_SETTINGS,
    &DESCRIPTION_OVERLAP,
    &COPIED_DESCRIPTIONS,
    &PLUGIN_MISSING,
    &PLUGIN_NOT_INSTALLED,
    &PLUGIN_NOT_ENABLED,
    &PLUGIN_NOT_LOADING,
    &PLUGIN_DRIFT,
    &HOOK_OVERLAP,
    &HOOK_REWRITE,
    &WORKING_FOLDERS,
];

pub const SHADOWED: Rule = Rule {
    id: "shadowed",
    severity: Severity::Warning,
    summary: "One name is used at two levels, and only one file loads",
    cause: "Among skills and among commands, managed beats personal and personal beats project. Among agents, project beats personal. The loser is dropped with no message. While the copies are identical this is a note.",
    fix: "Rename or remove one of them.",
    ..OBSERVED
};

pub const COMMAND_VS_SKILL: Rule = Rule {
    id: "command-vs-skill",
    severity: Severity::Warning,
    summary: "A skill, a command or a workflow has the name of another kind",
    cause: "Outside plugins the skill wins and the workflow loses, whatever the levels. Inside a plugin it is the other way round, so a command that only wraps the skill hides it. In a repository it is a note where the one that runs leads to the skill's instructions all the same.",
    fix: "Remove or rename the command.",
    ..OBSERVED
};

pub const DUPLICATE_IN_FOLDER: Rule = Rule {
    id: "duplicate-in-folder",
    severity: Severity::Warning,
    summary: "One folder or plugin uses a name twice",
    cause: "Usually a skill was copied and its frontmatter `name` left as it was. Typing the name runs the skill whose folder has it, else the first in the alphabet. Of two agents with one name, only the last by its path loads.",
    fix: "Give each its own `name`, the same as its folder's or file's.",
    ..OBSERVED
};

pub const SPELLING_TAKEN: Rule = Rule {
    id: "spelling-taken",
    severity: Severity::Warning,
    summary: "A skill's frontmatter name runs something else",
    cause: "A skill is known by its folder. Its frontmatter `name` is a second spelling, which yields to any folder or command file of that name and to the same spelling at a stronger level.",
    fix: "Make `name` the same as the skill's folder, or type the folder's name.",
    ..OBSERVED
};

pub const PLUGIN_DUPLICATE: Rule = Rule {
    id: "plugin-duplicate",
    severity: Severity::Note,
    summary: "A plugin's skill shares its short name with another skill",
    cause: "Both load, since a plugin's names start with its own, but the short spelling can run only one. It is a warning where a skill is installed both by copy and by plugin, or where two plugins of one name hide each other's files.",
    fix: "Type the full name. If they are one skill, keep one install of it.",
    ..OBSERVED
};

pub const SAME_FILE: Rule = Rule {
    id: "same-file",
    severity: Severity::Note,
    summary: "One file is reached under two names",
    cause: "Claude Code loads a file once, under the first name that leads to it. The other name runs nothing.",
    fix: "Use the name that loads, and remove the other link or plugin.",
    ..OBSERVED
};

pub const BUILTIN_NAME: Rule = Rule {
    id: "builtin-name",
    severity: Severity::Warning,
    summary: "A skill, command or agent has the name or an alias of a built-in",
    cause: "A managed, personal or project file replaces the built-in of its name with no message, hidden ones included, and takes over an alias. A frontmatter `name` takes an alias but not a main name. Other hosts than the CLI may choose differently. In a repository it is a warning only where users lose a built-in: not for an alias, a hidden built-in, or commands that are installed under a prefix.",
    fix: "Rename yours, or accept this finding if it is meant to replace the built-in.",
    ..OBSERVED
};

pub const SHORT_NAME: Rule = Rule {
    id: "short-name",
    severity: Severity::Note,
    summary: "The short spelling of a plugin's skill belongs to a built-in",
    cause: "A plugin's skill can be typed by its frontmatter `name` alone, unless a built-in has that name or alias. Some earlier builds ran the plugin's skill instead.",
    fix: "Type the full name, or rename the skill.",
    ..OBSERVED
};

pub const INSTALL_CLASH: Rule = Rule {
    id: "install-clash",
    severity: Severity::Warning,
    summary: "Something in an `--extra` folder has the name of something else",
    cause: "A copy install writes over the folder of the same name, or lands at another level where one of the two is hidden. Afterwards nothing shows what was lost.",
    fix: "Rename one of the two before installing, or leave this one out.",
    ..CONTEST
};

pub const NOT_LOADED: Rule = Rule {
    id: "not-loaded",
    severity: Severity::Warning,
    summary: "A skill, command, agent or workflow is on disk, and Claude Code passes over it",
    cause: "Claude Code reads `skills/NAME/SKILL.md` and nothing else: no deeper folder, no bare Markdown file, no archive, no other letter case, and not `.agents/skills`. An agent needs a `name` and a `description`, and a workflow its `meta`.",
    fix: "Move or link it to `skills/NAME/SKILL.md`, or add what it lacks.",
    ..OBSERVED
};

pub const STALE_BACKUP: Rule = Rule {
    id: "stale-backup",
    severity: Severity::Warning,
    summary: "A backup is loaded like any other skill",
    cause: "Neither a leading dot nor an ending such as `.bak` or `-old` hides a folder or a Markdown file from Claude Code.",
    fix: "Move it out of the folder that Claude Code reads.",
    ..OBSERVED
};

pub const IGNORED_SETTINGS: Rule = Rule {
    id: "ignored-settings",
    severity: Severity::Error,
    summary: "Claude Code ignores a whole settings file",
    cause: "One value of the wrong shape voids a user's or a project's file, and with it the plugins that it enables and the skills that it turns off. Only the commonly used keys are checked.",
    fix: "Correct that value.",
    confirmed_on: Some("Claude Code 2.1.358"),
    ..Rule::ACCEPTABLE
};

pub const DESCRIPTION_OVERLAP: Rule = Rule {
    id: "description-overlap",
    severity: Severity::Warning,
    summary: "Descriptions compete for the same requests",
    cause: "The model picks a skill or an agent by its description, so among alike ones it picks by chance. Clear cases are warnings, and likely ones notes. A pair is settled once either description sends some requests to the other by name.",
    fix: "Say in either description which requests go to the other: \"For …, use NAME.\" The Collisions tab adds the sentence that you type. Or record a verdict.",
    ..CONTEST
};

pub const COPIED_DESCRIPTIONS: Rule = Rule {
    id: "copied-descriptions",
    severity: Severity::Warning,
    summary: "Many descriptions are copied from plugin to plugin",
    cause: "Four or more descriptions each stand in several plugins. Whoever installs two of those has both copies listed, and the model picks between them by chance.",
    fix: "Keep each in one plugin, or accept this finding if every plugin is meant to stand alone.",
    ..Rule::ACCEPTABLE
};

pub const PLUGIN_MISSING: Rule = Rule {
    id: "plugin-missing",
    severity: Severity::Error,
    summary: "A plugin's install path does not exist",
    cause: "The index records a folder that has been moved or deleted. The plugin is still listed as installed, and nothing of it loads.",
    fix: "Uninstall the plugin and install it again.",
    ..OBSERVED
};

pub const PLUGIN_NOT_INSTALLED: Rule = Rule {
    id: "plugin-not-installed",
    severity: Severity::Warning,
    summary: "A plugin is enabled but not installed for this project",
    cause: "A settings file turns it on, and the index has no install for this user or this project. Claude Code may fetch it for a later session.",
    fix: "Install it, or take it out of `enabledPlugins`.",
    ..OBSERVED
};

pub const PLUGIN_NOT_ENABLED: Rule = Rule {
    id: "plugin-not-enabled",
    severity: Severity::Note,
    summary: "A plugin is installed but in no `enabledPlugins`",
    cause: "A plugin loads only where a settings file sets it to `true`. Nobody turned this one off, so its entry was probably lost.",
    fix: "Enable it or uninstall it.",
    ..OBSERVED
};

pub const PLUGIN_NOT_LOADING: Rule = Rule {
    id: "plugin-not-loading",
    severity: Severity::Error,
    summary: "A plugin is installed and enabled, and Claude Code loads nothing from it",
    cause: "Its marketplace is gone or no longer lists it, its manifest or its hooks are refused, a plugin that it needs is off or of another version, or another plugin has its name. It is a note for one that its marketplace has withdrawn, and for one in the `skills` folder of a project that you have yet to trust.",
    fix: "Repair what the finding names, or uninstall the plugin.",
    ..OBSERVED
};

pub const PLUGIN_DRIFT: Rule = Rule {
    id: "plugin-drift",
    severity: Severity::Warning,
    summary: "An installed plugin differs from its marketplace's copy",
    cause: "Claude Code updates a plugin only when its version changes, so files that changed under one version never arrive. A newer version that is merely waiting is a note.",
    fix: "Uninstall the plugin and install it again.",
    ..CONTEST
};

pub const HOOK_OVERLAP: Rule = Rule {
    id: "hook-overlap",
    severity: Severity::Note,
    summary: "Hooks of different sources fire on the same event and tool",
    cause: "That is normal: they run side by side, and the strictest decision holds. It matters only when one of them expects to run first.",
    fix: "Nothing, unless one depends on another.",
    ..CONTEST
};

pub const HOOK_REWRITE: Rule = Rule {
    id: "hook-rewrite",
    severity: Severity::Warning,
    summary: "Two hooks may rewrite the input of the same tool call",
    cause: "Each `updatedInput` replaces the whole input, and the hook that finishes last wins. skillvet looks for that word in the hook and in the scripts that it names, and runs none of them.",
    fix: "Keep one hook that rewrites, or call both from one script in a fixed order.",
    ..CONTEST
};

pub const WORKING_FOLDERS: Rule = Rule {
    id: "working-folders",
    severity: Severity::Note,
    summary: "Components are tied to different working folders",
    cause: "Each names a fixed folder in its frontmatter or changes to one, so one does not find what another leaves behind.",
    fix: "Use paths from the project's root, or run each in a session of its own.",
    ..CONTEST
};
