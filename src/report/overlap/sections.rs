//! The five sections of the report.

use strum::VariantArray;

use super::outline::{Block, Outline};
use super::registry::Registry;
use crate::audit::budget::Budget;
use crate::audit::overlap::{Candidate, PairResolver, Recommender};
use crate::model::{Class, Marker};
use crate::native::CountsAre;
use crate::ops::Overview;
use crate::report::{budget, inventory};
use crate::sys::text;

pub fn outline(overview: &Overview, registry: &Registry, listing: &Budget) -> Outline {
    let workspace = &overview.workspace;
    let native = &workspace.inventory;
    let mut blocks = vec![
        Block::Section("Detection integrity"),
        Block::Drawn {
            text: inventory::integrity_text(native),
            markdown: inventory::integrity_markdown(native),
        },
        Block::Section("Overlap candidates"),
    ];
    blocks.extend(candidates(overview));
    blocks.push(Block::Section("Registry state"));
    blocks.extend(registry.blocks());
    blocks.push(Block::Section("Budget exposure"));
    blocks.push(Block::Drawn { text: budget::text(listing), markdown: budget::markdown(listing) });
    blocks.push(Block::Section("Provenance"));
    blocks.extend(provenance(overview).into_iter().map(Block::Prose));

    let name = workspace.fleet.root.file_name().unwrap_or_default().to_string_lossy();
    Outline { title: format!("Native overlap: {name}, {}", workspace.settings.today), blocks }
}

fn candidates(overview: &Overview) -> Vec<Block> {
    let Overview { workspace, detection, scored, .. } = overview;
    let (resolver, ranking) = (workspace.resolver(), workspace.settings.ranking);
    let floor = if resolver.inventory.integrity.counts_are() == CountsAre::Totals { "" } else { "at least " };
    let mut opening = format!(
        "Waiting for a ruling: {floor}{} ({} scorer, threshold {:.2}, top {} for each surface).",
        text::count(detection.open().count(), "pair"),
        scored.scorer,
        ranking.threshold,
        ranking.top_k,
    );
    if detection.beyond_top_k > 0 {
        opening += &format!(" A higher `--top-k` shows {} more.", detection.beyond_top_k);
    }
    if workspace.fleet.components.is_empty() {
        opening =
            "NO COMPONENTS: no skill, agent or command was found, so nothing was compared. Check `--repo`."
                .to_owned();
    }
    let recommender = Recommender::new(resolver, workspace.store.as_ref(), &detection.candidates);
    let mut blocks = vec![Block::Prose(opening)];
    for &class in Class::VARIANTS {
        let mut lane: Vec<&Candidate> =
            detection.candidates.iter().filter(|one| one.pair.class == class).collect();
        lane.sort_by(|a, b| b.score.unwrap_or(0.0).total_cmp(&a.score.unwrap_or(0.0)));
        let ruled =
            detection.existing.iter().filter(|ruled| ruled.pair.class == class).map(|ruled| Block::Item {
                name: ruled.pair.to_string(),
                aside: format!("ruled {}", ruled.verdict),
                lines: Vec::new(),
            });
        let items: Vec<Block> = lane
            .into_iter()
            .map(|one| candidate(overview, &resolver, &recommender, one))
            .chain(ruled)
            .collect();
        if !items.is_empty() {
            blocks.push(Block::Subsection(class.heading().to_owned()));
            blocks.extend(items);
        }
    }
    blocks
}

fn candidate(
    overview: &Overview,
    resolver: &PairResolver,
    recommender: &Recommender,
    candidate: &Candidate,
) -> Block {
    let surface = candidate.surface(resolver);
    let state = match candidate.store_verdict {
        Some(verdict) => format!("ruled {verdict}"),
        None if candidate.component.is_none() => "ORPHANED".to_owned(),
        None if candidate.resurfaced.is_some() => "RESURFACED".to_owned(),
        None => "NEW".to_owned(),
    };
    let facts = [
        Some(state),
        candidate.score.map(|score| format!("{score:.2}")),
        Some(candidate.origin().to_string()),
        surface.map(|surface| format!("invocable by {}", surface.invocable_by())),
        surface.filter(|surface| !surface.markers.is_empty()).map(|surface| Marker::list(&surface.markers)),
        candidate.recommended_integration(resolver).map(|label| format!("integration: {label}")),
    ];
    let mut lines: Vec<String> =
        surface.map(|surface| format!("theirs: {}", surface.description)).into_iter().collect();
    lines.extend(candidate.component(resolver).map(|component| format!("ours: {}", component.description)));
    lines.extend(candidate.grounds(resolver, &overview.scored, &candidate.why(&overview.scored)));
    let recommendation = recommender.recommend(candidate);
    lines.extend(
        recommendation.map(|one| format!("recommendation, not a verdict: {} ({})", one.label(), one.grounds)),
    );
    Block::Item {
        name: candidate.pair.to_string(),
        aside: facts.into_iter().flatten().collect::<Vec<_>>().join(" · "),
        lines,
    }
}

/// Where each part came from, and what the run could not resolve.
pub fn provenance(overview: &Overview) -> Vec<String> {
    let Overview { workspace, detection, scored, .. } = overview;
    let mut lines = vec![
        format!(
            "Native side: {}. It says where and when a surface was seen, never that it is available.",
            inventory::described(&workspace.inventory)
        ),
        format!("Our side: {}, read from the repository.", workspace.fleet.summary()),
        format!(
            "Candidates: the {} scorer, shared names, and {}.",
            scored.scorer,
            text::count(workspace.seeds.len(), "seeded pair")
        ),
    ];
    lines.extend(
        workspace
            .fleet
            .findings
            .iter()
            .map(|finding| format!("Not resolved: `{}`: {}", finding.name, finding.detail)),
    );
    let orphans = detection.orphaned.iter().map(|orphan| orphan.dismissal.pair());
    lines
        .extend(orphans.map(|pair| {
            format!("Not resolved: the dismissal of `{pair}` names something that is not here.")
        }));
    lines
}
