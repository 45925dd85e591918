//! Decides requests from a saved build, as a service would. It needs no model, and builds without default features.

use ordain::{Build, Decision, Request};

fn main() -> ordain::Result<()> {
    let build = Build::open(
        std::env::args()
            .nth(1)
            .unwrap_or_else(|| "ordain-out".into()),
    )?;

    let request = Request::new("berth planner", "waive", "storage fee");
    for request in [request.clone(), request.with_fact("amount-dollars", 250.0)] {
        let answer = build.decide(&request)?;
        // Anything but a permit is a refusal.
        println!(
            "{request}: {}",
            if answer.decision == Decision::Permit {
                "allowed"
            } else {
                "refused"
            }
        );
        answer
            .missing
            .iter()
            .for_each(|fact| println!("  it depends on {}", fact.text));
    }
    Ok(())
}
