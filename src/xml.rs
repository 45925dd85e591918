//! An owned XML tree, which roxmltree reads and quick-xml writes. It reads no DTD and no external entity.

use std::borrow::Cow;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use roxmltree::{Error, Node};

pub const DEEPEST: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    /// Without its prefix.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The text directly inside it.
    pub text: String,
    /// Where it starts in the text that it was read from.
    pub offset: usize,
    /// How much of its parent's text comes before it.
    pub text_before: usize,
}

impl Element {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn with(mut self, name: &str, value: impl Into<String>) -> Self {
        // A large policy has millions of elements, and a vector's spare room would double their size.
        self.attributes.reserve_exact(1);
        self.attributes.push((name.into(), value.into()));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        let children = children.into_iter();
        self.children.reserve_exact(children.size_hint().0);
        self.children.extend(children);

        self
    }

    pub fn saying(mut self, text: impl Into<String>) -> Self {
        self.text = text.into();
        self
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The error is the cause, with its line. Names lose their prefixes, and the root has its namespace as `xmlns`.
    pub fn parse(source: &str) -> Result<Self, String> {
        // Editors leave blank lines before the declaration, where the standard allows none.
        let text = source.trim_start_matches(['\u{feff}', ' ', '\n', '\r', '\t']);
        let skipped = source.len() - text.len();
        let document = roxmltree::Document::parse(text).map_err(|error| {
            let own = line_at(source, skipped) - 1 + error.pos().row as usize;
            let last = line_at(source, source.trim_end().len());
            match error {
                Error::DtdDetected => "a DOCTYPE is not allowed; remove it".into(),
                Error::UnclosedRootNode | Error::UnexpectedEndOfStream => {
                    format!("line {last}: the file ends inside an element")
                }
                Error::NoRootNode | Error::UnknownToken(_) => {
                    format!("line {own}: not XML: expected one root element")
                }
                _ => {
                    let cause = error
                        .to_string()
                        .replace(&format!(" at {}", error.pos()), "");
                    format!("line {own}: {cause}")
                }
            }
        })?;
        let root = document.root_element();
        let element = Self::of(root, skipped, 1).map_err(|offset| {
            let line = line_at(source, offset);
            format!("line {line}: elements nest more than {DEEPEST} deep")
        })?;
        Ok(match root.tag_name().namespace() {
            Some(namespace) => element.with("xmlns", namespace),
            None => element,
        })
    }

    /// The error is the offset of an element that lies too deep.
    fn of(node: Node, skipped: usize, depth: usize) -> Result<Self, usize> {
        let attributes = node.attributes();
        let mut element = Self {
            offset: skipped + node.range().start,
            attributes: attributes
                .map(|each| (each.name().into(), each.value().into()))
                .collect(),
            ..Self::new(node.tag_name().name())
        };
        if depth > DEEPEST {
            return Err(element.offset);
        }
        for child in node.children() {
            if child.is_element() {
                element.children.push(Self {
                    text_before: element.text.len(),
                    ..Self::of(child, skipped, depth + 1)?
                });
            } else if child.is_text() {
                element.text += child.text().unwrap_or_default();
            }
        }
        Ok(element)
    }

    /// An indented document.
    pub fn to_document(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        let written = writer
            .write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))
            .and_then(|()| self.write(&mut writer));
        written.expect("writing to memory cannot fail");
        String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> std::io::Result<()> {
        let start = BytesStart::new(&self.name).with_attributes(
            self.attributes
                .iter()
                .map(|(key, value)| (key.as_str(), legal(value))),
        );
        if self.text.is_empty() && self.children.is_empty() {
            return writer.write_event(Event::Empty(start));
        }
        writer.write_event(Event::Start(start))?;
        if !self.text.is_empty() {
            writer.write_event(Event::Text(BytesText::from_escaped(
                quick_xml::escape::partial_escape(legal(&self.text)),
            )))?;
        }
        self.children
            .iter()
            .try_for_each(|child| child.write(writer))?;
        writer.write_event(Event::End(BytesEnd::new(&self.name)))
    }
}

pub fn line_at(source: &str, offset: usize) -> usize {
    source.as_bytes()[..offset.min(source.len())]
        .iter()
        .filter(|&&byte| byte == b'\n')
        .count()
        + 1
}

/// XML cannot hold some characters even when they are escaped.
fn legal(text: &str) -> Cow<'_, str> {
    let illegal = |letter: char| {
        letter < ' ' && !"\t\n\r".contains(letter) || ['\u{fffe}', '\u{ffff}'].contains(&letter)
    };
    if text.contains(illegal) {
        text.replace(illegal, "\u{fffd}").into()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text() {
        let hostile = "</a><b c=\"'\">&amp; ]]> \u{1}";
        let read = Element::parse(
            &Element::new("a")
                .with("k", hostile)
                .saying(hostile)
                .to_document(),
        )
        .unwrap();
        let expected = hostile.replace('\u{1}', "\u{fffd}");
        assert_eq!(
            (read.attribute("k"), read.text.as_str(), read.children.len()),
            (Some(expected.as_str()), expected.as_str(), 0)
        );
    }

    #[test]
    fn doctypes_entities_and_deep_nesting_are_refused() {
        assert!(
            Element::parse("<!DOCTYPE a [<!ENTITY x 'y'>]><a>&x;</a>")
                .unwrap_err()
                .contains("DOCTYPE")
        );
        assert!(
            Element::parse("<a>\n&x;</a>")
                .unwrap_err()
                .starts_with("line 2")
        );
        let nested = |depth: usize| Element::parse(&("<a>".repeat(depth) + &"</a>".repeat(depth)));
        assert!(nested(DEEPEST).is_ok());
        for depth in [DEEPEST + 1, 200_000] {
            assert!(nested(depth).unwrap_err().contains("nest"));
        }
    }

    #[test]
    fn a_fault_names_its_line_and_cause() {
        for (source, cause) in [
            ("\n\n<a>\n<b>\n", "line 4: the file ends inside an element"),
            ("<a/>\n<b/>", "line 2: not XML: expected one root element"),
            ("words", "line 1: not XML: expected one root element"),
            ("\n<a>\n</b>", "line 3: expected 'a' tag, not 'b'"),
            ("<a>\n<w:b/></a>", "line 2: an unknown namespace prefix 'w'"),
        ] {
            assert_eq!(Element::parse(source).unwrap_err(), cause);
        }
    }

    #[test]
    fn prefixes_are_resolved_and_places_are_kept() {
        let source = "\u{feff}\n<?xml version='1.0'?><p:a xmlns:p='urn:p' xmlns:k='urn:k' k:k='1'>x<!-- y --><![CDATA[<]]><p:b/>z</p:a>";
        let root = Element::parse(source).unwrap();
        assert_eq!(
            ["xmlns", "k"].map(|name| root.attribute(name)),
            [Some("urn:p"), Some("1")]
        );
        let inner = root.child("b").unwrap();
        assert_eq!((root.text.as_str(), inner.text_before), ("x<z", 2));
        assert!(source[inner.offset..].starts_with("<p:b/>"));
    }
}
