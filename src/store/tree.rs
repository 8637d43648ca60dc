//! JSON read for checking. Unlike `serde_json::Value` it borrows its text and refuses a repeated key.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

#[derive(Debug)]
pub enum JsonNode<'a> {
    Null,
    Flag,
    Number,
    Text(Cow<'a, str>),
    List(Vec<JsonNode<'a>>),
    Object(Vec<(Cow<'a, str>, JsonNode<'a>)>),
}

impl JsonNode<'_> {
    pub fn get(&self, key: &str) -> Option<&Self> {
        let JsonNode::Object(members) = self else { return None };
        members.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// The string at a dotted path.
    pub fn text_at(&self, path: &str) -> Option<&str> {
        match path.split('.').try_fold(self, JsonNode::get)? {
            JsonNode::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn noun(&self) -> &'static str {
        match self {
            JsonNode::Null => "null",
            JsonNode::Flag => "a boolean",
            JsonNode::Number => "a number",
            JsonNode::Text(_) => "a string",
            JsonNode::List(_) => "an array",
            JsonNode::Object(_) => "an object",
        }
    }
}

/// A key that occurs more than once.
pub fn repeated<'a>(keys: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let mut keys: Vec<&str> = keys.collect();
    keys.sort_unstable();
    keys.windows(2).find(|two| two[0] == two[1]).map(|two| two[0])
}

impl<'de> Deserialize<'de> for JsonNode<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = JsonNode<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Null)
    }

    fn visit_bool<E>(self, _: bool) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Flag)
    }

    fn visit_i64<E>(self, _: i64) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Number)
    }

    fn visit_u64<E>(self, _: u64) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Number)
    }

    fn visit_f64<E>(self, _: f64) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Number)
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Text(Cow::Borrowed(text)))
    }

    fn visit_str<E>(self, text: &str) -> Result<JsonNode<'de>, E> {
        Ok(JsonNode::Text(Cow::Owned(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<JsonNode<'de>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(JsonNode::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<JsonNode<'de>, A::Error> {
        let mut members = Vec::new();
        while let Some((JsonNode::Text(key), value)) = map.next_entry()? {
            members.push((key, value));
        }
        match repeated(members.iter().map(|(key, _)| key.as_ref())) {
            Some(key) => Err(A::Error::custom(format_args!("duplicate key `{key}` in the object that ends"))),
            None => Ok(JsonNode::Object(members)),
        }
    }
}
