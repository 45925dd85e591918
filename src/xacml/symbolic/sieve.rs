//! Which children of each policy can matter for a value of one attribute.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::xacml::evaluate::{Prepared, listed};
use crate::xacml::{Algorithm, Body, Data, Designator, Value};

#[derive(Default)]
struct Sieve {
    /// The children that are NotApplicable unless the attribute holds this string, or another that they are under.
    by_value: HashMap<Arc<str>, Vec<usize>>,
    others: Vec<usize>,
}

pub(super) struct Sieves {
    pub swept: Designator,
    by_node: HashMap<*const Prepared, Sieve>,
}

fn algorithm(prepared: &Prepared) -> Option<Algorithm> {
    match prepared.node.body {
        Body::Policy { algorithm, .. } | Body::PolicySet { algorithm, .. } => Some(algorithm),
        Body::Rule { .. } | Body::Reference { .. } => None,
    }
}

impl Sieves {
    pub fn new(root: &Prepared, swept: &Designator) -> Self {
        let mut sieves = Self {
            swept: swept.clone(),
            by_node: HashMap::new(),
        };
        sieves.add(root);
        sieves
    }

    fn add(&mut self, prepared: &Prepared) {
        if algorithm(prepared).is_none() || self.by_node.contains_key(&std::ptr::from_ref(prepared))
        {
            return;
        }
        let mut sieve = Sieve::default();
        for (place, child) in prepared.children.iter().enumerate() {
            self.add(child);
            // This algorithm counts the children whose targets match, whatever they then answer.
            let looks_within = algorithm(prepared) != Some(Algorithm::OnlyOneApplicable);
            let needed = self
                .needed_by_target(child)
                .or_else(|| self.needed_within(child).filter(|_| looks_within));
            match needed {
                None => sieve.others.push(place),
                Some(strings) => {
                    for text in strings {
                        sieve.by_value.entry(text.clone()).or_default().push(place);
                    }
                }
            }
        }
        self.by_node.insert(prepared, sieve);
    }

    fn needed_by_target<'a>(&self, prepared: &'a Prepared) -> Option<Vec<&'a Arc<str>>> {
        let mut lists = prepared.node.target.iter().filter_map(|any| listed(any));
        let (_, strings) =
            lists.find(|(designator, _)| designator.is_same_attribute(&self.swept))?;
        Some(strings)
    }

    /// A policy is NotApplicable if all its children are, unless its algorithm has a default.
    fn needed_within(&self, prepared: &Prepared) -> Option<Vec<&Arc<str>>> {
        let sieve = self.by_node.get(&std::ptr::from_ref(prepared))?;
        let has_default = matches!(algorithm(prepared)?, Algorithm::Unless(_));
        (sieve.others.is_empty() && !has_default).then(|| sieve.by_value.keys().collect())
    }

    /// The places, in order, of a policy's children that can matter if the attribute holds some of these values.
    pub fn reachable<'a>(
        &self,
        policy: &Prepared,
        values: impl Iterator<Item = &'a Value>,
    ) -> BTreeSet<usize> {
        let sieve = &self.by_node[&std::ptr::from_ref(policy)];
        let listed = values.filter_map(|value| match &value.data {
            Data::Text(text) => sieve.by_value.get(text),
            _ => None,
        });
        listed.flatten().chain(&sieve.others).copied().collect()
    }
}
