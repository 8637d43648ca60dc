//! Where a sentence ends, for all that analyses prose. `bake` has rules of its own, fixed by what it has written.

const STOPS: [char; 3] = ['.', '!', '?'];
const ABBREVIATIONS: [&str; 4] = ["e.g", "i.e", " vs", "incl"];

/// Whether the byte at `at` is the mark that ends a sentence.
pub fn ends_sentence(text: &str, at: usize) -> bool {
    STOPS.contains(&char::from(text.as_bytes()[at]))
        && text[at + 1..].starts_with(char::is_whitespace)
        && !ABBREVIATIONS.iter().any(|short| text[..at].ends_with(short))
}

/// Each sentence with the space before it, so that together they are all of `text`.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    split_at(text, text.match_indices(STOPS).filter(|&(at, _)| ends_sentence(text, at)))
}

/// The sentences, cut also at semicolons and line breaks, and trimmed.
pub fn statements(text: &str) -> impl Iterator<Item = &str> {
    let ends = |&(at, mark): &(usize, &str)| match mark {
        "。" => true,
        ";" => text[at + 1..].starts_with(char::is_whitespace),
        // A line that goes on in lower case was only wrapped.
        "\n" => !text[at + 1..].trim_start_matches(' ').starts_with(char::is_lowercase),
        _ => ends_sentence(text, at),
    };
    // By bytes, as decoding each character would take most of the time that ranking takes.
    let mark = |(at, byte): (usize, u8)| match byte {
        b'.' | b'!' | b'?' | b';' | b'\n' => Some((at, &text[at..=at])),
        0xe3 if text[at..].starts_with('。') => Some((at, "。")),
        _ => None,
    };
    let marks = text.bytes().enumerate().filter_map(mark).filter(ends);
    split_at(text, marks).map(str::trim).filter(|statement| !statement.is_empty())
}

fn split_at<'a>(
    text: &'a str,
    marks: impl Iterator<Item = (usize, &'a str)>,
) -> impl Iterator<Item = &'a str> {
    let ends = marks.map(|(at, mark)| at + mark.len()).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}
