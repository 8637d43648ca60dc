//! The file that takes a component's text, read afresh, and the changes that give it another text.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::mirrors;
use super::settings::BakeSettings;
use super::skip::Skip;
use crate::model::{Component, Document, Kind};
use crate::repo::frontmatter;
use crate::store::Change;
use crate::sys::{Disk, ReadError, limits, text_file};

#[derive(Debug, thiserror::Error)]
pub enum BakeError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: a link that leads out of the repository, where skillvet never writes; copy the skill in", .0.display())]
    Outside(PathBuf),
    #[error("{}: would grow past the limit of {} MiB and could not be read again; move some of it into other files", .0.display(), limits::TEXT_BYTES >> 20)]
    TooLarge(PathBuf),
    #[error("{}: its baked text cannot follow the ruling, as {why}", path.display())]
    Stuck { path: PathBuf, why: Skip },
}

pub struct SkillSource<'a> {
    root: &'a Path,
    component: &'a Component,
    disk: Disk,
    pub destination: Destination,
    /// From the repository's root.
    pub path: PathBuf,
    pub document: Document,
    /// The component's own file, and the one that is edited. Both are absolute, with no links in them.
    pub own_file: PathBuf,
    file: PathBuf,
    bytes: Vec<u8>,
}

impl<'a> SkillSource<'a> {
    pub fn read(
        root: &'a Path,
        component: &'a Component,
        settings: &BakeSettings,
    ) -> Result<Self, BakeError> {
        let disk = Disk::default();
        let destination = Destination::of(&disk, root, component, settings);
        let path =
            if let Destination::Source(source, _) = &destination { source } else { &component.file.path };
        let (own_file, file) = (real_path(root, &component.file.path)?, real_path(root, path)?);
        let bytes = text_file::read_bytes(&file, limits::TEXT_BYTES)?;
        let (path, document) = (path.clone(), frontmatter::parse(text_file::decode(&bytes)));
        Ok(SkillSource { root, component, disk, destination, path, document, own_file, file, bytes })
    }

    fn is_template(&self) -> bool {
        matches!(self.destination, Destination::Source(..))
    }

    /// The component's file and its identical copies, which would become components of their own if left behind.
    pub fn copies(&self) -> BTreeSet<PathBuf> {
        let copies = self.component.copies.iter().filter(|_| !self.is_template());
        let identical = |copy: &PathBuf| {
            text_file::read_bytes(copy, limits::TEXT_BYTES).is_ok_and(|read| read == self.bytes)
        };
        let copies = copies.filter_map(|copy| real_path(self.root, copy).ok());
        copies.filter(identical).chain([self.own_file.clone()]).collect()
    }

    /// The changes that give it `text`, in the encoding that it has.
    pub fn changes(&self, text: &str) -> Result<Vec<Change>, BakeError> {
        let encoded = text_file::encode(text, self.document.encoding);
        let encoded = encoded.ok_or_else(|| ReadError::new(&self.file, text_file::Cause::Undecodable))?;
        if encoded.len() as u64 > limits::TEXT_BYTES {
            return Err(BakeError::TooLarge(self.path.clone()));
        }
        let change = |path| Change { path, before: Some(self.bytes.clone()), after: Some(encoded.clone()) };
        let files = if self.is_template() { [self.file.clone()].into() } else { self.copies() };
        Ok(files.into_iter().map(change).collect())
    }

    /// What those changes leave for a person to do.
    pub fn notes(&self) -> impl Iterator<Item = Skip> + use<> {
        let skill = self.component.file.path.clone();
        let regenerate = self.is_template().then(|| Skip::Regenerate { from: self.path.clone(), skill });
        let is_skill = self.component.id.kind == Kind::Skill;
        let mirrors = is_skill.then(|| mirrors::find(&self.disk, self.root, self.component));
        regenerate.into_iter().chain(mirrors.filter(|found| !found.is_empty()).map(Skip::Mirrors))
    }
}

fn real_path(root: &Path, path: &Path) -> Result<PathBuf, BakeError> {
    let whole = root.join(path);
    let real = dunce::canonicalize(&whole).map_err(|error| ReadError::io(&whole, error))?;
    if real.starts_with(root) { Ok(real) } else { Err(BakeError::Outside(path.to_owned())) }
}
