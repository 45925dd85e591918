//! A compiled policy, and everything that can be asked of it.

use std::io::Write;
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::{folder, rows};
use crate::audit::{self, Access, Change, Check, Finding};
use crate::bind::Bound;
use crate::error::{Error, Result};
use crate::export::{self, Departure, Profile};
use crate::policy::{Answer, Decider, Judgement, Policy, Request, Rule, Sentence};
use crate::report::Stamp;
use crate::store::{Answers, Notation, Sparql, Store};
use crate::xacml::{XacmlPolicy, XacmlRequest};
use crate::{files, report};

/// A form that a build can be exported in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// XACML 3.0.
    Xacml,
    /// Cedar policies.
    Cedar,
    /// The schema for the Cedar policies.
    CedarSchema,
    /// The same schema in JSON.
    CedarSchemaJson,
    /// The catalogue's entries and their parents, as Cedar's entities in JSON.
    CedarEntities,
    /// All the graphs as one, in Turtle.
    Turtle,
    /// The named graphs, in N-Quads.
    NQuads,
    /// The named graphs, in JSON-LD.
    JsonLd,
    /// The evidence report, as one self-contained HTML page. It bears today's date.
    Evidence,
    /// The verdicts, as OSCAL assessment results in JSON. They bear today's date.
    Oscal,
}

/// A compiled policy. Nothing here needs a model.
pub struct Build {
    pub(super) store: Store,
    pub(super) policy: Policy,
    pub(super) decider: Decider,
    pub(super) bound: Option<Bound>,
    pub(super) profile: Profile,
    pub(super) extra_checks: Vec<Check>,
    pub(super) cache: Option<String>,
    findings: OnceLock<Vec<Finding>>,
}

impl Build {
    /// Whatever is decided or exported has been read back from the store, so the graph is the whole truth.
    pub(crate) fn from_store(name: &str, store: Store, profile: Profile) -> Result<Self> {
        let policy = store
            .to_policy()
            .map_err(|cause| Error::input(name, cause))?;
        let decider = Decider::new(&policy);
        Ok(Self {
            bound: Bound::new(&policy, &decider)?,
            decider,
            store,
            policy,
            profile,
            extra_checks: Vec::new(),
            cache: None,
            findings: OnceLock::new(),
        })
    }

    /// Opens a folder that [`Build::save`] wrote, or a `policy.ttl` or `policy.nq` on its own.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let (graph, bytes, profile) = if path.is_file() {
            (path.to_owned(), files::read(path)?, Profile::default())
        } else {
            folder::open(path)?
        };
        let name = graph.display().to_string();
        let store = Store::parse(&name, &bytes)?;
        if path.is_file() {
            store
                .check_whole()
                .map_err(|cause| Error::input(&name, cause))?;
        }
        let mut build = Self::from_store(&name, store, profile)?;
        if path.is_file() {
            // A file may have been edited, so the closure and cases that the checks read are derived afresh.
            build.store = Store::from_policy(&build.policy);
        }
        Ok(build)
    }

    /// Whether a path is a folder that [`Build::save`] wrote, or has the ending of a graph that [`Build::open`] reads.
    pub fn is_saved_at(path: impl AsRef<Path>) -> bool {
        let path = path.as_ref();
        path.join(files::OUTPUT_MARK).exists()
            || path
                .extension()
                .is_some_and(|own| own == "ttl" || own == "nq")
    }

    /// Names terms and facts in the exports by this profile. A folder records its own, and a graph alone has none.
    #[must_use]
    pub fn with_profile(mut self, profile: Profile) -> Self {
        self.profile = profile;
        self
    }

    /// Writes the output folder. If that fails, an earlier build in the folder is left whole.
    pub fn save(&self, out: impl AsRef<Path>) -> Result<()> {
        let (policy, findings, out) = (&self.policy, self.findings()?, out.as_ref());
        let text = |file: &mut dyn Write, text: String| {
            file.write_all(text.as_bytes()).map_err(Error::io(out))
        };
        let jobs: [folder::Job; 12] = [
            ("policy.xml", &|file| {
                text(file, self.export(Format::Xacml)?)
            }),
            ("policy.ttl", &|file| {
                self.store
                    .write(Notation::Turtle, file)
                    .map_err(Error::io(out))
            }),
            (folder::GRAPH, &|file| {
                self.store
                    .write(Notation::NQuads, file)
                    .map_err(Error::io(out))
            }),
            ("report.html", &|file| text(file, self.report()?)),
            ("sentences.jsonl", &|file| {
                rows::write(file, &policy.sentences).map_err(Error::io(out))
            }),
            ("rules.jsonl", &|file| {
                rows::write(
                    file,
                    policy.rules.iter().map(|rule| rows::rule_row(policy, rule)),
                )
                .map_err(Error::io(out))
            }),
            ("findings.jsonl", &|file| {
                rows::write(file, findings).map_err(Error::io(out))
            }),
            ("compliance.jsonl", &|file| {
                rows::write(file, report::judgement_rows(policy)).map_err(Error::io(out))
            }),
            ("attributes.csv", &|file| {
                text(
                    file,
                    report::csv(&export::attributes(self.exported(), &self.profile)?),
                )
            }),
            ("not-exported.csv", &|file| {
                text(file, report::csv(&export::not_exported(self.deployed())))
            }),
            ("test-requests.jsonl", &|file| {
                export::test_requests(self.exported(), &self.profile)?
                    .try_for_each(|lines| text(file, lines))
            }),
            (folder::CACHE, &|file| {
                file.write_all(self.cache.as_deref().unwrap_or_default().as_bytes())
                    .map_err(Error::io(out))
            }),
        ];
        folder::write(out, &jobs, || self.store.canonical_hash(), &self.profile)
    }

    /// The report, as one self-contained HTML page.
    pub fn report(&self) -> Result<String> {
        self.page(None)
    }

    fn page(&self, stamp: Option<&Stamp>) -> Result<String> {
        let access = self.who(None, None, None);
        Ok(report::html(&self.policy, self.findings()?, &access, stamp))
    }

    fn stamp(&self) -> Result<Stamp> {
        Ok(Stamp {
            on: files::today(),
            build: self.store.canonical_hash()?,
            checks: self.extra_checks.iter().map(|it| it.name.clone()).collect(),
        })
    }

    /// Each document against each requirement of the regulations that it was compiled against.
    pub fn judgements(&self) -> &[Judgement] {
        &self.policy.judgements
    }

    /// Every sentence, heading, list item and table row, in order.
    pub fn sentences(&self) -> &[Sentence] {
        &self.policy.sentences
    }

    /// The sentence with this id.
    pub fn sentence(&self, id: &str) -> Option<&Sentence> {
        self.policy
            .sentences
            .iter()
            .find(|sentence| sentence.id == id)
    }

    /// Every rule, held ones included, in the order of the text.
    pub fn rules(&self) -> &[Rule] {
        &self.policy.rules
    }

    /// The rule with this id.
    pub fn rule(&self, id: &str) -> Option<&Rule> {
        self.rules().iter().find(|rule| rule.id == id)
    }

    /// Whether two of its rules clash, and if not, why not.
    pub fn explain_clash(&self, one: &Rule, other: &Rule) -> String {
        audit::explain_pair(&self.decider, one, other)
    }

    /// Runs the `.rq` files of a folder as checks too. A saved build does not hold those that it was made with.
    pub fn with_checks(mut self, folder: impl AsRef<Path>) -> Result<Self> {
        self.extra_checks = audit::user_checks(folder.as_ref())?;
        self.findings = OnceLock::new();
        Ok(self)
    }

    /// What the checks find, worst first. They run on the first call.
    pub fn findings(&self) -> Result<&[Finding]> {
        if let Some(findings) = self.findings.get() {
            return Ok(findings);
        }
        let findings = match self.as_if_reviewed() {
            Some(policy) => self.check(
                &Store::from_policy(&policy),
                &policy,
                &Decider::new(&policy),
            )?,
            None => self.check_on(&self.store)?,
        };
        Ok(self.findings.get_or_init(|| findings))
    }

    pub(super) fn check_on(&self, graph: &dyn Sparql) -> Result<Vec<Finding>> {
        self.check(graph, &self.policy, &self.decider)
    }

    fn check(
        &self,
        graph: &dyn Sparql,
        policy: &Policy,
        decider: &Decider,
    ) -> Result<Vec<Finding>> {
        let checks = [audit::built_in_checks(), self.extra_checks.clone()].concat();
        let mut findings = audit::run_checks(&checks, graph, policy, decider)?;
        findings.extend(audit::unbound(self.deployed()));
        findings.sort_by_key(|finding| finding.severity);
        Ok(findings)
    }

    /// Decides a request. It fails only if the request is malformed.
    pub fn decide(&self, request: &Request) -> Result<Answer> {
        self.deployed().batch([request]).answer(0)
    }

    /// Decides many requests at once, which is faster than one by one. The answers are in their order.
    pub fn decide_all<'a>(
        &self,
        requests: impl IntoIterator<Item = &'a Request>,
    ) -> Vec<Result<Answer>> {
        self.deployed().batch(requests).answers()
    }

    /// The request in the exported policy's attributes. The policy permits it exactly when [`Build::decide`] does.
    pub fn xacml_request(&self, request: &Request) -> Result<XacmlRequest> {
        let query = self.deployed().exported_query(request)?;
        export::xacml_request(self.exported(), &self.profile, &query)
    }

    /// Runs a SPARQL query over all the graphs, with the usual prefixes declared.
    pub fn query(&self, sparql: &str, time_limit: Duration) -> Result<Answers> {
        self.store.query(sparql, time_limit)
    }

    /// The policy in another form.
    pub fn export(&self, format: Format) -> Result<String> {
        match format {
            Format::Xacml => export::xacml(&self.policy, self.exported(), &self.profile),
            Format::Cedar => export::cedar(&self.policy, self.exported(), &self.profile),
            Format::CedarSchema => export::cedar_schema(self.exported(), &self.profile),
            Format::CedarSchemaJson => export::cedar_schema_json(self.exported(), &self.profile),
            Format::CedarEntities => Ok(export::cedar_entities(&self.exported().systems)),
            Format::Turtle => self.store.serialise(Notation::Turtle),
            Format::NQuads => self.store.serialise(Notation::NQuads),
            Format::JsonLd => self.store.serialise(Notation::JsonLd),
            Format::Evidence => self.page(Some(&self.stamp()?)),
            Format::Oscal if self.judgements().is_empty() => Err(Error::Usage(
                "the build has no verdicts; build it again with --against".into(),
            )),
            Format::Oscal => Ok(report::assessment_results(&self.policy, &self.stamp()?)),
        }
    }

    /// What each role can do, for one role, action or resource, or for all.
    pub fn who(
        &self,
        subject: Option<&str>,
        action: Option<&str>,
        resource: Option<&str>,
    ) -> Vec<Access> {
        self.access([subject, action, resource])
    }

    /// Who gains and who loses access if `newer` replaces this build.
    pub fn diff(&self, newer: &Self) -> Vec<Change> {
        let [old, new] = self.comparable(newer);
        audit::diff(old, new)
    }

    /// Requests that another XACML policy answers differently, and how many combinations of a role, an action and a
    /// resource were examined. An empty list is a proof; where there can be none, this fails and says why.
    pub fn verify(&self, deployed: &XacmlPolicy) -> Result<(Vec<Departure>, usize)> {
        export::departures(self.deployed(), &self.profile, deployed)
    }
}
