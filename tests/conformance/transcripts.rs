//! Real Claude Code writes transcripts against a mock of the API, and `why` counts what ran in them.

use serde_json::{Value, json};

use crate::mock_api::with_mock;
use crate::outside;
use crate::support::{Run, Tree};

const JOB: &str = "Polish the brass lanterns";
const SESSION: &str = "00000000-0000-4000-8000-000000000001";

/// A home with a few skills, an agent and a plugin, and a build of Claude Code that talks to the mock.
struct Household<'a> {
    tree: Tree,
    build: &'a str,
    address: &'a str,
}

impl<'a> Household<'a> {
    fn new(build: &'a str, address: &'a str) -> Household<'a> {
        let tree = Tree::new();
        let files = [
            ("skills/shine/SKILL.md", ""),
            ("skills/code-review/SKILL.md", "context: fork\n"),
            ("skills/manual/SKILL.md", "disable-model-invocation: true\n"),
            ("agents/butler.md", "name: butler\nskills: [shine]\n"),
        ];
        let text = |fields: &str| format!("---\ndescription: {JOB}\n{fields}---\nDo the work.\n");
        for (path, fields) in files {
            tree.write(tree.home.join(".claude").join(path), text(fields));
        }
        let shop = tree.top.join("shop");
        let plugins = json!([{ "name": "wb", "source": "./wb" }]);
        let marketplace = json!({ "name": "shop", "owner": { "name": "Test" }, "plugins": plugins });
        tree.write_json(shop.join(".claude-plugin/marketplace.json"), &marketplace);
        for name in ["sweep", "simplify"] {
            tree.write(shop.join(format!("wb/skills/{name}/SKILL.md")), text(&format!("name: {name}\n")));
        }
        let household = Household { tree, build, address };
        household.claude(&["plugin", "marketplace", "add", shop.to_str().unwrap()]);
        household.claude(&["plugin", "install", "wb@shop"]);
        household
    }

    fn claude(&self, args: &[&str]) {
        let mut command = self.tree.start(outside::path(self.build), args);
        command.envs(["TMPDIR", "XDG_RUNTIME_DIR"].map(|name| (name, &self.tree.top)));
        command.env("ANTHROPIC_BASE_URL", self.address).env("ANTHROPIC_AUTH_TOKEN", "placeholder");
        Run::of(command.env("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")).exits(0);
    }

    fn say(&self, request: &str, more: &[&str]) {
        let allowed = ["--permission-mode", "default", "--allowedTools", "Skill", "Agent"];
        self.claude(&[&["-p", request], more, &allowed].concat());
    }

    /// Also fails if the build wrote a row that skillvet does not know.
    fn why(&self, request: &str) -> Value {
        let home = self.tree.home.to_str().unwrap();
        let args = ["why", request, "--home", home, "--project", ".", "--no-capture", "--json"];
        let answer = self.tree.run(&args).exits(0).json();
        assert_eq!(fields(&answer["transcripts"], ["unknown_rows", "broken_rows"]), [0, 0]);
        answer
    }

    fn tally<const N: usize>(&self, request: &str, name: &str, keys: [&str; N]) -> [u64; N] {
        fields(&find(&self.why(request)["contenders"], "name", name)["use"], keys)
    }
}

fn fields<const N: usize>(value: &Value, keys: [&str; N]) -> [u64; N] {
    keys.map(|key| value[key].as_u64().unwrap_or_else(|| panic!("no {key} in {value:#}")))
}

fn find<'a>(list: &'a Value, key: &str, text: &str) -> &'a Value {
    let found = list.as_array().unwrap().iter().find(|one| one[key] == text);
    found.unwrap_or_else(|| panic!("no {text:?} in {list:#}"))
}

fn on_both_builds(test: impl Fn(Household)) {
    with_mock(|address| {
        ["CLAUDE", "CLAUDE_OLD"].into_iter().for_each(|build| test(Household::new(build, address)))
    });
}

#[test]
fn a_call_counts_for_what_ran_whatever_its_spelling() {
    on_both_builds(|home| {
        for spelling in ["shine", "wb:sweep", "sweep", "simplify", "code-review"] {
            home.say(&format!("CALL Skill {spelling}"), &[]);
        }
        for (name, called) in [("shine", 1), ("wb:sweep", 2), ("wb:simplify", 0), ("code-review", 1)] {
            assert_eq!(home.tally(JOB, name, ["called", "offered"]), [called, 5], "{name} on {}", home.build);
        }
        assert_eq!(home.tally("simplify", "simplify", ["called"]), [1]);
    });
}

#[test]
fn a_typed_command_counts_whether_it_forks_or_not() {
    on_both_builds(|home| {
        for command in ["/shine the lanterns", "/sweep", "/code-review", "/usage", "/nope"] {
            home.say(command, &[]);
        }
        for name in ["shine", "wb:sweep", "code-review"] {
            assert_eq!(home.tally(JOB, name, ["typed", "called"]), [1, 0], "{name} on {}", home.build);
        }
        assert_eq!(home.tally("show my usage and cost", "usage", ["typed"]), [1]);
    });
}

#[test]
fn a_subagents_preload_and_call_count_for_the_request() {
    on_both_builds(|home| {
        let request = format!("{JOB}: CALL Agent butler CALL Skill wb:sweep");
        home.say(&request, &[]);
        assert_eq!(home.tally(JOB, "butler", ["called", "offered"]), [1, 1]);
        assert_eq!(home.tally(JOB, "shine", ["preloaded", "called"]), [1, 0]);
        assert_eq!(home.tally(JOB, "wb:sweep", ["called", "offered"]), [1, 1]);
        let answer = home.why(&request);
        assert_eq!(
            find(&answer["past_requests"], "text", &request)["ran"],
            json!(["butler", "shine", "wb:sweep"])
        );
    });
}

#[test]
fn each_failure_has_its_cause() {
    on_both_builds(|home| {
        let overrides = json!({ "shine": "off", "code-review": "user-invocable-only" });
        let settings = json!({ "skillOverrides": overrides, "permissions": { "deny": ["Skill(wb:sweep)"] } });
        let cases = [
            ("Skill", "nope", "unknown-skill"),
            ("Agent", "nobody", "unknown-agent"),
            ("Skill", "manual", "user-only"),
            ("Skill", "shine", "switched-off"),
            ("Skill", "code-review", "switched-off"),
            ("Skill", "wb:sweep", "refused"),
        ];
        for (tool, name, cause) in cases {
            home.say(&format!("CALL {tool} {name}"), &["--settings", &settings.to_string()]);
            assert_eq!(
                find(&home.why(JOB)["failed_calls"], "name", name)["cause"],
                cause,
                "on {}",
                home.build
            );
        }
        assert_eq!(home.tally(JOB, "shine", ["failed", "called"]), [1, 0]);
    });
}

#[test]
fn a_forked_session_adds_only_what_is_new() {
    on_both_builds(|home| {
        home.say("CALL Skill shine", &["--session-id", SESSION]);
        home.say("CALL Skill wb:sweep", &["--resume", SESSION, "--fork-session"]);
        assert_eq!(fields(&home.why(JOB)["transcripts"], ["files", "conversations"]), [2, 1]);
        assert_eq!(home.tally(JOB, "shine", ["called", "offered"]), [1, 1]);
        assert_eq!(home.tally(JOB, "wb:sweep", ["called"]), [1]);
    });
}

#[test]
fn a_listing_over_budget_offers_only_names() {
    on_both_builds(|home| {
        home.say("Hello", &[]);
        home.say("Hello", &["--settings", r#"{ "env": { "SLASH_COMMAND_TOOL_CHAR_BUDGET": "100" } }"#]);
        assert_eq!(home.tally(JOB, "wb:sweep", ["offered", "name_only"]), [2, 1], "on {}", home.build);
    });
}
