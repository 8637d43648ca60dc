//! Git's conflict markers: written around what differs, and read back from a common ancestor.

use similar::{DiffTag, TextDiff, TextMerge};

use super::versions::Versions;
use crate::store::file;
use crate::store::layout::newline_of;
use crate::sys::{Encoding, text_file};

/// Differences fewer than twice this many lines apart are shown as one conflict.
const CONFLICT_REACH: usize = 8;

/// Two texts as one with conflict markers. Choosing one side throughout gives that text back.
pub fn marked(ours: &str, theirs: &str) -> String {
    let newline = newline_of(ours);
    let [ours, theirs] = [ours, theirs].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let ended = |lines: &[&str]| match lines.concat() {
        text if text.is_empty() || text.ends_with('\n') => text,
        text => text + newline,
    };
    let (mut out, mut copied) = (String::new(), 0);
    for group in TextDiff::from_slices(&ours, &theirs).grouped_ops(CONFLICT_REACH) {
        let mut changes = group.iter().filter(|op| op.tag() != DiffTag::Equal);
        let Some(first) = changes.next() else { continue };
        let last = changes.next_back().unwrap_or(first);
        out += &ours[copied..first.old_range().start].concat();
        copied = last.old_range().end;
        let left = ended(&ours[first.old_range().start..copied]);
        let right = ended(&theirs[first.new_range().start..last.new_range().end]);
        out += &format!("<<<<<<< ours{newline}{left}======={newline}{right}>>>>>>> theirs{newline}");
    }
    out + &ours[copied..].concat()
}

/// What plain git would make of the files. `None` unless all three are text.
pub fn by_lines(files: Versions<&[u8]>) -> Option<Vec<u8>> {
    let decoded = files.map(text_file::decode);
    let texts =
        decoded.as_ref().try_map(|file| (file.encoding != Encoding::Invalid).then_some(&file.text).ok_or(()));
    let Versions { base, ours, theirs } = texts.ok()?;
    Some(file::encode(TextMerge::from_lines(base, ours, theirs).to_string(), decoded.ours.encoding))
}

/// Both files whole, as one conflict.
pub fn side_by_side(ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    [b"<<<<<<< ours\n", ours, b"\n=======\n", theirs, b"\n>>>>>>> theirs\n"].concat()
}

/// The texts that keeping our side throughout, and theirs, would give. `None` with no conflict in `text`.
pub fn sides(text: &str) -> Option<[String; 2]> {
    let (mut sides, mut kept) = ([String::new(), String::new()], 0..2);
    for line in text.split_inclusive('\n') {
        match line.get(..7) {
            Some("<<<<<<<") => kept = 0..1,
            Some("|||||||") => kept = 0..0,
            Some("=======") => kept = 1..2,
            Some(">>>>>>>") => kept = 0..2,
            _ => sides[kept.clone()].iter_mut().for_each(|side| side.push_str(line)),
        }
    }
    (sides[0] != text).then_some(sides)
}
