//! Fetches pages. A status of 200 proves little: the site answers a retired slug with another page.

use std::time::Duration;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use schemars::JsonSchema;
use serde::Serialize;

use crate::sys::http::{Client, HttpError, Pause};
use crate::sys::{limits, text, text_file};

const BASE: &str = "https://code.claude.com/docs";
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a busy site is waited for.
const PATIENCE: Duration = Duration::from_secs(30);
const SUGGESTIONS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub enum DocsError {
    #[error("`{0}` is not a page's slug; write it as in `skills` or `agent-sdk/overview`")]
    NotASlug(String),
    #[error("`{0}` is not an http or https address; correct --docs-url or `docs_url`")]
    NotAnAddress(String),
    #[error("could not reach {address} ({cause}); try again when online, or set --docs-url")]
    Unreachable { address: String, cause: HttpError },
    #[error("{address} answered with status {status}; check --docs-url, or try again later")]
    Refused { address: String, status: u16 },
    #[error("{address} is larger than the limit of {} MiB; check --docs-url", limits::TEXT_BYTES >> 20)]
    TooLarge { address: String },
    #[error(
        "{address} lists no pages, so no slug can be confirmed; check --docs-url, or sign in to this network"
    )]
    NoIndex { address: String },
    #[error("`{slug}` is not in {index}, so it is retired or misspelt; {}", suggest(near))]
    Unlisted { slug: String, index: String, near: Vec<String> },
    #[error(
        "{address} opens with {found}, but the index calls it \"{listed}\"; it is another page, so do not quote it"
    )]
    OtherPage { address: String, found: String, listed: String },
}

impl DocsError {
    /// The docs could not be read, which says nothing about the claim or the call.
    pub fn is_outage(&self) -> bool {
        match self {
            DocsError::Unreachable { .. } | DocsError::NoIndex { .. } => true,
            DocsError::Refused { status, .. } => !matches!(status, 404 | 410),
            _ => false,
        }
    }
}

fn suggest(near: &[String]) -> String {
    if near.is_empty() {
        "look there for its successor".into()
    } else {
        format!("try {}", text::quoted(near))
    }
}

/// A page that the index lists, under the title that the index gives it.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct DocsPage {
    pub slug: String,
    pub address: String,
    pub title: String,
    #[serde(skip)]
    pub markdown: String,
}

pub struct DocsSite {
    base: String,
    client: Client,
}

impl DocsSite {
    /// `base` is the address that holds `llms.txt`.
    pub fn new(base: Option<&str>) -> Result<DocsSite, DocsError> {
        let base = base.unwrap_or(BASE).trim().trim_end_matches('/');
        let uri = base.parse::<ureq::http::Uri>().ok();
        if !uri.is_some_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none())
        {
            return Err(DocsError::NotAnAddress(base.to_owned()));
        }
        Ok(DocsSite { base: base.to_owned(), client: Client::new(BODY_TIMEOUT, PATIENCE) })
    }

    /// `typed` is a slug, or a page's address. Either way only `base` is asked.
    pub fn page(&self, typed: &str, mut on_pause: impl FnMut(Pause)) -> Result<DocsPage, DocsError> {
        let slug = slug(typed).ok_or_else(|| DocsError::NotASlug(typed.to_owned()))?;
        let listed = self.title_in_index(slug, &mut on_pause)?;
        let address = format!("{}/en/{slug}.md", self.base);
        let markdown = self.get(&address, on_pause)?;
        match first_heading(&markdown) {
            Some(title) if letters(&title) == letters(&listed) => {
                Ok(DocsPage { slug: slug.to_owned(), address, title, markdown })
            }
            other => {
                let found = other.map_or("no Markdown heading".into(), |title| format!("\"{title}\""));
                Err(DocsError::OtherPage { address, found, listed })
            }
        }
    }

    fn title_in_index(&self, wanted: &str, on_pause: impl FnMut(Pause)) -> Result<String, DocsError> {
        let index = format!("{}/llms.txt", self.base);
        let pages = pages(&self.get(&index, on_pause)?);
        if pages.is_empty() {
            return Err(DocsError::NoIndex { address: index });
        }
        if let Some((_, title)) = pages.iter().find(|(slug, _)| slug == wanted) {
            return Ok(title.clone());
        }
        let slugs: Vec<&str> = pages.iter().map(|(slug, _)| slug.as_str()).collect();
        let near = similar::get_close_matches(wanted, &slugs, SUGGESTIONS, 0.6);
        let near = near.into_iter().map(str::to_owned).collect();
        Err(DocsError::Unlisted { slug: wanted.to_owned(), index, near })
    }

    fn get(&self, address: &str, on_pause: impl FnMut(Pause)) -> Result<String, DocsError> {
        let response = self.client.get(address, &[("Accept", "text/markdown, text/plain")], None, on_pause);
        let body = response.and_then(|mut response| {
            Ok(response.body_mut().with_config().limit(limits::TEXT_BYTES).read_to_vec()?)
        });
        let address = address.to_owned();
        match body {
            Ok(bytes) => Ok(text_file::decode(&bytes).text),
            Err(HttpError::Status(status)) => Err(DocsError::Refused { address, status }),
            Err(HttpError::Transfer(ureq::Error::BodyExceedsLimit(_))) => {
                Err(DocsError::TooLarge { address })
            }
            Err(cause) => Err(DocsError::Unreachable { address, cause }),
        }
    }
}

fn slug(typed: &str) -> Option<&str> {
    let path = typed.trim().split(['#', '?']).next()?;
    let path = path.split_once("/en/").map_or(path, |(_, after)| after).trim_matches('/');
    let slug = path.strip_prefix("en/").unwrap_or(path);
    let slug = slug.strip_suffix(".md").unwrap_or(slug);
    slug.split('/').all(text::is_segment).then_some(slug)
}

/// The slug and title of each English page that an index links to.
fn pages(index: &str) -> Vec<(String, String)> {
    let mut events = Parser::new(index);
    let mut pages = Vec::new();
    while let Some(event) = events.next() {
        if let Event::Start(Tag::Link { dest_url, .. }) = event {
            let title = words(events.by_ref().take_while(|event| *event != Event::End(TagEnd::Link)));
            let english = slug(&dest_url).filter(|_| dest_url.contains("/en/"));
            pages.extend(english.map(|slug| (slug.to_owned(), title)));
        }
    }
    pages
}

/// Every page opens with a quoted pointer to the index, whose heading is not the page's.
fn first_heading(markdown: &str) -> Option<String> {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let mut quotes = 0_usize;
    loop {
        match events.next()? {
            Event::Start(Tag::BlockQuote(_)) => quotes += 1,
            Event::End(TagEnd::BlockQuote(_)) => quotes = quotes.saturating_sub(1),
            Event::Start(Tag::Heading { .. }) if quotes == 0 => break,
            _ => {}
        }
    }
    Some(words(events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))))))
}

fn words<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let parts = events.filter_map(|event| match event {
        Event::Text(part) | Event::Code(part) => Some(part.into_string()),
        _ => None,
    });
    text::one_line(&parts.collect::<String>())
}

fn letters(title: &str) -> String {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
