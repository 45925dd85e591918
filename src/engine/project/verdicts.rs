//! Ruling on a whole document: its verdicts, and its status, scope and dates.

use std::path::Path;

use super::Project;
use super::amendment::{Amendment, Part};
use super::edit::Refusal;
use crate::comply::contradicting;
use crate::engine::reach::Reach;
use crate::policy::{Directive, OwnVerdict, Quote, Signature, Verdict};
use crate::review::{self, Printer};
use crate::store::word;

impl Project {
    /// The name by which a review file knows a document.
    fn name_in(&self, file: &Path, doc: &str) -> Result<String, Refusal> {
        let mut documents = self.build.policy.documents.iter();
        let record = documents.find(|each| each.path == doc);
        let name = &record.ok_or(Refusal::Outdated)?.name;
        Ok(Reach::name_in(file, Path::new(doc), name))
    }

    /// `case` is a document's path, a list's name and a requirement's id.
    pub(super) fn overrule(
        &self,
        case @ [doc, ..]: [&String; 3],
        verdict: Verdict,
        passages: &[String],
        signature: &Signature,
    ) -> Result<Part, Refusal> {
        let mut all = self.build.judgements().iter();
        let at = all.position(|each| [&each.doc, &each.regulation, &each.requirement] == case);
        let at = at.ok_or_else(|| Refusal::unsuitable("the build has no such verdict"))?;
        let (now, judged) = (&self.build.judgements()[at], &self.inputs.judged()[at]);
        if signature.because.is_none() {
            return Err(Refusal::unsuitable("a verdict of your own needs a reason"));
        } else if passages.is_empty() && verdict != Verdict::NotAddressed {
            return Err(Refusal::unsuitable("choose the passage that shows it"));
        }
        let printer = Printer::new(&self.build.policy);
        let quote = |id: &String| match self.sentence(id)? {
            sentence if sentence.doc == *doc => Ok(Quote {
                document: None,
                ..printer.quote(sentence)
            }),
            _ => Err(Refusal::unsuitable("the passage is in another document")),
        };
        let dismissed = contradicting(judged)
            .filter(|id| verdict != Verdict::Contradicted && !passages.contains(id));
        let old = now.overruling.as_ref();
        let old = old.map(|old| self.entry(&old.statement)).transpose()?;
        let (file, old) = old.unzip();
        let path = file.unwrap_or_else(|| self.inputs.reach.review_file(Some(Path::new(doc))));
        let own = OwnVerdict {
            regulation: now.regulation.clone(),
            requirement: now.requirement.clone(),
            document: self.name_in(&path, doc)?,
            verdict,
            worded: Some(now.text.clone()),
            about: passages.iter().map(quote).collect::<Result<_, _>>()?,
            despite: dismissed.map(quote).collect::<Result<_, _>>()?,
        };
        Ok(Part {
            amendments: vec![Amendment {
                path,
                old: old.map(|entry| entry.span),
                text: review::entry_text(&Directive::Overrule(own.into()), signature),
            }],
            verb: "Ruled",
            object: format!("{} {}", now.citation, word(&verdict).replace('-', " ")),
            sentences: passages.into(),
        })
    }

    pub(super) fn restrict(
        &self,
        doc: &str,
        restriction: &str,
        signature: &Signature,
    ) -> Result<Part, Refusal> {
        let path = self.inputs.reach.review_file(Some(Path::new(doc)));
        let (name, restriction) = (self.name_in(&path, doc)?, restriction.trim());
        let line = format!("document {} {restriction}", review::quoted(&name));
        let entries = review::parse(&review::append("", &line));
        let entries = entries.map_err(|fault| Refusal::unsuitable(fault.message))?;
        let text = match &entries[..] {
            [only] if matches!(only.directive, Directive::Restrict(..)) => {
                review::entry_text(&only.directive, signature)
            }
            _ => return Err(Refusal::unsuitable("give one restriction")),
        };
        Ok(Part {
            amendments: vec![Amendment {
                path,
                old: None,
                text,
            }],
            verb: "Ruled",
            object: format!("that {name} {restriction}"),
            sentences: Vec::new(),
        })
    }
}
