use crate::harness::*;
use crate::plugins::Fixture;
use crate::support::{Tree, skill_text};

const REPOSITORY: &str = "synergy --repo .";
const INSTALLED: &str = "synergy";
const BREW: &str = "plugins/tea/skills/brew/SKILL.md";
const POUR: &str = "plugins/cups/skills/pour/SKILL.md";
const WAITER: &str = "plugins/tea/agents/waiter.md";
const USER_ONLY: &str = "disable-model-invocation: true\n";

/// `tea:brew` with this body, beside `cups:pour` with these fields.
fn calling(body: &str, fields: &str) -> Tree {
    tree(|tree| {
        tree.put("tea:brew", "Steep loose leaves.", body).put_with("cups:pour", "Fill mugs.", fields, "")
    })
}

/// The agent `tea:waiter`, which preloads `skill`.
fn preloading(skill: &str, fields: &str) -> Tree {
    changed(calling("", fields), |tree| tree.agent("tea:waiter", &format!("skills: [{skill}]\n")))
}

fn installed(plugins: &[(&str, bool)]) -> Tree {
    tree(|tree| tree.caller_and_callee().install(plugins))
}

cases!(
    #[rule = "missing-call"]
    fn the_plugin_that_is_called_is_installed(rule: Rule) {
        rule.found(installed(&[("tea", true)]), INSTALLED)
            .edit("Install the plugin", |tree| _ = tree.install(&[("tea", true), ("cups", true)]))
            .works();
    }

    #[rule = "missing-call"]
    fn a_call_is_corrected_or_taken_out(rule: Rule) {
        let call = "Then invoke `cups:fill`.";
        for (words, new) in
            [("Write the name that replaced", "Then invoke `cups:pour`."), ("take the call out", "")]
        {
            rule.found(calling(call, ""), REPOSITORY).replace(words, BREW, call, new).works();
        }
    }

    #[rule = "missing-call"]
    fn an_old_prefix_is_replaced(rule: Rule) {
        let tree = changed(calling("Invoke `old:sip`. Then invoke `old:stir`.", ""), |tree| {
            tree.put("tea:sip", "Drink.", "").put("tea:stir", "Mix.", "")
        });
        rule.found(tree, REPOSITORY).replace("Write `tea:` in place of `old:`", BREW, "old:", "tea:").works();
    }

    #[rule = "missing-call"]
    fn a_path_gives_way_to_a_name(rule: Rule) {
        rule.found(preloading("skills/brew", ""), CHECK)
            .replace("Write `tea:brew` in place of `skills/brew`", WAITER, "skills/brew", "tea:brew")
            .works();
    }

    #[rule = "missing-call"]
    fn an_unknown_skill_is_added_or_taken_out(rule: Rule) {
        rule.found(preloading("sip", ""), CHECK)
            .edit("add that skill", |tree| _ = tree.put("tea:sip", "Drink.", ""))
            .works();
        rule.found(preloading("sip", ""), CHECK).replace("take it out", WAITER, "sip", "").works();
    }

    #[rule = "call-to-builtin"]
    fn the_plugins_name_goes_in_front(rule: Rule) {
        let tree = changed(calling("Then run `/simplify`.", ""), |tree| {
            tree.put("tea:simplify", "Thin the blend.", "")
        });
        rule.found(tree, CHECK)
            .replace("Write `/tea:simplify` in place of `/simplify`", BREW, "/simplify", "/tea:simplify")
            .works();
    }

    #[rule = "disabled-call"]
    fn the_caller_is_disabled_too(rule: Rule) {
        rule.found(installed(&[("tea", true), ("cups", false)]), INSTALLED)
            .edit("disable the caller too", |tree| _ = tree.install(&[("tea", false), ("cups", false)]))
            .removing(&["tea:brew"])
            .works();
    }

    #[rule = "disabled-call"]
    fn a_skill_is_switched_on_again(rule: Rule) {
        let tree = tree(|tree| {
            tree.write(
                ".claude/agents/waiter.md",
                "---\nname: waiter\ndescription: Serves.\nskills: [pour]\n---\n",
            )
            .write(".claude/skills/pour/SKILL.md", skill_text("pour", "Fill mugs."))
            .write(".claude/settings.json", r#"{ "skillOverrides": { "pour": "off" } }"#)
        });
        rule.found(tree, INSTALLED)
            .write("Take `pour` out of `skillOverrides`", ".claude/settings.json", "{}")
            .works();
    }

    #[rule = "user-only-call"]
    fn the_caller_asks_the_user(rule: Rule) {
        rule.found(calling("Then invoke `cups:pour`.", USER_ONLY), REPOSITORY)
            .replace("ask the user to run it", BREW, "invoke", "ask the user to run")
            .works();
    }

    #[rule = "user-only-call"]
    fn the_model_may_start_the_skill(rule: Rule) {
        rule.found(calling("Then invoke `cups:pour`.", USER_ONLY), REPOSITORY)
            .replace("remove `disable-model-invocation`", POUR, USER_ONLY, "")
            .works();
    }

    #[rule = "user-only-call"]
    fn an_agent_preloads_only_what_it_can(rule: Rule) {
        let case = || rule.found(preloading("cups:pour", USER_ONLY), CHECK);
        case().replace("Remove `disable-model-invocation` from `cups:pour`", POUR, USER_ONLY, "").works();
        case().replace("take it off the list", WAITER, "cups:pour", "").works();
    }

    #[rule = "pair-shared-write"]
    fn one_writer_takes_another_path(rule: Rule) {
        let body = "Write `order.md` now.";
        rule.found(
            tree(|tree| tree.put("tea:brew", "Steep.", body).put("cups:pour", "Fill.", body)),
            REPOSITORY,
        )
        .replace("another path than `order.md`", POUR, "order.md", "bill.md")
        .works();
    }
);
