//! `Project`: the queue, edits and their effect on access, and undo.

use std::collections::BTreeSet;
use std::fs;
use std::sync::{Arc, LazyLock};

use ordain::{
    Action, Build, Decision, Edit, Engine, Impact, Obstacle, Options, Project, Reason, Refusal,
    Request, RulePart,
};

static ENGINE: LazyLock<Arc<Engine>> =
    LazyLock::new(|| Engine::new(Options::default()).unwrap().into());

const CHARTS: &str = "Charts may be copied.";
const DEEDS: &str = "Clerks may view deeds.";
const WILLS: &str = "Guests may print wills.";

struct Bench {
    folder: tempfile::TempDir,
    project: Project,
}

/// An entry that gives a sentence these rules, whatever the reader makes of it.
fn read_as(sentence: &str, rules: &[&str]) -> String {
    format!("sentence \"{sentence}\"\n  {}\n", rules.join("\n  "))
}

impl Bench {
    fn new(sentences: &[&str], entries: &str) -> Self {
        let folder = crate::projects::project(&[
            ("policy.md", &sentences.join("\n\n")),
            ("review.rules", &format!("format 1\n{entries}")),
        ]);
        let project = Project::open(ENGINE.clone(), &[folder.path()], "tester").unwrap();
        Self { folder, project }
    }

    fn id(&self, text: &str) -> String {
        let mut sentences = self.project.last_build().sentences().iter();
        sentences.find(|each| each.text == text).unwrap().id.clone()
    }

    fn apply(&mut self, action: Action) -> Result<Impact, Refusal> {
        self.project.apply(&Edit::new(action))
    }

    fn accept(&self, text: &str) -> Action {
        let sentence = self.id(text);
        Action::Accept { sentence }
    }

    fn replace(&self, text: &str, rules: &str) -> Action {
        let (sentence, rules) = (self.id(text), rules.into());
        Action::Replace { sentence, rules }
    }

    fn reviews(&self) -> String {
        fs::read_to_string(self.project.review_file()).unwrap()
    }

    fn reword(&mut self, text: &str) {
        fs::write(self.folder.path().join("policy.md"), text).unwrap();
        assert!(self.project.refresh());
    }

    fn reasons(&self) -> Vec<Reason> {
        let items = self.project.queue().unwrap().items;
        items.iter().map(|item| item.reason).collect()
    }

    /// As a build of the files from nothing decides.
    fn permitted(&self) -> BTreeSet<String> {
        permitted(&ENGINE.compile(&[self.folder.path()]).unwrap())
    }
}

fn permitted(build: &Build) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for role in ["clerk", "guest", "pilot", "porter"] {
        for action in ["view", "print", "copy"] {
            for resource in ["deed", "will", "chart"] {
                let request = Request::new(role, action, resource);
                if build.decide(&request).unwrap().decision == Decision::Permit {
                    found.insert(request.to_string());
                }
            }
        }
    }
    found
}

fn relation(kind: &str, term: &str, other: &str) -> Action {
    let (term, other) = (term.into(), other.into());
    match kind {
        "same" => Action::Merge { term, into: other },
        "apart" => Action::Distinguish { term, from: other },
        _ => Action::Place {
            term,
            beneath: other,
        },
    }
}

#[test]
fn the_reported_change_in_access_is_the_real_one() {
    let sentences = [DEEDS, WILLS, "Pilots may copy charts."];
    let mut bench = Bench::new(&sentences, "role porter\n");
    let mut random = fastrand::Rng::with_seed(22);
    let mut changed = 0;
    for _ in 0..14 {
        let mut pick = |words: &[&'static str]| *random.choice(words).unwrap();
        let roles = ["clerk", "guest", "pilot", "porter"];
        let rule = format!(
            "{} {} {} {}",
            pick(&roles),
            pick(&["may", "may", "must not"]),
            pick(&["view", "print", "copy"]),
            pick(&["deed", "will", "chart"])
        );
        let sentence = pick(&sentences);
        let action = match pick(&["replace", "replace", "reject", "place"]) {
            "replace" => bench.replace(sentence, &rule),
            "reject" => Action::Reject {
                sentence: bench.id(sentence),
            },
            _ => relation("beneath", "porter", pick(&roles[..3])),
        };
        let edit = Edit::new(action).with_names_confirmed();
        let (before, file) = (bench.permitted(), bench.reviews());
        let previewed = bench.project.preview(&edit).unwrap();
        assert_eq!(bench.reviews(), file, "a preview saves nothing");
        let impact = bench.project.apply(&edit).unwrap();
        assert_eq!(previewed, impact);

        let after = bench.permitted();
        for (gained, real) in [(true, &after - &before), (false, &before - &after)] {
            let reported = impact.changes.iter().filter(|each| each.gained == gained);
            let reported = reported.map(|each| each.example.to_string());
            assert_eq!(reported.collect::<BTreeSet<_>>(), real, "{edit:?}");
            changed += real.len();
        }
    }
    assert!(changed > 3, "the edits must change something");
}

#[test]
fn the_queue_leads_with_what_settles_most_and_shows_what_is_reviewed() {
    let held = read_as(CHARTS, &["pilot may copy chart, held because \"unsure\""]);
    let own = "clerk must not view deed\npilot may view lab result\nporter must not view laboratory result\n";
    let mut bench = Bench::new(&[CHARTS, DEEDS, WILLS], &(held + own));
    let expected = [
        Reason::SimilarTerms,
        Reason::Conflict,
        Reason::EnforcedPermit,
        Reason::EnforcedPermit,
        Reason::HeldPermit,
    ];
    assert_eq!(bench.reasons(), expected);
    let queue = bench.project.queue().unwrap();
    assert_eq!(queue.items[0].terms, ["lab result", "laboratory result"]);
    assert_eq!((queue.reviewed_permits, queue.permits), (1, 3));

    for answer in ["same", "apart"] {
        bench
            .apply(relation(answer, "lab result", "laboratory result"))
            .unwrap();
        assert_eq!(bench.reasons(), expected[1..]);
        bench.project.undo().unwrap();
    }
}

#[test]
fn several_actions_are_one_step_and_all_or_none() {
    let held = read_as(CHARTS, &["anyone may copy chart, held because \"who?\""]);
    let mut bench = Bench::new(&[DEEDS, WILLS, CHARTS], &held);
    let original = bench.reviews();
    let mut actions = [DEEDS, WILLS, CHARTS]
        .map(|text| bench.accept(text))
        .to_vec();
    let refused = bench.apply(Action::Several {
        actions: actions.clone(),
    });
    assert!(matches!(
        refused,
        Err(Refusal::Blocked {
            obstacle: Obstacle::MissingPart,
            ..
        })
    ));
    assert_eq!(bench.reviews(), original);

    actions.pop();
    bench.apply(Action::Several { actions }).unwrap();
    let accepted = bench.reviews();
    assert_eq!(bench.reasons(), [Reason::HeldPermit]);
    assert_eq!(
        bench.project.next_undo().unwrap().description,
        "Accepted 2 items"
    );
    bench.project.undo().unwrap();
    assert_eq!(bench.reviews(), original);
    bench.project.redo().unwrap();
    assert_eq!(bench.reviews(), accepted);

    fs::write(bench.project.review_file(), accepted + "role cook\n").unwrap();
    bench.project.refresh();
    assert!(matches!(bench.project.undo(), Err(Refusal::Unsuitable(_))));
    assert!(bench.reviews().ends_with("role cook\n"));
}

#[test]
fn filling_changes_only_what_is_missing() {
    let rules = [
        "clerk may view deed, held because \"unsure\"",
        "anyone may copy chart, held because \"who?\"",
    ];
    let mut bench = Bench::new(&[CHARTS], &read_as(CHARTS, &rules));
    let editable = bench.project.explain(&bench.id(CHARTS)).unwrap().editable;
    assert_eq!(editable, "clerk may view deed\n___ may copy chart");
    let refused = bench.apply(bench.replace(CHARTS, &editable));
    assert!(matches!(
        refused,
        Err(Refusal::Syntax {
            line: 2,
            column: 1,
            ..
        })
    ));

    let fill = Action::Fill {
        sentence: bench.id(CHARTS),
        subject: Some("The Pilots".into()),
        resource: Some("will".into()),
    };
    assert_eq!(bench.apply(fill.clone()).unwrap().still_held, ["unsure"]);
    assert_eq!(Vec::from_iter(bench.permitted()), ["pilot / copy / chart"]);
    assert_eq!(bench.reasons(), [Reason::HeldPermit]);
    assert!(matches!(bench.apply(fill), Err(Refusal::Unsuitable(_))));
}

#[test]
fn a_stale_review_is_kept_or_dropped_and_never_mixed_in() {
    let forbids = "Clerks must not view deeds.";
    let mut bench = Bench::new(&[forbids], "");
    bench.apply(bench.accept(forbids)).unwrap();
    bench.reword(DEEDS);
    let sentence = bench.id(DEEDS);
    let refused = bench.apply(bench.accept(DEEDS));
    assert!(matches!(
        refused,
        Err(Refusal::Blocked {
            obstacle: Obstacle::StaleReview,
            ..
        })
    ));
    let both = bench.project.compare(&sentence).unwrap();
    assert_eq!(both.old_words, forbids);
    assert_eq!(both.old_rules, "clerk must not view deed");
    assert_eq!(both.new_rules, "clerk may view deed");

    bench
        .apply(Action::Renew {
            sentence: sentence.clone(),
        })
        .unwrap();
    assert!(bench.permitted().is_empty() && bench.reasons().is_empty());
    bench.project.undo().unwrap();
    let impact = bench.apply(Action::Reread { sentence }).unwrap();
    assert_eq!(impact.lost_prohibitions, ["clerk must not view deed"]);
    assert_eq!(Vec::from_iter(bench.permitted()), ["clerk / view / deed"]);
    assert!(!bench.reviews().contains("must not"));
}

#[test]
fn slips_in_names_are_refused() {
    let mut bench = Bench::new(&[DEEDS, WILLS], "senior clerk may view chart\n");
    let original = bench.reviews();
    for slip in [
        bench.replace(DEEDS, "clerk may veiw deed"),
        bench.replace(DEEDS, "clerk may view dead"),
        bench.replace(DEEDS, "clerk (except gueest) may view deed"),
        bench.replace(DEEDS, "clerk may view deed, if to audtor"),
        relation("same", "clrek", "guest"),
        relation("same", "nurse", "deed"),
        relation("beneath", "nurse", "doctor"),
    ] {
        let refused = bench.apply(slip.clone());
        assert!(matches!(refused, Err(Refusal::DoubtfulName(_))), "{slip:?}");
    }
    for senseless in [
        relation("same", "clerk", "deed"),
        relation("beneath", "view", "guest"),
        relation("same", "clerks", "clerk"),
        relation("beneath", "clerk", "senior clerk"),
    ] {
        let refused = bench
            .project
            .apply(&Edit::new(senseless).with_names_confirmed());
        assert!(matches!(refused, Err(Refusal::Unsuitable(_))));
    }
    assert_eq!(bench.reviews(), original);

    let meant = Edit::new(bench.replace(DEEDS, "zedsman may view deed")).with_names_confirmed();
    assert_eq!(bench.project.apply(&meant).unwrap().new_terms, ["zedsman"]);
}

#[test]
fn a_sentences_words_become_the_parts_of_a_rule() {
    let bench = Bench::new(&[DEEDS], "");
    let mut line = "___ must not ___ ___".to_owned();
    for (part, words, expected) in [
        (RulePart::Action, "copying", "___ must not copy ___"),
        (
            RulePart::Subject,
            "The Night Porters,",
            "night porter must not copy ___",
        ),
        (
            RulePart::Resource,
            "any charts",
            "night porter must not copy chart",
        ),
        (
            RulePart::Exception,
            "unless the master agrees.",
            "night porter must not copy chart, unless \"the master agrees\"",
        ),
    ] {
        line = bench.project.with_part(&line, part, words).unwrap();
        assert_eq!(line, expected);
    }
}

#[test]
fn the_server_uses_the_public_api_alone() {
    let private = regex::Regex::new(r"crate::(\{[^}]*)?\b[a-z_]+::").unwrap();
    assert!(private.is_match("use crate::{Build, policy::Rule};"));
    for file in fs::read_dir(crate::in_repository("src/serve")).unwrap() {
        let path = file.unwrap().path();
        if path.is_file() {
            let source = fs::read_to_string(&path).unwrap();
            assert!(!private.is_match(&source), "{}", path.display());
        }
    }
}
