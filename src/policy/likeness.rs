//! How a wording that no document uses may still be meant for a term. All wordings here are folded.

use crate::lexicon::Lexicon;

/// The words before the first preposition, whose last is the head, and those after it.
fn core_and_tail<'a>(lexicon: &Lexicon, words: &'a [String]) -> (&'a [String], &'a [String]) {
    let joint = (1..words.len()).find(|&at| lexicon.list("prepositions").has(&words[at]));
    joint.map_or((words, &[]), |joint| (&words[..joint], &words[joint + 1..]))
}

fn is_subsequence(part: &[String], whole: &[String]) -> bool {
    let mut rest = whole.iter();
    part.iter().all(|word| rest.any(|other| other == word))
}

/// Whether the first is the second with more modifiers, however many.
pub fn modifies(lexicon: &Lexicon, narrower: &[String], broader: &[String]) -> bool {
    let head = |words| core_and_tail(lexicon, words).0.last();
    narrower != broader && head(narrower) == head(broader) && is_subsequence(broader, narrower)
}

/// Whether they are one name in two orders: "request for a refund" and "refund request".
pub fn is_reordering(lexicon: &Lexicon, one: &[String], other: &[String]) -> bool {
    let compound = |words: &[String]| {
        let (core, tail) = core_and_tail(lexicon, words);
        let is_plain = words
            .get(core.len())
            .is_none_or(|joint| joint == "of" || joint == "for");
        is_plain.then(|| [tail, core].concat())
    };
    // Every term is asked, and few share a word.
    one.first().is_none_or(|first| other.contains(first))
        && compound(one).is_some_and(|compound_of_one| Some(compound_of_one) == compound(other))
}

/// Whether a request's words are probably short for a term, or name something made of it: "safety feature" for "safety
/// feature of the dock", and "key file" for "key". Only prohibitions may pass that way.
pub fn is_likely(lexicon: &Lexicon, asked: &[String], term: &[String]) -> bool {
    let (core, _) = core_and_tail(lexicon, term);
    let is_short_for = modifies(lexicon, term, asked) && (asked.len() > 1 || asked == core);
    is_short_for || !term.is_empty() && asked.windows(term.len()).any(|run| run == term)
}
