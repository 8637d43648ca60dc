//! Overlap candidates, for scripts (`detect`) and for people (`report`).

mod detect;
mod outline;
mod registry;
mod sections;

use crate::report::json;
use serde_json::json;

use self::registry::Registry;
use super::format::Format;
use super::{budget, findings, github, sarif};
use crate::ops::{self, Overview, WorkspaceError};

/// The Python tool's JSON, with our additions.
pub fn detection(overview: &Overview) -> String {
    json::pretty(detect::document(overview))
}

pub fn render(overview: &Overview, format: Format) -> Result<String, WorkspaceError> {
    let workspace = &overview.workspace;
    let listing =
        || ops::budget::summary(&workspace.fleet, workspace.store.iter().flat_map(|store| store.rows()));
    let settled = || {
        let waiting = workspace.waiting(&overview.detection);
        workspace.settle([workspace.fleet.findings.clone(), waiting].concat())
    };
    let registry = || overview.problems().map(|problems| Registry::of(workspace, problems));
    Ok(match format {
        Format::Text => sections::outline(overview, &registry()?, &listing()).text(),
        Format::Markdown => sections::outline(overview, &registry()?, &listing()).markdown(),
        Format::Sarif => sarif::render(&settled().open, Some(overview.scored.scorer)),
        Format::Github => github::render(&settled().open),
        Format::Json => {
            let mut document = detect::document(overview);
            document["date"] = json!(workspace.settings.today);
            document["registry"] = registry()?.json();
            document["budget"] = budget::json(&listing());
            document["provenance"] = json!(sections::provenance(overview));
            for (key, value) in findings::members(&settled()) {
                document[key] = value;
            }
            json::pretty(document)
        }
    })
}
