//! From arc scores to a tree with one root and no cycle.

/// `scores[dependent][head]`, where 0 is the root. Returns each word's head.
pub fn best_tree(scores: &[Vec<f32>]) -> Vec<usize> {
    let words = scores.len();
    let greedy: Vec<usize> = (1..words)
        .map(|word| {
            best((0..words).filter(|&head| head != word), |head| {
                scores[word][head]
            })
            .0
        })
        .collect();
    if is_tree(&greedy) && !has_crossing(&greedy) {
        greedy
    } else {
        best_projective_tree(scores)
    }
}

/// Crossing arcs are rare in English, and where the parser draws one it usually hangs a word on the wrong phrase.
fn has_crossing(heads: &[usize]) -> bool {
    let arcs = || {
        heads
            .iter()
            .zip(1..)
            .map(|(&head, word): (_, usize)| (head.min(word), head.max(word)))
    };
    arcs().any(|(start, end)| {
        arcs().any(|(other_start, other_end)| {
            start < other_start && other_start < end && end < other_end
        })
    })
}

pub fn is_tree(heads: &[usize]) -> bool {
    let reaches_root = |start: usize| {
        let chain = std::iter::successors(Some(start), |&word| {
            heads.get(word.checked_sub(1)?).copied()
        });
        chain.take(heads.len() + 1).any(|word| word == 0)
    };
    heads.iter().filter(|&&head| head == 0).count() == 1 && (1..=heads.len()).all(reaches_root)
}

/// The first of the candidates with the highest score, and that score.
pub fn best(
    candidates: impl IntoIterator<Item = usize>,
    score: impl Fn(usize) -> f32,
) -> (usize, f32) {
    let scored = candidates
        .into_iter()
        .map(|candidate| (candidate, score(candidate)));
    scored
        .reduce(|best, next| if next.1 > best.1 { next } else { best })
        .unwrap_or((0, f32::MIN))
}

/// Eisner's algorithm. Tables are indexed by a span's head and its other end.
fn best_projective_tree(scores: &[Vec<f32>]) -> Vec<usize> {
    let last = scores.len() - 1;
    let mut complete = vec![vec![(0, 0.0); last + 1]; last + 1];
    let mut open = complete.clone();
    for length in 1..last {
        for (left, right) in (1..=last - length).map(|left| (left, left + length)) {
            let (split, inner) = best(left..right, |split| {
                complete[left][split].1 + complete[right][split + 1].1
            });
            open[left][right] = (split, inner + scores[right][left]);
            open[right][left] = (split, inner + scores[left][right]);
            complete[left][right] = best(left + 1..=right, |child| {
                open[left][child].1 + complete[child][right].1
            });
            complete[right][left] = best(left..right, |child| {
                open[right][child].1 + complete[child][left].1
            });
        }
    }
    let root = best(1..=last, |root| {
        complete[root][1].1 + complete[root][last].1 + scores[root][0]
    })
    .0;
    let mut heads = vec![0; last];
    let mut spans = vec![(root, 1), (root, last)];
    while let Some((head, end)) = spans.pop() {
        if head != end {
            let child = complete[head][end].0;
            let split = open[head][child].0;
            heads[child - 1] = head;
            spans.extend([
                (child, end),
                (head.min(child), split),
                (head.max(child), split + 1),
            ]);
        }
    }
    heads
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_scores_give_a_tree() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..300 {
            let size = random.usize(2..14);
            let scores: Vec<Vec<f32>> = (0..size)
                .map(|_| (0..size).map(|_| random.f32()).collect())
                .collect();
            assert!(is_tree(&best_tree(&scores)));
        }
    }

    #[test]
    fn a_cycle_is_broken_at_its_cheapest_arc() {
        let scores = [
            vec![0.0; 4],
            vec![1.0, 0.0, 9.0, 0.0],
            vec![5.0, 6.0, 0.0, 0.0],
            vec![0.0, 0.0, 7.0, 0.0],
        ];
        assert_eq!(best_tree(&scores), [2, 0, 2]);
    }
}
