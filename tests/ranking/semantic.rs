//! The semantic scorer's plumbing, on a model with no layers that knows a few words.

use std::fs::{self, File};
use std::path::PathBuf;

use serde_json::{Map, Value, json};

use crate::peers::competing;
use crate::queue::{NORMAL, Queue, detect};
use crate::support::Tree;

const MODEL: [&str; 2] = ["--model", "model"];
const WEIGHTS: &str = "model/model.safetensors";
const WIDTH: usize = 4;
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

fn safetensors(tensors: &[(&str, &[usize], Vec<f32>)]) -> Vec<u8> {
    let (mut header, mut data) = (Map::new(), Vec::new());
    for (name, shape, numbers) in tensors {
        let offsets = [data.len(), data.len() + 4 * numbers.len()];
        header.insert(
            format!("embeddings.{name}"),
            json!({ "dtype": "F32", "shape": shape, "data_offsets": offsets }),
        );
        data.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }
    let header = Value::from(header).to_string().into_bytes();
    [(header.len() as u64).to_le_bytes().to_vec(), header, data].concat()
}

fn tree() -> Tree {
    let tree = Tree::new();
    let config = json!({
        "vocab_size": VOCABULARY.len(), "hidden_size": WIDTH, "intermediate_size": WIDTH, "num_hidden_layers": 0,
        "num_attention_heads": 1, "max_position_embeddings": POSITIONS, "type_vocab_size": 1, "layer_norm_eps": 1e-12,
    });
    let ids: Map<_, _> =
        VOCABULARY.iter().zip(0..).map(|((word, _), id)| (word.to_string(), id.into())).collect();
    let tokenizer = json!({
        "normalizer": { "type": "Lowercase" },
        "pre_tokenizer": { "type": "Whitespace" },
        "model": { "type": "WordLevel", "vocab": ids, "unk_token": "[UNK]" },
    });
    let weights = safetensors(&[
        (
            "word_embeddings.weight",
            &[VOCABULARY.len(), WIDTH],
            VOCABULARY.iter().flat_map(|word| word.1).collect(),
        ),
        ("position_embeddings.weight", &[POSITIONS, WIDTH], vec![0.0; POSITIONS * WIDTH]),
        ("token_type_embeddings.weight", &[1, WIDTH], vec![0.0; WIDTH]),
        ("LayerNorm.weight", &[WIDTH], vec![1.0; WIDTH]),
        ("LayerNorm.bias", &[WIDTH], vec![0.0; WIDTH]),
    ]);
    tree.write_json("model/config.json", &config)
        .write_json("model/tokenizer.json", &tokenizer)
        .write(WEIGHTS, weights);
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
    tree.write("model/tokenizer.json", tree.read("model/tokenizer.json").replace("zorp", "blip-blip"));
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
