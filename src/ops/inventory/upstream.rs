//! Checking what is claimed about Claude Code against its docs. Both entry points use the network.

use std::path::{Path, PathBuf};

use jiff::civil::Date;

use crate::native::Inventory;
use crate::native::docs::table::{self, NoTable};
use crate::native::docs::{self, Crosscheck, DocsError, Page, Site};
use crate::ops::Settings;
use crate::sys::{ReadError, limits, text, text_file};

const COMMANDS_PAGE: &str = "commands";

#[derive(Debug, thiserror::Error)]
pub enum CrosscheckError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: NoTable },
    #[error(transparent)]
    Docs(DocsError),
}

/// A confirmed page, and the lines of it that bear on a claim.
#[derive(Clone, Debug)]
pub struct Claim {
    pub page: Page,
    pub fetched: Date,
    pub find: Option<String>,
    pub quotes: Vec<Quote>,
}

#[derive(Clone, Debug)]
pub struct Quote {
    pub line: usize,
    pub text: String,
    /// The text with its address and date: one line of a row's evidence.
    pub evidence: String,
}

/// Fetches a page and quotes each line that holds `find`, whatever its case and spacing.
pub fn upstream(settings: &Settings, slug: &str, find: Option<&str>) -> Result<Claim, DocsError> {
    let page = Site::new(settings.docs_url.as_deref())?.page(slug)?;
    let wanted = find.map(comparable);
    let lines = page
        .markdown
        .lines()
        .zip(1..)
        .filter(|(words, _)| wanted.as_ref().is_some_and(|wanted| comparable(words).contains(wanted)));
    let quote = |(words, line)| {
        let text = text::one_line(words);
        Quote {
            evidence: format!("{} line {line}, fetched {}: {text}", page.address, settings.today),
            line,
            text,
        }
    };
    Ok(Claim {
        quotes: lines.map(quote).collect(),
        fetched: settings.today,
        find: find.map(str::to_owned),
        page,
    })
}

/// Less the marks that a reader of the rendered page would not see.
fn comparable(words: &str) -> String {
    text::collapse(&words.replace(['`', '*', '\\'], "")).to_lowercase()
}

/// `inventory` with the names that only the commands page has, read from `file` or else fetched.
/// When the page cannot be fetched or understood, it comes back degraded and with no cross-check.
pub fn with_docs(
    settings: &Settings,
    inventory: &Inventory,
    file: Option<&Path>,
) -> Result<(Inventory, Option<Crosscheck>), CrosscheckError> {
    let rows = match file {
        Some(path) => {
            let page = text_file::read(path, limits::TEXT_BYTES)?;
            Ok(table::rows(&page.text)
                .map_err(|cause| CrosscheckError::File { path: path.to_owned(), cause })?)
        }
        None => {
            match Site::new(settings.docs_url.as_deref()).map_err(CrosscheckError::Docs)?.page(COMMANDS_PAGE)
            {
                Ok(page) => table::rows(&page.markdown).map_err(|NoTable| {
                    format!("{} has no table of commands that this skillvet can read", page.address)
                }),
                Err(error) => Err(error.to_string()),
            }
        }
    };
    Ok(match rows {
        Ok(rows) => {
            let (extended, check) = docs::crosscheck(inventory, &rows);
            (extended, Some(check))
        }
        Err(cause) => (inventory.degraded(format!("the docs were not checked: {cause}")), None),
    })
}
