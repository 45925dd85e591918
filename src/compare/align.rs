//! Which statements of two editions correspond, whatever their numbers, places and words.

use std::collections::{HashMap, HashSet, VecDeque};

use rayon::prelude::*;

use super::Embed;
use super::neighbours::Index;
use super::statement::{Statement, statements};
use super::topic::{Topic, Word};
use crate::error::Result;
use crate::lexicon;
use crate::policy::{Policy, Rule};

/// Two statements that are less alike are one removed and one added: where their neighbours or their sections correspond,
/// and elsewhere.
const LEAST_IN_PLACE: f32 = 0.5;
const LEAST_ELSEWHERE: f32 = 0.62;
/// The share of likeness that comes from words and their synonyms. The rest is the embedding's.
const BY_WORDS: f32 = 0.4;
/// What it adds to have like headings.
const BY_PLACE: f32 = 0.06;
/// What each two words add that stand together in both, and how many of those count.
const BY_PHRASE: f32 = 0.03;
const MOST_PHRASES: usize = 3;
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
    section(one) == section(other)
}

fn section<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    statement.heading.map(|heading| heading.id.as_str())
}

/// `shares` are those of each one's words that the other has. A statement may be all there in a longer one, but a few
/// words are there by chance.
fn by_words(topics: [&Topic; 2], [one, other]: [f32; 2]) -> f32 {
    let overlap = 2.0 * one * other / (one + other).max(f32::MIN_POSITIVE);
    match topics[0].words.len().min(topics[1].words.len()) {
        ..FEWEST_TELLING_WORDS => overlap,
        _ => one.max(other).midpoint(overlap),
    }
}

/// An editor keeps some turns of phrase even in a sentence that is written anew. A party's name is none.
fn shared_phrases(pair: [&Statement; 2], [one, other]: [&Topic; 2]) -> usize {
    let mut parties = Topic::default();
    let rules = pair.into_iter().flat_map(Statement::stated);
    rules
        .filter_map(Rule::subject)
        .for_each(|name| parties.add(name));
    let is_shared = |own: &&[Word]| {
        let mut theirs = other.words.windows(2);
        !own.iter().any(|word| parties.has(word))
            && theirs.any(|each| each[0].stem == own[0].stem && each[1].stem == own[1].stem)
    };
    one.words.windows(2).filter(is_shared).count()
}

/// A heading, or a name on a line of its own.
fn is_label(statement: &Statement) -> bool {
    let is_bare =
        statement.modal.is_none() && statement.rules.is_empty() && statement.figures.is_empty();
    let is_whole = !statement.lead_ins.is_empty() || statement.own.ends_with(['.', ';', '"', ')']);
    statement.sentence.heading || is_bare && !is_whole
}

/// What is added to the likeness of two statements' words, or taken from it.
fn signs(pair: [&Statement; 2], topics: [&Topic; 2]) -> f32 {
    // A rule is seldom reworded into a description that shares its names, or a sentence into a slogan.
    let binds = pair.map(|each| each.modal.is_some() || !each.rules.is_empty());
    let lengths = topics.map(|topic| topic.words.len());
    let (fewer, more) = (lengths[0].min(lengths[1]), lengths[0].max(lengths[1]));
    let is_slogan = fewer < FEWEST_TELLING_WORDS && more > 2 * fewer;
    let places = f32::from(have_like_headings(pair))
        - 2.0 * f32::from(binds[0] != binds[1])
        - 4.0 * f32::from(is_label(pair[0]) != is_label(pair[1]))
        - f32::from(is_slogan);
    BY_PLACE * places + BY_PHRASE * shared_phrases(pair, topics).min(MOST_PHRASES) as f32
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
        let unmatched = [0, 1].map(|side| {
            let mut places = self.unmatched(side);
            places.retain(|&at| !self.sides[side][at].is_citation);
            places
        });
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
                let words = [&topics[0][*old], &topics[1][*new]];
                let shares =
                    [0, 1].map(|side| indexes[side].rare_share(words[side], words[1 - side]));
                *likeness += BY_WORDS * (by_words(words, shares) - *likeness);
                (*old, *new) = (unmatched[0][*old], unmatched[1][*new]);
                *likeness += signs([&self.sides[0][*old], &self.sides[1][*new]], words);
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
        let sides = self.sides;
        let sections = |pair: [usize; 2]| [0, 1].map(|side| section(&sides[side][pair[side]]));
        for by_place in [false, true] {
            let linked: HashSet<_> = self
                .rows
                .iter()
                .map(|[old, new]| sections([old[0], new[0]]))
                .collect();
            for &(pair, likeness) in matches {
                let is_free = (0..2).all(|side| self.row_of[side][pair[side]].is_none());
                let is_in_place = by_place
                    && (self.has_matched_neighbours(pair) || linked.contains(&sections(pair)));
                let least = if is_in_place {
                    LEAST_IN_PLACE
                } else {
                    LEAST_ELSEWHERE
                };
                if is_free && likeness >= least {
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
                let is_near = likeness >= LEAST_IN_PLACE;
                let least = if is_near { LEAST_SHARE } else { 1.0 };
                if !self.sides[side][own].sentence.heading
                    && part.share_in(whole) >= least
                    && adds > usize::from(!is_near)
                {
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
