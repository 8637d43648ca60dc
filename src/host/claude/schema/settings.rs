//! The commonly used keys of a settings file. One of the wrong shape makes Claude Code ignore the whole file.

use serde_json::{Map, Value};

use super::hooks;
use crate::host::shape::{COUNT, FLAG, LIST, Mismatch, OBJECT, Shape, TEXT, TEXTS};

#[rustfmt::skip]
const FLAGS: [&str; 21] = [
    "allowManagedHooksOnly", "alwaysThinkingEnabled", "autoMemoryEnabled", "disableAllHooks", "disableBundledSkills",
    "disableWorkflows", "enableAllProjectMcpServers", "enableWorkflows", "fastMode", "includeCoAuthoredBy",
    "respectGitignore", "skipDangerousModePermissionPrompt", "spinnerTipsEnabled", "verbose",
    "channelsEnabled", "disableCommandPluginSources", "disableSideloadFlags", "disableSkillShellExecution",
    "syncClaudeAiPlugins", "syncClaudeAiSkills", "workflowKeywordTriggerEnabled",
];
const STRINGS: [&str; 7] =
    ["$schema", "agent", "apiKeyHelper", "language", "model", "outputStyle", "plansDirectory"];
#[rustfmt::skip]
const LISTS: [&str; 6] = [
    "availableModels", "claudeMdExcludes", "companyAnnouncements", "disabledMcpjsonServers", "enabledMcpjsonServers",
    "fallbackModel",
];

const MODES: Shape =
    Shape::Word(&["default", "manual", "acceptEdits", "plan", "auto", "dontAsk", "bypassPermissions"]);
const PERMISSIONS: Shape = Shape::Object(
    &[],
    &[
        ("allow", LIST),
        ("deny", LIST),
        ("ask", LIST),
        ("additionalDirectories", TEXTS),
        ("defaultMode", MODES),
        ("disableBypassPermissionsMode", Shape::Word(&["disable"])),
    ],
);
const SWITCH: Shape = Shape::Value("true or false", |value| value.is_boolean() || TEXTS.check(value).is_ok());
const SHARE: Shape =
    Shape::Value("above 0 and at most 1", |value| value.as_f64().is_some_and(|n| n > 0.0 && n <= 1.0));
const OTHERS: Shape = Shape::Object(
    &[],
    &[
        ("skillOverrides", Shape::Map(&Shape::Word(&["on", "name-only", "user-invocable-only", "off"]))),
        ("enabledPlugins", Shape::Map(&SWITCH)),
        ("permissions", PERMISSIONS),
        ("skillListingBudgetFraction", SHARE),
        ("skillListingMaxDescChars", COUNT),
        ("cleanupPeriodDays", COUNT),
        ("autoUpdatesChannel", Shape::Word(&["latest", "stable", "rc"])),
        ("tui", Shape::Word(&["default", "fullscreen"])),
        ("defaultShell", Shape::Word(&["bash", "powershell"])),
        ("disableAutoMode", Shape::Word(&["disable"])),
        ("worktree", Shape::Object(&[], &[("baseRef", Shape::Word(&["fresh", "head"]))])),
        ("workflowSizeGuideline", Shape::Word(&["unrestricted", "small", "medium", "large"])),
        ("strictKnownMarketplaces", LIST),
        ("blockedMarketplaces", LIST),
        ("env", OBJECT),
        ("pluginConfigs", OBJECT),
        ("sandbox", Shape::Object(&[], &[("enabled", FLAG)])),
        (
            "spinnerVerbs",
            Shape::Object(&[("mode", Shape::Word(&["append", "replace"])), ("verbs", TEXTS)], &[]),
        ),
        ("statusLine", Shape::Object(&[("type", Shape::Word(&["command"])), ("command", TEXT)], &[])),
        ("attribution", Shape::Value("an object", |value| value.is_object() || value.is_boolean())),
    ],
);

/// Of these, `null` is taken for no value.
#[rustfmt::skip]
const NULLABLE: [&str; 15] = [
    "allowManagedHooksOnly", "blockedMarketplaces", "channelsEnabled", "disableAutoMode", "disableBundledSkills",
    "disableCommandPluginSources", "disableSideloadFlags", "disableSkillShellExecution", "disableWorkflows",
    "enableAllProjectMcpServers", "enableWorkflows", "skipDangerousModePermissionPrompt", "strictKnownMarketplaces",
    "syncClaudeAiPlugins", "syncClaudeAiSkills",
];

pub fn check(written: &Map<String, Value>) -> Result<(), Mismatch> {
    let set = written.iter().filter(|(key, value)| !(value.is_null() && NULLABLE.contains(&key.as_str())));
    let settings: &Value = &set.map(|(key, value)| (key.clone(), value.clone())).collect();
    OTHERS.check(settings)?;
    for (keys, shape) in [(&FLAGS[..], FLAG), (&STRINGS, TEXT), (&LISTS, TEXTS)] {
        keys.iter().try_for_each(|key| shape.check_key(settings, key))?;
    }
    hooks::fatal_in(settings, &["env", "pluginConfigs", "mcpServers"]).map_or(Ok(()), Err)
}
