//! Surfaces and components as the texts that are ranked.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::bake;
use crate::model::{Component, Document, Surface};
use crate::rank::{self, Text};

/// A description of fewer words says too little, and the body's opening is read with it.
const THIN: usize = 6;
/// How far into a body its opening is looked for.
const OPENING_BYTES: usize = 1000;

/// Whoever wrote the description, the catalogue's summary and the usual requests stand beside it.
pub fn of_surface(surface: &Surface) -> Text {
    let summary = surface.summary.as_deref().filter(|&summary| summary != surface.description);
    let mut wordings: Vec<String> = summary.into_iter().map(str::to_owned).collect();
    wordings.extend(rank::requests(&surface.name).map(str::to_owned));
    Text {
        name: surface.name.clone(),
        is_built_in: true,
        aliases: surface.aliases.clone(),
        group: String::new(),
        description: surface.description.clone(),
        wordings,
    }
}

pub fn of_component(component: &Component) -> Text {
    of_document(&component.id.plugin, &component.id.name, &component.file.document)
}

/// What the model chooses by, before it has read a body. `plugin` is empty for a skill that belongs to none.
/// What was baked is left out.
pub fn of_description(plugin: &str, name: &str, document: &Document) -> Text {
    // With no description the body's first line stands in, and that may be ours.
    let is_described = document.fields.text("description").is_some();
    let described = if is_described { Cow::Borrowed(document) } else { bake::unbaked(document) };
    let mut description = bake::strip(&described.description()).into_owned();
    if let Some(when) = document.when_to_use() {
        description = format!("{description}\n\n{}", bake::strip(&when));
    }
    Text { name: name.to_owned(), group: plugin.to_owned(), description, ..Text::default() }
}

/// The same, with the body's opening where the description is thin.
pub fn of_document(plugin: &str, name: &str, document: &Document) -> Text {
    let text = of_description(plugin, name, document);
    let description = &text.description;
    // Scripts without spaces have few words however much they say, hence the bytes.
    let thin = description.split_whitespace().nth(THIN - 1).is_none() && description.len() < 10 * THIN;
    let opening = thin
        .then(|| opening(bake::unbaked(document).body()))
        .flatten()
        .filter(|opening| opening != description);
    Text { wordings: opening.into_iter().collect(), ..text }
}

/// The first paragraph, unless a section that someone wrote about a built-in comes before it.
fn opening(body: &str) -> Option<String> {
    let mut block = String::new();
    for event in Parser::new(&body[..body.floor_char_boundary(OPENING_BYTES)]) {
        match event {
            Event::Start(Tag::Paragraph | Tag::Heading { .. }) => block.clear(),
            Event::Text(text) | Event::Code(text) => block.push_str(&text),
            Event::SoftBreak | Event::HardBreak => block.push(' '),
            Event::End(TagEnd::Heading(_))
                if ["Boundary", "Native step", "Native suggestion"].iter().any(|h| block.starts_with(h)) =>
            {
                break;
            }
            // A generator may move the end of a description, and so its phrase, into the body.
            Event::End(TagEnd::Paragraph) if !bake::strip(&block).is_empty() || block.is_empty() => {
                return Some(bake::strip(&block).into_owned());
            }
            _ => {}
        }
    }
    None
}
