use crate::{files, project, read};

#[test]
fn modules_import_in_the_order_of_the_architecture_page() {
    let page = read(project("reference/architecture.md"));
    let order: Vec<&str> = page
        .lines()
        .take_while(|line| !line.starts_with("## "))
        .filter_map(|line| line.strip_prefix("| `")?.split_once("/` |").map(|(name, _)| name))
        .collect();
    let folders =
        std::fs::read_dir(project("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(order.len(), folders.count());

    for (rank, module) in order.iter().enumerate() {
        for file in files(&format!("src/{module}"), "rs") {
            let source = read(&file);
            for rest in source.split("crate::").skip(1) {
                let named = match rest.strip_prefix('{') {
                    Some(list) => list.split('}').next().unwrap(),
                    None => rest.split(|c: char| !c.is_alphanumeric()).next().unwrap(),
                };
                let later = named.split(',').map(str::trim).find(|name| order[rank + 1..].contains(name));
                assert_eq!(later, None, "{}", file.display());
            }
        }
    }
}
