//! `ordain map`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Deserialize;
use serde_json::json;

use super::arguments::{From, TableFormat};
use super::session::Session;
use super::terminal::{print, print_json, print_table, read_json_lines};
use crate::render::{self, counted};
use crate::{Bindable, Build, Catalogue, Engine, Error, Mapper, OpenName, Result, Suggestion};

const HELP: &str = "\
Answer with the numbers of one or more suggestions, or with what follows `to` in a binding:
  \"grp:nurses\"   prefix \"s3://labs-\"   tag \"phi\"   subject.mfa   resource.owner == subject.id
`nothing REASON` says that your systems have no such thing, and `true REASON` or `false REASON` settles a fact.
Enter skips, and `q` stops. Each answer is saved at once.
";

const MOST_SENTENCES: usize = 2;

#[derive(Args)]
pub struct Map {
    #[command(flatten)]
    from: From,
    /// CSV, a SCIM or Keycloak export of groups, or a Cedar schema; repeat it for several [default: the build's]
    #[arg(long, value_name = "FILE")]
    catalogue: Vec<PathBuf>,
    /// JSON Lines of `kind` and `words` to suggest entries for; - for standard input
    #[arg(long, value_name = "FILE", conflicts_with_all = ["review", "format"])]
    batch: Option<PathBuf>,
    /// Ask about each in turn, and save the answers
    #[arg(long, conflicts_with = "format")]
    review: bool,
    /// The .rules file to save them in [default: review.rules among the documents]
    #[arg(long, value_name = "FILE", requires = "review")]
    to: Option<PathBuf>,
    /// Whom the bindings name [default: the user's login name]
    #[arg(long, value_name = "NAME", requires = "review")]
    author: Option<String>,
    #[arg(long, value_enum, default_value = "table")]
    format: TableFormat,
}

#[derive(Deserialize)]
struct Question {
    kind: Bindable,
    words: String,
}

pub fn map(session: &Session, options: Map) -> Result<()> {
    let build = session.open(options.from.from)?;
    let named = [&options.catalogue, &session.settings.catalogue];
    let named = named.into_iter().find(|paths| !paths.is_empty());
    let catalogue = named.map(|paths| Catalogue::read(paths)).transpose()?;
    let engine = Engine::new(session.options.clone())?;
    let mapper = engine.mapper(&build, catalogue)?;
    if let Some(batch) = &options.batch {
        return answer_batch(&mapper, batch);
    }
    let open = mapper.open();
    let questions = Vec::from_iter(open.iter().map(|name| (name.kind, name.words.as_str())));
    let suggestions = mapper.suggest(&questions)?;
    if !options.review {
        return list(&build, &open, &suggestions, options.format);
    }
    let documents = match &session.settings.documents[..] {
        [] => Vec::from_iter(build.sources().iter().map(|own| PathBuf::from(own.path))),
        listed => listed.into(),
    };
    if options.to.is_none() && !documents.first().is_some_and(|path| path.exists()) {
        return Err(Error::Usage(
            "the documents are not here; name a .rules file with --to".into(),
        ));
    }
    let names = open.into_iter().map(|name| (name.kind, name.words));
    let mut dialogue = Dialogue {
        build: &build,
        mapper,
        suggestions: names.zip(suggestions).collect(),
        file: options
            .to
            .unwrap_or_else(|| Mapper::review_file(&documents)),
        author: options.author.unwrap_or_else(super::compile::login_name),
    };
    dialogue.run()
}

fn answer_batch(mapper: &Mapper, batch: &Path) -> Result<()> {
    let lines: Vec<(String, Question)> = read_json_lines(batch)?;
    let questions = Vec::from_iter(lines.iter().map(|(_, own)| (own.kind, own.words.as_str())));
    let answers = questions.iter().zip(mapper.suggest(&questions)?);
    print_json(
        answers.map(
            |((kind, words), found)| json!({"kind": kind, "words": words, "suggestions": found}),
        ),
    )
}

fn list(
    build: &Build,
    open: &[OpenName],
    suggestions: &[Vec<Suggestion>],
    format: TableFormat,
) -> Result<()> {
    let both = open.iter().zip(suggestions);
    if format == TableFormat::Json {
        return print_json(both.map(|(name, suggestions)| {
            let mut row = json!(name);
            row["suggestions"] = json!(suggestions);
            row
        }));
    }
    let row = |(name, suggestions): (&OpenName, &Vec<Suggestion>)| {
        let first = name.sentences.first().and_then(|id| build.sentence(id));
        let ids = suggestions
            .iter()
            .map(|own| format!("{} ({}%)", own.id, own.confidence));
        vec![
            name.kind.to_string(),
            name.words.clone(),
            name.permits.to_string(),
            name.prohibitions.to_string(),
            Vec::from_iter(ids).join(", "),
            first
                .map(|sentence| sentence.citation())
                .unwrap_or_default(),
        ]
    };
    let header = [
        "kind",
        "words",
        "permits",
        "prohibitions",
        "suggestions",
        "first in",
    ];
    let rows = [header.map(String::from).into()]
        .into_iter()
        .chain(both.map(row));
    print_table(&Vec::from_iter(rows), format)?;
    if format == TableFormat::Table {
        let next = if open.is_empty() {
            ""
        } else {
            " `ordain map --review` asks about each."
        };
        print(format!(
            "\n{} left to bind.{next}\n",
            counted(open.len(), "name")
        ))?;
    }
    Ok(())
}

struct Dialogue<'a> {
    build: &'a Build,
    mapper: Mapper<'a>,
    suggestions: HashMap<(Bindable, String), Vec<Suggestion>>,
    file: PathBuf,
    author: String,
}

impl Dialogue<'_> {
    fn run(&mut self) -> Result<()> {
        print(HELP)?;
        let (mut asked, mut saved) = (HashSet::new(), 0);
        let mut lines = std::io::stdin().lines();
        'names: loop {
            let mut open = self.mapper.open();
            open.retain(|name| !asked.contains(&(name.kind, name.words.clone())));
            let Some(name) = open.first() else {
                break;
            };
            asked.insert((name.kind, name.words.clone()));
            let suggestions = self.suggestions_for(name)?;
            print(self.question(name, &suggestions, open.len()))?;
            loop {
                print(format!("{} ", name.opening()))?;
                let line = lines
                    .next()
                    .transpose()
                    .map_err(Error::io("standard input"))?;
                let answer = match line.as_deref().map(str::trim) {
                    None | Some("q") => break 'names,
                    Some("") => break,
                    Some(answer) => answer,
                };
                let statement = name.statement(answer, &suggestions, &self.author);
                match self.mapper.bind(&statement) {
                    Ok(entry) => {
                        Mapper::save(&self.file, &entry)?;
                        saved += 1;
                        break;
                    }
                    Err(error) => print(format!("{error}\n"))?,
                }
            }
        }
        print(format!(
            "\nSaved {} in {}; {} left. Next: ordain build\n",
            counted(saved, "binding"),
            self.file.display(),
            counted(self.mapper.open().len(), "name"),
        ))
    }

    /// A fact comes up only once its rule's terms are bound.
    fn suggestions_for(&mut self, name: &OpenName) -> Result<Vec<Suggestion>> {
        match self.suggestions.remove(&(name.kind, name.words.clone())) {
            Some(known) => Ok(known),
            None => Ok(self.mapper.suggest(&[(name.kind, &name.words)])?.concat()),
        }
    }

    fn question(&self, name: &OpenName, suggestions: &[Suggestion], left: usize) -> String {
        let mut text = format!(
            "\n{} “{}”, in {} and {} ({left} to go)\n",
            name.kind,
            name.words,
            counted(name.permits, "permit"),
            counted(name.prohibitions, "prohibition"),
        );
        let sentences = name
            .sentences
            .iter()
            .filter_map(|id| self.build.sentence(id));
        text.extend(
            sentences
                .take(MOST_SENTENCES)
                .map(|own| render::quotation(own, &[])),
        );
        for (own, number) in suggestions.iter().zip(1..) {
            text += &format!(
                "  {number}. {}  {}  {}%\n",
                own.id, own.name, own.confidence
            );
        }
        if suggestions.is_empty() {
            text += "  Nothing in the catalogue seems to fit.\n";
        }
        text
    }
}
