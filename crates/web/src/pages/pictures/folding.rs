//! A family as a tree that a page can hold.

use symtrail_protocol::TypeHierarchy;

/// The members that one direction leads to from the subject. Each hangs under the first that leads to it.
pub struct FoldedTree {
    /// For each member, those that hang under it, the fullest first.
    pub children: Vec<Vec<TreeEdge>>,
    /// For each member, how many hang under it at any depth.
    pub sizes: Vec<usize>,
    /// For each member, the others that lead to it too.
    pub other_parents: Vec<Vec<usize>>,
    /// The subject, then its children, then theirs.
    pub generations: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
pub struct TreeEdge {
    pub member: usize,
    pub is_doubtful: bool,
}

impl FoldedTree {
    pub fn of_descendants(hierarchy: &TypeHierarchy) -> FoldedTree {
        let descents = hierarchy.descents.iter().filter(|it| it.derived >= hierarchy.first_descendant);
        FoldedTree::new(
            hierarchy,
            descents.map(|it| (it.base, TreeEdge { member: it.derived, is_doubtful: it.is_doubtful })),
        )
    }

    pub fn of_ancestors(hierarchy: &TypeHierarchy) -> FoldedTree {
        let descents = hierarchy.descents.iter().filter(|it| it.derived < hierarchy.first_descendant);
        FoldedTree::new(
            hierarchy,
            descents.map(|it| (it.derived, TreeEdge { member: it.base, is_doubtful: it.is_doubtful })),
        )
    }

    fn new(hierarchy: &TypeHierarchy, edges: impl Iterator<Item = (usize, TreeEdge)>) -> FoldedTree {
        let count = hierarchy.members.len();
        let (mut children, mut other_parents) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        edges.for_each(|(parent, edge)| children[parent].push(edge));
        let mut is_placed: Vec<bool> = (0..count).map(|member| member == 0).collect();
        let mut generations = Vec::new();
        let mut parents = vec![0];
        while !parents.is_empty() {
            for &parent in &parents {
                children[parent].retain(|&TreeEdge { member, .. }| {
                    let is_elsewhere = std::mem::replace(&mut is_placed[member], true);
                    other_parents[member].extend(is_elsewhere.then_some(parent));
                    !is_elsewhere
                });
            }
            let next = parents.iter().flat_map(|&parent| &children[parent]).map(|edge| edge.member).collect();
            generations.push(std::mem::replace(&mut parents, next));
        }
        let mut sizes = vec![0; count];
        for &parent in generations.iter().rev().flatten() {
            children[parent].sort_by_key(|edge| (edge.is_doubtful, std::cmp::Reverse(sizes[edge.member])));
            sizes[parent] = children[parent].iter().map(|edge| 1 + sizes[edge.member]).sum();
        }
        FoldedTree { children, sizes, other_parents, generations }
    }

    /// For each member, how many of its children fit within `rows` in all. Those nearest the subject are served first,
    /// and one whose children do not all fit shows none, unless it is the subject.
    pub fn unfolded(&self, mut rows: usize, depth: usize) -> Vec<usize> {
        let mut shown = vec![0; self.children.len()];
        let mut parents = vec![0];
        for _ in 0..depth {
            for &parent in &parents {
                let wanted = self.children[parent].len();
                shown[parent] = if wanted <= rows || parent == 0 { wanted.min(rows) } else { 0 };
                rows -= shown[parent];
            }
            parents = parents.iter().flat_map(|&it| &self.children[it][..shown[it]]).map(|edge| edge.member).collect();
        }
        shown
    }
}
