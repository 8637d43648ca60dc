//! The whole inventory for reading, class by class. Internal surfaces are only counted.

use serde::Serialize;
use serde_json::json;
use strum::VariantArray;

use super::integrity::integrity;
use crate::model::{Class, Doc, Phrase, Surface, Tone};
use crate::ops::inventory::Survey;
use crate::report::Report;
use crate::sys::text;

impl Report for Survey {
    fn doc(&self) -> Doc {
        let mut doc = Doc::titled("Native inventory");
        doc.append(integrity(&self.inventory));
        for &class in Class::VARIANTS {
            let shown = self.inventory.surfaces.iter().filter(|each| each.class == class && !each.internal);
            doc.section(class.heading(), |doc| doc.table(["Name", "Seen", "Description"], 1, shown.map(row)));
        }
        doc
    }

    fn json(&self) -> impl Serialize {
        let mut document = self.inventory.to_json();
        if let Some(crosscheck) = &self.crosscheck {
            document["docs_crosscheck"] = json!(crosscheck);
        }
        document
    }
}

fn row(Surface { name, source, last_seen, markers, aliases, description, .. }: &Surface) -> [Phrase; 3] {
    let mut facts = vec![last_seen.map_or(source.to_string(), |version| format!("{source} {version}"))];
    facts.extend(markers.iter().map(ToString::to_string));
    facts.extend(aliases.iter().map(|alias| format!("alias {alias}")));
    [Tone::Native.of(name), Tone::Dim.of(facts.join(", ")), text::one_line(description).into()]
}
