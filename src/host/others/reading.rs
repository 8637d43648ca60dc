//! Whether a host takes one file, and under what name.

use serde_json::Value;

use super::table::HostTable;
use crate::host::shape::Mismatch;
use crate::model::{Document, Explained, Flaw, Kind};
use crate::sys::Encoding;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RefusalCause {
    #[error("{0}")]
    Unreadable(Explained),
    #[error("the file is a link")]
    Link,
    #[error("the file is larger than {} MiB", .0 >> 20)]
    TooLarge(usize),
    #[error("the file starts with a byte-order mark")]
    ByteOrderMark,
    #[error("the file is not valid UTF-8")]
    NotUtf8,
    #[error(transparent)]
    Flawed(Flaw),
    #[error(transparent)]
    Field(Mismatch),
}

impl RefusalCause {
    /// The same for every host and file that has this cause.
    pub fn code(&self) -> String {
        match self {
            RefusalCause::Unreadable(_) => "unreadable".to_owned(),
            RefusalCause::Link => "link".to_owned(),
            RefusalCause::TooLarge(_) => "too-large".to_owned(),
            RefusalCause::ByteOrderMark => "byte-order-mark".to_owned(),
            RefusalCause::NotUtf8 => "not-utf-8".to_owned(),
            RefusalCause::Flawed(flaw) => flaw.code().to_owned(),
            RefusalCause::Field(mismatch) => mismatch.key().to_owned(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HostRefusal {
    pub line: usize,
    pub cause: RefusalCause,
}

impl From<RefusalCause> for HostRefusal {
    fn from(cause: RefusalCause) -> HostRefusal {
        HostRefusal { line: if let RefusalCause::Flawed(flaw) = &cause { flaw.line() } else { 1 }, cause }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Taken {
    pub name: String,
    pub description: Option<String>,
    /// Whether it sets `disable-model-invocation` in a way that the host's parser takes for true.
    pub is_user_only: bool,
}

/// `own_name` is that of a skill's folder, or of a command's file.
pub fn judge(
    table: &HostTable,
    document: &Document,
    kind: Kind,
    own_name: &str,
) -> Result<Taken, HostRefusal> {
    if table.refused_encodings.contains(&document.encoding) {
        return Err(match document.encoding {
            Encoding::Utf8Bom => RefusalCause::ByteOrderMark,
            Encoding::Utf16Le | Encoding::Utf16Be => RefusalCause::Flawed(Flaw::Utf16),
            Encoding::Utf8 | Encoding::Invalid => RefusalCause::NotUtf8,
        }
        .into());
    }
    if let Some(largest) = table.largest_file.filter(|&largest| document.text.len() > largest) {
        return Err(RefusalCause::TooLarge(largest).into());
    }
    let mut fields = (table.frontmatter)(document, kind).map_err(|flaw| match (flaw, &document.strict) {
        // Parsers word one mistake differently, and it should read as one.
        (Flaw::Yaml { .. }, Err(ours @ Flaw::Yaml { .. })) => RefusalCause::Flawed(ours.clone()),
        (flaw, _) => RefusalCause::Flawed(flaw),
    })?;
    if table.names_by_folder {
        fields.entry("name").or_insert_with(|| own_name.into());
    }
    let fields = Value::Object(fields);
    table.fields.check(&fields).map_err(|mismatch| HostRefusal {
        line: document.line_of(mismatch.key()),
        cause: RefusalCause::Field(mismatch),
    })?;
    Ok(Taken {
        name: (table.identity)(fields["name"].as_str().unwrap_or_default()),
        description: fields["description"].as_str().map(str::to_owned),
        is_user_only: fields["disable-model-invocation"] == true,
    })
}
