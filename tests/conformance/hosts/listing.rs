//! What each host tells its model, read from the request that it sends to a stand-in.

use std::io::Write;
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use fastrand::Rng;
use serde_json::json;

use super::AGENTS;
use super::real::User;
use crate::mock_api;
use crate::support::{Tree, skill_text};

const SKILLS: usize = 60;

/// Every request is refused, which ends the host.
fn requests(listener: TcpListener) -> Receiver<String> {
    let (sender, receiver) = channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let _ = sender.send(mock_api::request(&stream).to_string());
            let _ = stream
                .write_all(b"HTTP/1.1 400 Bad Request\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}");
        }
    });
    receiver
}

/// The test has a network of its own already, and the host has to stay in that one.
fn in_this_network(offline: &Command) -> Command {
    let mut words = offline.get_args().skip_while(|word| word.to_string_lossy().starts_with("--"));
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(offline.get_current_dir().unwrap()).env_clear();
    command.envs(offline.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
}

#[test]
fn the_model_is_told_of_the_skills_and_descriptions_that_are_predicted() {
    mock_api::with_listener(|listener, address| {
        let (tree, mut rng, requests) = (Tree::new(), Rng::with_seed(1), requests(listener));
        for number in 0..SKILLS {
            let words = format!("Text-of-s{number}. {}", "It's <é> & more. ".repeat(rng.usize(..30)));
            tree.write(format!("skills/s{number}/SKILL.md"), skill_text(&format!("s{number}"), words.trim()));
        }
        for name in ["deploy", "guarded"] {
            let fields =
                "description: Ships #all-of-it\nwhen_to_use: On-a-Friday\ndisable-model-invocation: true";
            tree.write(format!("skills/{name}/SKILL.md"), format!("---\nname: {name}-it\n{fields}\n---\n"));
        }
        tree.run(&["distribution", "--host", "codex", "--fix", "--yes"]).exits(0);
        std::fs::remove_dir_all(tree.path("skills/deploy/agents")).unwrap();
        let user = User::in_empty_project(&tree, "project");
        user.add_skills(&AGENTS);

        let provider = json!({ "npm": "@ai-sdk/openai-compatible", "options": { "baseURL": address }, "models": { "m": {} } });
        tree.write_json(
            user.folder.join("opencode.json"),
            &json!({ "provider": { "mock": provider }, "model": "mock/m" }),
        );
        let settings = json!({ "security": { "auth": { "selectedType": "gemini-api-key" } }, "privacy": { "usageStatisticsEnabled": false } });
        tree.write_json(tree.home.join(".gemini/settings.json"), &settings);
        let variables = [
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_PROVIDER_BASE_URL", address),
            ("COPILOT_MODEL", "gpt-4.1"),
            ("GOOGLE_GEMINI_BASE_URL", address),
            ("GEMINI_API_KEY", "placeholder"),
            ("OPENCODE_DISABLE_MODELS_FETCH", "1"),
        ];
        let ask = |host, args: &[&str]| {
            in_this_network(&user.command(host, args)).envs(variables).output().unwrap();
            (host, requests.try_iter().collect::<String>())
        };
        for (host, prompt) in [
            ("codex", user.output(&mut user.command("codex", &["debug", "prompt-input", "hi"]))),
            ask("copilot", &["-p", "hi"]),
            ask("gemini", &["-m", "gemini-2.5-flash", "-p", "hi"]),
            ask("opencode", &["run", "--pure", "hi"]),
        ] {
            let story = |name: &str| {
                let report = tree.run(&["distribution", "--host", host, "--explain", name, "--json"]).json();
                report["skills"][0]["steps"][host].to_string()
            };
            assert!(prompt.contains("s59"), "{host} lists no skills: {prompt:.300}");
            for name in (0..SKILLS).map(|number| format!("s{number}")) {
                let told = story(&name);
                let is_unseen = told.contains("only a name") || told.contains("no description");
                assert_eq!(prompt.contains(&format!("Text-of-{name}.")), !is_unseen, "{host}, {name}");
            }
            for name in ["deploy-it", "guarded-it"] {
                assert_eq!(
                    prompt.contains(name),
                    story(name).contains("can run it unasked"),
                    "{host}, {name}"
                );
            }
            assert!(!prompt.contains("On-a-Friday") && !prompt.contains("all-of-it"), "{host}");
        }
    });
}
