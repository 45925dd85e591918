//! Ids that derive from content.

use serde::Serialize;

/// An identifier that depends on content alone, so that moving a paragraph changes none.
pub fn content_id(prefix: &str, content: &impl Serialize) -> String {
    let json = serde_json::to_vec(content).expect("plain data serialises");
    format!("{prefix}-{}", &crate::files::sha256(json)[..12])
}
