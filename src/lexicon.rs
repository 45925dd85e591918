//! Word knowledge that needs no model: the lists in `grammars/words/` and the table derived from WordNet.

mod forms;
mod lists;

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock, OnceLock};

use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap as HashMap;

use lists::Lists;
pub use lists::WordList;

static WORD_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/grammars/words");
const WORDNET: &str = include_str!("../grammars/wordnet/words.tsv");

const HYPERNYMS: &str = include_str!("../grammars/wordnet/hypernyms.txt");

/// The checksum of [`WORDNET`]. The table is too large to save with each build, so a build names it, and it never changes.
pub const DICTIONARY: &str = "e2b9fbec1bbc6bb20c47eb93784662d2fd6fe4f34bd95b3c65738d2a1527749c";

static LISTS: LazyLock<Lists> =
    LazyLock::new(|| lists::parse(WORD_FILES.files().filter_map(|file| file.contents_utf8())));

static BUILT_IN: LazyLock<Arc<Lexicon>> =
    LazyLock::new(|| Lexicon::parse(include_str!("../grammars/words/terms.words")).into());

/// The lists that say when two wordings are one term. Each build saves its own, and reads requests with those.
#[derive(PartialEq)]
pub struct Lexicon(Lists);

impl std::fmt::Debug for Lexicon {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Lexicon of {} lists", self.0.len())
    }
}

impl Lexicon {
    /// The lists of `grammars/words/terms.words`.
    pub fn built_in() -> &'static Arc<Self> {
        &BUILT_IN
    }

    pub fn parse(word_file: &str) -> Self {
        Self(lists::parse([word_file]))
    }

    /// Each list's entries, by its name.
    pub fn lines(&self) -> BTreeMap<&str, String> {
        let lists = self.0.iter();
        lists
            .map(|(name, list)| (name.as_str(), list.line()))
            .collect()
    }

    pub fn from_lines<'a>(lines: impl IntoIterator<Item = (String, &'a str)>) -> Self {
        let mut lists = Lists::default();
        for (name, line) in lines {
            lists.entry(name).or_default().extend(line);
        }
        Self(lists)
    }

    /// A list that came after a build was saved is empty in that build.
    pub fn list(&self, name: &str) -> &WordList {
        static EMPTY: LazyLock<WordList> = LazyLock::new(WordList::default);
        self.0.get(name).unwrap_or(&EMPTY)
    }
}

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
    BUILT_IN.is_verb(word)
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

pub fn act_of(noun: &str) -> Option<String> {
    BUILT_IN.act_of(noun)
}

pub fn singular(word: &str) -> String {
    BUILT_IN.singular(word)
}

pub fn base_verb(word: &str) -> Option<String> {
    BUILT_IN.base_verb(word)
}

/// Whether it is the regular past participle of a verb.
pub fn is_participle(word: &str) -> bool {
    word.ends_with("ed") && base_verb(word).is_some_and(|base| base != word)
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
    fn the_dictionary_is_the_one_that_saved_builds_name() {
        assert_eq!(crate::files::sha256(WORDNET), DICTIONARY);
    }

    #[test]
    fn requests_are_read_with_saved_lists_alone() {
        let call = regex::Regex::new(r#"(\.?)\blist\("([a-z-]+)"\)"#).unwrap();
        let built_in = regex::Regex::new(r"lexicon::(\w+)\(").unwrap();
        for source in [
            include_str!("lexicon/forms.rs"),
            include_str!("policy/wording.rs"),
            include_str!("policy/vocabulary.rs"),
            include_str!("policy/decide.rs"),
        ] {
            for found in call.captures_iter(source) {
                let is_saved = &found[1] == "." && BUILT_IN.0.contains_key(&found[2]);
                assert!(
                    is_saved,
                    "put [{}] in terms.words, and read it from the lexicon",
                    &found[2]
                );
            }
            for found in built_in.captures_iter(source) {
                let needs_no_list = ["words", "is_noun", "is_adjective"].contains(&&found[1]);
                assert!(needs_no_list, "call {} on the lexicon", &found[1]);
            }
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
