//! The commands that need no model: `decide`, `query`, `who`, `push` and `xacml`.

use std::path::Path;
use std::time::Duration;

use super::arguments::{Decide, Query, TableFormat, Who, Xacml};
use super::session::{Failed, Session};
use super::terminal::{print, print_json, print_table, read_json_lines};
use crate::render::{self, counted};
use crate::{
    Answers, Build, Departure, Error, MOST_DEPARTURES, Request, Result, SavedQuery, TermKind,
    XacmlPolicy, XacmlRequest, XacmlStep, read_text,
};

pub fn decide(session: &Session, decide: Decide) -> Result<()> {
    let Decide {
        from,
        batch,
        subject,
        action,
        resource,
        purpose,
        recipient,
        at,
        fact,
        attribute,
        document,
        xacml_request,
    } = decide;
    let build = session.open(from.from)?;
    let Some(batch) = batch else {
        let attribute_of = |given: &String| {
            let wrong = |cause| Error::Usage(format!("--attribute {given}: {cause}"));
            let (id, typed) = given
                .split_once('=')
                .ok_or_else(|| wrong("write ID=VALUE".into()))?;
            let value = build.attribute_value(id, typed);
            Ok((
                id.to_owned(),
                value.map_err(|error| wrong(error.to_string()))?,
            ))
        };
        let fact_of = |given: &String| {
            given
                .split_once('=')
                .and_then(|(id, value)| Some((id.to_owned(), serde_json::from_str(value).ok()?)))
                .ok_or_else(|| {
                    Error::Usage(format!(
                        "--fact {given}: write ID=true, ID=false or ID=NUMBER"
                    ))
                })
        };
        let mut request = Request::default();
        (request.subject, request.action, request.resource) = (subject, action, resource);
        (request.purpose, request.recipient) = (purpose, recipient);
        (request.at, request.document) = (at, document);
        request.facts = fact.iter().map(fact_of).collect::<Result<_>>()?;
        request.attributes = attribute.iter().map(attribute_of).collect::<Result<_>>()?;
        return answer_all(
            session,
            &build,
            &[("request".into(), request)],
            xacml_request,
        );
    };
    answer_all(session, &build, &read_json_lines(&batch)?, xacml_request)
}

/// Each request comes with its place.
fn answer_all(
    session: &Session,
    build: &Build,
    requests: &[(String, Request)],
    with_xacml: bool,
) -> Result<()> {
    let answers = build.decide_all(requests.iter().map(|(_, request)| request));
    let mut rows = Vec::new();
    for ((place, request), answer) in requests.iter().zip(answers) {
        for id in request.facts.keys().filter(|id| !build.has_fact(id)) {
            session.warn(&format!(
                "no rule that decides has the fact {id:?}; `ordain query facts` lists their ids"
            ));
        }
        let mut row = serde_json::json!(answer.map_err(|error| error.at(place))?);
        if with_xacml {
            let asked = build
                .xacml_request(request)
                .map_err(|error| error.at(place))?;
            row["xacml"] = asked.to_xml().into();
        }
        rows.push(row);
    }
    print_json(rows)
}

pub fn query(session: &Session, query: Query) -> Result<()> {
    let saved = SavedQuery::all();
    let Some(asked) = query.sparql else {
        let row = |each: &SavedQuery| {
            vec![
                each.name.clone(),
                each.sparql
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("# ")
                    .into(),
            ]
        };
        return print_table(
            &[vec!["saved query".into(), "lists".into()]]
                .into_iter()
                .chain(saved.iter().map(row))
                .collect::<Vec<_>>(),
            query.format,
        );
    };
    let sparql = match saved.into_iter().find(|each| each.name == asked) {
        Some(each) => each.sparql,
        None if asked.ends_with(".rq") || Path::new(&asked).is_file() => {
            read_text(Path::new(&asked))?
        }
        None if !asked.contains(['{', '<', ' ']) => {
            return Err(Error::Usage(format!(
                "there is no saved query {asked}; `ordain query` lists them"
            )));
        }
        None => asked,
    };
    let (build, limit) = (
        session.open(query.from.from)?,
        Duration::from_secs(query.timeout.into()),
    );
    let answers = match query.endpoint {
        Some(url) => build.query_at(&url, &sparql, limit),
        None => build.query(&sparql, limit),
    };
    match answers? {
        Answers::Boolean(answer) => print(format!("{answer}\n")),
        Answers::Graph(triples) => print(triples),
        Answers::Table(table) if query.format == TableFormat::Json => {
            print_json(table.rows.iter().map(|row| {
                table
                    .columns
                    .iter()
                    .zip(row)
                    .collect::<std::collections::BTreeMap<_, _>>()
            }))
        }
        Answers::Table(table) => print_table(
            &[table.columns]
                .into_iter()
                .chain(
                    table
                        .rows
                        .into_iter()
                        .map(|row| row.into_iter().map(Option::unwrap_or_default).collect()),
                )
                .collect::<Vec<_>>(),
            query.format,
        ),
    }
}

pub fn who(session: &Session, who: Who) -> Result<()> {
    let build = session.open(who.from.from)?;
    for (kind, words) in [
        (TermKind::Role, &who.subject),
        (TermKind::Action, &who.action),
        (TermKind::Resource, &who.resource),
    ] {
        if let Some(words) = words.as_ref().filter(|words| !build.knows(kind, words)) {
            session.warn(&format!("the documents have no {kind} {words:?}"));
        }
    }
    let access = build.who(
        who.subject.as_deref(),
        who.action.as_deref(),
        who.resource.as_deref(),
    );
    if who.matrix || who.format == TableFormat::Xlsx {
        return print_table(&render::access_matrix(&access), who.format);
    }
    print_table(&render::access_table(&build, &access), who.format)
}

pub fn push(build: &Build, endpoint: &str, update_endpoint: Option<&str>) -> Result<()> {
    let pushed = build.push(endpoint, update_endpoint)?;
    print(format!(
        "Replaced {} with {}.\n",
        counted(pushed.graphs, "graph"),
        counted(pushed.triples, "triple")
    ))
}

fn describe_departure(build: &Build, departure: &Departure) -> String {
    let label = match (&departure.lost_duty, departure.over_grants) {
        (Some(_), _) => "permitted without its duty",
        (None, true) => "permitted, but not by the documents",
        (None, false) => "refused, though the documents permit it",
    };
    let mut out = format!("{label}: {}\n", departure.request);
    for (id, values) in &departure.attributes {
        out += &format!("  with {id} = {}\n", values.join(", "));
    }
    if let Some(duty) = departure.lost_duty.as_ref().and_then(|id| build.rule(id)) {
        out += &format!(
            "  No obligation stands for “{duty}” ({}). If one of yours does, name it under [xacml.duties].\n",
            duty.id()
        );
    }
    let sentences = departure
        .sentences
        .iter()
        .filter_map(|id| build.sentence(id));
    out.extend(sentences.map(|sentence| render::quotation(sentence, &[])));
    if departure.sentences.is_empty() {
        out += "  No sentence permits it.\n";
    }
    out + "\n"
}

fn explanation(steps: &[XacmlStep]) -> String {
    let line = |step: &XacmlStep| {
        let indent = "  ".repeat(step.depth);
        let sort = if step.is_rule { "rule" } else { "policy" };
        let cause = step.cause.as_ref().map(|cause| format!(" ({cause})"));
        let mark = if step.is_rule && step.decides {
            "  <- decides"
        } else {
            ""
        };
        let id = step.id.escape_debug();
        format!(
            "{indent}{sort} {id}: {:?}{}{mark}\n",
            step.decision,
            cause.unwrap_or_default()
        )
    };
    steps.iter().map(line).collect()
}

pub fn xacml(session: &Session, command: Xacml) -> Result<Failed> {
    match command {
        Xacml::Eval {
            policy,
            request,
            explain,
            policies,
        } => {
            let (policy, text) = (
                XacmlPolicy::open(&policy, policies.as_deref())?,
                read_text(&request)?,
            );
            let parsed = XacmlRequest::parse(&text).map_err(|error| {
                Error::Usage(error.to_string().replacen(
                    "request",
                    &request.display().to_string(),
                    1,
                ))
            })?;
            if explain {
                return print(explanation(&policy.explain(&parsed))).map(|()| false);
            }
            let response = policy.evaluate(&parsed);
            print(if text.trim_start().starts_with('{') {
                response.to_json()
            } else {
                response.to_xml()
            })
            .map(|()| false)
        }
        Xacml::Verify {
            deployed,
            from,
            policies,
        } => {
            let build = session.open(from.from)?;
            let (departures, examined) =
                build.verify(&XacmlPolicy::open(&deployed, policies.as_deref())?)?;
            let listed: String = departures
                .iter()
                .map(|departure| describe_departure(&build, departure))
                .collect();
            let extent = if departures.len() >= MOST_DEPARTURES {
                format!("The search stops at {MOST_DEPARTURES} of each sort, so there may be more.")
            } else if departures.is_empty() {
                "Every request for one action on one resource gets the documents' answer.".into()
            } else {
                "Mend these and verify again.".into()
            };
            print(format!(
                "{listed}{} in {} of role, action and resource. {extent}\n",
                counted(departures.len(), "departure"),
                counted(examined, "combination")
            ))?;
            Ok(!departures.is_empty())
        }
    }
}
