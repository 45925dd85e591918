//! Reading a clause from its modal down to its verb: who may, must or must not do what.

use std::collections::BTreeSet;

use super::assemble::{Leaf, assemble};
use super::patterns::{self, Match, Meaning, Pattern, Role};
use super::phrase;
use super::statement::{Action, Force, Reference, Statement};
use crate::lexicon::{self, list};
use crate::syntax::{Graph, Tag};

/// Constructions nest no deeper in real text.
const DEEPEST: usize = 12;

/// What the constructions around a verb have said about it so far.
#[derive(Clone, Default)]
pub struct Frame {
    pub force: Option<Force>,
    pub actor: Option<usize>,
    /// Who makes the commitment, in "the User agrees that data must be deleted".
    pub party: Option<usize>,
    pub only: bool,
    /// Subtrees that still have to be accounted for.
    pub leftovers: Vec<usize>,
    /// Subtrees that limit the rule exclusively.
    pub limits: Vec<usize>,
    /// The thing in "the van must not be used to carry fuel".
    pub instrument: Option<usize>,
    /// The approval that lifts the prohibition.
    pub gate: Option<usize>,
    /// Words whose decision the rule waits for, as in "may allow".
    pub contingent_on: Vec<usize>,
    /// Every word read on the way here.
    pub path: Vec<usize>,
    /// The words of the constructions, with their subjects where those are not the actor.
    pub consumed: Vec<usize>,
    pub patterns: Vec<&'static str>,
    pub doubts: BTreeSet<String>,
    pub marked: bool,
    pub imperative: bool,
    pub contrasted: bool,
    /// "This includes": the force and the subjects are the last statement's.
    pub extends: bool,
}

pub struct Reader<'a> {
    pub graph: &'a Graph,
    pub statements: Vec<Statement>,
    /// The predicates that have been read, and those of them that a pattern says state no rule.
    pub visited: BTreeSet<usize>,
    pub dismissed: BTreeSet<usize>,
    /// The words on the way to a prohibition or an exclusive permit.
    pub forbidding: BTreeSet<usize>,
    /// The words that some statement has read.
    accounted: BTreeSet<usize>,
}

/// A predicate with its modal and negation read.
pub struct Predicate {
    pub word: usize,
    pub modal: Option<Force>,
    negated: bool,
    pub subject: Option<usize>,
    pub passive: bool,
    /// Dependents that are none of those.
    pub others: Vec<usize>,
}

impl<'a> Reader<'a> {
    pub fn read(graph: &'a Graph) -> Self {
        let mut reader = Self {
            graph,
            statements: Vec::new(),
            visited: BTreeSet::new(),
            dismissed: BTreeSet::new(),
            forbidding: BTreeSet::new(),
            accounted: BTreeSet::new(),
        };
        if let Some(repeated) = super::repetition::read(graph) {
            reader.forbidding.extend(0..graph.len());
            reader.statements.push(repeated);
            return reader;
        }
        reader.coordinated(graph.root(), &Frame::default());
        for word in 0..graph.len() {
            if !reader.visited.contains(&word)
                && graph.is_predicate(word)
                && graph[word].tag != Tag::Auxiliary
            {
                reader.embedded(word);
            }
        }
        reader.share_last_object();
        reader.account_for_strays();
        reader
    }

    /// In "is barred from storing, and must delete, card numbers", the words after the last comma complete both verbs.
    fn share_last_object(&mut self) {
        let graph = self.graph;
        let pauses = |statement: &Statement| {
            (1..graph.len()).any(|word| {
                Some(graph[word - 1].span) == statement.action.span && graph[word].form == ","
            })
        };
        let has_none = |statement: &Statement| {
            statement
                .resources
                .iter()
                .all(|resource| resource.reference == Reference::Unstated)
        };
        let last = self
            .statements
            .iter()
            .rfind(|statement| pauses(statement) && !has_none(statement))
            .cloned();
        for statement in self.statements.iter_mut().filter(|statement| {
            statement.force != Force::Permit && pauses(statement) && has_none(statement)
        }) {
            last.iter()
                .for_each(|last| statement.resources.clone_from(&last.resources));
        }
    }

    /// The last net: a word that no statement has read, however it was parsed, limits every permit of its sentence.
    fn account_for_strays(&mut self) {
        let graph = self.graph;
        let is_content = |word: usize| {
            matches!(
                graph[word].tag,
                Tag::Noun | Tag::Verb | Tag::Adjective | Tag::Adverb | Tag::Number
            ) && !list("harmless").has(&graph[word].form)
                && !list("negations").has(&graph[word].form)
        };
        let in_dismissed = |word: usize| {
            std::iter::successors(Some(word), |&word| graph[word].head)
                .find(|above| self.visited.contains(above))
                .is_some_and(|above| self.dismissed.contains(&above))
        };
        let strays: Vec<usize> = (0..graph.len())
            .filter(|&word| {
                is_content(word) && !self.accounted.contains(&word) && !in_dismissed(word)
            })
            .collect();
        if let (Some(&first), Some(&last)) = (strays.first(), strays.last()) {
            let condition = crate::policy::Condition::named(
                &graph.quote(
                    &(first..=last)
                        .filter(|word| !self.accounted.contains(word))
                        .collect::<Vec<_>>(),
                ),
            );
            self.statements
                .iter_mut()
                .filter(|statement| statement.force == Force::Permit)
                .for_each(|statement| {
                    statement
                        .qualifiers
                        .push(super::Qualifier::When(condition.clone()))
                });
        }
    }

    /// A rule inside another statement. A prohibition there still binds; a permission is only offered for review.
    fn embedded(&mut self, word: usize) {
        let graph = self.graph;
        let has_modal = graph
            .dependents(word)
            .any(|child| graph[child].relation == "aux" && list("modals").has(&graph[child].form));
        let is_construction = patterns::find(graph, word).is_some_and(|(pattern, _)| {
            pattern.gives == Meaning::Deny || pattern.negated == Meaning::Deny
        }) && graph
            .dependent(word, &["nsubj", "nsubj:pass", "csubj", "csubj:pass"])
            .is_some();
        let in_condition =
            std::iter::successors(Some(word), |&word| graph[word].head).any(|above| {
                graph
                    .children_by(above, "mark")
                    .chain(graph.children_by(above, "advmod"))
                    .any(|mark| list("hypothetical-words").has(&graph[mark].form))
            });
        // "The clerk is told that it cannot be saved" reports a message.
        let is_message = graph
            .dependents(word)
            .any(|child| graph[child].form == "can")
            && graph[word]
                .head
                .is_some_and(|head| list("telling-verbs").has(&graph[head].lemma));
        if !has_modal && !is_construction || in_condition || is_message {
            return;
        }
        let set_off =
            graph.subtree(word).iter().take(1).any(|&first| {
                graph[first].form == "," || first > 0 && graph[first - 1].form == ","
            });
        let is_relative = graph[word].relation == "acl:relcl";
        // "There is no steward who may" forbids.
        let nobody = graph[word]
            .head
            .filter(|_| is_relative)
            .is_some_and(|noun| self.is_said_not_to_exist(noun));
        let (mut frame, set_off) = (Frame::default(), set_off || nobody);
        if !(is_relative && set_off) {
            frame
                .doubts
                .insert("it stands inside another statement".into());
        }
        let before = self.statements.len();
        self.coordinated(word, &frame);
        for statement in self.statements[before..]
            .iter_mut()
            .filter(|statement| nobody && statement.force == Force::Permit)
        {
            statement.force = Force::Deny;
        }
        let mut position = 0;
        self.statements.retain(|statement| {
            position += 1;
            // "Files that must not be copied" picks out files, and states no rule.
            position <= before
                || (!is_relative
                    || set_off
                    || statement.force == Force::Permit
                        && statement.subjects.iter().all(|subject| subject.is_actor))
                    && statement.force != Force::Describe
        });
        self.dismissed
            .extend((is_relative && !set_off).then_some(word));
    }

    fn is_said_not_to_exist(&self, noun: usize) -> bool {
        let graph = self.graph;
        let mut above = std::iter::successors(Some(noun), |&word| graph[word].head).take(3);
        let Some(verb) = above.find(|&verb| {
            graph
                .dependents(verb)
                .any(|child| graph[child].form == "there")
        }) else {
            return false;
        };
        (graph.subtree(verb)[0]..noun)
            .any(|word| ["no", "not"].contains(&graph[word].form.as_str()))
    }

    /// Reads a predicate and those conjoined to it.
    pub fn coordinated(&mut self, first: usize, frame: &Frame) {
        let graph = self.graph;
        let mut verbs: Vec<usize> = vec![first];
        let mut next = 0;
        while let Some(&verb) = verbs.get(next) {
            verbs.extend(
                graph
                    .children(verb)
                    .filter(|&child| self.is_coordinate(verb, child)),
            );
            next += 1;
        }
        verbs.sort_unstable();
        let before = self.statements.len();
        for (position, &verb) in verbs.iter().enumerate() {
            let mut frame = frame.clone();
            let own_subject = |verb: usize| {
                graph
                    .children(verb)
                    .any(|child| graph[child].relation.contains("subj"))
            };
            let own_object = |verb: usize| {
                graph.children(verb).any(|child| {
                    ["obj", "xcomp", "ccomp"].contains(&graph[child].relation.as_str())
                })
            };
            let own_modal = |verb: usize| graph.children_by(verb, "aux").next().is_some();
            let (start, end) = (graph.subtree(verbs[0])[0], verbs[verbs.len() - 1]);
            for (at, &other) in verbs
                .iter()
                .enumerate()
                .filter(|(_, other)| **other != verb)
            {
                let between = &verbs[at.min(position) + 1..=at.max(position)];
                let (one_clause, one_modal) = (
                    !between.iter().any(|&each| own_subject(each)),
                    !between.iter().any(|&each| own_modal(each)),
                );
                let shares = |&child: &usize| {
                    let fronted = at == 0
                        && (start..other).contains(&child)
                        && (one_modal && one_clause
                            || graph
                                .dependent(other, &["nsubj", "nsubj:pass"])
                                .is_none_or(|subject| child < subject));
                    // What follows the last verb limits the earlier ones too, unless that would narrow a prohibition.
                    let trailing = child > end
                        && one_clause
                        && (one_modal || at == 0)
                        && (at == 0
                            || !own_object(verb)
                            || self.force_is_permit(verb, &frame)
                            || self.is_proviso(child));
                    ["obl", "advcl", "advmod", "nmod", "obl:tmod"]
                        .contains(&graph[child].relation.as_str())
                        && !list("negations").has(&graph[child].form)
                        && !list("only-words").has(&graph[child].form)
                        && (fronted || trailing)
                };
                let shared: Vec<usize> = graph.children(other).filter(shares).collect();
                frame.leftovers.extend(shared);
            }
            frame.contrasted |= graph
                .children_by(verb, "cc")
                .any(|word| list("contrast-words").has(&graph[word].form));
            if verb != first && own_subject(verb) && graph[first].relation != "ccomp" {
                frame.force = frame.force.filter(|_| graph[first].relation == "root");
            }
            self.predicate(verb, frame);
        }
        self.separate(&verbs, before, frame);
    }

    fn is_coordinate(&self, head: usize, child: usize) -> bool {
        let graph = self.graph;
        let contrasts = || {
            graph.preposition(child).is_some_and(|mark| {
                ["although", "though", "while", "whereas", "but"].contains(&mark)
            }) && graph.dependent(child, &["aux"]).is_some()
        };
        let is_deed = |word: usize| graph[word].form.ends_with("ing");
        let is_clause = graph.is_predicate(child)
            || graph[child].tag == Tag::Adjective && graph[head].tag == Tag::Adjective
            || is_deed(head) && is_deed(child);
        // "…, but only after a manager has agreed" is a condition, however it was parsed.
        let is_subordinate = |word: usize| {
            graph.children(word).any(|opener| {
                opener < word
                    && ["mark", "advmod"].contains(&graph[opener].relation.as_str())
                    && list("proviso-openers").has(&graph[opener].form)
                    && graph[opener].form != "while"
            })
        };
        let is_exception = || {
            graph.children(child).any(|opener| {
                opener < child
                    && ["except", "unless"].contains(&graph[opener].form.as_str())
                    && graph[opener].relation == "mark"
            })
        };
        is_clause
            && !is_exception()
            && (!is_subordinate(child)
                || is_subordinate(head)
                || graph
                    .dependent(child, &["aux"])
                    .is_some_and(|aux| list("modals").has(&graph[aux].form)))
            && (graph[child].relation == "conj"
                || graph[child].relation == "parataxis"
                    && graph.dependent(child, &["nsubj", "nsubj:pass"]).is_some()
                    && graph.preposition(child).is_none()
                || graph[child].relation == "advcl" && contrasts())
    }

    fn is_proviso(&self, word: usize) -> bool {
        self.graph.subtree(word).iter().take(2).any(|&first| {
            list("unless-words").has(&self.graph[first].form)
                || list("gate-words").has(&self.graph[first].form)
                || list("exception-words").has(&self.graph[first].form)
        })
    }

    fn force_is_permit(&self, verb: usize, frame: &Frame) -> bool {
        let predicate = self.analyse(verb, &[]);
        !predicate.negated && predicate.modal.or(frame.force) != Some(Force::Deny)
    }

    /// Turns "nobody may both A and B" from two prohibitions into one separation of duty.
    fn separate(&mut self, verbs: &[usize], before: usize, frame: &Frame) {
        let graph = self.graph;
        let ([first, second], [one, other]) = (verbs, &self.statements[before..]) else {
            return;
        };
        let subject = graph
            .dependent(*first, &["nsubj", "obl:agent"])
            .or(graph.dependent(*second, &["obl:agent"]))
            .or(frame.actor)
            .map(|subject| phrase::read(graph, subject))
            .unwrap_or_default();
        let both = (first.saturating_sub(2)..*first).any(|word| graph[word].form == "both");
        let joined_by_and = graph
            .children_by(*second, "cc")
            .any(|word| graph[word].form == "and");
        let same_object = graph.dependent(*first, &["obj"]).is_some_and(|object| {
            graph
                .children(object)
                .any(|word| graph[word].form == "same")
        });
        if one.force == Force::Deny
            && other.force == Force::Deny
            && joined_by_and
            && (both || subject.single_person || same_object)
        {
            let other = self.statements.remove(before + 1);
            self.statements[before].separated_from = Some(other.action.verb);
        }
    }

    fn analyse(&self, word: usize, bound: &[usize]) -> Predicate {
        let graph = self.graph;
        let mut predicate = Predicate {
            word,
            modal: None,
            negated: false,
            subject: None,
            passive: false,
            others: Vec::new(),
        };
        let modal_of = |form: &str| {
            list("modal-forces").value(form).map(|force| {
                if force == "permit" {
                    Force::Permit
                } else if force == "oblige" {
                    Force::Oblige
                } else {
                    Force::Describe
                }
            })
        };
        predicate.modal = modal_of(&graph[word].form).filter(|_| graph[word].tag == Tag::Auxiliary);
        // "Logs are to be kept"
        let is_to = |child: usize| {
            ["is", "are"].contains(&graph[child].form.as_str())
                && (child + 1..word)
                    .take(3)
                    .any(|next| graph[next].form == "to" && graph[next].head == Some(word))
        };
        predicate.modal = predicate
            .modal
            .or(graph.dependents(word).any(is_to).then_some(Force::Oblige));
        for child in graph.dependents(word) {
            let (form, relation) = (graph[child].form.as_str(), graph[child].relation.as_str());
            let words = graph.subtree(child);
            let not_only =
                form == "not" && child + 1 < graph.len() && graph[child + 1].form == "only"
                    || form == "only" && child > 0 && graph[child - 1].form == "not";
            predicate.passive |= relation == "aux:pass"
                || relation.ends_with(":pass")
                    && graph[child].head == Some(word)
                    && graph[word].form != graph[word].lemma;
            match relation {
                _ if not_only => {}
                "aux" | "aux:pass" | "cop"
                    if !matches!(graph[child].tag, Tag::Noun | Tag::Adjective) =>
                {
                    predicate.modal = predicate.modal.or(modal_of(form));
                    predicate.negated ^= words
                        .iter()
                        .any(|&inner| list("negations").has(&graph[inner].form));
                }
                "nsubj" | "nsubj:pass" | "csubj" | "csubj:pass" if predicate.subject.is_none() => {
                    predicate.subject = Some(child)
                }
                _ if list("negations").has(form) && words.len() <= 2 => predicate.negated = true,
                _ if list("negating-phrases")
                    .prefix_of(&graph.forms(&words))
                    .is_some_and(|length| length + 1 >= words.len()) =>
                {
                    predicate.negated = true
                }
                "punct" | "cc" | "expl" => {}
                "mark"
                    if [
                        "to", "that", "from", "for", "in", "of", "although", "though", "while",
                        "whereas",
                    ]
                    .contains(&form) => {}
                "cc:preconj" | "advmod" | "det" if ["both", "either"].contains(&form) => {}
                _ if bound.contains(&child) || self.is_coordinate(word, child) => {}
                _ => predicate.others.push(child),
            }
        }
        predicate
    }

    /// "Is not required to" states no rule, but "must not ask guests to" forbids the asking.
    fn forbids_its_own_verb(&self, word: usize, pattern: &Pattern, frame: &Frame) -> bool {
        let (graph, plain) = (self.graph, self.analyse(word, &[]));
        let negated = plain.negated
            || plain
                .subject
                .is_some_and(|subject| phrase::read(graph, subject).negated);
        let binds = |force: Option<Force>| force.is_some_and(|force| force != Force::Describe);
        pattern.negated == Meaning::Nothing
            && !matches!(pattern.gives, Meaning::Nothing | Meaning::Same)
            && (negated && binds(plain.modal.or(frame.force)) || frame.force == Some(Force::Deny))
            && !plain.passive
            && graph.dependent(word, &["obj", "iobj"]).is_some()
    }

    fn predicate(&mut self, word: usize, mut frame: Frame) {
        let graph = self.graph;
        if frame.patterns.len() > DEEPEST {
            return;
        }
        self.visited.insert(word);
        frame
            .path
            .extend([word].into_iter().chain(graph.dependents(word)));
        let found = patterns::find(graph, word)
            .filter(|(pattern, _)| !self.forbids_its_own_verb(word, pattern, &frame));
        let bound: Vec<usize> = found
            .iter()
            .flat_map(|(_, found)| found.bound().chain(found.consumed.iter().copied()))
            .collect();
        let mut predicate = self.analyse(word, &bound);
        predicate
            .others
            .retain(|other| !frame.consumed.contains(other) || graph[*other].relation != "mark");
        // In "the purser is the only person who can sign", the construction has said who "who" is.
        predicate.subject.take_if(|subject| {
            frame.consumed.contains(subject) && list("relative-words").has(&graph[*subject].form)
        });
        // A negative subject negates the clause: "no visitor may".
        let subject = predicate
            .subject
            .filter(|&subject| !graph.is_predicate(subject))
            .map(|subject| phrase::read(graph, subject));
        predicate.negated |= subject.is_some_and(|subject| subject.negated);
        frame.marked |= predicate
            .modal
            .is_some_and(|modal| modal != Force::Describe);
        let is_imperative = predicate.subject.is_none()
            && frame.patterns.is_empty()
            && frame.force.is_none()
            && graph[word].form == graph[word].lemma
            && graph[word].tag == Tag::Verb
            && graph.dependent(word, &["mark"]).is_none()
            && graph[word]
                .head
                .is_none_or(|head| graph.dependent(head, &["mark"]).is_none());
        let force = predicate.modal.or(frame.force).unwrap_or(if is_imperative {
            Force::Oblige
        } else {
            Force::Describe
        });
        frame.imperative |= is_imperative;
        frame.marked |= is_imperative && predicate.negated;
        let force = match (force, predicate.negated) {
            (force, false) => force,
            // "is allowed not to", and "is forbidden not to", which needs a person to read it.
            (Force::Permit, true)
                if predicate.modal.is_none()
                    && !frame.contrasted
                    && graph[word].relation != "conj" =>
            {
                return self.dismissed.extend([word]);
            }
            (Force::Deny, true)
                if graph
                    .dependents(word)
                    .any(|child| graph[child].form == "not") =>
            {
                return;
            }
            (_, true) => Force::Deny,
        };
        if predicate.modal.is_some()
            && graph
                .dependents(word)
                .any(|child| list("tentative-modals").has(&graph[child].form))
            || graph
                .dependents(word)
                .any(|child| graph[child].form == "need")
                && predicate.negated
        {
            frame.doubts.insert("it says what could happen".into());
            if force != Force::Deny
                || graph
                    .dependents(word)
                    .any(|child| graph[child].form == "need")
            {
                return self.dismissed.extend([word]);
            }
        }
        // "May have copied" guesses at the past.
        if force == Force::Permit
            && predicate.modal.is_some()
            && graph
                .dependents(word)
                .any(|child| graph[child].relation == "aux" && graph[child].form == "have")
        {
            return self.dismissed.extend([word]);
        }
        match found {
            Some((pattern, found)) => self.construction(pattern, &found, predicate, force, frame),
            None => self.verb(
                predicate,
                Frame {
                    force: Some(force),
                    ..frame
                },
            ),
        }
    }

    fn construction(
        &mut self,
        pattern: &'static Pattern,
        found: &Match,
        predicate: Predicate,
        force: Force,
        mut frame: Frame,
    ) {
        let graph = self.graph;
        frame.patterns.push(&pattern.name);
        let meaning = if force == Force::Deny && pattern.gives != Meaning::Same {
            pattern.negated
        } else {
            pattern.gives
        };
        frame.force = match meaning {
            Meaning::Nothing => {
                let inner = [Role::Action, Role::Clause]
                    .into_iter()
                    .filter_map(|role| found.role(role));
                let words: Vec<usize> = inner
                    .flat_map(|inner| graph.conjuncts(inner))
                    .chain([predicate.word])
                    .collect();
                self.visited.extend(&words);
                return self.dismissed.extend(words);
            }
            Meaning::Same => Some(force)
                .filter(|force| *force != Force::Describe || found.role(Role::Clause).is_none()),
            Meaning::Permit => Some(Force::Permit),
            Meaning::Deny => Some(Force::Deny),
            Meaning::Oblige => Some(Force::Oblige),
        };
        if meaning != Meaning::Same {
            frame.marked = true;
            frame
                .contingent_on
                .extend((force == Force::Permit).then_some(predicate.word));
        }
        let is_past =
            |word: usize| ["was", "were", "had", "did"].contains(&graph[word].form.as_str());
        let mut helpers = graph
            .dependents(predicate.word)
            .filter(|&word| graph[word].tag == Tag::Auxiliary)
            .peekable();
        let is_simple_past = helpers.peek().is_none()
            && graph[predicate.word].form.ends_with("ed")
            && graph.dependent(predicate.word, &["obj", "iobj"]).is_some();
        if is_simple_past || is_past(predicate.word) || helpers.any(is_past) {
            frame
                .doubts
                .insert("it tells what was so in the past".into());
        }
        frame.path.extend(&found.consumed);
        frame
            .consumed
            .extend(found.consumed.iter().flat_map(|&word| {
                if graph[word].relation.contains("subj") {
                    graph.subtree(word)
                } else {
                    graph
                        .children(word)
                        .filter(|&child| list("harmless-in-constructions").has(&graph[child].form))
                        .chain([word])
                        .collect()
                }
            }));
        // Whatever hangs from the construction's own words is left over, like the verb's other dependents.
        let is_taken = |word: &usize| {
            found.consumed.contains(word)
                || found.bound().any(|bound| bound == *word)
                || ["det", "case", "punct", "cop", "mark"].contains(&graph[*word].relation.as_str())
        };
        let inner_words = found
            .consumed
            .iter()
            .filter(|&&word| word != predicate.word && !graph[word].relation.contains("subj"));
        let hanging = inner_words
            .flat_map(|&word| graph.children(word))
            .filter(|word| {
                !is_taken(word) && !list("harmless-in-constructions").has(&graph[*word].form)
            });
        let own = predicate
            .others
            .iter()
            .copied()
            .filter(|&word| !list("articles").has(&graph[word].form));
        frame.leftovers.extend(own.chain(hanging));
        frame.gate = found.role(Role::Gate).or(frame.gate);
        // "Limited to office hours" names no role.
        let is_role = |word: &usize| {
            phrase::read(graph, *word).phrases.iter().any(|phrase| {
                phrase.is_actor
                    || !lexicon::is_word(phrase.head())
                    || phrase.reference == Reference::Pronoun
            })
        };
        let only = found.role(Role::Only).filter(is_role);
        frame
            .limits
            .extend(found.role(Role::Only).filter(|_| only.is_none()));
        let named = found.role(Role::Actor).or(only);
        let unbound_subject = predicate.subject.filter(|subject| {
            !found.bound().any(|bound| bound == *subject) && !found.consumed.contains(subject)
        });
        frame.only |= only.is_some();
        frame.extends |= pattern.does.as_deref() == Some("likewise");

        if let Some(clause) = found.role(Role::Clause) {
            frame.party = named.or(frame.party);
            frame.actor = None;
            return self.coordinated(clause, &frame);
        }
        frame.actor = named.or(unbound_subject).or(frame.actor);
        match (found.role(Role::Action), found.role(Role::Deed)) {
            (Some(action), _) => {
                // "Logs are allowed to be copied" has no actor.
                self.coordinated(action, &frame);
            }
            (_, Some(deed)) => self.deeds(deed, pattern.does.as_deref(), &frame),
            _ => {
                let verb = pattern
                    .does
                    .clone()
                    .filter(|verb| verb != "so" && verb != "likewise")
                    .unwrap_or_default();
                let leaf = Leaf {
                    action: Action {
                        verb,
                        span: Some(graph[predicate.word].span),
                    },
                    resource: found.role(Role::Resource),
                    nominal: true,

                    ..Leaf::default()
                };
                self.emit(leaf, &frame);
            }
        }
    }

    pub fn emit(&mut self, leaf: Leaf, frame: &Frame) {
        // "Remote access needs approval" would put a gate before everything in its document.
        if frame.gate.is_some() && leaf.resource.is_none() {
            return;
        }
        let graph = self.graph;
        let roots = [
            frame.actor,
            frame.party,
            frame.gate,
            leaf.resource,
            leaf.recipient,
        ]
        .into_iter()
        .flatten()
        .chain(frame.leftovers.iter().chain(&frame.limits).copied());
        let in_deed = (0..graph.len())
            .filter(|&word| Some(graph[word].span) == leaf.action.span)
            .flat_map(|word| {
                if graph[word].tag == Tag::Noun {
                    graph.subtree(word)
                } else {
                    graph
                        .children_by(word, "compound:prt")
                        .chain([word])
                        .collect()
                }
            });
        let words: Vec<usize> = roots
            .flat_map(|root| graph.subtree(root))
            .chain(in_deed)
            .chain(frame.consumed.iter().copied())
            .collect();
        // A description beside a permit, as in "…, but a manager signs first", may well limit it.
        let may_limit = frame.contrasted
            || words.iter().any(|&word| {
                list("limiting-words").has(&graph[word].form)
                    || list("precondition-words").has(&graph[word].form)
            });
        self.accounted.extend(
            words.into_iter().filter(|_| {
                !may_limit || frame.force.is_some_and(|force| force != Force::Describe)
            }),
        );
        let statements = assemble(self.graph, leaf, frame);
        if statements.iter().any(|statement| {
            statement.force == Force::Deny
                || statement.only_subjects
                || statement.only_resources
                || statement
                    .qualifiers
                    .iter()
                    .any(|qualifier| matches!(qualifier, super::Qualifier::OnlyWhen(_)))
        }) {
            self.forbidding
                .extend(frame.path.iter().chain(&frame.leftovers).flat_map(|&word| {
                    if self.graph.is_predicate(word) && self.graph[word].tag != Tag::Auxiliary {
                        vec![word]
                    } else {
                        self.graph.subtree(word)
                    }
                }));
        }
        self.statements.extend(statements);
    }
}
