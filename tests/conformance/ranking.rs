//! Both scorers on labelled pairs, and fetching the real model. `--nocapture` prints the figures.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::outside;
use crate::support::{Tree, skill_text};

#[cfg(feature = "semantic")]
#[path = "../ranking/hub.rs"]
mod hub;

type Pair = (String, String);

/// The least recall and precision of the default queue, on each set in which every pair is labelled.
const RECALL: f64 = 0.82;
const PRECISION: f64 = 0.72;
/// The most contenders, on average, for a request that no component fits. Built-ins count, though some do fit.
const UNRELATED: f64 = 3.0;

/// A labelled set, and the pairs that `detect` proposes for it, best first.
struct Ranked {
    labels: Vec<Value>,
    order: Vec<Pair>,
}

impl Ranked {
    /// Sets ranked in one tree share its cache of vectors.
    fn of(tree: &Tree, set: &str, flags: &[&str]) -> Ranked {
        let data = write_set(tree, set);
        let args = ["detect", "--repo", set, "--degraded-ok"];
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

    fn labelled(&self, kinds: &[&str]) -> BTreeSet<Pair> {
        let labelled = self.labels.iter().filter(|label| kinds.iter().any(|kind| label["label"] == *kind));
        labelled.map(|label| (string(&label["native"]), string(&label["component"]))).collect()
    }

    /// How many of the pairs have one of these labels.
    fn count(&self, kinds: &[&str]) -> usize {
        let wanted = self.labelled(kinds);
        self.order.iter().filter(|pair| wanted.contains(pair)).count()
    }
}

/// Writes the components of a labelled set into a folder of its name, and returns the set.
fn write_set(tree: &Tree, set: &str) -> Value {
    let data = outside::data_json(&format!("ranking/{set}.json"));
    for component in data["components"].as_array().unwrap() {
        let [plugin, name, description] =
            ["plugin", "skill", "description"].map(|key| string(&component[key]));
        let file = match component["kind"].as_str() {
            Some(kind @ ("agent" | "command")) => format!("{kind}s/{name}.md"),
            _ => format!("skills/{name}/SKILL.md"),
        };
        tree.write(format!("{set}/plugins/{plugin}/{file}"), skill_text(&name, &description));
    }
    data
}

fn string(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

#[track_caller]
fn assert_ranks_well(flags: &[&str]) {
    let tree = Tree::new();
    for set in ["complete", "second"] {
        let queue = Ranked::of(&tree, set, &[flags, &["--top-k", "999"]].concat());
        let recall = queue.count(&["must"]) as f64 / queue.labelled(&["must"]).len() as f64;
        let precision = queue.count(&["must", "fair"]) as f64 / queue.order.len() as f64;
        let figures = format!("{set}, {flags:?}: recall {recall:.2}, precision {precision:.2}");
        println!("{figures}");
        assert!(recall >= RECALL && precision >= PRECISION, "{figures}");
    }
    // The threshold is well under the hundredth pair.
    let cut = ["--threshold", "0.2", "--top-k", "20"];
    let mut public = Ranked::of(&tree, "public-rulings", &[flags, &cut].concat());
    public.order.truncate(100);
    let (verdicts, dismissals) = (public.count(&["must"]), public.count(&["dismissed"]));
    let figures = format!("public rulings, {flags:?}: {verdicts} verdicts, {dismissals} dismissals");
    println!("{figures}");
    assert!(verdicts >= 24 && dismissals <= 16, "{figures}");
}

/// `least` is the share of requests that must have a fitting component among their first five components.
#[track_caller]
fn assert_answers_requests(least: f64, flags: &[&str]) {
    let tree = Tree::new();
    let data = write_set(&tree, "second");
    let (mut hits, mut unrelated) = (Vec::new(), Vec::new());
    for request in data["requests"].as_array().unwrap() {
        let args = ["why", request["text"].as_str().unwrap(), "--repo", "second", "--no-capture", "--json"];
        let found = outside::skillvet(&tree, &[&args, flags].concat()).exits(0).json();
        let contenders = found["contenders"].as_array().unwrap();
        if request["expect"].is_null() {
            unrelated.push(contenders.len());
            continue;
        }
        let fits = |name| name == &request["expect"] || request["also_ok"].as_array().unwrap().contains(name);
        let components = contenders.iter().filter(|contender| contender["source"] != "built-in");
        hits.push(components.take(5).any(|contender| fits(&contender["name"])));
    }
    let share = hits.iter().filter(|&&hit| hit).count() as f64 / hits.len() as f64;
    let mean = unrelated.iter().sum::<usize>() as f64 / unrelated.len() as f64;
    let figures =
        format!("requests, {flags:?}: {share:.2} in the first five; unrelated {mean:.1}, {unrelated:?}");
    println!("{figures}");
    assert!(share >= least && mean <= UNRELATED, "{figures}");
}

#[test]
fn lexical_answers_the_labelled_requests() {
    assert_answers_requests(0.55, &["--scorer", "lexical"]);
}

#[test]
fn lexical_ranks_the_labelled_pairs() {
    assert_ranks_well(&["--scorer", "lexical", "--no-capture"]);
}

#[test]
fn lexical_ranks_as_well_from_captured_text() {
    let claude = outside::path("CLAUDE");
    assert_ranks_well(&["--scorer", "lexical", "--claude", claude.to_str().unwrap()]);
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
        assert_ranks_well(&["--scorer", "semantic", "--no-capture", "--model", model.to_str().unwrap()]);
    }

    #[test]
    fn semantic_answers_the_labelled_requests() {
        let model = outside::path("MODEL");
        assert_answers_requests(0.78, &["--scorer", "semantic", "--model", model.to_str().unwrap()]);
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
    fn the_files_in_hugging_faces_cache_are_taken_if_their_checksums_are_right() {
        let hub = Hub::serve(|request| Answer::Whole(published(&request.file)));
        for (variable, cache) in
            [("HOME", ".cache/huggingface/hub"), ("HF_HOME", "hub"), ("HF_HUB_CACHE", "")]
        {
            let tree = Tree::new();
            let model = tree.home.join(cache).join("models--sentence-transformers--all-MiniLM-L6-v2");
            for file in ["tokenizer.json", "model.safetensors"] {
                tree.write(model.join("snapshots/newer").join(file), published(file));
            }
            tree.write(model.join("snapshots/newer/config.json"), [b'x'; 612]);
            crate::support::Run::of(hub.command(&tree).env(variable, &tree.home))
                .exits(0)
                .prints("checksums are right");
            assert_eq!(hub.requests(), ["config.json@0"], "{variable}");
        }
    }

    #[test]
    fn a_fetch_that_is_rate_limited_and_redirected_ends_with_the_whole_model() {
        let store = Hub::serve(|request| Answer::Whole(published(&request.file)));
        let mut is_busy = false;
        let hub = Hub::serve(move |request| {
            is_busy = !is_busy;
            let location = format!("Location: {}{}", store.endpoint, request.file);
            if is_busy { Answer::Header(429, "Retry-After: 0".into()) } else { Answer::Header(302, location) }
        });
        hub.fetch(&Tree::new(), &[]).exits(0).says("asking again").prints("checksums are right");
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
