//! The subjects and resources that headings supply.

use super::references::{Candidate, Resolver};
use crate::extract::{Phrase, Reference, from_words};
use crate::lexicon::{self, list};
use crate::syntax::UNSTATED_SUBJECT;

impl Resolver<'_> {
    /// The nearest heading that names a role: "Tellers", "Duties of the Institute", "What pilots do".
    pub fn role_in_heading(&self, unit: usize) -> Option<Candidate> {
        self.source.document.headings(unit).find_map(|heading| {
            let text = self.source.document.units[heading]
                .text
                .split('(')
                .next()
                .unwrap_or_default()
                .trim_end_matches([' ', '.', ':']);
            let words: Vec<&str> = text.split(' ').collect();
            let lower: Vec<String> = words.iter().map(|word| word.to_lowercase()).collect();
            let is_topic = |word: &String| {
                list("duty-headings").has(word) || list("role-heading-words").has(word)
            };
            let (start, end) = match lower.iter().position(is_topic) {
                Some(at)
                    if lower
                        .get(at + 1)
                        .is_some_and(|next| ["of", "for"].contains(&next.as_str())) =>
                {
                    (at + 2, words.len())
                }
                Some(at) if at > 0 && at + 1 == words.len() => (0, at),
                _ if lower[0] == "if"
                    && lower.get(1).is_some_and(|next| next.starts_with("you")) =>
                {
                    (
                        lower.iter().position(|word| list("articles").has(word))? + 1,
                        words.len(),
                    )
                }
                _ if ["what", "how", "for", "when"].contains(&lower[0].as_str()) => {
                    let goes_on = |at: usize| {
                        words.get(at + 1).is_some_and(|next| {
                            from_words(next).is_actor && from_words(next).plural
                        })
                    };
                    let noun = (1..words.len())
                        .find(|&at| from_words(words[at]).is_actor && !goes_on(at))?;
                    let of_what = (noun + 2..words.len()).take_while(|&at| {
                        lower[noun + 1] == "of" && words[at].starts_with(char::is_uppercase)
                    });
                    (1, of_what.last().unwrap_or(noun) + 1)
                }
                _ => (0, words.len()),
            };
            let end = (start + 1..end)
                .find(|&at| list("prepositions").has(&lower[at]) && lower[at] != "of")
                .map_or(end, |_| if start == 0 { 0 } else { end });
            let names = words
                .get(start..end)?
                .join(" ")
                .replace(" and ", ",")
                .replace(" AND ", ",");
            let phrases: Vec<Phrase> = names
                .split(',')
                .map(from_words)
                .filter(|phrase| !phrase.words.is_empty())
                .collect();
            let is_owner = end > 0
                && lower[end - 1].contains('\'')
                && lower
                    .get(end)
                    .is_some_and(|topic| list("duty-headings").has(topic));
            let owns_duties = is_owner || start == 2 && list("duty-headings").has(&lower[0]);
            let is_role = |phrase: &Phrase| {
                phrase.reference == Reference::Name
                    && (phrase.is_actor && !list("not-resources").has(phrase.head())
                        || owns_duties
                        || phrase.plural
                            && ["er", "or", "ist", "ian"]
                                .iter()
                                .any(|ending| phrase.words.ends_with(ending))
                            && self.source.parsed[unit]
                                .passage
                                .text
                                .starts_with(UNSTATED_SUBJECT)
                        || self.is_short_for_role(phrase))
            };
            // A document's title names a role only in the plural: "Tellers", not "Claims Authority".
            if heading == 0 && start == 0 && !phrases.iter().all(|phrase| phrase.plural) {
                return None;
            }
            let phrases = if phrases.iter().all(is_role) {
                phrases
            } else {
                Some(from_words(&names.replace(',', " and ")))
                    .filter(|whole| whole.is_actor && is_role(whole) && !phrases[0].is_actor)
                    .into_iter()
                    .collect()
            };
            (!phrases.is_empty()).then_some(Candidate {
                phrases,
                unit: heading,
                rivals: Vec::new(),
            })
        })
    }

    fn is_short_for_role(&self, phrase: &Phrase) -> bool {
        self.long_names(&phrase.words)
            .any(|long| from_words(long).is_actor)
    }

    /// The nearest heading that is a plain name for a thing, or "Access to" one.
    pub fn thing_in_heading(&self, unit: usize) -> Option<Candidate> {
        self.source.document.headings(unit).find_map(|heading| {
            let text = self.source.document.units[heading]
                .text
                .split('(')
                .next()
                .unwrap_or_default();
            let words: Vec<&str> = text.split(' ').collect();
            let about = words
                .iter()
                .position(|word| ["to", "of", "for", "on"].contains(&word.to_lowercase().as_str()))
                .filter(|&at| {
                    at == 1
                        && (list("not-resources").has(&from_words(words[0]).words)
                            || lexicon::act_of(&words[0].to_lowercase()).is_some())
                });
            let names = words[about.map_or(0, |at| at + 1)..].join(" ");
            let parts: Vec<Phrase> = names
                .replace(" and ", ",")
                .split(',')
                .map(from_words)
                .collect();
            let phrases = if parts.iter().all(|part| part.plural) {
                parts
            } else {
                vec![from_words(&names)]
            };
            let is_thing = |phrase: &Phrase| {
                !phrase.words.is_empty()
                    && !phrase.is_actor
                    && phrase.words.split(' ').count() <= 5
                    && !list("bare-topics").has(&phrase.words)
                    && !list("not-resources").has(phrase.head())
                    && !list("question-words").occurs_in(&lexicon::words(&phrase.words))
            };
            let is_title = self.source.document.units[heading].parent.is_none() && heading == 0;
            (phrases.iter().all(is_thing) && (!is_title || phrases[0].plural)).then_some(
                Candidate {
                    phrases,
                    unit: heading,
                    rivals: Vec::new(),
                },
            )
        })
    }
}
