//! Where two audits of `check` report one cause, it lists one finding. Each audit's own command keeps its own.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::check::Check;
use crate::audit::collision::rules::DESCRIPTION_OVERLAP;
use crate::audit::distribution::rules::{ALIKE_DESCRIPTIONS, DUPLICATE_NAME};
use crate::audit::grouping::group_pairs;
use crate::model::{Finding, Rule};

/// A rule, and one that only repeats it about the same files. Two copies of a skill also compete, and so do two
/// skills with one description.
const REPEATS: [(&Rule, &Rule); 2] =
    [(&DUPLICATE_NAME, &DESCRIPTION_OVERLAP), (&DESCRIPTION_OVERLAP, &ALIKE_DESCRIPTIONS)];

impl Check {
    /// Leaves out each open finding whose files are all in one that it repeats, and that fails or was ruled on.
    pub fn drop_repeats(&mut self) {
        for (first, repeat) in REPEATS {
            let told: Vec<&Finding> = (self.audits.iter())
                .flat_map(|(gate, settled)| {
                    let failing = settled.open.iter().filter(|finding| gate.fails_on(finding));
                    failing.chain(settled.accepted.iter().map(|(finding, _)| finding))
                })
                .filter(|finding| finding.rule == first)
                .collect();
            let by_file =
                group_pairs(told.iter().flat_map(|&teller| files(teller).map(move |file| (file, teller))));
            let is_repeat = |finding: &&Finding| {
                let tellers = files(finding).next().and_then(|file| by_file.get(file));
                let tells = |teller: &&Finding| {
                    FxHashSet::from_iter(files(teller)).is_superset(&files(finding).collect())
                };
                // A rule to which the repository gave a severity is one that it wants to see.
                finding.rule == repeat && !finding.is_tuned && tellers.into_iter().flatten().any(tells)
            };
            let open = self.audits.iter().flat_map(|(_, settled)| &settled.open);
            let repeats: FxHashSet<String> =
                open.filter(is_repeat).map(|finding| finding.name.clone()).collect();
            for (_, settled) in &mut self.audits {
                settled.open.retain(|finding| finding.rule != repeat || !repeats.contains(&finding.name));
            }
        }
    }
}

fn files(finding: &Finding) -> impl Iterator<Item = &Path> {
    finding.places.iter().map(|place| place.path.as_path())
}
