//! The listing budget as bars, and from there `apply`, version bumps and the sweep.

mod applying;
mod bars;
mod bumps;
mod detail;
mod measured;
mod sweeping;

use std::cell::Cell;
use std::rc::Rc;

use color_eyre::Result;

use self::bars::{Bar, Subject};
use self::bumps::Bumps;
use self::measured::Measured;
use super::live::Live;
use super::{Offer, Tab};
use crate::host::claude::listing::Stated;
use crate::model::{Doc, Phrase, Place, Tone};
use crate::ops::Workspace;
use crate::ops::apply::Request;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Menu, Shortcut};
use crate::tui::switching::{self, Found};
use crate::tui::widgets::{Browse, List};

/// Context windows in tokens, each with the characters that a token counts for.
const WINDOWS: [(usize, usize, &str); 4] = [
    (200_000, 4, "200k tokens, Claude 3 to 4.6"),
    (200_000, 3, "200k tokens, later models"),
    (1_000_000, 4, "1M tokens, Claude 3 to 4.6"),
    (1_000_000, 3, "1M tokens, later models"),
];

#[derive(Default)]
struct BudgetTab {
    /// Shared with the dialog that picks a window.
    stated: Rc<Cell<Stated>>,
    measured_with: Stated,
    by_entry: bool,
    live: Live<Measured>,
    measured: Option<Measured>,
    list: List<Bar>,
    /// The count beside the title.
    attention: Option<usize>,
    bumps: Bumps,
}

pub fn tab() -> Box<dyn Tab> {
    Box::new(BudgetTab::default())
}

impl BudgetTab {
    fn start_again(&mut self, cx: &Context) {
        self.live.expire();
        self.measured = None;
        self.fill(cx);
    }

    fn measuring(&self) -> impl FnOnce(&Workspace) -> Result<Measured> + Send + use<> {
        let stated = self.measured_with;
        move |workspace| Measured::of(workspace, stated)
    }

    fn take_in(&mut self, measured: Option<Measured>, cx: &mut Context) {
        let bumps_changed = self.bumps.refresh(cx);
        if measured.is_some() || bumps_changed {
            self.measured = measured.or(self.measured.take());
            self.fill(cx);
        }
    }

    fn fill(&mut self, cx: &Context) {
        self.attention = self.measured.as_ref().map(|measured| bars::needing_attention(measured, cx));
        self.list.fill(match &self.measured {
            Some(measured) if self.by_entry => bars::entries(measured),
            Some(measured) => bars::plugins(measured, cx),
            None => Vec::new(),
        });
    }

    fn plugin(&self) -> Option<&str> {
        match &self.list.selected()?.subject {
            Subject::Together | Subject::Saving(_) => None,
            Subject::Plugin(name) => Some(name.as_str()),
            Subject::Entry(entry, _) => Some(entry.origin.as_str()),
        }
    }

    fn pick_window(&self, cx: &mut Context) {
        let stated = |window, bytes_per_token| Stated { window, bytes_per_token, ..Stated::default() };
        let windows = WINDOWS.map(|(window, bytes, label)| (label, stated(Some(window), Some(bytes))));
        let usual = ("The default, or as the install's settings say", Stated::default());
        let choices = Shortcut::numbered(windows.into_iter().chain([usual]));
        let about = Doc::from("The budget is a share of the model's context window.");
        let picked = Rc::clone(&self.stated);
        cx.open(Menu::new(Tone::Heading.of("The context window"), about, choices, move |&stated, _| {
            picked.set(stated);
            Ok(())
        }));
    }
}

impl Tab for BudgetTab {
    fn title(&self) -> &'static str {
        "Budget"
    }

    fn list(&self) -> &dyn Browse {
        &self.list
    }

    fn list_mut(&mut self) -> &mut dyn Browse {
        &mut self.list
    }

    fn refresh(&mut self, cx: &mut Context) {
        let stated = self.stated.get();
        if std::mem::replace(&mut self.measured_with, stated) != stated {
            self.start_again(cx);
        }
        let measured = self.live.poll(cx, "Measuring the listing", self.measuring());
        self.take_in(measured, cx);
    }

    fn refresh_hidden(&mut self, cx: &mut Context) {
        let measured = self.live.poll_hidden(cx, self.measuring());
        self.take_in(measured, cx);
    }

    fn is_counting(&self) -> bool {
        self.attention.is_none() && !self.live.has_failed()
    }

    fn detail(&self, cx: &Context) -> Doc {
        match (&self.measured, self.list.selected().map(|bar| &bar.subject)) {
            (None, _) => self.live.placeholder(cx),
            (Some(measured), Some(Subject::Entry(entry, fate))) => {
                detail::entry(&measured.together.audit, entry, *fate)
            }
            (Some(measured), Some(Subject::Plugin(name))) => detail::plugin(measured, name, cx),
            (Some(_), Some(Subject::Saving(saving))) => detail::saving(saving, cx),
            (Some(measured), _) => detail::together(measured),
        }
    }

    fn summary(&self, _cx: &Context) -> Phrase {
        let question = Tone::Strong.of("Does the model see every description?");
        Phrase::join([question].into_iter().chain(self.measured.as_ref().map(Measured::verdict)), " · ")
    }

    fn actions(&self) -> Vec<Action> {
        use Action::{Apply, Bump, Rewrite, Sweep, View, Window};
        vec![Apply, Bump, Sweep, Rewrite, View, Window]
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let plugin = self.plugin().map(str::to_owned);
        match (action, plugin.as_deref()) {
            (Action::Apply | Action::Rewrite, Some(plugin)) => {
                let rewrite = action == Action::Rewrite;
                let request = Request { plugin: plugin.to_owned(), rewrite, ..Request::default() };
                applying::begin(request, bumps::offer_next(self.bumps.releases(cx), plugin.to_owned()), cx)?
            }
            (Action::Apply | Action::Rewrite, None) => cx.say("Select one plugin of this repository first."),
            (Action::Bump, plugin) => bumps::offer_all(&self.bumps.releases(cx), plugin, cx)?,
            (Action::Sweep, plugin) => sweeping::offer(plugin, cx)?,
            (Action::Window, _) => self.pick_window(cx),
            (Action::View, _) => {
                self.by_entry = !self.by_entry;
                self.fill(cx);
            }
            _ => {}
        }
        Ok(())
    }

    fn offers(&self) -> Vec<Offer> {
        let offer = |action: Action, brief, meaning| Offer { action, name: action.hint(), brief, meaning };
        vec![
            offer(Action::Apply, "one plugin", "write this plugin's rulings into its skills"),
            offer(Action::Bump, "versions", "raise versions and add changelog entries"),
            offer(Action::Sweep, "all plugins", "do both for every plugin, one pull request at a time"),
        ]
    }

    fn place(&self, _cx: &Context) -> Option<Place> {
        match &self.list.selected()?.subject {
            Subject::Entry(entry, _) => entry.place(),
            Subject::Saving(saving) => saving.place(),
            _ => None,
        }
    }

    fn caption(&self) -> Phrase {
        let source =
            |measured: &Measured| if measured.is_repository { "this repository" } else { "installed" };
        Tone::Dim.of(self.measured.as_ref().map_or("", source))
    }

    fn switchables(&self, cx: &Context) -> Vec<Found> {
        let all = cx.workspace.installed.iter().flat_map(|installed| &installed.loadout.components);
        let first = match self.list.selected().map(|bar| &bar.subject) {
            Some(Subject::Saving(saving)) => saving.members.first(),
            Some(Subject::Plugin(name)) => {
                all.filter(|one| one.plugin.is_some()).find(|one| one.origin.source == *name)
            }
            _ => return switching::of_files(self.place(cx).iter().map(|place| place.path.as_path()), cx),
        };
        Vec::from_iter(first.and_then(|one| switching::of_component(one, cx)))
    }

    fn badge(&self, _cx: &Context) -> Option<usize> {
        self.attention
    }
}
