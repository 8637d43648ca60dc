//! Finds a row's type without parsing it. Most of a transcript is tool output that cannot matter.

use memchr::memchr;

/// The top-level `type` of a JSON object, which is empty if it has none. `None` unless `row` is one object
/// whose strings and brackets all close, as those of a half-written row do not.
pub fn row_type(row: &[u8]) -> Option<&[u8]> {
    let mut rest = row.strip_prefix(b"{")?;
    let (mut depth, mut key, mut is_value, mut found) = (1_usize, &b""[..], false, &b""[..]);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b'"' => {
                let string = &rest[..string_length(rest)?];
                rest = &rest[string.len() + 1..];
                match depth {
                    1 if !is_value => key = string,
                    1 if key == b"type" => found = string,
                    _ => {}
                }
            }
            b':' | b',' => is_value = byte == b':',
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return rest.is_empty().then_some(found),
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// The bytes before the first quote that is not escaped.
fn string_length(text: &[u8]) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + next_quote(&text[from..])?;
        let backslashes = text[from..quote].iter().rev().take_while(|&&byte| byte == b'\\').count();
        if backslashes % 2 == 0 {
            return Some(quote);
        }
        from = quote + 1;
    }
}

/// Most strings are short keys, which end before a call of `memchr` would pay.
fn next_quote(text: &[u8]) -> Option<usize> {
    let near = text.iter().take(16).position(|&byte| byte == b'"');
    near.or_else(|| memchr(b'"', text))
}
