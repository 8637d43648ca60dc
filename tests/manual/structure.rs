//! Holds `src/` to what `reference/architecture.md` says of it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use syn::visit::Visit;

use crate::{files, project, read};

/// A module or an item, from the crate's root or from another crate's name.
type Name = Vec<String>;

/// What one source file names, its tests aside.
#[derive(Default)]
struct Source {
    file: PathBuf,
    module: Name,
    children: BTreeSet<String>,
    /// Each name that a `use` brings in, and where it comes from.
    imports: BTreeMap<String, Name>,
    /// The modules of which it imports everything.
    globs: Vec<Name>,
    defines: BTreeSet<String>,
    paths: BTreeSet<Name>,
    methods: BTreeSet<String>,
}

impl Source {
    fn all() -> Vec<Source> {
        files("src", "rs").into_iter().map(Source::parse).collect()
    }

    fn parse(file: PathBuf) -> Source {
        let stem = file.strip_prefix(project("src")).unwrap().with_extension("");
        let parts = stem.iter().map(|part| part.to_str().unwrap().to_owned());
        let module = ["crate".to_owned()].into_iter().chain(parts.filter(|part| part != "mod")).collect();
        let syntax = syn::parse_file(&read(&file)).unwrap();
        let children = syntax.items.iter().filter_map(|item| match item {
            syn::Item::Mod(child) => Some(child.ident.to_string()),
            _ => None,
        });
        let mut source = Source { file, module, children: children.collect(), ..Source::default() };
        source.visit_file(&syntax);
        source
    }

    fn import(&mut self, tree: &syn::UseTree, mut path: Name) {
        let (last, known_as) = match tree {
            syn::UseTree::Path(step) => {
                return self.import(&step.tree, [path, vec![step.ident.to_string()]].concat());
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|one| self.import(one, path.clone()));
            }
            syn::UseTree::Glob(_) => return self.globs.push(path.clone()),
            syn::UseTree::Name(one) => (one.ident.to_string(), None),
            syn::UseTree::Rename(one) => (one.ident.to_string(), Some(one.rename.to_string())),
        };
        path.extend(Some(last).filter(|last| last != "self"));
        self.imports.insert(known_as.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        self.paths.insert(path);
    }

    fn absolute(&self, path: &[String]) -> Name {
        let ups = path.iter().take_while(|step| *step == "super").count();
        match self.imports.get(&path[0]) {
            _ if ups > 0 => [&self.module[..self.module.len() - ups], &path[ups..]].concat(),
            _ if path[0] == "self" => [&self.module, &path[1..]].concat(),
            _ if self.children.contains(&path[0]) => [&self.module, path].concat(),
            Some(import) if import[0] != path[0] => [&self.absolute(import), &path[1..]].concat(),
            _ => path.to_vec(),
        }
    }

    fn named(&self) -> impl Iterator<Item = Name> {
        self.paths.iter().map(|path| self.absolute(path))
    }
}

impl Visit<'_> for Source {
    fn visit_item(&mut self, item: &syn::Item) {
        use syn::Item::{Const, Enum, Fn, Static, Struct, Trait, Type};
        let name = match item {
            Const(item) => Some(&item.ident),
            Enum(item) => Some(&item.ident),
            Fn(item) => Some(&item.sig.ident),
            Static(item) => Some(&item.ident),
            Struct(item) => Some(&item.ident),
            Trait(item) => Some(&item.ident),
            Type(item) => Some(&item.ident),
            _ => None,
        };
        self.defines.extend(name.map(ToString::to_string));
        syn::visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, _tests: &syn::ItemMod) {}

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Name::new());
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        // A lone word is a variable, or was imported. A macro's name is the exception.
        if path.segments.len() > 1 {
            self.paths.insert(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.paths.insert(call.path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        let arguments = syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated;
        call.parse_body_with(arguments).iter().flatten().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.methods.insert(call.method.to_string());
        syn::visit::visit_expr_method_call(self, call);
    }
}

/// The places in `folder` that name one of `paths`, or call one of `methods`.
fn uses(folder: &str, paths: &[&str], methods: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for source in files(folder, "rs").into_iter().map(Source::parse) {
        let named = source.named().map(|name| name.join("::"));
        let named = named
            .filter(|name| paths.iter().any(|path| format!("::{name}::").contains(&format!("::{path}::"))));
        let called = source.methods.iter().filter(|method| methods.contains(&method.as_str())).cloned();
        found.extend(named.chain(called).map(|name| format!("{}: {name}", source.file.display())));
    }
    found
}

const NOWHERE: [&str; 0] = [];

#[test]
fn modules_import_in_the_order_of_the_architecture_page() {
    let page = read(project("reference/architecture.md"));
    let order: Vec<String> = page
        .lines()
        .take_while(|line| !line.starts_with("## "))
        .filter_map(|line| line.strip_prefix("| `")?.split_once("/` |").map(|(name, _)| name.to_owned()))
        .collect();
    let folders =
        std::fs::read_dir(project("src")).unwrap().filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(order.len(), folders.count());

    for (rank, module) in order.iter().enumerate() {
        let later: Vec<String> = order[rank + 1..].iter().map(|later| format!("crate::{later}")).collect();
        let later: Vec<&str> = later.iter().map(String::as_str).collect();
        assert_eq!(uses(&format!("src/{module}"), &later, &[]), NOWHERE);
    }
}

#[test]
fn no_audit_reads_writes_or_prints() {
    let paths = [
        ["std::fs", "std::io", "std::env", "std::net", "std::process", "Instant", "SystemTime", "now"]
            .as_slice(),
        &["print", "println", "eprint", "eprintln", "dunce", "tempfile", "ureq", "walkdir", "which"],
        &["Disk", "Transaction", "load", "text_file::read", "json::read"],
        &["sys::git", "sys::http", "sys::process", "sys::sandbox"],
    ]
    .concat();
    let methods =
        ["canonicalize", "exists", "is_dir", "is_file", "is_symlink", "metadata", "read_dir", "read_link"];
    assert_eq!(uses("src/audit", &paths, &methods), NOWHERE);
    assert_ne!(uses("src/ops", &paths, &[]), NOWHERE, "the search finds I/O where there is some");
    assert_ne!(uses("src/sys", &[], &methods), NOWHERE, "the search finds I/O where there is some");
}

#[test]
fn only_ops_runs_an_audit() {
    let audits = ["Budget", "Collisions", "Distribution", "Overlap", "SelfCheck", "Synergy", "Audit", "A"];
    let runs = audits.map(|audit| format!("{audit}::run"));
    let runs = runs.each_ref().map(String::as_str);
    for folder in ["src/report", "src/tui", "src/cli"] {
        assert_eq!(uses(folder, &runs, &[]), NOWHERE);
    }
    assert_ne!(uses("src/ops", &runs, &[]), NOWHERE);
}

/// The file that defines `name`, past any file that only passes it on.
fn home<'a>(sources: &'a [Source], name: &[String]) -> Option<&'a Source> {
    let holders = sources.iter().filter(|source| name.starts_with(&source.module));
    let holder = holders.max_by_key(|source| source.module.len())?;
    let item = name.get(holder.module.len())?;
    if holder.defines.contains(item) {
        return Some(holder);
    }
    if let Some(import) = holder.imports.get(item) {
        return home(sources, &holder.absolute(import));
    }
    let globbed: Vec<Name> = holder.globs.iter().map(|module| holder.absolute(module)).collect();
    sources.iter().find(|source| source.defines.contains(item) && globbed.contains(&source.module))
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let sources = Source::all();
    let needs = |source: &Source| -> BTreeSet<PathBuf> {
        let homes = source.named().filter_map(|name| home(&sources, &name));
        homes.map(|home| home.file.clone()).filter(|file| *file != source.file).collect()
    };
    let imports: BTreeMap<&PathBuf, _> = sources.iter().map(|source| (&source.file, needs(source))).collect();
    assert!(imports.values().map(BTreeSet::len).sum::<usize>() > sources.len());
    let leads_back = |start: &&PathBuf| {
        let (mut reached, mut next) = (BTreeSet::new(), vec![*start]);
        while let Some(file) = next.pop() {
            next.extend(imports[file].iter().filter(|import| reached.insert(*import)));
        }
        reached.contains(start)
    };
    let circular: BTreeSet<&PathBuf> = imports.keys().copied().filter(leads_back).collect();
    let onward = |file: &&PathBuf| {
        let within = imports[file].iter().filter(|import| circular.contains(import));
        format!("{} imports {:?}", file.display(), Vec::from_iter(within))
    };
    assert!(circular.is_empty(), "{}", Vec::from_iter(circular.iter().map(onward)).join("\n"));
}
