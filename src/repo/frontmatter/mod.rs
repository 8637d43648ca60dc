//! Frontmatter, read twice: strictly as the `skills` installer does, then as Claude Code does.
//!
//! `fence` finds the block and `yaml` parses it, in either `dialect`. `recover` is Claude Code's second try.
//! `libyaml` is a third reader, for the hosts that use that library, and runs only on request.

mod dialect;
mod fence;
pub mod libyaml;
mod recover;
mod scalar;
mod simple;
mod yaml;

pub use fence::Fences;

use crate::model::{Document, Fields, Flaw, Reading};
use crate::sys::text_file::{Cause, TextFile};
use crate::sys::{Encoding, Parsed};
use dialect::Dialect;

impl Parsed for Document {
    fn parse(file: TextFile) -> Result<Document, Cause> {
        Ok(parse(file))
    }

    fn saved(&self) -> (&str, Encoding) {
        (&self.text, self.encoding)
    }
}

pub fn parse(TextFile { text, encoding }: TextFile) -> Document {
    let strict_block = Fences::strict(&text);
    let strict_yaml =
        strict_block.clone().and_then(|block| yaml::parse(&text[block.yaml], Dialect::Installer));
    let block = Fences::lenient(&text);

    let (fields, reading) = match (&block, &strict_yaml) {
        (None, _) => (Fields::default(), Reading::NoFrontmatter),
        // Nearly always both readers see the same block in the same way, and it is parsed once.
        (Some(block), Ok(mapping))
            if strict_block.as_ref() == Ok(block)
                && !dialect::has_stray_controls(&text[block.yaml.clone()]) =>
        {
            (mapping.fields.clone(), Reading::Parsed)
        }
        (Some(block), _) => as_claude_reads(&text[block.yaml.clone()]),
    };
    let strict = match encoding {
        Encoding::Utf16Le | Encoding::Utf16Be => Err(Flaw::Utf16),
        _ => strict_yaml.and_then(|mapping| mapping.objection.map_or(Ok(mapping.fields), Err)),
    };
    let body_start = block.map_or(0, |block| block.body_start);
    Document { text, encoding, strict, fields, reading, body_start }
}

fn as_claude_reads(source: &str) -> (Fields, Reading) {
    let fields = |source: &str| {
        let parsed = yaml::parse(source, Dialect::Claude).ok();
        Some(parsed.or_else(|| yaml::parse(&dialect::indent_closers(source)?, Dialect::Claude).ok())?.fields)
    };
    (fields(source).map(|fields| (fields, Reading::Parsed)))
        .or_else(|| Some((fields(&recover::requote(source))?, Reading::Recovered)))
        .unwrap_or((Fields::default(), Reading::FieldsLost))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Document {
        parse(crate::sys::text_file::decode(text.as_bytes()))
    }

    #[test]
    fn descriptions_are_those_that_claude_code_uses() {
        for (yaml, description, reading) in [
            ("description: plain\n", "plain", Reading::Parsed),
            ("description: >\n  folded\n  twice\n", "folded twice", Reading::Parsed),
            ("description: before #after\n", "before", Reading::Parsed),
            ("description: left --- right\n", "left", Reading::Parsed),
            ("description: one\ndescription: two\n", "two", Reading::Parsed),
            ("description: 42\n", "42", Reading::Parsed),
            ("description: [a, b]\n", "Heading", Reading::Parsed),
            ("description: Use when: a: b\n", "Use when: a: b", Reading::Recovered),
            ("description: Use when: a\r\n", "Use when: a", Reading::Recovered),
            ("description: Use when: a\n  and b\n", "Heading", Reading::FieldsLost),
            ("description: \"Quoted\" then more\n", "Heading", Reading::FieldsLost),
        ] {
            let read = document(&format!("---\n{yaml}---\n\n# Heading\n"));
            assert_eq!((read.description().as_str(), read.reading), (description, reading), "{yaml}");
        }
    }

    #[test]
    fn a_strict_failure_keeps_its_position() {
        let read = document("---\nname: a\nname: b\n---\n");
        assert_eq!(read.strict.as_ref().map_err(Flaw::line), Err(3));
        assert_eq!(read.line_of("name"), 3);
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels: String = (1..30).map(|n| format!("k{n}: &k{n} [*k{0}, *k{0}, *k{0}]\n", n - 1)).collect();
        let read = document(&format!("---\nk0: &k0 [lol]\n{levels}---\n"));
        assert!(matches!(read.strict, Err(Flaw::PastLimit(_))));
    }
}
