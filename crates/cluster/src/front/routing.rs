//! Where each request goes: to the front's own list of projects, to one shard, or to several.

use std::ops::ControlFlow;
use std::sync::Arc;

use symtrail_protocol::*;

use super::navigation::not_on_a_server;
use super::search::asking_about;
use super::session::{Asking, Session};
use crate::messages::Role;

impl Service for Session {
    fn answer(&self, request: Request, cancel: &Cancel, sink: &mut Sink<Part>) -> Result<Answer> {
        use Request as R;
        let (nodes, publishers) = (Asking::nodes(cancel), Asking::publishers(cancel));
        let of_version =
            |path: &PathVersion| (path.location.project.clone(), if path.past.is_some() { publishers } else { nodes });
        let (project, asking) = match &request {
            R::SelectProjects(_)
            | R::LocatePath(_)
            | R::LocateWorkingFolder(_)
            | R::NormalizePath(_)
            | R::GetFolders(_)
            | R::AddFolder(_)
            | R::LocateFile(_)
            | R::ReadText(_)
            | R::CheckQuery(_)
            | R::GetShortlist(_)
            | R::Tokenize(_)
            | R::GetProgress(_)
            | R::UpdateIndex(_)
            | R::RemoveProjects(_)
            | R::VerifyIndex(_) => return self.answer_here(request),

            R::GetIndexInfo(_) => return self.index_info().map(Answer::GetIndexInfo),
            R::GetIndexStatus(_) => return Ok(Answer::GetIndexStatus(self.index_status())),
            R::GetClusterStatus(_) => return Ok(Answer::GetClusterStatus(self.cluster_status())),
            R::ListProjectSummaries(_) => return self.summaries(cancel).map(Answer::ListProjectSummaries),
            R::GetFreshness(r) => return self.freshness(&r.projects, cancel).map(Answer::GetFreshness),
            R::GetStatus(r) => return self.status(&r.names, cancel).map(Answer::GetStatus),
            R::GetProjectTotals(r) => return self.project_totals(&r.project, cancel).map(Answer::GetProjectTotals),

            R::Search(r) => return self.search(r, cancel).map(Answer::Search),
            R::SearchOverview(r) => return self.search_overview(r, cancel).map(Answer::SearchOverview),
            R::SearchAll(r) => return self.search_all(r, cancel, sink).map(Answer::SearchAll),
            R::Grep(r) => return self.grep(&r.request, cancel, sink).map(Answer::Grep),
            R::LocatePlaces(r) => return self.locate_places(r, cancel).map(Answer::LocatePlaces),
            R::Complete(r) => return self.complete(r, cancel).map(Answer::Complete),
            R::Respell(r) => return self.respell(r, cancel).map(Answer::Respell),
            R::FindFiles(r) => return self.find_files(r, cancel).map(Answer::FindFiles),
            R::ListLanguages(r) => return self.languages(&r.projects, cancel).map(Answer::ListLanguages),
            R::GetSample(r) => return self.sample(&r.projects, cancel).map(Answer::GetSample),
            R::FindCommits(r) => return self.find_commits(r, cancel, sink).map(Answer::FindCommits),
            R::LookUp(r) => return self.look_up(&r.lookup, self.shares(&r.projects)?).map(Answer::LookUp),

            R::Navigate(r) => return self.navigate(r, cancel).map(Answer::Navigate),
            R::NavigateFirst(r) => return self.navigate_first(r, cancel).map(Answer::NavigateFirst),
            R::GetCalls(r) => return self.calls(r, cancel).map(Answer::GetCalls),
            R::FindPaths(r) => return self.paths(r, cancel).map(Answer::FindPaths),
            R::GetRecord(r) => return self.record(r, cancel).map(Answer::GetRecord),
            R::GetHierarchy(r) => return self.hierarchy(r, cancel).map(Answer::GetHierarchy),
            R::GetHierarchyOf(r) => {
                return self.hierarchy_of(&r.subject, &r.projects, cancel).map(Answer::GetHierarchyOf);
            }
            R::GetFlow(r) => return self.flow(r, cancel).map(Answer::GetFlow),
            R::GetFlowAt(r) => return self.flow_at(&r.position, cancel).map(Answer::GetFlowAt),
            R::GetHighlights(GetHighlights { target, projects }) => {
                let own = |projects| GetHighlights { target: target.clone(), projects };
                return Ok(Answer::GetHighlights(
                    self.about(target.file(), projects, cancel, own)?.into_answers().flatten().collect(),
                ));
            }
            R::ListImports(ListImports { file, projects }) => {
                let own = |projects| ListImports { file: file.clone(), projects };
                return Ok(Answer::ListImports(
                    self.about(Some(file), projects, cancel, own)?.into_answers().flatten().collect(),
                ));
            }
            R::MarkNames(r) => {
                let gathered =
                    self.about(Some(&TargetFile::Indexed(r.location.clone())), &[], cancel, |_| r.clone())?;
                return Ok(Answer::MarkNames(gathered.into_answers().next().unwrap_or_default()));
            }

            R::SearchFile(r) => {
                let own = SearchFile { query: self.query_within(&r.location, &r.query)?, ..r.clone() };
                return self.forward(&r.location.project, own.into(), asking_about(&r.query, cancel), sink);
            }
            R::SearchPastFile(r) => {
                let own = SearchPastFile { query: self.query_within(&r.path.location, &r.query)?, ..r.clone() };
                let (project, asking) = of_version(&r.path);
                return self.forward(&project, own.into(), asking, sink);
            }
            R::ReadRaw(ReadRaw { path }) => return self.read_raw(path, of_version(path).1).map(Answer::ReadRaw),
            R::ReadRawPart(_) => {
                let shard = *self.raw_file_shard.lock();
                let project = shard.and_then(|shard| self.listing.allowances[shard].projects.first());
                (
                    project.ok_or_else(|| Error::Invalid("no file is being read in parts".to_owned()))?.clone(),
                    publishers,
                )
            }

            R::ListDefinitions(r) => (r.place.location().ok_or_else(not_on_a_server)?.project.clone(), nodes),
            R::WhyNotSearched(WhyNotSearched { location })
            | R::HasFile(HasFile { location })
            | R::StatFile(StatFile { location })
            | R::GetSubfolderTotals(GetSubfolderTotals { location })
            | R::CountCodeLines(CountCodeLines { location })
            | R::ListOtherRevisions(ListOtherRevisions { location }) => (location.project.clone(), nodes),
            R::Open(Open { path })
            | R::OpenDocument(OpenDocument { path })
            | R::ReadPassages(ReadPassages { path, .. })
            | R::ListOutlineRows(ListOutlineRows { path, .. })
            | R::Describe(Describe { path, .. }) => of_version(path),

            R::ListRepositories(r) => (r.project.clone(), publishers),
            R::FindRepository(FindRepository { location })
            | R::GetHead(GetHead { location })
            | R::FindPastPath(FindPastPath { location, .. })
            | R::ReadPastText(ReadPastText { location, .. })
            | R::GetLog(GetLog { location, .. })
            | R::CountCommits(CountCommits { location, .. })
            | R::GetCommit(GetCommit { location, .. })
            | R::Blame(Blame { path: PathVersion { location, .. } })
            | R::MapLines(MapLines { location, .. }) => (location.project.clone(), publishers),
        };
        self.forward(&project, request, asking, sink)
    }
}

impl Session {
    /// For a request that needs only the list of projects, and at most a look at some paths.
    pub fn answer_here(&self, request: Request) -> Result<Answer> {
        let session = self.clone();
        let service = self.listing.view().service(Some(Arc::new(move |lookup| session.look_up(&lookup, Vec::new()))));
        service.answer(request, &Cancel::NEVER, &mut |_| ControlFlow::Continue(()))
    }

    fn query_within(&self, location: &Location, query: &Query) -> Result<Query> {
        Ok(self.listing.query_for(self.listing.shard_of(&location.project)?, query)?)
    }

    /// An index holds no binary files, so those come from the publisher.
    fn read_raw(&self, path: &PathVersion, asking: Asking) -> Result<RawFile> {
        let (project, request) = (&path.location.project, ReadRaw { path: path.clone() });
        match self.ask(project, request.clone(), asking) {
            Err(Error::Unavailable(_)) if asking.role == Role::Node => {
                *self.raw_file_shard.lock() = Some(self.listing.shard_of(project)?);
                self.ask(project, request, Asking { role: Role::Publisher, ..asking })
            }
            outcome => outcome,
        }
    }
}
