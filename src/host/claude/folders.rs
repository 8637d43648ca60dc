//! The skills, commands, agents and workflows that lie loose in a `.claude` folder, and the files misplaced there.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use strum::VariantArray;

use super::schema::reserved;
use super::strays::{Misplaced, Misplacement, Stray};
use super::{loose, workflow};
use crate::host::loaded::{Level, Loaded, Origin};
use crate::model::{Document, Kind, SKILL_FILE, SkillFile};
use crate::repo::manifest;
use crate::sys::link::TextLink;
use crate::sys::text_file::or_note;
use crate::sys::{Disk, ReadError, limits, text};

const NEVER_ENTERED: [&str; 2] = [".git", "node_modules"];
const ARCHIVES: [&str; 2] = [".zip", ".skill"];
/// How far below a folder in `skills/` a misplaced skill is looked for.
const STRAY_DEPTH: usize = 4;

/// A file that is yet to be read.
struct Unread {
    kind: Kind,
    origin: Origin,
    /// As its place gives it.
    name: String,
    path: PathBuf,
    /// The folder of its kind.
    folder: PathBuf,
}

pub struct FolderSearch<'a> {
    disk: &'a Disk,
    /// A real path that links are not followed out of. Empty for none.
    boundary: &'a Path,
    unread: Vec<Unread>,
    workflows: Vec<Loaded>,
    pub strays: Vec<Stray>,
    /// The folders in a `skills` folder that hold a plugin manifest.
    pub plugins: Vec<(Level, PathBuf)>,
    pub text_links: Vec<TextLink>,
    pub unreadable: Vec<ReadError>,
}

impl<'a> FolderSearch<'a> {
    pub fn new(disk: &'a Disk, boundary: &'a Path) -> FolderSearch<'a> {
        let (unread, workflows, strays, plugins, text_links, unreadable) = Default::default();
        FolderSearch { disk, boundary, unread, workflows, strays, plugins, text_links, unreadable }
    }

    pub fn claude_folder(&mut self, folder: &Path, level: Level) {
        if let Some(link) = TextLink::at(self.disk, folder) {
            return self.text_links.push(link);
        }
        for &kind in Kind::VARIANTS {
            let usual = folder.join(manifest::folder_of(kind));
            self.of_kind(&usual, kind, level);
            self.passed_over(&folder.join(kind.to_string()), &usual, kind, level, Misplacement::FolderName);
        }
        if level != Level::Managed {
            self.workflows(&folder.join(workflow::FOLDER), level);
            self.copied_plugins(folder, level);
        }
    }

    fn copied_plugins(&mut self, folder: &Path, level: Level) {
        for (_, plugin) in self.disk.children(&folder.join("plugins")).unwrap_or_default() {
            let kinds = Kind::VARIANTS.iter().filter(|_| self.disk.exists(&plugin.join(manifest::PLUGIN)));
            for &kind in kinds {
                let own = plugin.join(manifest::folder_of(kind));
                self.passed_over(&own, &plugin, kind, level, Misplacement::PluginsFolder);
            }
        }
    }

    pub fn of_kind(&mut self, folder: &Path, kind: Kind, level: Level) {
        if let Some(link) = TextLink::at(self.disk, folder) {
            let before = self.strays.len();
            self.passed_over(
                &folder.with_file_name(&link.target),
                folder,
                kind,
                level,
                Misplacement::LinkAsText,
            );
            let hidden = self.strays.split_off(before);
            self.strays.extend(hidden.into_iter().map(|stray| stray.behind(&link)));
            return self.text_links.push(link);
        }
        self.components(folder, kind, level);
    }

    fn components(&mut self, folder: &Path, kind: Kind, level: Level) {
        match kind {
            Kind::Skill => self.skills(folder, &Origin::of(level)),
            _ => self.files(folder, &[], &mut FxHashSet::default(), kind, level),
        }
    }

    /// Notes all that would load from `folder`, if Claude Code read that as it does the `usual` one.
    pub fn passed_over(&mut self, folder: &Path, usual: &Path, kind: Kind, level: Level, why: Misplacement) {
        let mut other = FolderSearch::new(self.disk, self.boundary);
        other.components(folder, kind, level);
        let unread = other.unread.into_iter().filter(|one| self.disk.is_file(&one.path));
        self.strays
            .extend(unread.map(|one| Stray::new(self.disk, (why, one.name, one.path), kind, usual, level)));
    }

    pub fn skills(&mut self, folder: &Path, origin: &Origin) {
        for (name, path) in self.children(folder) {
            let (file, is_synced) = (path.join(SKILL_FILE), reserved::is_synced_folder(&name));
            let is_plugin = self.disk.exists(&path.join(manifest::PLUGIN));
            let is_hidden = is_synced || name.starts_with('.');
            self.plugins.extend((is_plugin && !is_hidden).then(|| (origin.level, path.clone())));
            let stray = |misplaced| Stray::new(self.disk, misplaced, Kind::Skill, folder, origin.level);
            if self.disk.exists(&file) && is_synced && origin.is_loose() {
                self.strays.push(stray((Misplacement::ReservedName, name, file)));
            } else if self.disk.exists(&file) {
                self.unread.push(Unread {
                    kind: Kind::Skill,
                    origin: origin.clone(),
                    name,
                    path: file,
                    folder: folder.to_owned(),
                });
            } else if let Some(link) = TextLink::at(self.disk, &path) {
                self.strays.push(stray((Misplacement::LinkAsText, name, path)).behind(&link));
                self.text_links.push(link);
            } else if !is_plugin && !is_hidden {
                for misplaced in self.misplaced(name, path, 0) {
                    self.strays.push(Stray::new(self.disk, misplaced, Kind::Skill, folder, origin.level));
                }
            }
        }
    }

    /// Whatever looks like a skill at or below `path`, which is `depth` below an entry of a `skills` folder.
    fn misplaced(&mut self, name: String, path: PathBuf, depth: usize) -> Vec<Misplaced> {
        let disk = self.disk;
        if !disk.is_folder(&path) {
            return Vec::from_iter((depth == 0).then(|| self.misplaced_file(name, path)).flatten());
        }
        let inside = self.children(&path);
        let is_skill_file = |file: &str| {
            [SKILL_FILE, "SKILLS.md", "SKILL.md.txt"].iter().any(|it| file.eq_ignore_ascii_case(it))
        };
        match inside.iter().find(|(file, _)| {
            if depth > 0 { file.eq_ignore_ascii_case(SKILL_FILE) } else { is_skill_file(file) }
        }) {
            Some((_, file)) if depth > 0 => vec![(Misplacement::Nested, name, file.clone())],
            Some((_, file)) if disk.exists(file) => vec![(Misplacement::FileName, name, file.clone())],
            Some((_, file)) => vec![(Misplacement::DanglingLink, name, file.clone())],
            None if depth < STRAY_DEPTH => {
                let entered = inside.iter().filter(|(name, _)| !NEVER_ENTERED.contains(&name.as_str()));
                let below: Vec<_> =
                    entered.cloned().flat_map(|(name, path)| self.misplaced(name, path, depth + 1)).collect();
                let is_meant = |(file, path): &(String, PathBuf)| {
                    let named = || disk.read::<Document>(path).ok()?.fields.text("name");
                    depth == 0 && file.ends_with(".md") && named().is_some_and(|own| own == name)
                };
                match inside.into_iter().filter(|_| below.is_empty()).find(is_meant) {
                    Some((_, file)) => vec![(Misplacement::FileName, name, file)],
                    None => below,
                }
            }
            None => Vec::new(),
        }
    }

    fn misplaced_file(&self, name: String, path: PathBuf) -> Option<Misplaced> {
        if !self.disk.exists(&path) {
            return Some((Misplacement::DanglingLink, name, path));
        }
        if let Some(stem) = ARCHIVES.iter().find_map(|ending| name.strip_suffix(ending)) {
            return Some((Misplacement::Archive, stem.to_owned(), path));
        }
        // A description tells a skill saved as a bare file from a README.
        let (stem, document) = (
            name.strip_suffix(".md").filter(|stem| *stem != "README")?,
            self.disk.read::<Document>(&path).ok()?,
        );
        let own = document.fields.text("name").filter(|own| name == SKILL_FILE && text::is_segment(own));
        document
            .fields
            .text("description")
            .map(|_| (Misplacement::LooseFile, own.unwrap_or(stem.into()), path))
    }

    /// Commands and agents, at any depth below `top`. A command's folders are part of its name.
    fn files(
        &mut self,
        top: &Path,
        above: &[&str],
        entered: &mut FxHashSet<PathBuf>,
        kind: Kind,
        level: Level,
    ) {
        let (disk, folder) =
            (self.disk, &above.iter().fold(top.to_owned(), |folder, name| folder.join(name)));
        if above.len() > limits::FOLDER_DEPTH || !entered.insert(disk.real(folder)) {
            return;
        }
        let unread =
            |name, path| Unread { kind, origin: Origin::of(level), name, path, folder: top.to_owned() };
        let is_one_command =
            kind == Kind::Command && !above.is_empty() && disk.exists(&folder.join(SKILL_FILE));
        if is_one_command {
            self.unread.push(unread(above.join(":"), folder.join(SKILL_FILE)));
        }
        let (folders, files): (Vec<_>, Vec<_>) =
            self.children(folder).into_iter().partition(|(_, path)| disk.is_folder(path));
        for (file, path) in files.into_iter().filter(|_| !is_one_command) {
            let Some((stem, ending)) = file.rsplit_once('.') else { continue };
            let name = [above, &[stem]].concat().join(":");
            let why = match ending {
                "md" if disk.exists(&path) => {
                    self.unread.push(unread(name, path));
                    continue;
                }
                "md" => Misplacement::DanglingLink,
                "MD" | "Md" | "markdown" => Misplacement::Ending,
                "mdx" | "mdc" | "txt" if !is_named_like_a_page(&name) => Misplacement::Ending,
                _ => continue,
            };
            self.strays.push(Stray::new(disk, (why, name, path), kind, top, level));
        }
        for (name, _) in folders {
            self.files(top, &[above, &[&name]].concat(), entered, kind, level);
        }
    }

    fn workflows(&mut self, folder: &Path, level: Level) {
        let disk = self.disk;
        for (name, path) in self.children(folder) {
            let is_folder = disk.is_folder(&path);
            let files = if is_folder { self.children(&path) } else { vec![(name, path)] };
            for (file, path) in files.into_iter().filter(|(file, _)| workflow::is_script(file)) {
                let (why, name) = match or_note(workflow::read(disk, &path), &mut self.unreadable) {
                    Some(Ok((name, _))) if is_folder => (Misplacement::NestedScript, name),
                    Some(Ok((name, script))) => {
                        self.workflows.push(Loaded::new(script, Origin::of(level), name, Vec::new()));
                        continue;
                    }
                    Some(Err(fault)) if !is_folder => {
                        (Misplacement::Script(fault), file.split('.').next().unwrap_or_default().into())
                    }
                    _ => continue,
                };
                self.strays.push(Stray::new(disk, (why, name, path), Kind::Command, folder, level));
            }
        }
    }

    fn children(&mut self, folder: &Path) -> Vec<(String, PathBuf)> {
        let is_inside = |path: &Path| self.disk.real(path).starts_with(self.boundary);
        let listed =
            is_inside(folder).then(|| or_note(self.disk.children(folder), &mut self.unreadable)).flatten();
        listed.into_iter().flatten().filter(|(_, path)| is_inside(path)).collect()
    }

    /// Reads the files found so far. Those that Claude Code would pass over join the strays.
    pub fn read(&mut self) -> Vec<Loaded> {
        let (disk, boundary) = (self.disk, self.boundary);
        let mut unread = std::mem::take(&mut self.unread);
        unread.retain(|one| disk.real(&one.path).starts_with(boundary));
        let documents: Vec<_> = unread.par_iter().map(|one| disk.read::<Document>(&one.path)).collect();
        let (mut loaded, mut agents) = (Vec::<Loaded>::new(), FxHashMap::default());
        for (Unread { kind, origin, name, path, folder }, document) in unread.into_iter().zip(documents) {
            let Some(document) = or_note(document, &mut self.unreadable) else { continue };
            let link = TextLink::holding(disk, &path, &document.text);
            let has_agent_fields = ["name", "description", "tools", "model"]
                .iter()
                .any(|key| document.fields.get(key).is_some());
            let own_name =
                document.fields.text("name").filter(|own| kind == Kind::Agent && text::is_segment(own));
            let is_a_page = !has_agent_fields && is_named_like_a_page(&name);
            let (level, file) =
                (origin.level, SkillFile { kind, real: disk.real(&path), path: path.clone(), document });
            match loose::admit(file, origin, name.clone()) {
                Ok(one) if kind == Kind::Agent => {
                    let last = loaded.len();
                    let first = *agents.entry((folder, one.name.clone())).or_insert(last);
                    loaded.push(one);
                    // Of a folder's agents with one name the last by its path wins, so it goes first.
                    if loaded[first].file.path.as_os_str() < path.as_os_str() {
                        loaded.swap(first, last);
                    }
                }
                Ok(one) => loaded.push(one),
                Err(Misplacement::Undescribed) if is_a_page || link.is_some() => {}
                Err(why) => {
                    let name =
                        name.rsplit(':').next().filter(|_| kind == Kind::Agent).unwrap_or(&name).to_owned();
                    self.strays.push(Stray::new(
                        disk,
                        (why, own_name.unwrap_or(name), path),
                        kind,
                        &folder,
                        level,
                    ));
                }
            }
            self.text_links.extend(link);
        }
        loaded.append(&mut self.workflows);
        loaded
    }
}

/// Whether a file among the agents is a README, a template or a reference in a folder of its own.
fn is_named_like_a_page(name: &str) -> bool {
    name.contains(':') || name.starts_with('_') || !name.contains(char::is_lowercase)
}
