//! What is amiss with a skill or a plugin on one host.

use rustc_hash::FxHashSet;

use super::rules;
use crate::host::others::{
    self, GapCause, HostLoadout, HostRefusal, HostSkill, Listed, Namesakes, PluginGap, PluginRefusal,
    Rivalry, Visibility,
};
use crate::model::{Channel, Document, Host, Kind, Place, Rule, Severity};

/// How the files come to the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Way {
    #[strum(to_string = "npx skills add")]
    Installer,
    #[strum(to_string = "plugins")]
    Plugins,
    /// They are on this machine.
    Installed,
}

impl Way {
    /// Copying the files by hand puts them where the installer does.
    pub fn channels(self) -> &'static [Channel] {
        match self {
            Way::Installer => &[Channel::Installer, Channel::Copy],
            Way::Plugins => &[Channel::Plugins],
            Way::Installed => &[],
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Trouble<'a> {
    Refused(&'a HostRefusal),
    Gap(&'a PluginGap),
    Renamed(&'a Listed),
    /// `first` has the name before the others, and its rivalry is the outcome.
    SameName {
        first: &'a HostSkill,
        outcome: Rivalry,
        is_harmless: bool,
    },
    BuiltinSkill(Namesakes),
    BuiltinCommand,
    RunsUserOnly,
    Unseen(Unseen),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Unseen {
    NamesOnly,
    OverBudget,
    NoDescription,
    WhenToUse,
    CutAtComment,
}

/// One trouble of one file on one host.
#[derive(Clone, Debug)]
pub struct Occurrence<'a> {
    pub host: Host,
    pub way: Way,
    pub trouble: Trouble<'a>,
    /// `None` for a gap.
    pub skill: Option<&'a HostSkill>,
}

impl<'a> Occurrence<'a> {
    pub fn all(loadout: &'a HostLoadout, way: Way) -> Vec<Occurrence<'a>> {
        let host = loadout.host;
        let gaps = loadout.plugin_gaps.iter().map(|gap| (Trouble::Gap(gap), None));
        let own = loadout
            .skills
            .iter()
            .flat_map(|skill| troubles(host, skill).into_iter().map(move |it| (it, Some(skill))));
        let shared = loadout.shared_names().into_values().flat_map(|rivals| {
            let trouble = same_name(&rivals);
            rivals.into_iter().map(move |rival| (trouble, Some(rival)))
        });
        gaps.chain(shared)
            .chain(own)
            .map(|(trouble, skill)| Occurrence { host, way, trouble, skill })
            .collect()
    }

    /// Those of one of the loadout's files.
    pub fn of(loadout: &'a HostLoadout, way: Way, skill: &'a HostSkill) -> Vec<Occurrence<'a>> {
        let shared = skill.listed().filter(|it| it.rivalry != Rivalry::Alone);
        let rivals = shared.and_then(|it| loadout.shared_names().remove(it.contested_name.as_str()));
        let all = rivals.map(|rivals| same_name(&rivals)).into_iter().chain(troubles(loadout.host, skill));
        all.map(|trouble| Occurrence { host: loadout.host, way, trouble, skill: Some(skill) }).collect()
    }

    pub fn rule(&self) -> &'static Rule {
        match self.trouble {
            Trouble::Refused(_) => &rules::REFUSED,
            Trouble::Gap(_) => &rules::PLUGIN_GAP,
            Trouble::Renamed(_) => &rules::RENAMED,
            Trouble::SameName { .. } => &rules::SAME_NAME,
            Trouble::BuiltinSkill(_) | Trouble::BuiltinCommand => &rules::BUILTIN_NAME,
            Trouble::RunsUserOnly => &rules::RUNS_USER_ONLY,
            Trouble::Unseen(_) => &rules::UNSEEN_DESCRIPTION,
        }
    }

    pub fn severity(&self) -> Severity {
        match self.trouble {
            Trouble::SameName { is_harmless: true, .. }
            | Trouble::Unseen(Unseen::NamesOnly | Unseen::OverBudget | Unseen::WhenToUse) => Severity::Note,
            _ => self.rule().severity,
        }
    }

    /// With the rule, its cause: the same on every host, and a fact that a ruling can rest on.
    pub fn code(&self) -> String {
        let fixed = match self.trouble {
            Trouble::Refused(refusal) => return refusal.cause.code(),
            Trouble::Gap(gap) => match &gap.cause {
                GapCause::MarketplaceNotJson | GapCause::Marketplace(_) => "marketplace",
                GapCause::Plugin(PluginRefusal::Field(mismatch)) => return mismatch.key().to_owned(),
                GapCause::Plugin(refusal) => refusal.into(),
                GapCause::Unreached(_) => "unreached",
            },
            Trouble::Renamed(Listed { stray_namespace: Some(_), .. }) => "namespace",
            Trouble::Renamed(_) => "spelling",
            Trouble::SameName { .. } => "same-name",
            Trouble::BuiltinSkill(_) | Trouble::BuiltinCommand => "built-in",
            Trouble::RunsUserOnly => "user-only",
            Trouble::Unseen(unseen) => unseen.into(),
        };
        fixed.to_owned()
    }

    /// The name of the skill or plugin. Namesakes have that of the first.
    pub fn subject(&self) -> String {
        match (self.trouble, self.skill) {
            (Trouble::SameName { first, .. }, _) => first.own_name(),
            (Trouble::Gap(gap), _) => gap.plugin.clone().unwrap_or_else(|| "marketplace".to_owned()),
            (_, skill) => skill.map(HostSkill::own_name).unwrap_or_default(),
        }
    }

    /// `None` where it comes of how the host lists skills, and no edit to one file ends it.
    pub fn place(&self) -> Option<Place> {
        let key = match self.trouble {
            Trouble::Gap(gap) => return Some(Place { path: gap.file.clone(), line: gap.line }),
            Trouble::Refused(refusal) => {
                return Some(Place { path: self.skill?.path.clone(), line: Some(refusal.line) });
            }
            Trouble::Unseen(Unseen::NamesOnly | Unseen::OverBudget) => return None,
            Trouble::Unseen(Unseen::WhenToUse) => "when_to_use",
            Trouble::Unseen(_) => "description",
            Trouble::RunsUserOnly => "disable-model-invocation",
            _ => "name",
        };
        let skill = self.skill?;
        Some(Place {
            path: skill.path.clone(),
            line: skill.document.as_ref().map(|document| document.line_of(key)),
        })
    }
}

fn same_name<'a>(rivals: &[&'a HostSkill]) -> Trouble<'a> {
    let (first, rivalry) =
        (rivals[0], |skill: &HostSkill| skill.listed().map_or(Rivalry::Alone, |it| it.rivalry));
    let kept = rivals.iter().filter(|it| rivalry(it) == Rivalry::Qualified).chain([&first]);
    let kept: FxHashSet<Option<&str>> = kept.map(|skill| text_of(skill)).collect();
    let is_kept = |skill: &&HostSkill| kept.contains(&text_of(skill));
    let outcome = rivalry(first);
    Trouble::SameName {
        first,
        outcome,
        is_harmless: outcome != Rivalry::Ambiguous && rivals.iter().all(is_kept),
    }
}

fn text_of(skill: &HostSkill) -> Option<&str> {
    skill.document.as_ref().map(|document| document.text.as_str())
}

fn troubles(host: Host, skill: &HostSkill) -> Vec<Trouble<'_>> {
    let (listed, document) = match (&skill.verdict, skill.loaded(), &skill.document) {
        (Err(refusal), ..) => return vec![Trouble::Refused(refusal)],
        (_, Some(listed), Some(document)) => (listed, document),
        _ => return Vec::new(),
    };
    let (table, name) = (others::table(host), listed.name.as_str());
    let is_renamed = || {
        let in_plugin = skill.plugin.as_ref().and_then(|plugin| name.strip_prefix(plugin)?.strip_prefix(':'));
        let own = skill.own_name();
        skill.kind == Kind::Skill && name.trim() != own && in_plugin != Some(&own)
    };
    let is_described = listed.visibility == Visibility::Described;
    let is_offered = !matches!(listed.visibility, Visibility::UserOnly | Visibility::Undescribed);
    let troubles = [
        (is_renamed(), Trouble::Renamed(listed)),
        (table.builtin_skills.contains(&name), Trouble::BuiltinSkill(table.namesakes)),
        (table.builtin_commands.contains(&name) && document.user_invocable(), Trouble::BuiltinCommand),
        (is_offered && !document.model_invocable(), Trouble::RunsUserOnly),
        (listed.visibility == Visibility::NameOnly, Trouble::Unseen(Unseen::NamesOnly)),
        (listed.visibility == Visibility::OverBudget, Trouble::Unseen(Unseen::OverBudget)),
        (listed.visibility == Visibility::Undescribed, Trouble::Unseen(Unseen::NoDescription)),
        (is_described && document.when_to_use().is_some(), Trouble::Unseen(Unseen::WhenToUse)),
        (is_described && is_cut_at_comment(document), Trouble::Unseen(Unseen::CutAtComment)),
    ];
    troubles.into_iter().filter_map(|(holds, trouble)| holds.then_some(trouble)).collect()
}

/// `Fixes issue #12` loses its end. A `#` with a space after it is taken for a comment that was meant.
fn is_cut_at_comment(document: &Document) -> bool {
    let line = document.text.lines().nth(document.line_of("description") - 1).unwrap_or_default();
    let cut = line.strip_prefix("description:").and_then(|value| value.split_once(" #"));
    cut.is_some_and(|(kept, lost)| {
        lost.starts_with(|c: char| !c.is_whitespace())
            && document.fields.text("description").as_deref() == Some(kept.trim())
    })
}
