//! `collisions --host` and `why --host`: what other hosts make of their folders on this machine.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::answer::HostAnswer;
use super::json::LoadoutJson;
use super::trouble::{Occurrence, Way};
use crate::audit::collision::keep_findings_on;
use crate::audit::{Audit, SCHEMA, Settled, SettledJson};
use crate::host::others;
use crate::host::others::machine::{OnMachine, PassedOver};
use crate::model::{Doc, Finding, Host, Hosts, Severity};
use crate::rank::RankError;
use crate::repo::rules::unreadable;
use crate::sys::text;

pub struct HostCollisions {
    machines: Vec<OnMachine>,
    /// One for each of `machines`, once a name has been asked about.
    answers: Vec<HostAnswer>,
}

#[derive(Serialize, JsonSchema)]
pub struct HostCollisionsJson<'a> {
    schema: u8,
    hosts: BTreeMap<Host, HostOnMachineJson<'a>>,
    #[serde(flatten)]
    settled: SettledJson<'a>,
}

#[derive(Serialize, JsonSchema)]
struct HostOnMachineJson<'a> {
    /// The one that is modelled, whichever is installed.
    version: &'static str,
    /// Those of its folders that exist.
    folders: Vec<String>,
    #[serde(flatten)]
    loadout: LoadoutJson<'a>,
    /// Only for a name.
    answer: Option<&'a HostAnswer>,
}

impl HostCollisions {
    /// Answers for one name, and keeps only the findings that bear on it.
    pub fn narrow(
        &mut self,
        name: &str,
        passed_over: impl Fn(&OnMachine) -> Vec<PassedOver>,
        findings: &mut Settled,
    ) {
        let answer = |machine: &OnMachine| HostAnswer::of(name, &machine.loadout, &passed_over(machine));
        self.answers = self.machines.iter().map(answer).collect();
        keep_findings_on(self.answers.iter().flat_map(HostAnswer::holders), findings);
    }
}

impl Audit for HostCollisions {
    /// All four hosts, so that a finding has one name whichever are asked about, and those that are.
    type Input<'a> = (Vec<OnMachine>, &'a Hosts);

    fn run((mut machines, asked): Self::Input<'_>) -> Result<(HostCollisions, Vec<Finding>), RankError> {
        let occurrences =
            machines.iter().flat_map(|machine| Occurrence::all(&machine.loadout, Way::Installed));
        let mut findings = Vec::new();
        super::findings::report(&Vec::from_iter(occurrences), asked, |_| None, &mut findings);
        machines.retain(|machine| asked.contains(machine.loadout.host));
        let errors = machines.iter().flat_map(|machine| &machine.unreadable);
        findings.extend(errors.map(|error| unreadable(&error.path, error)));
        Finding::sort(&mut findings);
        findings.dedup();
        Ok((HostCollisions { machines, answers: Vec::new() }, findings))
    }

    fn fails_on(finding: &Finding) -> bool {
        finding.fails(finding.severity != Severity::Note)
    }

    fn doc(&self, findings: &Settled) -> Doc {
        let hosts: Hosts = self.machines.iter().map(|machine| machine.loadout.host).collect();
        let mut doc = if self.answers.is_empty() {
            Doc::titled(format!("Collisions on {}", hosts.titles()))
        } else {
            Doc::new()
        };
        self.answers.iter().fold(&mut doc, |doc, answer| doc.append(answer.doc()).gap());
        self.machines
            .iter()
            .fold(&mut doc, |doc, machine| doc.field(machine.loadout.host.title(), read(machine)));
        doc.section("Findings", |doc| doc.findings(&findings.open));
        if self.answers.is_empty() {
            doc.gap().text(findings.tally());
        }
        doc
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        let host = |(index, OnMachine { loadout, folders, .. }): (usize, &'a OnMachine)| {
            let (version, folders) =
                (others::table(loadout.host).version, folders.iter().map(|it| text::slashed(it)).collect());
            let answer = self.answers.get(index);
            (loadout.host, HostOnMachineJson { version, folders, loadout: LoadoutJson::of(loadout), answer })
        };
        HostCollisionsJson {
            schema: SCHEMA,
            hosts: self.machines.iter().enumerate().map(host).collect(),
            settled: findings.json(),
        }
    }
}

/// What was read for one host, and how far that can be trusted.
fn read(OnMachine { loadout, folders, plugins, .. }: &OnMachine) -> String {
    let table = others::table(loadout.host);
    let places =
        folders.iter().map(|folder| text::slashed(folder)).chain(text::counts([(*plugins, "plugin")]));
    let loaded = text::count(loadout.loaded_names().len(), "skill");
    let read = match text::list_first(usize::MAX, places) {
        none if none.is_empty() => "none of its folders of skills exists".to_owned(),
        places => format!("{loaded} from {places}"),
    };
    let trust =
        if table.asks_for_trust { "; a project's folders count only once you have trusted it" } else { "" };
    let cut = if loadout.is_cut_short { "; it stops searching before it has seen every folder" } else { "" };
    format!("{read} (as version {} reads them){trust}{cut}", table.version)
}
