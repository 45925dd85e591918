//! The same graphs and queries on a SPARQL 1.1 server.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use oxigraph::sparql::results::{
    QueryResultsFormat, QueryResultsParser, SliceQueryResultsParserOutput,
};
use spargebra::Query;

use super::sparql::{Answers, Sparql, Table, cell, parse, syntax_error};
use super::{PREFIXES, Store};
use crate::error::{Error, Result};
use crate::http::{self, Credentials};

/// Some servers refuse long updates.
const TRIPLES_AN_UPDATE: usize = 800;
const UPDATE_TIME_LIMIT: Duration = Duration::from_secs(300);
const LOG_IN: &str = "set ORDAIN_SPARQL_TOKEN, or ORDAIN_SPARQL_USER and ORDAIN_SPARQL_PASSWORD, for an account that may do this";

/// The count of the triples, and a sum of their hashes. Servers rewrite numbers, truth values and times, so those are
/// first put in a form that all agree on.
fn digest_query() -> String {
    format!(
        r#"SELECT (COUNT(*) AS ?triples) (SUM(?hash) AS ?digest) {{
  GRAPH ?graph {{ ?s ?p ?o }}
  BIND (IF(isIRI(?o), STR(?o),
        IF(DATATYPE(?o) = xsd:boolean, IF(STR(?o) IN ("true", "1"), "1", "0"),
        IF(isNumeric(?o), STR(IF(ABS(?o) > 1000000000000000, ?o, xsd:integer(ROUND(?o * 100)))),
        IF(DATATYPE(?o) = xsd:time, SUBSTR(STR(?o), 1, 8),
        IF(DATATYPE(?o) = xsd:date, SUBSTR(STR(?o), 1, 10),
        IF(REGEX(STR(?o), "[^ -~]"), {}, STR(?o))))))) AS ?value)
  BIND (MD5(CONCAT(STR(?graph), " ", STR(?s), " ", STR(?p), " ", ?value)) AS ?hex)
  BIND (xsd:integer(CONCAT("1", SUBSTR(REPLACE(?hex, "[a-f]", ""), 1, 8))) AS ?hash)
}}"#,
        in_ascii("STR(?o)")
    )
}

/// Virtuoso hashes other letters in its own way, so they are percent-encoded. It leaves those of Latin-1 unencoded, and
/// garbles a second `REPLACE` on them, so for each bit of their codes one pass marks where that bit is set.
fn in_ascii(text: &str) -> String {
    let pass = |bit: u8| {
        let codes = (0x80..=0xFF_u8).filter(|code| (code >> bit) & 1 == 1);
        let letters = String::from_iter(codes.map(|code| format!("\\u{code:04X}")));
        format!(r#"REPLACE({text}, "[{letters}]|[^{letters}]+", "{bit}")"#)
    };
    format!(
        r#"CONCAT(REPLACE({text}, "[^ -~]+", "?"), ENCODE_FOR_URI(REPLACE({text}, "[ -~\u0080-\u00FF]+", "x")), {})"#,
        Vec::from_iter((0..7).map(pass)).join(", ")
    )
}

pub struct Endpoint {
    query_url: String,
    update_url: String,
    credentials: Option<Credentials>,
    /// The graphs that a query sees unless it names its own.
    own: Dataset,
    /// Requests take turns. A Virtuoso that has just started never answers some of those that come at once.
    turn: Mutex<()>,
}

/// The IRIs of the graphs that a query sees as one, and of those that it sees by name.
struct Dataset {
    default: Vec<String>,
    named: Vec<String>,
}

fn credentials() -> Option<Credentials> {
    if let Some(token) = http::variable("ORDAIN_SPARQL_TOKEN") {
        return Some(Credentials::bearer(&token));
    }
    let user = http::variable("ORDAIN_SPARQL_USER")?;
    let password = http::variable("ORDAIN_SPARQL_PASSWORD").unwrap_or_default();
    Some(Credentials::basic(&user, &password))
}

/// Takes away a query's `FROM` clauses, which a subquery may not have, and returns what they name.
fn take_dataset(query: &mut Query) -> Option<Dataset> {
    let (Query::Select { dataset, .. }
    | Query::Construct { dataset, .. }
    | Query::Describe { dataset, .. }
    | Query::Ask { dataset, .. }) = query;
    let stated = dataset.take()?;
    let names = |graphs: Vec<oxigraph::model::NamedNode>| {
        graphs
            .into_iter()
            .map(|graph| graph.into_string())
            .collect()
    };
    Some(Dataset {
        default: names(stated.default),
        named: names(stated.named.unwrap_or_default()),
    })
}

impl Endpoint {
    /// Servers differ in whether the default graph is the union of all, so queries name the store's graphs.
    pub fn new(query_url: &str, update_url: Option<&str>, store: &Store) -> Self {
        let update_url = update_url.map_or_else(
            || {
                query_url
                    .strip_suffix("/query")
                    .map_or(query_url.into(), |base| format!("{base}/update"))
            },
            str::to_owned,
        );
        let graphs = store.graphs().into_keys();
        let names: Vec<String> = graphs
            .map(|graph| graph.trim_matches(['<', '>']).into())
            .collect();
        Self {
            query_url: query_url.into(),
            update_url,
            credentials: credentials(),
            turn: Mutex::default(),
            own: Dataset {
                default: names.clone(),
                named: names,
            },
        }
    }

    fn post(
        &self,
        url: &str,
        fields: Vec<(&str, &str)>,
        accept: &str,
        time_limit: Duration,
    ) -> Result<Vec<u8>> {
        let hidden = |text: &str| match &self.credentials {
            Some(credentials) => credentials.hide_in(text),
            None => text.into(),
        };
        let failed = |cause: &dyn std::fmt::Display| {
            Error::query(format!(
                "{}: {}",
                http::shown(url),
                hidden(&cause.to_string())
            ))
        };
        let mut request = http::agent(url, time_limit)
            .post(url)
            .header("Accept", accept);
        if let Some(credentials) = &self.credentials {
            request = request.header("Authorization", credentials.header());
        }
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let mut response = request.send_form(fields).map_err(|error| failed(&error))?;
        // Virtuoso answers a query that it cut short with 200 and one of these.
        let cut_short = ["x-sparql-maxrows", "x-sql-state"]
            .into_iter()
            .find(|header| response.headers().contains_key(*header));
        let body = response
            .body_mut()
            .with_config()
            .limit(u64::MAX)
            .read_to_vec()
            .map_err(|error| failed(&error))?;
        let status = response.status();
        if status.is_redirection() {
            let target = response.headers().get("location");
            let target = target.and_then(|target| target.to_str().ok());
            return Err(failed(&format!(
                "the server redirects to {}; name the endpoint itself, or if that is a login page, {LOG_IN}",
                http::shown(target.unwrap_or("nowhere"))
            )));
        } else if [401, 403].contains(&status.as_u16()) {
            return Err(failed(&format!("{status}; {LOG_IN}")));
        } else if !status.is_success() {
            let said = hidden(&String::from_utf8_lossy(&body));
            return Err(failed(&format!("{status}: {said:.300}")));
        }
        match cut_short.or((response.status() == 206).then_some("206")) {
            Some(sign) => Err(failed(&format!(
                "the server cut the answer short ({sign}); raise its row cap or time limit"
            ))),
            None => Ok(body),
        }
    }

    fn update(&self, text: &str) -> Result<()> {
        let fields = vec![("update", text)];
        self.post(&self.update_url, fields, "*/*", UPDATE_TIME_LIMIT)
            .map(drop)
    }

    /// Replaces the store's graphs. All are loaded aside, under names of this push's own, and then moved in one
    /// request, so a failure on the way leaves the old build.
    pub fn push(&self, store: &Store) -> Result<usize> {
        let (graphs, push) = (store.graphs(), getrandom::u64().map_err(Error::query)?);
        let staging = |number: usize| format!("<urn:ordain:staging:{push:016x}:{number}>");
        let load = || {
            let mut moves = Vec::new();
            for (number, (graph, triples)) in graphs.iter().enumerate() {
                let aside = staging(number);
                for some in triples.chunks(TRIPLES_AN_UPDATE) {
                    let lines: String = some
                        .iter()
                        .map(|quad| format!("{} .\n", oxigraph::model::TripleRef::from(*quad)))
                        .collect();
                    self.update(&format!("INSERT DATA {{ GRAPH {aside} {{\n{lines}}} }}"))?;
                }
                moves.push(format!("MOVE {aside} TO {graph}"));
            }
            self.update(&moves.join(" ;\n"))
        };
        if let Err(error) = load() {
            let drops: Vec<String> = (0..graphs.len())
                .map(|number| format!("DROP SILENT GRAPH {}", staging(number)))
                .collect();
            // The first failure is the one to report.
            let _ = self.update(&drops.join(" ;\n"));
            return Err(error);
        }
        // A login page answers 200 to anything.
        if !self.holds(store)? {
            return Err(Error::query(
                "the server took the updates, but does not hold this build; check --update-endpoint, and that nobody else is pushing",
            ));
        }
        Ok(graphs.len())
    }

    fn holds(&self, store: &Store) -> Result<bool> {
        let digest = digest_query();
        let theirs = self.results(&digest, &self.own, UPDATE_TIME_LIMIT)?;
        // A triple that cannot be hashed leaves the sum unbound, and two such sums prove nothing.
        let is_summed = matches!(&theirs, Answers::Table(table) if table.rows.iter().flatten().all(Option::is_some));
        Ok(is_summed && theirs == store.query(&digest, UPDATE_TIME_LIMIT)?)
    }

    /// Itself, if the server holds the store's triples. An empty or stale server would pass checks that this build fails.
    pub fn holding(self, store: &Store) -> Result<Self> {
        if self.holds(store)? {
            Ok(self)
        } else {
            Err(Error::query(
                "the server does not hold this build; run `ordain push` first",
            ))
        }
    }

    fn ask(
        &self,
        query: &str,
        dataset: &Dataset,
        accept: &str,
        time_limit: Duration,
    ) -> Result<Vec<u8>> {
        let declared = |prefix: &str| query.to_lowercase().contains(&format!("prefix {prefix}:"));
        let prefixes: String = PREFIXES
            .iter()
            .filter(|(prefix, _)| !declared(prefix))
            .map(|(prefix, namespace)| format!("PREFIX {prefix}: <{namespace}> "))
            .collect();
        let text = prefixes + query;
        let mut fields = vec![("query", text.as_str())];
        for (field, graphs) in [
            ("default-graph-uri", &dataset.default),
            ("named-graph-uri", &dataset.named),
        ] {
            fields.extend(graphs.iter().map(|graph| (field, graph.as_str())));
        }
        self.post(&self.query_url, fields, accept, time_limit)
    }

    fn results(&self, query: &str, dataset: &Dataset, time_limit: Duration) -> Result<Answers> {
        let body = self.ask(
            query,
            dataset,
            "application/sparql-results+json",
            time_limit,
        )?;
        let broken = |error| {
            Error::query(format!(
                "the server's answer is incomplete or not SPARQL results: {error}"
            ))
        };
        Ok(
            match QueryResultsParser::from_format(QueryResultsFormat::Json)
                .for_slice(&body)
                .map_err(broken)?
            {
                SliceQueryResultsParserOutput::Boolean(answer) => Answers::Boolean(answer),
                SliceQueryResultsParserOutput::Solutions(solutions) => {
                    let columns = solutions
                        .variables()
                        .iter()
                        .map(|variable| variable.as_str().to_owned())
                        .collect();
                    let rows = solutions.map(|solution| {
                        Ok(solution
                            .map_err(broken)?
                            .values()
                            .iter()
                            .map(|value| value.as_ref().map(cell))
                            .collect())
                    });
                    Answers::Table(Table {
                        columns,
                        rows: rows.collect::<Result<_>>()?,
                    })
                }
            },
        )
    }
}

impl Sparql for Endpoint {
    fn query(&self, query: &str, time_limit: Duration) -> Result<Answers> {
        static FORM: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            regex::Regex::new(
                r"(?is)^(?<prologue>(?:\s+|#[^\n]*\n|(?:prefix|base)\b[^<]*<[^>]*>)*)(?<body>(?<form>\w+).*)$",
            )
            .expect("the pattern is valid")
        });
        let mut parsed = parse(query)?;
        let (stated, rewritten) = (take_dataset(&mut parsed), parsed.to_string());
        let (query, dataset) = match &stated {
            Some(dataset) => (rewritten.as_str(), dataset),
            None => (query, &self.own),
        };
        let parts = FORM
            .captures(query)
            .ok_or_else(|| syntax_error("it is empty"))?;
        if ["construct", "describe"].contains(&parts["form"].to_lowercase().as_str()) {
            return Ok(Answers::Graph(
                String::from_utf8_lossy(&self.ask(
                    query,
                    dataset,
                    "application/n-triples",
                    time_limit,
                )?)
                .into(),
            ));
        }
        let answers = self.results(query, dataset, time_limit)?;
        if let (Answers::Table(table), true) = (&answers, parts["form"].eq_ignore_ascii_case("ask"))
        {
            // Virtuoso answers ASK with a table that has a row if the answer is yes.
            return Ok(Answers::Boolean(!table.rows.is_empty()));
        }
        // A server may cap its rows and say nothing, but it still counts them all.
        if let Answers::Table(table) = &answers
            && !table.rows.is_empty()
            && let Answers::Table(counted) = self.results(
                &format!(
                    "{} SELECT (COUNT(*) AS ?ordain_rows) {{ {{ {}\n}} }}",
                    &parts["prologue"], &parts["body"]
                ),
                dataset,
                time_limit,
            )?
            && let Some(Some(count)) = counted
                .rows
                .first()
                .and_then(|row| row.first())
                .filter(|count| **count != Some(table.rows.len().to_string()))
        {
            return Err(Error::query(format!(
                "the server gave {} of {count} rows; raise its row cap",
                table.rows.len()
            )));
        }
        Ok(answers)
    }
}
