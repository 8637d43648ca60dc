//! One entry of the listing, its length, and which entries keep their text.

use schemars::JsonSchema;
use serde::Serialize;

use super::Limits;
use crate::host::loaded::{LoadStatus, Loaded};
use crate::host::loadout::Loadout;
use crate::model::{ComponentId, Document, Kind, Place, SkillFile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// Its name is listed, and its text if there is room.
    #[default]
    Competes,
    /// Always listed in full.
    Bundled,
    /// By `skillOverrides`.
    NameOnly,
    Unlisted(Exemption),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Exemption {
    #[strum(serialize = "only the user can run it")]
    UserOnly,
    #[strum(serialize = "switched off")]
    SwitchedOff,
    #[strum(serialize = "its plugin is not enabled")]
    PluginOff,
    #[strum(serialize = "listed once a matching path is touched")]
    Conditional,
    #[strum(serialize = "it has no description")]
    Undescribed,
    #[strum(serialize = "another has its name")]
    Shadowed,
    #[strum(serialize = "its file loads under another name")]
    SameFile,
    #[strum(serialize = "neither a plugin nor the installer delivers it")]
    Unreached,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Fate {
    Full,
    /// Listed up to the cap.
    Cut,
    NameOnly,
    Unlisted,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ListingEntry {
    /// `plugin:skill`, or the bare name outside a plugin.
    pub name: String,
    /// A second spelling, which is listed in parentheses.
    pub alias: Option<String>,
    /// Its plugin, or its level. In a repository, as the store has it.
    pub origin: String,
    /// `None` for Claude Code's own.
    pub file: Option<SkillFile>,
    pub component: Option<ComponentId>,
    pub standing: Standing,
    /// Of its text, before the cap.
    pub length: usize,
    /// What its rulings have yet to add to `length`.
    pub pending: usize,
    /// Use, decayed by time.
    pub priority: f64,
}

impl ListingEntry {
    /// `- name`.
    pub fn name_cost(&self) -> usize {
        let alias = self.alias.as_ref().map_or(0, |alias| " ()".len() + length(alias));
        "- ".len() + length(&self.name) + alias
    }

    /// What it asks of the listing with a text this long.
    pub fn cost(&self, length: usize) -> usize {
        match self.standing {
            Standing::Unlisted(_) => 0,
            Standing::NameOnly => self.name_cost(),
            Standing::Competes | Standing::Bundled => self.name_cost() + ": ".len() + length,
        }
    }

    /// Whether `fate` means that the budget cost it its description, and no setting did.
    pub fn is_dropped(&self, fate: Fate) -> bool {
        fate == Fate::NameOnly && self.standing == Standing::Competes
    }

    /// Where its description is written.
    pub fn place(&self) -> Option<Place> {
        let file = self.file.as_ref()?;
        Some(Place { path: file.path.clone(), line: Some(file.document.line_of("description")) })
    }

    /// `None` for a hidden file of a machine. An author is told of a repository's.
    pub(super) fn of(one: &Loaded, loadout: &Loadout) -> Option<ListingEntry> {
        let (document, plugin) = (&one.file.document, one.plugin.map(|index| &loadout.plugins[index]));
        let has = |key| document.fields.text(key).is_some();
        let exemption = match one.status {
            LoadStatus::LostTo(_) | LoadStatus::LostToNative => {
                Some(loadout.is_repository().then_some(Exemption::Shadowed)?)
            }
            LoadStatus::SameFileAs(_) => Some(loadout.is_repository().then_some(Exemption::SameFile)?),
            LoadStatus::InPackage => Some(Exemption::Conditional),
            LoadStatus::Unreached => Some(Exemption::Unreached),
            LoadStatus::SwitchedOff => Some(Exemption::SwitchedOff),
            LoadStatus::PluginOff => Some(Exemption::PluginOff),
            _ if !document.model_invocable() => Some(Exemption::UserOnly),
            _ if plugin.is_some() && !has("description") && !has("when_to_use") => {
                Some(Exemption::Undescribed)
            }
            _ if plugin.is_some() || one.file.kind != Kind::Skill => None,
            _ => document.waits_for_paths().then_some(Exemption::Conditional),
        };
        let spelled = |own: String| match plugin.map(|plugin| format!("{}:", plugin.namespace)) {
            Some(prefix) if !own.starts_with(&prefix) => prefix + &own,
            _ => own,
        };
        let own_name = document
            .fields
            .text("name")
            .filter(|_| (plugin.is_some() && !one.file.is_workflow()) || one.file.kind == Kind::Skill);
        Some(ListingEntry {
            name: one.name.clone(),
            alias: own_name.map(spelled).filter(|alias| *alias != one.name),
            origin: loadout.home_of(one).to_owned(),
            file: Some(one.file.clone()),
            component: one.component.clone(),
            standing: exemption.map_or(Standing::Competes, Standing::Unlisted),
            length: if one.file.is_workflow() { written_length(document) } else { entry_length(document) },
            ..ListingEntry::default()
        })
    }
}

/// The length of what follows the name, before the cap.
pub fn entry_length(document: &Document) -> usize {
    written_length(document) + escapes(document)
}

fn written_length(document: &Document) -> usize {
    length(&document.description()) + document.when_to_use().map_or(0, |when| " - ".len() + length(&when))
}

/// What it adds that `<` and `>` are listed as `&lt;` and `&gt;`, as they are in all but a workflow.
fn escapes(document: &Document) -> usize {
    let text = document.description() + &document.when_to_use().unwrap_or_default();
    text.matches(['<', '>']).count() * ("&lt;".len() - 1)
}

/// In UTF-16 units, with each run of line breaks and tabs listed as one space.
pub fn length(text: &str) -> usize {
    let pieces = text.split(char::is_control).filter(|piece| !piece.is_empty());
    pieces.map(|piece| piece.encode_utf16().count() + 1).sum::<usize>().saturating_sub(1)
}
/// Entries with one line feed between them; a cost of 0 is no entry.
pub fn joined(costs: impl Iterator<Item = usize>) -> usize {
    costs.filter(|&cost| cost > 0).map(|cost| cost + 1).sum::<usize>().saturating_sub(1)
}

/// Every name is paid for first. Descriptions are then granted by priority wherever one still fits,
/// so a short one can get in after a longer one was refused.
pub fn fit(entries: &[ListingEntry], limits: &Limits, length: impl Fn(&ListingEntry) -> usize) -> Vec<Fate> {
    let full_cost = |entry: &ListingEntry| entry.cost(length(entry).min(limits.cap));
    let least_cost = |entry: &ListingEntry| {
        if entry.standing == Standing::Competes { entry.name_cost() } else { full_cost(entry) }
    };
    let mut remaining = limits.budget().saturating_sub(joined(entries.iter().map(least_cost)));

    let mut order: Vec<usize> = (0..entries.len()).collect();
    order.sort_by(|&a, &b| entries[b].priority.total_cmp(&entries[a].priority));
    let mut fates = vec![Fate::Unlisted; entries.len()];
    for index in order {
        let entry = &entries[index];
        let granted = if length(entry) > limits.cap { Fate::Cut } else { Fate::Full };
        fates[index] = match entry.standing {
            Standing::Unlisted(_) => Fate::Unlisted,
            Standing::NameOnly => Fate::NameOnly,
            Standing::Bundled => granted,
            Standing::Competes => match remaining.checked_sub(full_cost(entry) - entry.name_cost()) {
                Some(left) => {
                    remaining = left;
                    granted
                }
                None => Fate::NameOnly,
            },
        };
    }
    fates
}
