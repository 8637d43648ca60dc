//! Who answers to a spelling, in the order that Claude Code tries them.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::sides;
use crate::host::claude::folders::Stray;
use crate::host::claude::settings::HostSettings;
use crate::host::loaded::{InstalledComponent, Status};
use crate::model::{Class, Marker, Surface};
use crate::native::Inventory;
use crate::sys::text;

/// The names that Claude Code itself uses.
#[derive(Clone, Copy)]
pub struct Natives<'a> {
    pub inventory: &'a Inventory,
    /// An older inventory, to tell which names are new.
    pub earlier: Option<&'a Inventory>,
    /// More names, of which nothing else is known.
    pub listed: &'a [String],
}

/// Strongest first.
#[derive(Clone, Copy)]
pub enum Claim<'a> {
    Name(&'a InstalledComponent),
    Native(&'a Surface),
    Listed,
    /// A frontmatter name outside plugins.
    Spelling(&'a InstalledComponent),
    NativeAlias(&'a Surface),
    PluginSpelling(&'a InstalledComponent),
}

impl<'a> Claim<'a> {
    fn strength(&self) -> u8 {
        match self {
            Claim::Name(_) => 0,
            Claim::Native(_) => 1,
            Claim::Listed => 2,
            Claim::Spelling(_) => 3,
            Claim::NativeAlias(_) => 4,
            Claim::PluginSpelling(_) => 5,
        }
    }

    pub fn component(self) -> Option<&'a InstalledComponent> {
        match self {
            Claim::Name(one) | Claim::Spelling(one) | Claim::PluginSpelling(one) => Some(one),
            _ => None,
        }
    }

    /// Its component, unless that is hidden and so has a finding already.
    pub fn loaded(self) -> Option<&'a InstalledComponent> {
        self.component().filter(|one| one.status == Status::Loaded)
    }

    pub fn surface(self) -> Option<&'a Surface> {
        match self {
            Claim::Native(surface) | Claim::NativeAlias(surface) => Some(surface),
            _ => None,
        }
    }

    /// As part of a sentence.
    pub fn named(self) -> String {
        match (self.component(), self.surface()) {
            (Some(one), _) => sides::named(one),
            (_, Some(surface)) => native_named(surface),
            _ => "the built-in listed in --builtin-names".to_owned(),
        }
    }

    /// As a finding's winner.
    pub fn placed(self) -> String {
        match (self.component(), self.surface()) {
            (Some(one), _) => sides::placed(one),
            (_, Some(surface)) => format!("built-in ({})", surface.name),
            _ => "built-in".to_owned(),
        }
    }
}

/// ``the hidden built-in command `/x` (seen in 2.1.0)``: where it was seen, never that it is there.
fn native_named(surface: &Surface) -> String {
    let hidden = if surface.markers.contains(&Marker::Hidden) { "hidden " } else { "" };
    let slash = if surface.class == Class::BuiltinAgent { "" } else { "/" };
    let seen = surface.last_seen.map(|version| format!(" (seen in {version})")).unwrap_or_default();
    format!("the {hidden}{} `{slash}{}`{seen}", surface.class.noun(), surface.name)
}

/// Whether a spelling is an agent's, and the spelling.
pub type Key<'a> = (bool, &'a str);

pub struct Roster<'a> {
    pub components: &'a [InstalledComponent],
    pub natives: Natives<'a>,
    claims: FxHashMap<Key<'a>, Vec<Claim<'a>>>,
}

impl<'a> Roster<'a> {
    pub fn new(
        components: &'a [InstalledComponent],
        natives: Natives<'a>,
        settings: &HostSettings,
    ) -> Roster<'a> {
        let mut claims: FxHashMap<Key, Vec<Claim>> = FxHashMap::default();
        let mut add = |key, claim| claims.entry(key).or_default().push(claim);
        // A skill that has lost its name is not listed, and still answers to a spelling of its own.
        for one in components.iter().filter(|one| matches!(one.status, Status::Loaded | Status::LostTo(_))) {
            if one.status == Status::Loaded {
                add((one.is_agent(), one.name.as_str()), Claim::Name(one));
            }
            let claim = if one.origin.is_loose() { Claim::Spelling(one) } else { Claim::PluginSpelling(one) };
            one.spellings.iter().for_each(|spelling| add((false, spelling), claim));
        }
        for surface in natives.inventory.surfaces.iter().filter(|surface| is_named(surface, settings)) {
            let agent = surface.class == Class::BuiltinAgent;
            add((agent, &surface.name), Claim::Native(surface));
            surface.aliases.iter().for_each(|alias| add((agent, alias), Claim::NativeAlias(surface)));
        }
        natives.listed.iter().for_each(|name| add((false, name), Claim::Listed));
        claims.values_mut().for_each(|claims| claims.sort_by_key(Claim::strength));
        Roster { components, natives, claims }
    }

    /// The first is what runs.
    pub fn claims(&self, key: Key<'a>) -> &[Claim<'a>] {
        self.claims.get(&key).map_or(&[], Vec::as_slice)
    }

    /// The spellings with more than one claim, in order.
    pub fn contested(&self) -> BTreeMap<Key<'a>, &[Claim<'a>]> {
        let contested = self.claims.iter().filter(|(_, claims)| claims.len() > 1);
        contested.map(|(&key, claims)| (key, claims.as_slice())).collect()
    }

    pub fn answer(&self, typed: &'a str, strays: &[&Stray]) -> Answer {
        let name = typed.trim().trim_start_matches('/');
        let (typed, agents) = (self.claims((false, name)), self.claims((true, name)));
        let holder = |claim: Claim, fate: &str| Holder {
            what: claim.named(),
            path: claim.component().map(|one| one.path.clone()),
            fate: match claim {
                Claim::NativeAlias(_) => format!("{fate}; `{name}` is an alias of it"),
                _ if claim
                    .component()
                    .is_some_and(|one| !one.is_agent() && !one.document.user_invocable()) =>
                {
                    format!("{fate}; only the model may invoke it")
                }
                _ => fate.to_owned(),
            },
        };
        let mut others: Vec<Holder> =
            typed.iter().skip(1).map(|&claim| holder(claim, "loses this spelling")).collect();
        others.extend(agents.first().map(|&claim| holder(claim, "is called by this name, but never typed")));
        others.extend(agents.iter().skip(1).map(|&claim| holder(claim, "is replaced")));
        others.extend(self.components.iter().filter_map(|one| self.bystander(one, name)));
        others.extend(strays.iter().filter(|stray| stray.name == name).map(|stray| Holder {
            what: format!("the skill `{name}`"),
            path: Some(stray.path.clone()),
            fate: "is where Claude Code does not look".to_owned(),
        }));
        let runs = typed.first().map(|&claim| holder(claim, "runs"));
        Answer { name: name.to_owned(), is_free: runs.is_none() && agents.is_empty(), runs, others }
    }

    /// A component that has the name in some way, and no claim on it.
    fn bystander(&self, one: &InstalledComponent, name: &str) -> Option<Holder> {
        let is_exact = one.names().any(|spelling| spelling == name);
        let fate = match one.status {
            _ if !one
                .names()
                .chain([one.short_name()])
                .any(|spelling| spelling.eq_ignore_ascii_case(name)) =>
            {
                return None;
            }
            Status::Loaded if is_exact => return None,
            Status::LostTo(_) if is_exact && one.name != name => return None,
            Status::Loaded if one.short_name() == name => "answers only to its full name".to_owned(),
            Status::Loaded => "differs in letter case, which counts".to_owned(),
            Status::Conditional => "loads once a file in its `paths` is touched".to_owned(),
            Status::LostTo(winner) => {
                format!("is hidden by {}", text::slashed(&self.components[winner].path))
            }
            Status::LostToNative => "is hidden by the built-in".to_owned(),
            Status::SameFileAs(first) => {
                format!("is the same file as {}", text::slashed(&self.components[first].path))
            }
            Status::SwitchedOff => "is switched off in the settings".to_owned(),
            Status::PluginOff => "is in a plugin that does not load here".to_owned(),
            Status::NotInstalled => "is not installed".to_owned(),
        };
        Some(Holder { what: sides::named(one), path: Some(one.path.clone()), fate })
    }
}

/// Whether a surface holds a name that a component could have, under these settings.
fn is_named(surface: &Surface, settings: &HostSettings) -> bool {
    match surface.class {
        Class::BuiltinCommand | Class::PluginBackedBuiltin | Class::BuiltinAgent => true,
        Class::BundledSkill | Class::BundledWorkflow => {
            let all_off = settings.get("disableBundledSkills").is_some_and(|off| off == true);
            let is_off = settings.member("skillOverrides", &surface.name).is_some_and(|mode| mode == "off");
            !is_off && (!all_off || surface.name == "doctor")
        }
        Class::BuiltinTool | Class::SessionSkill | Class::MarketplacePlugin => false,
    }
}

/// Something that has a name, and what becomes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holder {
    pub what: String,
    pub path: Option<PathBuf>,
    pub fate: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub name: String,
    /// Whether nothing that loads answers to it.
    pub is_free: bool,
    pub runs: Option<Holder>,
    pub others: Vec<Holder>,
}
