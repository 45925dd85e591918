//! The innermost part of a clause: a verb, or a noun that names a deed, with its arguments.

use super::assemble::Leaf;
use super::clause::{Frame, Predicate, Reader};
use super::phrase;
use super::statement::{Action, Force};
use crate::lexicon::{self, list};
use crate::syntax::Tag;

impl Reader<'_> {
    /// Acts named by nouns or gerunds: "deletion of logs", "sharing passwords". Any other noun is a thing to `fallback`.
    pub fn deeds(&mut self, first: usize, fallback: Option<&str>, frame: &Frame) {
        let graph = self.graph;
        if graph[first].tag == Tag::Verb {
            return self.coordinated(first, frame);
        }
        if ["this", "that"].contains(&graph[first].form.as_str()) {
            // "This is not allowed" repeats the last action.
            return self.emit(Leaf::default(), frame);
        }
        let deeds = graph.conjuncts(first);
        let complement = |deed: usize| {
            graph.children_by(deed, "nmod").find(|&object| {
                graph.preposition(object).is_some_and(|preposition| {
                    preposition == "of"
                        || ["to", "into"].contains(&preposition)
                            && list("acts-on-to").has(&graph[deed].lemma)
                })
            })
        };
        let verb_of = |deed: usize| {
            let noun = if graph[deed].form == "access" {
                "access".into()
            } else {
                phrase::term_word(&graph[deed].text, true)
            };
            let plain_noun = lexicon::is_verb(&noun)
                && !list("acts").has(&noun)
                && !["access", "use"].contains(&noun.as_str())
                || noun != graph[deed].form && complement(deed).is_none();
            lexicon::act_of(&noun)
                .or_else(|| lexicon::is_verb(&noun).then(|| noun.clone()))
                .filter(|_| {
                    !list("not-acts").has(&noun)
                        && (!plain_noun || complement(deed).is_some() && noun == graph[deed].form)
                })
        };
        if deeds.iter().all(|&deed| verb_of(deed).is_none()) {
            let action = Action {
                verb: fallback.unwrap_or("use").into(),
                span: None,
            };
            return self.emit(
                Leaf {
                    action,
                    resource: Some(first),
                    nominal: true,
                    ..Leaf::default()
                },
                frame,
            );
        }
        for &deed in &deeds {
            let mut frame = frame.clone();
            let Some(verb) = verb_of(deed) else { continue };
            let object = complement(deed).or_else(|| {
                deeds
                    .iter()
                    .filter_map(|&other| complement(other))
                    .find(|&object| object > deed)
            });
            let mut leaf = Leaf {
                action: Action {
                    verb,
                    span: Some(graph[deed].span),
                },
                resource: object,
                nominal: true,
                ..Leaf::default()
            };
            let last = deeds[deeds.len() - 1];
            for child in graph.children(deed).chain(
                deeds
                    .iter()
                    .filter(|&&other| other != deed)
                    .flat_map(|&other| graph.children(other))
                    .filter(|&child| child > last),
            ) {
                match graph[child].relation.as_str() {
                    _ if Some(child) == object
                        || frame.consumed.contains(&child)
                        || deeds.contains(&child)
                        || deeds.iter().any(|&other| complement(other) == Some(child)) => {}
                    "det" | "punct" | "cc" | "case" | "cc:preconj" => {}
                    "nmod" | "obl" | "obl:agent" if graph.preposition(child) == Some("by") => {
                        frame.actor = frame.actor.or(Some(child))
                    }
                    "nmod:poss" | "compound"
                        if leaf.resource.is_none()
                            && !(leaf.action.verb == "access"
                                && (lexicon::is_verb(&graph[child].form)
                                    || lexicon::is_actor(&graph[child].form))) =>
                    {
                        leaf.resource = Some(child)
                    }
                    "compound"
                        if leaf.action.verb == "access"
                            && list("access-kinds").has(&graph[child].form) =>
                    {
                        leaf.action.verb = list("access-kinds")
                            .value(&graph[child].form)
                            .unwrap_or_default()
                            .into()
                    }
                    "obj" if leaf.resource.is_none() => leaf.resource = Some(child),
                    _ => frame.leftovers.push(child),
                }
            }
            // "Read and write access" names its verbs.
            let words = lexicon::words(&graph[deed].text);
            let kinds: Vec<&str> = words
                .iter()
                .filter_map(|word| list("access-kinds").value(word))
                .filter(|_| graph[deed].form == "access")
                .collect();
            for verb in &kinds {
                self.emit(
                    Leaf {
                        action: Action {
                            verb: (*verb).into(),
                            ..leaf.action
                        },
                        ..leaf
                    },
                    &frame,
                );
            }
            if kinds.is_empty() {
                self.emit_with_purpose(leaf, &frame);
            }
        }
    }

    pub fn verb(&mut self, predicate: Predicate, mut frame: Frame) {
        let graph = self.graph;
        let Predicate {
            word,
            subject,
            passive,
            mut others,
            ..
        } = predicate;
        // "Whoever drafts a plan must not be the person who approves it."
        let second_act = graph.dependent(word, &["acl:relcl"]).filter(|_| {
            frame.force == Some(Force::Deny) && graph.dependent(word, &["cop"]).is_some()
        });
        if let Some((act, subject)) = second_act
            .zip(subject.filter(|&subject| graph.dependent(subject, &["acl:relcl"]).is_some()))
        {
            let action = Action {
                verb: graph[act].lemma.clone(),
                span: Some(graph[act].span),
            };
            self.visited.extend(
                graph
                    .dependent(subject, &["acl:relcl"])
                    .into_iter()
                    .chain([act]),
            );
            frame.path.extend(
                graph
                    .subtree(word)
                    .into_iter()
                    .filter(|&inner| graph[inner].head == Some(word) && inner != subject),
            );
            return self.emit(
                Leaf {
                    action,
                    resource: graph.dependent(act, &["obj"]),
                    ..Leaf::default()
                },
                &Frame {
                    actor: Some(subject),
                    ..frame
                },
            );
        }
        // "Approval may not be required" forbids nothing.
        if passive
            && frame.force == Some(Force::Deny)
            && ["require", "need"].contains(&graph[word].lemma.as_str())
        {
            return self.dismissed.extend([word]);
        }
        let is_elided = graph[word].tag == Tag::Auxiliary && predicate.modal.is_some();
        if graph[word].tag != Tag::Verb && !is_elided
            || graph[word].lemma == "be"
            || graph.dependent(word, &["cop"]).is_some() && predicate.modal != Some(Force::Oblige)
        {
            return;
        }
        let mut take = |test: &dyn Fn(usize) -> bool| {
            others
                .iter()
                .position(|&other| test(other))
                .map(|at| others.remove(at))
        };
        let mut verb = if is_elided {
            String::new()
        } else {
            graph[word].lemma.clone()
        };
        if let Some(particle) = take(&|other| graph[other].relation == "compound:prt") {
            verb = format!("{verb} {}", graph[particle].form);
        }
        // "Make them available"
        let result = |other: usize| {
            graph[word].lemma == "make"
                && graph[other].tag == Tag::Adjective
                && graph[other].relation == "xcomp"
        };
        let made = take(&result);
        if let Some(state) = made {
            verb = format!("{verb} {}", graph[state].form);
        }
        // A relative pronoun stands for the noun before its clause.
        let antecedent = |noun: usize| {
            graph[word]
                .head
                .filter(|_| {
                    graph[word].relation == "acl:relcl"
                        && list("relative-words").has(&graph[noun].form)
                })
                .unwrap_or(noun)
        };
        let subject = subject.map(antecedent);
        let mut resource = take(&|other| graph[other].relation == "obj").map(antecedent);
        let mut recipient = take(&|other| graph[other].relation == "iobj");
        resource = resource.or(made.and_then(|state| graph.dependent(state, &["obj"])));
        frame.leftovers.extend(
            made.into_iter()
                .flat_map(|state| graph.children(state))
                .filter(|&inner| Some(inner) != resource),
        );
        if resource.is_none() && !passive {
            resource = recipient.take();
        }
        // "The clerk is presented with a list": the list is what is presented.
        let given = |other: usize| {
            graph.preposition(other) == Some("with") && list("giving-verbs").has(&graph[word].lemma)
        };
        if passive {
            resource = resource.or_else(|| take(&given));
            let is_agent = |other: usize| {
                graph.preposition(other) == Some("by")
                    && !graph.is_predicate(other)
                    && (graph[other].relation == "obl:agent"
                        && super::typed::read(&graph.forms(&graph.subtree(other))).is_none()
                        && !list("not-agents").has(&graph[other].lemma)
                        || phrase::read(graph, other)
                            .phrases
                            .iter()
                            .all(|phrase| phrase.is_actor))
            };
            let patient = subject.or(frame.actor);
            (recipient, resource) = if resource.is_some() {
                (patient, resource)
            } else {
                (recipient, patient)
            };
            frame.actor = take(&is_agent);
        } else {
            frame.actor = subject.or(frame.actor);
            if let Some(thing) = resource
                .filter(|&object| lexicon::is_actor(&graph[object].lemma) && recipient.is_none())
                .and_then(|_| take(&given))
            {
                recipient = resource.replace(thing);
            }
        }
        if resource.is_none() {
            let follows = |other: usize| {
                graph[other].relation == "obl"
                    && other > word
                    && (word + 1..graph.subtree(other)[0]).all(|between| {
                        graph[between].tag != Tag::Noun && graph[between].tag != Tag::Verb
                    })
            };
            let is_object = |other: usize| {
                follows(other)
                    && graph.preposition(other).is_some_and(|preposition| {
                        list("object-prepositions").has(preposition)
                            || list("prepositional-verbs").has(&format!("{verb} {preposition}"))
                    })
                    && super::typed::read(&graph.forms(&graph.subtree(other))).is_none()
                    && list("harmless")
                        .prefix_of(&graph.forms(&graph.subtree(other)))
                        .is_none()
            };
            resource = take(&is_object).filter(|_| !verb.is_empty());
            verb = resource
                .and_then(|object| graph.preposition(object))
                .map_or(verb.clone(), |preposition| format!("{verb} {preposition}"));
        }
        frame.leftovers.extend(others);
        if let Some(object) = self
            .object_after_later_verb(word)
            .filter(|_| resource.is_none())
        {
            frame
                .leftovers
                .retain(|&other| other != object && other != word + 1);
            (resource, verb) = (Some(object), format!("{verb} {}", graph[word + 1].form));
        }
        let leaf = Leaf {
            action: Action {
                verb,
                span: Some(graph[word].span),
            },
            resource,
            recipient,
            ..Leaf::default()
        };
        if passive {
            self.emit_with_purpose(leaf, &frame)
        } else {
            self.emit(leaf, &frame)
        }
    }

    /// "The van must not be used to carry fuel" also forbids carrying fuel with it. With no modal, only that is told.
    fn emit_with_purpose(&mut self, leaf: Leaf, frame: &Frame) {
        let graph = self.graph;
        let is_purpose = |&word: &usize| {
            graph[word].tag == Tag::Verb
                && matches!(graph.preposition(word), Some("to" | "for"))
                && graph.dependent(word, &["obj", "obl", "conj"]).is_some()
        };
        let on_thing = leaf
            .resource
            .into_iter()
            .flat_map(|thing| graph.children_by(thing, "acl"))
            .filter(|_| leaf.nominal);
        let purpose = frame
            .leftovers
            .iter()
            .copied()
            .chain(on_thing)
            .find(is_purpose)
            .filter(|_| leaf.action.verb == "use");
        let (instrument, describes) = (leaf.resource, frame.force == Some(Force::Describe));
        if purpose.is_none() || !describes {
            self.emit(leaf, frame);
        }
        if let Some(purpose) = purpose.filter(|_| describes || frame.force == Some(Force::Deny)) {
            let mut frame = Frame {
                instrument,
                ..frame.clone()
            };
            frame.leftovers.retain(|&other| other != purpose);
            frame.patterns.push("is-used-to");
            self.coordinated(purpose, &frame);
        }
    }

    /// In "read from and write to the share", the last verb's phrase completes them all, whichever it hangs from.
    fn object_after_later_verb(&self, verb: usize) -> Option<usize> {
        let graph = self.graph;
        let is_preposition =
            |word: usize| word < graph.len() && list("object-prepositions").has(&graph[word].form);
        let first = graph[verb]
            .head
            .filter(|_| graph[verb].relation == "conj")
            .unwrap_or(verb);
        let verbs = graph.conjuncts(first);
        let last = *verbs.iter().max().filter(|&&last| {
            verbs.len() > 1 && is_preposition(verb + 1) && is_preposition(last + 1)
        })?;
        let is_bare = verb == last || [",", "and", "or"].contains(&graph[verb + 2].form.as_str());
        let object = verbs
            .iter()
            .flat_map(|&each| graph.children_by(each, "obl"))
            .find(|&object| graph.subtree(object)[0] == last + 1);
        object.filter(|_| {
            is_bare
                && is_preposition(first + 1)
                && graph[first + 2].tag != Tag::Noun
                && first + 4 >= verbs[1]
        })
    }
}
