//! How many characters the listing may have.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use crate::host::claude::settings::HostSettings;
use crate::sys::text;

/// The default of `skillListingMaxDescChars`.
pub const ENTRY_CAP: usize = 1536;
const WINDOW: usize = 200_000;
const LONG_WINDOW: usize = 1_000_000;
const ON: [&str; 4] = ["1", "true", "yes", "on"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Limits {
    /// In tokens.
    pub window: usize,
    pub bytes_per_token: usize,
    pub fraction: f64,
    /// `SLASH_COMMAND_TOOL_CHAR_BUDGET`, which replaces the three above.
    pub fixed: Option<usize>,
    /// For one entry's text.
    #[serde(rename = "entry_cap")]
    pub cap: usize,
    /// Whether Claude Code's bundled skills are listed too.
    #[serde(rename = "bundled_skills")]
    pub bundled: bool,
}

/// What the user says the limits are, over any that were read.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stated {
    pub window: Option<usize>,
    pub bytes_per_token: Option<usize>,
    pub fraction: Option<f64>,
    pub fixed: Option<usize>,
    pub cap: Option<usize>,
    pub no_bundled: bool,
}

impl Stated {
    /// Whether it says how large the budget is.
    pub fn sets_budget(&self) -> bool {
        self.has_formula() || self.fixed.is_some()
    }

    fn has_formula(&self) -> bool {
        self.window.is_some() || self.bytes_per_token.is_some() || self.fraction.is_some()
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            window: WINDOW,
            bytes_per_token: 4,
            fraction: 0.01,
            fixed: None,
            cap: ENTRY_CAP,
            bundled: true,
        }
    }
}

impl Limits {
    /// From Claude Code's settings, whose `env` comes before the `environment` that it is started in.
    pub fn of(settings: &HostSettings, environment: impl Fn(&str) -> Option<String>) -> Limits {
        let spelled = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let variable = |name: &str| settings.member("env", name).map(spelled).or_else(|| environment(name));
        let is_on = |name| variable(name).is_some_and(|value| ON.contains(&value.to_lowercase().as_str()));
        let number = |name| variable(name)?.trim().parse().ok().filter(|&number: &usize| number > 0);
        let model = variable("ANTHROPIC_MODEL").or_else(|| Some(settings.get("model")?.as_str()?.to_owned()));
        let is_long = model.as_ref().is_some_and(|model| model.contains("[1m]"))
            && !is_on("CLAUDE_CODE_DISABLE_1M_CONTEXT");

        let window = number("CLAUDE_CODE_MAX_CONTEXT_TOKENS").filter(|_| is_on("DISABLE_COMPACT"));
        let fraction = settings.get("skillListingBudgetFraction").and_then(Value::as_f64);
        let cap = settings.get("skillListingMaxDescChars").and_then(Value::as_u64);
        let usual = Limits::default();
        Limits {
            window: window.unwrap_or(if is_long { LONG_WINDOW } else { WINDOW }),
            bytes_per_token: model.map_or(usual.bytes_per_token, |model| bytes_per_token(&model)),
            fraction: fraction.filter(|&share| share > 0.0).unwrap_or(usual.fraction),
            fixed: number("SLASH_COMMAND_TOOL_CHAR_BUDGET"),
            cap: cap.and_then(|cap| usize::try_from(cap).ok()).unwrap_or(usual.cap),
            bundled: !settings.is_on("disableBundledSkills") && !is_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS"),
        }
    }

    pub fn with(self, stated: Stated) -> Limits {
        Limits {
            window: stated.window.unwrap_or(self.window),
            bytes_per_token: stated.bytes_per_token.unwrap_or(self.bytes_per_token),
            fraction: stated.fraction.unwrap_or(self.fraction),
            fixed: stated.fixed.or(self.fixed.filter(|_| !stated.has_formula())),
            cap: stated.cap.unwrap_or(self.cap),
            bundled: self.bundled && !stated.no_bundled,
        }
    }

    /// The same for a current model with the long context window.
    pub fn with_long_window(self) -> Limits {
        Limits { window: LONG_WINDOW, bytes_per_token: 3, ..self }
    }

    pub fn budget(&self) -> usize {
        let share = self.window as f64 * self.bytes_per_token as f64 * self.fraction;
        self.fixed.unwrap_or(share as usize).max(1)
    }
}

/// 4 for Claude 3 and the models 4.0 to 4.6; 3 for the rest, which is where an alias such as `opus` leads.
fn bytes_per_token(model: &str) -> usize {
    let name = model.rsplit("claude").next().unwrap_or(model).trim_end_matches("[1m]");
    // A release date is not a minor version.
    let numbers = name.split(|c: char| !c.is_ascii_digit()).take_while(|digits| digits.len() <= 2);
    let mut numbers = numbers.filter_map(|digits| digits.parse::<u8>().ok());
    match (numbers.next(), numbers.next()) {
        (Some(3), _) | (Some(4), None | Some(..=6)) => 4,
        _ => 3,
    }
}

/// What the budget rests on.
impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.fixed.is_some() {
            return f.write_str("a fixed budget");
        }
        let percent = (self.fraction * 1e6).round() / 1e4;
        let window = text::thousands(self.window);
        write!(f, "{percent}% of a {window}-token window at {} characters a token", self.bytes_per_token)
    }
}
