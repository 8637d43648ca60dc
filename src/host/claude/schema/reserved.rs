//! The names that Claude Code keeps for itself and for Anthropic.

use std::sync::LazyLock;

use regex::Regex;

/// The marketplace in the id of a plugin that lies in a `skills` folder.
pub const SKILLS_FOLDER: &str = "skills-dir";
/// These stand for plugins that come from no marketplace.
pub const INTERNAL: [&str; 5] = [SKILLS_FOLDER, "builtin", "inline", "synced", "claude-plugin-test"];
#[rustfmt::skip]
const OFFICIAL: [&str; 19] = [
    "agent-skills", "anthropic-agent-skills", "anthropic-marketplace", "anthropic-plugin-directory", "anthropic-plugins",
    "claude-code-marketplace", "claude-code-plugins", "claude-community", "claude-for-financial-services",
    "claude-for-legal", "claude-plugin-directory", "claude-plugins-community", "claude-plugins-official",
    "claude-tag-plugins", "financial-services-plugins", "first-party-plugins", "healthcare", "knowledge-work-plugins",
    "life-sciences",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, strum::AsRefStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Reservation {
    #[error("is reserved for Claude Code's own use")]
    Internal,
    #[error("is reserved for the repositories of github.com/anthropics")]
    Official,
    #[error("is taken to impersonate an official marketplace")]
    Impersonation,
}

/// Why no marketplace of this name can be added.
pub fn marketplace(name: &str) -> Option<Reservation> {
    let name = name.to_lowercase();
    let letters = bare(&name);
    let claims_to_be = |maker: &str| {
        let kinds = ["marketplace", "plugins", "directory", "directories"];
        letters.strip_prefix(maker).is_some_and(|rest| kinds.iter().any(|kind| rest.starts_with(kind)))
    };
    if INTERNAL.contains(&name.as_str()) || name.starts_with("claudeai-") {
        Some(Reservation::Internal)
    } else if OFFICIAL.contains(&name.trim_end_matches('.').replace('.', "-").as_str()) {
        Some(Reservation::Official)
    } else {
        let is_lookalike = !name.is_ascii()
            || is_called_official(&letters)
            || claims_to_be("claude")
            || claims_to_be("anthropic");
        is_lookalike.then_some(Reservation::Impersonation)
    }
}

/// Whether `claude plugin validate` fails a plugin for this name. It still installs.
pub fn is_reserved_for_plugins(name: &str) -> bool {
    static RESERVED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:(?:claude|anthropics?)(?:[-_.]|$)|cc[-_.]+plugin[-_.]|claude(?:code|mods)$)")
            .expect("the pattern is fixed")
    });
    let name = name.to_lowercase();
    RESERVED.is_match(&name) || is_called_official(&bare(&name))
}

fn bare(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect()
}

fn is_called_official(letters: &str) -> bool {
    ["officialclaude", "officialanthropic", "claudeofficial", "anthropicofficial"]
        .iter()
        .any(|pair| letters.contains(pair))
}

/// Whether Claude Code passes over a personal or project skill or command of this name.
pub fn is_kept_for_accounts(name: &str) -> bool {
    name.split(':').next() == Some("anthropic-skills")
}

/// Whether a folder in `skills/` is the one in which Claude Code keeps the skills of an account.
pub fn is_synced_folder(name: &str) -> bool {
    name.trim_end_matches(['.', ' ']).eq_ignore_ascii_case("synced")
}

/// Whether a skill's folder or a command's file has a character in its name for which it is passed over.
pub fn is_unprintable(name: &str) -> bool {
    static REFUSED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"[<>\p{C}\p{Default_Ignorable_Code_Point}\u2800[\s--[ ]]]|^ | $|  ")
            .expect("the pattern is fixed")
    });
    !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') && REFUSED.is_match(name)
}
