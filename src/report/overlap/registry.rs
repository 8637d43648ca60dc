//! The state of the store: what is due, what is not baked yet, and what does not check out.

use serde_json::{Value, json};

use super::outline::Block;
use crate::audit::overlap::recheck::RulingStatus;
use crate::bake;
use crate::model::{Pair, Row};
use crate::ops::Workspace;
use crate::store::Problem;
use crate::sys::text;

pub struct Registry<'a> {
    workspace: &'a Workspace,
    due: Vec<(&'a Row, RulingStatus)>,
    unchecked: usize,
    unbaked: Vec<(&'a Row, Vec<String>)>,
    problems: Vec<Problem>,
}

impl<'a> Registry<'a> {
    pub fn of(workspace: &'a Workspace, problems: Vec<Problem>) -> Registry<'a> {
        let rows = || workspace.store.iter().flat_map(|store| store.rows());
        let (due, current): (Vec<_>, Vec<_>) =
            rows().zip(workspace.standings()).partition(|(_, standing)| standing.is_due());
        Registry {
            workspace,
            due,
            unchecked: current.iter().filter(|(_, standing)| !standing.unchecked.is_empty()).count(),
            unbaked: rows()
                .map(|row| (row, missing_text(row)))
                .filter(|(_, missing)| !missing.is_empty())
                .collect(),
            problems,
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let settings = &self.workspace.settings;
        let path = text::slashed(settings.shown(&settings.store));
        let Some(store) = &self.workspace.store else {
            return vec![Block::Prose(format!(
                "No store at `{path}`, so this run is report-only. `skillvet init` creates one."
            ))];
        };
        let mut blocks = vec![Block::Prose(format!(
            "`{path}` holds {} and {}, with {} in the backlog. Due for recheck: {}. Unchecked, for want of a text from the same source to compare: {}.",
            text::count(store.rows().count(), "row"),
            text::count(store.dismissals().count(), "dismissal"),
            store.backlog().count(),
            self.due.len(),
            self.unchecked,
        ))];
        let item =
            |row: &Row, aside: String, lines| Block::Item { name: row.pair().to_string(), aside, lines };
        let due = self.due.iter().map(|(row, standing)| {
            let trigger = format!("Trigger, which is yours to judge: {}", row.recheck.trigger);
            item(row, standing.said(), vec![trigger])
        });
        let unbaked = self
            .unbaked
            .iter()
            .map(|(row, missing)| item(row, format!("no {}", missing.join(", no ")), Vec::new()));
        let problems = self.problems.iter().map(|Problem { finding, .. }| Block::Item {
            name: finding.name.clone(),
            aside: format!("{}[{}]", finding.severity, finding.rule.id),
            lines: vec![finding.detail.clone()],
        });
        let lists: [(&str, Vec<Block>); 3] = [
            ("Due for recheck", due.collect()),
            ("Not baked yet (`skillvet apply PLUGIN`)", unbaked.collect()),
            ("Not verified by the self-check", problems.collect()),
        ];
        for (title, items) in lists.into_iter().filter(|(_, items)| !items.is_empty()) {
            blocks.push(Block::Subsection(title.to_owned()));
            blocks.extend(items);
        }
        blocks
    }

    /// `null` with no store.
    pub fn json(&self) -> Value {
        let Some(store) = &self.workspace.store else { return Value::Null };
        let about = |row: &Row, key: &str, value: Value| {
            let Pair { native, component, class } = row.pair();
            json!({ "native": native, "class": class, "component": component, "trigger": row.recheck.trigger, key: value })
        };
        let changes = |standing: &RulingStatus| standing.changes.iter().map(ToString::to_string).collect();
        json!({
            "rows": store.rows().count(),
            "dismissals": store.dismissals().count(),
            "backlog": store.backlog().count(),
            "unchecked": self.unchecked,
            "recheck": self.due.iter().map(|(row, standing)| about(row, "changes", changes(standing))).collect::<Value>(),
            "unbaked": self.unbaked.iter().map(|(row, missing)| about(row, "missing", json!(missing))).collect::<Value>(),
            "problems": self.problems.iter().map(|problem| crate::report::findings::object(&problem.finding)).collect::<Value>(),
        })
    }
}

/// The text that a row may have and has not.
fn missing_text(row: &Row) -> Vec<String> {
    bake::missing_parts(row).map(|piece| piece.to_string()).collect()
}
