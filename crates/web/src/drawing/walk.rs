//! A depth-first walk of a graph, from its first node and then from each that is left.

use super::Graph;

pub struct Walk {
    /// For each arrow, whether it leads to a node that the walk has not yet left. Without them there is no cycle.
    pub is_back: Vec<bool>,
    /// For each node, whether the first leads to it.
    pub is_reached: Vec<bool>,
    /// Each node comes after all that it leads to, back arrows aside.
    pub(super) finished: Vec<usize>,
}

impl Walk {
    pub fn new(nodes: usize, arrows: &[(usize, usize)]) -> Walk {
        let mut leaving = vec![Vec::new(); nodes];
        arrows.iter().enumerate().rev().for_each(|(arrow, &(from, _))| leaving[from].push(arrow));
        let mut walk =
            Walk { is_back: vec![false; arrows.len()], is_reached: vec![false; nodes], finished: Vec::new() };
        let (mut is_seen, mut is_open) = (vec![false; nodes], vec![false; nodes]);
        for root in 0..nodes {
            let mut path = Vec::from_iter((!is_seen[root]).then_some(root));
            while let Some(&node) = path.last() {
                (is_seen[node], is_open[node], walk.is_reached[node]) = (true, true, root == 0);
                match leaving[node].pop().map(|arrow| (arrow, arrows[arrow].1)) {
                    Some((arrow, next)) if is_seen[next] => walk.is_back[arrow] = is_open[next],
                    Some((_, next)) => path.push(next),
                    None => {
                        is_open[node] = false;
                        walk.finished.extend(path.pop());
                    }
                }
            }
        }
        walk
    }

    pub(super) fn of(graph: &Graph) -> Walk {
        Walk::new(graph.nodes.len(), &graph.arrows.iter().map(|arrow| (arrow.from, arrow.to)).collect::<Vec<_>>())
    }
}
