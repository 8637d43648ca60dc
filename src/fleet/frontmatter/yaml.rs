//! YAML 1.2 into fields with their lines, within the limits on depth and alias expansion.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle};
use serde_json::{Map, Number, Value};

use crate::fleet::limits;
use crate::model::{Field, Fields, Flaw};

#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub fields: Fields,
    /// The installer rejects a repeated key; Claude Code takes the last.
    pub repeated_key: Option<Flaw>,
}

/// Parses a block that starts on its file's second line.
pub fn parse(source: &str) -> Result<Mapping, Flaw> {
    if source.len() > limits::FRONTMATTER_BYTES {
        return Err(Flaw::PastLimit(format!("it is over {} KiB", limits::FRONTMATTER_BYTES / 1024)));
    }
    let mut builder = Builder::default();
    let mut documents = 0;
    for event in Parser::new_from_str(source) {
        let (event, span) = event.map_err(|error| flaw(*error.marker(), error.info()))?;
        let at = span.start;
        match event {
            Event::DocumentStart(..) if documents > 0 => {
                return Err(flaw(at, "a second document starts here"));
            }
            Event::DocumentStart(..) => documents += 1,
            Event::Scalar(text, style, anchor, tag) => {
                let resolves = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let size = text.len() + NODE_BYTES;
                let value = if resolves { plain_scalar(&text) } else { Value::String(text.into_owned()) };
                builder.spend(size)?;
                builder.finish(value, anchor, size, at)?;
            }
            Event::Alias(anchor) => builder.alias(anchor, at)?,
            Event::SequenceStart(anchor, _) => builder.open(Collection::List(Vec::new()), anchor, at)?,
            Event::MappingStart(anchor, _) => builder.open(Collection::Map(Map::new(), None), anchor, at)?,
            Event::SequenceEnd | Event::MappingEnd => builder.close()?,
            _ => {}
        }
    }
    Ok(builder.mapping)
}

/// Roughly what a value costs in memory besides its text.
const NODE_BYTES: usize = 8;

fn flaw(at: Marker, cause: &str) -> Flaw {
    Flaw::Yaml { line: at.line() + 1, column: at.col() + 1, cause: cause.to_owned() }
}

/// The core schema: `yes` and `1_000` are strings; `true`, `0x1F` and `1.0` are not.
fn plain_scalar(text: &str) -> Value {
    let radix =
        |prefix, radix| text.strip_prefix(prefix).and_then(|digits| i64::from_str_radix(digits, radix).ok());
    let decimal = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ => (text.parse().ok().or_else(|| radix("0x", 16)).or_else(|| radix("0o", 8)).map(Number::from))
            .or_else(|| text.parse().ok().filter(|_| decimal).and_then(Number::from_f64))
            .map_or_else(|| Value::String(text.to_owned()), Value::Number),
    }
}

enum Collection {
    List(Vec<Value>),
    /// With the key that waits for its value.
    Map(Map<String, Value>, Option<(String, Marker)>),
}

struct Open {
    collection: Collection,
    anchor: usize,
    spent_before: usize,
    at: Marker,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: FxHashMap<usize, (Value, usize)>,
    spent: usize,
    mapping: Mapping,
}

impl Builder {
    fn spend(&mut self, bytes: usize) -> Result<(), Flaw> {
        self.spent += bytes;
        if self.spent > limits::YAML_EXPANDED_BYTES {
            let limit = limits::YAML_EXPANDED_BYTES / 1024;
            return Err(Flaw::PastLimit(format!("its aliases expand to over {limit} KiB")));
        }
        Ok(())
    }

    fn open(&mut self, collection: Collection, anchor: usize, at: Marker) -> Result<(), Flaw> {
        if self.open.len() >= limits::YAML_DEPTH {
            return Err(Flaw::PastLimit(format!("it nests more than {} deep", limits::YAML_DEPTH)));
        }
        self.open.push(Open { collection, anchor, spent_before: self.spent, at });
        self.spend(NODE_BYTES)
    }

    fn close(&mut self) -> Result<(), Flaw> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        let value = match open.collection {
            Collection::List(items) => Value::Array(items),
            Collection::Map(members, _) => Value::Object(members),
        };
        self.finish(value, open.anchor, self.spent - open.spent_before, open.at)
    }

    fn alias(&mut self, anchor: usize, at: Marker) -> Result<(), Flaw> {
        let (value, size) = self.anchors.get(&anchor).cloned().unwrap_or_default();
        self.spend(size)?;
        self.finish(value, 0, size, at)
    }

    /// Hands a complete value to the collection that holds it.
    fn finish(&mut self, value: Value, anchor: usize, size: usize, at: Marker) -> Result<(), Flaw> {
        if anchor != 0 {
            self.spend(size)?;
            self.anchors.insert(anchor, (value.clone(), size));
        }
        let top_level = self.open.len() == 1;
        match self.open.last_mut().map(|open| &mut open.collection) {
            None => {}
            Some(Collection::List(items)) => items.push(value),
            Some(Collection::Map(members, waiting)) => match waiting.take() {
                None => {
                    *waiting = Some((value.as_str().map_or_else(|| value.to_string(), str::to_owned), at))
                }
                Some((key, key_at)) => {
                    if members.contains_key(&key) {
                        let repeated = flaw(key_at, &format!("the key `{key}` is repeated"));
                        self.mapping.repeated_key.get_or_insert(repeated);
                    }
                    if top_level {
                        members.insert(key.clone(), Value::Null);
                        self.mapping.fields.0.push(Field { key, value, line: key_at.line() + 1 });
                    } else {
                        members.insert(key, value);
                    }
                }
            },
        }
        Ok(())
    }
}
