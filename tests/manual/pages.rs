use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{files, project, read};

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let (mut anchors, mut heading) = (Vec::new(), String::new());
    for event in Parser::new(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading.push_str(&text),
            Event::End(TagEnd::Heading(_)) => {
                let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
                anchors.push(kept.to_lowercase().replace(' ', "-"));
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn an_anchor_is_its_heading_in_lower_case_without_punctuation() {
    let page = "# Is a name free?\n\ntext\n\n## `--verify`\n\n```sh\n# a comment\n```\n\n## From 0.1.0\n";
    assert_eq!(anchors(page), ["is-a-name-free", "--verify", "from-010"]);
}

#[test]
fn every_link_leads_to_a_file_and_its_anchor_to_a_heading() {
    let mut broken = Vec::new();
    for page in files("reference", "md").into_iter().chain([project("README.md"), project("CHANGELOG.md")]) {
        for event in Parser::new_ext(&read(&page), Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            let (file, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || anchor.is_empty() || anchors(&read(&target)).iter().any(|own| own == anchor);
            if !(file.contains("://") || target.exists() && has_anchor()) {
                broken.push(format!("{}: {dest_url}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read(project("README.md"));
    for page in files("reference", "md") {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("(reference/{name})")), "{name}");
    }
}
