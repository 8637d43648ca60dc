use std::process::Command;

use super::{VERSION, assert_is_the_release_binary, packages, rule_in_the_demo, target};
use crate::support::{Run, Tree};

/// One of binstall's templates in Cargo.toml, filled in as its SUPPORT.md says for a `tgz`.
fn binstall(key: &str) -> String {
    let manifest: toml::Table = include_str!("../../../Cargo.toml").parse().unwrap();
    let template = manifest["package"]["metadata"]["binstall"][key].as_str().unwrap();
    let values = [
        ("repo", "REPOSITORY"),
        ("name", "skillvet"),
        ("bin", "skillvet"),
        ("version", VERSION),
        ("target", &target()),
        ("archive-suffix", ".tar.gz"),
        ("binary-ext", ""),
    ];
    values
        .iter()
        .fold(template.to_owned(), |text, (name, value)| text.replace(&format!("{{ {name} }}"), value))
}

#[test]
fn the_archive_is_where_binstall_looks_and_holds_the_binary_with_its_manual() {
    let (tree, archive) = (Tree::new(), packages(".tar.gz").remove(0));
    let name = archive.file_name().unwrap().display();
    assert_eq!(binstall("pkg-url"), format!("REPOSITORY/releases/download/v{VERSION}/{name}"));
    assert_eq!(binstall("pkg-fmt"), "tgz");

    Run::of(Command::new("tar").arg("-xzf").arg(&archive).arg("-C").arg(&tree.home)).exits(0);
    let binary = tree.home.join(binstall("bin-dir"));
    assert_is_the_release_binary(&binary);
    for file in ["skillvet.1", "completions/skillvet.zsh", "README.md", "reference/commands.md"] {
        assert!(tree.read(binary.with_file_name(file)).contains("review"), "{file}");
    }
    rule_in_the_demo(&tree, &binary, &[]);
}
