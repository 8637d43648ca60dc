//! Where one component's text names another: the link, or the call that cannot work.

use std::cell::{LazyCell, OnceCell};
use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::broken::{BrokenCall, Target};
use super::intent::{self, Intent};
use super::pair::{Basis, Callee, Grade, Link};
use super::pool::{Availability, Member, Pool};
use super::prose::{Excerpt, Token, Zone};
use super::words::{self, Words};
use crate::model::Kind;

/// In a heading or before a name, these say that components are being listed.
static RELATED: Words = Words::any_form("relate see integration complement pair cross companion");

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
    pub fn read(&self, from: usize, excerpts: &[Excerpt]) -> (Vec<Link>, Vec<BrokenCall>) {
        let caller = &self.pool.members[from];
        let (mut links, mut broken, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
        let has_foreign_commands = LazyCell::new(|| intent::starts_another_assistant(caller.document.body()));
        let headings = OwnHeadings { caller, lowered: OnceCell::new() };
        for token in excerpts.iter().flat_map(Excerpt::tokens) {
            let Some(target) = self.resolve(caller, &token, &headings) else { continue };
            let Some(intent) = intent::of(&token) else { continue };
            match target {
                Target::Member(to) if self.can_follow(caller, to, intent) => {
                    let crosses = self.pool.members[to].plugin != caller.plugin;
                    if crosses && seen.insert((to, intent)) {
                        links.push(self.link(from, to, intent, &token));
                    }
                }
                Target::NoSuchPlugin if token.text.starts_with('/') && *has_foreign_commands => {}
                // What the frontmatter names is judged by `declared`, which knows how each field resolves.
                _ if intent == Intent::Call && !intent::is_declared(&token) => {
                    broken.extend(BrokenCall::of(self.pool, caller, target, &token));
                }
                _ => {}
            }
        }
        (links, broken)
    }

    fn can_follow(&self, caller: &Member, to: usize, intent: Intent) -> bool {
        let named = &self.pool.members[to];
        let second = if intent == Intent::After { caller } else { named };
        named.availability != Availability::Disabled && second.model_invocable
    }

    fn resolve(&self, caller: &Member, token: &Token, headings: &OwnHeadings) -> Option<Target> {
        if let Some(tool) = token.text.strip_prefix("mcp__") {
            return self.resolve_tool(caller, tool);
        }
        match token.name().split_once(':') {
            Some((plugin, name)) => self.resolve_qualified(caller, plugin, name, token),
            None => self.resolve_bare(caller, token, headings),
        }
    }

    fn named(&self, name: &str) -> impl Iterator<Item = (usize, &'a Member)> + Clone {
        self.bare.get(name).into_iter().flatten().map(|&index| (index, &self.pool.members[index]))
    }

    /// A server outside plugins may be set up anywhere, so only a plugin's can be known missing.
    fn resolve_tool(&self, caller: &Member, tool: &str) -> Option<Target> {
        let namespace = tool.split("__").next()?;
        if let Some(&index) = self.servers.get(namespace) {
            return Some(Target::Member(index));
        }
        let Some(owner) = namespace.strip_prefix("plugin_") else {
            let named = self.named(namespace).filter(|(_, one)| one.callee == Callee::McpServer);
            return named
                .min_by_key(|(_, one)| one.plugin != caller.plugin)
                .map(|(at, _)| Target::Member(at));
        };
        let here = owner.match_indices('_').any(|(end, _)| self.pool.plugins.contains_key(&owner[..end]));
        let is_name = !owner.contains(['<', '{', '$']) && !is_placeholder(owner.split('_').next()?);
        is_name.then_some(if here { Target::NoSuchComponent } else { Target::NoSuchPlugin })
    }

    fn resolve_qualified(&self, caller: &Member, plugin: &str, name: &str, token: &Token) -> Option<Target> {
        // `std::move` is code, though some write an agent's name so.
        let name = name.strip_prefix(':').filter(|_| intent::is_tool_argument(token)).unwrap_or(name);
        // A command in a subfolder is spelled like one in a plugin.
        let found = self.named(name).find(|(_, one)| one.is_called(plugin, name));
        if let Some((index, _)) = found.or_else(|| self.named(token.name()).next()) {
            return Some(Target::Member(index));
        }
        let is_name = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_lowercase())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
                && !is_placeholder(part)
        };
        if !is_name(plugin) || !is_name(name) || self.pool.workflows.contains(token.name()) {
            return None;
        }
        if let Some((index, _)) = self.named(name).find(|(_, one)| one.former_label == token.name()) {
            return Some(Target::ByFolder(index));
        }
        // `test:unit`, `node:fs` and `mode:agent` have this shape too.
        let is_component = token.text.starts_with('/') || intent::is_unmistakable(token);
        if self.pool.plugins.contains_key(plugin) {
            return (is_component || token.is_marked()).then_some(Target::NoSuchComponent);
        }
        let is_agent = |one: &Member| one.callee == Callee::Component(Kind::Agent);
        let fits = |one| intent::tool(token).is_none_or(|kind| is_agent(one) == (kind == Kind::Agent));
        match self.named(name).find(|&(_, one)| one.plugin == caller.plugin && fits(one)) {
            _ if !is_component => None,
            // Outside a plugin, the prefix is whichever folder an installer copies it to.
            Some((_, own)) if own.loose => None,
            Some((index, _)) => Some(Target::OwnUnderOtherPrefix(index)),
            None => Some(Target::NoSuchPlugin),
        }
    }

    fn resolve_bare(&self, caller: &Member, token: &Token, headings: &OwnHeadings) -> Option<Target> {
        let components = self.named(token.name()).filter(|(_, one)| one.callee != Callee::McpServer);
        let own = components.clone().find(|(_, one)| one.plugin == caller.plugin);
        // Of several with the name, the one that most plugins ship is the likeliest to be meant.
        let best = |&(index, one): &(usize, &Member)| {
            (one.availability, !one.model_invocable, Reverse(self.pool.copies_of(index)))
        };
        let (index, _) = own.or_else(|| components.clone().min_by_key(best))?;
        let mut originals = components.map(|(other, _)| self.pool.original(other));
        if own.is_none()
            && !intent::is_tool_argument(token)
            && originals.any(|it| it != self.pool.original(index))
        {
            return None;
        }
        // A plugin's component never takes a bare name from Claude Code's own.
        let is_builtin = self.pool.native_names.contains(token.name());
        let is_its_own = || own.is_none() && headings.have(token);
        (!is_builtin && is_used_as_name(token) && !is_its_own()).then_some(Target::Member(index))
    }

    fn link(&self, from: usize, to: usize, intent: Intent, token: &Token) -> Link {
        let (caller, named) = (&self.pool.members[from], &self.pool.members[to]);
        let (basis, grade, verb) = match intent {
            Intent::Call if intent::is_declared(token) => (Basis::Call, Grade::Three, "loads"),
            Intent::Call => (Basis::Call, Grade::Three, "calls"),
            Intent::After => (Basis::Sequence, Grade::Three, "says that it runs after"),
            Intent::Before => (Basis::Sequence, Grade::Three, "says that it runs before"),
            Intent::Mention => (Basis::Mention, Grade::Two, "names"),
        };
        let summary = format!("{} {verb} {}", caller.name, named.name);
        let evidence = vec![caller.cite(basis, summary.clone(), token.line, token.quote())];
        let weight = match token.excerpt.zone {
            _ if intent::is_declared(token) => 0.0,
            // A loose component has to call into some plugin, so that says less than a tie between two.
            _ if caller.loose || named.loose => 0.25,
            _ if token.name().contains(':') => 1.0,
            Zone::Prose if intent::is_unmistakable(token) => 0.75,
            _ => 0.5,
        };
        let (from, to) = if intent == Intent::After { (to, from) } else { (from, to) };
        Link { from, to, basis, grade, weight, summary, evidence }
    }
}

fn is_placeholder(part: &str) -> bool {
    static STAND_IN: Words = Words::exactly("plugin my your name namespace foo bar skill agent command");
    words::split(part).all(|word| STAND_IN.has(word))
}

/// The headings of a caller's text, read once however many names it has.
struct OwnHeadings<'a> {
    caller: &'a Member,
    lowered: OnceCell<FxHashSet<String>>,
}

impl OwnHeadings<'_> {
    /// Whether a plain word is one of the caller's own modes, each of which has its heading.
    fn have(&self, token: &Token) -> bool {
        let read = || {
            let headings = self.caller.document.body().lines().filter_map(|line| line.strip_prefix('#'));
            headings.map(|heading| heading.trim_matches(['#', ' ', '`']).to_ascii_lowercase()).collect()
        };
        token.text.chars().all(char::is_alphabetic)
            && !intent::is_tool_argument(token)
            && self.lowered.get_or_init(read).contains(&token.text.to_ascii_lowercase())
    }
}

/// Many names are also plain English: `review`, `multi-platform`, `error-handling`.
fn is_used_as_name(token: &Token) -> bool {
    let (is_slashed, has_kind) = (token.text.starts_with('/'), intent::has_kind(token));
    let has_verb = || intent::of(token).is_some_and(|intent| intent != Intent::Mention);
    if intent::is_tool_argument(token) {
        true
    } else if token.name().contains(['-', '_']) {
        let around = [token.excerpt.heading, token.excerpt.lead_in, token.text_before()];
        let is_listed = || around.iter().any(|text| RELATED.among(words::lowered(text)));
        let is_set_off = token.is_marked() && (is_slashed || has_verb() || is_listed());
        is_set_off || (is_slashed && has_verb()) || intent::is_unmistakable(token)
    } else {
        (is_slashed && (has_kind || has_verb())) || (has_kind && token.text_before().ends_with('`'))
    }
}
