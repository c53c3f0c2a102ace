//! Navigation. A position goes to the shard of its project, and a name to the shards of all that are asked. Either may
//! look into the other shards meanwhile.

use symtrail_engine::{flow_by_steps, hierarchy_by_steps};
use symtrail_protocol::*;

use super::session::{Asking, Gathered, Session, Share};
use super::warnings::merged;

impl Session {
    /// `request` gets the projects that its shard should ask.
    pub fn about<R: Ask>(
        &self,
        file: Option<&TargetFile>,
        projects: &[String],
        cancel: &Cancel,
        request: impl Fn(Vec<String>) -> R,
    ) -> Result<Gathered<R::Answer>> {
        let shares = self.shares(projects)?;
        let Some(file) = file else {
            let scope = self.open_scope(shares.clone(), None);
            let asking = Asking { scope: scope.as_ref(), ..Asking::nodes(cancel) };
            return self.gather(shares, asking, |share| Ok(request(share.projects.clone())));
        };
        let project = &file.location().ok_or_else(not_on_a_server)?.project;
        let shard = self.listing.shard_of(project)?;
        let own =
            shares.into_iter().find(|share| share.shard == shard).unwrap_or(Share { shard, projects: Vec::new() });
        let scope = self.open_scope(self.all_shares(), Some(shard));
        let answer = self.ask(
            project,
            request(own.projects.clone()),
            Asking { scope: scope.as_ref(), ..Asking::nodes(cancel) },
        )?;
        Ok(Gathered { answers: vec![(own, answer)], ..self.nothing_gathered(&[]) })
    }

    pub fn navigate(&self, request: &Navigate, cancel: &Cancel) -> Result<Navigation> {
        let own = |projects| with_projects(request, projects);
        Ok(merge(self.about(request.target.file(), &request.projects, cancel, own)?, request))
    }

    pub fn navigate_first(
        &self,
        &NavigateFirst { ref request, enough, patience }: &NavigateFirst,
        cancel: &Cancel,
    ) -> Result<Navigation> {
        let own = |projects| NavigateFirst { request: with_projects(request, projects), enough, patience };
        Ok(merge(self.about(request.target.file(), &request.projects, cancel, own)?, request))
    }

    pub fn calls(
        &self,
        &GetCalls { question, ref target, ref projects, ref options }: &GetCalls,
        cancel: &Cancel,
    ) -> Result<CallLevel> {
        let own = |projects| GetCalls { question, target: target.clone(), projects, options: options.clone() };
        let gathered = self.about(target.file(), projects, cancel, own)?;
        let (mut level, gaps, mut remarks) = (CallLevel::default(), gathered.gaps(), Vec::new());
        for answer in gathered.into_answers() {
            level.calls.extend(answer.calls);
            level.has_more |= answer.has_more;
            remarks.push(answer.remarks);
        }
        if remarks.len() > 1 {
            level.put_in_order(question);
        }
        Ok(CallLevel { remarks: joined(remarks, gaps), ..level })
    }

    pub fn paths(&self, FindPaths { from, to, projects, options }: &FindPaths, cancel: &Cancel) -> Result<CallPaths> {
        let own = |projects| FindPaths { from: from.clone(), to: to.clone(), projects, options: options.clone() };
        let gathered = self.about(from.file(), projects, cancel, own)?;
        let gaps = gathered.gaps();
        let (chains, remarks): (Vec<_>, _) = gathered.into_answers().map(|paths| (paths.chains, paths.remarks)).unzip();
        let mut paths = CallPaths { chains: chains.concat(), remarks: joined(remarks, gaps) };
        paths.keep_shortest();
        paths.chains.sort_by_key(|chain| chain.functions.first().map(|first| first.project.clone()));
        // A shard that found no chain has said that there is none, which it can know only for itself.
        if !paths.chains.is_empty() || !paths.remarks.incomplete.is_empty() {
            paths.remarks.notes.retain(|note| !matches!(note, Warning::NoPath { .. }));
        }
        Ok(paths)
    }

    pub fn record(
        &self,
        GetRecord { target, projects }: &GetRecord,
        cancel: &Cancel,
    ) -> Result<(Option<RecordCard>, Vec<Warning>)> {
        let gathered =
            self.about(target.file(), projects, cancel, |projects| GetRecord { target: target.clone(), projects })?;
        let gaps = gathered.gaps();
        let (cards, incomplete): (Vec<_>, Vec<_>) = gathered.into_answers().unzip();
        let card = cards.into_iter().flatten().min_by_key(|card| card.chain.last().map(|it| it.project.clone()));
        Ok((card, merged(gaps.into_iter().chain(incomplete.concat()))))
    }

    pub fn hierarchy(
        &self,
        GetHierarchy { target, projects }: &GetHierarchy,
        cancel: &Cancel,
    ) -> Result<TypeHierarchy> {
        let definitions = |target: &Target| self.definitions(target, projects, cancel);
        hierarchy_by_steps(target, definitions, |subject| self.hierarchy_of(subject, projects, cancel))
    }

    pub fn hierarchy_of(&self, subject: &Target, projects: &[String], cancel: &Cancel) -> Result<TypeHierarchy> {
        let own = |projects| GetHierarchyOf { subject: subject.clone(), projects };
        let mut gathered = self.about(subject.file(), projects, cancel, own)?;
        let remarks = gathered.answers.iter_mut().map(|(_, answer)| std::mem::take(&mut answer.others)).collect();
        let others = joined(remarks, gathered.gaps());
        let first_project =
            |it: &TypeHierarchy| it.members.iter().find_map(|it| Some(it.definition.as_ref()?.project.clone()));
        let first = gathered.into_answers().filter(|answer| !answer.members.is_empty()).min_by_key(first_project);
        Ok(TypeHierarchy { others, ..first.unwrap_or_default() })
    }

    pub fn flow(&self, GetFlow { target, projects }: &GetFlow, cancel: &Cancel) -> Result<(Option<Flow>, Navigation)> {
        let definitions = |target: &Target| self.definitions(target, projects, cancel);
        flow_by_steps(target, definitions, |position| self.flow_at(position, cancel))
    }

    pub fn flow_at(&self, position: &Target, cancel: &Cancel) -> Result<(Option<Flow>, Navigation)> {
        let gathered = self.about(position.file(), &[], cancel, |_| GetFlowAt { position: position.clone() })?;
        Ok(gathered.into_answers().next().unwrap_or_default())
    }

    fn definitions(&self, target: &Target, projects: &[String], cancel: &Cancel) -> Result<Navigation> {
        self.navigate(&Navigate::new(Question::Def, target.clone(), projects.to_vec()), cancel)
    }
}

pub fn not_on_a_server() -> Error {
    Error::Invalid("a server answers only about the files of its projects".to_owned())
}

fn with_projects(
    &Navigate { question, ref target, most, ref options, .. }: &Navigate,
    projects: Vec<String>,
) -> Navigate {
    Navigate { question, target: target.clone(), projects, most, options: options.clone() }
}

/// All that several answers hold, one after another.
fn joined(answers: Vec<Navigation>, gaps: Vec<Warning>) -> Navigation {
    let mut all = Navigation { incomplete: gaps, ..Navigation::default() };
    for answer in answers {
        all.subject = all.subject.max(answer.subject);
        all.results.extend(answer.results);
        all.left_out += answer.left_out;
        all.first_unknown = all.first_unknown.into_iter().chain(answer.first_unknown).min();
        all.holds_function |= answer.holds_function;
        all.notes.extend(answer.notes);
        all.incomplete.extend(answer.incomplete);
    }
    Navigation { notes: merged(all.notes), incomplete: merged(all.incomplete), ..all }
}

fn merge(gathered: Gathered<Navigation>, request: &Navigate) -> Navigation {
    let gaps = gathered.gaps();
    let mut answers = Vec::from_iter(gathered.into_answers());
    if answers.len() == 1 && gaps.is_empty() {
        return answers.remove(0);
    }
    let with_rows = answers.iter().filter(|answer| !answer.results.is_empty() || answer.has_more()).count();
    let mut all = joined(answers, gaps);
    if let Target::Name(name) = &request.target {
        all.subject.clone_from(name);
    }
    if with_rows > 1 {
        all.put_in_order(request.most);
    }

    // Each shard that found nothing has said why. That stands only if no shard found anything, or was missed.
    let reason = |warning: &Warning| match warning {
        Warning::Empty { reason, .. } => Some(*reason),
        Warning::EmptyAfterFilters => Some(EmptyReason::NotUsed),
        _ => None,
    };
    let best = all.notes.iter().chain(&all.incomplete).filter_map(reason).min();
    let is_whole = all.incomplete.iter().all(|warning| reason(warning).is_some());
    let stands = |warning: &Warning| match warning {
        Warning::UnknownEncoding { .. } | Warning::InvalidBytes { .. } | Warning::NoCtags { .. } => with_rows == 0,
        _ => reason(warning).is_none_or(|own| with_rows == 0 && all.left_out == 0 && is_whole && Some(own) == best),
    };
    all.notes.retain(stands);
    all.incomplete.retain(stands);
    all
}
