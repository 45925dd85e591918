//! Pretrained files, pinned by revision and checksum, from the Hugging Face hub or from a folder.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::files;
use crate::progress::{Event, Progress};

pub struct Pinned {
    pub repository: &'static str,
    pub revision: &'static str,
    pub files: &'static [PinnedFile],
}

pub struct PinnedFile {
    pub name: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

pub const MINILM: Pinned = Pinned {
    repository: "sentence-transformers/all-MiniLM-L6-v2",
    revision: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    files: &[
        PinnedFile {
            name: "config.json",
            size: 612,
            sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        },
        PinnedFile {
            name: "tokenizer.json",
            size: 466_247,
            sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        },
        PinnedFile {
            name: "model.safetensors",
            size: 90_868_376,
            sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ],
};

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
            .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".cache/huggingface/hub"));
        let offline =
            variable("HF_HUB_OFFLINE").is_some_and(|on| ["1", "true", "yes", "on"].contains(&&*on.to_lowercase()));
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        Self { folder, cache, endpoint, offline, progress }
    }

    /// The verified bytes of one of a model's files.
    pub fn read(&self, model: &Pinned, name: &str) -> Result<Vec<u8>> {
        let file = model.files.iter().find(|file| file.name == name);
        let file = file.ok_or_else(|| Error::model(format!("{} has no {name}", model.repository)))?;
        if let Some(folder) = &self.folder {
            let path = folder.join(model.repository).join(name);
            return verified(&path, file)
                .ok_or_else(|| Error::model(format!("{} is missing or damaged; {CARRY_OVER}", path.display())));
        }
        let home = self.cache.join(format!("models--{}", model.repository.replace('/', "--")));
        let path = home.join("snapshots").join(model.revision).join(name);
        verified(&path, file).map_or_else(|| self.download(model, file, &home, &path), Ok)
    }

    /// Writes a model in the layout that `--models` reads.
    pub fn copy_to(&self, model: &Pinned, folder: &Path) -> Result<()> {
        model.files.iter().try_for_each(|file| {
            files::write_whole(&folder.join(model.repository).join(file.name), &self.read(model, file.name)?)
        })
    }

    fn download(&self, model: &Pinned, file: &PinnedFile, home: &Path, path: &Path) -> Result<Vec<u8>> {
        let failed = |cause: &str| Error::model(format!("cannot download {}: {cause}; {CARRY_OVER}", model.repository));
        if self.offline {
            return Err(failed("HF_HUB_OFFLINE is set"));
        }
        let blobs = home.join("blobs");
        for folder in [&blobs, files::parent(path)] {
            fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        let lock_path = blobs.join(format!("{}.lock", file.sha256));
        let lock = File::create(&lock_path).map_err(Error::io(&lock_path))?;
        lock.lock().map_err(Error::io(&lock_path))?;
        if let Some(fetched_meanwhile) = verified(path, file) {
            return Ok(fetched_meanwhile);
        }

        let url = format!(
            "{}/{}/resolve/{}/{}",
            self.endpoint.trim_end_matches('/'),
            model.repository,
            model.revision,
            file.name
        );
        let partial = blobs.join(format!("{}.incomplete", file.sha256));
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
            self.progress.tell(Event::Download { file: file.name, done, total: file.size });
        }
    }
}

fn verified(path: &Path, file: &PinnedFile) -> Option<Vec<u8>> {
    fs::read(path).ok().filter(|bytes| bytes.len() as u64 == file.size && files::sha256(bytes) == file.sha256)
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
            sha256: "2cf24dba5fb0a30e26e83b2ac5b9e29e1b161e5c1fa7425e73043362938b9824",
        }],
    };

    /// Answers one request with each reply, and returns the requests.
    fn serve(cache: &Path, replies: &'static [&str]) -> (Hub, std::thread::JoinHandle<Vec<String>>) {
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
        (Hub { folder: None, cache: cache.into(), endpoint, offline: false, progress: Progress::default() }, server)
    }

    #[test]
    fn a_cut_off_download_resumes_and_is_then_cached() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, server) = serve(
            cache.path(),
            &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhe", "HTTP/1.1 206 Partial\r\nContent-Length: 3\r\n\r\nllo"],
        );
        assert_eq!(hub.read(&HELLO, "hello").unwrap(), b"hello");
        assert!(server.join().unwrap()[1].contains("range: bytes=2-"));
        assert_eq!(Hub { offline: true, ..hub }.read(&HELLO, "hello").unwrap(), b"hello");
    }

    #[test]
    fn wrong_bytes_are_refused_with_the_remedy() {
        let cache = tempfile::tempdir().unwrap();
        let (hub, _) = serve(cache.path(), &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhullo"; ATTEMPTS]);
        let message = hub.read(&HELLO, "hello").unwrap_err().to_string();
        assert!(message.contains("checksum") && message.contains("--models DIR"), "{message}");
    }

    #[test]
    fn a_damaged_cache_is_fetched_again_and_can_be_carried_over() {
        let (cache, carried) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        files::write_whole(&cache.path().join("models--test--hello/snapshots/abc/hello"), b"hellO").unwrap();
        let (hub, _) = serve(cache.path(), &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello"]);
        hub.copy_to(&HELLO, carried.path()).unwrap();
        let offline = Hub::new(Some(carried.path().into()), Progress::default());
        assert_eq!(offline.read(&HELLO, "hello").unwrap(), b"hello");
    }
}
