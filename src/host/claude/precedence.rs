//! Which of several components with one name Claude Code loads.

use rustc_hash::FxHashMap;

use super::settings::HostSettings;
use crate::host::loaded::{Level, LoadStatus, Loaded};
use crate::model::Kind;

/// The one native skill that a project's skill or command does not replace (2.1.358; earlier builds let it).
const KEPT_NATIVE: &str = "claude-api";

/// Lower loads first: loose skills and agents, loose commands, loose workflows, plugins, then extra folders.
///
/// Loose files go by level, except that a project's agents and workflows come before personal ones. In a plugin
/// the commands come first. Stable sorting keeps nearer folders and earlier plugins ahead.
fn rank(one: &Loaded) -> (u8, usize, u8) {
    match (one.origin.level, one.file.kind) {
        (Level::Extra, _) => (4, 0, 0),
        (Level::Plugin, kind) => (3, one.plugin.unwrap_or_default(), u8::from(kind != Kind::Command)),
        (level, _) if one.file.is_workflow() => (2, usize::from(level == Level::Personal), 0),
        (Level::Personal, Kind::Agent) => (0, Level::Project as usize + 1, 0),
        (level, kind) => (u8::from(kind == Kind::Command), level as usize, 0),
    }
}

/// Puts the components in the order that Claude Code takes them, and marks each that loses.
pub fn resolve(components: &mut [Loaded], settings: &HostSettings) {
    components.sort_by_key(rank);
    let (mut by_file, mut by_name) = (FxHashMap::default(), FxHashMap::default());
    let mut status = |index: usize, one: &Loaded| {
        let (agent, loose, skill) = (one.is_agent(), one.origin.is_loose(), one.file.kind == Kind::Skill);
        if one.status != LoadStatus::Loaded {
            return one.status;
        }
        if is_switched_off(one, settings) {
            return LoadStatus::SwitchedOff;
        }
        let first = *by_file.entry((agent, loose, one.file.real.clone().into_os_string())).or_insert(index);
        if first != index && (loose || skill) {
            return LoadStatus::SameFileAs(first);
        }
        if skill && loose && one.file.document.waits_for_paths() {
            return LoadStatus::Conditional;
        }
        let is_kept_out =
            !agent && one.origin.level == Level::Project && one.names().any(|name| name == KEPT_NATIVE);
        // A project's workflow has displaced the personal one before it meets the built-in.
        if is_kept_out && !one.file.is_workflow() {
            return LoadStatus::LostToNative;
        }
        match *by_name.entry((agent, one.name.clone())).or_insert(index) {
            winner if winner != index => LoadStatus::LostTo(winner),
            _ if is_kept_out => LoadStatus::LostToNative,
            _ => LoadStatus::Loaded,
        }
    };
    for (index, component) in components.iter_mut().enumerate() {
        component.status = status(index, component);
    }
}

fn is_switched_off(one: &Loaded, settings: &HostSettings) -> bool {
    let by_policy = matches!(one.origin.level, Level::Personal | Level::Project)
        && settings.plugins_only(if one.is_agent() { "agents" } else { "skills" });
    let is_policy_skill = (one.origin.level, one.file.kind) == (Level::Managed, Kind::Skill);
    by_policy
        || (is_policy_skill && settings.is_set("CLAUDE_CODE_DISABLE_POLICY_SKILLS"))
        || (one.file.is_workflow() && !settings.has_workflows())
        || (one.is_loose_skill() && settings.switches_off(&one.name))
}
