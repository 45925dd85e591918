//! The user's own expected decisions and invariants, against the rules and against the exported XACML.

mod expectation;
mod invariant;
mod read;
#[cfg(test)]
mod tests;

use std::collections::{BTreeSet, HashMap};

use indexmap::IndexSet;
use serde::Serialize;

use crate::bind::{Deployed, stated_id};
use crate::error::{Error, Result};
use crate::export::{Profile, XacmlAsker};
use crate::policy::{Answer, Decision, Effect, Origin, Request};
use crate::xacml::{XacmlDecision, XacmlPolicy};
pub use expectation::{Expectation, Expected};

/// What the exported XACML answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ExportCheck {
    /// It permits just when the rules do.
    Agrees,
    /// It permits, and the rules do not.
    OverGrants,
    /// It does not permit, and the rules do.
    Refuses,
    /// The request cannot be put to it.
    NotAsked,
}

/// What became of one expectation.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestResult {
    /// The test's id.
    pub id: String,
    /// Its file and line.
    pub place: String,
    /// What it expects.
    pub expect: Expected,
    /// Whether the rules, and the XACML where it was asked, did as expected.
    pub passed: bool,
    /// The request or the counter-example. An invariant that is proved has none.
    pub request: Option<Request>,
    /// The rules' answer to it.
    pub answer: Option<Answer>,
    /// The ids of the sentences behind that answer.
    pub sentences: Vec<String>,
    /// What the exported XACML answered.
    pub xacml: ExportCheck,
}

/// The results of some tests.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TestRun {
    /// In the tests' order.
    pub results: Vec<TestResult>,
    /// The ids of the exported rules that have a say in none of the tests' requests.
    pub untouched: Vec<String>,
}

impl TestRun {
    /// Whether every test passed.
    pub fn passed(&self) -> bool {
        self.results.iter().all(|result| result.passed)
    }
}

struct Runner<'a> {
    deployed: Deployed<'a>,
    asker: XacmlAsker<'a>,
    xacml: &'a XacmlPolicy,
    sentences: HashMap<&'a str, &'a str>,
}

impl Runner<'_> {
    fn check_export(&self, request: &Request, answer: &Answer) -> ExportCheck {
        let query = self.deployed.exported_query(request);
        let (Ok(query), true) = (query, self.asker.has_fixed_answer(answer)) else {
            return ExportCheck::NotAsked;
        };
        let response = self.xacml.evaluate(&self.asker.request(&query));
        let permits = response.decision() == XacmlDecision::Permit;
        match (permits, answer.decision == Decision::Permit) {
            (true, false) => ExportCheck::OverGrants,
            (false, true) => ExportCheck::Refuses,
            _ => ExportCheck::Agrees,
        }
    }

    fn result(&self, test: &Expectation, asked: Option<(Request, Answer)>) -> TestResult {
        let xacml = asked
            .as_ref()
            .map_or(ExportCheck::NotAsked, |(request, answer)| {
                self.check_export(request, answer)
            });
        let (request, answer) = asked.unzip();
        let as_expected = (answer.as_ref()).is_none_or(|own| test.expected.admits(own.decision));
        let rules = answer.iter().flat_map(|answer| &answer.rules);
        let sentences: IndexSet<&str> = rules
            .filter_map(|id| self.sentences.get(id.as_str()).copied())
            .collect();
        TestResult {
            id: test.id.clone(),
            place: test.place.clone(),
            expect: test.expected,
            passed: as_expected && matches!(xacml, ExportCheck::Agrees | ExportCheck::NotAsked),
            sentences: sentences.into_iter().map(str::to_owned).collect(),
            request,
            answer,
            xacml,
        }
    }
}

pub fn run(
    deployed: Deployed,
    profile: &Profile,
    xacml: &XacmlPolicy,
    tests: &[Expectation],
) -> Result<TestRun> {
    let runner = Runner {
        deployed,
        asker: XacmlAsker::new(deployed.exported(), profile)?,
        xacml,
        sentences: deployed.rule_sentences(),
    };
    let batch = deployed.batch(tests.iter().map(|test| &test.request));
    let (mut results, mut touched) = (Vec::new(), BTreeSet::new());
    for (index, test) in tests.iter().enumerate() {
        let located = |error: Error| error.at(&test.place);
        let asked = if test.expected == Expected::Never {
            invariant::counter_example(deployed, test).map_err(located)?
        } else {
            let query = batch.query(index).map_err(located)?;
            let reaching = batch.decider(index).reaching(&query);
            touched.extend(reaching.into_iter().map(|rule| stated_id(&rule.id)));
            Some((test.request.clone(), batch.answer(index)?))
        };
        results.push(runner.result(test, asked));
    }
    let gaps = deployed.gaps();
    let lost = gaps.lost_limits.iter();
    let lost = lost.filter(|each| each.rule.effect == Effect::Deny);
    let idle = gaps.idle_permits.iter().chain(&gaps.dismissed).chain(lost);
    touched.extend(idle.map(|each| each.rule.id.as_str()));
    let untouched = (deployed.stated.rules.iter())
        .filter(|rule| rule.origin != Origin::Separated && !touched.contains(rule.id.as_str()))
        .map(|rule| rule.id.clone());
    Ok(TestRun {
        results,
        untouched: untouched.collect(),
    })
}
