//! Telling a file's format, by its content first, and refusing what cannot be read.

use std::sync::LazyLock;

use regex::Regex;

use super::block::{HIDDEN, Origins, Reading, Refusal, with_margins};
use super::readers::package::Package;
use super::readers::{Embedded, converted, docx, html, markdown, pdf, plain, rst, sheets};
use super::templates::published;
use super::{Document, foreign, outline};
use crate::encoding::decode;
use crate::error::{Error, Result};
use crate::{files, lexicon};

pub const LARGEST_FILE: usize = 200 << 20;
const DEEPEST_EMBEDDING: usize = 2;
const LONGEST_SENTENCE: usize = 20_000;
const FORMATS: &str = "ordain reads text, Markdown, HTML, PDF, Word, ODT, RTF, CSV and Excel files";

thread_local! {
    static READING: std::cell::Cell<bool> = const { std::cell::Cell::new(false) };
}

/// Keeps the process's panic hook from reporting a reader that panics on a damaged file. The file is refused with an
/// error either way. Call it once, after setting any hook of your own.
pub fn quiet_reader_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !READING.get() {
            report(panic);
        }
    }));
}

pub fn read_file(path: &std::path::Path) -> Result<Document> {
    use std::io::Read;
    // A device or a pipe has no end.
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes))
        .map_err(Error::io(path))?;
    read(&path.display().to_string(), &bytes)
}

pub fn read(path: &str, bytes: &[u8]) -> Result<Document> {
    let refused = |cause: Refusal| Error::input(path, cause);
    if bytes.len() > LARGEST_FILE {
        return Err(refused(format!(
            "it is larger than {} MB; split it",
            LARGEST_FILE >> 20
        )));
    }
    let extension = extension(path);
    // The PDF and workbook libraries are large, and one damaged file must not take the whole build down.
    READING.set(true);
    let reading = std::panic::catch_unwind(|| by_content(&extension, bytes, 0))
        .unwrap_or_else(|_| Err("the file is damaged; open it and save it again".into()));
    READING.set(false);
    let mut reading = reading.map_err(refused)?;
    super::listings::set_aside(&mut reading);
    let Reading {
        blocks,
        origins,
        mut warnings,
        margins,
    } = reading;
    let mut units = outline::build(with_margins(blocks, margins), &origins);
    if units.is_empty() {
        return Err(refused(
            "it holds no text; remove it or name another file".into(),
        ));
    }
    if let Some(unit) = units.iter().find(|unit| unit.text.len() > LONGEST_SENTENCE) {
        let opening: String = unit.text.chars().take(40).collect();
        return Err(refused(format!(
            "the sentence that starts {opening:?} is longer than {LONGEST_SENTENCE} bytes; break it up"
        )));
    }
    let prose: Vec<&str> = units
        .iter()
        .filter(|unit| {
            !matches!(
                unit.kind,
                super::UnitKind::Row(_) | super::UnitKind::Literal
            )
        })
        .map(|unit| unit.text.as_str())
        .take(1000)
        .collect();
    if !lexicon::looks_english(&prose.join(" ")) {
        return Err(refused(
            "it does not seem to be in English, the only language that ordain reads; supply a translation".into(),
        ));
    }
    warnings.extend(foreign::flag(&mut units).then(|| foreign::FOREIGN.to_owned()));
    Ok(Document {
        path: path.into(),
        sha256: files::sha256(bytes),
        units,
        warnings,
    })
}

fn extension(name: &str) -> String {
    name.rsplit_once('.')
        .map_or(String::new(), |(_, extension)| extension.to_lowercase())
}

/// `depth` counts the files that this one lies within.
fn by_content(extension: &str, bytes: &[u8], depth: usize) -> Result<Reading, Refusal> {
    if depth > DEEPEST_EMBEDDING {
        return Err(format!(
            "files are embedded more than {DEEPEST_EMBEDDING} deep"
        ));
    }
    let embedded = |name: &str, bytes: &[u8]| by_content(&self::extension(name), bytes, depth + 1);
    let packaged = |bytes: &[u8]| packaged(bytes, &embedded);
    let has_stream = |name: &str| {
        let name: Vec<u8> = name.encode_utf16().flat_map(u16::to_le_bytes).collect();
        bytes.windows(name.len()).any(|window| window == name)
    };
    if bytes.is_empty() {
        Err("the file is empty; remove it or name another".into())
    } else if bytes.trim_ascii_start().starts_with(b"%PDF-")
        || extension == "pdf"
            && bytes[..bytes.len().min(1024)]
                .windows(5)
                .any(|window| window == b"%PDF-")
    {
        pdf::read(bytes, &embedded)
    } else if bytes.starts_with(b"PK\x03\x04") {
        packaged(bytes)
    } else if bytes.starts_with(b"{\\rtf") {
        packaged(&converted::convert(bytes, "rtf", "docx")?)
    } else if !bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        textual(
            extension,
            decode(bytes)
                .ok_or_else(|| format!("it is a binary file, not a document; {FORMATS}"))?,
        )
    } else if has_stream("EncryptedPackage") {
        Err("the file is encrypted; save a copy with no password".into())
    } else if has_stream("WordDocument") {
        packaged(&converted::convert(bytes, "doc", "docx")?)
    } else if has_stream("Workbook") || has_stream("Book") {
        packaged(&converted::convert(bytes, "xls", "xlsx")?)
    } else {
        Err(format!(
            "it is a presentation or another binary file; {FORMATS}"
        ))
    }
}

fn packaged(bytes: &[u8], embedded: Embedded) -> Result<Reading, Refusal> {
    let mut package = Package::open(bytes)?;
    let mimetype = package.bytes("mimetype").unwrap_or_default();
    match package.related("", "officeDocument")? {
        Some(main) if main.ends_with(".bin") => {
            packaged(&converted::convert(bytes, "xlsb", "xlsx")?, embedded)
        }
        Some(main) if main.starts_with("xl/") => sheets::xlsx::read(&mut package, &main),
        Some(main) if !main.starts_with("ppt/") => docx::read(package, &main, embedded),
        _ if mimetype.ends_with(b"opendocument.text") => {
            packaged(&converted::convert(bytes, "odt", "docx")?, embedded)
        }
        _ if mimetype.ends_with(b"opendocument.spreadsheet") => sheets::ods::read(&mut package),
        _ => Err(format!("it is an archive or a presentation; {FORMATS}")),
    }
}

fn textual(extension: &str, source: String) -> Result<Reading, Refusal> {
    static PAGE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?is)^\s*(<\?xml.*?>\s*|<!--.*?-->\s*)*<(!doctype html|html|head|body)\b")
            .expect("the pattern is valid")
    });
    static MARKDOWN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^#{1,6} \S|\*\*\w[^*\n]*\*\*|~~\w[^~\n]*~~|^\|? *:?-{3,}:? *\|")
            .expect("the pattern is valid")
    });
    static XACML: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)^\s*(<\?.*?\?>\s*|<!--.*?-->\s*)*<(\w+:)?(Policy|PolicySet|Request|Response)\s[^>]*urn:oasis:names:tc:xacml")
            .expect("the pattern is valid")
    });
    let mut shown = source.clone();
    let hides_rules = rst::is_rst(extension, &source) && rst::blank_comments(&mut shown);
    let mut reading = match extension {
        _ if XACML.is_match(&source) => {
            return Err(
                "it is XACML, not a document; compare it with a build by `ordain xacml verify`"
                    .into(),
            );
        }
        _ if PAGE.is_match(&source) => html::read(&source, 0)?,
        "html" | "htm" | "xhtml" if source.contains("</") || source.contains("<p") => {
            html::read(&source, 0)?
        }
        "csv" | "tsv" | "xls" | "xlsx" => return sheets::csv::read(&source),
        "md" | "markdown" => markdown::read(&published(&source))?,
        _ if MARKDOWN.find_iter(&shown).take(2).count() == 2 || shown.starts_with("# ") => {
            markdown::read(&published(&shown))?
        }
        _ => Reading {
            blocks: plain::read(&published(&shown), 0),
            ..Reading::default()
        },
    };
    if hides_rules {
        reading.warn(HIDDEN);
    }
    Ok(Reading {
        origins: Origins::Bytes(source),
        ..reading
    })
}
