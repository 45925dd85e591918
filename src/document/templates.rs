//! The marks of site generators, which a reader of the published page never sees: Sphinx's roles, and links whose
//! address is a template.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// A `Text` drops it. Spaces would indent a line, and wider letters would shift the columns of a drawn table.
const DELETED: &str = "\u{7f}";

/// The text as it is published. It keeps its length, so that places in it are places in the file.
pub fn published(source: &str) -> String {
    static MARK: LazyLock<Regex> = LazyLock::new(|| {
        let role = r"(?:\{(?:ref|term|doc)\}|:(?:ref|term|doc|guilabel):)`(?<label>[^`<\n]+?)(?: *<[^>`\n]*>)?`";
        let address = r"\]\((?<address>[^()\s]*\{[{%][^\n]*?[%}]\}[^()\s]*)\)";
        Regex::new(&format!("{role}|{address}")).expect("the pattern is valid")
    });
    let replace = |found: &Captures| match found.name("label") {
        Some(label) => {
            DELETED.repeat(found[0].len() - label.len()) + &label.as_str().replace('_', " ")
        }
        None => format!("]({})", "#".repeat(found["address"].len())),
    };
    MARK.replace_all(source, replace).into_owned()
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
        let table = "============ =======\n:term:`Role` View\n============ =======\nPilot        Y\n============ =======\n";
        assert_eq!(Document::of("a.txt", table).units[0].text, "Role | View");
    }
}
