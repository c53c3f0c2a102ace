//! Puts each request to a view.

use std::collections::HashMap;
use std::path::Path;
use std::time::Instant;

use symtrail_languages::LANGUAGES;
use symtrail_protocol::*;
use symtrail_resolve::Enough;

use super::Call;
use crate::history::commit_id;
use crate::view::View;

impl Call<'_, '_> {
    pub(super) fn answer(&mut self, request: Request) -> Result<Answer> {
        // One name stands for the request and its answer, so they cannot be mismatched. Each arm calls its request `r`.
        macro_rules! answers {
            ($r:ident; $($name:ident => $answer:expr,)*) => {
                match request { $(#[allow(unused_variables)] Request::$name($r) => Answer::$name($answer),)* }
            };
        }
        Ok(answers! { r;
            GetIndexInfo => self.index_info()?,
            SelectProjects => self.select_projects(&r.names, r.query.as_ref())?,
            LocatePath => self.locate_path(&r)?,
            LocateWorkingFolder => self.locate_working_folder(&r.projects)?,
            NormalizePath => self.normalized(r.location)?,
            WhyNotSearched => self.view_at(&r.location)?.why_not_searched(&r.location)?,
            GetFolders => self.folders(&r.project)?,
            AddFolder => self.add_folder(Path::new(&r.folder))?,
            LocateFile => self.locate_file(r.path)?,
            ReadText => self.read_text(r.path)?,

            CheckQuery => drop(self.settings()?.projects_admitted(&r.query, Vec::new())?),
            Search => self.search(&r)?,
            SearchOverview => self.search_overview(&r)?,
            SearchFile => {
                let Location { project, path } = &r.location;
                self.view_of(project)?.search_file(&r.query, project, path, &r.page)?
            },
            SearchPastFile => self.search_past_file(&r)?,
            SearchAll => self.search_all(&r)?,
            LocatePlaces => self.view(&r.projects)?.locate_places(&r.places, &r.projects)?,
            Grep => self.grep(&r.request)?,
            GetShortlist => self.shortlist(&r)?,

            Complete => self.view(&r.projects)?.complete(r.kind, &r.prefix, &r.projects, r.most)?,
            Respell => self.view(&r.projects)?.respell(r.kind, &r.word, &r.projects, r.most)?,
            FindFiles => self.view(&r.projects)?.find_files(&r.letters, &r.projects, r.most)?,
            ListLanguages => self.view(&r.projects)?.languages(&r.projects)?,
            GetSample => self.view(&r.projects)?.sample(&r.projects)?,

            Navigate => self.view_across(&r.target, &r.projects)?.navigate_until(&r, None)?,
            NavigateFirst => self.navigate_first(r)?,
            ListDefinitions => {
                let view = self.view_for(Some(&r.place), &r.projects)?;
                view.outline(&r.place, &r.projects, &mut |found| (self.sink)(Part::Definitions(found)))?
            },
            GetRecord => self.view_for(r.target.file(), &r.projects)?.record(&r.target, &r.projects)?,
            GetCalls => self.view_across(&r.target, &r.projects)?.calls(&r)?,
            FindPaths => self.view_across(&r.from, &r.projects)?.paths(&r)?,
            GetHierarchy => self.view_across(&r.target, &r.projects)?.hierarchy(&r.target, &r.projects)?,
            GetFlow => self.view_for(r.target.file(), &r.projects)?.flow(&r.target, &r.projects)?,
            GetHighlights => self.view_for(r.target.file(), &r.projects)?.highlights(&r.target, &r.projects)?,
            ListImports => self.view_for(Some(&r.file), &r.projects)?.imports(&r.file, &r.projects)?,
            MarkNames => self.view_at(&r.location)?.name_marks(&r.location, &r.lines)?,

            Open => self.open(&r.path)?.content,
            HasFile => self.view_at(&r.location)?.has_file(&r.location)?,
            StatFile => {
                let view = self.view_at(&r.location)?;
                FileStat { entry: view.file_entry(&r.location)?, unchanged_since: view.unchanged_since(&r.location)? }
            },
            ReadRaw => self.read_raw(&r.path)?,
            ReadRawPart => self.read_raw_part(r.offset)?,
            GetSubfolderTotals => self.view_at(&r.location)?.subfolder_totals(&r.location)?,
            GetProjectTotals => self.view_of(&r.project)?.project_totals(&r.project)?,
            CountCodeLines => self.view_at(&r.location)?.lines_of_code(&r.location)?,
            ListOtherRevisions => {
                let settings = self.settings()?;
                let revisions = settings.projects_of(&[settings.source_name(&r.location.project)]);
                self.view(&revisions)?.other_revisions(&r.location)?
            },

            OpenDocument => self.if_document(&r.path, |document| Ok(document.info()))?,
            ReadPassages => self.read_passages(&r)?,
            ListOutlineRows => self.if_document(&r.path, |document| document.outline_rows(r.most))?.unwrap_or_default(),
            Describe => self.if_document(&r.path, |document| document.describe(&r.line))?.unwrap_or_default(),
            Tokenize => r.lines.iter().map(|line| LANGUAGES.tokens(r.language, line).collect()).collect(),

            FindRepository => self.with_history(&r.location, |history| Ok(history.top().to_vec()))?,
            ListRepositories => self.view_of(&r.project)?.repository_folders(&r.project)?,
            GetHead => self.with_history(&r.location, |history| history.start())?.as_ref().map(commit_id),
            FindPastPath => self.find_past_path(&r)?,
            ReadPastText => self.with_history(&r.location, |it| it.text(&self.past_node(it, &r.location, &r.past)?))?,
            GetLog => self.with_history(&r.location, |it| it.log(r.revision.as_deref(), r.rows, r.with_files))?,
            FindCommits => self.find_commits(&r)?,
            CountCommits => self.with_history(&r.location, |history| history.commit_count(r.is_folder))?,
            GetCommit => self.commit(&r)?,
            Blame => self.blame(&r.path)?,
            MapLines => self.with_history(&r.location, |history| history.line_numbers_at(&r.revision))?,

            GetProgress => self.progress(),
            GetIndexStatus => Some(self.view(&[])?).filter(View::is_unrestricted).map(|view| view.index_status()),
            ListProjectSummaries => self.view(&self.settings()?.project_names())?.summaries()?,
            GetFreshness => self.freshness(r.projects)?,
            GetStatus => self.status(&r.names)?,
            GetClusterStatus => ClusterStatus::default(),

            LookUp => self.view(&r.projects)?.look_up(&r.lookup, &r.projects)?,
            GetHierarchyOf => self.view_across(&r.subject, &r.projects)?.hierarchy_of(&r.subject, &r.projects)?,
            GetFlowAt => self.view_for(r.position.file(), &[])?.flow_at(&r.position)?,

            UpdateIndex => self.update_index(r)?,
            RemoveProjects => self.remove_projects(&r.names)?,
            VerifyIndex => self.verify_index()?,
        })
    }

    pub(super) fn view_at(&self, location: &Location) -> Result<View> {
        self.view_of(&location.project)
    }

    /// As [`Self::view_for`], with the projects that an import may lead into up to date too.
    fn view_across(&self, target: &Target, projects: &[String]) -> Result<View> {
        let view = self.view_for(target.file(), projects)?;
        let neighbours = view.neighbours(target, projects);
        if target.file().is_some() && neighbours.len() > 1 { self.view(&neighbours) } else { Ok(view) }
    }

    /// A view for a question about a file, or else about `projects`.
    fn view_for(&self, file: Option<&TargetFile>, projects: &[String]) -> Result<View> {
        file.and_then(TargetFile::location).map_or_else(|| self.view(projects), |location| self.view_at(location))
    }

    fn navigate_first(&self, NavigateFirst { request, enough, patience }: NavigateFirst) -> Result<Navigation> {
        let view = self.view_across(&request.target, &request.projects)?;
        let enough = Enough { rows: enough, by: patience.and_then(|patience| Instant::now().checked_add(patience)) };
        Ok(view.navigate_until(&request, Some(enough))?)
    }

    fn search(&self, Search { query, projects, page }: &Search) -> Result<SearchPage> {
        let view = self.view(projects)?;
        with_notes(view.search_page(query, projects, page)?, &view, query, projects)
    }

    fn search_overview(&self, SearchOverview { query, projects, page }: &SearchOverview) -> Result<Overview> {
        let view = self.view(projects)?;
        let overview = view.search_overview(query, projects, page)?;
        Ok(Overview { page: with_notes(overview.page, &view, query, projects)?, ..overview })
    }

    fn search_all(&mut self, SearchAll { query, projects, ranks_lines }: &SearchAll) -> Result<Ending> {
        let view = self.view(projects)?;
        self.stream_files(
            |sink| view.search_all(query, projects, *ranks_lines, sink),
            || view.empty_search_notes(query, projects),
        )
    }

    fn grep(&mut self, request: &GrepRequest) -> Result<Ending> {
        let view = self.view(&Vec::from_iter(request.within.iter().map(|place| place.location.project.clone())))?;
        self.stream_files(|sink| view.grep(request, sink), || view.empty_grep_notes(request))
    }

    fn shortlist(&mut self, GetShortlist { folder, lookup, builds_index }: &GetShortlist) -> Result<Shortlist> {
        let (engine, settings) = (self.local()?.engine.clone(), self.settings()?);
        let folder = self.working_folder().unwrap_or(Path::new("")).join(folder);
        match settings.unindexed_work_tree(&folder) {
            Some(_) if !builds_index => return Ok(Shortlist::NotIndexedYet),
            tree => self.adopt(tree)?,
        }
        let settings = self.settings()?;
        let Some(location) = settings.locate_on_disk(&folder, &settings.project_names()) else {
            return Ok(Shortlist::NoProject);
        };
        if !builds_index && !engine.stored_view(&settings, &[])?.is_indexed(&location.project) {
            return Ok(Shortlist::NotIndexedYet);
        }
        let Some(lookup) = lookup else { return Ok(Shortlist::Everything) };
        Ok(self.view_at(&location)?.shortlist(&location, lookup)?)
    }

    fn stream_files(
        &mut self,
        search: impl FnOnce(&mut Sink<FileMatch>) -> crate::error::Result<Vec<Warning>>,
        notes_if_empty: impl FnOnce() -> crate::error::Result<Vec<Warning>>,
    ) -> Result<Ending> {
        let mut is_empty = true;
        let incomplete = search(&mut |file| {
            is_empty = false;
            (self.sink)(Part::File(file))
        })?;
        Ok(Ending { incomplete, notes: if is_empty { notes_if_empty()? } else { Vec::new() } })
    }

    fn freshness(&self, projects: Vec<String>) -> Result<HashMap<String, Freshness>> {
        let view = self.view(&projects)?;
        projects.into_iter().map(|name| Ok((name.clone(), view.freshness(&name)?))).collect()
    }
}

fn with_notes(page: SearchPage, view: &View, query: &Query, projects: &[String]) -> Result<SearchPage> {
    let notes = if page.total_files == 0 { view.empty_search_notes(query, projects)? } else { Vec::new() };
    Ok(SearchPage { notes, ..page })
}
