//! What `apply` did, in the words of a commit's subject.

use crate::model::Row;
use crate::sys::git::commit::SUBJECT_LENGTH;
use crate::sys::text;

const NAMED: usize = 3;

/// As in "Write the rulings on prune into garden:hedge; bump to 1.2.10". It names as much as fits.
pub fn of_writing<'a>(
    plugin: &str,
    rows: impl Iterator<Item = &'a Row> + Clone,
    version: Option<&str>,
) -> String {
    let builtins = text::distinct(rows.clone().map(|row| row.native.name.as_str()));
    let skills = text::distinct(rows.map(|row| row.component.name.as_str()));
    let bump = version.map(|version| format!("; bump to {version}")).unwrap_or_default();
    let named = match &skills[..] {
        [] => {
            let unchanged = || format!("Update the records of the rulings on {plugin}");
            return text::one_line(
                &version.map_or_else(unchanged, |version| format!("Bump {plugin} to {version}")),
            );
        }
        [only] => format!("{plugin}:{only}"),
        many => format!("{plugin}'s {}", text::list_first(NAMED, many)),
    };
    let briefest = format!("Write rulings into {} of {plugin}{bump}", text::count(skills.len(), "skill"));
    let fuller = [
        format!("Write the rulings on {} into {named}{bump}", text::list_first(NAMED, &builtins)),
        format!("Write rulings into {named}{bump}"),
    ];
    let fitting = fuller.into_iter().find(|subject| subject.chars().count() <= SUBJECT_LENGTH);
    text::one_line(&fitting.unwrap_or(briefest))
}

/// Where the repository wants no text in its skills, rewriting takes it out.
pub fn of_rewriting(plugin: &str, rows: &[Row]) -> String {
    let skills = text::distinct(rows.iter().map(|row| row.component.name.as_str()));
    let place = match skills.len() {
        1..=NAMED => format!("{plugin}'s {}", text::list(&skills)),
        _ => format!("the skills of {plugin}"),
    };
    text::one_line(&match rows.is_empty() || rows.iter().any(|row| row.baked.any()) {
        true => format!("Reword the rulings in {place}"),
        false => format!("Take the rulings out of {place}"),
    })
}
