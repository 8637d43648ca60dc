//! Calls in a component's text that cannot work. Each is a warning only where it is surely a call.

use super::intent::{self, INVOKE};
use super::pool::{Availability, Member, Pool, ScanScope};
use super::prose::Token;
use super::rules;
use super::words::{self, Words};
use crate::audit::grouping::group;
use crate::model::{Facts, Finding, Severity};
use crate::sys::text;

static OPTIONAL: Words =
    Words::exactly("available installed present enabled exists optional optionally fallback");
static PERSON: Words = Words::exactly("user users human person yourself manually suggest recommend");

/// What a name leads to. An index is into the pool.
#[derive(Clone, Copy)]
pub enum Target {
    Member(usize),
    /// The member that it would name if plugins went by their folders.
    ByFolder(usize),
    /// No plugin here has the prefix, and the caller's own has the rest of the name.
    OwnUnderOtherPrefix(usize),
    /// Its plugin is here, and it is not.
    NoSuchComponent,
    NoSuchPlugin,
}

pub struct BrokenCall {
    finding: Finding,
    written: String,
    target: Target,
    /// The caller's.
    plugin: String,
}

/// What one plugin's broken calls can have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    /// No plugin here has this prefix.
    Prefix(String),
    /// This name's plugin has no such component.
    Name(String),
    Own,
}

impl BrokenCall {
    pub fn of(pool: &Pool, caller: &Member, target: Target, token: &Token) -> Option<BrokenCall> {
        let (written, is_unmistakable) = (token.name().to_owned(), intent::is_unmistakable(token));
        let (mut rule, mut name, mut fix) = (&rules::MISSING_CALL, written.clone(), None);
        let mut usual_fix = rule.fix;
        let (why, facts, is_sure) = match target {
            Target::Member(index) => {
                let named = &pool.members[index];
                let is_disabled = named.availability == Availability::Disabled;
                if !is_disabled && (named.label() == caller.label() || is_for_a_person(token)) {
                    return None;
                }
                rule = if is_disabled { &rules::DISABLED_CALL } else { &rules::USER_ONLY_CALL };
                name = named.label();
                usual_fix = named.enabling.as_deref().unwrap_or(rule.fix);
                let why = if is_disabled { "is installed but disabled" } else { "only a person can start" };
                let is_that_one = written.contains(':') || (is_unmistakable && named.plugin == caller.plugin);
                (format!("which {why}"), Facts::none(), is_that_one)
            }
            Target::ByFolder(index) => {
                let label = pool.members[index].label();
                fix = Some(format!("Write `{label}`."));
                (format!("which loads as `{label}`"), Facts::of(["no-component"]), true)
            }
            Target::NoSuchComponent => {
                // Another plugin's tool, named in running text, is most often there to show how tools are named.
                let is_shown = written.starts_with("mcp__")
                    && !(intent::is_tool_argument(token)
                        || written.contains(&format!("_{}_", caller.plugin)));
                fix = Some(format!("Write the name that replaced `{written}`, or take the call out."));
                ("which is missing from that plugin".into(), Facts::of(["no-component"]), !is_shown)
            }
            // A repository's users may have a plugin that it does not hold.
            _ if pool.scope == ScanScope::Repository => {
                ("whose plugin is not in this repository".into(), Facts::of(["no-plugin"]), false)
            }
            _ => ("whose plugin is not installed".into(), Facts::of(["no-plugin"]), is_unmistakable),
        };
        if let Target::OwnUnderOtherPrefix(index) = target {
            fix = Some(format!("Write `{}`, if that is the one meant.", pool.members[index].label()));
        }
        let around = [token.excerpt.heading, token.excerpt.lead_in, &token.quote()].map(words::lowered);
        let is_optional = OPTIONAL.among(around.iter().flatten());
        let (severity, outcome) = match (is_optional, is_sure) {
            (true, _) => (Severity::Note, "It allows for that"),
            (_, false) => (Severity::Note, "That step may fail"),
            _ => (Severity::Warning, "That step will fail or be skipped"),
        };
        let usual_fix = if is_optional { "None is needed, unless the name is wrong." } else { usual_fix };
        let detail = format!("`{}` calls `{name}`, {why}. {outcome}: \"{}\"", caller.label(), token.quote());
        let finding = Finding::new(rule, format!("{} -> {name}", caller.label()), facts, detail)
            .at(&caller.path, token.line)
            .formerly(rule, format!("{} -> {name}", caller.former_label))
            .fix(fix.as_deref().unwrap_or(usual_fix))
            .severity(severity);
        Some(BrokenCall { finding, written, target, plugin: caller.plugin.clone() })
    }

    fn cause(&self) -> Cause {
        match (self.target, self.written.split_once(':')) {
            (Target::OwnUnderOtherPrefix(_) | Target::NoSuchPlugin, Some((prefix, _))) => {
                Cause::Prefix(prefix.into())
            }
            (Target::NoSuchComponent, _) => Cause::Name(self.written.clone()),
            _ => Cause::Own,
        }
    }
}

fn is_for_a_person(token: &Token) -> bool {
    token.text.starts_with('/') && !INVOKE.among(token.before().first()) || PERSON.among(token.before())
}

/// The `sure` findings with those of `calls`, of which there is one for each cause in a plugin.
pub fn findings(sure: Vec<Finding>, calls: impl Iterator<Item = BrokenCall>) -> Vec<Finding> {
    let mut findings = sure;
    for ((plugin, cause), calls) in group(calls, |call| Some((call.plugin.clone(), call.cause()))) {
        let are_several = calls.iter().any(|call| call.finding.name != calls[0].finding.name);
        match cause {
            Cause::Prefix(prefix) if are_several => findings.push(under_one_prefix(&plugin, &prefix, &calls)),
            Cause::Name(name) if are_several => findings.push(to_one_name(&plugin, &name, &calls)),
            _ => findings.extend(calls.into_iter().map(|call| call.finding)),
        }
    }
    once_each(findings.into_iter())
}

fn surest(calls: &[BrokenCall]) -> &Finding {
    calls.iter().map(|call| &call.finding).min_by_key(|it| it.severity).unwrap_or(&calls[0].finding)
}

/// One finding at the lines of all `calls`, which keeps a ruling on the first.
fn joined(name: String, detail: String, calls: &[BrokenCall]) -> Finding {
    let first = &calls[0].finding;
    let former = first.formerly.as_ref().map_or(&first.name, |(_, name)| name);
    let mut finding =
        Finding::new(first.rule, name, first.facts.clone(), detail).formerly(first.rule, former.clone());
    finding.places = calls.iter().flat_map(|call| call.finding.places.clone()).collect();
    finding
}

fn to_one_name(plugin: &str, name: &str, calls: &[BrokenCall]) -> Finding {
    let surest = surest(calls);
    let detail =
        format!("{} The same goes for {}.", surest.detail, text::count(calls.len() - 1, "more call"));
    joined(format!("{plugin}:* -> {name}"), detail, calls).fix(&surest.fix).severity(surest.severity)
}

fn under_one_prefix(plugin: &str, prefix: &str, calls: &[BrokenCall]) -> Finding {
    let surest = surest(calls);
    let own = calls.iter().filter(|call| matches!(call.target, Target::OwnUnderOtherPrefix(_)));
    let own = text::distinct(own.map(|call| call.written.as_str()));
    // One name in common may be chance. Several mean that the prefix is the plugin's old or short name.
    let (severity, detail, fix) = match &own[..] {
        [one, _, ..] => (
            Severity::Warning,
            format!(
                "`{plugin}` calls its own components as `{prefix}:NAME`, such as `{one}`. They load as `{plugin}:NAME`, so those calls find nothing."
            ),
            format!("Write `{plugin}:` in place of `{prefix}:`."),
        ),
        _ => (
            surest.severity,
            format!("`{plugin}` calls into `{prefix}` {} times. {}", calls.len(), surest.detail),
            surest.fix.clone(),
        ),
    };
    joined(format!("{plugin} -> {prefix}:*"), detail, calls).fix(fix).severity(severity)
}

/// One finding for each rule and name, at every line that makes the call, in the words of the surest.
pub fn once_each(findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let merged = |mut calls: Vec<Finding>| {
        calls.sort_by_key(|call| call.severity);
        let mut places: Vec<_> = calls.iter().flat_map(|call| call.places.clone()).collect();
        places.dedup();
        Finding { places, ..calls.swap_remove(0) }
    };
    group(findings, |finding| Some((finding.rule.id, finding.name.clone())))
        .into_values()
        .map(merged)
        .collect()
}
