//! Keys to actions and back. Help and hints are looked up here, so they cannot name a stale key.

use std::fmt;
use std::str::FromStr;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use strum::VariantArray;

use super::action::Action;
use super::platform::Platform;

const DEFAULTS: &str = include_str!("../../assets/keymap.toml");

const NAMED: &[(&str, KeyCode)] = &[
    ("space", KeyCode::Char(' ')),
    ("enter", KeyCode::Enter),
    ("esc", KeyCode::Esc),
    ("tab", KeyCode::Tab),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("insert", KeyCode::Insert),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("home", KeyCode::Home),
    ("end", KeyCode::End),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
];

const MODIFIERS: &[(&str, KeyModifiers)] =
    &[("ctrl-", KeyModifiers::CONTROL), ("alt-", KeyModifiers::ALT), ("shift-", KeyModifiers::SHIFT)];

#[derive(Debug, thiserror::Error)]
pub enum KeymapError {
    #[error("[keys] has `{0}`, which is no action; reference/keys.md lists them")]
    Action(String),
    #[error("[keys] has `{0}`, which is no key; write it as in \"x\", \"ctrl-x\", \"enter\" or \"f2\"")]
    Key(String),
    #[error("[keys] binds ctrl-c, which always quits; choose another key")]
    Reserved,
    #[error("[keys] binds {0} to `{1}`; Enter and Escape never decide, so choose another key")]
    Decides(Key, Action),
    #[error(transparent)]
    Defaults(#[from] toml::de::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    pub code: KeyCode,
    pub modifiers: KeyModifiers,
}

impl Key {
    pub const INTERRUPT: Key = Key { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL };

    /// Terminals differ on whether a capital comes with Shift, so a character never carries it.
    fn new(code: KeyCode, modifiers: KeyModifiers) -> Key {
        let shifted = modifiers.contains(KeyModifiers::SHIFT);
        match code {
            KeyCode::Char(c) if shifted => Key {
                code: KeyCode::Char(c.to_ascii_uppercase()),
                modifiers: modifiers - KeyModifiers::SHIFT,
            },
            KeyCode::BackTab => Key { code: KeyCode::Tab, modifiers: modifiers | KeyModifiers::SHIFT },
            code => Key { code, modifiers },
        }
    }

    /// On Windows a character typed with AltGr comes with Ctrl and Alt. With a plain letter or digit,
    /// those two may be what was pressed, so they stay.
    pub fn pressed(event: KeyEvent, platform: Platform) -> Key {
        let key = Key::new(event.code, event.modifiers);
        match key.character() {
            Some(c) if platform == Platform::Windows && !c.is_ascii_alphanumeric() => {
                Key { modifiers: KeyModifiers::NONE, ..key }
            }
            _ => key,
        }
    }

    /// The character that this key types, if it types one.
    pub fn character(self) -> Option<char> {
        // AltGr arrives as Ctrl and Alt together on Windows.
        let plain = self.modifiers.is_empty() || self.modifiers == KeyModifiers::CONTROL | KeyModifiers::ALT;
        match self.code {
            KeyCode::Char(c) if plain => Some(c),
            _ => None,
        }
    }
}

impl FromStr for Key {
    type Err = KeymapError;

    fn from_str(written: &str) -> Result<Key, KeymapError> {
        let (mut rest, mut modifiers) = (written, KeyModifiers::NONE);
        let starts = |text: &str, prefix: &str| text.to_ascii_lowercase().starts_with(prefix);
        while let Some(&(prefix, modifier)) = MODIFIERS.iter().find(|(prefix, _)| starts(rest, prefix)) {
            rest = &rest[prefix.len()..];
            modifiers |= modifier;
        }
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest)).map(|&(_, code)| code);
        let function = rest.strip_prefix(['f', 'F']).and_then(|number| number.parse().ok()).map(KeyCode::F);
        let control = modifiers.contains(KeyModifiers::CONTROL);
        let character = rest.parse().ok().map(|c: char| if control { c.to_ascii_lowercase() } else { c });
        let code = named.or(function).or(character.map(KeyCode::Char));
        code.map(|code| Key::new(code, modifiers)).ok_or_else(|| KeymapError::Key(written.to_owned()))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (prefix, _) in MODIFIERS.iter().filter(|(_, modifier)| self.modifiers.contains(*modifier)) {
            f.write_str(prefix)?;
        }
        match (NAMED.iter().find(|(_, code)| *code == self.code), self.code) {
            (Some((name, _)), _) => f.write_str(name),
            (None, KeyCode::F(number)) => write!(f, "f{number}"),
            (None, code) => write!(f, "{code}"),
        }
    }
}

/// The user's bindings, then the defaults for every action that the user left alone.
#[derive(Debug)]
pub struct Keymap {
    bindings: Vec<(Key, Action)>,
    /// The actions whose keys the user chose.
    rebound: Vec<Action>,
}

impl Keymap {
    pub fn new(user: &toml::Table) -> Result<Keymap, KeymapError> {
        let defaults: toml::Table = DEFAULTS.parse()?;
        let mut bindings = Vec::new();
        for (name, keys) in user.iter().chain(defaults.iter().filter(|(name, _)| !user.contains_key(*name))) {
            let action: Action = name.parse().map_err(|_| KeymapError::Action(name.clone()))?;
            for written in keys.as_array().map_or(std::slice::from_ref(keys), Vec::as_slice) {
                let key: Key =
                    written.as_str().ok_or_else(|| KeymapError::Key(written.to_string()))?.parse()?;
                if key == Key::INTERRUPT {
                    return Err(KeymapError::Reserved);
                }
                if action == Action::Yes && matches!(key.code, KeyCode::Enter | KeyCode::Esc) {
                    return Err(KeymapError::Decides(key, action));
                }
                bindings.push((key, action));
            }
        }
        let (rebound, left_alone): (Vec<Action>, Vec<Action>) =
            Action::VARIANTS.iter().partition(|action| user.contains_key(&action.to_string()));
        for action in left_alone {
            let shared =
                |&(key, bound): &(Key, Action)| (Some(bound) == action.synonym()).then_some((key, action));
            bindings =
                bindings.iter().flat_map(|binding| [Some(*binding), shared(binding)]).flatten().collect();
        }
        Ok(Keymap { bindings, rebound })
    }

    /// What `key` means where only `offered` make sense.
    pub fn action(&self, key: Key, offered: &[Action]) -> Option<Action> {
        self.bindings
            .iter()
            .find_map(|&(bound, action)| (bound == key && offered.contains(&action)).then_some(action))
    }

    /// The same in a text field, where letters only type.
    pub fn action_while_typing(&self, key: Key, offered: &[Action]) -> Option<Action> {
        self.action(key, offered).filter(|_| key.character().is_none())
    }

    /// The keys of `action` that nothing else in `offered` has taken.
    pub fn keys<'a>(&'a self, action: Action, offered: &'a [Action]) -> impl Iterator<Item = Key> + 'a {
        let free = move |key: &Key| self.action(*key, offered).is_none_or(|meant| meant == action);
        self.bindings.iter().filter(move |(_, bound)| *bound == action).map(|&(key, _)| key).filter(free)
    }

    /// The key to name in a sentence about `action`: if it has one, a key that the user put to no other use.
    pub fn name(&self, action: Action) -> String {
        let key = self.keys(action, &self.rebound).chain(self.keys(action, &[])).next();
        key.map_or_else(|| format!("({action}: no key)"), |key| key.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_default_key_has_two_meanings() {
        let Keymap { bindings, .. } = Keymap::new(&toml::Table::new()).unwrap();
        let meaning = |action: Action| action.synonym().unwrap_or(action);
        // In a form, Tab and Enter still move on, and Shift-Tab back.
        let outside_forms = bindings
            .iter()
            .filter(|(_, action)| !matches!(action, Action::NextField | Action::PreviousField));
        for &(key, action) in outside_forms.clone() {
            let rival = outside_forms
                .clone()
                .find(|&&(same, other)| same == key && meaning(other) != meaning(action));
            assert_eq!(rival, None, "{key} is also {action}");
        }
    }

    #[test]
    fn a_character_typed_with_altgr_has_its_binding_and_types_itself() {
        let keymap = Keymap::new(&toml::Table::new()).unwrap();
        let altgr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        let pressed =
            |c, modifiers, platform| Key::pressed(KeyEvent::new(KeyCode::Char(c), modifiers), platform);
        let meant = |key| keymap.action(key, Action::VARIANTS);
        for bracket in ['[', ']'] {
            let plain = meant(pressed(bracket, KeyModifiers::NONE, Platform::Windows)).unwrap();
            assert_eq!(meant(pressed(bracket, altgr, Platform::Windows)), Some(plain));
            assert_eq!(meant(pressed(bracket, altgr, Platform::Unix)), None);
        }
        assert_eq!(meant(pressed('d', altgr, Platform::Windows)), None);
        for (c, modifiers) in [('@', altgr), ('[', altgr), ('1', altgr), ('Ł', altgr | KeyModifiers::SHIFT)]
        {
            let key = pressed(c, modifiers, Platform::Windows);
            assert_eq!((key.character(), keymap.action_while_typing(key, Action::VARIANTS)), (Some(c), None));
        }
    }

    #[test]
    fn a_synonym_follows_its_action_unless_it_has_keys_of_its_own() {
        let key_of_reject =
            |config: &str| Keymap::new(&config.parse().unwrap()).unwrap().name(Action::Reject);
        assert_eq!(["", "dismiss = 'x'", "dismiss = 'x'\nreject = 'X'"].map(key_of_reject), ["d", "x", "X"]);
    }

    #[test]
    fn keys_chosen_for_the_first_release_win_over_later_defaults() {
        let config = "skip = 'N'\nmark = '!'\naccept = 'a'\nkeep = 'y'\nverify = 'v'\nsave = 'w'";
        let keymap = Keymap::new(&config.parse().unwrap()).unwrap();
        let meant =
            ["N", "!", "a", "y", "v", "w"].map(|key| keymap.action(key.parse().unwrap(), Action::VARIANTS));
        let chosen = [Action::Skip, Action::Mark, Action::Accept, Action::Keep, Action::Verify, Action::Save];
        assert_eq!(meant, chosen.map(Some));
        // Where the user's action is not on offer, the key keeps its default meaning.
        assert_eq!(keymap.action("a".parse().unwrap(), &[Action::AddPair]), Some(Action::AddPair));
        assert_eq!([Action::Rename, Action::AddPair].map(|action| keymap.name(action)), ["f2", "a"]);
    }

    #[test]
    fn the_manual_lists_every_action_with_its_keys() {
        let keymap = Keymap::new(&toml::Table::new()).unwrap();
        let row = |&action: &Action| {
            let keys: Vec<String> = keymap.keys(action, &[]).map(|key| format!("`{key}`")).collect();
            assert!(!keys.is_empty(), "{action} has no key");
            format!("| {} | {} | `{action}` |", keys.join(" "), action.description())
        };
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/reference/keys.md")).unwrap();
        let actions = manual.split("\n## Text fields").next().unwrap();
        let listed: Vec<&str> = actions.lines().filter(|line| line.starts_with("| `")).collect();
        assert_eq!(listed, Action::VARIANTS.iter().map(row).collect::<Vec<_>>());
    }

    #[test]
    fn a_key_that_the_user_takes_is_no_longer_advertised_for_its_old_action() {
        let keymap = Keymap::new(&"dismiss = 'j'".parse().unwrap()).unwrap();
        let offered = [Action::Down, Action::Dismiss];
        assert_eq!(keymap.action("j".parse().unwrap(), &offered), Some(Action::Dismiss));
        assert_eq!(keymap.action("d".parse().unwrap(), &offered), None);
        assert_eq!(
            keymap.keys(Action::Down, &offered).map(|key| key.to_string()).collect::<Vec<_>>(),
            ["down"]
        );
    }
}
