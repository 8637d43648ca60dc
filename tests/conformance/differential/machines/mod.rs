//! `collisions` against a session, on personal and project files and settings.

mod layout;

use std::collections::BTreeSet;
use std::path::Path;

use fastrand::Rng;
use serde_json::json;

use self::layout::Layout;
use super::runner::{Generator, NOT_MODELLED, Outcome, keep_if_asked};
use super::table::Mutation;
use crate::marks::{audit, loaded, mark_in, typed};
use crate::outside;

pub const GENERATOR: Generator = Generator {
    table: include_str!("fields.json"),
    default_seeds: 30,
    full_seeds: 1020,
    counted: &["a mutated file does not load", "a settings file is ignored", "a typed name runs no file"],
    compare,
};

fn compare(mutations: &[&Mutation], rng: &mut Rng, outcome: &mut Outcome) {
    outcome.layout.extend(mutations.iter().map(|one| one.summary()));
    let layout = Layout::write(mutations, rng.fork());
    let trusted = layout.trusted.as_deref().map(|folder| short(&layout, folder));
    outcome.layout.push(json!({ "start": format!("{:?}", layout.start), "trusted": trusted }));

    let mut names = vec![layout.names.last().unwrap()];
    names.extend(rng.choice(&layout.names).filter(|name| *name != names[0]));
    // skillvet goes first, so that it sees nothing that Claude Code writes.
    let report = audit(&layout.tree, &[]);
    let met = report["not_modelled"].to_string();
    let is_unknown = met.contains("have not trusted") || met.contains("SAFE_MODE");
    outcome.count(NOT_MODELLED, is_unknown);
    if is_unknown {
        return;
    }
    let answers: Vec<_> =
        names.iter().map(|name| audit(&layout.tree, &[&format!("--name={name}")])).collect();

    let ours = loaded(&report).filter_map(|one| mark_in(&layout.tree.read(one["path"].as_str()?)));
    let ours: BTreeSet<String> = ours.filter(|mark| !layout.hidden.contains(mark)).collect();
    let roster = outside::roster(&layout.tree, &[]);
    let listed = roster.commands.iter().chain(&roster.agents);
    let real: BTreeSet<String> = listed.filter_map(|one| mark_in(&one.to_string())).collect();
    let file = |mark: &String| short(&layout, &layout.files[mark]);
    outcome.compare_sets("loaded files", &ours.iter().map(file).collect(), &real.iter().map(file).collect());

    let is_lost = |mark: &String| !real.contains(mark) && !layout.hidden.contains(mark);
    outcome.count("a mutated file does not load", layout.probes.iter().any(is_lost));
    let is_ignored = !layout.witnesses.is_empty() && layout.witnesses.iter().all(|mark| real.contains(mark));
    outcome.count("a settings file is ignored", is_ignored);

    for (name, report) in names.into_iter().zip(answers) {
        let ours = report["answer"]["runs"]["path"].as_str().map(|path| short(&layout, Path::new(path)));
        let real = typed(&layout.tree, name);
        outcome.count("a typed name runs no file", real.is_none());
        outcome.compare(&format!("typing /{name}"), ours, real.as_ref().map(file));
    }
    keep_if_asked(layout.tree, outcome);
}

fn short(layout: &Layout, path: &Path) -> String {
    path.strip_prefix(&layout.tree.top).unwrap_or(path).display().to_string()
}
