use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::plugins::{self, Row};
use crate::audit::collision::rules::DESCRIPTION_OVERLAP;
use crate::audit::collision::{self, Answer, Cluster, Holder};
use crate::host::claude::assets::{AssetClass, Presence};
use crate::host::claude::machine::Installed;
use crate::host::loaded::{InstalledComponent, Status};
use crate::model::{Finding, Kind};
use crate::ops::collisions::{Collisions, Subject};
use crate::report::{self, findings};
use crate::sys::text;

pub fn render(report: &Collisions) -> String {
    let clusters: FxHashMap<&str, &Cluster> =
        report.clusters.iter().map(|cluster| (cluster.name.as_str(), cluster)).collect();
    let mut json = Value::Object(findings::members(&report.settled));
    json["findings"] = super::by_rule(report).into_iter().map(|one| finding(one, &clusters)).collect();
    json["schema"] = json!(1);
    json["locations"] = json!(super::locations(report));
    json["overlap_threshold"] = json!(report.overlap);
    json["counts_are"] = json!(if super::is_partial(report) { "floors" } else { "totals" });
    json["scorer"] = json!(report.scorer);
    json["inventory"] = json!(report.inventory);
    for (key, kind) in [("skills", Kind::Skill), ("commands", Kind::Command), ("agents", Kind::Agent)] {
        json[key] = json!(super::count(report, kind));
    }
    if let Subject::Installed(installed) = &report.subject {
        let read = installed.components.iter().filter(|one| one.status != Status::PluginOff);
        json["components"] = read.map(|one| component(one, installed)).collect();
        json["plugins"] = plugins::rows(report).iter().map(plugin).collect();
        json["drift"] = plugins::drift_counts(report).into_iter().collect();
    }
    if let Some(asked) = &report.answer {
        json["answer"] = answer(asked);
    }
    report::json::pretty(json)
}

fn finding(finding: &Finding, clusters: &FxHashMap<&str, &Cluster>) -> Value {
    let mut object = findings::object(finding);
    object["winner"] = json!(super::winner(finding));
    if let Some(cluster) =
        clusters.get(finding.subject.as_str()).filter(|_| *finding.rule == DESCRIPTION_OVERLAP)
    {
        object["score"] = json!(cluster.score);
        object["words"] = json!(cluster.words);
        object["members"] = cluster
            .members
            .iter()
            .map(|member| json!({ "name": member.name, "boundary": member.boundary }))
            .collect();
    }
    object
}

fn component(one: &InstalledComponent, installed: &Installed) -> Value {
    let instead = match one.status {
        Status::LostTo(index) | Status::SameFileAs(index) => {
            Some(text::slashed(&installed.components[index].path))
        }
        _ => None,
    };
    json!({
        "name": one.name,
        "kind": one.kind,
        "level": one.origin.level.to_string(),
        "source": one.origin.source,
        "path": text::slashed(&one.path),
        "spellings": one.spellings,
        "status": one.status.to_string(),
        "instead": instead,
    })
}

fn plugin(row: &Row) -> Value {
    let plugin = row.plugin;
    let class = |&class: &AssetClass| {
        let assets = match plugin.assets.presence(class) {
            Presence::Absent => json!("ABSENT"),
            Presence::NotRead => Value::Null,
            Presence::Unreadable => json!("UNREADABLE"),
            Presence::Present(_) => assets(row, class),
        };
        (class.to_string(), assets)
    };
    json!({
        "id": plugin.id,
        "namespace": plugin.namespace,
        "version": row.version(),
        "scope": plugin.install.as_ref().map(|install| install.scope().to_string()),
        "state": plugin.state.to_string(),
        "state_detail": collision::explain_state(plugin),
        "path": plugin.folder.as_deref().map(text::slashed),
        "description": plugin.assets.description,
        "keywords": plugin.assets.keywords,
        "drift": row.drift.map(|drift| drift.label()),
        "drift_detail": row.drift.map(collision::explain_drift),
        "assets": AssetClass::VARIANTS.iter().map(class).collect::<Map<_, _>>(),
    })
}

fn assets(row: &Row, class: AssetClass) -> Value {
    let assets = &row.plugin.assets;
    let described = |one: &&InstalledComponent| {
        json!({
            "name": one.name,
            "description": one.document.description(),
            "allowed_tools": plugins::allowed_tools(one),
            "model": one.document.fields.text("model"),
        })
    };
    match class {
        AssetClass::Mcp => assets.servers.iter().map(|server| json!({ "name": server.name })).collect(),
        AssetClass::Hooks => assets
            .hooks
            .iter()
            .map(|hook| json!({ "name": hook.event, "matcher": hook.written, "runs": hook.action() }))
            .collect(),
        _ => row.components.iter().filter(|one| AssetClass::of(one.kind) == class).map(described).collect(),
    }
}

fn answer(answer: &Answer) -> Value {
    let holder = |holder: &Holder| json!({ "what": holder.what, "path": holder.path.as_deref().map(text::slashed), "fate": holder.fate });
    json!({
        "name": answer.name,
        "free": answer.is_free,
        "runs": answer.runs.as_ref().map(holder),
        "others": answer.others.iter().map(holder).collect::<Value>(),
    })
}
