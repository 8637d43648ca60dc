use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use portable_pty::CommandBuilder;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use super::pty::{CTRL_C, ENTER, Screen};
use super::{VERSION, assert_is_the_release_binary, packages, rule_in_the_demo};
use crate::mock_api::with_listener;
use crate::outside;
use crate::support::{Run, Tree};

/// The launcher's two ways: the binary replaces it, or, on Windows and older Node, runs as its child.
const NODES: [&str; 2] = ["", "delete process.execve"];

/// Answers as a registry to which the tarballs have been published.
fn serve(listener: TcpListener, address: &str) {
    let mut pages = BTreeMap::new();
    for tarball in packages(".tgz") {
        let mut manifest =
            Run::of(Command::new("tar").arg("-xzOf").arg(&tarball).arg("package/package.json")).json();
        assert_eq!(manifest["scripts"], Value::Null);
        let file = format!("/{}", tarball.file_name().unwrap().display());
        manifest["dist"] = json!({ "tarball": format!("{address}{file}") });
        let name = manifest["name"].as_str().unwrap();
        let page =
            json!({ "name": name, "dist-tags": { "latest": VERSION }, "versions": { VERSION: manifest } });
        pages.insert(format!("/{}", name.replace('/', "%2f")), page.to_string().into_bytes());
        pages.insert(file, fs::read(tarball).unwrap());
    }
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let page = head.first().and_then(|line| pages.get(line.split(' ').nth(1)?));
            let (status, body) = page.map_or(("404 Not Found", &b"{}"[..]), |page| ("200 OK", page));
            let head =
                format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
            let _ = stream.write_all(&[head.as_bytes(), body].concat());
        }
    });
}

/// Runs `test` in a tree that has Node, and whose npm knows only that registry.
fn with_registry(test: impl FnOnce(&Tree)) {
    with_listener(|listener, address| {
        serve(listener, address);
        let tree = Tree::new();
        tree.link(tree.bin.join("node"), outside::path("NODE").join("node"))
            .link(tree.bin.join("sh"), "/bin/sh");
        let settings = format!(
            "registry={address}\nprefix={}\naudit=false\nupdate-notifier=false\n",
            tree.top.display()
        );
        tree.write(tree.home.join(".npmrc"), settings);
        test(&tree);
    });
}

fn npm(tree: &Tree, args: &[&str]) {
    Run::of(&mut tree.start(outside::path("NODE").join("npm"), args)).exits(0);
}

/// Installs into the tree's PATH, and returns the launcher and the binary.
fn install(tree: &Tree) -> (PathBuf, PathBuf) {
    npm(tree, &["install", "--global", "skillvet"]);
    let scope = tree.top.join("lib/node_modules/skillvet/node_modules/@skillvet");
    let platform = fs::read_dir(scope).unwrap().next().unwrap().unwrap();
    (tree.bin.join("skillvet"), platform.path().join("skillvet"))
}

/// The `NODE_OPTIONS` with which Node runs `script` before the launcher.
fn preload(tree: &Tree, script: &str) -> String {
    tree.write("../preload.js", script);
    format!("--require {}", tree.top.join("preload.js").display())
}

#[test]
fn npm_installs_by_name_and_the_demo_takes_a_ruling() {
    with_registry(|tree| {
        let (launcher, binary) = install(tree);
        assert_is_the_release_binary(&binary);
        rule_in_the_demo(tree, &launcher, &[]);
    });
}

#[test]
fn npm_installs_the_files_as_the_readme_says() {
    with_registry(|tree| {
        let mut npm = tree.start(outside::path("NODE").join("npm"), &["install", "--global", "--offline"]);
        Run::of(npm.args(packages(".tgz"))).exits(0);
        rule_in_the_demo(tree, &tree.bin.join("skillvet"), &[]);
    });
}

#[test]
fn npx_finds_it_by_name_and_the_demo_takes_a_ruling() {
    with_registry(|tree| rule_in_the_demo(tree, &outside::path("NODE").join("npx"), &["--yes", "skillvet"]));
}

#[test]
fn the_screen_keeps_its_keys_and_signals_behind_the_launcher() {
    with_registry(|tree| {
        install(tree);
        for node in NODES {
            let open = |flags: &str, script: &str| {
                let mut shell = Screen::within(tree, CommandBuilder::new("/bin/sh"));
                shell.args([flags, script]);
                shell.env("NODE_OPTIONS", preload(tree, node));
                let mut screen = Screen::start(shell, 140, 40);
                screen.sees(" to go");
                screen
            };
            let mut screen = open("-c", "exec skillvet review --demo");
            screen.signal("TERM").ends();
            assert!(screen.is_restored() && screen.text().contains("That was the demo"), "{node}");

            let mut screen = open("-mc", "skillvet review --demo; echo in the shell; read -r line; fg");
            assert!(screen.press("\x1a").sees("in the shell").is_restored(), "{node}");
            let status = screen.press(ENTER).sees(" to go").press(CTRL_C).ends();
            assert!(status.success() && screen.is_restored(), "{node}: {status}");
        }
    });
}

#[test]
fn arguments_input_exit_codes_and_signals_pass_through_the_launcher() {
    with_registry(|tree| {
        let (launcher, binary) = install(tree);
        let stand_in = |script: &str| fs::rename(tree.program("stand-in", script), &binary).unwrap();
        tree.write("input", "typed");
        for node in NODES {
            let start = |args: &[&str]| {
                let mut command = tree.start(&launcher, args);
                command.env("NODE_OPTIONS", preload(tree, node));
                command
            };
            stand_in(r#"printf '[%s]' "$@"; cat; exit 3"#);
            let input = fs::File::open(tree.path("input")).unwrap();
            let run = Run::of(start(&["--help", "", "a b", "$é*\"", "--"]).stdin(input)).exits(3);
            assert_eq!([run.stdout, run.stderr], ["[--help][][a b][$é*\"][--]typed", ""], "{node}");

            stand_in("echo $$; exec sleep 60");
            for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
                let mut child = start(&[]).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
                let program = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
                assert_eq!(program == child.id().to_string(), node.is_empty());
                kill_process(Pid::from_child(&child), signal).unwrap();
                assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()), "{node}");
                assert!(!fs::exists(format!("/proc/{program}")).unwrap(), "{node}: the program runs on");
            }

            // Ctrl-C outside the screen, as while an editor is open: the launcher waits for the program.
            stand_in("trap 'echo interrupted' INT; echo ready; until read -r line; do :; done; exit 7");
            let mut command = Screen::within(tree, CommandBuilder::new(&launcher));
            command.env("NODE_OPTIONS", preload(tree, node));
            let mut screen = Screen::start(command, 80, 24);
            screen.sees("ready").press(CTRL_C).sees("interrupted").press(ENTER);
            assert_eq!(
                (screen.ends().exit_code(), screen.text().matches("interrupted").count()),
                (7, 1),
                "{node}"
            );
        }
    });
}

#[test]
fn the_launcher_says_why_it_has_no_binary_to_run() {
    with_registry(|tree| {
        let (launcher, binary) = install(tree);
        let pretending = |script: &str| {
            Run::of(tree.start(&launcher, &[]).env("NODE_OPTIONS", preload(tree, script))).exits(1)
        };
        pretending("Object.defineProperty(process, 'arch', { value: 'riscv64' })")
            .says("no binary for linux-riscv64, only for linux-x64, linux-arm64, darwin-arm64, darwin-x64, win32-x64")
            .says("cargo install");
        pretending("require('fs').existsSync = (file) => !file.includes('ld-linux')")
            .says("musl")
            .says("cargo install");
        fs::remove_file(&binary).unwrap();
        tree.write(&binary, "not a program");
        pretending("").says("could not start").says("EACCES");

        tree.write("package.json", "{}");
        npm(tree, &["install", "--omit=optional", "skillvet"]);
        Run::of(&mut tree.start(tree.path("node_modules/.bin/skillvet"), &[]))
            .exits(1)
            .says("--include=optional");
    });
}
