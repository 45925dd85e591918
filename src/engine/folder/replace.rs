//! Putting new files in place of a folder's old ones, all or none, without harming anything else in it.
//!
//! Where it can, it fills a twin of the folder and swaps the two in one step. Otherwise it fills a folder inside,
//! renames that to [`READY`], which commits it, and moves the files out by the steps in `moves.rs`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::moves::{self, READY, names};
use crate::error::{Error, Result};
use crate::files::{self, OUTPUT_MARK};

pub const CACHE: &str = ".cache";
const STAGING: &str = ".ordain-new-";

const CAN_SWAP: bool = cfg!(target_os = "linux");

/// A folder that is swapped cannot hold its own lock, so its parent does. Not every file system can lock a folder.
pub fn lock(folder: &Path, take: fn(&File) -> io::Result<()>) -> Option<File> {
    let folder = folder.canonicalize().ok()?;
    let holder = if CAN_SWAP { folder.parent()? } else { &folder };
    files::lock_folder(holder, take).ok()
}

/// Where a file of the last committed build is.
pub fn locate(folder: &Path, name: &str) -> PathBuf {
    let waiting = folder.join(READY).join(name);
    if waiting.exists() {
        waiting
    } else {
        folder.join(name)
    }
}

fn is_staging(name: &OsString) -> bool {
    name.as_encoded_bytes().starts_with(STAGING.as_bytes())
}

/// The new files of a locked folder, while they are written.
pub struct Replacement<'a> {
    out: PathBuf,
    /// The names of a build's files.
    own: &'a [&'a str],
    staging: PathBuf,
    _lock: Option<File>,
}

impl<'a> Replacement<'a> {
    pub fn begin(out: &Path, own: &'a [&'a str]) -> Result<Self> {
        if out.is_file() {
            return Err(Error::input(
                out.display(),
                "it is a file; --out takes a folder",
            ));
        }
        fs::create_dir_all(out).map_err(Error::io(out))?;
        let (locked, whole) = (lock(out, File::lock), out.canonicalize());
        let whole = whole.map_err(Error::io(out))?;
        if whole.join(READY).exists() {
            moves::finish(&whole).map_err(Error::io(out))?;
        }
        if locked.is_some() {
            clear_what_kills_left(&whole, own);
        }
        check_may_write(out, own)?;
        let staging = twin_of(&whole).or_else(|_| staging_in(&whole));
        Ok(Self {
            staging: staging.map_err(Error::io(out))?,
            out: whole,
            own,
            _lock: locked,
        })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.staging.join(name)
    }

    /// An empty file that the same people may read and write as the one that it will replace.
    pub fn create(&self, name: &str) -> io::Result<File> {
        let (file, old) = (File::create(self.path(name))?, self.out.join(name));
        if old.exists() {
            files::copy_access(&old, &self.path(name))?;
        }
        Ok(file)
    }

    pub fn commit(self) -> io::Result<()> {
        if !self.staging.starts_with(&self.out) && self.swap().is_ok() {
            return self.return_latecomers();
        }
        self.mark_ready()?;
        moves::finish(&self.out)
    }

    fn is_own(&self, name: &OsString) -> bool {
        self.own.iter().any(|own| name == own)
    }

    /// The user's files get a second name in the twin, so they are in the folder at every moment. A folder of the
    /// user's cannot, and then this fails.
    fn swap(&self) -> io::Result<()> {
        for name in names(&self.out)?.iter().filter(|name| !self.is_own(name)) {
            fs::hard_link(self.out.join(name), self.staging.join(name))?;
        }
        File::open(&self.staging)?.sync_all()?;
        exchange(&self.staging, &self.out)
    }

    /// What another program saved in the folder during the swap is now in the old one.
    fn return_latecomers(&self) -> io::Result<()> {
        clear(&self.staging, &self.out, self.own);
        for name in names(&self.staging).unwrap_or_default() {
            if !self.is_own(&name) {
                fs::rename(self.staging.join(&name), self.out.join(&name))?;
            }
        }
        Ok(())
    }

    fn mark_ready(&self) -> io::Result<()> {
        // A swap that failed leaves second names of the user's files.
        for name in names(&self.staging)?
            .iter()
            .filter(|name| !self.is_own(name))
        {
            fs::remove_file(self.staging.join(name))?;
        }
        fs::rename(&self.staging, self.out.join(READY))
    }
}

impl Drop for Replacement<'_> {
    fn drop(&mut self) {
        clear(&self.staging, &self.out, self.own);
    }
}

/// `rm DIR/*` leaves the cache, which is hidden. Its first line ends in the checksum of the rest.
fn is_cache(path: &Path) -> bool {
    fs::read_to_string(path).is_ok_and(|text| match text.split_once('\n') {
        Some((first, rest)) => first.ends_with(&files::sha256(rest)),
        None => text.is_empty(),
    })
}

/// A name of ours may be taken only by a plain file of an earlier build.
fn check_may_write(out: &Path, own: &[&str]) -> Result<()> {
    let has_build = out.join(OUTPUT_MARK).is_file();
    for name in own {
        let present = out.join(name).symlink_metadata();
        let is_ours = || has_build || *name == CACHE && is_cache(&out.join(name));
        if present.is_ok_and(|about| !about.is_file() || !is_ours()) {
            return Err(Error::input(
                out.join(name).display(),
                "ordain did not write this, and a build has a file of that name; move it, or choose an empty folder for --out",
            ));
        }
    }
    let is_hidden = |name: &OsString| name.as_encoded_bytes().starts_with(b".");
    if !has_build && !names(out).map_err(Error::io(out))?.iter().all(is_hidden) {
        return Err(Error::input(
            out.display(),
            "it holds files that ordain did not write; choose an empty folder for --out",
        ));
    }
    Ok(())
}

fn staging_in(folder: &Path) -> io::Result<PathBuf> {
    let made = tempfile::Builder::new()
        .prefix(STAGING)
        .tempdir_in(folder)?;
    Ok(made.keep())
}

/// Under the lock, a staging folder can only be what a killed build left.
fn clear_what_kills_left(out: &Path, own: &[&str]) {
    let beside = CAN_SWAP.then(|| files::parent(out));
    for folder in beside.into_iter().chain([out]) {
        let left = names(folder).unwrap_or_default();
        for name in left.iter().filter(|name| is_staging(name)) {
            clear(&folder.join(name), out, own);
        }
    }
}

/// Removes a staging folder, but never the last name of a file that is not ours.
fn clear(staging: &Path, out: &Path, own: &[&str]) {
    if staging.is_symlink() {
        return;
    }
    for name in own {
        let _ = fs::remove_file(staging.join(name));
    }
    for name in names(staging).unwrap_or_default() {
        if is_same_file(&staging.join(&name), &out.join(&name)) {
            let _ = fs::remove_file(staging.join(name));
        }
    }
    let _ = fs::remove_dir(staging);
}

#[cfg(target_os = "linux")]
use linux::{exchange, is_same_file, twin_of};

#[cfg(target_os = "linux")]
mod linux {
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::{AtFlags, CWD, RenameFlags, StatxFlags, renameat_with, statx};

    use super::*;

    /// An empty folder beside `out` with its owner, group and modes, if the two can change places unnoticed.
    pub fn twin_of(out: &Path) -> io::Result<PathBuf> {
        let parent = files::parent(out);
        let mount = |path: &Path| {
            let about = statx(CWD, path, AtFlags::empty(), StatxFlags::MNT_ID)?;
            io::Result::Ok((about.stx_mnt_id, about.stx_dev_major, about.stx_dev_minor))
        };
        if mount(out)? != mount(parent)? || std::env::current_dir()? == out {
            return Err(io::ErrorKind::ResourceBusy.into());
        }
        let access = |path: &Path| {
            let about = path.metadata().ok()?;
            Some((about.uid(), about.gid(), about.mode()))
        };
        let twin = staging_in(parent)?;
        if files::copy_access(out, &twin).is_ok() && access(&twin) == access(out) {
            return Ok(twin);
        }
        fs::remove_dir(twin)?;
        Err(io::ErrorKind::PermissionDenied.into())
    }

    pub fn exchange(new: &Path, old: &Path) -> io::Result<()> {
        Ok(renameat_with(CWD, new, CWD, old, RenameFlags::EXCHANGE)?)
    }

    pub fn is_same_file(one: &Path, other: &Path) -> bool {
        let identity = |path: &Path| {
            let about = path.symlink_metadata().ok()?;
            Some((about.dev(), about.ino()))
        };
        identity(one).is_some_and(|one| Some(one) == identity(other))
    }
}

#[cfg(not(target_os = "linux"))]
fn twin_of(_: &Path) -> io::Result<PathBuf> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(target_os = "linux"))]
fn exchange(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(not(target_os = "linux"))]
fn is_same_file(_: &Path, _: &Path) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::io::Write;

    use super::moves::Move;
    use super::*;

    const OWN: [&str; 4] = ["policy.xml", "policy.nq", ".cache", OUTPUT_MARK];

    fn staged(out: &Path, text: &str) -> Replacement<'static> {
        let new = Replacement::begin(out, &OWN).unwrap();
        for name in OWN {
            write!(new.create(name).unwrap(), "{text}").unwrap();
        }
        new
    }

    fn texts(paths: impl IntoIterator<Item = PathBuf>) -> BTreeSet<String> {
        let read = paths.into_iter().map(fs::read_to_string);
        read.flatten().collect()
    }

    /// What a program that knows nothing of ordain finds, after each number of moves.
    fn seen_after_each_kill(is_first: bool, plan: fn(&Path) -> Vec<Move>) -> Vec<Vec<String>> {
        let mut seen = Vec::new();
        for made in 0.. {
            let project = tempfile::tempdir().unwrap();
            let out = project.path().join("out");
            files::write_whole(&out.join(".git/HEAD"), b"mine").unwrap();
            if !is_first {
                staged(&out, "old").commit().unwrap();
            }
            staged(&out, "new").mark_ready().unwrap();
            let steps = plan(&out);
            for step in steps.iter().take(made) {
                step.make(&out).unwrap();
            }
            let read = OWN[..3]
                .iter()
                .map(|name| fs::read_to_string(out.join(name)));
            seen.push(read.flatten().collect());
            for name in OWN {
                assert_eq!(fs::read_to_string(locate(&out, name)).unwrap(), "new");
            }
            staged(&out, "next").commit().unwrap();
            assert_eq!(
                texts(OWN.map(|name| out.join(name))),
                ["next".into()].into()
            );
            assert!(OWN.iter().all(|name| !out.join(name).is_symlink()));
            assert_eq!(names(&out).unwrap().len(), OWN.len() + 1);
            assert_eq!(names(project.path()).unwrap(), ["out"]);
            assert_eq!(fs::read(out.join(".git/HEAD")).unwrap(), b"mine");
            if made == steps.len() {
                break;
            }
        }
        seen
    }

    #[test]
    #[cfg(unix)]
    fn a_kill_beside_a_folder_of_the_users_leaves_one_whole_build() {
        let plan = |out: &Path| {
            let mut steps = moves::switching(out).unwrap();
            steps.extend(moves::placing(out).unwrap());
            steps
        };
        for (is_first, before) in [(true, &[][..]), (false, &["old"; 3])] {
            let mut seen = seen_after_each_kill(is_first, plan);
            seen.dedup();
            assert_eq!(seen, [before, &["new"; 3]]);
        }
    }

    #[test]
    fn without_links_a_kill_mixes_nothing_and_blocks_nothing() {
        let plan = |out: &Path| {
            let mut steps = moves::removing(out).unwrap();
            steps.extend(moves::placing(out).unwrap());
            steps
        };
        for is_first in [true, false] {
            for seen in seen_after_each_kill(is_first, plan) {
                assert!(seen.iter().all(|text| *text == seen[0]), "{seen:?}");
            }
        }
    }

    #[test]
    fn what_the_user_saves_during_a_build_is_kept() {
        let project = tempfile::tempdir().unwrap();
        let out = project.path().join("out");
        for name in ["notes.txt", "notes/today.txt"] {
            let new = staged(&out, "new");
            files::write_whole(&out.join(name), b"mine").unwrap();
            new.commit().unwrap();
            assert_eq!(fs::read(out.join(name)).unwrap(), b"mine");
        }
        assert_eq!(fs::read(out.join("notes.txt")).unwrap(), b"mine");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_with_the_users_files_is_swapped_in_one_step() {
        let project = tempfile::tempdir().unwrap();
        let out = project.path().join("out");
        files::write_whole(&out.join(".DS_Store"), b"mine").unwrap();
        staged(&out, "old").commit().unwrap();
        let new = staged(&out, "new");
        new.swap().unwrap();
        assert_eq!(texts(OWN.map(|name| out.join(name))), ["new".into()].into());
        fs::write(new.path("late.txt"), "mine").unwrap();
        new.return_latecomers().unwrap();
        drop(new);
        for name in [".DS_Store", "late.txt"] {
            assert_eq!(fs::read(out.join(name)).unwrap(), b"mine");
        }
        assert_eq!(names(project.path()).unwrap(), ["out"]);
    }
}
