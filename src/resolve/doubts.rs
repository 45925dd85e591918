//! Whether a statement is a rule at all, and why a permit cannot be enforced without review.

use super::Source;
use super::references::Resolved;
use crate::document::UnitKind;
use crate::extract::{Force, Phrase, Qualifier, Reference, Statement};
use crate::lexicon::{self, list};
use crate::policy::wording::fold;
use crate::policy::{Class, Condition, Effect, Kind};

/// Below this probability of being policy, a sentence is confidently something else.
const UNLIKELY: f32 = 0.25;
/// Under a heading such as Background, or with a thing as its subject, a "may" has to be this likely to be policy.
const NEARLY_SURE: f32 = 0.9;

/// Without its particle or preposition.
fn bare_verb(statement: &Statement) -> &str {
    statement.action.verb.split(' ').next().unwrap_or_default()
}

/// The statement's effect and the reasons to hold it, or `None` if it states no rule.
pub fn weigh(source: &Source, resolved: &Resolved) -> Option<(Effect, Vec<String>)> {
    let Resolved {
        unit, statement, ..
    } = resolved;
    let (class, document) = (source.classes[*unit], &source.document);
    let text = &source.parsed[*unit].passage.text;
    let in_table = statement.patterns == ["table"];
    let policy = if in_table { 1.0 } else { class.policy };
    let verb = bare_verb(statement);
    let happens = list("happening-verbs").has(verb) && !in_table;
    let acts = text.starts_with(crate::syntax::UNSTATED_SUBJECT)
        || statement.subjects.iter().all(|subject| {
            subject.is_actor
                || subject.reference != Reference::Name && subject.reference != Reference::Definite
                || !lexicon::is_word(subject.head())
                || subject
                    .span
                    .and_then(|span| text.get(span.range()))
                    .is_some_and(|words| {
                        !words.contains(char::is_lowercase) && text.contains(char::is_lowercase)
                    })
        });
    // What a machine does is a rule only where the machine is a party, as "the system" is in a use case.
    let takes_part = |subject: &Phrase| {
        subject.is_actor
            || subject.words == "system"
            || !subject.words.is_empty() && !lexicon::is_word(subject.head())
    };
    let has_party = statement.subjects.iter().all(takes_part);
    let is_about_machine = matches!(class.class, Class::Functional | Class::NonFunctional);
    let reads_as_rule = class.is_policy()
        || class.access
            && (has_party
                || !is_about_machine
                || statement
                    .subjects
                    .iter()
                    .all(|subject| subject.reference == Reference::Unstated)
                    && class.class == Class::Functional)
        || has_party && (class.class == Class::Functional || policy > 0.1);
    // "The hirer acknowledges that the owner keeps the title" states a fact.
    let is_acknowledged = statement.patterns.contains(&"agrees-that");
    let must = lexicon::words(text)
        .iter()
        .any(|word| list("binding-words").has(word));
    let mut reasons: Vec<String> = Vec::new();
    let effect = match statement.force {
        Force::Deny
            if statement.unmarked
                && (policy < 0.5 && !class.access || happens || ["have", "be"].contains(&verb))
                || (happens || !acts && !must) && policy < UNLIKELY =>
        {
            return None;
        }
        // "These provisions do not apply to…" forbids nothing.
        Force::Deny
            if statement.unmarked
                && statement
                    .subjects
                    .iter()
                    .all(|subject| list("parts-of-texts").has(subject.head())) =>
        {
            return None;
        }
        Force::Deny => return Some((Effect::Deny, reasons)),
        Force::Oblige
            if policy < UNLIKELY
                && !class.access
                && !(acts
                    && !statement.unmarked
                    && statement.subjects.iter().all(|subject| subject.is_actor)) =>
        {
            return None;
        }
        // "Backups must occur daily" and "screens shall have filters" tell nobody to do anything.
        Force::Oblige
            if !acts && !has_party && (happens || verb == "have" || !class.is_policy()) =>
        {
            return None;
        }
        Force::Oblige => return Some((Effect::Oblige, reasons)),
        Force::Describe
            if !reads_as_rule
                || is_acknowledged
                || happens
                || list("not-deeds").has(verb)
                    && !document.is_under(*unit, list("duty-headings")) =>
        {
            return None;
        }
        Force::Describe if acts && document.is_under(*unit, list("duty-headings")) => {
            return Some((Effect::Oblige, reasons));
        }
        Force::Describe
            if statement
                .resources
                .iter()
                .all(|resource| resource.reference == Reference::Unstated) =>
        {
            return None;
        }
        Force::Describe => {
            reasons.push("it describes what is done, and does not say that it is allowed".into());
            Effect::Permit
        }
        Force::Permit => Effect::Permit,
    };
    // "Is allowed to" and its like are never a mere possibility.
    if statement
        .patterns
        .iter()
        .all(|pattern| ["verb", "do-so", "attempts-to", "agrees-that"].contains(pattern))
        && statement.force == Force::Permit
    {
        let risky = list("risk-cues").occurs_in(&lexicon::words(text));
        let in_background = document.headings(*unit).next().is_some_and(|heading| {
            list("background-headings").occurs_in(&lexicon::words(&document.units[heading].text))
        });
        // In "may forget a password or give the wrong date", one verb tells what the other "may" means.
        let happens = source.extracted[*unit].statements.iter().any(|other| {
            other.force == Force::Permit && list("happening-verbs").has(bare_verb(other))
        });
        let is_typed = |condition: &Condition| {
            condition.atoms().iter().any(|atom| {
                !matches!(
                    atom,
                    Condition::Fact(_) | Condition::Recipient(_) | Condition::Purpose(_)
                )
            })
        };
        let has_figures = statement.qualifiers.iter().any(
            |qualifier| matches!(qualifier, Qualifier::When(condition) if is_typed(condition)),
        );
        let is_clause = document.units[*unit].kind == UnitKind::Item
            || source.extracted[*unit]
                .mentions
                .first()
                .is_some_and(|subject| {
                    subject.plural && statement.qualifiers.is_empty() && policy > 0.02
                });
        let is_exception = statement
            .qualifiers
            .iter()
            .any(|qualifier| matches!(qualifier, Qualifier::Overrides(_)))
            && lexicon::words(text)
                .iter()
                .any(|word| ["exception", "notwithstanding"].contains(&word.as_str()));
        // "They may amend it", right after a rule for the same people. What they may see can still be a mere possibility.
        let goes_on = policy > 0.05
            && !in_background
            && fold(Kind::Action, verb) != ["view"]
            && source.extracted[*unit].statements.iter().all(|own| {
                own.subjects
                    .iter()
                    .all(|subject| subject.reference == Reference::Pronoun)
            })
            && unit
                .checked_sub(1)
                .is_some_and(|before| source.classes[before].policy > NEARLY_SURE);
        let is_formal = acts
            && (has_figures
                || is_exception
                || goes_on
                || statement.only_subjects
                || is_clause && !in_background);
        if (risky || happens || !acts) && policy < UNLIKELY {
            return None;
        } else if risky
            || happens
            || policy < UNLIKELY && !is_formal
            || (in_background || !acts) && policy < NEARLY_SURE
        {
            reasons.push("its “may” could be a possibility, not a permission".into());
        }
    } else if policy < UNLIKELY / 2.0
        && statement.force == Force::Permit
        && !statement.repeats_force
        && !statement.only_subjects
        && !class.access
        && class.class == Class::NotApplicable
    {
        reasons.push("its sentence does not read as policy".into());
    }
    reasons.extend(document.caveat(*unit).map(|caveat| caveat.to_string()));
    let notes = document.notes(*unit).map(|note| &document.units[note].text);
    reasons.extend(notes.map(|note| format!("a note may limit it: “{note}”")));
    reasons.extend(statement.doubts.iter().cloned());
    Some((effect, reasons))
}
