use serde_json::json;

use crate::fixture::{Fixture, NONE, evidence, findings, pairs};
use crate::support::Tree;

fn report_for(body: &str) -> serde_json::Value {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep loose leaves.", body)
        .put("cups:pour", "Fill mugs.", "")
        .put("cups:wash-up", "Rinse crockery.", "")
        .put_with("cups:smash", "Break china.", "disable-model-invocation: true\n", "")
        .write("plugins/cups/agents/waiter.md", "---\nname: head-waiter\ndescription: Carries trays.\n---\n");
    tree.scan_repository()
}

#[test]
fn a_call_is_cited_at_its_line() {
    let report = report_for("Boil water.\n\nWhen it has steeped,\ninvoke `cups:pour` at once. Then rest.");
    assert_eq!(pairs(&report), ["★★★ tea:brew cups:pour"]);
    assert_eq!(evidence(&report), ["call plugins/tea/skills/brew/SKILL.md:8"]);
    assert_eq!(
        report["pairs"][0]["evidence"][0]["quote"],
        "When it has steeped, invoke `cups:pour` at once."
    );
}

#[test]
fn each_way_of_calling_is_read() {
    for (body, callee) in [
        ("Run /cups:pour.", "pour"),
        ("Use the `pour` skill.", "pour"),
        ("Hand off to **cups:pour**.", "pour"),
        ("Afterwards, run `wash-up`.", "wash-up"),
        ("```\nSkill(\"cups:pour\")\n```", "pour"),
        ("```yaml\nsubagent_type: head-waiter\n```", "head-waiter"),
        ("Ask @agent-cups:head-waiter for a tray.", "head-waiter"),
    ] {
        assert_eq!(pairs(&report_for(body)), [format!("★★★ tea:brew cups:{callee}")], "{body}");
    }
}

#[test]
fn a_mention_is_worth_less_and_an_order_of_work_sets_the_direction() {
    assert_eq!(pairs(&report_for("See also `cups:pour`.")), ["★★ tea:brew cups:pour"]);
    assert_eq!(pairs(&report_for("- **After**: cups:wash-up")), ["★★★ cups:wash-up tea:brew"]);
}

#[test]
fn plain_words_boundaries_and_lookalikes_are_not_calls() {
    for body in [
        "Now pour the water, and do the wash-up later.",
        "Not for filling mugs; that is `cups:pour`.",
        "For mugs use `cups:pour` instead.",
        "Never call `cups:pour`.",
        "Run `npm run test:unit` with `mode:agent`, and import `node:fs`.",
        "Invoke `plugin-name:skill-name`.",
        "Suppose a skill says: invoke `cups:gone`.",
        "Triggered by `mode=\"wash-up\"`.",
        "## pour\n\nTilt it.\n\n## Last\n\nEach `pour` command ends with a sip.",
        "Call std::sort, then invoke the `steep` skill with `mode:quick`.",
        "```js\nif (canAcceptTask(pour)) {}\n```",
    ] {
        let report = report_for(body);
        assert_eq!((pairs(&report), findings(&report)), (vec![], vec![]), "{body}");
    }
}

#[test]
fn a_user_only_skill_is_never_the_second_of_a_pair() {
    let report = report_for("Invoke `cups:smash`.");
    assert_eq!(pairs(&report), NONE);
    assert_eq!(findings(&report), ["warning user-only-call tea:brew -> cups:smash"]);
    assert_eq!(findings(&report_for("Tell the user to run `/cups:smash`.")), NONE);
}

#[test]
fn calls_to_one_missing_component_are_one_finding() {
    let report = report_for("Use `cups:stack`.\n\nAgain, invoke `cups:stack`.\n\nInvoke `pots:warm`.");
    assert_eq!(
        findings(&report),
        ["warning missing-call tea:brew -> cups:stack", "note missing-call tea:brew -> pots:warm"]
    );
    assert_eq!(report["findings"][0]["line"], 5);
}

#[test]
fn a_bare_name_means_the_callers_own_plugin_or_the_native_one_first() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep leaves.", "Run `wash-up`, then run `/code-review`.")
        .put("tea:wash-up", "Scrub the pot.", "")
        .put("cups:wash-up", "Rinse crockery.", "")
        .put("cups:code-review", "Read glaze marks.", "");
    assert_eq!(pairs(&tree.scan_repository()), NONE);
}

#[test]
fn an_mcp_tool_pairs_by_namespace_and_a_hook_does_not() {
    let tree = Tree::new();
    tree.put_with("tea:brew", "Steep leaves.", "allowed-tools: Read, mcp__plugin_shop_pantry__order\n", "")
        .write_json("plugins/shop/.claude-plugin/plugin.json", &json!({ "name": "shop" }))
        .write_json("plugins/shop/.mcp.json", &json!({ "pantry": { "command": "pantry" } }))
        .write_json(
            "plugins/shop/hooks/hooks.json",
            &json!({ "hooks": { "Stop": [{ "hooks": [{ "type": "prompt", "prompt": "Invoke tea:brew" }] }] } }),
        );
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["★★★ tea:brew shop:pantry"]);
    assert_eq!(report["pairs"][0]["b_kind"], "mcp");
}

#[test]
fn copies_in_several_plugins_make_one_pair() {
    let tree = Tree::new();
    tree.caller_and_callee().put("teb:brew", "Steep loose leaves.", "Then invoke `cups:pour`.");
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["★★★ tea:brew cups:pour"]);
    assert_eq!(report["pairs"][0]["a_copies"], json!(["teb:brew"]));
}

#[test]
fn a_call_between_namesakes_is_a_risk() {
    let tree = Tree::new();
    tree.put("tea:serve", "Steep leaves.", "Invoke `cups:serve`.").put("cups:serve", "Fill mugs.", "");
    let report = tree.scan_repository();
    assert_eq!(pairs(&report), ["⚠★ tea:serve cups:serve"]);
    assert_eq!(findings(&report), ["note pair-collision cups:serve + tea:serve"]);
}

#[test]
fn different_working_folders_lower_the_grade() {
    for (folder, grade) in [("~/kitchen", "★★★"), ("~/garden", "★★")] {
        let tree = Tree::new();
        tree.put_with("tea:brew", "Steep leaves.", "cwd: ~/kitchen\n", "Invoke `cups:pour`.").put(
            "cups:pour",
            "Fill mugs.",
            &format!("First `cd {folder}`."),
        );
        let report = tree.scan_repository();
        assert_eq!(pairs(&report), [format!("{grade} tea:brew cups:pour")]);
        let cited = evidence(&report).contains(&"working-folder plugins/cups/skills/pour/SKILL.md:5".into());
        assert_eq!(cited, grade == "★★");
    }
}

#[test]
fn a_call_between_alike_descriptions_is_a_risk_unless_one_names_the_other() {
    let job = "Review pull requests for bugs and style problems";
    for (ending, grade) in [(".", "⚠★"), (", through nitpick.", "★★★")] {
        let tree = Tree::new();
        tree.put("one:critique", &format!("{job}{ending}"), "Invoke `two:nitpick`.").put(
            "two:nitpick",
            job,
            "",
        );
        assert_eq!(pairs(&tree.scan_repository()), [format!("{grade} one:critique two:nitpick")]);
    }
}

#[test]
fn writing_in_the_prompt_for_an_agent_is_not_a_second_writer() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "subagent_type: waiter\nprompt: Write `order.md` for table two.").write(
        "plugins/cups/agents/waiter.md",
        "---\ndescription: Carries trays.\n---\nSave to `order.md`.\n",
    );
    assert_eq!(pairs(&tree.scan_repository()), ["★★★ tea:brew cups:waiter"]);
}

#[test]
fn what_is_ruled_out_shown_as_an_example_or_another_programs_is_no_evidence() {
    for frame in [
        "## When NOT to Use\n\n- For mugs, use `NAME`.",
        "## Don’t use this for\n\n### Mugs\n\nUse `NAME`.",
        "## Out of scope\n\n| Mugs | Use `NAME` |",
        "**When not to use**\n\nMugs differ.\n\nUse `NAME`.",
        "Do not use this skill when:\n\n- Mugs are empty.\n- They are cold. Use `NAME`.",
        "- Skip it if:\n  - you have mugs, and use `NAME`",
        "❌ You have mugs → use `NAME`",
        "When not to use\n\n- Use `NAME` for mugs.",
        "<Do_Not_Use_When>\n- You have mugs: use `NAME`\n</Do_Not_Use_When>",
        "| Need | Use instead |\n|---|---|\n| Mugs | Run `/NAME` |",
        "Steeps tea. Not for mugs. Use `NAME` for those.",
        "**Not for:** mugs. They crack. Use `NAME`.",
        "## Examples\n\nInvoke `NAME`.",
        "Example:\n\n```\nSkill(\"NAME\")\n```",
        "**Example:** invoke `NAME`.",
        "Name the skill, e.g. run `/NAME`.",
        "<example>\n\nInvoke `NAME`.\n\n</example>",
        "```markdown\nSkill(\"NAME\")\n```",
        "Run `kettle --prompt /NAME`.",
        "In Gemini, run `/NAME`.",
    ] {
        for name in ["cups:pour", "cups:stack"] {
            let report = report_for(&frame.replace("NAME", name));
            assert_eq!((pairs(&report), findings(&report)), (vec![], vec![]), "{frame}");
        }
    }
    assert_eq!(findings(&report_for("Start `gemini -y`.\n\nThen run `/scan:deps`.")), NONE);
}

#[test]
fn an_aside_ends_where_its_section_or_list_does() {
    for aside in [
        "## When not to use\n\nFor soup.\n\n## Steps\n\n",
        "**Not for**\n\n- Soup\n\n**Steps**\n\n",
        "For example:\n\n- Soup\n\n",
        "- Not for:\n  - soup\n- ",
        "<when_not_to_use>\n- Soup\n</when_not_to_use>\n\n",
        "| Need | Use instead |\n|---|---|\n| Soup | A pan |\n\n",
        "# Sample taster\n\n",
    ] {
        assert_eq!(
            pairs(&report_for(&format!("{aside}Invoke `cups:pour`."))),
            ["★★★ tea:brew cups:pour"],
            "{aside}"
        );
    }
}

#[test]
fn a_workflow_is_called_by_the_name_in_its_script() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "Run `/tea:ceremony`.\n\nRun `/tea:script`.").write(
        "plugins/tea/workflows/script.js",
        "export const meta = {\n  name: 'ceremony',\n  description: 'Serve tea.',\n}\n",
    );
    let missing = ["warning missing-call tea:brew -> tea:script"];
    assert_eq!(findings(&tree.scan_repository()), missing);
    assert_eq!(findings(&tree.install(&[("tea", true)]).scan(&[])), missing);
}

#[test]
fn a_plugins_own_components_under_one_wrong_prefix_are_one_warning() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "Run `/t:sip`.").put("tea:sip", "Drink.", "");
    assert_eq!(findings(&tree.scan_repository()), ["note missing-call tea:brew -> t:sip"]);
    let report = tree.put("tea:sip", "Drink.", "Run `/t:brew`.").scan_repository();
    assert_eq!(findings(&report), ["warning missing-call tea -> t:*"]);
    assert_eq!(report["findings"][0]["fix"], "Write `tea:` in place of `t:`.");
}

#[test]
fn a_command_is_meant_to_sound_like_what_it_starts() {
    let (tree, job) = (Tree::new(), "Review pull requests for bugs and style problems.");
    tree.write(
        "plugins/one/commands/critique.md",
        format!("---\ndescription: {job}\n---\nInvoke `two:nitpick`."),
    );
    let report = tree.put("two:nitpick", job, "").scan_repository();
    assert_eq!((pairs(&report), findings(&report)), (vec!["★★★ one:critique two:nitpick".into()], vec![]));
}

#[test]
fn a_plugins_calls_to_one_lost_component_are_one_finding() {
    let tree = Tree::new();
    tree.put("tea:brew", "Steep.", "Run `/tea:stir`.").put(
        "tea:sip",
        "Drink.",
        "You never need to run `/tea:stir`.",
    );
    assert_eq!(findings(&tree.scan_repository()), ["warning missing-call tea:brew -> tea:stir"]);
    let report = tree.put("tea:sip", "Drink.", "First run `/tea:stir`.").scan_repository();
    assert_eq!(findings(&report), ["warning missing-call tea:* -> tea:stir"]);
    assert_eq!(report["findings"][0]["paths"].as_array().unwrap().len(), 2);
}
