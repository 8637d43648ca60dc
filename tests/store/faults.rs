//! Kills, full disks, read-only files, links and rival writers.

use std::fs;
use std::process::Stdio;

use crate::fixture::*;
use crate::support::{Run, STORE, Tree, VIEW};

const JOURNAL: &str = ".skillvet-journal";

/// A ruling on it changes the store, the view and the skill, and makes a reference file in a new folder.
fn repository() -> Tree {
    let tree = generated(&[]);
    shears(&tree, "Prunes stale branches.", "Do the work.\n");
    tree
}

fn ruling() -> Vec<&'static str> {
    rule("garden:shears", "Ours sweeps a remote.")
}

/// Files and folders alike.
fn paths(tree: &Tree) -> Vec<std::path::PathBuf> {
    let walk = walkdir::WalkDir::new(&tree.repo).sort_by_file_name().into_iter();
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git");
    entries.map(|entry| entry.unwrap().path().strip_prefix(&tree.repo).unwrap().to_owned()).collect()
}

/// These stop a commit between its steps, which only a debug build allows.
#[cfg(debug_assertions)]
mod at_every_step {
    use super::*;

    const KILLED: Option<i32> = Some(137);

    fn with_fault(tree: &Tree, fault: &str, step: usize, args: &[&str]) -> Run {
        // One thread, so that a step's number always means the same step.
        let variables =
            [("SKILLVET_FAULT", format!("{fault}:{step}")), ("RAYON_NUM_THREADS", "1".to_owned())];
        Run::of(tree.command(args).envs(variables))
    }

    /// Whether the ruling is there. Fails unless it is wholly there or wholly absent.
    #[track_caller]
    fn is_ruled(tree: &Tree) -> bool {
        let (untouched, ruled) = (repository(), tree.read(STORE).contains("sweeps a remote"));
        if ruled {
            assert_eq!(tree.files().len(), untouched.files().len() + 1);
            assert_eq!(tree.run(&["self-check", "--json"]).json()["problems"], 0);
        } else {
            assert_eq!((tree.files(), paths(tree)), (untouched.files(), paths(&untouched)));
        }
        assert!(!tree.path(JOURNAL).exists());
        ruled
    }

    /// Killed with the ruling in some files and not in others.
    fn half_made() -> Tree {
        let killed = (0..100).map(|step| {
            let tree = repository();
            assert_eq!(with_fault(&tree, "kill", step, &ruling()).code, KILLED);
            tree
        });
        let changed =
            |tree: &Tree| [STORE, VIEW, SKILL].iter().filter(|it| tree.read(it).contains("simplify")).count();
        killed.into_iter().find(|tree| changed(tree) == 2).unwrap()
    }

    #[test]
    fn a_kill_leaves_all_or_nothing_after_the_next_start() {
        let mut outcomes = Vec::new();
        for step in 0.. {
            let tree = repository();
            let run = with_fault(&tree, "kill", step, &ruling());
            if run.code != KILLED {
                run.exits(0);
                assert!(is_ruled(&tree));
                break;
            }
            tree.run(&["generate"]).exits(0).prints("in sync");
            outcomes.push(is_ruled(&tree));
        }
        assert!(
            outcomes.is_sorted() && outcomes.contains(&true) && outcomes.contains(&false),
            "{outcomes:?}"
        );
    }

    #[test]
    fn recovery_can_itself_be_killed() {
        let wreck = half_made();
        for step in 0.. {
            // A copy, which also shows that a journal moves with its repository.
            let tree = Tree::new();
            wreck.files().iter().for_each(|(path, bytes)| _ = tree.write(path, bytes));
            let killed = with_fault(&tree, "kill", step, &["generate"]).code == KILLED;
            tree.run(&["generate"]).exits(0);
            assert!(!is_ruled(&tree));
            if !killed {
                assert!(step > 4);
                break;
            }
        }
    }

    #[test]
    fn a_full_disk_changes_nothing_unless_the_ruling_was_acknowledged() {
        for step in 0.. {
            let tree = repository();
            let run = with_fault(&tree, "full", step, &ruling());
            if run.code == Some(0) {
                assert!(step > 10);
                tree.run(&["generate"]).exits(0);
                assert!(is_ruled(&tree));
                break;
            }
            run.exits(1).says("no storage space").says("nothing was changed");
            assert!(!is_ruled(&tree));
        }
    }

    #[test]
    fn looking_reports_an_interrupted_change_and_leaves_it() {
        let tree = half_made();
        let before = tree.files();
        self_check(&tree, &[]).exits(1).says("[interrupted-change]");
        tree.run(&["generate", "--check"]).exits(1).says("was interrupted");
        for command in ["detect", "report", "check"] {
            let run = tree.run(&[command]);
            assert!(format!("{run}").contains("interrupted"), "{command}{run}");
        }
        assert_eq!(tree.files(), before);

        tree.git(&["init", "--quiet"]);
        assert!(!tree.git(&["status", "--porcelain", "--untracked-files=all"]).contains("skillvet"));
        tree.run(&["generate"]).exits(0).says("rolled back");
    }

    #[test]
    fn a_change_that_git_has_recorded_in_part_is_finished_and_not_rolled_back() {
        let tree = half_made();
        tree.commit().run(&["generate"]).exits(0).says("finished an interrupted change");
        assert!(is_ruled(&tree));
    }

    #[test]
    fn finishing_a_change_never_overwrites_an_edit_to_a_file_that_it_had_not_reached() {
        let tree = half_made();
        tree.commit().write(VIEW, tree.read(VIEW) + "A line of mine.\n");
        let before = tree.files();
        tree.run(&["generate"]).exits(1).says("edited since").says(JOURNAL);
        assert_eq!(tree.files(), before);
    }

    #[test]
    fn every_command_that_rolls_a_change_back_says_so() {
        let commands = [&dismiss("garden:shears", " ")[..], &["inventory", "--pin"], &["merge", "--install"]];
        for command in commands {
            let tree = half_made();
            tree.git(&["init", "--quiet"]);
            tree.run(command).says("rolled back an interrupted change");
        }
    }

    #[test]
    fn recovery_never_overwrites_a_later_edit() {
        let tree = half_made();
        for file in [STORE, VIEW, SKILL] {
            tree.write(file, tree.read(file) + "\n");
        }
        let before = tree.files();
        tree.run(&["generate"]).exits(1).says("has been edited since").says(JOURNAL);
        assert_eq!(tree.files(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_write_that_the_system_cuts_short_changes_nothing() {
    let tree = repository();
    let before = (tree.files(), paths(&tree));
    let limited = tree.program("limited", "trap '' XFSZ; ulimit -f 2; exec \"$@\"");
    let mut command = std::process::Command::new(limited);
    command
        .arg(crate::support::BINARY)
        .args(ruling())
        .current_dir(&tree.repo)
        .env_clear()
        .envs(tree.environment());
    Run::of(command.arg("--no-capture")).exits(1).says("File too large");
    assert_eq!((tree.files(), paths(&tree)), before);
}

#[test]
fn one_read_only_file_stops_the_whole_change() {
    for file in [STORE, VIEW, SKILL] {
        let tree = repository();
        let mut permissions = fs::metadata(tree.path(file)).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(tree.path(file), permissions).unwrap();
        let before = (tree.files(), paths(&tree));
        tree.run(&ruling()).exits(1).says("read-only").says(file.rsplit('/').next().unwrap());
        assert_eq!((tree.files(), paths(&tree)), before);
    }
}

#[test]
fn eight_writers_at_once_lose_no_ruling() {
    let tree = repository();
    let names: Vec<String> = (0..8).map(|n| format!("garden:tool-{n}")).collect();
    for name in &names {
        tree.skill("garden", &name["garden:".len()..], "Digs.");
    }
    let start = |(index, name): (usize, &String)| {
        let args = if index % 2 == 0 { rule(name, "Ours digs.") } else { dismiss(name, "It digs.").to_vec() };
        tree.command(&args).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let writers: Vec<_> = names.iter().enumerate().map(start).collect();
    assert!(writers.into_iter().all(|mut writer| writer.wait().unwrap().success()));
    tree.run(&["generate", "--check"]).exits(0).prints("(4 row(s), 4 dismissal(s))");
    assert_eq!(tree.run(&["self-check", "--json"]).json()["problems"], 0);
}

#[cfg(unix)]
#[test]
fn a_reader_waits_for_a_writer_and_never_sees_half_of_its_change() {
    let (tree, ruled) = (repository(), repository());
    ruled.run(&ruling()).exits(0);
    // The test is the writer: it holds the lock with only the store replaced.
    let lock = fs::File::open(&tree.repo).unwrap();
    lock.lock().unwrap();
    tree.write(STORE, ruled.read(STORE));
    let commands = [&["self-check"][..], &["check"], &["report"], &["generate", "--check"]];
    let start = |args| tree.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let readers = commands.map(start);
    // The same commands on another tree take as long as these would, had they not waited.
    commands.iter().for_each(|args| _ = ruled.run(args));
    ruled.files().iter().for_each(|(path, bytes)| _ = tree.write(path, bytes));
    lock.unlock().unwrap();
    for (reader, args) in readers.into_iter().zip(commands) {
        let (read, expected) = (reader.wait_with_output().unwrap(), ruled.run(args));
        assert_eq!(
            (read.status.code(), String::from_utf8(read.stdout).unwrap()),
            (expected.code, expected.stdout)
        );
    }
}

#[test]
fn no_ruling_takes_the_store_past_what_can_be_read() {
    let tree = repository();
    let notes = "x".repeat((64 << 20) - 200);
    tree.write(STORE, format!(r#"{{"schema": 1, "rows": [], "notes": "{notes}"}}"#));
    let size = || fs::metadata(tree.path(STORE)).unwrap().len();
    let before = size();
    tree.run(&dismiss("garden:shears", "It digs.")).exits(1).says("past the limit of 64 MiB");
    assert_eq!(size(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_ruling_that_landed_is_no_failure_where_it_cannot_be_announced() {
    let tree = repository();
    let full = fs::File::options().write(true).open("/dev/full").unwrap();
    Run::of(tree.command(&ruling()).stdout(full)).exits(0).says("was made all the same");
    assert!(tree.read(STORE).contains("sweeps a remote"));
}

#[cfg(unix)]
#[test]
fn modes_and_links_within_the_repository_survive() {
    use std::os::unix::fs::PermissionsExt;
    let tree = repository();
    fs::rename(tree.path(VIEW), tree.path("real.md")).unwrap();
    tree.link(VIEW, "../real.md");
    fs::set_permissions(tree.path(STORE), fs::Permissions::from_mode(0o750)).unwrap();
    tree.run(&ruling()).exits(0);
    assert_eq!(fs::metadata(tree.path(STORE)).unwrap().permissions().mode() & 0o777, 0o750);
    assert!(tree.path(VIEW).is_symlink() && tree.read("real.md").contains("sweeps a remote"));
}

#[cfg(unix)]
#[test]
fn no_write_follows_a_link_out_of_the_repository() {
    let tree = repository();
    fs::rename(tree.path("docs"), tree.path("../docs")).unwrap();
    tree.link("docs", "../docs");
    let before = tree.read(STORE);
    tree.run(&ruling()).exits(1).says("leads out of the repository");
    assert_eq!(tree.read(STORE), before);
}

#[test]
fn a_journal_that_came_with_a_clone_reaches_nothing_outside() {
    for path in ["../outside.txt".into(), ".git/config".into(), std::path::PathBuf::new()] {
        let tree = repository();
        let path = if path.as_os_str().is_empty() { tree.top.join("outside.txt") } else { path };
        let record = serde_json::json!([
            { "path": path, "existed": true, "after": null },
            { "path": "other", "existed": false, "after": null },
        ]);
        tree.write_json(format!("{JOURNAL}/record.json"), &record);
        tree.write(format!("{JOURNAL}/0-old"), "planted").write(format!("{JOURNAL}/1-new"), "");
        tree.run(&["generate"]);
        assert!(!tree.path(&path).exists(), "{}", path.display());
    }
}
