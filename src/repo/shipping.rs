//! Which channels a repository ships through: as its config names them, else as its README offers them.
//!
//! A finding about a channel that is not in use is a note.

use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::manifest;
use super::scan::Fleet;
use crate::model::{Channel, Finding, Severity, Stake};
use crate::sys::text;
use crate::sys::text_file::TextFile;

/// Where people are told how to install, and how the names of those pages begin.
const GUIDE_FOLDERS: [&str; 3] = ["", ".github", "docs"];
const GUIDE_NAMES: [&str; 4] = ["readme", "install", "getting-started", "quickstart"];

/// Commands by which a page offers each channel. `add-skill` is the installer's former name.
#[rustfmt::skip]
const INSTALLER_SIGNS: [&str; 9] = [
    "npx skills ", "npx skills@", "npx -y skills", "npx --yes skills", "bunx skills", "dlx skills", "npx add-skill",
    "`skills add ", "//skills.sh",
];
const PLUGIN_SIGNS: [&str; 3] = ["plugin install", "marketplace add", "--plugin-dir"];
#[rustfmt::skip]
const COPY_SIGNS: [&str; 13] = [
    "git clone", "cp -r", "ln -s", "curl -", "install.sh", "npx ", "bunx ", "npm install", "npm i ", "pip install",
    "pipx install", "tool install", "brew install",
];
const OTHER_AGENTS: [&str; 6] = ["codex", "gemini", "copilot", "opencode", "windsurf", "cursor"];

/// How sure it is that a channel is in use, least sure first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// The config names others.
    RuledOut,
    /// The README offers others.
    NotOffered,
    /// It is named or offered, or nothing says how the repository is installed.
    Likely,
}

#[derive(Clone, Debug, Default)]
pub struct Shipping {
    /// The channels that the config names, if it names any.
    pub named: Option<Vec<Channel>>,
    /// The channels that the README and the pages on installing offer.
    offered: Vec<Channel>,
    has_manifest: bool,
    /// Those pages speak of other agents and never of Claude, so a copy does not land in Claude Code.
    is_for_another_agent: bool,
}

impl Shipping {
    pub fn read(fleet: &Fleet, named: Option<&[Channel]>) -> Shipping {
        let guides = guides(fleet);
        let says = |signs: &[&str]| signs.iter().any(|sign| guides.contains(sign));
        let other_words = INSTALLER_SIGNS.iter().fold(guides.clone(), |rest, sign| rest.replace(sign, ""));
        let is_offered = |channel: &Channel| match channel {
            Channel::Plugins => says(&PLUGIN_SIGNS),
            Channel::Installer => says(&INSTALLER_SIGNS),
            Channel::Copy => COPY_SIGNS.iter().any(|sign| other_words.contains(sign)),
        };
        let has = |file| fleet.disk.exists(&fleet.root.join(file));
        Shipping {
            named: named.map(Vec::from),
            offered: Channel::VARIANTS.iter().copied().filter(is_offered).collect(),
            has_manifest: has(manifest::MARKETPLACE) || has(manifest::PLUGIN),
            is_for_another_agent: says(&OTHER_AGENTS) && !guides.contains("claude"),
        }
    }

    pub fn rules_out(&self, channel: Channel) -> bool {
        self.named.as_ref().is_some_and(|named| !named.contains(&channel))
    }

    /// The channels that it is known or taken to ship through.
    pub fn channels(&self) -> Vec<Channel> {
        let is_used = |&channel: &Channel| match (&self.named, channel) {
            (Some(named), _) => named.contains(&channel),
            (None, Channel::Plugins) => self.has_manifest || self.offered.contains(&channel),
            (None, _) => self.offered.is_empty() || self.offered.contains(&channel),
        };
        Channel::VARIANTS.iter().copied().filter(is_used).collect()
    }

    /// The channels and how they are known, for the head of a report.
    pub fn summary(&self) -> String {
        let basis = match (&self.named, self.offered.is_empty()) {
            (Some(_), _) => "as .skillvet.toml says",
            (None, false) => "to judge by the README",
            (None, true) => "assumed, as neither .skillvet.toml nor a README says",
        };
        format!("{} ({basis})", text::list(self.channels().into_iter().map(Channel::noun)))
    }

    /// Makes a note of an error or warning whose channels are not in use.
    pub fn weigh(&self, finding: &mut Finding) {
        let Some(concern) = &mut finding.concern else { return };
        let Some(surest) = concern.channels.iter().map(|&channel| self.use_of(channel)).max() else { return };
        let is_note = finding.severity == Severity::Note;
        if self.named.is_none() && !is_note && concern.channels.contains(&Channel::Installer) {
            let others = self.besides_installer();
            let rules_it_out = !others.iter().any(|other| concern.channels.contains(other));
            concern.opt_out = rules_it_out.then_some(others);
        }
        let needed = match concern.stake {
            Stake::Mistake => Use::NotOffered,
            Stake::Layout => Use::Likely,
        };
        if surest >= needed {
            return;
        }
        let channels = concern.channels.iter().map(|channel| channel.noun()).collect::<Vec<_>>().join(" or ");
        let why = match surest {
            Use::RuledOut => {
                format!(".skillvet.toml says that the repository does not ship through {channels}")
            }
            _ if self.is_for_another_agent && concern.channels.contains(&Channel::Copy) => {
                "the README speaks of other agents, and never of Claude Code".to_owned()
            }
            _ => format!("no README says that the repository ships through {channels}"),
        };
        if !is_note {
            finding.detail += &format!(" This is only a note, as {why}.");
        }
        // The config's word on a channel goes before its word on a rule. A guess from the README does not.
        if surest == Use::RuledOut { finding.tune(Severity::Note) } else { finding.severity = Severity::Note }
    }

    fn use_of(&self, channel: Channel) -> Use {
        match channel {
            _ if self.rules_out(channel) => Use::RuledOut,
            Channel::Copy if self.is_for_another_agent => Use::NotOffered,
            // There is no finding about a plugin without a plugin, and that is sign enough.
            Channel::Plugins => Use::Likely,
            _ if self.channels().contains(&channel) => Use::Likely,
            _ => Use::NotOffered,
        }
    }

    /// What the config would name for a repository that does not ship through the installer.
    fn besides_installer(&self) -> Vec<Channel> {
        let has_plugins = self.channels().contains(&Channel::Plugins);
        let is_copied = !has_plugins || self.offered.contains(&Channel::Copy);
        [has_plugins.then_some(Channel::Plugins), is_copied.then_some(Channel::Copy)]
            .into_iter()
            .flatten()
            .collect()
    }
}

/// The pages on installing as one line in lower case. One that cannot be read says nothing.
fn guides(Fleet { disk, root, .. }: &Fleet) -> String {
    let is_inside = |path: &Path| disk.real(path).starts_with(root);
    let is_guide = |(name, path): &(String, PathBuf)| {
        let name = name.to_lowercase().replace('_', "-");
        let is_prose =
            !name.contains('.') || [".md", ".mdx", ".rst", ".txt"].iter().any(|end| name.ends_with(end));
        is_prose
            && GUIDE_NAMES.iter().any(|start| name.starts_with(start))
            && is_inside(path)
            && disk.is_file(path)
    };
    let folders = GUIDE_FOLDERS.iter().map(|folder| root.join(folder)).filter(|folder| is_inside(folder));
    let files = folders.flat_map(|folder| disk.children(&folder).unwrap_or_default()).filter(is_guide);
    let pages = files.filter_map(|(_, path)| disk.read::<TextFile>(&path).ok());
    pages.map(|page| text::collapse(&page.text).to_lowercase() + " ").collect()
}
