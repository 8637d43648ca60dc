//! What each kind of text looks like. Panes name a `Tone`, never a colour.

use std::env;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use strum::VariantArray;

use crate::model::Tone;

const DEFAULTS: &str = include_str!("../../assets/theme.toml");
const BACKGROUND: &str = "background";

#[derive(Debug, thiserror::Error)]
pub enum ThemeError {
    #[error("[theme] has `{0}`, which is no style; reference/keys.md lists them")]
    Tone(String),
    #[error("[theme] sets `{name}` to {written}; write it as in \"bold red\" or \"black on #ffcc00\"")]
    Style { name: String, written: String },
    #[error("[theme] sets `background` to {0}; write \"dark\" or \"light\"")]
    Background(String),
    #[error(transparent)]
    Defaults(#[from] toml::de::Error),
}

#[derive(Clone, Debug)]
pub struct Theme {
    styles: [Style; Tone::VARIANTS.len()],
    /// The other colours are chosen to show on the default `selected`, and may not show on a user's.
    selection_keeps_colours: bool,
}

impl Theme {
    pub fn new(user: &toml::Table) -> Result<Theme, ThemeError> {
        let mut defaults: toml::Table = DEFAULTS.parse()?;
        let light = defaults.remove("light");
        let on_light = is_light(user)?;
        let light = light.iter().filter(|_| on_light).filter_map(toml::Value::as_table).flatten();
        let own = user.iter().filter(|(name, _)| *name != BACKGROUND);

        let mut styles = [Style::new(); Tone::VARIANTS.len()];
        for (name, written) in defaults.iter().chain(light).chain(own) {
            let tone: Tone = name.parse().map_err(|_| ThemeError::Tone(name.clone()))?;
            styles[tone as usize] = (written.as_str().and_then(parse))
                .ok_or_else(|| ThemeError::Style { name: name.clone(), written: written.to_string() })?;
        }
        let colourless = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let styles = if colourless { styles.map(without_colour) } else { styles };
        Ok(Theme { styles, selection_keeps_colours: !user.contains_key("selected") })
    }

    pub fn style(&self, tone: Tone) -> Style {
        self.styles[tone as usize]
    }

    /// Turns a line that is already drawn into the selected one.
    pub fn select(&self, buffer: &mut Buffer, line: Rect) {
        for position in line.intersection(buffer.area).positions() {
            let cell = &mut buffer[position];
            let own = cell.fg;
            cell.modifier = Modifier::empty();
            cell.set_style(self.style(Tone::Selected));
            if own != Color::Reset && self.selection_keeps_colours {
                cell.fg = own;
            }
        }
    }
}

/// As configured, else as the terminal says in `COLORFGBG`.
fn is_light(user: &toml::Table) -> Result<bool, ThemeError> {
    let Some(written) = user.get(BACKGROUND) else {
        let colours = env::var("COLORFGBG").unwrap_or_default();
        return Ok(matches!(colours.rsplit(';').next(), Some("7" | "15")));
    };
    match written.as_str() {
        Some("light") => Ok(true),
        Some("dark") => Ok(false),
        _ => Err(ThemeError::Background(written.to_string())),
    }
}

fn parse(written: &str) -> Option<Style> {
    let mut style = Style::new();
    let mut words = written.split_whitespace();
    while let Some(word) = words.next() {
        style = match Modifier::from_name(&word.to_ascii_uppercase()) {
            Some(modifier) => style.add_modifier(modifier),
            None if word == "on" => style.bg(words.next()?.parse::<Color>().ok()?),
            None => style.fg(word.parse::<Color>().ok()?),
        };
    }
    Some(style)
}

/// What stood out by its background still has to stand out.
fn without_colour(style: Style) -> Style {
    let reversed = if style.bg.is_some() { Modifier::REVERSED } else { Modifier::empty() };
    Style::new().add_modifier(style.add_modifier | reversed)
}
