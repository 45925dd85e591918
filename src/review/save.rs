//! Saving an edit to a `.rules` file without losing one that another program saved.

use std::path::{Path, PathBuf};

use super::edit::append;
use crate::error::{Error, Result};
use crate::files;

/// A `.rules` file before and after one edit.
pub struct Rewrite {
    pub path: PathBuf,
    pub before: String,
    pub after: String,
}

#[derive(Debug, PartialEq)]
#[must_use]
pub enum Saved {
    Yes,
    /// The file no longer held what the edit was made in, and is untouched.
    Outdated,
}

/// Empty if there is no such file yet.
pub fn text_of(path: &Path) -> Result<String> {
    if path.exists() {
        files::read_text(path)
    } else {
        Ok(String::new())
    }
}

/// Adds an entry to a file, after whatever others save meanwhile.
pub fn append_to(path: &Path, entry: &str) -> Result<()> {
    loop {
        let before = text_of(path)?;
        let rewrite = Rewrite {
            path: path.into(),
            after: append(&before, entry),
            before,
        };
        if rewrite.save()? == Saved::Yes {
            return Ok(());
        }
    }
}

impl Rewrite {
    /// Every write to a `.rules` file goes through here. It compares and writes under one lock.
    pub fn save(&self) -> Result<Saved> {
        let real = self.path.canonicalize();
        let folder = files::parent(real.as_deref().unwrap_or(&self.path));
        let _lock = files::lock_folder(folder, std::fs::File::lock).map_err(Error::io(folder))?;
        if text_of(&self.path)? != self.before {
            return Ok(Saved::Outdated);
        }
        files::write_whole(&self.path, self.after.as_bytes())?;
        Ok(Saved::Yes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_edit_that_is_acknowledged_is_in_the_file() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("review.rules");
        let add = |entry: String| append_to(&path, &entry).unwrap();
        std::thread::scope(|threads| {
            for writer in 0..4 {
                threads.spawn(move || (0..10).for_each(|n| add(format!("role r{writer}x{n}"))));
            }
        });
        let entries = crate::review::parse(&text_of(&path).unwrap()).unwrap();
        assert_eq!(entries.len(), 40);
    }
}
