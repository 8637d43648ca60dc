//! What a switch does, told before it is made. Confirmed on 2.1.358.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::file::LevelFile;
use super::switchable::Switchable;
use crate::audit::collision::{claimant, explain_state, named, way_to_load};
use crate::audit::synergy;
use crate::host::claude::{Claim, Claims, Plugin, PluginState, Scope, Setting};
use crate::host::{LoadStatus, Loaded, Loadout};
use crate::model::{Doc, Kind, Severity, Tone};
use crate::native::Inventory;
use crate::ops::Audience;
use crate::store::Change;
use crate::sys::text;

/// What loads differently in `after`.
pub fn of_change(what: &Switchable, to: Setting, before: &Loadout, after: &Loadout) -> Doc {
    let mut doc = match what {
        Switchable::Skill { .. } => of_skill(what, to, before, after),
        Switchable::Plugin { .. } => of_plugin(what, to, before, after),
    };
    doc.paragraphs(obstacle(what, to, after).map(|why| Tone::Caution.of(why)));
    if matches!(to, Setting::Off | Setting::UserOnly) {
        doc.append(of_callers(before, after));
    }
    doc
}

/// The calls that work `before`, and surely fail `after`.
fn of_callers(before: &Loadout, after: &Loadout) -> Doc {
    let catalogue = Inventory::catalogue();
    let natives = Vec::from_iter(&catalogue.surfaces);
    let mut calls = synergy::broken_calls(after, &natives);
    // Finding them reads every body, so `before` is read only where there is a call to look up.
    let known: LazyCell<FxHashSet<String>, _> =
        LazyCell::new(|| synergy::broken_calls(before, &natives).into_iter().map(|call| call.name).collect());
    calls.retain(|call| call.severity != Severity::Note && !known.contains(&call.name));
    let mut doc = Doc::new();
    if !calls.is_empty() {
        doc.gap().text(Tone::Caution.of("These calls would then fail or be skipped:"));
    }
    for call in calls {
        doc.bullet(format!("{}, at {}", call.name, text::list_first(1, &call.places)));
    }
    doc
}

pub fn of_no_change(what: &Switchable, to: Setting, loadout: &Loadout) -> Doc {
    let today = what.setting(loadout);
    let mut doc = Doc::from(match today == to {
        true => format!("{} is {to} already.", text::capitalised(&what.to_string())),
        false => format!("That level has nothing to change; {what} is {today} by another."),
    });
    doc.paragraphs(obstacle(what, to, loadout).map(|why| Tone::Caution.of(why)));
    let unlisted = what.plugin(loadout).filter(|plugin| plugin.state == PluginState::Unlisted);
    if let Some(project) = unlisted.and_then(|plugin| plugin.install.as_ref()?.project_path.as_deref()) {
        // The shared settings of a project count only in the very folder that holds them.
        let project = text::slashed(project);
        doc.text(format!("It is installed for {project}, and may be on there; run this in that folder."));
    }
    doc
}

/// Where the change holds, and what else it does to the file.
pub fn of_place(what: &Switchable, file: &LevelFile, change: &Change) -> Doc {
    let folder = text::slashed(file.folder());
    let reach = match file.scope {
        Scope::Project => format!("for everyone who starts Claude Code in {folder}"),
        Scope::Local => format!("for you, in the project {folder}"),
        Scope::User | Scope::Managed => {
            "for you, in every project whose own settings do not say otherwise".to_owned()
        }
    };
    let mut doc = Doc::from(format!("It holds {reach}. The key is in {}.", text::slashed(&file.path)));
    if change.path != file.path {
        doc.text(format!("That leads by a link, which stays, to {}.", text::slashed(&change.path)));
    }
    if file.scope == Scope::Local && change.after.is_some() && Audience::Owner.admit(&change.path).is_err() {
        doc.text(Tone::Caution.of("git does not ignore that file; add `.claude/settings.local.json` to .gitignore to keep it to yourself."));
    }
    if let Some(constraints) = file.written.as_ref().filter(|written| written.is_array()) {
        let other_way = if file.scope == Scope::Local { "" } else { " With --scope local they stay." };
        doc.text(Tone::Caution.of(format_args!(
            "This replaces the version constraints {constraints} of {what}, and `skillvet enable` does not bring them back.{other_way}"
        )));
    }
    doc
}

fn of_skill(what: &Switchable, to: Setting, before: &Loadout, after: &Loadout) -> Doc {
    let (name, catalogue) = (what.key(), Inventory::catalogue());
    let reached: Vec<&Loaded> = namesakes(name, after).collect();
    let built_in = catalogue.surfaces.iter().find(|it| it.name == name && Switchable::of_surface(it).is_ok());
    let is_for_model =
        reached.first().map_or(built_in.is_none_or(|it| it.model_invocable != Some(false)), |one| {
            one.file.document.model_invocable()
        });
    let mut doc = Doc::from(match to {
        Setting::Off => format!("Neither you nor the model can then run {what}."),
        _ if !is_for_model => {
            format!("The model does not see {what} under any setting, as it is only for typing.")
        }
        Setting::On => format!("The model is then offered {what} as usual."),
        Setting::NameOnly => format!("The model then sees the name of {what}, without its description."),
        Setting::UserOnly => format!("The model then no longer sees {what}."),
    });
    let holders = reached.iter().map(|one| format!("{} ({})", named(one), text::slashed(&one.file.path)));
    let holders: Vec<String> = holders.chain(built_in.map(|it| claimant(Claim::Native(it)))).collect();
    if holders.len() > 1 {
        doc.text("The switch goes by name, so it reaches all of these:");
        holders.iter().fold(&mut doc, Doc::bullet);
    }

    let [then, now] = [before, after].map(|loadout| Claims::new(loadout, &catalogue.surfaces, &[]));
    let aliases = built_in.filter(|_| reached.is_empty()).into_iter().flat_map(|it| it.spellings());
    let spellings = [name].into_iter().chain(reached.iter().flat_map(|one| one.names())).chain(aliases);
    let is_reached = |claim: Claim| match claim.surface() {
        Some(surface) => Some(surface) == built_in,
        None => claim.component().is_some_and(|one| one.origin.is_loose() && one.name == name),
    };
    let is_for_user = reached.first().is_none_or(|one| one.file.document.user_invocable());
    for spelling in text::distinct(spellings) {
        let runs =
            |claims: &Claims| claims.runs(Kind::Skill, &spelling).map(|it| (is_reached(it), claimant(it)));
        let behind = then.on(Kind::Skill, &spelling).iter().copied().skip(1);
        let mut hidden = behind.filter(|&claim| !is_reached(claim) || claim.surface().is_some());
        doc.paragraphs(match (to, runs(if to == Setting::Off { &then } else { &now })) {
            (_, Some((false, other))) => Some(format!("`/{spelling}` still runs {other}.")),
            (Setting::Off, _) => Some(runs_nothing(&spelling, hidden.next())),
            (_, Some((true, own))) if is_for_user => Some(format!("`/{spelling}` runs {own}.")),
            (_, Some(_)) => {
                Some(format!("`/{spelling}` cannot be typed, as it has `user-invocable: false`."))
            }
            (_, None) => None,
        });
    }
    doc
}

/// A skill that is off keeps its spellings, so what it has `hidden` does not take them over.
fn runs_nothing(spelling: &str, hidden: Option<Claim>) -> String {
    let Some(hidden) = hidden else { return format!("`/{spelling}` then runs nothing.") };
    let own_name = hidden.component().map(|one| &one.name).or(hidden.surface().map(|it| &it.name));
    let way = match own_name.filter(|name| *name != spelling) {
        Some(name) => format!("type `/{name}` for that"),
        None => "to get that back, rename or remove yours instead".to_owned(),
    };
    format!("`/{spelling}` then runs nothing, not even {}; {way}.", claimant(hidden))
}

fn of_plugin(what: &Switchable, to: Setting, before: &Loadout, after: &Loadout) -> Doc {
    let (with, without) = if to == Setting::On { (after, before) } else { (before, after) };
    let loads = |id: &str, loadout: &Loadout| loadout.enabled_plugins().any(|plugin| plugin.id == id);
    let mut doc = Doc::new();
    let differing = with.enabled_plugins().filter(|plugin| !loads(&plugin.id, without));
    let (own, dependants): (Vec<&Plugin>, Vec<&Plugin>) =
        differing.partition(|plugin| plugin.id == what.key());
    let verb = if to == Setting::On { "comes" } else { "goes" };
    for plugin in own.iter().chain(&dependants) {
        let is_own = plugin.id == what.key();
        let contents = contents(plugin, with);
        doc.gap().text(Tone::Strong.of(match (is_own, contents.is_empty()) {
            (true, true) => format!("No skill, agent, command, hook or server {verb} with {what}."),
            (true, false) => format!("All this {verb} with {what}:"),
            (false, true) => format!("The plugin `{}` needs it, and {verb} too.", plugin.id),
            (false, false) => format!("The plugin `{}` needs it, and {verb} too:", plugin.id),
        }));
        doc.append(contents);
    }
    if own.is_empty() && to == Setting::Off {
        let why = what.plugin(before).map(|plugin| format!(": it {}", explain_state(plugin)));
        doc.text(format!("Nothing of {what} loads here today{}.", why.unwrap_or_default()));
    }
    doc
}

/// All that a plugin which loads brings, by kind.
fn contents(plugin: &Plugin, loadout: &Loadout) -> Doc {
    let is_its = |one: &&Loaded| match one.plugin {
        Some(index) => loadout.plugins[index].id == plugin.id,
        // The SKILL.md beside the manifest of a plugin in a `skills` folder loads as a loose skill.
        None => one.file.path.parent() == plugin.folder.as_deref(),
    };
    let mut doc = Doc::new();
    for (label, noun) in
        [("Skills", "skill"), ("Agents", "agent"), ("Commands", "command"), ("Workflows", "workflow")]
    {
        let names = loadout.loaded().filter(is_its).filter(|one| one.file.noun() == noun);
        doc.field(label, Vec::from_iter(names.map(|one| &*one.name).collect::<BTreeSet<_>>()).join(", "));
    }
    let hooks = plugin.assets.hooks.iter();
    doc.fields(
        "Hooks",
        hooks.map(|hook| {
            text::one_line(&format!("{} {}: {}", hook.event, hook.written, hook.action()).replace(" :", ":"))
        }),
    );
    doc.field("Servers", Vec::from_iter(plugin.assets.servers.iter().map(|server| &*server.name)).join(", "));
    doc
}

/// Why it does not load in `loadout`, although its switch lets it.
fn obstacle(what: &Switchable, to: Setting, loadout: &Loadout) -> Option<String> {
    let why = match what {
        _ if to == Setting::Off || what.setting(loadout) == Setting::Off => return None,
        Switchable::Plugin { .. } => {
            let plugin = what.plugin(loadout).filter(|plugin| !plugin.is_enabled())?;
            format!("it {}. {}", explain_state(plugin), way_to_load(plugin))
        }
        Switchable::Skill { name, level: None } => {
            let catalogue = Inventory::catalogue();
            let surface = catalogue.resolve(name, None)?;
            let claims = Claims::new(loadout, [surface], &[]);
            claims
                .runs(Kind::Skill, name)
                .is_none()
                .then(|| format!("another setting turns off every {}.", surface.class.noun()))?
        }
        Switchable::Skill { name, .. } => namesakes(name, loadout)
            .all(|one| one.status == LoadStatus::SwitchedOff)
            .then_some("managed policy, its plugin or another setting keeps it off.".to_owned())?,
    };
    Some(format!("All the same, {what} does not load: {why}"))
}

/// The components that one key of `skillOverrides` reaches, strongest first.
fn namesakes<'a>(name: &'a str, loadout: &'a Loadout) -> impl Iterator<Item = &'a Loaded> {
    loadout.components.iter().filter(move |one| one.is_loose_skill() && one.name == name)
}
