//! A deployed XACML policy against the documents, on every request for one action and one resource.

mod candidates;
mod systems;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use self::candidates::Terms;
use self::systems::Supply;
use super::logic::Field;
use super::profile::{Clock, Names, Profile};
use crate::bind::Deployed;
use crate::circuit::{Bit, Variable};
use crate::error::{Error, Result};
use crate::exact::{Domain, Example, Person, Space};
use crate::policy::{Decider, Decision, Effect, Kind, Query, Request, Selector, Term, TermUse};
use crate::xacml::{
    Attribute, Attributes, DataType, Designator, Possible, Reading, Relation, Subtlety, Survey,
    Sweep, XacmlDecision, XacmlPolicy, XacmlRequest,
};

/// The search for departures of one sort stops after this many.
pub const MOST_DEPARTURES: usize = 500;

/// A request that a deployed policy answers differently from the documents.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Departure {
    /// The request.
    pub request: Request,
    /// Its values for attributes that only the deployed policy reads, by attribute id.
    pub attributes: BTreeMap<String, Vec<String>>,
    /// True if the deployed policy permits it and the documents do not, or only with a duty.
    pub over_grants: bool,
    /// The id of a duty that the documents tie to the permit, and for which the deployed policy has no obligation.
    pub lost_duty: Option<String>,
    /// The documents' decision.
    pub expected: Decision,
    /// The ids of the sentences behind that decision.
    pub sentences: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort<'a> {
    Permitted,
    WithoutDuty(&'a str),
    Refused,
}

/// The departures, over-grants first, and how many combinations of a role, an action and a resource were examined.
/// It is an error to find none in a policy that could not be examined whole.
pub fn departures(
    build: Deployed,
    profile: &Profile,
    deployed: &XacmlPolicy,
) -> Result<(Vec<Departure>, usize)> {
    let decider = build.exported();
    let (names, survey) = (profile.names(decider)?, Survey::of(deployed));
    let readings = match_fields(decider, &names, &survey);
    let of_policy = (survey.subtleties.iter()).filter_map(|each| resource_prefix(&names, each));
    let of_build = decider.systems.selectors.values();
    let of_build = of_build.filter_map(|selector| match selector {
        Selector::Prefix(prefix) => Some(prefix.as_str()),
        _ => None,
    });
    let prefixes = of_policy.chain(of_build).collect();
    let mut terms: [Terms; 4] = Default::default();
    let domain_names = Kind::ALL.map(|kind| {
        let is_of_kind = |field: &Field| {
            field.kind() == kind && names.designator(field).kind == DataType::String
        };
        let own = readings
            .iter()
            .filter(|(_, fields)| fields.iter().any(is_of_kind));
        let own: Vec<&Reading> = own.map(|(reading, _)| *reading).collect();
        let (domain_names, values) = candidates::terms(decider, &names, kind, &own, &prefixes);
        terms[kind as usize] = values;
        domain_names
    });
    let domain = Domain::with_names(decider, domain_names);
    let mut search = Search::new(build, &domain, &names, (deployed, &survey), &terms);
    search.supply(&readings);
    for resource in 0..domain.names(Kind::Resource).len() {
        search.examine(resource);
    }
    let Search {
        mut found, doubts, ..
    } = search;
    if found.is_empty() && !doubts.is_empty() {
        return Err(Error::input(
            "the deployed policy",
            format!(
                "no departure was found, but not every request could be examined, because of {}; comparisons with fixed values, prefixes of the resource and the build's own tests are decided exactly",
                Vec::from_iter(doubts).join("; ")
            ),
        ));
    }
    found.sort_by_cached_key(|(sort, departure)| {
        (
            *sort,
            departure.request.subject.len(),
            departure.request.to_string(),
        )
    });
    let examined = [Kind::Role, Kind::Action, Kind::Resource].map(|kind| domain.names(kind).len());
    Ok((
        found.into_iter().map(|(_, departure)| departure).collect(),
        examined.iter().product(),
    ))
}

fn resource_prefix<'a>(names: &Names, subtlety: &'a Subtlety) -> Option<&'a str> {
    let Relation::StartsWith(prefix) = &subtlety.relation else {
        return None;
    };
    let resource = names.designator(&Field::Resource);
    (resource.is_same_attribute(&subtlety.attributes[0])).then_some(prefix)
}

/// Each attribute that the policy reads, with the fields that the profile sends in it.
fn match_fields<'a>(
    decider: &Decider,
    names: &Names,
    survey: &'a Survey,
) -> Vec<(&'a Reading, Vec<Field>)> {
    use Field::*;
    let facts = decider.facts.values();
    let facts = facts.filter(|fact| !decider.systems.tests.contains_key(&fact.id));
    let facts: BTreeSet<Field> = facts.cloned().map(Fact).collect();
    let fields = [
        Role, Action, Resource, Purpose, Recipient, Time, Weekday, Date,
    ]
    .into_iter()
    .chain(facts);
    let mut declared: Vec<(Designator, Field)> = Vec::new();
    for field in fields {
        let designator = names.designator(&field);
        if designator.kind == DataType::Double {
            declared.push((
                Designator {
                    kind: DataType::Integer,
                    ..designator.clone()
                },
                field.clone(),
            ));
        }
        if designator.kind == DataType::DateTime {
            let id = designator.id.replace("dateTime", "date");
            declared.push((
                Designator {
                    id,
                    kind: DataType::Date,
                    ..designator.clone()
                },
                field.clone(),
            ));
        }
        declared.push((designator, field));
    }
    let fields_of = |reading: &'a Reading| {
        let own = declared
            .iter()
            .filter(|(designator, _)| designator.is_same_attribute(&reading.designator));
        (reading, own.map(|(_, field)| field.clone()).collect())
    };
    survey.readings().map(fields_of).collect()
}

struct Search<'a> {
    build: Deployed<'a>,
    space: Space<'a>,
    systems: Supply<'a>,
    /// The entry, prefixes and tags that the resource under examination may be, if it may be several.
    facets: Vec<(Bit, TermUse)>,
    /// The rules for the last such resource that was described.
    joined: Option<(Vec<Term>, Decider)>,
    names: &'a Names<'a>,
    deployed: &'a XacmlPolicy,
    sweep: Sweep<'a>,
    terms: &'a [Terms; 4],
    /// A choice among the domain's actions.
    action: Variable,
    attributes: Attributes,
    /// Each attribute that the policy reads, and whether the documents know nothing of it.
    read: Vec<(Designator, bool)>,
    /// That the request has no more than it needs of those attributes.
    wishes: Vec<Bit>,
    /// What holds of every request.
    laws: Bit,
    found: Vec<(Sort<'a>, Departure)>,
    doubts: BTreeSet<String>,
}

impl<'a> Search<'a> {
    fn new(
        build: Deployed<'a>,
        domain: &'a Domain<'a>,
        names: &'a Names<'a>,
        (deployed, survey): (&'a XacmlPolicy, &'a Survey),
        terms: &'a [Terms; 4],
    ) -> Self {
        let mut space = Space::new(domain);
        let systems = Supply::new(&mut space.circuit, &build.exported().systems, names, survey);
        let mut laws = vec![systems.laws(&mut space)];
        // An engine's own clock is never missing.
        if names.profile.clock == Clock::Engine {
            laws.push(space.circuit.is_set(space.second.given));
        }
        let open = survey.subtleties.iter().filter(|each| {
            resource_prefix(names, each).is_none() && !systems.has_candidates_for(each)
        });
        let doubts = open.map(|each| &each.doubt).chain(&survey.doubts);
        Self {
            doubts: doubts.cloned().collect(),
            action: space.circuit.choice(),
            laws: space.circuit.all(laws),
            wishes: systems.wishes.clone(),
            build,
            space,
            systems,
            facets: Vec::new(),
            joined: None,
            names,
            deployed,
            sweep: Sweep::new(deployed, &names.designator(&Field::Resource)),
            terms,
            attributes: Attributes::default(),
            read: Vec::new(),
            found: Vec::new(),
        }
    }

    /// Gives each attribute its candidates.
    fn supply(&mut self, readings: &[(&Reading, Vec<Field>)]) {
        for pair in readings.iter().flat_map(|(_, fields)| fields.windows(2)) {
            if let [Field::Fact(fact), Field::Fact(twin)] = pair {
                self.space.equate(fact, twin);
            }
        }
        for (reading, fields) in readings {
            let is_integer = |(other, own): &(&Reading, Vec<Field>)| {
                own == fields && other.designator.kind == DataType::Integer
            };
            let of_systems = self.systems.values(&reading.designator);
            let is_foreign = fields.is_empty() && of_systems.is_none();
            let values = match fields.first() {
                None => of_systems.unwrap_or_else(|| self.foreign(reading)),
                Some(Field::Action) => {
                    let actions = &self.terms[Kind::Action as usize].values;
                    candidates::one_of(&mut self.space.circuit, Bit::TRUE, self.action, actions)
                }
                // Each resource is examined by itself.
                Some(Field::Resource) => Possible::bag(Vec::new(), true),
                Some(field) => {
                    let reads_integers = readings.iter().any(is_integer);
                    candidates::declared(
                        &mut self.space,
                        self.names,
                        self.terms,
                        field,
                        reading,
                        reads_integers,
                    )
                }
            };
            if reading.is_counted && !values.at_most_one {
                self.doubts
                    .insert(format!("the number of values of {}", reading.designator.id));
            }
            self.attributes.set(&reading.designator, values);
            self.read.push((reading.designator.clone(), is_foreign));
        }
    }

    /// Any set of the candidates, or for the engine's own clock, any one.
    fn foreign(&mut self, reading: &Reading) -> Possible {
        let (values, circuit) = (candidates::foreign(reading), &mut self.space.circuit);
        if reading.designator.is_clock() {
            let choice = circuit.choice();
            return candidates::one_of(circuit, Bit::TRUE, choice, &values);
        }
        let mut members = Vec::new();
        for value in values {
            let flag = circuit.flag();
            let is_sent = circuit.is_set(flag);
            self.wishes.push(!is_sent);
            members.push((is_sent, value));
        }
        Possible::bag(members, false)
    }

    fn is_action(&mut self, place: usize) -> Bit {
        let count = self.space.domain.names(Kind::Action).len();
        self.space
            .circuit
            .picks(self.action, place..place + 1, count)
    }

    /// That the documents permit the chosen action on a resource, and that they tie each duty to it.
    fn expected(&mut self, resource: usize) -> (Bit, BTreeMap<&'a str, Vec<Bit>>) {
        let domain = self.space.domain;
        let (decider, resources) = (
            domain.versions[0],
            &domain.names(Kind::Resource)[resource].uses[0],
        );
        let (mut permitted, mut duties) = (Vec::new(), BTreeMap::<&str, Vec<Bit>>::new());
        for (place, action) in domain.names(Kind::Action).iter().enumerate() {
            let (space, actions) = (&mut self.space, &action.uses[0]);
            let permission = match &self.facets[..] {
                [] => space.permits(0, Person::Any, actions, resources),
                facets => space.permits_joint(0, Person::Any, actions, facets),
            };
            let is_chosen = self.is_action(place);
            let here = self.space.circuit.all([is_chosen, permission.permitted]);
            permitted.push(here);
            for (index, applies) in permission.grounds {
                for duty in &decider.rules[index].duties {
                    duties
                        .entry(duty)
                        .or_default()
                        .push(self.space.circuit.all([here, applies]));
                }
            }
        }
        (self.space.circuit.any(permitted), duties)
    }

    /// That the request sends each term under its declared value. Only then must the policy permit it.
    fn is_well_spelt(&mut self, resource: usize) -> Bit {
        let misspelt = |kind: Kind| &self.terms[kind as usize].is_misspelt[..];
        let [roles, actions, resources, purposes] = Kind::ALL.map(misspelt);
        let mut faults = vec![
            resources[resource].into(),
            self.space.circuit.picks_among(self.action, actions),
        ];
        for (input, list) in [
            (self.space.purpose, purposes),
            (self.space.recipient, roles),
        ] {
            let both = [
                self.space.circuit.is_set(input.given),
                self.space.circuit.picks_among(input.value, list),
            ];
            faults.push(self.space.circuit.all(both));
        }
        faults.extend(
            (0..roles.len())
                .filter(|place| roles[*place])
                .map(|place| self.space.holds_role(place)),
        );
        !self.space.circuit.any(faults)
    }

    fn examine(&mut self, resource: usize) {
        let value = self.terms[Kind::Resource as usize].values[resource].clone();
        self.facets = self.systems.facets(&mut self.space.circuit, &value.text());
        if !self.facets.is_empty() {
            let uses = &self.space.domain.names(Kind::Resource)[resource].uses[0];
            self.facets
                .extend(uses.iter().map(|used| (Bit::TRUE, used.clone())));
        }
        self.attributes.set(
            &self.names.designator(&Field::Resource),
            Possible::bag(vec![(Bit::TRUE, value)], true),
        );
        let outcome = self
            .sweep
            .outcome(&mut self.space.circuit, &self.attributes);
        if !outcome.is_complete {
            self.doubts.insert("a function of too many values".into());
        }
        let (permitted, duties) = self.expected(resource);
        let is_well_spelt = self.is_well_spelt(resource);
        let circuit = &mut self.space.circuit;
        let mut goals = vec![
            (Sort::Permitted, circuit.all([outcome.permit, !permitted])),
            (
                Sort::Refused,
                circuit.all([permitted, !outcome.permit, is_well_spelt]),
            ),
        ];
        for (duty, owed) in duties {
            let imposed = outcome
                .obligations
                .get(&self.names.obligation(duty))
                .copied()
                .unwrap_or(Bit::FALSE);
            let owed = circuit.any(owed);
            goals.push((
                Sort::WithoutDuty(duty),
                circuit.all([outcome.permit, owed, !imposed]),
            ));
        }
        for (sort, goal) in goals {
            let goal = self.space.circuit.all([goal, self.laws]);
            if self.has_room(sort) && self.space.is_possible(goal) {
                self.list(sort, goal, resource);
            }
        }
    }

    fn has_room(&self, sort: Sort) -> bool {
        let alike = |(own, _): &&(Sort, Departure)| {
            std::mem::discriminant(own) == std::mem::discriminant(&sort)
        };
        self.found.iter().filter(alike).count() < MOST_DEPARTURES
    }

    /// For each action, every single role that departs, and then one set of other roles that does.
    fn list(&mut self, sort: Sort<'a>, goal: Bit, resource: usize) {
        let mut unlisted = vec![goal];
        for among in [!self.space.holds_several_roles(), Bit::TRUE] {
            while self.has_room(sort) {
                let goal = self
                    .space
                    .circuit
                    .all(unlisted.iter().copied().chain([among]));
                let Some(example) = self.space.example(goal, &self.wishes) else {
                    break;
                };
                let action = example.values.get(&self.action).copied().unwrap_or(0) as usize;
                let mut listed = vec![self.is_action(action)];
                if let [role] = example.roles[..] {
                    listed.push(self.space.holds_role(role));
                }
                unlisted.push(!self.space.circuit.all(listed));
                let request = self.xacml_request(&example);
                if !self.is_confirmed(sort, &request) {
                    self.doubts
                        .insert("a request whose answer could not be foreseen".into());
                    return;
                }
                let departure = self.describe(sort, &example, &request, [action, resource]);
                self.found.push((sort, departure));
            }
        }
    }

    fn xacml_request(&self, example: &Example) -> XacmlRequest {
        let attribute = |(designator, _): &(Designator, bool)| {
            let members = self
                .attributes
                .get(designator)
                .into_iter()
                .flat_map(|bag| bag.members.iter());
            let sent = members.filter(|(when, _)| self.space.circuit.holds(*when, &example.values));
            Attribute {
                category: designator.category.clone(),
                id: designator.id.clone(),
                issuer: designator.issuer.clone(),
                include_in_result: false,
                values: sent.map(|(_, value)| value.clone()).collect(),
            }
        };
        let mut request = XacmlRequest::default();
        request.attributes.extend(self.read.iter().map(attribute));
        request
    }

    /// Where the candidates are in doubt, the formula can be wrong, so the evaluator has the last word.
    fn is_confirmed(&self, sort: Sort, request: &XacmlRequest) -> bool {
        let response = self.deployed.evaluate(request);
        let permits = response.decision() == XacmlDecision::Permit;
        match sort {
            Sort::Permitted => permits,
            Sort::WithoutDuty(duty) => {
                permits
                    && response
                        .obligations()
                        .all(|id| id != self.names.obligation(duty))
            }
            Sort::Refused => !permits,
        }
    }

    /// The example in the terms of the rules that decide it.
    fn query(&mut self, example: &Example, [action, resource]: [usize; 2]) -> (&Decider, Query) {
        const JOINT: &str = "“” the resource";
        let mut query = self.space.query(0, example, action, resource);
        let facets = self.facets.iter();
        let sources = Vec::from_iter(facets.filter_map(|(when, used)| match used {
            TermUse::Exactly(term) if self.space.circuit.holds(*when, &example.values) => {
                Some(term.clone())
            }
            _ => None,
        }));
        if let [only] = &sources[..] {
            query.resources = vec![TermUse::Exactly(only.clone())];
        } else if !sources.is_empty() {
            if self
                .joined
                .as_ref()
                .is_none_or(|(last, _)| *last != sources)
            {
                let decider = self.build.joining(JOINT, &sources);
                self.joined = decider.map(|decider| (sources, decider));
            }
            if let Some((_, decider)) = &self.joined {
                query.resources = vec![TermUse::Exactly(JOINT.into())];
                return (decider, query);
            }
        }
        (self.build.exported(), query)
    }

    fn describe(
        &mut self,
        sort: Sort,
        example: &Example,
        sent: &XacmlRequest,
        [action, resource]: [usize; 2],
    ) -> Departure {
        let mut request = self.space.request(example, action, resource);
        let tests = &self.build.exported().systems.tests;
        request.facts.retain(|id, _| !tests.contains_key(id));
        request.attributes = self.systems.in_example(&self.space.circuit, example);
        let (decider, query) = self.query(example, [action, resource]);
        let (mut behind, answer) = (decider.reaching(&query), decider.decide(&query));
        behind.retain(|rule| {
            answer.rules.contains(&rule.id)
                || answer.rules.is_empty() && rule.effect == Effect::Permit
        });
        let sentences: BTreeSet<String> = behind.iter().map(|rule| rule.sentence.clone()).collect();
        let mut attributes: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for (attribute, (_, is_foreign)) in sent.attributes.iter().zip(&self.read) {
            if *is_foreign && !attribute.values.is_empty() {
                let values = attribute.values.iter().map(|value| value.text());
                attributes
                    .entry(attribute.id.clone())
                    .or_default()
                    .extend(values);
            }
        }
        Departure {
            request,
            attributes,
            over_grants: sort != Sort::Refused,
            lost_duty: match sort {
                Sort::WithoutDuty(duty) => Some(duty.into()),
                _ => None,
            },
            expected: answer.decision,
            sentences: Vec::from_iter(sentences),
        }
    }
}
