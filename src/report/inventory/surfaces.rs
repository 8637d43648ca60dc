//! An inventory for reading: what was read, what its counts are worth, and its surfaces class by class.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use strum::VariantArray;

use crate::model::{Class, Doc, Phrase, Source, Surface, Tone, Version};
use crate::native::{CountsAre, Integrity, Inventory, Lane, ReadStatus};
use crate::ops::inventory::Survey;
use crate::report::Report;
use crate::sys::text;

/// The inventory in a phrase: `the shipped catalogue (Claude Code 2.1.358)`.
pub fn described(inventory: &Inventory) -> String {
    let version = inventory.version().map_or("version unknown".into(), String::from);
    format!("{} (Claude Code {version})", inventory.origin)
}

#[derive(Serialize, JsonSchema)]
pub struct IntegrityJson {
    status: ReadStatus,
    cli_version: Option<Version>,
    validated_against: Option<Version>,
    counts_are: CountsAre,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    lanes: BTreeMap<String, LaneJson>,
}

#[derive(Serialize, JsonSchema)]
struct LaneJson {
    status: ReadStatus,
    counts_are: CountsAre,
}

impl IntegrityJson {
    pub fn of(Inventory { integrity, .. }: &Inventory) -> IntegrityJson {
        let Integrity { status, cli_version, validated_against, .. } = *integrity;
        let lanes = integrity.lanes.iter().map(|(&lane, own)| {
            (lane.to_string(), LaneJson { status: own.status, counts_are: integrity.lane_counts_are(lane) })
        });
        let counts_are = integrity.counts_are();
        IntegrityJson { status, cli_version, validated_against, counts_are, lanes: lanes.collect() }
    }
}

/// It has no heading, as several reports hold it.
pub fn integrity(inventory: &Inventory) -> Doc {
    let integrity = &inventory.integrity;
    let row = |lane: Lane| {
        let status = integrity.lane_status(lane);
        let tone = match status {
            ReadStatus::Ok => Tone::Good,
            ReadStatus::Broken => Tone::Bad,
            ReadStatus::Degraded | ReadStatus::Unknown => Tone::Caution,
        };
        [Tone::Native.of(lane), tone.of(status), count(inventory, lane).into()]
    };
    let mut doc = Doc::from(format!("Read {}. Integrity: {}.", described(inventory), integrity.status));
    doc.gap().table(["Lane", "Status", "Surfaces"], 0, inventory.lanes().into_iter().map(row)).gap();
    doc.paragraphs(integrity.explanation().map(|why| format!("Cause: {why}")));
    if let (Some(version), Some(validated)) = (integrity.cli_version, integrity.validated_against)
        && version != validated
    {
        doc.text(format!("It describes {version}, and was validated against {validated}."));
    }
    if integrity.partial && inventory.draws_on(Source::Capture) {
        doc.text("Counts are floors: a capture omits interactive and gated surfaces, and the catalogue lacks the newest of those.");
    } else if integrity.partial {
        doc.text(
            "Counts are floors: no installed build was asked, and the catalogue lacks the newest surfaces.",
        );
    }
    doc
}

/// A broken lane has its cause in place of a count.
fn count(inventory: &Inventory, lane: Lane) -> String {
    let surfaces = inventory.surfaces.iter().filter(|surface| inventory.lane_of(surface) == lane);
    let (internal, public): (Vec<_>, Vec<_>) = surfaces.partition(|surface| surface.internal);
    let counted = match internal.len() {
        0 => public.len().to_string(),
        internal => format!("{}, and {internal} internal", public.len()),
    };
    let problems = inventory.integrity.lanes.get(&lane).map_or(String::new(), |own| own.problems.join("; "));
    match inventory.integrity.lane_counts_are(lane) {
        CountsAre::Totals => counted,
        CountsAre::Floors => format!("at least {counted}"),
        CountsAre::NotReportable if problems.is_empty() => "no count".into(),
        CountsAre::NotReportable => format!("no count: {problems}"),
    }
}

impl Report for Survey {
    /// Internal surfaces are only counted.
    fn doc(&self) -> Doc {
        let mut doc = Doc::titled("Native inventory");
        doc.append(integrity(&self.inventory));
        for &class in Class::VARIANTS {
            let shown = self.inventory.surfaces.iter().filter(|each| each.class == class && !each.internal);
            doc.section(class.heading(), |doc| doc.table(["Name", "Seen", "Description"], 1, shown.map(row)));
        }
        doc
    }

    fn json(&self) -> impl Serialize {
        let mut document = self.inventory.to_json();
        if let Some(crosscheck) = &self.crosscheck {
            document["docs_crosscheck"] = json!(crosscheck);
        }
        document
    }
}

fn row(Surface { name, source, shown_version, markers, aliases, description, .. }: &Surface) -> [Phrase; 3] {
    let mut facts = vec![shown_version.map_or(source.to_string(), |version| format!("{source} {version}"))];
    facts.extend(markers.iter().map(ToString::to_string));
    facts.extend(aliases.iter().map(|alias| format!("alias {alias}")));
    [Tone::Native.of(name), Tone::Dim.of(facts.join(", ")), text::one_line(description).into()]
}
