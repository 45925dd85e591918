//! The checks on SPARQL servers that the tests start on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::projects::project;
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
    let from = "SELECT ?p FROM ord:vocabulary { ?s ord:position ?p }";
    for query in [from, "SELECT ?n FROM ord:build { ?s ord:format ?n }"] {
        assert_eq!(
            run(folder, &["query", query, "--endpoint", url]),
            run(folder, &["query", query])
        );
    }
}

/// The two builds have as many triples as each other.
fn a_stale_server_is_refused(url: &str) {
    let folder = project(&[("a.rules", "")]);
    let status = |arguments: &[&str]| run(folder.path(), arguments).0;
    for bound in ["500.25", "900.5"] {
        let rules = format!(
            "format 1\n\"maître\" may pay bill if the amount in euros is at most {bound} and between 08:00 and 18:00 \
             and on or before 2027-03-31"
        );
        std::fs::write(folder.path().join("a.rules"), rules).unwrap();
        assert_eq!(status(&["build", "a.rules"]), 0);
        assert_eq!(status(&["check", "--endpoint", url]), 2);
        assert_eq!(status(&["push", "--endpoint", url]), 0);
        assert_eq!(status(&["check", "--endpoint", url]), 0);
    }
}

#[test]
#[ignore = "needs the Oxigraph server"]
fn oxigraph_gives_the_same_findings() {
    let (folder, port) = (built_example(), free_port());
    let _server = start(
        Command::new("oxigraph").args(["serve", "--bind", &format!("127.0.0.1:{port}")]),
        port,
    );
    let url = format!("http://127.0.0.1:{port}/query");
    a_stale_server_is_refused(&url);
    same_findings_as_the_embedded_store(folder.path(), &url);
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
    a_stale_server_is_refused(&url);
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

/// A server that answers each request, which is its head and body, with a status and headers, and a body.
fn mock(
    answer: impl Fn(&str) -> (&'static str, String) + Send + 'static,
) -> (String, mpsc::Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/query", listener.local_addr().unwrap());
    let (seen, requests) = mpsc::channel();
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (mut reader, mut request) = (BufReader::new(&stream), String::new());
            while reader.read_line(&mut request).unwrap() > 2 {}
            let length = request
                .lines()
                .find_map(|line| line.strip_prefix("content-length: "));
            let length = length.map_or(0, |length| length.parse().unwrap());
            reader.take(length).read_to_string(&mut request).unwrap();
            let (head, body) = answer(&request);
            let _ = seen.send(request);
            let length = body.len();
            let _ = write!(
                &stream,
                "HTTP/1.1 {head}\r\nContent-Length: {length}\r\n\r\n{body}"
            );
        }
    });
    (url, requests)
}

fn small_build() -> tempfile::TempDir {
    let folder = project(&[("a.rules", "format 1\nclerk may view deed\n  by \"Zoë Жук\"")]);
    assert_eq!(run(folder.path(), &["build", "a.rules"]).0, 0);
    folder
}

#[test]
fn a_server_with_other_triples_of_the_same_count_does_not_pass() {
    let folder = small_build();
    let graph = std::fs::read_to_string(folder.path().join("ordain-out/policy.nq")).unwrap();
    let stale = graph.replace("\"enforced\"", "\"held\"");
    assert_ne!(stale, graph);
    let reworded = [('ë', "é"), ('Ж', "Щ")].map(|(old, new)| (graph.replace(old, new), 2));
    assert!(reworded.iter().all(|(held, _)| *held != graph));
    for (held, status) in [(graph, 0), (stale, 2)].into_iter().chain(reworded) {
        let store = oxigraph::store::Store::new().unwrap();
        store
            .load_from_slice(oxigraph::io::RdfFormat::NQuads, &held)
            .unwrap();
        let (url, requests) = mock(move |request| ("200 OK", select(&store, request)));
        assert_eq!(run(folder.path(), &["check", "--endpoint", &url]).0, status);
        let query = "SELECT ?n FROM ord:build { ?s ord:format ?n }";
        assert_eq!(
            run(folder.path(), &["query", query, "--endpoint", &url]).0,
            status
        );
        let last = requests.try_iter().last().unwrap();
        assert_eq!(last.matches("default-graph-uri").count() == 1, status == 0);
    }
}

/// The answer of Oxigraph's own store to a posted query, over all its graphs.
fn select(store: &oxigraph::store::Store, request: &str) -> String {
    use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};
    use oxigraph::sparql::{QueryResults, SparqlEvaluator};
    let (_, form) = request.split_once("\r\n\r\nquery=").unwrap();
    let field = form.split('&').next().unwrap().replace('+', " ");
    let query = percent_encoding::percent_decode_str(&field).decode_utf8_lossy();
    let mut prepared = SparqlEvaluator::new().parse_query(&query).unwrap();
    prepared.dataset_mut().set_default_graph_as_union();
    let rows = match prepared.on_store(store).execute().unwrap() {
        QueryResults::Solutions(rows) => rows,
        QueryResults::Boolean(answer) => return format!(r#"{{"head":{{}},"boolean":{answer}}}"#),
        QueryResults::Graph(_) => panic!("{query}"),
    };
    let mut writer = QueryResultsSerializer::from_format(QueryResultsFormat::Json)
        .serialize_solutions_to_writer(Vec::new(), rows.variables().into())
        .unwrap();
    rows.for_each(|row| writer.serialize(&row.unwrap()).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn a_push_to_a_login_page_fails_and_each_push_stages_apart() {
    let (folder, mut staging) = (small_build(), Vec::new());
    for head in ["302 Found\r\nLocation: /login", "200 OK"] {
        let (url, requests) = mock(move |request| {
            let head = if request.starts_with("GET") {
                "200 OK"
            } else {
                head
            };
            (head, "<html>Log in</html>".into())
        });
        let (status, printed, _) = run(folder.path(), &["push", "--endpoint", &url]);
        assert!(status == 2 && printed.is_empty(), "{head}");
        let first = requests.recv().unwrap();
        staging.push(first.split_once("staging").unwrap().1[..20].to_owned());
    }
    assert_ne!(staging[0], staging[1]);
}

#[test]
fn credentials_are_sent_past_the_proxy_and_never_printed() {
    let folder = small_build();
    let (proxy, proxied) = mock(|_| ("502 Bad Gateway", String::new()));
    let basic = [
        ("ORDAIN_SPARQL_USER", "ann"),
        ("ORDAIN_SPARQL_PASSWORD", "s3cret"),
    ];
    for (variables, scheme, secret) in [
        (&[("ORDAIN_SPARQL_TOKEN", "s3cret")][..], "Bearer", "s3cret"),
        (&basic, "Basic", "YW5uOnMzY3JldA=="),
    ] {
        let (url, requests) = mock(|request| ("400 Bad Request", request.into()));
        let done = Command::new(env!("CARGO_BIN_EXE_ordain"))
            .current_dir(&folder)
            .args(["check", "--endpoint", &url])
            .envs(variables.iter().copied())
            .env("HTTPS_PROXY", &proxy)
            .env_remove("NO_PROXY")
            .env_remove("no_proxy")
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&done.stderr);
        assert!(
            errors.contains("***") && !errors.contains(secret),
            "{errors}"
        );
        assert!(
            requests
                .recv()
                .unwrap()
                .contains(&format!("{scheme} {secret}"))
        );
    }
    assert!(proxied.try_recv().is_err());
}
