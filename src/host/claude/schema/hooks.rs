//! Hooks, wherever they are written.
//!
//! Claude Code drops a hook that it cannot read, unless that may guard a permission. Then it drops all that
//! the hook stands in: the plugin, the settings file or the agent.

use serde_json::Value;

use crate::host::shape::{ADDRESS, FILLED, FLAG, Mismatch, OBJECT, Problem, Shape, TEXT, TEXTS};

const GUARDS: [&str; 3] = ["PreToolUse", "PermissionRequest", "PreSkillShellCommand"];
#[rustfmt::skip]
const OTHER_EVENTS: [&str; 31] = [
    "PostToolUse", "PostToolUseFailure", "PostToolBatch", "Notification", "UserPromptSubmit", "UserPromptExpansion",
    "SessionStart", "SessionEnd", "Stop", "StopFailure", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact",
    "PreModelSwitch", "PostModelSwitch", "PermissionDenied", "Setup", "TeammateIdle", "TaskCreated", "TaskCompleted",
    "Elicitation", "ElicitationResult", "ConfigChange", "WorktreeCreate", "WorktreeRemove", "InstructionsLoaded",
    "CwdChanged", "FileChanged", "DirectoryAdded", "MessageDisplay",
];
/// How far below a stray key Claude Code looks for a guard.
const GUARD_DEPTH: usize = 3;

const SECONDS: Shape = Shape::Value("a number above 0", |value| value.as_f64().is_some_and(|n| n > 0.0));
const COMMAND: Shape = Shape::Object(
    &[("command", TEXT)],
    &[
        ("args", TEXTS),
        ("shell", Shape::Word(&["bash", "powershell"])),
        ("async", FLAG),
        ("asyncRewake", FLAG),
        ("rewakeMessage", FILLED),
        ("rewakeSummary", FILLED),
        ("onFailure", Shape::Word(&["continue", "block"])),
    ],
);
const TYPED: Shape = Shape::Tagged(
    "type",
    &[
        ("command", COMMAND),
        ("prompt", Shape::Object(&[("prompt", TEXT)], &[("model", TEXT), ("continueOnBlock", FLAG)])),
        ("agent", Shape::Object(&[("prompt", TEXT)], &[("model", TEXT)])),
        (
            "http",
            Shape::Object(&[("url", ADDRESS)], &[("headers", Shape::Map(&TEXT)), ("allowedEnvVars", TEXTS)]),
        ),
        ("mcp_tool", Shape::Object(&[("server", TEXT), ("tool", TEXT)], &[("input", OBJECT)])),
    ],
);
const HANDLER: Shape = Shape::All(&[
    TYPED,
    Shape::Object(&[], &[("if", TEXT), ("statusMessage", TEXT), ("timeout", SECONDS), ("once", FLAG)]),
]);
const GROUPS: Shape = Shape::List(&Shape::Object(&[("hooks", Shape::List(&HANDLER))], &[("matcher", TEXT)]));

#[derive(Clone, Debug)]
pub struct HookFault {
    pub mismatch: Mismatch,
    /// It costs all that the hooks stand in, and not just itself.
    pub is_fatal: bool,
}

impl HookFault {
    pub fn under(self, step: impl ToString) -> HookFault {
        HookFault { mismatch: self.mismatch.under(step), ..self }
    }
}

/// Whether Claude Code keeps this handler of this event.
pub fn is_sound(event: &str, handler: &Value) -> bool {
    is_event(event) && HANDLER.check(handler).is_ok()
}

/// In a map from events to their hooks. A fatal one comes first.
pub fn faults(events: &Value) -> Vec<HookFault> {
    let Some(map) = events.as_object().filter(|_| !is_group(events)) else {
        let is_fatal = is_group(events) || events.as_array().is_some_and(|items| items.iter().any(is_group));
        return vec![HookFault {
            mismatch: Mismatch::expected("an object with a key for each event"),
            is_fatal,
        }];
    };
    let fault = |(event, groups): (&String, &Value)| match is_event(event) {
        true => {
            let is_fatal = GUARDS.contains(&event.as_str()) && !groups.is_null();
            GROUPS.check(groups).err().map(|mismatch| HookFault { mismatch, is_fatal }.under(event))
        }
        false => {
            let is_fatal = is_group(groups) || holds_guard(groups, GUARD_DEPTH);
            Some(HookFault { mismatch: Mismatch::of(event, Problem::Unknown), is_fatal })
        }
    };
    let mut faults: Vec<HookFault> = map.iter().filter_map(fault).collect();
    faults.sort_by_key(|fault| !fault.is_fatal);
    faults
}

/// The fault that costs a whole file, in its `hooks` or beside them. Its `other_maps` may have keys of any name.
pub fn fatal_in(file: &Value, other_maps: &[&str]) -> Option<Mismatch> {
    let mut beside =
        file.as_object()?.iter().filter(|(key, _)| *key != "hooks" && !other_maps.contains(&key.as_str()));
    let stray = beside.find(|(key, value)| is_guard(key, value) || holds_guard(value, GUARD_DEPTH - 1));
    let stray = stray.map(|(key, _)| Mismatch::of(key, Problem::Outside("hooks")));
    stray.or_else(|| {
        faults(file.get("hooks")?).into_iter().find(|it| it.is_fatal).map(|it| it.mismatch.under("hooks"))
    })
}

/// An event at the top of a file, where Claude Code does not look for one.
pub fn unwrapped(file: &Value) -> Option<Mismatch> {
    let event = file.as_object()?.iter().find(|(key, groups)| is_event(key) && groups.get(0).is_some());
    event.map(|(event, _)| Mismatch::of(event, Problem::Outside("hooks")))
}

fn is_event(name: &str) -> bool {
    GUARDS.contains(&name) || OTHER_EVENTS.contains(&name)
}

fn is_group(value: &Value) -> bool {
    value["hooks"].as_array().is_some_and(|handlers| !handlers.is_empty())
}

fn is_guard(key: &str, value: &Value) -> bool {
    GUARDS.contains(&key) && !value.is_null() && value.as_array().is_none_or(|groups| !groups.is_empty())
}

fn holds_guard(value: &Value, depth: usize) -> bool {
    match value {
        _ if depth == 0 => false,
        Value::Object(map) => {
            map.iter().any(|(key, value)| is_guard(key, value) || holds_guard(value, depth - 1))
        }
        Value::Array(items) => items.iter().any(|item| holds_guard(item, depth - 1)),
        _ => false,
    }
}
