//! Join order inside EXISTS.
//!
//! Oxigraph plans no join there: it reads each triple pattern alone and multiplies the results, so a chain such as
//! `?rule ord:holdsIn ?case . ?case ord:range ?range` scans every range for every rule. A lateral join looks each
//! pattern up with what the ones before it bound.

use spargebra::Query;
use spargebra::algebra::{Expression, GraphPattern};

/// Has the triple patterns inside each EXISTS looked up in the order in which they are written.
pub fn chain_lookups(query: &mut Query) {
    let (Query::Select { pattern, .. }
    | Query::Construct { pattern, .. }
    | Query::Describe { pattern, .. }
    | Query::Ask { pattern, .. }) = query;
    in_pattern(pattern, false);
}

fn in_pattern(pattern: &mut GraphPattern, in_exists: bool) {
    match pattern {
        GraphPattern::Bgp { patterns } if in_exists => {
            let singles = patterns.drain(..).map(|triple| GraphPattern::Bgp {
                patterns: vec![triple],
            });
            *pattern = singles
                .reduce(|left, right| GraphPattern::Lateral {
                    left: left.into(),
                    right: right.into(),
                })
                .unwrap_or_default();
        }
        GraphPattern::Join { left, right }
        | GraphPattern::LeftJoin { left, right, .. }
        | GraphPattern::Union { left, right }
        | GraphPattern::Minus { left, right } => {
            in_pattern(left, in_exists);
            in_pattern(right, in_exists);
        }
        GraphPattern::Filter {
            expr: expression,
            inner,
        }
        | GraphPattern::Extend {
            expression, inner, ..
        } => {
            in_expression(expression);
            in_pattern(inner, in_exists);
        }
        GraphPattern::Graph { inner, .. }
        | GraphPattern::OrderBy { inner, .. }
        | GraphPattern::Project { inner, .. }
        | GraphPattern::Distinct { inner }
        | GraphPattern::Reduced { inner }
        | GraphPattern::Slice { inner, .. }
        | GraphPattern::Group { inner, .. } => in_pattern(inner, in_exists),
        _ => {}
    }
}

fn in_expression(expression: &mut Expression) {
    match expression {
        Expression::Exists(pattern) => in_pattern(pattern, true),
        Expression::Not(inner) => in_expression(inner),
        Expression::And(left, right) | Expression::Or(left, right) => {
            [left, right]
                .into_iter()
                .for_each(|inner| in_expression(inner));
        }
        Expression::If(test, then, otherwise) => {
            [test, then, otherwise]
                .into_iter()
                .for_each(|inner| in_expression(inner));
        }
        _ => {}
    }
}
