//! Pretrained files from the Hugging Face hub or from a folder.

mod client;
#[cfg(test)]
mod tests;

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::pins::{PINNED, Pinned, PinnedFile};
use crate::error::{Error, Result};
use crate::files;
use crate::http::{self, Credentials};
use crate::progress::{Event, Progress};
use client::{Client, Failure, as_hash};

const CARRY_OVER: &str = "on a machine with a network, run `ordain models fetch --to DIR`, copy DIR here and pass \
                          `--models DIR`";

/// The revision of a named checkpoint that is in use. The hub's other clients move `refs/main` when they update.
const OWN_REF: &str = "refs/ordain";

/// Where pretrained files come from.
#[derive(Clone, Debug)]
pub struct Hub {
    /// A folder written by [`Hub::copy_to`]. With one, the network is never used.
    folder: Option<PathBuf>,
    cache: PathBuf,
    client: Client,
    offline: bool,
    progress: Progress,
}

impl Hub {
    /// Follows the hub's own `HF_*` variables, so that its other clients share the cache.
    pub fn new(folder: Option<PathBuf>, progress: Progress) -> Self {
        Self::with_variables(folder, progress, http::variable)
    }

    fn with_variables(
        folder: Option<PathBuf>,
        progress: Progress,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Self {
        let user_home = std::env::home_dir().unwrap_or_default();
        let path = |name: &str| {
            let path = PathBuf::from(variable(name)?);
            Some(match path.strip_prefix("~") {
                Ok(rest) => user_home.join(rest),
                Err(_) => path,
            })
        };
        let is_on = |name: &str| {
            variable(name)
                .is_some_and(|on| ["1", "true", "yes", "on"].contains(&&*on.to_lowercase()))
        };
        let caches = path("XDG_CACHE_HOME").unwrap_or_else(|| user_home.join(".cache"));
        let home = path("HF_HOME").unwrap_or_else(|| caches.join("huggingface"));
        let token_file = path("HF_TOKEN_PATH").unwrap_or_else(|| home.join("token"));
        let token = if is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
            None
        } else {
            variable("HF_TOKEN").or_else(|| fs::read_to_string(token_file).ok())
        };
        let stall = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse().ok());
        Self {
            folder,
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home.join("hub")),
            client: Client {
                endpoint: variable("HF_ENDPOINT")
                    .unwrap_or_else(|| "https://huggingface.co".into()),
                token: token
                    .as_deref()
                    .filter(|token| !token.trim().is_empty())
                    .map(Credentials::bearer),
                stall: Duration::from_secs(stall.unwrap_or(30)),
                first_wait: Duration::from_secs(1),
            },
            offline: is_on("HF_HUB_OFFLINE"),
            progress,
        }
    }

    /// The verified bytes of one of a model's files.
    pub fn read(&self, model: &Pinned, name: &str) -> Result<Vec<u8>> {
        let file = model.files.iter().find(|file| file.name == name);
        let file =
            file.ok_or_else(|| Error::model(format!("{} has no {name}", model.repository)))?;
        if let Some(folder) = &self.folder {
            let path = folder.join(model.repository).join(name);
            return verified(&path, file).ok_or_else(|| {
                Error::model(format!(
                    "{} is missing or damaged; {CARRY_OVER}",
                    path.display()
                ))
            });
        }
        let home = self.home(model.repository);
        let path = home.join("snapshots").join(model.revision).join(name);
        verified(&path, file).map_or_else(|| self.download(model, file, &home, &path), Ok)
    }

    fn home(&self, repository: &str) -> PathBuf {
        self.cache
            .join(format!("models--{}", repository.replace('/', "--")))
    }

    /// A file of the checkpoint with this folder or hub name, or `None` if it has no such file.
    pub fn find(&self, checkpoint: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let carried = self.folder.as_ref().map(|folder| folder.join(checkpoint));
        if let Some(pinned) = PINNED.iter().find(|pinned| pinned.repository == checkpoint) {
            return pinned
                .files
                .iter()
                .any(|file| file.name == name)
                .then(|| self.read(pinned, name))
                .transpose();
        }
        if let Some(folder) = [Some(PathBuf::from(checkpoint)), carried]
            .into_iter()
            .flatten()
            .find(|path| path.is_dir())
        {
            return Some(folder.join(name))
                .filter(|path| path.exists())
                .map(|path| files::read(&path))
                .transpose();
        }
        let is_part = |part: &str| {
            part.starts_with(char::is_alphanumeric)
                && part
                    .chars()
                    .all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
        };
        if self.folder.is_some()
            || checkpoint.split('/').count() > 2
            || !checkpoint.split('/').all(is_part)
        {
            return Err(Error::model(format!(
                "there is no model folder {checkpoint}; check the path"
            )));
        }
        self.find_on_hub(checkpoint, name)
    }

    /// The first revision seen of a checkpoint stays in use, so that results do not change when its author pushes.
    fn find_on_hub(&self, repository: &str, name: &str) -> Result<Option<Vec<u8>>> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::model(format!(
                "cannot download {repository}: {cause}; check its name, or name a folder that holds it"
            ))
        };
        let home = self.home(repository);
        let known = revision_in_use(&home);
        let revision = known.as_deref().unwrap_or("main");
        if let Ok(bytes) = fs::read(home.join("snapshots").join(revision).join(name)) {
            return Ok(Some(bytes));
        } else if self.offline {
            return if known.is_some() {
                Ok(None)
            } else {
                Err(failed(&"HF_HUB_OFFLINE is set"))
            };
        }
        let stated = match self
            .client
            .describe(&self.client.url(repository, revision, name))
        {
            Err(failure) if failure.is_not_found() && known.is_some() => return Ok(None),
            other => other.map_err(|failure| failed(&failure))?,
        };
        let revision = known.or(stated.commit);
        let revision = revision.ok_or_else(|| failed(&"the hub names no revision"))?;
        let size = stated
            .size
            .ok_or_else(|| failed(&"the hub names no size"))?;
        let files = [PinnedFile {
            name,
            size,
            sha256: stated.sha256.as_deref(),
        }];
        let bytes = self.read(
            &Pinned {
                repository,
                revision: &revision,
                files: &files,
            },
            name,
        )?;
        files::write_whole(&home.join(OWN_REF), revision.as_bytes())?;
        Ok(Some(bytes))
    }

    /// Writes a model in the layout that `--models` reads.
    pub fn copy_to(&self, model: &Pinned, folder: &Path) -> Result<()> {
        model.files.iter().try_for_each(|file| {
            files::write_whole(
                &folder.join(model.repository).join(file.name),
                &self.read(model, file.name)?,
            )
        })
    }

    fn download(
        &self,
        model: &Pinned,
        file: &PinnedFile,
        home: &Path,
        path: &Path,
    ) -> Result<Vec<u8>> {
        let failed = |cause: &str| {
            Error::model(format!(
                "cannot download {}: {cause}; {CARRY_OVER}",
                model.repository
            ))
        };
        if self.offline {
            return Err(failed("HF_HUB_OFFLINE is set"));
        }
        let blobs = home.join("blobs");
        for folder in [&blobs, files::parent(path)] {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        let blob = file.sha256.unwrap_or(file.name);
        let lock_path = blobs.join(format!("{blob}.lock"));
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        lock.lock().map_err(Error::io(&lock_path))?;
        if let Some(fetched_meanwhile) = verified(path, file) {
            return Ok(fetched_meanwhile);
        }

        let url = self.client.url(model.repository, model.revision, file.name);
        let partial = blobs.join(format!("{blob}.incomplete"));
        let attempt = || {
            self.resume(&url, file, &partial)?;
            if let Some(bytes) = verified(&partial, file) {
                return Ok(bytes);
            }
            fs::remove_file(&partial).map_err(Error::io(&partial))?;
            Err(Failure::Checksum)
        };
        let bytes = self
            .client
            .with_retries(attempt)
            .map_err(|failure| match failure {
                Failure::Local(error) => error,
                other => failed(&other.to_string()),
            })?;
        fs::rename(&partial, path).map_err(Error::io(path))?;
        Ok(bytes)
    }

    /// Appends to `partial` whatever it still lacks.
    fn resume(&self, url: &str, file: &PinnedFile, partial: &Path) -> Result<(), Failure> {
        let out = OpenOptions::new().create(true).append(true).open(partial);
        let mut out = out.map_err(Error::io(partial))?;
        let mut done = out.metadata().map_err(Error::io(partial))?.len();
        if done >= file.size {
            return Ok(());
        }
        let response = self.client.get(url, done)?;
        if response.status() != 206 {
            out.set_len(0).map_err(Error::io(partial))?;
            done = 0;
        }
        let mut body = response.into_body().into_reader().take(file.size - done);
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = body.read(&mut buffer).map_err(Failure::Interrupted)?;
            if count == 0 {
                return Ok(());
            }
            out.write_all(&buffer[..count])
                .map_err(Error::io(partial))?;
            done += count as u64;
            self.progress.tell(Event::Download {
                file: file.name,
                done,
                total: file.size,
            });
        }
    }
}

/// A revision that only `refs/main` names is taken over, so that it stays in use.
fn revision_in_use(home: &Path) -> Option<String> {
    let read = |name: &str| as_hash(fs::read_to_string(home.join(name)).ok()?.trim(), 40);
    read(OWN_REF).or_else(|| {
        let shared = read("refs/main")?;
        // A cache that is read-only still serves.
        let _ = files::write_whole(&home.join(OWN_REF), shared.as_bytes());
        Some(shared)
    })
}

fn verified(path: &Path, file: &PinnedFile) -> Option<Vec<u8>> {
    fs::read(path).ok().filter(|bytes| {
        bytes.len() as u64 == file.size
            && file
                .sha256
                .is_none_or(|expected| files::sha256(bytes) == expected)
    })
}
