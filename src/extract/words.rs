//! A text as lower-case words that know their places.

use std::ops::Range;

use crate::policy::Span;
use crate::syntax::tokenise;

pub struct Words<'a> {
    text: &'a str,
    pub forms: Vec<String>,
    spans: Vec<Span>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let (forms, spans) = tokenise(text)
            .into_iter()
            .map(|token| (token.form.to_lowercase(), token.span))
            .unzip();
        Self { text, forms, spans }
    }

    pub fn len(&self) -> usize {
        self.forms.len()
    }

    /// Empty past the end.
    pub fn at(&self, index: usize) -> &str {
        self.forms.get(index).map_or("", String::as_str)
    }

    /// Empty at the start.
    pub fn before(&self, index: usize) -> &str {
        index.checked_sub(1).map_or("", |before| self.at(before))
    }

    /// The words that a span touches.
    pub fn within(&self, span: Span) -> Range<usize> {
        self.spans.partition_point(|word| word.end <= span.start)
            ..self.spans.partition_point(|word| word.start < span.end)
    }

    pub fn span(&self, words: Range<usize>) -> Span {
        match &self.spans[words] {
            [] => Span::default(),
            spans => Span::new(spans[0].start, spans[spans.len() - 1].end),
        }
    }

    pub fn quote(&self, words: Range<usize>) -> &'a str {
        &self.text[self.span(words).range()]
    }

    /// Whether it ends a phrase: a mark that is no part of a name or a figure, or the end of the text.
    pub fn is_pause(&self, index: usize) -> bool {
        let touches_next = self
            .spans
            .get(index + 1)
            .is_some_and(|next| next.start == self.spans[index].end);
        match self.at(index) {
            "" | "," | ";" | ":" | "(" | ")" | "[" | "]" | "!" | "?" | "—" | "–" => true,
            "." | "-" => !touches_next || !self.at(index + 1).starts_with(char::is_alphanumeric),
            _ => false,
        }
    }
}
