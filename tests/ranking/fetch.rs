//! `model fetch` against a hub that fails. Success takes the real files, so it is a conformance test.

use std::fs;

use crate::hub::{Answer, Hub, cached};
use crate::queue::detect;
use crate::support::Tree;

const CONFIG_BYTES: usize = 612;

#[test]
fn a_file_with_the_wrong_checksum_is_not_kept() {
    for size in [10, CONFIG_BYTES, 100_000] {
        let tree = Tree::new();
        Hub::serve(move |_| Answer::Whole(vec![b'x'; size])).fetch(&tree, &[]).exits(1).says("checksum");
        assert_eq!([cached(&tree, "config.json"), cached(&tree, "config.json.part")], [None, None]);
    }
}

#[test]
fn a_refusal_names_the_address_and_is_not_asked_again() {
    let hub = Hub::serve(|_| Answer::Status(403));
    hub.fetch(&Tree::new(), &[]).exits(1).says("403").says("/all-MiniLM-L6-v2/resolve/");
    assert_eq!(hub.requests(), ["config.json@0"]);
}

#[test]
fn a_broken_download_is_carried_on_until_it_gets_no_further() {
    let tree = Tree::new();
    let hub = Hub::serve(|request| Answer::File {
        bytes: vec![b'x'; CONFIG_BYTES],
        cut: Some(200.min(request.from + 100)),
    });
    hub.fetch(&tree, &[]).exits(1).says("again to carry on");
    assert_eq!(hub.requests(), ["config.json@0", "config.json@100", "config.json@200"]);
    hub.fetch(&tree, &[]).exits(1);
    assert_eq!(hub.requests(), ["config.json@200"]);
    detect(tree.skill("kit", "one", "Writes a commit."), &[]).exits(0).prints(r#""scorer": "lexical""#);
}

#[test]
fn a_damaged_model_is_never_run() {
    let tree = Tree::new();
    tree.skill("kit", "one", "Writes a commit.");
    Hub::serve(|_| Answer::Status(500)).fetch(&tree, &[]).exits(1);
    let lock = cached(&tree, ".lock").unwrap();
    for name in ["config.json", "tokenizer.json", "model.safetensors"] {
        fs::write(lock.with_file_name(name), "damaged").unwrap();
    }
    detect(&tree, &[]).exits(0).prints(r#""scorer": "lexical""#).says("damaged; run `skillvet model fetch`");
    detect(&tree, &["--scorer", "semantic"]).exits(1).says("damaged");
    tree.run(&["model"]).exits(1).says("damaged");
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let (tree, hub) = (Tree::new(), Hub::serve(|_| Answer::Status(500)));
    tree.write("mine/config.json", "{}");
    hub.fetch(&tree, &["--model", "mine"]).exits(1).says("left alone");
    assert_eq!((tree.read("mine/config.json").as_str(), hub.requests().len()), ("{}", 0));
}
