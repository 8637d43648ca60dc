//! What the Agent Skills specification demands of a skill: the form of its name, and lengths in characters.

pub const NAME: usize = 64;
pub const DESCRIPTION: usize = 1024;
pub const COMPATIBILITY: usize = 500;

/// Lower-case letters and digits, with single hyphens between them.
pub fn is_well_formed(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase());
    name.split('-').all(is_word)
}
