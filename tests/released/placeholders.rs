//! What stands between `{{` and `}}` in an archive: the paths of one tree, and bytes that text cannot hold.

use sha2::{Digest, Sha256};

use crate::support::Tree;

/// Each placeholder with its path in `tree`, a folder before those that hold it. All but `{{top}}`
/// are from the top folder.
///
/// The hashes are worked out as 0.1.0 does. A build that hashes otherwise loses people's files.
pub fn folders(tree: &Tree) -> [(&'static str, String); 7] {
    let [config, data] = if cfg!(target_os = "macos") {
        ["home/Library/Application Support/skillvet"; 2]
    } else {
        ["home/.config/skillvet", "home/.local/share/skillvet"]
    };
    let top = tree.top.to_str().unwrap().replace(std::path::MAIN_SEPARATOR, "/");
    let (repo, plugins) = (format!("{top}/repo"), format!("{top}/home/.claude/plugins"));
    [
        ("{{drafts}}", format!("{data}/drafts/{}", &digest_of_words(&repo)[..32])),
        ("{{sweeps}}", format!("{data}/sweeps/{}", &digest(&repo)[..12])),
        ("{{repository-scans}}", format!("{data}/synergy/{}", &digest_of_words(&repo)[..12])),
        ("{{installed-scans}}", format!("{data}/synergy/{}", &digest_of_words(&plugins)[..12])),
        ("{{data}}", data.to_owned()),
        ("{{config}}", config.to_owned()),
        ("{{top}}", top),
    ]
}

/// Fills in the `folders`, `{{bytes HEX}}` and `{{repeat COUNT TEXT}}`.
pub fn expand(text: &str, tree: &Tree) -> Vec<u8> {
    let text = folders(tree).iter().fold(text.to_owned(), |text, (name, path)| text.replace(name, path));
    let mut pieces = text.split("{{");
    let mut bytes = pieces.next().unwrap().as_bytes().to_vec();
    for piece in pieces {
        let (placeholder, rest) = piece.split_once("}}").unwrap();
        match placeholder.splitn(3, ' ').collect::<Vec<_>>()[..] {
            ["bytes", hex] => {
                let pairs = (0..hex.len()).step_by(2).map(|at| &hex[at..at + 2]);
                bytes.extend(pairs.map(|pair| u8::from_str_radix(pair, 16).unwrap()));
            }
            ["repeat", count, text] => bytes.extend(text.repeat(count.parse().unwrap()).into_bytes()),
            _ => panic!("`{placeholder}` is no placeholder"),
        }
        bytes.extend_from_slice(rest.as_bytes());
    }
    bytes
}

/// The arguments of a recorded command line.
pub fn arguments(line: &str, tree: &Tree) -> Vec<String> {
    let words = shell_words::split(line).unwrap();
    words.iter().map(|word| String::from_utf8(expand(word, tree)).unwrap()).collect()
}

fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn digest_of_words(text: &str) -> String {
    digest(&text.split_whitespace().collect::<Vec<_>>().join(" "))
}
