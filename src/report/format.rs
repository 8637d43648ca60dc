//! One result in any format.

use std::path::Path;

use serde::Serialize;

use super::{github, json, markdown, sarif, terminal};
use crate::audit::Audit;
use crate::audit::contest::Contest;
use crate::model::{Doc, Finding, Scorer};
use crate::ops::{Audience, Audited, Checkout};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For reading; coloured on a terminal
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// What a command prints.
pub trait Report {
    /// For people, as text or Markdown.
    fn doc(&self) -> Doc;

    fn json(&self) -> impl Serialize;

    /// For SARIF and annotations, which hold nothing else. Those that fail come first, so that no limit hides them.
    fn findings(&self) -> Vec<Finding> {
        Vec::new()
    }

    /// The findings to annotate, where that is not all of them.
    fn annotations(&self) -> Vec<Finding> {
        self.findings()
    }

    /// What ranked the findings, if anything did.
    fn scorer(&self) -> Option<Scorer> {
        None
    }

    /// What a CI log should say below the annotations.
    fn closing(&self) -> Doc {
        Doc::new()
    }
}

/// Where a report is going.
pub struct Destination<'a> {
    /// Where text wraps.
    pub width: usize,
    /// The repository's root, which the paths of findings start from.
    pub repo: &'a Path,
    pub audience: Audience,
    /// Told what a format had to leave out.
    pub warn: fn(String),
}

impl Destination<'_> {
    pub fn sarif(&self, findings: &[Finding], scorer: Option<Scorer>) -> String {
        let sarif = sarif::render(findings, scorer, &Checkout::around(self.repo, self.audience));
        sarif.notices.into_iter().for_each(self.warn);
        sarif.text
    }

    pub fn annotations(&self, findings: &[Finding]) -> String {
        github::render(findings, &Checkout::around(self.repo, self.audience))
    }
}

pub fn render(report: &impl Report, format: Format, to: &Destination) -> String {
    match format {
        Format::Text => terminal::draw(&report.doc(), to.width),
        Format::Markdown => markdown::draw(&report.doc()),
        Format::Json => json::pretty(report.json()),
        Format::Sarif => to.sarif(&report.findings(), report.scorer()),
        Format::Github => {
            to.annotations(&report.annotations()) + &terminal::draw(&report.closing(), usize::MAX)
        }
    }
}

impl<A: Audit> Report for Audited<A> {
    fn doc(&self) -> Doc {
        let mut doc = self.audit.doc(&self.findings);
        self.findings.turned_off.notice().into_iter().fold(&mut doc, |doc, notice| doc.gap().text(notice));
        doc
    }

    fn json(&self) -> impl Serialize {
        self.audit.json(&self.findings)
    }

    fn findings(&self) -> Vec<Finding> {
        let mut findings = self.findings.open.clone();
        findings.sort_by_key(|finding| !A::fails_on(finding));
        findings
    }

    fn scorer(&self) -> Option<Scorer> {
        self.audit.scorer()
    }

    fn closing(&self) -> Doc {
        let mut doc = Doc::new();
        doc.paragraphs(self.findings.turned_off.notice()).append(self.audit.closing(&self.findings));
        doc
    }
}

impl Report for Contest {
    fn doc(&self) -> Doc {
        Contest::doc(self)
    }

    fn json(&self) -> impl Serialize {
        self
    }
}
