//! Pretrained files from the Hugging Face hub or from a folder.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::pins::{PINNED, Pinned, PinnedFile};
use crate::error::{Error, Result};
use crate::files;
use crate::progress::{Event, Progress};

const CARRY_OVER: &str = "on a machine with a network, run `ordain models fetch --to DIR`, copy DIR here and pass \
                          `--models DIR`";
const ATTEMPTS: usize = 3;

/// Where pretrained files come from.
#[derive(Clone, Debug)]
pub struct Hub {
    /// A folder written by [`Hub::copy_to`]. With one, the network is never used.
    folder: Option<PathBuf>,
    cache: PathBuf,
    endpoint: String,
    offline: bool,
    progress: Progress,
}

impl Hub {
    /// Follows the hub's own `HF_*` variables, so that its other clients share the cache.
    pub fn new(folder: Option<PathBuf>, progress: Progress) -> Self {
        let variable = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let under = |name: &str, rest: &str| variable(name).map(|base| Path::new(&base).join(rest));
        let cache = under("HF_HUB_CACHE", "")
            .or_else(|| under("HF_HOME", "hub"))
            .or_else(|| under("XDG_CACHE_HOME", "huggingface/hub"))
            .unwrap_or_else(|| {
                std::env::home_dir()
                    .unwrap_or_default()
                    .join(".cache/huggingface/hub")
            });
        let offline = variable("HF_HUB_OFFLINE")
            .is_some_and(|on| ["1", "true", "yes", "on"].contains(&&*on.to_lowercase()));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self {
            folder,
            cache,
            endpoint,
            offline,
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
        let known = fs::read_to_string(home.join("refs/main")).ok();
        let revision = known.as_deref().map_or("main", str::trim);
        if let Ok(bytes) = fs::read(home.join("snapshots").join(revision).join(name)) {
            return Ok(Some(bytes));
        } else if self.offline {
            return if known.is_some() {
                Ok(None)
            } else {
                Err(failed(&"HF_HUB_OFFLINE is set"))
            };
        }
        let ask = |redirects: u32| {
            let request = crate::http::agent(Duration::from_secs(300))
                .head(self.url(repository, revision, name));
            request.config().max_redirects(redirects).build().call()
        };
        let first = match ask(0) {
            Err(ureq::Error::StatusCode(404)) if known.is_some() => return Ok(None),
            other => other.map_err(|error| failed(&error))?,
        };
        let header = |response: &ureq::http::Response<_>, key: &str| {
            Some(
                response
                    .headers()
                    .get(key)?
                    .to_str()
                    .ok()?
                    .trim_matches('"')
                    .to_owned(),
            )
        };
        let is_hash = |text: &String, length: usize| {
            text.len() == length && text.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        let revision = header(&first, "x-repo-commit").filter(|commit| is_hash(commit, 40));
        let revision = revision.ok_or_else(|| failed(&"the hub names no revision"))?;
        let sha256 = header(&first, "x-linked-etag").filter(|tag| is_hash(tag, 64));
        let size =
            header(&first, "x-linked-size").or_else(|| header(&ask(5).ok()?, "content-length"));
        let size = size
            .and_then(|size| size.parse().ok())
            .ok_or_else(|| failed(&"the hub names no size"))?;
        let files = [PinnedFile {
            name,
            size,
            sha256: sha256.as_deref(),
        }];
        let bytes = self.read(
            &Pinned {
                repository,
                revision: &revision,
                files: &files,
            },
            name,
        )?;
        files::write_whole(&home.join("refs/main"), revision.as_bytes())?;
        Ok(Some(bytes))
    }

    fn url(&self, repository: &str, revision: &str, name: &str) -> String {
        format!(
            "{}/{repository}/resolve/{revision}/{name}",
            self.endpoint.trim_end_matches('/')
        )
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

        let url = self.url(model.repository, model.revision, file.name);
        let partial = blobs.join(format!("{blob}.incomplete"));
        let mut cause = String::new();
        for _ in 0..ATTEMPTS {
            if let Err(error) = self.resume(&url, file, &partial) {
                cause = error.to_string();
            } else if let Some(bytes) = verified(&partial, file) {
                fs::rename(&partial, path).map_err(Error::io(path))?;
                return Ok(bytes);
            } else {
                cause = format!("{} does not match its checksum", file.name);
                fs::remove_file(&partial).map_err(Error::io(&partial))?;
            }
        }
        Err(failed(&cause))
    }

    /// Appends to `partial` whatever it still lacks.
    fn resume(&self, url: &str, file: &PinnedFile, partial: &Path) -> Result<(), ureq::Error> {
        let mut out = OpenOptions::new().create(true).append(true).open(partial)?;
        let mut done = out.metadata()?.len();
        if done >= file.size {
            return Ok(());
        }
        let mut request = crate::http::agent(Duration::from_secs(3600)).get(url);
        if done > 0 {
            request = request.header("Range", format!("bytes={done}-"));
        }
        let response = request.call()?;
        if response.status() != 206 {
            out.set_len(0)?;
            done = 0;
        }
        let mut body = response.into_body().into_reader().take(file.size - done);
        let mut buffer = vec![0; 1 << 16];
        loop {
            let count = body.read(&mut buffer)?;
            if count == 0 {
                return Ok(());
            }
            out.write_all(&buffer[..count])?;
            done += count as u64;
            self.progress.tell(Event::Download {
                file: file.name,
                done,
                total: file.size,
            });
        }
    }
}

fn verified(path: &Path, file: &PinnedFile) -> Option<Vec<u8>> {
    fs::read(path).ok().filter(|bytes| {
        bytes.len() as u64 == file.size
            && file
                .sha256
                .is_none_or(|expected| files::sha256(bytes) == expected)
    })
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::net::TcpListener;

    use super::*;

    const HELLO: Pinned = Pinned {
        repository: "test/hello",
        revision: "abc",
        files: &[PinnedFile {
            name: "hello",
            size: 5,
            sha256: Some("2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824"),
        }],
    };

    /// Answers one request with each reply, and returns the requests.
    fn serve(
        cache: &Path,
        replies: &'static [&str],
    ) -> (Hub, std::thread::JoinHandle<Vec<String>>) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let server = std::thread::spawn(move || {
            let answer = |reply: &&str| {
                let (mut stream, _) = listener.accept().unwrap();
                let lines = BufReader::new(&stream).lines().map(Result::unwrap);
                let request: String = lines.take_while(|line| !line.is_empty()).collect();
                stream.write_all(reply.as_bytes()).unwrap();
                request.to_lowercase()
            };
            replies.iter().map(answer).collect()
        });
        (
            Hub {
                folder: None,
                cache: cache.into(),
                endpoint,
                offline: false,
                progress: Progress::default(),
            },
            server,
        )
    }

    #[test]
    fn a_cut_off_download_resumes_and_is_then_cached() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, server) = serve(
            cache.path(),
            &[
                "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhe",
                "HTTP/1.1 206 Partial\r\nContent-Length: 3\r\n\r\nllo",
            ],
        );
        assert_eq!(hub.read(&HELLO, "hello").unwrap(), b"hello");
        assert!(server.join().unwrap()[1].contains("range: bytes=2-"));
        assert_eq!(
            Hub {
                offline: true,
                ..hub
            }
            .read(&HELLO, "hello")
            .unwrap(),
            b"hello"
        );
    }

    #[test]
    fn a_named_checkpoint_is_fetched_once_at_the_revision_that_the_hub_states() {
        const HEAD: &str = "HTTP/1.1 302 Found\r\nX-Repo-Commit: 0123456789012345678901234567890123456789\r\n\
                            X-Linked-Size: 5\r\nContent-Length: 0\r\n\r\n";
        let cache = tempfile::tempdir().unwrap();
        let (hub, server) = serve(
            cache.path(),
            &[HEAD, "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"],
        );
        assert_eq!(hub.find("test/other", "hello").unwrap().unwrap(), b"hello");
        assert!(server.join().unwrap()[1].contains("/resolve/0123456789"));
        assert_eq!(hub.find("test/other", "hello").unwrap().unwrap(), b"hello");
        assert!(
            hub.find("../other", "hello")
                .unwrap_err()
                .to_string()
                .contains("no model folder")
        );
    }

    #[test]
    fn wrong_bytes_are_refused_with_the_remedy() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, _) = serve(
            cache.path(),
            &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhullo"; ATTEMPTS],
        );
        let message = hub.read(&HELLO, "hello").unwrap_err().to_string();
        assert!(
            message.contains("checksum") && message.contains("--models DIR"),
            "{message}"
        );
    }

    #[test]
    fn a_damaged_cache_is_fetched_again_and_can_be_carried_over() {
        let (cache, carried) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        files::write_whole(
            &cache.path().join("models--test--hello/snapshots/abc/hello"),
            b"hellO",
        )
        .unwrap();
        let (hub, _) = serve(
            cache.path(),
            &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"],
        );
        hub.copy_to(&HELLO, carried.path()).unwrap();
        let offline = Hub::new(Some(carried.path().into()), Progress::default());
        assert_eq!(offline.read(&HELLO, "hello").unwrap(), b"hello");
    }
}
