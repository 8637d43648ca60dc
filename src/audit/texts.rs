//! Surfaces and components as the texts that are ranked.

use crate::model::{Component, Document, Surface};
use crate::rank::Text;

pub fn of_surface(surface: &Surface) -> Text {
    Text {
        name: surface.name.clone(),
        aliases: surface.aliases.clone(),
        group: String::new(),
        description: surface.description.clone(),
        wordings: surface
            .summary
            .iter()
            .filter(|&summary| *summary != surface.description)
            .cloned()
            .collect(),
    }
}

pub fn of_component(component: &Component) -> Text {
    of_document(&component.id.plugin, &component.id.name, &component.document)
}

/// `plugin` is empty for a skill that belongs to none.
pub fn of_document(plugin: &str, name: &str, document: &Document) -> Text {
    let mut description = document.description();
    if let Some(when) = document.when_to_use() {
        description = format!("{description}\n{when}");
    }
    Text { name: name.to_owned(), group: plugin.to_owned(), description, ..Text::default() }
}
