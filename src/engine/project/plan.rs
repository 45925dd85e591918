//! From what a reviewer does to changes in `.rules` files.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use chrono::NaiveDate;

use super::Project;
use super::amendment::{Amendment, Part, Plan, excerpt};
use super::edit::{Action, Edit, Refusal};
use super::impact::Summary;
use super::names::Relation;
use crate::audit::{Finding, TermLink};
use crate::engine::mapper::add_binding;
use crate::files;
use crate::policy::{Directive, Entry, Sentence, Signature};
use crate::report::counted;
use crate::review::{self, Printer, Rewrite, text_of};

fn describe(parts: &[Part]) -> String {
    match parts {
        [only] => format!("{} {}", only.verb, only.object),
        [first, ..] if parts.iter().all(|part| part.verb == first.verb) => {
            format!("{} {}", first.verb, counted(parts.len(), "item"))
        }
        _ => format!("Made {}", counted(parts.len(), "edit")),
    }
}

/// Of two amendments to one entry, the second is added at the end, where it stands over the first.
fn amended(before: &str, amendments: &[&Amendment]) -> String {
    let (mut replacing, mut adding) = (BTreeMap::new(), Vec::new());
    let mut seen = HashSet::new();
    for Amendment { old, text, .. } in amendments {
        let is_new = seen.insert(text);
        match old {
            Some(span) if !replacing.contains_key(span) => _ = replacing.insert(*span, text),
            _ if is_new && !text.is_empty() => adding.push(text),
            _ => {}
        }
    }
    let mut after = before.to_owned();
    for (span, text) in replacing.into_iter().rev() {
        after = review::replace(&after, span, text);
    }
    for text in adding {
        after = review::append(&after, text);
    }
    after
}

impl Project {
    pub(super) fn plan(&mut self, edit: &Edit) -> Result<Plan, Refusal> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        let by = given(&edit.by).unwrap_or_else(|| self.author.clone());
        let signature = Signature {
            by: Some(by.clone()),
            on: Some(files::today()),
            because: given(&edit.because),
            until: None,
        };
        let parts = self.parts(&edit.action, &signature, edit.names_confirmed)?;
        if parts.is_empty() {
            return Err(Refusal::unsuitable("the edit has no action"));
        }
        let sentences = parts.iter().flat_map(|part| part.sentences.clone());
        Ok(Plan {
            rewrites: self.rewrites(parts.iter().flat_map(|part| &part.amendments))?,
            summary: Summary {
                description: describe(&parts),
                sentences: sentences.collect(),
            },
            by,
        })
    }

    fn parts(
        &mut self,
        action: &Action,
        signature: &Signature,
        names_confirmed: bool,
    ) -> Result<Vec<Part>, Refusal> {
        let relate =
            |relation, one, other| self.relate(relation, [one, other], signature, names_confirmed);
        let part = match action {
            Action::Accept { sentence } => self.accept(sentence, signature),
            Action::Reject { sentence } => self.reject(sentence, signature),
            Action::Replace { sentence, rules } => {
                self.replace(sentence, rules, signature, names_confirmed)
            }
            Action::Fill {
                sentence,
                subject,
                resource,
            } => self.fill(sentence, [subject, resource], signature, names_confirmed),
            Action::Class { sentence, class } => self.set_class(sentence, *class, signature),
            Action::Renew { sentence } => self.renew(sentence, signature),
            Action::Reread { sentence } => self.reread(sentence, signature),
            Action::Withdraw { statement } => self.withdraw(statement),
            Action::Merge { term, into } => relate(Relation::Same, term, into),
            Action::Place { term, beneath } => relate(Relation::Beneath, term, beneath),
            Action::Distinguish { term, from } => relate(Relation::Apart, term, from),
            Action::Bind { binding } => self.bind(binding, signature),
            Action::Waive { finding, until } => self.waive(finding, *until, signature),
            Action::Unwaive { finding } => self.unwaive(finding),
            Action::Confirm { finding } => return self.confirm(finding, signature),
            Action::Overrule {
                doc,
                regulation,
                requirement,
                verdict,
                passages,
            } => self.overrule(
                [doc, regulation, requirement],
                *verdict,
                passages,
                signature,
            ),
            Action::Restrict { doc, restriction } => self.restrict(doc, restriction, signature),
            Action::Several { actions } => {
                let mut parts = Vec::new();
                for action in actions {
                    parts.extend(self.parts(action, signature, names_confirmed)?);
                }
                return Ok(parts);
            }
        };
        Ok(vec![part?])
    }

    fn confirm(&self, finding: &str, signature: &Signature) -> Result<Vec<Part>, Refusal> {
        let finding = self.finding(finding)?;
        if finding.links.is_empty() {
            return Err(Refusal::unsuitable("this finding asks about no link"));
        }
        let state = |link: &TermLink| {
            let relation = if link.is_same {
                Relation::Same
            } else {
                Relation::Beneath
            };
            self.relate(relation, [&link.term, &link.other], signature, true)
        };
        finding.links.iter().map(state).collect()
    }

    fn bind(&self, binding: &str, signature: &Signature) -> Result<Part, Refusal> {
        let unsuitable = |error: crate::Error| Refusal::unsuitable(error.to_string());
        let because = signature.because.as_deref().map(review::quoted);
        let because = because.map(|reason| format!("\n  because {reason}"));
        let statement = binding.trim().to_owned() + &because.unwrap_or_default();
        let mut policy = self.build.policy.clone();
        let (entry, _) =
            add_binding(&mut policy, &self.build.decider, &statement).map_err(unsuitable)?;
        Ok(Part {
            amendments: vec![self.declaration(&entry.directive, signature)],
            verb: "Added",
            object: excerpt(binding.trim()),
            sentences: Vec::new(),
        })
    }

    /// One for each file.
    pub(super) fn rewrites<'a>(
        &self,
        amendments: impl IntoIterator<Item = &'a Amendment>,
    ) -> Result<Vec<Rewrite>, Refusal> {
        let mut by_file = BTreeMap::<&PathBuf, Vec<&Amendment>>::new();
        for amendment in amendments {
            by_file.entry(&amendment.path).or_default().push(amendment);
        }
        let rewrite = |(path, own): (&PathBuf, Vec<&Amendment>)| {
            let before = text_of(path)?;
            let name = path.display().to_string();
            let mut read = self.inputs.declarations.iter().map(|file| &file.document);
            let is_as_read = match read.find(|file| file.path == name) {
                Some(file) => file.sha256 == files::sha256(&before),
                None => before.is_empty(),
            };
            if !is_as_read {
                return Err(Refusal::Outdated);
            }
            Ok(Rewrite {
                path: path.clone(),
                after: amended(&before, &own),
                before,
            })
        };
        by_file.into_iter().map(rewrite).collect()
    }

    pub(super) fn sentence(&self, id: &str) -> Result<&Sentence, Refusal> {
        self.build.sentence(id).ok_or(Refusal::Outdated)
    }

    fn finding(&self, id: &str) -> Result<&Finding, Refusal> {
        let mut all = self.build.findings()?.iter();
        all.find(|each| each.id == id).ok_or(Refusal::Outdated)
    }

    /// The entry that is this sentence of a `.rules` file, with the file's path.
    pub(super) fn entry(&self, statement: &str) -> Result<(PathBuf, &Entry), Refusal> {
        let statement = self.sentence(statement)?;
        let files = self.inputs.declarations.iter();
        let mut entries = files
            .filter(|file| file.document.path == statement.doc)
            .flat_map(|file| &file.entries);
        match entries.find(|entry| Some(entry.line) == statement.line) {
            Some(entry) => Ok((statement.doc.clone().into(), entry)),
            None => Err(Refusal::unsuitable("it is no entry of a `.rules` file")),
        }
    }

    pub(super) fn removal(&self, statement: &str) -> Result<Amendment, Refusal> {
        let (path, entry) = self.entry(statement)?;
        Ok(Amendment {
            path,
            old: Some(entry.span),
            text: String::new(),
        })
    }

    pub(super) fn declaration(&self, directive: &Directive, signature: &Signature) -> Amendment {
        Amendment {
            path: self.review_file(),
            old: None,
            text: review::entry_text(directive, signature),
        }
    }

    fn withdraw(&self, statement: &str) -> Result<Part, Refusal> {
        let mut reviews = self.build.policy.reviews.iter();
        let review = reviews.find(|review| review.statement == statement);
        let about = review.and_then(|review| review.about.first());
        let sentence = self.sentence(about.map_or(statement, String::as_str))?;
        let verb = match about {
            Some(_) => "Withdrew the entry on",
            None => "Withdrew",
        };
        Ok(Part::about(sentence, verb, self.removal(statement)?))
    }

    fn waive(
        &self,
        id: &str,
        until: Option<NaiveDate>,
        signature: &Signature,
    ) -> Result<Part, Refusal> {
        let finding = self.finding(id)?;
        if !finding.can_be_waived() {
            return Err(Refusal::unsuitable(
                "a waiver would leave the permit held; accept, correct or reject its sentence",
            ));
        } else if signature.because.is_none() {
            return Err(Refusal::unsuitable("a waiver needs a reason"));
        } else if until.is_some_and(|last| last < files::today()) {
            return Err(Refusal::unsuitable("the waiver's last day has passed"));
        }
        let printer = Printer::new(&self.build.policy);
        let quote = |id: &String| Ok(printer.quote(self.sentence(id)?));
        let quotes = finding.sentences.iter().map(quote);
        let quotes = quotes.collect::<Result<Vec<_>, Refusal>>()?;
        let is_plain = |letter: char| letter.is_ascii_lowercase() || letter == '-';
        let waiver = if !quotes.is_empty() && finding.kind.as_str().chars().all(is_plain) {
            Directive::Waive(finding.kind.to_string(), quotes)
        } else {
            Directive::Waive(finding.id.clone(), Vec::new())
        };
        let signature = Signature {
            until,
            ..signature.clone()
        };
        Ok(Part {
            amendments: vec![self.declaration(&waiver, &signature)],
            verb: "Waived",
            object: excerpt(&finding.message),
            sentences: finding.sentences.clone(),
        })
    }

    fn unwaive(&self, id: &str) -> Result<Part, Refusal> {
        let finding = self.finding(id)?;
        let waivers = finding.waivers(&self.build.policy.reviews).into_iter();
        let amendments = waivers.map(|review| self.removal(&review.statement));
        let amendments = amendments.collect::<Result<Vec<_>, _>>()?;
        if amendments.is_empty() {
            return Err(Refusal::unsuitable("the finding has no waiver"));
        }
        Ok(Part {
            amendments,
            verb: "Withdrew the waiver of",
            object: excerpt(&finding.message),
            sentences: finding.sentences.clone(),
        })
    }
}
