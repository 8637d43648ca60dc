//! The tabs. Each fills a list and describes the selected item; the screen does the rest.
//!
//! `all` lists those in the bar. `check` and `why` are pages, which are drawn the same way and opened by a key.
//! `tab` is the trait, `live` keeps a slow result current, and `audit_tab` with `finding_entry` is the tab of any audit.

mod audit_tab;
mod budget;
mod check;
mod collisions;
mod distribution;
mod finding_entry;
mod live;
mod overlap;
mod sentence_form;
mod synergy;
mod tab;
mod why;

pub use check::CheckPage;
pub use tab::{Offer, Tab};
pub use why::WhyPage;

use audit_tab::AuditTab;
use collisions::CollisionsView;
use distribution::DistributionView;
use overlap::{QueueTab, RulingsTab};
use synergy::SynergyView;

/// What is installed is distributed to nobody.
pub fn all(is_installed: bool) -> Vec<Box<dyn Tab>> {
    let tabs = [
        Some(Box::new(QueueTab::default()) as Box<dyn Tab>),
        Some(Box::new(RulingsTab::default())),
        Some(budget::tab()),
        Some(AuditTab::<CollisionsView>::boxed()),
        (!is_installed).then(AuditTab::<DistributionView>::boxed),
        Some(AuditTab::<SynergyView>::boxed()),
    ];
    tabs.into_iter().flatten().collect()
}
