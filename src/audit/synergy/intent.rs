//! What a sentence means by a name in it: a call, an order of work, a mention or nothing.

use super::prose::{Token, Zone};
use super::words::{self, NEGATION, Words};
use crate::model::Kind;

/// How many words before a name a contrast may stand.
const CONTRAST_REACH: usize = 7;

pub static INVOKE: Words = Words::any_form("invoke call dispatch spawn delegate launch trigger hand handoff");
pub static KIND: Words = Words::any_form("skill agent subagent command");
static USE: Words = Words::exactly(
    "use uses using run runs running execute ask consult apply load route escalate defer defers via",
);
static NAMED_FIRST: Words = Words::exactly("after follows prerequisite prerequisites upstream");
static NAMED_NEXT: Words = Words::exactly("before then next feeds precedes downstream");
/// What may stand between a verb and the name that it governs.
static FILLER: Words = Words::exactly(
    "the a an its to off and or into skill skills agent agents subagent sub command slash tool task step",
);
static CONTRAST: Words = Words::exactly("instead unlike vs versus rather prefer replaces supersedes");
static OTHER_ASSISTANT: Words = Words::exactly("gemini codex copilot cursor opencode aider windsurf qwen");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Intent {
    Call,
    /// The named one runs first.
    After,
    Before,
    Mention,
}

/// `None` for a name that is ruled out, only shown, or meant for another program.
pub fn of(token: &Token) -> Option<Intent> {
    let (before, after) = (token.before(), token.after());
    let cue = before.iter().position(|word| !FILLER.has(word)).unwrap_or(before.len());
    if token.is_aside() || NEGATION.among(before.iter().filter(|word| !FILLER.has(word)).take(3)) {
        return None;
    }
    if is_tool_argument(token) {
        return Some(Intent::Call);
    }
    let is_contrasted = CONTRAST.among(before.iter().take(CONTRAST_REACH))
        || after.iter().take(CONTRAST_REACH).any(|word| word == "instead");
    let is_foreign = token.text.starts_with('/')
        && OTHER_ASSISTANT.among(before.iter().chain(&after).chain(&words::lowered(token.excerpt.heading)));
    let is_value = token.text_before().trim_end_matches(['"', '\'']).ends_with('=');
    if is_contrasted || is_foreign || is_value || token.is_argument() || !token.excerpt.zone.is_english() {
        return None;
    }
    let word = |at: usize| before.get(cue + at).map_or("", String::as_str);
    let is_verb = |word| INVOKE.has(word) || USE.has(word);
    // In "before invoking X" and "after running X", the first word decides.
    let order = if is_verb(word(0)) && word(0).ends_with("ing") { word(1) } else { word(0) };
    Some(match word(0) {
        "by" | "from" if INVOKE.has(word(1)) => Intent::After,
        _ if NAMED_FIRST.has(order) => Intent::After,
        _ if NAMED_NEXT.has(order) => Intent::Before,
        verb if is_verb(verb) => Intent::Call,
        _ => Intent::Mention,
    })
}

/// In `subagent_type: x`, `Skill(x)` or a field that loads it.
pub fn is_tool_argument(token: &Token) -> bool {
    let is_allowed_tool = token.text.starts_with("mcp__") && matches!(token.excerpt.zone, Zone::Field(_));
    is_allowed_tool || is_declared(token) || tool(token).is_some()
}

/// The kind that a tool starts, where the token is its argument.
pub fn tool(token: &Token) -> Option<Kind> {
    let before = token.text_before().trim_end_matches([' ', '"', '\'', '`', ':', '=']);
    // `acceptTask(task)` is code.
    let opens = |tool| before.strip_suffix(tool).is_some_and(|rest| !rest.ends_with(char::is_alphanumeric));
    let is_keyed = token.text.starts_with("subagent_type:") || before.ends_with("subagent_type");
    let is_literal = token.is_marked() || token.text.contains(['-', ':']);
    if is_keyed || (is_literal && (opens("Task(") || opens("Agent("))) {
        return Some(Kind::Agent);
    }
    (opens("Skill(") || opens("Skill(skill")).then_some(Kind::Skill)
}

pub fn is_declared(token: &Token) -> bool {
    matches!(token.excerpt.zone, Zone::Field("skills" | "agent"))
}

/// Whether the text itself says that this is a skill, agent or command: "the `x` skill".
pub fn has_kind(token: &Token) -> bool {
    let (marks, apart) = (['`', '*', '"', ' ', '\n', '\r'], |c: char| !c.is_alphanumeric());
    let before = token.text_before().trim_end_matches(marks).rsplit(apart).next();
    let after = token.text_after().trim_start_matches(marks).trim_start_matches("sub-").split(apart).next();
    KIND.among([before, after].into_iter().flatten().map(str::to_lowercase))
}

/// Whether a call can only be to a component. "Run `test:unit`" may be to anything.
pub fn is_unmistakable(token: &Token) -> bool {
    let is_invoked = INVOKE.among(token.before().iter().find(|word| !FILLER.has(word)));
    is_tool_argument(token) || has_kind(token) || is_invoked
}

/// Whether a text starts another assistant, whose slash commands look just like those of Claude Code.
pub fn starts_another_assistant(text: &str) -> bool {
    let mut commands =
        text.split(['\n', '`', '|']).filter_map(|command| command.trim_start().split_once(' '));
    commands.any(|(program, _)| OTHER_ASSISTANT.has(program))
}
