//! Which statements of two editions correspond, whatever their numbers, places and words.

use std::collections::{HashMap, VecDeque};

use rayon::prelude::*;

use super::Embed;
use super::neighbours::Index;
use super::statement::{Statement, statements};
use super::topic::Topic;
use crate::error::Result;
use crate::lexicon;
use crate::policy::Policy;

/// Two statements that are less alike are one removed and one added.
const LEAST_LIKENESS: f32 = 0.56;
/// The share of likeness that comes from words and their synonyms. The rest is the embedding's.
const BY_WORDS: f32 = 0.4;
/// What it adds to have like headings, and again to have neighbours that correspond.
const BY_PLACE: f32 = 0.06;
/// A statement is a part of one that was split or merged if that has this share of its words.
const LEAST_SHARE: f32 = 0.7;
/// Of the statements that are nearest by embedding, this many have their words compared too.
const COMPARED: usize = 8;
const FEWEST_TELLING_WORDS: usize = 5;

/// A policy's statements.
pub struct Edition<'a> {
    pub(super) policy: &'a Policy,
    pub(super) statements: Vec<Statement<'a>>,
}

impl<'a> Edition<'a> {
    pub fn new(policy: &'a Policy) -> Self {
        Self {
            statements: statements(policy),
            policy,
        }
    }
}

/// The statements of the old and of the new edition that say one thing, by their places. One side may have none.
pub type Row = [Vec<usize>; 2];

pub(super) fn plain(text: &str) -> String {
    // A sign can change a figure's meaning.
    let signs = text.matches(['$', '£', '€', '%', '<', '>', '≤', '≥']);
    lexicon::words(&text.replace('’', "'")).join(" ") + &signs.collect::<String>()
}

fn heading(statement: &Statement) -> String {
    plain(statement.heading.map_or("", |heading| &heading.text))
}

/// Whether one heading has all the other's words, as "Emphasize competition" has those of "Competition".
fn have_like_headings(pair: [&Statement; 2]) -> bool {
    let headings = pair.map(heading);
    let [one, other] = headings.each_ref().map(|text| Topic::of(text));
    headings[0] == headings[1] || one.share_in(&other).max(other.share_in(&one)) == 1.0
}

fn are_in_one_section(one: &Statement, other: &Statement) -> bool {
    one.heading.map(|heading| &heading.id) == other.heading.map(|heading| &heading.id)
}

/// A statement may be all there in a longer one, but a few words are there by chance.
fn by_words(one: &Topic, other: &Topic) -> f32 {
    let overlap = one.overlap(other);
    match one.words.len().min(other.words.len()) {
        ..FEWEST_TELLING_WORDS => overlap,
        _ => one
            .share_in(other)
            .max(other.share_in(one))
            .midpoint(overlap),
    }
}

struct Alignment<'a> {
    sides: [&'a [Statement<'a>]; 2],
    rows: Vec<Row>,
    /// For each side, each statement's row.
    row_of: [Vec<Option<usize>>; 2],
}

/// An old statement, a new one, and how alike they are.
type Match = ([usize; 2], f32);

impl Alignment<'_> {
    fn unmatched(&self, side: usize) -> Vec<usize> {
        (0..self.sides[side].len())
            .filter(|&at| self.row_of[side][at].is_none())
            .collect()
    }

    fn pair(&mut self, pair: [usize; 2]) {
        (0..2).for_each(|side| self.row_of[side][pair[side]] = Some(self.rows.len()));
        self.rows.push(pair.map(|at| vec![at]));
    }

    /// Pairs the statements that have the same key, in order.
    fn match_equal(&mut self, key: impl Fn(&Statement) -> String) {
        let mut waiting = HashMap::<String, VecDeque<usize>>::new();
        for old in self.unmatched(0) {
            waiting
                .entry(key(&self.sides[0][old]))
                .or_default()
                .push_back(old);
        }
        for new in self.unmatched(1) {
            let old = waiting
                .get_mut(&key(&self.sides[1][new]))
                .and_then(VecDeque::pop_front);
            old.into_iter().for_each(|old| self.pair([old, new]));
        }
    }

    /// Whether the statements before the two, or after them, correspond or are missing on both sides.
    fn has_matched_neighbours(&self, pair: [usize; 2]) -> bool {
        [-1, 1].into_iter().any(|step| {
            let [old, new] =
                [0, 1].map(|side| self.row_of[side].get(pair[side].checked_add_signed(step)?));
            old == new && old != Some(&None)
        })
    }

    /// Each unmatched statement's nearest on the other side, the most alike first.
    fn near_matches(&self, embed: Embed) -> Result<Vec<Match>> {
        let unmatched = [0, 1].map(|side| self.unmatched(side));
        if unmatched.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        // An item's lead-in is the same for all its fellows, so it counts only for one that says little itself.
        let texts = [0, 1].map(|side| {
            let statements = unmatched[side].iter().map(|&at| &self.sides[side][at]);
            Vec::from_iter(statements.map(|each| match each.own.split(' ').count() {
                ..4 => each.wording.as_str(),
                _ => each.own.as_str(),
            }))
        });
        let vectors = [embed(&texts[0])?, embed(&texts[1])?];
        let topics = texts.map(|texts| texts.into_par_iter().map(Topic::of).collect::<Vec<_>>());
        let indexes = topics
            .each_ref()
            .map(|topics| Index::new(topics.iter().enumerate()));
        let nearest = |side: usize, own: usize| {
            let shortlist = indexes[1 - side]
                .shortlist(&topics[side][own], |_| true)
                .into_iter();
            let pairs = shortlist.map(|other| {
                if side == 0 {
                    [own, other]
                } else {
                    [other, own]
                }
            });
            let mut near: Vec<Match> = pairs
                .map(|[old, new]| ([old, new], vectors[0][old].cosine(&vectors[1][new])))
                .collect();
            near.sort_by(|a, b| b.1.total_cmp(&a.1));
            near.truncate(COMPARED);
            for ([old, new], likeness) in &mut near {
                *likeness += BY_WORDS * (by_words(&topics[0][*old], &topics[1][*new]) - *likeness);
                (*old, *new) = (unmatched[0][*old], unmatched[1][*new]);
                let pair = [&self.sides[0][*old], &self.sides[1][*new]];
                *likeness += BY_PLACE * f32::from(have_like_headings(pair));
                // A rule is seldom reworded into a list of references that shares its names.
                let binds = pair.map(|each| each.modal.is_some() || !each.rules.is_empty());
                *likeness -= if binds[0] == binds[1] {
                    0.0
                } else {
                    2.0 * BY_PLACE
                };
            }
            near
        };
        let each = (0..2).flat_map(|side| (0..unmatched[side].len()).map(move |own| (side, own)));
        let each = Vec::from_iter(each).into_par_iter();
        let mut matches: Vec<Match> = each
            .flat_map_iter(|(side, own)| nearest(side, own))
            .collect();
        matches.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        matches.dedup();
        Ok(matches)
    }

    fn match_near(&mut self, matches: &[Match]) {
        for by_place in [false, true] {
            for &(pair, likeness) in matches {
                let is_free = (0..2).all(|side| self.row_of[side][pair[side]].is_none());
                let is_in_place = by_place && self.has_matched_neighbours(pair);
                if is_free && likeness + if is_in_place { BY_PLACE } else { 0.0 } >= LEAST_LIKENESS
                {
                    self.pair(pair);
                }
            }
        }
    }

    /// Adds a statement to the row of one that it was split from or merged into.
    fn match_parts(&mut self, matches: &[Match]) {
        for &(pair, likeness) in matches {
            for side in 0..2 {
                let (own, whole) = (pair[side], pair[1 - side]);
                let (None, Some(row)) = (self.row_of[side][own], self.row_of[1 - side][whole])
                else {
                    continue;
                };
                let (part, whole) = (
                    Topic::of(&self.sides[side][own].own),
                    &self.sides[1 - side][whole].topic,
                );
                // What its row's other statements already say is no sign of a split.
                let mut said = Topic::default();
                self.rows[row][side]
                    .iter()
                    .for_each(|&at| said.add(&self.sides[side][at].wording));
                let adds = part.beyond(&said).filter(|word| whole.has(word)).count();
                let is_near = likeness >= LEAST_LIKENESS - BY_PLACE;
                let least = if is_near { LEAST_SHARE } else { 1.0 };
                if part.share_in(whole) >= least && adds > usize::from(!is_near) {
                    self.row_of[side][own] = Some(row);
                    self.rows[row][side].push(own);
                    self.rows[row][side].sort_unstable();
                }
            }
        }
    }

    /// The first place, from this one on, that is not inside a section of the new edition.
    fn end_of_section(&self, from: usize) -> usize {
        let new = self.sides[1];
        let is_inside = |at: &usize| *at > 0 && are_in_one_section(&new[at - 1], &new[*at]);
        from + (from..new.len()).take_while(is_inside).count()
    }

    /// In the new edition's order. What was removed stays beside what is left of its section, and a section of which
    /// nothing is left stands between two others.
    fn into_rows(self) -> Vec<Row> {
        let (mut placed, mut last, mut start) = (Vec::new(), 0, 0);
        let place_of = |old: usize| self.row_of[0][old].map(|row| self.rows[row][1][0]);
        for section in self.sides[0].chunk_by(are_in_one_section) {
            let places = start..start + section.len();
            start = places.end;
            let first_kept = places.clone().find_map(place_of);
            last = first_kept.unwrap_or_else(|| self.end_of_section(last));
            for old in places {
                match place_of(old) {
                    Some(new) => last = new + 1,
                    None => placed.push(((last, 0), [vec![old], Vec::new()])),
                }
            }
        }
        placed.extend(
            self.unmatched(1)
                .into_iter()
                .map(|new| ((new, 1), [Vec::new(), vec![new]])),
        );
        placed.extend(self.rows.into_iter().map(|row| ((row[1][0], 1), row)));
        placed.sort();
        placed.into_iter().map(|(_, row)| row).collect()
    }
}

/// Every statement of both editions is in one row. `embed` is called only if both have statements in words of their own.
pub fn align(old: &Edition, new: &Edition, embed: Embed) -> Result<Vec<Row>> {
    let sides = [&old.statements[..], &new.statements[..]];
    let mut alignment = Alignment {
        row_of: sides.map(|side| vec![None; side.len()]),
        rows: Vec::new(),
        sides,
    };
    alignment.match_equal(|each| each.sentence.id.clone() + &plain(&each.wording));
    alignment.match_equal(|each| heading(each) + "\n" + &plain(&each.wording));
    alignment.match_equal(|each| plain(&each.wording));
    alignment.match_equal(|each| plain(&each.own));
    let matches = alignment.near_matches(embed)?;
    alignment.match_near(&matches);
    alignment.match_parts(&matches);
    Ok(alignment.into_rows())
}
