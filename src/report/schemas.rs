//! Holds `reference/schemas/` to the structs that the JSON is made from. `SKILLVET_UPDATE=1` rewrites it.

use std::{env, fs};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

use super::check::CheckJson;
use super::overview::{DetectJson, OverviewJson};
use crate::audit::budget::BudgetJson;
use crate::audit::collision::CollisionsJson;
use crate::audit::distribution::{DistributionJson, ExplainJson};
use crate::audit::self_check::SelfCheckJson;
use crate::audit::synergy::SynergyJson;

fn assert_current<T: JsonSchema>(name: &str) {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    schema.insert("title".into(), format!("skillvet {name}").into());
    if let Some(version) = schema.pointer_mut("/properties/schema") {
        *version = serde_json::json!({ "const": crate::audit::SCHEMA });
    }
    let generated = format!("{:#}\n", schema.as_value());
    let path = format!("{}/reference/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("SKILLVET_UPDATE").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "{path} is out of date; run `SKILLVET_UPDATE=1 cargo test schemas`");
}

#[test]
fn the_schemas_are_those_of_the_structs() {
    assert_current::<BudgetJson>("budget");
    assert_current::<CheckJson>("check");
    assert_current::<CollisionsJson>("collisions");
    assert_current::<DetectJson>("detect");
    assert_current::<DetectJson<OverviewJson>>("report");
    assert_current::<DistributionJson>("distribution");
    assert_current::<ExplainJson>("distribution-explain");
    assert_current::<crate::audit::hosts::HostCollisionsJson>("collisions-host");
    assert_current::<SelfCheckJson>("self-check");
    assert_current::<SynergyJson>("synergy");
    assert_current::<crate::audit::contest::Contest>("why");
    assert_current::<super::inventory::release::ReleaseJson>("inventory-diff");
    assert_current::<super::sweep::SweepJson>("sweep");
    assert_current::<super::inventory::docs::CitationJson>("upstream");
}
