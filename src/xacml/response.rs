//! Responses, in XML and in the JSON profile.

use serde_json::{Value as Json, json};

use super::NAMESPACE;
use super::combine::Verdict;
use super::model::{Designator, Effect};
use super::outcome::{Fulfilment, Status};
use super::request::{
    Attribute, XacmlRequest, attributes_as_json, attributes_as_xml, value_as_json,
};
use super::value::Value;
use super::write::with_optional;
use crate::xml::Element;

/// The four decisions of XACML.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum XacmlDecision {
    /// Access is granted.
    Permit,
    /// Access is refused.
    Deny,
    /// No rule applies.
    NotApplicable,
    /// The policy could not be evaluated.
    Indeterminate,
}

/// An XACML 3.0 response with one result.
#[derive(Clone, Debug, PartialEq)]
pub struct XacmlResponse {
    decision: XacmlDecision,
    status: Option<Status>,
    fulfilments: Vec<Fulfilment>,
    attributes: Vec<Attribute>,
    applicable: Vec<(bool, String, String)>,
}

impl XacmlResponse {
    pub(super) fn new(
        verdict: Verdict,
        request: &XacmlRequest,
        applicable: Vec<(bool, String, String)>,
    ) -> Self {
        let (decision, status, fulfilments) = match verdict {
            Verdict::Effect(effect, fulfilments) => (
                if effect == Effect::Permit {
                    XacmlDecision::Permit
                } else {
                    XacmlDecision::Deny
                },
                None,
                fulfilments,
            ),
            Verdict::NotApplicable => (XacmlDecision::NotApplicable, None, Vec::new()),
            Verdict::Indeterminate(_, status) => {
                (XacmlDecision::Indeterminate, Some(status), Vec::new())
            }
        };
        let attributes = request
            .attributes
            .iter()
            .filter(|attribute| attribute.include_in_result)
            .cloned()
            .collect();
        Self {
            decision,
            status,
            fulfilments,
            attributes,
            applicable,
        }
    }

    /// The decision.
    pub fn decision(&self) -> XacmlDecision {
        self.decision
    }

    /// The ids of the obligations that come with it.
    pub fn obligations(&self) -> impl Iterator<Item = &str> {
        self.of_sort(true).map(|fulfilment| fulfilment.id.as_str())
    }

    fn of_sort(&self, obligations: bool) -> impl Iterator<Item = &Fulfilment> {
        self.fulfilments
            .iter()
            .filter(move |fulfilment| fulfilment.is_obligation == obligations)
    }

    pub(super) fn status(&self) -> (String, Option<String>) {
        let (code, message) = match &self.status {
            None => ("ok", None),
            Some(Status::MissingAttribute(missing)) => (
                "missing-attribute",
                Some(format!("the request has no {}", missing.id)),
            ),
            Some(Status::Syntax(message)) => ("syntax-error", Some(message.clone())),
            Some(Status::Processing(message)) => ("processing-error", Some(message.clone())),
        };
        (
            format!("urn:oasis:names:tc:xacml:1.0:status:{code}"),
            message,
        )
    }

    fn missing(&self) -> Option<&Designator> {
        match &self.status {
            Some(Status::MissingAttribute(missing)) => Some(missing),
            _ => None,
        }
    }

    /// The response as XML.
    pub fn to_xml(&self) -> String {
        let (code, message) = self.status();
        let detail = self.missing().map(|missing| {
            let named = Element::new("MissingAttributeDetail")
                .with("AttributeId", &missing.id)
                .with("Category", &missing.category)
                .with("DataType", missing.kind.id());
            Element::new("StatusDetail").holding([with_optional(
                named,
                "Issuer",
                missing.issuer.as_ref(),
            )])
        });
        let status = Element::new("Status")
            .holding([Element::new("StatusCode").with("Value", code)])
            .holding(message.map(|message| Element::new("StatusMessage").saying(message)))
            .holding(detail);
        let directives = [
            (true, "Obligations", "Obligation"),
            (false, "AssociatedAdvice", "Advice"),
        ]
        .map(|(obligations, list, name)| {
            Element::new(list).holding(self.of_sort(obligations).map(|each| {
                Element::new(name)
                    .with(&format!("{name}Id"), &each.id)
                    .holding(
                        each.assignments
                            .iter()
                            .map(|(id, category, issuer, value)| {
                                let element = Element::new("AttributeAssignment")
                                    .with("AttributeId", id)
                                    .with("DataType", value.kind.id())
                                    .saying(value.text());
                                with_optional(
                                    with_optional(element, "Category", category.as_ref()),
                                    "Issuer",
                                    issuer.as_ref(),
                                )
                            }),
                    )
            }))
        });
        let references = self.applicable.iter().map(|(is_set, id, version)| {
            Element::new(if *is_set {
                "PolicySetIdReference"
            } else {
                "PolicyIdReference"
            })
            .with("Version", version)
            .saying(id)
        });
        let lists = directives
            .into_iter()
            .chain(attributes_as_xml(&self.attributes))
            .chain([Element::new("PolicyIdentifierList").holding(references)]);
        let result = Element::new("Result")
            .holding([
                Element::new("Decision").saying(format!("{:?}", self.decision)),
                status,
            ])
            .holding(lists.filter(|list| !list.children.is_empty()));
        Element::new("Response")
            .with("xmlns", NAMESPACE)
            .holding([result])
            .to_document()
    }

    /// The response in the JSON profile.
    pub fn to_json(&self) -> String {
        let (code, message) = self.status();
        let directives = |obligations: bool| {
            let assignment = |(id, category, issuer, value): &(
                String,
                Option<String>,
                Option<String>,
                Value,
            )| {
                without_empty(
                    json!({"AttributeId": id, "Category": category, "Issuer": issuer, "DataType": value.kind.id(), "Value": value_as_json(value)}),
                )
            };
            self.of_sort(obligations).map(|each| json!({"Id": each.id, "AttributeAssignment": each.assignments.iter().map(assignment).collect::<Vec<_>>()})).collect::<Vec<_>>()
        };
        let references = |sets: bool| {
            self.applicable
                .iter()
                .filter(|(is_set, ..)| *is_set == sets)
                .map(|(_, id, version)| json!({"Id": id, "Version": version}))
                .collect::<Vec<_>>()
        };
        let detail = self.missing().map(|missing| {
            [without_empty(json!({
                "AttributeId": missing.id,
                "Category": missing.category,
                "DataType": missing.kind.id(),
                "Issuer": missing.issuer,
            }))]
        });
        let result = json!({
            "Decision": format!("{:?}", self.decision),
            "Status": without_empty(json!({"StatusCode": {"Value": code}, "StatusMessage": message, "StatusDetail": detail})),
            "Obligations": directives(true),
            "AssociatedAdvice": directives(false),
            "Category": attributes_as_json(&self.attributes),
            "PolicyIdentifierList": without_empty(json!({"PolicyIdReference": references(false), "PolicySetIdReference": references(true)})),
        });
        format!("{:#}\n", json!({"Response": [without_empty(result)]}))
    }
}

fn without_empty(mut json: Json) -> Json {
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|_, value| !value.is_null() && *value != json!([]) && *value != json!({}));
    }
    json
}
