//! The pull request of one unit. It quotes the rows, so that a reviewer sees what the verdicts rested on.

use std::fmt::Write;

use super::state::Unit;
use crate::bake::BakedPart;
use crate::model::Row;
use crate::model::markdown::{code, prose};

pub fn render<'a>(unit: &Unit, rows: impl Iterator<Item = &'a Row>) -> String {
    let version =
        unit.version.as_ref().map_or(String::new(), |version| format!(", released as {}", code(version)));
    let mut out = format!(
        "Writes the rulings below into the skills of {}{version}. Descriptions decide which skill the model picks, so review each against its ruling.\n\n\
         Checked before it was written: the self-check passes, the frontmatter reads back as meant, and each entry fits the listing cap.\n",
        code(&unit.plugin)
    );
    for row in rows.filter(|row| row.baked.any()) {
        let Row { native, observation, recheck, .. } = row;
        let (theirs, ours) = (code(&native.name), code(&row.component.label()));
        let _ = writeln!(out, "\n### {theirs} ({}) and {ours}\n", native.class.noun());
        let seen =
            format!("{}: {} ({})", observation.class, prose(&observation.detail), prose(&observation.date));
        let trigger = format!("{} (verified {})", prose(&recheck.trigger), prose(&recheck.verified));
        let caveat = "the listing is over budget, so the model may not see the phrase";
        let facts = [
            ("Verdict", Some(format!("`{}`, by `{}`", row.verdict, row.integration))),
            ("Reason", Some(prose(&row.reason))),
            ("The built-in is for", row.routing.theirs.as_deref().map(prose)),
            ("The skill is for", row.routing.ours.as_deref().map(prose)),
            ("Observation", Some(seen)),
            ("Look again when", Some(trigger)),
            ("Added to the skill", Some(BakedPart::listed(row))),
            ("Budget caveat", row.budget_caveat.then(|| caveat.to_owned())),
        ];
        for (label, fact) in facts.into_iter().filter_map(|(label, fact)| Some((label, fact?))) {
            let _ = writeln!(out, "> - **{label}:** {fact}");
        }
        out += "> - **Evidence:**\n";
        for item in &row.evidence {
            let _ = writeln!(out, ">   - {}", prose(item));
        }
    }
    out
}
