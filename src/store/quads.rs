//! Quads as numbers, and the sorted indexes that Oxigraph's SPARQL engine reads.
//!
//! Oxigraph's own memory store keeps versions for transactions. A build never changes, so it does without them.

use std::cell::RefCell;
use std::convert::Infallible;
use std::sync::OnceLock;

use indexmap::IndexSet;
use oxigraph::model::{GraphNameRef, NamedOrBlankNodeRef, Quad, QuadRef, Term, TermRef};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use spareval::{InternalQuad, QueryableDataset};

/// Subject, predicate, object and graph.
pub type Numbered = [u32; 4];

const DEFAULT_GRAPH: u32 = u32::MAX;

#[derive(Default)]
pub struct Quads {
    terms: IndexSet<Term, FxBuildHasher>,
    /// In the order in which they were written.
    pub all: Vec<Numbered>,
    /// By subject, by predicate and by object. Each is built when first needed.
    indexes: [OnceLock<Index>; 3],
}

/// The quads grouped by one of their terms, and within a group by predicate.
struct Index {
    quads: Vec<Numbered>,
    starts: Vec<u32>,
}

impl Quads {
    pub fn number(&mut self, term: impl Into<Term>) -> u32 {
        self.terms.insert_full(term.into()).0 as u32
    }

    pub fn add(
        &mut self,
        Quad {
            subject,
            predicate,
            object,
            graph_name,
        }: Quad,
    ) {
        let graph = match graph_name {
            oxigraph::model::GraphName::NamedNode(name) => self.number(name),
            oxigraph::model::GraphName::BlankNode(name) => self.number(name),
            oxigraph::model::GraphName::DefaultGraph => DEFAULT_GRAPH,
        };
        let quad = [
            self.number(subject),
            self.number(predicate),
            self.number(object),
            graph,
        ];
        self.all.push(quad);
    }

    pub fn term(&self, number: u32) -> &Term {
        &self.terms[number as usize]
    }

    pub fn find(&self, term: impl Into<Term>) -> Option<u32> {
        self.terms
            .get_index_of(&term.into())
            .map(|number| number as u32)
    }

    pub fn term_count(&self) -> u32 {
        self.terms.len() as u32
    }

    pub fn quad(&self, &[subject, predicate, object, graph]: &Numbered) -> QuadRef<'_> {
        let node = |number: u32| match self.term(number).as_ref() {
            TermRef::NamedNode(node) => NamedOrBlankNodeRef::from(node),
            TermRef::BlankNode(node) => node.into(),
            TermRef::Literal(_) => unreachable!("only objects are literals"),
        };
        let NamedOrBlankNodeRef::NamedNode(predicate) = node(predicate) else {
            unreachable!("a predicate is an IRI")
        };
        let graph = if graph == DEFAULT_GRAPH {
            GraphNameRef::DefaultGraph
        } else {
            node(graph).into()
        };
        QuadRef::new(node(subject), predicate, self.term(object), graph)
    }

    fn index(&self, place: usize) -> &Index {
        self.indexes[place].get_or_init(|| {
            let mut starts = vec![0u32; self.terms.len() + 2];
            self.all
                .iter()
                .for_each(|quad| starts[quad[place] as usize + 2] += 1);
            (1..starts.len()).for_each(|term| starts[term] += starts[term - 1]);
            let mut quads = vec![[0; 4]; self.all.len()];
            for quad in &self.all {
                let next = &mut starts[quad[place] as usize + 1];
                quads[*next as usize] = *quad;
                *next += 1;
            }
            quads
                .chunk_by_mut(|a, b| a[place] == b[place])
                .for_each(|group| group.sort_by_key(|quad| quad[1]));
            Index { quads, starts }
        })
    }

    pub fn index_all(&self) {
        (0..3)
            .into_par_iter()
            .for_each(|place| _ = self.index(place));
    }

    /// The quads that have this term as subject (0), predicate (1) or object (2), and this predicate if one is given.
    pub fn with(&self, place: usize, term: u32, predicate: Option<u32>) -> &[Numbered] {
        let Index { quads, starts } = self.index(place);
        let Some(&[start, end]) = starts.get(term as usize..term as usize + 2) else {
            return &[];
        };
        let group = &quads[start as usize..end as usize];
        predicate.map_or(group, |predicate| {
            let from = &group[group.partition_point(|quad| quad[1] < predicate)..];
            &from[..from.partition_point(|quad| quad[1] == predicate)]
        })
    }
}

/// The quads as one query sees them.
pub struct Dataset<'a> {
    quads: &'a Quads,
    /// The terms that the query brings or computes. Their numbers follow the stored ones.
    computed: RefCell<IndexSet<Term, FxBuildHasher>>,
}

impl<'a> Dataset<'a> {
    pub fn new(quads: &'a Quads) -> Self {
        Self {
            quads,
            computed: RefCell::default(),
        }
    }
}

impl<'a> QueryableDataset<'a> for Dataset<'a> {
    type InternalTerm = u32;
    type Error = Infallible;

    fn internal_quads_for_pattern(
        &self,
        subject: Option<&u32>,
        predicate: Option<&u32>,
        object: Option<&u32>,
        graph: Option<Option<&u32>>,
    ) -> impl Iterator<Item = Result<InternalQuad<u32>, Infallible>> + use<'a> {
        let (quads, [subject, predicate, object]) = (
            self.quads,
            [subject, predicate, object].map(Option::<&u32>::copied),
        );
        let candidates = match (
            subject.map(|subject| quads.with(0, subject, predicate)),
            object,
        ) {
            (Some(few), _) if few.len() <= 16 || object.is_none() => few,
            (many, Some(object)) => {
                let by_object = quads.with(2, object, predicate);
                many.filter(|many| many.len() < by_object.len())
                    .unwrap_or(by_object)
            }
            _ => predicate.map_or(&quads.all[..], |predicate| quads.with(1, predicate, None)),
        };
        let graph = graph.map(|graph| graph.copied().unwrap_or(DEFAULT_GRAPH));
        let fits = move |quad: &&Numbered| {
            subject.is_none_or(|subject| quad[0] == subject)
                && object.is_none_or(|object| quad[2] == object)
                && graph.is_none_or(|graph| quad[3] == graph)
        };
        candidates
            .iter()
            .filter(fits)
            .map(|&[subject, predicate, object, graph]| {
                Ok(InternalQuad {
                    subject,
                    predicate,
                    object,
                    graph_name: (graph != DEFAULT_GRAPH).then_some(graph),
                })
            })
    }

    fn internalize_term(&self, term: Term) -> Result<u32, Infallible> {
        let stored = self.quads.terms.get_index_of(&term);
        Ok(stored.unwrap_or_else(|| {
            self.quads.terms.len() + self.computed.borrow_mut().insert_full(term).0
        }) as u32)
    }

    fn externalize_term(&self, number: u32) -> Result<Term, Infallible> {
        Ok(match number.checked_sub(self.quads.term_count()) {
            Some(computed) => self.computed.borrow()[computed as usize].clone(),
            None => self.quads.term(number).clone(),
        })
    }
}
