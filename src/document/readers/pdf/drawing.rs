//! What a page draws: glyphs, straight lines and pictures. `y` grows downwards.

use std::collections::HashMap;

use hayro_interpret::font::{Glyph as FontGlyph, GlyphRun};
use hayro_interpret::hayro_cmap::BfString;
use hayro_interpret::hayro_syntax::page::Page;
use hayro_interpret::kurbo::{BezPath, PathSeg, Point, Rect, Shape, Vec2};
use hayro_interpret::{
    BlendMode, ClipPath, Context, Device, DrawMode, DrawProps, Image, ImageDrawProps,
    InterpreterCache, InterpreterSettings, SoftMask, TransformExt, interpret_page,
};

/// A filled shape thinner than this is a line.
const THIN: f64 = 3.0;

#[derive(Clone, Debug)]
pub struct Glyph {
    pub text: String,
    pub left: f64,
    pub right: f64,
    pub baseline: f64,
    pub size: f64,
    pub emphasised: bool,
}

/// A horizontal or vertical line: where it lies across its direction, and its ends along it.
#[derive(Clone, Copy, Debug)]
pub struct Ruling {
    pub at: f64,
    pub from: f64,
    pub to: f64,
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
    /// Glyphs whose font does not say which letters they are, or that are set at an angle.
    pub unmapped: usize,
    emphatic_fonts: HashMap<u128, bool>,
}

pub fn draw<'a>(page: &Page<'a>, cache: &InterpreterCache<'a>) -> Drawing {
    let (width, height) = page.render_dimensions();
    let mut drawing = Drawing {
        width: width.into(),
        height: height.into(),
        ..Drawing::default()
    };
    let bounds = Rect::new(0.0, 0.0, drawing.width, drawing.height);
    let mut context = Context::new(
        page.initial_transform(true).to_kurbo(),
        bounds,
        cache,
        page.xref(),
        InterpreterSettings::default(),
    );
    interpret_page(page, &mut context, &mut drawing);
    drawing
}

impl Drawing {
    /// Removes the glyphs that a line runs through, and says whether there were any.
    pub fn remove_struck(&mut self) -> bool {
        let before = self.glyphs.len();
        let (horizontal, vertical) = (&self.horizontal, &self.vertical);
        let is_border = |line: &Ruling| {
            vertical.iter().any(|side| {
                side.from - 2.0 <= line.at
                    && line.at <= side.to + 2.0
                    && line.from - 2.0 <= side.at
                    && side.at <= line.to + 2.0
            })
        };
        self.glyphs.retain(|glyph| {
            let middle = f64::midpoint(glyph.left, glyph.right);
            !horizontal.iter().any(|line| {
                (0.18..0.42).contains(&((glyph.baseline - line.at) / glyph.size))
                    && line.from < middle
                    && middle < line.to
                    && !is_border(line)
            })
        });
        self.glyphs.len() < before
    }

    fn add_ruling(&mut self, bounds: Rect) {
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
}

impl Device<'_> for Drawing {
    fn draw_glyph_run(&mut self, run: &GlyphRun<'_, '_>, props: DrawProps<'_>, _: &DrawMode) {
        for glyph in run.glyphs() {
            // Glyph space has a thousand units to the em.
            let transform = props.transform * glyph.transform();
            let (origin, advance, emphasised) = match &**glyph {
                FontGlyph::Outline(outline) => {
                    let emphasised = outline.font_data().is_some_and(|font| {
                        let name = || {
                            font.postscript_name
                                .as_deref()
                                .unwrap_or_default()
                                .to_lowercase()
                        };
                        *self
                            .emphatic_fonts
                            .entry(font.cache_key)
                            .or_insert_with(|| {
                                font.is_italic
                                    || font.weight >= Some(650)
                                    || name().contains("bold")
                            })
                    });
                    (transform * Point::ZERO, outline.advance_width(), emphasised)
                }
                FontGlyph::Type3(drawn) => (transform * Point::ZERO, drawn.advance_width(), false),
            };
            let along: Vec2 = transform * Point::new(1000.0, 0.0) - origin;
            let size = (transform * Point::new(0.0, 1000.0) - origin).y.abs();
            let on_page =
                (0.0..=self.width).contains(&origin.x) && (0.0..=self.height).contains(&origin.y);
            let text = match glyph
                .as_unicode()
                .filter(|_| along.y.abs() < along.x * 0.1 && size > 0.5 && size.is_finite())
            {
                _ if !on_page => continue,
                Some(BfString::Char(letter)) => letter.to_string(),
                Some(BfString::String(letters)) => letters,
                None => {
                    self.unmapped += 1;
                    continue;
                }
            };
            let right = origin.x + along.x * f64::from(advance.unwrap_or(500.0)) / 1000.0;
            self.glyphs.push(Glyph {
                text,
                left: origin.x,
                right,
                baseline: origin.y,
                size,
                emphasised,
            });
        }
    }

    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'_>, mode: &DrawMode) {
        let path = props.transform * path;
        let bounds = path.bounding_box();
        if bounds.width().min(bounds.height()) < THIN {
            self.add_ruling(bounds);
        } else if !matches!(mode, DrawMode::Fill(_) | DrawMode::Invisible) {
            path.segments()
                .filter(|segment| matches!(segment, PathSeg::Line(_)))
                .for_each(|line| self.add_ruling(Shape::bounding_box(&line)));
        }
    }

    fn draw_image(&mut self, image: Image<'_, '_>, props: ImageDrawProps<'_>) {
        self.pictured += props.transform.determinant().abs()
            * f64::from(image.width())
            * f64::from(image.height())
            / (self.width * self.height);
    }

    fn push_clip_path(&mut self, _: &ClipPath) {}

    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'_>>, _: BlendMode) {}

    fn pop_clip(&mut self) {}

    fn pop_transparency_group(&mut self) {}
}
