//! Requests, in XML and in the JSON profile.

use serde_json::{Value as Json, json};

use super::model::Designator;
use super::outcome::Status;
use super::read::{Fault, check_namespace, required};
use super::value::{Data, DataType, Value};
use super::write::with_optional;
use super::{CATEGORIES, NAMESPACE};
use crate::error::{Error, Result};
use crate::xml::{Element, line_at};

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub category: String,
    pub id: String,
    pub issuer: Option<String>,
    pub include_in_result: bool,
    pub values: Vec<Value>,
}

/// An XACML 3.0 request.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct XacmlRequest {
    pub(crate) attributes: Vec<Attribute>,
    pub(super) wants_policy_list: bool,
    /// Why it can only be answered Indeterminate.
    pub(super) fault: Option<Status>,
}

const SEVERAL: &str = "requests for several decisions at once are not supported";

impl XacmlRequest {
    /// Reads XML, or the JSON profile.
    pub fn parse(source: &str) -> Result<Self> {
        if source
            .trim_start_matches(['\u{feff}', ' ', '\t', '\r', '\n'])
            .starts_with('{')
        {
            let json: Json = serde_json::from_str(source.trim_start_matches('\u{feff}'))
                .map_err(|error| Error::input("request", error))?;
            return Self::from_json(&json["Request"]).ok_or_else(|| {
                Error::input(
                    "request",
                    "it does not follow the JSON profile of XACML 3.0",
                )
            });
        }
        let root = Element::parse(source).map_err(|cause| Error::input("request", cause))?;
        Self::from_xml(&root).map_err(|(offset, cause)| {
            Error::input(format!("request:{}", line_at(source, offset)), cause)
        })
    }

    pub(super) fn values(&self, designator: &Designator) -> impl Iterator<Item = &Value> {
        let fits = |attribute: &&Attribute| {
            attribute.id == designator.id
                && attribute.category == designator.category
                && (designator.issuer.is_none() || attribute.issuer == designator.issuer)
        };
        self.attributes
            .iter()
            .filter(fits)
            .flat_map(|attribute| &attribute.values)
            .filter(|value| value.kind == designator.kind)
    }

    /// No policy can ask for a value of a type that is not supported, so such a value is left out.
    fn value(&mut self, kind: Option<DataType>, text: &str) -> Option<Value> {
        let value = Value::parse(kind?, text);
        if value.is_none() {
            self.fault = Some(Status::Syntax(format!(
                "{text:?} is not a valid {}",
                kind?.name()
            )));
        }
        value
    }

    fn begin_category(&mut self, category: &str) {
        if self
            .attributes
            .iter()
            .any(|attribute| attribute.category == category)
        {
            self.fault = Some(Status::Processing(SEVERAL.into()));
        }
    }

    fn from_xml(root: &Element) -> Result<Self, Fault> {
        check_namespace(root)?;
        if root.name != "Request" {
            return Err((
                root.offset,
                format!("expected <Request>, found <{}>", root.name),
            ));
        }
        let flag =
            |element: &Element, name: &str| matches!(element.attribute(name), Some("true" | "1"));
        let several = root.child("MultiRequests").is_some() || flag(root, "CombinedDecision");
        let mut request = Self {
            wants_policy_list: flag(root, "ReturnPolicyIdList"),
            fault: several.then(|| Status::Processing(SEVERAL.into())),
            ..Self::default()
        };
        for group in root.all("Attributes") {
            let category = required(group, "Category")?;
            request.begin_category(category);
            for attribute in group.all("Attribute") {
                let mut values = Vec::new();
                for value in attribute.all("AttributeValue") {
                    values.extend(
                        request.value(DataType::from_id(required(value, "DataType")?), &value.text),
                    );
                }
                let (id, issuer) = (
                    required(attribute, "AttributeId")?.into(),
                    attribute.attribute("Issuer").map(str::to_owned),
                );
                request.attributes.push(Attribute {
                    category: category.into(),
                    id,
                    issuer,
                    include_in_result: flag(attribute, "IncludeInResult"),
                    values,
                });
            }
        }
        Ok(request)
    }

    fn from_json(json: &Json) -> Option<Self> {
        fn each(json: &Json) -> &[Json] {
            json.as_array().map_or(
                if json.is_null() {
                    &[]
                } else {
                    std::slice::from_ref(json)
                },
                Vec::as_slice,
            )
        }
        let several = json.get("MultiRequests").is_some() || json["CombinedDecision"] == true;
        let mut request = Self {
            wants_policy_list: json["ReturnPolicyIdList"] == true,
            fault: several.then(|| Status::Processing(SEVERAL.into())),
            ..Self::default()
        };
        let long = |name: &str| {
            CATEGORIES
                .iter()
                .find(|(short, _)| *short == name)
                .map(|(_, id)| *id)
        };
        for (key, groups) in json
            .as_object()?
            .iter()
            .filter(|(key, _)| *key == "Category" || long(key).is_some())
        {
            for group in each(groups) {
                let category = long(key).or_else(|| {
                    group["CategoryId"]
                        .as_str()
                        .map(|id| long(id).unwrap_or(id))
                })?;
                request.begin_category(category);
                for attribute in each(&group["Attribute"]) {
                    let written = each(&attribute["Value"]);
                    let inferred = [
                        (Json::is_boolean as fn(&Json) -> bool, "boolean"),
                        (Json::is_i64, "integer"),
                        (Json::is_number, "double"),
                    ]
                    .into_iter()
                    .find(|(test, _)| written.iter().all(test));
                    let name = attribute["DataType"]
                        .as_str()
                        .unwrap_or(inferred.map_or("string", |(_, name)| name));
                    let kind = DataType::from_name(name).or_else(|| DataType::from_id(name));
                    let values = written
                        .iter()
                        .filter_map(|value| {
                            request.value(
                                kind,
                                &value
                                    .as_str()
                                    .map_or_else(|| value.to_string(), str::to_owned),
                            )
                        })
                        .collect();
                    let (id, issuer) = (
                        attribute["AttributeId"].as_str()?.into(),
                        attribute["Issuer"].as_str().map(str::to_owned),
                    );
                    request.attributes.push(Attribute {
                        category: category.into(),
                        id,
                        issuer,
                        include_in_result: attribute["IncludeInResult"] == true,
                        values,
                    });
                }
            }
        }
        Some(request)
    }

    /// The request as XML.
    pub fn to_xml(&self) -> String {
        let root = Element::new("Request")
            .with("xmlns", NAMESPACE)
            .with("ReturnPolicyIdList", self.wants_policy_list.to_string())
            .with("CombinedDecision", "false");
        root.holding(attributes_as_xml(&self.attributes))
            .to_document()
    }

    /// The request in the JSON profile.
    pub fn to_json(&self) -> String {
        json!({"Request": {"Category": attributes_as_json(&self.attributes)}}).to_string()
    }
}

fn by_category(attributes: &[Attribute]) -> Vec<(&str, Vec<&Attribute>)> {
    let mut groups: Vec<(&str, Vec<&Attribute>)> = Vec::new();
    for attribute in attributes
        .iter()
        .filter(|attribute| !attribute.values.is_empty())
    {
        match groups
            .iter_mut()
            .find(|(category, _)| *category == attribute.category)
        {
            Some((_, group)) => group.push(attribute),
            None => groups.push((&attribute.category, vec![attribute])),
        }
    }
    groups
}

pub fn attributes_as_xml(attributes: &[Attribute]) -> Vec<Element> {
    let attribute = |own: &Attribute| {
        let element = Element::new("Attribute")
            .with("AttributeId", &own.id)
            .with("IncludeInResult", own.include_in_result.to_string());
        with_optional(element, "Issuer", own.issuer.as_ref()).holding(own.values.iter().map(
            |value| {
                Element::new("AttributeValue")
                    .with("DataType", value.kind.id())
                    .saying(value.text())
            },
        ))
    };
    by_category(attributes)
        .into_iter()
        .map(|(category, group)| {
            Element::new("Attributes")
                .with("Category", category)
                .holding(group.into_iter().map(attribute))
        })
        .collect()
}

pub fn value_as_json(value: &Value) -> Json {
    match (&value.data, value.kind) {
        (Data::Boolean(truth), _) => json!(truth),
        (Data::Integer(number), DataType::Integer) => json!(number),
        (Data::Double(number), _) if number.is_finite() => json!(number),
        _ => json!(value.text()),
    }
}

pub fn attributes_as_json(attributes: &[Attribute]) -> Vec<Json> {
    let attribute = |own: &Attribute| {
        let of_one_type = own.values.chunk_by(|a, b| a.kind == b.kind).map(|values| {
            let mut json = json!({"AttributeId": own.id, "DataType": values[0].kind.id(), "Value": values.iter().map(value_as_json).collect::<Vec<_>>()});
            own.issuer.iter().for_each(|issuer| json["Issuer"] = json!(issuer));
            json
        });
        of_one_type.collect::<Vec<_>>()
    };
    by_category(attributes).into_iter().map(|(category, group)| json!({"CategoryId": category, "Attribute": group.into_iter().flat_map(attribute).collect::<Vec<_>>()})).collect()
}
