//! The ZIP container of Office files.

use std::io::{Cursor, Read};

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

    pub fn text(&mut self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        self.0.by_name(name).ok()?.read_to_end(&mut bytes).ok()?;
        crate::encoding::decode(&bytes)
    }

    pub fn xml(&mut self, name: &str) -> Result<Option<Element>, Refusal> {
        self.text(name)
            .map(|text| Element::parse(&text).map_err(|cause| damaged(format!("{name}, {cause}"))))
            .transpose()
    }

    /// The name of the part that `owner` (empty for the package itself) refers to by a relationship of this type.
    pub fn related(&mut self, owner: &str, kind: &str) -> Result<Option<String>, Refusal> {
        let (folder, file) = owner.split_at(owner.rfind('/').map_or(0, |at| at + 1));
        let relationships = self
            .xml(&format!("{folder}_rels/{file}.rels"))?
            .unwrap_or_default();
        let found = relationships.children.iter().find(|link| {
            link.attribute("Type")
                .is_some_and(|name| name.rsplit('/').next() == Some(kind))
        });
        Ok(found
            .and_then(|link| link.attribute("Target"))
            .map(|target| {
                target
                    .strip_prefix('/')
                    .map_or_else(|| format!("{folder}{target}"), str::to_owned)
            }))
    }
}
