//! What the screen asks of a tab.

use std::path::PathBuf;

use color_eyre::Result;

use crate::model::{ComponentId, Doc, Finding, Pair, Phrase, Place};
use crate::ops::check::Gate;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::switching::{self, Found};
use crate::tui::widgets::Browse;

/// A decision whose key stays in view below the panes.
pub struct Offer {
    pub action: Action,
    pub name: String,
    /// Two or three words, for a small terminal.
    pub brief: &'static str,
    pub meaning: &'static str,
}

pub trait Tab {
    fn title(&self) -> &'static str;

    fn list(&self) -> &dyn Browse;

    fn list_mut(&mut self) -> &mut dyn Browse;

    /// Runs after every input and job while the tab is shown, so it must be quick when nothing changed.
    fn refresh(&mut self, cx: &mut Context);

    /// The selected item in full. With an empty list: why it is empty, on the whole screen.
    fn detail(&self, cx: &Context) -> Doc;

    /// The line above the list: what was read, and the totals.
    fn summary(&self, cx: &Context) -> Phrase;

    /// What `act` takes, the most used first. Naming `Mark`, `MarkAll` or `Skip` is enough to have them.
    fn actions(&self) -> Vec<Action>;

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()>;

    /// Those of `actions` that decide something.
    fn offers(&self) -> Vec<Offer> {
        Vec::new()
    }

    /// The file of the selected item, to read or edit.
    fn place(&self, _cx: &Context) -> Option<Place> {
        None
    }

    /// The component of the selected item, even one that has gone.
    fn component(&self, cx: &Context) -> Option<ComponentId> {
        component_at(&self.place(cx)?.path, cx)
    }

    /// What could be turned off or on for the selected item, or why not.
    fn switchables(&self, cx: &Context) -> Vec<Found> {
        switching::of_files(self.place(cx).iter().map(|place| place.path.as_path()), cx)
    }

    /// On the border of the detail when not all of it fits: what should never be out of view.
    fn gist(&self, _cx: &Context) -> Phrase {
        Phrase::default()
    }

    /// Beside the title of the list: its order or view.
    fn caption(&self) -> Phrase {
        Phrase::default()
    }

    /// Beside the tab's name: how much waits there.
    fn badge(&self, _cx: &Context) -> Option<usize> {
        None
    }

    /// Whether its first count is still being worked out.
    fn is_counting(&self) -> bool {
        false
    }

    /// Whether room that a wide screen has to spare goes to the file of `place`.
    fn shows_source(&self) -> bool {
        false
    }

    /// Selects a finding of this part of `check`, if the tab lists those, as soon as it has them.
    fn reveal_finding(&mut self, _gate: Gate, _finding: &Finding) -> bool {
        false
    }

    /// Runs in place of `refresh` while another tab is shown, to keep the badge true.
    fn refresh_hidden(&mut self, _cx: &mut Context) {}

    /// Selects `pair`, if this tab lists it.
    fn reveal(&mut self, _pair: &Pair, _cx: &mut Context) -> bool {
        false
    }
}

/// The component whose file, or a copy of it, is at `path`.
pub fn component_at(path: &PathBuf, cx: &Context) -> Option<ComponentId> {
    let mut components = cx.workspace.fleet.components.iter();
    components.find(|one| one.file.path == *path || one.copies.contains(path)).map(|one| one.id.clone())
}
