//! What the targets in `fuzz/` call. It is not part of the library's API.

use crate::classify::Classification;
use crate::syntax::treebank::{Annotated, Tree};
use crate::{
    XacmlPolicy, XacmlRequest, document, extract, lexicon, resolve, review, store, syntax, xml,
};

const TAGS: [&str; 12] = [
    "NOUN", "NOUN", "VERB", "VERB", "AUX", "ADJ", "ADV", "PRON", "DET", "ADP", "CCONJ", "PUNCT",
];
const RELATIONS: [&str; 22] = [
    "nsubj",
    "nsubj:pass",
    "obj",
    "iobj",
    "obl",
    "obl:agent",
    "aux",
    "aux:pass",
    "cop",
    "xcomp",
    "ccomp",
    "advcl",
    "acl",
    "acl:relcl",
    "conj",
    "cc",
    "case",
    "mark",
    "det",
    "compound",
    "nmod",
    "advmod",
];

/// The readers of text, and the outline.
pub fn outline(bytes: &[u8]) {
    for name in ["a.txt", "a.md", "a.html", "a.csv"] {
        let units = document::read(name, bytes)
            .map(|document| document.units)
            .unwrap_or_default();
        assert!(
            units
                .iter()
                .enumerate()
                .all(|(index, unit)| unit.parent.is_none_or(|parent| parent < index))
        );
    }
}

/// Word's list definitions.
pub fn numbering(text: &str) {
    let mut numbering = document::Numbering::new(xml::Element::parse(text).unwrap_or_default());
    for (list, level) in [
        ("1", 0),
        ("1", 1),
        ("1", 1),
        ("2", 8),
        ("1", 0),
        ("2", 20),
        ("1", 2),
    ] {
        numbering.next(list, level);
    }
}

/// The pattern language, and then the patterns themselves on the text as a document, however badly it was parsed.
pub fn patterns(text: &str) {
    let _ = extract::parse_patterns(text);
    let Ok(document) = document::read("a.md", text.as_bytes()) else {
        return;
    };
    let any_trees =
        |sentences: &[Vec<&str>]| Ok(sentences.iter().map(|words| any_tree(words)).collect());
    let Ok(parsed) = syntax::parse_document(&document, any_trees) else {
        return;
    };
    let extracted = extract::extract(&document, &parsed);
    let classes =
        vec![Classification::NO_STATEMENT.corrected(crate::Class::Policy, 1.0); parsed.len()];
    let analysed = resolve::Analysed {
        document,
        parsed,
        classes,
        extracted,
        entries: Vec::new(),
        misfits: Default::default(),
    };
    let policy = resolve::resolve(&[&analysed]);
    assert_eq!(
        store::Store::from_policy(&policy)
            .to_policy()
            .map(|read| read.rules.len()),
        Ok(policy.rules.len())
    );
}

fn any_tree(words: &[&str]) -> Tree {
    let mut random = fastrand::Rng::with_seed(
        words
            .concat()
            .bytes()
            .fold(0, |seed: u64, byte| seed.rotate_left(5) ^ u64::from(byte)),
    );
    let mut order: Vec<usize> = (0..words.len()).collect();
    random.shuffle(&mut order);
    let mut tree = vec![Annotated::default(); words.len()];
    for (placed, &at) in order.iter().enumerate() {
        let lemma = words[at].to_lowercase();
        let (tag, relation) = match lexicon::list("modal-forces").has(&lemma) {
            true => ("AUX", "aux"),
            false => (
                TAGS[random.usize(..TAGS.len())],
                RELATIONS[random.usize(..RELATIONS.len())],
            ),
        };
        let head = if placed == 0 {
            0
        } else {
            order[random.usize(..placed.div_ceil(2))] + 1
        };
        tree[at] = Annotated {
            form: words[at].into(),
            lemma,
            tag: tag.into(),
            head,
            relation: relation.into(),
        };
    }
    tree
}

/// Hours, dates, amounts and periods.
pub fn conditions(text: &str) {
    extract::condition_from_text(text).to_string();
    extract::periods(text);
}

/// What the rule language reads, it prints so that it can be read again.
pub fn rules(text: &str) {
    for entry in review::parse(text).unwrap_or_default() {
        let printed = review::entry_text(&entry.directive, &entry.signature);
        assert!(
            review::parse(&review::append("", &printed)).is_ok(),
            "{printed}"
        );
    }
}

/// A policy, a zero byte and a request.
pub fn xacml(text: &str) {
    let (policy, request) = text.split_once('\0').unwrap_or((text, text));
    if let (Ok(policy), Ok(request)) = (XacmlPolicy::parse(policy), XacmlRequest::parse(request)) {
        policy.evaluate(&request).to_xml();
    }
}
