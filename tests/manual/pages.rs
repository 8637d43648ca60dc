use pulldown_cmark::{Event, Parser, Tag};

use crate::{files, project, read};

#[test]
fn every_link_leads_to_a_file() {
    for page in files("reference", "md").into_iter().chain([project("README.md"), project("CHANGELOG.md")]) {
        for event in Parser::new(&read(&page)) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event else {
                continue;
            };
            let file = dest_url.split('#').next().unwrap();
            assert!(
                file.is_empty() || file.contains("://") || page.with_file_name(file).exists(),
                "{}: {file}",
                page.display()
            );
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read(project("README.md"));
    for page in files("reference", "md") {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(readme.contains(&format!("(reference/{name})")), "{name}");
    }
}
