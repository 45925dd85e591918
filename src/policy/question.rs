//! A fact as the question that an enforcement point must answer.

use serde::{Serialize, Serializer};

use super::condition::{Fact, FactKind};
use crate::lexicon::{self, list};

impl Fact {
    /// The document's words, made into a question. It is for people, and no part of the fact's id.
    pub fn question(&self) -> String {
        let (text, words) = (&self.text, lexicon::words(&self.text));
        let first = words.first().map_or("", String::as_str);
        let is_clause = ["modals", "finite-verbs"]
            .iter()
            .any(|name| list(name).occurs_in(&words))
            || ["you", "they", "we", "it"].contains(&first);
        let opens = |name: &str| list(name).prefix_of(&words).is_some();
        match self.kind {
            FactKind::Ownership => "Is the resource the subject's own?".into(),
            FactKind::Scope => format!("Say {text}."),
            FactKind::Boolean if opens("relative-words") => format!("Is this one {text}?"),
            FactKind::Boolean
                if opens("prepositions")
                    || opens("limit-openers")
                    || ["as", "using", "via"].contains(&first) =>
            {
                format!("Is it done {text}?")
            }
            FactKind::Boolean if is_clause => format!("Is it true that {text}?"),
            FactKind::Boolean if lexicon::is_participle(first) => format!("Is it {text}?"),
            FactKind::Boolean => format!("Is this met: {text}?"),
            _ => format!("What is {text}?"),
        }
    }
}

/// Each fact with its `question`.
pub fn with_questions<S: Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Asked<'a> {
        #[serde(flatten)]
        fact: &'a Fact,
        question: String,
    }
    serializer.collect_seq(facts.iter().map(|fact| Asked {
        fact,
        question: fact.question(),
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_question_follows_the_grammar_of_its_words() {
        for (words, question) in [
            ("the tide is out", "Is it true that the tide is out?"),
            ("in the chart room", "Is it done in the chart room?"),
            ("that they manage", "Is this one that they manage?"),
            ("approved by the mate", "Is it approved by the mate?"),
            ("mate's consent", "Is this met: mate's consent?"),
        ] {
            assert_eq!(Fact::named(FactKind::Boolean, words).question(), question);
        }
        assert_eq!(
            Fact::amount("euros").question(),
            "What is the amount in euros?"
        );
    }
}
