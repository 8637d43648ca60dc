//! The words that are baked. They claim nothing beyond the row: the verdict, the class, the markers
//! and the person's own split. They cite nothing outside the skill, and never say that a surface is there.

use strum::VariantArray;

use super::phrase::PhraseGate;
use crate::model::markdown::{code, prose};
use crate::model::{Class, InvocableBy, Marker, Row, Verdict};
use crate::sys::text;

pub const SUGGESTION_HEADING: &str = "## Native suggestion: ";
pub const UNATTENDED: &str = "[--unattended]";

const AXES: &str = "settings or environment, plan, platform or provider, and host surface";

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
fn titled(class: Class, name: &str) -> String {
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
    let words = words.replace('`', "");
    let has_title = |&class: &Class| words.contains(&titled(class, &row.native.name));
    !has_title(&row.native.class) && Class::VARIANTS.iter().any(has_title)
}

fn gate(row: &Row) -> String {
    match PhraseGate::of(row.native.class) {
        gate @ PhraseGate::Marketplace => format!("is {}", gate.token()),
        gate => gate.token().to_owned(),
    }
}

/// The name as part of a file name or an anchor.
pub fn slug(name: &str) -> String {
    name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' }).collect()
}

/// One side's job as a clause that can follow "for". It holds no full stop, which is where a phrase
/// ends, and no `---`, which is where Claude Code ends the frontmatter.
fn job(typed: Option<&String>) -> Option<String> {
    let mut line = text::one_line(typed?);
    while line.contains("---") {
        line = line.replace("---", "--");
    }
    let line = line.trim_end_matches(['.', ';', ',', ' ']);
    let line = ["for ", "For "].iter().find_map(|lead| line.strip_prefix(lead)).unwrap_or(line);
    let word = |word: &str| match word.strip_suffix('.') {
        None => word.to_owned(),
        Some("vs") => "vs".to_owned(),
        Some(stem) if stem.contains('.') && stem.len() <= 4 || stem == "etc" => format!("{word},"),
        Some(stem) => format!("{stem};"),
    };
    (!line.is_empty()).then(|| line.split(' ').map(word).collect::<Vec<_>>().join(" "))
}

fn theirs(row: &Row) -> Option<String> {
    job(row.routing.theirs.as_ref())
}

fn ours(row: &Row) -> Option<String> {
    job(row.routing.ours.as_ref())
}

fn user_only(row: &Row) -> bool {
    row.native.markers.contains(&Marker::ModelInvocationDisabled)
}

/// `None` with no routing split.
pub fn phrase(row: &Row) -> Option<String> {
    let surface = titled(row.native.class, &text::one_line(&row.native.name));
    let (gate, theirs, ours) = (gate(row), theirs(row)?, ours(row)?);
    Some(format!("When {surface} {gate}, prefer it for {theirs}; this skill for {ours}."))
}

pub fn boundary_heading(row: &Row) -> String {
    format!("## Boundary, {}", title(row))
}

pub fn boundary(row: &Row, reference: &str) -> String {
    let name = code(&row.native.name);
    [
        boundary_heading(row),
        format!("One request can match both this skill and {name}. {}", standing(row)),
        format!("- **{name} ({})**: {}.", row.native.class.noun(), invocation(row)),
        format!("**Routing:** when {name} {}, {}.", gate(row), routing(row)),
        format!("**Mutation gate:** {}.", mutation_gate(row)),
        format!("Basis and recheck trigger: [{reference}]({reference})."),
    ]
    .join("\n\n")
}

fn standing(row: &Row) -> String {
    let name = code(&row.native.name);
    match row.verdict {
        Verdict::PreferNative => format!("Where they overlap, {name} comes first."),
        Verdict::PreferOurs => "Where they overlap, this skill comes first.".to_owned(),
        Verdict::Superseded => format!("This skill is superseded by {name}."),
        Verdict::Complementary | Verdict::Defer => "They look alike but do different jobs.".to_owned(),
    }
}

fn invocation(row: &Row) -> String {
    let slash = code(&format!("/{}", row.native.name));
    let seen = row.ruled_on.as_ref().and_then(|ruled_on| ruled_on.native.as_ref());
    let how = match row.native.class {
        Class::BuiltinAgent => "dispatched as a subagent".to_owned(),
        Class::BuiltinTool => "called as a tool".to_owned(),
        Class::MarketplacePlugin => "installed separately".to_owned(),
        _ if user_only(row) => format!("only the user can run it, by typing {slash}"),
        _ if seen.is_some_and(|seen| seen.invocable_by == InvocableBy::ModelOnly) => {
            "invoked by the model, not typed by the user".to_owned()
        }
        _ => format!("run as {slash}"),
    };
    let notes = [
        (Marker::Gated, "; gated, so a session may lack it"),
        (Marker::Hidden, "; hidden from the command menu"),
    ];
    let marked = notes.iter().filter(|(marker, _)| row.native.markers.contains(marker));
    marked.fold(how, |line, (_, note)| line + note)
}

fn routing(row: &Row) -> String {
    let take = if user_only(row) { "point the user to it" } else { "prefer it" };
    let (theirs, ours) = (theirs(row).map(|job| prose(&job)), ours(row).map(|job| prose(&job)));
    match (theirs, ours, row.verdict) {
        (Some(theirs), Some(ours), _) => format!("{take} for {theirs}; use this skill for {ours}"),
        (Some(theirs), None, _) => format!("{take} for {theirs}"),
        (None, Some(ours), Verdict::PreferNative | Verdict::Superseded) => {
            format!("{take} for the work that both do; use this skill for {ours}")
        }
        (None, Some(ours), _) => format!("still use this skill for {ours}"),
        (None, None, Verdict::PreferNative) => format!("{take} for the work that both do"),
        (None, None, Verdict::Superseded) => format!("{take} in place of this skill"),
        (None, None, Verdict::PreferOurs) => {
            "carry on with this skill unless the user asked for it by name".to_owned()
        }
        (None, None, _) => "choose the one whose own description fits the request".to_owned(),
    }
}

fn mutation_gate(row: &Row) -> String {
    let name = code(&row.native.name);
    let care = if user_only(row) { "say so when you suggest it" } else { "ask the user before running it" };
    match row.routing.writes {
        Some(true) => format!("{name} writes files, so {care}"),
        Some(false) => format!("{name} writes no files, so it needs no confirmation"),
        None => format!("whether {name} writes files is not recorded; assume that it may, and {care}"),
    }
}

/// What lets a user switch the surface on or off.
fn switches(row: &Row) -> &'static str {
    match row.native.class {
        Class::BundledSkill => "`disableBundledSkills` or `skillOverrides`",
        Class::BundledWorkflow => "`disableBundledSkills`",
        Class::MarketplacePlugin => "`enabledPlugins`",
        _ => "the Claude Code version and its settings",
    }
}

/// `None` with no routing split.
pub fn step(row: &Row) -> Option<String> {
    let (name, job) = (code(&row.native.name), prose(&theirs(row)?));
    let (consent, unattended) = match row.routing.writes {
        Some(false) => ("It should change no file.", "invoke it only while it changes nothing"),
        Some(true) => (
            "It writes files, so agree with the user on which ones it may change.",
            "skip this step, as it writes files",
        ),
        None => (
            "It may write files, so agree with the user on which ones it may change.",
            "skip this step, as it may write files",
        ),
    };
    Some(format!(
        "## Native step: {plain} ({class})

When {title} {gate}, run it for {job}.

1. **Check its identity.** Find {name} in the skill listing. If its description is about another job, skip this step; if it has none, warn the user and go on.
2. **Fix the scope.** {consent} Record `git status --porcelain` and a hash of `git diff` first.
3. **Invoke it** once through the Skill tool, naming that scope.
4. **Compare** the working tree with that record. A change outside the scope makes the run degraded.
5. **Carry on** with this skill for {ours}. The instructions of {name} stay in context, and apply to this step only.

Skip the step and report which of these happened: unresolved, refused (do not retry), identity mismatch, mutation detected, or degraded. Say that {name} is switched by {switches}, and depends on {AXES}.

With `--unattended`, record each question instead of asking it, and {unattended}.",
        plain = text::one_line(&row.native.name),
        class = provenance(row.native.class),
        title = title(row),
        gate = gate(row),
        ours = prose(&ours(row)?),
        switches = switches(row),
    ))
}

/// Whether theirs covers the whole job, so that the suggestion opens the run and does not close it.
pub fn covers_all(row: &Row) -> bool {
    matches!(row.verdict, Verdict::PreferNative | Verdict::Superseded)
}

/// `None` when nobody has said what theirs is for.
pub fn suggestion(row: &Row) -> Option<String> {
    let name = &row.native.name;
    Some(format!(
        "{SUGGESTION_HEADING}{name} ({class})

{when}, tell the user the following. With `--unattended`, leave it out.

> If /{name} is available in your session ([gated](#{anchor}-gate) by {switches}), run it for {job}.

### {name} gate

Whether a session has {title} depends on {AXES}. This skill never runs it.",
        class = provenance(row.native.class),
        when = if covers_all(row) { "Before you start" } else { "When you have finished" },
        anchor = slug(name),
        switches = switches(row),
        job = prose(&theirs(row)?),
        title = title(row),
    ))
}

/// The reference file, less its final line end.
pub fn reference(row: &Row) -> String {
    let mut lines = vec![
        format!("# Boundary with {}\n", title(row)),
        format!(
            "What was seen on one day, which says nothing about any other session. Whether a session has {} depends on {AXES}.\n",
            code(&row.native.name)
        ),
        format!("- **Claim:** {} {}", standing(row), prose(&row.reason)),
        format!("- **Basis:** {}", prose(&row.observation.detail)),
        format!("- **As of:** {}", prose(&row.observation.date)),
        format!("- **Recheck when:** {}", prose(&row.recheck.trigger)),
    ];
    let shipped = row.evidence_lines().into_iter().filter(|line| !line.withheld);
    let evidence: Vec<String> = shipped.map(|line| format!("  - {}", prose(&line.text))).collect();
    if !evidence.is_empty() {
        lines.push("- **Evidence:**".to_owned());
        lines.extend(evidence);
    }
    lines.join("\n")
}
