//! The reference files that Boundary sections link. A row records its file under the file's path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::draft::SkillDraft;
use super::part::Edited;
use super::wording;
use crate::model::Row;
use crate::sys::{ReadError, limits, text, text_file};

const FOLDERS: [&str; 2] = ["references", "reference"];

/// The reference files of one skill, by their path from its folder.
pub struct References {
    folder: PathBuf,
    /// The new content of each file; `None` to delete it.
    pub planned: BTreeMap<String, Option<Vec<u8>>>,
}

/// The file that a row has recorded, with its fingerprint. The store is hand-editable, so only
/// a path that we could have chosen counts.
pub fn recorded(row: &Row) -> Option<(&String, &String)> {
    row.baked_text.iter().find(|(path, _)| {
        path.split_once("/native-").is_some_and(|(folder, name)| {
            FOLDERS.contains(&folder)
                && name.strip_suffix(".md").is_some_and(|stem| wording::slug(stem) == stem)
        })
    })
}

/// The row's reference file, from its skill's folder.
pub fn reference_file(row: &Row) -> Option<&str> {
    recorded(row).map(|(path, _)| path.as_str())
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    text_file::optional(text_file::read_bytes(path, limits::TEXT_BYTES))
}

impl References {
    pub fn new(folder: &Path) -> References {
        References { folder: folder.to_owned(), planned: BTreeMap::new() }
    }

    /// The row's own file, or else a free name in the folder that the skill already uses.
    pub fn path_for(&self, row: &Row) -> String {
        if let Some((path, _)) = recorded(row) {
            return path.clone();
        }
        let kind = |path: &str| self.folder.join(path).symlink_metadata().ok().map(|found| found.file_type());
        let in_use = FOLDERS.into_iter().find(|folder| kind(folder).is_some_and(|kind| kind.is_dir()));
        let unused = || FOLDERS.into_iter().find(|folder| kind(folder).is_none());
        let folder = in_use.or_else(unused).unwrap_or(FOLDERS[0]);
        let stem = format!("{folder}/native-{}", wording::slug(&row.native.name));
        let content = text::fingerprint(&wording::reference(row));
        let is_free = |path: &String| match self.planned.get(path) {
            Some(planned) => planned.is_none(),
            None => kind(path).is_none() || self.fingerprint(path).ok().flatten().as_ref() == Some(&content),
        };
        let numbered = (2..).map(|n: usize| format!("{stem}-{n}.md"));
        std::iter::once(format!("{stem}.md")).chain(numbered).find(is_free).unwrap_or_default()
    }

    /// Makes the file at `path` hold the row's detail, or go. Returns the fingerprint to record.
    pub fn update_file(
        &mut self,
        draft: &mut SkillDraft,
        path: &str,
        old: &Row,
        new: Option<&Row>,
    ) -> Result<Option<String>, ReadError> {
        let wanted = new.map(wording::reference);
        let written = wanted.as_deref().map(text::fingerprint);
        let present = self.fingerprint(path)?;
        let record = recorded(old).map(|(_, fingerprint)| fingerprint.clone());
        let still_linked = new.is_none() && draft.document.body().contains(path);
        if present == written || (present.is_some() && written == record) || still_linked {
            return Ok(written);
        }
        if present.is_some() && present != record {
            draft.edited.push(Edited::new(draft.path.with_file_name(path), 1, "reference file", old));
            if !draft.overwrite {
                return Ok(record.filter(|_| new.is_some()));
            }
        }
        let line_end = text_file::line_end(&draft.document.text);
        let bytes = wanted.map(|words| (words + "\n").replace('\n', line_end).into_bytes());
        self.planned.insert(path.to_owned(), bytes);
        Ok(written)
    }

    fn fingerprint(&self, path: &str) -> Result<Option<String>, ReadError> {
        let bytes = match self.planned.get(path) {
            Some(planned) => planned.clone(),
            None => read(&self.folder.join(path))?,
        };
        Ok(bytes.map(|bytes| text::fingerprint(&text_file::decode(&bytes).text)))
    }
}
