//! What lies over a page or beside it: form fields, strike-outs, notes and attached files.

use hayro_interpret::hayro_syntax::Pdf;
use hayro_interpret::hayro_syntax::object::{Array, Dict, Name, Stream, String as PdfString};
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, Point, Rect, Shape};

use super::drawing::{Cover, Drawing, Glyph, Patch};
use crate::document::colour::Colour;
use crate::document::symbols;

const HIDDEN_OR_NOT_FOR_SCREENS: u32 = 1 << 1 | 1 << 5;
const PUSH_BUTTON: u32 = 1 << 16;
/// Fields and the tree of attachments can refer to themselves.
const DEEPEST: usize = 16;

/// A text string is in UTF-16 or UTF-8 with a byte order mark, or in a superset of Latin-1.
fn text(owner: &Dict, key: &str) -> Option<String> {
    let string = owner.get::<PdfString>(key)?;
    Some(
        encoding_rs::WINDOWS_1252
            .decode(string.as_bytes())
            .0
            .into_owned(),
    )
}

fn name(owner: &Dict, key: &str) -> Option<String> {
    owner.get::<Name>(key).map(|name| name.as_str().to_owned())
}

fn of_page<'a>(page: &Page<'a>) -> Vec<Dict<'a>> {
    let all = page.raw().get::<Array>("Annots");
    let shows = |annotation: &Dict| {
        annotation.get::<u32>("F").unwrap_or(0) & HIDDEN_OR_NOT_FOR_SCREENS == 0
    };
    all.map(|all| all.iter::<Dict>().filter(shows).collect())
        .unwrap_or_default()
}

fn bounds(annotation: &Dict, drawing: &Drawing) -> Rect {
    let [x0, y0, x1, y1] = annotation.get::<[f64; 4]>("Rect").unwrap_or_default();
    drawing
        .transform
        .transform_rect_bbox(Rect::new(x0, y0, x1, y1).abs())
}

/// The colour inside a shape, if it lets nothing show through.
fn opaque_fill(shape: &Dict) -> Option<Colour> {
    let channels = match shape.get::<Vec<f64>>("IC")?[..] {
        [grey] => [grey; 3],
        [red, green, blue] => [red, green, blue],
        [cyan, magenta, yellow, black] => {
            [cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black))
        }
        _ => return None,
    };
    let opacity = shape.get::<f64>("ca").or(shape.get::<f64>("CA"));
    let is_opaque = opacity.is_none_or(|opacity| opacity > 0.95)
        && name(shape, "BM").is_none_or(|blend| blend == "Normal");
    is_opaque.then(|| channels.map(|channel| (channel * 255.0) as u8))
}

/// The line through a list of coordinates.
fn line_through(coordinates: &[f64], drawing: &Drawing) -> BezPath {
    let mut line = BezPath::new();
    for pair in coordinates.chunks_exact(2) {
        let point = drawing.transform * Point::new(pair[0], pair[1]);
        match line.elements() {
            [] => line.move_to(point),
            _ => line.line_to(point),
        }
    }
    line
}

/// Paints the filled shapes that have no stored appearance, as a viewer does.
pub fn paint_shapes(page: &Page, drawing: &mut Drawing) {
    for annotation in of_page(page) {
        let Some(colour) = opaque_fill(&annotation).filter(|_| !annotation.contains_key("AP"))
        else {
            continue;
        };
        let bounds = bounds(&annotation, drawing);
        match name(&annotation, "Subtype").as_deref() {
            Some("Square") => drawing.patches.push(Patch {
                bounds,
                paint: Cover::Solid(colour),
            }),
            Some("Circle") => drawing.cover(&bounds.to_ellipse().to_path(0.1), colour),
            Some("Polygon") => {
                let corners = annotation.get::<Vec<f64>>("Vertices").unwrap_or_default();
                let mut outline = line_through(&corners, drawing);
                if !outline.is_empty() {
                    outline.close_path();
                    drawing.cover(&outline, colour);
                }
            }
            _ => {}
        }
    }
}

/// Applies a page's annotations to its drawing, and gives the text of its comments.
pub fn apply(page: &Page, drawing: &mut Drawing) -> Vec<String> {
    let mut comments = Vec::new();
    for annotation in of_page(page) {
        let bounds = bounds(&annotation, drawing);
        let contents = text(&annotation, "Contents").filter(|contents| !contents.trim().is_empty());
        match name(&annotation, "Subtype").as_deref() {
            Some("StrikeOut" | "Redact") => {
                let corners = annotation.get::<Vec<f64>>("QuadPoints").unwrap_or_default();
                let quadrilateral = |corners: &[f64]| {
                    let mut points = corners
                        .chunks(2)
                        .map(|pair| drawing.transform * Point::new(pair[0], pair[1]));
                    let first = points.next().unwrap_or_default();
                    points.fold(Rect::from_points(first, first), |all, point| {
                        all.union_pt(point)
                    })
                };
                let struck: Vec<Rect> = corners.chunks_exact(8).map(quadrilateral).collect();
                drawing.struck.extend(if struck.is_empty() {
                    vec![bounds]
                } else {
                    struck
                });
                comments.extend(contents);
            }
            Some("Line" | "PolyLine" | "Ink") if !annotation.contains_key("AP") => {
                let strokes = annotation.get::<Vec<Vec<f64>>>("InkList");
                let lines = ["L", "Vertices"].map(|key| annotation.get::<Vec<f64>>(key));
                for line in lines
                    .into_iter()
                    .flatten()
                    .chain(strokes.unwrap_or_default())
                {
                    drawing.add_ruling(line_through(&line, drawing).bounding_box());
                }
                comments.extend(contents);
            }
            Some("Caret") => drawing
                .carets
                .push((bounds.center(), contents.unwrap_or_default())),
            Some("Widget") => field(&annotation, bounds, drawing),
            Some("FreeText")
                if !drawing
                    .glyphs
                    .iter()
                    .any(|glyph| bounds.contains(glyph.centre()))
                    || !annotation.contains_key("AP") =>
            {
                drawing
                    .glyphs
                    .extend(contents.map(|words| Glyph::filling(words, bounds)));
            }
            Some("Stamp") => drawing
                .stamps
                .extend(contents.or(name(&annotation, "Name"))),
            Some("FreeText" | "Link" | "Popup" | "FileAttachment") => {}
            _ => comments.extend(contents),
        }
    }
    comments
}

fn field(widget: &Dict, bounds: Rect, drawing: &mut Drawing) {
    let line: Vec<Dict> =
        std::iter::successors(Some(widget.clone()), |field| field.get::<Dict>("Parent"))
            .take(DEEPEST)
            .collect();
    let flags = line
        .iter()
        .find_map(|field| field.get::<u32>("Ff"))
        .unwrap_or(0);
    match line.iter().find_map(|field| name(field, "FT")).as_deref() {
        Some("Btn") if flags & PUSH_BUTTON == 0 => {
            let state =
                name(widget, "AS").or_else(|| line.iter().find_map(|field| name(field, "V")));
            drawing.put_box(
                bounds,
                symbols::checkbox(state.is_some_and(|state| state != "Off")),
            );
        }
        Some("Tx" | "Ch")
            if !drawing
                .glyphs
                .iter()
                .any(|glyph| bounds.contains(glyph.centre())) =>
        {
            let value = line
                .iter()
                .find_map(|field| text(field, "V"))
                .filter(|value| !value.trim().is_empty());
            drawing
                .glyphs
                .push(Glyph::filling(value.unwrap_or("___".into()), bounds));
        }
        _ => {}
    }
}

/// Each attached file's name, and its bytes if they can be unpacked.
pub fn attachments(pdf: &Pdf) -> Vec<(String, Option<Vec<u8>>)> {
    let catalogue = pdf.xref().get::<Dict>(pdf.xref().root_id());
    let tree = catalogue
        .and_then(|catalogue| catalogue.get::<Dict>("Names")?.get::<Dict>("EmbeddedFiles"));
    let (mut files, mut level) = (Vec::new(), Vec::from_iter(tree));
    let mut seen = std::collections::HashSet::new();
    for _ in 0..DEEPEST {
        for names in level.iter().filter_map(|node| node.get::<Array>("Names")) {
            let mut pairs = names.flex_iter();
            files.extend(std::iter::from_fn(|| {
                pairs.next::<PdfString>().and_then(|_| pairs.next::<Dict>())
            }));
        }
        let kids = level
            .iter()
            .flat_map(|node| node.get::<Vec<Dict>>("Kids").unwrap_or_default());
        level = kids
            .filter(|kid| kid.obj_id().is_none_or(|id| seen.insert(id)))
            .collect();
    }
    files.extend(
        pdf.pages()
            .iter()
            .flat_map(of_page)
            .filter_map(|annotation| annotation.get::<Dict>("FS")),
    );
    let unpacked = |file: Dict| {
        let stream = file
            .get::<Dict>("EF")
            .and_then(|streams| streams.get::<Stream>("F").or(streams.get::<Stream>("UF")));
        let name = text(&file, "UF").or(text(&file, "F")).unwrap_or_default();
        (
            name,
            stream.and_then(|stream| Some(stream.decoded_data().ok()?.into_owned())),
        )
    };
    files.into_iter().map(unpacked).collect()
}
