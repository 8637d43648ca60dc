//! The folders that the installer always searches, and how deep.

use std::path::{Path, PathBuf};

/// How far the search goes into `skills/` and the agent folders.
pub const CONTAINER_DEPTH: usize = 3;
/// How far the search of the whole tree goes.
pub const FALLBACK_DEPTH: usize = 5;
/// Never entered, and in the search of the whole tree not even looked at.
pub const SKIPPED: [&str; 5] = ["node_modules", ".git", "dist", "build", "__pycache__"];

pub const CONTAINERS: [&str; 4] = ["skills", "skills/.curated", "skills/.experimental", "skills/.system"];
/// Each holds a `skills` folder. The installer's own documentation lists others.
#[rustfmt::skip]
pub const AGENTS: [&str; 30] = [
    ".agents", ".claude", ".cline", ".codebuddy", ".codex", ".commandcode", ".continue", ".factory", ".github",
    ".goose", ".grok", ".iflow", ".junie", ".kilo", ".kilocode", ".kimchi", ".kiro", ".minimax", ".mux",
    ".neovate", ".opencode", ".openhands", ".pi", ".posit/assistant", ".qoder", ".roo", ".trae", ".windsurf",
    ".zcode", ".zencoder",
];

/// The searched agent folder, such as `.claude/skills`, that holds `path`.
pub fn agent_folder(path: &Path) -> Option<PathBuf> {
    let agent = AGENTS.iter().filter(|_| path.as_os_str().as_encoded_bytes().starts_with(b"."));
    agent.map(|agent| Path::new(agent).join("skills")).find(|folder| path.starts_with(folder))
}

/// The innermost place that holds `path` and is searched to `CONTAINER_DEPTH`.
pub fn container(path: &Path) -> Option<PathBuf> {
    let published = CONTAINERS.iter().rev().find(|folder| path.starts_with(folder));
    published.map(PathBuf::from).or_else(|| agent_folder(path))
}
