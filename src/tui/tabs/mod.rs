//! One file a tab. A tab fills a list and describes the selected item; the screen does the rest.

mod bake;
mod collisions;
mod distribution;
mod findings;
mod live;
mod overlap;
mod synergy;

use color_eyre::Result;
use rustc_hash::FxHashSet;

pub use overlap::{find, reworded};

use super::action::Action;
use super::context::Context;
use super::widgets::Browse;
use crate::model::{Doc, Pair, Phrase, Place};

/// The pair, or the side of one, that the screen was asked to open on.
#[derive(Clone, Debug, Default)]
pub struct Wanted {
    pub native: Option<String>,
    pub component: Option<String>,
}

impl Wanted {
    /// A filter that keeps the pairs with these sides.
    pub fn query(&self) -> String {
        let native = self.native.iter().map(|name| format!("^{}", name.trim_start_matches('/')));
        native.chain(self.component.iter().map(|name| format!("'{name}"))).collect::<Vec<_>>().join(" ")
    }
}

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

    /// Runs in place of `refresh` while another tab is shown, to keep the badge true.
    fn refresh_hidden(&mut self, _cx: &mut Context) {}

    /// Selects `pair`, if this tab lists it.
    fn reveal(&mut self, _pair: &Pair, _cx: &mut Context) -> bool {
        false
    }
}

pub fn all() -> Vec<Box<dyn Tab>> {
    let audits = [bake::tab(), collisions::tab(), distribution::tab(), synergy::tab()];
    overlap::tabs().into_iter().chain(audits).collect()
}

/// Texts to recall, each once, the one with the greatest key first.
fn recent<'a, K: Ord>(texts: impl Iterator<Item = (K, &'a String)>) -> Vec<String> {
    const MOST: usize = 200;
    let mut texts: Vec<_> = texts.collect();
    texts.sort_by(|a, b| b.0.cmp(&a.0));
    let mut seen = FxHashSet::default();
    texts.into_iter().map(|(_, text)| text).filter(|&text| seen.insert(text)).take(MOST).cloned().collect()
}
