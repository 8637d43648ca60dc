//! `--explain`: the fate of every file that goes by one name.

use std::fmt::Write;

use serde_json::{Value, json};

use super::data;
use crate::audit::distribution::Skill;
use crate::model::{Finding, markdown};
use crate::ops::distribution::Audited;
use crate::report::format::Format;
use crate::report::style::{self, BAD, GOOD, HEADING, STRONG, paint};
use crate::report::{self, findings, github, sarif};
use crate::sys::text;

pub fn explain(audited: &Audited, skills: &[&Skill], format: Format) -> String {
    let concerns = |finding: &&Finding| skills.iter().any(|skill| skill.is_named_in(finding));
    let open: Vec<Finding> = audited.settled.open.iter().filter(concerns).cloned().collect();
    let each = |write: fn(&Audited, &Skill) -> String| {
        skills.iter().map(|skill| write(audited, skill)).collect::<String>()
    };
    match format {
        Format::Text => each(as_text) + &findings::text(&open),
        Format::Markdown => each(as_markdown) + &findings::markdown(&open),
        Format::Json => report::json::pretty(json!({
            "schema": 1,
            "skills": skills.iter().map(|skill| as_json(audited, skill)).collect::<Value>(),
            "findings": open.iter().map(findings::object).collect::<Value>(),
        })),
        Format::Sarif => sarif::render(&open, None),
        Format::Github => github::render(&open),
    }
}

fn aside(skill: &Skill) -> Option<String> {
    skill.aside.map(|aside| format!("Counted as not meant to ship: {}.", aside.noun()))
}

fn as_text(audited: &Audited, skill: &Skill) -> String {
    let mut out = format!("{}\n", paint(HEADING, format!("{} ({})", skill.name, text::slashed(&skill.path))));
    out.extend(aside(skill).map(|line| style::paragraph(0, &line)));
    for story in audited.distribution.stories(skill) {
        let result = if story.arrives { paint(GOOD, "arrives") } else { paint(BAD, "does not arrive") };
        let _ = writeln!(out, "\n{}: {result}", paint(STRONG, story.channel));
        for (number, step) in (1..).zip(&story.steps) {
            let _ = write!(out, "{number:>3}. {}", style::paragraph(5, step).trim_start());
        }
    }
    out + "\n"
}

fn as_markdown(audited: &Audited, skill: &Skill) -> String {
    let mut out =
        format!("# {} ({})\n\n", markdown::code(&skill.name), markdown::code(&text::slashed(&skill.path)));
    out.extend(aside(skill).map(|line| line + "\n\n"));
    for story in audited.distribution.stories(skill) {
        let _ = writeln!(out, "## {}\n", story.channel);
        out.extend(
            (1..).zip(&story.steps).map(|(number, step)| format!("{number}. {}\n", markdown::prose(step))),
        );
        out.push('\n');
    }
    out
}

fn as_json(audited: &Audited, skill: &Skill) -> Value {
    let [cli, plugins] = audited.distribution.stories(skill).map(|story| story.steps);
    let mut object = data::skill(skill);
    object["steps"] = json!({ "cli": cli, "plugins": plugins });
    object
}
