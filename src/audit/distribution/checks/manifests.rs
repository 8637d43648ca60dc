//! The checks of a marketplace, and among them the entries that the installer misreads or that ship a skill twice.

use std::path::PathBuf;

use super::wording::{about, at_field, files_of, names_of};
use super::{plugins, reach, versions};
use crate::audit::distribution::delivery::InstallerFate;
use crate::audit::distribution::miss_reason::{InstallerMiss, PluginMiss};
use crate::audit::distribution::{Delivery, rules};
use crate::audit::grouping::group;
use crate::host::Channels;
use crate::host::claude::plugin::Refusal;
use crate::host::claude::{ListedPlugin, Marketplace};
use crate::host::installer::{Miss, Outcome, Search, Step};
use crate::model::{Channel, Finding, Kind, Severity, Stake};
use crate::repo::Fleet;
use crate::repo::manifest::MARKETPLACE;
use crate::sys::text;

pub fn check(fleet: &Fleet, channels: &Channels, skills: &[&Delivery]) -> Vec<Finding> {
    let Channels { marketplace, search, tree, .. } = channels;
    let is_ignored =
        |plugin: &ListedPlugin| plugin.folder().is_some_and(|folder| fleet.ignore.covers(folder));
    let plugins: Vec<&ListedPlugin> =
        marketplace.plugins.iter().filter(|plugin| !is_ignored(plugin)).collect();
    let mut findings = plugins::check(tree, marketplace, &plugins);
    findings.extend(versions::check(channels, &plugins));
    findings.extend(twice_in_a_plugin(marketplace, skills));
    findings.extend(in_several_plugins(marketplace, skills));
    let in_plugins =
        findings.into_iter().map(|finding| finding.concerning([Channel::Plugins], Stake::Mistake));
    let mut findings: Vec<Finding> =
        in_plugins.chain(missed(marketplace, &plugins, search, skills)).collect();
    findings.retain(|finding| finding.places.first().is_none_or(|place| !fleet.ignore.covers(&place.path)));
    findings
}

/// Entries that work in Claude Code, and send the installer nowhere.
fn missed(
    marketplace: &Marketplace,
    plugins: &[&ListedPlugin],
    search: &Search,
    skills: &[&Delivery],
) -> Vec<Finding> {
    let works = |plugin: &ListedPlugin| {
        plugin.folder().is_some_and(|folder| !folder.as_os_str().is_empty())
            && plugin.contents.refusal != Some(Refusal::NoFolder)
    };
    let misses =
        group(plugins.iter().filter(|plugin| works(plugin)), |plugin| *search.misses.get(plugin.entry?)?);
    let finding = |(miss, plugins): (Miss, Vec<&&ListedPlugin>)| {
        let is_lost = |skill: &&Delivery| reach::gap(skill) == Some(&InstallerMiss::Entry(miss));
        let lost: Vec<&Delivery> = skills.iter().copied().filter(is_lost).collect();
        let at_risk = search.last_step == Some(Step::WholeTree)
            && plugins.iter().any(|plugin| !plugin.names(Kind::Skill).is_empty());
        let (severity, consequence) = match lost.len() {
            0 if at_risk => (
                Severity::Warning,
                "Their skills are offered only by its fallback: one skill added to skills/ or an agent folder would hide them all.".to_owned(),
            ),
            0 => (Severity::Note, "That costs no skill today.".to_owned()),
            n => (Severity::Error, format!("It never offers {}: {}.", text::count(n, "skill"), names_of(&lost))),
        };
        let (rule, name, key) = match miss {
            Miss::Prefixed => (&rules::DOUBLED_PLUGIN_ROOT, "pluginRoot", "pluginRoot"),
            Miss::PluginRootForm => (&rules::MARKETPLACE_UNSEARCHED, "pluginRoot", "pluginRoot"),
            Miss::Encoding => (&rules::MARKETPLACE_UNSEARCHED, "encoding", "name"),
            Miss::SourceForm => (&rules::MARKETPLACE_UNSEARCHED, "source", plugins[0].name.as_str()),
            Miss::CutShort => (&rules::MARKETPLACE_UNSEARCHED, "entries", plugins[0].name.as_str()),
        };
        let count = text::count(plugins.len(), "plugin");
        let doubled = plugins[0].folder().filter(|_| miss == Miss::Prefixed);
        let doubled = doubled.and_then(|folder| marketplace.under_plugin_root(&text::slashed(folder)));
        let example = doubled.map(|it| format!(", which gives {}", text::slashed(&it))).unwrap_or_default();
        let detail = format!("`npx skills add` misses {count}, as {miss}{example}. {consequence}");
        let stake = match miss {
            _ if lost.is_empty() => Stake::Layout,
            // Claude Code documents both forms.
            Miss::PluginRootForm | Miss::SourceForm => Stake::Layout,
            Miss::Prefixed | Miss::Encoding | Miss::CutShort => Stake::Mistake,
        };
        let finding = Finding::new(rule, name, files_of(&lost), detail).severity(severity);
        let finding = match miss {
            Miss::CutShort => finding.fix("Remove the `null` entry, or the `skills` item that is no string."),
            _ => finding,
        };
        let finding = finding.concerning([Channel::Installer], stake);
        at_field(finding.at(MARKETPLACE, marketplace.line_of(key)), &lost, "name")
    };
    misses.into_iter().map(finding).collect()
}

/// Two files of one plugin with one folder name, or one `name`.
fn twice_in_a_plugin(marketplace: &Marketplace, skills: &[&Delivery]) -> Vec<Finding> {
    let beaten = group(skills.iter().copied(), |skill| match &skill.plugin_gap {
        Some(PluginMiss::Beaten(Kind::Skill, winner)) => Some(winner.clone()),
        _ => None,
    });
    let beaten = beaten.into_iter().map(|(winner, losers): (PathBuf, Vec<&Delivery>)| {
        let (shown, paths) =
            (text::slashed(&winner), text::quoted(losers.iter().map(|skill| text::slashed(&skill.path))));
        let detail = format!(
            "One plugin ships `{}` from several places. Claude Code loads {shown}, and never {paths}.",
            losers[0].name
        );
        let finding = Finding::new(&rules::SHIPPED_TWICE, &shown, files_of(&losers), detail).at(&winner, 1);
        at_field(
            finding.winner(&shown).fix("Keep one copy, or change its folder and its `name`."),
            &losers,
            "name",
        )
    });
    // Where the installer meets both, they are reported as one name twice.
    let unreported = skills.iter().copied().filter(|skill| {
        skill.mirrored || !matches!(skill.fate, InstallerFate::Reached(_, Outcome::NameTaken(_)))
    });
    let namesakes = group(unreported, |skill| Some((skill.loads.first()?.plugin, &skill.name)));
    let namesakes = namesakes.into_iter().filter(|(_, skills)| skills.len() > 1);
    let namesakes = namesakes.map(|((plugin, name), skills)| {
        let (plugin, count) = (&marketplace.plugins[plugin].name, skills.len());
        let detail = format!(
            "The plugin `{plugin}` loads {count} files named `{name}`, and that name runs only the first."
        );
        about(&rules::SHIPPED_TWICE, format!("{plugin}:{name}"), detail, &skills)
            .fix("Keep one copy, or give each its own `name`.")
    });
    beaten.chain(namesakes).collect()
}

fn in_several_plugins(marketplace: &Marketplace, skills: &[&Delivery]) -> Vec<Finding> {
    let sets = group(skills.iter().copied(), |skill| {
        (skill.loads.len() > 1).then(|| skill.loads.iter().map(|load| load.plugin).collect::<Vec<_>>())
    });
    let finding = |(set, skills): (Vec<usize>, Vec<&Delivery>)| {
        let plugins: Vec<&ListedPlugin> = set.iter().map(|&index| &marketplace.plugins[index]).collect();
        let names: Vec<&str> = plugins.iter().map(|plugin| plugin.name.as_str()).collect();
        let detail = format!(
            "{} {} in {} plugins, {}. Whoever installs several gets each skill once, under the first.",
            names_of(&skills),
            if skills.len() == 1 { "ships" } else { "ship" },
            names.len(),
            text::quoted(&names)
        );
        // Plugins with folders of their own can share a file only through a link, which is deliberate. So is a
        // bundle that holds the whole of a smaller plugin.
        let has_no_more = |plugin: &&&ListedPlugin| plugin.names(Kind::Skill).len() == skills.len();
        let is_bundled = (1..plugins.len()).contains(&plugins.iter().filter(has_no_more).count());
        let overlap = plugins.iter().all(|plugin| plugin.folder() == plugins[0].folder()) && !is_bundled;
        let finding = Finding::new(&rules::SHIPPED_TWICE, names.join(", "), files_of(&skills), detail);
        let finding = finding.at(MARKETPLACE, marketplace.line_of(names[1]));
        at_field(finding.severity(if overlap { Severity::Warning } else { Severity::Note }), &skills, "name")
    };
    sets.into_iter().map(finding).collect()
}
