//! A type with its bases above and what derives from it below: the nearest drawn, and all of them as lists.

use std::collections::HashMap;

use askama::Template;
use symtrail_protocol::figures::{count, counted};
use symtrail_protocol::{GetHierarchy, Language, Occurrence, TypeHierarchy};

use super::folding::{FoldedTree, TreeEdge};
use super::{Preface, list_about, list_link, page_about, place_of, qualified_name, scope_before, source_of, target};
use crate::drawing::{Arrow, Drawing, Graph, GraphNode, shortened};
use crate::failure::{Failure, Reply};
use crate::pages::{Link, PageFrame, html};
use crate::request::Request;

/// About as many boxes as fit side by side on a screen.
const DRAWN_WIDTH: usize = 6;
const DRAWN_GENERATIONS: usize = 6;
const MAX_NAME_COLUMNS: usize = 48;

const MAX_ROWS: usize = 3000;
const MAX_DEPTH: usize = 40;

/// A list with no more rows than this starts with every branch open.
const FEW_ROWS: usize = 60;

#[derive(Template)]
#[template(path = "hierarchy.html")]
struct HierarchyPage {
    frame: PageFrame,
    preface: Preface,
    drawing: Result<Drawing, String>,
    bases: List,
    derived: List,
    /// The flat list of all that derives from the subject.
    all_derived: String,
    is_tablegen: bool,
}

#[derive(Template)]
#[template(path = "relatives.html")]
struct List {
    rows: Vec<TypeRow>,
    /// All the members under the list's owner, in rows or not.
    total: usize,
    /// How many of those have no row at any depth.
    folded: usize,
}

struct TypeRow {
    scope: String,
    name: String,
    /// Its source, its place in words, and its own hierarchy.
    links: Option<(String, String, String)>,
    remarks: Vec<String>,
    is_open: bool,
    below: List,
}

pub fn hierarchy(request: &Request) -> Reply {
    let target = target(request)?;
    let mut hierarchy =
        request.limited().ask(GetHierarchy { target: target.clone(), projects: request.projects()? })?;
    let others = std::mem::take(&mut hierarchy.others);
    let Some(subject) = hierarchy.members.first() else {
        return Err(Failure::not_found_in("that names no class or other type", &others.incomplete));
    };
    let definition = subject.definition.as_ref();
    let name = definition.map_or_else(|| subject.name.clone(), qualified_name);
    let (frame, mut preface) = Preface::new(request, &target, "Hierarchy", name, others);
    let list =
        |question| definition.map_or_else(|| list_link(request, question), |it| list_about(request, question, it));
    preface.links.extend(definition.map(|it| Link { text: place_of(it), href: source_of(request, it) }));
    preface.links.push(Link { text: "References".to_owned(), href: list("refs") });

    let (ancestors, descendants) = (FoldedTree::of_ancestors(&hierarchy), FoldedTree::of_descendants(&hierarchy));
    let list_of = |tree: &FoldedTree, also| {
        Lister { request, hierarchy: &hierarchy, tree, shown: tree.unfolded(MAX_ROWS, MAX_DEPTH), also }.list(0)
    };
    html(&HierarchyPage {
        frame,
        preface,
        drawing: graph(request, &hierarchy, &descendants).draw(),
        bases: list_of(&ancestors, "also a base of"),
        derived: list_of(&descendants, "also derives from"),
        all_derived: list("derived"),
        is_tablegen: definition.is_some_and(|it| it.language == Language::TableGen),
    })
}

/// Every ancestor, and the descendants for as long as a whole generation fits. The first is cut to fit.
fn graph(request: &Request, hierarchy: &TypeHierarchy, tree: &FoldedTree) -> Graph {
    let children: Vec<usize> = tree.children[0].iter().take(DRAWN_WIDTH).map(|edge| edge.member).collect();
    let left_out = tree.children[0].len() - children.len();
    let later = tree.generations.iter().take(DRAWN_GENERATIONS + 1).skip(1);
    let later = later.take_while(|generation| generation.len() <= DRAWN_WIDTH).skip(1).flatten().copied();
    let drawn: Vec<usize> = (0..hierarchy.first_descendant).chain(children).chain(later).collect();
    let places: HashMap<usize, usize> = drawn.iter().copied().zip(0..).collect();

    let node = |&member: &usize| {
        let name = &hierarchy.members[member].name;
        let title = shortened(name, MAX_NAME_COLUMNS);
        let Some(definition) = &hierarchy.members[member].definition else {
            let tooltip = format!("{name}, which the project does not define");
            return GraphNode { title, tooltip, class: "outside", ..GraphNode::default() };
        };
        let is_folded = tree.children[member].iter().any(|edge| !places.contains_key(&edge.member));
        let (text, more) = match tree.sizes[member] {
            size if is_folded => (format!("+{}", count(size)), format!(", with {}", counted(size, "descendant"))),
            _ => ("…".to_owned(), String::new()),
        };
        let aside =
            (Link { text, href: page_about(request, "hierarchy", definition) }, format!("Hierarchy of {name}{more}"));
        GraphNode {
            title,
            tooltip: format!(
                "{} {}, {}",
                definition.symbol.kind_word(),
                qualified_name(definition),
                place_of(definition)
            ),
            href: Some(source_of(request, definition)),
            class: if member == 0 { "current" } else { "" },
            body: Vec::new(),
            aside: (member > 0).then_some(aside),
        }
    };
    let mut nodes: Vec<GraphNode> = drawn.iter().map(node).collect();
    let arrows = hierarchy.descents.iter().filter_map(|descent| {
        let (base, derived) = (&hierarchy.members[descent.base].name, &hierarchy.members[descent.derived].name);
        let (from, to) = (*places.get(&descent.base)?, *places.get(&descent.derived)?);
        let (class, doubt) = if descent.is_doubtful { ("doubtful", ", by name only") } else { ("", "") };
        Some(Arrow { from, to, class, tooltip: format!("{derived} derives from {base}{doubt}"), ..Arrow::default() })
    });
    let mut arrows: Vec<Arrow> = arrows.collect();
    if left_out > 0 {
        let (title, href) = (format!("{} more", count(left_out)), Some("#derived".to_owned()));
        arrows.push(Arrow { from: 0, to: nodes.len(), ..Arrow::default() });
        nodes.push(GraphNode {
            tooltip: format!("{title}, in the list below"),
            title,
            href,
            class: "outside",
            ..GraphNode::default()
        });
    }
    let description = "The nearest bases and derived types. The lists below say the same.".to_owned();
    Graph { description, nodes, arrows, has_heads_at_start: true }
}

struct Lister<'a> {
    request: &'a Request<'a>,
    hierarchy: &'a TypeHierarchy,
    tree: &'a FoldedTree,
    /// For each member, how many of its children get a row.
    shown: Vec<usize>,
    /// What to say of a member's other parents.
    also: &'static str,
}

impl Lister<'_> {
    fn list(&self, owner: usize) -> List {
        let rows: Vec<TypeRow> =
            self.tree.children[owner][..self.shown[owner]].iter().map(|edge| self.row(*edge)).collect();
        let total = self.tree.sizes[owner];
        let listed: usize = rows.iter().map(|row| 1 + row.below.total - row.below.folded).sum();
        List { rows, total, folded: total - listed }
    }

    fn row(&self, TreeEdge { member, is_doubtful }: TreeEdge) -> TypeRow {
        let (request, relative) = (self.request, &self.hierarchy.members[member]);
        let definition = relative.definition.as_ref();
        let others: Vec<&str> =
            self.tree.other_parents[member].iter().map(|&it| &*self.hierarchy.members[it].name).collect();
        let remarks = [
            definition.is_some_and(Occurrence::is_record).then(|| "record".to_owned()),
            definition.is_none().then(|| "not defined in the project".to_owned()),
            is_doubtful.then(|| "by name only".to_owned()),
            (!others.is_empty()).then(|| format!("{} {}", self.also, others.join(", "))),
        ];
        TypeRow {
            scope: definition.map(scope_before).unwrap_or_default(),
            name: relative.name.clone(),
            links: definition.map(|it| (source_of(request, it), place_of(it), page_about(request, "hierarchy", it))),
            remarks: remarks.into_iter().flatten().collect(),
            is_open: self.tree.sizes[0] <= FEW_ROWS,
            below: self.list(member),
        }
    }
}
