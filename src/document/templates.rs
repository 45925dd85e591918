//! The marks of site generators, which a reader of the published page never sees: Sphinx's roles, and links whose
//! address is a template.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The text as it is published. It keeps its length, so that places in it are places in the file.
pub fn published(source: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let role = r"(?:\{(?:ref|term|doc)\}|:(?:ref|term|doc|guilabel):)`(?<label>[^`<\n]+?)(?: *<[^>`\n]*>)?`";
        let address = r"\]\((?<address>[^()\s]*\{[{%][^\n]*?[%}]\}[^()\s]*)\)";
        Regex::new(&format!("{role}|{address}")).expect("the pattern is valid")
    });
    let replace = |found: &Captures| match found.name("label") {
        Some(label) => invisible(found[0].len() - label.len()) + &label.as_str().replace('_', " "),
        None => format!("]({})", "#".repeat(found["address"].len())),
    };
    MARK.replace_all(source, replace).into_owned()
}

/// So many bytes, at least two, of letters that a `Text` drops. Spaces would indent a line.
fn invisible(bytes: usize) -> String {
    let odd = bytes % 2;
    "\u{200b}".repeat(odd) + &"\u{ad}".repeat((bytes - 3 * odd) / 2)
}

#[cfg(test)]
mod tests {
    use crate::document::Document;

    #[test]
    fn a_page_reads_as_it_is_published() {
        let source = "{ref}`Pilots <role_pilot>` may use [the chart room]({% page \"/rooms/\" %}) and :term:`Tide tables`.\n\nCooks may not.";
        let document = Document::of("a.md", source);
        assert_eq!(
            document.units[0].text,
            "Pilots may use the chart room and Tide tables."
        );
        assert_eq!(super::published(source).len(), source.len());
    }
}
