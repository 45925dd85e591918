//! Queries over all the graphs. A query cannot change the store or reach the network.

use std::sync::{LazyLock, mpsc};
use std::time::Duration;

use oxigraph::model::Term;
use oxigraph::sparql::{CancellationToken, QueryEvaluationError, QueryResults, SparqlEvaluator};
use regex::Regex;
use spargebra::{Query, SparqlParser};

use super::quads::Dataset;
use super::{PREFIXES, Store, exists};
use crate::error::{Error, Result};

/// The rows of a SELECT query. IRIs are written whole, and literals as their text.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The variables' names.
    pub columns: Vec<String>,
    /// A cell is `None` where its variable is unbound.
    pub rows: Vec<Vec<Option<String>>>,
}

/// What a SPARQL query gives.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answers {
    /// From SELECT.
    Table(Table),
    /// From ASK.
    Boolean(bool),
    /// From CONSTRUCT or DESCRIBE, as N-Triples.
    Graph(String),
}

/// The embedded store or a server.
pub trait Sparql: Sync {
    fn query(&self, query: &str, time_limit: Duration) -> Result<Answers>;
}

pub(super) fn parse(query: &str) -> Result<Query> {
    let parser = PREFIXES
        .iter()
        .fold(SparqlParser::new(), |parser, (prefix, namespace)| {
            parser
                .with_prefix(*prefix, *namespace)
                .expect("the namespaces are IRIs")
        });
    parser
        .clone()
        .parse_query(query)
        .map_err(|error| match parser.parse_update(query) {
            Ok(update) if !update.operations.is_empty() => {
                Error::query("this is an update, and a query cannot change the graph")
            }
            _ => undeclared_prefix(query).map_or_else(
                || syntax_error(&error),
                |prefix| {
                    Error::query(format!(
                        "{}; the prefix `{prefix}:` is not declared",
                        syntax_error(&error)
                    ))
                },
            ),
        })
}

fn undeclared_prefix(query: &str) -> Option<&str> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"<[^<>\s]*>|"[^"]*"|'[^']*'|#.*|(?<declares>(?i:prefix)\s+)?(?<prefix>[A-Za-z][\w-]*):"#)
            .expect("the pattern is valid")
    });
    let (declared, used): (Vec<_>, Vec<_>) = NAMES
        .captures_iter(query)
        .partition(|found| found.name("declares").is_some());
    let is_known = |prefix: &str| {
        PREFIXES.iter().any(|(known, _)| *known == prefix)
            || declared.iter().any(|found| found["prefix"] == *prefix)
    };
    used.iter()
        .filter_map(|found| Some(found.name("prefix")?.as_str()))
        .find(|prefix| !is_known(prefix))
}

pub(super) fn cell(term: &Term) -> String {
    match term {
        Term::NamedNode(node) => node.as_str().into(),
        Term::Literal(literal) => literal.value().into(),
        other => other.to_string(),
    }
}

pub(super) fn syntax_error(error: impl std::fmt::Display) -> Error {
    // The parser lists every token that it would have taken, which helps nobody.
    let message = error.to_string();
    Error::query(format!(
        "the query is not valid SPARQL: {}",
        message
            .split(": expected one of")
            .next()
            .unwrap_or_default()
    ))
}

impl Store {
    /// Evaluates a query and reads its results, on a thread that the caller leaves when time is up.
    fn evaluate<T: Send + 'static>(
        &self,
        query: &str,
        time_limit: Duration,
        read: impl FnOnce(QueryResults) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.quads.index_all();
        let (quads, stop) = (self.quads.clone(), CancellationToken::new());
        let (query, token, (answered, answer)) = (query.to_owned(), stop.clone(), mpsc::channel());
        let evaluate = move || {
            let mut query = parse(&query)?;
            exists::chain_lookups(&mut query);
            let mut prepared = SparqlEvaluator::new()
                .with_cancellation_token(token)
                .for_query(query);

            if prepared.dataset().is_default_dataset() {
                prepared.dataset_mut().set_default_graph_as_union();
            }
            read(
                prepared
                    .on_queryable_dataset(Dataset::new(&quads))
                    .execute()
                    .map_err(failed)?,
            )
        };
        // The evaluator looks at its token only when it reads the store, so the caller does not wait on it.
        let worker = std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn(move || answered.send(evaluate()).is_ok());
        worker.map_err(Error::query)?;
        answer.recv_timeout(time_limit).unwrap_or_else(|_| {
            stop.cancel();
            Err(Error::query(format!(
                "the query ran for more than {} s; narrow it",
                time_limit.as_secs_f32()
            )))
        })
    }

    /// The media type and the body of an answer under the SPARQL 1.1 Protocol, for a request's `Accept` header.
    #[cfg(feature = "cli")]
    pub fn answer(
        &self,
        query: &str,
        accept: &str,
        time_limit: Duration,
    ) -> Result<(&'static str, Vec<u8>)> {
        use oxigraph::io::{RdfFormat, RdfSerializer};
        use oxigraph::sparql::results::{QueryResultsFormat, QueryResultsSerializer};

        let accepted = || accept.split(',').map(str::trim);
        let table = accepted()
            .find_map(QueryResultsFormat::from_media_type)
            .unwrap_or(QueryResultsFormat::Json);
        let graph = accepted()
            .find_map(RdfFormat::from_media_type)
            .unwrap_or(RdfFormat::Turtle);
        self.evaluate(query, time_limit, move |results| {
            let writer = QueryResultsSerializer::from_format(table);
            let written = match results {
                QueryResults::Boolean(answer) => {
                    writer.serialize_boolean_to_writer(Vec::new(), answer)
                }
                QueryResults::Solutions(rows) => {
                    let mut writer = writer
                        .serialize_solutions_to_writer(Vec::new(), rows.variables().into())
                        .map_err(Error::query)?;
                    bounded(rows)
                        .try_for_each(|row| writer.serialize(&row?).map_err(Error::query))?;
                    writer.finish()
                }
                QueryResults::Graph(triples) => {
                    let mut writer = RdfSerializer::from_format(graph).for_writer(Vec::new());
                    bounded(triples).try_for_each(|triple| {
                        writer.serialize_triple(&triple?).map_err(Error::query)
                    })?;
                    return Ok((graph.media_type(), writer.finish().map_err(Error::query)?));
                }
            };
            Ok((table.media_type(), written.map_err(Error::query)?))
        })
    }
}

impl Sparql for Store {
    fn query(&self, query: &str, time_limit: Duration) -> Result<Answers> {
        self.evaluate(query, time_limit, answers)
    }
}

fn failed(error: QueryEvaluationError) -> Error {
    match error {
        QueryEvaluationError::UnsupportedService(_) => {
            Error::query("SERVICE is not allowed: a query never reaches the network")
        }
        other => Error::query(other),
    }
}

/// A careless join must not fill the memory before its time is up.
fn bounded<T>(
    results: impl Iterator<Item = Result<T, QueryEvaluationError>>,
) -> impl Iterator<Item = Result<T>> {
    const MOST_RESULTS: usize = 1_000_000;
    results.enumerate().map(|(count, result)| match count {
        MOST_RESULTS.. => Err(Error::query(format!(
            "the query has more than {MOST_RESULTS} results; add a LIMIT"
        ))),
        _ => result.map_err(failed),
    })
}

pub(super) fn answers(results: QueryResults) -> Result<Answers> {
    Ok(match results {
        QueryResults::Boolean(answer) => Answers::Boolean(answer),
        QueryResults::Graph(triples) => Answers::Graph(
            bounded(triples)
                .map(|triple| Ok(format!("{} .\n", triple?)))
                .collect::<Result<_>>()?,
        ),
        QueryResults::Solutions(solutions) => {
            let columns = solutions
                .variables()
                .iter()
                .map(|variable| variable.as_str().to_owned())
                .collect();
            let rows = bounded(solutions).map(|row| {
                Ok(row?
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
    })
}
