//! Which component a person wants renamed, and whether it may have the new name.

use color_eyre::Result;
use color_eyre::eyre::{bail, ensure};

use crate::model::{Component, ComponentId, Kind, shell};
use crate::ops::{Workspace, WrongCall};
use crate::repo::Fleet;

/// The limit of the Agent Skills specification.
const LONGEST_NAME: usize = 64;

#[derive(Clone, Debug)]
pub enum RenameRequest {
    /// The component is still where it was.
    Move { old: ComponentId, name: String },
    /// Someone has moved it, and its rulings are still filed under `old`.
    Follow { old: ComponentId, new: ComponentId },
}

impl RenameRequest {
    /// `old` is `PLUGIN:NAME` or a path, and `new` is `PLUGIN:NAME` or a bare name.
    pub fn typed(workspace: &Workspace, old: &str, new: &str, kind: Option<Kind>) -> Result<RenameRequest> {
        let unknown = match workspace.fleet.lookup(old, kind) {
            Ok(component) => return RenameRequest::of(workspace, &component.id, new),
            Err(unknown) => unknown,
        };
        let Some((plugin, name)) = old.split_once(':') else { bail!(unknown) };
        let Ok(successor) = workspace.fleet.lookup(&qualified(&workspace.fleet, plugin, new), kind) else {
            bail!(unknown)
        };
        let old =
            ComponentId { plugin: plugin.into(), name: name.into(), kind: successor.id.kind, path: None };
        ensure!(workspace.fleet.component(&old).is_none(), unknown);
        Ok(RenameRequest::Follow { old, new: successor.id.clone() })
    }

    /// For a component that the repository has, or once had.
    pub fn of(workspace: &Workspace, old: &ComponentId, typed: &str) -> Result<RenameRequest> {
        let fleet = &workspace.fleet;
        let new = qualified(fleet, &old.plugin, typed);
        let Some(component) = fleet.component(old) else {
            let new = fleet.lookup(&new, Some(old.kind))?.id.clone();
            return Ok(RenameRequest::Follow { old: old.clone(), new });
        };
        let in_its_plugin = new.strip_prefix(&format!("{}:", old.plugin));
        let name = in_its_plugin.unwrap_or_default();
        let is_unlike_folder = component.file.document.fields.text("name").is_some_and(|field| field != name);
        ensure!(
            new != old.to_string() || is_unlike_folder,
            WrongCall(format!("`{old}` has that name already"))
        );
        let (folders, leaf) = split_name(name);
        ensure!(
            in_its_plugin.is_some() && folders == split_name(&old.name).0,
            "`{new}` would be in another plugin or folder than `{old}`; move it with `git mv`, then run \
             `skillvet rename {} {}` to carry its rulings along",
            shell::word(&old.to_string()),
            shell::word(&new),
        );
        check_name(leaf, old.kind).map_err(WrongCall)?;
        check_free(fleet, component, name)?;
        Ok(RenameRequest::Move { old: component.id.clone(), name: name.to_owned() })
    }
}

/// `typed` with `plugin` before it, unless it names a plugin itself.
fn qualified(fleet: &Fleet, plugin: &str, typed: &str) -> String {
    let is_known = |first: &str| first == plugin || fleet.plugin(first).is_some();
    match typed.split_once(':') {
        Some((first, _)) if is_known(first) => typed.to_owned(),
        _ => format!("{plugin}:{typed}"),
    }
}

/// The folders of a command such as `db:migrate`, with their colon, and the name of its file.
pub(super) fn split_name(name: &str) -> (&str, &str) {
    name.split_at(name.rfind(':').map_or(0, |colon| colon + 1))
}

/// A skill's name follows the Agent Skills specification. An agent's or a command's may also hold `_`.
fn check_name(name: &str, kind: Kind) -> Result<(), String> {
    let is_allowed =
        |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || (c == '_' && kind != Kind::Skill);
    let is_word = |word: &str| !word.is_empty() && word.chars().all(is_allowed);
    if !name.split('-').all(is_word) || name.starts_with('_') {
        return Err(format!(
            "`{name}` cannot be a name; use lower-case letters and digits, with single hyphens between words"
        ));
    }
    match name.len() {
        0..=LONGEST_NAME => Ok(()),
        length => Err(format!("the new name has {length} characters; shorten it to at most {LONGEST_NAME}")),
    }
}

/// Skills and commands share their names; agents have their own.
fn check_free(fleet: &Fleet, component: &Component, name: &str) -> Result<()> {
    let ComponentId { plugin, kind, .. } = &component.id;
    let holds_it = |other: &&Component| {
        other.id != component.id
            && other.id.plugin == *plugin
            && (other.id.kind == Kind::Agent) == (*kind == Kind::Agent)
            && (other.id.name == name || other.file.document.fields.text("name").as_deref() == Some(name))
    };
    match fleet.components.iter().find(holds_it) {
        Some(Component { id, file, .. }) => {
            bail!("the {} at {} is called `{name}`; choose another name", id.kind, file.path.display())
        }
        None => Ok(()),
    }
}
