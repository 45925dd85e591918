//! What the targets in `fuzz/` call. It is not part of the library's API.

use std::io::{Cursor, Write};

use crate::classify::Classification;
use crate::expect::Expectation;
use crate::{
    Catalogue, Entitlement, XacmlPolicy, XacmlRequest, assist, document, extract, frames, resolve,
    review, store, xml,
};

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

/// The notation, and then the lowering of whatever frames it gives.
pub fn frames(text: &str) {
    let _ = frames::StoredFrames::parse("a.labels", text);
    for labelled in frames::read_annotated("a.frames", text).unwrap_or_default() {
        let classes = vec![
            Classification::NO_STATEMENT.corrected(crate::Class::Policy, 1.0);
            labelled.frames.len()
        ];
        let frames = labelled
            .frames
            .into_iter()
            .map(Option::unwrap_or_default)
            .collect();
        let policy =
            resolve::resolve(&[&resolve::Analysed::new(labelled.document, frames, classes)]);
        let read = store::Store::from_policy(&policy).to_policy();
        assert_eq!(read.map(|read| read.rules.len()), Ok(policy.rules.len()));
    }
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

/// A policy, a form feed and a request.
pub fn xacml(text: &str) {
    let (policy, request) = text.split_once('\u{c}').unwrap_or((text, text));
    if let (Ok(policy), Ok(request)) = (XacmlPolicy::parse(policy), XacmlRequest::parse(request)) {
        policy.evaluate(&request).to_xml();
    }
}

/// Word, Excel and OpenDocument files. A form feed parts the files of the archive, each a line with its name and then its text.
pub fn office(text: &str) {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, part) in text.split('\u{c}').filter_map(|part| part.split_once('\n')) {
        // Another program converts these.
        let is_converted = part.contains(".bin") || part.ends_with("opendocument.text");
        if !is_converted && archive.start_file(name, stored).is_ok() {
            archive
                .write_all(part.as_bytes())
                .expect("it writes to memory");
        }
    }
    let bytes = archive.finish().expect("it writes to memory").into_inner();
    let _ = document::read("a.docx", &bytes);
}

/// Catalogues as CSV, exports of groups and Cedar schemas.
pub fn catalogue(text: &str) {
    for name in ["a.csv", "a.cedarschema"] {
        let _ = Catalogue::parse(&[(name, text)]);
    }
}

/// Expected decisions and entitlements.
pub fn rows(text: &str) {
    let _ = Expectation::parse("a.csv", text, &Catalogue::default());
    let _ = Entitlement::parse("a.csv", text);
}

/// A model's answer. What is kept of it can be read again.
pub fn answers(text: &str) {
    let source = "# Deeds\n\nClerks may view deeds on weekdays. Guests must not copy them.";
    let mut all = [assist::Answered {
        document: document::read("a.md", source.as_bytes()).expect("it is a document"),
        stored: frames::StoredFrames::default(),
    }];
    let mut tasks = assist::section_tasks(0, &all[0], &[]);
    tasks.extend(assist::set_task(
        &all,
        [vec!["clerk", "guest"], vec!["deed"]],
    ));
    for task in tasks {
        assist::accept(&task, text, "model", &mut all);
        let kept = all[0].stored.to_string();
        assert!(
            assist::parse_answers(&all[0].document, &kept).is_ok(),
            "{kept}"
        );
    }
}

/// A stored graph, in Turtle.
pub fn graph(text: &str) {
    let _ = store::Store::parse("a.ttl", text.as_bytes()).map(|store| store.to_policy());
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Words of the text are dropped, repeated, swapped, or replaced by awkward ones.
    fn damaged(text: &str, random: &mut fastrand::Rng) -> String {
        const AWKWARD: [&str; 12] = [
            "0",
            "-1",
            "4294967296",
            "18446744073709551615",
            "1e400",
            "é",
            "İ",
            "\"",
            "\n",
            "(",
            "|",
            ":",
        ];
        let letters: Vec<char> = text.chars().collect();
        let runs = letters.chunk_by(|a, b| a.is_alphanumeric() && b.is_alphanumeric());
        let mut words: Vec<String> = runs.map(String::from_iter).collect();
        for _ in 0..random.usize(1..4) {
            let [at, other] = [(); 2].map(|()| random.usize(..words.len()));
            words[at] = match random.u8(..4) {
                0 => String::new(),
                1 => words[other].clone(),
                2 => words[other..words.len().min(other + 12)].concat(),
                _ => AWKWARD[random.usize(..AWKWARD.len())].into(),
            };
        }
        words.concat()
    }

    /// It needs no fuzzer. `ORDAIN_FUZZ_ROUNDS` makes it search for longer.
    #[test]
    fn every_target_survives_damaged_seeds() {
        type Target = fn(&str);
        let targets: [(&str, Target); 11] = [
            ("answers", answers),
            ("catalogue", catalogue),
            ("conditions", conditions),
            ("frames", frames),
            ("graph", graph),
            ("numbering", numbering),
            ("office", office),
            ("outline", |text| outline(text.as_bytes())),
            ("rows", rows),
            ("rules", rules),
            ("xacml", xacml),
        ];
        let rounds =
            std::env::var("ORDAIN_FUZZ_ROUNDS").map_or(30, |rounds| rounds.parse().unwrap());
        let mut failures = Vec::new();
        for (name, target) in targets {
            let seeds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds");
            for seed in std::fs::read_dir(seeds.join(name)).unwrap() {
                let seed = std::fs::read_to_string(seed.unwrap().path()).unwrap();
                let mut random = fastrand::Rng::with_seed(1);
                let mut inputs = (0..rounds).map(|_| damaged(&seed, &mut random));
                let failure =
                    inputs.find(|input| std::panic::catch_unwind(|| target(input)).is_err());
                failures.extend(failure.map(|input| (name, input)));
            }
        }
        assert!(failures.is_empty(), "{failures:#?}");
    }
}
