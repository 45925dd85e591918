//! A build on a SPARQL server.

use std::time::Duration;

use serde::Serialize;

use super::Build;
use crate::audit::Finding;
use crate::error::Result;
use crate::store::{Answers, Endpoint, Sparql};

/// What [`Build::push`] sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Pushed {
    /// How many graphs it replaced.
    pub graphs: usize,
    /// How many triples they now hold.
    pub triples: usize,
}

impl Build {
    /// Replaces its graphs on a SPARQL 1.1 server. It logs in with `ORDAIN_SPARQL_TOKEN`, or with `ORDAIN_SPARQL_USER` and
    /// `ORDAIN_SPARQL_PASSWORD`, if those are set.
    pub fn push(&self, query_url: &str, update_url: Option<&str>) -> Result<Pushed> {
        Ok(Pushed {
            graphs: Endpoint::new(query_url, update_url, &self.store).push(&self.store)?,
            triples: self.store.len(),
        })
    }

    /// As [`Build::query`], on a server to which this build was pushed.
    pub fn query_at(&self, url: &str, sparql: &str, time_limit: Duration) -> Result<Answers> {
        self.endpoint(url)?.query(sparql, time_limit)
    }

    /// Runs the checks on a server to which this build was pushed.
    pub fn findings_at(&self, url: &str) -> Result<Vec<Finding>> {
        self.check_on(&self.endpoint(url)?)
    }

    fn endpoint(&self, url: &str) -> Result<Endpoint> {
        Endpoint::new(url, None, &self.store).holding(&self.store)
    }
}
