//! One file a tab. A tab fills a list and describes the selected item; the screen does the rest.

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

pub use check::CheckPage;
pub use tab::{Offer, Tab};

use audit_tab::AuditTab;
use collisions::CollisionsView;
use distribution::DistributionView;
use overlap::{QueueTab, RulingsTab};
use synergy::SynergyView;

pub fn all() -> Vec<Box<dyn Tab>> {
    vec![
        Box::new(QueueTab::default()),
        Box::new(RulingsTab::default()),
        budget::tab(),
        AuditTab::<CollisionsView>::boxed(),
        AuditTab::<DistributionView>::boxed(),
        AuditTab::<SynergyView>::boxed(),
    ]
}
