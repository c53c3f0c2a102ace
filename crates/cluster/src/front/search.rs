//! Merges searches. A file's place in the order depends only on the query and the file, so the merge is exact.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use symtrail_engine::merge_facets;
use symtrail_protocol::*;

use super::session::{Asking, Gathered, Pending, Session, Share};
use super::warnings::{merged, of_search};

/// Up to this many files, each shard is asked for a whole first page, and most are thrown away. Beyond it, and for a later
/// page, one more round trip is cheaper: the shards first say only where their files stand in the order.
const FILES_IN_ONE_ROUND: usize = 200;

/// Only a publisher can read history.
pub fn asking_about<'a>(query: &Query, cancel: &'a Cancel) -> Asking<'a> {
    if query.reads_history() { Asking::publishers(cancel) } else { Asking::nodes(cancel) }
}

fn places_of(projects: &[String]) -> HashMap<&str, usize> {
    projects.iter().map(String::as_str).zip(0..).collect()
}

impl Session {
    /// The shards that may have a match. A query that is wrong fails here even if there is none.
    fn shares_of(&self, query: &Query, projects: &[String]) -> Result<Vec<Share>> {
        let shares = self.shares(&self.listing.admitted(query, projects.to_vec())?)?;
        if shares.is_empty() {
            self.answer_here(CheckQuery { query: query.clone() }.into())?;
        }
        Ok(shares)
    }

    pub fn search(&self, Search { query, projects, page }: &Search, cancel: &Cancel) -> Result<SearchPage> {
        let plain = |page| Overview { page, groups: Vec::new(), facets: Facets::default() };
        let request = |query, projects, page| Search { query, projects, page };
        Ok(self.merged_page(query, projects, page, cancel, request, plain)?.page)
    }

    pub fn search_overview(
        &self,
        SearchOverview { query, projects, page }: &SearchOverview,
        cancel: &Cancel,
    ) -> Result<Overview> {
        let request = |query, projects, page| SearchOverview { query, projects, page };
        self.merged_page(query, projects, page, cancel, request, |overview| overview)
    }

    fn merged_page<R: Ask>(
        &self,
        query: &Query,
        projects: &[String],
        page: &PageRequest,
        cancel: &Cancel,
        request: impl Fn(Query, Vec<String>, PageRequest) -> R,
        as_overview: impl Fn(R::Answer) -> Overview,
    ) -> Result<Overview> {
        let round = |shares, keeps_commit, page_of: &dyn Fn(usize) -> PageRequest| {
            let request = |Share { shard, projects }: &Share| {
                Ok(request(self.listing.query_for(*shard, query)?, projects.clone(), page_of(*shard)))
            };
            let Gathered { answers, lost, remarks } =
                self.gather(shares, Asking { keeps_commit, ..asking_about(query, cancel) }, request)?;
            let answers = answers.into_iter().map(|(share, answer)| (share, as_overview(answer))).collect();
            Ok::<_, Error>(Gathered { answers, lost, remarks })
        };
        let (shares, places, end) =
            (self.shares_of(query, projects)?, places_of(projects), page.start.saturating_add(page.files));
        let is_one_round =
            shares.len() == 1 || (page.start == 0 && page.files.saturating_mul(shares.len()) <= FILES_IN_ONE_ROUND);
        let passing = PageRequest { start: end, files: 0, lists_passed: true, ..page.clone() };
        let mut counted = round(shares, false, &|_| if is_one_round { page.clone() } else { passing.clone() })?;
        let (mut gaps, mut shown, mut incomplete) = (counted.gaps(), Vec::new(), HashMap::<usize, Vec<Warning>>::new());
        if is_one_round {
            counted.answers.iter_mut().for_each(|(_, answer)| shown.extend(take_files(answer)));
        } else {
            let ranges = ranges_on_page(&counted.answers, &places, page.start..end);
            let shares =
                counted.answers.iter().map(|(share, _)| share).filter(|share| ranges.contains_key(&share.shard));
            let listed = round(shares.cloned().collect(), true, &|shard| PageRequest {
                start: ranges[&shard].start,
                files: ranges[&shard].len(),
                files_to_count: 0,
                blocks_to_count: 0,
                ..page.clone()
            })?;
            gaps.extend(listed.gaps());
            for (share, mut answer) in listed.answers {
                shown.extend(take_files(&mut answer));
                let is_late =
                    |warning: &Warning| matches!(warning, Warning::SearchTimedOut(_) | Warning::HistoryTimedOut { .. });
                incomplete.insert(share.shard, answer.page.incomplete.into_iter().filter(is_late).collect());
            }
        }

        shown.sort_by_cached_key(|(_, it)| {
            (page.order.key(it.rank, it.modified), places.get(&*it.project).copied(), it.path.clone())
        });
        let mut lines = 0;
        let has_room = |(_, file): &(_, FileMatch)| {
            let lines_before = lines;
            lines += file.lines.len();
            lines_before < page.lines_in_all
        };
        let mut shown = Vec::from_iter(shown.into_iter().take(page.files).take_while(has_room));
        shown.sort_by_key(|(group, _)| *group);
        let (groups, files): (Vec<_>, _) = shown.into_iter().unzip();

        let mut merged_page = SearchPage { files, total_is_exact: true, ..SearchPage::default() };
        let (mut facets, mut lacking) = (Vec::new(), Vec::new());
        for (share, Overview { page, facets: own, .. }) in counted.answers {
            merged_page.total_files += page.total_files;
            merged_page.total_is_exact &= page.total_is_exact;
            merged_page.notes.extend(page.notes);
            lacking.push([page.incomplete, incomplete.remove(&share.shard).unwrap_or_default()].concat());
            facets.push(own);
        }
        if !merged_page.total_is_exact {
            // One index would have stopped counting there.
            merged_page.total_files = merged_page.total_files.min(end.max(page.files_to_count).saturating_add(1));
        }
        merged_page.total_is_exact &= counted.lost.is_empty();
        merged_page.notes = if merged_page.total_files == 0 { merged(merged_page.notes) } else { Vec::new() };
        merged_page.incomplete = of_search(lacking, gaps, cancel);
        Ok(Overview { page: merged_page, groups: groups.into_iter().flatten().collect(), facets: merge_facets(facets) })
    }

    pub fn search_all(&self, request: &SearchAll, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Ending> {
        let SearchAll { query, projects, ranks_lines } = request;
        let own = |Share { shard, projects }: &Share| {
            Ok(SearchAll {
                query: self.listing.query_for(*shard, query)?,
                projects: projects.clone(),
                ranks_lines: *ranks_lines,
            })
        };
        let places = places_of(projects);
        let key = |file: &FileMatch| (file.rank, places.get(&*file.project).copied());
        self.merge_files(self.shares_of(query, projects)?, asking_about(query, cancel), own, key, sink)
    }

    pub fn grep(&self, request: &GrepRequest, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Ending> {
        let shares =
            self.shares(std::collections::BTreeSet::from_iter(request.within.iter().map(|it| &it.location.project)))?;
        let own = |share: &Share| {
            let within = request.within.iter().filter(|it| share.projects.binary_search(&it.location.project).is_ok());
            Ok(Grep { request: GrepRequest { within: within.cloned().collect(), ..request.clone() } })
        };
        let key = |file: &FileMatch| (request.is_ranked.then_some(file.category), file.project.clone());
        self.merge_files(shares, Asking::nodes(cancel), own, key, sink)
    }

    /// Passes the files of all shards on in the order of `key`, which no two shards' files share.
    fn merge_files<R: Ask<Answer = Ending>, K: Ord>(
        &self,
        shares: Vec<Share>,
        asking: Asking,
        request: impl Fn(&Share) -> Result<R>,
        key: impl Fn(&FileMatch) -> K,
        sink: &mut Sink<Part>,
    ) -> Result<Ending> {
        let sent = shares.iter().map(|share| Ok((self.send(share.shard, request(share)?.into(), asking), None)));
        let mut streams: Vec<(Pending, Option<FileMatch>)> = sent.collect::<Result<_>>()?;
        let (mut endings, mut heads, mut is_empty) = (self.nothing_gathered(&shares), BinaryHeap::new(), true);
        let mut to_read = 0..streams.len();
        loop {
            for number in to_read {
                let (pending, head) = &mut streams[number];
                match next_file(pending) {
                    Ok(Ok(file)) => heads.push(Reverse((key(head.insert(file)), number))),
                    Ok(Err(outcome)) => {
                        endings.answers.push((shares[number].clone(), super::session::typed::<R>(outcome?)?))
                    }
                    Err(cause) => endings.lost.push((shares[number].clone(), cause)),
                }
            }
            let Some(Reverse((_, number))) = heads.pop() else { break };
            is_empty = false;
            if streams[number].1.take().is_some_and(|file| asking.cancel.paused(|| sink(Part::File(file))).is_break()) {
                break;
            }
            to_read = number..number + 1;
        }
        let gaps = endings.gaps();
        let (lacking, notes): (Vec<_>, Vec<_>) = endings.into_answers().map(|it| (it.incomplete, it.notes)).unzip();
        let notes = if is_empty { merged(notes.concat()) } else { Vec::new() };
        Ok(Ending { incomplete: of_search(lacking, gaps, asking.cancel), notes })
    }
}

/// The next file, or else how the answer ended. The outer error says why the shard was lost.
fn next_file(pending: &mut Pending) -> Result<Result<FileMatch, Result<Answer>>, String> {
    loop {
        match pending.next()? {
            Packet::Part(Part::File(file)) => return Ok(Ok(file)),
            Packet::Part(_) => {}
            Packet::End(outcome) => return Ok(Err(outcome)),
        }
    }
}

/// Each with its group, if the page has groups.
fn take_files(answer: &mut Overview) -> impl Iterator<Item = (Option<ResultGroup>, FileMatch)> {
    answer.groups.drain(..).map(Some).chain(std::iter::repeat(None)).zip(answer.page.files.drain(..))
}

/// For each shard that has files on the page, which of its own they are.
fn ranges_on_page(
    answers: &[(Share, Overview)],
    places: &HashMap<&str, usize>,
    page: std::ops::Range<usize>,
) -> HashMap<usize, std::ops::Range<usize>> {
    let runs = answers.iter().flat_map(|(share, answer)| answer.page.passed.iter().map(|run| (run, share.shard)));
    let mut runs = Vec::from_iter(runs);
    runs.sort_by_key(|(run, _)| (run.key, places.get(&*run.project)));
    let (mut ranges, mut passed) = (HashMap::<usize, std::ops::Range<usize>>::new(), 0);
    for (run, shard) in runs {
        let range = ranges.entry(shard).or_default();
        range.start += page.start.saturating_sub(passed).min(run.files);
        range.end += page.end.saturating_sub(passed).min(run.files);
        passed += run.files;
    }
    ranges.retain(|_, range| range.start < range.end);
    ranges
}
