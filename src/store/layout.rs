//! JSON cut at its commas, so that one value can change while every other byte stays.

use std::fmt::{self, Display};

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::value::RawValue;

/// How a file breaks and indents its lines.
#[derive(Clone, Debug)]
pub struct JsonStyle {
    newline: &'static str,
    indent: String,
}

impl JsonStyle {
    pub fn of(text: &str) -> JsonStyle {
        let mut lines = text.trim_start().split(['\r', '\n']).skip(1);
        let member = lines.find(|line| !line.trim().is_empty()).unwrap_or_default();
        let indent = &member[..member.len() - member.trim_start().len()];
        let indent = if indent.is_empty() { "  " } else { indent };
        JsonStyle { newline: newline_of(text), indent: indent.to_owned() }
    }

    /// For text that is all on one line, and is to stay so.
    pub fn one_line() -> JsonStyle {
        JsonStyle { newline: " ", indent: String::new() }
    }

    fn line(&self, depth: usize) -> String {
        format!("{}{}", self.newline, self.indent.repeat(depth))
    }

    pub fn with_own_newlines(&self, text: &str) -> String {
        text.replace(newline_of(text), self.newline)
    }

    /// `value` as it is written `depth` levels in.
    pub fn write(&self, value: &Value, depth: usize) -> String {
        let mut bytes = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent.as_bytes());
        let mut serializer = Serializer::with_formatter(&mut bytes, formatter);
        value.serialize(&mut serializer).expect("memory takes any JSON");
        String::from_utf8_lossy(&bytes).replace('\n', &self.line(depth))
    }

    /// `text`, whose known parts read as `old`, made to read as `new`. Unknown keys stay.
    pub fn patch(&self, text: &str, old: &Value, new: &Value, depth: usize) -> String {
        let (Value::Object(old), Value::Object(new), Ok(object)) = (old, new, JsonSequence::object(text))
        else {
            return if old == new { text.to_owned() } else { self.write(new, depth) };
        };
        let mut object = object.owned();
        object.retain(|item| new.contains_key(&item.key) || !old.contains_key(&item.key));
        for (key, value) in new {
            match object.get_mut(key) {
                Some(text) => {
                    *text = self.patch(text, old.get(key).unwrap_or(&Value::Null), value, depth + 1)
                }
                None => object.insert(object.items.len(), key, self.write(value, depth + 1), self, depth),
            }
        }
        object.to_string()
    }
}

/// The line end that `text` uses first.
pub fn newline_of(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

pub fn line_breaks(text: &str) -> usize {
    text.bytes().filter(|&byte| byte == b'\n').count()
}

/// How many lines into `text` the value at the dotted `path` is, or the nearest one that exists.
pub fn lines_to(text: &str, path: &str) -> usize {
    let member = |value, key| JsonSequence::object(value).ok()?.get(key).copied();
    let found = path.split('.').fold(text, |value, key| member(value, key).unwrap_or(value));
    line_breaks(&text[..offset(text, found)])
}

/// Where `part`, which is a slice of `whole`, starts in it.
fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr() - whole.as_ptr().addr()
}

#[derive(Clone, Debug)]
pub struct JsonItem<V> {
    /// Empty in an array.
    pub key: String,
    /// The text between the previous comma or bracket and the value, key included.
    lead: String,
    pub value: V,
    /// The space between the value and its comma.
    trail: String,
}

/// An object or an array.
#[derive(Clone, Debug)]
pub struct JsonSequence<V> {
    /// The text up to and including the opening bracket.
    open: String,
    pub items: Vec<JsonItem<V>>,
    /// The text after the last value.
    close: String,
}

impl<'a> JsonSequence<&'a str> {
    pub fn object(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(|members| JsonSequence::of_members(text, members))
    }

    pub fn array(text: &'a str) -> serde_json::Result<Self> {
        let values: Vec<&RawValue> = serde_json::from_str(text)?;
        let members = values.into_iter().map(|value| (String::new(), value));
        Ok(JsonSequence::of_members(text, RawMembers(members.collect())))
    }

    pub fn owned(self) -> JsonSequence<String> {
        let values = self.values().map(|&text| text.to_owned()).collect();
        self.with_values(values)
    }

    /// The members must have been read from `text`.
    pub fn of_members(text: &'a str, RawMembers(values): RawMembers<'a>) -> Self {
        let mut end = text.len() - text.trim_start().len() + 1;
        let open = text[..end].to_owned();
        let mut items: Vec<JsonItem<&str>> = Vec::with_capacity(values.len());
        for (key, value) in values {
            let (value, start) = (value.get(), offset(text, value.get()));
            let mut lead = &text[end..start];
            if let (Some(previous), Some((trail, rest))) = (items.last_mut(), lead.split_once(',')) {
                (previous.trail, lead) = (trail.to_owned(), rest);
            }
            items.push(JsonItem { key, lead: lead.to_owned(), value, trail: String::new() });
            end = start + value.len();
        }
        JsonSequence { open, items, close: text[end..].to_owned() }
    }
}

impl<V> JsonSequence<V> {
    pub fn empty_array() -> JsonSequence<V> {
        JsonSequence { open: "[".to_owned(), items: Vec::new(), close: "]".to_owned() }
    }

    pub fn values(&self) -> impl Iterator<Item = &V> {
        self.items.iter().map(|item| &item.value)
    }

    pub fn get(&self, key: &str) -> Option<&V> {
        self.items.iter().find(|item| item.key == key).map(|item| &item.value)
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut V> {
        self.items.iter_mut().find(|item| item.key == key).map(|item| &mut item.value)
    }

    /// The same layout around other values, one for each item.
    pub fn with_values<W>(self, values: Vec<W>) -> JsonSequence<W> {
        let item = |(JsonItem { key, lead, trail, .. }, value)| JsonItem { key, lead, value, trail };
        let items = self.items.into_iter().zip(values).map(item).collect();
        JsonSequence { open: self.open, items, close: self.close }
    }

    /// Adds a value on a line of its own to a sequence that is `depth` levels in.
    pub fn insert(&mut self, index: usize, key: &str, value: V, style: &JsonStyle, depth: usize) {
        self.insert_all(vec![(index, key, value)], style, depth);
    }

    /// As `insert` for each index, key and value. Every index is into the sequence as it was before.
    pub fn insert_all(&mut self, added: Vec<(usize, &str, V)>, style: &JsonStyle, depth: usize) {
        if self.items.is_empty() && !added.is_empty() {
            self.close = style.line(depth) + self.close.trim_start();
        }
        let item = |(index, key, value): (usize, &str, V)| {
            let name = self.open.ends_with('{').then(|| format!("{}: ", Value::from(key)));
            let lead = style.line(depth + 1) + &name.unwrap_or_default();
            (index, JsonItem { key: key.to_owned(), lead, value, trail: String::new() })
        };
        let mut all: Vec<_> = added.into_iter().map(item).chain(self.items.drain(..).enumerate()).collect();
        // The sort is stable, so a new item stays before the one whose index it has.
        all.sort_by_key(|&(index, _)| index);
        self.items.extend(all.into_iter().map(|(_, item)| item));
    }

    pub fn retain(&mut self, keep: impl FnMut(&mut JsonItem<V>) -> bool) {
        let had_items = !self.items.is_empty();
        self.items.retain_mut(keep);
        if had_items && self.items.is_empty() {
            self.close = self.close.trim_start().to_owned();
        }
    }

    /// Calls `visit` on each item with the line that its value starts on, counting from `line`.
    /// `visit` returns the line that the value ends on, and so does this for the whole sequence.
    pub fn walk<'a>(
        &'a self,
        mut line: usize,
        mut visit: impl FnMut(&'a JsonItem<V>, usize) -> usize,
    ) -> usize {
        line += line_breaks(&self.open);
        for item in &self.items {
            line = visit(item, line + line_breaks(&item.lead)) + line_breaks(&item.trail);
        }
        line + line_breaks(&self.close)
    }
}

impl<V: Display> Display for JsonSequence<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.open)?;
        for (index, JsonItem { lead, value, trail, .. }) in self.items.iter().enumerate() {
            write!(f, "{lead}{value}")?;
            if index + 1 < self.items.len() {
                write!(f, "{trail},")?;
            }
        }
        f.write_str(&self.close)
    }
}

/// An object's members in order, repeated keys included.
pub struct RawMembers<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for RawMembers<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(RawMembers(Vec::new()))
    }
}

impl<'de> Visitor<'de> for RawMembers<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object at the top level")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
