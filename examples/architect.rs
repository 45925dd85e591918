//! Compiles the example policies, tries a request on the exported XACML, and saves the build.

use ordain::{Engine, Format, Options, Request, XacmlPolicy};

fn main() -> ordain::Result<()> {
    let build = Engine::new(Options::default())?
        .compile(&[concat!(env!("CARGO_MANIFEST_DIR"), "/examples/policies")])?;
    let deployed = XacmlPolicy::parse(&build.export(Format::Xacml)?)?;

    for at in ["2026-03-02T09:30:00", "2026-03-02T23:00:00"] {
        let request = Request::new("tally clerk", "update", "manifest").with_time(at);
        println!(
            "{request}: {:?}",
            deployed
                .evaluate(&build.xacml_request(&request)?)
                .decision()
        );
    }

    build.save("ordain-out")?;
    println!("Wrote ordain-out/policy.xml");
    Ok(())
}
