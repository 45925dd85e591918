//! The ZIP container of Office files.

use std::io::{Cursor, Read};

use quick_xml::encoding::DecodingReader;
use zip::ZipArchive;

use crate::document::block::Refusal;
use crate::xml::Element;

const MOST_UNPACKED: u64 = 256 << 20;

pub struct Package<'a>(ZipArchive<Cursor<&'a [u8]>>);

pub fn damaged(cause: impl std::fmt::Display) -> Refusal {
    format!("the file is damaged ({cause}); open it and save it again")
}

impl<'a> Package<'a> {
    /// Unpacks every part that could be read once, since a ZIP's own figures can lie.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut left = MOST_UNPACKED;
        for index in 0..archive.len() {
            left -= std::io::copy(
                &mut archive.by_index(index).map_err(damaged)?.take(left),
                &mut std::io::sink(),
            )
            .map_err(damaged)?;
            if left == 0 {
                return Err(format!(
                    "it unpacks to more than {} MB; split it or remove its pictures",
                    MOST_UNPACKED >> 20
                ));
            }
        }
        Ok(Self(archive))
    }

    pub fn bytes(&mut self, name: &str) -> Option<Vec<u8>> {
        // The names of parts are the same in any case.
        let index = self.0.index_for_name(name).or_else(|| {
            (0..self.0.len()).find(|&index| {
                self.0
                    .by_index_raw(index)
                    .is_ok_and(|part| part.name_raw().eq_ignore_ascii_case(name.as_bytes()))
            })
        })?;
        let mut bytes = Vec::new();
        self.0.by_index(index).ok()?.read_to_end(&mut bytes).ok()?;
        Some(bytes)
    }

    pub fn xml(&mut self, name: &str) -> Result<Option<Element>, Refusal> {
        let parse = |bytes: Vec<u8>| {
            let mut text = String::new();
            DecodingReader::new(&bytes[..])
                .read_to_string(&mut text)
                .map_err(|cause| cause.to_string())?;
            Element::parse(&text)
        };
        self.bytes(name)
            .map(parse)
            .transpose()
            .map_err(|cause| damaged(format!("{name}, {cause}")))
    }

    /// The parts that `owner` (empty for the package itself) refers to.
    pub fn links(&mut self, owner: &str) -> Result<Vec<Link>, Refusal> {
        let (folder, file) = owner.split_at(owner.rfind('/').map_or(0, |at| at + 1));
        let relationships = self
            .xml(&format!("{folder}_rels/{file}.rels"))?
            .unwrap_or_default();
        let link = |link: &Element| {
            Some(Link {
                id: link.attribute("Id").unwrap_or_default().into(),
                kind: link.attribute("Type")?.rsplit('/').next()?.into(),
                part: resolved(folder, link.attribute("Target")?),
            })
        };
        Ok(relationships.children.iter().filter_map(link).collect())
    }

    /// The name of the part that `owner` refers to by a relationship of this type.
    pub fn related(&mut self, owner: &str, kind: &str) -> Result<Option<String>, Refusal> {
        Ok(self
            .links(owner)?
            .into_iter()
            .find(|link| link.kind == kind)
            .map(|link| link.part))
    }

    /// That part, or an empty one if there is no such relationship. A part that is named and missing is damage.
    pub fn related_xml(&mut self, owner: &str, kind: &str) -> Result<Element, Refusal> {
        self.related(owner, kind)?
            .map_or(Ok(Element::default()), |name| self.required(&name))
    }

    pub fn required(&mut self, name: &str) -> Result<Element, Refusal> {
        self.xml(name)?
            .ok_or_else(|| damaged(format!("{name} is missing")))
    }
}

/// A relationship from one part to another.
pub struct Link {
    pub id: String,
    /// The last word of its type.
    pub kind: String,
    pub part: String,
}

fn resolved(folder: &str, target: &str) -> String {
    let target = percent_encoding::percent_decode_str(target)
        .decode_utf8_lossy()
        .replace('\\', "/");
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in folder.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}

/// Every element of this name within another, outermost only.
pub fn descendants<'a>(owner: &'a Element, name: &str) -> Vec<&'a Element> {
    let within = |child: &'a Element| {
        if child.name == name {
            vec![child]
        } else {
            descendants(child, name)
        }
    };
    owner.children.iter().flat_map(within).collect()
}
