//! The self-check's result. As text it keeps the Python tool's streams, prefixes and summary lines.

use schemars::JsonSchema;
use serde::Serialize;

use super::outcome::{Reached, SelfCheck, SelfCheckStatus};
use crate::audit::findings_json::{SCHEMA, SettledJson};
use crate::audit::settled::Settled;
use crate::model::{Doc, Finding, Phrase, Scorer, Tone, Version};
use crate::store::Problem;
use crate::sys::text;

impl SelfCheck {
    /// For stderr: what was read, then each problem on one line with its fix on the next.
    pub fn diagnostics(&self, findings: &Settled) -> Doc {
        let mut doc = Doc::new();
        let notices = self.what_was_read(findings).into_iter().chain(findings.turned_off.notice());
        notices.fold(&mut doc, |doc, notice| doc.line(Tone::Dim.of(notice)));
        for Problem { finding, .. } in &self.problems {
            entry(&mut doc, Tone::from(finding.severity).of(finding.severity), finding);
        }
        doc
    }

    /// For stdout: the advisories and the summary.
    pub fn results(&self) -> Doc {
        let mut doc = Doc::new();
        for Problem { finding, .. } in &self.advisories {
            entry(&mut doc, Tone::Caution.of("advisory"), finding);
        }
        doc.append(self.summary());
        doc
    }

    pub(super) fn summary(&self) -> Doc {
        let (store, errors, advisories) =
            (text::one_line(&text::slashed(&self.store)), self.errors(), self.advisories.len());
        let rows = if let Reached::Rows(rows) = self.reached { rows } else { 0 };
        let summary = match (self.reached, self.status()) {
            (Reached::NotJson, _) => return Doc::new(),
            (Reached::Invalid(problems), _) => format!("SELF-CHECK broken: {problems} problem(s) in {store}"),
            (_, SelfCheckStatus::Broken) => {
                format!("SELF-CHECK broken: {errors} problem(s), {rows} row(s) checked")
            }
            (Reached::NoStore, _) => format!("degraded: no store at {store}; `skillvet init` creates one"),
            (_, SelfCheckStatus::Ok) => format!("SELF-CHECK ok: {rows} row(s) checked"),
            (_, SelfCheckStatus::Degraded) => {
                format!("SELF-CHECK degraded: {advisories} advisory(ies), {rows} row(s) checked")
            }
        };
        let mut doc = Doc::new();
        doc.line(self.tone().of(summary));
        doc
    }

    pub fn tone(&self) -> Tone {
        match self.status() {
            SelfCheckStatus::Ok => Tone::Good,
            SelfCheckStatus::Degraded => Tone::Caution,
            SelfCheckStatus::Broken => Tone::Bad,
        }
    }

    pub(super) fn what_was_read(&self, findings: &Settled) -> Option<String> {
        let version = self.version.map(|version| format!("; Claude Code {version}")).unwrap_or_default();
        let gate =
            self.scorer.map(|scorer| format!("; {scorer} scorer; {} in the backlog", findings.backlog.len()));
        Some(format!("read {}{version}{}", self.read.as_ref()?, gate.unwrap_or_default()))
    }
}

fn entry(doc: &mut Doc, label: Phrase, finding: &Finding) {
    let place = finding.places.first().map_or_else(String::new, |place| format!("{place}: "));
    let said = text::one_line(&format!("{place}{}: {}", finding.name, finding.detail));
    doc.line(label + format!(": {said} ") + Tone::Dim.of(format_args!("[{}]", finding.rule.id)));
    doc.hanging("  ", format!("fix: {}", finding.fix));
}

#[derive(Serialize, JsonSchema)]
pub struct SelfCheckJson<'a> {
    schema: u8,
    status: SelfCheckStatus,
    store: String,
    store_present: bool,
    /// Null where the store is absent or invalid.
    rows_checked: Option<usize>,
    /// How many findings are errors.
    problems: usize,
    /// How many findings degrade the pass. They come last.
    advisories: usize,
    cli_version: Option<Version>,
    read: Option<&'a str>,
    /// Null without --deny-new.
    scorer: Option<Scorer>,
    #[serde(flatten)]
    settled: SettledJson<'a>,
}

impl<'a> SelfCheckJson<'a> {
    pub fn of(check: &'a SelfCheck, findings: &'a Settled) -> SelfCheckJson<'a> {
        SelfCheckJson {
            schema: SCHEMA,
            status: check.status(),
            store: text::slashed(&check.store),
            store_present: check.reached != Reached::NoStore,
            rows_checked: if let Reached::Rows(rows) = check.reached { Some(rows) } else { None },
            problems: check.errors(),
            advisories: check.advisories.len(),
            cli_version: check.version,
            read: check.read.as_deref(),
            scorer: check.scorer,
            settled: findings.json(),
        }
    }
}
