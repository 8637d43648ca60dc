//! Competing descriptions on labelled pairs. `--nocapture` prints the figures.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::outside;
use crate::support::{Tree, skill_text};

/// Two names, in order.
type Pair = [String; 2];

fn pair(one: &Value, other: &Value) -> Pair {
    let mut pair = [one, other].map(|name| name.as_str().unwrap().to_owned());
    pair.sort();
    pair
}

/// Every two members of one group.
fn pairs_in<'a>(findings: impl Iterator<Item = &'a Value>) -> BTreeSet<Pair> {
    let mut pairs = BTreeSet::new();
    for members in findings.map(|finding| finding["members"].as_array().unwrap()) {
        for (at, one) in members.iter().enumerate() {
            pairs.extend(members[..at].iter().map(|other| pair(&one["name"], &other["name"])));
        }
    }
    pairs
}

/// Recall, precision, and the precision of warnings.
fn figures(scorer: &[&str]) -> [f64; 3] {
    let (tree, data) = (Tree::new(), outside::data_json("ranking/second.json"));
    let mut repositories = BTreeSet::new();
    for component in data["components"].as_array().unwrap() {
        let [plugin, name, description] =
            ["plugin", "skill", "description"].map(|key| component[key].as_str().unwrap());
        tree.write(
            format!("{plugin}/plugins/{plugin}/skills/{name}/SKILL.md"),
            skill_text(name, description),
        );
        repositories.insert(plugin);
    }
    let audit = |repo| {
        let args = ["collisions", "--repo", repo, "--no-capture", "--json"];
        outside::skillvet(&tree, &[&args, scorer].concat()).findings("description-overlap")
    };
    let findings = Vec::from_iter(repositories.into_iter().flat_map(audit));
    let reported = pairs_in(findings.iter());
    let warned = pairs_in(findings.iter().filter(|finding| finding["severity"] != "note"));

    let labelled = |kinds: &[&str]| -> BTreeSet<Pair> {
        let labels = data["rivals"].as_array().unwrap().iter();
        let wanted = labels.filter(|label| kinds.iter().any(|kind| label["label"] == *kind));
        wanted.map(|label| pair(&label["a"], &label["b"])).collect()
    };
    let (musts, rivals) = (labelled(&["must"]), labelled(&["must", "fair"]));
    let share = |of: &BTreeSet<Pair>, within| of.intersection(within).count() as f64 / of.len() as f64;
    let figures = [share(&musts, &reported), share(&reported, &rivals), share(&warned, &rivals)];
    println!("{}: recall, precision, precision of warnings: {figures:.2?}", scorer[1]);
    figures
}

#[test]
fn most_labelled_rivals_are_found_and_warnings_are_right() {
    let [recall, precision, of_warnings] = figures(&["--scorer", "lexical"]);
    assert!(recall >= 0.55 && precision >= 0.62 && of_warnings >= 0.85);
}

#[test]
#[cfg(feature = "semantic")]
fn the_model_loses_no_rivals_and_still_warns() {
    let model = outside::path("MODEL");
    let [recall, precision, of_warnings] =
        figures(&["--scorer", "semantic", "--model", model.to_str().unwrap()]);
    assert!(recall >= figures(&["--scorer", "lexical"])[0] && precision >= 0.55 && of_warnings >= 0.85);
}
