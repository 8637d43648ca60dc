//! Reading 1 GB of transcripts: with no cache, and again when nothing has changed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde_json::json;

use crate::support::{BINARY, Run, Tree, skill_text};
use crate::transcript::Transcript;
use crate::{milliseconds, percentile, row};

const BYTES: usize = 1_000_000_000;
const SKILLS: usize = 150;
const ROUNDS: usize = 5;

pub fn rows() {
    for files in [2_000, 5] {
        let tree = Tree::new();
        let names = Vec::from_iter((0..SKILLS).map(|index| format!("job-number-{index}")));
        for name in &names {
            let text = skill_text(name, &format!("Polish the lanterns of {name}"));
            tree.write(tree.home.join(format!(".claude/skills/{name}/SKILL.md")), text);
        }
        let paths = Vec::from_iter((0..files).map(|index| write(&tree, &names, index, BYTES / files)));
        let cache = tree.home.join(".local/share/skillvet/transcripts");
        let [mut plain, mut cold, mut warm] = [const { Vec::new() }; 3];
        let mut megabytes = 0.0_f64;
        for _ in 0..ROUNDS {
            plain.push(milliseconds(|| paths.iter().for_each(|path| read_plainly(path))));
            for samples in [&mut cold, &mut warm] {
                samples.push(milliseconds(|| megabytes = megabytes.max(why(&tree, files))));
            }
            fs::remove_dir_all(&cache).unwrap();
        }
        let [plain, cold, warm] = [plain, cold, warm].map(|samples| percentile(samples, 0.5));
        row(
            &format!("`why` on 1 GB of transcripts in {files} files"),
            &format!("{cold:.0} ms, {:.1} times a plain read; {megabytes:.0} MB", cold / plain),
        );
        let measured = format!("{warm:.0} ms, {:.2} of a plain read", warm / plain);
        row("The same when nothing has changed", &measured);
    }
}

/// One conversation of about `bytes`. For each request a skill is called, and four files of code are read.
fn write(tree: &Tree, names: &[String], index: usize, bytes: usize) -> PathBuf {
    let mut random = fastrand::Rng::with_seed(index as u64);
    let (described, name_only): (Vec<&str>, _) =
        names.iter().map(String::as_str).partition(|_| random.u8(..10) > 0);
    let path = Transcript::new(&tree.repo).request("Hello").listing(&described, &name_only).save(tree);
    let mut file = BufWriter::new(File::options().append(true).open(&path).unwrap());
    let code = include_str!("commands.rs");
    let mut written = 0;
    while written < bytes {
        let name = &names[random.usize(..names.len())];
        let mut turn = Transcript::new(&tree.repo)
            .request(&format!(
                "Please look at the lanterns of {name}, and tell me whether {written} of them need a polish"
            ))
            .call(name, Some(&tree.home.join(".claude/skills").join(name)));
        for _ in 0..4 {
            let result = json!({ "toolUseResult": { "file": { "content": code } } });
            turn = turn.tool("Read", json!({ "file_path": "main.rs" }), json!({ "content": code }), result);
        }
        let text = turn.text();
        file.write_all(text.as_bytes()).unwrap();
        written += text.len();
    }
    file.flush().unwrap();
    path
}

fn read_plainly(path: &Path) {
    let mut file = io::BufReader::with_capacity(128 * 1024, File::open(path).unwrap());
    io::copy(&mut file, &mut io::sink()).unwrap();
}

/// Returns the peak memory in megabytes.
fn why(tree: &Tree, files: usize) -> f64 {
    let home = tree.home.to_str().unwrap();
    let args =
        ["--format=%M", BINARY, "why", "polish the lanterns", "--home", home, "--no-capture", "--json"];
    let run = Run::of(tree.start("/usr/bin/time", &args).args(["--scorer", "lexical"])).exits(0);
    assert_eq!(run.json()["transcripts"]["files"], files);
    run.stderr.lines().last().unwrap().parse::<f64>().unwrap() / 1024.0
}
