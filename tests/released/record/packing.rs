//! From the files that a release wrote to an archive.

use std::fs;

use crate::archive::{Archive, Form, Undo};
use crate::placeholders;
use crate::support::Tree;

/// `paths` are from the top folder.
pub fn pack(preamble: &str, tree: &Tree, paths: &[String]) -> String {
    let mut entries: Vec<String> = paths.iter().map(|path| entry(tree, path)).collect();
    entries.sort();
    let packed = format!("{preamble}\n{}", entries.concat());

    let files = Archive::parse(&packed).files;
    assert_eq!(files.len(), paths.len());
    for file in files {
        assert!(
            file.bytes(tree) == fs::read(file.location(tree)).unwrap(),
            "{} is not kept exactly",
            file.path
        );
    }
    let folder_name = tree.top.file_name().unwrap().to_str().unwrap();
    assert!(!packed.contains(folder_name), "{folder_name} is in the archive");
    packed
}

fn entry(tree: &Tree, path: &str) -> String {
    let mut text = fs::read_to_string(tree.top.join(path)).unwrap().replace('\u{feff}', "{{bytes efbbbf}}");
    let mut forms = Vec::new();
    if path.contains("/sweeps/") && path.ends_with(".json") {
        let undo: Vec<Undo<Vec<u8>>> = serde_json::from_str(&text).unwrap();
        let as_text = |side: Option<Vec<u8>>| side.map(|bytes| String::from_utf8(bytes).unwrap());
        let undo = undo.into_iter().map(|(path, before, after)| (path, as_text(before), as_text(after)));
        text = serde_json::to_string_pretty(&undo.collect::<Vec<_>>()).unwrap() + "\n";
        forms.push(Form::ByteLists.to_string());
    }
    if text.contains("\r\n") {
        text = text.replace("\r\n", "\n");
        forms.push(Form::Crlf.to_string());
    }
    if !text.ends_with('\n') {
        text.push('\n');
        forms.push(Form::Unterminated.to_string());
    }
    let forms = if forms.is_empty() { String::new() } else { format!(" ({})", forms.join(", ")) };
    let entry = format!("-- {path}{forms} --\n{text}");
    placeholders::folders(tree).iter().fold(entry, |entry, (name, folder)| entry.replace(folder, name))
}
