//! The rule language: reading `.rules` files, printing rules in it, and editing a file in place.

mod binding;
mod edit;
mod faults;
mod file;
mod print;
mod rule;
mod save;
#[cfg(test)]
mod tests;

pub use edit::{append, replace};
pub use faults::Fault;
pub use file::{parse, parse_rules, states_format};
pub use print::text as quoted;
pub use print::{Printer, bind_opening, entry_text, rule_text};
pub use save::{Rewrite, Saved, append_to, text_of};

/// The version of the language. A later release reads every earlier one.
const FORMAT: u32 = 1;

#[derive(pest_derive::Parser)]
#[grammar = "../grammars/rules.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;
