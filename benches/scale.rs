//! How checking and deciding scale: `cargo bench --bench scale`. The policies are generated as RDF, so no model runs.

use std::fmt::Write;
use std::time::{Duration, Instant};

use ordain::{Answers, Build, Format, Request, XacmlDecision, XacmlPolicy};
use oxigraph::sparql::{QueryResults, SparqlEvaluator};

/// One role for every 50 rules and one resource for every 5, each in a tree that branches eight ways. One rule in five
/// forbids, one in three has a condition, and one in twenty names a broad term.
fn policy(rules: usize) -> (Build, Vec<Request>) {
    let (sizes, mut random) = (
        [
            ("role", rules / 50 + 20),
            ("action", 20),
            ("resource", rules / 5),
        ],
        fastrand::Rng::with_seed(1),
    );
    let mut turtle = String::from(
        "@prefix : <urn:ordain:> . @prefix odrl: <http://www.w3.org/ns/odrl/2/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
         @prefix oa: <http://www.w3.org/ns/oa#> . @prefix prov: <http://www.w3.org/ns/prov#> .
         :build :format 1 . :document:d a :Document ; :path 'd' ; :sha256 '' ; :wasRead true .
         :condition:week a odrl:Constraint ; odrl:leftOperand :weekday ; odrl:operator odrl:isAnyOf ; odrl:rightOperand 1, 2, 3, 4, 5 .\n",
    );
    let parent = |kind: &str, term: usize| (term >= 8 && kind != "action").then(|| term / 8 - 1);
    for (kind, term) in sizes
        .iter()
        .flat_map(|(kind, size)| (0..*size).map(move |term| (*kind, term)))
    {
        writeln!(turtle, ":{kind}:{kind}{term} a skos:Concept .").unwrap();
        if let Some(above) = parent(kind, term) {
            writeln!(turtle, ":link:{kind}{term} a :Link ; :narrower :{kind}:{kind}{term} ; :broader :{kind}:{kind}{above} ; :passage 'stated' .").unwrap();
        }
    }
    let mut requests = Vec::new();
    for rule in 0..rules {
        let [role, action, resource] = sizes.map(|(kind, size)| {
            let term = random.usize(size / 8..size);
            format!(
                "{kind}{}",
                parent(kind, term)
                    .filter(|_| random.u8(..20) == 0)
                    .unwrap_or(term)
            )
        });
        let (class, condition) = (
            if rule % 5 == 0 {
                "Prohibition"
            } else {
                "Permission"
            },
            if rule % 3 == 0 {
                "; odrl:constraint :condition:week"
            } else {
                ""
            },
        );
        writeln!(
            turtle,
            ":sentence:s{rule} a :Sentence ; oa:hasSource :document:d ; oa:hasSelector [ oa:exact '' ] ; :class 'policy' ; :confidence 99 ; :concernsAccess true ; :outcome 'rule' .
             :rule:r{rule} a odrl:{class} ; prov:wasDerivedFrom :sentence:s{rule} ; :status 'enforced' ; odrl:assignee :role:{role} ; odrl:action :action:{action} ; odrl:target :resource:{resource} {condition} ."
        )
        .unwrap();
        requests.push(Request::new(&role, &action, &resource).with_time("2026-03-02T10:00:00"));
    }
    let file = tempfile::Builder::new().suffix(".ttl").tempfile().unwrap();
    std::fs::write(&file, turtle).unwrap();
    (Build::open(file.path()).unwrap(), requests)
}

/// The same engine and join over our indexes and over Oxigraph's memory store. Ours also reads the policy as it opens.
fn compare_stores(rules: usize) {
    const JOIN: &str = "PREFIX odrl: <http://www.w3.org/ns/odrl/2/> SELECT ?one ?other {
        ?one a odrl:Permission ; odrl:target ?resource ; odrl:action ?action ; odrl:assignee ?role .
        ?other odrl:target ?resource ; odrl:action ?action ; a odrl:Prohibition }";
    fn least_seconds<T>(job: impl Fn() -> T) -> (T, f64) {
        let run = |_| {
            let started = Instant::now();
            (job(), started.elapsed().as_secs_f64())
        };
        (0..3).map(run).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap()
    }
    let folder = tempfile::tempdir().unwrap();
    policy(rules).0.save(folder.path()).unwrap();
    let limit = Duration::from_secs(600);
    let (build, our_loading) = least_seconds(|| {
        let build = Build::open(folder.path()).unwrap();
        build.query("ASK {}", limit).unwrap();
        build
    });
    let (store, their_loading) = least_seconds(|| {
        let store = oxigraph::store::Store::new().unwrap();
        let quads = std::fs::read(folder.path().join("policy.nq")).unwrap();
        store
            .load_from_slice(oxigraph::io::RdfFormat::NQuads, &quads)
            .unwrap();
        store
    });
    let (our_rows, ours) = least_seconds(|| match build.query(JOIN, limit).unwrap() {
        Answers::Table(table) => table.rows.len(),
        _ => unreachable!("it selects"),
    });
    let (their_rows, theirs) = least_seconds(|| {
        let mut query = SparqlEvaluator::new().parse_query(JOIN).unwrap();
        query.dataset_mut().set_default_graph_as_union();
        match query.on_store(&store).execute().unwrap() {
            QueryResults::Solutions(rows) => rows.count(),
            _ => unreachable!("it selects"),
        }
    });
    assert_eq!(our_rows, their_rows);
    println!(
        "opening {rules} rules, {} quads: {our_loading:.2} s; Oxigraph's store {their_loading:.2} s",
        store.len().unwrap()
    );
    println!("a join of {our_rows} rows: {ours:.3} s; Oxigraph's store {theirs:.3} s");
}

fn main() {
    compare_stores(10_000);
    let (build, requests) = policy(1000);
    let deployed = XacmlPolicy::parse(&build.export(Format::Xacml).unwrap()).unwrap();
    let requests: Vec<_> = requests
        .iter()
        .map(|request| build.xacml_request(request).unwrap())
        .collect();
    let started = Instant::now();
    let permitted = requests
        .iter()
        .cycle()
        .take(200_000)
        .filter(|request| deployed.evaluate(request).decision() == XacmlDecision::Permit)
        .count();
    println!(
        "XACML, 1,000 rules, one core: {:.0} requests a second ({permitted} of 200000 permitted)",
        200_000.0 / started.elapsed().as_secs_f64()
    );

    let seconds = [10_000, 100_000].map(|rules| {
        let (build, _) = policy(rules);
        let started = Instant::now();
        build.query("ASK {}", Duration::from_secs(600)).unwrap();
        let (loading, started) = (started.elapsed().as_secs_f64(), Instant::now());
        let conflicts = build.findings().unwrap().iter().filter(|finding| finding.is_conflict()).count();
        println!(
            "checks, {rules} rules: {:.2} s after {loading:.2} s of indexing ({conflicts} conflicts)",
            started.elapsed().as_secs_f64()
        );
        started.elapsed().as_secs_f64()
    });
    println!(
        "ten times the rules cost {:.1} times the time",
        seconds[1] / seconds[0]
    );
}
