//! The output folder. It holds one whole build at every moment, and files that are not ours are never touched.

mod moves;
mod replace;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::export::Profile;
use crate::files::{self, OUTPUT_MARK};
pub use replace::CACHE;
use replace::{Replacement, locate, lock};

pub const GRAPH: &str = "policy.nq";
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
    let _lock = lock(folder, File::lock_shared);
    let (mark, graph) = (locate(folder, OUTPUT_MARK), locate(folder, GRAPH));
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

/// A file's name, and what writes it.
pub type Job<'a> = (&'a str, &'a (dyn Fn(&mut dyn Write) -> Result<()> + Sync));

pub fn write(
    out: &Path,
    jobs: &[Job],
    graph_hash: impl FnOnce() -> Result<String> + Send,
    profile: &Profile,
) -> Result<()> {
    let own: Vec<&str> = jobs.iter().map(|job| job.0).chain([OUTPUT_MARK]).collect();
    let new = Replacement::begin(out, &own)?;
    let stage = |(name, job): &Job| {
        let file = new.create(name).map_err(Error::io(out.join(name)))?;
        let mut file = BufWriter::with_capacity(1 << 18, file);
        job(&mut file)?;
        file.flush()
            .and_then(|()| file.get_ref().sync_all())
            .map_err(Error::io(out.join(name)))
    };
    let (graph_hash, written) = rayon::join(graph_hash, || jobs.par_iter().try_for_each(stage));
    written?;
    let mut hash = Sha256::new();
    File::open(new.path(GRAPH))
        .and_then(|mut graph| std::io::copy(&mut graph, &mut hash))
        .map_err(Error::io(out))?;
    let manifest = Manifest {
        format: FORMAT,
        graph_hash: graph_hash?,
        file_sha256: format!("{:x}", hash.finalize()),
        xacml: profile.clone(),
    };
    stage(&(OUTPUT_MARK, &|file| {
        writeln!(file, "{:#}", serde_json::json!(manifest)).map_err(Error::io(out))
    }))?;
    new.commit().map_err(Error::io(out))
}
