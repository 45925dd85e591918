//! Compiles the example policies, prints their conflicts, and asks the graph what is forbidden.

use std::time::Duration;

use ordain::{Answers, Engine, Options};

fn main() -> ordain::Result<()> {
    let build = Engine::new(Options::default())?
        .compile(&[concat!(env!("CARGO_MANIFEST_DIR"), "/examples/policies")])?;

    for conflict in build
        .findings()?
        .iter()
        .filter(|finding| finding.is_conflict())
    {
        println!("{}", conflict.message);
        for sentence in conflict
            .sentences
            .iter()
            .filter_map(|id| build.sentence(id))
        {
            println!("  {}: {}", sentence.citation(), sentence.text);
        }
    }

    let query = "SELECT ?rule { ?r a odrl:Prohibition ; rdfs:label ?rule } ORDER BY ?rule";
    if let Answers::Table(table) = build.query(query, Duration::from_secs(10))? {
        println!("Prohibitions");
        table
            .rows
            .iter()
            .flatten()
            .flatten()
            .for_each(|rule| println!("  {rule}"));
    }
    Ok(())
}
