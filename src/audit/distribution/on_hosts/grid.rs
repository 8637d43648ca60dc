//! Each skill's fate through each channel and on each host: a mark, and the story behind it.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::audit::distribution::{Arrival, Delivery, Distribution};
use crate::audit::hosts::{self, Way};
use crate::host::others::{HostLoadout, OnHost, PluginGap};
use crate::model::{Channel, Host, Severity};

impl Distribution {
    /// How the skill at this index fares through the installer, through plugins, and on each of `on_hosts`.
    pub fn cells(&self, row: usize) -> &[Arrival] {
        let grid = || {
            let occurrences = self.occurrences();
            let defects =
                occurrences.iter().filter(|one| one.severity() != Severity::Note && self.is_used(one.way));
            let troubled = defects.filter_map(|one| Some((one.host, one.skill?.path.as_path()))).collect();
            let channels = [Channel::Installer, Channel::Plugins].map(|channel| self.channel_column(channel));
            let hosts = self.on_hosts.iter().map(|on_host| self.host_column(on_host, &troubled));
            let columns = Vec::from_iter(channels.into_iter().chain(hosts));
            (0..self.skills.len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
        };
        &self.grid.get_or_init(grid)[row]
    }

    fn channel_column(&self, channel: Channel) -> Vec<Arrival> {
        let is_plugins = channel == Channel::Plugins;
        let is_unused =
            self.shipping.rules_out(channel) || is_plugins && !self.shipping.channels().contains(&channel);
        let arrival =
            |skill: &Delivery| match if is_plugins { !skill.loads.is_empty() } else { skill.offered() } {
                true => Arrival::Arrives,
                false if is_unused => Arrival::Unused,
                false => Arrival::Missing,
            };
        self.skills.iter().map(arrival).collect()
    }

    fn host_column(&self, on_host: &OnHost, troubled: &FxHashSet<(Host, &Path)>) -> Vec<Arrival> {
        fn loaded(loadout: &HostLoadout) -> FxHashSet<&Path> {
            loadout
                .skills
                .iter()
                .filter(|skill| skill.loaded().is_some())
                .map(|skill| skill.path.as_path())
                .collect()
        }
        let installed = self.is_used(Way::Installer).then(|| loaded(&on_host.installer));
        let in_plugins = on_host.plugins.as_ref().filter(|_| self.is_used(Way::Plugins)).map(loaded);
        let arrival = |skill: &Delivery| {
            let path = skill.path.as_path();
            match [&installed, &in_plugins].map(|files| files.as_ref().map(|files| files.contains(path))) {
                [None, None] => Arrival::Unused,
                ways if !ways.contains(&Some(true)) => Arrival::Missing,
                [Some(false), _] => Arrival::Troubled,
                [_, Some(false)] if !skill.loads.is_empty() => Arrival::Troubled,
                _ if troubled.contains(&(on_host.host, path)) => Arrival::Troubled,
                _ => Arrival::Arrives,
            }
        };
        self.skills.iter().map(arrival).collect()
    }

    /// What becomes of a skill on one host: a paragraph for each way, and then what holds for them all.
    pub fn host_story(&self, on_host: &OnHost, skill: &Delivery) -> Vec<String> {
        let ways = Vec::from_iter(
            Distribution::ways(on_host).map(|(way, it)| (way, self.sentences(way, it, skill))),
        );
        let is_common = |sentence: &&String| ways.iter().all(|(_, told)| told.contains(sentence));
        let joined = |sentences: Vec<&String>| {
            Some(Vec::from_iter(sentences.into_iter().cloned()).join(" ")).filter(|it| !it.is_empty())
        };
        let apart = ways.iter().filter_map(|(way, told)| {
            Some(format!("Through {way}: {}", joined(told.iter().filter(|it| !is_common(it)).collect())?))
        });
        apart.chain(joined(ways[0].1.iter().filter(is_common).collect())).collect()
    }

    fn sentences(&self, way: Way, loadout: &HostLoadout, skill: &Delivery) -> Vec<String> {
        let (title, gap) =
            (loadout.host.title(), loadout.plugin_gaps.iter().find(|gap| self.costs(gap, skill)));
        if let Some(found) = loadout.skills.iter().find(|found| found.path == skill.path) {
            let is_inside = way == Way::Installer && !skill.offered() && found.verdict.is_ok();
            let how = is_inside.then(|| "It is copied inside another skill.".to_owned());
            return how.into_iter().chain(hosts::story(loadout, way, found)).collect();
        }
        vec![match (way, gap) {
            (Way::Plugins, Some(gap)) => hosts::gap_story(loadout, gap),
            (Way::Plugins, None) => format!("No plugin brings it to {title}."),
            _ if !skill.offered() => "The installer does not offer it.".to_owned(),
            _ if loadout.is_cut_short => format!("{title} stops searching before it gets there."),
            _ => "Another skill is installed over it.".to_owned(),
        }]
    }

    fn costs(&self, gap: &PluginGap, skill: &Delivery) -> bool {
        let mut plugins = skill.loads.iter().map(|load| &self.channels.marketplace.plugins[load.plugin].name);
        plugins.any(|plugin| gap.plugin.as_ref().is_none_or(|lost| lost == plugin))
    }
}
