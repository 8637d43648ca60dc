//! The changes that a person can ask for.

use super::draft::{Dismissing, RulingDraft};
use crate::model::{Acceptance, BacklogEntry, ComponentId, Dismissal, Pair, Project, Row};

/// The pair of an existing ruling is given as the store has it.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Makes whichever of the store, the view and the pin is missing, and sets the backlog if given.
    Init {
        backlog: Option<Vec<BacklogEntry>>,
    },
    /// Verdicts on both sides as they are today, each in place of any ruling on its pair, and in the
    /// same step the dismissal of other pairs.
    Rule(Vec<RulingDraft>, Dismissing),
    /// This row in place of the one for its pair. What it was ruled on stays.
    Amend(Box<Row>),
    Dismiss(Dismissing),
    /// This dismissal in place of the one for its pair.
    AmendDismissal(Box<Dismissal>),
    /// These rows and dismissals still hold for both sides as they are today.
    Reverify(Vec<Pair>),
    /// Removes the rulings and what they baked. A pair that still scores returns to the queue.
    Delete(Vec<Pair>),
    /// Removes the ruling and seeds its pair, for one that would not return to the queue by its score.
    Reopen(Pair),
    Repoint {
        pairs: Vec<Pair>,
        to: ComponentId,
    },
    /// Gives up a superseded component: the ruling stays, and the skill may be deleted.
    Retire(Pair),
    /// Adds the pair to those that are listed whatever their score.
    Seed(Pair),
    Accept(StoreKind, Vec<Acceptance>),
    /// Removes this acceptance, as the store has it.
    Unaccept(StoreKind, Box<Acceptance>),
    /// Renders the view again.
    Regenerate,
}

/// Which store a ruling on a finding goes to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum StoreKind {
    #[default]
    Repository,
    /// For what is installed on this machine, as seen from one project.
    Private(Project),
}

impl Edit {
    /// `None` for a ruling on a pair, which goes to the store of the fleet that it is about.
    pub(super) fn store_kind(&self) -> Option<&StoreKind> {
        if let Edit::Accept(store_kind, _) | Edit::Unaccept(store_kind, _) = self {
            Some(store_kind)
        } else {
            None
        }
    }
}
