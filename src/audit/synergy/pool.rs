//! Everything that could be one side of a pair. Hooks are not here: nothing can call one.

use crate::host::claude::assets::servers;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::pair::{Basis, Callee, Evidence, Side};
use super::prose::{self, Passage, Zone};
use super::registry::Entry;
use super::words::{self, NEGATION};
use crate::audit::working_folder::{WorkingFolder, working_folder};
use crate::host::claude::assets::Server;
use crate::host::claude::machine::Installed;
use crate::host::loaded::Status;
use crate::model::{Document, Kind, Place};
use crate::repo::manifest::{Declared, Manifest};
use crate::repo::{Fleet, frontmatter};
use crate::sys::text_file::TextFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Scope {
    Installed,
    Repository,
}

impl Scope {
    /// Whether a plugin that is not in the pool is known to be missing.
    pub(super) fn is_complete(self) -> bool {
        self == Scope::Installed
    }

    pub(super) fn lacks_plugin(self) -> &'static str {
        match self {
            Scope::Installed => "whose plugin is not installed",
            Scope::Repository => "whose plugin is not in this repository",
        }
    }
}

/// Best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Standing {
    Active,
    /// Known only from the registry.
    Listed,
    /// Here only so that a call to it can be told from a call to nothing.
    Disabled,
}

pub(super) struct Member {
    pub plugin: String,
    pub name: String,
    /// Its frontmatter name, where that differs.
    alias: Option<String>,
    /// In a `.claude` folder, and so started without a namespace.
    loose: bool,
    pub callee: Callee,
    pub standing: Standing,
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
            alias: document.fields.text("name").filter(|alias| alias != name),
            loose: false,
            callee,
            standing: Standing::Active,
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

    fn server(plugin: &str, server: &Server) -> Member {
        Member::without_text(plugin, &server.name, Callee::McpServer, &server.file)
    }

    pub fn label(&self) -> String {
        format!("{}:{}", self.plugin, self.name)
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

    pub fn is_identical_to(&self, other: &Member) -> bool {
        self.description == other.description && self.document.body() == other.document.body()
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

    pub fn passages(&self) -> Vec<Passage<'_>> {
        match self.standing {
            Standing::Active => prose::passages(&self.document),
            Standing::Listed => vec![self.described()],
            Standing::Disabled => Vec::new(),
        }
    }

    fn described(&self) -> Passage<'_> {
        let (text, line) = (self.description.as_str(), self.description_line);
        Passage { text, line, zone: Zone::Field("description"), heading: "", lead_in: "" }
    }

    pub fn cite(&self, basis: Basis, claim: String, line: usize, quote: String) -> Evidence {
        Evidence { basis, claim, place: Place { path: self.path.clone(), line: Some(line) }, quote }
    }

    pub fn cite_description(&self, basis: Basis, claim: String) -> Evidence {
        self.cite(basis, claim, self.description_line, prose::quote(&self.description))
    }

    fn invocation(&self) -> String {
        let namespace = if self.loose { String::new() } else { format!("{}:", self.plugin) };
        match self.callee {
            Callee::McpServer => format!("the tools `mcp__{}__*`", self.namespace()),
            Callee::Component(Kind::Agent) => {
                format!("the agent `{namespace}{}`", self.alias.as_ref().unwrap_or(&self.name))
            }
            Callee::Component(_) if self.document.user_invocable() => format!("`/{namespace}{}`", self.name),
            Callee::Component(_) => format!("the skill `{namespace}{}`", self.name),
        }
    }
}

pub struct Pool {
    pub(super) scope: Scope,
    pub(super) members: Vec<Member>,
    /// Each plugin's keywords. Personal and project components count as a plugin each.
    pub(super) plugins: BTreeMap<String, Vec<String>>,
    /// The names and aliases of what Claude Code ships.
    pub(super) native_names: FxHashSet<String>,
    /// For each member, those with its name and description in any plugin, itself among them.
    copies: Vec<Arc<[usize]>>,
}

impl Pool {
    pub fn of_fleet(fleet: &Fleet) -> Pool {
        let mut members = Vec::new();
        for component in &fleet.components {
            let (id, document) = (&component.id, Arc::clone(&component.document));
            let member =
                Member::new(&id.plugin, &id.name, Callee::Component(id.kind), &component.path, document);
            members.push(Member { loose: component.path.starts_with(".claude"), ..member });
        }
        let mut plugins = BTreeMap::new();
        for plugin in &fleet.plugins {
            let entries = fleet.marketplace.iter().flat_map(Manifest::entries);
            let entry = entries.filter(|entry| entry.text("name") == Some(&plugin.name));
            let declarers: Vec<Declared> =
                plugin.manifest.iter().map(Manifest::declared).chain(entry).collect();
            let keywords = declarers.iter().flat_map(|by| [by.list("keywords"), by.list("tags")]).flatten();
            plugins.insert(plugin.name.clone(), keywords.map(str::to_owned).collect());
            let servers = servers(&fleet.root.join(&plugin.folder), &declarers);
            members.extend(servers.iter().map(|server| Member::server(&plugin.name, server)));
        }
        Pool::new(Scope::Repository, members, plugins)
    }

    pub fn of_installed(installed: &Installed) -> Pool {
        let (mut members, mut plugins) = (Vec::new(), BTreeMap::new());
        for component in &installed.components {
            let standing = match component.status {
                Status::Loaded | Status::Conditional | Status::NotInstalled => Standing::Active,
                Status::SwitchedOff | Status::PluginOff => Standing::Disabled,
                Status::LostTo(_) | Status::LostToNative | Status::SameFileAs(_) => continue,
            };
            let (plugin, callee) = (&component.origin.source, Callee::Component(component.kind));
            let document = Arc::clone(&component.document);
            let member = Member::new(plugin, component.short_name(), callee, &component.path, document);
            members.push(Member { standing, loose: component.origin.is_loose(), ..member });
            plugins.entry(plugin.clone()).or_insert_with(Vec::new);
        }
        for plugin in installed.plugins.iter().filter(|plugin| plugin.folder.is_some()) {
            let standing = if plugin.is_enabled() { Standing::Active } else { Standing::Disabled };
            let servers = plugin.assets.servers.iter();
            members.extend(
                servers.map(|server| Member { standing, ..Member::server(&plugin.namespace, server) }),
            );
            plugins
                .entry(plugin.namespace.clone())
                .or_default()
                .extend(plugin.assets.keywords.iter().cloned());
        }
        Pool::new(Scope::Installed, members, plugins)
    }

    fn new(scope: Scope, mut members: Vec<Member>, plugins: BTreeMap<String, Vec<String>>) -> Pool {
        members.sort_by(|a, b| (a.standing, &a.plugin, &a.name).cmp(&(b.standing, &b.plugin, &b.name)));
        let mut groups: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, one) in members.iter().enumerate() {
            groups.entry((&one.name, one.callee, &one.description, one.standing)).or_default().push(index);
        }
        let mut copies = vec![Arc::default(); members.len()];
        for group in groups.into_values().map(Arc::<[usize]>::from) {
            group.iter().for_each(|&index| copies[index] = Arc::clone(&group));
        }
        Pool { scope, members, plugins, native_names: FxHashSet::default(), copies }
    }

    /// A bare name in a text means Claude Code's own surface where it has one of that name.
    pub fn reserve_names(&mut self, names: impl IntoIterator<Item = String>) {
        self.native_names.extend(names);
    }

    /// Takes in one entry of the registry at `path`, and returns the `plugin:name`s that it stands for.
    pub fn register(&mut self, entry: &Entry, path: &Path) -> Vec<String> {
        let in_project = |member: &&Member| entry.project.as_ref() == Some(&member.plugin);
        let named = self.members.iter().filter(|member| member.spellings().any(|name| name == entry.name));
        let whole_plugin = self.members.iter().filter(|member| member.plugin == entry.name);
        let candidates: [Vec<&Member>; 3] = [
            named.clone().filter(in_project).collect(),
            named.filter(|member| member.standing != Standing::Listed).collect(),
            whole_plugin.collect(),
        ];
        if let Some(found) = candidates.into_iter().find(|found| !found.is_empty()) {
            return found.into_iter().map(Member::label).collect();
        }
        let plugin = entry.project.as_deref().unwrap_or("registry");
        let member = Member {
            standing: Standing::Listed,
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
        let active = self.members.iter().filter(|member| member.standing == Standing::Active);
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
        let usable = |&index: &usize| self.members[index].standing != Standing::Disabled;
        (0..self.members.len()).filter(|&index| self.original(index) == index).filter(usable)
    }

    /// Whether to propose `to` after `from` unprompted: the model can start it, and no plugin has both.
    pub(super) fn may_infer(&self, from: usize, to: usize) -> bool {
        let plugins = |index: usize| self.copies[index].iter().map(|&copy| &self.members[copy].plugin);
        self.members[to].model_invocable
            && !plugins(from).any(|ours| plugins(to).any(|theirs| ours == theirs))
    }

    pub(super) fn side(&self, index: usize) -> Side {
        let member = &self.members[index];
        let others = self.copies[index].iter().filter(|&&copy| copy != index);
        Side {
            name: member.label(),
            callee: member.callee,
            invocation: member.invocation(),
            copies: others.map(|&copy| self.members[copy].label()).collect(),
        }
    }
}
