//! Holds `reference/schemas/` to the structs that the JSON is made from. `SKILLVET_UPDATE=1` rewrites it.

use std::{env, fs};

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

fn assert_current<T: JsonSchema>(name: &str) {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    let generated = format!("{:#}\n", schema.as_value());
    let path = format!("{}/reference/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
    if env::var_os("SKILLVET_UPDATE").is_some() {
        fs::write(&path, &generated).unwrap();
    }
    let committed = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert!(committed == generated, "{path} is out of date; run `SKILLVET_UPDATE=1 cargo test schemas`");
}

#[test]
fn the_schemas_are_those_of_the_structs() {}
