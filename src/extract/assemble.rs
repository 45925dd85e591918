//! From a verb with its arguments and leftover words to statements, one for each group of phrases that share their
//! qualifiers.

use super::clause::Frame;
use super::phrase::{self, Argument, MOST_PHRASES};
use super::qualifiers;
use super::statement::{Action, Citation, Force, Phrase, Qualifier, Reference, Statement};
use crate::lexicon::list;
use crate::policy::Condition;
use crate::syntax::Graph;

/// The innermost verb or deed of a clause.
#[derive(Default)]
pub struct Leaf {
    pub action: Action,
    pub resource: Option<usize>,
    pub recipient: Option<usize>,
    pub nominal: bool,
}

pub fn assemble(graph: &Graph, leaf: Leaf, frame: &Frame) -> Vec<Statement> {
    let read = |head: Option<usize>| {
        head.map(|head| phrase::read(graph, head))
            .unwrap_or_default()
    };
    // In "the tenant agrees that it will not", "it" is the party.
    let actor = frame.actor.filter(|&actor| {
        frame.party.is_none() || !["it", "he", "she"].contains(&graph[actor].form.as_str())
    });
    // "The tenant accepts that the rent may be raised" does not let the tenant raise it.
    let party = frame
        .party
        .filter(|_| frame.actor.is_some() || frame.force != Some(Force::Permit));
    let (mut subjects, mut resources) = (read(actor.or(party)), read(leaf.resource));
    for argument in [&mut subjects, &mut resources] {
        // A relative clause that is being read as the rule is no qualifier of its own noun.
        argument
            .leftovers
            .retain(|(word, _)| !frame.path.contains(word) || frame.leftovers.contains(word));
        if argument.phrases.is_empty() {
            argument.phrases.push(Phrase::of(Reference::Unstated));
        }
    }
    // In "use of tools by guests", the agent hangs from the resource.
    let agent = resources.leftovers.iter().position(|(word, _)| {
        leaf.nominal
            && frame.actor.is_none()
            && graph.preposition(*word) == Some("by")
            && phrase::read(graph, *word)
                .phrases
                .iter()
                .all(|phrase| phrase.is_actor)
    });
    if let Some(at) = agent {
        subjects = phrase::read(graph, resources.leftovers.remove(at).0);
    }

    let mut base = Statement::new(frame.force.unwrap_or(Force::Describe), "verb");
    base.patterns.splice(..0, frame.patterns.iter().copied());
    (base.action, base.nominal, base.repeats_force, base.unmarked) =
        (leaf.action, leaf.nominal, frame.extends, !frame.marked);
    (base.doubts, base.imperative) = (frame.doubts.clone(), frame.imperative);
    if resources.negated
        || subjects.negated
            && frame
                .actor
                .is_some_and(|actor| !graph[actor].relation.contains("subj"))
    {
        base.force = Force::Deny;
    }
    (base.only_subjects, base.only_resources) = (frame.only || subjects.only, resources.only);
    if subjects.phrases.len().max(resources.phrases.len()) > MOST_PHRASES {
        base.doubts
            .insert(format!("it lists more than {MOST_PHRASES} things"));
        // The phrases that were cut off must stay forbidden.
        [&mut subjects, &mut resources]
            .into_iter()
            .filter(|argument| argument.phrases.len() > MOST_PHRASES)
            .for_each(|argument| argument.phrases[MOST_PHRASES] = Phrase::of(Reference::Unstated));
    }
    let owner = frame
        .leftovers
        .iter()
        .find(|&&word| leaf.nominal && graph[word].relation == "nmod:poss");
    base.only_within = owner.map(|&owner| {
        Condition::named(&format!(
            "it is {} own doing",
            graph.quote(&graph.subtree(owner))
        ))
    });
    let transfers =
        list("transfer-verbs").has(base.action.verb.split(' ').next().unwrap_or_default());
    base.qualifiers.extend(
        frame
            .contrasted
            .then_some(Qualifier::Overrides(Citation::Previous)),
    );
    base.qualifiers
        .extend(frame.contingent_on.iter().map(|&word| {
            Qualifier::When(Condition::named(&format!(
                "it was decided that {}",
                graph.quote(&graph.subtree(word)).trim_end_matches('.')
            )))
        }));
    base.qualifiers.extend(
        frame
            .gate
            .map(|gate| Qualifier::Unless(Condition::named(&graph.quote(&graph.subtree(gate))))),
    );
    base.qualifiers.extend(frame.instrument.map(|thing| {
        let named: Vec<String> = phrase::read(graph, thing)
            .phrases
            .into_iter()
            .map(|phrase| phrase.words)
            .collect();
        Qualifier::When(Condition::named(&format!("using {}", named.join(" or "))))
    }));
    for limit in &frame.limits {
        let conditions = qualifiers::read(graph, &[*limit], transfers)
            .qualifiers
            .into_iter();
        base.qualifiers.extend(conditions.map(|qualifier| {
            if let Qualifier::When(condition) = qualifier {
                Qualifier::OnlyWhen(condition)
            } else {
                qualifier
            }
        }));
    }
    let recipients = read(leaf.recipient);
    if recipients
        .phrases
        .iter()
        .any(|phrase| phrase.reference != Reference::Any)
    {
        let named = recipients.leftovers.is_empty()
            && recipients.phrases.iter().all(|phrase| {
                matches!(phrase.reference, Reference::Name | Reference::Definite)
                    && phrase.conditions.is_empty()
            });
        let wording = || {
            Condition::named(&format!(
                "to {}",
                graph.quote(
                    &leaf
                        .recipient
                        .map(|word| graph.subtree(word))
                        .unwrap_or_default()
                )
            ))
        };
        base.qualifiers.push(Qualifier::When(if named {
            Condition::any(
                recipients
                    .phrases
                    .iter()
                    .map(|phrase| Condition::Recipient(phrase.words.clone())),
            )
        } else {
            wording()
        }));
    }
    separation_by_relative_clause(graph, &mut base, &mut subjects, &mut resources);

    let widening = base.force == Force::Deny;
    let mut statements = Vec::new();
    for (subject_phrases, subject_roots) in groups(graph, &subjects, widening) {
        for (resource_phrases, resource_roots) in groups(graph, &resources, widening) {
            let mut statement = Statement {
                subjects: subject_phrases.clone(),
                resources: resource_phrases,
                ..base.clone()
            };
            let on_subject = qualifiers::read(graph, &subject_roots, false);
            let elsewhere = qualifiers::read(
                graph,
                &[&resource_roots[..], &frame.leftovers].concat(),
                transfers,
            );
            qualify(&mut statement, on_subject, elsewhere);
            let roots: Vec<usize> =
                [&subject_roots[..], &resource_roots, &frame.leftovers].concat();
            add_asides(graph, &mut statement, &roots, frame);
            statements.push(statement);
        }
    }
    statements
}

/// "Whoever enters a claim must not approve it", and "must not approve claims that they entered".
fn separation_by_relative_clause(
    graph: &Graph,
    statement: &mut Statement,
    subjects: &mut Argument,
    resources: &mut Argument,
) {
    let forbids = statement.force == Force::Deny;
    let is_clause = |word: &usize| {
        graph[*word].relation == "acl:relcl"
            && forbids
            && graph.dependent(*word, &["aux:pass"]).is_none()
            && !graph
                .dependents(*word)
                .any(|child| list("negations").has(&graph[child].form))
    };
    let by_subject = subjects
        .leftovers
        .iter()
        .position(|(word, _)| is_clause(word))
        .filter(|_| {
            resources.phrases.iter().all(|phrase| {
                matches!(
                    phrase.reference,
                    Reference::Pronoun | Reference::Demonstrative
                ) || resources.single_person
            })
        });
    if let Some((at, object)) =
        by_subject.and_then(|at| Some((at, graph.dependent(subjects.leftovers[at].0, &["obj"])?)))
    {
        statement.separated_from = Some(graph[subjects.leftovers.remove(at).0].lemma.clone());
        *resources = phrase::read(graph, object);
    }
    let own_act = |word: &usize| {
        is_clause(word)
            && graph.dependent(*word, &["nsubj"]).is_some_and(|subject| {
                ["they", "he", "she", "you"].contains(&graph[subject].form.as_str())
            })
    };
    if let Some((word, _)) = resources.leftovers.iter().find(|(word, _)| own_act(word)) {
        statement.separated_from = Some(graph[*word].lemma.clone());
    }
}

/// The phrases in runs that the same leftovers limit. A leftover that may limit them all does so in a permit only.
fn groups(graph: &Graph, argument: &Argument, widening: bool) -> Vec<(Vec<Phrase>, Vec<usize>)> {
    let mut groups: Vec<(Vec<Phrase>, Vec<usize>)> = Vec::new();
    for (index, phrase) in argument.phrases.iter().enumerate() {
        let limits = |(word, limited): &&(usize, std::ops::Range<usize>)| {
            let trails = limited.end == argument.phrases.len();
            let is_exception = graph.subtree(*word).iter().take(2).any(|&first| {
                ["except", "unless", "without", "excluding"].contains(&graph[first].form.as_str())
            });
            limited.contains(&index) || trails && (!widening || is_exception)
        };
        let roots: Vec<usize> = argument
            .leftovers
            .iter()
            .filter(limits)
            .map(|(word, _)| *word)
            .collect();
        match groups.last_mut() {
            Some((phrases, same)) if *same == roots => phrases.push(phrase.clone()),
            _ => groups.push((vec![phrase.clone()], roots)),
        }
    }
    groups
}

fn qualify(
    statement: &mut Statement,
    on_subject: qualifiers::Reading,
    elsewhere: qualifiers::Reading,
) {
    if on_subject.negated || elsewhere.negated {
        statement.force = Force::Deny;
    }
    statement.only_subjects |= on_subject.loose_only;
    statement
        .subjects
        .iter_mut()
        .rev()
        .take(1)
        .for_each(|phrase| phrase.examples.clone_from(&on_subject.examples));
    let examples = elsewhere
        .examples
        .iter()
        .filter(|example| !example.is_actor);
    statement
        .resources
        .iter_mut()
        .rev()
        .take(1)
        .for_each(|phrase| phrase.examples = examples.clone().cloned().collect());
    let tagged = on_subject
        .qualifiers
        .iter()
        .cloned()
        .map(|qualifier| (true, qualifier))
        .chain(
            elsewhere
                .qualifiers
                .into_iter()
                .map(|qualifier| (false, qualifier)),
        );
    for (on_subject, qualifier) in tagged {
        match qualifier {
            Qualifier::Except(excluded) => {
                let of_people = excluded.iter().all(|phrase| phrase.is_actor)
                    && !statement.resources.iter().all(|phrase| phrase.is_actor);
                let limited = if on_subject || of_people {
                    &mut statement.subjects
                } else {
                    &mut statement.resources
                };
                limited
                    .iter_mut()
                    .for_each(|phrase| phrase.except.extend(excluded.iter().cloned()));
            }
            qualifier if statement.qualifiers.contains(&qualifier) => {}
            qualifier => statement.qualifiers.push(qualifier),
        }
    }
    statement.only_subjects |= on_subject.alone || elsewhere.alone;
    if elsewhere.loose_only {
        // "May only view logs on weekdays": with a circumstance, that is what "only" limits.
        let last = statement
            .qualifiers
            .iter_mut()
            .rfind(|qualifier| matches!(qualifier, Qualifier::When(_)));
        match last {
            Some(qualifier) => {
                if let Qualifier::When(condition) = qualifier.clone() {
                    *qualifier = Qualifier::OnlyWhen(condition);
                }
            }
            None if statement
                .resources
                .iter()
                .any(|phrase| !phrase.conditions.is_empty()) =>
            {
                statement.only_resources = true
            }
            None if statement.subjects.iter().zip(statement.action.span).any(
                |(subject, verb)| subject.span.is_some_and(|span| span.start > verb.start),
            ) =>
            {
                statement.only_subjects = true
            }
            None => statement.only_action = true,
        }
    }
    // "Nobody but X may" is "only X may".
    if let [subject] = &statement.subjects[..]
        && statement.force == Force::Deny
        && matches!(subject.reference, Reference::Any | Reference::Unstated)
        && !subject.except.is_empty()
        && statement.qualifiers.is_empty()
    {
        (statement.subjects, statement.force, statement.only_subjects) =
            (subject.except.clone(), Force::Permit, true);
    }
}

/// Words in brackets limit the statement unless they only name, cite or illustrate.
fn add_asides(graph: &Graph, statement: &mut Statement, roots: &[usize], frame: &Frame) {
    let spans: Vec<_> = statement
        .subjects
        .iter()
        .chain(&statement.resources)
        .filter_map(|phrase| phrase.span)
        .collect();
    let belongs = |word: usize| {
        let in_phrase = spans
            .iter()
            .any(|span| (span.start..span.end).contains(&graph[word].span.start));
        in_phrase
            || frame.path.contains(&word) && graph[word].tag != crate::syntax::Tag::Noun
            || word + 2 >= graph.len()
            || roots
                .iter()
                .any(|&root| graph.subtree(root).contains(&word))
    };
    for aside in graph
        .asides
        .iter()
        .filter(|aside| !qualifiers::is_harmless_aside(&aside.text) && belongs(aside.after))
    {
        let words = crate::lexicon::words(&aside.text);
        let excepted = [
            "except for ",
            "except ",
            "excluding ",
            "other than ",
            "but not ",
            "not ",
            "unless ",
        ]
        .iter()
        .find_map(|marker| {
            aside
                .text
                .to_lowercase()
                .strip_prefix(marker)
                .map(str::to_owned)
        });
        // "A user (nurse or porter)" says which users.
        let named: Vec<Phrase> = aside
            .text
            .replace(" or ", ",")
            .replace(" and ", ",")
            .split(',')
            .map(phrase::from_words)
            .filter(|role| !role.words.is_empty())
            .collect();
        let are_roles = named.iter().all(|role| {
            (role.is_actor || !crate::lexicon::is_word(role.head()))
                && role.reference == Reference::Name
        }) && !words.iter().any(|word| {
            list("limiting-words").has(word)
                || list("prepositions").has(word)
                || list("relative-words").has(word)
                || word.contains(char::is_numeric)
        });
        let is_any_user = |slot: &&mut Vec<Phrase>| matches!(&slot[..], [user] if user.head() == "user" && user.span.is_some_and(|span| span.end == graph[aside.after].span.end));
        let users = [&mut statement.subjects, &mut statement.resources]
            .into_iter()
            .find(is_any_user);
        if let Some(users) = users.filter(|_| are_roles && statement.force != Force::Deny) {
            let user = users[0].clone();
            *users = named
                .into_iter()
                .map(|role| Phrase {
                    words: role.words,
                    reference: Reference::Name,
                    ..user.clone()
                })
                .collect();
            continue;
        }
        let follows = |phrase: &&mut Phrase| {
            phrase
                .span
                .is_some_and(|span| span.end == graph[aside.after].span.end)
        };
        let phrase = statement
            .subjects
            .iter_mut()
            .chain(&mut statement.resources)
            .find(follows);
        let is_plain = words.len() <= 8
            && !words.iter().skip(2).any(|word| {
                list("prepositions").has(word)
                    || list("relative-words").has(word)
                    || list("finite-verbs").has(word)
            })
            && words.first().is_some_and(|first| first != "unless")
            && !words
                .get(1)
                .is_some_and(|second| second != "for" && list("prepositions").has(second));
        match (excepted, phrase) {
            (Some(text), Some(phrase)) if is_plain => phrase.except.extend(
                text.replace(" and ", ",")
                    .replace(" or ", ",")
                    .split(',')
                    .filter(|part| !part.trim().is_empty())
                    .map(phrase::from_words),
            ),
            (Some(text), _) => statement
                .qualifiers
                .push(Qualifier::Unless(qualifiers::from_text(&text))),
            // Anything else in brackets might narrow a permit, and must not narrow a prohibition.
            (None, _)
                if statement.force == Force::Deny
                    && list("proviso-openers").prefix_of(&words).is_none() => {}
            (None, _) => statement
                .qualifiers
                .push(Qualifier::When(qualifiers::from_text(&aside.text))),
        }
    }
}
