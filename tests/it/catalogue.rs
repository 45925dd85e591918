//! From rules to a tested export in an organisation's own ids.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use ordain::{Action, Bindable, Catalogue, Edit, Engine, Options, Project};
use serde_json::{Value, json};

use crate::projects::project;
use crate::{ENGINE, in_repository, run};

const SETTINGS: &str = "documents = [\".\"]\ncatalogue = \"catalogue.csv\"\n";

const CATALOGUE: &str = "kind,id,name,parent,description,type
role,grp:ward,Ward Staff
role,grp:rn,Nurses,grp:ward
role,grp:temps,Contractors
role,grp:buyers,Buyers
role,grp:leads,Managers
action,GET,View
action,POST,Raise
action,SIGN,Approve
resource,ehr,Patient Charts
resource,erp:po,Purchase Orders
resource,wiki,Wiki
attribute,subject.mfa,Used a second factor,,,boolean
";

const RULES: &str = "format 1
nurse may view chart, if \"they used a second factor\"
contractor must not view chart
visitor must not enter theatre
buyer may raise order
manager may approve order
no one may both raise and approve order
";

const BINDINGS: &str = "format 1
bind role nurse to \"grp:rn\"
bind role contractor to \"grp:temps\"
bind role buyer to \"grp:buyers\"
bind role manager to \"grp:leads\"
bind action view to \"GET\"
bind action raise to \"POST\"
bind action approve to \"SIGN\"
bind resource chart to \"ehr\", prefix \"s3://charts-\"
bind resource order to \"erp:po\"
bind resource theatre to nothing
  because \"doors have keys\"
bind fact \"they used a second factor\" to subject.mfa
";

fn built(bindings: &str) -> tempfile::TempDir {
    let folder = project(&[
        ("ordain.toml", SETTINGS),
        ("catalogue.csv", CATALOGUE),
        ("policy.rules", RULES),
        ("review.rules", bindings),
    ]);
    let (status, _, errors) = run(folder.path(), &["build"]);
    assert_eq!((status, errors.as_str()), (0, ""));
    folder
}

fn rows(output: &str) -> Vec<Value> {
    let row = |line| serde_json::from_str(line).unwrap();
    output.lines().map(row).collect()
}

fn decision(folder: &Path, arguments: &str) -> Value {
    let arguments = Vec::from_iter(["decide"].into_iter().chain(arguments.split(' ')));
    let (_, output, errors) = run(folder, &arguments);
    assert_eq!(errors, "");
    rows(&output)[0]["decision"].clone()
}

#[test]
fn decide_and_who_take_ids_words_and_unlisted_resources() {
    let folder = built(BINDINGS);
    let mfa = "--attribute subject.mfa=true";
    for (request, expected) in [
        (
            format!("--subject grp:rn --action GET --resource ehr {mfa}"),
            "permit",
        ),
        (
            format!("--subject grp:rn --action GET --resource s3://charts-eu {mfa}"),
            "permit",
        ),
        (
            format!("--subject grp:rn --action view --resource chart {mfa}"),
            "permit",
        ),
        (
            format!("--subject nurse --action view --resource chart {mfa}"),
            "permit",
        ),
        (
            format!("--subject grp:rn --subject grp:temps --action GET --resource ehr {mfa}"),
            "deny",
        ),
        (
            format!("--subject grp:ward --action GET --resource ehr {mfa}"),
            "not-applicable",
        ),
        (
            "--subject grp:rn --action GET --resource ehr".into(),
            "conditional",
        ),
    ] {
        assert_eq!(decision(folder.path(), &request), expected, "{request}");
    }
    let (_, output, _) = run(
        folder.path(),
        &["who", "--resource", "ehr", "--format", "csv"],
    );
    assert_eq!(output.lines().count(), 2);
    assert!(output.contains("grp:rn,GET,ehr,“subject.mfa”"), "{output}");
    let policy = fs::read_to_string(folder.path().join("ordain-out/policy.xml")).unwrap();
    assert!(policy.contains(">grp:rn<") && !policy.contains(">nurse<"));
    assert_eq!(run(folder.path(), &["check"]).0, 0);
}

#[test]
fn an_unbound_prohibition_fails_and_an_unknown_id_is_named() {
    let folder = built(&BINDINGS.replace("bind role contractor to \"grp:temps\"\n", ""));
    let (status, output, _) = run(folder.path(), &["check", "--all"]);
    assert!(
        status == 1 && output.contains("the role “contractor” is not bound"),
        "{output}"
    );
    assert!(output.contains("resource wiki"), "{output}");
    assert_eq!(run(folder.path(), &["export", "--strict"]).0, 1);
    fs::write(
        folder.path().join("review.rules"),
        BINDINGS.replace("grp:temps", "temps"),
    )
    .unwrap();
    let (status, _, errors) = run(folder.path(), &["build"]);
    assert!(
        status == 2 && errors.contains("review.rules:3: the catalogue has no role \"temps\""),
        "{errors}"
    );
}

#[test]
fn a_changed_binding_is_new_access() {
    let old = built(BINDINGS);
    let new = built(&BINDINGS.replace("\"grp:rn\"", "\"grp:ward\""));
    let old = old.path().join("ordain-out");
    let arguments = [
        "diff",
        old.to_str().unwrap(),
        "ordain-out",
        "--fail-on-new-access",
    ];
    let (status, output, _) = run(new.path(), &arguments);
    assert!(
        status == 1 && output.contains("grp:ward / GET / ehr"),
        "{output}"
    );
}

#[test]
fn suggestions_bind_nothing_until_they_are_accepted() {
    let folder = built("format 1\n");
    let (_, output, _) = run(folder.path(), &["map", "--format", "json"]);
    let open = rows(&output);
    assert_eq!(
        (&open[0]["words"], &open[0]["suggestions"][0]["id"]),
        (&json!("order"), &json!("erp:po"))
    );
    let request = "--subject grp:temps --action GET --resource ehr";
    assert_eq!(decision(folder.path(), request), "not-applicable");

    let mut map = Command::new(env!("CARGO_BIN_EXE_ordain"))
        .current_dir(folder.path())
        .args(["map", "--review", "--author", "audit"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    // The order, chart and theatre; three actions; four roles; two facts of separation, and the other.
    // The first answer is refused.
    let answers = "erp\n1\n1\nnothing doors have keys\n1\n1\n1\n1\n1\n1\n1\n\n\n1\n";
    map.stdin
        .take()
        .unwrap()
        .write_all(answers.as_bytes())
        .unwrap();
    let output = String::from_utf8(map.wait_with_output().unwrap().stdout).unwrap();
    assert!(
        output.contains("has no resource \"erp\"") && output.contains("Saved 11 bindings"),
        "{output}"
    );
    assert_eq!(run(folder.path(), &["build", "--strict"]).0, 0);
    assert_eq!(decision(folder.path(), request), "deny");
}

#[test]
fn suggestions_find_most_entries_and_leave_most_strangers_alone() {
    let build = ENGINE
        .compile_bytes(&[("a.rules", "format 1\nrole guest")])
        .unwrap();
    let (mut first, mut none) = (Vec::new(), Vec::new());
    for name in [
        "agency",
        "bank",
        "foundation",
        "hospital",
        "saas",
        "university",
    ] {
        let path = in_repository("tests/fixtures/links").join(name);
        let catalogue = Catalogue::read(&[path.with_extension("csv")]).unwrap();
        let links = rows(&fs::read_to_string(path.with_extension("jsonl")).unwrap());
        let questions = Vec::from_iter(links.iter().map(|link| {
            let kind: Bindable = serde_json::from_value(link["kind"].clone()).unwrap();
            (kind, link["words"].as_str().unwrap())
        }));
        let mapper = ENGINE.mapper(&build, Some(catalogue)).unwrap();
        for (link, found) in links.iter().zip(mapper.suggest(&questions).unwrap()) {
            let is_right = link["id"].as_str() == found.first().map(|best| best.id.as_str());
            if link["id"].is_null() {
                &mut none
            } else {
                &mut first
            }
            .push(is_right);
        }
    }
    let percent = |all: &[bool]| all.iter().filter(|right| **right).count() * 100 / all.len();
    let (first, none) = (percent(&first), percent(&none));
    assert!(first >= 77 && none >= 62, "{first} and {none}");
}

#[test]
fn a_failed_test_shows_its_sentence_and_reaches_junit() {
    let folder = built(BINDINGS);
    let tests = "id,subject,action,resource,subject.mfa,expect,except
reads,grp:rn,GET,ehr,true,permit
temps,grp:temps;grp:rn,GET,ehr,true,deny
only nurses,,,chart,,never,grp:ward
";
    let path = folder.path().join("tests.csv");
    fs::write(&path, tests).unwrap();
    let (status, output, _) = run(folder.path(), &["test", "tests.csv"]);
    assert!(
        status == 0 && output.contains("1 invariant proved; 2 requests put to the XACML"),
        "{output}"
    );
    assert!(
        output.contains("No test touches 2 rules") && output.contains("buyer may raise order"),
        "{output}"
    );

    fs::write(
        &path,
        tests
            .replace("deny", "permit")
            .replace("grp:ward", "grp:buyers"),
    )
    .unwrap();
    let (status, output, _) = run(folder.path(), &["test", "tests.csv", "--junit", "out.xml"]);
    assert!(
        status == 1 && output.contains("contractor must not view chart"),
        "{output}"
    );
    assert!(
        output.contains("request: grp:rn / GET / ehr, subject.mfa=true"),
        "{output}"
    );
    let junit = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    assert!(
        junit.contains("tests=\"3\" failures=\"2\"") && junit.contains("expected permit, got deny"),
        "{junit}"
    );
}

const ENTITLEMENTS: &str = "user,role,action,resource
ann,grp:rn,GET,ehr
bo,grp:rn,GET,s3://charts-eu
Bo,grp:temps,GET,wiki
cy,grp:buyers,POST,erp:po
cy,grp:leads,SIGN,erp:po
di,grp:leads,SIGN,erp:po
";

#[test]
fn each_entitlement_is_judged_on_all_its_persons_roles() {
    let folder = built(BINDINGS);
    fs::write(folder.path().join("has.csv"), ENTITLEMENTS).unwrap();
    let (status, output, _) = run(folder.path(), &["reconcile", "has.csv", "--format", "json"]);
    let found = rows(&output);
    let sketch = found.iter().map(|row| {
        (
            row["status"].as_str().unwrap(),
            row["separated"][0]["line"].as_u64(),
        )
    });
    assert_eq!(
        Vec::from_iter(sketch),
        [
            ("conditional", None),
            ("forbidden", None),
            ("unsupported", None),
            ("conditional", Some(6)),
            ("conditional", Some(5)),
            ("allowed", None)
        ]
    );
    assert_eq!(
        (status, &found[1]["sources"][0]["text"]),
        (1, &json!("contractor must not view chart"))
    );
}

#[test]
fn a_list_of_who_has_what_grants_nothing() {
    for table in [
        "user,role,action,resource\nann,nurse,view,chart\n",
        "Account,Permission,Resource\na.lee@example.org,view,chart\n",
    ] {
        let build = ENGINE.compile_bytes(&[("has.csv", table)]).unwrap();
        assert_eq!(build.rules(), []);
    }
    let policy = ENGINE.compile_bytes(&[("a.csv", "User,Action,Resource\nNurse,view,chart\n")]);
    assert_eq!(policy.unwrap().rules().len(), 1);
}

#[test]
fn a_new_project_enforces_only_reviewed_permits_and_still_finds_conflicts() {
    let text = "Nurses may view charts.\n\nClerks may view deeds.\n\nClerks must not view deeds.\n";
    let folder = project(&[
        ("a.md", text),
        ("own.rules", "format 1\npilot may view chart\n"),
    ]);
    assert_eq!(run(folder.path(), &["init"]).0, 0);
    let (_, summary, _) = run(folder.path(), &["build"]);
    assert!(
        summary.contains("Awaiting review: 2") && summary.contains("1 conflict"),
        "{summary}"
    );
    let nurse = "--subject nurse --action view --resource chart";
    assert_eq!(decision(folder.path(), nurse), "not-applicable");
    assert_eq!(
        decision(
            folder.path(),
            "--subject pilot --action view --resource chart"
        ),
        "permit"
    );
    let review = "format 1\nsentence \"Nurses may view charts.\"\n  accept\n";
    fs::write(folder.path().join("review.rules"), review).unwrap();
    assert!(
        run(folder.path(), &["build"])
            .1
            .contains("Awaiting review: 1")
    );
    assert_eq!(decision(folder.path(), nurse), "permit");
}

#[test]
fn the_profiles_values_bind_too_and_reach_cedar() {
    let values = "[xacml.values.role]\nnurse = \"RN\"\n[xacml.values.action]\nview = \"GET\"\n";
    let folder = project(&[
        ("ordain.toml", &format!("{SETTINGS}{values}")),
        ("catalogue.csv", "kind,id\nrole,staff\n"),
        ("policy.rules", "format 1\nnurse may view chart\n"),
    ]);
    assert_eq!(run(folder.path(), &["build"]).0, 0);
    assert_eq!(
        decision(folder.path(), "--subject RN --action view --resource chart"),
        "permit"
    );
    let (_, cedar, _) = run(folder.path(), &["export", "--format", "cedar"]);
    assert!(
        cedar.contains("principal in [Group::\"RN\"]") && cedar.contains("[Action::\"GET\"]"),
        "{cedar}"
    );
    assert_eq!(
        run(folder.path(), &["xacml", "verify", "ordain-out/policy.xml"]).0,
        0
    );
}

#[test]
fn a_project_previews_and_saves_a_binding() {
    let folder = built(&BINDINGS.replace("bind role nurse to \"grp:rn\"\n", ""));
    let mut options = Options::default();
    options.catalogue.push(folder.path().join("catalogue.csv"));
    let engine = Engine::new(options).unwrap();
    let mut project = Project::open(engine, &[folder.path()], "audit").unwrap();
    let bind = |id: &str| {
        let binding = format!("bind role nurse to \"{id}\"");
        Edit::new(Action::Bind { binding })
    };
    assert!(project.apply(&bind("rn")).is_err());
    let changes = project.apply(&bind("grp:rn")).unwrap().changes;
    assert!(changes[0].gained && changes[0].example.subject == ["grp:rn"]);
    let saved = fs::read_to_string(folder.path().join("review.rules")).unwrap();
    assert!(saved.contains("bind role nurse to \"grp:rn\"\n  by \"audit\""));
}
