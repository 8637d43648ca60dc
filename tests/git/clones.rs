//! Two clones take seeded random turns at ruling, undoing, editing by hand and merging.
//!
//! Every write carries a reason that no other has. A model keeps, for each clone, the reason that each
//! pair or finding should have; after every turn the store has to say exactly that.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;

use crate::pty::{CTRL_R, CTRL_S, CTRL_U, Screen};
use crate::support::{STORE, Tree};
use crate::try_git;

/// Each has the name of a built-in, so it makes a pair and a `short-name` finding.
const SKILLS: [&str; 5] = ["batch", "debug", "loop", "simplify", "verify"];
const TURNS: usize = 24;

/// `pair NAME` or `finding NAME`, to the reason of its ruling.
type Reasons = BTreeMap<String, String>;

struct Checkout {
    tree: Tree,
    expected: Reasons,
}

fn reasons(store: &Value) -> Reasons {
    let entries = |key: &str| store[key].as_array().cloned().unwrap_or_default();
    let word = |value: &Value| value.as_str().unwrap().to_owned();
    let pairs = [entries("rows"), entries("dismissals")].concat();
    let pairs =
        pairs.iter().map(|one| (format!("pair {}", word(&one["native"]["name"])), word(&one["reason"])));
    let findings = entries("accepted");
    pairs
        .chain(findings.iter().map(|one| (format!("finding {}", word(&one["name"])), word(&one["reason"]))))
        .collect()
}

impl Checkout {
    /// A ruling by command, which counts if it is acknowledged.
    fn rule(&mut self, rng: &mut Rng, reason: &str) {
        let skill = SKILLS[rng.usize(..SKILLS.len())];
        let component = format!("garden:{skill}");
        let pair = ["--native", skill, "--component", &component];
        let (kind, args) = match rng.u8(..3) {
            0 => ("pair", [&["rule", "--verdict", "defer", "--trigger", "it changes"], &pair[..]].concat()),
            1 => ("pair", [&["dismiss"], &pair[..]].concat()),
            _ => ("finding", vec!["accept", "--repo", ".", "--rule", "short-name", "--name", skill]),
        };
        let run = self.tree.run(&[&args[..], &["--reason", reason]].concat());
        if run.code == Some(0) {
            self.expected.insert(format!("{kind} {skill}"), reason.to_owned());
        } else {
            run.says("delete that before dismissing");
        }
    }

    /// A ruling in the screen, perhaps undone and redone, with a command getting in between at some point.
    fn rule_in_the_screen(&mut self, rng: &mut Rng, reason: &str) {
        let skill = SKILLS[rng.usize(..SKILLS.len())];
        let key = format!("pair {skill}");
        let args = ["review", "--native", skill, "--component", &format!("garden:{skill}")];
        let mut screen = Screen::open(&self.tree, &args);
        screen.sees(&format!("skills/{skill}/SKILL.md")).press("5").press(CTRL_U).press(reason).sees(reason);
        let (earlier, intrusion) = (self.expected.get(&key).cloned(), rng.u8(..6));
        let mut intrude = |at, clone: &mut Checkout| {
            if intrusion == at {
                clone.rule(rng, &format!("{reason} Meanwhile."));
            }
        };
        let answers = |screen: &mut Screen, keys: &str, good: &str| {
            let shows = |screen: &Screen, text: &str| screen.prose().contains(text);
            screen
                .press(keys)
                .until("an answer", |screen| shows(screen, good) || shows(screen, "nothing was written"));
            shows(screen, good)
        };

        intrude(0, self);
        if !answers(&mut screen, CTRL_S, "nothing is done yet") {
            return;
        }
        intrude(1, self);
        if !answers(&mut screen, "y", "undoes it") {
            return;
        }
        self.expected.insert(key.clone(), reason.to_owned());
        intrude(2, self);
        if intrusion == 5 || !answers(&mut screen, "u", "Undone") {
            return;
        }
        self.expected.remove(&key);
        self.expected.extend(earlier.map(|earlier| (key.clone(), earlier)));
        intrude(3, self);
        if intrusion != 4 && answers(&mut screen, CTRL_R, "Redone") {
            self.expected.insert(key, reason.to_owned());
        }
    }

    /// Rewords one reason in the file, which is then saved by another JSON writer.
    fn edit_by_hand(&mut self, rng: &mut Rng, reason: &str) {
        let Some(old) = rng.choice(self.expected.values_mut()) else { return };
        let text = self.tree.read(STORE).replace(&format!("\"{old}\""), &format!("\"{reason}\""));
        self.tree.write_json(STORE, &serde_json::from_str(&text).unwrap()).run(&["generate"]).exits(0);
        reason.clone_into(old);
    }

    /// Merges the other clone's last commit, and keeps one side of whatever conflicts.
    fn merge(&mut self, other: &Checkout, theirs: &str, rng: &mut Rng) -> bool {
        let tree = self.tree.commit();
        tree.git(&["fetch", "--quiet", other.tree.repo.to_str().unwrap(), "main"]);
        let at = |commit: &str| {
            reasons(&serde_json::from_str(&tree.git(&["show", &format!("{commit}:{STORE}")])).unwrap())
        };
        let bases: Vec<Reasons> =
            tree.git(&["merge-base", "--all", "HEAD", theirs]).lines().map(at).collect();
        let (ours, their_reasons) = (self.expected.clone(), at(theirs));
        let is_clean = try_git(tree, &["merge", "--no-edit", theirs]).code == Some(0);
        let [kept, dropped] = sides(&tree.read(STORE));

        for key in ours.keys().chain(their_reasons.keys()) {
            let (ours, theirs) = (ours.get(key), their_reasons.get(key));
            let offered = [reasons(&kept).remove(key), reasons(&dropped).remove(key)];
            // A ruling may go only where the other side has seen it, and has since made another.
            for ruling in [ours, theirs].into_iter().flatten() {
                let was_replaced = ours != theirs && bases.iter().any(|base| base.get(key) == Some(ruling));
                assert!(offered.contains(&Some(ruling.clone())) || was_replaced, "{key} lost {ruling:?}");
            }
        }
        let chosen = if rng.bool() { kept } else { dropped };
        self.expected = reasons(&chosen);
        if !is_clean {
            tree.write_json(STORE, &chosen);
        }
        if !is_clean || bases.len() > 1 {
            tree.run(&["generate"]).exits(0);
            tree.commit();
        }
        bases.len() > 1
    }
}

/// The store with our side of every conflict, and with theirs.
fn sides(text: &str) -> [Value; 2] {
    ["<<<<<<<", "======="].map(|side| {
        let mut within = None;
        let kept = text.lines().filter(|line| {
            match line.get(..7) {
                Some(marker @ ("<<<<<<<" | "=======")) => within = Some(marker),
                Some(">>>>>>>") => within = None,
                _ => return within.is_none_or(|within| within == side),
            }
            false
        });
        serde_json::from_str(&kept.collect::<String>()).unwrap()
    })
}

fn two_clones() -> [Checkout; 2] {
    let [first, second] = [Tree::new(), Tree::new()];
    for skill in SKILLS {
        first.skill("garden", skill, "Does garden work.");
    }
    first.run(&["init"]).exits(0);
    first.commit().run(&["merge", "--install"]).exits(0);
    second.git(&["clone", "--quiet", first.commit().repo.to_str().unwrap(), "."]);
    second.run(&["merge", "--install"]).exits(0);
    [first, second].map(|tree| {
        tree.put_skillvet_on_path();
        Checkout { tree, expected: Reasons::new() }
    })
}

/// Returns how many merges had more than one common ancestor.
fn play(seed: u64) -> usize {
    let (mut rng, mut clones, mut criss_crosses) = (Rng::with_seed(seed), two_clones(), 0);
    for turn in 0..TURNS {
        clones.rotate_left(rng.usize(..2));
        let ([one, other], reason) = (&mut clones, format!("Seed {seed}, turn {turn}."));
        match rng.u8(..10) {
            0..4 => one.rule(&mut rng, &reason),
            4..6 => one.rule_in_the_screen(&mut rng, &reason),
            6 => one.edit_by_hand(&mut rng, &reason),
            // Each merges what the other had before, which gives their next merge two common ancestors.
            _ => {
                let [ours, theirs] =
                    [&*one, &*other].map(|clone| clone.tree.commit().git(&["rev-parse", "HEAD"]));
                criss_crosses += usize::from(one.merge(other, theirs.trim(), &mut rng));
                if rng.bool() {
                    other.merge(one, ours.trim(), &mut rng);
                }
            }
        }
        for Checkout { tree, expected } in &clones {
            assert_eq!(reasons(&tree.json(STORE)), *expected, "{reason}");
        }
        clones[0].tree.run(&["generate", "--check"]).exits(0);
    }
    criss_crosses
}

/// `SKILLVET_SEEDS=200` plays more of them.
#[test]
fn nothing_that_was_acknowledged_is_lost() {
    let seeds = std::env::var("SKILLVET_SEEDS").map_or(4, |count| count.parse().unwrap());
    assert!((0..seeds).map(play).sum::<usize>() > 0, "no seed made a criss-cross merge");
}
