//! What agents take of the model's context. They have a list of their own, with no budget and no cap.

use crate::host::loadout::Loadout;
use crate::model::Document;

#[derive(Clone, Debug, PartialEq)]
pub struct AgentEntry {
    pub name: String,
    /// As `ListingEntry::origin`.
    pub origin: String,
    /// Of its line: `- NAME: DESCRIPTION (Tools: TOOLS)`.
    pub size: usize,
}

/// Largest first.
pub fn agents(loadout: &Loadout) -> Vec<AgentEntry> {
    let entries = loadout.loaded().filter(|one| one.is_agent()).map(|one| {
        let document = &one.file.document;
        let description = (document.fields.text("description").or_else(|| document.when_to_use()))
            .unwrap_or_else(|| format!("Agent from {} plugin", one.origin.source));
        let line = format!("- {}: {description} (Tools: {})", one.name, tools(document));
        AgentEntry {
            name: one.name.clone(),
            origin: loadout.home_of(one).to_owned(),
            size: line.encode_utf16().count(),
        }
    });
    let mut entries: Vec<AgentEntry> = entries.collect();
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.size));
    entries
}

fn tools(Document { fields, .. }: &Document) -> String {
    let (mut allowed, denied) = (fields.list("tools"), fields.list("disallowedTools"));
    match (allowed.is_empty() || allowed == ["*"], denied.is_empty()) {
        (true, true) => "All tools".to_owned(),
        (true, false) => format!("All tools except {}", denied.join(", ")),
        (false, _) => {
            allowed.retain(|tool| !denied.contains(tool));
            if allowed.is_empty() { "None".to_owned() } else { allowed.join(", ") }
        }
    }
}
