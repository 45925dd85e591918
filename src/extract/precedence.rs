//! Statements about how sections and documents rank.

use std::sync::LazyLock;

use regex::Regex;

use super::citation;
use super::statement::{Citation, Precedence};
use crate::lexicon::{self, list};

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("the pattern is valid")
}

pub fn read(text: &str) -> Vec<Precedence> {
    let text = text.trim_end_matches('.');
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
            losers.iter().map(|loser| Precedence {
                winner: winner.clone(),
                loser: loser.clone(),
            })
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_winner_and_the_loser_are_found_in_either_order() {
        let charter = || Citation::Document("the Harbour Charter".into());
        let prevails = |winner, loser| vec![Precedence { winner, loser }];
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
}
