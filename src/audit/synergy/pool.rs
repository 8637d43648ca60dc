//! Everything that could be one side of a pair. Hooks are not here: nothing can call one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::pair::{Basis, Callee, ChainEnd, Evidence};
use super::prose::{self, Excerpt, Zone};
use super::registry::RegistryEntry;
use super::words::{self, NEGATION};
use super::{asides, enabling};
use crate::audit::working_folder::{WorkingFolder, working_folder};
use crate::bake;
use crate::host::claude::Plugin;
use crate::host::{Level, LoadStatus, Loaded, Loadout};
use crate::model::{ComponentId, Document, Kind, Place, SkillFile, Surface};
use crate::repo::frontmatter;
use crate::sys::text_file::TextFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScanScope {
    Installed,
    Repository,
}

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Availability {
    Active,
    /// Known only from the registry.
    Listed,
    /// Here only so that a call to it can be told from a call to nothing.
    Disabled,
}

pub(super) struct Member {
    /// Its namespace. Outside a plugin, where it comes from.
    pub plugin: String,
    /// Its name without its namespace.
    pub name: String,
    pub former_label: String,
    /// Its frontmatter name, where that differs.
    alias: Option<String>,
    /// Outside any plugin, and so started without a namespace.
    pub loose: bool,
    pub callee: Callee,
    pub availability: Availability,
    /// The fix for a call to it, while it is disabled.
    pub enabling: Option<String>,
    pub model_invocable: bool,
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub description: String,
    description_line: usize,
    pub folder: Option<WorkingFolder>,
}

impl Member {
    fn new(plugin: &str, name: &str, callee: Callee, path: &Path, document: Arc<Document>) -> Member {
        let body_line = || {
            let blank = document.body().len() - document.body().trim_start().len();
            document.line_at(document.body_start + blank)
        };
        Member {
            plugin: plugin.to_owned(),
            name: name.to_owned(),
            former_label: format!("{plugin}:{name}"),
            alias: document.fields.text("name").filter(|alias| alias != name),
            loose: false,
            callee,
            availability: Availability::Active,
            enabling: None,
            model_invocable: document.model_invocable(),
            path: path.to_owned(),
            description: document.description(),
            description_line: document.fields.field("description").map_or_else(body_line, |field| field.line),
            folder: working_folder(&document),
            document,
        }
    }

    fn without_text(plugin: &str, name: &str, callee: Callee, path: &Path) -> Member {
        Member::new(plugin, name, callee, path, Arc::new(frontmatter::parse(TextFile::default())))
    }

    pub fn label(&self) -> String {
        if self.loose { self.name.clone() } else { format!("{}:{}", self.plugin, self.name) }
    }

    /// Whether `plugin:name` starts it.
    pub fn is_called(&self, plugin: &str, name: &str) -> bool {
        !self.loose && self.plugin == plugin && self.spellings().any(|spelling| spelling == name)
    }

    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        [self.name.as_str()].into_iter().chain(self.alias.as_deref())
    }

    /// For an MCP server, what its tools' names hold between `mcp__` and the next `__`.
    pub fn namespace(&self) -> String {
        let other = |c: char| !c.is_ascii_alphanumeric() && c != '-';
        format!("plugin_{}_{}", self.plugin, self.name).replace(other, "_")
    }

    /// Agents have names of their own; skills and commands share theirs.
    pub fn shares_name_with(&self, other: &Member) -> bool {
        let names = |member: &Member| match member.callee {
            Callee::McpServer => None,
            Callee::Component(kind) => Some(kind == Kind::Agent),
        };
        names(self) == names(other)
            && self.spellings().any(|ours| other.spellings().any(|theirs| ours == theirs))
    }

    /// Whether its text has the other's name anywhere, be it only to rule it out.
    pub fn knows_of(&self, other: &Member) -> bool {
        let name = if other.name.contains('-') { other.name.clone() } else { other.label() };
        name.contains(['-', ':']) && self.document.text.contains(&name)
    }

    /// The first sentence of its description.
    pub fn opening(&self) -> &str {
        self.described().sentences().next().map_or("", |(_, sentence)| sentence)
    }

    /// Its description, less the sentences that say what it is not for.
    pub fn affirmed(&self) -> String {
        let denies = |sentence: &&str| NEGATION.among(words::lowered(sentence).iter().take(2));
        let sentences = self.described().sentences().map(|(_, sentence)| sentence);
        sentences.filter(|sentence| !denies(sentence)).collect::<Vec<_>>().join(" ")
    }

    pub fn excerpts(&self) -> Vec<Excerpt<'_>> {
        match self.availability {
            Availability::Active => prose::instructions(&self.document),
            Availability::Listed => vec![self.described()],
            Availability::Disabled => Vec::new(),
        }
    }

    fn described(&self) -> Excerpt<'_> {
        let (text, line) = (asides::before_examples(&self.description), self.description_line);
        Excerpt { text, line, zone: Zone::Field("description"), heading: "", lead_in: "" }
    }

    pub fn cite(&self, basis: Basis, claim: String, line: usize, quote: String) -> Evidence {
        Evidence { basis, claim, place: Place { path: self.path.clone(), line: Some(line) }, quote }
    }

    pub fn cite_description(&self, basis: Basis, claim: String) -> Evidence {
        self.cite(basis, claim, self.description_line, prose::quote(&self.description))
    }

    fn invocation(&self) -> String {
        match self.callee {
            Callee::McpServer => format!("the tools `mcp__{}__*`", self.namespace()),
            Callee::Component(Kind::Agent) => format!("the agent `{}`", self.label()),
            Callee::Component(_) if self.document.user_invocable() => format!("`/{}`", self.label()),
            Callee::Component(_) => format!("the skill `{}`", self.label()),
        }
    }
}

/// What 0.1.0 called a component: in a repository, its id in the store.
pub(super) fn former_label(one: &Loaded) -> String {
    let installed = || format!("{}:{}", one.origin.source, one.short_name());
    one.component.as_ref().map_or_else(installed, ComponentId::to_string)
}

pub struct Pool {
    pub(super) scope: ScanScope,
    pub(super) members: Vec<Member>,
    /// Each plugin's keywords. Personal and project components count as a plugin each.
    pub(super) plugins: BTreeMap<String, Vec<String>>,
    /// The names and aliases of what Claude Code ships. A bare name in a text means that, where there is one.
    pub(super) native_names: FxHashSet<String>,
    /// As `plugin:name`. They can be called, and are no side of a pair.
    pub(super) workflows: FxHashSet<String>,
    /// For each member, those with its name and description in any plugin, itself among them.
    copies: Vec<Arc<[usize]>>,
}

impl Pool {
    pub fn of(loadout: &Loadout, natives: &[&Surface]) -> Pool {
        let (mut members, mut plugins) = (Vec::new(), BTreeMap::new());
        for one in loadout.components.iter().filter(|one| !one.file.is_workflow()) {
            // Whoever installs only this plugin of a repository gets it under this name.
            let is_shipped = loadout.is_repository() && one.plugin.is_some();
            let availability = match one.status {
                LoadStatus::Loaded | LoadStatus::Conditional | LoadStatus::NotInstalled => {
                    Availability::Active
                }
                LoadStatus::SameFileAs(_) if is_shipped => Availability::Active,
                LoadStatus::SwitchedOff | LoadStatus::PluginOff => Availability::Disabled,
                LoadStatus::SameFileAs(_) | LoadStatus::Unreached | LoadStatus::InPackage => continue,
                LoadStatus::LostTo(_) | LoadStatus::LostToNative => continue,
            };
            let (plugin, SkillFile { kind, path, document, .. }) = (&one.origin.source, &one.file);
            let member = Member::new(
                plugin,
                one.short_name(),
                Callee::Component(*kind),
                path,
                bake::blanked(document),
            );
            let loose = one.origin.level != Level::Plugin;
            let enabling = enabling::for_component(one, loadout);
            let model_invocable = member.model_invocable && !enabling::is_kept_for_user(one, loadout);
            let former_label = former_label(one);
            members.push(Member { availability, enabling, model_invocable, former_label, loose, ..member });
            plugins.entry(plugin.clone()).or_insert_with(Vec::new);
        }
        for plugin in loadout.plugins.iter().filter(|plugin| plugin.folder.is_some()) {
            let availability =
                if plugin.is_enabled() { Availability::Active } else { Availability::Disabled };
            let Plugin { namespace, assets, .. } = plugin;
            for server in &assets.servers {
                let member = Member::without_text(namespace, &server.name, Callee::McpServer, &server.file);
                members.push(Member { availability, enabling: enabling::for_plugin(plugin), ..member });
            }
            plugins.entry(namespace.clone()).or_default().extend(assets.keywords.iter().cloned());
        }
        // A call by a folder's name, where the manifest has another, is plainly meant for this repository.
        for plugin in loadout.plugins.iter().filter(|_| loadout.is_repository()) {
            plugins.entry(plugin.id.clone()).or_default();
        }

        members
            .sort_by(|a, b| (a.availability, &a.plugin, &a.name).cmp(&(b.availability, &b.plugin, &b.name)));
        let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, one) in members.iter().enumerate() {
            let key = (&one.name, one.callee, &one.description, one.availability);
            groups.entry(key).or_default().push(index);
        }
        let mut copies = vec![Arc::default(); members.len()];
        for group in groups.into_values().map(Arc::<[usize]>::from) {
            group.iter().for_each(|&index| copies[index] = Arc::clone(&group));
        }
        let scope = if loadout.is_repository() { ScanScope::Repository } else { ScanScope::Installed };
        let native_names =
            natives.iter().flat_map(|surface| surface.spellings()).map(str::to_owned).collect();
        let workflows = loadout
            .components
            .iter()
            .filter(|one| one.file.is_workflow())
            .map(|one| one.name.clone())
            .collect();
        Pool { scope, members, plugins, native_names, workflows, copies }
    }

    /// Takes in one entry of the registry at `path`, and returns the `plugin:name`s that it stands for.
    pub fn register(&mut self, entry: &RegistryEntry, path: &Path) -> Vec<String> {
        let in_project = |member: &&Member| entry.project.as_ref() == Some(&member.plugin);
        let named = self.members.iter().filter(|member| member.spellings().any(|name| name == entry.name));
        let whole_plugin = self.members.iter().filter(|member| member.plugin == entry.name);
        let candidates: [Vec<&Member>; 3] = [
            named.clone().filter(in_project).collect(),
            named.filter(|member| member.availability != Availability::Listed).collect(),
            whole_plugin.collect(),
        ];
        if let Some(found) = candidates.into_iter().find(|found| !found.is_empty()) {
            return found.into_iter().map(Member::label).collect();
        }
        let plugin = entry.project.as_deref().unwrap_or("registry");
        let member = Member {
            availability: Availability::Listed,
            description: entry.description.clone(),
            description_line: entry.line,
            folder: entry.folder.clone().map(|folder| WorkingFolder { folder, line: entry.line }),
            ..Member::without_text(plugin, &entry.name, Callee::Component(Kind::Skill), path)
        };
        let label = member.label();
        self.copies.push(Arc::new([self.members.len()]));
        self.members.push(member);
        vec![label]
    }

    /// The plugins that have something to chain, sorted.
    pub fn active_plugins(&self) -> Vec<String> {
        let active = self.members.iter().filter(|member| member.availability == Availability::Active);
        let mut plugins: Vec<String> = active.map(|member| member.plugin.clone()).collect();
        plugins.dedup();
        plugins
    }

    pub(super) fn keywords(&self, member: &Member) -> &[String] {
        self.plugins.get(&member.plugin).map_or(&[], Vec::as_slice)
    }

    /// The first of a member's copies, which stands for them all.
    pub(super) fn original(&self, index: usize) -> usize {
        self.copies[index][0]
    }

    pub(super) fn copies_of(&self, index: usize) -> usize {
        self.copies[index].len()
    }

    pub(super) fn originals(&self) -> impl Iterator<Item = usize> {
        let usable = |&index: &usize| self.members[index].availability != Availability::Disabled;
        (0..self.members.len()).filter(|&index| self.original(index) == index).filter(usable)
    }

    /// Whether no plugin has both, or copies of both.
    pub(super) fn are_strangers(&self, a: usize, b: usize) -> bool {
        let plugins = |index: usize| self.copies[index].iter().map(|&copy| &self.members[copy].plugin);
        !plugins(a).any(|ours| plugins(b).any(|theirs| ours == theirs))
    }

    /// Whether to propose `to` after `from` unprompted. Namesakes are versions of one thing.
    pub(super) fn may_infer(&self, from: usize, to: usize) -> bool {
        let (first, second) = (&self.members[from], &self.members[to]);
        second.model_invocable && first.name != second.name && self.are_strangers(from, to)
    }

    pub(super) fn side(&self, index: usize) -> ChainEnd {
        let member = &self.members[index];
        let others = self.copies[index].iter().filter(|&&copy| copy != index);
        ChainEnd {
            name: member.label(),
            former_name: member.former_label.clone(),
            plugin: member.plugin.clone(),
            callee: member.callee,
            invocation: member.invocation(),
            copies: others.map(|&copy| self.members[copy].label()).collect(),
        }
    }
}
