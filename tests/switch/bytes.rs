use std::fs;

use crate::fixture::{Switches, machine};
use crate::machine::{Machine, SETTINGS};

#[test]
fn only_the_key_is_added_and_enable_gives_back_every_byte() {
    let tree = machine();
    let path = tree.at_home(SETTINGS);
    for (before, after) in [
        ("{}\n", "{ \"skillOverrides\": { \"tidy\": \"off\" } }\n"),
        (r#"{"a":1.50,"b":"\u00e9"}"#, r#"{"a":1.50,"b":"\u00e9", "skillOverrides": { "tidy": "off" }}"#),
        (
            "\u{feff}{\r\n\t\"a\": [1,2]\r\n}",
            "\u{feff}{\r\n\t\"a\": [1,2],\r\n\t\"skillOverrides\": {\r\n\t\t\"tidy\": \"off\"\r\n\t}\r\n}",
        ),
        (
            "{\n    \"skillOverrides\": {\n        \"x\": \"off\"\n    } ,\n\n    \"z\": 1\n}\n\n",
            "{\n    \"skillOverrides\": {\n        \"x\": \"off\",\n        \"tidy\": \"off\"\n    } ,\n\n    \"z\": 1\n}\n\n",
        ),
        (
            "{\n  \"skillOverrides\": {\"x\": \"on\"}\n}\n",
            "{\n  \"skillOverrides\": {\"x\": \"on\", \"tidy\": \"off\"}\n}\n",
        ),
        (
            r#"{"skillOverrides":{"tidy":"off"},"skillOverrides":{}}"#,
            r#"{"skillOverrides":{"tidy":"off"},"skillOverrides":{ "tidy": "off" }}"#,
        ),
    ] {
        tree.write(&path, before).switch("disable tidy");
        assert_eq!(tree.read(&path), after);
        tree.switch("enable tidy");
        assert_eq!(tree.read(&path), before);
    }
}

#[test]
fn of_a_repeated_key_the_last_is_changed_and_all_are_removed() {
    let tree = machine();
    let path = tree.at_home(SETTINGS);
    tree.write(&path, r#"{"skillOverrides":{"tidy":"off","x":"on","t\u0069dy":"on"}}"#)
        .switch("disable tidy --name-only");
    assert_eq!(tree.read(&path), r#"{"skillOverrides":{"tidy":"off","x":"on","t\u0069dy":"name-only"}}"#);
    tree.switch("enable tidy");
    assert_eq!(tree.read(&path), r#"{"skillOverrides":{"x":"on"}}"#);
}

#[test]
fn utf16_stays_utf16() {
    let tree = machine();
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    tree.write(tree.at_home(SETTINGS), utf16("\u{feff}{}")).switch("disable tidy");
    assert_eq!(
        fs::read(tree.at_home(SETTINGS)).unwrap(),
        utf16("\u{feff}{ \"skillOverrides\": { \"tidy\": \"off\" } }")
    );
}

#[test]
fn a_file_that_was_made_goes_again_and_its_folder_stays() {
    let tree = crate::support::Tree::new();
    fs::create_dir(tree.at_home(".claude")).unwrap();
    for line in ["disable simplify", "disable init", "enable simplify", "enable init"] {
        tree.switch(line);
    }
    assert_eq!(fs::read_dir(tree.at_home(".claude")).unwrap().count(), 0);
    assert!(tree.everything().is_empty());
}

#[cfg(unix)]
#[test]
fn a_link_into_dotfiles_and_the_files_mode_stay() {
    use std::os::unix::fs::PermissionsExt;
    let tree = machine();
    let real = tree.at_home("dotfiles/claude.json");
    tree.write(&real, "{}\n").link(tree.at_home(SETTINGS), "../dotfiles/claude.json");
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    tree.undoes("disable tidy").prints("dotfiles/claude.json");

    tree.write(&real, "{\n  \"skillOverrides\": {\n    \"tidy\": \"off\"\n  }\n}\n").switch("enable tidy");
    assert_eq!(tree.read(tree.at_home(SETTINGS)), "{}\n");
    assert!(tree.at_home(SETTINGS).is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o600);
}
