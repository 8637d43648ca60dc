//! Generated files each hold a numbered mark, which tells which of them loaded or ran.

use std::fs;

use serde_json::Value;

use crate::outside;
use crate::support::Tree;

pub const MARK: &str = "origin-";

pub fn mark_in(text: &str) -> Option<String> {
    let number = text.split(MARK).nth(1)?.split(|c: char| !c.is_ascii_digit()).next()?;
    Some(format!("{MARK}{number}"))
}

/// The `collisions` report on the tree's home and repository.
pub fn audit(tree: &Tree, more: &[&str]) -> Value {
    let (home, project) = (tree.home.to_str().unwrap(), tree.repo.to_str().unwrap());
    tree.run(&[&["collisions", "--json", "--home", home, "--project", project], more].concat()).json()
}

pub fn loaded(report: &Value) -> impl Iterator<Item = &Value> {
    report["components"].as_array().unwrap().iter().filter(|one| one["status"] == "loaded")
}

/// The file whose body Claude Code expands for `/name`, which it records before it asks for a login.
pub fn typed(tree: &Tree, name: &str) -> Option<String> {
    let transcripts = tree.home.join(".claude/projects");
    let _ = fs::remove_dir_all(&transcripts);
    outside::claude(tree, &["-p", &format!("/{name}")]);
    let files =
        walkdir::WalkDir::new(transcripts).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let text: String = files.map(|file| fs::read_to_string(file.path()).unwrap() + "\n").collect();
    // The transcript also has the listing, which quotes the body of a skill that has no description.
    let lines = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let said: String =
        lines.filter(|line| line["type"] == "user").map(|line| line["message"].to_string()).collect();
    mark_in(&said[said.find(&format!("body-{MARK}"))?..])
}
