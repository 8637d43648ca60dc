//! What a repository has decided about the text that goes into its skills.

use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

/// When a verdict is written into its skill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Display, EnumString, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BakePolicy {
    #[default]
    OnRule,
    OnApply,
    Never,
}

impl BakePolicy {
    pub fn meaning(self) -> &'static str {
        match self {
            BakePolicy::OnRule => "each verdict adds a short section to its skill at once",
            BakePolicy::OnApply => "skills stay as they are until you run `skillvet apply`",
            BakePolicy::Never => "verdicts are only recorded; no skill is ever edited",
        }
    }
}

/// The `[templates]` table of a repository's config.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Templates {}

#[derive(Clone, Debug, Default)]
pub struct BakeSettings {
    pub policy: BakePolicy,
    /// Where the text of a generated skill goes instead, as in `{dir}/SKILL.md.tmpl`.
    pub source: Option<String>,
    pub templates: Templates,
}
