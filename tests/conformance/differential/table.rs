//! A generator's `fields.json`, spread out into one mutation for each place and value.

use std::collections::HashMap;

use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Map, Value, json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    /// The generator gives these their meaning.
    #[serde(rename = "in")]
    places: Vec<String>,
    /// Fields that share the values. Without any, a value stands for the whole place.
    #[serde(default)]
    fields: Vec<String>,
    /// Values that cost nothing, and so cannot hide the effect of another mutation.
    #[serde(default)]
    valid: Vec<Value>,
    /// Values that are wrong, or that change what loads.
    #[serde(default)]
    odd: Vec<Value>,
    /// Leaves out null and the value of another type, which each field otherwise gets.
    #[serde(default)]
    listed_only: bool,
    /// The plain layout has the field, so it is also tried without.
    #[serde(default)]
    missing: bool,
    /// Fields to set as well, by place.
    #[serde(default)]
    with: Map<String, Value>,
}

#[derive(Clone)]
pub struct Mutation {
    pub place: String,
    pub field: String,
    /// `None` removes the field.
    pub value: Option<Value>,
    pub valid: bool,
    pub with: Map<String, Value>,
}

impl Mutation {
    pub fn apply_to(&self, document: &mut Value) {
        let Some(fields) = document.as_object_mut() else { return };
        match &self.value {
            Some(value) => fields.insert(self.field.clone(), value.clone()),
            None => fields.shift_remove(&self.field),
        };
    }

    /// The value as a file's text. A string is taken as written, so that it can be malformed.
    pub fn text(&self) -> Option<String> {
        self.value.as_ref().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    pub fn summary(&self) -> Value {
        let name = format!("{} {}", self.place, self.field);
        let mut summary = json!({ name.trim_end(): self.value.clone().unwrap_or(json!("(missing)")) });
        if !self.with.is_empty() {
            summary["with"] = json!(self.with);
        }
        summary
    }
}

impl Row {
    fn values(&self) -> Vec<(Option<Value>, bool)> {
        let mut odd = self.odd.clone();
        if !self.fields.is_empty() && !self.listed_only && self.with.is_empty() {
            let other_type = if self.valid.iter().any(Value::is_number) { json!("five") } else { json!(5) };
            odd.extend([Value::Null, other_type]);
        }
        let valid = self.valid.iter().map(|value| (Some(value.clone()), true));
        let odd = odd.into_iter().map(|value| (Some(value), false));
        valid.chain(odd).chain(self.missing.then_some((None, false))).collect()
    }
}

pub struct Table(Vec<Mutation>);

impl Table {
    /// The places take turns, so that the first few seeds visit all of them.
    pub fn parse(text: &str) -> Table {
        let mut mutations = Vec::new();
        for row in serde_json::from_str::<Vec<Row>>(text).unwrap() {
            let fields = if row.fields.is_empty() { vec![String::new()] } else { row.fields.clone() };
            for place in &row.places {
                for field in &fields {
                    mutations.extend(row.values().into_iter().map(|(value, valid)| Mutation {
                        place: place.clone(),
                        field: field.clone(),
                        value,
                        valid,
                        with: row.with.clone(),
                    }));
                }
            }
        }
        Rng::with_seed(0).shuffle(&mut mutations);
        let mut turns = HashMap::new();
        mutations.sort_by_cached_key(|one| {
            *turns.entry((one.place.clone(), one.valid)).and_modify(|turn| *turn += 1).or_insert(0)
        });
        Table(mutations)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The seed's own mutation, then up to two at random.
    /// Those are valid during the first pass over the table, so that the seed's own decides the outcome.
    pub fn draw(&self, seed: usize, rng: &mut Rng) -> Vec<&Mutation> {
        let mut drawn = vec![&self.0[seed % self.len()]];
        for _ in 0..rng.usize(..3) {
            let fits = |one: &&Mutation| {
                let is_new = drawn.iter().all(|other| other.field != one.field);
                is_new && one.with.is_empty() && (one.valid || seed >= self.len())
            };
            let candidates: Vec<&Mutation> = self.0.iter().filter(fits).collect();
            drawn.extend(rng.choice(candidates));
        }
        drawn
    }
}
