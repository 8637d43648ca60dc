//! Plans the edits of `distribution --fix`.

use std::path::{Path, PathBuf};

use color_eyre::Result;

use crate::audit::distribution::{Cure, Distribution};
use crate::bake::{self, portable};
use crate::host::others::{POLICY, POLICY_FILE};
use crate::model::{Document, Kind, SKILL_FILE};
use crate::ops::{Prepared, Workspace};
use crate::repo::frontmatter::{self, libyaml};
use crate::store::{Change, Plan};
use crate::sys::{Disk, limits, text, text_file};

pub struct Fixing {
    pub prepared: Prepared,
    /// A sentence for each file that is left to a person.
    pub left: Vec<String>,
}

/// Each file is read afresh, so that the diff is of what is on disk.
pub fn prepare(workspace: &Workspace, found: &Distribution, cures: &[(PathBuf, Cure)]) -> Result<Fixing> {
    let (root, disk) = (&workspace.fleet.root, Disk::default());
    let (mut plan, mut left) = (Plan::default(), Vec::new());
    for (path, cure) in cures {
        let file = disk.real(&root.join(path));
        let changes = match cure {
            Cure::Frontmatter => frontmatter_changes(&disk, root, &file, found)?,
            Cure::Policy => policy_change(&disk, root, &root.join(path))?.map(|change| vec![change]),
        };
        match changes {
            Ok(changes) => {
                // Two copies of one file each bring the other along.
                let new =
                    changes.into_iter().filter(|change| plan.changes.iter().all(|it| it.path != change.path));
                Vec::from_iter(new).into_iter().for_each(|change| plan.push(change));
            }
            Err(why) => left.push(format!("Left alone: {} {why}.", text::slashed(path))),
        }
    }
    let summary = format!("Mend {} for other hosts", text::count(plan.changes.len(), "file"));
    Ok(Fixing { prepared: Prepared::of_plan(summary, plan), left })
}

/// Or why there is none, in words that follow the file's name.
type Planned<T> = Result<std::result::Result<T, String>>;

const OUTSIDE: &str = "is reached through a link that leads out of the repository";

/// Identical copies change with the file, or they would become skills that differ.
fn frontmatter_changes(disk: &Disk, root: &Path, file: &Path, found: &Distribution) -> Planned<Vec<Change>> {
    if !file.starts_with(root) {
        return Ok(Err(OUTSIDE.to_owned()));
    }
    let bytes = text_file::read_bytes(file, limits::TEXT_BYTES)?;
    let document = frontmatter::parse(text_file::decode(&bytes));
    if let Some(sign) = bake::generated_sign(disk, file, &document) {
        return Ok(Err(format!("is generated ({sign}), so make the edit in its source")));
    }
    let kind = if file.ends_with(SKILL_FILE) { Kind::Skill } else { Kind::Command };
    let Some(Document { text, .. }) = portable::mended(&document, kind) else {
        return Ok(Err("has changed since it was audited".to_owned()));
    };
    let copies = found
        .skills
        .iter()
        .filter(|skill| skill.real.is_relative() && skill.document.as_deref() == Some(&document));
    let mut files: Vec<PathBuf> =
        copies.map(|skill| root.join(&skill.real)).filter(|copy| copy != file).collect();
    files.insert(0, file.to_owned());
    let change = |path| Change { path, before: Some(bytes.clone()), after: Some(text.clone().into_bytes()) };
    Ok(Ok(files.into_iter().map(change).collect()))
}

fn policy_change(disk: &Disk, root: &Path, skill: &Path) -> Planned<Change> {
    let wanted = skill.with_file_name(POLICY_FILE);
    let existing = wanted.ancestors().find(|above| disk.exists(above)).unwrap_or(root);
    let file = disk.real(existing).join(wanted.strip_prefix(existing)?).components().collect::<PathBuf>();
    if !file.starts_with(root) {
        return Ok(Err(OUTSIDE.to_owned()));
    }
    let before = text_file::optional(text_file::read_bytes(&file, limits::TEXT_BYTES))?;
    let after = text_file::edited(&file, before.as_deref(), |text| {
        let (end, is_open) = (text_file::line_end(text), !text.is_empty() && !text.ends_with('\n'));
        [text, if is_open { end } else { "" }, &POLICY.replace('\n', end)].concat()
    })?;
    // A second `policy` key would not parse.
    Ok(match libyaml::parse::<yaml_serde::Value>(&text_file::decode(&after).text) {
        Ok(_) => Ok(Change { path: file, before, after: Some(after) }),
        Err(_) => Err(format!(
            "has an {POLICY_FILE} that takes no second `policy`, so set the switch there by hand"
        )),
    })
}
