//! Checks what a plugin ships beside its components: hooks, servers, monitors, and the paths to them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::commands;
use super::contents::{BadPath, Contents, Declarer, Fault, FaultCost, PathFault, Refusal, Site};
use crate::host::claude::schema::servers::{LANGUAGE_SERVERS, MCP_SERVERS, MONITORS};
use crate::host::claude::schema::{self, Mismatch, Problem, hooks, reserved};
use crate::repo::manifest::{self, Declared, Manifest};
use crate::sys::{Disk, Encoding, json, path};

pub const HOOKS_FILE: &str = "hooks/hooks.json";
pub const SERVERS_FILE: &str = ".mcp.json";
/// Claude Code looks for these beside `.claude-plugin`, and never in it.
pub const TOP_FOLDERS: [&str; 5] = ["skills", "commands", "agents", "hooks", "workflows"];

/// Notes each fault in `plugin`. One in a hook that guards permissions refuses it.
pub fn check(
    disk: &Disk,
    boundary: &Path,
    folder: &Path,
    entry: Option<Declared>,
    plugin: &mut Contents,
) -> Result<(), Refusal> {
    let manifest = plugin.manifest.clone();
    let own = manifest.as_deref().map(Manifest::declared);
    let mut parts = Parts { disk, boundary, folder, own, entry, plugin };
    parts.fields();
    parts.programs();
    parts.misplaced();
    for key in ["outputStyles", "themes", "experimental.themes"] {
        parts.declared(key, Declarer::Manifest);
        parts.declared(key, Declarer::Entry);
    }
    parts.declared("types", Declarer::Manifest);
    parts.hooks()
}

/// What only `claude plugin validate` has against an entry.
pub fn entry_fault(Declared(entry): Declared) -> Option<Fault> {
    let mismatch = schema::marketplace::VALIDATED.check(entry).err()?;
    Some(Fault::of_mismatch(Site::Entry, FaultCost::Validation, &mismatch))
}

struct Parts<'a> {
    disk: &'a Disk,
    boundary: &'a Path,
    folder: &'a Path,
    own: Option<Declared<'a>>,
    entry: Option<Declared<'a>>,
    plugin: &'a mut Contents,
}

impl Parts<'_> {
    fn note(&mut self, site: Site, cost: FaultCost, mismatch: &Mismatch) {
        self.plugin.faults.push(Fault::of_mismatch(site, cost, mismatch));
    }

    fn fields(&mut self) {
        let in_manifest = || Site::File(manifest::PLUGIN.into());
        let names = [(in_manifest(), self.own), (Site::Entry, self.entry)].into_iter();
        let mut reserved = names.filter(|(_, by)| {
            by.and_then(|by| by.text("name")).is_some_and(reserved::is_reserved_for_plugins)
        });
        if let Some((site, _)) = reserved.next() {
            let expected = "a name that does not start with `claude` or `anthropic`, or call itself official";
            self.note(site, FaultCost::Validation, &Mismatch::expected(expected).under("name"));
        }
        self.plugin.faults.extend(self.entry.and_then(entry_fault));
        let Some(Declared(own)) = self.own else { return };
        for mismatch in schema::plugin::descriptive_faults(own) {
            self.note(in_manifest(), FaultCost::Validation, &mismatch);
        }
        self.scripts(in_manifest(), &own["hooks"], "a working hook");
        self.scripts(in_manifest(), &own["mcpServers"], "a working MCP server");
        for fault in schema::plugin::inline_hook_faults(own) {
            self.note(in_manifest(), FaultCost::Part("a hook"), &fault.mismatch);
        }
    }

    fn hooks(&mut self) -> Result<(), Refusal> {
        if self.entry.and_then(|entry| entry.0.get("hooks")).is_some_and(|hooks| !hooks.is_object()) {
            let mismatch =
                Mismatch::expected("the hooks themselves, as a path or a list works only in plugin.json");
            self.note(
                Site::Entry,
                FaultCost::Part("the hooks that its entry names"),
                &mismatch.under("hooks"),
            );
        }
        for (file, read) in self.files(HOOKS_FILE, "hooks", "its hooks") {
            let (site, content) = (|| Site::File(file.clone()), &read.value);
            if read.file.encoding != Encoding::Utf8 {
                let mismatch = Mismatch::expected("plain UTF-8, with no byte-order mark");
                self.note(site(), FaultCost::Part("its hooks"), &mismatch);
                continue;
            }
            let as_a_list =
                content["hooks"].is_array().then(|| Mismatch::expected("an object").under("hooks"));
            if let Some(mismatch) = hooks::fatal_in(content, &[]).or(as_a_list) {
                return Err(Refusal::Hooks { file, mismatch });
            }
            let unusable = match content.get("hooks") {
                None if content.get("modules").is_none() => {
                    hooks::unwrapped(content).or(Some(Mismatch::of("hooks", Problem::Missing)))
                }
                Some(events) if !events.is_object() => Some(Mismatch::expected("an object").under("hooks")),
                _ => content
                    .get("description")
                    .filter(|it| !it.is_string())
                    .map(|_| Mismatch::expected("a string").under("description")),
            };
            match unusable {
                Some(mismatch) => self.note(site(), FaultCost::Part("its hooks"), &mismatch),
                None => {
                    for fault in content.get("hooks").map(hooks::faults).unwrap_or_default() {
                        self.note(site(), FaultCost::Part("a hook"), &fault.mismatch.under("hooks"));
                    }
                    hooks::unwrapped(content).inspect(|it| self.note(site(), FaultCost::Part("a hook"), it));
                    self.scripts(site(), content, "a working hook");
                    self.plugin.hook_files.push(file);
                }
            }
        }
        Ok(())
    }

    fn programs(&mut self) {
        let kinds = [
            (SERVERS_FILE, "mcpServers", MCP_SERVERS, "an MCP server"),
            (".lsp.json", "lspServers", LANGUAGE_SERVERS, "a language server"),
            ("monitors/monitors.json", "monitors", MONITORS, "its monitors"),
        ];
        for (usual, key, shape, part) in kinds {
            for (file, read) in self.files(usual, key, part) {
                let is_wrapped = usual == SERVERS_FILE && read.value.get(key).is_some();
                let checked =
                    if is_wrapped { shape.check_key(&read.value, key) } else { shape.check(&read.value) };
                match checked {
                    Ok(()) => self.scripts(Site::File(file), &read.value, part),
                    Err(mismatch) => self.note(Site::File(file), FaultCost::Part(part), &mismatch),
                }
            }
        }
    }

    /// Notes each file of its own that a command in `value` would run, and that the plugin lacks.
    fn scripts(&mut self, site: Site, value: &Value, part: &'static str) {
        for script in
            commands::own_files(value).into_iter().filter(|it| !self.disk.exists(&self.folder.join(it)))
        {
            self.plugin.faults.push(Fault {
                site: site.clone(),
                cost: FaultCost::Part(part),
                cause: format!("a command needs `{script}`, which the plugin does not have"),
                fix: format!("Add `{script}` to the plugin, or correct the path."),
                key: script,
            });
        }
    }

    fn misplaced(&mut self) {
        let has_hooks = self.disk.exists(&self.folder.join(HOOKS_FILE))
            || [self.own, self.entry].iter().flatten().any(|by| by.0.get("hooks").is_some());
        let at_top = Manifest::read(self.disk, &self.folder.join("hooks.json")).ok().flatten();
        if !has_hooks
            && at_top.is_some_and(|it| {
                it.value["hooks"].is_object() && hooks::faults(&it.value["hooks"]).is_empty()
            })
        {
            self.plugin.faults.push(Fault {
                site: Site::File("hooks.json".into()),
                key: String::new(),
                cost: FaultCost::Part("its hooks"),
                cause: format!("they go unread, as Claude Code looks for {HOOKS_FILE}"),
                fix: format!("Move hooks.json to {HOOKS_FILE}."),
            });
        }
        let inside = Path::new(manifest::PLUGIN).with_file_name("");
        for name in
            TOP_FOLDERS.into_iter().filter(|name| self.disk.is_folder(&self.folder.join(&inside).join(name)))
        {
            if [self.own, self.entry].iter().flatten().all(|by| by.0.get(name).is_none()) {
                self.plugin.faults.push(Fault {
                    site: Site::File(inside.join(name)),
                    key: name.to_owned(),
                    cost: FaultCost::Part("some of its files"),
                    cause: "they go unread, as only manifests belong in `.claude-plugin`".to_owned(),
                    fix: format!("Move `{name}` up, beside `.claude-plugin`."),
                });
            }
        }
    }

    /// The `usual` JSON file and those that the manifest names under `key`, less any that cost their `part`.
    fn files(&mut self, usual: &str, key: &'static str, part: &'static str) -> Vec<(PathBuf, Arc<Manifest>)> {
        let mut files = self.declared(key, Declarer::Manifest);
        if key == "monitors" {
            files.extend(self.declared("experimental.monitors", Declarer::Manifest));
        }
        files.retain(|file| {
            file.extension().is_some_and(|ending| ending == "json") && file != Path::new(usual)
        });
        let mut read = Vec::new();
        for file in [PathBuf::from(usual)].into_iter().chain(files) {
            let absolute = self.folder.join(&file);
            if !self.disk.resolve(&absolute).is_ok_and(|found| found.real.starts_with(self.boundary)) {
                continue;
            }
            self.plugin.program_files.push(file.clone());
            match Manifest::read(self.disk, &absolute) {
                Ok(content) => read.extend(content.map(|content| (file, content))),
                Err(error) => {
                    self.plugin.faults.push(Fault::of_unreadable(file, FaultCost::Part(part), &error))
                }
            }
        }
        read
    }

    /// The paths under `key` that lead somewhere, from the plugin's folder. The others are noted.
    fn declared(&mut self, key: &str, declarer: Declarer) -> Vec<PathBuf> {
        let by = if declarer == Declarer::Entry { self.entry } else { self.own };
        let value = by.and_then(|by| by.0.pointer(&format!("/{}", key.replace('.', "/"))));
        let mut found = Vec::new();
        for written in value.into_iter().flat_map(json::one_or_many).filter_map(Value::as_str) {
            let fault = match path::within(Path::new(""), written) {
                _ if !written.starts_with("./") => continue,
                None => PathFault::Escapes,
                Some(path) if !self.disk.exists(&self.folder.join(&path)) => PathFault::Missing,
                Some(path) => {
                    found.push(path);
                    continue;
                }
            };
            self.plugin.bad_paths.push(BadPath { declarer, written: written.to_owned(), fault });
        }
        found
    }
}
