//! Finds a component's name in a text, and says of each place whether it can only mean that component.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::moves;
use super::request::split_name;
use crate::model::{Component, Kind};
use crate::native::Inventory;
use crate::repo::manifest::{self, Declared};
use crate::repo::{Fleet, PluginFolder};
use crate::store::Relocation;
use crate::sys::path;

/// How far to each side of a name its context is read.
const CONTEXT_BYTES: usize = 300;
/// What hosts replace with the plugin's or the skill's own folder, which lie above the file that says it.
const FOLDER_VARIABLES: [&str; 4] =
    ["CLAUDE_PLUGIN_ROOT", "CLAUDE_SKILL_DIR", "CLAUDE_PROJECT_DIR", "baseDir"];

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is fixed")
}

/// A call or a field that takes the name of an agent, and one that takes that of a skill.
static AGENT_FIELD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\bsubagent_type["']?\s*[:=]\s*["'`]?|(?:^|\n)agent:\s*["']?|@agent-)$"#));
static SKILL_FIELD: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\bSkill\((?:skill\s*[:=]\s*)?["']?$"#));
static NOUN_AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[`*]* (?:sub-?)?(skill|agent|command)\b"));
static HTTP_METHOD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b(?:GET|POST|PUT|PATCH|DELETE|HEAD)[ `|*]+/$"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    Unmistakable,
    Doubtful,
}

impl Certainty {
    fn unmistakable_if(is_sure: bool) -> Certainty {
        if is_sure { Certainty::Unmistakable } else { Certainty::Doubtful }
    }
}

/// One name that a component goes by, and all that decides whether a text means the component by it.
pub struct Spelling<'a> {
    pub old: &'a str,
    pub new: &'a str,
    fleet: &'a Fleet,
    component: &'a Component,
    relocation: &'a Relocation,
    /// What may stand before the name and a colon, a command's folders included.
    namespaces: Vec<String>,
    /// Whether nothing else in its plugin has the name.
    is_alone_in_plugin: bool,
    /// Whether no other component and no built-in has it.
    is_alone: bool,
}

/// A name where it stands.
struct Occurrence<'a> {
    file: &'a Path,
    text: &'a str,
    span: Range<usize>,
    before: &'a str,
    after: &'a str,
}

impl<'a> Spelling<'a> {
    pub fn new(
        (fleet, inventory): (&'a Fleet, &Inventory),
        component: &'a Component,
        relocation: &'a Relocation,
        [old, new]: [&'a str; 2],
    ) -> Spelling<'a> {
        let Component { id, file, .. } = component;
        let has_the_name = |other: &&Component| {
            (other.id.kind == Kind::Agent) == (id.kind == Kind::Agent)
                && (split_name(&other.id.name).1 == old
                    || other.file.document.fields.text("name").as_deref() == Some(old))
        };
        let (same, others): (Vec<&Component>, Vec<_>) =
            fleet.components.iter().filter(has_the_name).partition(|other| other.file.real == file.real);
        let plugins = same.iter().filter_map(|one| fleet.plugin(&one.id.plugin));
        let folders = split_name(&id.name).0;
        let qualified =
            plugins.flat_map(|plugin| names_of(fleet, plugin)).map(|name| format!("{name}:{folders}"));
        Spelling {
            namespaces: qualified.chain(Some(folders.to_owned()).filter(|it| !it.is_empty())).collect(),
            is_alone_in_plugin: others
                .iter()
                .all(|other| same.iter().all(|one| one.id.plugin != other.id.plugin)),
            is_alone: others.is_empty() && folders.is_empty() && inventory.resolve(old, None).is_none(),
            old,
            new,
            fleet,
            component,
            relocation,
        }
    }

    /// Each place in `text` that may mean the component. `file` is from the root.
    pub fn find(&self, file: &Path, text: &str) -> Vec<(Range<usize>, Certainty)> {
        let judge = |(start, _): (usize, &str)| {
            let end = start + self.old.len();
            let before = &text[text.floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
            let after = &text[end..text.floor_char_boundary(end + CONTEXT_BYTES)];
            let starts_a_word = !before.ends_with(is_in_name) || before.ends_with("@agent-");
            let here = Occurrence { file, text, span: start..end, before, after };
            (starts_a_word && !after.starts_with(is_in_name))
                .then(|| Some((start..end, self.judge(&here)?)))?
        };
        text.match_indices(self.old).filter_map(judge).collect()
    }

    /// `None` where the name is just a word, or means something else.
    fn judge(&self, here: &Occurrence) -> Option<Certainty> {
        let Occurrence { before, after, .. } = *here;
        if let Some(is_ours) = self.as_path(here).or_else(|| self.as_link_label(here)) {
            return is_ours.then_some(Certainty::Unmistakable);
        }
        let continues =
            |mark| after.strip_prefix(mark).is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        let is_manifest =
            [manifest::PLUGIN, manifest::MARKETPLACE].iter().any(|name| here.file.ends_with(name));
        let names_a_plugin = is_manifest && before.trim_end_matches(['"', ':', ' ']).ends_with("\"name");
        if continues(':') || names_a_plugin {
            return None;
        }
        if before.strip_suffix(':').is_some_and(|rest| rest.ends_with(is_in_name)) {
            return self.as_qualified(before);
        }
        let is_distinctive = self.old.contains(['-', '_']);
        let in_path = continues('/') || continues('.');
        if let Some(lead) = before.strip_suffix('/') {
            let is_typed = !lead.ends_with(|c: char| !c.is_whitespace() && !"`\"'(*[|“".contains(c));
            let in_our_folder = lead.ends_with(manifest::folder_of(self.component.id.kind));
            return match is_typed && !in_path && !after.starts_with('/') {
                true => self.as_typed(here, is_distinctive),
                false => (is_distinctive || in_our_folder).then_some(Certainty::Doubtful),
            };
        }
        let kind = self.component.id.kind;
        let field = if kind == Kind::Agent { &AGENT_FIELD } else { &SKILL_FIELD };
        let noun = NOUN_AFTER.captures(after).is_some_and(|found| found[1] == kind.to_string());
        let is_quoted =
            ["`", "\"", "'", "**"].iter().any(|mark| before.ends_with(mark) && after.starts_with(mark));
        if field.is_match(before) && !in_path {
            return Some(Certainty::unmistakable_if(self.is_alone));
        }
        let is_title = before.ends_with("\n# ") && after.lines().next().is_none_or(str::is_empty);
        if is_title && self.fleet.root.join(here.file) == self.component.file.real {
            return Some(Certainty::Unmistakable);
        }
        let is_sure = noun && self.is_alone && (is_distinctive || is_quoted) && is_markdown(here.file);
        (is_distinctive || noun || is_quoted).then_some(Certainty::unmistakable_if(is_sure))
    }

    /// `plugin:name`.
    fn as_qualified(&self, before: &str) -> Option<Certainty> {
        let is_named = |namespace: &str| {
            let lead = before.strip_suffix(namespace);
            lead.is_some_and(|lead| lead.ends_with("@agent-") || !lead.ends_with(is_in_name))
        };
        if self.namespaces.iter().any(|namespace| is_named(namespace)) {
            return Some(Certainty::unmistakable_if(self.is_alone_in_plugin));
        }
        let mut others = self.fleet.plugins.iter().flat_map(|plugin| names_of(self.fleet, plugin));
        (!others.any(|name| is_named(&format!("{name}:")))).then_some(Certainty::Doubtful)
    }

    /// `/name`. In code, and for one plain word far from its plugin, that is as likely an address or a folder.
    fn as_typed(&self, here: &Occurrence, is_distinctive: bool) -> Option<Certainty> {
        let id = &self.component.id;
        let is_near =
            self.fleet.plugin(&id.plugin).is_some_and(|plugin| here.file.starts_with(&plugin.folder));
        let is_address = HTTP_METHOD.is_match(here.before) || here.before.ends_with("](/");
        let is_sure = self.is_alone && id.kind != Kind::Agent && is_markdown(here.file) && !is_address;
        Some(Certainty::unmistakable_if(is_sure && (is_distinctive || is_near)))
    }

    /// Whether the path that the name is part of leads to something that moves. `None` where it is no
    /// path, or one that leads nowhere in the repository.
    fn as_path(&self, here: &Occurrence) -> Option<bool> {
        let is_in_path = |c: char| is_in_name(c) || "./~${}".contains(c);
        let lead = &here.before[here.before.trim_end_matches(is_in_path).len()..];
        let rest = &here.after[..here.after.len() - here.after.trim_start_matches(is_in_path).len()];
        let rest = rest.trim_end_matches(['.', '}']);
        let (ending, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let is_one_part =
            lead.is_empty() && (ending.is_empty() || is_markdown(Path::new(&format!("x{ending}"))));
        let is_link = here.before.ends_with("](");
        let declared = self.declaring_folders(here, &format!("{lead}{}{rest}", self.old));
        if (lead.is_empty() && rest.is_empty() && !is_link && declared.is_none())
            || !(is_one_part || lead.ends_with('/'))
            || lead == "/" && rest.is_empty()
        {
            return None;
        }
        let is_folder_variable =
            |first: &str| FOLDER_VARIABLES.contains(&first.trim_matches(['$', '{', '}']));
        let above = here.file.ancestors().skip(1).map(Path::to_owned);
        let (lead, bases) = match lead.split_once('/') {
            Some(("", inside)) => (inside, vec![PathBuf::new()]),
            Some((first, inside)) if is_folder_variable(first) => (inside, above.collect()),
            _ => (lead, declared.unwrap_or_else(|| above.collect())),
        };
        let written = format!("{lead}{}{ending}", self.old);
        let reach = |base: &PathBuf| {
            let named = path::within(base, &written)?;
            // "review/approve" is prose, unless there is such a file.
            let whole =
                if lead.is_empty() { named.join(below.trim_start_matches('/')) } else { named.clone() };
            moves::real(self.fleet, &whole).and_then(|_| moves::in_real_folder(self.fleet, &named))
        };
        let reached = bases.iter().find_map(reach)?;
        Some(self.relocation.moves.iter().any(|one| one.from == reached))
    }

    /// The label of `[name](path)` means what its path does.
    fn as_link_label(&self, here: &Occurrence) -> Option<bool> {
        let target = here.after.trim_start_matches(['`', '*']).strip_prefix("](")?;
        let start = here.span.end + here.after.len() - target.len();
        let target = target.split([')', '\n']).next()?;
        let at = start + target.rfind(self.old)?;
        let (span, line) = (at..at + self.old.len(), &here.text[..start + target.len()]);
        let (before, after) = (&line[start - "](".len()..span.start], &line[span.end..]);
        let is_whole = !before.ends_with(is_in_name) && !after.starts_with(is_in_name);
        is_whole.then(|| self.as_path(&Occurrence { span, before, after, ..*here }))?
    }

    /// Where `written` starts from, if a manifest gives it as the place of a plugin or of components.
    fn declaring_folders(&self, here: &Occurrence, written: &str) -> Option<Vec<PathBuf>> {
        #[derive(Deserialize)]
        struct Entries<'a> {
            #[serde(borrow)]
            plugins: Vec<&'a RawValue>,
        }
        let lists = |declared: Declared| declared.paths(self.component.id.kind).contains(&written);
        if here.file.ends_with(manifest::PLUGIN) {
            let folder = here.file.ancestors().nth(2)?.to_owned();
            return lists(Declared(&serde_json::from_str(here.text).ok()?)).then(|| vec![folder]);
        }
        let marketplace =
            self.fleet.marketplace.as_ref().filter(|_| here.file == Path::new(manifest::MARKETPLACE))?;
        let at = here.text[here.span.start..].as_ptr();
        let entries = serde_json::from_str::<Entries>(here.text).ok()?.plugins;
        let entry = entries.iter().find(|entry| entry.get().as_bytes().as_ptr_range().contains(&at))?;
        let entry = serde_json::from_str(entry.get()).ok()?;
        let roots = marketplace.plugin_root().into_iter().chain([""]).map(Path::new);
        match Declared(&entry).text("source") {
            source if lists(Declared(&entry)) => {
                Some(roots.filter_map(|root| path::within(root, source?)).collect())
            }
            Some(source) if source == written => Some(roots.map(Path::to_owned).collect()),
            _ => None,
        }
    }
}

/// What the store, its manifest and the marketplace call a plugin.
fn names_of<'a>(fleet: &'a Fleet, plugin: &'a PluginFolder) -> impl Iterator<Item = &'a str> {
    let is_its = |entry: &Declared| {
        entry.text("source").and_then(|source| path::within(Path::new(""), source)).as_ref()
            == Some(&plugin.folder)
            && !plugin.folder.as_os_str().is_empty()
    };
    let entries = fleet.marketplace.iter().flat_map(|marketplace| marketplace.entries()).filter(is_its);
    let declared = entries.chain(plugin.manifest.as_ref().map(|manifest| manifest.declared()));
    declared.filter_map(|declared| declared.text("name")).chain([plugin.name.as_str()])
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '-' || c == '_'
}

/// A template such as `SKILL.md.tmpl` counts.
fn is_markdown(file: &Path) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').skip(1).any(|ending| ["md", "mdx", "mdc"].contains(&ending))
}
