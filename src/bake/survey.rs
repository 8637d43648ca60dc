//! What the self-check has to know of files that are no components: sources, templates and reference files.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::destination::Destination;
use super::settings::{BakePolicy, BakeSettings};
use super::{baked_text, record};
use crate::model::{Finding, Kind, Row};
use crate::repo::{Fleet, rules};
use crate::sys::text;
use crate::sys::text_file::TextFile;

pub struct BakeSurvey {
    pub policy: BakePolicy,
    /// By position in the fleet, for each skill that has a row or baked text.
    destinations: FxHashMap<usize, Destination>,
    /// Unfinished merges in sources and reference files.
    pub conflicts: Vec<Finding>,
}

impl BakeSurvey {
    pub fn of<'a>(fleet: &Fleet, rows: impl Iterator<Item = &'a Row>, settings: &BakeSettings) -> BakeSurvey {
        let (mut ruled, mut files) = (FxHashSet::default(), BTreeSet::<PathBuf>::new());
        for (position, row) in rows.filter_map(|row| Some((fleet.position(&row.component)?, row))) {
            ruled.insert(position);
            let skill = &fleet.components[position].file.path;
            files.extend(record::reference_file(row).map(|name| skill.with_file_name(name)));
        }
        let skills = fleet.components.par_iter().enumerate().filter(|(position, one)| {
            one.id.kind == Kind::Skill
                && (ruled.contains(position) || baked_text::may_be_in(&one.file.document))
        });
        let destinations: FxHashMap<usize, Destination> = skills
            .map(|(position, one)| (position, Destination::of(&fleet.disk, &fleet.root, one, settings)))
            .collect();
        files.extend(destinations.values().filter_map(|destination| match destination {
            Destination::Source(path, _) => Some(path.clone()),
            _ => None,
        }));
        let conflict = |path: &PathBuf| {
            let real =
                Some(fleet.disk.real(&fleet.root.join(path))).filter(|real| real.starts_with(&fleet.root))?;
            rules::conflict_markers(
                || text::slashed(path),
                path,
                &fleet.disk.read::<TextFile>(&real).ok()?.text,
            )
        };
        BakeSurvey {
            policy: settings.policy,
            conflicts: files.par_iter().filter_map(conflict).collect(),
            destinations,
        }
    }

    pub fn destination(&self, position: usize) -> &Destination {
        self.destinations.get(&position).unwrap_or(&Destination::Skill)
    }
}
