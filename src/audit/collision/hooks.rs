//! Hooks of different sources that fire on the same tool call.

use std::collections::{BTreeMap, BTreeSet};

use crate::audit::collision::rules;
use crate::host::claude::{Hook, Matcher};
use crate::model::{Facts, Finding};
use crate::sys::text;

/// Stands for the tools that only a match-all matcher catches.
const ANY_TOOL: &str = "*";

pub fn findings(hooks: &[Hook]) -> Vec<Finding> {
    let mut by_event: BTreeMap<&str, Vec<&Hook>> = BTreeMap::new();
    hooks
        .iter()
        .filter(|hook| hook.is_on_tools())
        .for_each(|hook| by_event.entry(&hook.event).or_default().push(hook));
    by_event.iter().flat_map(|(event, hooks)| on_event(event, hooks)).collect()
}

fn on_event(event: &str, hooks: &[&Hook]) -> Vec<Finding> {
    let tools: BTreeSet<String> = hooks.iter().flat_map(|hook| examples(hook)).collect();
    // Tools that the same hooks meet on are one finding.
    let mut meetings: BTreeMap<(bool, Vec<usize>), Vec<&str>> = BTreeMap::new();
    for tool in &tools {
        let firing = firing_on(tool, hooks);
        let rewriters: Vec<usize> =
            firing.iter().copied().filter(|&index| hooks[index].rewriting.is_some()).collect();
        let is_mixed =
            |group: &[usize]| group.iter().any(|&index| hooks[index].source != hooks[group[0]].source);
        if is_mixed(&rewriters) {
            meetings.entry((true, rewriters)).or_default().push(tool);
        } else if is_mixed(&firing) {
            meetings.entry((false, firing)).or_default().push(tool);
        }
    }
    let finding = |((rewrites, group), tools): (&(bool, Vec<usize>), &Vec<&str>)| {
        let scripts: String = group.iter().filter_map(|&index| hooks[index].rewriting.as_deref()).collect();
        meeting(
            event,
            tools,
            &group.iter().map(|&index| hooks[index]).collect::<Vec<_>>(),
            *rewrites,
            &scripts,
        )
    };
    meetings.iter().map(finding).collect()
}

/// Tools that a hook fires on. A pattern gives the plainest name that each of its branches fits.
fn examples(hook: &Hook) -> Vec<String> {
    match &hook.matcher {
        Matcher::Everything => vec![ANY_TOOL.to_owned()],
        Matcher::Names(names) => names.clone(),
        Matcher::Pattern(_) => {
            let plain =
                hook.written.replace(".+", "*").replace(".*", "*").replace("?:", "").replace(['^', '$'], "");
            let (before, rest) = plain.split_once('(').unwrap_or(("", &plain));
            let (branches, after) = rest.split_once(')').unwrap_or((rest, ""));
            let names = branches.split('|').map(|branch| format!("{before}{branch}{after}"));
            names.filter(|name| hook.matcher.matches(name)).collect()
        }
    }
}

/// The same handler in two settings files runs once; a plugin's or a skill's copy runs again.
fn firing_on(tool: &str, hooks: &[&Hook]) -> Vec<usize> {
    let mut firing: Vec<usize> = Vec::new();
    for (index, hook) in hooks.iter().enumerate().filter(|(_, hook)| hook.matcher.matches(tool)) {
        let repeats =
            |&earlier: &usize| hooks[earlier].is_from_settings() && hooks[earlier].handler == hook.handler;
        if !hook.is_from_settings() || !firing.iter().any(repeats) {
            firing.push(index);
        }
    }
    firing
}

fn meeting(event: &str, tools: &[&str], hooks: &[&Hook], rewrites: bool, scripts: &str) -> Finding {
    let tools = if tools.contains(&ANY_TOOL) { &[ANY_TOOL] } else { tools };
    let on = if tools == [ANY_TOOL] {
        "every tool".to_owned()
    } else {
        text::list(tools.iter().map(|&tool| tool.to_owned()))
    };
    let mut sources: Vec<String> = hooks.iter().map(|hook| hook.source.to_string()).collect();
    sources.dedup();
    let (rule, detail) = if rewrites {
        let each = text::list(hooks.iter().map(|hook| format!("`{}` from {}", hook.action(), hook.source)));
        let all = if hooks.len() == 2 { "Both" } else { "All these" };
        (
            &rules::HOOK_REWRITE,
            format!("{all} hooks may rewrite the input of {on}, and the result depends on timing: {each}."),
        )
    } else {
        (
            &rules::HOOK_OVERLAP,
            format!("{event} hooks from {} fire on {on}, in no fixed order.", text::list(sources)),
        )
    };
    let facts = hooks.iter().map(|hook| hook.facts()).collect::<Facts>().and(Facts::of([scripts]));
    let mut finding = Finding::new(rule, format!("{event} {}", tools.join(",")), facts, detail);
    finding = hooks.iter().fold(finding, |finding, hook| finding.at(&hook.file, None));
    finding.places.dedup();
    finding
}
