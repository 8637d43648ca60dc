//! Copies of a skill that a repository keeps for other agents, as in `.agents/skills/` or `.kiro/skills/`.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::model::{Component, Document, SKILL_FILE};
use crate::sys::Disk;

/// The real copies, from the repository's root. A link needs no telling, and an identical copy within
/// the plugin is baked along.
pub fn find(disk: &Disk, root: &Path, component: &Component) -> Vec<PathBuf> {
    let file = &component.file;
    let mut seen: FxHashSet<PathBuf> = component.copies.iter().map(|it| disk.real(&root.join(it))).collect();
    seen.insert(file.real.clone());
    let mut mirrors = Vec::new();
    for folder in file.path.ancestors().skip(2) {
        let children = disk.children(&root.join(folder)).unwrap_or_default();
        let hidden = children.into_iter().map(|(name, _)| name).filter(|name| name.starts_with('.'));
        for host in hidden.chain([String::new()]) {
            let path = folder.join(host).join("skills").join(&component.id.name).join(SKILL_FILE);
            let real = disk.real(&root.join(&path));
            let is_copy =
                || disk.read::<Document>(&real).is_ok_and(|other| are_alike(&file.document, &other));
            if real.starts_with(root) && seen.insert(real.clone()) && is_copy() {
                mirrors.push(path);
            }
        }
    }
    mirrors
}

/// Mirrors drift, so a quarter of the shorter one's lines will do.
fn are_alike(one: &Document, other: &Document) -> bool {
    let lines = |body| FxHashSet::from_iter(str::lines(body).map(str::trim).filter(|line| line.len() > 20));
    let (ours, theirs) = (lines(one.body()), lines(other.body()));
    let descriptions =
        [one, other].map(|document| super::phrase::strip(&document.description()).into_owned());
    4 * ours.intersection(&theirs).count() > ours.len().min(theirs.len())
        || descriptions[0] == descriptions[1]
}
