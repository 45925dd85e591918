//! Who really has what, against what the documents allow.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use indexmap::IndexSet;
use rayon::prelude::*;
use serde::Serialize;

use crate::bind::Deployed;
use crate::error::{Error, Result};
use crate::files;
use crate::policy::{Decision, Effect, Fact, Kind, Reach, Request, Separation, TermUse};
use crate::records::{Records, listed};

/// One row of an export of who has what. A cell may list several values, parted by semicolons.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Entitlement {
    /// The row's line in its file.
    pub line: usize,
    /// The person. Case does not count.
    pub user: String,
    /// It may be empty. Each row is judged on all the roles that its person has in any row.
    pub role: String,
    /// What they can do.
    pub action: String,
    /// What they can do it to.
    pub resource: String,
}

/// What the documents say of an entitlement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Standing {
    /// A prohibition applies.
    Forbidden,
    /// No rule permits it.
    Unsupported,
    /// It is permitted in some circumstances only.
    Conditional,
    /// It is permitted.
    Allowed,
}

/// Another entitlement of the same person, which the documents keep apart from this one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Separated {
    /// The other row's line.
    pub line: usize,
    /// The id of the sentence that separates the two.
    pub sentence: String,
}

/// An entitlement with its verdict.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reconciled {
    /// The row.
    #[serde(flatten)]
    pub entitlement: Entitlement,
    /// The verdict.
    pub status: Standing,
    /// The ids of the sentences behind it.
    pub sentences: Vec<String>,
    /// The facts on which it depends.
    pub missing: Vec<Fact>,
    /// The names that neither the documents nor the catalogue have.
    pub unknown: Vec<String>,
    /// One for each separation of duty that the person breaks with this row.
    pub separated: Vec<Separated>,
}

impl Entitlement {
    /// Reads CSV with the columns `user`, `role`, `action` and `resource`. Other columns are ignored.
    pub fn read(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        let path = path.as_ref();
        Self::parse(&path.display().to_string(), &files::read_text(path)?)
    }

    /// The same from text, with its file's name.
    pub fn parse(name: &str, text: &str) -> Result<Vec<Self>> {
        let records = Records::parse(name, text, "resource")?;
        let user = records.required(&["user", "username", "user id", "login", "email"])?;
        let role = records.required(&["role", "roles", "group", "groups"])?;
        let action = records.required(&["action", "actions", "permission"])?;
        let resource = records.required(&["resource", "resources"])?;
        let mut rows = Vec::new();
        for row in &records.rows {
            let needed = [("user", user), ("action", action), ("resource", resource)];
            if let Some((name, _)) = needed
                .iter()
                .find(|(_, at)| listed(row.cell(*at)).is_empty())
            {
                return Err(records.fault(row, format!("the row has no {name}")));
            }
            rows.push(Self {
                line: row.line,
                user: row.cell(user).into(),
                role: row.cell(role).into(),
                action: row.cell(action).into(),
                resource: row.cell(resource).into(),
            });
        }
        if rows.is_empty() {
            return Err(Error::input(name, "it has a header and no rows"));
        }
        Ok(rows)
    }
}

/// One person's roles, and the places of their rows.
#[derive(Default)]
struct Holder {
    roles: BTreeSet<String>,
    rows: Vec<usize>,
}

pub fn reconcile(deployed: Deployed, rows: &[Entitlement]) -> Result<Vec<Reconciled>> {
    let mut holders = BTreeMap::<String, Holder>::new();
    for (place, row) in rows.iter().enumerate() {
        let holder = holders.entry(row.user.to_lowercase()).or_default();
        holder.roles.extend(listed(&row.role));
        holder.rows.push(place);
    }
    let mut questions = IndexSet::new();
    let question_of: Vec<usize> = (rows.iter())
        .map(|row| {
            let roles = &holders[&row.user.to_lowercase()].roles;
            questions.insert_full((roles, &row.action, &row.resource)).0
        })
        .collect();
    let requests: Vec<Request> = (questions.iter())
        .map(|(roles, action, resource)| Request {
            subject: roles.iter().cloned().collect(),
            action: listed(action),
            resource: listed(resource),
            ..Request::default()
        })
        .collect();
    // An entitlement to all of a thing is not supported by a permit for part of it.
    let batch = deployed.batch(&requests);
    let indexes = (0..requests.len()).into_par_iter();
    let answers: Vec<_> = indexes.map(|index| batch.exact_answer(index)).collect();
    let answers = answers.into_iter().collect::<Result<Vec<_>>>()?;
    let sentences = deployed.rule_sentences();
    let judge = |(row, question): (&Entitlement, usize)| {
        let answer = &answers[question];
        let behind = answer
            .rules
            .iter()
            .filter_map(|id| sentences.get(id.as_str()));
        Reconciled {
            entitlement: row.clone(),
            status: match answer.decision {
                Decision::Permit => Standing::Allowed,
                Decision::Conditional => Standing::Conditional,
                Decision::Deny => Standing::Forbidden,
                Decision::NotApplicable => Standing::Unsupported,
            },
            sentences: IndexSet::<_>::from_iter(behind.map(|id| (*id).to_owned()))
                .into_iter()
                .collect(),
            missing: answer.missing.clone(),
            unknown: answer.unknown.clone(),
            separated: Vec::new(),
        }
    };
    let mut judged: Vec<Reconciled> = rows.iter().zip(question_of).map(judge).collect();
    if !deployed.policy.separations.is_empty() {
        let terms = Terms::new(deployed, rows);
        for separation in &deployed.policy.separations {
            for holder in holders.values() {
                terms.mark_separated(separation, holder, &mut judged);
            }
        }
    }
    Ok(judged)
}

/// What each cell of the rows is in the documents' terms.
struct Terms<'a> {
    deployed: Deployed<'a>,
    of_cell: HashMap<(Kind, &'a str), Vec<TermUse>>,
}

impl<'a> Terms<'a> {
    fn new(deployed: Deployed<'a>, rows: &'a [Entitlement]) -> Self {
        let mut of_cell = HashMap::new();
        for row in rows {
            for (kind, cell) in [
                (Kind::Role, &row.role),
                (Kind::Action, &row.action),
                (Kind::Resource, &row.resource),
            ] {
                of_cell.entry((kind, cell.as_str())).or_insert_with(|| {
                    let names = listed(cell).into_iter();
                    names
                        .flat_map(|name| deployed.terms_of(kind, &name))
                        .collect()
                });
            }
        }
        Self { deployed, of_cell }
    }

    fn of<'b>(&'b self, kind: Kind, cell: &'b str) -> &'b [TermUse] {
        let of_cell: &HashMap<(Kind, &str), _> = &self.of_cell;
        &of_cell[&(kind, cell)]
    }

    fn may_be_one_resource(&self, one: &str, other: &str) -> bool {
        let hierarchy = &self.deployed.stated.vocabulary[Kind::Resource];
        let lies_within = |inner: &str, outer: &str| {
            let is_above = |used: &TermUse| match used {
                TermUse::Exactly(term) | TermUse::KindOf(term) => {
                    (self.of(Kind::Resource, inner).iter())
                        .any(|own| hierarchy.inherits_prohibitions(own, term))
                }
                TermUse::Unknown(_) => false,
            };
            self.of(Kind::Resource, outer).iter().any(is_above)
        };
        one == other || lies_within(one, other) || lies_within(other, one)
    }

    fn mark_separated(&self, separation: &Separation, holder: &Holder, judged: &mut [Reconciled]) {
        let vocabulary = &self.deployed.stated.vocabulary;
        let does = |action: &str, row: &Entitlement| {
            let is_action =
                |used: &TermUse| vocabulary[Kind::Action].inherits_prohibitions(used, action);
            let resources = &vocabulary[Kind::Resource];
            let is_resource = |used: &TermUse| {
                separation.resource.reach(Effect::Deny, used, resources) != Reach::None
            };
            self.of(Kind::Action, &row.action).iter().any(is_action)
                && (separation.resource.term.is_none() && separation.resource.except.is_empty()
                    || self
                        .of(Kind::Resource, &row.resource)
                        .iter()
                        .any(is_resource))
        };
        let sides = separation.actions.each_ref().map(|action| {
            let rows = holder.rows.iter().copied();
            Vec::from_iter(rows.filter(|&place| does(&action.term, &judged[place].entitlement)))
        });
        if sides.iter().any(Vec::is_empty) {
            return;
        }
        let cells = holder
            .rows
            .iter()
            .map(|&place| &judged[place].entitlement.role);
        let roles: Vec<TermUse> = cells
            .flat_map(|cell| self.of(Kind::Role, cell))
            .cloned()
            .collect();
        if !(separation.subject).binds(Effect::Deny, &roles, &vocabulary[Kind::Role]) {
            return;
        }
        for (own, others) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
            for &place in own {
                let resource = &judged[place].entitlement.resource;
                let mut others = others.iter().map(|&other| &judged[other].entitlement);
                let Some(other) =
                    others.find(|other| self.may_be_one_resource(resource, &other.resource))
                else {
                    continue;
                };
                let separated = Separated {
                    line: other.line,
                    sentence: separation.sentence.clone(),
                };
                if !judged[place].separated.contains(&separated) {
                    judged[place].separated.push(separated);
                }
            }
        }
    }
}
