//! A small XML tree over quick-xml. It reads no DTD and no external entity.

use std::borrow::Cow;

use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer, XmlVersion};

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
            .find(|(key, _)| key.rsplit(':').next() == Some(name))
            .map(|(_, value)| value.as_str())
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.all(name).next()
    }

    /// The error is the cause, with its line.
    pub fn parse(source: &str) -> Result<Self, String> {
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let mut open = vec![Self::default()];
        loop {
            let offset = reader.buffer_position() as usize;
            let wrong = |cause: &dyn std::fmt::Display| {
                format!("line {}: {cause}", line_at(source, offset))
            };
            let (depth, event) = (
                open.len(),
                reader.read_event().map_err(|error| wrong(&error))?,
            );
            let inner = open
                .last_mut()
                .ok_or_else(|| wrong(&"an end tag has no start"))?;
            match event {
                Event::Start(_) if depth > DEEPEST => {
                    return Err(wrong(&format!("elements nest more than {DEEPEST} deep")));
                }
                Event::Start(start) => {
                    let text_before = inner.text.len();
                    let element = Self::opened(&start, offset).map_err(|error| wrong(&error))?;
                    open.push(Self {
                        text_before,
                        ..element
                    })
                }
                Event::End(_) => {
                    let done = open.pop();
                    open.last_mut()
                        .into_iter()
                        .zip(done)
                        .for_each(|(outer, done)| outer.children.push(done));
                }
                Event::Text(text) => inner.text += &text.xml10_content(),
                Event::CData(text) => inner.text += &text.xml10_content(),
                Event::GeneralRef(name) => {
                    inner.text += &quick_xml::escape::unescape(&format!("&{};", &*name))
                        .map_err(|error| wrong(&error))?
                }
                Event::DocType(_) => return Err(wrong(&"a DOCTYPE is not allowed; remove it")),
                Event::Eof if depth > 1 => {
                    return Err(wrong(&format!("the file ends inside <{}>", inner.name)));
                }
                Event::Eof
                    if inner.children.len() == 1
                        && inner
                            .text
                            .trim_matches(['\u{feff}', ' ', '\n', '\r', '\t'])
                            .is_empty() =>
                {
                    return Ok(inner.children.remove(0));
                }
                Event::Eof => return Err(wrong(&"not XML: expected one root element")),
                _ => {}
            }
        }
    }

    fn opened(start: &BytesStart, offset: usize) -> Result<Self, quick_xml::Error> {
        let mut element = Self {
            offset,
            ..Self::new(start.name().0.rsplit(':').next().unwrap_or_default())
        };
        for attribute in start.attributes() {
            let attribute = attribute?;
            element.attributes.push((
                attribute.key.0.into(),
                attribute.normalized_value(XmlVersion::Implicit1_0)?.into(),
            ));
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
        assert!(
            Element::parse(&"<a>".repeat(500))
                .unwrap_err()
                .contains("nest")
        );
    }
}
