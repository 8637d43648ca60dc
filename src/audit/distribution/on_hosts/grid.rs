//! Each skill's fate through each channel and on each host: a mark, and the story behind it.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::audit::distribution::{Delivery, Distribution};
use crate::audit::hosts::{self, Way};
use crate::host::others::{HostLoadout, OnHost, PluginGap};
use crate::model::{Channel, Host, Severity};

/// How a skill fares through one channel or on one host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    Arrives,
    /// It arrives, with a defect.
    Troubled,
    Missing,
    /// The repository does not ship that way.
    Unused,
}

impl Distribution {
    /// How a skill fares through one of Claude Code's two channels.
    pub fn arrival(&self, skill: &Delivery, channel: Channel) -> Arrival {
        let has_no_plugin = channel == Channel::Plugins && !self.shipping.channels().contains(&channel);
        match if channel == Channel::Plugins { !skill.loads.is_empty() } else { skill.offered() } {
            true => Arrival::Arrives,
            false if has_no_plugin || self.shipping.rules_out(channel) => Arrival::Unused,
            false => Arrival::Missing,
        }
    }

    /// For each of `skills`, its arrival on each of `on_hosts`.
    pub fn host_arrivals(&self) -> Vec<Vec<Arrival>> {
        let occurrences = self.occurrences();
        let defects =
            occurrences.iter().filter(|one| one.severity() != Severity::Note && self.is_used(one.way));
        let troubled: FxHashSet<(Host, &Path)> =
            defects.filter_map(|one| Some((one.host, one.skill?.path.as_path()))).collect();
        let column = |on_host: &OnHost| {
            let ways = Distribution::ways(on_host).filter(|&(way, _)| self.is_used(way));
            let loaded: Vec<(Way, FxHashSet<&Path>)> = ways
                .map(|(way, it)| {
                    (
                        way,
                        it.skills
                            .iter()
                            .filter(|it| it.loaded().is_some())
                            .map(|it| it.path.as_path())
                            .collect(),
                    )
                })
                .collect();
            let arrival = |skill: &Delivery| {
                let has = |(_, files): &(Way, FxHashSet<&Path>)| files.contains(skill.path.as_path());
                let lacks_a_plugin =
                    loaded.iter().any(|it| it.0 == Way::Plugins && !skill.loads.is_empty() && !has(it));
                match loaded.iter().any(has) {
                    _ if loaded.is_empty() => Arrival::Unused,
                    false => Arrival::Missing,
                    true if lacks_a_plugin || troubled.contains(&(on_host.host, skill.path.as_path())) => {
                        Arrival::Troubled
                    }
                    true => Arrival::Arrives,
                }
            };
            Vec::from_iter(self.skills.iter().map(arrival))
        };
        let columns = Vec::from_iter(self.on_hosts.iter().map(column));
        (0..self.skills.len()).map(|row| columns.iter().map(|column| column[row]).collect()).collect()
    }

    /// What becomes of a skill on one host: a paragraph for each way, or one where they agree.
    pub fn host_story(&self, on_host: &OnHost, skill: &Delivery) -> Vec<String> {
        let title = on_host.host.title();
        let story = |(way, loadout): (Way, &HostLoadout)| {
            let gap = || loadout.plugin_gaps.iter().find(|gap| self.costs(gap, skill));
            let told = match (loadout.skills.iter().find(|it| it.path == skill.path), way) {
                (Some(found), Way::Installer) if !skill.offered() && found.verdict.is_ok() => {
                    format!("It is copied inside another skill. {}", hosts::story(loadout, way, found))
                }
                (Some(found), _) => hosts::story(loadout, way, found),
                (None, Way::Plugins) => gap()
                    .map_or(format!("No plugin brings it to {title}."), |gap| hosts::gap_story(loadout, gap)),
                (None, _) if !skill.offered() => "The installer does not offer it.".to_owned(),
                (None, _) if loadout.is_cut_short => format!("{title} stops searching before it gets there."),
                (None, _) => "Another skill is installed over it.".to_owned(),
            };
            (way, told)
        };
        match &Vec::from_iter(Distribution::ways(on_host).map(story))[..] {
            [(_, one)] => vec![one.clone()],
            [(_, one), (_, other)] if one == other => vec![one.clone()],
            ways => ways.iter().map(|(way, told)| format!("Through {way}: {told}")).collect(),
        }
    }

    fn costs(&self, gap: &PluginGap, skill: &Delivery) -> bool {
        let mut plugins = skill.loads.iter().map(|load| &self.channels.marketplace.plugins[load.plugin].name);
        plugins.any(|plugin| gap.plugin.as_ref().is_none_or(|lost| lost == plugin))
    }
}
