//! Every SARIF output against the published schema.

use serde_json::Value;

use crate::outside;
use crate::support::{Tree, skill_text};

#[test]
fn each_commands_sarif_fits_the_schema() {
    // The published pattern for language tags has a stray bracket, which is no valid regex.
    let published = std::fs::read_to_string(outside::path("SARIF")).unwrap().replace("{2}]?$", "{2}$");
    let schema: Value = serde_json::from_str(&published).unwrap();
    let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();

    let tree = Tree::new();
    for name in ["simplify", "tidy up é", "sweep"] {
        tree.skill("work", name, &"Clean up [changed] code {now}. ".repeat(60));
    }
    tree.write("plugins/ship/skills/soup/SKILL.md", "---\nname: soup\ndescription: Use when: cold\n---\n");
    tree.write(
        "plugins/ship/skills/go/SKILL.md",
        skill_text("go", "Ship it.") + "Then invoke `work:gone`.\n",
    );
    tree.run(&["init"]).exits(0);

    for command in
        ["check", "self-check --deny-new", "report", "collisions", "distribution", "synergy", "budget"]
    {
        let words: Vec<&str> = command.split(' ').chain(["--repo", ".", "--format", "sarif"]).collect();
        let sarif = tree.run(&words).json();
        assert!(!sarif["runs"][0]["results"].as_array().unwrap().is_empty(), "{command} found nothing");
        let errors: Vec<String> = validator.iter_errors(&sarif).map(|error| error.to_string()).collect();
        assert!(errors.is_empty(), "{command}: {errors:#?}");
    }
}
