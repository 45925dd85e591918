//! The output folder. It holds one whole build at every moment, and files that are not ours are never touched.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::export::Profile;
use crate::files::{self, OUTPUT_MARK};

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
        Error::input(
            folder.display(),
            format!("the build is damaged ({cause}); build it again"),
        )
    };
    let _lock = lock(folder, File::lock_shared);
    let manifest: serde_json::Value =
        serde_json::from_slice(&files::read(&mark)?).map_err(|error| damaged(&error))?;
    if manifest["format"].as_u64() > Some(FORMAT.into()) {
        return Err(Error::input(
            folder.display(),
            format!(
                "its format {} is newer than this ordain reads; upgrade ordain",
                manifest["format"]
            ),
        ));
    }
    let (manifest, bytes): (Manifest, _) = (
        serde_json::from_value(manifest).map_err(|error| damaged(&error))?,
        files::read(&graph)?,
    );
    if files::sha256(&bytes) == manifest.file_sha256 {
        Ok((graph, bytes, manifest.xacml))
    } else {
        Err(damaged(&"policy.nq has changed"))
    }
}

/// The folder itself is replaced, so it is its parent that is locked. Not every system can lock a folder.
fn lock(folder: &Path, take: fn(&File) -> std::io::Result<()>) -> Option<File> {
    File::open(folder.canonicalize().ok()?.parent()?)
        .ok()
        .filter(|parent| take(parent).is_ok())
}

/// A file's name, and what writes it.
pub type Job<'a> = (&'a str, &'a (dyn Fn(&mut dyn Write) -> Result<()> + Sync));

const STAGING: &str = ".ordain-new-";

pub fn write(
    out: &Path,
    jobs: &[Job],
    graph_hash: impl FnOnce() -> Result<String> + Send,
    profile: &Profile,
) -> Result<()> {
    if out.is_file() {
        return Err(Error::input(
            out.display(),
            "it is a file; --out takes a folder",
        ));
    }
    fs::create_dir_all(out).map_err(Error::io(out))?;
    let (out, locked) = (
        out.canonicalize().map_err(Error::io(out))?,
        lock(out, File::lock),
    );
    let names = |folder: &Path| {
        let entries = fs::read_dir(folder).map_err(Error::io(folder))?;
        Ok::<Vec<String>, Error>(
            entries
                .flatten()
                .map(|entry| entry.file_name().to_string_lossy().into())
                .collect(),
        )
    };
    // Under the lock, a staging folder can only be what a killed build left.
    for folder in [&out, files::parent(&out)]
        .into_iter()
        .filter(|_| locked.is_some())
    {
        let left = names(folder)
            .unwrap_or_default()
            .into_iter()
            .filter(|name| name.starts_with(STAGING));
        left.for_each(|name| _ = fs::remove_dir_all(folder.join(name)));
    }
    let present = names(&out)?;
    if present.iter().any(|name| !name.starts_with('.'))
        && !present.iter().any(|name| name == OUTPUT_MARK)
    {
        return Err(Error::input(
            out.display(),
            "it holds files that ordain did not write; choose an empty folder for --out",
        ));
    }
    let own = || jobs.iter().map(|(name, _)| *name).chain([OUTPUT_MARK]);
    let only_ours = present.iter().all(|name| own().any(|own| own == name))
        && std::env::current_dir().is_ok_and(|here| here != out);
    let stage_in = |place: &Path| tempfile::Builder::new().prefix(STAGING).tempdir_in(place);
    let beside = (only_ours && can_exchange(&out))
        .then(|| stage_in(files::parent(&out)).ok())
        .flatten();
    let staged = beside
        .map_or_else(|| stage_in(&out), Ok)
        .map_err(Error::io(&out))?;
    let stage = |(name, job): &Job| {
        let mut file = BufWriter::with_capacity(
            1 << 18,
            File::create(staged.path().join(name)).map_err(Error::io(out.join(name)))?,
        );
        job(&mut file)?;
        file.flush()
            .and_then(|()| file.get_ref().sync_all())
            .map_err(Error::io(out.join(name)))
    };
    let (graph_hash, written) = rayon::join(graph_hash, || jobs.par_iter().try_for_each(stage));
    written?;
    let mut hash = Sha256::new();
    File::open(staged.path().join(GRAPH))
        .and_then(|mut graph| std::io::copy(&mut graph, &mut hash))
        .map_err(Error::io(&out))?;
    let manifest = Manifest {
        format: FORMAT,
        graph_hash: graph_hash?,
        file_sha256: format!("{:x}", hash.finalize()),
        xacml: profile.clone(),
    };
    stage(&(OUTPUT_MARK, &|file| {
        writeln!(file, "{:#}", serde_json::json!(manifest)).map_err(Error::io(&out))
    }))?;
    if !staged.path().starts_with(&out) && exchange(staged.path(), &out).is_ok() {
        return Ok(());
    }
    // Everything is on the disk before anything is replaced, and the manifest, which `open` checks, goes last.
    own().try_for_each(|name| {
        fs::rename(staged.path().join(name), out.join(name)).map_err(Error::io(out.join(name)))
    })
}

/// A folder that is mounted cannot be swapped with one beside it.
#[cfg(target_os = "linux")]
fn can_exchange(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let mounted = fs::read_to_string("/proc/self/mounts")
        .is_ok_and(|mounts| mounts.contains(&format!(" {} ", folder.display())));
    let [own, parents] = [folder, files::parent(folder)]
        .map(|path| fs::metadata(path).map(|about| about.dev()).ok());
    own == parents && !mounted
}

#[cfg(not(target_os = "linux"))]
fn can_exchange(_: &Path) -> bool {
    false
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
