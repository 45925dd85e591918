//! Two checks that need no model, and that every reader's frames pass through: words that no frame accounts for limit or
//! hold a permit, and a word of prohibition outside every prohibition leaves its sentence unread.

use std::ops::Range;

use super::doubt::Doubt;
use super::qualifiers::{is_harmless, starts_typed};
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

/// Whether a text has a word of prohibition.
pub fn forbids(text: &str) -> bool {
    !cues(&Words::of(text)).is_empty()
}

/// Where the words of prohibition start.
fn cues(words: &Words) -> Vec<usize> {
    let opens_clause = |at: usize| at == 0 || [";", ":", "please", "—"].contains(&words.before(at));
    // "May not be aware" and "will not work" tell what is so.
    let is_stative = |after: usize| {
        let verb = (after..after + 2)
            .find(|&at| {
                !words.at(at).ends_with("ly") && words.at(at) != "always"
                    || lexicon::is_verb(words.at(at))
            })
            .unwrap_or(after);
        let next = words.at(verb + 1);
        let is_participle =
            lexicon::base_verb(next).is_some_and(|base| base != next || next.ends_with(['t', 'd']));
        let is_passive =
            words.at(verb) == "be" && is_participle && !list("stative-words").has(next);
        list("stative-words").has(words.at(verb)) && !is_passive
    };
    let is_cue = |&at: &usize| {
        let rest = &words.forms[at..];
        let disclaims = rest
            .iter()
            .take(7)
            .any(|word| list("disclaimed-words").has(word))
            && list("modals").has(words.at(at));
        if disclaims {
            return false;
        } else if let Some(length) = list("prohibition-cues").prefix_of(rest) {
            return words.at(at + length) != "only";
        } else if let Some(length) = list("negated-modals").prefix_of(rest) {
            return words.at(at + length) != "only" && !is_stative(at + length);
        } else if !opens_clause(at) {
            return false;
        } else if let Some(length) = list("forbidding-commands").prefix_of(rest) {
            return !is_stative(at + length);
        }
        let has_modal = rest.iter().take(12).any(|word| list("modals").has(word));
        let is_sign = rest.len() < 10
            && words.at(at + 1).ends_with("ing")
            && !list("finite-verbs").occurs_in(rest);
        ["no", "nobody", "neither", "only"].contains(&words.at(at)) && has_modal
            || words.at(at) == "no" && is_sign
    };
    (0..words.len()).filter(is_cue).collect()
}

/// Whether a unit has a word of prohibition that none of its frames accounts for. `is_exclusive` says that it gave an "only".
pub fn loses_prohibition(words: &Words, unit: usize, frames: &[Frame], is_exclusive: bool) -> bool {
    let mut cues = cues(words);
    cues.retain(|&cue| {
        !is_exclusive
            || !list("exclusive-words").occurs_in(&words.forms[cue..words.len().min(cue + 2)])
    });
    let places = |frame: &Frame, wanted: &dyn Fn(Key) -> bool| -> Vec<Range<usize>> {
        let own = frame
            .arguments
            .iter()
            .filter(|argument| argument.unit == unit && wanted(argument.key));
        own.map(|argument| words.within(argument.span)).collect()
    };
    let is_quoted = |cue: usize| {
        frames
            .iter()
            .flat_map(|frame| places(frame, &|_| true))
            .any(|range| range.contains(&cue))
    };
    let forbidding = || {
        frames.iter().filter(|frame| {
            matches!(
                frame.force,
                Force::Deny | Force::Separates | Force::Exempts | Force::Voids
            ) || !frame.only.is_empty()
        })
    };
    let is_in_clause = |cue: usize| {
        let is_break = |at: &usize| words.at(*at) == ";" && cues.len() > 1;
        let clause = (0..cue).rfind(is_break).unwrap_or(0)
            ..(cue..words.len()).find(is_break).unwrap_or(words.len());
        forbidding().any(|frame| {
            let actions = places(frame, &|key| key == Key::Action);
            actions.is_empty() || actions.iter().any(|action| clause.contains(&action.start))
        })
    };
    let is_supposed = |cue: usize| {
        (0..cue)
            .rev()
            .take_while(|&at| !words.is_pause(at))
            .any(|at| list("hypothetical-words").has(words.at(at)))
    };
    cues.iter()
        .any(|&cue| !is_quoted(cue) && !is_in_clause(cue) && !is_supposed(cue))
}

/// The words of one unit that a permit rests on, and which of them frames account for.
pub struct Account<'a> {
    words: &'a Words<'a>,
    unit: usize,
    taken: Vec<bool>,
    /// The first word of the permit's action, if that is in this unit.
    action: Option<usize>,
}

impl<'a> Account<'a> {
    /// `others` are the frames of the same unit.
    pub fn new(words: &'a Words<'a>, unit: usize, permit: &Frame, others: &[Frame]) -> Self {
        let own = |argument: &&Argument| argument.unit == unit;
        let action = permit
            .all(Key::Action)
            .find(own)
            .map(|action| words.within(action.span).start);
        let all = || others.iter().flat_map(|frame| &frame.arguments).filter(own);
        let first_name = all()
            .filter(|argument| !argument.key.narrows() && argument.key != Key::Despite)
            .map(|argument| argument.span.start)
            .min();
        // A condition that opens the sentence governs all of it, whichever frame has it.
        let is_fronted = |argument: &&Argument| {
            matches!(argument.key, Key::If | Key::Unless) && Some(argument.span.start) < first_name
        };
        let mut taken = vec![false; words.len()];
        for argument in all()
            .filter(|argument| !is_fronted(argument))
            .chain(permit.arguments.iter().filter(own))
        {
            taken[words.within(argument.span)].fill(true);
        }
        Self {
            words,
            unit,
            taken,
            action,
        }
    }

    fn is_free(&self, at: usize) -> bool {
        self.taken.get(at) == Some(&false)
    }

    /// Where the free words from here on reach a pause, a modal or a frame's quotation.
    fn end_of_run(&self, start: usize) -> usize {
        let is_verb_phrase =
            |at: usize| Some(at) < self.action && list("modals").has(self.words.at(at));
        (start + 1..)
            .find(|&at| !self.is_free(at) || self.words.is_pause(at) || is_verb_phrase(at))
            .unwrap_or(start + 1)
    }

    /// Widens a subject or resource by the modifiers and the "of" phrase that its quotation left out.
    pub fn complete_name(&mut self, name: &mut Argument) {
        let words = self.words;
        let Range { mut start, mut end } = words.within(name.span);
        let is_modifier = |at: usize| {
            let word = words.at(at);
            let describes = lexicon::is_adjective(word)
                || word.ends_with("ed") && lexicon::base_verb(word).is_some()
                || word.contains('-') && word.len() > 3;
            self.is_free(at)
                && describes
                && !list("function-words").has(word)
                && !list("determiners").has(word)
                && !list("words-of-force").has(word)
                && !list("harmless").has(word)
                && !list("not-modifiers").has(word)
        };
        while start > 0 && !list("pronouns").has(words.at(start)) {
            start = match start.checked_sub(2) {
                _ if is_modifier(start - 1) && !list("determiners").has(words.at(start)) => {
                    start - 1
                }
                Some(first)
                    if words.before(start) == "and"
                        && is_modifier(first)
                        && !lexicon::is_noun(words.at(first)) =>
                {
                    first
                }
                _ => break,
            };
        }
        if words.at(end) == "of" && self.is_free(end) {
            let run = self.end_of_run(end);
            let stop = (end + 1..run).find(|&at| {
                list("prepositions").has(words.at(at))
                    || list("limit-openers").has(words.at(at))
                    || list("finite-verbs").has(words.at(at))
            });
            end = Some(stop.unwrap_or(run))
                .filter(|&stop| stop > end + 1 && starts_typed(words, end).is_none())
                .unwrap_or(end);
        }
        self.taken[start..end].fill(true);
        name.span = words.span(start..end);
    }

    /// The limits that open with a closed-class word, or are times or amounts, and that no frame has.
    pub fn stray_limits(&mut self, permit: &Frame) -> Vec<Argument> {
        let words = self.words;
        let names = permit.arguments.iter().filter(|argument| {
            argument.unit == self.unit && matches!(argument.key, Key::Subject | Key::Resource)
        });
        let name_ends: Vec<usize> = names.map(|name| words.within(name.span).end).collect();
        let mut found = Vec::new();
        for at in 0..words.len() {
            if !self.is_free(at) {
                continue;
            }
            let rest = &words.forms[at..];
            let narrows_name = name_ends.contains(&at)
                && (list("relative-words").has(words.at(at))
                    || words.at(at) == "not" && Some(at) > self.action);
            let typed = starts_typed(words, at).filter(|&length| length > 1);
            let opener = list("limit-openers").prefix_of(rest);
            if opener.is_none() && !narrows_name && typed.is_none() {
                continue;
            }
            let end = self.end_of_run(at).max(at + typed.unwrap_or(0));
            let is_idiom = (at.saturating_sub(3)..=at).any(|start| {
                let rest = &words.forms[start..];
                list("harmless")
                    .prefix_of(rest)
                    .or(list("harmless-openers").prefix_of(rest))
                    .is_some_and(|length| length > 1 && start + length > at)
            });
            // A bare opener belongs to the quotation that follows it.
            let is_bare = end
                <= at
                    + opener.unwrap_or(1)
                    + usize::from(list("determiners").has(words.at(end - 1)));
            if !is_idiom && !is_bare && !is_harmless(&words.forms[at..end]) {
                self.taken[at..end].fill(true);
                found.push(Argument {
                    key: Key::If,
                    unit: self.unit,
                    span: words.span(at..end),
                    probability: 1.0,
                });
            }
        }
        found
    }

    /// The key that a free "only" makes exclusive, by what it stands before.
    pub fn exclusive_key(&self, permit: &Frame) -> Option<Key> {
        let words = self.words;
        let only = (0..words.len()).find(|&at| {
            self.is_free(at) && list("only-words").has(words.at(at)) && words.before(at) != "not"
        })?;
        let own = || {
            permit.arguments.iter().filter(|argument| {
                argument.unit == self.unit && Key::EXCLUSIVE.contains(&argument.key)
            })
        };
        let next = own()
            .filter(|argument| words.within(argument.span).start > only)
            .min_by_key(|argument| argument.span);
        let before = || own().find(|argument| words.within(argument.span).end == only);
        let key = next
            .filter(|next| words.within(next.span).start <= only + 4)
            .or_else(before)?
            .key;
        let limit = || {
            [Key::Purpose, Key::If, Key::Recipient]
                .into_iter()
                .find(|&key| permit.has(key))
        };
        Some(if key == Key::Action {
            limit().unwrap_or(key)
        } else {
            key
        })
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let words = self.words;
        let before = (0..self.action.unwrap_or(words.len())).rev();
        let mut clause = before.take_while(|&at| {
            !["but", ";", ",", ":", "however"].contains(&words.at(at)) || at + 1 == words.len()
        });
        let negates = |at: usize| {
            let is_idiom = words.at(at + 1) == "only"
                || words.forms[at..].iter().take(4).any(|word| {
                    ["but", "except", "than", "limited", "obligation", "obliged"]
                        .contains(&word.as_str())
                });
            self.is_free(at) && list("negations").has(words.at(at)) && !is_idiom
        };
        clause.any(negates).then_some(Doubt::Negated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_of_prohibition_are_told_from_other_negations() {
        for text in [
            "Do not keep keys here, including spares.",
            "Nets may not be sold.",
            "Note: never dive alone.",
            "No smoking.",
            "Only mates can sign.",
        ] {
            assert!(forbids(text), "{text}");
        }
        for text in [
            "You may not be aware of it.",
            "Don't hesitate to ask.",
            "The pump will not work.",
            "Cooks do not need a pass.",
        ] {
            assert!(!forbids(text), "{text}");
        }
    }
}
