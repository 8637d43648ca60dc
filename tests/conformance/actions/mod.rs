//! The recipes and the actions of `.github/actions`, run step by step against stand-ins for GitHub.

mod api;
mod check;
mod install;
mod pin;
mod runner;

use std::fs;
use std::path::PathBuf;

use self::api::TAG;
use self::runner::Runner;
use crate::support::{BINARY, Run, skill_text};

const LINUX: &str = "x86_64-unknown-linux-gnu";

/// A script that starts the skillvet under test. In an archive it is far smaller than that.
fn launcher() -> String {
    format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n")
}

/// A repository that passes `check`, a release for Linux, and a cargo that installs the `launcher`.
fn ready() -> Runner {
    let runner = Runner::new();
    runner.tree.skill("garden", "hedge", "Shapes a whole hedge.").commit();
    publish(&runner, LINUX, &launcher());
    runner.tree.write("../launcher", launcher()).program(
        "cargo",
        r#"echo "cargo $* in $(pwd -P), token '$INPUT_TOKEN'"
           while [ "$1" != --root ]; do shift; done
           install -m 755 "$HOME/../launcher" "$2/bin/skillvet""#,
    );
    runner
}

/// Makes `check` fail in `folder`, and returns the file that it fails on.
fn break_skill(runner: &Runner, folder: &str) -> PathBuf {
    let file = PathBuf::from(folder).join(".claude/skills/simplify/SKILL.md");
    runner.tree.write(&file, skill_text("simplify", "Review the changed code and simplify it.")).commit();
    file
}

/// Makes the release hold one archive, with `program` for skillvet, and its checksum. Returns the archive's name.
fn publish(runner: &Runner, target: &str, program: &str) -> String {
    let (tree, name) = (&runner.tree, format!("skillvet-{TAG}-{target}"));
    let (archive, file, pack) = match target.contains("windows") {
        true => (
            format!("{name}.zip"),
            "skillvet.exe",
            r#"git init -q . && git add "$0" && git archive -o "$1" "$(git write-tree)""#,
        ),
        false => (format!("{name}.tar.gz"), "skillvet", r#"tar -czf "$1" "$0""#),
    };
    let dist = tree.top.join("dist");
    tree.write(dist.join(&name).join(file), program);
    let script = format!(r#"PATH=$PATH:/usr/bin:/bin; {pack} && sha256sum "$1" > SHA256SUMS"#);
    Run::of(tree.start("/bin/sh", &["-c", &script, &name, &archive]).current_dir(&dist)).exits(0);
    let assets =
        [archive.as_str(), "SHA256SUMS"].map(|name| (name.to_owned(), fs::read(dist.join(name)).unwrap()));
    runner.api.state.lock().unwrap().assets = Some(assets.into());
    archive
}
