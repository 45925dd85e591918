//! References to sections and documents.

use std::sync::LazyLock;

use regex::Regex;

use super::statement::Citation;
use crate::document::section_parts;
use crate::lexicon::{self, list};

/// A range of more sections than this stands for their whole document.
const LONGEST_RANGE: usize = 1000;

/// The sections that a text cites by number.
pub fn sections(text: &str) -> Vec<Citation> {
    const NUMBER: &str =
        r"(?:(?:\d+|[A-Z]\d*\b)(?:\.(?:\d+|[A-Za-z]\b))*[a-z]?\b|\(\w{1,4}\))(?:\.?\(\w{1,4}\))*";
    static CITED: LazyLock<Regex> = LazyLock::new(|| {
        let words = list("section-words")
            .entries()
            .filter(|word| word.is_ascii())
            .collect::<Vec<_>>()
            .join("|");
        let cited = format!(
            r"(?:\b(?i:{words})\.? |§+ ?)(?<numbers>{NUMBER}(?:(?:, |,? (?:and|or|to|through) |-|–){NUMBER})*)(?<rest> (?:of|in) [^,;]*)?"
        );
        Regex::new(&cited).expect("the pattern is valid")
    });
    static EACH: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?<range>to |through |-|–)?(?<number>{NUMBER})"))
            .expect("the pattern is valid")
    });
    let mut found = Vec::new();
    for cited in CITED.captures_iter(text) {
        // "The Travel Rules 2022" is a title.
        let is_year = cited["numbers"]
            .parse()
            .is_ok_and(|year: u16| (1900..2100).contains(&year));
        if is_year
            && ["Rules ", "Order "]
                .iter()
                .any(|name| cited[0].starts_with(name))
        {
            continue;
        }
        // "Regulation 2016/679" is a whole document.
        let digits = cited["numbers"].chars().take_while(char::is_ascii_digit);
        if !(1..=2).contains(&digits.count()) && cited[0].to_lowercase().starts_with("regulation") {
            continue;
        }
        let rest = cited.name("rest").map_or("", |rest| &rest.as_str()[4..]);
        let document = if rest.to_lowercase().starts_with("this ") {
            ""
        } else {
            rest
        };
        // One section sign, or a singular word, stands before one number: "§ 8-2" is no range.
        let name = cited[0].split(' ').next().unwrap_or_default();
        let is_single = !name.starts_with("§§")
            && !name.trim_end_matches('.').ends_with('s')
            && !text.contains(&format!("{} are ", &cited["numbers"]));
        let numbers = match is_single {
            true => cited["numbers"].replace('-', "."),
            false => cited["numbers"].into(),
        };
        let mut previous: Vec<String> = Vec::new();
        for each in EACH.captures_iter(&numbers) {
            let parts = section_parts(&each["number"]);
            let last = |parts: &[String]| parts.last()?.parse::<usize>().ok();
            if let Some((from, to)) = last(&previous)
                .zip(last(&parts))
                .filter(|_| each.name("range").is_some())
            {
                if to.saturating_sub(from) > LONGEST_RANGE {
                    return vec![match document {
                        "" => Citation::ThisDocument,
                        named => Citation::Document(named.into()),
                    }];
                }
                let between = (from.saturating_add(1)..to)
                    .map(|number| [&parts[..parts.len() - 1], &[number.to_string()]].concat());
                found.extend(between.map(|parts| Citation::Section(parts, document.into())));
            }
            previous.clone_from(&parts);
            found.push(Citation::Section(parts, document.into()));
        }
    }
    found
}

/// What a phrase such as "section 4", "the foregoing" or "the Travel Policy" points to.
pub fn read(text: &str) -> Vec<Citation> {
    let (numbered, words) = (sections(text), lexicon::words(text));
    if !numbered.is_empty() {
        return numbered;
    }
    if let [number] = &text.split(' ').collect::<Vec<_>>()[..]
        && (number.contains('.') || number.len() <= 3 && number.starts_with(char::is_uppercase))
        && number.ends_with(|last: char| last.is_ascii_digit() || last == ')')
    {
        return vec![Citation::Section(section_parts(number), String::new())];
    }
    let has = |names: &lexicon::WordList| {
        words
            .iter()
            .any(|word| names.has(word) || names.has(&lexicon::singular(word)))
    };
    let own = words
        .iter()
        .any(|word| word == "this" || word == "these" || word == "herein");
    let cited = match () {
        () if has(list("backward-words")) => Citation::Previous,
        () if words
            .iter()
            .any(|word| word == "other" || word == "anything" || word == "elsewhere") =>
        {
            if own {
                Citation::ThisDocument
            } else {
                Citation::Everything
            }
        }
        () if has(list("document-words")) => {
            if own {
                Citation::ThisDocument
            } else {
                Citation::Document(text.into())
            }
        }
        // "These Conditions" is the document's name for itself.
        () if own
            && words.len() == 2
            && text
                .rsplit(' ')
                .next()
                .is_some_and(|name| name.starts_with(char::is_uppercase))
            && !has(list("section-words")) =>
        {
            Citation::ThisDocument
        }
        () if has(list("rule-words")) || words == ["this"] || words == ["that"] => {
            Citation::Previous
        }
        () if own && has(list("section-words"))
            || words.iter().any(|word| word == "below" || word == "next") =>
        {
            Citation::ThisSection
        }
        () => return Vec::new(),
    };
    vec![cited]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_of_sections_are_read() {
        let numbers = |text: &str| {
            sections(text)
                .iter()
                .map(|cited| {
                    if let Citation::Section(parts, _) = cited {
                        parts.join(".")
                    } else {
                        String::new()
                    }
                })
                .collect::<Vec<_>>()
        };
        assert_eq!(
            numbers("See sections 3.1 to 3.3 and 7, Paragraph 5.c.(2) and § 164.514(e)."),
            ["3.1", "3.2", "3.3", "7", "5.c.2", "164.514.e"]
        );
        assert_eq!(numbers("§ 8-2, and also §§ 4-5"), ["8.2", "4", "5"]);
        assert_eq!(numbers("This section applies to a clause."), [""; 0]);
        assert_eq!(numbers("Sections 1 to 80 are repealed.").len(), 80);
        assert_eq!(
            sections("Sections 1 to 9000 are repealed."),
            [Citation::ThisDocument]
        );
    }
}
