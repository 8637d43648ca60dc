//! The rules of the distribution audit. Those about other hosts are in `audit::hosts`.

use crate::model::{Rule, Severity};

const INSTALLER: Rule = Rule { confirmed_on: Some("skills 1.7.4"), ..Rule::ACCEPTABLE };
const LOADER: Rule = Rule { confirmed_on: Some("Claude Code 2.1.358"), ..Rule::ACCEPTABLE };
const BOTH: Rule = Rule { confirmed_on: Some("skills 1.7.4 and Claude Code 2.1.358"), ..Rule::ACCEPTABLE };

pub const ALL: &[&Rule] = &[
    &HIDDEN_BY_ROOT,
    &HIDDEN_BY_PARENT,
    &TOO_DEEP,
    &FALLBACK_OFF,
    &UNSEARCHED_FOLDER,
    &LINKED_FOLDER,
    &MISNAMED_FILE,
    &LEAKED_SKILL,
    &DUPLICATE_NAME,
    &SAME_INSTALL_FOLDER,
    &ALIKE_DESCRIPTIONS,
    &EMPTY_DESCRIPTION,
    &NAME_UNLIKE_FOLDER,
    &SPEC_LIMIT,
    &REJECTED_FRONTMATTER,
    &LOST_FIELDS,
    &DANGLING_LINK,
    &DEAD_LINK,
    &OUTSIDE_SKILL,
    &MANIFEST_PATH,
    &PLUGIN_REFUSED,
    &MARKETPLACE_REFUSED,
    &PART_NOT_LOADED,
    &MANIFEST_INVALID,
    &OFF_BY_DEFAULT,
    &VERSION_STUCK,
    &MARKETPLACE_UNSEARCHED,
    &DOUBLED_PLUGIN_ROOT,
    &SHIPPED_TWICE,
    &UNTRACKED_SKILL,
    &STALE_LOCK,
    &CURATION,
    &PREDICTION_DIFFERS,
    &PROGRAM_SAYS,
];

pub const HIDDEN_BY_ROOT: Rule = Rule {
    id: "hidden-by-root",
    severity: Severity::Error,
    summary: "A SKILL.md at the root hides every other skill",
    cause: "When the repository's root is a valid skill, `npx skills add` offers that one and stops searching. It is a note where that skill sends the model to the others by their paths.",
    fix: "Move the root skill into skills/NAME/, or rename the file to README.md.",
    ..INSTALLER
};

pub const HIDDEN_BY_PARENT: Rule = Rule {
    id: "hidden-by-parent",
    severity: Severity::Error,
    summary: "A folder's own SKILL.md hides the skills below it",
    cause: "Neither the installer nor Claude Code looks inside a folder that is itself a skill, even a broken one. For a plugin that includes skills/ itself. It is a note where the parent sends the model to them by their paths.",
    fix: "Move the skills below it out. Or rename the parent's file to README.md and, in a plugin, list that folder under `skills`.",
    ..BOTH
};

pub const TOO_DEEP: Rule = Rule {
    id: "too-deep",
    severity: Severity::Error,
    summary: "A skill is deeper than the search goes",
    cause: "The installer goes three folders into skills/ and the agent folders, one into a plugin's skills/, and five from the root as a fallback. Claude Code goes one folder into a plugin's skills/.",
    fix: "Move it up, or list its folder under `skills` in the marketplace entry, beside `./skills`.",
    ..BOTH
};

pub const FALLBACK_OFF: Rule = Rule {
    id: "fallback-off",
    severity: Severity::Error,
    summary: "A stray skill turns off the search that finds the others",
    cause: "The installer searches the whole tree only when its usual places hold no skill at all. One skill there costs every skill elsewhere.",
    fix: "Mark the stray skill `metadata.internal: true`, or move the others into skills/, or list their plugins in .claude-plugin/marketplace.json.",
    ..INSTALLER
};

pub const UNSEARCHED_FOLDER: Rule = Rule {
    id: "unsearched-folder",
    severity: Severity::Error,
    summary: "A skill is in a folder that the installer does not search",
    cause: "It searches the root's children, skills/, 30 agent folders and what the two manifests at the root name. It does not read a plugin's own plugin.json, or go below node_modules, dist or build. A plugin that the marketplace leaves out is lost to both channels.",
    fix: "Move it into skills/, or name its plugin and folder in .claude-plugin/marketplace.json.",
    ..INSTALLER
};

pub const LINKED_FOLDER: Rule = Rule {
    id: "linked-folder",
    severity: Severity::Error,
    summary: "A skill is published through a link to its folder",
    cause: "The installer passes over a linked folder, although Claude Code follows it.",
    fix: "Put the real folder where the link is.",
    ..BOTH
};

pub const MISNAMED_FILE: Rule = Rule {
    id: "misnamed-file",
    severity: Severity::Warning,
    summary: "A skill's file is not spelled SKILL.md",
    cause: "Both channels ask for that exact name, so `skill.md` works on macOS and Windows and is missing on Linux.",
    fix: "Rename it to SKILL.md with `git mv`.",
    ..BOTH
};

pub const LEAKED_SKILL: Rule = Rule {
    id: "leaked-skill",
    severity: Severity::Error,
    summary: "A development skill is offered to everyone",
    cause: "The installer offers what it finds in .claude/skills and 29 other agent folders, and its fallback offers test fixtures too.",
    fix: "Mark every copy `metadata.internal: true`, or move it into skills/ to publish it.",
    ..INSTALLER
};

pub const DUPLICATE_NAME: Rule = Rule {
    id: "duplicate-name",
    severity: Severity::Error,
    summary: "Two skills have one name",
    cause: "The installer offers the first that it meets and drops the rest silently. Renaming a folder can change the winner. It is a note where what is dropped is an example, or a version for another agent.",
    fix: "Give each its own `name`, or delete the copy.",
    ..INSTALLER
};

pub const SAME_INSTALL_FOLDER: Rule = Rule {
    id: "same-install-folder",
    severity: Severity::Error,
    summary: "Different names install to one folder",
    cause: "The installer lower-cases a name and keeps only its ASCII letters, digits, dots and underscores to get its folder, so one skill overwrites the other. A name with none of those becomes `unnamed-skill`.",
    fix: "Rename one, so that they differ in more than case and punctuation.",
    ..INSTALLER
};

pub const ALIKE_DESCRIPTIONS: Rule = Rule {
    id: "alike-descriptions",
    severity: Severity::Warning,
    summary: "Shipped skills have the same description, or nearly",
    cause: "The description is all that the model, or a person at the installer's list, has to choose by.",
    fix: "Merge the skills, or say in each description what sets it apart.",
    ..Rule::ACCEPTABLE
};

pub const EMPTY_DESCRIPTION: Rule = Rule {
    id: "empty-description",
    severity: Severity::Warning,
    summary: "A description only repeats the name, or is a placeholder",
    cause: "The model picks a skill by its description, and this one tells it nothing that the name does not. One that ends in `...`, as if a script had cut it, is a note.",
    fix: "Write in `description` what the skill does and when to use it.",
    ..Rule::ACCEPTABLE
};

pub const SPEC_LIMIT: Rule = Rule {
    id: "spec-limit",
    severity: Severity::Warning,
    summary: "A skill is past a limit of the Agent Skills specification",
    cause: "It allows 1,024 characters of `description`, 500 of `compatibility` and 64 of `name`, which is lower-case letters and digits with single hyphens between them. Claude Code loads the skill all the same; uploads to claude.ai and the Skills API, and validators, refuse it. The form of a name is a note, and so is a length where the skills ship only in plugins.",
    fix: "Bring the field within the limit.",
    ..Rule::ACCEPTABLE
};

pub const NAME_UNLIKE_FOLDER: Rule = Rule {
    id: "name-unlike-folder",
    severity: Severity::Note,
    summary: "A skill's name is not its folder's",
    cause: "The installer goes by `name` and Claude Code by the folder, so the two channels call one skill different things.",
    fix: "Rename the folder, or change `name`.",
    ..BOTH
};

pub const REJECTED_FRONTMATTER: Rule = Rule {
    id: "rejected-frontmatter",
    severity: Severity::Error,
    summary: "The installer drops a skill for its frontmatter",
    cause: "It needs valid YAML 1.2 between `---` lines, with a `name` and a `description` that are strings. Claude Code is more lenient, so the skill may work for its author.",
    fix: "Quote the value, or correct the YAML.",
    ..BOTH
};

pub const LOST_FIELDS: Rule = Rule {
    id: "lost-fields",
    severity: Severity::Error,
    summary: "Claude Code loads a component without its fields",
    cause: "Frontmatter that it cannot parse is dropped silently, `disable-model-invocation` and tool limits included. A `---` inside a value ends the frontmatter there.",
    fix: "Quote the value, or correct the YAML.",
    ..LOADER
};

pub const DANGLING_LINK: Rule = Rule {
    id: "dangling-link",
    severity: Severity::Warning,
    summary: "A link among the skills leads nowhere",
    cause: "Both channels pass over it without a word, so whatever it stood for is missing.",
    fix: "Point the link at the right place, or delete it.",
    ..BOTH
};

pub const DEAD_LINK: Rule = Rule {
    id: "dead-link",
    severity: Severity::Warning,
    summary: "A skill points at a file that it does not have",
    cause: "The model is sent to read or run the file, and finds nothing. It is a note for a link to another skill, and for a path that follows words such as \"for example\".",
    fix: "Correct the path, add the file, or remove the link.",
    ..Rule::ACCEPTABLE
};

pub const OUTSIDE_SKILL: Rule = Rule {
    id: "outside-skill",
    severity: Severity::Warning,
    summary: "A skill needs a file that is not installed with it",
    cause: "The installer copies only the skill's folder, and Claude Code only the plugin's. `${CLAUDE_PLUGIN_ROOT}` has a value only in a plugin. Links to other skills, and to pages such as a README, are left out.",
    fix: "Copy the file into the skill's folder or put a link to it there, and write its path from that folder.",
    ..BOTH
};

pub const MANIFEST_PATH: Rule = Rule {
    id: "manifest-path",
    severity: Severity::Error,
    summary: "A manifest path leads nowhere",
    cause: "It is missing, leaves the plugin's folder, names a file where a folder is needed, or holds no skill. The plugin installs without what the path was meant to add.",
    fix: "Correct the path, or remove it.",
    ..LOADER
};

pub const PLUGIN_REFUSED: Rule = Rule {
    id: "plugin-refused",
    severity: Severity::Error,
    summary: "Claude Code loads nothing from a plugin",
    cause: "Its plugin.json or marketplace entry has a field of the wrong shape, or the two conflict; a `PreToolUse` or `PermissionRequest` hook is malformed; an earlier entry has its name; or a plugin that it depends on is missing, refused or of another version.",
    fix: "Correct the manifest; `claude plugin validate .` checks its fields.",
    ..LOADER
};

pub const MARKETPLACE_REFUSED: Rule = Rule {
    id: "marketplace-refused",
    severity: Severity::Error,
    summary: "Claude Code cannot add the marketplace",
    cause: "marketplace.json has to be JSON with a `name`, an `owner` and a list of `plugins`. The name has to be ASCII, and neither reserved, as `agent-skills` is, nor like an official one. `claude plugin validate` passes most reserved names.",
    fix: "Correct the file; `claude plugin validate .` checks its fields.",
    ..LOADER
};

pub const PART_NOT_LOADED: Rule = Rule {
    id: "part-not-loaded",
    severity: Severity::Warning,
    summary: "A plugin loads without a hook, a server, a workflow or a folder",
    cause: "Claude Code drops what it cannot read, mostly with no message, and loads the rest. It is a note where a list in plugin.json leaves files out.",
    fix: "Correct what the finding names.",
    ..LOADER
};

pub const MANIFEST_INVALID: Rule = Rule {
    id: "manifest-invalid",
    severity: Severity::Warning,
    summary: "`claude plugin validate` fails on a manifest that still installs",
    cause: "A descriptive field of plugin.json has the wrong shape, which earlier builds refused; a plugin's name is reserved for Anthropic; or `renames` leads nowhere.",
    fix: "Correct the field.",
    ..LOADER
};

pub const OFF_BY_DEFAULT: Rule = Rule {
    id: "off-by-default",
    severity: Severity::Note,
    summary: "A plugin is disabled when it is installed",
    cause: "`defaultEnabled` is false. The marketplace entry's value goes before that of plugin.json.",
    fix: "If that is not meant, remove `defaultEnabled`.",
    ..LOADER
};

pub const VERSION_STUCK: Rule = Rule {
    id: "version-stuck",
    severity: Severity::Warning,
    summary: "Those who have a plugin will not receive its release",
    cause: "Claude Code updates a plugin only when its version changes, and goes by plugin.json before the marketplace entry. It is a note where the entry is merely behind. `distribution` also notes the plugins that have changed in git since their version did.",
    fix: "Raise `version` in each plugin.json, and remove it from the marketplace entries.",
    ..LOADER
};

pub const MARKETPLACE_UNSEARCHED: Rule = Rule {
    id: "marketplace-unsearched",
    severity: Severity::Error,
    summary: "The installer passes over marketplace entries",
    cause: "It ignores a file with a byte-order mark, needs `source` and `pluginRoot` to start with `./`, and stops reading at a `null` entry or a `skills` item that is no string.",
    fix: "Write each `source` as ./PATH from the root, with no `pluginRoot`, in plain UTF-8.",
    ..INSTALLER
};

pub const DOUBLED_PLUGIN_ROOT: Rule = Rule {
    id: "doubled-plugin-root",
    severity: Severity::Error,
    summary: "`pluginRoot` sends the installer to the wrong folder",
    cause: "The installer puts `metadata.pluginRoot` in front of a `./` source, and Claude Code does not. A source that is right for Claude Code gets the prefix twice.",
    fix: "Remove `metadata.pluginRoot`.",
    ..BOTH
};

pub const SHIPPED_TWICE: Rule = Rule {
    id: "shipped-twice",
    severity: Severity::Warning,
    summary: "One skill is shipped twice",
    cause: "Within a plugin the second copy is dead weight, and drifts from the first. A file that several plugins reach loads once, under whichever comes first.",
    fix: "Keep one copy, and give each marketplace entry a `skills` list of its own.",
    ..LOADER
};

pub const UNTRACKED_SKILL: Rule = Rule {
    id: "untracked-skill",
    severity: Severity::Warning,
    summary: "A skill is on disk but not in git",
    cause: "A local install finds it, so it seems to ship. Everyone else installs from a clone, which lacks it.",
    fix: "Add it with `git add`, and check .gitignore.",
    ..INSTALLER
};

pub const STALE_LOCK: Rule = Rule {
    id: "stale-lock",
    severity: Severity::Warning,
    summary: "skills-lock.json names a skill that its source no longer has",
    cause: "The skill was renamed or removed, and the installer never drops an entry by itself. Only sources inside the repository are checked.",
    fix: "Delete the entry from skills-lock.json.",
    ..INSTALLER
};

pub const CURATION: Rule = Rule {
    id: "curation",
    severity: Severity::Note,
    summary: "The two channels ship different skills",
    cause: "Plugins ship what their manifests name; the installer offers whatever it finds, whatever the folder is called. The difference is often meant.",
    fix: "If it is meant, run `skillvet accept --rule curation --name NAME --reason TEXT`; otherwise change the plugin's `skills` list or `metadata.internal`.",
    ..BOTH
};

pub const PREDICTION_DIFFERS: Rule = Rule {
    id: "prediction-differs",
    severity: Severity::Error,
    summary: "A real program did not do what skillvet predicted",
    cause: "`distribution --verify` ran it, and its answer is the true one. Its version may search or load differently from the one that skillvet models.",
    fix: "Trust the real program; `skillvet distribution --explain NAME` shows what was expected.",
    ..Rule::ACCEPTABLE
};

pub const PROGRAM_SAYS: Rule = Rule {
    id: "program-says",
    severity: Severity::Note,
    summary: "What a real program refused or warned of",
    cause: "`distribution --verify` passes on its words. Each error also has a finding of its own, or is a `prediction-differs`.",
    fix: "Read them; a warning stops nobody from installing.",
    ..Rule::TO_FIX
};
