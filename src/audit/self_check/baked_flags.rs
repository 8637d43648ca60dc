//! Baked flags against baked text, in both directions.
//!
//! Each skill is read twice: literally, as the Python tool does, and as the model would. Text that
//! neither reading finds is an error. Where the two disagree, that is a warning at most.
//! For a generated skill it is the source that is read, which the generator may not have seen yet.

use std::cell::OnceCell;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::audit::self_check::rules;
use crate::bake::baked_text::{self, BakedContent, NativeStep, PhraseGate, Suggestion};
use crate::bake::{BakePolicy, BakeSurvey, BakedPart, Destination, Skip};
use crate::model::{Component, Document, Facts, Finding, Kind, Row, Rule, Severity, shell};
use crate::repo::Fleet;
use crate::store::{PlacedRow, Problem};
use crate::sys::Encoding;

pub fn problems(store: &Path, rows: &[PlacedRow], fleet: &Fleet, baking: &BakeSurvey) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut by_file: FxHashMap<&Path, Vec<(usize, &PlacedRow)>> = FxHashMap::default();
    for placed in rows {
        let position = fleet.position(&placed.row.component);
        let is_generated =
            position.is_some_and(|at| matches!(baking.destination(at), Destination::Nowhere(_)));
        let is_owed = baking.policy == BakePolicy::OnRule && !is_generated && Skip::of(placed.row).is_none();
        problems
            .extend(row_findings(store, placed, position.is_some(), is_owed).map(|it| placed.problem(it)));
        if let Some(position) = position {
            by_file.entry(&fleet.components[position].file.real).or_default().push((position, placed));
        }
    }
    let skills = fleet.components.par_iter().enumerate().filter(|(_, one)| one.id.kind == Kind::Skill);
    problems.par_extend(skills.flat_map_iter(|(position, component)| {
        let (destination, file) = (baking.destination(position), &component.file);
        let (path, document) = match destination {
            Destination::Source(path, Some(source)) => (&**path, &**source),
            _ => (&*file.path, &*file.document),
        };
        let (literal, read) = (baked_text::parse_literal(document), baked_text::parse(document));
        let rows = by_file.get(&*file.real).map_or(&[][..], Vec::as_slice);
        let is_generated = matches!(destination, Destination::Nowhere(_));
        Skill { component, path, document, is_generated, literal, read, rows, store, lines: OnceCell::new() }
            .problems(position)
    }));
    problems
}

/// What can be said of a row without reading its component. `is_owed` is whether it has to be baked.
fn row_findings(
    store: &Path,
    placed: &PlacedRow,
    present: bool,
    is_owed: bool,
) -> impl Iterator<Item = Finding> {
    let (row, id) = (placed.row, &placed.row.component);
    let finding = |rule, field, detail: String| {
        Finding::new(rule, placed.name(), Facts::of([field]), detail).at(store, placed.line_of(field))
    };
    let misplaced = (id.kind != Kind::Skill && row.baked.any()).then(|| {
        let detail = format!("The ruling has a baked flag, but no {} is baked.", id.kind);
        finding(&rules::BAKED_NON_SKILL, "baked", detail)
    });
    let missing = (!present && row.retired.is_none() && misplaced.is_none()).then(|| {
        let detail =
            format!("This repository has no readable {} `{id}`, so the ruling is about nothing.", id.kind);
        let rename = shell::rename(&id.to_string(), shell::NEW_NAME, id.kind);
        let fix = rules::COMPONENT_MISSING.fix.replace("skillvet rename PLUGIN:OLD PLUGIN:NEW", &rename);
        warning_unless(row.baked.any(), finding(&rules::COMPONENT_MISSING, "component", detail).fix(fix))
    });
    let unbounded = (is_owed && !row.baked.boundary_section).then(|| {
        let detail = format!(
            "`{id}` has no Boundary section for this `{}` verdict, so the model never learns of it.",
            row.verdict
        );
        let finding = finding(&rules::BOUNDARY_REQUIRED, "baked.boundary_section", detail);
        warning_unless(!placed.is_older(), finding.fix(fix_for(&rules::BOUNDARY_REQUIRED, row)))
    });
    [misplaced, missing, unbounded].into_iter().flatten()
}

fn warning_unless(fails_in_python: bool, finding: Finding) -> Finding {
    if fails_in_python { finding } else { finding.severity(Severity::Warning) }
}

/// The rule's fix, for this row's plugin.
fn fix_for(rule: &Rule, row: &Row) -> String {
    rule.fix.replace("skillvet apply PLUGIN", &shell::command("skillvet apply", &row.component.plugin, &[]))
}

/// A claim that a skill does not bear out.
struct Gap {
    detail: String,
    line: Option<usize>,
    fails_in_python: bool,
}

impl Gap {
    fn error(detail: String, line: Option<usize>) -> Option<Gap> {
        Some(Gap { detail, line, fails_in_python: true })
    }

    fn warning(detail: String, line: usize) -> Option<Gap> {
        Some(Gap { detail, line: Some(line), fails_in_python: false })
    }

    /// For a `piece` that the model's reading lacks, given where the literal one found it.
    fn absent(piece: &str, literal: Option<usize>) -> Option<Gap> {
        match literal {
            Some(line) => Gap::warning(
                format!("The skill has {piece} only by way of a code fence, a comment or another section."),
                line,
            ),
            None => Gap::error(format!("The ruling says that the skill has {piece}, and it does not."), None),
        }
    }
}

struct Skill<'a> {
    component: &'a Component,
    /// The file that takes its text.
    path: &'a Path,
    document: &'a Document,
    /// Whether skillvet never writes that file, and so could mend nothing in it.
    is_generated: bool,
    literal: BakedContent,
    read: BakedContent,
    /// Every row on its file, with its component's position. A linked skill is one file under several ids.
    rows: &'a [(usize, &'a PlacedRow<'a>)],
    store: &'a Path,
    lines: OnceCell<Vec<&'a str>>,
}

impl Skill<'_> {
    fn problems(&self, position: usize) -> Vec<Problem> {
        let claims = self.rows.iter().filter(|(own, _)| *own == position).flat_map(|(_, placed)| {
            let claimed = BakedPart::ALL.into_iter().filter(|part| part.is_in(placed.row.baked));
            claimed.filter_map(|part| self.claim(placed, part))
        });
        let orphans = [self.orphan_phrases(), self.orphan_suggestions(), self.orphan_steps()];
        claims.chain(orphans.into_iter().flatten().map(Problem::from)).collect()
    }

    /// The problem, if the skill lacks a part that the row claims.
    fn claim(&self, placed: &PlacedRow, part: BakedPart) -> Option<Problem> {
        let (rule, Gap { detail, line, fails_in_python }) = match part {
            BakedPart::Phrase => (&rules::PHRASE_MISSING, self.phrase(placed)?),
            BakedPart::Boundary => (&rules::BOUNDARY_MISSING, self.boundary(placed)?),
            BakedPart::Step => (&rules::NATIVE_STEP_MISSING, self.step(placed.row)?),
            BakedPart::Suggestion => (&rules::SUGGESTION_MISSING, self.suggestion(placed.row)?),
        };
        let (flag, path, document) = (format!("baked.{}", part.key()), self.path, self.document);
        let finding = Finding::new(rule, placed.name(), Facts::of([&flag]), detail)
            .at(path, line.unwrap_or_else(|| document.line_at(document.body_start)))
            .at(self.store, placed.line_of(&flag))
            .fix(fix_for(rule, placed.row));
        // A generator drops whatever 0.1.0 wrote into its output.
        let was_dropped = self.is_generated && part.fingerprint(placed.row).is_some();
        Some(placed.problem(warning_unless(fails_in_python && !was_dropped, finding)))
    }

    fn phrase(&self, placed: &PlacedRow) -> Option<Gap> {
        let native = &placed.row.native;
        let (gate, line) = (PhraseGate::of(native.class), self.description_line());
        let has = |gate| self.read.phrases.iter().chain(&self.literal.phrases).any(|it| it.gate == gate);
        if self.read.phrase(placed.row).is_some() || (placed.is_older() && has(PhraseGate::Retired)) {
            None
        } else if has(gate) {
            Gap::warning(format!("No gate phrase in the description names `{}`.", native.name), line)
        } else {
            Gap::error(format!("The description lacks the gate token `{}`.", gate.token()), Some(line))
        }
    }

    fn boundary(&self, placed: &PlacedRow) -> Option<Gap> {
        let name = &placed.row.native.name;
        if self.read.boundary(name).is_some() {
            return None;
        }
        match (self.literal.boundary(name), self.literal.boundaries.first()) {
            (None, Some(other)) => Some(Gap {
                detail: format!("No Boundary section names `{name}` in backticks."),
                line: Some(other.line),
                fails_in_python: !placed.is_older(),
            }),
            (found, _) => Gap::absent(&format!("a Boundary section for `{name}`"), found.map(|it| it.line)),
        }
    }

    fn step(&self, row: &Row) -> Option<Gap> {
        let (name, class) = (&row.native.name, row.native.class);
        let Some(step) = self.read.step(name) else {
            let literal = self.literal.step(name).map(|it| it.line);
            return Gap::absent(&format!("a Native step for `{name}`"), literal);
        };
        let detail =
            format!("The Native step calls `{name}` \"{}\", but it is a {}.", step.label, class.noun());
        Gap::warning(detail, step.line).filter(|_| !step.fits(class))
    }

    fn suggestion(&self, row: &Row) -> Option<Gap> {
        let name = &row.native.name;
        if self.read.suggestion(name).is_some() {
            return None;
        }
        let literal = self.literal.suggestion(name).map(|it| it.line);
        Gap::absent(&format!("a suggest sentence for `/{name}`"), literal)
    }

    fn orphan_phrases(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for gate in [PhraseGate::Session, PhraseGate::Marketplace] {
            let claims =
                |row: &&Row| row.baked.description_phrase && PhraseGate::of(row.native.class) == gate;
            let claimed: Vec<&Row> = self.rows.iter().map(|(_, placed)| placed.row).filter(claims).collect();
            let literal = self.literal.phrases.iter().any(|phrase| phrase.gate == gate);
            let phrases = || self.read.phrases.iter().filter(|phrase| phrase.gate == gate);
            let unclaimed = phrases().filter(|phrase| !claimed.iter().any(|row| phrase.is_for(row)));
            // A row that no phrase names has been reported already, and one of these is probably its own.
            let unnamed = claimed.iter().filter(|row| !phrases().any(|it| it.is_for(row))).count();
            if unclaimed.count() > unnamed || (literal && claimed.is_empty()) {
                let detail =
                    format!("The description has a `{}` phrase that no ruling claims.", gate.token());
                let fails = literal && claimed.is_empty();
                findings.push(self.orphan(&rules::ORPHAN_PHRASE, detail, self.description_line(), fails));
            }
        }
        findings
    }

    /// One that only the literal reading finds is an example in a code fence, and is left alone.
    fn orphan_suggestions(&self) -> Vec<Finding> {
        let literal: FxHashSet<_> = self.literal.suggestions.iter().map(|it| (it.line, &it.name)).collect();
        let orphan = |Suggestion { name, line, .. }: &Suggestion| {
            let detail = format!("The skill suggests `/{name}`, and no ruling claims that sentence.");
            self.orphan(&rules::ORPHAN_SUGGESTION, detail, *line, literal.contains(&(*line, name)))
        };
        let suggestions = self.read.suggestions.iter();
        suggestions.filter(|it| !self.is_claimed(&it.name, BakedPart::Suggestion)).map(orphan).collect()
    }

    fn orphan_steps(&self) -> Vec<Finding> {
        let orphan = |NativeStep { name, line, .. }: &NativeStep| {
            let detail = format!("The skill has a Native step for `{name}`, and no ruling claims it.");
            self.orphan(&rules::ORPHAN_NATIVE_STEP, detail, *line, false)
        };
        self.read.steps.iter().filter(|it| !self.is_claimed(&it.name, BakedPart::Step)).map(orphan).collect()
    }

    fn is_claimed(&self, surface: &str, part: BakedPart) -> bool {
        self.rows.iter().any(|(_, placed)| placed.row.native.name == surface && part.is_in(placed.row.baked))
    }

    fn orphan(&self, rule: &'static Rule, detail: String, line: usize, literal: bool) -> Finding {
        let (id, path, document) = (&self.component.id, self.path, self.document);
        let python_reads_it = *path
            == Path::new("plugins").join(&id.plugin).join("skills").join(&id.name).join("SKILL.md")
            && document.encoding == Encoding::Utf8;
        let facts = Facts::of(self.lines.get_or_init(|| document.text.lines().collect()).get(line - 1));
        let finding = Finding::new(rule, id.label(), facts, detail).at(path, line);
        warning_unless(literal && python_reads_it && !self.is_generated, finding)
    }

    fn description_line(&self) -> usize {
        self.document.line_of("description")
    }
}
