//! Where one component names another, and whether that is a call, an order of work or a mention.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pair::{Basis, Callee, Evidence, Grade, Link};
use super::pool::{Availability, Member, Pool, ScanScope};
use super::prose::{self, Excerpt, Token, Zone};
use super::rules;
use super::words::{self, NEGATION, Words};
use crate::audit::grouping::group;
use crate::model::{Facts, Finding, Kind, Severity};

/// How many words before a name its verb may stand.
const CUE_REACH: usize = 7;

static INVOKE: Words = Words::any_form("invoke call dispatch spawn delegate launch trigger subagent_type");
static USE: Words = Words::any_form("use run ask consult apply load hand handoff pass send route escalate");
static NAMED_FIRST: Words = Words::exactly("after follows prerequisite prerequisites upstream once");
static NAMED_NEXT: Words = Words::exactly("before then next feeds precedes downstream");
static KIND: Words = Words::any_form("skill agent subagent command");
static CONTRAST: Words = Words::exactly("instead unlike vs versus prefer boundary replaces supersedes");
static OPTIONAL: Words = Words::exactly("available installed present enabled optional optionally");
static PERSON: Words = Words::exactly("user users human person yourself manually suggest recommend");
static EXAMPLE: Words = Words::any_form("example format syntax placeholder");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    Call,
    /// The named one runs first.
    After,
    Before,
    Mention,
    /// "Not for X; use that instead", which tells two components apart and does not join them.
    Boundary,
}

enum Named {
    Member(usize),
    /// Its plugin is here, and it is not.
    NoSuchComponent,
    NoSuchPlugin,
}

/// Every spelling by which a member can be named.
pub struct Names<'a> {
    pool: &'a Pool,
    bare: FxHashMap<&'a str, Vec<usize>>,
    /// By what their tools' names hold between `mcp__` and the next `__`.
    servers: FxHashMap<String, usize>,
}

impl<'a> Names<'a> {
    pub fn new(pool: &'a Pool) -> Names<'a> {
        let mut names = Names { pool, bare: FxHashMap::default(), servers: FxHashMap::default() };
        let members = pool.members.iter().enumerate();
        for (index, member) in members.filter(|(_, one)| one.availability != Availability::Listed) {
            if member.callee == Callee::McpServer {
                names.servers.entry(member.namespace()).or_insert(index);
            }
            for spelling in member.spellings() {
                names.bare.entry(spelling).or_default().push(index);
            }
        }
        names
    }

    /// The links and broken calls in one member's text.
    pub fn read(&self, from: usize, excerpts: &[Excerpt]) -> (Vec<Link>, Vec<Finding>) {
        let caller = &self.pool.members[from];
        let (mut links, mut findings) = (Vec::new(), Vec::new());
        let mut seen = FxHashSet::default();
        for token in excerpts.iter().flat_map(Excerpt::tokens) {
            let Some(target) = self.resolve(caller, &token) else { continue };
            let intent = intent(&token);
            if intent == Intent::Boundary {
                continue;
            }
            match target {
                Named::Member(to) if self.can_follow(caller, to, intent) => {
                    let crosses = self.pool.members[to].plugin != caller.plugin;
                    if crosses && seen.insert((to, intent as u8)) {
                        links.push(self.link(from, to, intent, &token));
                    }
                }
                _ if intent == Intent::Call => findings.extend(self.broken(caller, &target, &token)),
                _ => {}
            }
        }
        (links, findings)
    }

    fn can_follow(&self, caller: &Member, to: usize, intent: Intent) -> bool {
        let named = &self.pool.members[to];
        let second = if intent == Intent::After { caller } else { named };
        named.availability != Availability::Disabled && second.model_invocable
    }

    fn resolve(&self, caller: &Member, token: &Token) -> Option<Named> {
        if let Some(tool) = token.text.strip_prefix("mcp__") {
            return self.resolve_tool(caller, tool);
        }
        let written = token.text.trim_start_matches("@agent-").trim_start_matches(['/', '@']);
        match written.split_once(':') {
            Some(("subagent_type" | "skill" | "agent", name)) => self.resolve_bare(caller, name, token),
            Some((plugin, name)) => self.resolve_qualified(plugin, name.trim_start_matches(':'), token),
            None => self.resolve_bare(caller, written, token),
        }
    }

    /// A server outside plugins may be set up anywhere, so only a plugin's can be known missing.
    fn resolve_tool(&self, caller: &Member, tool: &str) -> Option<Named> {
        let namespace = tool.split("__").next()?;
        if let Some(&index) = self.servers.get(namespace) {
            return Some(Named::Member(index));
        }
        let Some(owner) = namespace.strip_prefix("plugin_") else {
            let named = self.bare.get(namespace)?.iter().map(|&index| (index, &self.pool.members[index]));
            let named = named.filter(|(_, one)| one.callee == Callee::McpServer);
            return named.min_by_key(|(_, one)| one.plugin != caller.plugin).map(|(at, _)| Named::Member(at));
        };
        let here = owner.match_indices('_').any(|(end, _)| self.pool.plugins.contains_key(&owner[..end]));
        Some(if here { Named::NoSuchComponent } else { Named::NoSuchPlugin })
    }

    fn resolve_qualified(&self, plugin: &str, name: &str, token: &Token) -> Option<Named> {
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_lowercase())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
        };
        let mut namesakes = self.bare.get(name).into_iter().flatten();
        if let Some(&index) = namesakes.find(|&&index| self.pool.members[index].is_called(plugin, name)) {
            return Some(Named::Member(index));
        }
        // A command in a subfolder is spelled the same way.
        if let Some(nested) = self.bare.get(format!("{plugin}:{name}").as_str()) {
            return Some(Named::Member(nested[0]));
        }
        if !is_name(plugin) || !is_name(name) || is_placeholder(plugin, name) {
            return None;
        }
        let (before, after) = (token.before(), token.after());
        let verb = before.iter().find(|word| !matches!(word.as_str(), "the" | "to" | "off"));
        let in_prose = !matches!(token.excerpt.zone, Zone::Code(_));
        let with_kind = KIND.among(before.first()) || KIND.among(after.first());
        let with_verb = INVOKE.among(verb) || verb.is_some_and(|verb| verb.starts_with("hand"));
        let is_called = token.text.starts_with('/') || with_kind || with_verb;
        let plainly_a_call = is_tool_argument(token) || (in_prose && is_called);
        if self.pool.plugins.contains_key(plugin) {
            (plainly_a_call || in_prose).then_some(Named::NoSuchComponent)
        } else {
            // `test:unit`, `node:fs` and `mode:agent` have this shape too.
            let example = EXAMPLE.among(&before) || token.text_before().contains("e.g");
            (plainly_a_call && !example).then_some(Named::NoSuchPlugin)
        }
    }

    fn resolve_bare(&self, caller: &Member, name: &str, token: &Token) -> Option<Named> {
        let namesakes = self.bare.get(name)?;
        let member = |index: usize| &self.pool.members[index];
        let own = namesakes.iter().copied().find(|&index| member(index).plugin == caller.plugin);
        // A plugin's component never takes a bare name from Claude Code's own.
        if own.is_none() && self.pool.native_names.contains(name) {
            return None;
        }
        let components = namesakes.iter().copied().filter(|&index| member(index).callee != Callee::McpServer);
        // Of several with the name, the one that most plugins ship is the likeliest to be meant.
        let best = |&index: &usize| {
            (member(index).availability, !member(index).model_invocable, Reverse(self.pool.copies_of(index)))
        };
        let index = own.or_else(|| components.min_by_key(best))?;
        is_used_as_name(name, member(index), token).then_some(Named::Member(index))
    }

    fn link(&self, from: usize, to: usize, intent: Intent, token: &Token) -> Link {
        let (caller, named) = (&self.pool.members[from], &self.pool.members[to]);
        let (basis, grade, verb) = match intent {
            Intent::Call => (Basis::Call, Grade::Three, "calls"),
            Intent::After => (Basis::Sequence, Grade::Three, "says that it runs after"),
            Intent::Before => (Basis::Sequence, Grade::Three, "says that it runs before"),
            Intent::Mention | Intent::Boundary => (Basis::Mention, Grade::Two, "names"),
        };
        let summary = format!("{} {verb} {}", caller.name, named.name);
        let evidence = vec![caller.cite(basis, summary.clone(), token.line, token.quote())];
        let exact = token.text.contains(':') || is_tool_argument(token);
        let (from, to) = if intent == Intent::After { (to, from) } else { (from, to) };
        Link { from, to, basis, grade, weight: if exact { 1.0 } else { 0.5 }, summary, evidence }
    }

    fn broken(&self, caller: &Member, target: &Named, token: &Token) -> Option<Finding> {
        let written = token.text.trim_start_matches(['/', '@']).to_owned();
        // Only a repository's users may have a plugin that is not in the pool.
        let elsewhere = matches!(target, Named::NoSuchPlugin) && self.pool.scope == ScanScope::Repository;
        let meant = self.under_its_folders_name(&written).filter(|_| !matches!(target, Named::Member(_)));
        let loads_as = meant.map(|member| format!("which loads as `{}`", member.label()));
        let (rule, name, why) = match *target {
            Named::Member(index) => {
                let named = &self.pool.members[index];
                if named.availability == Availability::Disabled {
                    (&rules::DISABLED_CALL, named.label(), "which is installed but disabled")
                } else if named.label() == caller.label() || is_for_a_person(token) {
                    return None;
                } else {
                    (&rules::USER_ONLY_CALL, named.label(), "which only a person can start")
                }
            }
            Named::NoSuchComponent => (&rules::MISSING_CALL, written, "which is missing from that plugin"),
            _ if elsewhere => (&rules::MISSING_CALL, written, "whose plugin is not in this repository"),
            Named::NoSuchPlugin => (&rules::MISSING_CALL, written, "whose plugin is not installed"),
        };
        let optional = OPTIONAL.among(token.before()) || OPTIONAL.among(token.after());
        let (why, elsewhere) = (loads_as.as_deref().unwrap_or(why), elsewhere && meant.is_none());
        let outcome = match (optional, elsewhere) {
            (true, _) => "It allows for that",
            (_, true) => "Its users need that plugin too",
            _ => "That step will fail or be skipped",
        };
        let detail = format!("`{}` calls `{name}`, {why}. {outcome}: \"{}\"", caller.label(), token.quote());
        let facts = match target {
            Named::Member(_) => Facts::none(),
            Named::NoSuchComponent => Facts::of(["no-component"]),
            Named::NoSuchPlugin => Facts::of(["no-plugin"]),
        };
        let mut finding = Finding::new(rule, format!("{} -> {name}", caller.label()), facts, detail)
            .at(&caller.path, token.line)
            .formerly(rule, format!("{} -> {name}", caller.former_label));
        if let Some(member) = meant {
            finding = finding.fix(format!("Write `{}`.", member.label()));
        }
        Some(if optional || elsewhere { finding.severity(Severity::Note) } else { finding })
    }

    /// The member that `written` would name if plugins went by their folders.
    fn under_its_folders_name(&self, written: &str) -> Option<&Member> {
        let namesakes = self.bare.get(written.split_once(':')?.1)?;
        namesakes.iter().map(|&index| &self.pool.members[index]).find(|one| one.former_label == written)
    }
}

fn is_placeholder(plugin: &str, name: &str) -> bool {
    static STAND_IN: Words = Words::exactly("plugin my your name namespace foo bar skill agent command");
    [plugin, name].iter().any(|part| words::split(part).all(|word| STAND_IN.has(word)))
}

/// In `subagent_type: x`, `Skill(x)` or a field that loads it.
fn is_tool_argument(token: &Token) -> bool {
    let before = token.text_before().trim_end_matches([' ', '"', '\'', '`', ':', '=']);
    let openings = ["subagent_type", "Skill(", "Skill(skill", "Task(", "Agent("];
    token.text.starts_with("mcp__")
        || token.text.starts_with("subagent_type:")
        || openings.iter().any(|opening| before.ends_with(opening))
        || matches!(token.excerpt.zone, Zone::Field("skills" | "agent"))
}

/// Many names are also plain English: `review`, `multi-platform`, `error-handling`.
fn is_used_as_name(name: &str, named: &Member, token: &Token) -> bool {
    if is_tool_argument(token) {
        return true;
    }
    if !token.excerpt.zone.is_english() {
        return false;
    }
    let (before, slash) = (token.before(), token.text.starts_with('/'));
    let with_kind = KIND.among(token.after().first()) || KIND.among(before.first());
    let with_verb = INVOKE.among(before.first()) || USE.among(before.first());
    if name.contains(['-', '_', ':']) {
        let is_agent = named.callee == Callee::Component(Kind::Agent);
        let is_marked = token.is_marked() && !token.text_before().ends_with('*');
        slash || with_kind || with_verb || is_agent || is_marked
    } else {
        (slash && (with_kind || with_verb)) || (with_kind && token.text_before().ends_with('`'))
    }
}

fn is_for_a_person(token: &Token) -> bool {
    token.text.starts_with('/') && !INVOKE.among(token.before().first()) || PERSON.among(token.before())
}

fn intent(token: &Token) -> Intent {
    let (before, after) = (token.before(), token.after());
    let near = &before[..before.len().min(CUE_REACH)];
    let is_cue = |word: &String| [&INVOKE, &USE, &NAMED_FIRST, &NAMED_NEXT].iter().any(|cues| cues.has(word));
    let cue = near.iter().position(is_cue);
    let denied = NEGATION.among(before.iter().skip(cue.unwrap_or(0)).take(3));
    let sentence = token.text_before().trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    let contrasted = CONTRAST.among(near)
        || near.windows(2).any(|two| two == ["than", "rather"])
        || after.iter().take(CUE_REACH).any(|word| word == "instead")
        || ["not for", "not when", "do not use"].iter().any(|start| sentence.starts_with(start))
        || CONTRAST.among(words::lowered(token.excerpt.heading));
    match cue.map(|at| (at, near[at].as_str())) {
        _ if is_tool_argument(token) => Intent::Call,
        _ if denied || contrasted => Intent::Boundary,
        // "Called by X", "run from X".
        Some((at, _)) if near[..at].iter().any(|word| word == "by" || word == "from") => Intent::After,
        Some((_, word)) if NAMED_FIRST.has(word) => Intent::After,
        Some((_, word)) if NAMED_NEXT.has(word) => Intent::Before,
        Some(_) => Intent::Call,
        None if near.windows(2).any(|two| two == ["to", "defer"]) => Intent::Call,
        None => Intent::Mention,
    }
}

/// Where a member forbids the model to go on to any skill but those that it names.
pub fn exclusion(member: &Member) -> Option<Evidence> {
    let forbids = |(_, sentence): &(usize, &str)| {
        let words = words::lowered(sentence);
        let order = words.windows(2).any(|two| NEGATION.has(&two[0]) && INVOKE.has(&two[1]));
        let others = words.windows(2).position(|two| two == ["any", "other"]);
        order && others.is_some_and(|at| KIND.among(words[at..].iter().take(4)))
    };
    let excerpts = member.excerpts();
    let likely = excerpts.iter().filter(|excerpt| excerpt.zone == Zone::Prose);
    let (line, sentence) = likely.flat_map(Excerpt::sentences).find(forbids)?;
    let claim = format!("{} forbids other skills", member.name);
    Some(member.cite(Basis::Exclusive, claim, line, prose::quote(sentence)))
}

/// One finding for each caller and callee, at every line that makes the call.
pub fn once_each(findings: impl Iterator<Item = Finding>) -> Vec<Finding> {
    let merge = |mut first: Finding, later: Finding| {
        first.severity = first.severity.min(later.severity);
        if first.places.last() != later.places.last() {
            first.places.extend(later.places);
        }
        first
    };
    let by_name = group(findings, |finding| Some(finding.name.clone()));
    by_name.into_values().filter_map(|calls| calls.into_iter().reduce(merge)).collect()
}
