//! A model's judgements on pairs of statements.

use crate::policy::Pairing;
use crate::store::names::from_word;
use crate::store::node::Node;

pub fn read(node: Node) -> Option<Pairing> {
    let id = |predicate: &str| node.ids(predicate).next();
    let mut copies = Vec::from_iter(node.ids("copy"));
    copies.sort();
    Some(Pairing {
        id: node.id()?,
        sentences: [id("firstSentence")?, id("secondSentence")?],
        texts: [node.text("firstText")?, node.text("secondText")?],
        copies,
        rules: id("nearestRule")
            .zip(id("nearestProhibition"))
            .map(Into::into),
        ground: from_word(node.value("ground")?)?,
        difference: node.text("difference"),
        closeness: node.parsed("closeness")?,
        probability: node.parsed("disagreement")?,
        judge: node.text("judgedBy")?,
    })
}
