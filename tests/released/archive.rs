//! Many files in one text, which no checkout alters and no skill installer looks into.
//!
//! After a preamble, each file starts with `-- PATH --` or `-- PATH (FORM, FORM) --`. Paths are from
//! the tree's top folder. Paths and text may hold `placeholders`.

use std::fs;
use std::path::PathBuf;

use crate::placeholders;
use crate::support::Tree;

/// How a file differs from its text in the archive, which is UTF-8 with LF after every line.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Form {
    Crlf,
    Cr,
    /// The last line has no line end.
    Unterminated,
    #[strum(serialize = "utf-16")]
    Utf16,
    /// A sweep's undo data, which holds files as lists of bytes. The text has them as strings.
    ByteLists,
    /// The text is a size, and the file is that many zero bytes.
    Zeros,
    /// The text is the target of a symbolic link.
    Link,
    /// The text is a shell script on PATH.
    Program,
    /// The repository is a git work tree that tracks every file but this.
    Untracked,
}

/// A file's path, and its content before and after a sweep's unit was applied.
pub type Undo<Content> = (PathBuf, Option<Content>, Option<Content>);

#[derive(Clone, Debug, PartialEq)]
pub struct ArchivedFile {
    pub path: String,
    pub forms: Vec<Form>,
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Archive {
    pub preamble: String,
    pub files: Vec<ArchivedFile>,
}

impl Archive {
    pub fn parse(text: &str) -> Archive {
        let mut archive = Archive::default();
        // `lines` drops the carriage returns that a checkout may have added.
        for line in text.lines() {
            if let Some(header) = line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
                archive.files.push(ArchivedFile::from_header(header));
            } else {
                let text = archive.files.last_mut().map_or(&mut archive.preamble, |file| &mut file.text);
                text.extend([line, "\n"]);
            }
        }
        archive
    }

    pub fn unpack(&self, tree: &Tree) {
        self.files.iter().for_each(|file| file.unpack(tree));
        for file in self.files.iter().filter(|file| file.forms.contains(&Form::Untracked)) {
            if !tree.path(".git").exists() {
                tree.commit();
            }
            tree.git(&["rm", "--cached", "--quiet", file.location(tree).to_str().unwrap()]);
        }
    }
}

impl ArchivedFile {
    fn from_header(header: &str) -> ArchivedFile {
        let (path, forms) = match header.strip_suffix(')').and_then(|rest| rest.rsplit_once(" (")) {
            Some((path, forms)) => (path, forms.split(", ").map(|form| form.parse().unwrap()).collect()),
            None => (header, Vec::new()),
        };
        ArchivedFile { path: path.to_owned(), forms, text: String::new() }
    }

    pub fn location(&self, tree: &Tree) -> PathBuf {
        let path = placeholders::expand(&self.path, tree);
        #[cfg(unix)]
        let path = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(path);
        #[cfg(not(unix))]
        let path = String::from_utf8(path).unwrap();
        tree.top.join(path)
    }

    pub fn bytes(&self, tree: &Tree) -> Vec<u8> {
        let has = |form| self.forms.contains(&form);
        let text = self.text.strip_suffix('\n').filter(|_| has(Form::Unterminated)).unwrap_or(&self.text);
        let line_end = match (has(Form::Crlf), has(Form::Cr)) {
            (true, _) => "\r\n",
            (_, true) => "\r",
            _ => "\n",
        };
        let bytes = placeholders::expand(&text.replace('\n', line_end), tree);
        if has(Form::Utf16) {
            let marked = format!("\u{feff}{}", String::from_utf8(bytes).unwrap());
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if has(Form::ByteLists) {
            let undo: Vec<Undo<String>> = serde_json::from_slice(&bytes).unwrap();
            let listed = |side: Option<String>| side.map(String::into_bytes);
            let undo = undo.into_iter().map(|(path, before, after)| (path, listed(before), listed(after)));
            serde_json::to_vec(&undo.collect::<Vec<_>>()).unwrap()
        } else {
            bytes
        }
    }

    pub fn unpack(&self, tree: &Tree) {
        let (path, line) = (self.location(tree), self.text.trim_end());
        match self.forms[..] {
            [Form::Zeros] => {
                tree.write(&path, "");
                fs::File::create(path).unwrap().set_len(line.parse().unwrap()).unwrap();
            }
            #[cfg(unix)]
            [Form::Link] => _ = tree.link(path, line),
            #[cfg(unix)]
            [Form::Program] => _ = tree.program(path.file_name().unwrap().to_str().unwrap(), line),
            _ => _ = tree.write(path, self.bytes(tree)),
        }
    }
}

#[test]
fn a_checkout_with_crlf_unpacks_to_the_same_files() {
    for release in crate::release::Release::all() {
        for name in release.file_names() {
            let text = release.read(&name).replace("\r\n", "\n");
            assert!(!text.contains('\r'), "{name}");
            assert!(Archive::parse(&text.replace('\n', "\r\n")) == Archive::parse(&text), "{name}");
        }
    }
}
