//! Keeps track of the plugins that are owed a new version, and offers their bumps.

use color_eyre::Result;

use crate::model::{Doc, Tone};
use crate::ops::apply::release::{Bumping, PluginBump, Releases};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::tabs::live::Live;

#[derive(Default)]
pub struct Bumps {
    releases: Option<Releases>,
    live: Live<Vec<String>>,
}

impl Bumps {
    pub fn releases(&mut self, cx: &Context) -> Releases {
        self.releases.get_or_insert_with(|| Releases::new(cx.workspace.clone())).clone()
    }

    /// Updates `Session::unreleased`, and says whether it changed.
    pub fn refresh(&mut self, cx: &mut Context) -> bool {
        let releases = self.releases(cx);
        if cx.workspace.store.is_none() && cx.session.unreleased.is_empty() {
            return false;
        }
        let Some(names) = self.live.poll_quietly(cx, move |now| Ok(releases.owed(now)?)) else {
            return false;
        };
        if names.len() > cx.session.unreleased.len() && cx.has_changes() {
            let hint = Tone::Dim.of(" · ") + cx.key(Action::Bump) + Tone::Dim.of(" on Budget bumps");
            cx.message = cx.message.take().map(|message| message + hint);
        }
        std::mem::replace(&mut cx.session.unreleased, names) != cx.session.unreleased
    }
}

/// Shows the bump of every plugin that is owed one, or says why there is none.
pub fn offer_all(releases: &Releases, selected: Option<&str>, cx: &mut Context) -> Result<()> {
    match releases.bump(&cx.workspace, None)? {
        bumping if bumping.plugins.is_empty() => {
            let why = releases.why_no_bump(&cx.workspace, selected)?;
            cx.say(format!("Nothing to do: {}.", text::one_line(&why)));
        }
        bumping => review(bumping, cx),
    }
    Ok(())
}

/// What follows a change to the plugin's skills.
pub fn offer_next(releases: Releases, plugin: String) -> impl Fn(&mut Context) -> Result<()> + Clone {
    move |cx| {
        let bumping = releases.bump(&cx.workspace, Some(&plugin))?;
        if !bumping.plugins.is_empty() {
            review(bumping, cx);
        }
        Ok(())
    }
}

fn review(Bumping { prepared, plugins }: Bumping, cx: &mut Context) {
    let mut preface = Doc::from("Users receive an edit only when its plugin's version changes.");
    for PluginBump { plugin, versions } in plugins {
        let step = versions.map(|[old, new]| format!(" {old} → {new}"));
        let step = step.unwrap_or(" needs no bump; only the changelog is added to".to_owned());
        preface.bullet(Tone::Ours.of(plugin) + step);
    }
    cx.review(prepared, preface, |_| Ok(()));
}
