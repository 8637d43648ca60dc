//! Fields that Claude Code takes, and that say nothing or that stricter readers refuse.

use super::wording::{at_field, files_of, name_or_count, names_of};
use crate::audit::distribution::{Delivery, rules};
use crate::audit::grouping::singly_or_together;
use crate::model::{Channel, Finding, Severity, Stake};
use crate::repo::specification;
use crate::sys::text;
use crate::{bake, rank};

const LENGTHS: [(&str, usize); 3] = [
    ("name", specification::NAME),
    ("description", specification::DESCRIPTION),
    ("compatibility", specification::COMPATIBILITY),
];
/// What a template leaves, as `rank::gist` gives it. A block scalar's mark is left by a script that lost its text.
const PLACEHOLDERS: [&str; 7] = ["", "todo", "tbd", "description", "placeholder", ">", "nodescription"];

pub fn check(skills: &[&Delivery]) -> Vec<Finding> {
    let shipped: Vec<&Delivery> = skills.iter().copied().filter(|skill| skill.ships()).collect();
    let mut findings = empty(&shipped);
    findings.extend(LENGTHS.into_iter().flat_map(|(key, limit)| too_long(&shipped, key, limit)));
    findings.extend(ill_formed(&shipped).into_iter().chain(cut_short(&shipped)));
    findings
}

fn field(skill: &Delivery, key: &str) -> Option<String> {
    skill.document.as_ref()?.fields.text(key)
}

fn those<'a>(
    skills: &[&'a Delivery],
    key: &str,
    test: impl Fn(&Delivery, &str) -> bool,
) -> Vec<&'a Delivery> {
    skills
        .iter()
        .copied()
        .filter(|skill| field(skill, key).is_some_and(|value| test(skill, &value)))
        .collect()
}

/// Only the model has to go by the description, and `when_to_use` is listed with it.
fn empty(skills: &[&Delivery]) -> Vec<Finding> {
    const LONGEST: usize = 200;
    let gist = |words: &str| rank::gist(words).replace("skill", "");
    let says_nothing = |skill: &Delivery, description: &str| {
        let is_all =
            skill.document.as_ref().is_some_and(|it| it.model_invocable() && it.when_to_use().is_none());
        let said =
            Some(bake::strip(description)).filter(|said| is_all && said.len() <= LONGEST).map(|it| gist(&it));
        said.is_some_and(|said| said == gist(&skill.name) || PLACEHOLDERS.contains(&said.as_str()))
    };
    let finding = |name, skills: &[&Delivery]| {
        let detail = match skills {
            [one] => format!("All that the model is told of `{}` is “{}”", one.name, one.description()),
            _ => format!(
                "The descriptions of {} say no more than their names: {}",
                name_or_count(skills),
                names_of(skills)
            ),
        };
        let detail = detail + ". The model has nothing to match a request against.";
        at_field(
            Finding::new(&rules::EMPTY_DESCRIPTION, name, files_of(skills), detail),
            skills,
            "description",
        )
    };
    singly_or_together(
        &those(skills, "description", says_nothing),
        "descriptions",
        |it| it.name.clone(),
        finding,
    )
}

fn cut_short(skills: &[&Delivery]) -> Option<Finding> {
    let cut = those(skills, "description", |_, description| description.ends_with("..."));
    let detail =
        format!("These descriptions end in `...`, as if their ends were cut off: {}.", names_of(&cut));
    let finding = Finding::new(&rules::EMPTY_DESCRIPTION, "cut descriptions", files_of(&cut), detail);
    (!cut.is_empty()).then(|| at_field(finding, &cut, "description").severity(Severity::Note))
}

fn too_long(skills: &[&Delivery], key: &str, limit: usize) -> Vec<Finding> {
    let long = those(skills, key, |_, value| value.chars().count() > limit);
    let limit = text::thousands(limit);
    let finding = |name, skills: &[&Delivery]| {
        let sized = skills.iter().map(|skill| {
            let length = field(skill, key).unwrap_or_default().chars().count();
            format!("`{}` ({})", skill.name, text::thousands(length))
        });
        let detail = format!(
            "`{key}` is over the {limit} characters of the Agent Skills specification in {}. Claude Code does not mind, but claude.ai and the Skills API refuse such a skill.",
            text::list(sized)
        );
        at_field(Finding::new(&rules::SPEC_LIMIT, name, files_of(skills), detail), skills, key)
            .fix(format!("Shorten `{key}` to {limit} characters."))
            .concerning([Channel::Installer, Channel::Copy], Stake::Layout)
    };
    singly_or_together(&long, key, |skill| format!("{} {key}", skill.name), finding)
}

fn ill_formed(skills: &[&Delivery]) -> Option<Finding> {
    let odd = those(skills, "name", |_, name| !specification::is_well_formed(name));
    let detail = format!(
        "The Agent Skills specification allows only lower-case letters, digits and single hyphens in a name, so claude.ai and the Skills API refuse {}.",
        names_of(&odd)
    );
    let finding = Finding::new(&rules::SPEC_LIMIT, "form of names", files_of(&odd), detail)
        .fix("Write `name` in lower case, with hyphens between its words.");
    (!odd.is_empty()).then(|| at_field(finding, &odd, "name").severity(Severity::Note))
}
