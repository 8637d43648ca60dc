//! The reference file that a Boundary section links. A row records its entry under the file's path.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::draft::SkillDraft;
use super::list::BuiltinList;
use super::part::{BakedPart, Edited};
use super::record::{self, LINE, REFERENCE_FOLDERS};
use super::task::{Extent, Renewal, RowTask};
use super::wording::{self, Frame, Templates};
use super::{baked_text, inherited, section};
use crate::sys::text_file::{self, Cause};
use crate::sys::{ReadError, limits, text};

/// The reference files of one skill, by their path from its folder.
pub struct References {
    folder: PathBuf,
    /// The skill's file from the repository's root, to name the others by.
    skill: PathBuf,
    /// The new content of each file; `None` to delete it.
    pub planned: BTreeMap<String, Option<Vec<u8>>>,
}

pub fn read(path: &Path) -> Result<Option<Vec<u8>>, ReadError> {
    text_file::read_optional(path, limits::TEXT_BYTES)
}

impl References {
    pub fn new(folder: &Path, skill: &Path) -> References {
        References { folder: folder.to_owned(), skill: skill.to_owned(), planned: BTreeMap::new() }
    }

    /// The file that the skill has, or else a free name in the folder that it already uses.
    pub fn path(&self, draft: &SkillDraft, tasks: &[RowTask]) -> String {
        let sections = baked_text::parse(&draft.document).boundaries;
        let linked = || sections.iter().filter(|one| one.looks_baked()).find_map(|one| one.reference());
        if let Some(path) = tasks.iter().find_map(|task| record::shared_reference(&task.old)).or_else(linked)
        {
            return path.to_owned();
        }
        let kind = |path: &str| self.folder.join(path).symlink_metadata().ok().map(|found| found.file_type());
        let in_use =
            REFERENCE_FOLDERS.into_iter().find(|folder| kind(folder).is_some_and(|kind| kind.is_dir()));
        let unused = || REFERENCE_FOLDERS.into_iter().find(|folder| kind(folder).is_none());
        let folder = in_use.or_else(unused).unwrap_or(REFERENCE_FOLDERS[0]);
        let numbered = (2..).map(|n: usize| format!("{folder}/boundary-{n}.md"));
        let mut names = std::iter::once(format!("{folder}/boundary.md")).chain(numbered);
        names.find(|path| kind(path).is_none()).unwrap_or_default()
    }

    /// Gives each row that has a line its entry, and deletes the file with the last of them.
    pub fn follow(
        &mut self,
        draft: &mut SkillDraft,
        tasks: &mut [RowTask],
        templates: &Templates,
        frame: &Frame,
        path: &str,
    ) -> Result<(), ReadError> {
        let (whole, shown) = (self.folder.join(path), self.skill.with_file_name(path));
        let file = read(&whole)?.map(|bytes| text_file::decode(&bytes));
        let title = format!("# {}\n\n", frame.title);
        let before =
            file.as_ref().map_or(BuiltinList::empty(&title, "\n"), |it| BuiltinList::parse(&it.text));
        let (mut list, is_linked) = (before.clone(), draft.document.body().contains(path));
        for task in tasks.iter_mut().filter(|task| task.extent != Extent::AsItIs) {
            let has_line = is_linked && task.new.baked_text.contains_key(LINE);
            let wanted = has_line.then(|| wording::entry(templates, &task.new));
            section::follow_item(&mut list, task, path, wanted, |line, task| {
                draft.edited.push(Edited::new(
                    shown.clone(),
                    line + 1,
                    "entry of the reference file",
                    &task.old,
                ));
                draft.overwrite
            });
        }
        let is_plain = before.head.starts_with("# Boundary") && before.frame().trim().lines().count() == 1;
        if list.items.is_empty() && (is_plain || list == before) {
            self.planned.extend((list != before && !is_linked).then(|| (path.to_owned(), None)));
            return Ok(());
        }
        if is_plain && tasks.iter().any(|task| task.renewal > Renewal::Missing) {
            list.head = title;
        }
        if list != before {
            let line_end = text_file::line_end(file.as_ref().map_or(&draft.document.text, |it| &it.text));
            let encoding = file.map(|it| it.encoding).unwrap_or_default();
            let bytes = text_file::encode(&list.render().replace('\n', line_end), encoding);
            let bytes = bytes.ok_or_else(|| ReadError::new(&whole, Cause::Undecodable))?;
            self.planned.insert(path.to_owned(), Some(bytes));
        }
        Ok(())
    }

    /// The file that 0.1.0 wrote for a row stays as long as the section that links it.
    pub fn follow_inherited(&mut self, draft: &mut SkillDraft, task: &mut RowTask) -> Result<(), ReadError> {
        let old = task.old.clone();
        let Some((path, recorded)) = inherited::reference(&old) else { return Ok(()) };
        if task.new.baked_text.contains_key(BakedPart::Boundary.key()) {
            task.record(path, Some(recorded.clone()));
        } else if let Some(bytes) =
            read(&self.folder.join(path))?.filter(|_| !draft.document.body().contains(path))
        {
            let is_intact = text::fingerprint(&text_file::decode(&bytes).text) == *recorded;
            let edited = || Edited::new(self.skill.with_file_name(path), 1, "reference file", &old);
            draft.edited.extend((!is_intact).then(edited));
            self.planned.extend((is_intact || draft.overwrite).then(|| (path.to_owned(), None)));
        }
        Ok(())
    }
}
