//! The one sentence that a description gets, however many built-ins it names.

use super::of_row::{gate, shares_its_name, titled};
use super::templates::Templates;
use crate::bake::clause;
use crate::model::{Class, Row, Verdict};
use crate::sys::text;

/// Past this many characters a phrase gives way to a shorter form. Every session pays for it.
const SHORT: usize = 250;

/// Whether the row says all that the phrase needs of it.
pub fn can_phrase(templates: &Templates, row: &Row) -> bool {
    let needs = |side| templates.phrase.as_ref().is_none_or(|it| it.uses(side) || it.uses("routing"));
    let sides = [("theirs", &row.routing.theirs), ("ours", &row.routing.ours)];
    sides.into_iter().all(|(side, job)| !needs(side) || clause::job(job.as_ref()).is_some())
}

/// The forms of the phrase for these rows, fullest first and without a final full stop. The last has only names.
pub fn phrases(templates: &Templates, rows: &[&Row]) -> Vec<String> {
    if rows.is_empty() {
        return Vec::new();
    }
    let mut rows = rows.to_vec();
    rows.sort_by_key(|row| (row.native.name.to_lowercase(), row.native.class));
    let (names, gates) = (subject(&rows), gates(&rows));
    let (theirs, ours) = (jobs(&rows, |row| &row.routing.theirs), jobs(&rows, |row| &row.routing.ours));
    let prefer = if theirs.len() == 1 { format!("it for {}", theirs[0]) } else { shares(&rows, &theirs) };
    let kept = text::list_first(usize::MAX, &ours);
    let routing = format!("prefer {prefer}; this skill for {kept}");

    let mut forms = match &templates.phrase {
        Some(template) => Vec::from_iter(template.fill(|placeholder| match placeholder {
            "names" => Some(names.clone()),
            "gate" => Some(gates.clone()),
            "theirs" => Some(theirs.join(" or ")),
            "ours" => Some(ours.join(" or ")),
            _ => Some(routing.clone()),
        })),
        None => {
            // With several jobs each name stands beside its own, and need not be said twice.
            let subject = if theirs.len() == 1 { &names } else { "one of these" };
            // The shorter form keeps the half that the verdicts favour.
            let yields = |row: &&Row| matches!(row.verdict, Verdict::PreferNative | Verdict::Superseded);
            let half = match rows.iter().all(yields) {
                true => format!("When {subject} {gates}, prefer {prefer}"),
                false => format!("When {names} {gates}, still use this skill for {kept}"),
            };
            vec![format!("When {subject} {gates}, {routing}"), half]
        }
    };
    let is_split = rows.iter().all(|row| can_phrase(templates, row));
    forms.retain(|form| is_split && form.chars().count() <= SHORT);
    forms.push(format!("When {names} {gates}, see this skill's Boundary section"));
    forms.into_iter().map(|form| form.trim_end_matches(['.', ' ']).to_owned()).collect()
}

fn subject(rows: &[&Row]) -> String {
    match rows {
        [row] => titled(row.native.class, &text::one_line(&row.native.name)),
        _ => {
            format!("the built-in {}", alternatives(rows.iter().map(|row| text::one_line(&row.native.name))))
        }
    }
}

fn gates(rows: &[&Row]) -> String {
    let is_installed = |row: &&Row| row.native.class == Class::MarketplacePlugin;
    let session = rows.iter().find(|row| !is_installed(row));
    let needed = session.into_iter().chain(rows.iter().find(|row| is_installed(row)));
    needed.map(|row| gate(row.native.class)).collect::<Vec<_>>().join(" or ")
}

fn jobs(rows: &[&Row], side: fn(&Row) -> &Option<String>) -> Vec<String> {
    let jobs: Vec<String> = rows.iter().filter_map(|row| clause::job(side(row).as_ref())).collect();
    text::distinct(jobs.iter().map(String::as_str))
}

/// `/a or /b for one job and /c for another`.
fn shares(rows: &[&Row], jobs: &[String]) -> String {
    let share = |job: &String| {
        let doing = rows.iter().filter(|row| clause::job(row.routing.theirs.as_ref()).as_ref() == Some(job));
        format!("{} for {job}", alternatives(doing.map(|row| as_called(row))))
    };
    text::list_first(usize::MAX, jobs.iter().map(share))
}

/// So that a name such as `run` or `Plan` does not read as a word of the sentence.
fn as_called(row: &Row) -> String {
    let name = text::one_line(&row.native.name);
    match row.native.class {
        Class::BuiltinAgent => format!("the {name} subagent"),
        Class::BuiltinTool => format!("the {name} tool"),
        Class::MarketplacePlugin => format!("the {name} plugin"),
        _ if shares_its_name(row) => format!("the built-in /{name}"),
        _ => format!("/{name}"),
    }
}

/// `a, b or c`.
fn alternatives(names: impl Iterator<Item = String>) -> String {
    let mut names: Vec<String> = names.collect();
    names.dedup();
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
