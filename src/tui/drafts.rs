//! Half-written forms. They are saved at every key, since a kill gives no warning.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashSet;

use crate::sys::{limits, text, text_file};

/// Field name to text.
pub type FormDraft = BTreeMap<String, String>;

/// One file a draft, so that two screens on one repository keep out of each other's way.
pub struct Drafts {
    folder: PathBuf,
    files: FxHashSet<String>,
    /// The drafts that became a change, each with that step of the history.
    spent: Vec<(Option<usize>, String, FormDraft)>,
}

impl Drafts {
    pub fn open(data: &Path, repo: &Path) -> Drafts {
        let folder = data.join("drafts").join(text::fingerprint(&repo.to_string_lossy()));
        let names = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let files = names.filter_map(|name| name.into_string().ok()).filter(|name| name.ends_with(".json"));
        Drafts { files: files.collect(), folder, spent: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.files.len()
    }

    /// Removes a draft that `step` has used or overtaken. One that cannot be removed only comes back as
    /// text to delete, so this cannot fail.
    pub fn spend(&mut self, subject: &str, step: Option<usize>) {
        if self.has(subject) {
            self.spent.push((step, subject.to_owned(), self.get(subject)));
            let _ = self.put(subject, &FormDraft::new());
        }
    }

    /// Brings back what an undone `step` had spent.
    pub fn refund(&mut self, step: Option<usize>) {
        for (_, subject, draft) in self.spent_by(step) {
            let _ = self.put(&subject, &draft);
        }
    }

    /// Removes again what a redone `step` had spent.
    pub fn spend_again(&mut self, step: Option<usize>) {
        for (_, subject, _) in self.spent_by(step) {
            let _ = self.put(&subject, &FormDraft::new());
        }
    }

    fn spent_by(&self, step: Option<usize>) -> Vec<(Option<usize>, String, FormDraft)> {
        self.spent.iter().filter(|(by, ..)| *by == step).cloned().collect()
    }

    pub fn has(&self, subject: &str) -> bool {
        self.files.contains(&file_name(subject))
    }

    pub fn get(&self, subject: &str) -> FormDraft {
        let file = text_file::read(&self.folder.join(file_name(subject)), limits::TEXT_BYTES);
        file.ok().and_then(|file| serde_json::from_str(&file.text).ok()).unwrap_or_default()
    }

    /// An empty draft is no draft.
    pub fn put(&mut self, subject: &str, draft: &FormDraft) -> io::Result<()> {
        let name = file_name(subject);
        let path = self.folder.join(&name);
        if draft.is_empty() {
            return if self.files.remove(&name) { fs::remove_file(path) } else { Ok(()) };
        }
        text_file::replace(&path, &serde_json::to_vec(draft)?)?;
        self.files.insert(name);
        Ok(())
    }
}

fn file_name(subject: &str) -> String {
    text::fingerprint(subject) + ".json"
}
