//! Whether the store, its view and the components still agree, and whether the rulings are current.
//!
//! 1. The store's own rules.
//! 2. The view against a fresh rendering.
//! 3. `baked_flags`: each row's baked flags against its skill, and each skill's baked text against the rows.
//! 4. `presence`: descriptions that lean on a native surface with no gate phrase.
//! 5. `version_drift`: recorded versions and commits against today's.
//!
//! Only an error fails the check, and only what the Python tool fails is an error. Its advisories
//! degrade the pass. What it overlooks is a warning, which changes no exit code.

mod baked_flags;
mod doc;
mod input;
mod outcome;
mod presence;
pub mod rules;
mod version_drift;

use std::path::Path;

use serde::Serialize;

pub use doc::SelfCheckJson;
pub use input::{Current, SelfCheckInput};
pub use outcome::{Reached, SelfCheck, SelfCheckStatus};

use super::contract::Audit;
use super::settled::Settled;
use crate::model::{Doc, Facts, Finding, Kind, Scorer, Severity, shell};
use crate::native::Inventory;
use crate::rank::RankError;
use crate::store::view::ViewError;
use crate::store::{Change, PlacedRow, Problem};
use crate::sys::text_file;

impl Audit for SelfCheck {
    type Input<'a> = SelfCheckInput<'a>;

    fn run(input: SelfCheckInput) -> Result<(SelfCheck, Vec<Finding>), RankError> {
        let check = inspect(&input);
        let findings = check.findings();
        Ok((check, findings))
    }

    fn fails_on(finding: &Finding) -> bool {
        finding.severity == Severity::Error
    }

    fn doc(&self, findings: &Settled) -> Doc {
        let mut doc = Doc::titled("Self-check");
        doc.append(self.closing(findings)).paragraphs(self.what_was_read(findings)).findings(&findings.open);
        doc
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        SelfCheckJson::of(self, findings)
    }

    fn scorer(&self) -> Option<Scorer> {
        self.scorer
    }

    fn closing(&self, _: &Settled) -> Doc {
        self.summary()
    }
}

pub fn inspect(input: &SelfCheckInput) -> SelfCheck {
    let SelfCheckInput { store, fleet, current, .. } = *input;
    let version = current.version.as_ref().ok().copied();
    let (path, problems, rows) = (store.path(), store.problems(), store.placed_rows());
    let mut check = SelfCheck { store: path.to_owned(), version, problems, ..SelfCheck::default() };
    if check.errors() > 0 {
        // An invalid store cannot be rendered, so its view is bound to differ.
        check.reached = Reached::Invalid(check.errors());
    } else {
        check.reached = Reached::Rows(rows.len());
        check.problems.extend(view_finding(input.view).map(Problem::from));
    }
    check.problems.extend(view_conflict(input.view).map(Problem::from));
    check.problems.extend(baked_flags::problems(path, &rows, fleet, input.baking));
    check.problems.extend(input.baking.conflicts.iter().cloned().map(Problem::from));
    if let Some(inventory) = input.inventory {
        check.problems.extend(rows.iter().filter_map(|placed| alias_problem(placed, path, inventory)));
    }
    presence::check(fleet, &mut check);
    check.advisories.extend(version_drift::advisories(input, &rows));
    check.arranged(&fleet.root)
}

fn view_finding(view: &Result<Change, ViewError>) -> Option<Finding> {
    let finding = |rule, detail: String| Finding::new(rule, "view", Facts::none(), detail);
    Some(match view {
        Ok(change) if change.before == change.after => return None,
        Ok(Change { path, before: None, .. }) => {
            finding(&rules::VIEW_MISSING, "The page of rulings does not exist.".into()).at(path, None)
        }
        Ok(change) => {
            let detail = "The page of rulings is out of date, so readers see other rulings than were made.";
            finding(&rules::VIEW_STALE, detail.into()).at(&change.path, change.first_line())
        }
        Err(ViewError::Markers { path, line, fault }) => {
            finding(&rules::VIEW_MARKERS, format!("The page of rulings cannot be generated: {fault}."))
                .at(path, *line)
        }
        Err(ViewError::Read(error)) => {
            finding(&rules::VIEW_MARKERS, format!("The page of rulings is unreadable: {}.", error.cause))
                .at(&error.path, None)
        }
    })
}

/// Outside the generated part, the markers would leave the view in sync.
fn view_conflict(view: &Result<Change, ViewError>) -> Option<Finding> {
    let Change { path, before, .. } = view.as_ref().ok()?;
    crate::repo::rules::conflict_markers(|| "view".into(), path, &text_file::decode(before.as_ref()?).text)
}

fn alias_problem(placed: &PlacedRow, store: &Path, inventory: &Inventory) -> Option<Problem> {
    let native = &placed.row.native;
    let surface = inventory.resolve(&native.name, Some(native.class)).filter(|it| it.name != native.name)?;
    let detail =
        format!("`{}` is an alias of `{}`, which could get a second ruling.", native.name, surface.name);
    let finding = Finding::new(&rules::ALIAS_RULING, placed.name(), Facts::of([&surface.name]), detail);
    let id = &placed.row.component;
    let mut flags =
        vec![shell::option("--native", &native.name), shell::option("--component", &id.to_string())];
    flags.extend((id.kind != Kind::Skill).then(|| format!("--kind {}", id.kind)));
    let fix = rules::ALIAS_RULING.fix.replace("--native ALIAS --component PLUGIN:NAME", &flags.join(" "));
    Some(placed.problem(finding.fix(fix).at(store, placed.line_of("native.name"))))
}
