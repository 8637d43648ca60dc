//! What a skill's body and its reference file say about one built-in.

use strum::VariantArray;

use super::templates::{Template, Templates};
use crate::bake::clause;
use crate::bake::part::BakedPart;
use crate::bake::phrase::PhraseGate;
use crate::model::markdown::{code, prose};
use crate::model::{Class, Row, Verdict};
use crate::sys::text;

/// What stands around the lines of the Boundary section.
pub struct Frame {
    pub title: String,
    pub head: String,
    pub tail: String,
}

impl Frame {
    pub const TITLE: &str = "Boundary with Claude Code's built-ins";

    pub fn new(templates: &Templates, reference: &str) -> Frame {
        let title = templates.heading.as_ref().map_or(Frame::TITLE, Template::as_str).to_owned();
        let lead = templates.lead.as_ref().map(Template::as_str);
        let lead = lead.unwrap_or("When a built-in below resolves in this session:");
        let link = templates.link.as_ref().and_then(|link| link.fill(|_| Some(reference.to_owned())));
        let link = link.unwrap_or_else(|| format!("See [{reference}]({reference}) for the reasons."));
        let tail = if link.is_empty() { link } else { format!("\n\n{link}") };
        Frame { head: format!("## {title}\n\n{lead}\n\n"), tail, title }
    }
}

pub fn provenance(class: Class) -> &'static str {
    match class {
        Class::BundledSkill | Class::BundledWorkflow => "bundled",
        Class::BuiltinCommand | Class::BuiltinAgent | Class::BuiltinTool => "built-in",
        Class::PluginBackedBuiltin => "plugin-backed built-in",
        Class::SessionSkill => "session-provided",
        Class::MarketplacePlugin => "first-party",
    }
}

/// `the bundled prune skill`, with the name written as given.
pub(super) fn titled(class: Class, name: &str) -> String {
    let noun = match class {
        Class::BundledSkill | Class::SessionSkill => "skill",
        Class::BuiltinCommand | Class::PluginBackedBuiltin => "command",
        Class::BundledWorkflow => "workflow",
        Class::BuiltinAgent => "subagent",
        Class::BuiltinTool => "tool",
        Class::MarketplacePlugin => "plugin",
    };
    format!("the {} {name} {noun}", provenance(class))
}

pub fn title(row: &Row) -> String {
    titled(row.native.class, &code(&row.native.name))
}

/// Whether `words` are about a namesake, as `fork` the subagent is of `fork` the command.
pub fn is_of_another_class(words: &str, row: &Row) -> bool {
    let (words, name) = (words.replace('`', ""), &row.native.name);
    let has_title = |&class: &Class| {
        words.contains(&titled(class, name)) || words.contains(&format!("{name} ({}", class.noun()))
    };
    !has_title(&row.native.class) && Class::VARIANTS.iter().any(has_title)
}

pub(super) fn gate(class: Class) -> String {
    match PhraseGate::of(class) {
        gate @ PhraseGate::Marketplace => format!("is {}", gate.token()),
        gate => gate.token().to_owned(),
    }
}

pub(super) fn shares_its_name(row: &Row) -> bool {
    row.native.name.eq_ignore_ascii_case(&row.component.name)
}

fn name(row: &Row) -> String {
    let owner = if shares_its_name(row) { "Claude Code's own " } else { "" };
    format!("{owner}{}", code(&row.native.name))
}

fn theirs(row: &Row) -> Option<String> {
    clause::job(row.routing.theirs.as_ref()).map(|job| prose(&job))
}

fn ours(row: &Row) -> Option<String> {
    clause::job(row.routing.ours.as_ref()).map(|job| prose(&job))
}

fn reason(row: &Row) -> String {
    prose(&clause::capitalised(&clause::closed(&row.reason), [&row.native.name, &row.component.name]))
}

fn trigger(row: &Row) -> String {
    let trigger = clause::uncapitalised(&clause::closed(&row.recheck.trigger));
    let bare = ["when ", "if ", "If "].iter().find_map(|lead| trigger.strip_prefix(lead));
    prose(bare.unwrap_or(&trigger))
}

fn writes(row: &Row) -> Option<&'static str> {
    row.routing.writes.map(|writes| if writes { "writes files" } else { "writes no files" })
}

fn verdict(row: &Row) -> &'static str {
    match row.verdict {
        Verdict::PreferNative => "where the two overlap, the built-in comes first",
        Verdict::PreferOurs => "where the two overlap, this skill comes first",
        Verdict::Superseded => "the built-in replaces this skill",
        Verdict::Complementary | Verdict::Defer => "the two do different jobs",
    }
}

/// The routing split, or else the reason. A suggest sentence says what theirs is for, so then this does not.
/// `take` is how the built-in is to be taken up.
fn advice(row: &Row, suggests: bool, take: &str) -> String {
    match (theirs(row), ours(row), row.verdict) {
        (Some(_), Some(ours), _) if suggests => format!("use this skill for {ours}."),
        (Some(_), None, _) if suggests => reason(row),
        (Some(theirs), Some(ours), _) => format!("{take} for {theirs}; use this skill for {ours}."),
        (Some(theirs), None, _) => format!("{take} for {theirs}."),
        (None, Some(ours), Verdict::PreferNative | Verdict::Superseded) => {
            format!("{take}, but use this skill for {ours}.")
        }
        (None, Some(ours), _) => format!("still use this skill for {ours}."),
        (None, None, Verdict::PreferNative) => format!("{take} where the two overlap. {}", reason(row)),
        (None, None, Verdict::Superseded) => format!("{take} in place of this skill. {}", reason(row)),
        (None, None, Verdict::PreferOurs) => format!("prefer this skill. {}", reason(row)),
        (None, None, _) => reason(row),
    }
}

/// `None` with no template, or where it asks for a split that the row lacks.
fn filled(template: &Option<Template>, row: &Row, suggests: bool) -> Option<String> {
    let filled = template.as_ref()?.fill(|placeholder| match placeholder {
        "name" => Some(name(row)),
        "class" => Some(row.native.class.noun().to_owned()),
        "advice" => {
            let take = if row.native.is_user_only() { "point the user to it" } else { "prefer it" };
            Some(advice(row, suggests, take))
        }
        "verdict" => Some(verdict(row).to_owned()),
        "reason" => Some(reason(row)),
        "trigger" => Some(trigger(row)),
        "theirs" => theirs(row),
        "ours" => ours(row),
        "writes" => Some(writes(row).map(|what| format!("The built-in {what}.")).unwrap_or_default()),
        _ => Some(gate(row.native.class)),
    })?;
    Some(text::collapse(&filled))
}

/// Whether the row's line can carry a suggest sentence. The Python tool finds one for no other name.
pub fn can_suggest(row: &Row) -> bool {
    let name = &row.native.name;
    BakedPart::Suggestion.suits(row)
        && theirs(row).is_some()
        && text::is_segment(name)
        && !name.contains(['.', '_'])
}

/// The row's line in the Boundary section, without its bullet.
pub fn line(templates: &Templates, row: &Row, suggests: bool) -> String {
    let line = filled(&templates.line, row, suggests).unwrap_or_else(|| {
        let writes = writes(row).map(|what| format!(", {what}")).unwrap_or_default();
        let user_only = if row.native.is_user_only() { "; you can only suggest it to the user" } else { "" };
        format!(
            "{} ({}{writes}{user_only}): {}",
            name(row),
            row.native.class.noun(),
            advice(row, suggests, "prefer it")
        )
    });
    match theirs(row).filter(|_| suggests) {
        None => line,
        Some(job) => format!(
            "{line} Tell the user: \"If /{} is available in your session (it comes with Claude Code), run it for {job}.\"",
            row.native.name
        ),
    }
}

/// The row's entry in the reference file. It has no date and no version, so a re-verification leaves it alone.
pub fn entry(templates: &Templates, row: &Row) -> String {
    filled(&templates.entry, row, false).unwrap_or_else(|| {
        let (name, class, verdict) = (name(row), row.native.class.noun(), verdict(row));
        format!(
            "{name} ({class}): {verdict}.\n  - Reason: {}\n  - Look again when {}",
            reason(row),
            trigger(row)
        )
    })
}

/// `None` with no routing split.
pub fn step(templates: &Templates, row: &Row) -> Option<String> {
    let (name, class) = (&row.native.name, row.native.class);
    let words = filled(&templates.step, row, false).or_else(|| {
        let (title, gate, theirs, ours) = (title(row), gate(class), theirs(row)?, ours(row)?);
        let care = if row.routing.writes == Some(true) { " It writes files, so ask the user first." } else { "" };
        Some(format!("When {title} {gate}, invoke it for {theirs}.{care} With or without it, use this skill for {ours}."))
    })?;
    Some(format!("## Native step: {} ({})\n\n{words}", text::one_line(name), provenance(class)))
}
