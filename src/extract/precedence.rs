//! Statements about how sections and documents rank.

use std::sync::LazyLock;

use regex::Regex;

use super::statement::{Citation, Precedence};
use super::{citation, phrase, qualifiers};
use crate::lexicon::{self, list};

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("the pattern is valid")
}

pub fn read(text: &str) -> Vec<Precedence> {
    let text = text.trim_end_matches('.');
    let exempted = exemption(text);
    if exempted.is_empty() {
        ranking(text)
    } else {
        exempted
    }
}

fn ranking(text: &str) -> Vec<Precedence> {
    static RANKS: LazyLock<Regex> = LazyLock::new(|| {
        let verb = r"prevails?|(?:takes?|ha(?:s|ve)) (?:precedence|priority)|governs?|controls?|wins?|applies instead|overrides?|ranks? above|outranks?";
        pattern(&format!(
            r"^(?:(?<setting>.*), (?:then )?)?(?<winner>[^,]+?) (?:shall |will )?(?<verb>{verb})\b(?: over)?(?<loser>[^,;]*?)(?<after>(?:[,;]| (?:where|wherever|if|when|in (?:the )?(?:event|case)|to the extent)\b).*)?$"
        ))
    });
    static CLASH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"conflict|differ|otherwise|contrary|overlap|not agree|not match|both (apply|cover)|inconsisten|disagree|clash|contradict|discrepanc|at odds|diverge",
        )
    });
    static PARTIES: LazyLock<Regex> = LazyLock::new(|| pattern(r" (?:between|and|with|from) "));
    let Some(found) = RANKS.captures(text).filter(|found| {
        !found["winner"].ends_with(" not") && !found["winner"].to_lowercase().starts_with("no")
            || found["winner"].to_lowercase().starts_with("notice")
    }) else {
        return Vec::new();
    };
    let setting = [found.name("setting"), found.name("after")]
        .into_iter()
        .flatten()
        .map(|part| part.as_str())
        .collect::<Vec<_>>()
        .join(" and ");
    // A ranking that holds only sometimes, or not over everything, must lift no prohibition.
    static QUALIFIED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\b(except|excluding|other than|apart from|save|unless|stricter|strictest|tighter|m(ore|ost) (restrictive|stringent|protective|strict))\b",
        )
    });
    let is_contingent =
        !CLASH.is_match(&setting) && list("condition-openers").occurs_in(&lexicon::words(&setting));
    if is_contingent || QUALIFIED.is_match(text) {
        return Vec::new();
    }
    let is_plain_verb = ["govern", "control", "win"]
        .iter()
        .any(|verb| found["verb"].to_lowercase().starts_with(verb));
    if is_plain_verb && !CLASH.is_match(&setting)
        || found["winner"].to_lowercase().starts_with("neither")
    {
        return Vec::new();
    }
    let own = |text: &str| {
        if ["it", "they"].contains(&text.trim().to_lowercase().as_str()) {
            vec![Citation::ThisDocument]
        } else {
            citation::read(text)
        }
    };
    let winners = own(&found["winner"]);
    let mut losers = own(found["loser"].trim())
        .into_iter()
        .filter(|loser| !winners.contains(loser))
        .collect::<Vec<_>>();
    if losers.is_empty() {
        losers = PARTIES
            .split(&setting)
            .flat_map(citation::read)
            .filter(|cited| !winners.contains(cited) && *cited != Citation::Previous)
            .collect();
    }
    if losers.is_empty() && CLASH.is_match(&setting) {
        losers.push(if winners.contains(&Citation::ThisDocument) {
            Citation::Everything
        } else {
            Citation::ThisDocument
        });
    }
    winners
        .iter()
        .flat_map(|winner| {
            losers.iter().map(|loser| Precedence::Prevails {
                winner: winner.clone(),
                loser: loser.clone(),
            })
        })
        .collect()
}

fn exemption(text: &str) -> Vec<Precedence> {
    static EXEMPTS: LazyLock<Regex> = LazyLock::new(|| {
        let whom = r"(?<whom>.+?)(?:,? (?:who|which) (?:may|can|is|are)\b.*|;.*)?";
        pattern(&format!(
            r"^(?:however, )?(?:(?<rule>.+?) (?:does|do|shall|will) not (?:apply|extend|bind|cover)(?: to)? {whom}|(?<who>.+?) (?:is|are) (?:exempt(?:ed)? from|not (?:subject to|bound by|covered by)) (?<from>[^,;]+?)(?:,? and (?:may|can)\b.*)?)$"
        ))
    });
    let Some(found) = EXEMPTS.captures(text) else {
        return Vec::new();
    };
    let part = |first, second| {
        found
            .name(first)
            .or(found.name(second))
            .map_or("", |part| part.as_str())
    };
    let (rule, whom) = (part("rule", "from"), part("whom", "who"));
    // In "…under the Agreement; provided that this clause does not apply", the Agreement is not what does not apply.
    let rule = rule
        .rsplit(';')
        .next()
        .and_then(|clause| clause.rsplit(", that ").next())
        .unwrap_or(rule);
    let words: Vec<String> = whom
        .split(' ')
        .map(|word| word.trim_matches(',').to_lowercase())
        .collect();

    let restricted =
        text.contains(&format!("{whom} who ")) || text.contains(&format!("{whom} which "));
    // The participle limits "pilots flying at night", and is part of the name in "senior boarding officers".
    let ends_name = |word: &str| {
        !lexicon::is_adjective(word)
            || lexicon::singular(word) != word
            || list("unchanging-nouns").has(word)
    };

    let qualified = words.iter().enumerate().position(|(at, word)| {
        list("prepositions").has(word) && word != "of"
            || list("limiting-words").has(word)
            || list("relative-words").has(word)
            || word.ends_with("ing") && at + 1 < words.len() && at > 0 && ends_name(&words[at - 1])
    });
    let (names, circumstance) = whom.split_at(qualified.map_or(whom.len(), |at| {
        whom.split(' ')
            .take(at)
            .map(|word| word.len() + 1)
            .sum::<usize>()
            .min(whom.len())
    }));
    let names = names.replace(" and ", ",").replace(" or ", ",");
    let who: Vec<_> = names
        .split(',')
        .map(phrase::from_words)
        .filter(|phrase| !phrase.words.is_empty())
        .collect();
    let circumstance = if restricted {
        &text[text.find(whom).map_or(0, |at| at + whom.len())..]
    } else {
        circumstance
    };
    let when: Vec<_> = Some(circumstance.trim())
        .filter(|words| !words.is_empty())
        .map(qualifiers::from_text)
        .into_iter()
        .collect();
    citation::read(rule)
        .into_iter()
        .map(|from| Precedence::Exempts {
            from,
            who: who.clone(),
            when: when.clone(),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_and_the_loser_are_found_in_either_order() {
        let charter = || Citation::Document("the Harbour Charter".into());
        let prevails = |winner, loser| vec![Precedence::Prevails { winner, loser }];
        assert_eq!(
            read("This notice takes precedence over the Harbour Charter."),
            prevails(Citation::ThisDocument, charter())
        );
        assert_eq!(
            read("If this notice conflicts with the Harbour Charter, the Harbour Charter governs."),
            prevails(charter(), Citation::ThisDocument)
        );
        for text in [
            "The law of Malta governs this agreement.",
            "This notice does not override the Harbour Charter.",
            "Neither document prevails over the other.",
            "This notice prevails over all other policies except the Harbour Charter.",
            "This notice takes precedence over the Harbour Charter if the board so resolves.",
            "Where this notice and the Harbour Charter conflict, the stricter rule prevails.",
        ] {
            assert_eq!(read(text), [], "{text}");
        }
    }

    #[test]
    fn an_exemption_keeps_its_circumstance() {
        let [Precedence::Exempts { who, when, .. }] =
            &read("Section 2 does not apply to pilots during a storm.")[..]
        else {
            panic!()
        };
        assert_eq!(
            (who[0].words.as_str(), when[0].to_string().as_str()),
            ("pilot", "“during a storm”")
        );
        let [Precedence::Exempts { who, when, .. }] =
            &read("This does not apply to senior boarding officers.")[..]
        else {
            panic!()
        };
        assert!(who[0].words == "senior boarding officer" && when.is_empty());
    }
}
