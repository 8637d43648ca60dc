use color_eyre::Result;
use color_eyre::eyre::{bail, ensure};

use super::flags::DegradedFlag;
use super::meter;
use super::output::{self, Exit};
use crate::native::docs::{DocsError, DocsPage};
use crate::ops::{self, Flags, Settings, WrongCall};
use crate::report::{Format, render};
use crate::sys::text;

/// Quote a page of the Claude Code docs, as evidence for a ruling
///
/// Fetches the page's raw Markdown, and confirms against the docs' index and the page's first heading
/// that it is the page asked for. Exits 1 if it is not or nothing matches, and 3 when offline.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  skillvet upstream commands --find /code-review
  skillvet upstream skills --find 'disable-model-invocation' --json")]
pub struct Args {
    /// The page, as in `skills` or `agent-sdk/overview`
    slug: String,
    /// Print only the lines that hold this text, each with its address and date
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    find: Option<String>,
    #[command(flatten)]
    site: DocsFlag,
    /// Print JSON
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    degraded: DegradedFlag,
}

#[derive(Debug, clap::Args)]
pub struct DocsFlag {
    /// The address that holds llms.txt [default: https://code.claude.com/docs]
    #[arg(long, value_name = "URL", env = "SKILLVET_DOCS_URL", hide_env_values = true)]
    docs_url: Option<String>,
}

impl DocsFlag {
    pub fn over(self, settings: Settings) -> Settings {
        Settings { docs_url: self.docs_url.or(settings.docs_url), ..settings }
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let is_blank = args.find.as_ref().is_some_and(|find| find.trim().is_empty());
    ensure!(!is_blank, WrongCall("--find is blank; give the words to look for, or leave it out".into()));
    let settings =
        args.site.over(Settings::resolve(Flags { meter: Some(meter::start), ..Flags::default() })?);
    let citation = match ops::inventory::upstream(&settings, &args.slug, args.find.as_deref()) {
        Ok(citation) => citation,
        Err(error) if error.is_outage() => {
            output::say(format_args!("degraded: nothing was checked: {error}"));
            return Ok(args.degraded.exit());
        }
        Err(error @ (DocsError::NotASlug(_) | DocsError::NotAnAddress(_))) => {
            bail!(WrongCall(error.to_string()))
        }
        Err(error) => return Err(error.into()),
    };
    let format = if args.json { Format::Json } else { Format::Text };
    output::print(&render(&citation, format, &output::destination(&settings.repo, ops::Audience::Anyone)))?;
    let DocsPage { slug, title, address, markdown } = &citation.page;
    output::say(format_args!(
        "confirmed: the index lists `{slug}` as \"{title}\", and so does its first heading"
    ));
    let Some(find) = citation.find.filter(|_| citation.quotes.is_empty()) else { return Ok(Exit::Ok) };
    let (read, fetched) = (text::count(markdown.lines().count(), "line"), citation.fetched);
    output::say(format_args!("no line holds \"{find}\" in {address} ({read}, fetched {fetched})"));
    Ok(Exit::Broken)
}
