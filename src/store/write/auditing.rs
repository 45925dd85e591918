//! What the checks for conflicts read besides the rules: their footing, their equals, and a model's judgements.

use oxigraph::model::{Literal, NamedNode};

use super::{Writer, number, text};
use crate::compare::{Setting, asks_for, first_equals, footings};
use crate::policy::Fact;
use crate::store::names::{individual, word};

impl Writer<'_> {
    /// These are derived from the rules and their sentences, so they are not read back.
    pub(super) fn footings(&mut self, graph_of: &dyn Fn(&str) -> NamedNode) {
        let (rules, footings) = (&self.policy.rules, footings(self.policy));
        let firsts = first_equals(self.policy, &footings);
        for ((rule, footing), first) in rules.iter().zip(footings).zip(firsts) {
            self.graph = graph_of(&rule.sentence);
            let (own, first) = (individual("rule", &rule.id), &rules[first].id);
            self.add_all(
                &own,
                "repeats",
                (*first != rule.id).then(|| individual("rule", first)),
            );
            self.add_all(
                &own,
                "guess",
                footing.guess.map(|guess| text(&guess.to_string())),
            );
            self.add_all(
                &own,
                "hasVagueTarget",
                footing.is_vague.then(|| Literal::from(true)),
            );
            self.add_all(
                &own,
                "isCarveOut",
                footing.is_carve_out.then(|| Literal::from(true)),
            );
            self.add_all(
                &own,
                "doesWithout",
                footing.waives.iter().map(|what| text(what)),
            );
        }
    }

    /// Where or how a fact says that something is done, and what approval it asks for.
    pub(super) fn setting(&mut self, own: &NamedNode, fact: &Fact) {
        self.add_all(
            own,
            "asksFor",
            asks_for(&fact.text).iter().map(|what| text(what)),
        );
        if let Some(setting) = Setting::of(fact, &self.policy.vocabulary) {
            self.add(own, "setting", text(&setting.name));
            self.add(own, "settingSort", text(setting.sort));
            self.add_all(own, "settingHead", setting.head.as_deref().map(text));
            self.add_all(own, "settingOwner", setting.owner.map(text));
            self.add_all(
                own,
                "settingWithin",
                setting.within.iter().map(|name| text(name)),
            );
        }
    }

    pub(super) fn pairings(&mut self, graph_of: &dyn Fn(&str) -> NamedNode) {
        for (position, pair) in self.policy.pairings.iter().enumerate() {
            self.graph = graph_of(&pair.sentences[0]);
            let own = individual("pairing", &pair.id);
            self.typed(&own, "Pairing");
            self.add(&own, "position", number(position));
            for (side, [of_sentence, of_text, of_rule]) in [
                ["firstSentence", "firstText", "nearestRule"],
                ["secondSentence", "secondText", "nearestProhibition"],
            ]
            .into_iter()
            .enumerate()
            {
                self.add(
                    &own,
                    of_sentence,
                    individual("sentence", &pair.sentences[side]),
                );
                self.add(&own, of_text, text(&pair.texts[side]));
                self.add_all(
                    &own,
                    of_rule,
                    pair.rules
                        .as_ref()
                        .map(|ids| individual("rule", &ids[side])),
                );
            }
            self.add_all(
                &own,
                "copy",
                pair.copies.iter().map(|id| individual("sentence", id)),
            );
            self.add(&own, "ground", text(&word(&pair.ground)));
            self.add_all(&own, "difference", pair.difference.as_deref().map(text));
            self.add(&own, "closeness", number(pair.closeness.into()));
            self.add(&own, "disagreement", number(pair.probability.into()));
            self.add(&own, "judgedBy", text(&pair.judge));
        }
    }
}
