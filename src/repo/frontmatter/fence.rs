//! Where the frontmatter starts and ends. The programs that read it disagree.

use std::ops::Range;

use memchr::memmem;

use crate::model::Flaw;

/// Byte positions in a document's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fences {
    /// From the file's second line up to the closing dashes.
    pub yaml: Range<usize>,
    pub body_start: usize,
}

impl Fences {
    /// The installer's block: exactly `---` on the first line, up to the next line that starts so.
    pub fn strict(text: &str) -> Result<Fences, Flaw> {
        let opening = ["---\n", "---\r\n"].into_iter().find(|fence| text.starts_with(fence));
        let start = opening.ok_or(Flaw::NoOpeningFence)?.len();
        let end = start + memmem::find(&text.as_bytes()[start..], b"\n---").ok_or(Flaw::NoClosingFence)? + 1;
        Ok(Fences::closed_at(text, start..end))
    }

    /// Claude Code's block: spaces may follow the opening dashes, and any `---` ends it, even mid-line.
    pub fn lenient(text: &str) -> Option<Fences> {
        let (rest_of_line, _) = text.strip_prefix("---")?.split_once('\n')?;
        let start = "---\n".len() + rest_of_line.len();
        let end = start + memmem::find(&text.as_bytes()[start..], b"---")?;
        rest_of_line.trim().is_empty().then(|| Fences::closed_at(text, start..end))
    }

    /// From a first line that `is_fence` to the next such line.
    pub fn between_lines(text: &str, is_fence: fn(&str) -> bool) -> Result<Fences, Flaw> {
        let mut lines = text.split_inclusive('\n');
        let start = lines.next().filter(|line| is_fence(line)).ok_or(Flaw::NoOpeningFence)?.len();
        let mut end = start;
        for line in lines {
            if is_fence(line) {
                return Ok(Fences { yaml: start..end, body_start: end + line.len() });
            }
            end += line.len();
        }
        Err(Flaw::NoClosingFence)
    }

    fn closed_at(text: &str, yaml: Range<usize>) -> Fences {
        let after = text[yaml.end + "---".len()..].trim_start_matches([' ', '\t', '\r']);
        let body = after.strip_prefix('\n').unwrap_or(after);
        Fences { yaml, body_start: text.len() - body.len() }
    }
}
