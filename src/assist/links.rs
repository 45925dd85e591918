//! Links between terms that a model gives. One passes permits only if the sentence that it cites can state it.

use crate::document::Document;
use crate::extract::{Definition, from_words};
use crate::frames::{Frame, may_link};
use crate::lexicon;

pub(super) struct Link {
    first: String,
    second: String,
    is_same: bool,
}

impl Link {
    pub fn parse(statement: &str) -> Option<Self> {
        let same = statement.split_once(" is the same as ");
        let (first, second) = same
            .or_else(|| statement.split_once(" is a kind of "))
            .filter(|_| !statement.contains(" | "))?;
        let [first, second] = [first, second].map(|words| from_words(words).words);
        (!first.is_empty() && !second.is_empty()).then_some(Self {
            first,
            second,
            is_same: same.is_some(),
        })
    }
}

/// What a stored link defines. `cited` is its unit, with the built-in reader's frames there.
pub fn definitions(
    statement: &str,
    document: &Document,
    cited: Option<(usize, &[Frame])>,
) -> Option<Definition> {
    let Link {
        first,
        second,
        is_same,
    } = Link::parse(statement)?;
    let is_pronoun = |term: &String| term == "we" || term == "you";
    let is_stated = cited.is_some_and(|(unit, built_in)| {
        let near = [unit].into_iter().chain(document.ancestors(unit).take(1));
        let words: Vec<String> = near
            .flat_map(|each| lexicon::words(&document.units[each].text))
            .map(|word| lexicon::singular(word.trim_end_matches("'s")))
            .collect();
        let is_there = |term: &String| {
            is_pronoun(term)
                || lexicon::words(term)
                    .iter()
                    .all(|word| words.contains(&lexicon::singular(word)))
        };
        // No sentence of a handbook says that it speaks to employees.
        let is_reader = second == "you" && !is_same && lexicon::list("readers").has(&first);
        (is_there(&first) || is_reader)
            && is_there(&second)
            && (is_pronoun(&first) || is_pronoun(&second) || may_link(document, unit, built_in))
    });
    Some(match (is_same && is_stated, is_pronoun(&second)) {
        (true, true) => Definition::Alias {
            short: second,
            long: first,
        },
        (true, false) => Definition::Alias {
            short: first,
            long: second,
        },
        (false, _) => Definition::Beneath {
            narrower: first,
            broader: second,
            sure: is_stated,
        },
    })
}
