//! How the projects and the shards stand. A shard that does not answer is shown as such, and fails none of these.

use std::collections::HashMap;

use symtrail_protocol::*;

use super::session::{Gathered, Session, typed};

impl Session {
    pub fn index_info(&self) -> Result<IndexInfo> {
        let info = typed::<GetIndexInfo>(self.answer_here(GetIndexInfo {}.into())?)?;
        let is_in_trouble = |shard: &ShardStatus| shard.replicas == 0 || shard.problem.is_some();
        let has_called_roll = |shard: &ShardStatus| self.known.attendance.contains_key(&shard.name);
        let shards = self.cluster_status().shards.into_iter().filter(is_in_trouble).filter(has_called_roll);
        let in_trouble = info.projects.len().min(info.in_trouble + shards.map(|shard| shard.projects).sum::<usize>());
        Ok(IndexInfo { in_trouble, is_failing: !self.front.cluster.bus.is_connected(), ..info })
    }

    pub fn index_status(&self) -> Option<IndexStatus> {
        self.listing.is_unrestricted().then(|| self.map.directory.index_status())
    }

    pub fn cluster_status(&self) -> ClusterStatus {
        let shown = self.map.shards.iter().zip(self.listing.allowances.iter().map(|it| &it.projects));
        let shards = shown.filter(|(_, projects)| self.listing.is_unrestricted() || !projects.is_empty()).map(
            |(shard, projects)| {
                let attendance = self.known.attendance.get(&shard.name).cloned().unwrap_or_default();
                ShardStatus {
                    name: shard.name.clone(),
                    projects: projects.len(),
                    commit: shard.commit(),
                    published: shard.published,
                    replicas: attendance.nodes.len(),
                    lag_seconds: attendance.nodes.iter().min().map_or(0, |commit| shard.lag_of(*commit).as_secs()),
                    has_publisher: attendance.has_publisher,
                    problem: attendance.staleness(shard).map(str::to_owned),
                }
            },
        );
        // The cause may name a shard, or where the store is.
        let withhold = |cause: &String| {
            if self.listing.is_unrestricted() { cause.clone() } else { "the server's log says why".to_owned() }
        };
        ClusterStatus { shards: shards.collect(), store_problem: self.known.store_problem.as_ref().map(withhold) }
    }

    pub fn summaries(&self, cancel: &Cancel) -> Result<Vec<ProjectSummary>> {
        let gathered = self.gather_over(&self.listing.select(&[])?, cancel, |_| ListProjectSummaries {})?;
        let mut all = with_lost(gathered, |name, cause| ProjectSummary {
            name,
            files: None,
            bytes: 0,
            updated: None,
            is_updating: false,
            scan_error: Some(cause),
        });
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(all)
    }

    pub fn freshness(&self, projects: &[String], cancel: &Cancel) -> Result<HashMap<String, Freshness>> {
        let gathered = self.gather_over(projects, cancel, |projects| GetFreshness { projects })?;
        let all = with_lost(gathered, |project, cause| {
            let warning = Some(Warning::ProjectUnreadable { project: project.clone(), cause: cause.clone() });
            (
                project,
                Freshness {
                    warning,
                    updated: None,
                    is_updating: false,
                    scan_error: Some(cause),
                    unread: 0,
                    fetch: None,
                },
            )
        });
        Ok(all.into_iter().collect())
    }

    pub fn status(&self, names: &[String], cancel: &Cancel) -> Result<StatusReport> {
        let Gathered { answers, lost, remarks } =
            self.gather_over(&self.listing.select(names)?, cancel, |names| GetStatus { names })?;
        let answers = answers.into_iter().map(|(share, report)| (share, report.projects)).collect();
        let mut projects = with_lost(Gathered { answers, lost, remarks }, |project, cause| {
            let problem = Some(Warning::ProjectUnreadable { project: project.clone(), cause }.to_string());
            ProjectStatus { project, problem, ..ProjectStatus::default() }
        });
        projects.sort_by(|a, b| a.project.cmp(&b.project));
        Ok(StatusReport { index: self.index_status(), projects })
    }

    pub fn project_totals(&self, project: &String, cancel: &Cancel) -> Result<Option<FolderTotals>> {
        let gathered =
            self.gather_over(std::slice::from_ref(project), cancel, |_| GetProjectTotals { project: project.clone() })?;
        Ok(gathered.into_answers().next().flatten())
    }
}

/// The rows of all answers, and one that `stand_in` makes from the name and the cause for each project that was lost.
fn with_lost<T>(mut gathered: Gathered<impl IntoIterator<Item = T>>, stand_in: impl Fn(String, String) -> T) -> Vec<T> {
    let lost = std::mem::take(&mut gathered.lost).into_iter();
    let lost = lost.flat_map(|(share, cause)| share.projects.into_iter().map(move |project| (project, cause.clone())));
    gathered.into_answers().flatten().chain(lost.map(|(project, cause)| stand_in(project, cause))).collect()
}
