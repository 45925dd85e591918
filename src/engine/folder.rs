//! The output folder. It holds one whole build at every moment, and files that are not ours are never touched.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::document::OUTPUT_MARK;
use crate::error::{Error, Result};
use crate::export::Profile;
use crate::files;

pub const GRAPH: &str = "policy.nq";
pub const CACHE: &str = ".cache";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// Of the graph's canonical form. It identifies the build.
    graph_hash: String,
    /// Of the bytes of the graph's file, so that a damaged one is not taken for a smaller policy.
    file_sha256: String,
    xacml: Profile,
}

/// The graph's file and bytes, and the profile that it was exported with.
pub fn open(folder: &Path) -> Result<(PathBuf, Vec<u8>, Profile)> {
    let (mark, graph) = (folder.join(OUTPUT_MARK), folder.join(GRAPH));
    if !mark.exists() {
        return Err(Error::input(
            folder.display(),
            "there is no build here; run `ordain build PATH --out` with this folder first",
        ));
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::input(folder.display(), format!("the build is damaged ({cause}); build it again"))
    };
    let _lock = lock(folder, File::lock_shared);
    let manifest: serde_json::Value = serde_json::from_slice(&files::read(&mark)?).map_err(|error| damaged(&error))?;
    if manifest["format"].as_u64() > Some(FORMAT.into()) {
        return Err(Error::input(
            folder.display(),
            format!("its format {} is newer than this ordain reads; upgrade ordain", manifest["format"]),
        ));
    }
    let (manifest, bytes): (Manifest, _) =
        (serde_json::from_value(manifest).map_err(|error| damaged(&error))?, files::read(&graph)?);
    if files::sha256(&bytes) == manifest.file_sha256 {
        Ok((graph, bytes, manifest.xacml))
    } else {
        Err(damaged(&"policy.nq has changed"))
    }
}

/// The folder itself is replaced, so it is its parent that is locked. Not every system can lock a folder.
fn lock(folder: &Path, take: fn(&File) -> std::io::Result<()>) -> Option<File> {
    File::open(folder.canonicalize().ok()?.parent()?).ok().filter(|parent| take(parent).is_ok())
}

pub fn write(out: &Path, mut texts: Vec<(&str, String)>, graph_hash: String, profile: &Profile) -> Result<()> {
    let file_sha256 =
        texts.iter().find(|(name, _)| *name == GRAPH).map(|(_, text)| files::sha256(text)).unwrap_or_default();
    let manifest = Manifest { format: FORMAT, graph_hash, file_sha256, xacml: profile.clone() };
    texts.push((OUTPUT_MARK, format!("{:#}\n", serde_json::json!(manifest))));
    if out.is_file() {
        return Err(Error::input(out.display(), "it is a file; --out takes a folder"));
    }
    fs::create_dir_all(out).map_err(Error::io(out))?;
    let (out, _lock) = (out.canonicalize().map_err(Error::io(out))?, lock(out, File::lock));
    let present: Vec<String> = fs::read_dir(&out)
        .map_err(Error::io(&out))?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().into())
        .collect();
    if present.iter().any(|name| !name.starts_with('.')) && !present.iter().any(|name| name == OUTPUT_MARK) {
        return Err(Error::input(
            out.display(),
            "it holds files that ordain did not write; choose an empty folder for --out",
        ));
    }
    let only_ours = present.iter().all(|name| name == CACHE || texts.iter().any(|(own, _)| own == name))
        && std::env::current_dir().is_ok_and(|here| here != out);
    let stage_in = |place: &Path| -> Result<tempfile::TempDir> {
        let staged = tempfile::Builder::new().prefix(".ordain-new-").tempdir_in(place).map_err(Error::io(place))?;
        for (name, text) in &texts {
            File::create(staged.path().join(name))
                .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
                .map_err(Error::io(out.join(name)))?;
        }
        Ok(staged)
    };
    if only_ours && stage_in(files::parent(&out)).is_ok_and(|staged| exchange(staged.path(), &out).is_ok()) {
        return Ok(());
    }
    // Everything is on the disk before anything is replaced, and the manifest, which `open` checks, goes last.
    let staged = stage_in(&out)?;
    texts.iter().try_for_each(|(name, _)| {
        fs::rename(staged.path().join(name), out.join(name)).map_err(Error::io(out.join(name)))
    })
}

#[cfg(target_os = "linux")]
fn exchange(new: &Path, old: &Path) -> std::io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    fs::set_permissions(new, fs::metadata(old)?.permissions())?;
    Ok(renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE)?)
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> std::io::Result<()> {
    Err(std::io::ErrorKind::Unsupported.into())
}
