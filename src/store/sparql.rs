//! Queries over all the graphs. A query cannot change the store or reach the network.

use std::sync::mpsc;
use std::time::Duration;

use oxigraph::model::Term;
use oxigraph::sparql::{CancellationToken, QueryEvaluationError, QueryResults, SparqlEvaluator};

use super::{PREFIXES, Store};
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

pub(super) fn evaluator() -> SparqlEvaluator {
    PREFIXES.iter().fold(SparqlEvaluator::new(), |evaluator, (prefix, namespace)| {
        evaluator.with_prefix(*prefix, *namespace).expect("the namespaces are IRIs")
    })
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
        message.split(": expected one of").next().unwrap_or_default()
    ))
}

impl Store {
    fn indexed(&self) -> Result<&oxigraph::store::Store> {
        if let Some(store) = self.indexed.get() {
            return Ok(store);
        }
        let store = oxigraph::store::Store::new().map_err(Error::query)?;
        let mut loader = store.bulk_loader();
        loader.load_quads(self.quads.iter().cloned()).and_then(|()| loader.commit()).map_err(Error::query)?;
        Ok(self.indexed.get_or_init(|| store))
    }
}

impl Sparql for Store {
    fn query(&self, query: &str, time_limit: Duration) -> Result<Answers> {
        let (store, stop) = (self.indexed()?.clone(), CancellationToken::new());
        let (query, token, (answered, answer)) = (query.to_owned(), stop.clone(), mpsc::channel());
        // The evaluator looks at its token only when it reads the store, so the caller does not wait on it.
        let worker = std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn(move || answered.send(evaluate(&store, &query, token)).is_ok());
        worker.map_err(Error::query)?;
        answer.recv_timeout(time_limit).unwrap_or_else(|_| {
            stop.cancel();
            Err(Error::query(format!(
                "the query ran for more than {} s; narrow it or raise --timeout",
                time_limit.as_secs_f32()
            )))
        })
    }
}

fn evaluate(store: &oxigraph::store::Store, query: &str, stop: CancellationToken) -> Result<Answers> {
    let mut prepared = evaluator().with_cancellation_token(stop).parse_query(query).map_err(syntax_error)?;
    if prepared.dataset().is_default_dataset() {
        prepared.dataset_mut().set_default_graph_as_union();
    }
    let failed = |error: QueryEvaluationError| match error {
        QueryEvaluationError::UnsupportedService(_) => {
            Error::query("SERVICE is not allowed: a query never reaches the network")
        }
        other => Error::query(other),
    };
    Ok(match prepared.on_store(store).execute().map_err(failed)? {
        QueryResults::Boolean(answer) => Answers::Boolean(answer),
        QueryResults::Graph(triples) => {
            Answers::Graph(triples.map(|triple| Ok(format!("{} .\n", triple.map_err(failed)?))).collect::<Result<_>>()?)
        }
        QueryResults::Solutions(solutions) => {
            let columns = solutions.variables().iter().map(|variable| variable.as_str().to_owned()).collect();
            let rows = solutions.map(|solution| {
                Ok(solution.map_err(failed)?.values().iter().map(|value| value.as_ref().map(cell)).collect())
            });
            Answers::Table(Table { columns, rows: rows.collect::<Result<_>>()? })
        }
    })
}
