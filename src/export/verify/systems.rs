//! The catalogue's attributes as variables: their candidates, and the facts and tags that follow from them.

use std::collections::{BTreeMap, BTreeSet};

use super::candidates::strings;
use crate::circuit::{Bit, Circuit};
use crate::exact::{Example, Space};
use crate::export::addresses;
use crate::export::profile::Names;
use crate::policy::{
    AttributeTest, AttributeType, AttributeValue, Network, Predicate, Selector, Systems, TAGS,
    TermUse,
};
use crate::xacml::{
    Data, DataType, Designator, Possible, Reading, Relation, Subtlety, Survey, Value,
};

/// A value that an attribute may have, or that a set may hold, with the form in which it is sent.
type Candidate = (AttributeValue, Value);

/// The attributes that the build's rules read, and what the deployed policy does with them.
struct Shared<'a> {
    systems: &'a Systems,
    names: &'a Names<'a>,
    survey: &'a Survey,
    ids: BTreeSet<&'a str>,
}

impl<'a> Shared<'a> {
    fn type_of(&self, id: &str) -> AttributeType {
        let listed = self.systems.catalogue.attribute_type(id);
        listed.expect("a bound attribute is in the catalogue")
    }

    /// A number may be read as an integer and as a double.
    fn id_of(&self, read: &Designator) -> Option<&'a str> {
        self.ids.iter().copied().find(|id| {
            let mut own = self.names.attribute(id);
            if self.type_of(id).is_number()
                && [DataType::Integer, DataType::Double].contains(&read.kind)
            {
                own.kind = read.kind;
            }
            own.is_same_attribute(read)
        })
    }

    fn readings(&self, id: &str) -> Vec<&'a Reading> {
        let all = self.survey.readings();
        all.filter(|reading| self.id_of(&reading.designator) == Some(id))
            .collect()
    }

    fn tests(&self, id: &str) -> Vec<&'a AttributeTest> {
        let all = self.systems.tests.values();
        all.filter(|test| test.attribute == id).collect()
    }

    /// The two attributes, if they are strings or a string and a set. A few values then stand for all.
    fn pair(&self, subtlety: &Subtlety) -> Option<[&'a str; 2]> {
        use AttributeType::{Set, String, User};
        let (Relation::Shares, [one, other]) = (&subtlety.relation, &subtlety.attributes[..])
        else {
            return None;
        };
        let ids = [self.id_of(one)?, self.id_of(other)?];
        let types = ids.map(|id| self.type_of(id));
        matches!(
            types,
            [String | User, String | User | Set] | [Set, String | User]
        )
        .then_some(ids)
    }

    fn has_candidates_for(&self, subtlety: &Subtlety) -> bool {
        let Relation::Matches(pattern) = &subtlety.relation else {
            return self.pair(subtlety).is_some();
        };
        let id = self.id_of(&subtlety.attributes[0]);
        let networks = id.into_iter().flat_map(|id| self.networks(id));
        let mut known = networks.flat_map(|network| [network, network.family()]);
        known.any(|network| addresses::pattern(network) == *pattern)
    }

    fn networks(&self, id: &str) -> Vec<Network> {
        let tests = self.tests(id).into_iter();
        let mut networks = Vec::from_iter(tests.flat_map(AttributeTest::networks));
        networks.extend((!networks.is_empty()).then_some(Network::MAPPED));
        networks
    }

    /// The strings that either policy compares an attribute with.
    fn named(&self, id: &str) -> BTreeSet<String> {
        let mut named = BTreeSet::from_iter(self.readings(id).into_iter().flat_map(strings));
        for test in self.tests(id) {
            match &test.predicate {
                Predicate::Among(listed) => named.extend(listed.iter().cloned()),
                Predicate::Contains(member) => _ = named.insert(member.clone()),
                _ => {}
            }
        }
        for selector in self.systems.selectors.values().filter(|_| id == TAGS) {
            if let Selector::Tag(tag) = selector {
                named.insert(tag.clone());
            }
        }
        named
    }

    /// Attributes that are compared with others share their candidates, with enough unnamed ones for all to differ.
    fn texts(&self, id: &'a str) -> Vec<String> {
        let subtleties = self.survey.subtleties.iter();
        let mut paired =
            BTreeSet::from_iter(subtleties.filter_map(|each| self.pair(each)).flatten());
        let tests = self.systems.tests.values();
        let comparisons = tests.filter(|test| test.other().is_some());
        paired.extend(comparisons.flat_map(|test| test.attributes().map(String::as_str)));
        let sharing = if paired.contains(id) {
            paired
        } else {
            [id].into()
        };
        let named = BTreeSet::from_iter(sharing.iter().flat_map(|id| self.named(id)));
        let unnamed = (1..).map(|number| format!("example-{number}"));
        let unnamed = unnamed.filter(|text| !named.contains(text));
        unnamed
            .take(sharing.len() + 1)
            .chain(named.iter().cloned())
            .collect()
    }

    fn addresses(&self, id: &str) -> Vec<String> {
        let mut named = self.named(id);
        named.retain(|text| text.parse::<std::net::IpAddr>().is_ok());
        let single = named.iter().filter_map(|text| text.parse().ok());
        let networks = self
            .networks(id)
            .into_iter()
            .chain(single.map(Network::of_one));
        let networks = networks.flat_map(|network| [network, network.family()]);
        let edges = Vec::from_iter(networks.flat_map(Network::edges));
        named.extend(edges.iter().map(ToString::to_string));
        named.into_iter().collect()
    }

    fn numbers(&self, id: &str) -> Vec<Candidate> {
        let readings = self.readings(id);
        let literals = readings
            .iter()
            .flat_map(|reading| reading.literals.values());
        let mut bounds = Vec::from_iter(literals.filter_map(|literal| match literal.data {
            Data::Double(number) => Some(number),
            Data::Integer(number) => Some(number as f64),
            _ => None,
        }));
        bounds.extend(
            self.tests(id)
                .iter()
                .filter_map(|test| match test.predicate {
                    Predicate::Compares(_, bound) => Some(bound as f64 / 100.0),
                    _ => None,
                }),
        );
        bounds.retain(|bound| bound.is_finite());
        bounds.sort_by(f64::total_cmp);
        bounds.dedup();
        let is_decimal = self.type_of(id) == AttributeType::Decimal;
        let reads_integers = |reading: &&Reading| reading.designator.kind == DataType::Integer;
        let has_integers = !is_decimal || readings.iter().any(reads_integers);
        let mut found = Vec::new();
        for bound in bounds {
            let near = [bound, bound.next_down(), bound.next_up()].into_iter();
            let near = near.filter(|_| is_decimal);
            found.extend(near.map(|own| (AttributeValue::Number(own), Value::double(own))));
            let whole = [0.0, -1.0, 1.0]
                .map(|step| bound.floor() + step)
                .into_iter();
            let whole = whole.filter(|_| has_integers);
            found
                .extend(whole.map(|own| (AttributeValue::Number(own), Value::integer(own as i64))));
        }
        found
    }

    fn candidates(&self, id: &'a str) -> Vec<Candidate> {
        let texts = match self.type_of(id) {
            AttributeType::Boolean => {
                let truth = |truth| (AttributeValue::Boolean(truth), Value::boolean(truth));
                return [true, false].map(truth).into();
            }
            AttributeType::Integer | AttributeType::Decimal => return self.numbers(id),
            AttributeType::Ip => self.addresses(id),
            AttributeType::String | AttributeType::User | AttributeType::Set => self.texts(id),
        };
        let text = |text: &String| (AttributeValue::Text(text.clone()), Value::string(text));
        texts.iter().map(text).collect()
    }
}

/// What each attribute of the build may hold.
pub struct Supply<'a> {
    shared: Shared<'a>,
    members: BTreeMap<&'a str, Vec<(Bit, Candidate)>>,
    /// That each set holds no more than it must.
    pub wishes: Vec<Bit>,
}

impl<'a> Supply<'a> {
    pub fn new(
        circuit: &mut Circuit,
        systems: &'a Systems,
        names: &'a Names<'a>,
        survey: &'a Survey,
    ) -> Self {
        let tested = systems.tests.values().flat_map(AttributeTest::attributes);
        let tags = systems.reads_tags().then_some(TAGS);
        let shared = Shared {
            ids: tested.map(String::as_str).chain(tags).collect(),
            systems,
            names,
            survey,
        };
        let (mut members, mut wishes) = (BTreeMap::new(), Vec::new());
        for &id in &shared.ids {
            let own = shared.candidates(id);
            let bits: Vec<Bit> = if shared.type_of(id) == AttributeType::Set {
                let flags = Vec::from_iter(own.iter().map(|_| circuit.flag()));
                let bits = Vec::from_iter(flags.into_iter().map(|flag| circuit.is_set(flag)));
                // The named members come last, and are the first to be dropped.
                wishes.extend(bits.iter().rev().map(|bit| !*bit));
                bits
            } else {
                // The last place stands for no value.
                let (choice, count) = (circuit.choice(), own.len() + 1);
                let pick = |place| circuit.picks(choice, place..place + 1, count);
                (0..own.len()).map(pick).collect()
            };
            members.insert(id, bits.into_iter().zip(own).collect());
        }
        Self {
            shared,
            members,
            wishes,
        }
    }

    pub fn has_candidates_for(&self, subtlety: &Subtlety) -> bool {
        self.shared.has_candidates_for(subtlety)
    }

    /// `None` for an attribute that the build does not read.
    pub fn values(&self, read: &Designator) -> Option<Possible> {
        let id = self.shared.id_of(read)?;
        let members = self.members[id].iter();
        let sent = members.map(|(when, (_, value))| (*when, value.clone()));
        let sent = sent.filter(|(_, value)| value.kind == read.kind).collect();
        Some(Possible::bag(
            sent,
            self.shared.type_of(id) != AttributeType::Set,
        ))
    }

    fn any(&self, circuit: &mut Circuit, id: &str, fits: impl Fn(&AttributeValue) -> bool) -> Bit {
        let fitting = self.members[id].iter().filter(|(_, (own, _))| fits(own));
        circuit.any(fitting.map(|(when, _)| *when))
    }

    fn holds(&self, circuit: &mut Circuit, id: &str, text: &str) -> Bit {
        self.any(
            circuit,
            id,
            |own| matches!(own, AttributeValue::Text(own) if own == text),
        )
    }

    /// That a test is known to be true, and known to be false.
    fn truth(&self, circuit: &mut Circuit, test: &AttributeTest) -> [Bit; 2] {
        let id = test.attribute.as_str();
        let holds = match &test.predicate {
            Predicate::Contains(member) => self.holds(circuit, id, member),
            Predicate::SameAs(other) | Predicate::ContainsValueOf(other) => {
                let mut cases = Vec::new();
                for (when, (value, _)) in &self.members[other.as_str()] {
                    let here = self.any(circuit, id, |own| own == value);
                    cases.push(circuit.all([*when, here]));
                }
                circuit.any(cases)
            }
            _ => {
                let truth = |own: &AttributeValue| test.truth(&[(id.into(), own.clone())].into());
                return [true, false]
                    .map(|wanted| self.any(circuit, id, |own| truth(own) == Some(wanted)));
            }
        };
        let mut fails = vec![!holds];
        fails.extend(test.attributes().map(|id| self.any(circuit, id, |_| true)));
        [holds, circuit.all(fails)]
    }

    /// That the fact which stands for each test is what the attributes make it.
    pub fn laws(&self, space: &mut Space) -> Bit {
        let mut laws = Vec::new();
        for test in self.shared.systems.tests.values() {
            let input = space.fact(&test.fact());
            let circuit = &mut space.circuit;
            let (given, value) = (circuit.is_set(input.given), circuit.is_set(input.value));
            let [yes, no] = self.truth(circuit, test);
            let cases = [
                [yes, given, value],
                [no, given, !value],
                [!yes, !no, !given],
            ];
            let cases = cases.map(|case| circuit.all(case));
            laws.push(circuit.any(cases));
        }
        space.circuit.all(laws)
    }

    /// The prefixes and tags of a resource, and when it has each.
    pub fn facets(&self, circuit: &mut Circuit, id: &str) -> Vec<(Bit, TermUse)> {
        let systems = self.shared.systems;
        let facet = |(name, selector): (&String, &Selector)| {
            let when = match selector {
                Selector::Prefix(prefix) => id.starts_with(prefix).into(),
                Selector::Tag(tag) => self.holds(circuit, TAGS, tag),
                Selector::UnknownTags if systems.catalogue.is_tagged(id) => Bit::FALSE,
                Selector::UnknownTags => !self.any(circuit, TAGS, |_| true),
            };
            (when != Bit::FALSE).then(|| (when, TermUse::Exactly(name.clone())))
        };
        systems.selectors.iter().filter_map(facet).collect()
    }

    pub fn in_example(
        &self,
        circuit: &Circuit,
        example: &Example,
    ) -> BTreeMap<String, AttributeValue> {
        let given = self.members.iter().filter_map(|(id, members)| {
            let held = members
                .iter()
                .filter(|(when, _)| circuit.holds(*when, &example.values));
            let held = Vec::from_iter(held.map(|(_, candidate)| candidate));
            let (first, _) = held.first()?;
            let value = match self.shared.type_of(id) {
                AttributeType::Set => {
                    AttributeValue::Texts(held.iter().map(|(_, sent)| sent.text()).collect())
                }
                _ => first.clone(),
            };
            Some((id.to_string(), value))
        });
        given.collect()
    }
}
