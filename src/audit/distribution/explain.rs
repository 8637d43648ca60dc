//! One skill's fate in each channel, step by step.

use strum::VariantArray;

use super::delivery::InstallerFate;
use super::{Delivery, Distribution};
use crate::host::claude::ListedPlugin;
use crate::host::installer::{self, Outcome, Step};
use crate::model::{Doc, Document, Reading, Tone};
use crate::sys::text;

impl Distribution {
    /// The fate of one file in both channels, and on the hosts that are held.
    pub fn explain(&self, skill: &Delivery) -> Doc {
        let mut doc = Doc::titled(format!("{} ({})", skill.name, text::slashed(&skill.path)));
        doc.paragraphs(set_aside(skill));
        let channels = [
            ("npx skills add", skill.offered(), self.installer_steps(skill)),
            ("Claude Code plugins", !skill.loads.is_empty(), self.plugin_steps(skill)),
        ];
        for (channel, arrives, steps) in channels {
            let result = if arrives { Tone::Good.of("arrives") } else { Tone::Bad.of("does not arrive") };
            numbered(doc.gap().text(Tone::Strong.of(channel) + ": " + result), steps);
        }
        for on_host in self.held_hosts() {
            doc.gap().text(Tone::Strong.of(on_host.host.title())).paragraphs(self.host_story(on_host, skill));
        }
        doc
    }

    /// A row of the screen's grid: the story of each cell, the worst first, and then the steps of each channel.
    pub fn cell_stories(&self, row: usize) -> Doc {
        let skill = &self.skills[row];
        let mut doc = Doc::new();
        doc.paragraphs(set_aside(skill));
        let (installer, plugins) = (self.installer_steps(skill), self.plugin_steps(skill));
        let results = [("npx", &installer), ("plugin", &plugins)]
            .map(|(title, steps)| (title, Vec::from_iter(steps.last().cloned())));
        let on_hosts = self.on_hosts.iter().map(|it| (it.host.title(), self.host_story(it, skill)));
        let mut cells = Vec::from_iter(self.cells(row).iter().zip(results.into_iter().chain(on_hosts)));
        cells.sort_by_key(|(arrival, _)| **arrival);
        for (arrival, (title, story)) in cells {
            doc.fields(&format!("{} {title}", arrival.mark().1), story);
        }
        for (title, steps) in
            [("npx skills add, step by step", installer), ("Plugins, step by step", plugins)]
        {
            if steps.len() > 1 {
                numbered(doc.gap().text(Tone::Strong.of(title)), steps);
            }
        }
        doc
    }

    /// A sentence for each step. The last is the result.
    pub(super) fn installer_steps(&self, skill: &Delivery) -> Vec<String> {
        let mut steps = Vec::new();
        for &step in Step::VARIANTS {
            let found = matches!(skill.fate, InstallerFate::Reached(at, _) if at == step);
            let result = match self.channels.search.last_step {
                _ if found => "found here",
                Some(Step::Root) => "another skill is there, so the search ends",
                Some(last) if step > last => "not searched, as other skills were found",
                _ => "not found",
            };
            steps.push(format!("{}: {result}.", place(step)));
            if found || self.channels.search.last_step == Some(Step::Root) {
                break;
            }
        }
        let is_reached = matches!(skill.fate, InstallerFate::Reached(..));
        match skill.document.as_deref().map(installer::judge) {
            Some(Ok(name)) if is_reached => {
                steps.push(format!("Its frontmatter is valid, and names it `{name}`."))
            }
            Some(Err(why)) if !is_reached => steps.push(format!("If found, it would be skipped: {why}.")),
            _ => {}
        }
        if skill.untracked {
            steps.push("Git does not track it, so only a local install can see it.".to_owned());
        }
        steps.push(match &skill.fate {
            InstallerFate::Reached(_, Outcome::Offered(name)) => {
                let folder = installer::install_folder(name);
                format!("Offered as `{name}`, and installed into the folder `{folder}`.")
            }
            fate if skill.offered_at_full_depth => format!("Not offered: {fate}. `--full-depth` offers it."),
            fate => format!("Not offered: {fate}. `--full-depth` does not help."),
        });
        steps
    }

    pub(super) fn plugin_steps(&self, skill: &Delivery) -> Vec<String> {
        if self.channels.marketplace.local().next().is_none() {
            let why = "this repository has no plugin of its own in a marketplace or at its root";
            return vec![format!("Not loaded: {why}.")];
        }
        let refusal = self.channels.marketplace.refusal.iter();
        let mut steps: Vec<String> =
            refusal.map(|cause| format!("The marketplace cannot be added: {cause}.")).collect();
        let holds_it =
            |plugin: &&ListedPlugin| plugin.folder().is_some_and(|folder| skill.path.starts_with(folder));
        for plugin in self.channels.marketplace.local().filter(holds_it) {
            let (name, loaded) = (&plugin.name, &plugin.contents);
            steps.push(match &loaded.refusal {
                Some(refusal) => format!("The plugin `{name}` holds it, but {refusal}."),
                None if loaded.curated => format!("The plugin `{name}` shares the root, and loads only what its entry lists."),
                None => format!("The plugin `{name}` holds it, and loads one level of skills/ and the paths that it lists."),
            });
        }
        if let Some(gap) = &skill.plugin_gap {
            steps.push(format!("Not loaded: {gap}."));
        } else {
            steps.extend(skill.document.as_deref().map(|document| reading(document).to_owned()));
            let spellings: Vec<String> =
                skill.loads.iter().map(|load| format!("`/{}`", load.spelling)).collect();
            let plugins = text::count(spellings.len(), "plugin");
            steps.push(format!("Loaded by {plugins} as {}.", spellings.join(", ")));
        }
        steps
    }
}

fn set_aside(skill: &Delivery) -> Option<String> {
    skill.exclusion.map(|why| format!("Counted as not meant to ship: {}.", why.noun()))
}

fn numbered(doc: &mut Doc, steps: Vec<String>) {
    for (number, step) in (1..).zip(steps) {
        doc.hanging(Tone::Dim.of(format_args!("{number}. ")), step);
    }
}

fn place(step: Step) -> &'static str {
    match step {
        Step::Root => "The root itself",
        Step::RootChildren => "The root's own folders",
        Step::Containers => "skills/, three levels deep",
        Step::AgentFolders => "The 30 agent folders, three levels deep",
        Step::Manifests => "The folders that the root's manifests name, one level deep",
        Step::WholeTree => "The whole tree, five levels deep",
    }
}

pub fn reading(document: &Document) -> &'static str {
    match document.reading {
        Reading::Parsed => "Claude Code reads its frontmatter.",
        Reading::Recovered => "Claude Code recovers its fields on a second try.",
        Reading::FieldsLost => "Claude Code loads it with every field lost.",
        Reading::NoFrontmatter => "Claude Code finds no frontmatter, and describes it by its first line.",
    }
}
