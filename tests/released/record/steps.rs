//! What a person does in the scenarios that hold more than acceptances.

use super::{Released, agree_and_quit};
use crate::pty::{CTRL_C, CTRL_S, CTRL_U, TAB};
use crate::user_folders::{DRAFTS, SCANS};

/// Each row's surface, component, verdict and further flags.
const ROWS: [(&str, &str, &str, &str); 12] = [
    (
        "prune",
        "garden:shears",
        "prefer-native",
        "--integration wrap --theirs 'one clone' --ours 'every remote' --writes",
    ),
    (
        "tally",
        "garden:shears",
        "complementary",
        "--integration suggest --theirs 'counting' --ours 'cutting' --seed",
    ),
    (
        "graft",
        "garden:splice",
        "prefer-ours",
        "--integration wrap --theirs 'any branch' --ours 'a release' --writes no",
    ),
    ("seal", "garden:jar", "superseded", "--integration suggest --theirs 'signing' --ours 'labelling'"),
    ("vet", "garden:inspect", "complementary", "--theirs 'a whole branch' --ours 'one patch' --seed"),
    (
        "mulch",
        "garden:compost",
        "complementary",
        "--theirs 'one case: fresh output' --ours 'old output' --evidence 'Tried both on one folder.' \
         --evidence 'Theirs kept <old> files | ours did not.'",
    ),
    ("census", "garden:headcount", "defer", ""),
    ("scout", "garden:lookout", "prefer-ours", "--kind agent"),
    ("tally", "garden:sum", "prefer-native", "--kind command --seed"),
    ("prune", "shed:lopper", "superseded", ""),
    ("almanac", "shed:calendar", "defer", "--class session-skill --evidence 'Listed in a hosted session.'"),
    (
        "orchard",
        "shed:picker",
        "complementary",
        "--class marketplace-plugin --upstream-sha 0123456789abcdef0123456789abcdef01234567 \
         --evidence 'Read its manifest.'",
    ),
];

pub fn rulings(released: &Released) {
    for (native, component, verdict, more) in ROWS {
        rule(released, native, component, verdict, more);
    }
    released.succeeds("apply garden --yes");
    released.succeeds("dismiss --native prune --component shed:hedge --reason 'Other branches.'");
    released.succeeds("dismiss --native graft --component garden:bind --kind command --reason 'Only twigs.'");
    // Only the screen takes a reason of over 300 characters, and only the screen retires.
    let long = "Theirs signs an archive with a key, and ours presses a ring into hot wax. ".repeat(5);
    let mut screen = released.review("--native seal --component shed:wax");
    agree_and_quit(screen.sees("wax/SKILL.md").press("de").paste(long.trim_end()).press(CTRL_S));
    agree_and_quit(released.review("--native prune --component shed:lopper").sees("lopper").press("x"));

    for draft in DRAFTS {
        let mut screen = released.review(draft.pair);
        screen.sees(draft.path).press(draft.keys);
        for typed in draft.fields {
            screen.press(CTRL_U).press(typed).sees(typed).press(TAB);
        }
        assert!(screen.press(CTRL_C).ends().success());
    }
}

pub fn sweep(released: &Released) {
    for component in ["apple:pick", "birch:peel", "cedar:plane"] {
        rule(released, "prune", component, "complementary", "--theirs branches --ours trees");
    }
    released.tree.commit();
    for step in ["start", "next apple --yes", "close --merged-green"] {
        released.succeeds(&format!("sweep {step}"));
    }
    released.tree.commit();
    released.succeeds("sweep next birch --yes");
}

pub fn saved_scans(released: &Released) {
    for scan in SCANS {
        released.succeeds(&format!("synergy {scan} --save"));
    }
}

fn rule(released: &Released, native: &str, component: &str, verdict: &str, more: &str) {
    released.succeeds(&format!(
        "rule --no-capture --native {native} --component {component} --verdict {verdict} {more} \
         --reason 'Compared {native} with {component}.' --trigger '{native} changes its scope'"
    ));
}
