//! What `means` and `same` frames say of terms.

use super::belief::{self, Belief};
use super::statement::{Bearing, Definition, Extracted, Phrase, Reference, Surrounding, Target};
use super::text::Text;
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};
use crate::policy::Condition;

/// A longer phrase explains a term, and is none itself.
const LONGEST_TERM: usize = 7;

fn is_term(phrase: &Phrase) -> bool {
    !matches!(phrase.reference, Reference::Any | Reference::Pronoun)
        && phrase.words.split(' ').count() <= LONGEST_TERM
}

pub fn definitions(text: &Text, unit: usize, frame: &Frame) -> Vec<Definition> {
    let mut terms: Vec<Phrase> = text.phrases(
        unit,
        frame
            .all(Key::Subject)
            .filter(|term| is_spoken_of(text, term, frame)),
    );
    terms.retain(is_term);
    let excluded = text.phrases(unit, frame.all(Key::Except));
    if is_negated(text, unit, frame) {
        return Vec::new();
    }
    let is_sure = belief::in_frame(frame) == Belief::Sure && !frame.has(Key::If);
    // A short name in brackets is for the words just before it.
    let bracketed = frame.all(Key::Subject).find(|term| {
        frame.force == Force::Same && text.words[term.unit].before(text.place(term).1.start) == "("
    });
    let named = bracketed.and_then(|term| {
        frame
            .all(Key::Resource)
            .filter(|long| long.unit == term.unit && long.span < term.span)
            .last()
    });
    let members: Vec<(Phrase, bool)> = frame
        .all(Key::Resource)
        .filter(|member| named.is_none_or(|named| named == *member))
        .flat_map(|member| {
            let sure = is_sure
                && member.probability >= belief::SURE_NAME
                && stands_alone(text, member, frame);
            text.phrases(unit, [member].into_iter())
                .into_iter()
                .filter(is_term)
                .map(move |phrase| (phrase, sure))
        })
        .collect();
    let mut found = Vec::new();
    if frame.force == Force::Means && frame.all(Key::Subject).any(|term| is_defined(text, term)) {
        let names = terms
            .iter()
            .filter(|term| !matches!(term.reference, Reference::Author | Reference::Reader));
        found.extend(names.map(|term| Definition::Term(term.words.clone())));
    }
    for term in &terms {
        let is_party = matches!(term.reference, Reference::Author | Reference::Reader);
        for (member, sure) in members
            .iter()
            .filter(|(member, _)| member.words != term.words)
        {
            let (name, other) = (term.words.clone(), member.words.clone());
            let is_one_thing = frame.force == Force::Same && members.len() == 1
                || term.reference == Reference::Author && members.len() == 1;
            found.push(match member.reference {
                Reference::Author | Reference::Reader if is_one_thing => Definition::Alias {
                    short: other,
                    long: name,
                },
                // Two short names for one common noun would otherwise become one term.
                _ if is_one_thing
                    && (is_party && !frame.disputed || *sure && !is_common_noun(member, term))
                    && !is_generic(member) =>
                {
                    Definition::Alias {
                        short: name,
                        long: other,
                    }
                }
                _ => Definition::Beneath {
                    narrower: other,
                    broader: name,
                    sure: *sure && !is_generic(member),
                },
            });
        }
        found.extend(excluded.iter().map(|other| Definition::NotBeneath {
            narrower: other.words.clone(),
            broader: term.words.clone(),
        }));
    }
    // ("we" or "the Museum") gives the party another name, even where the long one is no term.
    let party = terms
        .iter()
        .find(|term| matches!(term.reference, Reference::Author | Reference::Reader));
    let name = terms
        .iter()
        .find(|term| !matches!(term.reference, Reference::Author | Reference::Reader));
    if let Some((party, name)) = party.zip(name) {
        found.insert(
            0,
            Definition::Alias {
                short: party.words.clone(),
                long: name.words.clone(),
            },
        );
    }
    found
}

/// Where a role is defined as only some of those whom its word names ("a pilot" is "a pilot who holds a licence"), that
/// limits its permits.
pub fn narrowed_role(words: &Words, sentence: &str, found: &Extracted) -> Option<Surrounding> {
    let narrows = |term: &String| {
        let repeats = |at: usize| {
            let next = words.at(at + 1);
            // "The customer who signs" and "any user who logs in" only say who the parties are.
            lexicon::singular(words.at(at)) == *term
                && !["the", "any", "each"].contains(&words.before(at))
                && (list("relative-words").has(next) || ["with", "holding", "aged"].contains(&next))
        };
        lexicon::is_actor(term) && (0..words.len()).any(repeats)
    };
    let role = found
        .definitions
        .iter()
        .find_map(|definition| match definition {
            Definition::Term(term) if narrows(term) => Some(term),
            _ => None,
        })?;
    Some(Surrounding {
        bearing: Bearing::Limits(Condition::named(sentence.trim_end_matches('.'))),
        target: Target::Role(role.clone()),
        sure: true,
    })
}

/// In `when we say "Service"`, "we" speaks and is not defined.
fn is_spoken_of(text: &Text, term: &Argument, frame: &Frame) -> bool {
    let (words, range) = text.place(term);
    let is_marked = ["\"", "(", "'"].contains(&words.before(range.start));
    is_marked
        || !["we", "you"].contains(&words.at(range.start))
        || frame.all(Key::Subject).count() == 1
}

fn is_common_noun(long: &Phrase, short: &Phrase) -> bool {
    [long, short]
        .iter()
        .all(|name| !name.words.contains(' ') && lexicon::is_word(&name.words))
}

/// "Any person" says nothing of who falls under a term.
fn is_generic(member: &Phrase) -> bool {
    list("generic-nouns").has(&member.words)
}

/// Whether the document gives the term a meaning of its own, and does not merely list what it includes.
fn is_defined(text: &Text, term: &Argument) -> bool {
    let (words, range) = text.place(term);
    let is_marked =
        text.document.units[term.unit].marked_term.is_some() || words.before(range.start) == "\"";
    is_marked
        || list("defining-words").occurs_in(&words.forms[range.end..words.len().min(range.end + 4)])
}

/// Whether no words follow a member that might narrow it, as in "pilots with a licence".
fn stands_alone(text: &Text, member: &Argument, frame: &Frame) -> bool {
    let (words, range) = text.place(member);
    let next = (range.end..)
        .find(|&at| words.at(at) != "\"")
        .unwrap_or(range.end);
    let precedes_term = frame
        .all(Key::Subject)
        .any(|term| term.unit == member.unit && term.span > member.span);
    let narrows = list("relative-words").has(words.at(next))
        || list("prepositions").has(words.at(next))
        || list("limit-openers").has(words.at(next)) && !frame.has(Key::Except);
    let is_participle = words.at(next).ends_with("ed")
        || words.at(next).ends_with("ing") && !["including", "excluding"].contains(&words.at(next));
    !narrows && (!is_participle || precedes_term && words.at(next) == "called")
}

/// Whether a negation stands before one of its terms, and no `except` accounts for it.
fn is_negated(text: &Text, unit: usize, frame: &Frame) -> bool {
    let words = &text.words[unit];
    let names = frame
        .arguments
        .iter()
        .filter(|argument| argument.unit == unit && !argument.key.narrows());
    let end = names
        .map(|argument| words.within(argument.span).end)
        .max()
        .unwrap_or(0);
    // "Cooks are not crew" puts nobody beneath anything, whatever else its frame quotes.
    let verb = (0..words.len()).find(|&at| {
        list("finite-verbs").has(words.at(at)) || list("defining-verbs").has(words.at(at))
    });
    let precedes = |verb: usize| {
        frame
            .all(Key::Resource)
            .any(|member| member.unit == unit && words.within(member.span).end <= verb)
    };
    if verb.is_some_and(|verb| words.at(verb + 1) == "not" && precedes(verb)) {
        return true;
    }
    let negates = |words: &Words, at: usize| {
        list("negations").has(words.at(at))
            && !["limited", "only", "restricted"].contains(&words.at(at + 1))
    };
    // The items after "Cargo does not include:" are no cargo.
    let negates_items = |term: &Argument| {
        let (lead_in, range) = text.place(term);
        text.document.units[unit].parent == Some(term.unit)
            && (range.end..lead_in.len())
                .rev()
                .take(5)
                .any(|at| negates(lead_in, at))
    };
    !frame.has(Key::Except)
        && ((0..end).any(|at| negates(words, at)) || frame.all(Key::Subject).any(negates_items))
}
