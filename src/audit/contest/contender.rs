//! One component or built-in in a contest: where it comes from, what the model sees of it, and how often it ran.

use schemars::JsonSchema;
use serde::Serialize;

use crate::audit::budget::Budget;
use crate::audit::texts;
use crate::audit::usage::{PastRequest, Tally, Usage};
use crate::host::claude::listing::{Exemption, Fate, ListingEntry, Standing};
use crate::host::claude::{Claim, HostSettings, Setting};
use crate::host::{LoadStatus, Loaded};
use crate::model::{Class, Surface};
use crate::rank::Text;
use crate::sys::text;

#[derive(Clone, Debug)]
pub enum Entrant {
    Component(Box<Loaded>),
    BuiltIn(Box<Surface>),
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Contender {
    /// As Claude Code calls it.
    pub name: String,
    /// `skill`, `agent`, `command` or `workflow`; for a built-in, its class.
    pub kind: String,
    /// `built-in`, `personal`, `project`, `managed`, `repository`, `plugin NAME` or `extra LABEL`.
    pub source: String,
    /// Null for a built-in.
    pub path: Option<String>,
    /// What the model is told of it. Null for a built-in that only some accounts are offered.
    pub listed: Option<Fate>,
    /// The same in words, with the cause.
    pub listed_detail: String,
    /// Null for `/name`, and for one that is listed only because it ran for a request like this.
    pub score: Option<f64>,
    /// The words that match, as it spells them.
    pub words: Vec<String>,
    /// How often it ran. Null where that is unknown.
    pub uses: Option<usize>,
    #[serde(rename = "use")]
    pub tally: Option<Tally>,
    #[serde(skip)]
    pub entrant: Entrant,
}

impl Contender {
    pub(super) fn of(
        entrant: Entrant,
        listing: &Budget,
        settings: &HostSettings,
        usage: Option<&Usage>,
    ) -> Contender {
        let (name, kind, source, path, tally) = match &entrant {
            Entrant::Component(one) => {
                let (path, tally) =
                    (text::slashed(&one.file.path), usage.and_then(|it| it.of_component(one)));
                (&one.name, one.file.noun(), one.origin.to_string(), Some(path), tally)
            }
            Entrant::BuiltIn(surface) => {
                let tally = usage.and_then(|it| it.of_surface(surface));
                (&surface.name, surface.class.to_string(), "built-in".to_owned(), None, tally)
            }
        };
        let (listed, listed_detail) = entrant.listed(listing, settings);
        let (name, uses) = (name.clone(), tally.map(Tally::runs));
        Contender {
            name,
            kind,
            source,
            path,
            listed,
            listed_detail,
            score: None,
            words: Vec::new(),
            uses,
            tally,
            entrant,
        }
    }
}

impl Entrant {
    pub(super) fn text(&self) -> Text {
        match self {
            Entrant::Component(one) => {
                let plugin = one.plugin.map_or("", |_| &one.origin.source);
                texts::of_description(plugin, one.short_name(), &one.file.document)
            }
            Entrant::BuiltIn(surface) => texts::of_surface(surface),
        }
    }

    pub(super) fn is_called(&self, name: &str) -> bool {
        match self {
            Entrant::Component(one) => one.known_as().any(|own| own == name),
            Entrant::BuiltIn(surface) => surface.spellings().any(|own| own == name),
        }
    }

    pub fn ran_for(&self, past: &PastRequest) -> bool {
        past.ran.iter().any(|ran| match self {
            Entrant::Component(one) => *ran == one.name,
            Entrant::BuiltIn(surface) => ran.trim_end_matches(PastRequest::BUILT_IN) == surface.name,
        })
    }

    pub(super) fn makes(&self, claim: Claim) -> bool {
        match self {
            Entrant::Component(one) => claim.component().is_some_and(|it| it.file.path == one.file.path),
            Entrant::BuiltIn(surface) => claim.surface() == Some(surface),
        }
    }

    /// Agents are listed in full, outside the budget.
    fn listed(&self, listing: &Budget, settings: &HostSettings) -> (Option<Fate>, String) {
        let is_its = |entry: &ListingEntry| match self {
            Entrant::Component(one) => {
                entry.name == one.name && entry.file.as_ref().is_some_and(|file| file.path == one.file.path)
            }
            Entrant::BuiltIn(surface) => {
                entry.file.is_none() && entry.name == surface.name && surface.class != Class::BuiltinAgent
            }
        };
        let found = listing.judged().iter().flat_map(Budget::with_fates).find(|(entry, _)| is_its(entry));
        let unlisted = |why| (Standing::Unlisted(why), Fate::Unlisted);
        let (standing, fate) = match (found, self) {
            (Some((entry, fate)), _) => (entry.standing, fate),
            (None, Entrant::Component(one)) => match one.status {
                LoadStatus::PluginOff => unlisted(Exemption::PluginOff),
                LoadStatus::SwitchedOff => unlisted(Exemption::SwitchedOff),
                _ => (Standing::Bundled, Fate::Full),
            },
            (None, Entrant::BuiltIn(surface)) => match settings.skill_override(&surface.name) {
                _ if surface.class == Class::BuiltinAgent => (Standing::Bundled, Fate::Full),
                _ if surface.model_invocable == Some(false) => unlisted(Exemption::UserOnly),
                _ if listing.entries.iter().any(|entry| entry.name == surface.name) => {
                    unlisted(Exemption::Shadowed)
                }
                Some(Setting::Off) => unlisted(Exemption::SwitchedOff),
                Some(Setting::UserOnly) => unlisted(Exemption::UserOnly),
                _ => return (None, "unknown, as not every account is offered it".to_owned()),
            },
        };
        let detail = match (standing, fate) {
            (Standing::Unlisted(why), _) => format!("nothing: {why}"),
            (Standing::NameOnly, _) => "its name only, by skillOverrides".to_owned(),
            (_, Fate::NameOnly) => "its name only, as the listing is over budget".to_owned(),
            (_, Fate::Cut) => "its description, cut short".to_owned(),
            _ => "its description".to_owned(),
        };
        (Some(fate), detail)
    }
}
