//! Turns the repeats among all bodies into a snapshot's clone groups and rates.

use sharpsight_syntax::Span;

use crate::reader::MeasuredFile;
use crate::repeats::{self, Repeat, Start};
use crate::snapshot::{CloneGroup, Configuration, Duplicates, Metric, Occurrence};

/// A file, with the path of its project.
pub(crate) struct ProjectFile<'a, 't> {
    pub project: &'a str,
    pub measured: &'a mut MeasuredFile<'t>,
}

/// Also fills in each file's own counts.
pub(crate) fn find(mut files: Vec<ProjectFile>, configuration: &Configuration) -> Duplicates {
    if !configuration.detect_duplicates {
        return Duplicates { duplicate_rate: Metric::of(None), ..Duplicates::default() };
    }
    let mut bodies = Vec::new();
    // The position of each body's file.
    let mut owners = Vec::new();
    for (position, file) in files.iter().enumerate() {
        for body in &file.measured.bodies {
            bodies.push(body.as_slice());
            owners.push(position);
        }
    }
    let total = bodies.iter().map(|body| body.len()).sum();
    let minimum_lines = configuration.minimum_duplicate_lines;
    let is_long_enough = |Occurrence { location, .. }: &Occurrence| {
        (location.end_line - location.start_line + 1) as usize >= minimum_lines.unwrap_or(0)
    };

    let mut clone_groups = Vec::new();
    let mut duplicated_in_file = vec![0; files.len()];
    let minimum_tokens = configuration.minimum_duplicate_tokens;
    for Repeat { length, starts } in repeats::find(&bodies, minimum_tokens.max(1)) {
        let occurrence = |start: &Start| {
            let ProjectFile { project, measured } = &files[owners[start.body]];
            let run = &bodies[start.body][start.token..][..length];
            let span = Span::new(run[0].span.start, run[length - 1].span.end);
            Occurrence {
                project_path: (*project).to_owned(),
                file_path: measured.file.path.clone(),
                location: measured.placer.location(span),
            }
        };
        let occurrences: Vec<_> = starts.iter().map(occurrence).collect();
        if !occurrences.iter().all(is_long_enough) {
            continue;
        }
        for start in &starts {
            duplicated_in_file[owners[start.body]] += length;
        }
        let duplicate_token_count = length * starts.len();
        clone_groups.push(CloneGroup {
            id: format!("clone-{:04}", clone_groups.len() + 1),
            normalized_token_count: length,
            occurrence_count: starts.len(),
            duplicate_token_count,
            duplicate_percentage: Metric::percentage(duplicate_token_count, total),
            occurrences,
        });
    }

    for (ProjectFile { measured, .. }, &duplicated) in files.iter_mut().zip(&duplicated_in_file) {
        let tokens = measured.bodies.iter().map(Vec::len).sum();
        measured.file.normalized_token_count = tokens;
        measured.file.duplicate_token_count = duplicated;
        measured.file.duplicate_rate = Metric::percentage(duplicated, tokens);
    }
    let duplicate_token_count = duplicated_in_file.iter().sum();
    Duplicates {
        enabled: true,
        minimum_tokens,
        minimum_lines,
        total_normalized_tokens: total,
        duplicate_token_count,
        duplicate_rate: Metric::percentage(duplicate_token_count, total),
        clone_groups,
    }
}
