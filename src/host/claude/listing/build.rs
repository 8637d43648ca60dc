//! What one build of Claude Code brings to the listing: its default model, and the entries of its own.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::model::{Generation, ModelSize};
use crate::host::claude::session::Answers;
use crate::host::claude::settings::HostSettings;
use crate::model::Version;
use crate::sys::json::items;

const PROVIDERS: [&str; 3] = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];
/// After a model's name, this asks for the long window.
const LONG: &str = "[1m]";
/// The `- ` and `: ` of an entry.
const MARKS: usize = 4;

/// Kept under `listing` in an inventory. It holds lengths, and none of Claude Code's words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BuildListing {
    pub version: Version,
    /// The model of a session whose settings name none.
    pub model: String,
    #[serde(flatten)]
    pub size: ModelSize,
    /// The model that each alias, such as `haiku`, stands for.
    pub aliases: BTreeMap<String, String>,
    /// In listing order.
    pub entries: Vec<OwnEntry>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnEntry {
    pub name: String,
    /// Of the text after the name.
    pub length: usize,
}

impl BuildListing {
    /// `None` where the build does not report its context.
    pub fn of(answers: &Answers, version: Version) -> Option<BuildListing> {
        let Answers { context, skills, models, .. } = answers;
        let reported =
            items(&context["skills"]["skillFrontmatter"]).filter(|one| one["source"] == "built-in");
        let measured = |one: &Value| {
            let name = one["name"].as_str()?;
            let described = items(skills).find(|skill| skill["name"] == name)?["description"].as_str()?;
            Some((
                name.to_owned(),
                described.encode_utf16().count(),
                usize::try_from(one["tokens"].as_u64()?).ok()?,
            ))
        };
        let measured: Vec<(String, usize, usize)> = reported.filter_map(measured).collect();
        // An entry is at least as long as its description, and most are no longer.
        let ratios = measured
            .iter()
            .filter_map(|(name, length, tokens)| rounded(name.len() + MARKS + length, *tokens));
        let bytes_per_token = ratios.max().filter(|&bytes| bytes > 0)?;
        // `skills` leaves out `when_to_use`. For an entry that has one, only its tokens tell the length.
        let own = |(name, described, tokens): (String, usize, usize)| {
            let is_whole = rounded(name.len() + MARKS + described, bytes_per_token) == Some(tokens);
            let by_tokens = tokens.saturating_mul(bytes_per_token).saturating_sub(name.len() + MARKS);
            OwnEntry { name, length: if is_whole { described } else { by_tokens } }
        };
        let alias =
            |model: &Value| Some((model["value"].as_str()?.into(), model["resolvedModel"].as_str()?.into()));
        Some(BuildListing {
            version,
            model: context["model"].as_str()?.to_owned(),
            size: ModelSize {
                window: usize::try_from(context["rawMaxTokens"].as_u64()?).ok()?,
                bytes_per_token,
            },
            aliases: items(models).filter_map(alias).collect(),
            entries: measured.into_iter().map(own).collect(),
        })
    }

    /// Takes the lengths of `exact` wherever they agree with its own to within a token.
    pub fn sharpened(mut self, exact: &BuildListing) -> BuildListing {
        for entry in &mut self.entries {
            let is_it = |known: &&OwnEntry| {
                known.name == entry.name
                    && self.version == exact.version
                    && known.length.abs_diff(entry.length) < self.size.bytes_per_token
            };
            entry.length = exact.entries.iter().find(is_it).map_or(entry.length, |known| known.length);
        }
        self
    }

    /// For the model that these settings choose.
    pub(super) fn size_of_model(&self, settings: &HostSettings) -> ModelSize {
        let has_provider = PROVIDERS.iter().any(|name| settings.is_set(name));
        let model = self.model_under(settings, has_provider);
        let is_remapped = !has_provider && !settings.is_set("CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP");
        let generation = Generation::of(&model, is_remapped);
        let usual = if generation == Generation::Older { ModelSize::OLDER } else { self.size };
        let may_be_long = !settings.is_set("CLAUDE_CODE_DISABLE_1M_CONTEXT");
        let window = match settings.number("CLAUDE_CODE_MAX_CONTEXT_TOKENS") {
            Some(stated) if settings.is_set("DISABLE_COMPACT") => stated,
            _ if may_be_long && model.contains(LONG) => ModelSize::LONG_WINDOW,
            Some(stated) if generation == Generation::Unknown => stated,
            _ if may_be_long => usual.window,
            _ => ModelSize::OLDER.window,
        };
        ModelSize { window, ..usual }
    }

    /// Its id in lower case, with any alias resolved.
    fn model_under(&self, settings: &HostSettings, has_provider: bool) -> String {
        let chosen = settings
            .variable("ANTHROPIC_MODEL")
            .or_else(|| Some(settings.get("model")?.as_str()?.to_owned()));
        let chosen = chosen.or_else(|| settings.variable("ANTHROPIC_DEFAULT_MODEL")).unwrap_or("opus".into());
        let chosen = chosen.to_lowercase();
        let (alias, ending) = chosen.strip_suffix(LONG).map_or((chosen.as_str(), ""), |alias| (alias, LONG));
        let family = match alias {
            "best" => "opus",
            "opusplan" => "sonnet",
            "opus" | "sonnet" | "haiku" | "fable" => alias,
            _ => return chosen,
        };
        let pinned = settings.variable(&format!("ANTHROPIC_DEFAULT_{}_MODEL", family.to_uppercase()));
        let model = match pinned.map(|model| model.to_lowercase()) {
            // From Anthropic itself, every Opus since 4.6 gets the long window unasked.
            Some(model) if alias == "opus" && !has_provider && !model.contains("opus-4-5") => model + LONG,
            Some(model) => model,
            None if family == "haiku" && has_provider => "claude-haiku-4-5".to_owned(),
            None => self.aliases.get(family).unwrap_or(&self.model).clone(),
        };
        model + ending
    }
}

fn rounded(dividend: usize, divisor: usize) -> Option<usize> {
    (dividend + divisor / 2).checked_div(divisor)
}
