//! Both scorers on labelled pairs, and fetching the real model. `--nocapture` prints the figures.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::outside;
use crate::support::{Tree, skill_text};

#[cfg(feature = "semantic")]
#[path = "../ranking/hub.rs"]
mod hub;

type Pair = (String, String);

/// A labelled set, and the pairs that `detect` proposes for it, best first.
struct Ranked {
    labels: Vec<Value>,
    order: Vec<Pair>,
}

impl Ranked {
    /// Sets ranked in one tree share its cache of vectors.
    fn of(tree: &Tree, set: &str, flags: &[&str]) -> Ranked {
        let data = outside::data_json(&format!("ranking/{set}.json"));
        for component in data["components"].as_array().unwrap() {
            let [plugin, name, description] =
                ["plugin", "skill", "description"].map(|key| string(&component[key]));
            let file = if component["kind"] == "agent" {
                format!("agents/{name}.md")
            } else {
                format!("skills/{name}/SKILL.md")
            };
            tree.write(format!("{set}/plugins/{plugin}/{file}"), skill_text(&name, &description));
        }
        // Well under the hundredth pair. The long tail would only take time.
        let args = ["detect", "--repo", set, "--degraded-ok", "--threshold", "0.2", "--top-k", "20"];
        let found = outside::skillvet(tree, &[&args, flags].concat()).exits(0).json();
        let mut candidates = found["candidates"].as_array().unwrap().clone();
        let score = |candidate: &Value| candidate["score"].as_f64().unwrap_or_default();
        candidates.sort_by(|a, b| score(b).total_cmp(&score(a)));
        let pairs = candidates.iter().map(|candidate| {
            let [plugin, name] = ["plugin", "skill"].map(|key| string(&candidate["component"][key]));
            (string(&candidate["native"]["name"]), format!("{plugin}:{name}"))
        });
        let mut seen = BTreeSet::new();
        let order = pairs.filter(|pair| seen.insert(pair.clone())).collect();
        Ranked { labels: data["labels"].as_array().unwrap().clone(), order }
    }

    /// How many of the first pairs have one of these labels.
    fn count(&self, first: usize, kinds: &[&str]) -> usize {
        let labelled = self.labels.iter().filter(|label| kinds.iter().any(|kind| label["label"] == *kind));
        let wanted: BTreeSet<Pair> =
            labelled.map(|label| (string(&label["native"]), string(&label["component"]))).collect();
        self.order.iter().take(first).filter(|pair| wanted.contains(pair)).count()
    }
}

fn string(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[derive(Debug)]
struct Quality {
    recall: f64,
    precision: f64,
    rows: usize,
    dismissals: usize,
}

#[track_caller]
fn assert_ranks_at_least(flags: &[&str], least: Quality) {
    let tree = Tree::new();
    let [complete, public] = ["complete", "public-rulings"].map(|set| Ranked::of(&tree, set, flags));
    let musts = complete.labels.iter().filter(|label| label["label"] == "must").count();
    let found = Quality {
        recall: complete.count(100, &["must"]) as f64 / musts as f64,
        precision: complete.count(50, &["must", "fair"]) as f64 / 50.0,
        rows: public.count(100, &["must"]),
        dismissals: public.count(100, &["dismissed"]),
    };
    println!("{flags:?}: {found:.2?}");
    assert!(found.recall >= least.recall && found.precision >= least.precision, "{found:?}");
    assert!(found.rows >= least.rows && found.dismissals <= least.dismissals, "{found:?}");
}

#[test]
fn lexical_ranks_the_labelled_pairs() {
    let least = Quality { recall: 0.72, precision: 0.75, rows: 24, dismissals: 16 };
    assert_ranks_at_least(&["--scorer", "lexical", "--no-capture"], least);
}

#[test]
fn lexical_ranks_as_well_from_captured_text() {
    let claude = outside::path("CLAUDE");
    let least = Quality { recall: 0.72, precision: 0.75, rows: 24, dismissals: 16 };
    assert_ranks_at_least(&["--scorer", "lexical", "--claude", claude.to_str().unwrap()], least);
}

#[cfg(feature = "semantic")]
mod model {
    use std::fs;

    use super::hub::{Answer, Hub, cached};
    use super::*;

    const WEIGHTS: &str = "model.safetensors";

    fn published(file: &str) -> Vec<u8> {
        fs::read(outside::path("MODEL").join(file)).unwrap()
    }

    #[test]
    fn semantic_ranks_the_labelled_pairs() {
        let model = outside::path("MODEL");
        let least = Quality { recall: 0.75, precision: 0.78, rows: 23, dismissals: 10 };
        assert_ranks_at_least(
            &["--scorer", "semantic", "--no-capture", "--model", model.to_str().unwrap()],
            least,
        );
    }

    #[test]
    fn an_interrupted_fetch_is_carried_on_and_a_finished_one_asks_for_nothing() {
        let tree = Tree::new();
        let failing = Hub::serve(|request| match (request.file.as_str(), request.from) {
            (WEIGHTS, 1..) => Answer::Status(503),
            (file, _) => Answer::File { bytes: published(file), cut: (file == WEIGHTS).then_some(1000) },
        });
        failing.fetch(&tree, &[]).exits(1).says("503");
        tree.run(&["model", "status"]).exits(1);

        let hub = Hub::serve(|request| Answer::File { bytes: published(&request.file), cut: None });
        hub.fetch(&tree, &[]).exits(0).says("100% of 91 MB").prints("checksums are right");
        assert_eq!(hub.requests(), ["model.safetensors@1000"]);
        hub.fetch(&tree, &[]).exits(0);
        assert_eq!(hub.requests(), [] as [&str; 0]);
    }

    #[test]
    fn one_changed_byte_is_noticed_and_only_its_file_is_fetched_again() {
        let tree = Tree::new();
        let hub = Hub::serve(|request| Answer::File { bytes: published(&request.file), cut: None });
        hub.fetch(&tree, &[]).exits(0);
        assert_eq!(hub.requests().len(), 3);

        let mut tokenizer = published("tokenizer.json");
        tokenizer[5000] ^= 1;
        fs::write(cached(&tree, "tokenizer.json").unwrap(), &tokenizer).unwrap();
        tree.skill("kit", "one", "Writes a commit.");
        tree.run(&["detect", "--no-capture", "--degraded-ok"])
            .exits(0)
            .says("tokenizer.json")
            .says("damaged");

        let partial = cached(&tree, "tokenizer.json").unwrap().with_added_extension("part");
        fs::write(partial, &tokenizer[..6000]).unwrap();
        hub.fetch(&tree, &[]).exits(0);
        assert_eq!(hub.requests(), ["tokenizer.json@6000", "tokenizer.json@0"]);
    }

    #[test]
    fn a_hub_that_ignores_ranges_fills_a_named_folder() {
        let tree = Tree::new();
        tree.write("carry/config.json.part", &published("config.json")[..100]);
        let hub = Hub::serve(|request| Answer::Whole(published(&request.file)));
        hub.fetch(&tree, &["--model", "carry"]).exits(0).prints("checksums are right");
        assert_eq!(hub.requests(), ["config.json@100", "tokenizer.json@0", "model.safetensors@0"]);
    }
}
