//! Which parts of a text are no instructions: what it is not for, and what it only shows as an example.

use super::words::{self, NEGATION, Words};

static RULES_OUT: Words = Words::any_form(
    "instead unlike vs versus alternative boundary limitation exclude exclusion anti antipattern non skip \
     wrong bad incorrect mistake deprecate elsewhere inappropriate unsuitable",
);
static SHOWS: Words =
    Words::any_form("example sample demo tutorial walkthrough illustration scenario naming syntax");
/// The most words of a label that is no heading.
const LONGEST_LABEL: usize = 7;
const PHRASES: [&str; 9] = [
    "e.g",
    "suppose ",
    "imagine ",
    "something else",
    "for instance",
    "out of scope",
    "out-of-scope",
    "❌",
    "🚫",
];

/// Whether a heading or a lead-in says that what follows it is an aside.
fn opens_aside(label: &str) -> bool {
    let label = label.to_lowercase();
    words::split(&label).any(|word| NEGATION.has(word) || RULES_OUT.has(word) || SHOWS.has(word))
        || PHRASES.iter().any(|phrase| label.contains(phrase))
}

/// Whether a sentence or a paragraph opens by ruling something out or by labelling an example.
pub fn has_aside_opening(text: &str) -> bool {
    let text = text.to_lowercase();
    let words = words::split(&text).filter(|word| word.contains(char::is_alphabetic));
    let words: Vec<&str> = words.take(3).collect();
    let label = text.split_once(':').map(|(label, _)| label);
    label.filter(|label| words::split(label).count() <= LONGEST_LABEL).is_some_and(opens_aside)
        || matches!(words[..], ["not", ..] | ["do", "not", "use"] | ["don't" | "never", "use", ..])
}

/// Whether the start of a sentence makes an aside of the rest.
pub fn is_led_aside(start: &str) -> bool {
    let start = start.to_lowercase();
    let words: Vec<&str> = words::split(&start).collect();
    has_aside_opening(&start)
        || words.windows(2).any(|two| matches!(two, ["for", "example"] | ["such", "as"]))
        || words.last() == Some(&"like")
        || PHRASES.iter().any(|phrase| start.contains(phrase))
}

/// A description up to the sample conversations that many agents have in theirs.
pub fn before_examples(description: &str) -> &str {
    let starts = ["<example", "Example:", "Examples:"].iter().filter_map(|mark| description.find(mark));
    &description[..starts.min().unwrap_or(description.len())]
}

/// How far the text that introduces an aside reaches.
#[derive(Clone, Copy)]
enum Reach {
    /// A line in bold serves as a heading.
    NextLabel,
    /// A lead-in or a table's head, with nothing after it yet.
    NextBlock,
    /// The list, table or code that such a paragraph introduced.
    ThisBlock,
    /// A list item at this indentation.
    ItsItems(usize),
}

/// Follows a text from top to bottom, and knows whether it is in an aside.
#[derive(Default)]
pub struct Asides {
    has_title: bool,
    /// The depth of the heading that opened one.
    section: Option<usize>,
    led: Option<Reach>,
    /// The closing tag of the `<example>` or `<when_not_to_use>` that is open.
    closing_tag: Option<String>,
    is_in_table: bool,
}

impl Asides {
    pub fn heading(&mut self, text: &str) -> bool {
        let depth = text.len() - text.trim_start_matches('#').len();
        // The title names the component, which may well be a checker of examples.
        let is_title = !std::mem::replace(&mut self.has_title, true) && depth == 1;
        let outer = self.section.filter(|&opened| opened < depth);
        self.section = outer.or((!is_title && opens_aside(text)).then_some(depth));
        (self.led, self.is_in_table) = (None, false);
        self.is_open()
    }

    /// A line of a fenced block. Markdown in a block is a sample of some other file.
    pub fn code(&mut self, language: &str) -> bool {
        if let Some(reach @ Reach::NextBlock) = &mut self.led {
            *reach = Reach::ThisBlock;
        }
        self.is_open() || matches!(language, "markdown" | "md")
    }

    /// A paragraph, or with `is_listed` a list item or a table row.
    pub fn prose(&mut self, text: &str, is_listed: bool) -> bool {
        let (indent, text) = (text.len() - text.trim_start().len(), text.trim());
        let bold = text.strip_prefix("**").and_then(|rest| rest.split_once("**"));
        let is_bold = bold.is_some_and(|(_, rest)| matches!(rest, "" | ":"));
        self.led = match self.led {
            Some(Reach::NextBlock) if !is_bold => Some(Reach::ThisBlock),
            Some(Reach::ThisBlock) if is_listed => self.led,
            Some(Reach::NextLabel) if is_listed || !(is_bold || text.ends_with(':')) => self.led,
            Some(Reach::ItsItems(outer)) if indent > outer => self.led,
            _ => None,
        };
        let is_aside = self.follow_tags(text) || self.is_open();
        let is_row = text.starts_with('|');
        let is_table_head = !std::mem::replace(&mut self.is_in_table, is_row) && is_row;
        let is_label =
            !is_listed && !text.ends_with(['.', '>']) && words::split(text).count() <= LONGEST_LABEL;
        let is_lead = is_bold || is_label || is_table_head || text.trim_end_matches('*').ends_with(':');
        if is_lead && opens_aside(text.rsplit(". ").next().unwrap_or(text)) {
            self.led = match (is_listed && !is_row, is_bold) {
                (true, _) => self.led.or(Some(Reach::ItsItems(indent))),
                (_, true) => Some(Reach::NextLabel),
                _ if matches!(self.led, Some(Reach::NextLabel)) => self.led,
                _ => Some(Reach::NextBlock),
            };
        }
        is_aside
    }

    /// Whether `text` starts inside a tag that holds an aside.
    fn follow_tags(&mut self, text: &str) -> bool {
        let mut starts_inside = self.closing_tag.is_some();
        for (index, line) in text.lines().map(str::trim).enumerate() {
            let tag = line.strip_prefix('<').and_then(|rest| rest.split_once('>')?.0.split(' ').next());
            if let Some(tag) = tag.filter(|tag| !tag.starts_with('/') && opens_aside(&tag.replace('_', " ")))
            {
                self.closing_tag.get_or_insert_with(|| format!("</{tag}>"));
                starts_inside |= index == 0;
            }
            self.closing_tag.take_if(|closing| line.contains(closing.as_str()));
        }
        starts_inside
    }

    fn is_open(&self) -> bool {
        self.section.is_some() || self.led.is_some() || self.closing_tag.is_some()
    }
}
