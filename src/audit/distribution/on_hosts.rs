//! The other hosts' part of the distribution audit: their findings, each skill's fate, and what `--fix` can mend.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::delivery::InstallerFate;
use super::{Delivery, Distribution, rules};
use crate::audit::grouping::group_pairs;
use crate::audit::hosts::{self, Occurrence, Trouble, Way};
use crate::bake::portable;
use crate::host::installer::{Outcome, Rejection};
use crate::host::others::{GapCause, HostLoadout, HostSkill, OnHost, PluginGap, PluginRefusal, RefusalCause};
use crate::model::{Channel, Counts, Finding, Host, Hosts, Kind, Rule, Severity};
use crate::repo::Ignore;
use crate::sys::text;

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

/// An edit that `--fix` can make for a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::VariantArray)]
pub enum Cure {
    Frontmatter,
    /// Codex's own switch for a skill that only people may run.
    Policy,
}

impl Cure {
    /// Whether `finding` is one that it is for.
    pub fn answers(self, finding: &Finding) -> bool {
        let answered: &[Rule] = match self {
            Cure::Frontmatter => &[hosts::rules::REFUSED, rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS],
            Cure::Policy => &[hosts::rules::RUNS_USER_ONLY],
        };
        answered.contains(finding.rule)
    }
}

/// Gives each host's files the paths by which the report knows them, and sets aside those that get no finding.
pub(super) fn align(on_hosts: &mut [OnHost], skills: &[Delivery], ignore: &Ignore) -> FxHashSet<PathBuf> {
    let known: FxHashMap<&Path, &Delivery> =
        skills.iter().map(|skill| (skill.real.as_path(), skill)).collect();
    let mut unaudited = FxHashSet::default();
    for skill in on_hosts.iter_mut().flat_map(OnHost::loadouts_mut).flat_map(|loadout| &mut loadout.skills) {
        match known.get(skill.real.as_path()) {
            Some(delivery) => skill.path.clone_from(&delivery.path),
            None if skill.kind == Kind::Skill || ignore.covers(&skill.path) => {
                _ = unaudited.insert(skill.path.clone())
            }
            None => {}
        }
    }
    unaudited
}

impl Distribution {
    fn ways(on_host: &OnHost) -> impl Iterator<Item = (Way, &HostLoadout)> {
        [(Way::Installer, &on_host.installer)]
            .into_iter()
            .chain(on_host.plugins.iter().map(|it| (Way::Plugins, it)))
    }

    fn is_used(&self, way: Way) -> bool {
        way.channels().iter().any(|&channel| !self.shipping.rules_out(channel))
    }

    fn is_meant_to_ship(&self, skill: &HostSkill) -> bool {
        let delivery = self.skills.binary_search_by(|it| it.path.cmp(&skill.path)).map(|at| &self.skills[at]);
        delivery.map_or_else(|_| !self.unaudited.contains(&skill.path), |it| it.exclusion.is_none())
    }

    /// A fixture that a host loads is nobody's concern, until it takes the name of a real skill.
    fn occurrences(&self) -> Vec<Occurrence<'_>> {
        let all =
            self.on_hosts.iter().flat_map(Distribution::ways).flat_map(|(way, it)| Occurrence::all(it, way));
        let mut all = Vec::from_iter(all);
        let is_meant = |one: &Occurrence| one.skill.is_none_or(|skill| self.is_meant_to_ship(skill));
        let is_shared = |one: &&Occurrence| matches!(one.trouble, Trouble::SameName { .. });
        let contested: FxHashSet<String> =
            all.iter().filter(is_shared).filter(|it| is_meant(it)).map(Occurrence::subject).collect();
        all.retain(|one| if is_shared(&one) { contested.contains(&one.subject()) } else { is_meant(one) });
        all
    }

    /// Adds the findings about the held hosts. What has a finding already joins it.
    pub(super) fn report_hosts(&self, findings: &mut Vec<Finding>) {
        if self.held.is_empty() {
            return;
        }
        let known = findings.clone();
        let places = known
            .iter()
            .enumerate()
            .flat_map(|(at, it)| it.places.iter().map(move |place| (place.path.as_path(), at)));
        let by_file = group_pairs(places);
        let same_cause = |one: &Occurrence| {
            let mut candidates = by_file.get(one.place()?.path.as_path())?.iter().copied();
            candidates.find(|&at| has_same_cause(&known[at], one))
        };
        for finding in findings.iter_mut() {
            if *finding.rule == rules::DUPLICATE_NAME {
                finding.detail += &format!(" Installed that way, {} only that one.", self.held.doing("get"));
            } else if *finding.rule == rules::NAME_UNLIKE_FOLDER {
                finding.detail += &format!(" {} `name`, as the installer does.", self.held.doing("use"));
            }
        }
        hosts::report(&self.occurrences(), &self.held, same_cause, findings);
    }

    /// How much the hosts that are not held would refuse. `None` where that is nothing.
    pub fn refusals_elsewhere(&self) -> Option<String> {
        let unheld = self.on_hosts.iter().filter(|on_host| !self.held.contains(on_host.host));
        let ways = unheld.flat_map(Distribution::ways).filter(|&(way, _)| self.is_used(way));
        let refused = ways.flat_map(|(_, loadout)| loadout.refused().map(|(skill, _)| (loadout.host, skill)));
        let refused: Vec<(Host, &HostSkill)> =
            refused.filter(|(_, skill)| self.is_meant_to_ship(skill)).collect();
        let hosts: Hosts = refused.iter().map(|&(host, _)| host).collect();
        let files: FxHashMap<&Path, Kind> =
            refused.iter().map(|(_, it)| (it.path.as_path(), it.kind)).collect();
        let Counts { skills, commands, .. } = files.into_values().collect();
        let (files, titles) = (
            text::counts([(skills, "skill"), (commands, "command")]),
            hosts.titles().replace(" and ", " or "),
        );
        (!hosts.is_empty()).then(|| {
            format!(
                "{titles} would refuse {}; see `skillvet distribution {}`",
                text::list(files),
                hosts.flag()
            )
        })
    }

    /// What a host loads, in a line.
    pub(super) fn host_summary(&self, on_host: &OnHost) -> String {
        let through = |(way, loadout): (Way, &HostLoadout)| {
            let refused = loadout.refused().count();
            let refused = if refused > 0 { format!(" ({refused} refused)") } else { String::new() };
            let cut = if loadout.is_cut_short { ", where it stops searching" } else { "" };
            format!("{} through {way}{refused}{cut}", text::count(loadout.loaded_names().len(), "skill"))
        };
        Vec::from_iter(Distribution::ways(on_host).map(through)).join("; ")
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

    /// The files that the installer or one of `hosts` objects to, and for which an edit is safe.
    pub fn cures(&self, hosts: &Hosts) -> BTreeSet<(PathBuf, Cure)> {
        let occurrences =
            self.occurrences().into_iter().filter(|one| hosts.contains(one.host) && one.is_mechanical());
        let of_hosts = occurrences.filter_map(|one| {
            let cure =
                if matches!(one.trouble, Trouble::RunsUserOnly) { Cure::Policy } else { Cure::Frontmatter };
            Some((one.skill?.path.clone(), cure))
        });
        let is_mended = |skill: &&Delivery| {
            matches!(
                &skill.fate,
                InstallerFate::Reached(_, Outcome::Refused(Rejection::Flawed(_) | Rejection::NotText(_)))
            ) && skill.exclusion.is_none()
                && skill.document.as_ref().is_some_and(|it| portable::mended(it, Kind::Skill).is_some())
        };
        of_hosts
            .chain(self.skills.iter().filter(is_mended).map(|it| (it.path.clone(), Cure::Frontmatter)))
            .collect()
    }

    /// Those of the `cures` that answer one of `findings`.
    pub fn cures_for(&self, hosts: &Hosts, findings: &[Finding]) -> Vec<(PathBuf, Cure)> {
        let by_file =
            group_pairs(findings.iter().flat_map(|it| it.places.iter().map(move |place| (&place.path, it))));
        let is_asked = |(path, cure): &(PathBuf, Cure)| {
            by_file.get(path).is_some_and(|all| all.iter().any(|it| cure.answers(it)))
        };
        self.cures(hosts).into_iter().filter(is_asked).collect()
    }

    /// How a skill fares through one of Claude Code's two channels.
    pub fn arrival(&self, skill: &Delivery, channel: Channel) -> Arrival {
        let has_no_plugin = channel == Channel::Plugins && !self.shipping.channels().contains(&channel);
        match if channel == Channel::Plugins { !skill.loads.is_empty() } else { skill.offered() } {
            true => Arrival::Arrives,
            false if has_no_plugin || self.shipping.rules_out(channel) => Arrival::Unused,
            false => Arrival::Missing,
        }
    }
}

/// Whether one edit ends both `known`, which is at the same file, and what a host objects to.
fn has_same_cause(known: &Finding, one: &Occurrence) -> bool {
    let is = |wanted: &[Rule]| wanted.contains(known.rule);
    match one.trouble {
        Trouble::Refused(refusal) => match &refusal.cause {
            RefusalCause::Flawed(_) => is(&[rules::REJECTED_FRONTMATTER, rules::LOST_FIELDS]),
            RefusalCause::Field(mismatch) if ["name", "description"].contains(&mismatch.key()) => {
                let is_too_long = known.severity != Severity::Note && known.subject.ends_with(mismatch.key());
                is(&[rules::REJECTED_FRONTMATTER]) || is(&[rules::SPEC_LIMIT]) && is_too_long
            }
            _ => false,
        },
        Trouble::SameName { first, .. } => {
            is(&[rules::DUPLICATE_NAME, rules::SHIPPED_TWICE])
                && known.places.iter().any(|it| it.path == first.path)
        }
        Trouble::Gap(PluginGap { plugin: None, .. }) => is(&[rules::MARKETPLACE_REFUSED]),
        Trouble::Gap(PluginGap { plugin: Some(plugin), cause, .. }) => {
            is(&[rules::PLUGIN_REFUSED]) && known.subject == *plugin
                || is(&[rules::DOUBLED_PLUGIN_ROOT]) && *cause == GapCause::Plugin(PluginRefusal::NoFolder)
        }
        _ => false,
    }
}
