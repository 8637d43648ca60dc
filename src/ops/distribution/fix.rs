//! Plans the edits of `distribution --fix`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::audit::distribution::{Cure, Distribution};
use crate::audit::grouping::group_pairs;
use crate::bake::{self, GeneratedSign, portable};
use crate::host::others::{POLICY, POLICY_FILE};
use crate::model::{Hosts, Kind, SKILL_FILE};
use crate::ops::{Audited, Prepared, Workspace, distribution};
use crate::repo::frontmatter::{self, libyaml};
use crate::store::{Change, Plan};
use crate::sys::{Disk, Encoding, ReadError, limits, text, text_file};

pub struct Fixing {
    pub prepared: Prepared,
    /// What the diff does not show: a change of encoding, and each file that is left to a person.
    pub remarks: Vec<String>,
}

/// For the whole repository. What has been accepted or turned off is left as it is.
pub fn prepare_all(workspace: &Workspace, hosts: &Hosts) -> color_eyre::Result<Fixing> {
    let Audited { audit, mut findings, .. } = distribution::audit(workspace, hosts, None)?;
    findings.reopen_backlog();
    // A user-only skill is accepted for the hosts that have no switch, and Codex can still be given its own.
    let accepted = findings.accepted.iter().map(|(finding, _)| finding);
    let wanted = findings.open.iter().chain(accepted.filter(|it| Cure::of(it) == Some(Cure::Policy)));
    Ok(prepare(workspace, &audit, &audit.cures(hosts).for_findings(wanted)))
}

/// Each file is read afresh, so that the diff is of what is on disk.
pub fn prepare(workspace: &Workspace, found: &Distribution, cures: &BTreeSet<(PathBuf, Cure)>) -> Fixing {
    let (root, disk) = (&workspace.fleet.root, Disk::default());
    let own = found.skills.iter().filter(|skill| skill.real.is_relative());
    let copies = group_pairs(own.filter_map(|skill| {
        let document = skill.document.as_ref()?;
        Some((document.text.as_str(), (document.encoding, root.join(&skill.real))))
    }));
    let (mut changes, mut remarks) = (BTreeMap::new(), Vec::new());
    for (path, cure) in cures {
        let planned = match cure {
            Cure::Frontmatter => frontmatter_changes(&disk, root, path, &copies),
            Cure::Policy => policy_change(&disk, root, path).map(|change| vec![change]),
        };
        match planned {
            Ok(planned) => changes.extend(planned.into_iter().map(|change| (change.path.clone(), change))),
            Err(why) => remarks.push(format!("{} is left alone: {why}.", text::slashed(path))),
        }
    }
    for change in changes.values() {
        let saved = |bytes: &Option<Vec<u8>>| bytes.as_deref().map(|bytes| text_file::decode(bytes).encoding);
        if saved(&change.before).is_some_and(|before| Some(before) != saved(&change.after)) {
            let path = text::slashed(change.path.strip_prefix(root).unwrap_or(&change.path));
            remarks.push(format!("{path} is saved as plain UTF-8, with no byte-order mark."));
        }
    }
    let mut plan = Plan::default();
    plan.extend(changes.into_values());
    let summary = format!("Mend {} for other hosts", text::count(plan.changes.len(), "file"));
    Fixing { prepared: Prepared::of_plan(summary, plan), remarks }
}

#[derive(Debug, thiserror::Error)]
enum Obstacle {
    #[error("the edit would go through a link that leads out of the repository")]
    Outside,
    #[error("it is generated ({0}), so make the edit in its source")]
    Generated(GeneratedSign),
    #[error("it has changed since it was audited")]
    Changed,
    #[error("its {POLICY_FILE} has a `policy` already or is not valid YAML, so set the switch there by hand")]
    HasPolicy,
    #[error(transparent)]
    Unreadable(#[from] ReadError),
}

/// The skills that have each text, with how they are saved.
type Copies<'a> = BTreeMap<&'a str, Vec<(Encoding, PathBuf)>>;

/// Identical copies change with the file, or they would become skills that differ.
fn frontmatter_changes(
    disk: &Disk,
    root: &Path,
    path: &Path,
    copies: &Copies,
) -> Result<Vec<Change>, Obstacle> {
    let file =
        Some(disk.real(&root.join(path))).filter(|file| file.starts_with(root)).ok_or(Obstacle::Outside)?;
    let bytes = text_file::read_bytes(&file, limits::TEXT_BYTES)?;
    let document = frontmatter::parse(text_file::decode(&bytes));
    if let Some(sign) = bake::generated_sign(disk, &file, &document) {
        return Err(Obstacle::Generated(sign));
    }
    let kind = if path.ends_with(SKILL_FILE) { Kind::Skill } else { Kind::Command };
    let mended = portable::mended(&document, kind).ok_or(Obstacle::Changed)?.text;
    let alike = copies
        .get(document.text.as_str())
        .into_iter()
        .flatten()
        .filter(|(saved, _)| *saved == document.encoding);
    let change =
        |path| Change { path, before: Some(bytes.clone()), after: Some(mended.clone().into_bytes()) };
    Ok(alike.map(|(_, copy)| copy.clone()).chain([file]).map(change).collect())
}

fn policy_change(disk: &Disk, root: &Path, skill: &Path) -> Result<Change, Obstacle> {
    // Each step is resolved by itself, as the last ones may not exist yet.
    let wanted = skill.with_file_name(POLICY_FILE);
    let file = wanted.iter().fold(root.to_owned(), |folder, name| disk.real(&folder.join(name)));
    if !file.starts_with(root) {
        return Err(Obstacle::Outside);
    }
    let before = text_file::read_optional(&file, limits::TEXT_BYTES)?;
    let after = text_file::edited(&file, before.as_deref(), |text| {
        let (end, is_open) = (text_file::line_end(text), !text.is_empty() && !text.ends_with('\n'));
        [text, if is_open { end } else { "" }, &POLICY.replace('\n', end)].concat()
    })?;
    libyaml::parse::<yaml_serde::Value>(&text_file::decode(&after).text).map_err(|_| Obstacle::HasPolicy)?;
    Ok(Change { path: file, before, after: Some(after) })
}
