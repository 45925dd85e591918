//! Where a numbered or bulleted paragraph belongs among those that are open.

use super::{Open, Outline, Role, has_modal};
use crate::document::marker::{Counter, Marker, Style};

/// In units, with its paragraphs and the lists within it.
const LONGEST_ITEM: usize = 100;

impl Outline<'_> {
    /// Closes what the marker ends, and opens its item.
    pub(super) fn open_marked(&mut self, readings: Vec<Marker>, depth: Option<usize>) {
        if !matches!(readings[0].style, Style::Bullet(_) | Style::Named(_))
            && let Some(earlier) = self.interrupted.take()
        {
            self.open = earlier;
        }
        self.interrupted
            .take_if(|_| matches!(readings[0].style, Style::Named(_)));
        let floor = self
            .open
            .iter()
            .rposition(|open| matches!(open.role, Role::Heading(_)))
            .map_or(0, |at| at + 1);
        let find = |test: &dyn Fn(&Marker, &Marker) -> bool| {
            let in_reach = self
                .open
                .iter()
                .enumerate()
                .skip(floor)
                .rev()
                .filter(|(_, open)| open.role == Role::Marked(depth));
            in_reach.into_iter().find_map(|(at, open)| {
                Some((
                    at,
                    readings
                        .iter()
                        .find(|new| {
                            open.marker
                                .as_ref()
                                .is_some_and(|old| old.style == new.style && test(old, new))
                        })?
                        .clone(),
                ))
            })
        };
        let opening = readings
            .iter()
            .find(|reading| reading.value == 1 && !matches!(reading.style, Style::Named(_)));
        let awaits_items = self.open.last().is_some_and(|open| {
            open.last
                .is_none_or(|last| self.units[last].text.ends_with(':'))
        });
        let next_in_line =
            find(&|old, new| new.follows(old)).filter(|_| opening.is_none() || !awaits_items);
        let restarts = self.open.last().is_some_and(|open| {
            !awaits_items
                && open.marker.as_ref().map(|old| &old.style) == opening.map(|new| &new.style)
        });
        let sibling = next_in_line.or_else(|| find(&|_, _| opening.is_none() || restarts));
        let marker = sibling
            .as_ref()
            .map(|(_, marker)| marker)
            .or(opening)
            .or(readings.first())
            .cloned()
            .expect("a marker has a reading");

        if let Some(depth) = depth {
            let shallowest = (floor..self.open.len()).find(
                |&at| matches!(self.open[at].role, Role::Marked(Some(other)) if other >= depth),
            );
            self.open.truncate(shallowest.unwrap_or(usize::MAX));
        } else if let Style::Decimal(_) = marker.style {
            let contains = |open: &Open| match &open.marker {
                Some(Marker {
                    style: Style::Named(_),
                    ..
                }) => true,
                Some(outer) => marker.label.starts_with(&format!("{}.", outer.label)),
                None => matches!(open.role, Role::Title(_)),
            };
            self.close_while(|open| !matches!(open.role, Role::Heading(_)) && !contains(open));
        } else if let Some((at, _)) = sibling {
            self.open.truncate(at);
        } else if let Style::Named(_) = marker.style {
            self.close_while(|open| {
                !matches!(open.role, Role::Heading(_))
                    && !matches!(
                        open.marker,
                        Some(Marker {
                            style: Style::Named(_),
                            ..
                        })
                    )
            });
        } else if let Some(outer) = self.list_resumed_by(&marker, floor) {
            self.open.truncate(outer + 1);
        } else if !awaits_items {
            self.close_before_first(&marker);
        }
        self.push(Role::Marked(depth), Some(marker));
    }

    /// The open block that holds the item before this one, where a plain paragraph has closed that item.
    fn list_resumed_by(&self, marker: &Marker, floor: usize) -> Option<usize> {
        let earlier = marker.previous()?;
        let has_earlier = |at: &usize| {
            let outer = self.open[*at].section.as_deref();
            let wanted = earlier.number_under(outer);
            let mut recent = self.units.iter().rev().take(LONGEST_ITEM);
            outer.is_some() && recent.any(|unit| unit.section == wanted)
        };
        (floor.saturating_sub(1)..self.open.len()).rfind(has_earlier)
    }

    /// Closes what a list's first item cannot belong to, where nothing announced it.
    fn close_before_first(&mut self, marker: &Marker) {
        // A first numbered paragraph does not belong to the "Subject:" or "References:" above it.
        let label = self.open.iter().position(|open| {
            open.role == Role::Plain
                && open
                    .heading
                    .is_some_and(|heading| self.units[heading].text.ends_with(':'))
        });
        self.open.truncate(
            label
                .filter(|_| {
                    marker.style == Style::Dotted(Counter::Digits)
                        && !self
                            .open
                            .last()
                            .and_then(|open| open.last)
                            .is_some_and(|last| has_modal(&self.units[last].text))
                })
                .unwrap_or(usize::MAX),
        );
        self.close_while(|open| {
            matches!(
                open.marker,
                Some(Marker {
                    style: Style::Bullet(_),
                    ..
                })
            ) && !matches!(marker.style, Style::Bullet(_))
        });
    }
}
