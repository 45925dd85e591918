//! From a generated request, which speaks of tests, prefixes and tags, to one that an enforcement point could send.

use std::collections::{BTreeMap, BTreeSet};

use petgraph::graphmap::UnGraphMap;

use super::attribute::{AttributeTest, AttributeType, AttributeValue, Predicate, TAGS};
use super::binding::{Selector, Systems};
use super::network::Network;
use super::request::Request;
use super::value::Value;
use super::vocabulary::Kind;

type Wanted<'a> = [(&'a AttributeTest, bool)];

impl Systems {
    /// The request with attributes in place of the facts that stand for tests; `None` if none were found to fit.
    pub fn with_attributes(&self, mut request: Request) -> Option<Request> {
        let of_tests = request
            .facts
            .extract_if(.., |id, _| self.tests.contains_key(id));
        let wanted: Vec<_> = of_tests
            .map(|(id, value)| (&self.tests[&id], value == Value::Boolean(true)))
            .collect();
        request.attributes.extend(self.values_for(&wanted)?);
        Some(request)
    }

    /// Values of attributes that give each test its truth.
    pub fn values_for(&self, wanted: &Wanted) -> Option<BTreeMap<String, AttributeValue>> {
        let mut compared = UnGraphMap::<&String, ()>::new();
        for (test, _) in wanted {
            compared.add_edge(&test.attribute, test.other().unwrap_or(&test.attribute), ());
        }
        // Attributes that no test compares with each other are searched apart.
        let mut given = BTreeMap::new();
        for group in petgraph::algo::kosaraju_scc(&compared) {
            let own = wanted.iter().copied();
            let own: Vec<_> = own
                .filter(|(test, _)| group.contains(&&test.attribute))
                .collect();
            let choices: Vec<_> = (group.iter())
                .map(|&id| (id, self.candidates(id, &own, group.len())))
                .collect();
            if !search(&choices, &own, &mut given) {
                return None;
            }
        }
        Some(given)
    }

    /// Values on each side of every boundary that the tests draw.
    fn candidates(&self, id: &str, wanted: &Wanted, group_size: usize) -> Vec<AttributeValue> {
        let own = || wanted.iter().filter(|(test, _)| test.attribute == id);
        let named = wanted.iter().flat_map(|(test, _)| match &test.predicate {
            Predicate::Among(listed) => listed.iter().cloned().collect(),
            Predicate::Contains(member) => vec![member.clone()],
            _ => Vec::new(),
        });
        let others = (1..=group_size).map(|number| format!("example-{number}"));
        let texts = others.chain(named);
        match self.catalogue.attribute_type(id) {
            Some(AttributeType::Boolean) => [true, false].map(AttributeValue::Boolean).into(),
            Some(number @ (AttributeType::Integer | AttributeType::Decimal)) => {
                let bounds = own().filter_map(|(test, _)| match test.predicate {
                    Predicate::Compares(_, bound) => Some(bound),
                    _ => None,
                });
                let near = bounds.flat_map(|bound| {
                    [0.0, 1.0, -1.0, 0.5].map(|step: f64| match number {
                        AttributeType::Integer => (bound.div_euclid(100) as f64 + step).floor(),
                        _ => (bound as f64 + step) / 100.0,
                    })
                });
                near.map(AttributeValue::Number).collect()
            }
            Some(AttributeType::Ip) => {
                let networks = own().flat_map(|(test, _)| test.networks());
                let edges = networks.chain([Network::MAPPED]).flat_map(Network::edges);
                let texts = edges.map(|edge| AttributeValue::Text(edge.to_string()));
                texts.collect()
            }
            Some(AttributeType::Set) => {
                let held = own().filter_map(|(test, truth)| match &test.predicate {
                    Predicate::Contains(member) if *truth => Some(member.clone()),
                    _ => None,
                });
                let held: BTreeSet<String> = held.collect();
                let with = |extra| held.iter().cloned().chain([extra]).collect();
                texts.map(with).map(AttributeValue::Texts).collect()
            }
            _ => texts.map(AttributeValue::Text).collect(),
        }
    }

    /// The request with an unlisted resource in place of a prefix or a tag, and with tags where it needs them.
    pub fn with_ids(&self, mut request: Request) -> Request {
        for resource in &mut request.resource {
            let selector = self.selectors.get(resource);
            let tag = match selector {
                Some(Selector::Tag(tag)) => Some(tag.clone()),
                Some(Selector::UnknownTags) => None,
                _ if self.reads_tags() && !self.catalogue.is_tagged(resource) => {
                    Some(self.unbound_tag())
                }
                _ => None,
            };
            match selector {
                Some(Selector::Prefix(prefix)) => *resource = self.unlisted_id(prefix),
                Some(_) => *resource = self.unlisted_id(""),
                None => {}
            }
            let tags = tag.map(|tag| (TAGS.into(), AttributeValue::Texts([tag].into())));
            request.attributes.extend(tags);
        }
        request
    }

    /// A tag that says only that a resource has none of the bound ones.
    fn unbound_tag(&self) -> String {
        let mut tag = String::from("untagged");
        while self
            .selectors
            .contains_key(&Selector::Tag(tag.clone()).to_string())
        {
            tag.push('_');
        }
        tag
    }

    /// An id that has this prefix and no longer one.
    fn unlisted_id(&self, prefix: &str) -> String {
        let is_taken = |id: &String| {
            let is_longer = |selector: &Selector| matches!(selector, Selector::Prefix(other) if other.len() > prefix.len() && id.starts_with(other));
            self.catalogue.entry(Kind::Resource, id).is_some()
                || self.selectors.values().any(is_longer)
        };
        let initials = ('e'..=char::MAX).filter(|letter| letter.is_alphabetic());
        let mut ids = initials.map(|initial| format!("{prefix}{initial}xample"));
        ids.find(|id| !is_taken(id)).unwrap_or_default()
    }
}

fn search(
    choices: &[(&String, Vec<AttributeValue>)],
    wanted: &Wanted,
    given: &mut BTreeMap<String, AttributeValue>,
) -> bool {
    let Some(((id, candidates), rest)) = choices.split_first() else {
        return true;
    };
    for candidate in candidates {
        given.insert((*id).clone(), candidate.clone());
        let fits = |(test, truth): &(&AttributeTest, bool)| {
            test.attributes().any(|id| !given.contains_key(id)) || test.truth(given) == Some(*truth)
        };
        if wanted.iter().all(fits) && search(rest, wanted, given) {
            return true;
        }
    }
    given.remove(*id);
    false
}
