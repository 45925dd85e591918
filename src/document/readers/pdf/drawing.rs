//! What a page draws: glyphs, straight lines and pictures. `y` grows downwards.

use std::collections::HashMap;

use hayro_interpret::font::{Glyph as FontGlyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{Affine, BezPath, PathSeg, Point, Rect, Shape, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, Paint, SoftMask, TransformExt, interpret_page,
};

use crate::document::symbols;

/// The sizes of a box to tick.
const BOX_SIDES: std::ops::Range<f64> = 6.0..17.0;
/// A filled shape thinner than this is a line.
const THIN: f64 = 3.0;
/// Smaller type is a speck.
const SMALLEST_TYPE: f64 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub emphasised: bool,
    /// A reviewer has asked for words to be inserted beside it.
    pub is_amended: bool,
    pub ink: Ink,
}

impl Glyph {
    /// Words that an annotation holds, as one glyph at the top of its rectangle.
    pub fn filling(text: String, bounds: Rect) -> Self {
        let size = bounds.height().clamp(6.0, 11.0);
        let baseline = bounds.y0 + (bounds.height() / 2.0 + 0.3 * size).min(1.4 * size);
        Self {
            text,
            left: bounds.x0,
            right: bounds.x1,
            baseline,
            size,
            ..Self::default()
        }
    }

    pub fn centre(&self) -> Point {
        Point::new(
            f64::midpoint(self.left, self.right),
            self.baseline - 0.3 * self.size,
        )
    }
}

/// A glyph that is set at an angle, placed as if the page were turned to read it.
pub struct Turned {
    pub degrees: i32,
    pub glyph: Glyph,
}

impl Turned {
    pub fn on_page(&self, point: Point) -> Point {
        Affine::rotate(f64::from(self.degrees).to_radians()) * point
    }
}

/// A horizontal or vertical line: where it lies across its direction, and its ends along it.
#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    pub at: f64,
    pub from: f64,
    pub to: f64,
}

/// An area that was painted.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub bounds: Rect,
    pub paint: Cover,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cover {
    /// An opaque rectangle.
    Solid([u8; 3]),
    Picture,
    /// A shape or a shading, which may be of any colour at a point, or let what is beneath it show.
    Other,
}

/// How a glyph was painted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ink {
    /// `None` for a pattern.
    pub colour: Option<[u8; 3]>,
    /// It leaves no mark, as the text that OCR lays over a picture does.
    pub is_invisible: bool,
    pub is_clipped: bool,
    /// How many patches were painted before it.
    pub patches_before: usize,
}

#[derive(Default)]
pub struct Drawing {
    pub width: f64,
    pub height: f64,
    pub glyphs: Vec<Glyph>,
    pub horizontal: Vec<Ruling>,
    pub vertical: Vec<Ruling>,
    /// The share of the page that pictures cover.
    pub pictured: f64,
    /// Glyphs whose font does not say which letters they are.
    pub unmapped: usize,
    pub turned: Vec<Turned>,
    pub patches: Vec<Patch>,
    /// Small squares, and the other small shapes, which may tick them.
    pub squares: Vec<Rect>,
    pub strokes: Vec<Rect>,
    /// What annotations strike out.
    pub struck: Vec<Rect>,
    /// Where annotations insert words, and the words.
    pub carets: Vec<(Point, String)>,
    /// Where struck glyphs were.
    pub omitted: Vec<Point>,
    pub stamps: Vec<String>,
    /// From the page's own space to this one.
    pub transform: Affine,
    clips: Vec<Rect>,
    /// Of each open group; `None` if it is masked or blended.
    opacities: Vec<Option<f32>>,
    fonts: HashMap<u128, (bool, String)>,
}

/// A page whose text runs up or down is drawn again, turned upright.
pub fn draw<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Drawing {
    let drawing = draw_turned(page, cache, 0);
    let count = |degrees: i32| {
        drawing
            .turned
            .iter()
            .filter(|turned| turned.degrees == degrees)
            .count()
    };
    match [90, -90, 180]
        .into_iter()
        .find(|&degrees| count(degrees) > 3 * drawing.glyphs.len())
    {
        Some(degrees) => draw_turned(page, cache, degrees),
        None => drawing,
    }
}

fn draw_turned<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>, degrees: i32) -> Drawing {
    let (width, height) = page.render_dimensions();
    let turn = Affine::rotate(-f64::from(degrees).to_radians());
    let paper = turn.transform_rect_bbox(Rect::new(0.0, 0.0, width.into(), height.into()));
    let mut drawing = Drawing {
        width: paper.width(),
        height: paper.height(),
        transform: Affine::translate(-paper.origin().to_vec2())
            * turn
            * page.initial_transform(true).to_kurbo(),
        ..Drawing::default()
    };
    let bounds = paper.with_origin(Point::ZERO);
    let mut context = Context::new(
        drawing.transform,
        bounds,
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    interpret_page(page, &mut context, &mut drawing);
    drawing
}

/// The colour and the opacity of plain paint.
fn colour(paint: &Paint) -> Option<([u8; 3], u8)> {
    match paint {
        Paint::Color(colour) => {
            let [red, green, blue, alpha] = colour.to_rgba().to_rgba8();
            Some(([red, green, blue], alpha))
        }
        Paint::Pattern(_) => None,
    }
}

impl Drawing {
    pub fn add_ruling(&mut self, bounds: Rect) {
        if bounds.height() < THIN && bounds.width() > THIN {
            self.horizontal.push(Ruling {
                at: bounds.center().y,
                from: bounds.x0,
                to: bounds.x1,
            });
        } else if bounds.width() < THIN && bounds.height() > THIN {
            self.vertical.push(Ruling {
                at: bounds.center().x,
                from: bounds.y0,
                to: bounds.y1,
            });
        }
    }

    /// Paints over the glyphs that lie inside an opaque shape. One as small as a letter or a tick covers nothing.
    pub fn cover(&mut self, shape: &BezPath, colour: [u8; 3]) {
        let bounds = self.clipped(shape.bounding_box());
        if bounds.width() < BOX_SIDES.end {
            return;
        }
        let centres = self.glyphs.iter().map(Glyph::centre);
        let inside = centres.filter(|&at| bounds.contains(at) && shape.winding(at) % 2 != 0);
        self.patches.extend(inside.map(|at| Patch {
            bounds: Rect::from_center_size(at, (1.0, 1.0)),
            paint: Cover::Solid(colour),
        }));
    }

    /// Whether a font is bold or italic, and its name.
    fn font(&mut self, glyph: &FontGlyph) -> (bool, String) {
        let FontGlyph::Outline(outline) = glyph else {
            return Default::default();
        };
        let Some(font) = outline.font_data() else {
            return Default::default();
        };
        let describe = || {
            let name = font
                .postscript_name
                .as_deref()
                .unwrap_or_default()
                .to_lowercase();
            let is_pictures = symbols::in_font(&name, 'a'.into()).is_some();
            (
                font.is_italic || font.weight >= Some(650) || name.contains("bold"),
                if is_pictures { name } else { String::new() },
            )
        };
        self.fonts
            .entry(font.cache_key)
            .or_insert_with(describe)
            .clone()
    }

    fn clipped(&self, bounds: Rect) -> Rect {
        self.clips
            .last()
            .map_or(bounds, |clip| clip.intersect(bounds))
    }
}

impl Device<'_> for Drawing {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, mode: &DrawMode) {
        let paint = colour(&props.paint);
        for glyph in run.glyphs() {
            // Glyph space has a thousand units to the em.
            let transform = props.transform * glyph.transform();
            let origin = transform * Point::ZERO;
            let along: Vec2 = transform * Point::new(1000.0, 0.0) - origin;
            let size = (transform * Point::new(0.0, 1000.0) - origin)
                .cross(along)
                .abs()
                / along.hypot();
            if !(0.0..=self.width).contains(&origin.x) || !(0.0..=self.height).contains(&origin.y) {
                continue;
            }
            let (emphasised, pictures) = self.font(glyph);
            let advance = match &**glyph {
                FontGlyph::Outline(outline) => outline.advance_width(),
                FontGlyph::Type3(drawn) => drawn.advance_width(),
            };
            let as_picture =
                |code: u32| symbols::in_font(&pictures, code).filter(|_| !pictures.is_empty());
            let text = match glyph.as_unicode() {
                Some(BfString::Char(letter)) => {
                    as_picture(letter.into()).unwrap_or(letter).to_string()
                }
                Some(BfString::String(letters)) => letters,
                None => as_picture(glyph.char_code())
                    .map(String::from)
                    .unwrap_or_default(),
            };
            // The glyphs of a Type 3 font have a scale of their own.
            let is_speck = size < SMALLEST_TYPE && matches!(**glyph, FontGlyph::Outline(_));
            if text.is_empty() || !(is_speck || size > 0.5 && size.is_finite()) {
                self.unmapped += 1;
                continue;
            }
            let degrees = match along.atan2().to_degrees().round() as i32 {
                -5..=5 => 0,
                -180 => 180,
                degrees => degrees,
            };
            let start = Affine::rotate(-f64::from(degrees).to_radians()) * origin;
            let width = f64::from(advance.unwrap_or(500.0));
            let middle = transform * Point::new(width / 2.0, 300.0);
            let ink = Ink {
                colour: paint.map(|(colour, _)| colour),
                is_invisible: matches!(mode, DrawMode::Invisible)
                    || is_speck
                    || paint.is_some_and(|(_, alpha)| alpha < 8)
                    || self.opacities.contains(&Some(0.0)),
                is_clipped: self
                    .clips
                    .last()
                    .is_some_and(|clip| !clip.inset(1.0).contains(middle)),
                patches_before: self.patches.len(),
            };
            let glyph = Glyph {
                text,
                left: start.x,
                right: start.x + along.hypot() * width / 1000.0,
                baseline: start.y,
                size,
                emphasised,
                is_amended: false,
                ink,
            };
            match degrees {
                0 => self.glyphs.push(glyph),
                _ => self.turned.push(Turned { degrees, glyph }),
            }
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        let path = props.transform * path;
        let bounds = path.bounding_box();
        let is_straight = path
            .segments()
            .all(|segment| matches!(segment, PathSeg::Line(_)));
        let is_stroked = !matches!(mode, DrawMode::Fill(_) | DrawMode::Invisible);
        if bounds.width().min(bounds.height()) < THIN {
            return self.add_ruling(bounds);
        }
        let is_rectangle = is_straight && path.area().abs() > 0.98 * bounds.area();
        if BOX_SIDES.contains(&bounds.width())
            && (bounds.width() - bounds.height()).abs() < 1.5
            && is_rectangle
            && is_stroked
        {
            self.squares.push(bounds);
        } else if bounds.width().max(bounds.height()) < BOX_SIDES.end {
            self.strokes.push(bounds);
        }
        if is_stroked {
            let lines = path
                .segments()
                .filter(|segment| matches!(segment, PathSeg::Line(_)));
            lines.for_each(|line| self.add_ruling(Shape::bounding_box(&line)));
        }
        if matches!(mode, DrawMode::Fill(_) | DrawMode::FillAndStroke(..)) {
            let is_opaque = props.soft_mask.is_none()
                && props.blend_mode == BlendMode::Normal
                && self.opacities.iter().all(|opacity| *opacity == Some(1.0));
            let solid = colour(&props.paint).filter(|(_, alpha)| *alpha == 255 && is_opaque);
            let solid = solid.map(|(colour, _)| colour);
            self.patches.push(Patch {
                bounds: self.clipped(bounds),
                paint: solid
                    .filter(|_| is_rectangle)
                    .map_or(Cover::Other, Cover::Solid),
            });
            if let Some(colour) = solid.filter(|_| !is_rectangle) {
                self.cover(&path, colour);
            }
        }
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        let whole = Rect::new(0.0, 0.0, image.width().into(), image.height().into());
        let bounds = props.transform.transform_rect_bbox(whole);
        self.pictured += bounds.area() / (self.width * self.height);
        self.patches.push(Patch {
            bounds,
            paint: Cover::Picture,
        });
    }

    fn push_clip_path(&mut self, clip: &ClipPath) {
        self.clips.push(self.clipped(clip.path.bounding_box()));
    }

    fn push_transparency_group(
        &mut self,
        opacity: f32,
        mask: Option<SoftMask<'_>>,
        blend: BlendMode,
    ) {
        self.opacities
            .push((mask.is_none() && blend == BlendMode::Normal).then_some(opacity));
    }

    fn pop_clip(&mut self) {
        self.clips.pop();
    }

    fn pop_transparency_group(&mut self) {
        self.opacities.pop();
    }
}
