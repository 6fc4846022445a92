//! A report in one HTML file, with a treemap of the files and a sortable table of the members.

use std::fmt::Write;

use crate::growth::Factor;
use crate::snapshot::{File, Metric, Snapshot};

const MAX_ROWS: usize = 5_000;
/// Each with the least growth that it stands for, and its name.
const SHADES: [(f64, &str); 4] =
    [(0.0, "below linear"), (1.0, "linear"), (2.0, "quadratic"), (3.0, "cubic or worse")];
const PAGE: (f64, f64) = (1200.0, 420.0);

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn shade(growth: Option<Factor>) -> usize {
    SHADES.iter().rposition(|(degree, _)| growth >= Some(Factor::power(*degree))).unwrap_or(0)
}

/// Halves the files by their lines, and the box across its longer side.
fn tile(files: &[(&File, f64)], [x, y, width, height]: [f64; 4], out: &mut String) {
    let total: f64 = files.iter().map(|it| it.1).sum();
    if let [(file, lines)] = files {
        let worst = file.members.iter().max_by_key(|it| it.growth());
        let title = worst
            .map(|it| {
                format!(
                    "{}: {lines} lines; worst is {}, {}",
                    file.path,
                    it.display_name,
                    it.verdict()
                )
            })
            .unwrap_or_default();
        let [left, top, width, height] =
            [x / PAGE.0, y / PAGE.1, width / PAGE.0, height / PAGE.1].map(|part| part * 100.0);
        let name = file
            .path
            .rsplit('/')
            .next()
            .filter(|_| width > 4.0 && height > 4.0)
            .unwrap_or_default();
        let class = shade(worst.and_then(|it| it.growth()));
        _ = write!(
            out,
            r#"<div class="s{class}" style="left:{left:.2}%;top:{top:.2}%;width:{width:.2}%;height:{height:.2}%" title="{}" data-file="{}">{}</div>"#,
            escaped(&title),
            escaped(&file.path),
            escaped(name)
        );
    } else if !files.is_empty() {
        let sums =
            files.iter().scan(0.0, |sum, it| Some(std::mem::replace(sum, *sum + it.1) + it.1));
        let (first, second) = files
            .split_at(sums.take_while(|&sum| sum <= total / 2.0).count().clamp(1, files.len() - 1));
        let share = first.iter().map(|it| it.1).sum::<f64>() / total;
        let (across, down) =
            if width > height { (width * share, 0.0) } else { (0.0, height * share) };
        tile(
            first,
            [
                x,
                y,
                if down == 0.0 { across } else { width },
                if down == 0.0 { height } else { down },
            ],
            out,
        );
        tile(second, [x + across, y + down, width - across, height - down], out);
    }
}

pub fn html(snapshot: &Snapshot) -> String {
    let files = snapshot.projects.iter().flat_map(|project| &project.files);
    let mut files: Vec<_> = files
        .map(|file| (file, file.members.iter().filter_map(|it| it.nloc.value).sum::<f64>()))
        .filter(|it| it.1 > 0.0)
        .collect();
    files.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (ranking, mut map, mut rows) = (snapshot.ranking(), String::new(), String::new());
    tile(&files, [0.0, 0.0, PAGE.0, PAGE.1], &mut map);
    for (rank, (_, it)) in ranking.iter().take(MAX_ROWS).enumerate() {
        let number = |metric: &Metric| {
            format!(r#"<td data-key="{0}">{0}</td>"#, metric.value.unwrap_or(0.0))
        };
        let numbers = [
            &it.cognitive_complexity,
            &it.cyclomatic_complexity,
            &it.maximum_nesting_depth,
            &it.nloc,
        ]
        .map(number)
        .concat();
        let [name, verdict, cause, file] =
            [&it.account.name, &it.verdict(), &it.explanation(), &it.location.file_path]
                .map(|text| escaped(text));
        _ = writeln!(
            rows,
            r#"<tr><td>{name}</td><td data-key="-{rank}" class="s{}">{verdict}</td><td>{cause}</td>{numbers}<td>{file}:{}</td></tr>"#,
            shade(it.growth()),
            it.location.start_line
        );
    }
    let heads =
        ["Member", "Bound", "Cause", "Cognitive", "Cyclomatic", "Nesting", "Lines", "Place"]
            .map(|name| format!("<th><button>{name}</button></th>"))
            .concat();
    let legend: String = SHADES
        .iter()
        .enumerate()
        .map(|(class, (_, name))| format!(r#" <span class="s{class}">{name}</span>"#))
        .collect();
    let (title, bounded) = (
        escaped(&snapshot.entry_point),
        ranking.iter().filter(|it| !it.1.big_o.is_unknown).count(),
    );
    let not_loaded: String = snapshot
        .not_loaded
        .iter()
        .map(|cause| format!("<p><strong>{}</strong></p>\n", escaped(cause)))
        .collect();
    format!(
        r#"<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="generator" content="sharpsight"><meta name="viewport" content="width=device-width">
<title>Complexity of {title}</title><style>{}</style>
<h1>Complexity of {title}</h1>
{not_loaded}<p>{} members, {bounded} with a bound. A tile is a file: its area is its lines, its colour its worst bound:{legend}</p>
<div id="map">{map}</div>
<p><label>Filter the worst {} <input id="filter" type="search"></label></p>
<table><thead><tr>{heads}</tr></thead><tbody>
{rows}</tbody></table>
<script>{}</script></html>
"#,
        include_str!("report.css"),
        ranking.len(),
        ranking.len().min(MAX_ROWS),
        include_str!("report.js"),
    )
}
