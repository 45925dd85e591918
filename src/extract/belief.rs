//! How sure a reader must be. When unsure, a permit narrows or is held, and a prohibition widens.
//!
//! The figures are calibrated probabilities, chosen on the held-out documents of `models/data/frames`.

use crate::frames::{Argument, Extent, Force, Frame, Key};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Belief {
    /// The frame is ignored.
    None,
    /// It can hold a permit or leave a sentence unread, but opens no access.
    Doubtful,
    Sure,
}

/// Below this, a permit's subject, action or resource holds it.
pub const SURE_NAME: f32 = 0.5;
/// From this on, an exemption also lifts prohibitions.
pub const LIFTING: f32 = 0.85;

/// What a frame about a whole document needs, since one mistake would hold all its permits.
pub const WHOLE_DOCUMENT: f32 = 0.5;

pub fn in_frame(frame: &Frame) -> Belief {
    let (doubtful, sure) = match (frame.force, frame.extent) {
        (Force::Permit, _) => (0.35, 0.6),
        // A doubtful prohibition applies if it has a word for one.
        (Force::Deny, _) => (0.25, 0.5),
        (Force::Separates, _) => (0.2, 0.35),
        // Lowering asks for a word of repetition as well.
        (Force::Repeats, _) => (0.2, 0.2),
        (Force::Oblige | Force::Does | Force::Addresses | Force::Forbids, _) => (0.3, 0.45),
        (Force::Means | Force::Same, _) => (0.45, 0.6),

        (_, Some(Extent::Document)) => (WHOLE_DOCUMENT, WHOLE_DOCUMENT),
        (Force::Limits | Force::Voids | Force::Exempts, _) => (0.2, 0.5),
    };
    match frame.probability {
        probability if probability >= sure => Belief::Sure,
        probability if probability >= doubtful => Belief::Doubtful,
        _ => Belief::None,
    }
}

pub fn keeps(force: Force, argument: &Argument) -> bool {
    let least = match (force, argument.key) {
        // It lifts prohibitions.
        (_, Key::Despite) => 0.6,
        // A doubtful limit stays on a permit.
        (Force::Permit | Force::Does | Force::Means, key) if key.narrows() => 0.4,
        // A doubtful limit, or subject, comes off a prohibition.
        (Force::Deny, Key::Subject | Key::Unless) => 0.45,
        (Force::Deny, key) if key.narrows() => 0.55,
        (_, key) if key.narrows() => 0.4,
        _ => 0.0,
    };
    argument.probability >= least
}
