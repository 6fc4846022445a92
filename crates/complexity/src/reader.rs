//! Measures the members of one file.

use sharpsight_semantic::{BodySite, FileId};
use sharpsight_syntax::{Kind, LineIndex, Node, Span, Tree};

use crate::big_o::{self, Estimate, Program};
use crate::members::{self, Naming};
use crate::metrics::{self, Metrics};
use crate::placer::Placer;
use crate::repeats::{self, Token};
use crate::snapshot::{self, Account, BigO, Configuration, Halstead, Lead, Member, Metric, status};
use crate::steps;

/// A file's part of a snapshot, and what the search for duplicates needs of it.
pub(crate) struct MeasuredFile<'t> {
    pub file: snapshot::File,
    pub placer: Placer<'t>,
    /// The tokens of each body. There are none unless duplicates are wanted.
    pub bodies: Vec<Vec<Token>>,
}

struct Reader<'a> {
    code: &'a sharpsight_workspace::Snapshot,
    program: &'a Program<'a>,
    configuration: &'a Configuration,
    placer: &'a Placer<'a>,
    /// Those of the whole file.
    tokens: &'a [Span],
}

/// `path` is what the snapshot calls the file.
pub(crate) fn read<'t>(
    code: &'t sharpsight_workspace::Snapshot,
    program: &Program,
    configuration: &Configuration,
    file: FileId,
    path: String,
) -> MeasuredFile<'t> {
    let tree = code.outline(file);
    let placer = Placer::new(tree, path.clone());
    let tokens = tree.token_spans();
    let reader = Reader { code, program, configuration, placer: &placer, tokens: &tokens };
    let mut members = Vec::new();
    let mut bodies = Vec::new();
    for site in code.bodies(file) {
        let Some(declaration) = members::declaration(tree, site) else { continue };
        let Some(naming) = members::name(code.model(), site, declaration) else { continue };
        // An outline skips the text of most bodies.
        let written = members::body_of(declaration);
        let skipped = written.filter(|body| body.kind() == Kind::Deferred);
        let parsed = skipped.map(|body| tree.parse_deferred(body));
        let body = parsed.as_ref().map(Tree::root).or(written);
        let outer = members.len();
        members.push(reader.member(site, &naming, declaration, body));

        let Some(body) = body else { continue };
        let functions = body.descendants().filter(|&node| members::is_function(node));
        for (index, function) in functions.enumerate() {
            let nested = members::name_nested(&naming, function, index);
            let mut member = reader.member(site, &nested, function, members::body_of(function));
            // The member around it has the leads of a function that it runs.
            let told = &members[outer].account.leads;
            member.account.leads.retain(|lead| !told.iter().any(|it| it.line == lead.line));
            members.push(member);
        }
        if configuration.detect_duplicates {
            bodies.push(repeats::normalize(declaration, body, &tokens));
        }
    }
    members.sort_by_key(|member| member.location.start);
    let file =
        snapshot::File { path, members, duplicate_rate: Metric::of(None), ..Default::default() };
    MeasuredFile { file, placer, bodies }
}

impl Reader<'_> {
    /// `declaration` is that of the site's member, or of a lambda or local function in it.
    fn member(
        &self,
        site: &BodySite,
        naming: &Naming,
        declaration: Node,
        body: Option<Node>,
    ) -> Member {
        let lines = self.placer.tree.line_index();
        let mut measured = None;
        let mut estimate = None;
        if let Some(body) = body {
            measured = Some(metrics::measure(body, self.tokens, lines, &naming.display_name));
            let nested = if members::is_function(declaration) { Some(body.span()) } else { None };
            estimate = self.program.estimate(site, nested);
        }
        let (bound, evidence) = steps::evidence(estimate.as_ref(), self.placer, declaration.span());
        let is_known = estimate.as_ref().is_some_and(|estimate| estimate.obstacle.is_none());
        let (value, known_part) = match bound {
            whole if is_known => (Some(whole), None),
            part if part != "O(1)" => (None, Some(part)),
            _ => (None, None),
        };
        let compilation =
            &self.code.solution().compilations[site.place.file.compilation.0 as usize];
        let metric = |part: fn(&Metrics) -> usize| Metric::of(measured.as_ref().map(part));
        Member {
            stable_id: naming.stable_id.clone(),
            display_name: naming.display_name.clone(),
            kind: naming.kind.into(),
            symbol_id: Some(naming.symbol.clone()),
            location: self.placer.location(declaration.span()),
            big_o: BigO { status: status(is_known), value, is_unknown: !is_known },
            evidence: if self.configuration.include_evidence { Some(evidence) } else { None },
            cyclomatic_complexity: metric(|it| it.cyclomatic),
            maximum_nesting_depth: metric(|it| it.nesting),
            nloc: metric(|it| it.lines),
            statement_count: metric(|it| it.statements),
            token_count: metric(|it| it.tokens),
            parameter_count: Metric::of(Some(naming.parameters)),
            cognitive_complexity: metric(|it| it.cognitive),
            account: Account {
                name: naming.short.clone(),
                own_growth: estimate.as_ref().map(|it| it.own_growth).unwrap_or_default(),
                leads: leads(estimate.as_ref().map_or(&[], |it| &it.leads), lines, naming),
                cause: cause(estimate),
                known_part,
                has_loop: measured.as_ref().is_some_and(|it| it.has_loop),
                in_test: compilation.is_test_project,
            },
            halstead: match measured {
                Some(measured) => measured.halstead,
                None => Halstead { status: status(false), ..Halstead::default() },
            },
        }
    }
}

/// A migration runs once, so its leads rank as if their data were two scales smaller.
const MIGRATION_PENALTY: usize = 8;

/// Whether a member's namespace or type is named for migrations.
fn is_in_migration(naming: &Naming) -> bool {
    let name = naming.symbol.split('(').next().unwrap_or_default();
    name.rsplit_once('.').is_some_and(|(container, _)| container.contains("Migration"))
}

/// The most pressing come first, and a line has one at most.
fn leads(found: &[big_o::Lead], lines: &LineIndex, naming: &Naming) -> Vec<Lead> {
    let penalty = if is_in_migration(naming) { MIGRATION_PENALTY } else { 0 };
    let mut leads = Vec::new();
    for lead in found {
        let ((kind, _, mend), line) = (lead.kind.describe(), lines.line(lead.span.start));
        let rank = lead.rank() + penalty;
        leads.push(Lead { kind, line, finding: lead.finding.clone(), mend, rank });
    }
    leads.sort_by_key(|lead| (lead.line, lead.rank));
    leads.dedup_by_key(|lead| lead.line);
    leads.sort_by_key(|lead| lead.rank);
    leads
}

/// What could not be costed, or else what costs most. A constant cost has no cause.
fn cause(estimate: Option<Estimate>) -> Option<String> {
    let Some(estimate) = estimate else { return Some("not costed: no body".to_owned()) };
    match estimate.obstacle {
        Some(obstacle) => Some(format!("not costed: {}", obstacle.what)),
        None if estimate.cost.is_constant() => None,
        None => estimate.cause,
    }
}
