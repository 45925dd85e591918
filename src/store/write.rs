//! A policy as quads. `ontologies/ordain.ttl` describes every name used here.

mod auditing;
mod bindings;

use std::collections::{HashMap, HashSet};

use oxigraph::model::{Literal, NamedNode, Term};

use super::names::{SCOPES, everything, individual, node, term, word};
use super::quads::Quads;
use crate::policy::{
    Case, Demand, Dimension, Effect, Fact, Judgement, Kind, Lean, Passage, Policy, Remark, Review,
    Rule, Scope, Sentence, Span, content_id, separation_guards,
};

pub struct Writer<'a> {
    pub policy: &'a Policy,
    quads: Quads,
    graph: NamedNode,
    /// The numbers of the properties, and of the last subject and graph.
    names: rustc_hash::FxHashMap<&'static str, u32>,
    last: [(NamedNode, u32); 2],
    /// Conditions, cases and facts that the current graph already describes.
    described: HashSet<(NamedNode, NamedNode)>,
}

pub fn number(value: usize) -> Literal {
    Literal::from(value as i64)
}

fn text(value: &str) -> Literal {
    Literal::new_simple_literal(value)
}

pub fn part(owner: &NamedNode, name: &str) -> NamedNode {
    NamedNode::new_unchecked(format!("{}:{name}", owner.as_str()))
}

pub fn quads(policy: &Policy) -> Quads {
    let mut quads = Quads::default();
    let last = [(); 2].map(|()| (node("build"), quads.number(node("build"))));
    let mut writer = Writer {
        policy,
        quads,
        names: Default::default(),
        last,
        graph: node("build"),
        described: HashSet::new(),
    };
    writer.build();
    writer.graph = node("vocabulary");
    Kind::ALL
        .into_iter()
        .for_each(|kind| writer.hierarchy(kind));

    let documents: HashMap<&str, NamedNode> = policy
        .documents
        .iter()
        .map(|document| {
            (
                document.path.as_str(),
                individual("document", &document.name),
            )
        })
        .collect();
    let graphs: HashMap<&str, &NamedNode> = policy
        .sentences
        .iter()
        .filter_map(|sentence| Some((sentence.id.as_str(), documents.get(sentence.doc.as_str())?)))
        .collect();
    let graph_of = |sentence: &str| {
        graphs
            .get(sentence)
            .map_or_else(|| node("build"), |&graph| graph.clone())
    };
    for (position, sentence) in policy.sentences.iter().enumerate() {
        writer.graph = graph_of(&sentence.id);
        writer.sentence(position, sentence);
    }
    for (position, rule) in policy.rules.iter().enumerate() {
        writer.graph = graph_of(&rule.sentence);
        writer.rule(position, rule);
    }
    for (position, separation) in policy.separations.iter().enumerate() {
        writer.graph = graph_of(&separation.sentence);
        let own = individual("separation", &separation.id);
        writer.typed(&own, "Separation");
        writer.add(&own, "position", number(position));
        writer.add(
            &own,
            "prov:wasDerivedFrom",
            individual("sentence", &separation.sentence),
        );
        writer.scope(&own, 0, &separation.subject);
        writer.scope(&own, 2, &separation.resource);
        for (action, [of_term, of_words]) in separation.actions.iter().zip([
            ["firstAction", "firstActionWords"],
            ["secondAction", "secondActionWords"],
        ]) {
            writer.add(&own, of_term, term(Kind::Action, &action.term));
            writer.add(&own, of_words, text(&action.words));
        }
    }
    for guard in separation_guards(policy) {
        writer.graph = graph_of(&guard.sentence);
        writer.guard(&graph_of(&guard.sentence), &guard);
        writer.guard_wholes(&graph_of(&guard.sentence), &guard);
    }
    for (position, review) in policy.reviews.iter().enumerate() {
        writer.graph = graph_of(&review.statement);
        writer.review(position, review);
    }
    writer.bindings();
    writer.footings(&graph_of);
    writer.pairings(&graph_of);
    for (position, judgement) in policy.judgements.iter().enumerate() {
        writer.graph = documents
            .get(judgement.doc.as_str())
            .cloned()
            .unwrap_or_else(|| node("build"));
        writer.judgement(position, judgement);
    }
    writer.quads
}

impl Writer<'_> {
    pub fn add(&mut self, subject: &NamedNode, predicate: &'static str, object: impl Into<Term>) {
        for (last, wanted) in self
            .last
            .iter_mut()
            .zip([subject, &self.graph])
            .filter(|(last, wanted)| last.0 != **wanted)
        {
            *last = (wanted.clone(), self.quads.number(wanted.clone()));
        }
        let predicate = *self
            .names
            .entry(predicate)
            .or_insert_with(|| self.quads.number(node(predicate)));
        let quad = [
            self.last[0].1,
            predicate,
            self.quads.number(object),
            self.last[1].1,
        ];
        self.quads.all.push(quad);
    }

    fn add_all<T: Into<Term>>(
        &mut self,
        subject: &NamedNode,
        predicate: &'static str,
        objects: impl IntoIterator<Item = T>,
    ) {
        objects
            .into_iter()
            .for_each(|object| self.add(subject, predicate, object));
    }

    pub fn typed(&mut self, subject: &NamedNode, class: &str) {
        self.add(subject, "rdf:type", node(class));
    }

    pub fn is_new(&mut self, subject: &NamedNode) -> bool {
        self.described.insert((self.graph.clone(), subject.clone()))
    }

    fn build(&mut self) {
        let build = node("build");
        self.typed(&build, "prov:Activity");
        self.add(&build, "format", Literal::from(super::names::FORMAT));
        for (name, version) in &self.policy.tools {
            let tool = individual("tool", name);
            self.add(&build, "prov:wasAssociatedWith", tool.clone());
            self.typed(&tool, "prov:SoftwareAgent");
            self.add(&tool, "version", text(version));
        }
        for (position, document) in self.policy.documents.iter().enumerate() {
            let own = individual("document", &document.name);
            self.graph = own.clone();
            self.typed(&own, "Document");
            self.typed(&own, "odrl:Set");
            self.add(&own, "odrl:uid", own.clone());
            self.add(&own, "odrl:profile", node("profile"));
            self.add(&own, "odrl:conflict", node("odrl:prohibit"));
            self.add(&own, "prov:wasGeneratedBy", build.clone());
            self.add(&own, "position", number(position));
            self.add(&own, "path", text(&document.path));
            self.add(&own, "sha256", text(&document.sha256));
            self.add(&own, "wasRead", Literal::from(document.read));
            self.add_all(
                &own,
                "warning",
                document.warnings.iter().map(|warning| text(warning)),
            );
            for (position, proviso) in document.provisos.iter().enumerate() {
                let each = part(&own, &format!("proviso{position}"));
                self.add(&own, "proviso", each.clone());
                self.add(&each, "position", number(position));
                self.add(&each, "aspect", text(&word(&proviso.aspect)));
                self.add(&each, "rdfs:label", text(&proviso.effect));
                let sentence = individual("sentence", &proviso.sentence);
                self.add(&each, "prov:wasDerivedFrom", sentence);
            }
        }
    }

    fn hierarchy(&mut self, kind: Kind) {
        let (hierarchy, all) = (&self.policy.vocabulary[kind], everything(kind));
        for (name, concept) in &hierarchy.concepts {
            let own = term(kind, name);
            self.typed(&own, "skos:Concept");
            self.typed(
                &own,
                if concept.stand_in {
                    "StandIn"
                } else {
                    ["Role", "Action", "Resource", "Purpose"][kind as usize]
                },
            );
            self.add(&own, "skos:prefLabel", text(name));
            self.add_all(
                &own,
                "skos:altLabel",
                concept.aliases.iter().map(|alias| text(alias)),
            );
            // The closure is stored, since property paths are ten times slower.
            for (ancestor, permits) in hierarchy
                .above(name)
                .map(|(ancestor, permits)| (term(kind, ancestor), permits))
                .chain([(all.clone(), true)])
            {
                self.add_all(
                    &own,
                    "inheritsPermitsFrom",
                    permits.then(|| ancestor.clone()),
                );
                self.membership(kind, &own, &ancestor);
                self.add(&own, "inheritsProhibitionsFrom", ancestor);
            }
        }
        self.add(&all, "inheritsPermitsFrom", all.clone());
        self.add(&all, "inheritsProhibitionsFrom", all.clone());
        for link in &hierarchy.links {
            let (own, narrower, broader) = (
                individual("link", &content_id("l", &(kind, link))),
                term(kind, &link.narrower),
                term(kind, &link.broader),
            );
            self.add(
                &narrower,
                if link.passage == Passage::Modifier {
                    "modifies"
                } else {
                    "skos:broader"
                },
                broader.clone(),
            );
            self.typed(&own, "Link");
            self.add(&own, "narrower", narrower);
            self.add(&own, "broader", broader);
            self.add(&own, "passage", text(&word(&link.passage)));
            self.add_all(
                &own,
                "prov:wasDerivedFrom",
                link.sentence
                    .iter()
                    .map(|sentence| individual("sentence", sentence)),
            );
        }
    }

    fn position_selector(
        &mut self,
        owner: &NamedNode,
        predicate: &'static str,
        class: &str,
        span: Option<Span>,
    ) {
        if let Some(span) = span {
            let own = part(owner, predicate.rsplit(':').next().unwrap_or_default());
            self.add(owner, predicate, own.clone());
            self.typed(&own, class);
            self.add(&own, "oa:start", number(span.start));
            self.add(&own, "oa:end", number(span.end));
        }
    }

    fn sentence(&mut self, position: usize, sentence: &Sentence) {
        let own = individual("sentence", &sentence.id);
        let quote = part(&own, "quote");
        self.typed(
            &own,
            if sentence.heading {
                "Heading"
            } else {
                "Sentence"
            },
        );
        self.add(&own, "oa:hasSource", self.graph.clone());
        self.add(&own, "oa:hasSelector", quote.clone());
        self.typed(&quote, "oa:TextQuoteSelector");
        self.add(&quote, "oa:exact", text(&sentence.text));
        self.position_selector(
            &own,
            "oa:hasSelector",
            "oa:DataPositionSelector",
            sentence.span,
        );
        self.add(&own, "position", number(position));
        self.add_all(&own, "line", sentence.line.map(number));
        self.add_all(&own, "page", sentence.page.map(number));
        self.add_all(&own, "section", sentence.section.as_deref().map(text));
        self.add_all(
            &own,
            "under",
            sentence
                .parent
                .iter()
                .map(|parent| individual("sentence", parent)),
        );
        self.add(&own, "class", text(&word(&sentence.class)));
        self.add(&own, "confidence", number(sentence.confidence.into()));
        self.add_all(
            &own,
            "statementType",
            sentence.statement_type.iter().map(|kind| text(&word(kind))),
        );
        self.add(&own, "concernsAccess", Literal::from(sentence.access));
        self.add(&own, "outcome", text(&word(&sentence.outcome)));
        for remark in &sentence.remarks {
            match remark {
                Remark::Defines(words) => self.add(&own, "defines", text(words)),
                Remark::RestsOn(other) => self.add(&own, "restsOn", individual("sentence", other)),
                Remark::Disputed(frame) => self.add(&own, "disputedReading", text(frame)),
                Remark::Governs(what) => self.add(&own, "governsDocument", text(what)),
                Remark::UnknownParty(pronoun) => self.add(&own, "hasUnknownParty", text(pronoun)),
                Remark::Misfit(with) => self.add(&own, "doesNotFit", text(with)),
                Remark::CitesMissing(section) => {
                    self.add(&own, "citesMissingSection", text(section))
                }
            }
        }
    }

    fn review(&mut self, position: usize, review: &Review) {
        let (own, day) = (
            individual("review", &review.statement),
            |day: chrono::NaiveDate| Literal::new_typed_literal(day.to_string(), node("xsd:date")),
        );
        self.typed(&own, "Review");
        self.typed(&own, "prov:Activity");
        self.add(&own, "position", number(position));
        self.add(
            &own,
            "prov:wasDerivedFrom",
            individual("sentence", &review.statement),
        );
        self.add(&own, "reviewKind", text(&word(&review.kind)));
        self.add_all(
            &own,
            "prov:used",
            review
                .about
                .iter()
                .map(|sentence| individual("sentence", sentence)),
        );
        self.add_all(
            &own,
            "dct:creator",
            review.signature.by.as_deref().map(text),
        );
        self.add_all(&own, "dct:date", review.signature.on.map(day));
        self.add_all(
            &own,
            "rdfs:comment",
            review.signature.because.as_deref().map(text),
        );
        self.add_all(&own, "expires", review.signature.until.map(day));
        self.add_all(&own, "waives", review.waives.as_deref().map(text));
        self.add_all(&own, "staleBecause", review.stale.as_deref().map(text));
    }

    fn judgement(&mut self, position: usize, judgement: &Judgement) {
        let own = individual(
            "judgement",
            &content_id(
                "j",
                &(
                    self.graph.as_str(),
                    &judgement.regulation,
                    &judgement.requirement,
                ),
            ),
        );
        self.typed(&own, "Judgement");
        self.add(&own, "position", number(position));
        self.add(&own, "judges", self.graph.clone());
        self.add(&own, "regulation", text(&judgement.regulation));
        self.add(&own, "requirement", text(&judgement.requirement));
        self.add(&own, "dct:bibliographicCitation", text(&judgement.citation));
        self.add(&own, "rdfs:label", text(&judgement.text));
        self.add(&own, "verdict", text(&word(&judgement.verdict)));
        self.add(&own, "confidence", number(judgement.confidence.into()));
        self.add_all(&own, "rdfs:comment", judgement.reason.as_deref().map(text));
        for (rank, evidence) in judgement.evidence.iter().enumerate() {
            let cited = part(&own, &format!("evidence{rank}"));
            self.add(&own, "evidence", cited.clone());
            self.add(&cited, "position", number(rank));
            self.add(
                &cited,
                "prov:used",
                individual("sentence", &evidence.sentence),
            );
            self.add(&cited, "supports", number(evidence.supports.into()));
            self.add(&cited, "contradicts", number(evidence.contradicts.into()));
        }
        if let Some(control) = &judgement.control {
            self.add(&own, "control", text(&control.id));
            self.add_all(
                &own,
                "controlStatement",
                control.statement.as_deref().map(text),
            );
        }
        if let Some(overruling) = &judgement.overruling {
            self.add(
                &own,
                "reviewedIn",
                individual("review", &overruling.statement),
            );
            self.add(&own, "judgedAs", text(&word(&overruling.judged)));
        }
        self.add_all(&own, "answeredBy", judgement.model.as_deref().map(text));
        for (position, demand) in judgement.demands.iter().enumerate() {
            self.demand(&own, position, demand);
        }
    }

    fn demand(&mut self, judgement: &NamedNode, position: usize, demand: &Demand) {
        let own = part(judgement, &format!("demand{position}"));
        self.add(judgement, "demand", own.clone());
        self.add(&own, "position", number(position));
        self.add(&own, "rdfs:label", text(&demand.text));
        self.add(&own, "supports", number(demand.supports.into()));
        let met_by = demand.met_by.iter();
        self.add_all(
            &own,
            "prov:used",
            met_by.map(|id| individual("sentence", id)),
        );
        for (position, element) in demand.elements.iter().enumerate() {
            let each = part(&own, &format!("element{position}"));
            self.add(&own, "element", each.clone());
            self.add(&each, "position", number(position));
            self.add(&each, "elementKind", text(&word(&element.kind)));
            self.add(&each, "rdfs:label", text(&element.words));
            self.add(&each, "found", Literal::from(element.found));
        }
    }

    fn scope(&mut self, owner: &NamedNode, slot: usize, scope: &Scope) {
        let (kind, [of_term, of_except, of_words, of_span]) = SCOPES[slot];
        self.add(
            owner,
            of_term,
            scope
                .term
                .as_ref()
                .map_or_else(|| everything(kind), |name| term(kind, name)),
        );
        self.add_all(
            owner,
            of_except,
            scope.except.iter().map(|name| term(kind, name)),
        );
        self.add_all(owner, of_words, scope.words.as_deref().map(text));
        self.position_selector(owner, of_span, "oa:DataPositionSelector", scope.span);
    }

    fn rule(&mut self, position: usize, rule: &Rule) {
        let (own, document) = (individual("rule", &rule.id), self.graph.clone());
        let (class, membership, lean) = match rule.effect {
            Effect::Permit => ("odrl:Permission", "odrl:permission", Lean::Narrow),
            Effect::Deny => ("odrl:Prohibition", "odrl:prohibition", Lean::Wide),
            Effect::Oblige => ("odrl:Duty", "odrl:obligation", Lean::Narrow),
        };
        // An ODRL processor must not find a held permit among the document's permissions.
        self.add(
            &document,
            if rule.held_because.is_empty() {
                membership
            } else {
                "heldRule"
            },
            own.clone(),
        );
        self.typed(&own, class);
        self.add(&own, "position", number(position));
        self.add(&own, "rdfs:label", text(&rule.to_string()));
        self.add(
            &own,
            "prov:wasDerivedFrom",
            individual("sentence", &rule.sentence),
        );
        self.add(&own, "status", text(&word(&rule.status())));
        self.add(&own, "origin", text(&word(&rule.origin)));
        self.add(&own, "pattern", text(&rule.reader));
        self.add(&own, "certainty", number(rule.certainty.into()));
        self.add_all(
            &own,
            "heldBecause",
            rule.held_because.iter().map(|reason| text(reason)),
        );
        rule.scopes()
            .into_iter()
            .enumerate()
            .for_each(|(slot, (_, scope))| self.scope(&own, slot, scope));
        self.add_all(
            &own,
            "overrides",
            rule.overrides.iter().map(|id| individual("rule", id)),
        );
        self.add_all(
            &own,
            "odrl:duty",
            rule.duties.iter().map(|id| individual("rule", id)),
        );
        if let Some(limit) = &rule.limit {
            self.add(&own, "limitKind", text(&word(&limit.kind)));
            self.add(&own, "limitMinutes", Literal::from(limit.minutes));
            self.add(&own, "limitWords", text(&limit.words));
        }
        for inference in &rule.inferences {
            let step = individual("inference", &content_id("i", inference));
            self.add(&own, "inference", step.clone());
            if self.is_new(&step) {
                self.typed(&step, "Inference");
                self.add(&step, "rdfs:comment", text(&inference.note));
                self.add(&step, "confidence", number(inference.confidence.into()));
                self.add_all(
                    &step,
                    "prov:used",
                    inference
                        .evidence
                        .iter()
                        .map(|sentence| individual("sentence", sentence)),
                );
            }
        }
        self.constraints(&own, rule, lean);
        if rule.is_enforced(Effect::Deny) {
            self.guard_wholes(&document, rule);
        }
        for case in rule.condition.cases(&self.policy.vocabulary, lean) {
            let case = self.case(&case);
            self.add(&own, "holdsIn", case);
        }
    }

    pub fn fact(&mut self, fact: &Fact) -> NamedNode {
        let own = individual("fact", &fact.id);
        if self.is_new(&own) {
            self.typed(&own, "odrl:LeftOperand");
            self.add(&own, "factType", text(&word(&fact.kind)));
            self.add(&own, "rdfs:label", text(&fact.text));
            self.setting(&own, fact);
        }
        own
    }

    fn case(&mut self, case: &Case) -> NamedNode {
        if *case == Case::default() {
            return node("always");
        }
        let own = individual("case", &content_id("k", &format!("{case:?}")));
        if !self.is_new(&own) {
            return own;
        }
        self.typed(&own, "Case");
        for (index, (dimension, (low, high))) in case.ranges.iter().enumerate() {
            let range = part(&own, &format!("range{index}"));
            let dimension = match dimension {
                Dimension::Time => node("timeOfDay"),
                Dimension::Weekday => node("weekday"),
                Dimension::Date => node("odrl:dateTime"),
                Dimension::Fact(id) => individual("fact", id),
            };
            self.add(&own, "range", range.clone());
            self.add(&range, "dimension", dimension);
            self.add(&range, "min", Literal::from(*low));
            self.add(&range, "max", Literal::from(*high));
        }
        for (kind, terms) in &case.only {
            let choice = part(&own, &word(kind));
            self.add(&own, "choice", choice.clone());
            self.add(
                &choice,
                "dimension",
                node(if *kind == Kind::Purpose {
                    "odrl:purpose"
                } else {
                    "odrl:recipient"
                }),
            );
            self.add_all(&choice, "oneOf", terms.iter().map(|name| term(*kind, name)));
        }
        self.add_all(
            &own,
            "noneOf",
            case.never.iter().map(|(kind, name)| term(*kind, name)),
        );
        own
    }
}
