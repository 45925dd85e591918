//! A check that needs no model, and that every reader's frames pass through: words that no frame accounts for limit or
//! hold a permit.

use std::ops::Range;

use super::doubt::Doubt;
use super::exclusive::first_limit;
use super::objects::noun_phrase;
use super::qualifiers::{is_harmless, is_harmless_aside, starts_typed};
use super::words::Words;
use crate::frames::{Argument, Force, Frame, Key};
use crate::lexicon::{self, list};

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
                || lexicon::is_participle(word)
                || word.contains('-') && word.len() > 3;
            self.is_free(at)
                && describes
                && !list("function-words").has(word)
                && !list("determiners").has(word)
                && !list("words-of-force").has(word)
                && !list("harmless").has(word)
                && !list("not-modifiers").has(word)
        };
        let is_pronoun =
            |at: usize| list("pronouns").has(words.at(at)) || ["we", "you"].contains(&words.at(at));
        while start > 0 && !is_pronoun(start) {
            start = match start.checked_sub(2) {
                _ if is_modifier(start - 1) && !list("determiners").has(words.at(start)) => {
                    start - 1
                }
                Some(first)
                    if words.before(start) == "and"
                        && is_modifier(first)
                        && (!lexicon::is_noun(words.at(first))
                            || words.at(first).ends_with("ed")) =>
                {
                    first
                }
                _ => break,
            };
        }
        if words.at(end) == "of" && self.is_free(end) {
            let mut run = self.end_of_run(end);
            // Another frame may quote the noun that the phrase is about.
            if let Some(noun) = noun_phrase(words, end + 1) {
                run = run.max(noun.end);
            }
            let stop = (end + 1..run).find(|&at| {
                list("prepositions").has(words.at(at)) && words.at(at) != "of"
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
                && !self.opens_message(at)
                && (list("relative-words").has(words.at(at))
                    || words.at(at) == "not" && Some(at) > self.action);
            let typed = starts_typed(words, at).filter(|&length| length > 1);
            let opener = list("limit-openers")
                .prefix_of(rest)
                .or(list("need-openers").prefix_of(rest))
                .or((self.opens_aside(at)
                    || self.opens_case(at)
                    || self.opens_place_or_leave(at)
                    || self.opens_qualification(at))
                .then_some(1));
            if opener.is_none() && !narrows_name && typed.is_none() {
                continue;
            }
            let run = self.end_of_run(at);
            // The last word of "in port by" belongs to the quotation that follows.
            let dangles = run > at + 2 && list("prepositions").has(words.before(run));
            let end = (run - usize::from(dangles)).max(at + typed.unwrap_or(0));
            let is_idiom = (at.saturating_sub(3)..=at).any(|start| {
                let rest = &words.forms[start..];
                list("harmless")
                    .prefix_of(rest)
                    .or(list("harmless-openers").prefix_of(rest))
                    .is_some_and(|length| length > 1 && start + length > at)
            });
            // A bare opener belongs to the quotation that follows it.
            let is_bare = !self.opens_case(at)
                && end
                    <= at
                        + opener.unwrap_or(1)
                        + usize::from(list("determiners").has(words.at(end - 1)));
            if !is_idiom && !is_bare && !is_harmless(&words.forms[at..end]) {
                self.taken[at..end].fill(true);
                found.push(self.limit(at..end));
            }
        }
        // "Weather permitting" ends with its mark.
        for at in (1..words.len())
            .filter(|&at| list("closing-limits").has(words.at(at)) && words.is_pause(at + 1))
        {
            let start = (0..at)
                .rfind(|&before| words.is_pause(before))
                .map_or(0, |pause| pause + 1);
            let is_quoted = permit.arguments.iter().any(|argument| {
                argument.key.narrows() && argument.overlaps(self.unit, words.span(start..at + 1))
            });
            found.extend((!is_quoted).then(|| self.limit(start..at + 1)));
        }
        found
    }

    fn limit(&self, words: Range<usize>) -> Argument {
        Argument {
            key: Key::If,
            unit: self.unit,
            span: self.words.span(words),
            probability: 1.0,
        }
    }

    /// Whether a condition with no "if" opens a clause here: "Should the pump fail," or "In that case,".
    fn opens_case(&self, at: usize) -> bool {
        let words = self.words;
        let starts_clause =
            at == 0 || words.is_pause(at - 1) || ["and", "but"].contains(&words.before(at));
        let is_inverted = ["should", "were", "had"].contains(&words.at(at))
            && (at == 0
                || words.before(at) == ";"
                || list("contrast-openers").has(words.at(0)) && at <= 2)
            && self
                .action
                .is_some_and(|verb| (at..verb).any(|comma| words.at(comma) == ","));
        is_inverted
            || starts_clause
                && list("recalling-conditions")
                    .prefix_of(&words.forms[at..])
                    .is_some()
    }

    /// Whether the "that" of "tell the mate that they are leaving" stands here.
    fn opens_message(&self, at: usize) -> bool {
        let words = self.words;
        words.at(at) == "that"
            && ["they", "he", "she", "it", "you", "we"].contains(&words.at(at + 1))
            && self
                .action
                .is_some_and(|verb| list("telling-verbs").has(words.at(verb)))
    }

    /// Whether brackets open with a preposition here, as in "(with consent)", point to limits, or pick out some of the subjects.
    fn opens_aside(&self, at: usize) -> bool {
        let words = self.words;
        let points_to_limits = list("limit-labels")
            .occurs_in(&words.forms[at..self.end_of_run(at)])
            && !["no", "without"].contains(&words.at(at));
        let names_roles = Some(at) < self.action
            && words.at(at + 1) == "or"
            && lexicon::is_actor(&lexicon::singular(words.at(at)));
        words.before(at) == "("
            && (points_to_limits
                || (list("prepositions").has(words.at(at)) || names_roles)
                    && !is_harmless_aside(words.quote(at..self.end_of_run(at))))
    }

    /// Whether "from the head office" or "as the warden sees fit" starts here. A page of a website is no such place.
    fn opens_place_or_leave(&self, at: usize) -> bool {
        let words = self.words;
        if !["from", "at", "in", "on", "inside", "as"].contains(&words.at(at)) {
            return false;
        }
        let last = words.at(self.end_of_run(at) - 1);
        let is_anothers = list("articles").has(words.at(at + 1)) && list("leave-words").has(last);
        is_anothers || words.at(at) != "as" && list("places").has(&lexicon::singular(last))
    }

    /// Whether "by passing the test" starts here. Other means, such as "by writing to us", are only offered.
    fn opens_qualification(&self, at: usize) -> bool {
        let next = self.words.at(at + 1);
        self.words.at(at) == "by"
            && next.ends_with("ing")
            && lexicon::base_verb(next).is_some_and(|verb| list("qualifying-verbs").has(&verb))
    }

    /// A later clause that asks for approval, or for something first, whichever frame has its words.
    pub fn later_prerequisite(&self, permit: &Frame, others: &[Frame]) -> Option<Argument> {
        let (words, action) = (self.words, self.action?);
        let opens_clause = |at: &usize| {
            ["but", ";"].contains(&words.at(*at))
                || words.at(*at) == "and" && list("modals").has(words.at(at + 1))
        };
        let clause = (action..words.len()).find(opens_clause)? + 1..words.len();
        let forms = &words.forms[clause.clone()];
        let decides = |frame: &&Frame| matches!(frame.force, Force::Permit | Force::Deny);
        let mut quoted = others
            .iter()
            .filter(decides)
            .chain([permit])
            .flat_map(|frame| &frame.arguments);
        let is_read =
            quoted.any(|argument| argument.overlaps(self.unit, words.span(clause.clone())));
        let step =
            (0..forms.len()).find(|&at| list("prior-steps").prefix_of(&forms[at..]).is_some())?;
        // "But needs no approval" and "but approval is not needed"
        let mut near = forms.iter().take(step + 4);
        let is_waived = near.any(|word| ["no", "not", "without"].contains(&word.as_str()));
        (!is_read && !is_waived).then(|| self.limit(clause))
    }

    /// A permit that is whole before "in these cases:" holds only in the cases that its items list.
    pub fn announced_limit(&self) -> Option<Argument> {
        let words = self.words;
        let last = words
            .len()
            .checked_sub(1)
            .filter(|&last| words.at(last) == ":")?;
        let start = (self.action?..last)
            .rev()
            .take_while(|&at| self.is_free(at))
            .last()?;
        let opens = |at: &usize| {
            list("prepositions").has(words.at(*at)) || list("limit-openers").has(words.at(*at))
        };
        let opener = (start..last).find(opens)?;
        let announces = |at: usize| {
            ["list-announcers", "demonstratives", "limit-openers"]
                .iter()
                .any(|name| list(name).has(words.at(at)))
        };
        (words.before(last) == "by" || (opener..last).any(announces))
            .then(|| self.limit(opener..last))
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
        Some(if key == Key::Action {
            first_limit(permit).unwrap_or(key)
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
        let is_past = |at: usize| {
            ["was", "were"].contains(&words.at(at))
                && list("words-of-force").has(words.at(at + 1))
                && self.is_free(at)
        };
        let is_tag = |at: usize| {
            ["[", "("].contains(&words.before(at))
                && ["]", ")"].contains(&words.at(at + 1))
                && (list("status-words").has(words.at(at)) || list("repeal-tags").has(words.at(at)))
                && (at == 1 || words.before(at) == "[")
        };
        let is_vaguely_limited = |at: usize| {
            ["limited", "restricted"].contains(&words.at(at))
                && list("finite-verbs").has(words.before(at))
                && words.at(at + 1) != "to"
        };
        // "At present, anyone can" reports a state of affairs.
        let reports = list("reporting-openers").prefix_of(&words.forms).is_some()
            && words.forms.iter().any(|word| word == "can");
        let is_believed = |at: usize| {
            words.at(at) == "that"
                && list("believing-verbs").has(words.before(at))
                && self.is_free(at)
        };
        if reports
            || clause.clone().any(is_believed)
            || self.action.is_some() && (0..words.len()).any(is_vaguely_limited)
        {
            return Some(Doubt::Unsure);
        } else if clause.clone().any(is_past) || (0..words.len()).any(is_tag) {
            return Some(Doubt::NotInForce(words.quote(0..words.len()).into()));
        }
        clause.any(negates).then_some(Doubt::Negated)
    }
}
