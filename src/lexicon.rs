//! Word knowledge that needs no model: the lists in `grammars/words/` and the table derived from WordNet.

use std::collections::HashSet;
use std::sync::{LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap as HashMap;

static WORD_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/grammars/words");
const WORDNET: &str = include_str!("../grammars/wordnet/words.tsv");

const HYPERNYMS: &str = include_str!("../grammars/wordnet/hypernyms.txt");

/// One `[section]` of a word file. Entries are separated by commas or line ends; `a = b` gives `a` a value.
#[derive(Default)]
pub struct WordList {
    values: HashMap<&'static str, &'static str>,
    /// Every entry as words, longest first.
    phrases: Vec<Vec<&'static str>>,
    first_words: HashSet<&'static str, rustc_hash::FxBuildHasher>,
}

impl WordList {
    pub fn has(&self, entry: &str) -> bool {
        self.values.contains_key(entry)
    }

    pub fn value(&self, entry: &str) -> Option<&'static str> {
        self.values.get(entry).copied()
    }

    /// An entry with its value.
    pub fn entry(&self, entry: &str) -> Option<(&'static str, &'static str)> {
        self.values
            .get_key_value(entry)
            .map(|(entry, value)| (*entry, *value))
    }

    /// The length of the longest entry that `words` start with.
    pub fn prefix_of(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        let fits = |phrase: &&Vec<&str>| {
            phrase.len() <= words.len() && phrase.iter().zip(words).all(|(a, b)| *a == b.as_ref())
        };
        self.first_words.get(words.first()?.as_ref())?;
        self.phrases.iter().find(fits).map(Vec::len)
    }

    pub fn occurs_in(&self, words: &[impl AsRef<str>]) -> bool {
        (0..words.len()).any(|start| self.prefix_of(&words[start..]).is_some())
    }

    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.phrases.iter().map(|phrase| phrase.join(" "))
    }
}

static LISTS: LazyLock<HashMap<&str, WordList>> = LazyLock::new(|| {
    let mut lists: HashMap<&str, WordList> = HashMap::default();
    let mut name = "";
    let lines = WORD_FILES
        .files()
        .filter_map(|file| file.contents_utf8())
        .flat_map(str::lines);
    for line in lines.map(str::trim).filter(|line| !line.starts_with('#')) {
        if let Some(section) = line.strip_prefix('[') {
            name = section.trim_end_matches(']');
            continue;
        }
        for entry in line
            .split(',')
            .map(str::trim)
            .filter(|entry| !entry.is_empty())
        {
            let (entry, value) = entry.split_once(" = ").unwrap_or((entry, ""));
            let list = lists.entry(name).or_default();
            list.values.insert(entry, value);
            list.first_words.extend(entry.split(' ').next());
            list.phrases.push(entry.split(' ').collect());
        }
    }
    lists.values_mut().for_each(|list| {
        list.phrases
            .sort_by_key(|phrase| std::cmp::Reverse(phrase.len()))
    });
    lists
});

/// A test checks that every name used in the source exists.
pub fn list(name: &str) -> &'static WordList {
    find_list(name).unwrap_or_else(|| panic!("grammars/words has no [{name}]"))
}

pub fn find_list(name: &str) -> Option<&'static WordList> {
    LISTS.get(name)
}

/// A column of the word's row. Rows are found by their first letter when first needed, so start-up stays short.
fn wordnet(word: &str, column: usize) -> Option<&'static str> {
    type Rows = HashMap<&'static str, &'static str>;
    static BY_INITIAL: [OnceLock<Rows>; 256] = [const { OnceLock::new() }; 256];
    let initial = *word.as_bytes().first()?;
    let rows = BY_INITIAL[usize::from(initial)].get_or_init(|| {
        let rows = WORDNET[first_row_from(initial)..]
            .lines()
            .take_while(|row| row.as_bytes()[0] == initial);
        rows.filter_map(|row| row.split_once('\t')).collect()
    });
    let cell = rows
        .get(word)?
        .as_bytes()
        .split(|&byte| byte == b'\t')
        .nth(column)?;
    std::str::from_utf8(cell)
        .ok()
        .filter(|cell| !cell.is_empty())
}

/// The table is sorted.
fn first_row_from(initial: u8) -> usize {
    let (bytes, mut low, mut high) = (WORDNET.as_bytes(), 0, WORDNET.len());
    let row_of = |at: usize| {
        bytes[..at]
            .iter()
            .rposition(|&byte| byte == b'\n')
            .map_or(0, |end| end + 1)
    };
    while low < high {
        let middle = (low + high) / 2;
        (low, high) = if bytes[row_of(middle)] < initial {
            (middle + 1, high)
        } else {
            (low, middle)
        };
    }
    low
}

fn numbers(text: &'static str) -> impl Iterator<Item = u32> {
    text.split(' ')
        .filter_map(|number| u32::from_str_radix(number, 36).ok())
}

/// The numbers of a word's commonest senses as a noun and as a verb.
pub fn senses(word: &str) -> impl Iterator<Item = u32> + use<> {
    numbers(wordnet(word, 4).unwrap_or_default())
}

pub fn hypernyms(sense: u32) -> impl Iterator<Item = u32> {
    static LINES: LazyLock<Vec<&str>> = LazyLock::new(|| HYPERNYMS.lines().collect());
    numbers(LINES.get(sense as usize).unwrap_or(&""))
}

fn has_class(word: &str, class: char) -> bool {
    wordnet(word, 0).is_some_and(|classes| classes.contains(class))
}

pub fn is_noun(word: &str) -> bool {
    has_class(word, 'n')
}

pub fn is_adjective(word: &str) -> bool {
    has_class(word, 'a')
}

pub fn is_verb(word: &str) -> bool {
    let prefixed = || {
        ["re-", "pre-", "de-", "un-", "co-", "re", "un", "de"]
            .iter()
            .filter_map(|prefix| word.strip_prefix(prefix))
    };
    has_class(word, 'v')
        || list("verbs").has(word)
        || prefixed().any(|stem| stem.len() > 3 && has_class(stem, 'v'))
}

pub fn is_word(word: &str) -> bool {
    [word, &singular(word), &base_verb(word).unwrap_or_default()]
        .iter()
        .any(|form| wordnet(form, 0).is_some())
}

/// Whether a singular noun names someone who can hold a role.
pub fn is_actor(noun: &str) -> bool {
    !list("not-actors").has(noun) && (list("actors").has(noun) || has_class(noun, 'p'))
}

/// The verb whose act a singular noun names: "delete" for "deletion".
pub fn act_of(noun: &str) -> Option<String> {
    let listed = list("acts")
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
        stems.into_iter().find(|verb| is_verb(verb))
    };
    let gerund = noun
        .ends_with("ing")
        .then(|| base_verb(noun))
        .flatten()
        .filter(|verb| verb != noun);
    gerund.or(listed).or_else(by_ending)
}

/// The singular of a lower-case noun.
pub fn singular(word: &str) -> String {
    if list("unchanging-nouns").has(word)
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
pub fn base_verb(word: &str) -> Option<String> {
    if let Some(base) = wordnet(word, 3).filter(|_| !has_class(word, 'v')) {
        return Some(base.into());
    }
    if has_class(word, 'v') || list("verbs").has(word) {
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
        .find(|base| is_verb(base))
}

/// One spelling for a word's British and American forms. It is for matching, and need not be a real word.
pub fn one_spelling(word: &str) -> String {
    if let Some(listed) = list("spellings").value(word) {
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

/// The lower-case words of a text, without punctuation.
pub fn words(text: &str) -> Vec<String> {
    let pieces = text.split(|letter: char| !letter.is_alphanumeric() && !"-'".contains(letter));
    pieces
        .map(|word| word.trim_matches(['-', '\'']))
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// Whether enough of a text is English function words for the patterns to apply.
pub fn looks_english(text: &str) -> bool {
    let words: Vec<String> = words(text)
        .into_iter()
        .filter(|word| word.chars().all(char::is_alphabetic))
        .take(4000)
        .collect();
    let distinct: HashSet<&String> = words.iter().collect();
    let known = distinct
        .iter()
        .filter(|word| list("function-words").has(word) || word.len() > 3 && is_word(word))
        .count();
    distinct.len() < 8 || known * 10 >= distinct.len() * 4
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nouns_become_singular() {
        let pairs = [
            ("policies", "policy"),
            ("addresses", "address"),
            ("status", "status"),
            ("caches", "cache"),
            ("analyses", "analysis"),
            ("data", "data"),
            ("payslips", "payslip"),
            ("databases", "database"),
            ("sub-processors", "sub-processor"),
            ("menus", "menu"),
            ("children", "child"),
            ("cookies", "cookie"),
            ("diabetes", "diabetes"),
        ];
        for (plural, expected) in pairs {
            assert_eq!(singular(plural), expected);
        }
    }

    #[test]
    fn verbs_and_their_nouns_meet_in_the_base_form() {
        for (form, base) in [
            ("kept", "keep"),
            ("using", "use"),
            ("reindexed", "reindex"),
            ("logs", "log"),
            ("shredding", "shred"),
            ("signing", "sign"),
        ] {
            assert_eq!(base_verb(form).as_deref(), Some(base));
        }
        for (noun, verb) in [
            ("deletion", "delete"),
            ("sale", "sell"),
            ("printing", "print"),
            ("removal", "remove"),
        ] {
            assert_eq!(act_of(noun).as_deref(), Some(verb));
        }
    }

    #[test]
    fn every_list_that_the_source_names_exists() {
        fn check(folder: &std::path::Path, call: &regex::Regex) -> usize {
            let in_file = |path: std::path::PathBuf| match std::fs::read_to_string(&path) {
                Ok(source) => call
                    .captures_iter(&source)
                    .inspect(|found| assert!(find_list(&found[1]).is_some(), "{}", &found[1]))
                    .count(),
                Err(_) => check(&path, call),
            };
            std::fs::read_dir(folder)
                .unwrap()
                .map(|entry| in_file(entry.unwrap().path()))
                .sum()
        }
        let call = regex::Regex::new(r#"\b(?:list|is_in)\((?:\w+, )?"([a-z-]+)"\)"#).unwrap();
        assert!(
            check(
                &std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
                &call
            ) > 20
        );
    }
}
