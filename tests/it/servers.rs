//! The checks on SPARQL servers that the tests start on loopback.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::{built_example, in_repository, run};

pub struct Server(pub Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .port()
}

fn start(command: &mut Command, port: u16) -> Server {
    let server = Server(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    assert!((0..600).any(|_| {
        TcpStream::connect(("127.0.0.1", port))
            .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
            .is_ok()
    }));
    server
}

fn same_findings_as_the_embedded_store(folder: &Path, url: &str) {
    assert_eq!(
        run(folder, &["check", "--endpoint", url]).0,
        2,
        "an empty server must not pass"
    );
    // The example comes last, and so replaces graphs that the others left.
    for documents in [
        in_repository("tests/scenarios/airline/docs"),
        in_repository("tests/scenarios/insurance/docs"),
        folder.join("docs"),
    ] {
        run(folder, &["build", documents.to_str().unwrap()]);
        let (status, _, errors) = run(folder, &["push", "--endpoint", url]);
        assert_eq!(status, 0, "{errors}");
        assert_eq!(
            run(folder, &["check", "--format", "json", "--endpoint", url]),
            run(
                folder,
                &["check", "--format", "json", "--from", "ordain-out"]
            )
        );
    }
    assert_eq!(
        run(folder, &["query", "permits", "--endpoint", url]),
        run(folder, &["query", "permits"])
    );
}

#[test]
#[ignore = "needs the Oxigraph server"]
fn oxigraph_gives_the_same_findings() {
    let (folder, port) = (built_example(), free_port());
    let _server = start(
        Command::new("oxigraph").args(["serve", "--bind", &format!("127.0.0.1:{port}")]),
        port,
    );
    same_findings_as_the_embedded_store(folder.path(), &format!("http://127.0.0.1:{port}/query"));
}

#[test]
#[ignore = "needs Virtuoso"]
fn virtuoso_gives_the_same_findings_and_its_row_cap_is_an_error() {
    let (folder, [sql, http]) = (built_example(), [free_port(), free_port()]);
    let settings = format!(
        "[Database]\nDatabaseFile=v.db\n[Parameters]\nServerPort=127.0.0.1:{sql}\nDisableUnixSocket=1\n[HTTPServer]\nServerPort=127.0.0.1:{http}\nServerThreads=20\n[SPARQL]\nResultSetMaxRows=200\n"
    );
    std::fs::write(folder.path().join("virtuoso.ini"), settings).unwrap();
    let _server = start(
        Command::new("virtuoso-t")
            .arg("+foreground")
            .current_dir(folder.path()),
        http,
    );
    let grant =
        "exec=grant SPARQL_UPDATE to \"SPARQL\"; DB.DBA.RDF_DEFAULT_USER_PERMS_SET('nobody', 7);";
    assert!(
        Command::new("isql-vt")
            .args([&format!("127.0.0.1:{sql}"), "dba", "dba", grant])
            .output()
            .unwrap()
            .status
            .success()
    );
    let url = format!("http://127.0.0.1:{http}/sparql");
    same_findings_as_the_embedded_store(folder.path(), &url);
    let (status, printed, errors) = run(
        folder.path(),
        &["query", "SELECT * { ?s ?p ?o }", "--endpoint", &url],
    );
    assert!(
        status == 2 && printed.is_empty() && errors.contains("row cap"),
        "{errors}"
    );
}

#[test]
fn a_server_that_gives_up_is_an_error() {
    let (folder, listener) = (built_example(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/sparql", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept().unwrap();
        let body = r#"{"head":{"vars":[]},"results":{"bindings":[]}}"#;
        write!(
            stream,
            "HTTP/1.1 200 OK\r\nX-SQL-State: S1TAT\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let _ = stream.read_to_end(&mut Vec::new());
    });
    let (status, _, errors) = run(folder.path(), &["check", "--endpoint", &url]);
    assert!(
        status == 2 && errors.contains("cut the answer short"),
        "{errors}"
    );
}
