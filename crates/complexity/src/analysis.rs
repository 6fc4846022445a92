//! Makes a snapshot of a solution.

use std::path::Path;

use rayon::prelude::*;
use sharpsight_semantic::{BodyKind, BodySite, FileId};
use sharpsight_syntax::{Kind, Node, Span, Tree};
use sharpsight_vfs::path;
use sharpsight_workspace::{Control, SourceFile, WorkspaceError};

use crate::big_o::Program;
use crate::duplicates::{self, Token};
use crate::members::{self, Naming};
use crate::snapshot::{
    self, Account, BigO, CloneGroup, Configuration, Halstead, Location, Member, Metric, Occurrence,
    Snapshot, status,
};
use crate::{metrics, steps};

const BUILD_FOLDERS: [&str; 5] = ["bin", "obj", "artifacts", "TestResults", "packages"];
const FOREIGN_FOLDERS: [&str; 5] = [".git", ".vs", ".idea", ".vscode", "node_modules"];

pub struct Options<'a> {
    pub configuration: Configuration,
    /// What paths are relative to.
    pub base: &'a Path,
    /// Only these projects, by their files; all if empty.
    pub projects: Vec<&'a Path>,
    pub keeps: &'a (dyn Fn(&SourceFile) -> bool + Sync),
    /// What in those projects did not load, for the snapshot to record.
    pub not_loaded: Vec<String>,
}

impl<'a> Options<'a> {
    pub fn new(base: &'a Path) -> Self {
        let configuration = Configuration {
            include_evidence: true,
            minimum_duplicate_tokens: 40,
            ..Configuration::default()
        };
        Self { configuration, base, projects: Vec::new(), keeps: &|_| true, not_loaded: Vec::new() }
    }

    fn includes(&self, file: &SourceFile) -> bool {
        let is_in = |folders: &[&str]| {
            file.relative_path.split('/').any(|folder| folders.contains(&folder))
        };
        let is_wanted = if is_in(&BUILD_FOLDERS) {
            self.configuration.include_build_output
        } else {
            self.configuration.include_generated || !file.looks_generated()
        };
        is_wanted
            && !file.is_synthetic
            && file.origin.is_none()
            && !is_in(&FOREIGN_FOLDERS)
            && (self.keeps)(file)
    }
}

/// Turns spans of one file into places.
pub(crate) struct Placer<'t> {
    pub tree: &'t Tree,
    path: String,
    /// After each character that is not ASCII: its end, and how many more bytes than UTF-16 units
    /// there are so far.
    excess: Vec<(u32, usize)>,
}

impl<'t> Placer<'t> {
    fn new(tree: &'t Tree, path: String) -> Self {
        let wide = tree.text().char_indices().filter(|(_, c)| !c.is_ascii());
        let excess = wide.scan(0, |sum, (at, c)| {
            *sum += c.len_utf8() - c.len_utf16();
            Some(((at + c.len_utf8()) as u32, *sum))
        });
        Self { tree, path, excess: excess.collect() }
    }

    pub fn units(&self, offset: u32) -> usize {
        offset as usize
            - self.excess[..self.excess.partition_point(|it| it.0 <= offset)]
                .last()
                .map_or(0, |it| it.1)
    }

    fn location(&self, span: Span) -> Location {
        let [from, to] =
            [span.start, span.end].map(|offset| self.tree.line_index().line_column(offset));
        let (start, file_path) = (self.units(span.start), self.path.clone());
        Location {
            file_path,
            start_line: from.line,
            start_column: from.column,
            end_line: to.line,
            end_column: to.column,
            start,
            length: self.units(span.end) - start,
        }
    }
}

struct Measured<'t> {
    project: usize,
    placer: Placer<'t>,
    file: snapshot::File,
    bodies: Vec<Vec<Token>>,
}

/// A project with several frameworks is read as its newest sees it.
pub fn analyze(
    code: &sharpsight_workspace::Snapshot,
    options: &Options,
    control: &Control,
) -> Result<Snapshot, WorkspaceError> {
    let solution = code.solution();
    let relative = |file: &Path| path::relative(options.base, file);
    let mut projects: Vec<_> = solution
        .projects
        .iter()
        .enumerate()
        .filter(|(_, it)| {
            options.projects.is_empty() || options.projects.contains(&it.path.as_path())
        })
        .collect();
    projects.sort_by_cached_key(|(_, it)| relative(&it.path));
    let mut files = Vec::new();
    for (position, (index, project)) in projects.iter().enumerate() {
        let newest = solution.runnable_compilation(sharpsight_project::ProjectId(*index));
        let id = project
            .compilations
            .iter()
            .find(|&&id| newest.is_some_and(|it| std::ptr::eq(it, solution.compilation(id))));
        let own = id
            .into_iter()
            .flat_map(|id| code.files_of(sharpsight_semantic::CompilationId(id.0 as u32)));
        files.extend(
            own.filter(|&file| options.includes(code.source(file))).map(|file| (position, file)),
        );
    }
    control.report("Costing members");
    let roots = files.par_iter().flat_map_iter(|&(_, file)| {
        code.bodies(file).iter().filter(move |site| {
            matches!(site.kind, BodyKind::Code { .. })
                && members::declaration(code.outline(file), site).is_some()
        })
    });
    let program = Program::new(code, roots.copied().collect(), control)?;
    let measure = |&(project, file): &(usize, FileId)| {
        let reader = Reader::new(
            code,
            &program,
            &options.configuration,
            file,
            relative(&code.source(file).path),
        );
        control.check().map(|()| reader.read(project, file))
    };
    let mut measured = files.par_iter().map(measure).collect::<Result<Vec<_>, _>>()?;
    rayon::spawn({
        let bodies = program.into_bodies();
        move || drop(bodies)
    });
    measured.sort_by(|a, b| (a.project, &a.file.path).cmp(&(b.project, &b.file.path)));
    let paths: Vec<_> = projects.iter().map(|(_, it)| relative(&it.path)).collect();
    let duplicates = find_duplicates(&mut measured, &options.configuration, &paths);
    let mut measured = measured.into_iter().peekable();
    let projects =
        projects.iter().zip(paths).enumerate().map(|(position, ((_, project), path))| {
            let files: Vec<_> =
                std::iter::from_fn(|| measured.next_if(|it| it.project == position))
                    .map(|it| it.file)
                    .collect();
            let duplicate_rate = Metric::percentage(
                files.iter().map(|it| it.duplicate_token_count).sum(),
                files.iter().map(|it| it.normalized_token_count).sum(),
            );
            snapshot::Project {
                name: project.name.clone(),
                path,
                language: "C#".into(),
                files,
                duplicate_rate,
            }
        });
    let entry_point = relative(options.projects.first().copied().unwrap_or(&solution.path));
    Ok(Snapshot {
        schema_version: snapshot::SCHEMA.into(),
        deterministic: true,
        origin: snapshot::Origin {
            kind: "projectAnalysis".into(),
            entry_point: entry_point.clone(),
        },
        configuration: options.configuration.clone(),
        entry_point,
        projects: projects.collect(),
        duplicates,
        quality_gates: Vec::new(),
        not_loaded: options.not_loaded.clone(),
    })
}

fn find_duplicates(
    files: &mut [Measured],
    configuration: &Configuration,
    projects: &[String],
) -> snapshot::Duplicates {
    if !configuration.detect_duplicates {
        return snapshot::Duplicates { duplicate_rate: Metric::of(None), ..Default::default() };
    }
    let (owners, bodies): (Vec<_>, Vec<_>) = files
        .iter()
        .enumerate()
        .flat_map(|(index, file)| file.bodies.iter().map(move |body| (index, &body[..])))
        .unzip();
    let (total, mut counts, mut clone_groups) =
        (bodies.iter().map(|body| body.len()).sum(), vec![0; files.len()], Vec::new());
    for (length, places) in
        duplicates::groups(&bodies, configuration.minimum_duplicate_tokens.max(1))
    {
        let occurrence = |&(body, start): &(usize, usize)| {
            let file = &files[owners[body]];
            let location = file.placer.location(Span::new(
                bodies[body][start].span.start,
                bodies[body][start + length - 1].span.end,
            ));
            Occurrence {
                project_path: projects[file.project].clone(),
                file_path: file.file.path.clone(),
                location,
            }
        };
        let occurrences: Vec<_> = places.iter().map(occurrence).collect();
        if occurrences.iter().all(|it| {
            (it.location.end_line - it.location.start_line + 1) as usize
                >= configuration.minimum_duplicate_lines.unwrap_or(0)
        }) {
            places.iter().for_each(|(body, _)| counts[owners[*body]] += length);
            let (id, tokens) =
                (format!("clone-{:04}", clone_groups.len() + 1), length * places.len());
            clone_groups.push(CloneGroup {
                id,
                normalized_token_count: length,
                occurrence_count: places.len(),
                duplicate_token_count: tokens,
                duplicate_percentage: Metric::percentage(tokens, total),
                occurrences,
            });
        }
    }
    for (Measured { file, bodies, .. }, &count) in files.iter_mut().zip(&counts) {
        (file.normalized_token_count, file.duplicate_token_count) =
            (bodies.iter().map(Vec::len).sum(), count);
        file.duplicate_rate = Metric::percentage(count, file.normalized_token_count);
    }
    let (duplicate_token_count, minimum_tokens, minimum_lines) = (
        counts.iter().sum(),
        configuration.minimum_duplicate_tokens,
        configuration.minimum_duplicate_lines,
    );
    snapshot::Duplicates {
        enabled: true,
        minimum_tokens,
        minimum_lines,
        total_normalized_tokens: total,
        duplicate_token_count,
        duplicate_rate: Metric::percentage(duplicate_token_count, total),
        clone_groups,
    }
}

/// Reads the members of one file.
struct Reader<'a, 't> {
    code: &'t sharpsight_workspace::Snapshot,
    program: &'a Program<'t>,
    configuration: &'a Configuration,
    placer: Placer<'t>,
    tokens: Vec<Span>,
}

impl<'a, 't> Reader<'a, 't> {
    fn new(
        code: &'t sharpsight_workspace::Snapshot,
        program: &'a Program<'t>,
        configuration: &'a Configuration,
        file: FileId,
        path: String,
    ) -> Self {
        Self {
            code,
            program,
            configuration,
            placer: Placer::new(code.outline(file), path),
            tokens: code.outline(file).token_spans(),
        }
    }

    fn read(self, project: usize, file: FileId) -> Measured<'t> {
        let (tree, mut members, mut bodies) = (self.placer.tree, Vec::new(), Vec::new());
        for site in self.code.bodies(file) {
            let Some(declaration) = members::declaration(tree, site) else { continue };
            let Some(naming) = members::name(self.code.model(), site, declaration) else {
                continue;
            };
            let written = members::body_of(declaration);
            let parsed =
                written.filter(|it| it.kind() == Kind::Deferred).map(|it| tree.parse_deferred(it));
            let body = parsed.as_ref().map(Tree::root).or(written);
            members.push(self.member(site, &naming, declaration, body));
            let nested = body
                .into_iter()
                .flat_map(Node::descendants)
                .filter(|&it| members::is_function(it))
                .enumerate();
            members.extend(nested.map(|(index, it)| {
                self.member(
                    site,
                    &members::name_nested(&naming, it, index),
                    it,
                    members::body_of(it),
                )
            }));
            bodies.extend(
                body.filter(|_| self.configuration.detect_duplicates)
                    .map(|body| duplicates::normalize(declaration, body, &self.tokens)),
            );
        }
        members.sort_by_key(|member| member.location.start);
        let file = snapshot::File {
            path: self.placer.path.clone(),
            members,
            duplicate_rate: Metric::of(None),
            ..Default::default()
        };
        Measured { project, placer: self.placer, file, bodies }
    }

    fn member(
        &self,
        site: &BodySite,
        naming: &Naming,
        declaration: Node,
        body: Option<Node>,
    ) -> Member {
        let found = body.map(|body| {
            metrics::measure(
                body,
                &self.tokens,
                self.placer.tree.line_index(),
                &naming.display_name,
            )
        });
        let metric = |part: fn(&metrics::Metrics) -> usize| Metric::of(found.as_ref().map(part));
        let estimate = body.and_then(|body| {
            self.program.estimate(site, members::is_function(declaration).then(|| body.span()))
        });
        let (bound, evidence) =
            steps::evidence(estimate.as_ref(), &self.placer, declaration.span());
        let obstacle = estimate
            .as_ref()
            .map_or(Some("no body"), |it| it.obstacle.as_ref().map(|it| it.what.as_str()));
        Member {
            stable_id: naming.stable_id.clone(),
            display_name: naming.display_name.clone(),
            kind: naming.kind.into(),
            symbol_id: Some(naming.symbol.clone()),
            location: self.placer.location(declaration.span()),
            big_o: BigO {
                status: status(obstacle.is_none()),
                value: obstacle.is_none().then(|| bound.clone()),
                is_unknown: obstacle.is_some(),
            },
            evidence: self.configuration.include_evidence.then_some(evidence),
            cyclomatic_complexity: metric(|it| it.cyclomatic),
            maximum_nesting_depth: metric(|it| it.nesting),
            nloc: metric(|it| it.lines),
            statement_count: metric(|it| it.statements),
            token_count: metric(|it| it.tokens),
            parameter_count: Metric::of(Some(naming.parameters)),
            cognitive_complexity: metric(|it| it.cognitive),
            account: Account {
                name: naming.short.clone(),
                cause: obstacle.map(|what| format!("not costed: {what}")).or_else(|| {
                    estimate.as_ref().filter(|it| !it.cost.is_constant())?.cause.clone()
                }),
                known_part: Some(bound).filter(|bound| obstacle.is_some() && bound != "O(1)"),
                has_loop: found.as_ref().is_some_and(|it| it.has_loop),
                in_test: self.code.solution().compilations[site.place.file.compilation.0 as usize]
                    .is_test_project,
            },
            halstead: found
                .map_or(Halstead { status: status(false), ..Halstead::default() }, |it| {
                    it.halstead
                }),
        }
    }
}
