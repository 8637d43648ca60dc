//! Who answers to a spelling, in the order that Claude Code tries them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::settings::HostSettings;
use crate::host::loaded::{Level, LoadStatus, Loaded};
use crate::host::loadout::Loadout;
use crate::model::{Class, Kind, Surface};

/// One hold on a spelling. Strongest first.
#[derive(Clone, Copy, strum::EnumDiscriminants)]
#[strum_discriminants(name(ClaimRank), derive(PartialOrd, Ord))]
pub enum Claim<'a> {
    Name(&'a Loaded),
    Native(&'a Surface),
    /// A built-in of which only the name is known.
    Listed,
    /// A frontmatter name outside plugins.
    Spelling(&'a Loaded),
    NativeAlias(&'a Surface),
    PluginSpelling(&'a Loaded),
}

impl<'a> Claim<'a> {
    pub fn component(self) -> Option<&'a Loaded> {
        match self {
            Claim::Name(one) | Claim::Spelling(one) | Claim::PluginSpelling(one) => Some(one),
            _ => None,
        }
    }

    /// Its component, unless that is hidden and so has a finding already.
    pub fn loaded(self) -> Option<&'a Loaded> {
        self.component().filter(|one| one.status == LoadStatus::Loaded)
    }

    pub fn surface(self) -> Option<&'a Surface> {
        match self {
            Claim::Native(surface) | Claim::NativeAlias(surface) => Some(surface),
            _ => None,
        }
    }
}

type BySpelling<'a> = FxHashMap<&'a str, Vec<Claim<'a>>>;

/// Every claim on every spelling. Agents have spellings of their own.
pub struct Claims<'a> {
    pub components: &'a [Loaded],
    typed: BySpelling<'a>,
    agents: BySpelling<'a>,
}

impl<'a> Claims<'a> {
    /// `listed` are more built-in names, beside those of `surfaces`.
    pub fn new(
        loadout: &'a Loadout,
        surfaces: impl IntoIterator<Item = &'a Surface>,
        listed: &'a [String],
    ) -> Claims<'a> {
        let (mut typed, mut agents) = (BySpelling::default(), BySpelling::default());
        let mut add = |is_agent, spelling: &'a str, claim| {
            let claims = if is_agent { &mut agents } else { &mut typed };
            claims.entry(spelling).or_default().push(claim)
        };
        // A skill that has lost its name is not listed, and still answers to a spelling of its own.
        let answers = |one: &Loaded| matches!(one.status, LoadStatus::Loaded | LoadStatus::LostTo(_));
        let (settings, surfaces) = (&loadout.settings, Vec::from_iter(surfaces));
        // What is off keeps its name and spellings from all that it outranks, so those run nothing.
        let (mut kept, mut kept_names) = (FxHashSet::default(), FxHashSet::default());
        let bundled_off =
            surfaces.iter().filter(|it| it.class == Class::BundledSkill && settings.switches_off(&it.name));
        let kept_aliases: FxHashSet<&String> = bundled_off.flat_map(|surface| &surface.aliases).collect();
        for one in &loadout.components {
            if one.status == LoadStatus::SwitchedOff && settings.switches_off(&one.name) {
                kept.extend(one.spellings.iter().chain([&one.name]));
                kept_names.insert(&one.name);
            }
            if !answers(one) {
                continue;
            }
            if one.status == LoadStatus::Loaded {
                add(one.is_agent(), &one.name, Claim::Name(one));
            }
            let claim = if one.origin.is_loose() { Claim::Spelling(one) } else { Claim::PluginSpelling(one) };
            // Switching off a name reaches whatever else is spelled so.
            let is_kept =
                |it: &String| kept.contains(it) || (!one.origin.is_loose() && kept_aliases.contains(it));
            let spellings = one.spellings.iter().filter(|it| !settings.switches_off(it) && !is_kept(it));
            spellings.for_each(|spelling| add(false, spelling, claim));
        }
        for surface in surfaces.into_iter().filter(|surface| holds_a_name(surface, settings)) {
            let is_agent = surface.class == Class::BuiltinAgent;
            if is_agent || !kept_names.contains(&surface.name) {
                add(is_agent, &surface.name, Claim::Native(surface));
            }
            let aliases = surface.aliases.iter().filter(|alias| is_agent || !kept.contains(alias));
            aliases.for_each(|alias| add(is_agent, alias, Claim::NativeAlias(surface)));
        }
        listed.iter().for_each(|name| add(false, name, Claim::Listed));
        for claims in typed.values_mut().chain(agents.values_mut()) {
            claims.sort_by_key(|&claim| ClaimRank::from(claim));
        }
        Claims { components: &loadout.components, typed, agents }
    }

    /// The claims on a spelling for a component of this kind. The first is what runs.
    pub fn on(&self, kind: Kind, spelling: &str) -> &[Claim<'a>] {
        if kind == Kind::Agent { &self.agents } else { &self.typed }.get(spelling).map_or(&[], Vec::as_slice)
    }

    /// What runs when a spelling is typed or called. Every audit asks this.
    pub fn runs(&self, kind: Kind, spelling: &str) -> Option<Claim<'a>> {
        self.on(kind, spelling).first().copied()
    }

    /// The spellings with more than one claim, in order, the agents' last.
    pub fn contested(&self) -> impl Iterator<Item = (&'a str, &[Claim<'a>])> {
        [&self.typed, &self.agents].into_iter().flat_map(|claims| {
            let contested = claims.iter().filter(|(_, claims)| claims.len() > 1);
            contested.map(|(&spelling, claims)| (spelling, claims.as_slice())).collect::<BTreeMap<_, _>>()
        })
    }
}

impl Loadout {
    /// Marks each workflow of a project that has the name of a built-in command. Only a personal one replaces that.
    pub fn yield_to_commands(&mut self, surfaces: &[Surface]) {
        let is_command =
            |surface: &Surface| matches!(surface.class, Class::BuiltinCommand | Class::PluginBackedBuiltin);
        for one in self
            .components
            .iter_mut()
            .filter(|one| one.file.is_workflow() && one.origin.level == Level::Project)
        {
            if one.status == LoadStatus::Loaded
                && surfaces.iter().any(|it| it.name == one.name && is_command(it))
            {
                one.status = LoadStatus::LostToNative;
            }
        }
    }
}

/// Whether a surface holds a name that a component could have, under these settings.
fn holds_a_name(surface: &Surface, settings: &HostSettings) -> bool {
    match surface.class {
        Class::BuiltinCommand | Class::PluginBackedBuiltin | Class::BuiltinAgent => true,
        Class::BundledWorkflow if !settings.has_workflows() => false,
        Class::BundledSkill | Class::BundledWorkflow => {
            !settings.switches_off(&surface.name)
                && (settings.has_bundled_skills() || surface.name == "doctor")
        }
        Class::BuiltinTool | Class::SessionSkill | Class::MarketplacePlugin => false,
    }
}
