//! A notation for the shape of a JSON value, which says where a value first departs from it.

use serde_json::Value;

use crate::sys::text;

pub type Keys = &'static [(&'static str, Shape)];

pub enum Shape {
    /// What it expects, in words that follow "must be", and the test of that.
    Value(&'static str, fn(&Value) -> bool),
    Word(&'static [&'static str]),
    List(&'static Shape),
    /// One value, or a list of such.
    OneOrMany(&'static Shape),
    /// An object with any keys.
    Map(&'static Shape),
    /// Required keys, then optional ones. Others are ignored.
    Object(Keys, Keys),
    /// The same, where another key is a fault.
    Closed(Keys, Keys),
    /// The first shape for a string, and the second for anything else.
    TextOr(&'static Shape, &'static Shape),
    /// An object whose key of this name picks its shape.
    Tagged(&'static str, Keys),
    /// Any other value is ignored.
    IfObject(&'static Shape),
    All(&'static [Shape]),
    /// For a shape that depends on the value.
    Chosen(fn(&Value) -> &'static Shape),
}

pub const ANY: Shape = Shape::Value("anything", |_| true);
pub const TEXT: Shape = Shape::Value("a string", Value::is_string);
pub const FILLED: Shape =
    Shape::Value("a string that is not empty", |value| value.as_str().is_some_and(|text| !text.is_empty()));
pub const TEXTS: Shape = Shape::List(&TEXT);
pub const FLAG: Shape = Shape::Value("true or false", Value::is_boolean);
pub const NUMBER: Shape = Shape::Value("a number", Value::is_number);
pub const COUNT: Shape = Shape::Value("a whole number above 0", |value| {
    value.as_f64().is_some_and(|n| n >= 1.0 && n.fract() == 0.0)
});
pub const LIST: Shape = Shape::Value("a list", Value::is_array);
pub const OBJECT: Shape = Shape::Value("an object", Value::is_object);
pub const PERSON: Shape = Shape::All(&[
    Shape::Value("an object with a `name`", Value::is_object),
    Shape::Object(&[("name", FILLED)], &[("email", TEXT), ("url", TEXT)]),
]);
pub const ADDRESS: Shape = Shape::Value("a URL", |value| {
    value.as_str().and_then(|url| url.trim().split_once(':')).is_some_and(|(scheme, rest)| {
        let host = rest.trim_start_matches('/').split('/').next().unwrap_or_default();
        scheme.starts_with(|c: char| c.is_ascii_alphabetic())
            && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
            && (!scheme.starts_with("http") || !(host.is_empty() || host.contains(' ')))
    })
});

/// Whether it is a string of one or more ASCII letters, digits and `signs`.
pub fn is_made_of(value: &Value, signs: &str) -> bool {
    let fits = |c: char| c.is_ascii_alphanumeric() || signs.contains(c);
    value.as_str().is_some_and(|text| !text.is_empty() && text.chars().all(fits))
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Problem {
    #[error("is missing")]
    Missing,
    /// With a sentence on what to write.
    #[error("is missing")]
    Lacking(String),
    #[error("must be inside `{0}`")]
    Outside(&'static str),
    #[error("is no key that Claude Code knows")]
    Unknown,
    #[error("must be {0}")]
    Expected(String),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} {problem}", self.subject())]
pub struct Mismatch {
    /// The keys and list positions that lead to the value.
    pub path: Vec<String>,
    pub problem: Problem,
}

impl Mismatch {
    pub fn of(key: &str, problem: Problem) -> Mismatch {
        Mismatch { path: vec![key.to_owned()], problem }
    }

    pub fn expected(what: impl Into<String>) -> Mismatch {
        Mismatch { path: Vec::new(), problem: Problem::Expected(what.into()) }
    }

    pub fn under(mut self, step: impl ToString) -> Mismatch {
        self.path.insert(0, step.to_string());
        self
    }

    /// The top-level key.
    pub fn key(&self) -> &str {
        self.path.first().map_or("", String::as_str)
    }

    /// The value's path in backticks, or words for the whole file.
    pub fn subject(&self) -> String {
        if self.path.is_empty() { "its content".to_owned() } else { format!("`{}`", self.path.join(".")) }
    }

    /// What to do about it, in the file that `place` names.
    pub fn remedy(&self, place: &str) -> String {
        match &self.problem {
            Problem::Missing => format!("Add {} to {place}.", self.subject()),
            Problem::Lacking(advice) => format!("Add {} to {place}. {advice}", self.subject()),
            Problem::Outside(key) => format!("In {place}, move {} inside `{key}`.", self.subject()),
            Problem::Unknown => format!("Correct or remove {} in {place}.", self.subject()),
            Problem::Expected(what) => format!("In {place}, make {} {what}.", self.subject()),
        }
    }
}

impl Shape {
    pub fn check(&self, value: &Value) -> Result<(), Mismatch> {
        let object = || value.as_object().ok_or_else(|| Mismatch::expected("an object"));
        match self {
            Shape::Value(expected, fits) => {
                fits(value).then_some(()).ok_or_else(|| Mismatch::expected(*expected))
            }
            Shape::Word(words) if words.iter().any(|word| value == word) => Ok(()),
            Shape::Word(words) => Err(one_of(words.iter().copied())),
            Shape::OneOrMany(item) if !value.is_array() => item.check(value),
            Shape::List(item) | Shape::OneOrMany(item) => {
                let mut items =
                    value.as_array().ok_or_else(|| Mismatch::expected("a list"))?.iter().enumerate();
                items.try_for_each(|(index, one)| item.check(one).map_err(|it| it.under(index)))
            }
            Shape::Map(item) => {
                object()?.iter().try_for_each(|(key, one)| item.check(one).map_err(|it| it.under(key)))
            }
            Shape::Object(required, optional) | Shape::Closed(required, optional) => {
                let (object, mut known) = (object()?, required.iter().chain(*optional));
                let missing = Vec::from_iter(required.iter().filter(|(key, _)| !object.contains_key(*key)));
                lack(&missing).map_or(Ok(()), Err)?;
                let is_stray = |key: &&String| known.clone().all(|(known, _)| known != key);
                let stray = matches!(self, Shape::Closed(..)).then(|| object.keys().find(is_stray)).flatten();
                stray.map_or(Ok(()), |key| Err(Mismatch::of(key, Problem::Unknown)))?;
                known.try_for_each(|(key, shape)| shape.check_key(value, key))
            }
            Shape::TextOr(text, other) => if value.is_string() { text } else { other }.check(value),
            Shape::Tagged(key, shapes) => {
                let words = || one_of(shapes.iter().map(|(word, _)| *word));
                let lacking = || Mismatch::of(key, Problem::Lacking(format!("It {}.", words().problem)));
                let tag = object()?.get(*key).ok_or_else(lacking)?;
                let shape = shapes.iter().find(|(word, _)| tag == word);
                shape.ok_or_else(|| words().under(key))?.1.check(value)
            }
            Shape::IfObject(shape) => object().map_or(Ok(()), |_| shape.check(value)),
            Shape::All(shapes) => shapes.iter().try_for_each(|shape| shape.check(value)),
            Shape::Chosen(choose) => choose(value).check(value),
        }
    }

    /// Checks this key of an `object`, if it has it.
    pub fn check_key(&self, object: &Value, key: &str) -> Result<(), Mismatch> {
        // A schema asks for many more keys than an object has, and comparing those is quicker than hashing these.
        let value = object.as_object().and_then(|object| object.iter().find(|(own, _)| *own == key));
        value.map_or(Ok(()), |(_, value)| self.check(value).map_err(|it| it.under(key)))
    }
}

/// Names the first of the `missing` keys, and advises on all, so that one edit will do.
fn lack(missing: &[&(&str, Shape)]) -> Option<Mismatch> {
    let ((key, shape), others) = missing.split_first()?;
    let words = if let Shape::Word(words) = shape { Some(one_of(words.iter().copied())) } else { None };
    let others = (!others.is_empty())
        .then(|| format!("Add {} beside it.", text::quoted(others.iter().map(|(key, _)| key))));
    let advice = Vec::from_iter(words.map(|it| format!("It {}.", it.problem)).into_iter().chain(others));
    Some(Mismatch::of(
        key,
        if advice.is_empty() { Problem::Missing } else { Problem::Lacking(advice.join(" ")) },
    ))
}

fn one_of<'a>(words: impl Iterator<Item = &'a str>) -> Mismatch {
    let words: Vec<String> = words.map(|word| format!("`{word}`")).collect();
    Mismatch::expected(text::list_first(usize::MAX, words).replace(" and ", " or "))
}
