//! The workbench's server: its endpoints and its safeguards. `tests/browser` drives its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::built_example;
use crate::servers::Server;

struct Workbench {
    _server: Server,
    host: String,
    token: String,
    folder: tempfile::TempDir,
}

impl Workbench {
    fn start() -> Self {
        Self::start_in(built_example(), &["docs"])
    }

    fn start_in(folder: tempfile::TempDir, paths: &[&str]) -> Self {
        let mut line = String::new();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ordain"));
        let mut server = Server(
            command
                .current_dir(&folder)
                .arg("serve")
                .args(paths)
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        BufReader::new(server.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let parts: Vec<&str> = line.split('/').collect();
        Self {
            host: parts[2].into(),
            token: parts[3].into(),
            _server: server,
            folder,
        }
    }

    fn send(&self, request: &str) -> (u16, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream
            .write_all(request.as_bytes())
            .and_then(|()| stream.read_to_string(&mut reply))
            .unwrap();
        (
            reply[9..12].parse().unwrap(),
            reply.split_once("\r\n\r\n").unwrap().1.into(),
        )
    }

    fn ask(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, String) {
        let Self { token, host, .. } = self;
        self.send(&format!(
            "{method} /{token}/{path} HTTP/1.1\r\nHost: {host}\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        ))
    }

    fn json(&self, method: &str, path: &str, body: &Value) -> Value {
        serde_json::from_str(&self.ask(method, path, "", &body.to_string()).1).unwrap()
    }
}

#[test]
fn only_its_own_page_with_the_token_is_answered() {
    let workbench = Workbench::start();
    let Workbench { token, host, .. } = &workbench;
    assert!(host.starts_with("127.0.0.1:"));
    assert_eq!(
        workbench
            .ask("GET", "", &format!("Origin: http://{host}\r\n"), "")
            .0,
        200
    );
    assert_eq!(
        workbench
            .ask("GET", "api/state", "Origin: http://example.org\r\n", "")
            .0,
        403
    );
    assert_eq!(
        workbench
            .send(&format!(
                "GET /{token}/api/state HTTP/1.1\r\nHost: example.org\r\n\r\n"
            ))
            .0,
        403
    );
    assert_eq!(
        workbench
            .send(&format!(
                "GET /guess/api/state HTTP/1.1\r\nHost: {host}\r\n\r\n"
            ))
            .0,
        403
    );
    assert_eq!(
        workbench.ask("POST", "decide", "", &" ".repeat(2 << 20)).0,
        413
    );
}

#[test]
fn the_endpoints_query_and_decide_but_never_write() {
    let workbench = Workbench::start();
    let answer = workbench.json(
        "POST",
        "decide",
        &json!({"subject": "rigger", "action": "view", "resource": "stowage plan"}),
    );
    assert_eq!(
        (&answer["decision"], &answer["sentences"][0]["text"]),
        (
            &json!("deny"),
            &json!("Contractors must not access stowage plans.")
        )
    );
    let (status, table) = workbench.ask(
        "POST",
        "sparql",
        "Content-Type: application/sparql-query\r\nAccept: text/csv\r\n",
        "SELECT ?n { ord:build ord:format ?n }",
    );
    assert_eq!((status, table.as_str()), (200, "n\r\n2\r\n"));
    assert!(
        workbench
            .ask("GET", "sparql?query=ASK+%7B%7D", "", "")
            .1
            .contains("\"boolean\":true")
    );
    assert_eq!(
        workbench.ask("POST", "sparql", "", "update=CLEAR+ALL").0,
        400
    );
}

#[test]
fn an_edit_keeps_what_an_editor_wrote_meanwhile() {
    let workbench = Workbench::start();
    let file = workbench.folder.path().join("docs/review.rules");
    let merge = |version: &Value| {
        let edit = json!({"version": version, "action": "merge", "term": "checker", "into": "tally clerk"});
        workbench.ask("POST", "api/edit", "", &edit.to_string()).0
    };
    let version = || workbench.json("GET", "api/version", &Value::Null)["version"].clone();
    let seen = version();
    std::fs::write(&file, "# Mine\nformat 1\nrole cook # too\n").unwrap();
    assert_eq!((merge(&seen), merge(&version())), (409, 200));
    assert!(
        std::fs::read_to_string(&file).unwrap().starts_with(
            "# Mine\nformat 1\nrole cook # too\n\nchecker is the same as tally clerk\n"
        )
    );
    std::fs::write(&file, "format 1\ncook cannot view plan").unwrap();
    assert_eq!(
        workbench.ask("GET", "policy.xml", "", "").0,
        400,
        "the last good build must not answer"
    );
}

#[test]
fn a_ruling_is_written_where_its_document_finds_it_and_keeps_its_signature() {
    let folder = crate::projects::project(&[
        ("a/x.md", "Clerks may view deeds."),
        ("b/hr/y.md", "Guests may view wills."),
    ]);
    let workbench = Workbench::start_in(folder, &["a", "b"]);
    for mut edit in [
        json!({"action": "reject", "by": "audit", "because": "withdrawn"}),
        json!({"action": "class", "by": "intern", "class": "policy"}),
    ] {
        let state = workbench.json("GET", "api/state", &Value::Null);
        edit["version"] = state["version"].clone();
        edit["sentence"] = state["sentences"][1]["id"].clone();
        assert_eq!(
            workbench.ask("POST", "api/edit", "", &edit.to_string()).0,
            200
        );
    }
    let written = std::fs::read_to_string(workbench.folder.path().join("b/review.rules")).unwrap();
    let expected =
        "in \"hr/y.md\"\n  class policy\n  reject\n  because \"withdrawn\"\n  by \"audit\"";
    assert!(written.contains(expected), "{written}");
}

#[test]
#[ignore = "needs Python with SPARQLWrapper"]
fn a_stock_client_reads_the_sparql_endpoint() {
    let workbench = Workbench::start();
    let client = "import sys, SPARQLWrapper as w\n\
                  for method in w.GET, w.POST:\n\
                  \x20 c = w.SPARQLWrapper(sys.argv[1], returnFormat=w.JSON); c.setMethod(method)\n\
                  \x20 c.setQuery('SELECT ?d { ?d a ord:Document }'); print(len(c.queryAndConvert()['results']['bindings']))";
    let mut python = Command::new("python3");
    let url = format!("http://{}/{}/sparql", workbench.host, workbench.token);
    let done = python
        .env("no_proxy", "127.0.0.1")
        .args(["-c", client, &url])
        .output()
        .unwrap();
    assert_eq!(
        String::from_utf8_lossy(&done.stdout),
        "2\n2\n",
        "{}",
        String::from_utf8_lossy(&done.stderr)
    );
}
