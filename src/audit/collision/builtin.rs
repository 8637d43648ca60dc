//! Components that have the name or an alias of something that Claude Code ships.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::options::CollisionOptions;
use super::shipped::Installation;
use super::{rules, wording};
use crate::audit::texts;
use crate::host::claude::{self, Claim, Claims};
use crate::host::{Level, LoadStatus, Loaded};
use crate::model::{Finding, Kind, Marker, Rule, SKILL_FILE, Severity};
use crate::native::Inventory;
use crate::rank::Ranker;
use crate::sys::text;

/// From this score a description is of a built-in's own job.
const SAME_JOB: f64 = 0.4;

pub fn findings<'a>(
    roster: &'a Claims<'a>,
    installation: Option<&Installation>,
    options: CollisionOptions<'a>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (spelling, claims) in roster.contested() {
        let Some(&native) = claims.iter().find(|claim| claim.component().is_none()) else { continue };
        let clash = NativeClash { spelling, native, roster, options };
        let ours: Vec<&Loaded> = claims.iter().filter_map(|claim| claim.loaded()).collect();
        match ours.iter().find(|one| one.origin.is_loose()) {
            Some(loose) => {
                let finding = clash.loose(loose, claims[0]);
                findings.push(match installation {
                    Some(_) if !takes_something_away(loose, claims[0], native) => {
                        finding.severity(Severity::Note)
                    }
                    Some(_) if stands_in(loose, native) => finding.excused(
                        "It seems meant to replace the built-in, as its description is of the same job.",
                    ),
                    Some(installation) => installation.weighed(finding, loose),
                    None => finding,
                });
            }
            None if ours.is_empty() => {}
            None => findings.push(clash.in_plugins(&ours)),
        }
    }
    let mut reported: FxHashSet<String> =
        findings.iter().filter(|one| *one.rule == rules::BUILTIN_NAME).map(|one| one.name.clone()).collect();
    let is_absent = |one: &&Loaded| {
        matches!(one.status, LoadStatus::NotInstalled | LoadStatus::LostToNative | LoadStatus::InPackage)
    };
    for one in roster.components.iter().filter(is_absent) {
        let claimed = |spelling| {
            let claims = roster.on(one.file.kind, spelling);
            let native = *claims.iter().find(|claim| claim.component().is_none())?;
            Some(NativeClash { spelling, native, roster, options })
        };
        if let Some(clash) = one.names().find_map(claimed)
            && reported.insert(wording::subject(clash.spelling, one))
        {
            findings.push(clash.not_loaded(one));
        }
    }
    findings
}

/// Whether those who install `ours` lose a built-in. One that loses only an alias still runs, one that is hidden
/// is not missed, and a SKILL.md in skills/ itself is not installed under that folder's name.
fn takes_something_away(ours: &Loaded, winner: Claim, native: Claim) -> bool {
    let is_hidden = native.surface().is_some_and(|surface| surface.markers.contains(&Marker::Hidden));
    let is_index = ours.file.path == Path::new("skills").join(SKILL_FILE);
    winner.component().is_some() && !matches!(native, Claim::NativeAlias(_)) && !is_hidden && !is_index
}

/// Whether a repository offers `ours` in place of the built-in. The queue asks for a ruling on that.
fn stands_in(ours: &Loaded, native: Claim) -> bool {
    let does_its_job = |surface| {
        // With no name, so that the one they share is no evidence.
        let text = texts::of_document("", "", &ours.file.document);
        let scores = Ranker::lexical().cross(&[texts::of_surface(surface)], &[text]);
        scores.is_ok_and(|scores| scores.score(0, 0) >= Some(SAME_JOB))
    };
    ours.origin.level == Level::Repository && native.surface().is_some_and(does_its_job)
}

struct NativeClash<'a> {
    spelling: &'a str,
    native: Claim<'a>,
    roster: &'a Claims<'a>,
    options: CollisionOptions<'a>,
}

impl NativeClash<'_> {
    fn loose(&self, ours: &Loaded, winner: Claim) -> Finding {
        let is_copied = ours.origin.level == Level::Repository;
        let when = if is_copied { "once installed, " } else { "" };
        let named = text::capitalised(&format!("{when}{}", wording::named(ours)));
        let (spelling, native) = (self.spelling, wording::claimant(self.native));
        let detail = match (winner, self.native) {
            (Claim::Native(_) | Claim::Listed, _) => format!(
                "{named} has the frontmatter name `{spelling}`, but `/{spelling}` runs {native}. Yours answers only to `/{}`.",
                ours.name
            ),
            (_, Claim::NativeAlias(surface)) => format!(
                "{named} takes `/{spelling}`, an alias of {native}, in the CLI.{} Other hosts may differ.",
                self.remaining([&surface.name].into_iter().chain(&surface.aliases))
            ),
            _ => format!(
                "{named} replaces {native} in the CLI.{} Other hosts may differ.",
                self.remaining_aliases()
            ),
        };
        // 0.1.0 took what is copied for part of a plugin.
        let former_rule = if is_copied { &rules::SHORT_NAME } else { &rules::BUILTIN_NAME };
        let finding = self.finding(&rules::BUILTIN_NAME, detail, &[ours]).winner(wording::winner(winner));
        wording::offering_rename(finding, ours).formerly(former_rule, wording::subject(spelling, ours))
    }

    fn in_plugins(&self, ours: &[&Loaded]) -> Finding {
        let detail = format!(
            "{} {} the short name `{spelling}` with {}, so the short form is ambiguous: `/{spelling}` runs the built-in.",
            wording::quoted(ours.iter().map(|one| one.name.as_str())),
            if ours.len() == 1 { "shares" } else { "share" },
            wording::claimant(self.native),
            spelling = self.spelling,
        );
        let fix = format!("Type `/{}` in full, or rename it.", ours[0].name);
        wording::offering_rename(self.finding(&rules::SHORT_NAME, detail, ours).fix(fix), ours[0])
    }

    fn not_loaded(&self, ours: &Loaded) -> Finding {
        let (named, native) = (wording::named(ours), wording::claimant(self.native));
        let spelling = self.spelling;
        let detail = if ours.status == LoadStatus::LostToNative {
            let earlier =
                if ours.file.is_workflow() { "" } else { " Builds up to 2.1.284 ran yours instead." };
            format!("Claude Code keeps {native} and drops {named}.{earlier}")
        } else if let Some(package) =
            claude::project_of(&ours.file.path).filter(|_| ours.status == LoadStatus::InPackage)
        {
            format!(
                "For whoever starts Claude Code in {}, {named} takes `/{spelling}` from {native}.",
                text::slashed(package)
            )
        } else if matches!(self.native, Claim::NativeAlias(_)) {
            format!("Copied into `.claude`, {named} would take `/{spelling}`, an alias of {native}.")
        } else {
            format!("Copied into `.claude`, {named} would replace {native}.{}", self.remaining_aliases())
        };
        let finding = wording::offering_rename(self.finding(&rules::BUILTIN_NAME, detail, &[ours]), ours);
        let finding =
            if ours.status == LoadStatus::InPackage { finding.winner(Finding::NO_WINNER) } else { finding };
        let is_minor = ours.status == LoadStatus::InPackage
            && !(ours.name == spelling && takes_something_away(ours, Claim::Name(ours), self.native));
        if is_minor { finding.severity(Severity::Note) } else { finding }
    }

    fn finding(&self, rule: &'static Rule, detail: String, ours: &[&Loaded]) -> Finding {
        wording::finding(rule, wording::subject(self.spelling, ours[0]), detail + &self.arrival(), ours)
            .winner(wording::winner(self.native))
    }

    fn remaining_aliases(&self) -> String {
        self.remaining(self.native.surface().iter().flat_map(|surface| &surface.aliases))
    }

    /// Says which of the built-in's other `spellings` still run it. Another of ours may have taken those too.
    fn remaining<'a>(&self, spellings: impl Iterator<Item = &'a String>) -> String {
        let others: Vec<&String> = spellings.filter(|spelling| *spelling != self.spelling).collect();
        let runs_it = |spelling: &&&String| {
            self.roster.runs(Kind::Skill, spelling).is_some_and(|claim| claim.component().is_none())
        };
        match Vec::from_iter(others.iter().filter(runs_it).map(|spelling| format!("`/{spelling}`"))) {
            _ if others.is_empty() => String::new(),
            left if left.is_empty() => " Its other spellings are taken too, so nothing runs it.".to_owned(),
            left => format!(" The built-in still runs as {}.", wording::listed(left)),
        }
    }

    /// Says so if the name was free in the earlier inventory.
    fn arrival(&self) -> String {
        let (spelling, is_known) = (self.spelling, self.native.surface().is_some());
        let is_new = |earlier: &&Inventory| is_known && earlier.resolve(spelling, None).is_none();
        let Some(earlier) = self.options.earlier.filter(is_new) else { return String::new() };
        let from = earlier.version().map_or("the earlier inventory".into(), |known| known.to_string());
        let to = self.options.inventory.version().map_or("this one".into(), |known| known.to_string());
        format!(" `{spelling}` became a built-in name between {from} and {to}.")
    }
}
