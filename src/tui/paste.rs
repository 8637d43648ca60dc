//! Tells pasted text from typing on Windows, where crossterm gives a paste as one key after another.
//!
//! Keys that come faster than fingers move are a paste. Keys typed while the screen was busy also come
//! at once, but they are already there when it next listens, and they are few.

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};

use super::keymap::Key;
use super::platform::Platform;

/// With no time at all, crossterm stops at the first record that is no event, such as a press of Shift.
const AT_ONCE: Duration = Duration::from_millis(1);
/// Two keys closer than this were not typed.
const KEY_GAP: Duration = Duration::from_millis(10);
/// A long paste comes in pieces, with up to this between them.
const PIECE_GAP: Duration = Duration::from_millis(60);
/// More keys than this were not typed while the screen was busy.
const MOST_TYPED_AHEAD: usize = 16;

/// The terminal's next event, or `None` once `patience` is over.
pub fn from_terminal(patience: Option<Duration>) -> io::Result<Option<Event>> {
    patience.map_or(Ok(true), event::poll)?.then(event::read).transpose()
}

/// The events of `source`, with each paste as one.
pub struct PasteJoiner<S> {
    source: S,
    platform: Platform,
    /// Read while looking for the end of a paste, and not part of one.
    held: VecDeque<Event>,
}

impl<S: FnMut(Option<Duration>) -> io::Result<Option<Event>>> PasteJoiner<S> {
    pub fn new(source: S, platform: Platform) -> PasteJoiner<S> {
        PasteJoiner { source, platform, held: VecDeque::new() }
    }

    pub fn next(&mut self, patience: Option<Duration>) -> io::Result<Option<Event>> {
        if self.platform == Platform::Unix {
            return (self.source)(patience);
        }
        if let Some(event) = self.held.pop_front() {
            return Ok(Some(event));
        }
        let waiting = self.read(Some(AT_ONCE))?;
        let most_typed = if waiting.is_some() { MOST_TYPED_AHEAD } else { 1 };
        let mut next = if waiting.is_some() { waiting } else { self.read(patience)? };
        let (mut text, mut is_paste) = (String::new(), false);
        while let Some(character) = next.as_ref().and_then(pasted_character) {
            text.push(character);
            self.held.extend(next);
            // A key that is held down repeats, however slowly the screen follows.
            is_paste |= self.held.len() > most_typed && !text.trim_start_matches(character).is_empty();
            next = self.read(Some(if is_paste { PIECE_GAP } else { KEY_GAP }))?;
        }
        if is_paste {
            self.held = VecDeque::from([Event::Paste(text)]);
        }
        self.held.extend(next);
        Ok(self.held.pop_front())
    }

    /// Windows also reports each key's release, and the pointer's moves, in the middle of a paste.
    fn read(&mut self, patience: Option<Duration>) -> io::Result<Option<Event>> {
        loop {
            match (self.source)(patience)? {
                Some(Event::Key(key)) if key.kind == KeyEventKind::Release => {}
                Some(Event::Mouse(mouse)) if mouse.kind == event::MouseEventKind::Moved => {}
                Some(Event::FocusGained | Event::FocusLost) => {}
                event => return Ok(event),
            }
        }
    }
}

/// The character of a text that would come as this event. A carriage return comes as Enter, and a
/// line feed as Ctrl-Enter.
fn pasted_character(event: &Event) -> Option<char> {
    let Event::Key(event) = *event else { return None };
    let key = Key::pressed(event, Platform::Windows);
    match (key.modifiers, key.code) {
        (KeyModifiers::NONE, KeyCode::Enter) => Some('\r'),
        (KeyModifiers::CONTROL, KeyCode::Enter | KeyCode::Char('j')) => Some('\n'),
        (KeyModifiers::NONE, KeyCode::Tab) => Some('\t'),
        _ => key.character(),
    }
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyEvent;

    use super::*;

    /// Each of `bursts` is keys that come together, so many milliseconds after those before. With 0, the
    /// first were there before the screen listened. Returns the keys, with each paste in angle brackets.
    fn heard(platform: Platform, bursts: &[(u64, &str)]) -> String {
        let mut coming = VecDeque::new();
        for &(after, keys) in bursts {
            let mut gap = Duration::from_millis(after);
            for character in keys.chars() {
                let (code, modifiers) = match character {
                    '\r' => (KeyCode::Enter, KeyModifiers::NONE),
                    '\n' => (KeyCode::Enter, KeyModifiers::CONTROL),
                    '\t' => (KeyCode::Tab, KeyModifiers::NONE),
                    '\x03' => (KeyCode::Char('c'), KeyModifiers::CONTROL),
                    '@' => (KeyCode::Char('@'), KeyModifiers::CONTROL | KeyModifiers::ALT),
                    'A'..='Z' => (KeyCode::Char(character), KeyModifiers::SHIFT),
                    _ => (KeyCode::Char(character), KeyModifiers::NONE),
                };
                for kind in [KeyEventKind::Press, KeyEventKind::Release] {
                    let event = Event::Key(KeyEvent::new_with_kind(code, modifiers, kind));
                    coming.push_back((std::mem::take(&mut gap), event));
                }
            }
        }
        let source = |patience: Option<Duration>| match (coming.front_mut(), patience) {
            (Some((gap, _)), Some(patience)) if *gap > patience => {
                *gap -= patience;
                Ok(None)
            }
            _ => Ok(coming.pop_front().map(|(_, event)| event)),
        };
        let mut joiner = PasteJoiner::new(source, platform);
        let shown = |event| match event {
            Event::Paste(text) => format!("<{text}>"),
            Event::Key(key) if key.kind == KeyEventKind::Release => String::new(),
            event => pasted_character(&event).unwrap_or('^').to_string(),
        };
        std::iter::from_fn(|| joiner.next(None).unwrap()).map(shown).collect()
    }

    #[test]
    fn a_burst_is_one_paste_with_its_line_breaks() {
        let text = "Does another\r\njob,\tsee a@b\r";
        assert_eq!(heard(Platform::Windows, &[(500, text)]), format!("<{text}>"));
        assert_eq!(heard(Platform::Windows, &[(500, "dy"), (300, "\r")]), "<dy>\r");
        assert_eq!(
            heard(Platform::Windows, &[(500, "in two"), (40, "\r"), (40, "pieces")]),
            "<in two\rpieces>"
        );
    }

    #[test]
    fn a_long_paste_is_one_even_while_the_screen_is_busy() {
        assert_eq!(heard(Platform::Windows, &[(0, "does quite another job")]), "<does quite another job>");
    }

    #[test]
    fn typing_typing_ahead_and_a_held_key_stay_keys() {
        assert_eq!(heard(Platform::Windows, &[(500, "d"), (30, "o"), (30, "\r")]), "do\r");
        assert_eq!(heard(Platform::Windows, &[(0, "jj1same job\r")]), "jj1same job\r");
        let held = "j".repeat(40);
        assert_eq!(heard(Platform::Windows, &[(0, &held)]), held);
    }

    #[test]
    fn a_key_that_no_text_holds_ends_the_paste_and_is_kept() {
        assert_eq!(heard(Platform::Windows, &[(500, "text\x03q")]), "<text>^q");
    }

    #[test]
    fn a_terminal_that_marks_its_pastes_is_believed() {
        assert_eq!(heard(Platform::Unix, &[(500, "does another job\r")]), "does another job\r");
    }
}
