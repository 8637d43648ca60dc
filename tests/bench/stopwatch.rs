//! Presses keys by their names in the keymap, and times each to the next frame and to its result.

use std::collections::BTreeSet;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use crate::pty::{self, PATIENCE, Screen, is_spinner};

pub const DIFF: &str = "nothing is done yet";

/// The actions that are not measured, and why.
const EXCUSED: [(&str, &str); 4] = [
    ("quit", "no frame follows it"),
    ("suspend", "the shell gets the terminal"),
    ("edit-file", "the editor gets the terminal; what follows is `reload`"),
    ("edit-text", "the editor gets the terminal"),
];
/// Faster than a key repeats when it is held down. Text that comes faster still shares frames.
const BETWEEN_KEYS: Duration = Duration::from_millis(10);
/// After a frame that changes nothing, this long a silence shows that the key has been dealt with.
const SILENCE: Duration = Duration::from_millis(300);

static KEYMAP: LazyLock<toml::Table> =
    LazyLock::new(|| include_str!("../../assets/keymap.toml").parse().unwrap());

/// Times are in milliseconds from the key.
#[derive(Clone)]
pub struct Press {
    pub action: &'static str,
    pub place: String,
    /// To the first frame that shows the key's result, or that it is being worked on.
    pub frame: f64,
    pub result: f64,
}

pub struct Stopwatch {
    pub screen: Screen,
    pub presses: Vec<Press>,
    mode: &'static str,
    place: String,
}

impl Stopwatch {
    pub fn on(screen: Screen, mode: &'static str) -> Stopwatch {
        Stopwatch { screen, presses: Vec::new(), mode, place: mode.to_owned() }
    }

    /// Names where the next keys are pressed.
    pub fn at(&mut self, place: &str) -> &mut Stopwatch {
        self.place = format!("{place} ({})", self.mode);
        self
    }

    /// A key that changes nothing, as a page down at the end, is not counted.
    #[track_caller]
    pub fn press(&mut self, action: &'static str) -> &mut Stopwatch {
        self.until(action, "")
    }

    #[track_caller]
    pub fn each(&mut self, actions: &[&'static str]) -> &mut Stopwatch {
        for action in actions {
            self.press(action);
        }
        self
    }

    /// The key's result is not there until `outcome` shows.
    #[track_caller]
    pub fn until(&mut self, action: &'static str, outcome: &str) -> &mut Stopwatch {
        self.time(action, &key_of(action), outcome)
    }

    #[track_caller]
    pub fn types(&mut self, text: &str) -> &mut Stopwatch {
        for letter in text.chars() {
            self.time("a letter", &letter.to_string(), "");
        }
        self
    }

    /// Takes an option of a menu.
    #[track_caller]
    pub fn picks(&mut self, key: char, outcome: &str) -> &mut Stopwatch {
        self.time("an option", &key.to_string(), outcome)
    }

    pub fn last_result(&self) -> f64 {
        self.presses.last().unwrap().result
    }

    #[track_caller]
    fn time(&mut self, action: &'static str, key: &str, outcome: &str) -> &mut Stopwatch {
        std::thread::sleep(BETWEEN_KEYS);
        // A spinner's next turn would pass for the key's frame. Audits that run unseen are not waited for.
        self.screen.catch_up().until("the spinner to stop", |screen| !screen.head().contains(is_spinner));
        let (before, pressed) = (shown(&self.screen), Instant::now());
        let mut first = None;
        self.screen.press(key);
        loop {
            let Some(arrived) = self.screen.next_frame(PATIENCE).filter(|_| pressed.elapsed() < PATIENCE)
            else {
                panic!("`{action}` in {} did not show {outcome:?}:\n{}", self.place, self.screen.text())
            };
            if arrived < pressed {
                continue;
            }
            let is_unchanged = first.is_none() && action != "redraw" && shown(&self.screen) == before;
            if is_unchanged && outcome.is_empty() {
                // A later change may be an audit's, so none is timed.
                while self.screen.next_frame(SILENCE).is_some() {}
                return self;
            } else if is_unchanged {
                continue;
            }
            let result = between(pressed, arrived);
            let frame = *first.get_or_insert(result);
            if !is_at_work(&self.screen) && self.screen.text().contains(outcome) {
                self.presses.push(Press { action, place: self.place.clone(), frame, result });
                return self;
            }
        }
    }
}

pub fn between(start: Instant, end: Instant) -> f64 {
    (end - start).as_secs_f64() * 1000.0
}

/// Whether the status line starts with a spinner. One at its end is a job's, which holds up no key.
fn is_at_work(screen: &Screen) -> bool {
    screen.head().lines().nth(1).is_some_and(|status| status.trim_start().starts_with(is_spinner))
}

/// All but the tabs' counts and the badge of `check`, which change by themselves.
fn shown(screen: &Screen) -> (Vec<Vec<u8>>, String) {
    let (cells, (rows, columns)) = (screen.cells(), screen.cells().size());
    let body = cells.rows_formatted(0, columns).take(usize::from(rows) - 1).skip(1);
    (body.collect(), cells.rows(0, columns / 2).last().unwrap())
}

/// What a terminal sends for the first key of `action`.
fn key_of(action: &str) -> String {
    let keys = &KEYMAP[action];
    let name = keys.as_str().or_else(|| keys[0].as_str()).unwrap();
    let named = match name {
        "enter" => pty::ENTER,
        "esc" => pty::ESC,
        "tab" => pty::TAB,
        "shift-tab" => pty::SHIFT_TAB,
        "space" => " ",
        "pageup" => "\x1b[5~",
        "pagedown" => "\x1b[6~",
        other => other,
    };
    match name.strip_prefix("ctrl-").map(str::as_bytes) {
        Some([letter]) => char::from(letter & 0x1f).to_string(),
        _ => named.to_owned(),
    }
}

pub fn assert_every_action_is_among(presses: &[Press]) {
    let pressed: BTreeSet<&str> = presses.iter().map(|press| press.action).collect();
    for (action, why) in EXCUSED {
        assert!(
            KEYMAP.contains_key(action) && !pressed.contains(action),
            "`{action}` needs no excuse ({why})"
        );
    }
    let is_known =
        |action: &&String| pressed.contains(action.as_str()) || EXCUSED.iter().any(|it| it.0 == *action);
    let missing = Vec::from_iter(KEYMAP.keys().filter(|action| !is_known(action)));
    assert!(missing.is_empty(), "neither pressed in tour.rs nor excused: {missing:?}");
}
