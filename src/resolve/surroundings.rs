//! What a rule stands under or beside: headings, scope, status, dates, notes, later limits and amendments.

use std::collections::HashSet;
use std::ops::Range;

use super::Source;
use super::attach::Place;
use super::citations::{self, in_units};
use super::drafts::Draft;
use crate::extract::{
    Bearing, Citation, Doubt, Phrase, Surrounding, Target, condition_from_text, from_words,
    only_informs,
};
use crate::lexicon::{self, list};
use crate::policy::wording::fold;
use crate::policy::{Condition, Effect, Inference, Kind};

/// A sentence that names neither the text nor a rule's terms is taken to be about rules no farther off than this.
const NEIGHBOURHOOD: usize = 4;

/// Applies them all. Returns the units that had an effect on some rule.
pub fn apply(sources: &[Source], drafts: &mut [Draft]) -> HashSet<Place> {
    let mut effective = attach_notes(sources, drafts);
    supersede(sources, drafts, &mut effective);
    for (document, source) in sources.iter().enumerate() {
        let notes: HashSet<&usize> = source
            .document
            .units
            .iter()
            .flat_map(|unit| &unit.notes)
            .collect();
        for (unit, found) in source.standing() {
            for (at, surrounding) in found.surroundings.iter().chain(&found.unplaced).enumerate() {
                if at == found.surroundings.len() && effective.contains(&(document, unit)) {
                    break;
                }
                // A note belongs to its mark, and not to whatever it follows.
                if notes.contains(&unit)
                    && matches!(
                        surrounding.target,
                        Target::Previous | Target::Section | Target::Below
                    )
                {
                    continue;
                }
                for index in reached(sources, drafts, (document, unit), surrounding) {
                    let is_reviewed = sources[drafts[index].document]
                        .verdicts
                        .contains_key(&drafts[index].unit);
                    let is_own = (drafts[index].document, drafts[index].unit) == (document, unit);
                    if !is_own && bear(surrounding, (source, unit), &mut drafts[index], is_reviewed)
                    {
                        effective.insert((document, unit));
                    }
                }
            }
        }
    }
    effective
}

/// Each note that does more than inform is a condition of the permits that carry its mark, and a caveat holds them.
fn attach_notes(sources: &[Source], drafts: &mut [Draft]) -> HashSet<Place> {
    let mut effective = HashSet::new();
    for draft in drafts
        .iter_mut()
        .filter(|draft| draft.rule.effect == Effect::Permit && draft.ranked.is_none())
    {
        let source = &sources[draft.document];
        if !source.verdicts.contains_key(&draft.unit) {
            draft.doubts.extend(
                source
                    .document
                    .caveat(draft.unit)
                    .map(|caveat| Doubt::Layout(caveat.to_string())),
            );
        }
        for note in source.document.notes(draft.unit).filter(|&note| {
            source.stands(note)
                && !only_informs(&source.document.units[note].text, &source.frames[note])
        }) {
            narrow(
                draft,
                condition_from_text(&source.document.units[note].text),
                "a note limits it",
                &source.ids[note],
            );
            effective.insert((draft.document, note));
        }
    }
    effective
}

fn narrow(draft: &mut Draft, condition: Condition, note: &str, evidence: &str) {
    draft.rule.condition = Condition::all([draft.rule.condition.clone(), condition]);
    draft.rule.inferences.insert(Inference {
        note: note.into(),
        evidence: Some(evidence.into()),
        confidence: 80,
    });
}

/// Whether it changed the draft. A rule that a person wrote has its conditions already, but can still be withdrawn.
fn bear(
    surrounding: &Surrounding,
    (source, unit): (&Source, usize),
    draft: &mut Draft,
    is_reviewed: bool,
) -> bool {
    let (words, id) = (source.document.units[unit].text.clone(), &source.ids[unit]);
    let is_permit = draft.rule.effect == Effect::Permit;
    let doubt = match &surrounding.bearing {
        Bearing::Exempts { who, when, lifts } if is_permit || *lifts => {
            exempt(draft, who, when, (&words, id));
            return true;
        }
        _ if !is_permit => return false,
        Bearing::Limits(_) if draft.ranked.is_some() => return false,
        Bearing::Limits(condition) if surrounding.sure || is_reviewed => {
            narrow(draft, condition.clone(), "another sentence limits it", id);
            return true;
        }
        Bearing::Voids
            if surrounding.sure
                && (!is_reviewed
                    || matches!(surrounding.target, Target::Cited(_) | Target::Named(_))) =>
        {
            Doubt::NotInForce(words)
        }
        _ if is_reviewed => return false,
        Bearing::Forbids => Doubt::UnderProhibition(words),
        _ => Doubt::PerhapsLimited(words),
    };
    draft.doubts.insert(doubt);
    draft.rule.inferences.insert(Inference {
        note: "another sentence holds it".into(),
        evidence: Some(id.clone()),
        confidence: 80,
    });
    true
}

fn exempt(
    draft: &mut Draft,
    who: &[Phrase],
    when: &[Condition],
    (sentence, evidence): (&str, &str),
) {
    let note = "another sentence makes an exemption from it";
    // A permit for one role leaves out all of another, which needs no fact.
    let holder = draft.rule.subject.words.as_deref().map(from_words);
    let is_for_others = draft.rule.effect == Effect::Permit
        && !who.is_empty()
        && who.iter().all(|phrase| {
            let is_general = |role: &Phrase| {
                list("persons").has(role.head())
                    || list("readers").has(role.head())
                    || role.words == "you"
            };
            phrase.is_actor
                && !is_general(phrase)
                && holder
                    .as_ref()
                    .is_some_and(|own| own.head() != phrase.head() && !is_general(own))
        });
    let is_plain = (when.is_empty() || is_for_others)
        && who
            .iter()
            .all(|phrase| phrase.words.split(' ').count() <= 4);
    if !is_plain
        && draft.rule.effect == Effect::Permit
        && is_about_another_act(draft, when, sentence)
    {
        return;
    }
    if !is_plain && when.is_empty() && who.iter().all(|phrase| is_another_thing(draft, phrase)) {
        return;
    }
    if !is_plain {
        let concerns = who
            .iter()
            .map(|phrase| Condition::named(&format!("it concerns {}", phrase.words)));
        let exempted = when
            .iter()
            .cloned()
            .chain((!who.is_empty()).then(|| Condition::any(concerns)));
        return narrow(draft, Condition::all(exempted).negated(), note, evidence);
    }
    for phrase in who {
        let is_person = phrase.is_actor || !lexicon::is_word(phrase.head());
        let scope = if is_person {
            &mut draft.rule.subject
        } else {
            &mut draft.rule.resource
        };
        let is_unrelated = scope.words.as_deref().is_some_and(|words| {
            let heads = [from_words(words).head(), phrase.head()].map(str::to_owned);
            heads[0] != heads[1] && !heads.iter().any(|head| list("collective-nouns").has(head))
        });
        // Leaving minibuses out of a policy does not make them a kind of each thing that it names.
        if !is_person {
            let is_first = scope.except.is_empty();
            draft.has_foreign_exclusion = is_unrelated && (is_first || draft.has_foreign_exclusion);
        }
        scope.except.insert(phrase.words.clone());
    }
    narrow(draft, Condition::ALWAYS, note, evidence);
}

/// "Does not apply to boats that are laid up for the winter" takes nothing from a rule about charts.
fn is_another_thing(draft: &Draft, exempted: &Phrase) -> bool {
    let words = lexicon::words(&exempted.words);
    let core = words
        .iter()
        .take_while(|word| !list("relative-words").has(word));
    let thing = from_words(&Vec::from_iter(core.cloned()).join(" "));
    let is_general = |noun: &str| list("collective-nouns").has(noun);
    let own = draft.rule.resource.words.as_deref().map(from_words);
    !thing.is_actor
        && lexicon::is_noun(thing.head())
        && !is_general(thing.head())
        && own.is_some_and(|own| {
            !words
                .iter()
                .any(|word| lexicon::singular(word) == own.head())
        })
}

/// "This policy does not cover selling tickets" takes nothing from a permit to view charts.
fn is_about_another_act(draft: &Draft, when: &[Condition], sentence: &str) -> bool {
    let [Condition::Fact(fact)] = when else {
        return false;
    };
    let words = lexicon::words(&fact.text);
    let act = words.first().filter(|first| first.ends_with("ing"));
    let act = act.and_then(|first| lexicon::base_verb(first));
    let own = draft.rule.action.term.as_deref().unwrap_or_default();
    let thing = from_words(draft.rule.resource.words.as_deref().unwrap_or_default());
    let names_thing = words
        .iter()
        .any(|word| lexicon::singular(word) == thing.head());
    if names_thing || list("limit-openers").occurs_in(&lexicon::words(sentence)) {
        return false;
    }
    act.is_some_and(|act| {
        !list("acts-that-are-occasions").has(&act)
            && fold(Kind::Action, &act) != fold(Kind::Action, own)
            && own != "use"
    })
}

/// The indices of the drafts that a unit bears on.
fn reached(
    sources: &[Source],
    drafts: &[Draft],
    place @ (document, unit): Place,
    surrounding: &Surrounding,
) -> Vec<usize> {
    let source = &sources[document];
    let counts = |index: &usize| {
        matches!(surrounding.bearing, Bearing::Exempts { .. })
            || drafts[*index].rule.effect == Effect::Permit
    };
    let within = |units: Range<usize>| {
        in_units(drafts, document, units)
            .filter(counts)
            .collect::<Vec<_>>()
    };
    let whole = 0..source.ids.len();
    let found = match &surrounding.target {
        Target::Document => return within(whole),
        Target::Below if !below(source, unit).is_empty() => return within(below(source, unit)),
        Target::Below
            if source.document.units[unit].is_heading()
                && surrounding.bearing == Bearing::Voids =>
        {
            return Vec::new();
        }
        Target::Below | Target::Previous => Vec::new(),
        Target::Section => within(
            source
                .document
                .headings(unit)
                .next()
                .map_or(whole, |heading| below(source, heading)),
        ),
        Target::Cited(citations) => citations
            .iter()
            .flat_map(|citation| amended(sources, drafts, place, citation))
            .collect(),
        Target::Role(role) => {
            let is_its = |&index: &usize| drafts[index].rule.subject.words.as_ref() == Some(role);
            return within(whole).into_iter().filter(is_its).collect();
        }
        Target::Units(units) => {
            return units
                .iter()
                .flat_map(|&each| within(each..each + 1))
                .collect();
        }
        Target::Kindred => {
            let is_kin = |&index: &usize| {
                drafts[index].unit.abs_diff(unit) <= NEIGHBOURHOOD
                    || is_named(&drafts[index], &[], place, source)
            };
            let section = match source.document.headings(unit).next() {
                Some(heading) if surrounding.bearing != Bearing::Voids => below(source, heading),
                _ => whole,
            };
            within(section).into_iter().filter(is_kin).collect()
        }
        Target::Named(names) => (0..drafts.len())
            .filter(counts)
            .filter(|&index| is_named(&drafts[index], names, place, source))
            .collect(),
    };
    let is_other = |index: &usize| (drafts[*index].document, drafts[*index].unit) != place;
    match &surrounding.target {
        _ if found.iter().any(is_other) => found,
        // "Section 12 limits this right" is about the rule before it.
        Target::Cited(citations)
            if citations
                .iter()
                .any(|citation| matches!(citation, Citation::Section(..)))
                && !(matches!(surrounding.bearing, Bearing::Limits(_))
                    && follows_in_paragraph(source, unit)) =>
        {
            found
        }
        _ => previous(source, unit, within),
    }
}

fn follows_in_paragraph(source: &Source, unit: usize) -> bool {
    let units = &source.document.units;
    unit > 0 && units[unit - 1].paragraph == units[unit].paragraph
}

/// A document that another replaces or withdraws by its title grants nothing. Where one of its headings is named too, the
/// rest of it stands.
fn supersede(sources: &[Source], drafts: &mut [Draft], effective: &mut HashSet<Place>) {
    for (document, source) in sources
        .iter()
        .enumerate()
        .filter(|(_, source)| source.entries.is_empty())
    {
        for (unit, found) in source.standing() {
            let Some((ending, old)) = found.ends.as_ref().and_then(|ending| {
                Some((
                    ending,
                    citations::document_in_title(sources, document, &ending.words)?,
                ))
            }) else {
                continue;
            };
            let voids = Surrounding {
                bearing: Bearing::Voids,
                target: Target::Cited(Vec::new()),
                sure: ending.sure,
            };
            let part = citations::section_in_words(&sources[old], &ending.words);
            let units = part
                .filter(|_| !ending.sure)
                .unwrap_or(0..sources[old].ids.len());
            for index in in_units(drafts, old, units) {
                let is_reviewed =
                    !ending.sure && sources[old].verdicts.contains_key(&drafts[index].unit);
                if bear(&voids, (source, unit), &mut drafts[index], is_reviewed) {
                    effective.insert((document, unit));
                }
            }
        }
    }
}

/// What stands under a unit or, if nothing does, what follows it under the same parent.
fn below(source: &Source, unit: usize) -> Range<usize> {
    let document = &source.document;
    let own = document.below(unit);
    match document.units[unit].parent {
        _ if !own.is_empty() || document.units[unit].is_heading() => own,
        Some(parent) => unit + 1..document.below(parent).end,
        None => unit + 1..document.units.len(),
    }
}

/// The rules of the nearest unit before that has any, with the rest of its list. A section that has no rule of its own,
/// such as "Conditions", speaks of the whole section before it.
fn previous(
    source: &Source,
    unit: usize,
    within: impl Fn(Range<usize>) -> Vec<usize>,
) -> Vec<usize> {
    let document = &source.document;
    let section = |unit: usize| {
        document
            .headings(unit)
            .next()
            .map_or(0, |heading| heading + 1)
    };
    let speaks_of_all = list("plural-back-references")
        .prefix_of(&lexicon::words(&document.units[unit].text))
        .is_some();
    let is_about_limits = document
        .ancestors(unit)
        .take(2)
        .any(|above| list("limit-labels").occurs_in(&lexicon::words(&document.units[above].text)));
    // From a run-in label, the sentence before lies outside its own small section.
    let is_run_in = document.units[unit]
        .parent
        .is_some_and(|parent| document.units[parent].paragraph == document.units[unit].paragraph);
    let opens_section = section(unit) == unit;
    let first = if is_about_limits || is_run_in || opens_section {
        section(section(unit).saturating_sub(2)).min(section(unit))
    } else {
        section(unit)
    };
    let Some(nearest) = (first..unit).rfind(|&before| !within(before..before + 1).is_empty())
    else {
        return Vec::new();
    };
    let start = match source.lead_ins(nearest).last() {
        _ if speaks_of_all || nearest < section(unit) && !is_run_in => section(nearest),
        Some(lead_in) if source.lead_ins(unit).all(|own| own != lead_in) => lead_in,
        _ => nearest,
    };
    within(start..nearest + 1)
}

/// An amendment cites the sections of another document without naming it each time.
fn amended(sources: &[Source], drafts: &[Draft], place: Place, citation: &Citation) -> Vec<usize> {
    let mut own = citations::cited(sources, drafts, place, citation);
    // The new wording that follows "is replaced by:" has the old number.
    let source = &sources[place.0];
    if source.document.units[place.1].text.ends_with(':') {
        let new_wording = below(source, place.1);
        own.retain(|&index| {
            drafts[index].document != place.0 || !new_wording.contains(&drafts[index].unit)
        });
    }
    let Citation::Section(parts, _) = citation else {
        return own;
    };
    if own
        .iter()
        .any(|&index| (drafts[index].document, drafts[index].unit) != place)
    {
        return own;
    }
    let title = sources[place.0].document.units[0].text.as_str();
    let named = citations::document_in_title(sources, place.0, title);
    // So does a notice that has no rules of its own.
    let is_notice = source
        .extracted
        .iter()
        .all(|found| found.statements.is_empty());
    let is_amendment = is_notice
        || list("amending-words").occurs_in(&lexicon::words(&format!(
            "{title} {}",
            sources[place.0].name
        )));
    let others = (0..sources.len())
        .filter(|&other| other != place.0 && named.map_or(is_amendment, |named| named == other));
    let units = others.flat_map(|other| {
        citations::section(&sources[other], parts, None)
            .into_iter()
            .map(move |unit| (other, unit))
    });
    units
        .flat_map(|(document, unit)| in_units(drafts, document, unit..unit + 1))
        .collect()
}

/// Whether a rule has each of the names or, where none is quoted, a term that the sentence has. Another document's
/// rule must have a quoted name whole.
fn is_named(draft: &Draft, names: &[String], (document, unit): Place, source: &Source) -> bool {
    let stems = |text: &str| -> Vec<String> {
        let stem = |word: &String| {
            lexicon::act_of(&lexicon::singular(word)).unwrap_or_else(|| lexicon::singular(word))
        };
        lexicon::words(text).iter().map(stem).collect()
    };
    let terms: Vec<&str> = draft
        .rule
        .scopes()
        .iter()
        .filter_map(|(_, scope)| scope.words.as_deref())
        .collect();
    let own = stems(&terms.join(" "));
    let specific: Vec<&String> = names
        .iter()
        .filter(|name| !list("not-resources").has(&from_words(name).words))
        .collect();
    if draft.document != document {
        return !specific.is_empty()
            && specific
                .iter()
                .all(|name| terms.contains(&from_words(name).words.as_str()));
    }
    let sentence = stems(&source.document.units[unit].text);
    let is_in_sentence = |scope: &crate::policy::Scope| {
        scope.words.as_deref().is_some_and(|words| {
            stems(from_words(words).head())
                .iter()
                .all(|stem| sentence.contains(stem))
        })
    };
    match specific.is_empty() {
        true => is_in_sentence(&draft.rule.subject) || is_in_sentence(&draft.rule.resource),
        false => {
            specific
                .iter()
                .all(|name| stems(name).iter().any(|stem| own.contains(stem)))
                || is_in_sentence(&draft.rule.subject) && is_in_sentence(&draft.rule.resource)
        }
    }
}
