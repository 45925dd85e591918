//! Each kind of catalogue file, and what is refused.

use crate::policy::{AttributeType, Catalogue, Kind};

fn read(name: &str, text: &str) -> Catalogue {
    Catalogue::parse(&[(name, text)]).unwrap()
}

/// Each id, with its parents after `<`.
fn sketch(catalogue: &Catalogue, kind: Kind) -> Vec<String> {
    let line = |(id, entry): (&String, &crate::policy::CatalogueEntry)| {
        let parents = entry.parents.iter().map(|parent| format!(" < {parent}"));
        id.clone() + &parents.collect::<String>()
    };
    catalogue.of_kind(kind).map(line).collect()
}

#[test]
fn csv_gives_entries_parents_tags_and_attributes() {
    let catalogue = read(
        "c.csv",
        "Kind;ID;Name;Parent;Type;Tags\r\nrole;rn;Nurses;\"all; ward\"\r\nRole;all\r\nrole;ward\r\nresource;s3:labs;;;;phi\r\nattribute;subject.mfa;;;Bool\r\n",
    );
    assert_eq!(
        sketch(&catalogue, Kind::Role),
        ["all", "rn < all < ward", "ward"]
    );
    let labs = catalogue.entry(Kind::Resource, "s3:labs").unwrap();
    assert!(labs.tags.contains("phi") && !catalogue.lists(Kind::Action));
    assert_eq!(
        catalogue.attribute_type("subject.mfa"),
        Some(AttributeType::Boolean)
    );
}

#[test]
fn scim_groups_nest_by_their_members() {
    let catalogue = read(
        "groups.json",
        r#"{"totalResults": 3, "Resources": [
            {"id": "1", "displayName": "Staff", "members": [{"value": "2", "type": "Group"}, {"value": "3", "type": "User"}]},
            {"id": "2", "displayName": "Pilots", "members": [{"value": "9"}]},
            {"id": "3", "displayName": "Guests"}]}"#,
    );
    assert_eq!(sketch(&catalogue, Kind::Role), ["1", "2 < 1", "3"]);
    assert_eq!(catalogue.entry(Kind::Role, "2").unwrap().name, "Pilots");
}

#[test]
fn keycloak_groups_lie_beneath_their_parents_and_roles() {
    let groups = r#"[{"name": "port", "path": "/port", "subGroups": [{"name": "pilots", "realmRoles": ["steer"]}]}]"#;
    assert_eq!(
        sketch(&read("g.json", groups), Kind::Role),
        ["/port", "/port/pilots < /port"]
    );
    let realm = format!(
        r#"{{"realm": "r", "groups": {groups}, "roles": {{"realm": [{{"name": "board"}}, {{"name": "steer", "composites": {{"realm": ["board"]}}}}]}}}}"#
    );
    assert_eq!(
        sketch(&read("r.json", &realm), Kind::Role),
        [
            "/port",
            "/port/pilots < /port < steer",
            "board",
            "steer < board"
        ]
    );
}

#[test]
fn a_cedar_schema_reads_alike_in_both_syntaxes() {
    let written = r#"namespace Port {
        type Where = { ip: String, "on-site"?: Bool };  // of the caller
        entity Team enum ["pilots", "clerks"];
        entity User in [Team] { level: Long, badges: Set<String>, teams: Set<Team> };
        @doc("Cargo lists") entity Manifest, Chart = { owner: User } tags String;
        action read;
        action "view one", list in [read] appliesTo { principal: User, resource: [Manifest, Chart], context: Where, };
    }"#;
    let catalogue = read("port.cedarschema", written);
    assert_eq!(
        sketch(&catalogue, Kind::Role),
        ["Team::clerks", "Team::pilots", "User"]
    );
    assert_eq!(
        sketch(&catalogue, Kind::Action),
        ["list < read", "read", "view one < read"]
    );
    assert_eq!(sketch(&catalogue, Kind::Resource), ["Chart", "Manifest"]);
    let types: Vec<_> = (catalogue.attributes.iter())
        .map(|(id, attribute)| (id.as_str(), attribute.value_type))
        .collect();
    assert_eq!(
        types,
        [
            ("context.ip", AttributeType::String),
            ("context.on-site", AttributeType::Boolean),
            ("resource.owner", AttributeType::User),
            ("subject.badges", AttributeType::Set),
            ("subject.level", AttributeType::Integer),
        ]
    );
    let (fragment, _) = cedar_policy::SchemaFragment::from_cedarschema_str(written).unwrap();
    let json = fragment.to_json_string().unwrap();
    assert_eq!(read("port.json", &json), catalogue);
}

#[test]
fn faults_name_their_line() {
    let head = "kind,id,name,parent,type\nrole,a,,\n";
    let csv = |rows: &str| ("c.csv", format!("{head}{rows}"));
    for ((name, text), cause) in [
        (csv("rol,b"), "c.csv:3: the kind \"rol\""),
        (csv("role,,B"), "c.csv:3: the role has no id"),
        (
            csv("role,a"),
            "c.csv:3: the role \"a\" is listed at c.csv:2",
        ),
        (csv("resource,b,,a"), "c.csv:3: the parent \"a\""),
        (
            csv("role,b,,c\nrole,c,,b"),
            "c.csv:3: parents form a cycle: b, c",
        ),
        (csv("role,b,,b"), "c.csv:3: parents form a cycle: b"),
        (csv("attribute,subject.mfa"), "c.csv:3: an attribute needs"),
        (
            csv("attribute,mfa,,,boolean"),
            "c.csv:3: \"mfa\" is no attribute",
        ),
        (
            ("c.csv", "id,name\n".into()),
            "c.csv:1: the header has no column `kind`",
        ),
        (("c.csv", "kind,id\n".into()), "it lists no role"),
        (("g.json", "{\n\"a\": }".into()), "g.json:2: "),
        (("g.json", "{\"a\": 1}".into()), "no SCIM or Keycloak"),
        (
            ("g.json", "{\"Resources\": [],\n\"totalResults\": 5}".into()),
            "g.json:2: it holds 0 of 5",
        ),
        (
            (
                "g.json",
                "[\n{\"path\": \"/a\", \"subGroupCount\": 2}]".into(),
            ),
            "g.json:2: the subgroups of /a",
        ),
        (
            ("s.cedarschema", "entity A;\nentity B".into()),
            "s.cedarschema:2:",
        ),
    ] {
        let message = Catalogue::parse(&[(name, text)]).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
