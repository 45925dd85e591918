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
fn serve(cache: &Path, replies: &[&str]) -> (Hub, std::thread::JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let replies: Vec<String> = replies.iter().map(|reply| reply.to_string()).collect();
    let server = std::thread::spawn(move || {
        let answer = |reply: &String| {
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
            client: Client {
                endpoint,
                token: Some(Credentials::bearer("hf_secret")),
                stall: Duration::from_secs(60),
                first_wait: Duration::ZERO,
            },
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
        &["HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhullo"; client::ATTEMPTS as usize],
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

const WHOLE: &str = "HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello";
const COMMIT: &str = "0123456789012345678901234567890123456789";

fn empty(status: &str, headers: &str) -> String {
    format!("HTTP/1.1 {status}\r\n{headers}Content-Length: 0\r\n\r\n")
}

#[test]
fn a_renamed_repository_is_followed_and_only_the_hub_gets_the_token() {
    let cache = tempfile::tempdir().unwrap();
    let (elsewhere, storage) = serve(cache.path(), &[WHOLE]);
    let renamed = empty("307 Moved", "Location: /test/new/resolve/main/hello\r\n");
    let stored = empty(
        "302 Found",
        &format!(
            "X-Repo-Commit: {COMMIT}\r\nX-Linked-Size: 5\r\nLocation: {}/blob\r\n",
            elsewhere.client.endpoint
        ),
    );
    let (hub, server) = serve(cache.path(), &[&renamed, &stored, &renamed, &stored]);
    assert_eq!(hub.find("test/old", "hello").unwrap().unwrap(), b"hello");
    let requests = server.join().unwrap();
    assert!(requests[1].starts_with("head /test/new/"));
    assert!(
        requests
            .iter()
            .all(|each| each.contains("bearer hf_secret"))
    );
    assert!(!storage.join().unwrap()[0].contains("hf_secret"));
    assert!(!format!("{hub:?}").contains("hf_secret"));
}

#[test]
fn a_busy_hub_is_asked_again_and_a_refusal_is_not() {
    let cache = tempfile::tempdir().unwrap();
    let (hub, _) = serve(cache.path(), &[&empty("401 No", ""), WHOLE]);
    let message = hub.read(&HELLO, "hello").unwrap_err().to_string();
    assert!(message.contains("set HF_TOKEN"), "{message}");
    let (busy, down) = (
        empty("429 Busy", "Retry-After: 0\r\n"),
        empty("503 Down", ""),
    );
    let (hub, _) = serve(cache.path(), &[&busy, &down, &down, &busy, WHOLE]);
    assert_eq!(hub.read(&HELLO, "hello").unwrap(), b"hello");
}

#[test]
fn a_stalled_download_is_given_up() {
    let cache = tempfile::tempdir().unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (mut hub, _) = serve(cache.path(), &[]);
    hub.client.endpoint = format!("http://{}", listener.local_addr().unwrap());
    hub.client.stall = Duration::from_millis(50);
    std::thread::spawn(move || {
        let mut open = Vec::new();
        for mut stream in listener.incoming().flatten() {
            let _ = stream.write_all(WHOLE.trim_end_matches("llo").as_bytes());
            open.push(stream);
        }
    });
    let message = hub.read(&HELLO, "hello").unwrap_err().to_string();
    assert!(message.contains("timeout"), "{message}");
}

#[test]
fn another_client_cannot_move_the_revision_in_use() {
    let cache = tempfile::tempdir().unwrap();
    let (hub, _) = serve(cache.path(), &[]);
    let home = hub.home("test/other");
    for (revision, text) in [(COMMIT.to_owned(), "first"), ("f".repeat(40), "later")] {
        let file = home.join("snapshots").join(&revision).join("hello");
        files::write_whole(&file, text.as_bytes()).unwrap();
        files::write_whole(&home.join("refs/main"), revision.as_bytes()).unwrap();
        assert_eq!(hub.find("test/other", "hello").unwrap().unwrap(), b"first");
    }
}

#[test]
fn the_variables_are_read_as_the_hubs_own_client_reads_them() {
    let with = |set: &[(&str, &str)]| {
        let variable = |name: &str| Some(set.iter().find(|each| each.0 == name)?.1.to_owned());
        Hub::with_variables(None, Progress::default(), variable)
    };
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("token");
    fs::write(&file, "saved\n").unwrap();
    let token_file = ("HF_TOKEN_PATH", file.to_str().unwrap());
    let hub = with(&[("HF_HOME", "~/models"), token_file]);
    assert_eq!(hub.cache, std::env::home_dir().unwrap().join("models/hub"));
    assert_eq!(hub.client.token.unwrap().header(), "Bearer saved");
    let hub = with(&[("HF_TOKEN", "set"), token_file]);
    assert_eq!(hub.client.token.unwrap().header(), "Bearer set");
}
