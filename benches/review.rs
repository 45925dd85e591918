//! How soon the workbench shows a correction's effect: `cargo bench --bench review -- DOCUMENT`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

fn main() {
    let example = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/examples/policies/harbour-records-policy.md"
    );
    let document = std::path::PathBuf::from(
        std::env::args()
            .skip(1)
            .find(|word| word != "--bench")
            .unwrap_or(example.into()),
    );
    let (folder, mut line) = (tempfile::tempdir().unwrap(), String::new());
    std::fs::copy(&document, folder.path().join(document.file_name().unwrap())).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_ordain"));
    let mut server = command
        .current_dir(&folder)
        .args(["serve", "."])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(server.stdout.as_mut().unwrap())
        .read_line(&mut line)
        .unwrap();
    let [_, _, host, token, ..] = line.split('/').collect::<Vec<_>>()[..] else {
        panic!("the server did not start")
    };
    let ask = |method: &str, path: &str, body: String| -> Value {
        let (mut stream, mut reply) = (TcpStream::connect(host).unwrap(), String::new());
        let request = format!(
            "{method} /{token}/api/{path} HTTP/1.1\r\nHost: {host}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.read_to_string(&mut reply))
            .unwrap();
        serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap()
    };

    let state = ask("GET", "state", String::new());
    let with_rules = state["sentences"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|sentence| sentence["outcome"] == "rule");
    let (mut effects, mut wholes) = (Vec::new(), Vec::new());
    for (sentence, version) in with_rules.take(11).zip(1..) {
        let rules = format!("inspector may view register {version}");
        let edit = json!({"version": version, "action": "replace", "sentence": sentence["id"], "rules": rules});
        let started = Instant::now();
        assert_ne!(
            ask("POST", "edit", edit.to_string())["gained"]
                .as_u64()
                .unwrap(),
            0
        );
        effects.push(started.elapsed());
        ask("GET", "state", String::new());
        wholes.push(started.elapsed());
    }
    server.kill().and_then(|()| server.wait()).unwrap();
    for (what, mut times) in [
        ("saved, with whose access changed", effects),
        ("every check run and the page's state sent", wholes),
    ] {
        times.sort();
        println!(
            "{what}: median {} ms of {}",
            times[times.len() / 2].as_millis(),
            times.len()
        );
    }
}
