//! What was read and what its counts are worth. These have no heading, as several reports hold them.

use serde_json::{Map, Value, json};

use crate::model::{Source, markdown};
use crate::native::{CountsAre, Inventory, Lane, Status};
use crate::report::style::{self, BAD, CAUTION, GOOD, paint};
use crate::sys::text;

/// The inventory in a phrase: `the shipped catalogue (Claude Code 2.1.358)`.
pub fn described(inventory: &Inventory) -> String {
    let version = inventory.version().map_or("version unknown".into(), String::from);
    format!("{} (Claude Code {version})", inventory.origin)
}

/// The `integrity` member of `detect` and `report`.
pub fn integrity_json(inventory: &Inventory) -> Value {
    let integrity = &inventory.integrity;
    let mut block = json!({
        "status": integrity.status,
        "cli_version": integrity.cli_version,
        "validated_against": integrity.validated_against,
        "counts_are": integrity.counts_are(),
    });
    if !integrity.lanes.is_empty() {
        let lanes = integrity.lanes.iter().map(|(&lane, own)| {
            (lane.to_string(), json!({ "status": own.status, "counts_are": integrity.lane_counts_are(lane) }))
        });
        block["lanes"] = lanes.collect::<Map<_, _>>().into();
    }
    block
}

pub fn integrity_text(inventory: &Inventory) -> String {
    let mut out = style::paragraph(2, &opening(inventory));
    for lane in inventory.lanes() {
        let status = status(inventory, lane);
        let colour = match status {
            Status::Ok => GOOD,
            Status::Broken => BAD,
            Status::Degraded | Status::Unknown => CAUTION,
        };
        let status = paint(colour, format_args!("{:<8}", status.to_string()));
        out +=
            &format!("    {:<18} {status}  {}\n", lane.to_string(), text::one_line(&count(inventory, lane)));
    }
    out + &caveats(inventory).iter().map(|caveat| style::paragraph(2, caveat)).collect::<String>()
}

pub fn integrity_markdown(inventory: &Inventory) -> String {
    let mut out =
        format!("{}\n\n| Lane | Status | Surfaces |\n|---|---|---|\n", markdown::prose(&opening(inventory)));
    for lane in inventory.lanes() {
        out += &format!(
            "| `{lane}` | {} | {} |\n",
            status(inventory, lane),
            markdown::cell(&count(inventory, lane))
        );
    }
    out + &caveats(inventory)
        .iter()
        .map(|caveat| format!("\n{}\n", markdown::prose(caveat)))
        .collect::<String>()
}

fn opening(inventory: &Inventory) -> String {
    format!("Read {}. Integrity: {}.", described(inventory), inventory.integrity.status)
}

fn status(inventory: &Inventory, lane: Lane) -> Status {
    match inventory.integrity.lanes.get(&lane) {
        _ if inventory.integrity.is_broken(lane) => Status::Broken,
        Some(own) => own.status,
        None => inventory.integrity.status,
    }
}

/// A broken lane has its cause in place of a count.
fn count(inventory: &Inventory, lane: Lane) -> String {
    let (internal, public): (Vec<_>, Vec<_>) = inventory
        .surfaces
        .iter()
        .filter(|surface| inventory.lane_of(surface) == lane)
        .partition(|surface| surface.internal);
    let counted = match internal.len() {
        0 => public.len().to_string(),
        internal => format!("{}, and {internal} internal", public.len()),
    };
    match inventory.integrity.lane_counts_are(lane) {
        CountsAre::Totals => counted,
        CountsAre::Floors => format!("at least {counted}"),
        CountsAre::NotReportable => {
            match inventory.integrity.lanes.get(&lane).filter(|own| !own.problems.is_empty()) {
                Some(own) => format!("no count: {}", own.problems.join("; ")),
                None => "no count".into(),
            }
        }
    }
}

fn caveats(inventory: &Inventory) -> Vec<String> {
    let integrity = &inventory.integrity;
    let mut caveats: Vec<String> =
        integrity.explanation().map(|why| format!("Cause: {why}")).into_iter().collect();
    if let (Some(version), Some(validated)) = (integrity.cli_version, integrity.validated_against)
        && version != validated
    {
        caveats.push(format!("It describes {version}, and was validated against {validated}."));
    }
    if integrity.partial {
        let captured = inventory.sources().any(|(source, _)| source == Source::Capture);
        caveats.push(String::from(if captured {
            "Counts are floors: a capture omits interactive and gated surfaces, and the catalogue lacks the newest of those."
        } else {
            "Counts are floors: no installed build was asked, and the catalogue lacks the newest surfaces."
        }));
    }
    caveats
}
