//! From sentence graphs to statements, which may have holes, and to definitions.

mod assemble;
mod citation;
mod clause;
mod definitions;
mod leaves;
mod patterns;
mod phrase;
mod precedence;
mod qualifiers;
mod repetition;
mod statement;
mod tables;
mod typed;

pub use citation::sections as cited_sections;
#[cfg(test)]
pub use patterns::PATTERNS;
#[cfg(feature = "fuzzing")]
pub use patterns::parse as parse_patterns;
pub use phrase::from_words;
pub use qualifiers::from_text as condition_from_text;
pub use statement::{
    Citation, Definition, Extracted, Force, Phrase, Precedence, Qualifier, Reference, Statement,
};
pub use typed::{Period, PeriodKind, periods};

use crate::document::{Document, UnitKind};
use crate::lexicon::{self, list};
use crate::syntax::{Graph, Parsed, Tag, tokenise};

/// What each unit says.
pub fn extract(document: &Document, parsed: &[Parsed]) -> Vec<Extracted> {
    use rayon::prelude::*;
    let units = parsed.par_iter().enumerate();
    let mut found: Vec<Extracted> = units
        .map(|(unit, parsed)| of_unit(document, unit, parsed))
        .collect();
    tables::read_into(document, &mut found);
    found
}

fn of_unit(document: &Document, index: usize, parsed: &Parsed) -> Extracted {
    let (unit, text) = (&document.units[index], &parsed.passage.text);
    let mut found = Extracted {
        definitions: definitions::aliases(&unit.text),
        ..Extracted::default()
    };
    for (position, graph) in parsed.graphs.iter().enumerate() {
        let (mentions, topics) = phrase::mentions(graph);
        found.topics = if position == 0 { topics } else { found.topics };
        found.mentions.extend(mentions);
    }
    match &unit.kind {
        UnitKind::Heading | UnitKind::Literal => {
            found.loses_prohibition = forbids(&unit.text) && lexicon::words(&unit.text).len() > 6
        }
        UnitKind::TableHeader | UnitKind::Row(_) => {}
        UnitKind::Sentence | UnitKind::Item
            if tables::is_legend(document, index) || unit.text.ends_with('?') =>
        {
            found.dismissed = true
        }
        UnitKind::Sentence | UnitKind::Item => {
            found
                .definitions
                .extend(definitions::read(document, index, text));
            found.precedence = precedence::read(text);
            found.has_cue = forbids(text)
                || list("modals").occurs_in(&lexicon::words(text))
                || list("permission-cues").occurs_in(&lexicon::words(text));
            parsed
                .graphs
                .iter()
                .for_each(|graph| read_graph(graph, &mut found));
            if !found.precedence.is_empty()
                || found.definitions.iter().any(|definition| {
                    !matches!(definition, Definition::Alias { .. } | Definition::Term(_))
                })
            {
                let is_wording = |verb: &str| {
                    list("defining-verbs").has(verb) || list("ranking-verbs").has(verb)
                };
                found.statements.retain(|statement| {
                    !statement.unmarked
                        && !is_wording(statement.action.verb.split(' ').next().unwrap_or_default())
                });
                found.loses_prohibition &= found.precedence.is_empty();
            }
            let lead_in = parsed
                .passage
                .under
                .map(|lead_in| document.units[lead_in].text.as_str());
            lead_in
                .into_iter()
                .for_each(|lead_in| limit_by(lead_in, &mut found));
        }
    }
    found
}

/// Whether a text has a word of prohibition.
pub fn forbids(text: &str) -> bool {
    let tokens: Vec<String> = tokenise(text)
        .into_iter()
        .map(|token| token.form.to_lowercase())
        .collect();
    !cues(&tokens).is_empty()
}

/// The ranges of words that forbid.
fn cues(forms: &[impl AsRef<str>]) -> Vec<std::ops::Range<usize>> {
    let form = |at: usize| forms.get(at).map_or("", AsRef::as_ref);
    let modal_after = |at: usize| {
        (at..forms.len().min(at + 12))
            .find(|&next| ["may", "shall", "can", "will", "must", "should"].contains(&form(next)))
    };
    let cue = |at: usize| match list("prohibition-cues").prefix_of(&forms[at..]) {
        Some(length) => Some(at..at + length).filter(|_| form(at + length) != "only"),
        None if at == 0 && ["no", "nobody", "neither", "only"].contains(&form(0)) => {
            // A sign's "No photography." has no verb at all.
            let is_sign = form(0) == "no"
                && forms.len() < 10
                && !forms
                    .iter()
                    .any(|word| list("finite-verbs").has(word.as_ref()))
                && lexicon::act_of(form(1)).is_some();
            modal_after(0)
                .or(is_sign.then_some(1))
                .map(|end| 0..end + 1)
        }
        None => Some(0..2)
            .filter(|_| at == 0 && (form(0) == "never" || form(0) == "do" && form(1) == "not")),
    };
    (0..forms.len()).filter_map(cue).collect()
}

fn read_graph(graph: &Graph, found: &mut Extracted) {
    let reader = clause::Reader::read(graph);
    let all: Vec<usize> = (0..graph.len()).collect();
    let predicate_of = |word: usize| {
        std::iter::successors(Some(word), |&word| graph[word].head)
            .find(|&word| graph.is_predicate(word) && graph[word].tag != Tag::Auxiliary)
    };
    let is_lost = |cue: &std::ops::Range<usize>| {
        let in_dismissed = |word: usize| {
            std::iter::successors(Some(word), |&word| graph[word].head)
                .any(|above| reader.dismissed.contains(&above))
        };
        // "Prohibited items" and "if it is not permitted" forbid nothing themselves.
        let describes = |word: usize| {
            ["amod", "acl"].contains(&graph[word].relation.as_str()) || graph[word].quoted
        };
        let supposes = |word: usize| {
            predicate_of(word).is_some_and(|predicate| {
                !reader.visited.contains(&predicate)
                    && (graph[predicate].relation == "acl:relcl"
                        || graph
                            .preposition(predicate)
                            .is_some_and(|mark| list("hypothetical-words").has(mark))
                        || graph
                            .children(predicate)
                            .any(|child| ["where", "when"].contains(&graph[child].form.as_str())))
            })
        };
        !cue.clone().any(|word| {
            word < graph.len()
                && (reader.forbidding.contains(&word)
                    || in_dismissed(word)
                    || describes(word) && cue.len() <= 2
                    || supposes(word))
        })
    };
    found.loses_prohibition |= cues(&graph.forms(&all)).iter().any(is_lost);
    found.dismissed |= !reader.dismissed.is_empty();
    found.statements.extend(reader.statements);
}

/// An introduction that its items do not complete may still limit their permits.
fn limit_by(introduction: &str, found: &mut Extracted) {
    let unquoted: String = introduction.split('"').step_by(2).collect();
    let words = lexicon::words(&unquoted);
    let limits = list("limiting-introductions").occurs_in(
        words
            .split(|word| ["that", "which"].contains(&word.as_str()))
            .next()
            .unwrap_or_default(),
    );
    for statement in found
        .statements
        .iter_mut()
        .filter(|statement| statement.force != Force::Deny)
    {
        if limits {
            statement
                .qualifiers
                .push(Qualifier::When(crate::policy::Condition::named(
                    introduction.trim_end_matches([':', '.']),
                )));
        }
        if forbids(&unquoted) && !introduction.contains('"') {
            statement
                .doubts
                .insert("its introduction forbids something".into());
        }
    }
}
