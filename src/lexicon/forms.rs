//! The base forms of words, by the dictionary and a lexicon's lists.

use super::{Lexicon, has_class, is_adjective, is_noun, wordnet};

impl Lexicon {
    pub fn is_verb(&self, word: &str) -> bool {
        let prefixed = || {
            ["re-", "pre-", "de-", "un-", "co-", "re", "un", "de"]
                .iter()
                .filter_map(|prefix| word.strip_prefix(prefix))
        };
        has_class(word, 'v')
            || self.list("verbs").has(word)
            || prefixed().any(|stem| stem.len() > 3 && has_class(stem, 'v'))
    }

    /// The verb whose act a singular noun names: "delete" for "deletion".
    pub fn act_of(&self, noun: &str) -> Option<String> {
        let listed = self
            .list("acts")
            .value(noun)
            .or_else(|| wordnet(noun, 1))
            .map(str::to_owned);
        let by_ending = || {
            let endings = [
                ("isation", "ise"),
                ("ization", "ize"),
                ("ification", "ify"),
                ("ation", "ate"),
                ("ment", ""),
            ];
            let stems = endings
                .iter()
                .filter_map(|(from, to)| Some(format!("{}{to}", noun.strip_suffix(from)?)));
            stems.into_iter().find(|verb| self.is_verb(verb))
        };
        let gerund = noun
            .ends_with("ing")
            .then(|| self.base_verb(noun))
            .flatten()
            .filter(|verb| verb != noun);
        gerund.or(listed).or_else(by_ending)
    }

    /// The singular of a lower-case noun.
    pub fn singular(&self, word: &str) -> String {
        if self.list("unchanging-nouns").has(word)
            || word.len() < 3
            || word.starts_with(|first: char| first.is_ascii_digit()) && !word.contains('-')
            || word.ends_with("ss")
            || word.ends_with("ics") && !is_noun(&word[..word.len() - 1])
        {
            return word.into();
        }
        let (prefix, last) = word.split_at(word.rfind('-').map_or(0, |at| at + 1));
        if (last.ends_with("us") || last.ends_with("is")) && (is_noun(last) || is_adjective(last)) {
            return word.into();
        }
        let endings = [
            ("sses", "ss"),
            ("s", ""),
            ("ies", "y"),
            ("es", ""),
            ("men", "man"),
        ];
        let regular = endings
            .iter()
            .filter_map(|(from, to)| Some(format!("{}{to}", last.strip_suffix(from)?)))
            .find(|base| is_noun(base));
        let irregular = wordnet(last, 2).map(str::to_owned);
        let base = if last.ends_with("yses") || last.ends_with("noses") {
            irregular.or(regular)
        } else {
            regular.or(irregular)
        };
        // "Flymen" is in no dictionary, and "specimen" is.
        let base = base.or_else(|| {
            Some(format!(
                "{}man",
                last.strip_suffix("men").filter(|_| !is_noun(last))?
            ))
        });
        let ending = if ["xes", "ches", "shes"]
            .iter()
            .any(|ending| last.ends_with(ending))
        {
            "es"
        } else {
            "s"
        };
        format!(
            "{prefix}{}",
            base.unwrap_or_else(|| last
                .strip_suffix(ending)
                .filter(|_| !is_noun(last))
                .unwrap_or(last)
                .into())
        )
    }

    /// The base form of a lower-case verb, if it is one.
    pub fn base_verb(&self, word: &str) -> Option<String> {
        if let Some(base) = wordnet(word, 3).filter(|_| !has_class(word, 'v')) {
            return Some(base.into());
        }
        if has_class(word, 'v') || self.list("verbs").has(word) {
            return Some(word.into());
        }
        let endings = [
            ("ies", "y"),
            ("ied", "y"),
            ("s", ""),
            ("es", ""),
            ("ed", "e"),
            ("ed", ""),
            ("ing", "e"),
            ("ing", ""),
            ("", ""),
        ];
        endings
            .iter()
            .filter_map(|(from, to)| Some(format!("{}{to}", word.strip_suffix(from)?)))
            .find(|base| self.is_verb(base))
    }

    /// One spelling for a word's British and American forms. It is for matching, and need not be a real word.
    pub fn one_spelling(&self, word: &str) -> String {
        if let Some(listed) = self.list("spellings").value(word) {
            return listed.into();
        }
        let variants = [
            ("isation", "ization"),
            ("ising", "izing"),
            ("ised", "ized"),
            ("iser", "izer"),
            ("ise", "ize"),
            ("yse", "yze"),
            ("our", "or"),
            ("ogue", "og"),
            ("tre", "ter"),
            ("ellor", "elor"),
            ("elled", "eled"),
            ("elling", "eling"),
        ];
        let respelled = variants.iter().find_map(|(from, to)| {
            Some(format!(
                "{}{to}",
                word.strip_suffix(from).filter(|stem| stem.len() > 2)?
            ))
        });
        respelled.unwrap_or_else(|| word.into())
    }
}
