//! As much of GitHub's runner as the recipes use. Steps, conditions and variables are read from the real
//! files, and whatever they use that is not here fails the test. The caches and the upload are stand-ins.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::api::{Api, REPOSITORY, TAG, TOKEN};
use crate::outside;
use crate::support::{Run, Tree};

pub const PROJECT: &str = env!("CARGO_MANIFEST_DIR");

type Names = BTreeMap<String, String>;

pub struct Runner {
    pub tree: Tree,
    pub api: Api,
    /// What the workflow has for `REF`.
    pub reference: &'static str,
    /// Variables of every step, over the usual ones.
    pub variables: Vec<(&'static str, &'static str)>,
    /// The `github` and `secrets` contexts.
    pub context: Names,
    /// Whether steps may reach the stand-in API. Without it, they have no network at all.
    pub has_loopback: bool,
}

/// What a job came to.
#[derive(Debug, Default)]
pub struct Job {
    /// That of the first step that failed.
    pub code: i32,
    pub log: String,
    pub summary: String,
    pub outputs: Names,
    /// The inputs of each upload.
    pub uploads: Vec<Names>,
    path: Vec<PathBuf>,
}

impl Job {
    #[track_caller]
    pub fn exits(self, code: i32) -> Job {
        assert_eq!(self.code, code, "{}", self.log);
        self
    }

    #[track_caller]
    pub fn logs(self, text: &str) -> Job {
        assert!(self.log.contains(text), "the log lacks {text:?}\n{}", self.log);
        self
    }
}

impl Runner {
    pub fn new() -> Runner {
        let context = [
            ("github.token", TOKEN),
            ("github.event.pull_request.head.repo.full_name", ""),
            ("secrets.SKILLVET_PIN_TOKEN", ""),
        ];
        let context = context.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
        let (tree, api) = (Tree::new(), Api::serve());
        Runner { tree, api, reference: TAG, variables: Vec::new(), context, has_loopback: true }
    }

    /// Where the runner unpacks the action's repository, with a small stand-in for its source.
    pub fn source(&self) -> PathBuf {
        let source = self.tree.top.join("work dir/_actions").join(REPOSITORY).join(self.reference);
        if !source.exists() {
            for file in ["Cargo.lock", "src/main.rs", "assets/words.txt", "reference/pairs.json"] {
                self.tree.write(source.join(file), "");
            }
            for part in [".github", "Cargo.toml"] {
                self.copy(&Path::new(PROJECT).join(part), &source.join(part));
            }
        }
        source
    }

    /// Runs a recipe on a fresh machine, with more inputs for each of its actions. Only the caches remain.
    pub fn run(&self, recipe: &str, inputs: &[(&str, &str)]) -> Job {
        for folder in [self.temp(), self.tree.home.clone()] {
            let _ = fs::remove_dir_all(&folder);
            fs::create_dir_all(folder).unwrap();
        }
        let workflow = yaml(&Path::new(PROJECT).join(format!("reference/recipes/{recipe}.yml")));
        let mut job = Job::default();
        for step in workflow["jobs"][recipe]["steps"].as_array().unwrap() {
            let uses = step["uses"].as_str().unwrap();
            if job.code != 0 || uses.starts_with("actions/checkout@") {
                continue;
            }
            let action = uses.strip_prefix("OWNER/REPOSITORY/").unwrap().strip_suffix("@REF").unwrap();
            let mut given = expanded(&step["with"], &self.context);
            given.extend(inputs.iter().map(|(name, value)| (name.to_string(), value.to_string())));
            self.composite(&self.source().join(action), given, &mut job);
        }
        job
    }

    fn composite(&self, folder: &Path, mut given: Names, job: &mut Job) {
        let (action, mut names) = (yaml(&folder.join("action.yml")), self.context.clone());
        for (name, input) in action["inputs"].as_object().unwrap() {
            let value = given.remove(name).unwrap_or_else(|| expand(&input["default"], &names));
            names.insert(format!("inputs.{name}"), value);
        }
        assert!(given.is_empty(), "no such input: {given:?}");
        for step in action["runs"]["steps"].as_array().unwrap() {
            let condition = step["if"].as_str().unwrap_or("'true'");
            let may_run = job.code == 0 || condition.contains("!cancelled()");
            if !may_run || evaluate(condition, &names).is_empty() {
                continue;
            }
            let outputs = match step["uses"].as_str() {
                Some(uses) => self.stand_in(uses, expanded(&step["with"], &names), job),
                None => self.script(step, folder, &names, job),
            };
            let id = step["id"].as_str().unwrap_or_default();
            names.extend(
                outputs.into_iter().map(|(name, value)| (format!("steps.{id}.outputs.{name}"), value)),
            );
        }
        let outputs = action["outputs"].as_object().into_iter().flatten();
        job.outputs.extend(outputs.map(|(name, output)| (name.clone(), expand(&output["value"], &names))));
    }

    fn script(&self, step: &Value, action: &Path, names: &Names, job: &mut Job) -> Names {
        let (tree, script) = (&self.tree, step["run"].as_str().unwrap());
        assert!(step["shell"] == "bash" && !script.contains("${{"), "inputs go through env: {step}");
        let args = ["--noprofile", "--norc", "-eo", "pipefail", "-c", script];
        let bash = Path::new("/bin/bash");
        let mut command =
            if self.has_loopback { tree.start(bash, &args) } else { outside::offline(tree, bash, &args) };
        let files =
            ["GITHUB_OUTPUT", "GITHUB_PATH", "GITHUB_STEP_SUMMARY"].map(|name| (name, tree.top.join(name)));
        files.iter().for_each(|(_, file)| _ = tree.write(file, ""));
        let usual = [tree.bin.clone(), outside::path("NODE"), "/usr/bin".into(), "/bin".into()];
        command.env("PATH", std::env::join_paths(job.path.iter().rev().chain(&usual)).unwrap());
        command.envs(files.clone()).env("GITHUB_ACTION_PATH", action).env("RUNNER_TEMP", self.temp());
        command.env("GITHUB_API_URL", &self.api.address).env("HF_ENDPOINT", &self.api.files_address);
        command.envs([
            ("RUNNER_OS", "Linux"),
            ("RUNNER_ARCH", "X64"),
            ("GITHUB_REPOSITORY", "user/skills"),
            ("GITHUB_EVENT_NAME", "push"),
            ("GITHUB_ACTOR", "user"),
            ("SKILLVET_TIMEOUT", "120"),
        ]);
        let run = Run::of(command.envs(self.variables.clone()).envs(expanded(&step["env"], names)));
        job.log += &(run.stdout + &run.stderr);
        job.code = if job.code == 0 { run.code.unwrap() } else { job.code };
        let [outputs, path, summary] = files.map(|(_, file)| tree.read(file));
        job.path.extend(path.lines().map(PathBuf::from));
        job.summary += &summary;
        let outputs = outputs.lines().map(|line| line.split_once('=').unwrap());
        outputs.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
    }

    fn stand_in(&self, uses: &str, with: Names, job: &mut Job) -> Names {
        let cached = || self.tree.top.join("caches").join(&with["key"]);
        match uses.split_once('@').unwrap().0 {
            "actions/cache/restore" if cached().exists() => {
                self.copy(&cached(), Path::new(&with["path"]));
                return [("cache-hit".to_owned(), "true".to_owned())].into();
            }
            "actions/cache/restore" => {}
            "actions/cache/save" => {
                assert!(!cached().exists(), "a cache cannot be saved twice");
                self.copy(Path::new(&with["path"]), &cached());
            }
            "github/codeql-action/upload-sarif" => job.uploads.push(with),
            other => panic!("no stand-in for {other}"),
        }
        Names::new()
    }

    fn copy(&self, from: &Path, to: &Path) {
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        Run::of(self.tree.start("/bin/cp", &["-RT"]).args([from, to])).exits(0);
    }

    fn temp(&self) -> PathBuf {
        self.tree.top.join("work dir/_temp")
    }
}

fn yaml(file: &Path) -> Value {
    yaml_serde::from_str(&fs::read_to_string(file).unwrap()).unwrap()
}

fn expanded(map: &Value, names: &Names) -> Names {
    map.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), expand(value, names))).collect()
}

fn expand(value: &Value, names: &Names) -> String {
    match value.as_str() {
        Some(text) if text.contains("${{") => evaluate(text, names),
        Some(text) => text.to_owned(),
        None => value.to_string(),
    }
}

/// An expression without brackets. False is the empty text.
fn evaluate(expression: &str, names: &Names) -> String {
    let expression = expression.trim_start_matches("${{").trim_end_matches("}}").trim();
    let sides = |operator: &str| {
        expression.split_once(operator).map(|(left, right)| (evaluate(left, names), evaluate(right, names)))
    };
    let truth = |holds: bool| if holds { "true" } else { "" }.to_owned();
    if let Some((left, right)) = sides("||") {
        if left.is_empty() { right } else { left }
    } else if let Some((left, right)) = sides("&&") {
        if left.is_empty() { left } else { right }
    } else if let Some((left, right)) = sides("!=") {
        truth(left != right)
    } else if let Some(quoted) = expression.strip_prefix('\'') {
        quoted.strip_suffix('\'').unwrap().to_owned()
    } else if expression == "!cancelled()" {
        truth(true)
    } else {
        let unset = || expression.starts_with("steps.").then(String::new);
        names.get(expression).cloned().or_else(unset).unwrap_or_else(|| panic!("unknown: {expression}"))
    }
}
