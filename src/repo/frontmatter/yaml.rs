//! YAML 1.2 into fields with their lines, within the limits on depth and alias expansion.

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Span};
use serde_json::{Map, Value};

use super::dialect::{self, Dialect};
use super::{scalar, simple};
use crate::model::{Fields, Flaw, FrontmatterField};
use crate::sys::limits;

/// Roughly what a value costs in memory besides its text.
const NODE_BYTES: usize = 8;
/// The installer takes this many uses of one anchor for an attack.
const MOST_ALIASES: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub fields: Fields,
    /// What only the installer rejects, such as a repeated key. Claude Code takes the last.
    pub objection: Option<Flaw>,
}

/// Parses a block that starts on its file's second line.
pub fn parse(source: &str, reader: Dialect) -> Result<Mapping, Flaw> {
    if source.len() > limits::FRONTMATTER_BYTES {
        return Err(Flaw::PastLimit(format!("it is over {} KiB", limits::FRONTMATTER_BYTES / 1024)));
    }
    match simple::fields(source) {
        Some(fields) => Ok(Mapping { fields, objection: None }),
        None => by_parser(source, reader),
    }
}

pub(super) fn by_parser(source: &str, reader: Dialect) -> Result<Mapping, Flaw> {
    let source = dialect::respell(source, reader);
    if let Some(line) = source.contains("...").then(|| dialect::after_document_end(&source)).flatten() {
        return Err(flaw(Marker::new(0, line, 0), "a second document starts here"));
    }
    let mut builder = Builder { lines: source.split('\n').collect(), ..Builder::default() };
    let mut documents = 0;
    for event in Parser::new_from_str(&source) {
        let (event, span) = event.map_err(|error| flaw(*error.marker(), error.info()))?;
        documents += usize::from(matches!(event, Event::DocumentStart(..)));
        match event {
            _ if documents > 1 => return Err(flaw(span.start, "a second document starts here")),
            Event::Scalar(text, style, anchor, tag) => {
                builder.check_tabs(style, span)?;
                let size = text.len() + NODE_BYTES;
                builder.spend(size)?;
                builder.finish(scalar::resolve(&text, style, tag.as_deref()), anchor, size, span.start)?
            }
            Event::Alias(anchor) => builder.alias(anchor, span.start)?,
            Event::SequenceStart(anchor, _) => builder.open(Collection::List(Vec::new()), anchor, span)?,
            Event::MappingStart(anchor, _) => {
                builder.open(Collection::Map(Members::default()), anchor, span)?
            }
            Event::SequenceEnd | Event::MappingEnd => builder.close(span.start)?,
            _ => {}
        }
    }
    Ok(builder.mapping)
}

fn flaw(at: Marker, cause: &str) -> Flaw {
    Flaw::Yaml { line: at.line() + 1, column: at.col() + 1, cause: cause.to_owned() }
}

enum Collection {
    List(Vec<Value>),
    Map(Members),
}

#[derive(Default)]
struct Members {
    values: Map<String, Value>,
    /// `1` and `"1"` are different keys to YAML, although they are one to JavaScript.
    scalar_keys: FxHashSet<Value>,
    /// The key that waits for its value.
    waiting: Option<(Value, Marker)>,
}

struct Open {
    collection: Collection,
    in_brackets: bool,
    anchor: usize,
    spent_before: usize,
    at: Marker,
}

#[derive(Clone, Default)]
struct Anchored {
    value: Value,
    size: usize,
    uses: usize,
}

#[derive(Default)]
struct Builder<'a> {
    /// The source, to check indentation that our parser lets pass and the replayed ones do not.
    lines: Vec<&'a str>,
    open: Vec<Open>,
    anchors: FxHashMap<usize, Anchored>,
    spent: usize,
    mapping: Mapping,
}

impl Builder<'_> {
    fn spend(&mut self, bytes: usize) -> Result<(), Flaw> {
        self.spent += bytes;
        if self.spent > limits::YAML_EXPANDED_BYTES {
            let limit = limits::YAML_EXPANDED_BYTES / 1024;
            return Err(Flaw::PastLimit(format!("its aliases expand to over {limit} KiB")));
        }
        Ok(())
    }

    fn line(&self, number: usize) -> &str {
        self.lines.get(number.wrapping_sub(1)).copied().unwrap_or_default()
    }

    fn check_tabs(&mut self, style: ScalarStyle, span: Span) -> Result<(), Flaw> {
        if matches!(style, ScalarStyle::Literal | ScalarStyle::Folded) {
            let tabbed =
                (span.start.line()..=span.end.line()).find(|&number| self.line(number).starts_with('\t'));
            self.note_objection(
                tabbed.map(|number| flaw(Marker::new(0, number, 0), "a tab indents this line")),
            );
        }
        let is_block_key = matches!(
            self.open.last(),
            Some(Open { collection: Collection::Map(Members { waiting: None, .. }), in_brackets: false, .. })
        );
        let mut margin = self.line(span.start.line()).chars().take(span.start.col());
        if is_block_key && margin.any(|c| c == '\t') {
            return Err(flaw(span.start, "a tab indents this key"));
        }
        Ok(())
    }

    fn note_objection(&mut self, objection: Option<Flaw>) {
        self.mapping.objection = self.mapping.objection.take().or(objection);
    }

    fn open(&mut self, collection: Collection, anchor: usize, span: Span) -> Result<(), Flaw> {
        if self.open.len() >= limits::YAML_DEPTH {
            return Err(Flaw::PastLimit(format!("it nests more than {} deep", limits::YAML_DEPTH)));
        }
        let at = span.start;
        // A block collection starts with nothing of its own, even where its first key is in brackets.
        let in_brackets = self.open.last().is_some_and(|outer| outer.in_brackets)
            || (!span.is_empty() && matches!(self.line(at.line()).chars().nth(at.col()), Some('[' | '{')));
        self.open.push(Open { collection, in_brackets, anchor, spent_before: self.spent, at });
        self.spend(NODE_BYTES)
    }

    /// Between brackets, only the last closing one may stand as far left as the key that they belong to.
    fn outdented(&self, start: Marker, end: Marker) -> Option<Flaw> {
        let margin = self.open.last().filter(|outer| !outer.in_brackets)?.at.col();
        (start.line() + 1..=end.line()).find_map(|number| {
            let line = self.line(number);
            let indent =
                line.find(|c: char| !c.is_whitespace()).filter(|&at| !line[at..].starts_with('#'))?;
            let is_closer = (number, indent) == (end.line(), end.col());
            (indent <= margin && !is_closer)
                .then(|| flaw(Marker::new(0, number, indent), "this line needs indenting"))
        })
    }

    fn close(&mut self, at: Marker) -> Result<(), Flaw> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        self.note_objection(open.in_brackets.then(|| self.outdented(open.at, at)).flatten());
        let value = match open.collection {
            Collection::List(items) => Value::Array(items),
            Collection::Map(members) => Value::Object(members.values),
        };
        self.finish(value, open.anchor, self.spent - open.spent_before, open.at)
    }

    fn alias(&mut self, anchor: usize, at: Marker) -> Result<(), Flaw> {
        let anchored = self.anchors.entry(anchor).or_default();
        anchored.uses += 1;
        let Anchored { value, size, uses } = anchored.clone();
        self.note_objection((uses == MOST_ALIASES).then(|| flaw(at, "one anchor is used too often")));
        self.spend(size)?;
        self.finish(value, 0, size, at)
    }

    /// Hands a complete value to the collection that holds it.
    fn finish(&mut self, value: Value, anchor: usize, size: usize, at: Marker) -> Result<(), Flaw> {
        if anchor != 0 {
            self.spend(size)?;
            self.anchors.insert(anchor, Anchored { value: value.clone(), size, uses: 0 });
        }
        let top_level = self.open.len() == 1;
        let members = match self.open.last_mut().map(|open| &mut open.collection) {
            None => return Ok(()),
            Some(Collection::List(items)) => {
                items.push(value);
                return Ok(());
            }
            Some(Collection::Map(members)) => members,
        };
        let Some((written, key_at)) = members.waiting.take() else {
            members.waiting = Some((value, at));
            return Ok(());
        };
        let key = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
        let repeated = !written.is_array() && !written.is_object() && !members.scalar_keys.insert(written);
        let objection = repeated.then(|| flaw(key_at, &format!("the key `{key}` is repeated")));
        if top_level {
            self.mapping.fields.0.push(FrontmatterField { key, value, line: key_at.line() + 1 });
        } else {
            members.values.insert(key, value);
        }
        self.note_objection(objection);
        Ok(())
    }
}
