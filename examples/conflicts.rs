//! Compiles the example policies, prints their conflicts, decides a request and writes the XACML.

use ordain::{Engine, Options, Request};

fn main() -> ordain::Result<()> {
    let build =
        Engine::new(Options::default())?.compile(&[concat!(env!("CARGO_MANIFEST_DIR"), "/examples/policies")])?;

    for conflict in build.findings()?.iter().filter(|finding| finding.is_conflict()) {
        println!("{}", conflict.message);
        for sentence in conflict.sentences.iter().filter_map(|id| build.sentence(id)) {
            println!("  {}: {}", sentence.citation(), sentence.text);
        }
    }

    let request = Request::new("tally clerk", "update", "manifest").with_time("2026-03-02T09:30:00");
    println!("{request}: {:?}", build.decide(&request)?.decision);

    build.save("ordain-out")?;
    println!("Wrote ordain-out/policy.xml");
    Ok(())
}
