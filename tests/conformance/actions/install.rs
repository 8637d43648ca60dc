//! Which skillvet the action runs: the release of its ref, or a build of its source.

use std::collections::BTreeMap;

use super::api::{LATER, RELEASED, TAG, TOKEN};
use super::runner::{Job, Runner};
use super::{LINUX, break_skill, launcher, publish, ready};

const ONLY_INSTALL: [(&str, &str); 1] = [("install-only", "true")];
const BUILT: &str = "cargo install --locked";

fn install(runner: &Runner) -> Job {
    runner.run("check", &ONLY_INSTALL)
}

fn change_assets(runner: &Runner, change: impl FnOnce(&mut BTreeMap<String, Vec<u8>>)) {
    change(runner.api.state.lock().unwrap().assets.as_mut().unwrap());
}

#[test]
fn every_ref_of_the_released_commit_gets_the_release() {
    let mut runner = ready();
    for reference in [TAG, RELEASED, "release/stable"] {
        runner.reference = reference;
        let job = runner.run("check", &[]).exits(0).logs("its checksum is right").logs("CHECK ok");
        assert!(!job.log.contains(BUILT), "{}", job.log);
    }
    assert!(!runner.api.state.lock().unwrap().leaked);
}

#[test]
fn each_platform_gets_its_own_archive() {
    let mut runner = ready();
    for (os, arch, target) in [
        ("Linux", "ARM64", "aarch64-unknown-linux-gnu"),
        ("macOS", "ARM64", "aarch64-apple-darwin"),
        ("macOS", "X64", "x86_64-apple-darwin"),
        ("Windows", "X64", "x86_64-pc-windows-msvc"),
    ] {
        runner.variables = vec![("RUNNER_OS", os), ("RUNNER_ARCH", arch)];
        let archive = publish(&runner, target, &launcher());
        // As sha256sum writes it on Windows.
        change_assets(&runner, |assets| {
            let sums =
                String::from_utf8_lossy(&assets["SHA256SUMS"]).replace("  ", " *").replace('\n', "\r\n");
            assets.insert("SHA256SUMS".into(), sums.into());
        });
        install(&runner).exits(0).logs(&format!("Installed {archive}"));
    }
}

#[test]
fn a_private_repository_takes_a_token() {
    let mut runner = ready();
    runner.context.insert("github.token".into(), "of-another-repository".into());
    runner.run("check", &[("token", TOKEN)]).exits(0).logs("its checksum is right");
    install(&runner).exits(0).logs("that the token may read").logs(BUILT);
}

#[test]
fn a_release_that_is_not_as_published_is_refused_and_nothing_is_built() {
    let runner = ready();
    let refused = |why: &str| {
        let job = runner.run("check", &[]).exits(1).logs("::error").logs(why);
        assert!(!job.log.contains(BUILT) && !job.log.contains("it ran") && job.uploads.is_empty(), "{job:?}");
    };
    let archive = publish(&runner, LINUX, "#!/bin/sh\necho it ran >&2\n");
    change_assets(&runner, |assets| assets.get_mut(&archive).unwrap().push(0));
    refused("does not match its checksum");
    change_assets(&runner, |assets| assets.get_mut("SHA256SUMS").unwrap().truncate(70));
    refused("does not list");
    change_assets(&runner, |assets| _ = assets.remove("SHA256SUMS"));
    refused("has no SHA256SUMS");
    publish(&runner, LINUX, "#!/bin/sh\necho skillvet 0.0.1\n");
    refused("holds another version");
    runner.api.state.lock().unwrap().refusal = Some(401);
    refused("GitHub answered 401");
}

#[test]
fn without_a_release_for_the_ref_or_the_platform_it_builds() {
    let builds = |why: &str, change: &dyn Fn(&mut Runner)| {
        let mut runner = ready();
        change(&mut runner);
        let place = format!(" in {}, token ''", runner.source().display());
        runner.run("check", &[]).exits(0).logs(why).logs(BUILT).logs(&place).logs("CHECK ok");
    };
    builds("is not the commit of", &|runner| runner.reference = LATER);
    builds("is not the commit of", &|runner| runner.reference = "main");
    builds("has no release", &|runner| runner.api.state.lock().unwrap().assets = None);
    builds("has no skillvet-", &|runner| runner.variables.push(("RUNNER_ARCH", "ARM64")));
    builds("no release is made for", &|runner| runner.variables.push(("RUNNER_ARCH", "ARM")));
    builds("does not start", &|runner| _ = publish(runner, LINUX, "#!/no/such/loader\n"));
    ready().run("check", &[("from-source", "true")]).exits(0).logs(BUILT);
}

#[test]
fn a_build_is_cached_though_check_fails_and_until_the_source_changes() {
    let mut runner = ready();
    runner.reference = "main";
    break_skill(&runner, "");
    runner.run("check", &[]).exits(1).logs(BUILT);
    let again = runner.run("check", &[]).exits(1).logs("CHECK failed");
    assert!(!again.log.contains(BUILT), "{}", again.log);
    for file in ["src/main.rs", "Cargo.lock", "assets/words.txt", "reference/pairs.json"] {
        runner.tree.write(runner.source().join(file), "changed");
        install(&runner).exits(0).logs(BUILT);
    }
}

#[test]
fn a_failed_build_ends_the_job_and_is_not_cached() {
    let mut runner = ready();
    runner.reference = "main";
    runner.tree.program("cargo", "exit 101");
    assert_eq!(runner.run("check", &[]).exits(101).summary, "");
    assert!(!runner.tree.top.join("caches").exists());
}

#[test]
fn the_model_is_fetched_once_and_only_for_the_semantic_scorer() {
    let runner = ready();
    let downloads = || runner.api.state.lock().unwrap().model_downloads;
    runner.run("check", &[]).exits(0).logs("with the lexical scorer");
    assert_eq!(downloads(), 0);
    runner
        .run("check", &[("args", "--scorer semantic"), ONLY_INSTALL[0]])
        .exits(0)
        .logs("checksums are right");
    runner.tree.write(".skillvet.toml", "scorer = \"semantic\"\n");
    runner.run("check", &[]).exits(0).logs("with the semantic scorer");
    assert_eq!(downloads(), 3, "one for each of its files");
}
