//! The semantic scorer's plumbing, on a tiny model that knows a few words.

use std::fs::{self, File};
use std::path::PathBuf;

use serde_json::{Map, Value, json};

#[cfg(unix)]
use crate::pty::Screen;
use crate::queue::{NORMAL, Queue, detect};
use crate::requests::contenders;
use crate::rivals::competing;
use crate::support::Tree;

const MODEL: [&str; 2] = ["--model", "model"];
const CONFIG: &str = "model/config.json";
const TOKENIZER: &str = "model/tokenizer.json";
const WEIGHTS: &str = "model/model.safetensors";
const WIDTH: usize = 4;
const WIDE: usize = 6;
const POSITIONS: usize = 128;
/// `zorp` means what a slide deck does, and shares no letters with it.
const VOCABULARY: [(&str, [f32; WIDTH]); 7] = [
    ("[UNK]", [0.0; WIDTH]),
    ("[CLS]", [1.0, -1.0, 0.0, 0.0]),
    ("[SEP]", [0.0; WIDTH]),
    ("presentation", [0.0, 0.0, 1.0, -1.0]),
    ("deck", [0.0, 0.0, 1.0, -1.0]),
    ("slides", [0.0, 0.0, 1.0, -1.0]),
    ("zorp", [0.0, 0.0, 1.0, -1.0]),
];

/// A tensor's name, shape and numbers.
type Tensor = (String, Vec<usize>, Vec<f32>);

fn safetensors(tensors: &[Tensor], dtype: &str) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape, numbers) in tensors {
        let start = data.len();
        data.extend(numbers.iter().flat_map(|&number| bytes(number, dtype)));
        header.insert(
            name.clone(),
            json!({ "dtype": dtype, "shape": shape, "data_offsets": [start, data.len()] }),
        );
    }
    let header = Value::from(header).to_string().into_bytes();
    [(header.len() as u64).to_le_bytes().to_vec(), header, data].concat()
}

/// Exact for eighths, which are all that these models hold.
fn bytes(number: f32, dtype: &str) -> Vec<u8> {
    let bits = number.to_bits();
    match dtype {
        "F64" => f64::from(number).to_le_bytes().into(),
        "BF16" => number.to_le_bytes()[2..].into(),
        "F16" => {
            ((bits >> 16 & 0x8000 | (bits << 1 >> 14).saturating_sub(112 << 10)) as u16).to_le_bytes().into()
        }
        _ => number.to_le_bytes().into(),
    }
}

fn embeddings() -> Vec<Tensor> {
    let tensor = |name, shape: &[usize], numbers| (format!("embeddings.{name}"), shape.to_vec(), numbers);
    let words = VOCABULARY.iter().flat_map(|word| word.1).collect();
    vec![
        tensor("word_embeddings.weight", &[VOCABULARY.len(), WIDTH], words),
        tensor("position_embeddings.weight", &[POSITIONS, WIDTH], vec![0.0; POSITIONS * WIDTH]),
        tensor("token_type_embeddings.weight", &[1, WIDTH], vec![0.0; WIDTH]),
        tensor("LayerNorm.weight", &[WIDTH], vec![1.0; WIDTH]),
        tensor("LayerNorm.bias", &[WIDTH], vec![0.0; WIDTH]),
    ]
}

/// The embeddings and one layer, with every number drawn from a fixed series.
fn layered() -> Vec<Tensor> {
    let (square, norm) = (vec![WIDTH, WIDTH], vec![WIDTH]);
    let parts = [
        ("attention.self.query", &square),
        ("attention.self.key", &square),
        ("attention.self.value", &square),
        ("attention.output.dense", &square),
        ("attention.output.LayerNorm", &norm),
        ("intermediate.dense", &vec![WIDE, WIDTH]),
        ("output.dense", &vec![WIDTH, WIDE]),
        ("output.LayerNorm", &norm),
    ];
    let mut tensors = embeddings();
    for (part, shape) in parts {
        tensors.push((format!("encoder.layer.0.{part}.weight"), shape.clone(), Vec::new()));
        tensors.push((format!("encoder.layer.0.{part}.bias"), vec![shape[0]], Vec::new()));
    }
    let mut series = (1..).map(|n: u32| (n * n % 101 % 25) as f32 / 8.0 - 1.5);
    for (_, shape, numbers) in &mut tensors {
        *numbers = series.by_ref().take(shape.iter().product()).collect();
    }
    tensors
}

fn set(tree: &Tree, file: &str, pointer: &str, value: Value) {
    let mut json = tree.json(file);
    *json.pointer_mut(pointer).unwrap() = value;
    tree.write_json(file, &json);
}

/// With a model of no layers, whose vectors are those of `VOCABULARY`.
fn tree() -> Tree {
    let tree = Tree::new();
    let config = json!({
        "vocab_size": VOCABULARY.len(), "hidden_size": WIDTH, "intermediate_size": WIDE, "num_hidden_layers": 0,
        "num_attention_heads": 2, "max_position_embeddings": POSITIONS, "type_vocab_size": 1, "layer_norm_eps": 1e-12,
    });
    let ids: Map<_, _> =
        VOCABULARY.iter().zip(0..).map(|((word, _), id)| (word.to_string(), id.into())).collect();
    let tokenizer = json!({
        "normalizer": { "type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true, "lowercase": true },
        "pre_tokenizer": { "type": "BertPreTokenizer" },
        "model": {
            "type": "WordPiece", "vocab": ids, "unk_token": "[UNK]", "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
        },
    });
    tree.write_json(CONFIG, &config)
        .write_json(TOKENIZER, &tokenizer)
        .write(WEIGHTS, safetensors(&embeddings(), "F32"));
    tree.skill("kit", "alien", "Hums softly at dawn. Zorp zorp zorp!");
    tree
}

fn vector_files(tree: &Tree) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(&tree.home).into_iter().map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.parent().is_some_and(|folder| folder.ends_with("vectors"))).collect()
}

#[test]
fn a_pair_with_no_shared_word_is_found_and_explained_by_its_closest_sentences() {
    let tree = tree();
    assert_eq!(Queue::lexical(&tree).score("slides", "alien"), 0.0);
    detect(&tree, &MODEL).exits(0).prints(r#""scorer": "semantic""#);
    let queue = Queue::of(&tree, &MODEL);
    assert!(queue.score("slides", "alien") >= NORMAL);
    assert_eq!(queue.pair("slides", "alien").unwrap()["closest_sentences"]["component"], "Zorp zorp zorp!");
}

#[test]
fn the_model_is_loaded_only_for_a_text_without_a_vector() {
    let tree = tree();
    let cold = Queue::of(&tree, &MODEL);
    let was = fs::metadata(tree.path(WEIGHTS)).unwrap();
    tree.write(WEIGHTS, vec![0xff; was.len() as usize]);
    File::options()
        .write(true)
        .open(tree.path(WEIGHTS))
        .unwrap()
        .set_modified(was.modified().unwrap())
        .unwrap();
    assert_eq!(Queue::of(&tree, &MODEL).0, cold.0);

    tree.skill("kit", "alien", "Says something new about every single thing.");
    detect(&tree, &MODEL).exits(1).says("not a sentence model that can be run");
}

#[test]
fn another_models_vectors_are_never_used() {
    let tree = tree();
    assert!(Queue::of(&tree, &MODEL).score("slides", "alien") >= NORMAL);
    tree.write(TOKENIZER, tree.read(TOKENIZER).replace("zorp", "blip-blip"));
    assert!(Queue::of(&tree, &MODEL).score("slides", "alien") < NORMAL);
}

#[test]
fn damaged_vectors_are_made_again() {
    let tree = tree();
    let cold = Queue::of(&tree, &MODEL);
    let [file] = vector_files(&tree).try_into().unwrap();
    let whole = fs::read(&file).unwrap();
    let mut damaged = whole.clone();
    damaged[whole.len() / 2..][..64].fill(0x55);
    fs::write(&file, damaged).unwrap();
    assert_eq!(Queue::of(&tree, &MODEL).0, cold.0);
    assert_eq!(fs::read(file).unwrap(), whole);
}

#[test]
fn a_cache_that_cannot_be_written_stops_nothing() {
    let tree = tree();
    let cold = Queue::of(&tree, &MODEL);
    let folder = vector_files(&tree)[0].parent().unwrap().to_owned();
    fs::remove_dir_all(&folder).unwrap();
    fs::write(folder, "in the way").unwrap();
    assert_eq!(Queue::of(&tree, &MODEL).0, cold.0);
}

#[test]
fn a_very_long_or_empty_description_is_ranked() {
    let tree = tree();
    tree.skill("kit", "long", &"Zorp. ".repeat(5000)).skill("kit", "zorp", "");
    let queue = Queue::of(&tree, &MODEL);
    assert!(queue.score("slides", "long") >= NORMAL && queue.score("slides", "zorp") > 0.0);
}

#[test]
fn copies_of_a_description_score_one_whatever_their_names() {
    let tree = tree();
    tree.skill("kit", "deck", "Hums softly at dawn. Zorp zorp zorp!");
    assert_eq!(competing(&tree, &["--model", "model", "--scorer", "semantic", "--overlap", "1"]).len(), 1);
}

#[test]
fn status_tells_another_model_from_a_broken_one() {
    let (tree, status) = (tree(), ["model", "status", "--model", "model"]);
    tree.run(&status).exits(0).prints("holds a model that loads");
    tree.write(WEIGHTS, "broken").run(&status).exits(1).says("not a sentence model that can be run");
}

/// The expected scores were taken with this model run by the `candle` and `tokenizers` crates.
#[test]
fn a_layer_scores_as_another_implementation_does_in_every_number_format() {
    // The expected scores were worked out with NumPy. They rest on the table of requests too.
    let tree = tree();
    set(&tree, CONFIG, "/num_hidden_layers", json!(1));
    tree.skill("kit", "one", "Slides, then a deck.").skill(
        "kit",
        "two",
        "Zorp presentation of zorp slides at dawn",
    );
    let tensorflow_name =
        |name: String| name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta");
    let renamed = layered().into_iter().map(|(name, shape, numbers)| (tensorflow_name(name), shape, numbers));
    let formats = [("F32", layered()), ("F16", layered()), ("F64", layered()), ("BF16", renamed.collect())];
    for (dtype, tensors) in formats {
        let queue = Queue::of(tree.write(WEIGHTS, safetensors(&tensors, dtype)), &MODEL);
        let scores = ["alien", "one"].map(|skill| queue.score("simplify", skill));
        let close =
            std::iter::zip(scores, [0.4515, 0.6183]).all(|(score, expected)| (score - expected).abs() < 2e-4);
        assert!(close, "{dtype}: {scores:?}");
    }
}

#[test]
fn files_that_do_not_fit_each_other_are_refused_with_the_cause() {
    let faults = [
        (TOKENIZER, "/pre_tokenizer/type", json!("ByteLevel"), "not BERT's WordPiece"),
        (TOKENIZER, "/model", json!({ "type": "Unigram", "vocab": [["a", 0.5]] }), "not BERT's WordPiece"),
        (TOKENIZER, "/model/unk_token", json!("<unk>"), "not BERT's WordPiece"),
        (TOKENIZER, "/model/vocab/zorp", json!(VOCABULARY.len()), "more tokens than its weights"),
        (CONFIG, "/max_position_embeddings", json!(8), "fewer than 64 tokens"),
        (CONFIG, "/num_attention_heads", json!(3), "attention heads"),
        (CONFIG, "/hidden_size", json!(0), "nonzero"),
        (CONFIG, "/hidden_size", json!(8), "is [7, 4], and the config makes it [7, 8]"),
        (CONFIG, "/num_hidden_layers", json!(1), "encoder.layer.0"),
    ];
    for (file, pointer, value, cause) in faults {
        let tree = tree();
        set(&tree, file, pointer, value);
        tree.run(&["model", "status", "--model", "model"]).exits(1).says(cause);
    }
    let tree = tree();
    detect(tree.write(WEIGHTS, safetensors(&embeddings(), "I32")), &MODEL).exits(1).says("holds I32 numbers");
    let mut tensors = embeddings();
    tensors[3].2.fill(f32::NAN);
    detect(tree.write(WEIGHTS, safetensors(&tensors, "F32")), &MODEL).exits(1).says("not numbers");
}

#[test]
fn a_request_is_answered_by_meaning_and_leaves_nothing_in_the_cache() {
    let tree = tree();
    let vectors = || Vec::from_iter(vector_files(&tree).iter().map(|file| fs::read(file).unwrap()));
    contenders(&tree, "hum a tune", &MODEL);
    let before = vectors();
    let found = contenders(&tree, "presentation deck", &MODEL);
    assert!(found.iter().any(|(name, words)| name == "kit:alien" && words.is_empty()), "{found:?}");
    assert!(!before.is_empty() && vectors() == before);
}

const METER: &str = "ranking by meaning: ";

/// Enough skills that reading them takes a real model a while.
fn crowded() -> Tree {
    let tree = tree();
    for number in 0..120 {
        tree.skill("kit", &format!("hum{number}"), &format!("Hums tune number {number} softly at dawn."));
    }
    tree
}

#[test]
fn every_command_that_ranks_counts_many_new_texts_on_stderr_and_is_quiet_when_warm() {
    let commands: [&[&str]; 5] =
        [&["detect"], &["report"], &["collisions"], &["why", "hum a tune"], &["check"]];
    for command in commands {
        let tree = crowded();
        tree.run(&["init", "--no-capture"]).exits(0);
        let run = || tree.run(&[command, &MODEL, &["--scorer", "semantic"]].concat());
        let cold = run().says(&format!("{METER}0 of "));
        let lines = Vec::from_iter(cold.stderr.lines().filter_map(|line| line.strip_prefix(METER)));
        let last = Vec::from_iter(lines[lines.len() - 1].split(' '));
        assert!(last[0] == last[2] && lines.len() <= 10 && !cold.stderr.contains('\r'), "{cold}");
        let warm = run();
        assert!(!warm.stderr.contains(METER) && !cold.stdout.contains(METER), "{warm}");
        tree.skill("kit", "alien", "Says something new about every single thing.");
        assert!(!run().stderr.contains(METER));
    }
}

#[cfg(unix)]
#[test]
fn on_a_terminal_the_count_is_one_line() {
    let tree = crowded();
    let command = Screen::command(&tree, &["detect", "--model", "model", "--out", "found.json"]);
    let mut screen = Screen::start(command, 120, 40);
    screen.sees("wrote found.json");
    let shown = screen.text();
    assert!(shown.matches(METER).count() == 1 && !shown.contains(": 0 of"), "{shown}");
}

#[cfg(unix)]
#[test]
fn the_count_is_not_written_while_the_screen_is_open() {
    let tree = crowded();
    let wrapper = tree.program("logged", &format!("exec '{}' \"$@\" 2>stderr", crate::support::BINARY));
    let mut command = portable_pty::CommandBuilder::new(wrapper);
    command.args(["review", "--model", "model"]);
    let mut screen = Screen::start(Screen::within(&tree, command), 120, 40);
    screen.sees("alien").quit();
    assert_eq!((tree.read("stderr").as_str(), vector_files(&tree).len()), ("", 1));
}
