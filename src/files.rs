//! File helpers that every stage shares.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};

/// The file that marks a folder as ordain's own output.
pub const OUTPUT_MARK: &str = "ordain-build.json";

pub fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::io(path))
}

/// A text file in any usual encoding.
pub fn read_text(path: &Path) -> Result<String> {
    crate::encoding::decode(&read(path)?)
        .ok_or_else(|| Error::input(path.display(), "it is a binary file, not text"))
}

/// Replaces `path` in one step, so that a reader or a crash sees the old bytes or the new.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let path = &path.canonicalize().unwrap_or_else(|_| path.into());
    let folder = parent(path);
    std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(folder).map_err(Error::io(folder))?;
    file.write_all(bytes)
        .and_then(|()| file.as_file().sync_all())
        .map_err(Error::io(path))?;
    if path.exists() {
        copy_access(path, file.path()).map_err(Error::io(path))?;
    }
    file.persist(path)
        .map(drop)
        .map_err(|failed| Error::io(path)(failed.error))
}

/// Gives `new` the mode and access lists of what it replaces, and the owner and group as far as this user may give
/// them away.
pub fn copy_access(old: &Path, new: &Path) -> std::io::Result<()> {
    #[cfg(target_os = "linux")]
    for list in ["system.posix_acl_access", "system.posix_acl_default"] {
        use rustix::fs::{XattrFlags, getxattr, removexattr, setxattr};
        let mut value = vec![0; 1 << 16];
        match getxattr(old, list, &mut value[..]) {
            Ok(length) => setxattr(new, list, &value[..length], XattrFlags::empty())?,
            Err(_) => _ = removexattr(new, list),
        }
    }
    let old = old.metadata()?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, chown};
        let _ = chown(new, None, Some(old.gid()));
        let _ = chown(new, Some(old.uid()), None);
    }
    std::fs::set_permissions(new, old.permissions())
}

/// Keeps other programs' locks off a folder until the result is dropped. A file that is replaced whole cannot hold
/// its own lock.
pub fn lock_folder(folder: &Path, take: fn(&File) -> std::io::Result<()>) -> std::io::Result<File> {
    let handle = if cfg!(unix) {
        File::open(folder)?
    } else {
        File::create(folder.join(".ordain-lock"))?
    };
    take(&handle)?;
    Ok(handle)
}

/// A folder's files with this extension, in order.
pub fn with_extension(folder: &Path, extension: &str) -> Result<Vec<std::path::PathBuf>> {
    let entries = std::fs::read_dir(folder).and_then(|entries| {
        entries
            .map(|entry| Ok(entry?.path()))
            .collect::<std::io::Result<std::collections::BTreeSet<_>>>()
    });
    Ok(entries
        .map_err(Error::io(folder))?
        .into_iter()
        .filter(|path| path.extension().is_some_and(|own| own == extension))
        .collect())
}

pub fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|folder| !folder.as_os_str().is_empty())
        .unwrap_or(Path::new("."))
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// In UTC. Only the expiry of waivers and the dates of reviews depend on it.
pub fn today() -> chrono::NaiveDate {
    chrono::Utc::now().date_naive()
}
