//! Reads the table of the commands page: one row a command, with its label, aliases and fate in prose.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::Regex;
use rustc_hash::FxHashSet;

use crate::native::Lane;
use crate::sys::text;

#[derive(Debug, thiserror::Error)]
#[error("no table of commands was found in it; give the raw Markdown of the commands page")]
pub struct NoTable;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommandState {
    Live,
    Removed,
    AliasOf(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CommandRow {
    /// Without its slash, as are the aliases.
    pub name: String,
    pub arguments: Option<String>,
    pub lane: Lane,
    pub purpose: String,
    pub aliases: Vec<String>,
    pub state: CommandState,
}

const NAME: &str = r"[A-Za-z0-9_](?:[A-Za-z0-9_:.-]*[A-Za-z0-9_])?";

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("NAME", NAME)).expect("a valid pattern")
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{/\*.*?\*/\}"));
static USAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^`/(NAME)( [^`]*)?`"));
static LABEL: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(Skill|Workflow)(?:[.:] ?|$)"));
static REMOVED: LazyLock<Regex> = LazyLock::new(|| pattern(r"^Removed(?:$|\.| in v?[0-9])"));
static ALIAS_OF: LazyLock<Regex> = LazyLock::new(|| pattern(r"^Alias (?:for|of) `?/(NAME)"));
/// Only a sentence that opens this way counts: other prose mentions former aliases too.
static ALIASES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:Alias(?:es)?:|Also available as)((?:,? (?:and |or )?`/NAME`)+)"));
static SLASHED: LazyLock<Regex> = LazyLock::new(|| pattern(r"/(NAME)"));

/// The rows of the table under "All commands", or of every table of commands in an older page.
pub fn rows(markdown: &str) -> Result<Vec<CommandRow>, NoTable> {
    let tables = tables(&COMMENT.replace_all(markdown, ""));
    let has_heading = tables.iter().any(|table| table.under_all_commands && !table.rows.is_empty());
    let is_wanted =
        |table: &CommandTable| if has_heading { table.under_all_commands } else { table.lists_commands };
    let mut rows: Vec<CommandRow> =
        tables.into_iter().filter(is_wanted).flat_map(|table| table.rows).collect();
    let mut names = FxHashSet::default();
    rows.retain(|row| names.insert(row.name.clone()));
    if rows.is_empty() { Err(NoTable) } else { Ok(rows) }
}

struct CommandTable {
    under_all_commands: bool,
    /// Its first column is headed "Command".
    lists_commands: bool,
    rows: Vec<CommandRow>,
}

fn tables(markdown: &str) -> Vec<CommandTable> {
    // A tag such as `</Note>` opens an HTML block, which would swallow a table right below it.
    let lines = markdown.lines().flat_map(|line| line.split('\r')).map(str::trim);
    let lines = lines.map(|line| if line.starts_with('<') { "" } else { line });
    let markdown = lines.collect::<Vec<_>>().join("\n");
    let mut tables: Vec<CommandTable> = Vec::new();
    let (mut words, mut cells, mut under_all_commands) = (String::new(), Vec::new(), false);
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Heading { .. } | Tag::TableCell) => words.clear(),
            Event::Text(part) => words.push_str(&part),
            Event::Code(part) => words.extend(["`", &part, "`"]),
            Event::InlineHtml(_) => words.push(' '),
            Event::End(TagEnd::Heading(level)) if level <= pulldown_cmark::HeadingLevel::H2 => {
                under_all_commands = words.trim().eq_ignore_ascii_case("all commands");
            }
            Event::End(TagEnd::TableCell) => cells.push(text::one_line(&words)),
            Event::End(TagEnd::TableHead) => {
                let lists_commands =
                    cells.drain(..).next().is_some_and(|first| first.eq_ignore_ascii_case("command"));
                tables.push(CommandTable { under_all_commands, lists_commands, rows: Vec::new() });
            }
            Event::End(TagEnd::TableRow) => {
                if let (Some(table), [usage, .., purpose]) = (tables.last_mut(), &cells[..]) {
                    table.rows.extend(row(usage, purpose));
                }
                cells.clear();
            }
            _ => {}
        }
    }
    tables
}

fn row(usage: &str, cell: &str) -> Option<CommandRow> {
    let usage = USAGE.captures(usage)?;
    let (lane, purpose) = match LABEL.captures(cell) {
        Some(label) if &label[1] == "Skill" => (Lane::BundledSkills, &cell[label[0].len()..]),
        Some(label) => (Lane::BundledWorkflows, &cell[label[0].len()..]),
        None => (Lane::BuiltinCommands, cell),
    };
    let state = match ALIAS_OF.captures(purpose) {
        Some(target) => CommandState::AliasOf(target[1].to_owned()),
        None if REMOVED.is_match(purpose) => CommandState::Removed,
        None => CommandState::Live,
    };
    let lists = ALIASES.captures_iter(purpose).filter_map(|sentence| sentence.get(1));
    let aliases = lists.flat_map(|list| SLASHED.captures_iter(list.as_str()));
    let arguments = usage.get(2).map(|arguments| arguments.as_str().trim());
    Some(CommandRow {
        name: usage[1].to_owned(),
        arguments: arguments.filter(|arguments| !arguments.is_empty()).map(str::to_owned),
        aliases: aliases.map(|alias| alias[1].to_owned()).collect(),
        purpose: purpose.to_owned(),
        lane,
        state,
    })
}

#[cfg(test)]
mod fuzz;
