//! Does each skill arrive, exactly once, where it was meant to?
//!
//! 1. `host::Channels` has what the installer and the plugin loader would do with each file.
//! 2. `delivery` makes one record a file, with the `miss_reason` that keeps it from a channel and the
//!    `Exclusion` that shows it was never meant to ship.
//! 3. `checks` groups the records by cause into findings, each with the channels that it concerns.
//!    `explain` tells one of them step by step.
//! 4. `on_hosts` adds what Codex, Copilot, Gemini and OpenCode make of the same files.
//! 5. A `trial` is what a real program said under `--verify`. `ops` asks it, and adds its findings.

mod arrival;
mod checks;
mod delivery;
mod doc;
mod explain;
mod json;
mod miss_reason;
mod on_hosts;
mod outcome;
pub mod rules;
mod trial;

use serde::Serialize;

pub use arrival::Arrival;
pub use delivery::Delivery;
pub use doc::ReportPart;
pub use json::{DistributionJson, ExplainJson};
pub use on_hosts::Cure;
pub use outcome::{Distribution, reading_findings};
pub use trial::{Program, Remark, Testimony, Trial};

use super::contract::Audit;
use super::settled::Settled;
use crate::host::Channels;
use crate::host::others::OnHost;
use crate::model::{Doc, Finding, Hosts, Rule};
use crate::rank::RankError;
use crate::repo::{Fleet, Shipping};
use crate::sys::text;

pub struct DistributionInput<'a> {
    pub fleet: &'a Fleet,
    pub channels: Channels,
    pub on_hosts: Vec<OnHost>,
    pub shipping: Shipping,
    pub held: Hosts,
    /// Whether the config gives a rule a severity.
    pub is_tuned: &'a dyn Fn(&Rule) -> bool,
}

impl Audit for Distribution {
    type Input<'a> = DistributionInput<'a>;

    /// The fleet's own findings are not among these; see `reading_findings`.
    fn run(input: Self::Input<'_>) -> Result<(Distribution, Vec<Finding>), RankError> {
        let DistributionInput { fleet, channels, mut on_hosts, shipping, held, is_tuned } = input;
        let skills = delivery::records(fleet, &channels);
        let unaudited = on_hosts::align(&mut on_hosts, &skills, &fleet.ignore);
        let is_empty = fleet.components.is_empty() && skills.is_empty();
        let (repository, trials) = (text::file_name(&fleet.root), None);
        let distribution = Distribution {
            repository,
            channels,
            shipping,
            skills,
            on_hosts,
            held,
            unaudited,
            grid: Default::default(),
            is_empty,
            trials,
        };
        let findings = checks::run(fleet, &distribution, is_tuned);
        Ok((distribution, findings))
    }

    fn fails_on(finding: &Finding) -> bool {
        outcome::is_defect(finding)
    }

    fn doc(&self, findings: &Settled) -> Doc {
        doc::report(self, findings)
    }

    fn json<'a>(&'a self, findings: &'a Settled) -> impl Serialize {
        DistributionJson::of(self, findings)
    }

    fn closing(&self, findings: &Settled) -> Doc {
        doc::last_line(self, findings).into()
    }
}
