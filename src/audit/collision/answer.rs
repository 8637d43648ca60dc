//! Whether one name is free, and what runs when it is typed.

use schemars::JsonSchema;
use serde::Serialize;

use super::{health, misplaced, wording};
use crate::audit::Settled;
use crate::host::claude::{self, Claim, Claims, Plugin, Stray};
use crate::host::{LoadStatus, Loaded, Loadout};
use crate::model::{Doc, Kind, Phrase, Tone, shell};
use crate::native::Inventory;
use crate::repo::rules::UNREADABLE_FILE;
use crate::sys::text;

/// Something that has a name, and what becomes of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Holder {
    pub what: String,
    pub path: Option<String>,
    pub fate: String,
    /// For one that has the name and does not load, what would make it.
    pub fix: Option<String>,
}

impl Holder {
    pub fn add_to(&self, doc: &mut Doc) {
        let path = self.path.as_ref().map(|path| Phrase::from(": ") + Tone::Ours.of(path));
        doc.bullet(Phrase::from(format!("{} {}", self.what, self.fate)) + path.unwrap_or_default());
        self.fix.iter().for_each(|fix| _ = doc.hanging(Tone::Dim.of("  fix: "), fix.clone()));
    }
}

/// Keeps the findings on the files of `holders`, and on unreadable files, as any of those may hold the name.
pub fn keep_findings_on<'a>(holders: impl Iterator<Item = &'a Holder>, findings: &mut Settled) {
    let files: Vec<&String> = holders.filter_map(|holder| holder.path.as_ref()).collect();
    findings.retain(|finding| {
        *finding.rule == UNREADABLE_FILE
            || finding.places.iter().any(|place| files.contains(&&text::slashed(&place.path)))
    });
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Answer {
    pub name: String,
    /// Whether nothing answers to it, and nothing on disk is waiting to.
    pub free: bool,
    pub runs: Option<Holder>,
    pub others: Vec<Holder>,
    /// What has the name, where typing it runs nothing.
    #[serde(skip)]
    taken_by: Option<&'static str>,
}

impl Answer {
    /// `listed` are more built-in names, beside the inventory's.
    pub fn of(typed: &str, loadout: &Loadout, inventory: &Inventory, listed: &[String]) -> Answer {
        let name = typed.trim().trim_start_matches('/');
        let claims = Claims::new(loadout, &inventory.surfaces, listed);
        let (typed, agents) = (claims.on(Kind::Skill, name), claims.on(Kind::Agent, name));
        let is_model_only = |one: &Loaded| !one.is_agent() && !one.file.document.user_invocable();
        let holder = |claim: Claim, fate: &str| Holder {
            what: wording::claimant(claim),
            path: claim.component().map(|one| text::slashed(&one.file.path)),
            fate: match claim {
                Claim::NativeAlias(_) => format!("{fate}; `{name}` is an alias of it"),
                _ if claim.component().is_some_and(is_model_only) => {
                    format!("{fate}; only the model may invoke it")
                }
                _ => fate.to_owned(),
            },
            fix: None,
        };
        let (runs, kept) = match typed.first() {
            Some(&claim) if claim.component().is_some_and(is_model_only) => {
                (None, Some(holder(claim, "has the name")))
            }
            first => (first.map(|&claim| holder(claim, "runs")), None),
        };
        let mut others = Vec::from_iter(kept);
        others.extend(typed.iter().skip(1).map(|&claim| holder(claim, "loses this spelling")));
        others.extend(agents.first().map(|&claim| holder(claim, "is called by this name, but never typed")));
        others.extend(agents.iter().skip(1).map(|&claim| holder(claim, "is replaced")));
        others.extend(loadout.components.iter().filter_map(|one| bystander(loadout, one, name)));
        let is_asked_for = |stray: &&Stray| {
            let holds_it = |plugin: &&Plugin| plugin.assets.strays.iter().any(|own| own.path == stray.path);
            let namespace = name.strip_suffix(&stray.name).and_then(|rest| rest.strip_suffix(':'));
            let is_its = |namespace| {
                loadout.enabled_plugins().find(holds_it).is_some_and(|it| it.namespace == namespace)
            };
            stray.name == name || namespace.is_some_and(is_its)
        };
        others.extend(misplaced::unreached(loadout).into_iter().filter(is_asked_for).map(|stray| Holder {
            what: format!("the {} `{}`", stray.noun(), stray.name),
            path: Some(text::slashed(&stray.path)),
            fate: format!("is not loaded ({})", stray.why),
            fix: Some(misplaced::fix(&[stray])),
        }));
        let free = typed.is_empty() && agents.is_empty() && others.iter().all(|holder| holder.fix.is_none());
        let taken_by = [(typed, "a skill that only the model may invoke"), (agents, "an agent")];
        let taken_by = taken_by.into_iter().find(|(claims, _)| !claims.is_empty()).map(|(_, what)| what);
        Answer { name: name.to_owned(), free, runs, others, taken_by }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.runs.iter().chain(&self.others)
    }

    pub fn doc(&self) -> Doc {
        let name = &self.name;
        let verdict = match (&self.runs, self.taken_by) {
            (Some(holder), _) => format!("`{name}` is taken: `/{name}` runs {}.", holder.what),
            _ if self.free => format!("`{name}` is free: nothing that was read answers to `/{name}`."),
            (None, Some(what)) => format!("`{name}` is taken by {what}. Typing `/{name}` runs nothing."),
            (None, None) => format!("`{name}` is on disk and not loaded, so `/{name}` runs nothing."),
        };
        let mut doc = Doc::from(if self.free { Tone::Good } else { Tone::Caution }.of(verdict));
        self.holders().for_each(|holder| holder.add_to(&mut doc));
        doc
    }
}

/// A component that has the name in some way, and no claim on it.
fn bystander(loadout: &Loadout, one: &Loaded, name: &str) -> Option<Holder> {
    let is_exact = one.names().any(|spelling| spelling == name);
    if !one.known_as().any(|spelling| spelling.eq_ignore_ascii_case(name)) {
        return None;
    }
    let path_of = |index: usize| text::slashed(&loadout.components[index].file.path);
    let package = claude::project_of(&one.file.path).map(text::slashed).unwrap_or_default();
    let (fate, fix) = match one.status {
        LoadStatus::Loaded if is_exact => return None,
        LoadStatus::LostTo(_) if is_exact && one.name != name => return None,
        LoadStatus::Loaded if one.short_name() == name => ("answers only to its full name".to_owned(), None),
        LoadStatus::Loaded => ("differs in letter case, which counts".to_owned(), None),
        LoadStatus::Conditional => (
            "loads once a file in its `paths` is touched".to_owned(),
            Some("Remove `paths` from its frontmatter to have it from the start.".to_owned()),
        ),
        LoadStatus::InPackage => (
            format!("loads only where Claude Code works in {package}"),
            Some(format!(
                "Start Claude Code in {package}, or move it to the `.claude` at the repository's root."
            )),
        ),
        LoadStatus::LostTo(winner) => (format!("is hidden by {}", path_of(winner)), None),
        LoadStatus::LostToNative => ("is hidden by the built-in".to_owned(), None),
        LoadStatus::SameFileAs(first) => (
            format!("is the same file as {}", path_of(first)),
            Some(format!("Type `/{}`.", loadout.components[first].name)),
        ),
        LoadStatus::SwitchedOff if loadout.settings.switches_off(&one.name) => (
            "is switched off in the settings".to_owned(),
            Some(format!(
                "Remove `{}` from `skillOverrides`, as `{}` does.",
                one.name,
                shell::command("skillvet enable", &one.name, &[])
            )),
        ),
        LoadStatus::SwitchedOff => (
            "is switched off in the settings".to_owned(),
            Some("Look for the switch in your settings, or in managed policy.".to_owned()),
        ),
        LoadStatus::PluginOff => {
            let plugin = &loadout.plugins[one.plugin?];
            (
                format!(
                    "is in a plugin that does not load here: `{}` {}",
                    plugin.id,
                    health::explain_state(plugin)
                ),
                Some(health::way_to_load(plugin)),
            )
        }
        LoadStatus::NotInstalled => ("is not installed".to_owned(), None),
        LoadStatus::Unreached => (
            "reaches no user, by a plugin or by the installer".to_owned(),
            Some("`skillvet distribution` says why.".to_owned()),
        ),
    };
    let path = Some(text::slashed(&one.file.path));
    Some(Holder { what: wording::named(one), path, fate, fix: fix.filter(|_| is_exact) })
}
