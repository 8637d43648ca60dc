//! Line breaking by the cells that text takes on screen.

use std::ops::Range;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Cells, counted a character cluster at a time as the screen buffer does.
pub fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.graphemes(true).map(UnicodeWidthStr::width).sum() }
}

/// The length in bytes of the longest start of `text` that fits in `cells`.
pub fn fitting(text: &str, cells: usize) -> usize {
    let head = &text.as_bytes()[..text.len().min(cells.saturating_add(1))];
    if head.is_ascii() {
        return text.len().min(cells);
    }
    let mut used = 0;
    let past = text.grapheme_indices(true).find(|(_, cluster)| {
        used += cluster.width();
        used > cells
    });
    past.map_or(text.len(), |(offset, _)| offset)
}

/// The bytes of each line; never none. A line keeps the space that it broke at, which may overhang.
pub fn lines(text: &str, cells: usize) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    for paragraph in text.split('\n') {
        let end = start + paragraph.len();
        loop {
            let length = first_line(&text[start..end], cells);
            lines.push(start..start + length);
            start += length;
            if start == end {
                break;
            }
        }
        start += 1;
    }
    lines
}

fn first_line(text: &str, cells: usize) -> usize {
    let fits = fitting(text, cells);
    if fits == text.len() {
        return fits;
    }
    if text[fits..].starts_with(' ') {
        return fits + 1;
    }
    let indent = text.len() - text.trim_start_matches(' ').len();
    let after = |breaks: &[char]| text[..fits].rfind(breaks).filter(|&at| at > indent).map(|at| at + 1);
    let one_cluster = text.graphemes(true).next().map_or(0, str::len);
    after(&[' ']).or_else(|| after(&['/', '-', ':'])).unwrap_or(fits.max(one_cluster))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn lines_fit_and_lose_nothing(text in "(a|bc| |/|\n|漢|e\u{301}|🙂){0,60}", cells in 2usize..12) {
            let lines: Vec<&str> = lines(&text, cells).into_iter().map(|line| &text[line]).collect();
            prop_assert_eq!(lines.concat(), text.replace('\n', ""));
            for line in lines {
                prop_assert!(width(line.strip_suffix(' ').unwrap_or(line)) <= cells);
                prop_assert!(!line.starts_with('\u{301}'), "a mark was parted from its letter");
            }
        }
    }
}
