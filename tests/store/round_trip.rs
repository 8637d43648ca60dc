//! However a store was saved, a ruling adds its own entry and changes no other byte.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::fixture::*;
use crate::support::STORE;

/// JSON with keys in any order, and white space and escapes wherever they are allowed.
fn scrawl(value: &Value, dice: &mut fastrand::Rng) -> String {
    let gap = |dice: &mut fastrand::Rng| dice.choice(["", "", " ", "\n", "\r\n\t", "\n    "]).unwrap();
    let (brackets, mut parts): (_, Vec<String>) = match value {
        Value::Array(items) => (["[", "]"], items.iter().map(|item| scrawl(item, dice)).collect()),
        Value::Object(members) => {
            let member =
                |(key, value): (&String, _)| format!("{}:{}", scrawl(&json!(key), dice), scrawl(value, dice));
            (["{", "}"], members.iter().map(member).collect())
        }
        Value::String(text) if dice.u8(..8) == 0 => {
            return format!(
                "\"{}\"",
                text.encode_utf16().map(|unit| format!("\\u{unit:04X}")).collect::<String>()
            );
        }
        scalar => return format!("{}{scalar}{}", gap(dice), gap(dice)),
    };
    if value.is_object() {
        dice.shuffle(&mut parts);
    }
    format!("{}{}{}{}{}", gap(dice), brackets[0], parts.join(","), gap(dice), brackets[1])
}

fn encode(text: &str, encoding: usize) -> Vec<u8> {
    let units = || std::iter::once(0xfeff).chain(text.encode_utf16());
    match encoding {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        2 => units().flat_map(u16::to_le_bytes).collect(),
        _ => units().flat_map(u16::to_be_bytes).collect(),
    }
}

/// Whether `after` is `before` with one run of bytes put in.
fn is_one_insertion(before: &[u8], after: &[u8]) -> bool {
    let shared_start = before.iter().zip(after).take_while(|(a, b)| a == b).count();
    after.len() > before.len() && after.ends_with(&before[shared_start..])
}

fn any_json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(json!(null)),
        any::<i64>().prop_map(Value::from),
        any::<String>().prop_map(Value::from)
    ];
    leaf.prop_recursive(3, 8, 3, |inner| {
        let object =
            prop::collection::vec(("x[,:\"{}a-z]{0,4}", inner.clone()), 0..3).prop_map(Value::from_iter);
        prop_oneof![prop::collection::vec(inner, 0..3).prop_map(Value::from), object]
    })
}

proptest! {
    #![proptest_config(Config { cases: 32, max_shrink_iters: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_ruling_is_one_insertion(
        entries in prop::collection::btree_map("[a-z]{1,6}", ("\\PC{0,20}x.{0,20}", any_json(), any::<bool>()), 0..6),
        note in any_json(),
        seed: u64,
        encoding in 0..4_usize,
    ) {
        let (mut rows, mut dismissals) = (Vec::new(), vec![dismissal("tally", "hoe")]);
        for (name, (reason, unknown, is_row)) in entries {
            let changes = [("reason", json!(reason)), ("x", unknown.clone()), ("component.x", unknown)];
            match is_row {
                true => rows.push(with(row(&name, "shears"), &changes)),
                false => dismissals.push(with(dismissal(&name, "shears"), &changes)),
            }
        }
        let store = with(store(&rows, &dismissals), &[("note", note)]);
        let before = encode(&scrawl(&store, &mut fastrand::Rng::with_seed(seed)), encoding);
        let tree = garden(&store);
        tree.write(STORE, &before).run(&dismiss("garden:shears", "Nothing alike.")).exits(0);

        let after = std::fs::read(tree.path(STORE)).unwrap();
        prop_assert!(is_one_insertion(&before, &after), "{}", String::from_utf8_lossy(&after));
        let counts = format!("({} row(s), {} dismissal(s))", rows.len(), dismissals.len() + 1);
        tree.run(&["generate", "--check"]).exits(0).prints(&counts);
    }
}

#[test]
fn a_new_entry_takes_the_files_indent_and_line_ends() {
    let tree = generated(&[]);
    tree.write(STORE, "{\r\n\t\"schema\": 1,\r\n\t\"rows\": []\r\n}");
    tree.run(&dismiss("garden:shears", "No.")).exits(0);
    let expected = format!("{:#}", tree.json(STORE)).replace("  ", "\t").replace('\n', "\r\n");
    assert_eq!(tree.read(STORE), expected);
}
