//! From a committed build in [`READY`] to its files in their places. Whoever comes after a kill finishes the moves.
//!
//! Files cannot be renamed together. So each name is first made a link through [`SHOWN`], which is itself a link to
//! second names of the old files. Pointing that at the new files changes them all at once.

use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::Path;

use crate::files::OUTPUT_MARK;

pub const READY: &str = ".ordain-ready";
const OLD: &str = ".ordain-old";
const SHOWN: &str = ".ordain-shown";

pub fn names(folder: &Path) -> io::Result<Vec<OsString>> {
    let entries = fs::read_dir(folder)?;
    entries.map(|entry| Ok(entry?.file_name())).collect()
}

pub enum Move {
    /// Gives an old file a second name in [`OLD`].
    KeepOld(OsString),
    Show(&'static str),
    /// Makes a name a link through [`SHOWN`].
    Redirect(OsString),
    RemoveOld(OsString),
    PlaceNew(OsString),
    DropOld,
    DropShown,
}

/// The moves after which every name leads to its new file.
pub fn switching(out: &Path) -> io::Result<Vec<Move>> {
    if fs::read_link(out.join(SHOWN)).is_ok_and(|shown| shown == Path::new(READY)) {
        return Ok(Vec::new());
    }
    let mut plain = names(&out.join(READY))?;
    plain.retain(|name| !out.join(name).is_symlink());
    let is_unkept =
        |name: &&OsString| out.join(name).exists() && !out.join(OLD).join(name).exists();
    let unkept = plain.iter().filter(is_unkept).cloned();
    let mut moves: Vec<Move> = unkept.map(Move::KeepOld).collect();
    moves.push(Move::Show(OLD));
    moves.extend(plain.into_iter().map(Move::Redirect));
    moves.push(Move::Show(READY));
    Ok(moves)
}

/// Where the file system has no links, the old files all go before a new one comes, so that no program sees two builds
/// mixed. The mark stays, since it says that the folder is ours.
pub fn removing(out: &Path) -> io::Result<Vec<Move>> {
    let mut old = names(&out.join(READY))?;
    old.retain(|name| name != OUTPUT_MARK);
    Ok(old.into_iter().map(Move::RemoveOld).collect())
}

pub fn placing(out: &Path) -> io::Result<Vec<Move>> {
    let mut new = names(&out.join(READY))?;
    new.sort_by_key(|name| name != OUTPUT_MARK);
    let placed = new.into_iter().map(Move::PlaceNew);
    Ok(placed.chain([Move::DropOld, Move::DropShown]).collect())
}

fn unless_gone(removed: io::Result<()>) -> io::Result<()> {
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Replaces whatever has the name in one step.
#[cfg(unix)]
fn link(out: &Path, name: &Path, target: &Path) -> io::Result<()> {
    let aside = out.join(OLD).join(SHOWN);
    fs::create_dir_all(out.join(OLD))?;
    unless_gone(fs::remove_file(&aside))?;
    std::os::unix::fs::symlink(target, &aside)?;
    fs::rename(aside, out.join(name))
}

#[cfg(not(unix))]
fn link(_: &Path, _: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

impl Move {
    pub fn make(&self, out: &Path) -> io::Result<()> {
        match self {
            Self::KeepOld(name) => {
                fs::create_dir_all(out.join(OLD))?;
                fs::hard_link(out.join(name), out.join(OLD).join(name))
            }
            Self::Show(folder) => link(out, SHOWN.as_ref(), folder.as_ref()),
            Self::Redirect(name) => link(out, name.as_ref(), &Path::new(SHOWN).join(name)),
            Self::RemoveOld(name) => unless_gone(fs::remove_file(out.join(name))),
            Self::PlaceNew(name) => fs::rename(out.join(READY).join(name), out.join(name)),
            Self::DropOld => unless_gone(fs::remove_dir_all(out.join(OLD))),
            Self::DropShown => unless_gone(fs::remove_file(out.join(SHOWN))),
        }
    }
}

pub fn finish(out: &Path) -> io::Result<()> {
    let make = |moves: Vec<Move>| moves.iter().try_for_each(|step| step.make(out));
    make(switching(out)?).or_else(|_| make(removing(out)?))?;
    make(placing(out)?)?;
    fs::remove_dir(out.join(READY))
}
