//! The whole inventory for reading, class by class. Internal surfaces are only counted.

use strum::VariantArray;

use super::{integrity_markdown, integrity_text};
use crate::model::{Class, Surface, markdown};
use crate::native::Inventory;
use crate::report::style::{self, DIM, HEADING, NAME, paint};

pub fn surfaces_text(inventory: &Inventory) -> String {
    let mut out = format!("{}\n{}", paint(HEADING, "Integrity"), integrity_text(inventory));
    for (class, surfaces) in by_class(inventory) {
        out += &format!("\n{}\n", paint(HEADING, class.heading()));
        for surface in surfaces {
            out += &format!("  {}  {}\n", paint(NAME, &surface.name), paint(DIM, facts(surface)));
            if !surface.description.is_empty() {
                out += &style::paragraph(4, &surface.description);
            }
        }
    }
    out
}

pub fn surfaces_markdown(inventory: &Inventory) -> String {
    let mut out = format!("# Native inventory\n\n{}", integrity_markdown(inventory));
    for (class, surfaces) in by_class(inventory) {
        out += &format!("\n## {}\n\n| Name | Seen | Description |\n|---|---|---|\n", class.heading());
        for surface in surfaces {
            let cells =
                [&surface.name, &facts(surface), &surface.description].map(|cell| markdown::cell(cell));
            out += &format!("| {} |\n", cells.join(" | "));
        }
    }
    out
}

fn by_class(inventory: &Inventory) -> impl Iterator<Item = (Class, Vec<&Surface>)> {
    let of = |class| {
        inventory
            .surfaces
            .iter()
            .filter(|surface| surface.class == class && !surface.internal)
            .collect::<Vec<_>>()
    };
    Class::VARIANTS.iter().map(move |&class| (class, of(class))).filter(|(_, surfaces)| !surfaces.is_empty())
}

fn facts(surface: &Surface) -> String {
    let seen = surface
        .last_seen
        .map_or(surface.source.to_string(), |version| format!("{} {version}", surface.source));
    let aliases = surface.aliases.iter().map(|alias| format!("alias {alias}"));
    std::iter::once(seen)
        .chain(surface.markers.iter().map(ToString::to_string))
        .chain(aliases)
        .collect::<Vec<_>>()
        .join(", ")
}
