//! `model fetch` against a hub that fails. Success takes the real files, so it is a conformance test.

use std::fs;

use crate::hub::{Answer, Hub, cached};
use crate::queue::detect;
use crate::support::{Run, Tree};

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

#[test]
fn the_token_goes_to_the_hub_and_not_to_the_host_that_it_redirects_to() {
    let tree = Tree::new();
    let store =
        Hub::serve(|it| Answer::File { bytes: vec![b'x'; CONFIG_BYTES], cut: Some(100.max(it.from)) });
    let elsewhere = format!("Location: {}blob", store.endpoint);
    let hub = Hub::serve(move |request| match request.file.as_str() {
        "config.json" => Answer::Header(307, "Location: /cache/moved".to_owned()),
        _ => Answer::Header(302, elsewhere.clone()),
    });
    let run = Run::of(hub.command(&tree).env("HF_TOKEN", "secret\n")).exits(1);
    assert_eq!(hub.requests()[..2], ["config.json@0 as secret", "moved@0 as secret"]);
    assert_eq!(store.requests(), ["blob@0", "blob@100"]);
    assert!(!run.stderr.contains("secret"), "{run}");
}

#[test]
fn a_token_that_the_hub_refuses_is_left_out() {
    let hub = Hub::serve(|request| Answer::Status(if request.token.is_some() { 401 } else { 404 }));
    Run::of(hub.command(&Tree::new()).env("HF_TOKEN", "old")).exits(1).says("404");
    assert_eq!(hub.requests(), ["config.json@0 as old", "config.json@0"]);
}

#[test]
fn a_busy_hub_is_asked_again_as_it_says_within_a_bound() {
    let mut answers =
        [(429, "Retry-After: 1"), (503, "Retry-After: Thu, 01 Jan 2026 00:00:00 GMT")].into_iter();
    let hub = Hub::serve(move |_| match answers.next() {
        Some((status, line)) => Answer::Header(status, line.to_owned()),
        None => Answer::Whole(vec![b'x'; CONFIG_BYTES]),
    });
    let run = hub.fetch(&Tree::new(), &[]).exits(1).says("checksum");
    run.says("(status 429); asking again in 1 s").says("(status 503); asking again in 0 s");

    for (line, requests) in [("Retry-After: 0", 4), ("Retry-After: 301", 1), ("Retry-After: soon", 1)] {
        let hub = Hub::serve(|_| Answer::Header(429, line.to_owned()));
        hub.fetch(&Tree::new(), &[]).exits(1).says("too many requests").says("HF_TOKEN");
        assert_eq!(hub.requests().len(), requests, "{line}");
    }
}
