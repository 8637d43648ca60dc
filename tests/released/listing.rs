//! Recorded lists: each `$ WORDS` line heads the lines below it. Text above the first is a comment.

#[derive(Clone, Debug, PartialEq)]
pub struct Section {
    pub heading: String,
    pub lines: Vec<String>,
}

pub fn parse(text: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for line in text.lines().filter(|line| !line.is_empty()) {
        if let Some(heading) = line.strip_prefix("$ ") {
            sections.push(Section { heading: heading.to_owned(), lines: Vec::new() });
        } else if let Some(section) = sections.last_mut() {
            section.lines.push(line.to_owned());
        }
    }
    sections
}

#[cfg(target_os = "linux")]
pub fn render(comment: &str, sections: &[Section]) -> String {
    let mut text = format!("{comment}\n");
    for section in sections {
        text += &format!("\n$ {}\n", section.heading);
        text.extend(section.lines.iter().flat_map(|line| [line, "\n"]));
    }
    text
}
