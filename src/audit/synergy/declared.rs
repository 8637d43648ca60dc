//! The calls whose outcome follows from how Claude Code resolves a name, which `check` reports too.
//!
//! Confirmed on 2.1.358:
//! - An entry of an agent's `skills:` is an exact name, a built-in skill, or else a bare name in any plugin.
//!   One that is unknown or user-only is skipped, with a line in the debug log only.
//! - A forking skill's `agent:` is an exact name, so a plugin's agent needs its prefix even inside that
//!   plugin. With any other name the general-purpose agent runs.
//! - A bare name that a built-in has always runs the built-in, never a plugin's skill.

use std::ffi::OsStr;

use rustc_hash::{FxHashMap, FxHashSet};

use super::intent::{self, Intent};
use super::pool::former_label;
use super::prose::{self, Excerpt, Token};
use super::words::{self, Words};
use super::{broken, enabling, rules};
use crate::audit::grouping::group;
use crate::bake;
use crate::host::claude::Claims;
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{Channel, Class, Facts, Finding, Kind, Place, Rule, Severity, SkillFile, Stake, Surface};
use crate::sys::text;

/// The most corrections that one finding spells out.
const FIXES_GIVEN: usize = 5;
/// In a sentence with one of these, `/login` is an address.
static WEB: Words = Words::any_form("route endpoint url api http page path");

/// What is wrong with one name in a field.
struct Fault {
    rule: &'static Rule,
    severity: Severity,
    /// As a finding's name has it.
    callee: String,
    /// It is the file or folder of skills that exist, where their names belong.
    is_path: bool,
    /// The name is right until a plugin gives it a prefix.
    is_for_plugins: bool,
    facts: Facts,
    why: String,
    fix: String,
}

struct FieldCall<'a> {
    caller: &'a Loaded,
    written: String,
    fault: Fault,
}

struct Resolver<'a> {
    loadout: &'a Loadout,
    /// By whether it is an agent, and by each spelling with and without its plugin's name.
    components: FxHashMap<(bool, &'a str), Vec<&'a Loaded>>,
    builtins: FxHashMap<(bool, &'a str), &'a Surface>,
    claims: Claims<'a>,
    /// The folders at the top of a repository that hold skills.
    folders: FxHashSet<&'a OsStr>,
}

pub fn sure_calls(loadout: &Loadout, natives: &[&Surface]) -> Vec<Finding> {
    let resolver = Resolver::new(loadout, natives);
    let shadowed = loadout.loaded().filter(|one| resolver.builtin_over(one).is_some());
    let shadowed = group(shadowed, |one| Some(&one.origin));
    let bare = loadout.loaded().flat_map(|caller| {
        shadowed.get(&caller.origin).into_iter().flatten().flat_map(|&own| resolver.bare_calls(caller, own))
    });
    let in_fields = loadout.loaded().flat_map(|caller| resolver.field_calls(caller));
    let by_cause = group(in_fields, |call| Some(call.cause()));
    broken::once_each(by_cause.values().map(|calls| field_finding(calls)).chain(bare))
}

impl<'a> Resolver<'a> {
    fn new(loadout: &'a Loadout, natives: &[&'a Surface]) -> Resolver<'a> {
        let (mut components, mut builtins) = (FxHashMap::<_, Vec<_>>::default(), FxHashMap::default());
        for one in &loadout.components {
            for spelling in one.known_as() {
                components.entry((one.is_agent(), spelling)).or_default().push(one);
            }
        }
        let takes_no_name = |surface: &&Surface| {
            matches!(surface.class, Class::BuiltinTool | Class::SessionSkill | Class::MarketplacePlugin)
        };
        for surface in natives.iter().copied().filter(|surface| !takes_no_name(surface)) {
            let is_agent = surface.class == Class::BuiltinAgent;
            builtins.extend(surface.spellings().map(|spelling| ((is_agent, spelling), surface)));
        }
        let skills =
            loadout.components.iter().filter(|one| loadout.is_repository() && one.file.kind == Kind::Skill);
        let folders = skills.filter_map(|one| one.file.path.iter().next()).collect();
        Resolver {
            loadout,
            components,
            builtins,
            claims: Claims::new(loadout, natives.iter().copied(), &[]),
            folders,
        }
    }

    fn named(&self, is_agent: bool, name: &'a str) -> &[&'a Loaded] {
        self.components.get(&(is_agent, name)).map_or(&[], Vec::as_slice)
    }

    /// The built-in that answers to the bare name of a plugin's component, unless one outside plugins does.
    fn builtin_over(&self, own: &'a Loaded) -> Option<&'a Surface> {
        self.claims
            .runs(own.file.kind, own.short_name())?
            .surface()
            .filter(|_| own.origin.level == Level::Plugin)
    }

    /// The faulty names in an agent's `skills:` or a skill's `agent:`.
    fn field_calls(&self, caller: &'a Loaded) -> Vec<FieldCall<'a>> {
        let fields = &caller.file.document.fields;
        let names = if caller.is_agent() {
            // Spaces part names too, but a phrase in which no word is a skill is one mistake.
            let names = |item: &String| -> Vec<String> {
                let is_phrase = item.split_whitespace().all(|word| self.fault(caller, word).is_some());
                if is_phrase { vec![item.clone()] } else { item.split_whitespace().map(Into::into).collect() }
            };
            fields.list("skills").iter().flat_map(names).collect()
        } else {
            let forks = fields.text("context").is_some_and(|context| context == "fork");
            Vec::from_iter(fields.text("agent").filter(|_| forks))
        };
        let call =
            |written: String| Some(FieldCall { caller, fault: self.fault(caller, &written)?, written });
        names.into_iter().filter_map(call).collect()
    }

    fn fault(&self, caller: &Loaded, name: &str) -> Option<Fault> {
        let wants_agent = !caller.is_agent();
        let named = self.named(wants_agent, name);
        let own = named.iter().find(|one| one.origin == caller.origin);
        // A built-in that only a person can start is no skill to load.
        let builtin = self.builtins.get(&(wants_agent, name));
        if let Some(builtin) = builtin.filter(|builtin| wants_agent || builtin.model_invocable != Some(false))
        {
            let own = own.filter(|own| self.builtin_over(own).is_some())?;
            let why = format!("which is the built-in `{}` and not `{}`", builtin.name, own.name);
            return Some(Fault::new(&rules::CALL_TO_BUILTIN, &own.name, why).write(own, name));
        }
        let answers = |one: &&&Loaded| !wants_agent || one.name == name;
        let is_off = |one: &Loaded| matches!(one.status, LoadStatus::SwitchedOff | LoadStatus::PluginOff);
        let is_user_only = |one: &Loaded| !wants_agent && !one.file.document.model_invocable();
        match named.iter().filter(answers).min_by_key(|one| (is_off(one), is_user_only(one))) {
            Some(one) if is_off(one) => {
                let fault =
                    Fault::new(&rules::DISABLED_CALL, &one.name, "which is installed but disabled".into());
                Some(Fault { fix: enabling::for_component(one, self.loadout).unwrap_or(fault.fix), ..fault })
            }
            Some(one) if is_user_only(one) => Some(Fault {
                fix: format!(
                    "Remove `disable-model-invocation` from `{}`, or take it off the list.",
                    one.name
                ),
                ..Fault::new(&rules::USER_ONLY_CALL, &one.name, "which only a person can start".into())
            }),
            Some(_) => None,
            None => Some(self.missing(caller, name)),
        }
    }

    fn missing(&self, caller: &Loaded, name: &str) -> Fault {
        let (wants_agent, is_repository) = (!caller.is_agent(), self.loadout.is_repository());
        let kind = if wants_agent { Kind::Agent } else { Kind::Skill };
        let prefix = name.split_once(':').map(|(prefix, _)| prefix);
        let is_here =
            |prefix| self.loadout.plugins.iter().any(|it| it.namespace == prefix || it.id == prefix);
        let is_elsewhere = prefix.is_some_and(|prefix| !is_here(prefix));
        // A path, an old prefix or no prefix in front of a name that does exist.
        let last = name.trim_end_matches("/SKILL.md").trim_end_matches(".md").rsplit([':', '/']).next();
        let namesakes = self.named(wants_agent, last.unwrap_or(name)).iter();
        let meant = namesakes.filter(|one| !is_elsewhere || one.origin == caller.origin);
        let meant = meant.min_by_key(|one| (one.origin != caller.origin, one.status != LoadStatus::Loaded));
        let place = if is_repository { "in this repository" } else { "installed" };
        let fault = Fault {
            facts: Facts::of([if is_elsewhere { "no-plugin" } else { "no-component" }]),
            fix: format!("Correct `{name}`, add that {kind}, or take it out."),
            ..Fault::new(&rules::MISSING_CALL, name, format!("which is no {kind} {place}"))
        };
        if let Some(meant) = meant {
            let (is_path, is_for_plugins) =
                (name.contains('/'), meant.plugin.is_some() && name == meant.short_name());
            let why = format!("which loads as `{}`", meant.name);
            return Fault { is_path, is_for_plugins, why, ..fault }.write(meant, name);
        }
        if !wants_agent && self.folders.contains(OsStr::new(name)) {
            let fix = format!("List the skills of `{name}` by their names.");
            return Fault { is_path: true, why: format!("which is a folder and no {kind}"), fix, ..fault };
        }
        // Its users may well have what the repository plainly takes from another.
        let ships_none = !self.loadout.components.iter().any(|one| one.file.kind == kind);
        let is_theirs = is_repository && (is_elsewhere || (ships_none && prefix.is_none()));
        Fault { severity: if is_theirs { Severity::Note } else { Severity::Warning }, ..fault }
    }

    /// Where `caller` calls `own`, a component of its plugin, by the name that a built-in has.
    fn bare_calls(&self, caller: &Loaded, own: &'a Loaded) -> Vec<Finding> {
        let name = own.short_name();
        let is_worth_reading = caller.name != own.name && text::holds(&caller.file.document.text, name);
        let Some(builtin) = self.builtin_over(own).filter(|_| is_worth_reading) else { return Vec::new() };
        let is_call = |token: &Token| {
            // The model is never offered a built-in that only a person can start, so it takes the plugin's.
            let by_model =
                builtin.model_invocable == Some(true) && token.is_marked() && intent::has_kind(token);
            let is_address = WEB.among(words::lowered(&token.quote().replace(token.text, "")));
            let is_typed = token.text.starts_with('/') && !own.is_agent() && !is_address;
            let is_argument = intent::tool(token).is_some_and(|kind| (kind == Kind::Agent) == own.is_agent());
            let sentence = token.quote().to_lowercase();
            let means_builtin =
                ["built-in", "builtin", "native", "bundled"].iter().any(|it| sentence.contains(it));
            (is_typed || by_model || is_argument) && !means_builtin && intent::of(token) == Some(Intent::Call)
        };
        let finding = |token: Token| {
            let detail = format!(
                "`{}` calls `{}`, which runs the built-in `{}` and not the plugin's own `{}`: \"{}\"",
                caller.name,
                token.text,
                builtin.name,
                own.name,
                token.quote()
            );
            Finding::new(&rules::CALL_TO_BUILTIN, &own.name, Facts::none(), detail)
                .at(&caller.file.path, token.line)
                .concerning([Channel::Plugins], Stake::Mistake)
                .fix(format!("Write `{}` in place of `{}`.", token.text.replace(name, &own.name), token.text))
        };
        let document = bake::blanked(&caller.file.document);
        let excerpts = prose::instructions(&document);
        let tokens = excerpts.iter().filter(|excerpt| excerpt.text.contains(name)).flat_map(Excerpt::tokens);
        tokens.filter(|token| token.name() == name && is_call(token)).map(finding).collect()
    }
}

impl Fault {
    fn new(rule: &'static Rule, callee: &str, why: String) -> Fault {
        let (severity, fix) = (rule.severity, rule.fix.to_owned());
        Fault {
            rule,
            severity,
            callee: callee.to_owned(),
            is_path: false,
            is_for_plugins: *rule == rules::CALL_TO_BUILTIN,
            facts: Facts::none(),
            why,
            fix,
        }
    }

    fn write(self, meant: &Loaded, written: &str) -> Fault {
        Fault { fix: format!("Write `{}` in place of `{written}`.", meant.name), ..self }
    }
}

impl<'a> FieldCall<'a> {
    fn key(&self) -> &'static str {
        if self.caller.is_agent() { "skills" } else { "agent" }
    }

    /// Calls with one cause are one finding: a plugin's calls to one unknown name, or its habit of writing
    /// paths. Other calls stay apart by caller, under the names that rulings of 0.1.0 have.
    fn cause(&self) -> impl Ord + use<'a> {
        let Fault { rule, severity, callee, is_path, .. } = &self.fault;
        let caller = callee.contains(':').then_some(&self.caller.name);
        (&self.caller.origin, self.key(), rule.id, *severity, caller, (!is_path).then(|| callee.clone()))
    }

    /// A list may have one name to a line.
    fn place(&self) -> Place {
        let SkillFile { path, document, .. } = &self.caller.file;
        let first = document.line_of(self.key());
        let apart = |c: char| c.is_whitespace() || ",[]\"'".contains(c);
        let mut lines = document.text[..document.body_start].lines().skip(first.saturating_sub(1));
        let below = lines.position(|line| line.split(apart).any(|name| name == self.written));
        Place { path: path.clone(), line: Some(first + below.unwrap_or(0)) }
    }
}

fn field_finding(calls: &[FieldCall]) -> Finding {
    let FieldCall { caller, written, fault } = &calls[0];
    let callers = text::distinct(calls.iter().map(|call| call.caller.name.as_str()));
    let is_one_name = calls.iter().all(|call| call.written == *written);
    let plugin = caller.plugin.map_or(String::new(), |_| format!("{}:", caller.origin.source));
    let shared_name = format!("{plugin}* -> {}", if fault.is_path { "paths" } else { &fault.callee });
    let name = match &callers[..] {
        _ if *fault.rule == rules::CALL_TO_BUILTIN => fault.callee.clone(),
        [only] if is_one_name => format!("{only} -> {}", fault.callee),
        _ => shared_name.clone(),
    };
    let outcome = match (caller.is_agent(), *fault.rule == rules::CALL_TO_BUILTIN) {
        (_, true) => "The built-in is used",
        (true, _) => "The agent starts without it, and nothing says so",
        (false, _) => "The general-purpose agent runs the skill instead",
    };
    let mut detail =
        format!("`{}` has `{written}` in `{}:`, {}. {outcome}.", caller.name, calls[0].key(), fault.why);
    if calls.len() > 1 {
        detail += &format!(" The same goes for {}.", text::count(calls.len() - 1, "more entry"));
    }
    let fixes = text::distinct(calls.iter().map(|call| call.fault.fix.as_str()));
    let mut fix = fixes[..fixes.len().min(FIXES_GIVEN)].join(" ");
    if let Some(more @ 1..) = fixes.len().checked_sub(FIXES_GIVEN) {
        fix += &format!(" Do likewise for {more} more.");
    }
    let mut finding = Finding::new(fault.rule, name, fault.facts.clone(), detail)
        .formerly(fault.rule, format!("{} -> {}", former_label(caller), fault.callee))
        .fix(fix)
        .severity(fault.severity);
    finding.places = calls.iter().map(FieldCall::place).collect();
    finding.shared_name = Some(shared_name);
    if fault.is_for_plugins { finding.concerning([Channel::Plugins], Stake::Mistake) } else { finding }
}
