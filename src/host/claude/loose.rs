//! What Claude Code makes of one file outside plugins.

use serde_json::Value;

use super::schema::{hooks, reserved};
use super::strays::Misplacement;
use crate::host::loaded::{Loaded, Origin};
use crate::model::{Document, Kind, Reading, SkillFile};

const LARGEST_SKILL: usize = 1_000_000;
const LARGEST_OTHER: usize = 1 << 20;
const LONGEST_AGENT_NAME: usize = 256;

/// `name` is the one that its place gives it. An agent goes by its frontmatter instead.
pub fn admit(file: SkillFile, origin: Origin, name: String) -> Result<Loaded, Misplacement> {
    let document = &file.document;
    if document.text.len() > if file.kind == Kind::Skill { LARGEST_SKILL } else { LARGEST_OTHER } {
        return Err(Misplacement::TooLarge);
    }
    let (name, spelling) = match file.kind {
        Kind::Agent => (agent_name(document)?, None),
        Kind::Skill => (name.clone(), document.fields.text("name").filter(|written| *written != name)),
        Kind::Command => (name, None),
    };
    if file.kind != Kind::Agent
        && spelling.iter().chain([&name]).any(|name| reserved::is_kept_for_accounts(name))
    {
        return Err(Misplacement::ReservedName);
    }
    if file.kind != Kind::Agent && reserved::is_unprintable(&name) {
        return Err(Misplacement::OddName);
    }
    Ok(Loaded::new(file, origin, name, spelling.into_iter().collect()))
}

fn agent_name(document: &Document) -> Result<String, Misplacement> {
    let Document { fields, reading, text, .. } = document;
    let filled = |key| fields.get(key).and_then(Value::as_str).filter(|text| !text.is_empty());
    let written =
        text.lines().nth(document.line_of("description") - 1).and_then(|it| it.strip_prefix("description:"));
    let lack = match reading {
        Reading::FieldsLost => Misplacement::Frontmatter,
        Reading::NoFrontmatter if text.trim_start().starts_with("---") && !text.starts_with("---") => {
            Misplacement::LateFrontmatter
        }
        _ if written.is_some_and(|it| it.trim_start().starts_with('#')) => Misplacement::Comment,
        _ => Misplacement::Undescribed,
    };
    let name = filled("name").filter(|_| filled("description").is_some()).ok_or(lack)?;
    if name.starts_with('-') || name.contains([':', '：']) || name.chars().count() > LONGEST_AGENT_NAME {
        return Err(Misplacement::AgentName);
    }
    let all: Value = fields.0.iter().map(|field| (field.key.clone(), field.value.clone())).collect();
    let has_sound_hooks = (all["hooks"].is_null() || all["hooks"].is_object())
        && hooks::fatal_in(&all, &["mcpServers"]).is_none();
    if has_sound_hooks { Ok(name.to_owned()) } else { Err(Misplacement::AgentHooks) }
}
