//! A policy from its quads, whatever graphs they are in.

mod bindings;
mod pairings;

use std::collections::BTreeSet;

use super::names::{SCOPES, from_word, local_id, node, word};
use super::node::{Graph, Node, each, in_order};
use super::quads::Quads;
use crate::policy::{
    Concept, Control, Demand, DocumentRecord, Effect, Element, Evidence, Hierarchy, Inference,
    Judgement, Limit, Link, Mention, Origin, Overruling, Policy, Proviso, Remark, Review, Rule,
    Scope, Sentence, Separation, Signature, Status, Vocabulary,
};

pub fn policy(quads: &Quads) -> Result<Policy, String> {
    let graph = Graph::new(quads);
    const FOREIGN: &str = "it is not a graph that ordain wrote";
    let build = graph.node(quads.find(node("build")).ok_or(FOREIGN)?);
    match build.parsed::<i64>("format") {
        None => return Err(FOREIGN.into()),
        Some(format) if format > super::names::FORMAT => {
            return Err(format!(
                "its format {format} is newer than this ordain reads; upgrade ordain"
            ));
        }
        Some(_) => {}
    }
    let lexicon = super::words::read(quads)?;
    let links = each(graph.all(&["Link"]), link)?;
    Ok(Policy {
        documents: each(graph.all(&["Document"]), document)?,
        sentences: each(graph.all(&["Sentence", "Heading"]), sentence)?,
        rules: each(
            graph.all(&["odrl:Permission", "odrl:Prohibition", "odrl:Duty"]),
            rule,
        )?,
        separations: each(graph.all(&["Separation"]), separation)?,
        reviews: each(graph.all(&["Review"]), review)?,
        bindings: bindings::read(&graph)?,
        judgements: each(graph.all(&["Judgement"]), judgement)?,
        pairings: each(graph.all(&["Pairing"]), pairings::read)?,
        vocabulary: Vocabulary::from_fn(|kind| {
            let own = |sort: &str| sort == word(&kind);
            let concepts = graph.all(&["skos:Concept"]).into_iter().filter_map(|node| {
                let (_, term) = local_id(node.iri).filter(|(sort, _)| own(sort))?;
                Some((
                    term,
                    Concept {
                        aliases: node.values("skos:altLabel").map(str::to_owned).collect(),
                        stand_in: node.is("StandIn"),
                    },
                ))
            });
            Hierarchy::with_lexicon(
                lexicon.clone(),
                kind,
                concepts.collect(),
                links
                    .iter()
                    .filter(|(sort, _)| own(sort))
                    .map(|(_, link)| link.clone())
                    .collect(),
            )
        }),
        tools: build
            .nodes("prov:wasAssociatedWith")
            .filter_map(|tool| tool.id().zip(tool.text("version")))
            .collect(),
    })
}

fn link(node: Node<'_>) -> Option<(&str, Link)> {
    let (sort, narrower) = local_id(node.value("narrower")?)?;
    Some((
        sort,
        Link {
            narrower,
            broader: node.ids("broader").next()?,
            passage: from_word(node.value("passage")?)?,
            sentence: node.ids("prov:wasDerivedFrom").next(),
        },
    ))
}

fn document(node: Node) -> Option<DocumentRecord> {
    let warnings = node.values("warning").map(str::to_owned).collect();
    let proviso = |proviso: Node| {
        Some(Proviso {
            aspect: from_word(proviso.value("aspect")?)?,
            effect: proviso.text("rdfs:label")?,
            sentence: proviso.ids("prov:wasDerivedFrom").next()?,
        })
    };
    let provisos = in_order(node.nodes("proviso")).into_iter();
    Some(DocumentRecord {
        provisos: provisos.map(proviso).collect::<Option<_>>()?,
        path: node.text("path")?,
        name: node.id()?,
        sha256: node.text("sha256")?,
        warnings,
        read: node.parsed("wasRead")?,
    })
}

fn sentence(node: Node) -> Option<Sentence> {
    let defined = node
        .values("defines")
        .map(|term| Remark::Defines(term.into()));
    Some(Sentence {
        id: node.id()?,
        doc: node.nodes("oa:hasSource").next()?.text("path")?,
        line: node.parsed("line"),
        page: node.parsed("page"),
        section: node.text("section"),
        span: node.span("oa:hasSelector"),
        text: node
            .nodes("oa:hasSelector")
            .find_map(|selector| selector.text("oa:exact"))?,
        parent: node.ids("under").next(),
        heading: node.is("Heading"),
        class: from_word(node.value("class")?)?,
        confidence: node.parsed("confidence")?,
        statement_type: node.value("statementType").and_then(from_word),
        access: node.parsed("concernsAccess")?,
        outcome: from_word(node.value("outcome")?)?,
        remarks: defined
            .chain(
                node.values("citesMissingSection")
                    .map(|section| Remark::CitesMissing(section.into())),
            )
            .chain(node.ids("restsOn").map(Remark::RestsOn))
            .chain(
                node.values("disputedReading")
                    .map(|frame| Remark::Disputed(frame.into())),
            )
            .chain(
                node.values("governsDocument")
                    .map(|what| Remark::Governs(what.into())),
            )
            .chain(
                node.values("hasUnknownParty")
                    .map(|pronoun| Remark::UnknownParty(pronoun.into())),
            )
            .chain(
                node.values("doesNotFit")
                    .map(|with| Remark::Misfit(with.into())),
            )
            .collect(),
    })
}

fn review(node: Node) -> Option<Review> {
    let signature = Signature {
        by: node.text("dct:creator"),
        on: node.parsed("dct:date"),
        because: node.text("rdfs:comment"),
        until: node.value("expires").map(str::parse).transpose().ok()?,
    };
    Some(Review {
        statement: node.id()?,
        kind: from_word(node.value("reviewKind")?)?,
        about: node.ids("prov:used").collect(),
        signature,
        waives: node.text("waives"),
        stale: node.text("staleBecause"),
    })
}

fn judgement(node: Node) -> Option<Judgement> {
    let evidence = |cited: Node| {
        Some(Evidence {
            sentence: cited.ids("prov:used").next()?,
            supports: cited.parsed("supports")?,
            contradicts: cited.parsed("contradicts")?,
        })
    };
    let element = |element: Node| {
        Some(Element {
            kind: from_word(element.value("elementKind")?)?,
            words: element.text("rdfs:label")?,
            found: element.parsed("found")?,
        })
    };
    let demand = |demand: Node| {
        let elements = in_order(demand.nodes("element")).into_iter();
        Some(Demand {
            text: demand.text("rdfs:label")?,
            met_by: demand.ids("prov:used").next(),
            supports: demand.parsed("supports")?,
            elements: elements.map(element).collect::<Option<_>>()?,
        })
    };
    let demands = in_order(node.nodes("demand")).into_iter();
    let overruling = match node.nodes("reviewedIn").next() {
        Some(own) => {
            let Review {
                statement,
                signature,
                stale,
                ..
            } = review(own)?;
            Some(Overruling {
                statement,
                by: signature.by,
                on: signature.on,
                because: signature.because,
                stale,
                judged: from_word(node.value("judgedAs")?)?,
            })
        }
        None => None,
    };
    Some(Judgement {
        overruling,
        control: node.text("control").map(|id| Control {
            id,
            statement: node.text("controlStatement"),
        }),
        demands: demands.map(demand).collect::<Option<_>>()?,
        model: node.text("answeredBy"),
        doc: node.nodes("judges").next()?.text("path")?,
        regulation: node.text("regulation")?,
        requirement: node.text("requirement")?,
        citation: node.text("dct:bibliographicCitation")?,
        text: node.text("rdfs:label")?,
        verdict: from_word(node.value("verdict")?)?,
        confidence: node.parsed("confidence")?,
        reason: node.text("rdfs:comment"),
        evidence: in_order(node.nodes("evidence"))
            .into_iter()
            .map(evidence)
            .collect::<Option<_>>()?,
    })
}

fn scope(node: Node, slot: usize) -> Option<Scope> {
    let (kind, [of_term, of_except, of_words, of_span]) = SCOPES[slot];
    let named = node.value(of_term)?;
    // A term that cannot be read must not become "everything".
    let term = if named == super::names::everything(kind).as_str() {
        None
    } else {
        Some(local_id(named)?.1)
    };
    Some(Scope {
        term,
        words: node.text(of_words),
        span: node.span(of_span),
        except: node.nodes(of_except).map(Node::id).collect::<Option<_>>()?,
    })
}

fn rule(node: Node) -> Option<Rule> {
    let effect = if node.is("odrl:Prohibition") {
        Effect::Deny
    } else if node.is("odrl:Duty") {
        Effect::Oblige
    } else {
        Effect::Permit
    };
    let inference = |step: Node| {
        Some(Inference {
            note: step.text("rdfs:comment")?,
            evidence: step.ids("prov:used").next(),
            confidence: step.parsed("confidence")?,
        })
    };
    let limit = |kind: &str| {
        Some(Limit {
            kind: from_word(kind)?,
            minutes: node.parsed("limitMinutes")?,
            words: node.text("limitWords")?,
        })
    };
    let mut held_because: BTreeSet<String> =
        node.values("heldBecause").map(str::to_owned).collect();
    held_because.extend(
        (from_word::<Status>(node.value("status")?)? == Status::Held && held_because.is_empty())
            .then(|| "its status is held".into()),
    );
    Some(Rule {
        id: node.id()?,
        origin: node
            .value("origin")
            .map_or(Some(Origin::Stated), from_word)?,
        condition: super::odrl::condition_of(node)?,
        limit: node
            .value("limitKind")
            .map_or(Some(None), |kind| limit(kind).map(Some))?,
        duties: node.ids("odrl:duty").collect(),
        overrides: node.ids("overrides").collect(),
        held_because,
        certainty: node.parsed("certainty").unwrap_or(100),
        reader: node.text("pattern").unwrap_or_default(),
        inferences: node
            .nodes("inference")
            .map(inference)
            .collect::<Option<_>>()?,
        ..Rule::new(
            effect,
            &node.ids("prov:wasDerivedFrom").next()?,
            [scope(node, 0)?, scope(node, 1)?, scope(node, 2)?],
        )
    })
}

fn separation(node: Node) -> Option<Separation> {
    let action = |name: &str| {
        Some(Mention {
            term: node.ids(name).next()?,
            words: node.text(&format!("{name}Words"))?,
        })
    };
    let actions = [action("firstAction")?, action("secondAction")?];
    Some(Separation {
        id: node.id()?,
        sentence: node.ids("prov:wasDerivedFrom").next()?,
        subject: scope(node, 0)?,
        actions,
        resource: scope(node, 2)?,
    })
}
