//! Keeps track of the plugins whose baked text has changed in this session, and offers their bumps.

use color_eyre::Result;

use crate::model::{Doc, Tone};
use crate::ops::Workspace;
use crate::ops::apply::{self, PluginBump};
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::tabs::live::Live;

#[derive(Default)]
pub struct Bumps {
    /// The repository as the screen found it.
    opening: Option<Workspace>,
    live: Live<Vec<String>>,
}

impl Bumps {
    fn opening(&mut self, cx: &Context) -> Workspace {
        self.opening.get_or_insert_with(|| cx.workspace.clone()).clone()
    }

    /// Updates `Session::unreleased`, and says whether it changed.
    pub fn refresh(&mut self, cx: &mut Context) -> bool {
        let opening = self.opening(cx);
        if cx.history.summaries().next().is_none() && cx.session.unreleased.is_empty() {
            return false;
        }
        let names = move |now: &Workspace| Ok(apply::unreleased(&opening, now));
        let Some(names) = self.live.poll(cx, "Checking versions", names) else { return false };
        if names.len() > cx.session.unreleased.len() {
            let hint = Tone::Dim.of(" · ") + cx.key(Action::Bump) + Tone::Dim.of(" on Bake bumps");
            cx.message = cx.message.take().map(|message| message + hint);
        }
        std::mem::replace(&mut cx.session.unreleased, names) != cx.session.unreleased
    }

    /// Shows the bumps and changelog entries that are due when it is called.
    pub fn offer(&mut self, cx: &Context) -> impl Fn(&mut Context) -> Result<()> + Clone + use<> {
        let opening = self.opening(cx);
        move |cx| {
            let (prepared, bumps) = apply::release_all(&opening, &cx.workspace)?;
            if bumps.is_empty() {
                cx.message
                    .get_or_insert("No baked text has changed in this session without a new version.".into());
                return Ok(());
            }
            let mut preface = Doc::from("Users receive an edit only when its plugin's version changes.");
            for PluginBump { plugin, versions } in bumps {
                let step = versions.map(|[old, new]| format!(" {old} → {new}"));
                preface.bullet(
                    Tone::Ours.of(plugin)
                        + step.unwrap_or(" has no version; its users follow its commits".to_owned()),
                );
            }
            cx.review(prepared, preface, |_| Ok(()));
            Ok(())
        }
    }
}
