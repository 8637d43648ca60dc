//! Whether one name is free, and what runs when it is typed.

use schemars::JsonSchema;
use serde::Serialize;

use super::{misplaced, wording};
use crate::host::claude::{Claim, Claims};
use crate::host::{LoadStatus, Loaded, Loadout};
use crate::model::{Doc, Kind, Phrase, Tone};
use crate::native::Inventory;
use crate::sys::text;

/// Something that has a name, and what becomes of it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Holder {
    pub what: String,
    pub path: Option<String>,
    pub fate: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Answer {
    pub name: String,
    /// Whether nothing that loads answers to it.
    pub free: bool,
    pub runs: Option<Holder>,
    pub others: Vec<Holder>,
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
        };
        let mut others: Vec<Holder> =
            typed.iter().skip(1).map(|&claim| holder(claim, "loses this spelling")).collect();
        others.extend(agents.first().map(|&claim| holder(claim, "is called by this name, but never typed")));
        others.extend(agents.iter().skip(1).map(|&claim| holder(claim, "is replaced")));
        others.extend(loadout.components.iter().filter_map(|one| bystander(loadout, one, name)));
        others.extend(misplaced::unreached(loadout).iter().filter(|stray| stray.name == name).map(|stray| {
            Holder {
                what: format!("the skill `{name}`"),
                path: Some(text::slashed(&stray.path)),
                fate: "is where Claude Code does not look".to_owned(),
            }
        }));
        let runs = typed.first().map(|&claim| holder(claim, "runs"));
        Answer { name: name.to_owned(), free: runs.is_none() && agents.is_empty(), runs, others }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.runs.iter().chain(&self.others)
    }

    pub fn doc(&self) -> Doc {
        let name = &self.name;
        let verdict = match &self.runs {
            Some(holder) => format!("`{name}` is taken: `/{name}` runs {}.", holder.what),
            None if self.free => format!("`{name}` is free: nothing that was read answers to `/{name}`."),
            None => format!("`{name}` is taken by an agent. Typing `/{name}` runs nothing."),
        };
        let mut doc = Doc::from(if self.free { Tone::Good } else { Tone::Caution }.of(verdict));
        for Holder { what, path, fate } in self.holders() {
            let path = path.as_ref().map(|path| Phrase::from(": ") + Tone::Ours.of(path));
            doc.bullet(Phrase::from(format!("{what} {fate}")) + path.unwrap_or_default());
        }
        doc
    }
}

/// A component that has the name in some way, and no claim on it.
fn bystander(loadout: &Loadout, one: &Loaded, name: &str) -> Option<Holder> {
    let is_exact = one.names().any(|spelling| spelling == name);
    if !one.names().chain([one.short_name()]).any(|spelling| spelling.eq_ignore_ascii_case(name)) {
        return None;
    }
    let path_of = |index: usize| text::slashed(&loadout.components[index].file.path);
    let fate = match one.status {
        LoadStatus::Loaded if is_exact => return None,
        LoadStatus::LostTo(_) if is_exact && one.name != name => return None,
        LoadStatus::Loaded if one.short_name() == name => "answers only to its full name".to_owned(),
        LoadStatus::Loaded => "differs in letter case, which counts".to_owned(),
        LoadStatus::Conditional => "loads once a file in its `paths` is touched".to_owned(),
        LoadStatus::LostTo(winner) => format!("is hidden by {}", path_of(winner)),
        LoadStatus::LostToNative => "is hidden by the built-in".to_owned(),
        LoadStatus::SameFileAs(first) => format!("is the same file as {}", path_of(first)),
        LoadStatus::SwitchedOff => "is switched off in the settings".to_owned(),
        LoadStatus::PluginOff => "is in a plugin that does not load here".to_owned(),
        LoadStatus::NotInstalled => "is not installed".to_owned(),
        LoadStatus::Unreached => "reaches no user, by a plugin or by the installer".to_owned(),
    };
    Some(Holder { what: wording::named(one), path: Some(text::slashed(&one.file.path)), fate })
}
