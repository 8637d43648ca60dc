//! Streams one transcript, and parses only the rows that can matter.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use memchr::memmem::{self, Finder};

use super::events::EventReader;
use super::record::{FileDigest, HashKey, Interned};
use super::row::{TranscriptRow, UNNEEDED_TYPES};
use super::skim;
use crate::sys::limits::TRANSCRIPT_ROW_BYTES;

const BUFFER_BYTES: usize = 128 * 1024;

/// `modified` is the time of rows that have none.
pub fn digest(path: &Path, modified: i64) -> io::Result<(FileDigest, Interned)> {
    let mut file = BufReader::with_capacity(BUFFER_BYTES, File::open(path)?);
    let in_subagent_file = path.ancestors().take(4).any(|folder| folder.ends_with("subagents"));
    let (mut events, mut line, signs) = (EventReader::new(modified), Vec::new(), RowSigns::new());
    for number in 0_usize.. {
        line.clear();
        let length = file.by_ref().take(TRANSCRIPT_ROW_BYTES).read_until(b'\n', &mut line)? as u64;
        if length == 0 {
            break;
        }
        if length == TRANSCRIPT_ROW_BYTES && !line.ends_with(b"\n") {
            file.skip_until(b'\n')?;
            events.digest.broken_rows += 1;
            continue;
        }
        let bytes = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        match signs.sort(bytes, &events) {
            RowHandling::Skip => {}
            RowHandling::Unknown => events.digest.unknown_rows += 1,
            RowHandling::Broken => events.digest.broken_rows += 1,
            RowHandling::Parse(take) => {
                let text = encoding_rs::UTF_8.decode_without_bom_handling(bytes).0;
                let Ok(row) = serde_json::from_str::<TranscriptRow>(&text) else {
                    events.digest.broken_rows += 1;
                    continue;
                };
                let id = row.uuid.as_deref().map_or_else(|| HashKey::of((path, number)), HashKey::of);
                events.enter(&row, id, in_subagent_file);
                take(&mut events, &row);
            }
        }
    }
    Ok(events.finish())
}

enum RowHandling {
    Parse(fn(&mut EventReader, &TranscriptRow)),
    Skip,
    Unknown,
    Broken,
}

/// Strings that a row has to hold in order to matter. Text that quotes one has its quotes escaped.
struct RowSigns {
    call: [Finder<'static>; 3],
    listing: [Finder<'static>; 2],
    result: Finder<'static>,
    command: Finder<'static>,
}

impl RowSigns {
    fn new() -> RowSigns {
        RowSigns {
            call: [r#""Skill""#, r#""Agent""#, r#""Task""#].map(Finder::new),
            listing: [r#""skill_listing""#, r#""agent_listing_delta""#].map(Finder::new),
            result: Finder::new(r#""tool_use_id""#),
            command: Finder::new(r#""local_command""#),
        }
    }

    fn sort(&self, row: &[u8], events: &EventReader) -> RowHandling {
        let has = |sign: &Finder| sign.find(row).is_some();
        let is_awaited = || events.unanswered.iter().any(|id| memmem::find(row, id.as_bytes()).is_some());
        match skim::row_type(row) {
            None if row.is_empty() => RowHandling::Skip,
            None => RowHandling::Broken,
            Some(b"user") if !has(&self.result) || is_awaited() => RowHandling::Parse(EventReader::user),
            Some(b"assistant") if events.unattributed.is_some() || self.call.iter().any(has) => {
                RowHandling::Parse(EventReader::assistant)
            }
            Some(b"system") if has(&self.command) => RowHandling::Parse(EventReader::system),
            Some(b"attachment") if self.listing.iter().any(has) => {
                RowHandling::Parse(EventReader::attachment)
            }
            Some(b"user" | b"assistant" | b"system" | b"attachment") => RowHandling::Skip,
            Some(other) if UNNEEDED_TYPES.iter().any(|known| known.as_bytes() == other) => RowHandling::Skip,
            Some(_) => RowHandling::Unknown,
        }
    }
}
