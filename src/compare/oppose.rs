//! The few pairs of statements that are worth a model's judgement: near in meaning, and opposed in force or figures.

use std::collections::HashMap;

use rayon::prelude::*;

use super::neighbours::{Index, Vector};
use super::statement::{Statement, statements};
use super::topic::Topic;
use super::{Embed, approvers, figures};
use crate::error::Result;
use crate::policy::wording::split_qualifier;
use crate::policy::{
    Effect, Ground, Kind, Lean, Origin, Pairing, Policy, Rule, Scope, Vocabulary, content_id,
};

/// Within its own document and in the others, a statement is paired with this many, if they are this close. Other authors
/// have other words for the same things.
const NEAREST_AT_HOME: (usize, f32) = (2, 0.55);
const NEAREST_ELSEWHERE: (usize, f32) = (8, 0.2);
/// Of those that are nearest by embedding, this many have their words compared too.
const COMPARED: usize = 32;
/// The share of closeness that comes from words, their synonyms and the documents' links. The rest is the embedding's.
const BY_WORDS: f32 = 0.2;
/// A build judges its likeliest pairs: this many, and one more for every few statements.
const PAIRS_A_BUILD: usize = 200;
const STATEMENTS_A_PAIR: usize = 8;

/// Below these log-odds, the model is hardly ever sure enough to make a pair a finding.
const LEAST_PRIOR: f32 = -3.0;
/// What the model's log-odds count for. It is surer than it should be on documents unlike those that it learned from.
const TRUST: f32 = 0.85;

#[derive(Clone, Copy)]
struct Nearness {
    closeness: f32,
    /// For each of the two, how many statements are nearer to it, the fewer first.
    ranks: [usize; 2],
}

/// A pair that waits for a model.
pub struct Question {
    pub pairing: Pairing,
    /// What is known without the model, in log-odds.
    prior: f32,
}

impl Question {
    /// `contradicts` is the model's probability, which knows nothing of how near the two are or where they stand.
    pub fn judged(self, contradicts: f32) -> Pairing {
        let contradicts = contradicts.clamp(0.01, 0.99);
        let odds = (contradicts / (1.0 - contradicts)).powf(TRUST) * self.prior.exp();
        Pairing {
            probability: (100.0 * odds / (1.0 + odds)).round() as u8,
            judge: "built-in".into(),
            ..self.pairing
        }
    }
}

/// The weights are rounded from a logistic regression on contradictions planted in documents that the model never saw.
fn prior(
    pair @ [one, other]: [&Statement; 2],
    Nearness { closeness, ranks }: Nearness,
    ground: Ground,
) -> f32 {
    let is_one_act = nearest_rules(pair).is_some_and(|rules| {
        let [own, theirs] = rules.map(slot_topics);
        // "You" and "we" have no content words, and may be anyone.
        let may_be_one_party = [&own[0], &theirs[0]]
            .iter()
            .any(|role| role.words.is_empty());
        (usize::from(may_be_one_party)..3).all(|slot| own[slot].overlap(&theirs[slot]) >= 0.5)
    });
    let is_one_document = one.sentence.doc == other.sentence.doc;
    let is_of_force = ground == Ground::Force;
    let bans = pair.iter().filter(|each| each.stance.forbids).count();
    let lacks_rule = pair.iter().any(|each| each.rules.is_empty());
    let signs = [
        (is_one_act, if is_of_force { 1.6 } else { 3.0 }),
        (is_of_force && bans != 1, -0.4),
        (is_of_force && lacks_rule, -1.45),
    ];
    let weights = signs
        .into_iter()
        .filter_map(|(holds, weight)| holds.then_some(weight));
    let base = match (is_of_force, is_one_document) {
        // Figures differ for a reason unless the two are about just the same thing.
        (false, _) => 10.0 * (closeness - 0.7),
        // One author in one place has more likely written a rule and its exception than a slip.
        (true, true) => 10.0 * (closeness - 0.55) - 3.4,
        // Being each other's nearest tells much more than being near, since a contradiction may be in other words.
        (true, false) => -0.15,
    };
    let distance: f32 = ranks.map(|rank| (rank as f32).ln_1p()).iter().sum();
    base - 0.56 * distance + weights.sum::<f32>()
}

fn slot_topics(rule: &Rule) -> [Topic; 3] {
    rule.scopes()
        .map(|(_, scope)| Topic::of(scope.words.as_deref().unwrap_or_default()))
}

/// A statement, with those in the same words.
struct Candidate<'a> {
    statement: Statement<'a>,
    copies: Vec<String>,
    text: String,
    /// Its words, and the terms that the documents put above its own.
    topic: Topic,
}

fn candidates(policy: &Policy) -> Vec<Candidate<'_>> {
    let is_candidate = |statement: &Statement| {
        let has_detail = !statement.figures.is_empty() || !statement.approvers.is_empty();
        (statement.stance.is_any() || has_detail)
            && statement.topic.words.len() >= 2
            && !statement.is_citation
            && !statement.own.ends_with('?')
    };
    let reviews = policy.reviews.iter();
    let rejections = reviews.filter(|review| {
        review.kind == crate::policy::ReviewKind::Reject && review.stale.is_none()
    });
    let rejected: std::collections::HashSet<&String> =
        rejections.flat_map(|review| &review.about).collect();
    let (mut all, mut places) = (Vec::<Candidate>::new(), HashMap::<String, usize>::new());
    for statement in statements(policy).into_iter().filter(is_candidate) {
        if rejected.contains(&statement.sentence.id) {
            continue;
        }
        let text = statement.restored(|_, _| None);
        match places.get(&text) {
            Some(&first) => all[first].copies.push(statement.sentence.id.clone()),
            None => {
                places.insert(text.clone(), all.len());
                all.push(Candidate {
                    topic: with_links(&statement, &policy.vocabulary),
                    copies: Vec::new(),
                    statement,
                    text,
                });
            }
        }
    }
    all
}

fn with_links(statement: &Statement, vocabulary: &Vocabulary) -> Topic {
    let mut topic = statement.topic.clone();
    for (kind, scope) in statement.stated().flat_map(Rule::scopes) {
        let above = scope
            .term
            .iter()
            .flat_map(|term| vocabulary[kind].above(term));
        for (term, _) in above.filter(|(_, is_stated)| *is_stated) {
            topic.add(split_qualifier(term).0);
        }
    }
    topic
}

/// Why two statements might disagree, with what differs.
fn ground(pair: [&Statement; 2], vocabulary: &Vocabulary) -> Option<(Ground, Option<String>)> {
    let [one, other] = pair;
    let is_opposed = one.stance.opposes(other.stance) || other.stance.opposes(one.stance);
    if let Some([a, b]) = figures::differing(&one.figures, &other.figures).first() {
        let frees = pair.map(|each| each.stance.frees && !each.stance.requires);
        let clashes = a.excludes(b) || is_opposed && frees[0] != frees[1];
        let difference = format!(
            "the {} is “{}” in one and “{}” in the other",
            a.measure, a.words, b.words
        );
        return Some((
            if clashes {
                Ground::Force
            } else {
                Ground::Figures
            },
            Some(difference),
        ));
    }
    if let Some([a, b]) = approvers::differing(&one.approvers, &other.approvers, vocabulary) {
        let difference = format!(
            "the approver is “{}” in one and “{}” in the other",
            a.words, b.words
        );
        return Some((Ground::Approvers, Some(difference)));
    }
    is_opposed.then_some((Ground::Force, None))
}

fn may_disagree(one: &Statement, other: &Statement) -> bool {
    let have_figures = one.figures.iter().any(|own| {
        let mut others = other.figures.iter();
        others.any(|each| each.measure.is_like(&own.measure) && !each.equals(own))
    });
    one.stance.opposes(other.stance)
        || other.stance.opposes(one.stance)
        || have_figures
        || !one.approvers.is_empty() && !other.approvers.is_empty()
}

/// Whether the text or the rules already say how the two go together.
fn is_settled([one, other]: [&Statement; 2], vocabulary: &Vocabulary) -> bool {
    let overrides = |winner: &Statement, loser: &Statement| {
        let mut losers = loser.rules.iter();
        losers.any(|lost| {
            winner
                .rules
                .iter()
                .any(|rule| rule.overrides.contains(&lost.id))
        })
    };
    let rests_on =
        |own: &Statement, rest: &Statement| own.sentence.parent.as_ref() == Some(&rest.sentence.id);
    // The items of a list and the rows of a table are there to tell cases apart.
    let is_item = |each: &Statement| each.wording != each.sentence.text;
    let are_items = is_item(one) && is_item(other) && one.sentence.parent == other.sentence.parent;
    are_items
        || overrides(one, other)
        || overrides(other, one)
        || rests_on(one, other)
        || rests_on(other, one)
        || nearest_rules([one, other]).is_some_and(|pair| never_meet(pair, vocabulary))
}

/// Whether times, dates or amounts keep two rules apart, or one asks for just what the other does.
fn never_meet([rule, ban]: [&Rule; 2], vocabulary: &Vocabulary) -> bool {
    let cases = rule.condition.cases(vocabulary, Lean::Narrow);
    let banned = ban.condition.cases(vocabulary, Lean::Wide);
    cases.iter().all(|case| {
        banned.iter().all(|other| {
            case.ranges.iter().any(|(dimension, (low, high))| {
                let rival = other.ranges.get(dimension);
                rival.is_some_and(|(least, most)| high < least || most < low)
            })
        })
    })
}

/// A permit or a duty of one and a prohibition of the other, with the most alike action and resource.
fn nearest_rules<'a>(pair: [&Statement<'a>; 2]) -> Option<[&'a Rule; 2]> {
    /// A sentence with more rules than this lists things, and its first rules show what it does.
    const MOST_RULES: usize = 48;
    let topics = |statement: &Statement<'a>| {
        let rules = statement
            .rules
            .iter()
            .filter(|rule| rule.origin != Origin::Suggested);

        Vec::from_iter(
            rules
                .take(MOST_RULES)
                .map(|rule| (*rule, slot_topics(rule))),
        )
    };
    let ([ones, others], mut best) = (pair.map(topics), None);
    for (one, own) in &ones {
        for (other, theirs) in &others {
            let rules = match (one.effect == Effect::Deny, other.effect == Effect::Deny) {
                (false, true) => [*one, *other],
                (true, false) => [*other, *one],
                _ => continue,
            };
            let weights = [0.5, 1.0, 1.0].into_iter().enumerate();
            let likeness: f32 = weights
                .map(|(slot, weight)| weight * own[slot].overlap(&theirs[slot]))
                .sum();
            if best.is_none_or(|(most, _)| likeness > most) {
                best = Some((likeness, rules));
            }
        }
    }
    best.map(|(_, rules)| rules)
}

/// The statement in the other's words, where the documents say that its subject or resource is, or is a kind of, the other's.
fn in_terms_of(own: &Statement, other: &Statement, vocabulary: &Vocabulary) -> String {
    own.restored(|slot, scope: &Scope| {
        let kind = if slot == 0 {
            Kind::Role
        } else {
            Kind::Resource
        };
        let (term, words) = (scope.term.as_ref()?, Topic::of(scope.words.as_ref()?));
        let theirs = other.stated().map(|rule| rule.scopes()[slot].1);
        let mut above = theirs.filter(|theirs| {
            let mut ancestors = vocabulary[kind].above(term);
            ancestors.any(|(broader, is_stated)| is_stated && theirs.term.as_ref() == Some(broader))
        });
        let name = above.next()?.words.clone()?;
        let is_said = words.share_in(&other.topic) > 0.0;
        (!is_said && name != "you").then_some(name)
    })
}

fn question(
    mut pair: [&Candidate; 2],
    nearness: Nearness,
    vocabulary: &Vocabulary,
) -> Option<Question> {
    let mut texts = pair.map(|each| each.text.as_str());
    texts.sort_unstable();
    pair.sort_by_key(|each| {
        (
            !each.statement.stance.forbids,
            each.statement.stance.frees,
            each.text.clone(),
        )
    });
    let both @ [one, other] = pair.map(|each| &each.statement);
    let (ground, difference) = ground(both, vocabulary)?;
    let mut copies = pair.map(|each| each.copies.clone()).concat();
    copies.sort();
    let pairing = Pairing {
        id: content_id("p", &texts),
        sentences: both.map(|each| each.sentence.id.clone()),
        texts: [
            in_terms_of(one, other, vocabulary),
            in_terms_of(other, one, vocabulary),
        ],
        copies,
        rules: nearest_rules(both).map(|rules| rules.map(|rule| rule.id.clone())),
        ground,
        difference,
        closeness: (nearness.closeness * 100.0).round() as u8,
        probability: 0,
        judge: String::new(),
    };
    Some(Question {
        pairing,
        prior: prior(both, nearness, ground),
    })
}

/// A statement's place, and its closeness to another.
type Near = (usize, f32);

struct Search<'a> {
    all: &'a [Candidate<'a>],
    index: &'a Index<'a>,
    vectors: Vec<Vector>,
    vocabulary: &'a Vocabulary,
}

impl Search<'_> {
    fn cosine(&self, [one, other]: [usize; 2]) -> f32 {
        self.vectors[one].cosine(&self.vectors[other])
    }

    fn closeness(&self, pair: [usize; 2]) -> f32 {
        let [one, other] = pair.map(|at| &self.all[at].topic);
        // A short statement can contradict one clause of a long one.
        let shared = f32::max(
            self.index.rare_share(one, other),
            self.index.rare_share(other, one),
        );
        let cosine = self.cosine(pair);
        cosine + BY_WORDS * (shared - cosine)
    }

    /// The nearest of some statements to one, the nearest first.
    fn nearest(&self, own: usize, others: Vec<usize>) -> Vec<Near> {
        let by_closeness = |a: &Near, b: &Near| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        let others = others.into_iter();
        let mut near = Vec::from_iter(others.map(|other| (other, self.cosine([own, other]))));
        near.sort_by(by_closeness);
        near.truncate(COMPARED);
        for (other, closeness) in &mut near {
            *closeness = self.closeness([own, *other]);
        }
        near.sort_by(by_closeness);
        near
    }

    /// The nearest in its own document, and in the others.
    fn neighbours(&self, own: usize, shortlist: Vec<usize>) -> [Vec<Near>; 2] {
        let document = |at: usize| &self.all[at].statement.sentence.doc;
        let (at_home, elsewhere) = shortlist
            .into_iter()
            .partition(|&other| document(other) == document(own));
        [at_home, elsewhere].map(|others| self.nearest(own, others))
    }

    /// A statement's pairs with its nearest few. `neighbours` are every statement's.
    fn pairs(&self, own: usize, neighbours: &[[Vec<Near>; 2]]) -> Vec<([usize; 2], Nearness)> {
        let mut pairs = Vec::new();
        let limits = [NEAREST_AT_HOME, NEAREST_ELSEWHERE];
        for (place, (most, least_closeness)) in limits.into_iter().enumerate() {
            let near = neighbours[own][place].iter();
            let near = near.take_while(|(_, closeness)| *closeness >= least_closeness);
            let open = near.filter(|(other, _)| {
                let pair = [own.min(*other), own.max(*other)];
                !is_settled(pair.map(|at| &self.all[at].statement), self.vocabulary)
            });
            for (rank, &(other, closeness)) in open.take(most).enumerate() {
                let theirs = neighbours[other][place].iter();
                let their_rank = theirs.take_while(|(_, each)| *each > closeness).count();
                let ranks = [rank.min(their_rank), rank.max(their_rank)];
                pairs.push((
                    [own.min(other), own.max(other)],
                    Nearness { closeness, ranks },
                ));
            }
        }
        pairs
    }
}

/// In the order of the text. `embed` is not called for a policy in which nothing is opposed.
pub fn questions(policy: &Policy, embed: Embed) -> Result<Vec<Question>> {
    let all = candidates(policy);
    let index = Index::new(all.iter().map(|each| &each.topic).enumerate());
    let shortlist = |own: usize| {
        index.shortlist(&all[own].topic, |other| {
            other != own && may_disagree(&all[own].statement, &all[other].statement)
        })
    };
    if (0..all.len()).all(|own| shortlist(own).is_empty()) {
        return Ok(Vec::new());
    }
    // A sentence often leaves its topic to its heading. A title says nothing of one sentence.
    let in_place =
        |each: &Candidate| match each.statement.heading.filter(|own| own.parent.is_some()) {
            Some(heading) if !each.text.starts_with(&heading.text) => {
                format!("{}: {}", heading.text, each.text)
            }
            _ => each.text.clone(),
        };
    let texts = Vec::from_iter(all.iter().map(in_place));
    let search = Search {
        vectors: embed(&Vec::from_iter(texts.iter().map(String::as_str)))?,
        all: &all,
        index: &index,
        vocabulary: &policy.vocabulary,
    };
    let each = || (0..all.len()).into_par_iter();
    let neighbours: Vec<_> = each()
        .map(|own| search.neighbours(own, shortlist(own)))
        .collect();
    let mut pairs: Vec<_> = each()
        .flat_map_iter(|own| search.pairs(own, &neighbours))
        .collect();
    pairs.sort_unstable_by_key(|(pair, nearness)| (*pair, nearness.ranks));
    pairs.dedup_by_key(|(pair, _)| *pair);
    let asked = pairs.into_par_iter().filter_map(|(pair, nearness)| {
        question(pair.map(|at| &all[at]), nearness, &policy.vocabulary)
    });
    let mut asked: Vec<(usize, Question)> =
        asked.collect::<Vec<_>>().into_iter().enumerate().collect();
    asked.retain(|(_, question)| question.prior >= LEAST_PRIOR);
    asked.sort_by(|a, b| b.1.prior.total_cmp(&a.1.prior));
    asked.truncate(PAIRS_A_BUILD + all.len() / STATEMENTS_A_PAIR);
    asked.sort_by_key(|(place, _)| *place);
    Ok(asked.into_iter().map(|(_, question)| question).collect())
}
