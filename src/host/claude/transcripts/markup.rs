//! What Claude Code writes into the text of a row: commands, base directories, errors and listings.

use rustc_hash::FxHashSet;

use super::record::{FailureCause, OriginHint, SeenListing};
use super::row::{Attachment, ContentBlocks};
use crate::model::Kind;
use crate::sys::{limits, text};

const KEPT_CHARACTERS: usize = 300;

/// How text starts that the host, and not the person, put into a `user` row.
const NOT_TYPED: [&str; 6] =
    ["<local-command-", "<bash-", "<task-notification", "<system-reminder", "<ide_", "[Request interrupted"];

/// The start of `text`, as one printable line.
pub fn excerpt(text: &str) -> String {
    let text = text.trim_start();
    text::one_line(&text[..text.char_indices().nth(KEPT_CHARACTERS).map_or(text.len(), |(end, _)| end)])
}

pub fn is_typed(text: &str) -> bool {
    let text = text.trim_start();
    !text.is_empty() && !NOT_TYPED.iter().any(|start| text.starts_with(start))
}

/// A command that the host has recognised, and written in tags.
pub struct TaggedCommand<'a> {
    pub name: &'a str,
    pub arguments: &'a str,
    /// It ran in the host, with nothing sent to the model.
    pub is_local: bool,
    pub is_preload: bool,
}

impl TaggedCommand<'_> {
    /// `None` also for a request that only quotes the tags.
    pub fn parse(text: &str) -> Option<TaggedCommand<'_>> {
        let text = Some(text.trim_start()).filter(|text| text.starts_with("<command-"))?;
        let after = |tag| text.split_once(tag).map(|(_, rest)| rest);
        let arguments = after("<command-args>").unwrap_or_default();
        Some(TaggedCommand {
            name: after("<command-name>")?.split_once("</command-name>")?.0,
            arguments: arguments.split("</command-args>").next()?,
            is_local: text.starts_with("<command-name>"),
            is_preload: after("<skill-format>").is_some(),
        })
    }
}

/// Where a skill came from, by the text that it put before the model.
pub fn origin_of(body: &str) -> OriginHint {
    let folder = body.strip_prefix("Base directory for this skill: ").and_then(|rest| rest.lines().next());
    match folder.filter(|folder| folder.len() <= limits::PATH_BYTES) {
        // A bundled skill that has files of its own is unpacked into a temporary folder.
        Some(folder) if folder.split(['/', '\\']).any(|part| part == "bundled-skills") => OriginHint::BuiltIn,
        Some(folder) => OriginHint::Folder(folder.to_owned()),
        None => OriginHint::NoFolder,
    }
}

pub fn failure_cause(error: &str) -> FailureCause {
    let signs = [
        ("Unknown skill", FailureCause::UnknownSkill),
        ("' not found", FailureCause::UnknownAgent),
        ("disable-model-invocation", FailureCause::UserOnly),
        ("skillOverrides", FailureCause::SwitchedOff),
        ("permission", FailureCause::Refused),
        ("rejected", FailureCause::Refused),
    ];
    let first_line = error.lines().next().unwrap_or_default();
    signs.into_iter().find(|(sign, _)| first_line.contains(sign)).map_or(FailureCause::Other, |sign| sign.1)
}

pub fn listing(attachment: &Attachment) -> Option<SeenListing> {
    let mut listing = SeenListing::default();
    let add = |names: &mut String, name: &str| names.extend([&*text::printable(name), "\n"]);
    match &*attachment.r#type {
        "skill_listing" => {
            let content = attachment.content.as_ref().map_or("", ContentBlocks::text);
            let described = described_names(content);
            for name in &attachment.names {
                let has_text = described.contains(&**name);
                add(if has_text { &mut listing.described } else { &mut listing.name_only }, name);
            }
        }
        "agent_listing_delta" => {
            listing.kind = Kind::Agent;
            let built_in: FxHashSet<&str> = attachment.built_in_types.iter().map(|name| &**name).collect();
            for name in &attachment.added_types {
                let is_built_in = built_in.contains(&**name);
                add(if is_built_in { &mut listing.built_in } else { &mut listing.described }, name);
            }
        }
        _ => return None,
    }
    Some(listing)
}

/// An entry is `- NAME` or `- NAME (SPELLING)`, and then `: DESCRIPTION` unless the budget dropped that.
fn described_names(content: &str) -> FxHashSet<&str> {
    let (mut described, mut bare) = (FxHashSet::default(), Vec::new());
    for entry in content.lines().filter_map(|line| line.strip_prefix("- ")) {
        let (head, description) = entry.split_once(": ").unwrap_or((entry, ""));
        let names = [head, head.rsplit_once(" (").map_or(head, |(name, _)| name)];
        if description.is_empty() { bare.extend(names) } else { described.extend(names) }
    }
    // A description can span lines, and so hold a list that looks like another skill's entry.
    for name in bare {
        described.remove(name);
    }
    described
}
