//! What the action makes of `check`: annotations, the summary, the upload and the exit code.

use std::path::Path;

use super::api::TAG;
use super::{LINUX, break_skill, publish, ready};

#[test]
fn a_failing_check_keeps_its_code_and_still_gives_the_summary_and_the_sarif() {
    let runner = ready();
    let file = break_skill(&runner, "my skills");
    let job =
        runner.run("check", &[("repo", "my skills")]).exits(1).logs(&format!(" file={},", file.display()));
    assert!(
        job.summary.contains("`builtin-name`") && job.summary.contains("CHECK failed"),
        "{}",
        job.summary
    );
    let [upload] = &job.uploads[..] else { panic!("{job:?}") };
    assert_eq!((job.outputs["exit-code"].as_str(), &job.outputs["sarif"]), ("1", &upload["sarif_file"]));
    assert_eq!(upload["category"], "skillvet/my skills");
    assert!(
        runner.tree.read(&upload["sarif_file"]).contains("\"my%20skills/.claude/skills/simplify/SKILL.md\"")
    );

    // All that upload-sarif does there is to ask for the commit, and to look for the files.
    let checkout = &upload["checkout_path"];
    assert_eq!(
        runner.tree.git(&["-C", checkout, "rev-parse", "HEAD"]),
        runner.tree.git(&["rev-parse", "HEAD"])
    );
    assert!(!Path::new(checkout).join(file).exists());
    assert_eq!(runner.tree.git(&["status", "--porcelain", "--ignored"]), "");
}

#[test]
fn the_upload_is_skipped_where_it_is_off_or_not_allowed() {
    let mut runner = ready();
    let head = "github.event.pull_request.head.repo.full_name";
    assert_eq!(runner.run("check", &[]).exits(0).uploads[0]["category"], "skillvet");
    let off = runner.run("check", &[("upload", "false")]).exits(0);
    assert!(off.uploads.is_empty() && Path::new(&off.outputs["sarif"]).is_file());
    runner.run("check", &[("upload", "no")]).exits(1).logs("write true or false");

    runner.variables = vec![("GITHUB_ACTOR", "dependabot[bot]")];
    assert!(runner.run("check", &[]).exits(0).uploads.is_empty());
    runner.variables.push(("GITHUB_EVENT_NAME", "pull_request"));
    runner.context.insert(head.into(), "user/skills".into());
    assert_eq!(runner.run("check", &[]).exits(0).uploads.len(), 1);
    runner.context.insert(head.into(), "visitor/skills".into());
    assert!(runner.run("check", &[]).exits(0).logs("a fork's pull request").uploads.is_empty());
}

#[test]
fn a_check_with_no_report_says_why_in_the_summary_and_uploads_nothing() {
    let runner = ready();
    let job = runner.run("check", &[("repo", "absent")]).exits(2);
    assert!(job.summary.contains("absent: not a folder") && job.uploads.is_empty(), "{job:?}");
    assert_eq!((job.outputs["exit-code"].as_str(), job.outputs["sarif"].as_str()), ("2", ""));
}

#[test]
fn args_are_words_and_nothing_more() {
    let runner = ready();
    runner.run("check", &[("args", "--threshold 0.2\n--fail-threshold 0.9\n")]).exits(0).logs("under 0.9");
    for word in ["*", "$HOME"] {
        runner.run("check", &[("args", word)]).exits(2).logs(&format!("'{word}'"));
    }
}

#[test]
fn a_summary_that_is_too_long_loses_its_notes_first_and_keeps_its_result() {
    let runner = ready();
    break_skill(&runner, "");
    let real = runner.tree.run(&["check", "--format", "markdown"]).stdout;
    let item = |severity: &str| {
        let start = real.find(&format!("- **{severity}**")).unwrap();
        let beneath = real[start..].lines().skip(1).take_while(|line| line.starts_with("  "));
        real[start..].lines().take(1).chain(beneath).flat_map(|line| [line, "\n"]).collect::<String>()
    };
    // A skillvet that prints the real report with its findings repeated, as a huge repository's would be.
    let version = &TAG[1..];
    let program = format!(
        "#!/bin/sh\ncase $* in --version) echo skillvet {version} ;; *markdown) cat ../report ;; esac\n"
    );
    publish(&runner, LINUX, &program);
    let summary = |repeated: String| {
        let report = real.replacen(&item("warning"), &(repeated.repeat(10_000) + &item("warning")), 1);
        assert!(report.len() > 1 << 20);
        runner.tree.write("../report", report);
        let summary = runner.run("check", &[]).exits(0).summary;
        assert!(summary.len() <= 1 << 20 && summary.contains("was cut"));
        assert!(summary.contains(&item("warning")) && summary.matches("CHECK failed").count() == 1);
        summary
    };
    let without_notes = summary(item("warning").replace("**warning**", "**note**"));
    assert!(!without_notes.contains("**note**") && without_notes.len() < real.len() + 200);
    assert!(summary(item("warning")).len() > 900_000);
}
