//! Hooks of different sources that fire on the same tool call.

use std::collections::BTreeSet;

use super::{rules, wording};
use crate::audit::grouping::group;
use crate::host::claude::{Hook, Matcher};
use crate::model::{Facts, Finding};

/// Stands for the tools that only a match-all matcher catches.
const ANY_TOOL: &str = "*";

pub fn findings(hooks: &[Hook]) -> Vec<Finding> {
    let by_event = group(hooks, |&hook| hook.is_on_tools().then_some(hook.event.as_str()));
    by_event.iter().flat_map(|(event, hooks)| on_event(event, hooks)).collect()
}

fn on_event(event: &str, hooks: &[&Hook]) -> Vec<Finding> {
    let tools: BTreeSet<String> = hooks.iter().flat_map(|hook| examples(hook)).collect();
    // Tools that the same hooks meet on are one finding.
    let meetings = group(tools.iter().map(String::as_str), |tool| {
        let firing = firing_on(tool, hooks);
        let rewriters: Vec<usize> =
            firing.iter().copied().filter(|&index| hooks[index].rewriting.is_some()).collect();
        let is_mixed = |met: &[usize]| met.iter().any(|&index| hooks[index].source != hooks[met[0]].source);
        [(true, rewriters), (false, firing)].into_iter().find(|(_, met)| is_mixed(met))
    });
    let finding = |((rewrites, met), tools): ((bool, Vec<usize>), Vec<&str>)| {
        meeting(event, &tools, &met.iter().map(|&index| hooks[index]).collect::<Vec<_>>(), rewrites)
    };
    meetings.into_iter().map(finding).collect()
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

fn meeting(event: &str, tools: &[&str], hooks: &[&Hook], rewrites: bool) -> Finding {
    let tools = if tools.contains(&ANY_TOOL) { &[ANY_TOOL] } else { tools };
    let on = if tools == [ANY_TOOL] { "every tool".to_owned() } else { wording::listed(tools) };
    let detail = if rewrites {
        let each =
            wording::listed(hooks.iter().map(|hook| format!("`{}` from {}", hook.action(), hook.source)));
        let all = if hooks.len() == 2 { "Both" } else { "All these" };
        format!("{all} hooks may rewrite the input of {on}, and the result depends on timing: {each}.")
    } else {
        let mut sources: Vec<String> = hooks.iter().map(|hook| hook.source.to_string()).collect();
        sources.dedup();
        format!("{event} hooks from {} fire on {on}, in no fixed order.", wording::listed(sources))
    };
    let rule = if rewrites { &rules::HOOK_REWRITE } else { &rules::HOOK_OVERLAP };
    let scripts: String = hooks.iter().filter_map(|hook| hook.rewriting.as_deref()).collect();
    let facts = hooks.iter().map(|hook| hook.facts()).collect::<Facts>().and(Facts::of([scripts]));
    let mut finding = Finding::new(rule, format!("{event} {}", tools.join(",")), facts, detail);
    finding = hooks.iter().fold(finding, |finding, hook| finding.at(&hook.file, None));
    finding.places.dedup();
    finding
}
