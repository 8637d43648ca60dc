//! `sweep` with the real gh, which talks over a Unix socket to a stand-in for GitHub.
//!
//! The stand-in has `org/garden` and its fork `me/garden`, and at most one pull request.

use std::io::Write;
use std::os::unix::net::UnixListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

use crate::garden::{SPLIT, garden, rule};
use crate::support::{Run, Tree};
use crate::{mock_api, outside};

const URL: &str = "https://github.com/org/garden/pull/7";

/// The pull request, which is null until gh creates it.
type Request = Arc<Mutex<Value>>;

fn answer(asked: &Value, request: &mut Value) -> Value {
    let (query, variables) = (asked["query"].as_str().unwrap_or_default(), &asked["variables"]);
    let (input, owner) = (&variables["input"], variables["owner"].as_str().unwrap_or_default());
    let branch = [&variables["headBranch"], &variables["headRefName"]];
    let is_found = owner == "org" && !request.is_null() && branch.contains(&&request["headRefName"]);
    let name = query
        .split([' ', '\t', '\n', '(', '{'])
        .skip_while(|word| !matches!(*word, "query" | "mutation"))
        .nth(1);
    let data = match name.unwrap_or_default() {
        "RepositoryInfo" => json!({ "repository": {
            "id": owner, "name": "garden", "owner": { "login": owner }, "defaultBranchRef": { "name": "main" },
            "url": format!("https://github.com/{owner}/garden"), "viewerPermission": "READ",
        } }),
        "PullRequestList" | "PullRequestForBranch" => {
            json!({ "repository": { "pullRequests": { "nodes": Vec::from_iter(is_found.then_some(&request)) } } })
        }
        "PullRequestByNumber" => json!({ "repository": { "pullRequest": request } }),
        "PullRequestStatusChecks" => json!({ "node": request }),
        "PullRequestCreate" => {
            let head = input["headRefName"].as_str().unwrap();
            let (from, branch) = head.split_once(':').unwrap_or(("org", head));
            *request = json!({
                "id": "7", "number": 7, "url": URL, "state": "OPEN", "repositoryId": input["repositoryId"],
                "baseRefName": input["baseRefName"], "headRefName": branch,
                "headRepositoryOwner": { "login": from }, "isCrossRepository": from != "org",
            });
            json!({ "createPullRequest": { "pullRequest": request } })
        }
        "PullRequestProjectItems" => json!({}),
        "PullRequestUpdate" => {
            request["baseRefName"] = input["baseRefName"].clone();
            json!({})
        }
        // gh asks the schema which features the server has.
        _ if query.contains("__type") => {
            let has_events = json!({ "WorkflowRun": { "fields": [{ "name": "event" }] } });
            if query.contains("WorkflowRun") { has_events } else { json!({}) }
        }
        _ => return json!({ "errors": [{ "message": format!("not in the stand-in: {query}") }] }),
    };
    json!({ "data": data })
}

/// A unit that is open on `develop`. Each remote is a name and an owner, and is pushed to a folder.
fn opened(remotes: &[(&str, &str)]) -> (Tree, Request) {
    let (tree, request) = (garden(), Request::default());
    rule(&tree, "prune", "complementary", SPLIT);
    tree.commit().git(&["switch", "--quiet", "--create", "develop"]);
    for (name, owner) in remotes {
        let folder = format!("../{owner}.git");
        tree.git(&["init", "--quiet", "--bare", &folder]);
        tree.git(&["remote", "add", name, &format!("https://github.com/{owner}/garden.git")]);
        tree.git(&["remote", "set-url", "--push", name, &folder]);
    }
    tree.run(&["sweep", "start"]).exits(0);
    tree.run(&["sweep", "next", "--yes"]).exits(0);

    let socket = tree.top.join("socket");
    let (listener, shared) = (UnixListener::bind(&socket).unwrap(), Arc::clone(&request));
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let body = answer(&mock_api::request(&stream), &mut shared.lock().unwrap());
            let _ = write!(
                stream,
                "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n{body}"
            );
        }
    });
    let config = format!("version: \"1\"\nhttp_unix_socket: {}\n", socket.display());
    tree.write(tree.home.join(".config/gh/config.yml"), config)
        .link(tree.bin.join("gh"), outside::path("GH"));
    (tree, request)
}

fn sweep(tree: &Tree, args: &[&str]) -> Run {
    let mut command = outside::offline(tree, crate::support::BINARY.as_ref(), &["sweep"]);
    Run::of(command.args(args).env("GH_TOKEN", "stand-in").env("DO_NOT_TRACK", "1"))
}

/// Merges it, with these runs of the check `ci`, oldest first: each an event and a conclusion.
fn merge(request: &Request, runs: &[(&str, &str)]) {
    let run = |(minute, (event, conclusion)): (usize, &(&str, &str))| {
        json!({
            "__typename": "CheckRun", "name": "ci", "status": "COMPLETED", "conclusion": conclusion,
            "startedAt": format!("2026-01-02T10:0{minute}:00Z"),
            "checkSuite": { "workflowRun": { "event": event, "workflow": { "name": "CI" } } },
        })
    };
    let contexts = json!({ "nodes": Vec::from_iter(runs.iter().enumerate().map(run)) });
    let mut request = request.lock().unwrap();
    request["state"] = json!("MERGED");
    request["statusCheckRollup"] =
        json!({ "nodes": [{ "commit": { "statusCheckRollup": { "contexts": contexts } } }] });
}

#[test]
fn a_forks_request_goes_upstream_is_found_again_and_closes_on_its_newest_checks() {
    let (tree, request) = opened(&[("origin", "me"), ("upstream", "org")]);
    let field = |pointer: &str| request.lock().unwrap().pointer(pointer).unwrap().clone();
    sweep(&tree, &["pr"]).exits(0).prints(&format!("opened {URL}"));
    assert_eq!(
        ["/repositoryId", "/headRepositoryOwner/login", "/baseRefName"].map(field),
        ["org", "me", "develop"]
    );
    sweep(&tree, &["pr"]).exits(0).prints("already open, for develop");
    sweep(&tree, &["pr", "--base", "main"]).exits(0);
    assert_eq!(field("/baseRefName"), "main");
    sweep(&tree, &["close"]).exits(1).says("is open, not merged");

    merge(&request, &[("push", "SUCCESS"), ("push", "CANCELLED")]);
    sweep(&tree, &["close"]).exits(1).says("ci (cancelled)");
    merge(&request, &[("push", "FAILURE"), ("pull_request", "SUCCESS")]);
    sweep(&tree, &["close"]).exits(1).says("ci (failure)");
    merge(&request, &[("push", "CANCELLED"), ("push", "SUCCESS")]);
    sweep(&tree, &["close"]).exits(0).prints("1 check green");
}

#[test]
fn a_request_within_one_repository_names_no_owner() {
    let (tree, request) = opened(&[("origin", "org")]);
    outside::skillvet(&tree, &["sweep", "pr"]).exits(1).says("gh auth login");
    sweep(&tree, &["pr"]).exits(0).prints("opened");
    assert_eq!(request.lock().unwrap()["isCrossRepository"], false);
    merge(&request, &[]);
    sweep(&tree, &["pr"]).exits(0).prints("already merged");
    sweep(&tree, &["close", "--pr", "7"]).exits(0).prints("no checks to pass");
}
