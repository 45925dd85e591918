//! Boolean formulas over whole-number variables, and a SAT solver to find values that make one true.
//!
//! Constants fold and equal formulas are one [`Bit`], so many questions are answered before a solver starts.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use batsat::{BasicSolver, Lit, SolverInterface, lbool};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

/// A formula: twice its gate's number, plus one if it is negated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bit(usize);

impl Bit {
    pub const TRUE: Self = Self(0);
    pub const FALSE: Self = Self(1);

    fn gate(self) -> usize {
        self.0 / 2
    }

    fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }
}

impl std::ops::Not for Bit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

impl From<bool> for Bit {
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(usize);

#[derive(PartialEq, Eq, Hash)]
enum Gate {
    AtLeast(Variable, i64),
    All(Vec<Bit>),
}

/// For each variable that a formula reads, the values at which its answer may differ from that for the one before.
pub type Support = BTreeMap<Variable, BTreeSet<i64>>;

/// Values that make a formula true: any one from each range. A variable that is not here is free.
pub type Solution = BTreeMap<Variable, RangeInclusive<i64>>;

pub struct Circuit {
    gates: IndexSet<Gate, FxBuildHasher>,
    ranges: Vec<RangeInclusive<i64>>,
}

impl Default for Circuit {
    fn default() -> Self {
        Self {
            gates: IndexSet::from_iter([Gate::All(Vec::new())]),
            ranges: Vec::new(),
        }
    }
}

impl Circuit {
    pub fn variable(&mut self, range: RangeInclusive<i64>) -> Variable {
        self.ranges.push(range);
        Variable(self.ranges.len() - 1)
    }

    /// A variable that is 0 or 1.
    pub fn flag(&mut self) -> Variable {
        self.variable(0..=1)
    }

    /// A variable that picks a place in a list, by [`Circuit::picks`].
    pub fn choice(&mut self) -> Variable {
        self.variable(0..=i64::MAX)
    }

    fn add(&mut self, gate: Gate) -> Bit {
        Bit(self.gates.insert_full(gate).0 * 2)
    }

    pub fn at_least(&mut self, variable: Variable, least: i64) -> Bit {
        let range = &self.ranges[variable.0];
        if least <= *range.start() {
            Bit::TRUE
        } else if least > *range.end() {
            Bit::FALSE
        } else {
            self.add(Gate::AtLeast(variable, least))
        }
    }

    pub fn is_set(&mut self, flag: Variable) -> Bit {
        self.at_least(flag, 1)
    }

    /// `from` is included and `to` is not.
    pub fn between(&mut self, variable: Variable, from: i64, to: i64) -> Bit {
        let ends = [self.at_least(variable, from), !self.at_least(variable, to)];
        self.all(ends)
    }

    /// That a choice from a list of `count` falls on one of these places. Values past the end fall on the last.
    pub fn picks(&mut self, choice: Variable, places: std::ops::Range<usize>, count: usize) -> Bit {
        if places.end == count {
            self.at_least(choice, places.start as i64)
        } else {
            self.between(choice, places.start as i64, places.end as i64)
        }
    }

    /// That a choice falls on a place that is true in the list.
    pub fn picks_among(&mut self, choice: Variable, list: &[bool]) -> Bit {
        let (mut start, mut runs) = (0, Vec::new());
        for run in list.chunk_by(|one, next| one == next) {
            if run[0] {
                runs.push(self.picks(choice, start..start + run.len(), list.len()));
            }
            start += run.len();
        }
        self.any(runs)
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Bit>) -> Bit {
        let mut parts: Vec<Bit> = parts
            .into_iter()
            .filter(|part| *part != Bit::TRUE)
            .collect();
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [only] => only,
            [Bit::FALSE, ..] => Bit::FALSE,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => Bit::FALSE,
            _ => self.add(Gate::All(parts)),
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Bit>) -> Bit {
        !self.all(parts.into_iter().map(|part| !part))
    }

    pub fn at_least_two(&mut self, parts: impl IntoIterator<Item = Bit>) -> Bit {
        let (mut earlier, mut repeats) = (Bit::FALSE, Vec::new());
        for part in parts {
            repeats.push(self.all([earlier, part]));
            earlier = self.any([earlier, part]);
        }
        self.any(repeats)
    }

    /// The gates that these formulas are made of, each after its parts.
    fn gates_of(&self, roots: impl IntoIterator<Item = Bit>) -> Vec<usize> {
        let mut waiting: Vec<Bit> = roots.into_iter().collect();
        let mut seen = FxHashSet::default();
        while let Some(bit) = waiting.pop() {
            if seen.insert(bit.gate())
                && let Gate::All(parts) = &self.gates[bit.gate()]
            {
                waiting.extend(parts);
            }
        }
        let mut gates: Vec<usize> = seen.into_iter().collect();
        gates.sort_unstable();
        gates
    }

    pub fn support(&self, formula: Bit) -> Support {
        let mut support = Support::new();
        for gate in self.gates_of([formula]) {
            if let Gate::AtLeast(variable, least) = self.gates[gate] {
                support.entry(variable).or_default().insert(least);
            }
        }
        support
    }

    /// A formula's truth for these values. A variable that has none takes its least.
    pub fn holds(&self, formula: Bit, values: &BTreeMap<Variable, i64>) -> bool {
        let mut truths: FxHashMap<usize, bool> = FxHashMap::default();
        for gate in self.gates_of([formula]) {
            let truth = match &self.gates[gate] {
                Gate::AtLeast(variable, least) => {
                    values.get(variable).is_some_and(|value| value >= least)
                }
                Gate::All(parts) => parts
                    .iter()
                    .all(|part| truths[&part.gate()] != part.is_negated()),
            };
            truths.insert(gate, truth);
        }
        truths[&formula.gate()] != formula.is_negated()
    }

    /// Values that make the goal true, if any do. Each wish, in order, is granted if it still can be.
    pub fn solve(&self, goal: Bit, wishes: &[Bit]) -> Option<Solution> {
        if goal == Bit::FALSE {
            return None;
        }
        let mut search = Search::new(self, [goal].iter().chain(wishes).copied());
        if !search.assume(&[goal]) {
            return None;
        }
        search.grant(wishes);
        let range = |(variable, thresholds): (&Variable, &BTreeMap<i64, Lit>)| {
            let whole = &self.ranges[variable.0];
            let (mut low, mut high) = (*whole.start(), *whole.end());
            for (&least, literal) in thresholds {
                if search.model[literal.var().idx() as usize] == lbool::TRUE {
                    low = least;
                } else {
                    high = high.min(least - 1);
                }
            }
            (*variable, low..=high)
        };
        Some(search.thresholds.iter().map(range).collect())
    }
}

/// Some formulas as clauses, by Tseitin's encoding.
struct Search {
    solver: BasicSolver,
    literals: FxHashMap<usize, Lit>,
    thresholds: BTreeMap<Variable, BTreeMap<i64, Lit>>,
    assumed: Vec<Lit>,
    /// The last values that met the assumptions.
    model: Vec<lbool>,
}

impl Search {
    fn new(circuit: &Circuit, roots: impl Iterator<Item = Bit>) -> Self {
        let mut search = Self {
            solver: BasicSolver::default(),
            literals: FxHashMap::default(),
            thresholds: BTreeMap::new(),
            assumed: Vec::new(),
            model: Vec::new(),
        };
        for gate in circuit.gates_of(roots) {
            let own = Lit::new(search.solver.new_var_default(), true);
            search.literals.insert(gate, own);
            match &circuit.gates[gate] {
                Gate::AtLeast(variable, least) => {
                    search
                        .thresholds
                        .entry(*variable)
                        .or_default()
                        .insert(*least, own);
                }
                Gate::All(parts) => {
                    let mut unless_all = vec![own];
                    for part in parts {
                        let part = search.literal(*part);
                        search.solver.add_clause_reuse(&mut vec![!own, part]);
                        unless_all.push(!part);
                    }
                    search.solver.add_clause_reuse(&mut unless_all);
                }
            }
        }
        for thresholds in search.thresholds.values() {
            for (&lower, &higher) in thresholds.values().zip(thresholds.values().skip(1)) {
                search.solver.add_clause_reuse(&mut vec![!higher, lower]);
            }
        }
        search
    }

    fn literal(&self, bit: Bit) -> Lit {
        let literal = self.literals[&bit.gate()];
        if bit.is_negated() { !literal } else { literal }
    }

    /// Adds these to what is assumed, if they can all hold with it.
    fn assume(&mut self, bits: &[Bit]) -> bool {
        let mut assumed = self.assumed.clone();
        assumed.extend(bits.iter().map(|bit| self.literal(*bit)));
        let answer = self.solver.solve_limited(&assumed);
        assert!(
            answer != lbool::UNDEF,
            "a solver with no budget always answers"
        );
        if answer == lbool::TRUE {
            self.assumed = assumed;
            self.model = self.solver.get_model().to_vec();
        }
        answer == lbool::TRUE
    }

    /// Most wishes can be had together, so they are tried by halves.
    fn grant(&mut self, wishes: &[Bit]) {
        if !wishes.is_empty() && !self.assume(wishes) && wishes.len() > 1 {
            let (earlier, later) = wishes.split_at(wishes.len() / 2);
            self.grant(earlier);
            self.grant(later);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_formula_is_solved_exactly_when_some_values_satisfy_it() {
        let mut answers = [0, 0];
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut circuit = Circuit::default();
            let variables = [(); 3].map(|()| circuit.variable(0..=3));
            let mut bits: Vec<Bit> = (0..8)
                .map(|_| circuit.at_least(variables[random.usize(..3)], random.i64(0..5)))
                .collect();
            for _ in 0..10 {
                let [one, other] = [(); 2].map(|()| bits[random.usize(..bits.len())]);
                bits.push(circuit.all([one, if random.bool() { other } else { !other }]));
            }
            let (goal, wish) = (bits[17], !bits[16]);
            let values = |number: i64| {
                variables
                    .into_iter()
                    .zip([number % 4, number / 4 % 4, number / 16])
                    .collect()
            };
            let meeting: Vec<_> = (0..64)
                .map(values)
                .filter(|values| circuit.holds(goal, values))
                .collect();
            let solution = circuit.solve(goal, &[wish]);
            assert_eq!(solution.is_some(), !meeting.is_empty(), "seed {seed}");
            answers[usize::from(solution.is_some())] += 1;
            if let Some(solution) = solution {
                let found = solution
                    .iter()
                    .map(|(variable, range)| (*variable, *range.end()))
                    .collect();
                let can_be_granted = meeting.iter().any(|values| circuit.holds(wish, values));
                assert!(circuit.holds(goal, &found), "seed {seed}");
                assert_eq!(circuit.holds(wish, &found), can_be_granted, "seed {seed}");
            }
        }
        assert!(answers.iter().all(|count| *count > 20), "{answers:?}");
    }
}
