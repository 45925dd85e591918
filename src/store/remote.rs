//! The same graphs and queries on a SPARQL 1.1 server.

use std::time::Duration;

use oxigraph::sparql::results::{
    QueryResultsFormat, QueryResultsParser, SliceQueryResultsParserOutput,
};

use super::sparql::{Answers, Sparql, Table, cell, parse, syntax_error};
use super::{PREFIXES, Store};
use crate::error::{Error, Result};
use crate::http;

/// Some servers refuse long updates.
const TRIPLES_AN_UPDATE: usize = 800;
const UPDATE_TIME_LIMIT: Duration = Duration::from_secs(300);
const STAGING: &str = "<urn:ordain:staging>";

pub struct Endpoint {
    query_url: String,
    update_url: String,
    /// The graphs that queries see as one.
    graphs: Vec<String>,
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
        Self {
            query_url: query_url.into(),
            update_url,
            graphs: store.graphs().into_keys().collect(),
        }
    }

    fn post(
        &self,
        url: &str,
        fields: Vec<(&str, &str)>,
        accept: &str,
        time_limit: Duration,
    ) -> Result<Vec<u8>> {
        let failed = |cause: &dyn std::fmt::Display| {
            Error::query(format!(
                "{}: {cause}",
                url.rsplit('@').next().unwrap_or(url)
            ))
        };
        let request = http::agent(time_limit)
            .post(url)
            .config()
            .http_status_as_error(false)
            .build()
            .header("Accept", accept);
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
        if !response.status().is_success() {
            return Err(failed(&format!(
                "{}: {}",
                response.status(),
                String::from_utf8_lossy(&body[..body.len().min(300)])
            )));
        }
        match cut_short.or((response.status() == 206).then_some("206")) {
            Some(sign) => Err(failed(&format!(
                "the server cut the answer short ({sign}); raise its row cap or time limit"
            ))),
            None => Ok(body),
        }
    }

    /// Replaces each of the store's graphs. A graph is loaded aside and then moved, so a failure leaves the old one.
    pub fn push(&self, store: &Store) -> Result<usize> {
        let update = |text: String| {
            self.post(
                &self.update_url,
                vec![("update", &text)],
                "*/*",
                UPDATE_TIME_LIMIT,
            )
            .map(drop)
        };
        let graphs = store.graphs();
        for (graph, triples) in &graphs {
            update(format!("DROP SILENT GRAPH {STAGING}"))?;
            triples.chunks(TRIPLES_AN_UPDATE).try_for_each(|some| {
                let lines: String = some
                    .iter()
                    .map(|quad| format!("{} .\n", oxigraph::model::TripleRef::from(*quad)))
                    .collect();
                update(format!("INSERT DATA {{ GRAPH {STAGING} {{\n{lines}}} }}"))
            })?;
            update(format!("MOVE {STAGING} TO {graph}"))?;
        }
        Ok(graphs.len())
    }

    /// Itself, if the server holds as many triples as the store. An empty server would otherwise pass every check.
    pub fn holding(self, store: &Store) -> Result<Self> {
        let counted = self.results(
            "SELECT (COUNT(*) AS ?triples) { GRAPH ?graph { ?s ?p ?o } }",
            UPDATE_TIME_LIMIT,
        )?;
        match counted {
            Answers::Table(table) if table.rows == [[Some(store.len().to_string())]] => Ok(self),
            _ => Err(Error::query(
                "the server does not hold this build; run `ordain push` first",
            )),
        }
    }

    fn ask(&self, query: &str, accept: &str, time_limit: Duration) -> Result<Vec<u8>> {
        let declared = |prefix: &str| query.to_lowercase().contains(&format!("prefix {prefix}:"));
        let prefixes: String = PREFIXES
            .iter()
            .filter(|(prefix, _)| !declared(prefix))
            .map(|(prefix, namespace)| format!("PREFIX {prefix}: <{namespace}> "))
            .collect();
        let (text, names) = (
            prefixes + query,
            self.graphs
                .iter()
                .map(|graph| graph.trim_matches(['<', '>'])),
        );
        let dataset =
            names.flat_map(|name| [("default-graph-uri", name), ("named-graph-uri", name)]);
        self.post(
            &self.query_url,
            [("query", text.as_str())]
                .into_iter()
                .chain(dataset)
                .collect(),
            accept,
            time_limit,
        )
    }

    fn results(&self, query: &str, time_limit: Duration) -> Result<Answers> {
        let body = self.ask(query, "application/sparql-results+json", time_limit)?;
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
        parse(query)?;
        let parts = FORM
            .captures(query)
            .ok_or_else(|| syntax_error("it is empty"))?;
        if ["construct", "describe"].contains(&parts["form"].to_lowercase().as_str()) {
            return Ok(Answers::Graph(
                String::from_utf8_lossy(&self.ask(query, "application/n-triples", time_limit)?)
                    .into(),
            ));
        }
        let answers = self.results(query, time_limit)?;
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
