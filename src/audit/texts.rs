//! Surfaces and components as the texts that are ranked.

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
        aliases: surface.aliases.clone(),
        group: String::new(),
        description: surface.description.clone(),
        wordings,
    }
}

pub fn of_component(component: &Component) -> Text {
    of_document(&component.id.plugin, &component.id.name, &component.file.document)
}

/// `plugin` is empty for a skill that belongs to none. What was baked is left out.
pub fn of_document(plugin: &str, name: &str, document: &Document) -> Text {
    let mut description = bake::strip(&document.description()).into_owned();
    if let Some(when) = document.when_to_use() {
        description = format!("{description}\n\n{}", bake::strip(&when));
    }
    // Scripts without spaces have few words however much they say, hence the bytes.
    let thin = description.split_whitespace().nth(THIN - 1).is_none() && description.len() < 10 * THIN;
    let opening = thin.then(|| opening(document.body())).flatten().filter(|opening| *opening != description);
    let wordings = opening.into_iter().collect();
    Text { name: name.to_owned(), aliases: Vec::new(), group: plugin.to_owned(), description, wordings }
}

/// The first paragraph, unless a section on native surfaces comes before it.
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
            Event::End(TagEnd::Paragraph) => return Some(block),
            _ => {}
        }
    }
    None
}
