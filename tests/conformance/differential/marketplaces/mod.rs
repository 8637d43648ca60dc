//! `distribution` against adding a marketplace, validating it, installing a plugin and starting a session.

mod installed;
mod layout;
mod real;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Map, Value, json};

use self::installed::Edit;
use self::layout::{LISTING, Layout};
use self::real::{Session, Validation, items, strings};
use super::pick;
use super::runner::{Generator, NOT_MODELLED, Outcome, keep_if_asked};
use super::table::Mutation;

pub const GENERATOR: Generator = Generator {
    table: include_str!("fields.json"),
    default_seeds: 30,
    full_seeds: 1200,
    counted: &[
        "add fails",
        "validate has an error",
        "install fails",
        "list has an error",
        "no step finds a fault",
    ],
    compare,
};

/// Findings that say that something is broken, which a faultless marketplace must not get.
const BREAKAGES: [&str; 4] = ["marketplace-refused", "plugin-refused", "manifest-path", "manifest-invalid"];
/// The other findings that can answer an error from `validate`.
const LOSSES: [&str; 3] = ["part-not-loaded", "lost-fields", "rejected-frontmatter"];

#[derive(Debug)]
#[allow(dead_code, reason = "a difference prints every field")]
struct Finding<'a> {
    rule: &'a str,
    severity: &'a str,
    detail: &'a str,
}

fn findings<'a>(report: &'a Value, rules: &[&str]) -> Vec<Finding<'a>> {
    let all = items(&report["findings"]).map(|one| {
        let [rule, severity, detail] = ["rule", "severity", "detail"].map(|key| one[key].as_str().unwrap());
        Finding { rule, severity, detail }
    });
    all.filter(|one| rules.contains(&one.rule)).collect()
}

fn compare(drawn: &[&Mutation], rng: &mut Rng, outcome: &mut Outcome) {
    let mut mutations = drawn.to_vec();
    let has_manifest = layout::wants_manifest(mutations[0], rng);
    mutations.retain(|one| has_manifest || one.place != "manifest");
    let edit = (rng.u8(..4) == 0).then(|| pick(rng, &Edit::ALL));
    let dependency = Mutation {
        place: if has_manifest { "manifest" } else { "entry" }.to_owned(),
        field: "dependencies".to_owned(),
        value: Some(json!(["helper"])),
        valid: true,
        with: Map::new(),
    };
    if edit.is_some_and(Edit::needs_dependency) && mutations.iter().all(|one| one.field != "dependencies") {
        mutations.push(&dependency);
    }
    // A remote entry stands alone, so that any error from `validate` is about its source.
    if let Some(&remote) = mutations.iter().find(|one| one.place == "remote entry") {
        mutations = vec![if mutations[0].place == "remote entry" { remote } else { mutations[0] }];
    }
    outcome.layout.extend(mutations.iter().map(|one| one.summary()));
    let layout = Layout::write(&mutations, has_manifest);
    outcome.layout.push(json!({ "plugin.json": layout.has_manifest }));

    let report = layout.tree.run(&["distribution", "--json"]).json();
    let is_unknown = strings(&report["not_modelled"]).any(|met| met.starts_with("whether users can get"));
    outcome.count(NOT_MODELLED, is_unknown);
    if is_unknown {
        return;
    }
    let mut losses = findings(&report, &["part-not-loaded"]);
    losses.retain(|one| one.severity != "note");
    if mutations.iter().all(|one| one.valid) && !losses.is_empty() {
        outcome.differs("false loss", losses, "every value is valid");
    }
    let Installed { session, is_faultless } = compare_marketplace(&layout, &report, outcome);
    outcome.count("no step finds a fault", is_faultless);
    let mut alarms = findings(&report, &BREAKAGES);
    alarms.retain(|one| matches!(one.severity, "error" | "warning"));
    // Only the subject is installed in its own right.
    alarms.retain(|one| !one.detail.starts_with("The plugin `helper`"));
    if is_faultless && !alarms.is_empty() {
        outcome.differs("false alarm", alarms, "no step has an error or a warning");
    }
    if let Some(edit) = edit.filter(|_| session.is_some_and(|session| session.loads(&layout.id()))) {
        edit.apply(&layout);
        installed::compare(&layout.tree, &format!("after {edit:?}"), outcome);
    }
    keep_if_asked(layout.tree, outcome);
}

struct Installed {
    /// `None` if the subject was not installed.
    session: Option<Session>,
    /// No step had an error or a warning. The plain layout has no warning, so any is about a mutation.
    is_faultless: bool,
}

fn compare_marketplace(layout: &Layout, report: &Value, outcome: &mut Outcome) -> Installed {
    let Validation { errors, warnings } = Validation::of(layout);
    outcome.count("validate has an error", !errors.is_empty());
    if !errors.is_empty() && findings(report, &BREAKAGES).is_empty() && findings(report, &LOSSES).is_empty() {
        outcome.differs("validate error", "no finding", &errors);
    }
    let is_valid = errors.is_empty() && warnings.is_empty();

    let added = real::plugin(&layout.tree, &["marketplace", "add", "./"]);
    outcome.count("add fails", added.is_err());
    let refusals = findings(report, &["marketplace-refused"]);
    if refusals.is_empty() != added.is_ok() {
        outcome.differs("marketplace-refused", refusals, &added);
    }

    // The report still says what each plugin would do once the marketplace is mended.
    if added.is_err() {
        return Installed { session: None, is_faultless: false };
    }
    let ours = our_entry(layout, report);
    // Nothing can be fetched, so `validate` stands in for the install.
    if layout.is_remote {
        let is_foretold = ours["refused"].is_null() && !findings(report, &["manifest-invalid"]).is_empty();
        let errors = if is_foretold { Vec::new() } else { errors };
        compare_refused(ours, errors.first().map(String::as_str), outcome);
        if !ours["installs"].is_boolean() || (ours["installs"] == true && !errors.is_empty()) {
            outcome.differs("installs (remote)", ours["installs"].as_bool(), &errors);
        }
        return Installed { session: None, is_faultless: is_valid };
    }
    let session = compare_install(layout, ours, outcome);
    if let Some(session) = &session {
        compare_loading(layout, report, session, outcome);
    }
    let is_faultless = is_valid && session.as_ref().is_some_and(|one| one.errors_of_enabled().is_empty());
    Installed { session, is_faultless }
}

/// The first of the subject's name, which is the one that installs. Null if the report has none.
fn our_entry<'a>(layout: &Layout, report: &'a Value) -> &'a Value {
    let named = items(&report["marketplace"]).find(|one| one["name"] == layout.name);
    named.unwrap_or_else(|| {
        // An entry without a usable name is found by its place, unless the report dropped it.
        let listing = layout.tree.json(LISTING);
        let place = items(&listing["plugins"]).position(|one| one["source"] == "./plugins/subject");
        let is_complete = items(&report["marketplace"]).count() == items(&listing["plugins"]).count();
        place.filter(|_| is_complete).map_or(&Value::Null, |place| &report["marketplace"][place])
    })
}

fn compare_refused(ours: &Value, real: Option<&str>, outcome: &mut Outcome) {
    if ours["refused"].is_null() != real.is_none() {
        outcome.differs("refused", ours["refused"].as_str(), real);
    }
}

/// Returns a session in which the subject is enabled, if it installs.
fn compare_install(layout: &Layout, ours: &Value, outcome: &mut Outcome) -> Option<Session> {
    let (tree, id) = (&layout.tree, layout.id());
    let install = real::plugin(tree, &["install", "--", &id]);
    outcome.count("install fails", install.is_err());
    // An entry that the report leaves out counts as one that does not install.
    let installs = if ours.is_null() { Some(false) } else { ours["installs"].as_bool() };
    if installs != Some(install.is_ok()) {
        outcome.differs("installs", installs, &install);
    }
    if let Err(reason) = &install {
        if !ours.is_null() {
            compare_refused(ours, Some(reason), outcome);
        }
        // A faulty dependency fails the install, and can leave the plugin installed all the same.
        if real::enabled_plugins(tree).as_object().is_some_and(|ids| !ids.is_empty()) {
            installed::compare(tree, "after a failed install", outcome);
        }
        return None;
    }

    let enabled = real::enabled_plugins(tree)[&id].as_bool();
    outcome.compare("enabled_by_default", ours["enabled_by_default"].as_bool(), enabled);
    let session = installed::compare(tree, "as installed", outcome);
    if enabled == Some(true) {
        return Some(session);
    }
    // Being off by default is no refusal, so the plugin is judged by what it loads once it is on.
    real::set_enabled(tree, &id, true);
    Some(installed::compare(tree, "once enabled", outcome))
}

fn compare_loading(layout: &Layout, report: &Value, session: &Session, outcome: &mut Outcome) {
    let (ours, id) = (our_entry(layout, report), layout.id());
    let errors = session.errors_of(&id);
    if !session.loads(&id) {
        return compare_refused(ours, Some(&format!("loads nothing: {errors:?}")), outcome);
    }
    compare_refused(ours, None, outcome);
    if !errors.is_empty() && findings(report, &["manifest-path", "part-not-loaded"]).is_empty() {
        outcome.differs("part not loaded", "no finding", errors);
    }
    let prefix = format!("{}:", ours["namespace"].as_str().unwrap_or_default());
    let lists = [("slash_commands", &["skills", "commands", "workflows"][..]), ("agents", &["agents"])];
    for (list, keys) in lists {
        let names = keys.iter().flat_map(|key| strings(&ours[key]));
        let predicted: BTreeSet<String> = names.map(|name| format!("{prefix}{name}")).collect();
        let mut real = session.names(list);
        real.retain(|name| name.starts_with(&prefix));
        outcome.compare_sets(list, &predicted, &real);
    }
}
