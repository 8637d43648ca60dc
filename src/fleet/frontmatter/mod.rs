//! Frontmatter, read twice: strictly as the `skills` installer does, then as Claude Code does.

mod fence;
mod recover;
mod yaml;

use std::path::Path;

pub use fence::Block;

use super::limits;
use super::text_file::{self, ReadError, TextFile};
use crate::model::{Document, Encoding, Fields, Flaw, Reading};

pub fn read(path: &Path) -> Result<Document, ReadError> {
    text_file::read(path, limits::TEXT_BYTES).map(parse)
}

pub fn parse(TextFile { text, encoding }: TextFile) -> Document {
    let strict_block = Block::strict(&text);
    let strict_yaml = strict_block.clone().map(|block| yaml::parse(&text[block.yaml]));
    let block = Block::lenient(&text);

    let (fields, reading) = match &block {
        None => (Fields::default(), Reading::NoFrontmatter),
        Some(block) => {
            let source = &text[block.yaml.clone()];
            // Nearly always both readers see the same block, and it is parsed once.
            let first_try = match (&strict_block, &strict_yaml) {
                (Ok(strict), Ok(parsed)) if strict.yaml == block.yaml => parsed.clone(),
                _ => yaml::parse(source),
            };
            match first_try {
                Ok(mapping) => (mapping.fields, Reading::Parsed),
                Err(_) => match yaml::parse(&recover::requote(source)) {
                    Ok(mapping) => (mapping.fields, Reading::Recovered),
                    Err(_) => (Fields::default(), Reading::FieldsLost),
                },
            }
        }
    };
    let strict = match encoding {
        Encoding::Utf16Le | Encoding::Utf16Be => Err(Flaw::Utf16),
        _ => strict_yaml.flatten().and_then(|mapping| mapping.repeated_key.map_or(Ok(mapping.fields), Err)),
    };
    let body_start = block.map_or(0, |block| block.body_start);
    Document { text, encoding, strict, fields, reading, body_start }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document(text: &str) -> Document {
        parse(text_file::decode(text.as_bytes().to_vec()))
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
