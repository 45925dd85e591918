//! The labelled documents that a reader learns from.

use std::path::Path;

use rayon::prelude::*;

use crate::error::Result;
use crate::frames::notation::Spelling;
use crate::frames::{Labelled, StoredFrames, read_annotated};
use crate::{document, files};

/// A `.frames` file holds its own text. The documents of a `.rules` file, or of stored frames, lie in `documents` or beside it.
pub fn read_labelled(path: &Path, documents: Option<&Path>) -> Result<Vec<Labelled>> {
    let (name, text) = (path.display().to_string(), files::read_text(path)?);
    if path
        .extension()
        .is_some_and(|extension| extension == "frames")
    {
        return read_annotated(&name, &text);
    } else if crate::policy::is_rules_file(path) {
        return super::reviews::read_reviews(path, documents.unwrap_or(files::parent(path)));
    }
    let (stored, folder) = (
        StoredFrames::parse(&name, &text)?,
        documents.unwrap_or(files::parent(path)),
    );
    let labelled = |name: &&str| {
        let mut document = document::read_file(&folder.join(name))?;
        document.path = (*name).into();
        let frames = (0..document.units.len())
            .map(|unit| stored.get(name, &document, unit).map(|(_, frames)| frames));
        Ok(Labelled {
            frames: frames.collect(),
            document,
        })
    };
    stored
        .documents()
        .collect::<Vec<_>>()
        .par_iter()
        .map(labelled)
        .collect()
}

/// The labels without any of the documents' words.
pub fn as_offsets(labelled: &[Labelled], reader: &str) -> StoredFrames {
    let mut stored = StoredFrames::default();
    for Labelled { document, frames } in labelled {
        for (unit, frames) in frames.iter().enumerate() {
            if let Some(frames) = frames {
                stored.set(
                    &document.path,
                    (document, unit),
                    reader,
                    frames,
                    Spelling::Offsets,
                );
            }
        }
    }
    stored
}
