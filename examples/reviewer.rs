//! Reviews a copy of the example policies: reads the queue, settles a conflict, and accepts the permits.

use std::fs;

use ordain::{Action, Edit, Engine, Options, Project, Reason};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/policies"))? {
        let file = file?;
        fs::copy(file.path(), folder.path().join(file.file_name()))?;
    }
    let engine = Engine::new(Options::default())?;
    let mut project = Project::open(engine, &[folder.path()], "records office")?;

    for item in project.queue()?.items {
        if let Some(explained) = item.sentence.and_then(|id| project.explain(&id)) {
            println!("{:?}: {}", item.reason, explained.sentence.text);
        }
    }

    let build = project.build()?;
    let mut sentences = build.sentences().iter();
    let riggers = sentences.find(|sentence| sentence.text.starts_with("Riggers may"));
    let correction = Edit::new(Action::Replace {
        sentence: riggers.ok_or("the example has changed")?.id.clone(),
        rules: "rigger may view manifest".into(),
    })
    .because("the agreement is being redrafted");
    for change in project.preview(&correction)?.changes {
        let sign = if change.gained { '+' } else { '-' };
        println!("{sign} {}", change.example);
    }
    println!("{}", project.apply(&correction)?.description);

    let items = project.queue()?.items.into_iter();
    let actions = items
        .filter(|item| item.reason == Reason::EnforcedPermit)
        .filter_map(|item| item.sentence)
        .map(|sentence| Action::Accept { sentence })
        .collect();
    let accepted = project.apply(&Edit::new(Action::Several { actions }))?;
    println!("{}", accepted.description);

    let queue = project.queue()?;
    println!(
        "{} of {} permits are reviewed",
        queue.reviewed_permits, queue.permits
    );
    println!("{}", fs::read_to_string(project.review_file())?);
    Ok(())
}
