//! Results as text, Markdown, JSON, SARIF and GitHub annotations. Each function returns a string.

pub mod budget;
pub mod check;
pub mod collisions;
pub mod distribution;
pub mod findings;
pub mod github;
pub mod inventory;
pub mod json;
pub mod overlap;
pub mod rules;
pub mod sarif;
pub mod self_check;
pub mod style;
pub mod synergy;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For reading; coloured on a terminal
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}
