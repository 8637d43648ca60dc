//! The key that adds a person's sentence to one of several descriptions that compete.

use std::path::PathBuf;
use std::rc::Rc;

use color_eyre::Result;
use color_eyre::eyre::{OptionExt, WrapErr};

use super::audit_tab::AuditRun;
use crate::audit::collision::{self, Cluster, Collisions, Rival};
use crate::bake::sentence::{self, Length};
use crate::bake::{self, Skip};
use crate::host::Loaded;
use crate::model::{Doc, Document, Finding, Phrase, Tone};
use crate::ops::AddedSentence;
use crate::sys::text;
use crate::tui::action::Action;
use crate::tui::context::Context;
use crate::tui::dialogs::{Choice, Field, FieldId, Form, Menu, Pager, Picker, Shortcut, Values};

/// More members than there are digits are picked by typing.
const NUMBERED: usize = 9;
const NAMES_SHOWN: usize = 3;

/// One member of a cluster, and what else a change to its file bears on.
struct Writer {
    cluster: Rc<Cluster>,
    place: usize,
    /// The findings on its file that have a ruling.
    ruled: Vec<String>,
    /// The files of other components with its description, for which it stands in the cluster.
    twins: Vec<PathBuf>,
}

pub fn offer(run: &AuditRun<Collisions>, finding: &Finding, cx: &mut Context) {
    let Some(cluster) = run.audited.audit.cluster_of(finding).cloned().map(Rc::new) else { return };
    let is_own = |&place: &usize| cx.workspace.own_component(&cluster.members[place].loaded).is_some();
    let (own, installed): (Vec<usize>, Vec<usize>) = (0..cluster.members.len()).partition(is_own);
    let why_not = "skillvet never edits what is installed: an update would write over the sentence.";
    if own.is_empty() {
        let elsewhere = cx.key(Action::EditFile)
            + " opens the first file in your editor, and "
            + cx.key(Action::Source)
            + " switches to this repository's own.";
        let mut doc = Doc::from(why_not);
        doc.gap().text(elsewhere);
        return cx.open(Pager::notice(Tone::Heading.of("These are installed"), doc));
    }
    let writers = own.iter().map(|&place| Rc::new(Writer::new(run, &cluster, place)));
    let (title, picked) =
        ("Whose description gets the sentence?", |writer: &Rc<Writer>, cx: &mut Context| ask(writer, cx));
    if own.len() > NUMBERED {
        let choice = |writer: Rc<Writer>| {
            Choice::new(&writer.member().name, Rc::clone(&writer)).about(&writer.member().description)
        };
        return cx.open(Picker::new(title, writers.map(choice).collect(), picked));
    }
    let mut subject = Doc::new();
    let names = installed.iter().map(|&place| &cluster.members[place].name);
    subject.paragraphs(
        (!installed.is_empty()).then(|| format!("Not on offer: {}. {why_not}", text::quoted(names))),
    );
    subject.append(cluster.descriptions(&Vec::from_iter(&cluster.members)));
    let shortcuts = Shortcut::numbered(writers.map(|writer| (writer.member().name.clone(), writer)));
    cx.open(Menu::new(Tone::Heading.of(title), subject, shortcuts, picked));
}

fn ask(writer: &Rc<Writer>, cx: &mut Context) -> Result<()> {
    let member = writer.member();
    let component = cx.workspace.own_component(&member.loaded).ok_or_eyre("its file has gone")?.clone();
    let before = cx.workspace.sentence_source(&component)?.document;
    sentence::check(&before).wrap_err_with(|| text::slashed(&component.file.path))?;
    let draft = format!("sentence {}", text::slashed(&component.file.path));
    let subject = writer.cluster.descriptions(&Vec::from_iter([member].into_iter().chain(writer.rivals())));
    let field = Field::text(FieldId::Sentence, "")
        .tall()
        .required()
        .hint("Which requests go to the other, in your own words");
    let outlook = {
        let writer = Rc::clone(writer);
        move |values: &Values, _: &Context| match values.text(FieldId::Sentence) {
            "" => writer.outlook(&before),
            typed => match sentence::add(&before, typed) {
                Ok(after) => writer.outlook(&after),
                Err(why) => Tone::Bad.of(format_args!("✗ {}.", text::capitalised(&why.to_string()))).into(),
            },
        }
    };
    let title = Tone::Heading.of("Add to the description of ") + Tone::Ours.of(&member.name);
    let writer = Rc::clone(writer);
    let form = Form::new(title, vec![field], move |values, cx| {
        // The rulings may have changed since the screen read them.
        cx.reload()?;
        let added = cx.workspace.add_sentence(&component, values.text(FieldId::Sentence))?;
        let preface = writer.preface(&added, cx);
        cx.review(added.prepared, preface, |_| Ok(()));
        Ok(())
    });
    cx.open(form.about(subject).foreseeing(outlook).outlook_first().drafted(draft, cx));
    Ok(())
}

impl Writer {
    fn new(run: &AuditRun<Collisions>, cluster: &Rc<Cluster>, place: usize) -> Writer {
        let loaded = &cluster.members[place].loaded;
        let is_on_it = |finding: &&Finding| finding.places.iter().any(|it| it.path == loaded.file.path);
        let ruled = run.entries.iter().filter(|entry| entry.is_ruled()).map(|entry| &entry.finding);
        let said = |one: &Loaded| bake::strip(&one.file.document.description()).into_owned();
        let (own, is_member) = (said(loaded), |other: &Loaded| {
            cluster.members.iter().any(|it| it.loaded.file.real == other.file.real)
        });
        let is_twin =
            |other: &&Loaded| other.file.kind == loaded.file.kind && said(other) == own && !is_member(other);
        let twins = run.audited.audit.loadout.components.iter().filter(is_twin);
        Writer {
            cluster: Rc::clone(cluster),
            place,
            ruled: ruled.filter(is_on_it).map(|finding| finding.name.clone()).collect(),
            twins: twins.map(|twin| twin.file.path.clone()).collect(),
        }
    }

    fn member(&self) -> &Rival {
        &self.cluster.members[self.place]
    }

    fn rivals(&self) -> impl Iterator<Item = &Rival> {
        self.member().rivals.iter().map(|&place| &self.cluster.members[place])
    }

    /// Which pairs are settled, and how much room is left, once its file reads as `document`.
    fn outlook(&self, document: &Document) -> Doc {
        let (loaded, mut doc) = (&self.member().loaded, Doc::new());
        let (settled, open): (Vec<&Rival>, Vec<&Rival>) =
            self.rivals().partition(|rival| collision::would_settle(loaded, document, &rival.loaded));
        let names = |rivals: &[&Rival]| text::list_first(NAMES_SHOWN, rivals.iter().map(|rival| &rival.name));
        if !settled.is_empty() {
            doc.hanging(Tone::Good.of("✓ "), format!("Settles it with {}.", names(&settled)));
        }
        if let Some(first) = open.first() {
            let how = Tone::Dim.of(format_args!(" Name it, as in “For …, use {}.”", first.name));
            doc.hanging(
                Tone::Caution.of("! "),
                Phrase::from(format!("Not settled with {}.", names(&open))) + how,
            );
        }
        let length = Length::of(document, loaded.file.kind);
        let limit =
            length.limit.map(|limit| format!(" of at most {}", text::thousands(limit))).unwrap_or_default();
        let (sign, tone) = if length.is_over() { ("✗ ", Tone::Bad) } else { ("  ", Tone::Dim) };
        let said = format!("The {} has {}{limit} characters.", length.of, text::thousands(length.characters));
        doc.hanging(tone.of(sign), tone.of(said));
        doc
    }

    fn preface(&self, added: &AddedSentence, cx: &Context) -> Doc {
        let mut doc = self.outlook(&added.document);
        let mut note = |said: Phrase| _ = doc.hanging(Tone::Caution.of("! "), said);
        if !added.due.is_empty() {
            let natives = text::quoted(added.due.iter().map(|pair| &pair.native));
            let back = format!(
                "Your rulings on it and the built-in {natives} go back to the Queue, and `check` fails until "
            );
            note(Phrase::from(back) + cx.key(Action::Reverify) + " there says that they still hold.");
        }
        if !self.ruled.is_empty() {
            let names = text::quoted(&self.ruled);
            note(format!("What you ruled on {names} rests on this file, and no longer holds for it.").into());
        }
        let is_told = |twin: &&PathBuf| {
            let is_written = added.prepared.plan.changes.iter().any(|change| change.path.ends_with(twin));
            is_written
                || added.notes.iter().any(|it| matches!(it, Skip::Mirrors(paths) if paths.contains(twin)))
        };
        let twins =
            Vec::from_iter(self.twins.iter().filter(|twin| !is_told(twin)).map(|twin| text::slashed(twin)));
        if !twins.is_empty() {
            note(format!("The same description stays as it is in {}.", text::list(twins)).into());
        }
        added.notes.iter().for_each(|why| note(format!("{}.", text::capitalised(&why.to_string())).into()));
        doc
    }
}
