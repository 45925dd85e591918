//! A condition as alternatives that are each a box of values, so that SPARQL can tell when two cannot both hold.

use std::collections::{BTreeMap, BTreeSet};

use chrono::Datelike;
use serde::Serialize;

use super::condition::{Comparison, Condition, FactKind, Lean, Truth};
use super::vocabulary::{Kind, Term, TermUse, Vocabulary};

/// A condition with more alternatives than this is taken to be able to hold anywhere, which hides no conflict.
const MOST_CASES: usize = 128;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Dimension {
    /// Minutes after midnight.
    Time,
    Weekday,
    /// Days since the year 1.
    Date,
    /// Hundredths, or 0 and 1 for false and true.
    Fact(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Case {
    /// Both ends are included.
    pub ranges: BTreeMap<Dimension, (i64, i64)>,
    /// For purposes and recipients' roles, the only terms that will do.
    pub only: BTreeMap<Kind, BTreeSet<Term>>,
    pub never: BTreeSet<(Kind, Term)>,
}

impl Case {
    fn and(&self, other: &Self) -> Option<Self> {
        let mut both = self.clone();
        for (dimension, (low, high)) in &other.ranges {
            let range = both
                .ranges
                .entry(dimension.clone())
                .or_insert((*low, *high));
            *range =
                Some((range.0.max(*low), range.1.min(*high))).filter(|(low, high)| low <= high)?;
        }
        both.never.extend(other.never.iter().cloned());
        for (kind, terms) in &other.only {
            both.only
                .entry(*kind)
                .or_insert_with(|| terms.clone())
                .retain(|term| terms.contains(term));
        }
        for (kind, terms) in &mut both.only {
            terms.retain(|term| !both.never.contains(&(*kind, term.clone())));
        }
        both.only
            .values()
            .all(|terms| !terms.is_empty())
            .then_some(both)
    }
}

impl Condition {
    /// The boxes in which a rule with this condition applies. There are none if it can never hold.
    pub fn cases(&self, vocabulary: &Vocabulary, lean: Lean) -> Vec<Case> {
        self.cases_where(true, vocabulary, lean)
            .unwrap_or_else(|| vec![Case::default()])
    }

    fn term_cases(
        kind: Kind,
        term: &Term,
        holds: bool,
        vocabulary: &Vocabulary,
        lean: Lean,
    ) -> Vec<Case> {
        // A prohibition applies where its test is open; a permit does not.
        let (hierarchy, open_counts) = (&vocabulary[kind], lean == Lean::Wide);
        let passes = |other: &&Term| match Self::term_truth(
            hierarchy,
            Some(&TermUse::Exactly((*other).clone())),
            term,
            lean,
            FactKind::Purpose,
        ) {
            Truth::Unknown(_) => open_counts,
            known => known == Truth::True,
        };
        let passing = hierarchy
            .overlapping(term)
            .into_iter()
            .filter(passes)
            .cloned();
        vec![if holds {
            Case {
                only: [(kind, passing.collect())].into(),
                ..Case::default()
            }
        } else {
            Case {
                never: passing.map(|term| (kind, term)).collect(),
                ..Case::default()
            }
        }]
    }

    fn cases_where(&self, holds: bool, vocabulary: &Vocabulary, lean: Lean) -> Option<Vec<Case>> {
        let within = |dimension: Dimension, (low, high): (i64, i64), (least, most): (i64, i64)| {
            let ranges = if holds {
                vec![(low, high)]
            } else {
                vec![(least, low - 1), (high + 1, most)]
            };
            ranges
                .into_iter()
                .filter(|(low, high)| low <= high)
                .map(|range| Case {
                    ranges: [(dimension.clone(), range)].into(),
                    ..Case::default()
                })
                .collect::<Vec<_>>()
        };
        let all = (-(1 << 60), 1 << 60);
        let bounded = |comparison: &Comparison, bound: i64| {
            if *comparison == Comparison::AtMost {
                (all.0, bound)
            } else {
                (bound, all.1)
            }
        };
        let terms = |kind, term| Self::term_cases(kind, term, holds, vocabulary, lean);
        let mut cases = match self {
            Self::Not(inner) => inner.cases_where(!holds, vocabulary, !lean)?,
            Self::All(parts) | Self::Any(parts) if matches!(self, Self::All(_)) == holds => parts
                .iter()
                .try_fold(vec![Case::default()], |so_far, part| {
                    let next = part.cases_where(holds, vocabulary, lean)?;
                    Some(
                        so_far
                            .iter()
                            .flat_map(|one| next.iter().filter_map(|other| one.and(other)))
                            .collect::<Vec<_>>(),
                    )
                    .filter(|cases| cases.len() <= MOST_CASES)
                })?,
            Self::All(parts) | Self::Any(parts) => parts
                .iter()
                .map(|part| part.cases_where(holds, vocabulary, lean))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            Self::Time { from, to } => within(
                Dimension::Time,
                (i64::from(*from), i64::from(*to) - 1),
                (0, 1439),
            ),
            Self::Weekdays(days) => {
                let wanted: Vec<i64> = (1..=7)
                    .filter(|day| days.contains(day) == holds)
                    .map(i64::from)
                    .collect();
                wanted
                    .chunk_by(|a, b| a + 1 == *b)
                    .map(|run| Case {
                        ranges: [(Dimension::Weekday, (run[0], run[run.len() - 1]))].into(),
                        ..Case::default()
                    })
                    .collect()
            }
            Self::Date(comparison, date) => within(
                Dimension::Date,
                bounded(comparison, date.num_days_from_ce().into()),
                all,
            ),
            Self::Quantity(fact, comparison, bound) => within(
                Dimension::Fact(fact.id.clone()),
                bounded(comparison, *bound),
                all,
            ),
            Self::Fact(fact) => within(Dimension::Fact(fact.id.clone()), (1, 1), (0, 1)),
            Self::Purpose(term) => terms(Kind::Purpose, term),
            Self::Recipient(term) => terms(Kind::Role, term),
        };
        cases.sort();
        cases.dedup();
        (cases.len() <= MOST_CASES).then_some(cases)
    }
}
