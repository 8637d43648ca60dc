//! Files and folders that change their place, and the links that follow them, as data.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::sys::text;

/// A file, link or folder that goes to a path where there is nothing yet, with all that is in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
}

/// A symbolic link, and its target as written before and after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relink {
    pub link: PathBuf,
    pub before: PathBuf,
    pub after: PathBuf,
}

/// Every path is from the root and passes through no link. The links are set before anything moves,
/// and no move starts or ends inside another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Relocation {
    pub relinks: Vec<Relink>,
    pub moves: Vec<Move>,
}

impl Relocation {
    pub fn is_empty(&self) -> bool {
        self.relinks.is_empty() && self.moves.is_empty()
    }

    /// How many files, folders and links move or get another target.
    pub fn paths_changed(&self) -> usize {
        let stays = |relink: &&Relink| self.moves.iter().all(|one| one.from != relink.link);
        self.moves.len() + self.relinks.iter().filter(stays).count()
    }

    /// Where whatever is at `path` ends up.
    pub fn destination(&self, path: &Path) -> PathBuf {
        let moved = |Move { from, to }: &Move| Some(to.iter().chain(path.strip_prefix(from).ok()?).collect());
        self.moves.iter().find_map(moved).unwrap_or_else(|| path.to_owned())
    }

    pub fn inverse(&self) -> Relocation {
        let relink = |Relink { link, before, after }: &Relink| Relink {
            link: self.destination(link),
            before: after.clone(),
            after: before.clone(),
        };
        let back = |Move { from, to }: &Move| Move { from: to.clone(), to: from.clone() };
        Relocation {
            relinks: self.relinks.iter().map(relink).collect(),
            moves: self.moves.iter().map(back).collect(),
        }
    }

    /// The paths that it names itself.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let moved = self.moves.iter().flat_map(|Move { from, to }| [from, to]);
        moved.chain(self.relinks.iter().map(|relink| &relink.link))
    }

    /// Once it has landed under `root`: the old and the new path of each file that it took along.
    pub fn files(&self, root: &Path) -> Vec<PathBuf> {
        let back = self.inverse();
        let below = |one: &Move| walkdir::WalkDir::new(root.join(&one.to)).follow_root_links(false);
        let found = self.moves.iter().flat_map(below).flatten().filter(|entry| !entry.file_type().is_dir());
        let moved = found.filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()));
        let now = moved.chain(back.relinks.iter().map(|relink| relink.link.clone()));
        now.flat_map(|path| [back.destination(&path), path]).collect()
    }

    /// One line for each step. The text in them is untrusted.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let line = |verb, a: &Path, b: &Path| format!("{verb} {} → {}", text::slashed(a), text::slashed(b));
        let moves = self.moves.iter().map(move |Move { from, to }| line("move", from, to));
        moves.chain(self.relinks.iter().map(move |it| line("link", &self.destination(&it.link), &it.after)))
    }
}
