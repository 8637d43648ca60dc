//! The form for a verdict on one pair or several.

use std::rc::Rc;

use strum::{Display, EnumString};

use super::verdict_fields::{self, Reach};
use super::{compare, dismissing, drafting, outlook};
use crate::bake::BakePolicy;
use crate::model::{Class, Doc, Integration, Kind, Pair, Tone, Verdict};
use crate::ops::{Dismissing, Edit, RulingDraft, SHARED_TRIGGER, STOCK_REASONS};
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Answer, Field, FieldId, Form, Values};
use crate::tui::switching::{self, Found};
use crate::tui::tabs::Offer;

/// Which of the pairs the verdict is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Covering {
    All,
    /// They are one component's, and the form asks about each.
    Chosen,
}

/// What becomes of one built-in of a case.
#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "kebab-case")]
enum Fate {
    Rule,
    Dismiss,
    Later,
}

/// One of the pairs that the form is about.
struct Target {
    /// From its row, if it has one.
    start: RulingDraft,
    is_ruled: bool,
    legal: &'static [Integration],
}

/// A verdict on both sides as they are today.
pub fn rule(pairs: Vec<Pair>, covering: Covering, verdict: Verdict, subject: Doc, cx: &mut Context) {
    let targets: Rc<[Target]> =
        pairs.iter().filter(|pair| pair.allows(verdict)).map(|pair| Target::of(pair, verdict, cx)).collect();
    let Some(first) = targets.first() else {
        return cx
            .say(Tone::Caution.of("A session-provided skill can only be ruled defer: no build shows it."));
    };
    let start = match &targets[..] {
        all if all.len() == 1 || all.iter().all(|one| one.is_ruled) => first.start.clone(),
        _ => RulingDraft {
            trigger: SHARED_TRIGGER.to_owned(),
            ..RulingDraft::new(first.start.pair.clone(), verdict)
        },
    };
    let asks_each = covering == Covering::Chosen && targets.len() > 1;
    let each = (0..targets.len()).filter(|_| asks_each).map(|place| fate_field(&targets, place, &start));
    let fields = each.chain(word_fields(&start, &targets, cx)).collect();

    let count = (covering == Covering::All && targets.len() > 1).then(|| text::count(targets.len(), "pair"));
    let count = count.map(|pairs| format!(" for {pairs}")).unwrap_or_default();
    let title = Tone::Heading.of(verdict) + count + Tone::Dim.of(format_args!(": {}", verdict.meaning()));
    // What was half written about one component is not to be said of others.
    let draft = match pairs.iter().all(|pair| pair.component == first.start.pair.component) {
        true => pairs.iter().map(drafting::of_verdict).find(|name| cx.drafts.has(name)),
        false => Some(drafting::of_verdict_on_many(&first.start.pair)),
    };
    let (draft, foreseen) =
        (draft.unwrap_or_else(|| drafting::of_verdict(&first.start.pair)), Rc::clone(&targets));
    let form = Form::new(title, fields, move |values, cx| {
        let pairs: Vec<Pair> =
            with_fate(Fate::Dismiss, &targets, values).map(|one| one.start.pair.clone()).collect();
        let drafts = drafts(&targets, values);
        color_eyre::eyre::ensure!(drafts.len() + pairs.len() > 0, "Every built-in is left for later.");
        let reason = values.text(FieldId::WhyDismissed).to_owned();
        let ruled: Vec<Pair> = drafts.iter().map(|draft| draft.pair.clone()).collect();
        let edit = Edit::Rule(drafts, Dismissing { pairs, reason, ..Dismissing::default() });
        cx.propose_then(edit, Doc::new(), move |cx| {
            switching::offer_after_ruling(
                ruled.iter().filter_map(|pair| passed_over(pair, verdict, cx)).collect(),
                cx,
            );
            Ok(())
        })
    });
    let form = form.about(subject).foreseeing(move |values, cx| outlook::of(&drafts(&foreseen, values), cx));
    cx.open(form.drafted(draft, cx));
}

fn passed_over(pair: &Pair, verdict: Verdict, cx: &Context) -> Option<Found> {
    match verdict {
        // Without the built-in, turning ours off would leave the job to nobody.
        Verdict::PreferNative | Verdict::Superseded => {
            switching::of_our_side(pair, cx).filter(|_| cx.workspace.absence_of_built_in(pair).is_none())
        }
        Verdict::PreferOurs => switching::of_their_side(pair, cx),
        Verdict::Complementary | Verdict::Defer => None,
    }
}

impl Target {
    fn of(pair: &Pair, verdict: Verdict, cx: &Context) -> Target {
        let row = cx.row(pair);
        let earlier = row.map_or_else(|| RulingDraft::new(pair.clone(), verdict), RulingDraft::of);
        let legal = match cx.workspace.resolver().surface(pair) {
            Some(surface) => Integration::legal(verdict, surface.class, &surface.markers),
            None => Integration::legal(verdict, pair.class, row.map_or(&[], |row| &row.native.markers)),
        };
        let start = RulingDraft { verdict, integration: row.map(|row| row.integration), ..earlier };
        Target { start, is_ruled: row.is_some(), legal }
    }

    fn needs_commit(&self) -> bool {
        self.start.pair.class == Class::MarketplacePlugin && !self.is_ruled
    }
}

/// A verdict in other words than the form starts with is not replaced unasked.
fn fate_field(targets: &[Target], place: usize, form: &RulingDraft) -> Field {
    let Target { start, is_ruled, .. } = &targets[place];
    let answers = [
        Some(Answer::new(Fate::Rule, "gets this verdict")),
        (!is_ruled).then(|| Answer::new(Fate::Dismiss, "no overlap")),
        Some(Answer::new(Fate::Later, "gets its own form")),
    ];
    let differs = *is_ruled && (&start.reason, &start.routing) != (&form.reason, &form.routing);
    let (fate, Pair { native, class, .. }) = (if differs { Fate::Later } else { Fate::Rule }, &start.pair);
    let has_namesake = targets.iter().filter(|other| other.start.pair.native == *native).count() > 1;
    let kind = if has_namesake { format!(" {}", compare::kind(*class)) } else { String::new() };
    Field::options(FieldId::BuiltIn(place), answers.into_iter().flatten().collect(), &fate.to_string())
        .labelled(Tone::Native.of(native) + Tone::Dim.of(kind), format!("{native} {class}"))
}

fn word_fields(start: &RulingDraft, targets: &Rc<[Target]>, cx: &Context) -> Vec<Field> {
    let ships = cx.workspace.settings.bake.policy != BakePolicy::Never
        && start.verdict != Verdict::Defer
        && targets.iter().any(|one| one.start.pair.component.kind == Kind::Skill);
    let is_offered = |way: &Integration| targets.iter().any(|one| one.legal.contains(way));
    let legal: Vec<_> = [Integration::Route, Integration::Wrap, Integration::Suggest]
        .into_iter()
        .filter(is_offered)
        .collect();
    // A hidden field keeps its words, so those of an earlier verdict are shown until a person empties them.
    let claims_a_job = targets.iter().any(|one| one.start.routing.ours.is_some());
    let reach = Reach { ships, stays: start.verdict != Verdict::Superseded || claims_a_job };
    let (ruled, dismissed) = (Rc::clone(targets), Rc::clone(targets));
    let mut fields = verdict_fields::all(start, &legal, reach, cx);
    fields.extend([
        Field::text(FieldId::Commit, "")
            .hint("The commit of the plugin that you read")
            .required()
            .when(move |values| with_fate(Fate::Rule, &ruled, values).any(Target::needs_commit)),
        Field::text(FieldId::WhyDismissed, STOCK_REASONS[0])
            .recall(dismissing::reasons(cx))
            .required()
            .when(move |values| with_fate(Fate::Dismiss, &dismissed, values).next().is_some()),
    ]);
    fields
}

fn with_fate<'a>(fate: Fate, targets: &'a [Target], values: &'a Values) -> impl Iterator<Item = &'a Target> {
    let has_it = move |place| values.text(FieldId::BuiltIn(place)).parse().unwrap_or(Fate::Rule) == fate;
    targets.iter().enumerate().filter(move |&(place, _)| has_it(place)).map(|(_, target)| target)
}

fn drafts(targets: &[Target], values: &Values) -> Vec<RulingDraft> {
    let draft = |target: &Target| RulingDraft {
        upstream_commit: values.optional(FieldId::Commit).filter(|_| target.needs_commit()),
        ..verdict_fields::read(values, target.start.clone(), target.legal)
    };
    with_fate(Fate::Rule, targets, values).map(draft).collect()
}

/// The verdicts and dismissal, as they stand below the panes.
pub fn offers() -> Vec<Offer> {
    let verdict = |action: Action| {
        let verdict = action.verdict()?;
        let brief = match verdict {
            Verdict::PreferNative => "use theirs",
            Verdict::PreferOurs => "use yours",
            Verdict::Complementary => "keep both",
            Verdict::Superseded => "retire yours",
            Verdict::Defer => "not sure yet",
        };
        Some(Offer { action, name: verdict.to_string(), brief, meaning: verdict.meaning() })
    };
    let dismiss = Offer {
        action: Action::Dismiss,
        name: "dismiss".into(),
        brief: "no overlap",
        meaning: "no overlap; they only sound alike",
    };
    Action::VERDICTS.into_iter().filter_map(verdict).chain([dismiss]).collect()
}
