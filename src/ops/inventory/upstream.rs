//! Checking what is claimed about Claude Code against its docs. Both entry points may use the network.

use std::path::PathBuf;

use color_eyre::Result;
use color_eyre::eyre::WrapErr;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use super::current;
use crate::native::Inventory;
use crate::native::docs::table::{self, NoTable};
use crate::native::docs::{self, Crosscheck, DocsError, DocsPage, DocsSite};
use crate::ops::Settings;
use crate::rank::Progress;
use crate::sys::{limits, text, text_file};

/// A confirmed page, and the lines of it that bear on a claim.
#[derive(Clone, Debug)]
pub struct Citation {
    pub page: DocsPage,
    pub fetched: Date,
    pub find: Option<String>,
    pub quotes: Vec<Quote>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Quote {
    pub line: usize,
    pub text: String,
    /// The text with its address and date: one line of a row's evidence.
    pub evidence: String,
}

/// Fetches a page and quotes each line that holds `find`, whatever its case and spacing.
pub fn upstream(settings: &Settings, slug: &str, find: Option<&str>) -> Result<Citation, DocsError> {
    let page = fetch(settings, slug)?;
    let wanted = find.map(comparable);
    let holds = |words| wanted.as_ref().is_some_and(|wanted| comparable(words).contains(wanted));
    let quote = |(words, line)| {
        let text = text::one_line(words);
        let evidence = format!("{} line {line}, fetched {}: {text}", page.address, settings.today);
        Quote { line, text, evidence }
    };
    let quotes = page.markdown.lines().zip(1..).filter(|&(words, _)| holds(words)).map(quote).collect();
    Ok(Citation { page, fetched: settings.today, find: find.map(str::to_owned), quotes })
}

/// `words` without the marks that a reader of the rendered page would not see.
fn comparable(words: &str) -> String {
    text::collapse(&words.replace(['`', '*', '\\'], "")).to_lowercase()
}

/// Where the commands page of the docs is read from.
pub enum CommandsPage {
    Fetched,
    File(PathBuf),
}

/// What Claude Code ships today, as far as could be found out.
pub struct Survey {
    pub inventory: Inventory,
    pub crosscheck: Option<Crosscheck>,
}

/// The current inventory, with the names that only `page` has. Where the page cannot be fetched or
/// understood, the inventory is degraded and there is no cross-check.
pub fn survey(settings: &Settings, page: Option<CommandsPage>) -> Result<Survey> {
    let found = current(settings)?;
    let rows = match page {
        None => return Ok(Survey { inventory: found, crosscheck: None }),
        Some(CommandsPage::File(path)) => {
            let file = text_file::read(&path, limits::TEXT_BYTES)?;
            Ok(table::rows(&file.text).wrap_err_with(|| path.display().to_string())?)
        }
        Some(CommandsPage::Fetched) => match fetch(settings, "commands") {
            Ok(page) => table::rows(&page.markdown).map_err(|NoTable| {
                format!("{} has no table of commands that this skillvet can read", page.address)
            }),
            Err(error) => Err(error.to_string()),
        },
    };
    let (inventory, crosscheck) = match rows.map(|rows| docs::crosscheck(&found, &rows)) {
        Ok((extended, check)) => (extended, Some(check)),
        Err(cause) => (found.degraded(format!("the docs were not checked: {cause}")), None),
    };
    Ok(Survey { inventory, crosscheck })
}

fn fetch(settings: &Settings, slug: &str) -> Result<DocsPage, DocsError> {
    let mut meter = settings.flags.meter.map(|start| start());
    let on_pause = |pause| meter.iter_mut().for_each(|show| show(Progress::Paused(pause)));
    DocsSite::new(settings.docs_url.as_deref())?.page(slug, on_pause)
}
