//! What a repository has decided about the text that goes into its skills.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use strum::{Display, EnumString, VariantArray};

use super::wording::{Template, Templates};
use crate::model::Component;
use crate::sys::{path, text};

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

/// Where the source of a generated skill is, as in `{dir}/SKILL.md.tmpl`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct SourcePattern(Template);

impl TryFrom<String> for SourcePattern {
    type Error = String;

    fn try_from(written: String) -> Result<SourcePattern, String> {
        let pattern = Template::parse(&written, &["dir", "name", "plugin"])?;
        if !pattern.uses("dir") && !pattern.uses("name") {
            return Err("the source needs {dir} or {name}, so that each skill has its own".to_owned());
        }
        if path::within(Path::new(""), &written).is_none() || written.split(['/', '\\']).any(|it| it == "..")
        {
            return Err("the source has to be a path from the repository's root, with no `..`".to_owned());
        }
        Ok(SourcePattern(pattern))
    }
}

impl SourcePattern {
    /// From the repository's root.
    pub fn path_for(&self, component: &Component) -> Option<PathBuf> {
        let folder = Path::new(".").join(component.file.path.parent()?);
        let filled = self.0.fill(|placeholder| match placeholder {
            "dir" => Some(text::slashed(&folder)),
            "name" => Some(component.id.name.clone()),
            _ => Some(component.id.plugin.clone()),
        });
        path::within(Path::new(""), &filled?)
    }
}

#[derive(Clone, Debug, Default)]
pub struct BakeSettings {
    pub policy: BakePolicy,
    pub source: Option<SourcePattern>,
    pub templates: Templates,
}
